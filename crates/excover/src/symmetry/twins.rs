//! Dropping twin options for a weight. A model that places a piece in all its orientations has such twins for every piece
//! that is itself symmetric.
//!
//! Say that a solution takes exactly `k` options of some item, that each of those is one of a multiple of `m` twins, and
//! that no two twins can be taken together. Then only one twin in `m` is kept, and each solution stands for `m^k`.

use num_bigint::BigUint;

use super::label::Graph;
use super::split::Subproblem;
use crate::problem::matrix::NO_COLOR;
use crate::reduce::Propagator;
use crate::{Decision, OptionId};

/// What is left of `state` without the twins that a weight can stand for, if there are any. `twins` are the sets of twin
/// vertices of its `graph`.
pub(crate) fn without_twins(state: &Propagator, graph: &Graph, twins: &[Vec<u32>]) -> Option<Subproblem> {
    let matrix = state.matrix();
    let has_room_for_one = |item: u32| state.binding_bounds(item).is_some_and(|(_, room)| room == 1);
    let excludes_twins = |option: u32| {
        matrix.options[option].iter().any(|entry| entry.color() == NO_COLOR && has_room_for_one(entry.item))
    };
    let options = |vertices: &Vec<u32>| vertices.iter().map(|&vertex| graph.option(vertex)).collect::<Vec<_>>();
    let sets: Vec<Vec<u32>> = twins.iter().map(options).filter(|set| excludes_twins(set[0])).collect();
    if sets.is_empty() {
        return None;
    }
    let mut set_of = vec![None; matrix.option_count()];
    for (number, set) in sets.iter().enumerate() {
        set.iter().for_each(|&option| set_of[option as usize] = Some(number));
    }
    let (mut kept, mut weight) = (sets.iter().map(Vec::len).collect::<Vec<_>>(), BigUint::from(1u32));
    for item in 0..matrix.item_count() as u32 {
        let Some((need, _)) = state.binding_bounds(item).filter(|&(need, room)| need == room) else { continue };
        if state.supply(item) > state.size(item).into() {
            // With amounts, the need does not say how many options are taken.
            continue;
        }
        let own: Option<Vec<usize>> = state.live_options(item).map(|option| set_of[option as usize]).collect();
        let Some(mut own) = own.filter(|own| !own.is_empty()) else { continue };
        own.sort_unstable();
        own.dedup();
        let multiple = own.iter().map(|&set| kept[set]).fold(0, num_integer::gcd);
        own.iter().for_each(|&set| kept[set] /= multiple);
        weight *= BigUint::from(multiple).pow(need);
    }
    let dropped = sets.iter().zip(kept).flat_map(|(set, kept)| &set[kept..]);
    let bans: Vec<_> = dropped.map(|&option| Decision::Ban(OptionId(option))).collect();
    (!bans.is_empty()).then(|| Subproblem::new(bans, weight, 1.0))
}
