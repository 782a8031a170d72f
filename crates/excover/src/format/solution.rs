//! Solutions as text and as JSON, and finding an option by what a person calls it.
//!
//! In text a solution is an option a line, `NUMBER: NAME` or `NUMBER: ITEMS`, and an empty line stands between two
//! solutions. In JSON it is an object whose `options` are the numbers.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::names::suggest;
use super::table::{SavedSheet, Sheet};
use super::text::{Text, to_name};
use super::{Diagnostic, json};
use crate::{Cost, OptionId, Problem, printable};

const EMPTY_SOLUTION: &str = "(no options)";

/// Writes a stream of solutions.
#[derive(Debug)]
pub struct SolutionWriter {
    problem: Problem,
    json: bool,
    sheet: Option<Sheet>,
    named: bool,
    started: bool,
    /// What is written for each option, made on first use.
    texts: Vec<Box<str>>,
}

impl SolutionWriter {
    /// A writer of text.
    pub fn text(problem: &Problem) -> Self {
        let texts = vec![Box::default(); problem.option_count()];
        Self { problem: problem.clone(), json: false, sheet: None, named: false, started: false, texts }
    }

    /// A writer of one JSON object a line: `options`, and `names` and `cost` if the problem has any.
    pub fn json(problem: &Problem) -> Self {
        let named = problem.options().any(|option| problem.option_name(option).is_some());
        Self { json: true, named, ..Self::text(problem) }
    }

    /// A writer for a spreadsheet, with a row for each option and `separator` between the cells. An apostrophe goes
    /// before a name that would be taken for a formula, a number or a date.
    pub fn sheet(problem: &Problem, separator: u8) -> Self {
        Self { sheet: Some(Sheet::new(separator)), ..Self::text(problem) }
    }

    /// What it writes: `text`, `JSON`, `CSV` or `TSV`.
    pub fn form(&self) -> &'static str {
        match &self.sheet {
            Some(sheet) if sheet.separator == b'\t' => "TSV",
            Some(_) => "CSV",
            None if self.json => "JSON",
            None => "text",
        }
    }

    /// Goes on with a stream that already holds this many solutions.
    pub fn continue_after(&mut self, solutions: u64) {
        self.started = solutions > 0;
        self.sheet.iter_mut().for_each(|sheet| sheet.written = solutions);
    }

    /// Writes one solution.
    pub fn write(&mut self, solution: &[OptionId], out: &mut impl Write) -> io::Result<()> {
        if let Some(sheet) = &mut self.sheet {
            return sheet.write(&self.problem, solution, out);
        }
        if self.json {
            out.write_all(b"{\"options\":[")?;
        } else if std::mem::replace(&mut self.started, true) {
            out.write_all(b"\n")?;
        }
        for (place, &option) in solution.iter().enumerate() {
            let text = &mut self.texts[option.index()];
            if text.is_empty() {
                *text = match self.json {
                    true => format!(",{}", option.number()).into(),
                    false => format!("{}: {}\n", option.number(), self.problem.describe(option)).into(),
                };
            }
            out.write_all(&text.as_bytes()[usize::from(self.json && place == 0)..])?;
        }
        if !self.json {
            return if solution.is_empty() { writeln!(out, "{EMPTY_SOLUTION}") } else { Ok(()) };
        }
        out.write_all(b"]")?;
        if self.named {
            let names: Vec<_> = solution.iter().map(|&option| self.problem.option_name(option)).collect();
            write!(out, ",\"names\":{}", serde_json::json!(names))?;
        }
        if self.problem.has_costs() {
            write!(out, ",\"cost\":{}", self.problem.total_cost(solution))?;
        }
        out.write_all(b"}\n")
    }
}

/// Finds options by number, name or items.
#[derive(Debug)]
pub struct OptionIndex<'a> {
    problem: &'a Problem,
    by_text: OnceCell<HashMap<String, Vec<OptionId>>>,
}

impl<'a> OptionIndex<'a> {
    /// An index of this problem's options.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, by_text: OnceCell::new() }
    }

    /// The one option that `text` means: a number from 1, a name, or the option's items in any order.
    pub fn find(&self, text: &str) -> Result<OptionId, String> {
        if is_number(text.trim()) {
            return self.numbered(text.trim());
        }
        match self.matching(text)? {
            [option] => Ok(*option),
            several => {
                let (first, second) = (several[0].number(), several[1].number());
                Err(format!("`{}` could be option {first} or {second}: give its number", printable(text)))
            }
        }
    }

    /// The option that `text` means, or else those that its parts between commas mean.
    pub fn find_all(&self, text: &str) -> Result<Vec<OptionId>, String> {
        if text.contains(',') && (text.split(',').all(|part| is_number(part.trim())) || self.matching(text).is_err()) {
            return text.split(',').map(|part| self.find(part)).collect();
        }
        Ok(vec![self.find(text)?])
    }

    fn numbered(&self, digits: &str) -> Result<OptionId, String> {
        let count = self.problem.option_count();
        let number = digits.parse().ok().filter(|number| (1..=count).contains(number));
        number
            .map(|number: usize| OptionId::new(number - 1))
            .ok_or_else(|| format!("there is no option {digits}: the problem has {count}, numbered from 1"))
    }

    /// The options with this name, or else with these items. There is at least one.
    fn matching(&self, text: &str) -> Result<&[OptionId], String> {
        let problem = self.problem;
        let by_text = self.by_text.get_or_init(|| {
            let mut by_text: HashMap<String, Vec<OptionId>> = HashMap::new();
            for option in problem.options() {
                let name = problem.option_name(option).map(name_key);
                for key in name.into_iter().chain([items_key(&problem.describe_items(option).to_string())]) {
                    by_text.entry(key).or_default().push(option);
                }
            }
            by_text
        });
        let found = by_text.get(&name_key(text)).or_else(|| by_text.get(&items_key(text)));
        found.map(Vec::as_slice).ok_or_else(|| {
            let known = problem.options().map(|option| problem.describe(option).to_string());
            let hint = suggest(text, known).map_or_else(String::new, |hint| format!("; {hint}"));
            format!("no option has the name or the items `{}`{hint}", printable(text))
        })
    }

    /// The option on one line of a solution. Of twins it picks one that is not yet `taken`.
    fn on_line(&self, line: &str, taken: &HashSet<OptionId>) -> Result<OptionId, String> {
        let (number, rest) = line.split_once(':').unwrap_or((line, ""));
        let numbered = is_number(number) && (rest.is_empty() || rest.starts_with([' ', '\t']));
        if !numbered || number == line && self.matching(line).is_ok() {
            let twins = self.matching(line)?;
            return Ok(*twins.iter().find(|twin| !taken.contains(twin)).unwrap_or(&twins[0]));
        }
        let option = self.numbered(number)?;
        let described = self.problem.describe(option).to_string();
        if rest.is_empty() || rest.trim() == described.trim() || self.matching(rest).is_ok_and(|m| m.contains(&option))
        {
            return Ok(option);
        }
        Err(format!("option {number} of this problem is `{described}`"))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// No list of items starts with a space, so names and items never share a key.
fn name_key(name: &str) -> String {
    format!(" {}", printable(name.trim()))
}

fn items_key(items: &str) -> String {
    let mut words: Vec<_> = items.split_whitespace().collect();
    words.sort_unstable();
    words.join(" ")
}

/// Reads what a [`SolutionWriter`] wrote, and calls `each` with every solution in turn. A line of text may also be
/// just an option's number, name or items. Whether the options solve the problem is for [`verify`](crate::verify).
pub fn read_solutions(problem: &Problem, source: &[u8], each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (text, index) = (Text::new(source), OptionIndex::new(problem));
    match text.bytes.trim_ascii_start() {
        [] => Err(text.at_start("the input holds no solution")),
        [b'{', ..] => read_json(text, &index, each),
        _ => match SavedSheet::find(text) {
            Some(sheet) => sheet.read(|number| index.numbered(number), each),
            None => read_text(text, &index, each),
        },
    }
}

fn read_text(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (mut options, mut taken, mut started) = (Vec::new(), HashSet::new(), false);
    for line in text.lines().chain([&[][..]]) {
        if line.is_empty() && std::mem::take(&mut started) {
            each(&options);
            options.clear();
            taken.clear();
        }
        started |= !line.is_empty();
        let summary = is_summary(line) && index.matching(&to_name(line)).is_err();
        if !line.is_empty() && line != EMPTY_SOLUTION.as_bytes() && !summary {
            let option = index.on_line(&to_name(line), &taken).map_err(|why| text.at(line, why))?;
            options.push(option);
            taken.insert(option);
        }
    }
    Ok(())
}

/// Whether a line of text is what `optimize` says under its solution.
fn is_summary(line: &[u8]) -> bool {
    let parts = str::from_utf8(line).ok().and_then(|line| line.strip_prefix("cost ")?.split_once(", "));
    parts.is_some_and(|(cost, rest)| cost.parse::<Cost>().is_ok() && (rest == "optimal" || rest.starts_with("bound ")))
}

fn read_json(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    #[derive(Deserialize)]
    struct Solution<'a> {
        #[serde(borrow)]
        options: Vec<&'a RawValue>,
    }
    let mut objects = serde_json::Deserializer::from_slice(text.bytes).into_iter::<&RawValue>();
    loop {
        let rest = &text.bytes[objects.byte_offset()..];
        let Some(object) = objects.next() else { return Ok(()) };
        let solution: Solution<'_> = json::parse(text, object.map_or(rest, |raw| raw.get().as_bytes()))?;
        let find = |raw: &&RawValue| index.numbered(raw.get()).map_err(|why| text.at(raw.get().as_bytes(), why));
        each(&solution.options.iter().map(find).collect::<Result<Vec<_>, _>>()?);
    }
}
