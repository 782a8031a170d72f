//! The flags that read a table's columns, and a list with an option a row.

use std::path::PathBuf;

use clap::Args;
use excover::format::{self, Each, Format, InputFile, Parsed, ReadOptions, TableOptions};

use super::Source;
use crate::failure::Failure;

#[derive(Clone, Debug, Args)]
pub struct ListFlags {
    /// The sheet to read, if a workbook has several
    #[arg(long, value_name = "NAME", help_heading = "Tables")]
    sheet: Option<String>,
    /// Read a list with an option a row, and choose each value of a column this often: Day=2, Person=0:5,
    /// Person+Day=0:1. Add ,sum=COLUMN to bound a sum, and ,under=PRICE or ,over=PRICE to let a bound be missed
    #[arg(long, value_name = "COLUMN=BOUNDS", help_heading = "Tables")]
    each: Vec<Each>,
    /// The same for all chosen rows together, as in 5 or 0:900,sum=Price
    #[arg(long, value_name = "BOUNDS", value_parser = Each::total, help_heading = "Tables", hide_short_help = true)]
    total: Vec<Each>,
    /// A column whose cells hold several values, with commas or semicolons between them
    #[arg(long, value_name = "COLUMN", help_heading = "Tables")]
    split: Vec<String>,
    /// A table with a column headed as in the list, and columns min, max, under or over
    #[arg(long, value_name = "FILE", help_heading = "Tables")]
    bounds: Vec<PathBuf>,
    /// A sheet of bounds, in the workbook that --bounds names or else in the list's own
    #[arg(long, value_name = "NAME", help_heading = "Tables", hide_short_help = true)]
    bounds_sheet: Vec<String>,
    /// The column of costs [default: the one headed cost]
    #[arg(long, value_name = "COLUMN", help_heading = "Tables")]
    cost: Option<String>,
    /// The column that says how often an option may be taken [default: the one headed repeats]
    #[arg(long, value_name = "COLUMN", help_heading = "Tables", hide_short_help = true)]
    repeats: Option<String>,
}

impl ListFlags {
    /// Reads a problem in any format. Tables of bounds are in the problem's encoding.
    pub fn read(&self, source: Source<'_>, format: Format, reading: ReadOptions) -> Result<Parsed, Failure> {
        if self.bounds.len() > 1 && !self.bounds_sheet.is_empty() {
            return Err(Failure::Usage(
                "--bounds-sheet names the sheets of one workbook, but --bounds is given twice".into(),
            ));
        }
        let mut options = TableOptions::default();
        options.reading = reading;
        options.each = [&self.each[..], &self.total].concat();
        options.split.clone_from(&self.split);
        options.cost.clone_from(&self.cost);
        options.repeats.clone_from(&self.repeats);
        let sources: Vec<_> = [source].into_iter().chain(self.bounds.iter().map(|path| source.beside(path))).collect();
        let files = sources.iter().map(|source| source.read_tables()).collect::<Result<Vec<_>, _>>()?;
        // Each table is the index of its file and the name of its sheet.
        let mut tables = vec![(0, self.sheet.as_deref())];
        if self.bounds_sheet.is_empty() {
            tables.extend((1..files.len()).map(|file| (file, None)));
        }
        tables.extend(self.bounds_sheet.iter().map(|sheet| (files.len() - 1, Some(&**sheet))));
        let inputs: Vec<_> = tables.iter().map(|&(file, sheet)| InputFile { bytes: &files[file], sheet }).collect();
        format::read_file(inputs[0], format, &inputs[1..], &options).map_err(|error| {
            let (file, sheet) = tables[error.table];
            let sheet =
                sheet.filter(|_| error.diagnostic.line > 0).map_or_else(String::new, |sheet| format!("[{sheet}]"));
            Failure::Input(sources[file].name() + &sheet, Box::new(error.diagnostic))
        })
    }
}
