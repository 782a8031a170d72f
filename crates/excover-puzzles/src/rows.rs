//! What the readers of edges, cubes and squares share: finding the separator, and telling comments from names.

use excover::format::Diagnostic;
use excover::format::table::{Row, Separator, Table};
use rustc_hash::FxHashSet;

/// The separator that cuts most of the first rows, if one cuts more than half of them. In a tie, a semicolon goes
/// before a tab and a tab before a comma, since numbers and names have commas.
pub(crate) fn saved_separator(table: Table<'_>) -> Option<Separator> {
    let share = |rows: &[Row<'_>]| {
        // Titles and comments say nothing of the separator.
        let below_titles = rows.iter().skip_while(|row| row.width() == 1);
        let rows = below_titles.filter(|row| row.width() > 1 || !starts_with_hash(row));
        rows.fold((0, 0), |(cut, all), row| (cut + usize::from(row.width() > 1), all + 1))
    };
    let separators = [Separator::COMMA, Separator::TAB, Separator::SEMICOLON];
    let uncommented =
        |rows: &[Row<'_>]| rows.iter().filter(|row| row.width() > 1 && !row.place.starts_with("# ")).count();
    let best = table.with_best_separator(separators, uncommented);
    let (cut, all) = share(&best.sample());
    (2 * cut > all && uncommented(&best.sample()) > 0).then_some(best.separator)
}

/// Whether the row starts with a `#` that is not in quotes.
pub(crate) fn starts_with_hash(row: &Row<'_>) -> bool {
    row.place.trim_start().starts_with('#')
}

/// The table's rows without its comments. `fits` says whether a row has the cells that a row of data needs.
///
/// | A row that fits and starts | Is |
/// |---|---|
/// | `# Ann`, `## Ann` | A comment |
/// | `#1`, or with a name that stands elsewhere with its `#` | Data |
/// | `#Ann` | Data in a spreadsheet's file, and refused in a typed one |
/// | `# 1` | A comment in a typed file, and refused in a spreadsheet's |
/// | `#Ann` or `#1`, where `Ann` or `1` is a name too | Refused: it may be data that was switched off |
pub(crate) fn without_comments<'a>(
    table: Table<'a>,
    fits: impl Fn(&Row<'a>) -> bool,
) -> Result<Vec<Row<'a>>, Diagnostic> {
    let rows = table.rows().collect::<Result<Vec<_>, _>>()?;
    if !rows.iter().any(starts_with_hash) {
        return Ok(rows);
    }
    // Names stand in the first two cells of every row.
    let names = rows.iter().flat_map(|row| row.filled().take(2).skip(usize::from(starts_with_hash(row))));
    let names: FxHashSet<&str> = names.map(|(_, name)| name).collect();
    let typed = table.separator == Separator::SPACES;
    let is_comment = |row: &Row<'a>| {
        let name = row.cell(0);
        let Some(bare) = name.strip_prefix('#').filter(|_| starts_with_hash(row)) else { return Ok(false) };
        if !fits(row) {
            return Ok(true);
        }
        // A lone `#` heads a column of numbers, and a row of names such as `#ff0000` has several.
        if bare.is_empty() || names.contains(name) || row.cell(1).starts_with('#') {
            return Ok(false);
        }
        let is_numbered = bare.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let has_twin = names.contains(bare.trim_start());
        if bare.starts_with([' ', '#']) {
            if has_twin || !is_numbered {
                return Ok(true);
            }
        } else if !has_twin && (is_numbered || !typed) {
            return Ok(false);
        }
        let error = table.at(row, 0, format_args!("`{name}` may be a name, or start a comment"));
        Err(error.with_help("put a name in quotes, or start a comment with `# ` and a word"))
    };
    let mut comments = rows.iter().map(is_comment).collect::<Result<Vec<_>, _>>()?.into_iter();
    Ok(rows.into_iter().filter(|_| comments.next() == Some(false)).collect())
}

/// A row's cells. In a typed row of one word, each character is a cell.
pub(crate) fn cells<'r>(table: Table<'_>, row: &'r Row<'_>) -> Vec<&'r str> {
    if table.separator == Separator::SPACES && row.width() == 1 {
        return row.cell(0).split_inclusive(|_| true).collect();
    }
    row.cells().collect()
}
