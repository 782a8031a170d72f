//! Reading solutions that people may have edited. A name counts as much as a number: where they disagree, the solution
//! is refused, since checking the number would pass a roster that nobody has read.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::index::{OptionIndex, is_number, name_key};
use super::saved_sheet::SavedSheet;
use super::{EMPTY_SOLUTION, MISSED, STABILIZER, list};
use crate::format::table::{Separator, Table};
use crate::format::text::{Text, to_name};
use crate::format::{Diagnostic, json};
use crate::{Cost, OptionId, Problem};

/// Reads what a [`SolutionWriter`](super::SolutionWriter), a `SolutionWorkbook` or an [`Optimum`](crate::Optimum) wrote,
/// and calls `each` with every solution in turn. A line of text or a row may also have just an option's number, name or
/// items. Whether the options solve the problem is for [`verify`](crate::verify).
pub fn read_solutions(problem: &Problem, source: &[u8], each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (text, index) = (Text::new(source), OptionIndex::new(problem));
    #[cfg(feature = "workbook-input")]
    if crate::format::table::is_workbook(source) {
        return read_workbook(source, &index, each);
    }
    text.check_not_binary()?;
    match text.bytes.trim_ascii_start() {
        [] => Err(text.at_start("the input holds no solution")),
        [b'{', ..] => read_json(text, &index, each),
        // The commas of a ranking could make it pass for a table.
        _ if text.lines().next().is_some_and(|first| without_cost(&to_name(first)).is_some()) => {
            read_text(text, &index, each)
        }
        _ => match SavedSheet::find(Table::new(text, Separator::COMMA)?, problem) {
            Some(sheet) => sheet.read(&index, each),
            None => read_text(text, &index, each),
        },
    }
}

#[cfg(feature = "workbook-input")]
fn read_workbook(file: &[u8], index: &OptionIndex<'_>, each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    use super::sheet::SHEET_NAME;
    let mut workbook = crate::format::table::Workbook::open(file)?;
    let name = (workbook.sheet_names()?.len() > 1).then_some(SHEET_NAME);
    let sheet = workbook.sheet(name)?;
    let table = sheet.table()?;
    let help = "head a column `option` for the options' numbers, and the next one `name`";
    let unknown = || table.text.at_start("this sheet has no header of a table of solutions").with_help(help);
    SavedSheet::find(table, index.problem).ok_or_else(unknown)?.read(index, each)
}

/// How often to list an option that a file takes `times` times. Once more than is allowed is enough to be found at fault.
pub(super) fn times_to_list(index: &OptionIndex<'_>, option: OptionId, times: u32) -> usize {
    times.min(index.problem.repeats(option) + 1) as usize
}

/// Refuses a `label`, which is a name or a list of items, that is not this option's.
pub(super) fn check_label(index: &OptionIndex<'_>, option: OptionId, label: &str) -> Result<(), String> {
    let described = index.problem.describe(option).to_string();
    let is_its_row = index.problem.list_rows().is_some_and(|rows| list::spells(label, rows.row(option)));
    if is_its_row || name_key(label) == described.trim() {
        return Ok(());
    }
    let meant = match index.named_or_with_items(label) {
        Some(options) if options.contains(&option) => return Ok(()),
        Some(options) => format!(", which is option {}", options[0].number()),
        None => String::new(),
    };
    Err(format!("option {} of this problem is `{described}`, not `{}`{meant}", option.number(), label.trim()))
}

/// The option with this name or these items. Among identical options it picks one that is not yet `taken`.
pub(super) fn by_label(index: &OptionIndex<'_>, label: &str, taken: &HashSet<OptionId>) -> Result<OptionId, String> {
    let (problem, twins) = (index.problem, index.matching(label)?);
    let items = |&option: &OptionId| problem.uses(option).zip(problem.amounts(option)).collect::<HashSet<_>>();
    if let Some(other) = twins[1..].iter().find(|other| items(other) != items(&twins[0])) {
        return Err(format!("`{label}` could be option {} or {}: give its number", twins[0].number(), other.number()));
    }
    let unused = twins.iter().find(|twin| !taken.contains(twin));
    Ok(*unused.or_else(|| twins.iter().max_by_key(|&&twin| problem.repeats(twin))).unwrap_or(&twins[0]))
}

fn read_text(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    let (mut options, mut taken, mut started) = (Vec::new(), HashSet::new(), false);
    for line in text.lines().chain([&[][..]]) {
        let words = to_name(line);
        let ranked = without_cost(&words).filter(|_| index.named(&words).is_empty());
        if (line.is_empty() || ranked.is_some()) && std::mem::take(&mut started) {
            each(&options);
            options.clear();
            taken.clear();
        }
        if let Some(ranked) = ranked {
            each(&ranked_options(index, ranked).map_err(|why| text.at(line, why))?);
            continue;
        }
        started |= !line.is_empty();
        if !line.is_empty() && !is_remark(index, &words) {
            let (option, times) = with_times_on_line(index, &words, &taken).map_err(|why| text.at(line, why))?;
            options.extend(std::iter::repeat_n(option, times_to_list(index, option, times)));
            taken.insert(option);
        }
    }
    Ok(())
}

/// What follows the cost, if the line is a whole solution of a ranking, as in `cost 3: 1 (a b), 4 (c) (2 times)`.
fn without_cost(line: &str) -> Option<&str> {
    let (cost, rest) = line.strip_prefix("cost ")?.split_once(':')?;
    cost.parse::<Cost>().is_ok().then_some(rest.trim_start())
}

/// The options on a line of a ranking. A name may have commas and brackets, so its end is known from the option's number.
fn ranked_options(index: &OptionIndex<'_>, mut rest: &str) -> Result<Vec<OptionId>, String> {
    let form = "a line of a ranking has the form `cost 3: 1 (a b), 4 (c)`";
    let mut options = Vec::new();
    while !rest.is_empty() && !rest.starts_with(';') {
        let (number, named) = rest.split_once(" (").filter(|&(number, _)| is_number(number)).ok_or(form)?;
        let option = index.numbered(number)?;
        let described = index.problem.describe(option).to_string();
        rest = named.strip_prefix(&format!("{described})")).ok_or_else(|| {
            format!("option {number} of this problem is `{described}`, and this line gives it another name")
        })?;
        let mut times = 1;
        if let Some(repeated) = rest.strip_prefix(" (") {
            let (digits, after) = repeated.split_once(" times)").ok_or(form)?;
            times = digits.parse().map_err(|_| form)?;
            rest = after;
        }
        options.extend(std::iter::repeat_n(option, times_to_list(index, option, times)));
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    let missed: String = index.problem.misses(&options).iter().map(|miss| format!("; {miss}")).collect();
    if !rest.is_empty() && rest != missed {
        return Err("only the soft bounds that these options miss may follow a semicolon, and can be left out".into());
    }
    Ok(options)
}

/// Whether a line of a solution stands for no option.
fn is_remark(index: &OptionIndex<'_>, line: &str) -> bool {
    let is_header =
        index.problem.list_rows().is_some_and(|rows| list::spells(line, rows.headings().iter().map(|cell| &**cell)));
    let is_miss = line.starts_with(MISSED) && index.problem.has_soft_bounds();
    line == EMPTY_SOLUTION || (is_header || is_miss || is_summary(line)) && index.named(line).is_empty()
}

/// The option on one line of a solution, and how often it is taken: once, unless the line ends as in `(3 times)`.
fn with_times_on_line(
    index: &OptionIndex<'_>,
    line: &str,
    taken: &HashSet<OptionId>,
) -> Result<(OptionId, u32), String> {
    let split = || {
        let (start, times) = line.strip_suffix(" times)")?.rsplit_once(" (")?;
        Some((start.trim_end(), times.parse().ok()?))
    };
    // An option's own name may end like that.
    match (on_line(index, line, taken), split()) {
        (Err(_), Some((start, times))) => Ok((on_line(index, start, taken)?, times)),
        (option, _) => Ok((option?, 1)),
    }
}

/// The option on one line of a solution.
fn on_line(index: &OptionIndex<'_>, line: &str, taken: &HashSet<OptionId>) -> Result<OptionId, String> {
    match line.split_once(':') {
        Some((number, "")) if is_number(number) => index.numbered(number),
        Some((number, label)) if is_number(number) && label.starts_with([' ', '\t']) => {
            let option = index.numbered(number)?;
            check_label(index, option, label).map(|()| option)
        }
        None if is_number(line) && index.named(line).is_empty() => {
            match (index.numbered(line), index.named_or_with_items(line)) {
                (numbered, None) => numbered,
                (Ok(option), Some(others)) if !others.contains(&option) => Err(format!(
                    "`{line}` is ambiguous: write `{line}:` for the option with that number, or `{}:` for the one with \
                     that item",
                    others[0].number()
                )),
                _ => by_label(index, line, taken),
            }
        }
        _ => by_label(index, line, taken),
    }
}

/// Whether a line of text is what `optimize` or a listing of classes says under a solution.
fn is_summary(line: &str) -> bool {
    let parts = line.strip_prefix("cost ").and_then(|rest| rest.split_once(", "));
    parts.is_some_and(|(cost, rest)| cost.parse::<Cost>().is_ok() && (rest == "optimal" || rest.starts_with("bound ")))
        || line.strip_prefix(STABILIZER).is_some_and(is_number)
}

fn read_json(text: Text<'_>, index: &OptionIndex<'_>, mut each: impl FnMut(&[OptionId])) -> Result<(), Diagnostic> {
    #[derive(Deserialize)]
    struct Solution<'a> {
        #[serde(borrow)]
        options: Vec<&'a RawValue>,
        names: Option<Vec<Option<String>>>,
    }
    let mut objects = serde_json::Deserializer::from_slice(text.bytes).into_iter::<&RawValue>();
    loop {
        let rest = &text.bytes[objects.byte_offset()..];
        let Some(object) = objects.next() else { return Ok(()) };
        let object = object.map_or(rest, |raw| raw.get().as_bytes());
        let Solution { options, names } = json::parse(text, object)?;
        if let Some(names) = names.as_ref().filter(|names| names.len() != options.len()) {
            return Err(
                text.at(object, format!("this solution has {} options, but {} names", options.len(), names.len()))
            );
        }
        let find = |place: usize| {
            let option = index.numbered(options[place].get())?;
            let name = names.as_ref().and_then(|names| names[place].as_ref());
            name.map_or(Ok(()), |name| check_label(index, option, name)).map(|()| option)
        };
        let located = |place| find(place).map_err(|why: String| text.at(options[place].get(), why));
        each(&(0..options.len()).map(located).collect::<Result<Vec<_>, _>>()?);
    }
}
