//! The rules of a puzzle in words, for a player.

use super::{Alphabet, HouseKind, Kind, Rules};

impl Rules {
    /// The rules as sentences: first that of the houses, and then one for each further rule.
    pub fn instructions(&self, alphabet: Alphabet) -> Vec<String> {
        let has = |kind: HouseKind| self.houses().iter().any(|house| house.kind == kind);
        let words = [
            (HouseKind::Row, "row"),
            (HouseKind::Column, "column"),
            (HouseKind::Box, "box"),
            (HouseKind::Region, "outlined region"),
            (HouseKind::Diagonal, "marked diagonal"),
            (HouseKind::Window, "shaded window"),
        ];
        let mut houses: Vec<_> = words.into_iter().filter(|&(kind, _)| has(kind)).map(|(_, word)| word).collect();
        let last = houses.pop().unwrap_or_default();
        let symbols: Vec<_> = (1..=self.digits() as u8).map(|digit| alphabet.symbol(digit)).collect();
        let is_number = |symbol: &String| symbol.parse::<u8>().is_ok();
        let span = |run: &[String]| match run {
            [first, .., last] => format!("{first} to {last}"),
            _ => run.concat(),
        };
        let spans: Vec<_> = symbols.chunk_by(|a, b| is_number(a) == is_number(b)).map(span).collect();
        let (variant, houses, spans) = (self.variant(), houses.join(", "), spans.join(" and "));
        let of_each = if variant.overlaps() { " of each grid" } else { "" };
        let mut lines = vec![format!("Fill every {houses} and {last}{of_each} with {spans}, once each.")];

        let switches = [
            (variant.disjoint_groups, "Cells with the same place in their boxes must differ."),
            (variant.anti_knight, "Cells a knight's move apart must differ."),
            (variant.anti_king, "Cells that touch at a corner must differ."),
        ];
        let used =
            Kind::ALL.iter().filter(|&&kind| self.constraints().iter().any(|constraint| constraint.kind == kind));
        lines.extend(used.map(|&kind| self.particular_words(kind, alphabet)));
        lines.extend(switches.into_iter().filter(|&(is_on, _)| is_on).map(|(_, words)| words.to_owned()));
        lines
    }

    /// The words of a rule, with the digits of this grid and without the cases that the puzzle does not have.
    fn particular_words(&self, kind: Kind, alphabet: Alphabet) -> String {
        let (words, highest) = (kind.spec().words, self.digits());
        let has = |kinds: [Kind; 2]| self.constraints().iter().any(|own| kinds.contains(&own.kind));
        let has_numbers = self.constraints().iter().any(|own| own.kind == kind && !own.values.is_empty());
        let words = match words.split_once(", or ") {
            Some((usual, _)) if !has_numbers => format!("{usual}."),
            _ => words.into(),
        };
        let (symbol, third) = (|digit: usize| alphabet.symbol(digit as u8), (highest + 1) / 3);
        match kind {
            Kind::Cage if !has_numbers => "The digits in a dashed cage differ.".into(),
            Kind::Whisper => words.replace("half of the highest digit", &highest.div_ceil(2).to_string()),
            Kind::Sandwich => {
                words.replace("the lowest and the highest", &format!("{} and {}", symbol(1), symbol(highest)))
            }
            Kind::Entropic => {
                format!("{words} Low is up to {}, and high is from {}.", symbol(third), symbol(highest - third + 1))
            }
            Kind::NotConsecutive if !has([Kind::WhiteDot, Kind::BlackDot]) => {
                "Cells that share a side are not consecutive.".into()
            }
            Kind::NoRatio if !has([Kind::WhiteDot, Kind::BlackDot]) => {
                "Of cells that share a side, neither is twice the other.".into()
            }
            Kind::NoXv if !has([Kind::X, Kind::V]) => "Cells that share a side add up to neither 10 nor 5.".into(),
            _ => words,
        }
    }
}
