//! Repeated options as the optimiser sees them.
//!
//! The solver gives every method a repeated option as binary digits: options for 1, 2, 4... copies. A relaxation of
//! those would have many equal solutions, nearly all of them fractional. So the optimiser joins each *chain* of digits,
//! in which every option is twice the one before, into its first option, which then has a range of counts. Chains are
//! recognised by their amounts and costs. Solutions and decisions are written in digits again when they leave.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};
use crate::reduce::{Propagator, Restriction};
use crate::{Bounds, Decision, OptionId};

/// A count fits in a `u32`.
const MAX_DIGITS: usize = 31;
/// A chain ends before its amounts pass this, so that the amounts of an item add up within 64 bits.
const MAX_DIGIT_AMOUNT: u64 = 1 << 35;

#[derive(Default)]
pub(super) struct Digits {
    /// The options of each chain, the least digit first.
    chains: Lists<u32>,
    /// For each option that is a digit, its chain and its place there.
    places: FxHashMap<u32, (u32, u32)>,
}

impl Digits {
    /// The chains among the live options. A chain is left out if one of the `pieces` decides its digits in a way that
    /// is no range of counts.
    pub fn find<'a>(domain: &Propagator, costs: &[i128], pieces: impl Iterator<Item = &'a [Decision]>) -> Self {
        let all = Self::of_chains(chains(domain, costs));
        let mut stays = vec![true; all.chains.len()];
        for (chain, [taken, banned]) in pieces.flat_map(|piece| all.decided_digits(piece)) {
            let open = all.largest_count(chain) & !(taken | banned);
            stays[chain as usize] &= taken & banned == 0 && (open + 1).is_power_of_two();
        }
        Self::of_chains(all.chains.iter().zip(stays).filter(|own| own.1).map(|own| own.0.iter().copied()).collect())
    }

    fn of_chains(chains: Lists<u32>) -> Self {
        let mut places = FxHashMap::default();
        for (options, chain) in chains.iter().zip(0..) {
            places.extend(options.iter().zip(0..).map(|(&option, place)| (option, (chain, place))));
        }
        Self { chains, places }
    }

    fn largest_count(&self, chain: u32) -> u32 {
        (1 << self.chains[chain].len()) - 1
    }

    /// Whether the option stands for a chain.
    pub fn is_joined(&self, option: u32) -> bool {
        self.places.get(&option).is_some_and(|&(_, place)| place == 0)
    }

    /// The domain in which each chain is its first option. The other digits are dropped, and lose their items and
    /// `costs`. `None` if it plainly has no solution.
    pub fn join(&self, domain: Propagator, costs: &mut [i128]) -> Option<Propagator> {
        if self.places.is_empty() {
            return Some(domain);
        }
        let (matrix, mut repeats) = (domain.matrix(), vec![1; costs.len()]);
        let mut is_gone = vec![false; costs.len()];
        for (options, chain) in self.chains.iter().zip(0..) {
            repeats[options[0] as usize] = self.largest_count(chain);
            for &option in &options[1..] {
                is_gone[option as usize] = true;
                costs[option as usize] = 0;
            }
        }
        let lists = matrix.options.iter().zip(&is_gone).map(|(entries, &is_gone)| if is_gone { &[] } else { entries });
        let options = lists.map(|entries| entries.iter().copied()).collect();
        let matrix = Matrix { bounds: matrix.bounds.clone(), marked: matrix.marked.clone(), options };
        let mut joined = Propagator::with_repeats(&Arc::new(matrix), repeats);
        let gone = (0..).zip(is_gone).filter(|own| own.1).map(|(option, _)| Restriction::at_most(option, 0));
        joined.decide(gone.chain(domain.trail().iter().map(|&(option, _)| domain.restriction(option))))?;
        Some(joined)
    }

    /// The options that stand for an option that is taken `count` times.
    pub fn options(&self, option: u32, count: u32) -> impl Iterator<Item = u32> + Clone {
        let chain = self.places.get(&option).map_or(&[][..], |&(chain, _)| &self.chains[chain]);
        let digits = chain.iter().zip(0..).filter(move |&(_, place)| count >> place & 1 == 1);
        digits.map(|(&digit, _)| digit).chain((chain.is_empty() && count > 0).then_some(option))
    }

    /// The options that a solution in digits takes, ascending, and how often.
    pub fn counts(&self, solution: &[OptionId]) -> Vec<(u32, u32)> {
        let read = |&OptionId(option): &OptionId| match self.places.get(&option) {
            Some(&(chain, place)) => (self.chains[chain][0], 1 << place),
            None => (option, 1),
        };
        let mut digits: Vec<(u32, u32)> = solution.iter().map(read).collect();
        digits.sort_unstable();
        digits.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|own| own.1).sum())).collect()
    }

    /// The chains that some decisions are about, ascending, each with the bits of the taken digits and the banned ones.
    fn decided_digits(&self, decisions: &[Decision]) -> BTreeMap<u32, [u32; 2]> {
        let mut chains = BTreeMap::<u32, [u32; 2]>::new();
        for decision in decisions {
            if let Some(&(chain, place)) = self.places.get(&decision.option().0) {
                chains.entry(chain).or_default()[usize::from(!decision.is_take())] |= 1 << place;
            }
        }
        chains
    }

    /// What the decisions of a piece that `find` was given say of the counts.
    pub fn restrictions(&self, decisions: &[Decision]) -> Vec<Restriction> {
        let plain = decisions.iter().filter(|decision| !self.places.contains_key(&decision.option().0));
        let range = |(chain, [taken, banned]): (u32, [u32; 2])| Restriction {
            option: self.chains[chain][0],
            least: taken,
            most: self.largest_count(chain) & !banned,
        };
        plain.map(|&decision| decision.into()).chain(self.decided_digits(decisions).into_iter().map(range)).collect()
    }

    /// The decisions that all counts of a restriction agree with. They say as much as it does if it is a
    /// [block](Self::blocks).
    pub fn decisions(&self, Restriction { option, least, most }: Restriction) -> impl Iterator<Item = Decision> {
        let chain = self.places.get(&option).map(|&(chain, _)| chain);
        let most = most.min(chain.map_or(1, |chain| self.largest_count(chain)));
        let digit = move |place: u32| OptionId(chain.map_or(option, |chain| self.chains[chain][place as usize]));
        let shared =
            u32::BITS - (least ^ most).leading_zeros()..chain.map_or(1, |chain| self.chains[chain].len() as u32);
        shared.map(move |place| match least >> place & 1 {
            1 => Decision::Take(digit(place)),
            _ => Decision::Ban(digit(place)),
        })
    }

    /// A range of a joined option as the fewest *blocks*, whose counts are all those with the same leading digits.
    /// Counts outside the option's range in `whole` have no solution, so a block may have them too.
    pub fn blocks(
        &self,
        Restriction { option, mut least, mut most }: Restriction,
        whole: &Propagator,
    ) -> Vec<Restriction> {
        let (possible, mut blocks) = (whole.range(option), Vec::new());
        if least <= possible[0] {
            least = 0;
        }
        if most >= possible[1] {
            most = self.largest_count(self.places[&option].0);
        }
        while least <= most && least <= possible[1] {
            let size = 1 << least.trailing_zeros().min((most - least + 1).ilog2());
            blocks.push(Restriction { option, least, most: least + size - 1 });
            least += size;
        }
        blocks
    }
}

/// The chains of two or more live options. An option that gives a colour is in none.
fn chains(domain: &Propagator, costs: &[i128]) -> Lists<u32> {
    let matrix = domain.matrix();
    // Without an upper bound, every amount that reaches the item's lower bound has the same effect.
    let effect = |entry: &Entry, copies: u64| match (matrix.bounds[entry.item as usize], u64::from(entry.amount())) {
        (Bounds { min, max: Bounds::UNLIMITED }, amount) => (entry.item, (amount * copies).min(min.into())),
        (_, amount) => (entry.item, amount * copies),
    };
    let effects = |option: u32, copies: u64| matrix.options[option].iter().map(move |entry| effect(entry, copies));
    let key = |option: u32, copies: u64| {
        let mut hasher = FxHasher::default();
        effects(option, copies).for_each(|(item, amount)| hasher.write_u64(amount << 24 ^ u64::from(item)));
        Some((hasher.finish(), costs[option as usize].checked_mul(copies.into())?))
    };
    let is_plain = |&option: &u32| matrix.options[option].iter().all(|entry| entry.color() == NO_COLOR);
    let mut options: Vec<u32> = domain.kept().filter(|&option| domain.is_live(option)).filter(is_plain).collect();
    // A least digit comes before its multiples.
    options.sort_by_cached_key(|&option| {
        (effects(option, 1).map(|(_, amount)| amount).sum::<u64>(), costs[option as usize].unsigned_abs())
    });
    // The options with one key are a linked list, in the same order.
    let (mut firsts, mut next) = (FxHashMap::default(), vec![None; costs.len()]);
    for &option in options.iter().rev() {
        next[option as usize] = firsts.insert(key(option, 1), Some(option)).flatten();
    }
    let (mut chains, mut chain, mut is_used) = (Lists::default(), Vec::new(), vec![false; costs.len()]);
    for least in options {
        let largest = matrix.options[least].iter().map(|entry| u64::from(entry.amount())).max().unwrap_or(1);
        let mut digit = Some(least).filter(|&option| !is_used[option as usize]);
        while let Some(option) = digit.take() {
            is_used[option as usize] = true;
            chain.push(option);
            let copies = 1 << chain.len();
            if chain.len() == MAX_DIGITS || largest * copies > MAX_DIGIT_AMOUNT {
                break;
            }
            let Some(first) = firsts.get_mut(&key(least, copies)) else { break };
            while let Some(used) = first.filter(|&option| is_used[option as usize]) {
                *first = next[used as usize];
            }
            digit = first.filter(|&option| effects(option, 1).eq(effects(least, copies)));
        }
        if chain.len() > 1 {
            chains.push(chain.iter().copied());
        }
        chain.clear();
    }
    chains
}
