//! Reading problems from files and tables, and writing their solutions.

use excover::format::{self, Each, Format, InputFile, Parsed, SolutionWorkbook, SolutionWriter, TableOptions};
use excover::{OptionId, Problem};

use crate::failure::{Failure, Fallible, input};
use crate::text::{ReadKeywords, read_options};

/// A file's bytes and the name of a sheet.
pub type File = (Vec<u8>, Option<String>);

/// The keywords `each` and `total` as the command's flags spell them, and `split`, `cost` and `repeats`.
pub type ListKeywords = (Vec<String>, Vec<String>, Vec<String>, Option<String>, Option<String>);

pub fn table_options(
    reading: ReadKeywords,
    (each, total, split, cost, repeats): ListKeywords,
) -> Fallible<TableOptions> {
    let mut options = TableOptions::default();
    options.reading = read_options(reading)?;
    let each = each.iter().map(|rule| rule.parse().map_err(|why| input(format!("each, {rule}: {why}"))));
    let total = total.iter().map(|rule| Each::total(rule).map_err(|why| input(format!("total: {why}"))));
    options.each = each.chain(total).collect::<Fallible<_>>()?;
    options.split = split;
    options.cost = cost;
    options.repeats = repeats;
    Ok(options)
}

/// Reads the problem in the first file. The others are tables of bounds.
pub fn read(files: &[File], format: Format, options: &TableOptions) -> Fallible<Parsed> {
    let files: Vec<_> = files.iter().map(|(bytes, sheet)| InputFile { bytes, sheet: sheet.as_deref() }).collect();
    let (&file, bounds) = files.split_first().ok_or_else(|| input("there is no file to read"))?;
    format::read_file(file, format, bounds, options).map_err(|error| match (error.table, error.diagnostic.into()) {
        (table @ 1.., Failure::Format(why, ..)) => {
            Failure::Format(format!("table of bounds {table}: {why}"), None, None)
        }
        (_, failure) => failure,
    })
}

/// The file of these solutions that has this extension.
pub fn write_solutions(problem: &Problem, solutions: &[Vec<OptionId>], extension: &str) -> std::io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut writer = match extension {
        "xlsx" => {
            let mut workbook = SolutionWorkbook::new(problem);
            solutions.iter().try_for_each(|solution| workbook.add(solution, None))?;
            return workbook.write(&mut file).map(|()| file);
        }
        "csv" => SolutionWriter::sheet(problem, b','),
        "tsv" => SolutionWriter::sheet(problem, b'\t'),
        "json" | "jsonl" => SolutionWriter::json(problem),
        _ => SolutionWriter::text(problem),
    };
    solutions.iter().try_for_each(|solution| writer.write(solution, &mut file))?;
    Ok(file)
}
