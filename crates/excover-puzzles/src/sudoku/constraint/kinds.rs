//! Every rule: its names, the way it is written and drawn, and the shapes that state it.
//!
//! A new rule is an entry here and a case in `check.rs`. TOML, f-puzzles, Python, searches, hints, `export`, printing and
//! the site all follow from its entry.

use super::{Constraint, Shape, Shapes};
use crate::sudoku::HouseKind;
use crate::sudoku::layout::SIDES;

/// What the cells of a constraint are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Any cells.
    Area,
    /// Cells whose digits differ, so no more than there are digits.
    Distinct,
    /// Cells that each obey the rule alone.
    Each,
    /// Cells in order.
    Line,
    /// Two cells that share a side.
    Pair,
    /// Four cells round a corner.
    Corner,
    /// A row or column, from the clue outside the grid.
    Side,
    /// A diagonal, from the clue outside the grid.
    Diagonal,
    /// A line, with its circle as the partners.
    Arrow,
    /// Cells, with as many partners.
    Clone,
}

impl Form {
    /// The key of the partners in a file.
    pub fn partners_key(self) -> Option<&'static str> {
        match self {
            Self::Arrow => Some("circle"),
            Self::Clone => Some("copy"),
            _ => None,
        }
    }
}

/// The number that a constraint has, with its key in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    None,
    Optional(&'static str),
    Needed(&'static str),
    /// A list of `digits`.
    Digits,
}

/// A line's colour as `0xRRGGBB`, and its width and the length of its dashes in hundredths of a cell. No two pens differ
/// by colour alone, so that a book can be printed in grey.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub color: u32,
    pub width: u8,
    pub dash: u8,
}

/// What is drawn round a number outside the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Frame {
    None,
    Circle,
    Square,
    /// An arrow into the grid.
    Arrow,
}

/// How a constraint is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Look {
    Hidden,
    /// An outline with dashes of this length, and the sum in its corner.
    Cage(u8),
    /// A line, with a dot on the middle cell if the flag is set.
    Stroke(Pen, bool),
    /// A line from a bulb, which is a ring if the flag is set.
    Bulb(Pen, bool),
    /// A thin line between two circles.
    Between,
    Arrow,
    /// A dot between two cells, which is black if the flag is set.
    Dot(bool),
    Letter(&'static str),
    Disc,
    Square,
    /// Shading, with arrowheads that point inwards if the flag is set.
    Arrowheads(bool),
    Quadruple,
    /// Shading in a colour, with a small sign in each cell.
    Tint(u32, &'static str),
    Outside(Frame),
    /// Small digits.
    Candidates,
}

/// All that is particular to one rule.
pub(crate) struct Spec {
    /// The key in TOML, and with underscores the keyword in Python. It is empty for what a negative rule implies.
    pub key: &'static str,
    pub name: &'static str,
    /// The key in f-puzzles, or empty if there is none.
    pub f_puzzles: &'static str,
    pub form: Form,
    pub value: Value,
    pub look: Look,
    /// The rule as it is printed for a player.
    pub words: &'static str,
    pub shapes: fn(&Constraint, &mut Shapes),
}

macro_rules! kinds {
    ($($kind:ident($key:literal, $name:literal, $f_puzzles:literal, $form:ident, $value:expr, $look:expr)
        $words:literal $shapes:expr;)*) => {
        /// A rule that a [`Constraint`] may use.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = $words] $kind,)*
        }

        impl Kind {
            /// Every rule. The last three are implied by a variant's negative rules, and no file names them.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];
        }

        const SPECS: &[Spec] = &[$(Spec {
            key: $key,
            name: $name,
            f_puzzles: $f_puzzles,
            form: Form::$form,
            value: $value,
            look: $look,
            words: $words,
            shapes: $shapes,
        },)*];
    };
}

impl Kind {
    pub(crate) fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    /// The name that setters know it by, such as `thermometer`.
    pub fn name(self) -> &'static str {
        self.spec().name
    }
}

const fn pen(color: u32, width: u8, dash: u8) -> Pen {
    Pen { color, width, dash }
}

const SUM: Value = Value::Needed("sum");

kinds! {
    Cage("cages", "cage", "killercage", Distinct, Value::Optional("sum"), Look::Cage(6))
    "The digits in a dashed cage differ, and add up to the number in its corner."
    |cage, shapes| match cage.value() {
        Some(sum) => shapes.cage(&cage.cells, sum),
        None => shapes.different(&cage.cells),
    };

    CageWithRepeats("cages-with-repeats", "cage with repeats", "", Area, SUM, Look::Cage(0))
    "The digits in a cage with a solid outline add up to the number in its corner, and may repeat."
    plain_sum;

    LittleKiller("little-killers", "little killer", "littlekillersum", Diagonal, SUM, Look::Outside(Frame::Arrow))
    "A number with an arrow outside the grid is the sum of that diagonal, where digits may repeat."
    plain_sum;

    Arrow("arrows", "arrow", "arrow", Arrow, Value::None, Look::Arrow)
    "The digits along an arrow add up to the number in its circle."
    |arrow, shapes| {
        let circle = arrow.partners.iter().rev().zip([-1, -10, -100]).map(|(&cell, factor)| (cell, factor));
        shapes.sum(arrow.cells.iter().map(|&cell| (cell, 1)).chain(circle), 0);
    };

    Sandwich("sandwiches", "sandwich", "sandwichsum", Side, SUM, Look::Outside(Frame::None))
    "A plain number outside the grid is the sum of the digits between the lowest and the highest in its line."
    |clue, shapes| {
        let (highest, ends) = (shapes.digits, 1 | 1 << (shapes.digits - 1));
        let places = (0..highest).flat_map(|first| (first + 1..highest).map(move |last| [first, last]));
        shapes.runs(&clue.cells, places.map(|[first, last]| ([first, last], ends, first + 1..last, clue.values[0])));
    };

    XSum("x-sums", "X-sum", "xsum", Side, SUM, Look::Outside(Frame::Circle))
    "A circled number outside the grid is the sum of the first X digits from there, where X is the first digit."
    |clue, shapes| {
        let firsts = 1..=shapes.digits.min(clue.values[0]);
        shapes.runs(&clue.cells, firsts.map(|first| ([0, 0], 1 << (first - 1), 1..first, clue.values[0] - first)));
    };

    Skyscraper("skyscrapers", "skyscraper clue", "skyscraper", Side, Value::Needed("seen"), Look::Outside(Frame::Square))
    "A boxed number outside the grid counts the digits seen from there, where larger digits hide smaller ones."
    |clue, shapes| {
        let (highest, wanted) = (shapes.digits, clue.values[0]);
        // The digits so far differ, so there are no more of them than the tallest.
        let next = |[tallest, seen, count]: [usize; 3], digit: usize| {
            let state = [tallest.max(digit), seen + usize::from(digit > tallest), count + 1];
            (digit != tallest && state[2] <= state[0]).then_some(state)
        };
        shapes.automaton(&clue.cells, next, |[tallest, seen, _]| tallest == highest && seen == wanted);
    };

    RegionSumLine("region-sum-lines", "region-sum line", "regionsumline", Line, Value::None, Look::Stroke(pen(0x6fc3f0, 9, 0), false))
    "The borders of the boxes cut a thin blue line into parts with equal sums."
    |line, shapes| {
        let region = |cell: usize| shapes.layout.regions[cell];
        let is_loop = line.cells.len() > 2 && line.cells.first() == line.cells.last();
        let mut parts: Vec<_> = line.cells.chunk_by(|&a, &b| region(a) == region(b)).map(<[_]>::to_vec).collect();
        if is_loop && let [first, .., last] = &mut parts[..] {
            first.extend(&last[..last.len() - 1]);
            parts.pop();
        }
        parts.retain(|part| region(part[0]).is_some());
        shapes.equal_sums(&parts);
    };

    Zipper("zipper-lines", "zipper line", "zipperline", Line, Value::None, Look::Stroke(pen(0xc3a6e8, 13, 0), true))
    "On a line with a dot in its middle, the digits at equal distances from the dot have one sum. A digit on the dot is that sum."
    |line, shapes| {
        let (cells, count) = (&line.cells, line.cells.len());
        let mut groups: Vec<_> = (0..count / 2).map(|place| vec![cells[place], cells[count - 1 - place]]).collect();
        groups.extend((count % 2 == 1).then(|| vec![cells[count / 2]]));
        groups.reverse();
        shapes.equal_sums(&groups);
    };

    Thermometer("thermometers", "thermometer", "thermometer", Line, Value::None, Look::Bulb(pen(0xcccccc, 28, 0), false))
    "Digits increase along a grey thermometer, from its bulb."
    |line, shapes| {
        shapes.along(&line.cells, 1, |x, y| x < y);
        shapes.different(&line.cells);
    };

    SlowThermometer("slow-thermometers", "slow thermometer", "slowthermometer", Line, Value::None, Look::Bulb(pen(0xa9c4f5, 16, 0), true))
    "Digits increase or stay the same along a thermometer with a hollow bulb."
    |line, shapes| shapes.along(&line.cells, 1, |x, y| x <= y);

    Whisper("whispers", "whisper", "whispers", Line, Value::Optional("difference"), Look::Stroke(pen(0x7fd67f, 22, 0), false))
    "Neighbours on a broad green line differ by at least half of the highest digit, or by the number on the line."
    |line, shapes| {
        let least = line.value().unwrap_or(shapes.digits.div_ceil(2));
        shapes.along(&line.cells, 1, |x, y| x.abs_diff(y) >= least);
    };

    Renban("renbans", "renban", "renban", Line, Value::None, Look::Stroke(pen(0xf0bdf0, 42, 0), false))
    "A very broad pink line holds consecutive digits, in any order."
    |line, shapes| shapes.consecutive(&line.cells);

    Palindrome("palindromes", "palindrome", "palindrome", Line, Value::None, Look::Stroke(pen(0x9a9a9a, 9, 6), false))
    "A thin dotted grey line reads the same from both ends."
    |line, shapes| {
        let opposites = line.cells.iter().zip(line.cells.iter().rev()).take(line.cells.len() / 2);
        opposites.for_each(|(&a, &b)| shapes.pair(a, b, |x, y| x == y));
    };

    Between("between-lines", "between line", "betweenline", Line, Value::None, Look::Between)
    "The digits on a line between two circles lie strictly between the digits in the circles."
    |line, shapes| if let [first, middle @ .., last] = &line.cells[..] && !middle.is_empty() {
        let next = |[read, low, high]: [usize; 3], digit: usize| match read {
            0 => Some([1, digit, digit]),
            1 => Some([2, low.min(digit), high.max(digit)]),
            _ => (low < digit && digit < high).then_some([2, low, high]),
        };
        shapes.automaton(&[&[*first, *last], middle].concat(), next, |_| true);
    };

    Entropic("entropic-lines", "entropic line", "entropicline", Line, Value::None, Look::Stroke(pen(0xffb98a, 26, 12), false))
    "Any three cells in a row on a broad dashed orange line hold a low, a middle and a high digit."
    |line, shapes| {
        let (highest, outer) = (shapes.digits, (shapes.digits + 1) / 3);
        let third = |digit: usize| usize::from(digit > outer) + usize::from(digit > highest - outer);
        shapes.along(&line.cells, 1, |x, y| third(x) != third(y));
        shapes.along(&line.cells, 2, |x, y| third(x) != third(y));
        shapes.along(&line.cells, 3, |x, y| third(x) == third(y));
    };

    WhiteDot("white-dots", "white dot", "difference", Pair, Value::Optional("difference"), Look::Dot(false))
    "Digits with a white dot between them differ by 1, or by the number in the dot."
    |dot, shapes| shapes.along(&dot.cells, 1, |x, y| x.abs_diff(y) == dot.value().unwrap_or(1));

    BlackDot("black-dots", "black dot", "ratio", Pair, Value::Optional("ratio"), Look::Dot(true))
    "Of two digits with a black dot between them, one is twice the other, or as many times as the dot says."
    |dot, shapes| shapes.along(&dot.cells, 1, |x, y| x.max(y) == x.min(y) * dot.value().unwrap_or(2));

    X("x", "X", "xv", Pair, Value::None, Look::Letter("X"))
    "Digits with an X between them add up to 10."
    |pair, shapes| shapes.cage(&pair.cells, 10);

    V("v", "V", "xv", Pair, Value::None, Look::Letter("V"))
    "Digits with a V between them add up to 5."
    |pair, shapes| shapes.cage(&pair.cells, 5);

    Odd("odd", "odd cell", "odd", Each, Value::None, Look::Disc)
    "A grey disc holds an odd digit."
    |odd, shapes| shapes.each(&odd.cells, |digit| digit % 2 == 1);

    Even("even", "even cell", "even", Each, Value::None, Look::Square)
    "A grey square holds an even digit."
    |even, shapes| shapes.each(&even.cells, |digit| digit % 2 == 0);

    Minimum("minimum", "minimum", "minimum", Each, Value::None, Look::Arrowheads(true))
    "A cell with arrowheads that point inwards is smaller than each neighbour that has none such."
    |minimum, shapes| against_neighbors(minimum, shapes, |x, y| x < y);

    Maximum("maximum", "maximum", "maximum", Each, Value::None, Look::Arrowheads(false))
    "A cell with arrowheads that point outwards is larger than each neighbour that has none such."
    |maximum, shapes| against_neighbors(maximum, shapes, |x, y| x > y);

    Quadruple("quadruples", "quadruple", "quadruple", Corner, Value::Digits, Look::Quadruple)
    "The digits in a circle on a corner all stand in the four cells round it."
    |corner, shapes| {
        let wanted = &corner.values;
        let set = wanted.iter().fold(0u32, |set, digit| set | 1 << (digit - 1));
        if set.count_ones() == 4 {
            return shapes.made.push(Shape::Set { cells: corner.cells.clone(), sets: vec![set] });
        }
        let next = |[found, ..]: [usize; 3], digit| {
            let place = (0..wanted.len()).find(|&place| wanted[place] == digit && found >> place & 1 == 0);
            Some([found | place.map_or(0, |place| 1 << place), 0, 0])
        };
        shapes.automaton(&corner.cells, next, |[found, ..]| found + 1 == 1 << wanted.len());
    };

    Clone("clones", "clone", "clone", Clone, Value::None, Look::Tint(0xe6e6e6, ""))
    "Grey areas with the same letter hold the same digits in the same places."
    |clone, shapes| clone.cells.iter().zip(&clone.partners).for_each(|(&a, &b)| shapes.pair(a, b, |x, y| x == y));

    ColumnIndexer("column-indexers", "column indexer", "columnindexer", Each, Value::None, Look::Tint(0xfbd9d9, "C"))
    "A digit in a cell marked C names the column in which its row has the number of that cell's column."
    |indexer, shapes| index(indexer, shapes, HouseKind::Row);

    RowIndexer("row-indexers", "row indexer", "rowindexer", Each, Value::None, Look::Tint(0xd9e8fb, "R"))
    "A digit in a cell marked R names the row in which its column has the number of that cell's row."
    |indexer, shapes| index(indexer, shapes, HouseKind::Column);

    ExtraRegion("extra-regions", "extra region", "extraregion", Distinct, Value::None, Look::Tint(0xfaf0c8, ""))
    "The digits in a yellow area with one letter all differ."
    |region, shapes| shapes.different(&region.cells);

    Candidates("candidates", "candidates of", "", Each, Value::Digits, Look::Candidates)
    "A cell with small digits holds one of them."
    |marks, shapes| shapes.each(&marks.cells, |digit| marks.values.contains(&digit));

    NotConsecutive("", "non-consecutive rule", "", Pair, Value::None, Look::Hidden)
    "Neighbours with no dot between them are not consecutive."
    |pair, shapes| shapes.along(&pair.cells, 1, |x, y| x.abs_diff(y) != 1);

    NoRatio("", "lack of a black dot", "", Pair, Value::Digits, Look::Hidden)
    "Neighbours with no dot between them are not in the ratio of a black dot."
    |pair, shapes| shapes.along(&pair.cells, 1, |x, y| pair.values.iter().all(|ratio| x.max(y) != x.min(y) * ratio));

    NoXv("", "lack of an X or a V", "", Pair, Value::None, Look::Hidden)
    "Neighbours with no X or V between them add up to neither 10 nor 5."
    |pair, shapes| shapes.along(&pair.cells, 1, |x, y| x + y != 5 && x + y != 10);
}

fn plain_sum(sum: &Constraint, shapes: &mut Shapes) {
    shapes.sum(sum.cells.iter().map(|&cell| (cell, 1)), sum.values[0]);
}

/// Relates each cell to the neighbours that don't have the same mark.
fn against_neighbors(marked: &Constraint, shapes: &mut Shapes, holds: fn(usize, usize) -> bool) {
    for &cell in &marked.cells {
        for side in SIDES {
            if let Some(other) =
                shapes.layout.neighbor(cell, side).filter(|&other| !shapes.is_marked(marked.kind, other))
            {
                shapes.pair(cell, other, holds);
            }
        }
    }
}

/// The digit `d` at place `p` of a line goes with the digit `p` at place `d`.
fn index(indexer: &Constraint, shapes: &mut Shapes, kind: HouseKind) {
    let layout = shapes.layout;
    for &cell in &indexer.cells {
        let Some(&(house, place)) =
            layout.houses_of[cell].iter().find(|&&(house, _)| layout.houses[house].kind == kind)
        else {
            continue;
        };
        for (digit, &target) in (1..).zip(&layout.house_cells[house]) {
            shapes.pair(cell, target, |x, y| (x == digit) == (y == place + 1));
        }
    }
}
