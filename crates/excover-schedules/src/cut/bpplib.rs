//! The files of BPPLIB, the public library of bin packing and cutting stock problems.

use excover::Cost;
use excover::format::{Diagnostic, Text};

use super::order::{Order, Piece, Stock, check_number};

impl Order {
    /// Reads a file of BPPLIB. Its first line says how many widths follow, and its second has the length of the stock.
    /// Each later line has a width and its quantity, or else each has only a width.
    pub fn read_bpplib(file: &[u8]) -> Result<Self, Diagnostic> {
        let text = Text::new(file);
        let mut lines = text.to_str()?.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let (Some(first), Some(second)) = (lines.next(), lines.next()) else {
            return Err(Diagnostic::of_file(
                "the file must start with the number of widths and the length of the stock",
            ));
        };
        let length = |what: &str, word: &str| {
            let number: Cost = word.parse().map_err(|_| text.at(word, format!("expected {what}")))?;
            check_number(what, number, false).map(|()| number).map_err(|error| text.at(word, error))
        };
        let count: usize =
            first.parse().map_err(|_| text.at(first, "expected the number of widths, alone on a line"))?;
        let stocks = vec![Stock::new(length("the length of the stock", second)?)];
        let (mut pieces, mut has_quantities) = (Vec::new(), None);
        for line in lines {
            let mut words = line.split_whitespace();
            let (width, quantity) = (length("a width", words.next().unwrap_or(line))?, words.next());
            if words.next().is_some() || *has_quantities.get_or_insert(quantity.is_some()) != quantity.is_some() {
                return Err(text.at(line, "every line must have a width and a quantity, or every line only a width"));
            }
            let whole = |word: &str| word.parse().map_err(|_| text.at(word, "expected a quantity, such as 3"));
            pieces.push(Piece::new(width, quantity.map_or(Ok(1), whole)?));
        }
        if pieces.len() != count {
            return Err(
                text.at(first, format!("this says that {count} widths follow, but the file has {}", pieces.len()))
            );
        }
        Ok(Self { pieces, stocks, kerf: Cost::ZERO })
    }
}
