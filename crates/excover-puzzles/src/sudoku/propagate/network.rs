//! The filters of one set of rules, and the variables that wake each.

use super::domains::ROOM;
use super::{Filter, LockFilter, SetFilter, Source, Test, short};
use crate::sudoku::Rules;

/// The most cells of a house sum that gets a filter. Longer ones save fewer nodes than they cost time, on hard killers.
const LONGEST_HOUSE_SUM: usize = 6;

/// The choices, which are the variables after the cells.
#[derive(Clone, Debug)]
pub(super) struct Choices {
    pub first: usize,
    /// For each choice, all its candidates.
    pub start: Vec<u32>,
    /// For each choice and each digit, the candidates that are sets with that digit.
    having: Vec<Vec<u32>>,
}

impl Choices {
    /// For each digit, the sets of a choice that have it.
    #[inline(always)]
    pub fn of(&self, choice: u16) -> &[u32] {
        &self.having[usize::from(choice) - self.first]
    }

    /// Gives a filter a choice, if its sets fit in a word and there is room.
    fn add(&mut self, filter: &mut SetFilter, digits: usize) {
        let (count, variable) = (filter.sets().take(33).count(), self.first + self.start.len());
        if (2..=32).contains(&count) && variable < ROOM {
            let having = |digit: usize| {
                (0..).zip(filter.sets()).fold(0, |having, (place, set)| having | (set >> digit & 1) << place)
            };
            self.having.push((0..digits).map(having).collect());
            self.start.push(u32::MAX >> (32 - count));
            filter.choice = Some(variable as u16);
        }
    }
}

/// The filters of one set of rules, and which of them each variable has.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    /// In the order in which they run.
    pub filters: Vec<Filter>,
    pub(super) choices: Choices,
    /// For each variable its filters, as a bit set of so many `blocks`.
    pub(super) watchers: Vec<[u64; 4]>,
    pub(super) blocks: usize,
    pub(super) peers: Vec<Vec<u16>>,
}

/// Filters that are quick for what they find come first.
fn rank(filter: &Filter) -> usize {
    match &filter.test {
        Test::Pair(_) => 0,
        Test::Set(_) => filter.cells.len(),
        Test::House => 10,
        Test::Sum(_) => 2 + filter.cells.len(),
        Test::Locks(_) => 50,
        Test::Automaton(_) => 100,
    }
}

impl Network {
    pub fn new(rules: &Rules) -> Self {
        let layout = &rules.layout;
        let of_house = |cells: &[usize], test: Test| Filter { source: Source::Houses, cells: short(cells), test };
        let mut filters: Vec<_> = layout.house_cells.iter().map(|cells| of_house(cells, Test::House)).collect();
        for (constraint, shape) in &rules.shapes {
            filters.extend(Filter::of_shape(rules, Source::Constraint(*constraint), shape));
        }
        for sum in rules.house_sums().iter().filter(|sum| sum.equation.terms.len() <= LONGEST_HOUSE_SUM) {
            filters.push(Filter::of_equation(rules, Source::Houses, &sum.equation));
        }
        let mut choices = Choices { first: rules.allowed.len(), start: Vec::new(), having: Vec::new() };
        for filter in &mut filters {
            if let Test::Set(set) = &mut filter.test {
                choices.add(set, layout.digits);
            }
        }
        let locks = (0..layout.houses.len()).filter_map(|house| {
            Some(of_house(&layout.house_cells[house], Test::Locks(LockFilter::new(rules, house, &filters)?)))
        });
        filters.extend(locks.collect::<Vec<_>>());
        filters.sort_by_cached_key(rank);

        let (variables, blocks) = (choices.first + choices.start.len(), filters.len().div_ceil(256));
        let mut watchers = vec![[0; 4]; variables * blocks];
        for (index, filter) in filters.iter().enumerate() {
            for variable in filter.cells().chain(filter.choice().map(usize::from)) {
                watchers[variable * blocks + index / 256][index / 64 % 4] |= 1 << (index % 64);
            }
        }
        let peers = (0..variables)
            .map(|variable| if variable < choices.first { short(rules.peers(variable)) } else { Vec::new() })
            .collect();
        Self { filters, choices, watchers, blocks, peers }
    }
}
