//! Sifting, for a relaxation with many options for each row: the simplex method works with the cheapest few of each
//! row, and is given more for as long as some other option could improve its solution.

use crate::optimize::model::Model;
use crate::optimize::program::{Program, ProvedBound};
use crate::optimize::scaled_costs::to_float;
use crate::optimize::simplex::{Ending, Simplex};
use crate::reduce::Propagator;

/// A relaxation with more options than this for each row is wide. With 10, sifting doubles the iterations of the
/// OR-Library's `aa` problems, which their shorter rows don't repay.
const WIDE: usize = 20;
/// A round admits this many options of each row, and more where the rows are very long. Half as many take more rounds,
/// and are no quicker on assignments or on facility location.
const ADMITTED: usize = 6;

pub(super) fn is_wide(program: &Program, domain: &Propagator) -> bool {
    domain.live_count() > WIDE * program.row_count() + 200
}

/// The options to start with, given a first proof.
pub(super) fn first_options(program: &Program, proof: &ProvedBound, model: &Model, domain: &Propagator) -> Vec<u32> {
    if !is_wide(program, domain) {
        return domain.kept().collect();
    }
    let rough = |&(option, reduced): &(u32, i128)| (option, to_float(reduced) + model.costs.jitter[option as usize]);
    let mut options = cheapest_of_each_row(proof.reduced.iter().map(rough), program);
    options.extend(domain.kept().filter(|&option| domain.range(option)[0] > 0));
    if domain.has_repeats() {
        options.sort_unstable();
        options.dedup();
    }
    options
}

/// The options to add to a simplex method that has come to this `ending`, and whose basis gives this `proof`.
pub(super) fn more_options(
    simplex: &mut Simplex,
    ending: Ending,
    proof: &ProvedBound,
    domain: &Propagator,
) -> Vec<u32> {
    /// The ray's largest multiplier is 1e15, so a smaller sum than this is a rounding error.
    const LEAST_ENTRY: f64 = 1e6;
    let mut by_ray = ProvedBound::default();
    if ending == Ending::Infeasible {
        simplex.refutes(domain, &mut by_ray);
    }
    let waiting = proof.reduced.iter().enumerate().filter(|(_, (option, _))| !simplex.holds(*option));
    let rough = waiting.map(|(place, &(option, reduced))| (place, option, simplex.rough_reduced(option, reduced)));
    match ending {
        Ending::Infeasible => {
            // The last ratio test would have chosen among these options, by these steps.
            let step = |(place, option, reduced): (usize, u32, f64)| {
                let entry = -to_float(by_ray.reduced[place].1);
                (entry > LEAST_ENTRY).then(|| (option, reduced / entry))
            };
            cheapest_of_each_row(rough.filter_map(step), &simplex.program)
        }
        Ending::Optimal if rough.clone().any(|(.., reduced)| reduced < -simplex.scaling.tolerance) => {
            cheapest_of_each_row(rough.map(|(_, option, reduced)| (option, reduced)), &simplex.program)
        }
        _ => Vec::new(),
    }
}

/// For each item's row, the few cheapest of these options. Options that have no such row are all given.
fn cheapest_of_each_row(costs: impl Iterator<Item = (u32, f64)>, program: &Program) -> Vec<u32> {
    let rows = program.row_count();
    let count = ADMITTED + program.option_count() / (100 * rows + 1);
    let (mut lists, mut ceilings, mut chosen) = (vec![Vec::new(); rows], vec![f64::MAX; rows], Vec::new());
    let shorten = |list: &mut Vec<(f64, u32)>| {
        let (_, &mut (ceiling, _), _) =
            list.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        list.truncate(count);
        ceiling
    };
    for (option, cost) in costs {
        if program.item_rows(option).is_empty() {
            chosen.push(option);
        }
        for row in program.item_rows(option).iter().map(|&row| row as usize) {
            if cost < ceilings[row] {
                lists[row].push((cost, option));
                if lists[row].len() > 2 * count {
                    ceilings[row] = shorten(&mut lists[row]);
                }
            }
        }
    }
    for list in &mut lists {
        if list.len() > count {
            shorten(list);
        }
        chosen.extend(list.iter().map(|&(_, option)| option));
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen
}
