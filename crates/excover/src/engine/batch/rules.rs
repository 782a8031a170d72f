//! A subproblem as operations on a node's bits.
//!
//! A node records only what is used up. An option is live while all the bits that it *tests* are clear.
//!
//! - An item with room for one option has a bit for each of its colours, and one for having none. A use tests its own
//!   bit and sets the others; one without a colour sets its own too.
//! - Any other item is a counter, in words of their own. It starts so that it carries into the bit that its options
//!   test just when the item is full.

use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};

/// Columns are padded to a multiple of this with the option that is never live.
pub(super) const STRIDE: usize = 4;

/// What is left of a problem at some node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Subproblem {
    pub live: Vec<u32>,
    /// The options taken. They matter only if some item can have several.
    pub taken: Vec<u32>,
    /// The items that need more options, by descending *class*. When an item is chosen, an option counts for half as
    /// much again as one in the class below.
    pub open: Vec<(u32, u8)>,
}

/// An item that needs more options.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub item: u32,
    /// By how many classes it is below the lane before.
    pub drop: u8,
    /// Its bit is the last of these. If they are several, they are a counter.
    pub first_bit: usize,
    pub bits: usize,
    /// The value of the counter at which it has enough.
    pub enough: u64,
}

/// Options of one length, side by side.
#[derive(Clone, Copy, Debug)]
pub(super) struct OptionRun {
    pub options: usize,
    pub lanes: usize,
    pub tests: usize,
}

/// What an option does to one word of a node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Masks {
    pub tests: u64,
    /// What it sets, or adds to a word of counters.
    pub change: u64,
}

/// What a round goes through: options, the bits that they test, and the entries that are counted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub options: usize,
    pub tests: usize,
    pub counted: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    /// It can't be over-covered, and needs nothing.
    #[default]
    Idle,
    Colors,
    Counter,
}

/// What is known of an item while rules are made.
#[derive(Clone, Debug, Default)]
struct ItemFacts {
    kind: Kind,
    open: bool,
    taken: u32,
    uses: u32,
    colors: Vec<u32>,
    bits: std::ops::Range<u32>,
    /// If it is open: its lane, and the value at which its counter has enough.
    lane: usize,
    enough: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    /// For each option, its id in the matrix. The number after the last is an option that is never live.
    pub ids: Vec<u32>,
    /// For each option in turn, the bits that it tests, lanes first.
    pub tests: Vec<u32>,
    pub runs: Vec<OptionRun>,
    pub lanes: Vec<Lane>,
    /// The options of each lane.
    pub columns: Lists<u32>,
    /// The words of a node at the root. Those from `plain_words` on hold counters.
    pub root: Vec<u64>,
    pub plain_words: usize,
    /// For each word of a node, the masks of each option.
    pub masks: Vec<Masks>,
    pub size: Size,
    facts: Vec<ItemFacts>,
    touched: Vec<u32>,
    shapes: Vec<(u32, u32, u32)>,
    filled: Vec<u32>,
}

impl Rules {
    /// Finds each item's place in a node. Every live option must have an item that is covered exactly once.
    pub fn lay_out(&mut self, matrix: &Matrix, subproblem: &Subproblem) {
        self.survey(matrix, subproblem);
        self.size = Size { options: subproblem.live.len(), ..Size::default() };
        let mut next = 0;
        for &item in &self.touched {
            let facts = &mut self.facts[item as usize];
            // A coloured item has been taken with the one colour that is left, if at all.
            let room = matrix.bounds[item as usize].max.saturating_sub(facts.taken);
            let may_clash = facts.uses > room && (facts.colors.len() > 1 || facts.colors == [NO_COLOR]);
            facts.kind = match room {
                _ if !facts.open && !may_clash => continue,
                0 | 1 => Kind::Colors,
                _ => Kind::Counter,
            };
            if facts.kind == Kind::Colors {
                facts.bits = next..next + facts.colors.len().max(1) as u32;
                next = facts.bits.end;
            }
            self.size.tests += facts.uses as usize;
            self.size.counted += if facts.open { (facts.uses as usize).next_multiple_of(STRIDE) } else { 0 };
        }
        self.plain_words = next.div_ceil(64) as usize;
        self.lay_out_counters(matrix);
        self.lanes.clear();
        let mut above = None;
        for &(item, class) in &subproblem.open {
            let facts = &mut self.facts[item as usize];
            facts.lane = self.lanes.len();
            let (first_bit, bits, enough) = (facts.bits.start as usize, facts.bits.len(), facts.enough);
            let drop = above.replace(class).map_or(0, |above| above - class);
            self.lanes.push(Lane { item, drop, first_bit, bits, enough });
        }
    }

    fn survey(&mut self, matrix: &Matrix, subproblem: &Subproblem) {
        self.facts.resize(matrix.item_count(), ItemFacts::default());
        for item in self.touched.drain(..) {
            let facts = &mut self.facts[item as usize];
            facts.colors.clear();
            *facts = ItemFacts { colors: std::mem::take(&mut facts.colors), ..ItemFacts::default() };
        }
        for entry in subproblem.live.iter().flat_map(|&option| &matrix.options[option]) {
            let facts = &mut self.facts[entry.item as usize];
            if facts.uses == 0 {
                self.touched.push(entry.item);
            }
            facts.uses += 1;
            if facts.colors.first() != Some(&entry.color())
                && let Err(place) = facts.colors.binary_search(&entry.color())
            {
                facts.colors.insert(place, entry.color());
            }
        }
        for &(item, _) in &subproblem.open {
            let facts = &mut self.facts[item as usize];
            if facts.uses == 0 {
                self.touched.push(item);
            }
            facts.open = true;
        }
        for entry in subproblem.taken.iter().flat_map(|&option| &matrix.options[option]) {
            let facts = &mut self.facts[entry.item as usize];
            if facts.uses == 0 && facts.taken == 0 && !facts.open {
                self.touched.push(entry.item);
            }
            facts.taken += 1;
        }
    }

    fn lay_out_counters(&mut self, matrix: &Matrix) {
        self.root.clear();
        self.root.resize(self.plain_words, 0);
        let mut next = 64 * self.plain_words as u32;
        for &item in &self.touched {
            let (facts, bounds) = (&mut self.facts[item as usize], matrix.bounds[item as usize]);
            if facts.kind != Kind::Counter {
                continue;
            }
            let need = bounds.min.saturating_sub(facts.taken);
            let room = u64::from((bounds.max - facts.taken).min(facts.uses.max(need)).max(2));
            let (bits, start) = (room.next_power_of_two().ilog2() + 1, room.next_power_of_two() - room);
            if next % 64 + bits > 64 {
                next = next.next_multiple_of(64);
            }
            self.root.resize(next as usize / 64 + 1, 0);
            self.root[next as usize / 64] |= start << (next % 64);
            facts.bits = next..next + bits;
            facts.enough = start + u64::from(need);
            next += bits;
        }
    }

    /// After `lay_out`: says what each option does.
    pub fn compile(&mut self, matrix: &Matrix, subproblem: &Subproblem) {
        let facts = |option: u32| matrix.options[option].iter().map(|entry| &self.facts[entry.item as usize]);
        let shape = |&option: &u32| {
            let count = |(lanes, tests), facts: &ItemFacts| {
                (lanes + u32::from(facts.open), tests + u32::from(facts.kind != Kind::Idle))
            };
            let (lanes, tests) = facts(option).fold((0, 0), count);
            (lanes, tests, option)
        };
        self.shapes.clear();
        self.shapes.extend(subproblem.live.iter().map(shape));
        self.shapes.sort_unstable();
        self.ids.clear();
        self.ids.extend(self.shapes.iter().map(|shape| shape.2));
        self.runs.clear();
        self.runs.extend(
            self.shapes.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)).map(|run| OptionRun {
                options: run.len(),
                lanes: run[0].0 as usize,
                tests: run[0].1 as usize,
            }),
        );
        self.make_columns();
        self.masks.clear();
        self.masks.resize(self.root.len() * self.ids.len(), Masks::default());
        self.tests.clear();
        for option in 0..self.ids.len() {
            let (mut lanes, mut others) = (self.tests.len(), self.tests.len() + self.shapes[option].0 as usize);
            self.tests.resize(lanes + self.shapes[option].1 as usize, 0);
            for &entry in &matrix.options[self.ids[option]] {
                let Some(bit) = self.enter(option, entry) else { continue };
                let place = if self.facts[entry.item as usize].open { &mut lanes } else { &mut others };
                self.tests[*place] = bit;
                *place += 1;
            }
        }
    }

    fn make_columns(&mut self) {
        self.filled.clear();
        self.columns.clear();
        for lane in &self.lanes {
            let length = (self.facts[lane.item as usize].uses as usize).next_multiple_of(STRIDE);
            self.filled.push(self.columns.values().len() as u32);
            self.columns.push(std::iter::repeat_n(self.ids.len() as u32, length));
        }
    }

    /// Enters one use of an item in the masks and columns. Returns the bit that it tests, if any.
    #[inline(always)]
    fn enter(&mut self, option: usize, entry: Entry) -> Option<u32> {
        let facts = &self.facts[entry.item as usize];
        let (masks, stride) = (&mut self.masks[option..], self.ids.len());
        let mut flip = |bit: u32| masks[bit as usize / 64 * stride].change ^= 1 << (bit % 64);
        let tested = match facts.kind {
            Kind::Idle => return None,
            Kind::Counter => {
                flip(facts.bits.start);
                facts.bits.end - 1
            }
            Kind::Colors if facts.bits.len() == 1 => {
                flip(facts.bits.start);
                facts.bits.start
            }
            Kind::Colors => {
                let own = facts.bits.start + facts.colors.partition_point(|&color| color < entry.color()) as u32;
                if entry.color() != NO_COLOR {
                    flip(own);
                }
                own
            }
        };
        masks[tested as usize / 64 * stride].tests |= 1 << (tested % 64);
        if facts.kind == Kind::Colors && facts.bits.len() > 1 {
            for word in facts.bits.start / 64..facts.bits.end.div_ceil(64) {
                let below = |bit: u32| ((1u128 << bit.saturating_sub(64 * word).min(64)) - 1) as u64;
                masks[word as usize * stride].change ^= below(facts.bits.end) & !below(facts.bits.start);
            }
        }
        if facts.open {
            let filled = &mut self.filled[facts.lane];
            self.columns.values_mut()[*filled as usize] = option as u32;
            *filled += 1;
        }
        Some(tested)
    }
}
