//! Writing a solution for people and for spreadsheets, and reading it back.

use std::io::{self, Write};

use excover::format::table::{Separator, Sheet, without_apostrophe};
use excover::format::{Diagnostic, Text};

use crate::{Chart, Schedule};

/// The most charges that are listed under a chart.
const MOST_CHARGES: usize = 12;

/// A way to write a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// Its chart as text, with what it pays for.
    Text,
    /// The same with the escape codes of a terminal with 256 colours.
    ColoredText,
    /// The same as a picture.
    Svg,
    /// One object on a line.
    Json,
    /// Its table, with this separator.
    Csv(Separator),
    /// An `.xlsx` workbook with its table, and a second sheet with what it pays for.
    #[cfg(feature = "workbooks")]
    Workbook,
}

impl Form {
    /// The form that a file's extension, in lower case, stands for.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "svg" => Some(Self::Svg),
            "json" => Some(Self::Json),
            "csv" => Some(Self::Csv(Separator::COMMA)),
            "tsv" => Some(Self::Csv(Separator::TAB)),
            #[cfg(feature = "workbooks")]
            "xlsx" => Some(Self::Workbook),
            _ => None,
        }
    }
}

fn chart_with_charges<S: Schedule>(schedule: &S, solution: &S::Solution, summary: Option<&str>) -> Chart {
    let (mut chart, audit) = (schedule.chart(solution), schedule.audit(solution));
    // One charge for each unit, such as "17 slots", would only say the cost again.
    if !matches!(&audit.charges[..], [(what, cost)] if what.starts_with(&format!("{cost} "))) {
        let mut charges = audit.charges;
        if charges.len() > MOST_CHARGES {
            charges.sort_by_key(|&(_, cost)| std::cmp::Reverse(cost));
        }
        chart.notes.extend(charges.iter().take(MOST_CHARGES).map(|(what, cost)| format!("{what}: {cost}")));
        if charges.len() > MOST_CHARGES {
            chart.notes.push(format!("and {} more, which `verify` lists", charges.len() - MOST_CHARGES));
        }
    }
    chart.notes.push(summary.map_or_else(|| format!("cost {}", audit.cost), String::from));
    chart
}

/// Writes a valid solution. A chart ends with the `summary` of a search, or else with the cost.
pub fn write_solution<S: Schedule>(
    schedule: &S,
    solution: &S::Solution,
    form: Form,
    summary: Option<&str>,
    mut out: impl Write,
) -> io::Result<()> {
    let chart = || chart_with_charges(schedule, solution, summary);
    match form {
        Form::Text | Form::ColoredText => write!(out, "{}", chart().text(form == Form::ColoredText)),
        Form::Svg => write!(out, "{}", chart().svg()),
        Form::Json => writeln!(out, "{}", serde_json::to_string(solution)?),
        Form::Csv(separator) => schedule.table(solution).write_csv(separator, out),
        #[cfg(feature = "workbooks")]
        Form::Workbook => {
            let mut costs = excover::format::table::OutputSheet::new("Costs", ["For", "Cost"]);
            schedule
                .audit(solution)
                .charges
                .into_iter()
                .for_each(|(what, cost)| costs.push([what.into(), cost.into()]));
            excover::format::table::write_xlsx(&[schedule.table(solution), costs], out)
        }
    }
}

/// The table in a file. Of a workbook it is the first sheet, since the second may have the costs.
fn first_sheet(file: &[u8]) -> Result<Sheet<'_>, Diagnostic> {
    #[cfg(feature = "workbooks")]
    if excover::format::table::is_workbook(file) {
        let mut workbook = excover::format::table::Workbook::open(file)?;
        let names = workbook.sheet_names()?;
        let first = names.first().filter(|_| names.iter().any(|name| name == "Costs"));
        return workbook.sheet(first.map(String::as_str));
    }
    Sheet::read(file, None)
}

/// The solutions in a file. It is JSON with an object for each, or the [table](Schedule::table) of one. There is at
/// least one, and none is checked.
pub fn read_solutions<S: Schedule>(schedule: &S, file: &[u8]) -> Result<Vec<S::Solution>, Diagnostic> {
    let json = Text::new(file).to_str().ok().filter(|text| text.trim_start().starts_with('{'));
    if let Some(json) = json {
        let solutions: Result<_, _> = serde_json::Deserializer::from_str(json).into_iter().collect();
        return solutions.map_err(|error| Diagnostic::of_file(format!("this JSON is not a solution: {error}")));
    }
    let sheet = first_sheet(file)?;
    let (table, mut rows) = (sheet.table()?, Vec::new());
    let (mut line, mut counted_bytes) = (0, 0);
    for row in table.rows() {
        let row = row?;
        // Blank lines become empty rows, so that messages have the file's row numbers.
        let start = row.place.as_ptr().addr() - sheet.text().as_ptr().addr();
        line += sheet.text()[counted_bytes..start].iter().filter(|&&byte| byte == b'\n').count();
        counted_bytes = start + row.place.len();
        rows.resize(line.max(rows.len()), Vec::new());
        let cell = |column| table.value(&row, column).map(|cell| without_apostrophe(cell).to_string());
        rows.push((0..row.width()).map(cell).collect::<Result<_, _>>()?);
    }
    Ok(vec![schedule.read_table(&rows).map_err(Diagnostic::of_file)?])
}
