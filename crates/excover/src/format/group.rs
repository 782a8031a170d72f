//! Generators of a group, as cycles in the problem's names.
//!
//! ```text
//! # A generator is a line.
//! (a b c)(d e)
//! (x:red x:blue)(|1 |2)
//! ```

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::names::suggest;
use super::{Diagnostic, Text};
use crate::problem::printable;
use crate::{ColorId, Cycles, Group, ItemId, OptionId, Point, Problem};

/// A name as a group file has it: as a JSON string if it could be taken for anything else.
fn quoted(name: &str) -> String {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || "(),:|\"".contains(c);
    if name.is_empty() || name.contains(is_special) { serde_json::Value::from(name).to_string() } else { name.into() }
}

/// An item, a colour of an item or an option, as a group file names it.
pub fn point_name(problem: &Problem, point: Point) -> String {
    match point {
        Point::Item(item) => quoted(problem.item_name(item)),
        Point::Color(item, color) => {
            format!("{}:{}", quoted(problem.item_name(item)), quoted(problem.color_name(color)))
        }
        Point::Option(option) => format!("|{}", option.number()),
    }
}

/// A symmetry as a line of a group file, such as `(a b c)(d e)`.
pub fn write_cycles(problem: &Problem, cycles: &Cycles) -> String {
    let mut line = String::new();
    for cycle in cycles {
        let names: Vec<String> = cycle.iter().map(|&point| point_name(problem, point)).collect();
        _ = write!(line, "({})", names.join(" "));
    }
    line
}

struct GroupReader<'a> {
    text: Text<'a>,
    problem: &'a Problem,
    /// `None` for a name that several items have.
    items: FxHashMap<&'a str, Option<ItemId>>,
    colors: FxHashMap<(ItemId, &'a str), ColorId>,
    /// What is still to be read.
    rest: &'a str,
}

/// Reads the generators of a group, and checks that each is a symmetry of the problem.
///
/// ```
/// use excover::{Problem, format};
///
/// let problem: Problem = "a b c\na b\nb c\na c".parse()?;
/// assert_eq!(format::read_group(b"(a b c)\n(a b)", &problem)?.order(), 6u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_group(source: &[u8], problem: &Problem) -> Result<Group, Diagnostic> {
    let (text, mut items) = (Text::new(source), FxHashMap::default());
    for item in problem.items() {
        items.entry(problem.item_name(item)).and_modify(|own| *own = None).or_insert(Some(item));
    }
    let uses = problem.options().flat_map(|option| problem.uses(option));
    let colors = uses.filter_map(|used| Some(((used.item, problem.color_name(used.color?)), used.color?))).collect();
    let mut reader = GroupReader { text, problem, items, colors, rest: text.to_str()? };
    let (places, generators): (Vec<&str>, Vec<Cycles>) = reader.generators()?.into_iter().unzip();
    if generators.is_empty() {
        return Err(text.at_start("there is no generator").with_help("write each on a line, as in `(a b c)(d e)`"));
    }
    Group::new(problem, &generators).map_err(|error| text.at(places[error.generator], error))
}

impl<'a> GroupReader<'a> {
    /// Takes this many bytes off the rest.
    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Each generator, after its first cycle as it is written.
    ///
    /// GAP prints generators in a list, `[ … ]` or `Group(…)`, and wraps long lines. So in a list only a comma ends one.
    fn generators(&mut self) -> Result<Vec<(&'a str, Cycles)>, Diagnostic> {
        let (mut generators, mut is_open, mut lists) = (Vec::<(&str, Cycles)>::new(), false, 0);
        while let Some(next) = self.rest.chars().next() {
            let start = self.rest;
            match next {
                '(' => {
                    let cycle = self.cycle()?;
                    if !std::mem::replace(&mut is_open, true) {
                        generators.push((&start[..start.len() - self.rest.len()], Vec::new()));
                    }
                    generators.last_mut().expect("a generator is open").1.push(cycle);
                }
                '#' | '|' => _ = self.take_while(|c| !matches!(c, '\n' | '\r')),
                'G' if start.starts_with("Group(") => {
                    self.take("Group(".len());
                    (is_open, lists) = (false, lists + 1);
                }
                '[' => {
                    self.take(1);
                    (is_open, lists) = (false, lists + 1);
                }
                ']' | ')' if lists > 0 => {
                    self.take(1);
                    (is_open, lists) = (false, lists - 1);
                }
                '\n' | '\r' | ',' | ';' => {
                    self.take(1);
                    is_open &= lists > 0 && next.is_whitespace();
                }
                _ if next.is_whitespace() => _ = self.take(next.len_utf8()),
                _ => {
                    let word = self.take_while(|c| !c.is_whitespace());
                    let error = self.text.at(word, format_args!("`{word}` is outside the parentheses of a cycle"));
                    return Err(error.with_help("write a generator as in `(a b c)(d e)`, and start a comment with `#`"));
                }
            }
        }
        Ok(generators)
    }

    fn cycle(&mut self) -> Result<Vec<Point>, Diagnostic> {
        let (opening, mut cycle) = (self.take(1), Vec::new());
        loop {
            self.take_while(|c| c.is_whitespace() || c == ',');
            match self.rest.chars().next() {
                Some(')') => {
                    self.take(1);
                    return Ok(cycle);
                }
                Some('(') | None => {
                    let help = "close it with `)`; a name that has parentheses goes in double quotes";
                    return Err(self.text.at(opening, "this cycle is not closed").with_help(help));
                }
                Some(_) => cycle.push(self.point()?),
            }
        }
    }

    /// A name, and its place in the text. One without quotes ends at a comma, unless the whole word is known.
    fn name(&mut self, is_known: impl Fn(&Self, &str) -> bool) -> Result<(String, &'a str), Diagnostic> {
        if self.rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
            let Some(Ok(name)) = strings.next() else {
                return Err(self.text.at(self.take(1), "this quote is not closed, or has a bad escape in it"));
            };
            return Ok((name, self.take(strings.byte_offset())));
        }
        let word = self.rest.split(|c: char| c.is_whitespace() || "():".contains(c)).next().unwrap_or_default();
        let whole = Some(word.trim_end_matches(',')).filter(|whole| is_known(self, whole));
        let place = self.take(whole.or(word.split(',').next()).unwrap_or_default().len());
        Ok((place.into(), place))
    }

    fn point(&mut self) -> Result<Point, Diagnostic> {
        if let Some(after) = self.rest.strip_prefix('|') {
            let place = self.take(1 + after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
            let number = place[1..].parse().ok().filter(|number| (1..=self.problem.option_count()).contains(number));
            let unknown = || self.text.at(place, format_args!("`{place}` is not the number of an option"));
            return number.map(|number: usize| Point::Option(OptionId::new(number - 1))).ok_or_else(unknown);
        }
        let (name, place) = self.name(|reader, word| reader.items.contains_key(word))?;
        let item = match self.items.get(&*name) {
            Some(&Some(item)) => item,
            Some(None) => return Err(self.text.at(place, format_args!("several items are called `{name}`"))),
            None => {
                let help = match name.ends_with('\\') {
                    true => Some("take out the `\\` and the line break after it".into()),
                    false => suggest(&name, self.items.keys().map(|&name| name.into())),
                };
                let example = self.problem.items().next().map(|item| quoted(self.problem.item_name(item)));
                let help = help.or(example.map(|name| format!("a cycle has the names of items, such as `{name}`")));
                return Err(Diagnostic { help, ..self.text.at(place, format_args!("there is no item `{name}`")) });
            }
        };
        if !self.rest.starts_with(':') {
            return Ok(Point::Item(item));
        }
        self.take(1);
        let (color, place) = self.name(|reader, word| reader.colors.contains_key(&(item, word)))?;
        let unknown =
            || self.text.at(place, format_args!("no option gives `{}` the colour `{color}`", printable(&name)));
        self.colors.get(&(item, &*color)).map(|&color| Point::Color(item, color)).ok_or_else(unknown)
    }
}
