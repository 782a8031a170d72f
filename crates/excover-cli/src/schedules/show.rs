//! Showing the one solution of a search: as text, JSON, a table or a picture.

use std::io::Write;
use std::path::Path;

use excover::format::table::{Separator, write_xlsx};
use excover_schedules::{Aim, Outcome, Schedule};

use crate::content::Content;
use crate::failure::Failure;
use crate::output::Output;
use crate::puzzles::show::ShowFlags;
use crate::report;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text { is_colored: bool },
    Json,
    Csv(Separator),
    Workbook,
    Svg,
}

impl Form {
    fn of_output(flags: &ShowFlags) -> Self {
        let extension = flags.output().and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
        match &*extension {
            _ if flags.json => Self::Json,
            "json" => Self::Json,
            "csv" => Self::Csv(Separator::COMMA),
            "tsv" => Self::Csv(Separator::TAB),
            "xlsx" => Self::Workbook,
            "svg" => Self::Svg,
            _ => Self::Text { is_colored: flags.is_colored() },
        }
    }

    fn content(self) -> Content {
        match self {
            Self::Svg => Content::Svg,
            _ => Content::of_solutions(self == Self::Json),
        }
    }
}

/// The open outputs of one solution.
pub struct Destinations(Vec<(Form, Output)>);

impl Destinations {
    /// Refuses a file whose name promises something else, before any input is read.
    pub fn check_names(flags: &ShowFlags) -> Result<(), Failure> {
        Form::of_output(flags).content().check(flags.output())?;
        Content::Svg.check(flags.svg.as_deref())
    }

    /// Opens the files, so that a bad path is found before the search.
    pub fn open(flags: &ShowFlags) -> Result<Self, Failure> {
        // The picture comes first, since it is still wanted when the reader of the text has had enough.
        let picture = flags.svg.as_deref().map(|path| (Form::Svg, Some(path)));
        let text = (!flags.prints_only_svg()?).then(|| (Form::of_output(flags), flags.output()));
        let open = |(form, path): (Form, _)| Ok((form, Output::of(form.content(), path)?));
        picture.into_iter().chain(text).map(open).collect::<Result<_, Failure>>().map(Self)
    }

    pub fn write<S: Schedule>(self, schedule: &S, aim: Aim, outcome: &Outcome<S::Solution>) -> Result<(), Failure> {
        let optimum = outcome.optimum();
        let summary = match (aim, &outcome.best) {
            (Aim::Any, Some((_, cost))) => format!("cost {cost}"),
            _ => optimum.summary(),
        };
        let chart = |solution| {
            let mut chart = schedule.chart(solution);
            chart.notes.push(summary.clone());
            chart
        };
        let is_printed =
            |(form, output): &(Form, Output)| matches!(form, Form::Text { .. } | Form::Json) && !output.is_file();
        let says_summary = self.0.iter().any(is_printed);
        for (form, mut output) in self.0 {
            match (form, &outcome.best) {
                (Form::Json, _) if aim == Aim::Cheapest => writeln!(output, "{}", outcome.to_json())?,
                (_, None) => {}
                (Form::Json, Some((solution, _))) => {
                    writeln!(output, "{}", serde_json::to_string(solution).expect("a solution is an object"))?;
                }
                (Form::Text { is_colored }, Some((solution, _))) => {
                    write!(output, "{}", chart(solution).text(is_colored))?
                }
                (Form::Svg, Some((solution, _))) => write!(output, "{}", chart(solution).svg())?,
                (Form::Csv(separator), Some((solution, _))) => {
                    schedule.table(solution).write_csv(separator, &mut output)?
                }
                (Form::Workbook, Some((solution, _))) => write_xlsx(&[schedule.table(solution)], &mut output)?,
            }
            output.finish_optimum(&optimum)?;
        }
        if !says_summary && outcome.best.is_some() {
            report::note(&summary);
        }
        Ok(())
    }
}
