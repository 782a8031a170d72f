//! Reading enrolments, rooms and ties from the files that a registrar keeps.
//!
//! A table's columns are known by their headings, so it may have others, in any order, and titles above them.

use excover::format::table::{Row, Sheet, Table, heading_words, is_about_totals, whole_number, without_apostrophe};
use excover::format::{Diagnostic, Text};

use super::{Enrolments, Room, Tie};

/// The words that may head a column, in groups. A heading with a word of an earlier group is preferred.
pub(super) type Nouns = &'static [&'static [&'static str]];

const STUDENT: Nouns = &[&["student", "candidate", "pupil", "learner", "matriculation"], &["person"]];
pub(super) const EXAM: Nouns = &[&["exam", "examination", "paper"], &["course", "module", "subject", "unit"]];
pub(super) const ROOM: Nouns = &[&["room", "hall", "venue"]];
const SEATS: Nouns = &[&["seat", "capacity"], &["size", "place"]];
const ONLY: Nouns = &[&["only", "slot"]];
const NOT: Nouns = &[&["not"]];

/// What may follow the noun, as in `Course code`. A code is preferred to a name, which two may share.
const ENDINGS: [&[&str]; 2] = [&["", "s", "id", "code", "no", "nr", "number", "ref", "in"], &["name", "title"]];

/// The columns whose headings suit these nouns best.
pub(super) fn columns_headed<'a>(headings: impl IntoIterator<Item = &'a str>, nouns: Nouns) -> Vec<usize> {
    let rank = |heading: &str| {
        let joined = heading_words(heading).concat();
        let ending =
            |noun: &&str| joined.strip_prefix(noun).and_then(|rest| ENDINGS.iter().position(|own| own.contains(&rest)));
        nouns.iter().enumerate().find_map(|(group, nouns)| Some((group, nouns.iter().filter_map(ending).min()?)))
    };
    let ranks: Vec<_> = headings.into_iter().map(rank).collect();
    let best = ranks.iter().flatten().min();
    (0..ranks.len()).filter(|&column| best.is_some() && ranks[column].as_ref() == best).collect()
}

/// How to find one column.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    Like(Nouns),
    /// The same, or several columns with numbers, as in `Exam 1` and `Exam 2`.
    Numbered(Nouns),
    Headed(&'a str),
}

fn without_number(heading: &str) -> &str {
    heading.trim_end_matches(|letter: char| letter.is_ascii_digit())
}

impl Wanted<'_> {
    fn columns(self, row: &Row<'_>) -> Vec<usize> {
        match self {
            Self::Like(nouns) => columns_headed(row.cells(), nouns),
            Self::Numbered(nouns) => columns_headed(row.cells().map(without_number), nouns),
            Self::Headed(heading) => {
                let is_it = |cell: &str| cell.to_lowercase() == heading.trim().to_lowercase();
                row.filled().filter(|&(_, cell)| is_it(cell)).map(|(column, _)| column).collect()
            }
        }
    }
}

/// A table with its header, and the columns that were wanted.
struct Columns<'a, const N: usize> {
    table: Table<'a>,
    header: Option<Row<'a>>,
    columns: [Option<usize>; N],
    /// The other columns of the last one, if that is numbered.
    further: Vec<usize>,
}

impl<'a, const N: usize> Columns<'a, N> {
    /// The header is the first row that has the first wanted column and one of the others.
    fn find(table: Table<'a>, wanted: [Wanted<'_>; N], missing: &str, help: &str) -> Result<Self, Diagnostic> {
        let has = |row: &Row<'_>, wanted: &Wanted<'_>| !wanted.columns(row).is_empty();
        let is_header = |row: &Row<'_>| has(row, &wanted[0]) && wanted[1..].iter().any(|wanted| has(row, wanted));
        let sample = table.sample();
        let Some(header) = sample.iter().find(|row| is_header(row)) else {
            table.rows().take(sample.len() + 1).try_for_each(|row| row.map(drop))?;
            let likeliest = sample.iter().find(|row| row.filled().len() > 1).or(sample.first());
            let error = likeliest.map_or_else(|| table.text.at_start(missing), |row| table.text.at(row.place, missing));
            return Err(error.with_help(help));
        };
        let (mut columns, mut further) = ([None; N], Vec::new());
        for (column, wanted) in columns.iter_mut().zip(wanted) {
            let mut found = wanted.columns(header);
            let has_number = |&column: &usize| without_number(header.cell(column)) != header.cell(column);
            if found.len() > 1 && matches!(wanted, Wanted::Numbered(_)) && found[1..].iter().all(has_number) {
                further = found.split_off(1);
            }
            if let [first, second, ..] = found[..] {
                let message =
                    format!("`{}` and `{}` could both be the column", header.cell(first), header.cell(second));
                return Err(table.at(header, second, message).with_help(help));
            }
            *column = found.first().copied();
        }
        Ok(Self { table, header: Some(header.clone()), columns, further })
    }

    /// Calls `add` with the wanted cells of each row under the header. An error names one of them by its index.
    /// With numbered columns it does so once for each of those that the row fills.
    fn read(&self, mut add: impl FnMut([&str; N]) -> Result<(), (usize, String)>) -> Result<(), Diagnostic> {
        let Self { table, header, columns, further } = self;
        let is_above = |row: &Row<'_>| header.as_ref().is_some_and(|header| row.place.as_ptr() < header.place.as_ptr());
        // A long report repeats its header on each page.
        let is_header = |row: &Row<'_>| header.as_ref().is_some_and(|header| row.filled().eq(header.filled()));
        for row in table.rows() {
            let row = row?;
            if is_above(&row) || is_header(&row) {
                continue;
            }
            if let Some((column, _)) = row.filled().find(|&(column, _)| column >= header.as_ref().map_or(N, Row::width))
            {
                let help = "give the column a heading, or put a cell that has a separator in quotes";
                return Err(table.at(&row, column, "this row has more cells than expected").with_help(help));
            }
            if let Some((column, cell)) = row.filled().next()
                && is_about_totals(cell)
            {
                return Err(table.at(&row, column, "this row looks like a total").with_help("delete the row"));
            }
            let last_columns = [columns[N - 1]].into_iter().chain(further.iter().copied().map(Some));
            let is_filled = |column: &Option<usize>| column.is_some_and(|column| !row.cell(column).is_empty());
            for last in last_columns.filter(|column| further.is_empty() || is_filled(column)) {
                let (mut cells, mut columns) = ([""; N], *columns);
                columns[N - 1] = last;
                for (cell, column) in cells.iter_mut().zip(columns) {
                    *cell = without_apostrophe(column.map_or(Ok(""), |column| table.value(&row, column))?);
                }
                add(cells).map_err(|(index, message)| table.at(&row, columns[index].unwrap_or(0), message))?;
            }
        }
        Ok(())
    }
}

/// Which columns of a table hold the enrolments. By default their headings say so.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The heading of the students' column.
    pub student: Option<String>,
    /// The heading of the exams' column.
    pub exam: Option<String>,
    /// Whether the table has no header, and is just a column of students and one of exams.
    pub has_no_header: bool,
}

impl Enrolments {
    /// Reads a table with a row for each exam of each student.
    pub fn read(sheet: &Sheet<'_>, layout: &Layout) -> Result<Self, Diagnostic> {
        let table = sheet.table()?;
        let wanted = [(&layout.student, Wanted::Like(STUDENT)), (&layout.exam, Wanted::Numbered(EXAM))];
        let wanted = wanted.map(|(heading, default)| heading.as_deref().map_or(default, Wanted::Headed));
        let columns = if layout.has_no_header {
            Columns { table, header: None, columns: [Some(0), Some(1)], further: Vec::new() }
        } else {
            let help = "name the two columns, as with `--student Name` and `--exam Course`; give `--header no` for \
                        bare pairs, or `--format toronto` for a line of exams for each student";
            Columns::find(table, wanted, "no row has the headings of the students and of the exams", help)?
        };
        if columns.columns[0] == columns.columns[1] {
            return Err(Diagnostic::of_file("the students and the exams can't be the same column"));
        }
        let mut enrolments = Self::default();
        columns.read(|[student, exam]| {
            enrolments.add(student, exam).map_err(|why| (usize::from(!student.is_empty()), why.0))
        })?;
        enrolments.unless_empty()
    }

    /// Reads a `.stu` file of the Toronto benchmark. Each line has the exams of one student, with spaces between.
    pub fn read_toronto(file: &[u8]) -> Result<Self, Diagnostic> {
        let (text, mut enrolments) = (Text::new(file), Self::default());
        let lines = text.to_str()?;
        let line_end = if lines.contains('\n') { '\n' } else { '\r' };
        for (line, number) in lines.split(line_end).zip(1..) {
            let student = format!("the student on line {number}");
            for exam in line.split_whitespace() {
                if !exam.bytes().all(|byte| byte.is_ascii_digit()) {
                    let help = "a table of students and exams is read with `--format pairs`";
                    return Err(text.at(exam, "an exam of a Toronto file is a number").with_help(help));
                }
                enrolments.add(&student, exam).map_err(|why| text.at(exam, why))?;
            }
        }
        enrolments.unless_empty()
    }

    fn unless_empty(self) -> Result<Self, Diagnostic> {
        if self.sits.is_empty() { Err(Diagnostic::of_file("there are no enrolments")) } else { Ok(self) }
    }
}

impl Room {
    /// Reads a table with the columns `Room` and `Seats`.
    pub fn read(sheet: &Sheet<'_>) -> Result<Vec<Self>, Diagnostic> {
        let (wanted, mut rooms) = ([ROOM, SEATS].map(Wanted::Like), Vec::new());
        let help = "head one column `Room`, and one `Seats`";
        Columns::find(sheet.table()?, wanted, "no row has the headings of the rooms", help)?.read(
            |[name, seats]| {
                let seats = whole_number(seats).filter(|&seats| seats > 0);
                let seats = seats.ok_or((1, "a room's seats are a whole number above 0, such as 1200".into()))?;
                rooms.push(Self { name: name.into(), seats });
                if name.is_empty() { Err((0, "this room has no name".into())) } else { Ok(()) }
            },
        )?;
        if rooms.is_empty() { Err(Diagnostic::of_file("there are no rooms")) } else { Ok(rooms) }
    }
}

impl Tie {
    /// Reads a table with the column `Exam`, and `Only`, `Not` or both. `Slot` is another heading for `Only`.
    pub fn read(sheet: &Sheet<'_>, enrolments: &Enrolments) -> Result<Vec<Self>, Diagnostic> {
        let (wanted, mut ties) = ([EXAM, ONLY, NOT].map(Wanted::Like), Vec::new());
        let help = "head one column `Exam`, and the others `Only` and `Not`";
        Columns::find(sheet.table()?, wanted, "no row has the headings of the ties", help)?.read(
            |[exam, only, not]| {
                enrolments.exams.get("exam", exam).map_err(|why| (0, why))?;
                ties.push(Self { exam: exam.into(), only: only.into(), not: not.into() });
                Ok(())
            },
        )?;
        Ok(ties)
    }
}
