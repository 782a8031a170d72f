//! Cliques of conflicting options that weigh more than one in the relaxed solution.
//!
//! The items are such cliques themselves, but there are others: three options that overlap in pairs, or options that
//! give one item different colours.

use super::VIOLATION;
use super::conflicts::{clash, has_room_for_one};
use crate::bitset::ones;
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::reduce::Propagator;

/// A clique is looked for among this many of an option's heaviest rivals, so that a set of them is a word.
const RIVALS: usize = 64;
/// The search around one option ends after this many steps. It tries the heaviest options first.
const MAX_STEPS: u32 = 100;

/// Heavy cliques among the options of `support`, which are live and sorted with the heaviest first. No option starts a
/// search if it is in a clique that was found.
pub(super) fn heavy_cliques(support: &[(u32, f64)], domain: &Propagator, ticks: &mut u64) -> Vec<Vec<u32>> {
    let rivals = rivals(support, domain, ticks);
    let (mut bits, mut is_used) = (vec![0u64; support.len()], vec![false; support.len()]);
    let mut cliques = Vec::new();
    for (start, own) in rivals.iter().enumerate() {
        let weights: Vec<f64> = own.iter().map(|&rival| support[rival as usize].1).collect();
        let wanted = 1.0 + VIOLATION - support[start].1;
        if is_used[start] || weights.iter().sum::<f64>() <= wanted {
            continue;
        }
        own.iter().zip(0..).for_each(|(&rival, bit)| bits[rival as usize] = 1 << bit);
        let row = |&rival: &u32| rivals[rival].iter().fold(0, |row, &other| row | bits[other as usize]);
        let mut search = Search { rows: own.iter().map(row).collect(), weights, best: (wanted, 0), steps: 0 };
        search.grow(0, 0.0, u64::MAX.unbounded_shr((RIVALS - own.len()) as u32));
        *ticks +=
            (200 + 50 * search.steps + 2 * own.iter().map(|&rival| rivals[rival].len() as u32).sum::<u32>()) as u64;
        own.iter().for_each(|&rival| bits[rival as usize] = 0);
        if search.best.1 != 0 {
            let members: Vec<usize> = ones(search.best.1, 0).map(|bit| own[bit] as usize).chain([start]).collect();
            members.iter().for_each(|&member| is_used[member] = true);
            cliques.push(members.into_iter().map(|member| support[member].0).collect());
        }
    }
    cliques
}

/// For each place in `support`, the first few places of the options that conflict with its own.
fn rivals(support: &[(u32, f64)], domain: &Propagator, ticks: &mut u64) -> Lists<u32> {
    let matrix = domain.matrix();
    let scarce = |option: u32| matrix.options[option].iter().filter(|entry| has_room_for_one(entry.item, domain));
    let mut uses: Vec<(u32, (u32, u32))> = Vec::new();
    for (&(option, _), place) in support.iter().zip(0..) {
        uses.extend(scarce(option).map(|entry| (entry.item, (entry.color(), place))));
    }
    uses.sort_by_key(|&(_, (color, _))| color);
    let holders = Lists::grouped(matrix.item_count(), uses.iter().copied());
    *ticks += (40 * uses.len() + 2 * matrix.item_count()) as u64;
    let (mut rivals, mut own, mut seen_by) = (Lists::default(), Vec::new(), vec![u32::MAX; support.len()]);
    for (&(option, _), place) in support.iter().zip(0..) {
        seen_by[place as usize] = place;
        for entry in scarce(option) {
            // Many options may agree on one colour, so their run is skipped as a whole.
            let all = &holders[entry.item];
            let start = all.partition_point(|&(color, _)| color < entry.color());
            let end = all.partition_point(|&(color, _)| color <= entry.color() && entry.color() != NO_COLOR);
            for &(color, rival) in all[..start].iter().take(RIVALS).chain(all[end..].iter().take(RIVALS)) {
                debug_assert!(clash(color, entry.color()));
                if std::mem::replace(&mut seen_by[rival as usize], place) != place {
                    own.push(rival);
                }
            }
        }
        *ticks += 100 + 30 * own.len() as u64;
        own.sort_unstable();
        rivals.push(own.drain(..).take(RIVALS));
    }
    rivals
}

/// Branch and bound for the heaviest clique of a graph whose sets of vertices are words.
struct Search {
    rows: Vec<u64>,
    weights: Vec<f64>,
    /// The weight to beat, and the clique that has it.
    best: (f64, u64),
    steps: u32,
}

impl Search {
    /// It recurses at most `RIVALS` deep.
    fn grow(&mut self, clique: u64, weight: f64, mut candidates: u64) {
        self.steps += 1;
        if weight > self.best.0 {
            self.best = (weight, clique);
        }
        let mut reach = weight + ones(candidates, 0).map(|bit| self.weights[bit]).sum::<f64>();
        for bit in ones(candidates, 0) {
            if reach <= self.best.0 + 1e-9 || self.steps >= MAX_STEPS {
                return;
            }
            candidates ^= 1 << bit;
            self.grow(clique | 1 << bit, weight + self.weights[bit], candidates & self.rows[bit]);
            reach -= self.weights[bit];
        }
    }
}
