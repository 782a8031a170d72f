//! `excover roster`: its arguments, and the one verb that only it has.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum};
use excover::format::table::{Cell, OutputSheet, Sheet, write_xlsx};
use excover_schedules::roster::{MAX_RULES_BYTES, ReadError, Roster, SAMPLE_RULES, SAMPLE_SHEET};

use super::ScheduleArgs;
use super::verbs::Verb;
use crate::content::{Content, extension};
use crate::failure::Failure;
use crate::input::{EncodingFlag, Source};
use crate::output::Output;
use crate::report;

pub const FORMAT: &str = "\
A roster is two files: a sheet of people by days in .csv, .xlsx or .ods, and its rules in TOML.
`excover roster init` writes a pair to start from, and `excover roster optimize ward.csv` fills the sheet in.";

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum RosterVerb {
    /// Write a sample sheet and its rules, to start from
    Init(Init),
    #[command(flatten)]
    Common(Box<Verb<RosterArgs>>),
}

impl RosterVerb {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Init(verb) => verb.run(),
            Self::Common(verb) => verb.run(),
        }
    }
}

/// The rules that go with a sheet unless others are named.
fn rules_beside(sheet: &Path) -> PathBuf {
    sheet.with_extension("toml")
}

fn sample_workbook() -> Result<Vec<u8>, Failure> {
    let sheet = Sheet::read(SAMPLE_SHEET.as_bytes(), None).expect("the sample is text");
    let rows = sheet.table().expect("the sample is a table").rows().flatten();
    let rows = rows.map(|row| row.cells().map(Cell::copied).collect()).collect();
    let mut bytes = Vec::new();
    write_xlsx(&[OutputSheet { name: "Roster".into(), rows, header_rows: 1, frozen_columns: 1 }], &mut bytes)?;
    Ok(bytes)
}

#[derive(Debug, Args)]
pub struct Init {
    /// The sheet to write, as .csv or .xlsx; the rules get the same name with .toml
    #[arg(value_name = "SHEET", default_value = "ward.csv")]
    file: PathBuf,
}

impl Init {
    fn run(self) -> Result<(), Failure> {
        let sheet = match &*extension(Some(&self.file)) {
            "csv" => SAMPLE_SHEET.into(),
            "xlsx" => sample_workbook()?,
            _ => return Err(Failure::Usage("name a sheet that ends in .csv or .xlsx, such as ward.csv".into())),
        };
        let files = [(self.file.clone(), sheet), (rules_beside(&self.file), SAMPLE_RULES.into())];
        if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let path = path.display();
            return Err(Failure::Usage(format!("{path} exists already, and nothing was written: give another name")));
        }
        for (path, bytes) in &files {
            let mut output = Output::of(Content::TableOrText, Some(path))?;
            output.write_all(bytes)?;
            output.finish()?;
        }
        let [sheet, rules] = files.each_ref().map(|(path, _)| path.display());
        report::note(&format!(
            "wrote the samples {sheet} and {rules}: edit them, and run `excover roster optimize {sheet}`"
        ));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    /// a sheet of people by days, with rules in TOML
    Sheet,
    /// a file of Curtois and Qu's benchmark, which has its own rules
    Curtois,
}

#[derive(Debug, Args)]
pub struct RosterArgs {
    /// The sheet of people by days; `-` is standard input
    #[arg(value_name = "SHEET")]
    file: PathBuf,
    /// The rules [default: the sheet's name with .toml]
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The format of the roster
    #[arg(long, default_value = "sheet", help_heading = "Reading")]
    format: Format,
    /// The sheet that has the roster, if its workbook has several
    #[arg(long, value_name = "NAME", help_heading = "Reading")]
    sheet: Option<String>,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl ScheduleArgs for RosterArgs {
    type Schedule = Roster;

    fn schedule(&self) -> Result<Roster, Failure> {
        match (self.format, &self.rules) {
            (Format::Curtois, None) => return self.read_text(&self.file, Roster::from_curtois),
            (Format::Curtois, Some(_)) => return Err(Failure::Usage("a benchmark file takes no --rules".into())),
            (Format::Sheet, _) => {}
        }
        let source = Source::new(Some(&self.file)).with_encoding(self.encoding);
        let (file, path) = (source.read_tables()?, self.rules.clone().unwrap_or_else(|| rules_beside(&self.file)));
        if self.rules.is_none() && (source.is_stdin() || path == self.file || !path.exists()) {
            return Err(Failure::Usage(format!(
                "{} has no rules beside it: name them with `--rules FILE`\n\
                 `excover roster init` writes a sample pair, and `--format curtois` reads a benchmark file",
                source.name()
            )));
        }
        // TOML is always UTF-8, whatever the sheet's encoding is.
        let rules = Source::new(Some(&path));
        let sheet = Sheet::read(&file, self.sheet.as_deref()).map_err(|error| source.bad(error))?;
        Roster::new(&sheet, &rules.read_at_most(MAX_RULES_BYTES)?).map_err(|error| match error {
            ReadError::Sheet(error) => source.bad(error),
            ReadError::Rules(error) => rules.bad(error),
        })
    }

    fn encoding(&self) -> EncodingFlag {
        self.encoding
    }
}
