//! Showing the one solution of a search: as text, JSON, a table or a picture.

use std::io::Write;

use excover_schedules::{Aim, Form, Outcome, Schedule, write_solution};

use crate::content::{Content, extension};
use crate::failure::Failure;
use crate::output::Output;
use crate::puzzles::show::ShowFlags;
use crate::report;

fn form_of_output(flags: &ShowFlags) -> Form {
    let text = if flags.is_colored() { Form::ColoredText } else { Form::Text };
    if flags.json { Form::Json } else { Form::of_extension(&extension(flags.output())).unwrap_or(text) }
}

fn content_of(form: Form) -> Content {
    if form == Form::Svg { Content::Svg } else { Content::of_solutions(form == Form::Json) }
}

/// Refuses a table as the output of a verb that lists solutions.
pub fn refuse_table(flags: &ShowFlags) -> Result<(), Failure> {
    if matches!(form_of_output(flags), Form::Csv(_) | Form::Workbook) {
        let why =
            "a table holds the one solution of `optimize` or of a plain `solve`: write these as text, JSON or --svg";
        return Err(Failure::Usage(why.into()));
    }
    Ok(())
}

/// The open outputs of one solution.
pub struct Destinations(Vec<(Form, Output)>);

impl Destinations {
    /// Refuses a file whose name promises something else, before any input is read.
    pub fn check_names(flags: &ShowFlags) -> Result<(), Failure> {
        content_of(form_of_output(flags)).check(flags.output())?;
        Content::Svg.check(flags.svg.as_deref())
    }

    /// Opens the files, so that a bad path is found before the search.
    pub fn open(flags: &ShowFlags) -> Result<Self, Failure> {
        // The picture comes first, since it is still wanted when the reader of the text has had enough.
        let picture = flags.svg.as_deref().map(|path| (Form::Svg, Some(path)));
        let text = (!flags.prints_only_svg()?).then(|| (form_of_output(flags), flags.output()));
        let open = |(form, path): (Form, _)| Ok((form, Output::of(content_of(form), path)?));
        picture.into_iter().chain(text).map(open).collect::<Result<_, Failure>>().map(Self)
    }

    pub fn write<S: Schedule>(self, schedule: &S, aim: Aim, outcome: &Outcome<S::Solution>) -> Result<(), Failure> {
        let optimum = outcome.optimum();
        let summary = (aim == Aim::Cheapest).then(|| optimum.summary());
        let mut is_summary_printed = false;
        for (form, mut output) in self.0 {
            match &outcome.best {
                _ if form == Form::Json && aim == Aim::Cheapest => writeln!(output, "{}", outcome.to_json())?,
                Some((solution, _)) => write_solution(schedule, solution, form, summary.as_deref(), &mut output)?,
                None => {}
            }
            is_summary_printed |= form != Form::Svg && !output.is_file();
            output.finish_optimum(&optimum)?;
        }
        if let Some(summary) = summary.filter(|_| !is_summary_printed && outcome.best.is_some()) {
            report::note(&summary);
        }
        Ok(())
    }
}
