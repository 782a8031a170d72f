//! The cells of a table's row, cut by the core's reader of tables, and the words in them that have a meaning.

use excover::format::table::{OpenQuote, Row, RowReader, Separator, heading_words, is_one_of};

/// The separators that spreadsheets write, the commonest first.
pub(super) fn separators() -> impl Iterator<Item = Separator> + Clone {
    Separator::SAVED.into_iter().rev()
}

/// A reader of rows for each separator met so far. Each is made when it is first needed.
#[derive(Default)]
pub(super) struct RowReaders(Vec<(Separator, RowReader)>);

impl RowReaders {
    pub fn cut<'a>(&mut self, separator: Separator, text: &'a str) -> Result<Row<'a>, OpenQuote<'a>> {
        let index = self.0.iter().position(|(known, _)| *known == separator).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((separator, RowReader::new(separator)));
        }
        self.0[index].1.read(text).map(|(row, _)| row)
    }

    /// The ways to read a line as a row of two cells or more.
    pub fn rows<'a>(&mut self, text: &'a str) -> impl Iterator<Item = (Separator, Row<'a>)> {
        let present = separators().filter(move |separator| text.as_bytes().contains(&separator.0));
        present
            .filter_map(move |separator| Some((separator, self.cut(separator, text).ok()?)))
            .filter(|(_, row)| row.width() > 1)
    }
}

/// Whether a text is what programs and spreadsheets write in place of a value that they lack.
pub(super) fn is_missing(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["n/a", "na", "<na>", "nan", "null", "none", "missing", "#n/a", "#ref!", "#value!", "#error!"];
    is_one_of(text.trim_matches([' ', '"', '\'']), &WORDS)
}

/// Whether a text is a line of cells that a spreadsheet took for a number and rounded, such as `4.3E+78`.
pub(super) fn is_rounded(text: &str) -> bool {
    text.split_once(['E', 'e']).is_some_and(|(digits, exponent)| {
        exponent.starts_with('+')
            && exponent.parse::<u16>().is_ok_and(|exponent| exponent >= 20)
            && digits.replace(',', ".").parse::<f64>().is_ok()
    })
}

/// Whether a column or a key with this name holds puzzles.
pub(super) fn names_puzzles(heading: &str) -> bool {
    const WORDS: [&str; 10] =
        ["puzzle", "puzzles", "quiz", "quizzes", "question", "givens", "sudoku", "board", "grid", "problem"];
    let words = heading_words(heading);
    !words.is_empty() && words.iter().all(|word| is_one_of(word, &WORDS))
}

/// Whether a column or a key with this name holds solutions, which are passed over.
pub(super) fn names_solutions(heading: &str) -> bool {
    let heading = heading.to_ascii_lowercase();
    heading.contains("solution") || heading.contains("answer")
}
