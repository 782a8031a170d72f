//! An order of the items in which most weights follow from those before.
//!
//! If every option is to weigh zero, an option with one item of unknown weight settles that weight. Where no option has
//! just one, an item gets a *parameter*, which is a weight that may be chosen freely. Dominoes need one parameter
//! on any board, and other regular problems need few. Elimination then works on the parameters alone. The order does
//! not depend on the modulus.

use super::system::{FREE, System};
use crate::problem::matrix::Lists;

/// The order is made from at most this many options for each item. More would save a few parameters, and make a dense
/// problem pay for all of its options.
const OPTIONS_PER_ITEM: usize = 6;
/// Items whose bounds differ get weights if there are at most this many. Each lets the total reach more residues, so
/// more of them seldom leave one out.
const MOST_LOOSE_ITEMS: usize = 12;
const TICKS_PER_ENTRY: u64 = 45;

/// Where an item's weight comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Parameter(u32),
    /// It is what makes this option weigh zero.
    Option(u32),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    /// The items that are left out weigh zero.
    pub steps: Vec<(u32, Source)>,
    pub parameters: usize,
    /// The numbers of items with weights that options were seen to have, ascending.
    pub lengths: Vec<usize>,
    pub ticks: u64,
}

/// The places of a list, in an order that visits all and spreads out evenly. Files list
/// similar options together, and those tell little that is new.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scattered {
    place: usize,
    stride: usize,
    length: usize,
    left: usize,
}

impl Scattered {
    /// The numbers below `length`, each once.
    pub fn new(length: usize) -> Self {
        let golden = (length as f64 * 0.618) as usize;
        let stride = (golden..).find(|&stride| num_integer::gcd(stride, length.max(1)) == 1).unwrap_or(1);
        Self { place: 0, stride, length, left: length }
    }
}

impl Iterator for Scattered {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.left = self.left.checked_sub(1)?;
        self.place += self.stride;
        if self.place >= self.length {
            self.place -= self.length;
        }
        Some(self.place)
    }
}

impl Order {
    /// The order in which the items of each class share a parameter, and every other item has one of its own.
    pub fn of_classes(system: &System, classes: &[Vec<u32>]) -> Self {
        let (mut order, mut is_listed) = (Self::default(), vec![false; system.bounds.len()]);
        for class in classes {
            class.iter().for_each(|&item| is_listed[item as usize] = true);
            order.add_parameter(class);
        }
        for item in (0..is_listed.len()).filter(|&item| !is_listed[item] && system.bounds[item] != FREE) {
            order.add_parameter(&[item as u32]);
        }
        order.note_lengths(system.options.iter().map(|&option| system.matrix.items(option).len()));
        order
    }

    /// About the work of [`new`](Self::new).
    pub fn forecast_ticks(system: &System) -> u64 {
        let tight = system.bounds.iter().filter(|bounds| bounds.is_tight()).count();
        let share = (OPTIONS_PER_ITEM * tight) as f64 / system.options.len().max(1) as f64;
        (share.min(1.0) * (TICKS_PER_ENTRY * system.matrix.size()) as f64) as u64
    }

    pub fn new(system: &System) -> Self {
        let loose = system.bounds.iter().filter(|&&bounds| !bounds.is_tight() && bounds != FREE).count();
        let mut is_open: Vec<bool> =
            system.bounds.iter().map(|&own| own.is_tight() || own != FREE && loose <= MOST_LOOSE_ITEMS).collect();
        let wanted = OPTIONS_PER_ITEM * is_open.iter().filter(|&&open| open).count();
        let options: Vec<u32> =
            Scattered::new(system.options.len()).take(wanted).map(|at| system.options[at]).collect();
        let rows: Lists<u32> =
            options.iter().map(|&option| system.matrix.items(option).filter(|&item| is_open[item as usize])).collect();
        let entries = rows.iter().zip(0..).flat_map(|(items, row)| items.iter().map(move |&item| (item, row)));
        let columns: Lists<u32> = Lists::grouped(is_open.len(), entries);
        let mut unknown: Vec<usize> = rows.iter().map(<[u32]>::len).collect();

        let ticks = TICKS_PER_ENTRY * (rows.values().len() + options.len()) as u64 + 10 * is_open.len() as u64;
        let mut order = Self { ticks, ..Self::default() };
        order.note_lengths(unknown.iter().copied());
        // The rows by their number of unknown items. A row is entered again whenever that number falls.
        let mut by_unknown = vec![Vec::new(); order.lengths.last().map_or(0, |longest| longest + 1)];
        unknown.iter().zip(0..).for_each(|(&count, row)| by_unknown[count].push(row));
        let mut least = 1;
        while least < by_unknown.len() {
            let Some(row) = by_unknown[least].pop() else {
                least += 1;
                continue;
            };
            if unknown[row as usize] != least {
                continue;
            }
            let item = *rows[row].iter().find(|&&item| is_open[item as usize]).expect("the row has an unknown item");
            is_open[item as usize] = false;
            if least == 1 {
                order.steps.push((item, Source::Option(options[row as usize])));
            } else {
                order.add_parameter(&[item]);
                least -= 1;
            }
            for &row in &columns[item] {
                unknown[row as usize] -= 1;
                by_unknown[unknown[row as usize]].push(row);
            }
        }
        // An option of the order must not have an item that gets its weight later, and these are in none.
        (0..is_open.len()).filter(|&item| is_open[item]).for_each(|item| order.add_parameter(&[item as u32]));
        order
    }

    fn add_parameter(&mut self, items: &[u32]) {
        self.steps.extend(items.iter().map(|&item| (item, Source::Parameter(self.parameters as u32))));
        self.parameters += 1;
    }

    fn note_lengths(&mut self, lengths: impl Iterator<Item = usize>) {
        for length in lengths {
            if let Err(place) = self.lengths.binary_search(&length) {
                self.lengths.insert(place, length);
            }
        }
    }
}
