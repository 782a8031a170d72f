//! Where each frontier item lives in a state's key, and what each step does to a key.
//!
//! An item holds its bits only while it is in the frontier, and leaves them zero. Most checks are then a mask test:
//!
//! - An item that takes one option, or needs just one, is a bit.
//! - A coloured item is a field that holds zero, or its colour's code. All codes have equally many bits set, so a use
//!   conflicts exactly when the field has a bit outside its own code. A use without a colour sets and tests all bits.
//! - Any other bounded item is a counter.

use rustc_hash::FxHashMap;

use crate::Bounds;
use crate::bitset;
use crate::count::Order;
use crate::count::field::{Field, is_counter};
use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};
use crate::reduce::FREE;

/// A frontier wider than this many words has far too many states anyway.
const MAX_WORDS: usize = 32;

/// A counter that an option or a step touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    pub field: Field,
    pub min: u64,
    pub max: u64,
    /// How many times the options of later steps could cover its item.
    pub later: u64,
}

/// One step, as operations on keys.
#[derive(Clone, Debug, Default)]
pub(super) struct CompiledStep {
    pub options: Vec<u32>,
    /// For each option, the bits that must be clear, and the bits that it sets.
    pub forbids: Vec<u64>,
    pub sets: Vec<u64>,
    /// The bits that all options forbid.
    pub blocked: Vec<u64>,
    /// For each option, the counters that it raises, and by how much.
    pub raises: Lists<(Field, u32)>,
    /// Afterwards: the counters to check, the bits that must be set, and the bits of the items that stay.
    pub counters: Vec<Counter>,
    pub required: Vec<u64>,
    pub kept: Vec<u64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct KeyLayout {
    /// The length of a key.
    pub words: usize,
    /// For each step, the bits in use after it.
    pub widths: Vec<u32>,
    fields: Vec<Field>,
    codes: FxHashMap<Entry, u64>,
    /// For each item, the steps of its options, ascending.
    steps: Lists<u32>,
    /// Laid out as those steps are, if the matrix has amounts: the sum of the item's amounts from there on.
    supplies: Option<Lists<u64>>,
}

/// What an amount adds to a counter. Without an upper bound, more than the item needs counts for nothing.
fn rise(amount: u32, bounds: Bounds) -> u32 {
    if bounds.max == Bounds::UNLIMITED { amount.min(bounds.min) } else { amount }
}

impl KeyLayout {
    /// Lays out a reduced matrix, unless its frontier is too wide.
    pub fn new(matrix: &Matrix, order: &Order) -> Option<Self> {
        let items_of = |step: u32| order.steps[step].iter().flat_map(|&option| matrix.items(option));
        let all_steps = 0..order.steps.len() as u32;
        let placed = all_steps.clone().flat_map(|step| items_of(step).map(move |item| (item, step)));
        let steps = Lists::grouped(matrix.item_count(), placed);
        let (codes, color_bits) = color_codes(matrix);
        let supplies = matrix.has_amounts().then(|| later_supplies(matrix, order));
        let mut largest = vec![1; matrix.item_count()];
        for entry in matrix.options.values().iter().filter(|_| supplies.is_some()) {
            let item = entry.item as usize;
            debug_assert!(entry.amount() <= matrix.bounds[item].max, "every option of a reduced matrix fits");
            largest[item] = largest[item].max(rise(entry.amount(), matrix.bounds[item]));
        }
        let mut layout = Self {
            words: 1,
            widths: Vec::new(),
            fields: vec![Field::default(); matrix.item_count()],
            codes,
            steps,
            supplies,
        };
        let (mut used, mut width) = ([0u64; MAX_WORDS], 0);
        for step in all_steps {
            for item in items_of(step).map(|item| item as usize) {
                let bounds = matrix.bounds[item];
                if bounds != FREE && layout.fields[item].bits == 0 {
                    // A counter may pass its upper bound by one amount before it is checked.
                    let top = if bounds.max == Bounds::UNLIMITED { bounds.min } else { bounds.max };
                    let bits = if is_counter(bounds) {
                        (u64::from(top) + u64::from(largest[item])).ilog2() as u8 + 1
                    } else {
                        color_bits[item]
                    };
                    layout.fields[item] = allocate(&mut used, bits)?;
                    layout.words = layout.words.max(layout.fields[item].word as usize + 1);
                    width += u32::from(bits);
                }
            }
            for item in items_of(step).filter(|&item| layout.steps[item].last() == Some(&step)) {
                let field = layout.fields[item as usize];
                width -= field.get(&used).count_ones();
                field.set(&mut used, 0);
            }
            layout.widths.push(width);
        }
        Some(layout)
    }

    /// Sets in `mask` the fields of a step's items that were in the frontier before the step `first`.
    pub fn mark_touched(&self, matrix: &Matrix, order: &Order, first: u32, step: u32, mask: &mut [u64]) {
        let items = order.steps[step].iter().flat_map(|&option| matrix.items(option));
        for field in items.filter(|&item| self.steps[item][0] < first).map(|item| self.fields[item as usize]) {
            field.set(mask, field.all());
        }
    }

    /// Fills `code` with the operations of one step.
    pub fn compile(&self, matrix: &Matrix, order: &Order, step: u32, code: &mut CompiledStep) {
        let options = &order.steps[step];
        options.clone_into(&mut code.options);
        for (masks, count, fill) in [
            (&mut code.forbids, options.len(), 0),
            (&mut code.sets, options.len(), 0),
            (&mut code.required, 1, 0),
            (&mut code.blocked, 1, u64::MAX),
            (&mut code.kept, 1, u64::MAX),
        ] {
            masks.clear();
            masks.resize(count * self.words, fill);
        }
        code.raises.clear();
        code.counters.clear();
        let mut counted = vec![0; self.words];
        let masks = code.forbids.chunks_mut(self.words).zip(code.sets.chunks_mut(self.words));
        for (&option, (forbid, set)) in options.iter().zip(masks) {
            let entries = &matrix.options[option];
            let counters = entries.iter().filter(|entry| is_counter(matrix.bounds[entry.item as usize]));
            code.raises.push(counters.map(|entry| {
                (self.fields[entry.item as usize], rise(entry.amount(), matrix.bounds[entry.item as usize]))
            }));
            for entry in entries {
                let (bounds, field, steps) =
                    (matrix.bounds[entry.item as usize], self.fields[entry.item as usize], &self.steps[entry.item]);
                let leaves = steps[steps.len() - 1] == step;
                if leaves {
                    field.set(&mut code.kept, 0);
                }
                if !is_counter(bounds) {
                    let value = if entry.color() == NO_COLOR { None } else { self.codes.get(entry).copied() };
                    field.set(set, value.unwrap_or(field.all()));
                    field.set(forbid, if bounds.max == 1 { field.all() & !value.unwrap_or(0) } else { 0 });
                    field.set(&mut code.required, u64::from(leaves && bounds.min == 1));
                } else if field.get(&counted) == 0 {
                    field.set(&mut counted, 1);
                    let next = steps.partition_point(|&other| other <= step);
                    let later = match &self.supplies {
                        Some(supplies) => supplies[entry.item].get(next).copied().unwrap_or(0),
                        None => (steps.len() - next) as u64,
                    };
                    let max = if bounds.max == Bounds::UNLIMITED { u64::MAX } else { bounds.max.into() };
                    code.counters.push(Counter { field, min: bounds.min.into(), max, later });
                }
            }
            code.blocked.iter_mut().zip(&*forbid).for_each(|(all, own)| *all &= own);
        }
    }
}

/// For each item and each of its options in order, the sum of the amounts of that option and of the later ones.
fn later_supplies(matrix: &Matrix, order: &Order) -> Lists<u64> {
    let entries = order.steps.values().iter().flat_map(|&option| &matrix.options[option]);
    let mut supplies =
        Lists::grouped(matrix.item_count(), entries.map(|entry| (entry.item, u64::from(entry.amount()))));
    for item in 0..matrix.item_count() as u32 {
        let span = supplies.span(item);
        for place in (span.start as usize + 1..span.end as usize).rev() {
            supplies.values_mut()[place - 1] += supplies.values()[place];
        }
    }
    supplies
}

/// The lowest free run of this many bits, now marked as used.
fn allocate(used: &mut [u64], bits: u8) -> Option<Field> {
    let starts = |word: u64| (0..bits).fold(u64::MAX, |starts, offset| starts & !word >> offset);
    let (word, shift) =
        (0..).zip(&*used).find_map(|(index, &word)| Some((index, bitset::ones(starts(word), 0).next()?)))?;
    let field = Field { word, shift: shift as u8, bits };
    field.set(used, field.all());
    Some(field)
}

/// A code for each colour of each item, and for each item the bits that its codes take: one if it has none.
fn color_codes(matrix: &Matrix) -> (FxHashMap<Entry, u64>, Vec<u8>) {
    let mut colors: Vec<Entry> =
        matrix.options.values().iter().copied().filter(|entry| entry.color() != NO_COLOR).collect();
    colors.sort_unstable_by_key(|entry| (entry.item, entry.color()));
    colors.dedup();
    let (mut codes, mut widths) = (FxHashMap::default(), vec![1; matrix.item_count()]);
    for own in colors.chunk_by(|one, other| one.item == other.item) {
        let choose_half = |bits: u64| (1..=bits / 2).fold(1, |ways, taken| ways * (bits + 1 - taken) / taken);
        let bits = (2..).find(|&bits| choose_half(bits) >= own.len() as u64).unwrap_or(2);
        widths[own[0].item as usize] = bits as u8;
        // The next larger number with as many bits set.
        let next = |&code: &u64| {
            let carried = code + (code & code.wrapping_neg());
            Some(carried | (code ^ carried) >> 2 >> code.trailing_zeros())
        };
        codes.extend(own.iter().copied().zip(std::iter::successors(Some((1 << (bits / 2)) - 1), next)));
    }
    (codes, widths)
}
