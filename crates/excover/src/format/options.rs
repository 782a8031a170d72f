//! Options for reading a file that could be read in more than one way.

use crate::{Choice, Cost};

/// The mark before the decimals of a number. The other mark then groups thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in `1,200.50`.
    Point,
    /// As in `1.200,50`.
    Comma,
}

impl Choice for DecimalMark {
    const CHOICES: &[(&str, Self, &str)] =
        &[("point", Self::Point, "as in 1,200.50"), ("comma", Self::Comma, "as in 1.200,50")];
}

/// How to read a file. By default the reader goes by the file alone, and refuses one that can be read two ways.
///
/// ```
/// use excover::format::{self, DecimalMark, Format, ReadOptions};
///
/// let table = b"option;cost;a\nfirst;1.200;x\nsecond;900;x\n";
/// assert!(format::read(table, Format::Csv).is_err());
///
/// let mut options = ReadOptions::default();
/// options.decimal = Some(DecimalMark::Comma);
/// let problem = format::read_with(table, Format::Csv, options)?.problem;
/// assert_eq!(problem.cost(excover::OptionId::new(0)), 1200.into());
/// # Ok::<(), excover::format::Diagnostic>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The decimal mark of a table's numbers.
    pub decimal: Option<DecimalMark>,
    /// Whether a table or matrix starts with a row that names its columns.
    pub header: Option<bool>,
    /// What an empty cell of costs, or a `null` cost, stands for. Without it such a cost is
    /// [unknown](crate::Problem::unknown_costs).
    pub empty_cost: Option<Cost>,
}

impl ReadOptions {
    /// What to do about an empty cost.
    pub const EMPTY_COST_HELP: &str = "fill it in, or say what an empty cost is, as with `--empty-cost 0`";
}
