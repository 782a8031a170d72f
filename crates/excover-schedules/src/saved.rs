//! Reading solutions back from the files that they were saved in.

use excover::format::table::{Sheet, without_apostrophe};
use excover::format::{Diagnostic, Text};

use crate::Schedule;

/// The solutions in a file. It is JSON with an object for each, or the [table](Schedule::table) of one. There is at
/// least one, and none is checked.
pub fn read_solutions<S: Schedule>(schedule: &S, file: &[u8]) -> Result<Vec<S::Solution>, Diagnostic> {
    let json = Text::new(file).to_str().ok().filter(|text| text.trim_start().starts_with('{'));
    if let Some(json) = json {
        let solutions: Result<_, _> = serde_json::Deserializer::from_str(json).into_iter().collect();
        return solutions.map_err(|error| Diagnostic::of_file(format!("this JSON is not a solution: {error}")));
    }
    let sheet = Sheet::read(file, None)?;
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
