//! Exactly uniform samples from the cases that symmetry leaves.
//!
//! The weighted cases count each class of solutions as often as it has members. So a case is drawn by its weighted
//! count, then a solution of that case, and then a symmetry to apply to it.

use excover::{Decision, Error, OptionId, Solver, Stats, Stop};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Cut, Group};

/// About how many bytes a sample takes beside its options.
const SAMPLE_BYTES: usize = 100;

/// Draws `number` solutions. `solver` must have the dead options banned, and no other assumptions. The work is added up
/// in `stats`.
pub(crate) fn sample(
    solver: &mut Solver,
    group: &Group,
    number: usize,
    stats: &mut Stats,
) -> Result<Vec<Vec<OptionId>>, Error> {
    let (problem, bans, mut settings) =
        (solver.problem().clone(), solver.assumptions().to_vec(), solver.settings().clone());
    if number > settings.memory.max(32 << 20) / SAMPLE_BYTES / problem.item_count().div_ceil(32).max(2) {
        return Err(Stop::Memory.into());
    }
    let dead: Vec<OptionId> = bans.iter().map(|ban| ban.option()).collect();
    let decisions = |taken: &[OptionId]| [bans.clone(), taken.iter().copied().map(Decision::Take).collect()].concat();
    *stats = Stats::named("several, case by case");
    let mut add_work = |solver: &Solver| {
        let own = solver.stats();
        stats.nodes += own.nodes;
        stats.ticks += own.ticks;
        solver.control().check(stats.nodes)
    };

    // Each case, with the weighted count of the cases up to it.
    let (mut cases, mut total) = (Vec::new(), 0u128);
    for (taken, weight) in Cut::new(&problem, group, &dead).starts() {
        solver.assume(decisions(&taken))?;
        let Some(sum) = u128::try_from(solver.count()? * weight).ok().and_then(|count| total.checked_add(count)) else {
            solver.assume(bans.clone())?;
            return solver.sample(number);
        };
        add_work(solver)?;
        total = sum;
        cases.push((taken, total));
    }
    let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
    let mut places = vec![Vec::new(); cases.len()];
    let mut samples = vec![Vec::new(); if total > 0 { number } else { 0 }];
    for place in 0..samples.len() {
        let rank = random.random_range(0..total);
        places[cases.partition_point(|&(_, up_to)| up_to <= rank)].push(place);
    }
    for ((taken, _), places) in cases.iter().zip(places).filter(|(_, places)| !places.is_empty()) {
        // With one seed for all cases, their samples would not be independent.
        settings.seed = random.random();
        let mut own = Solver::with_settings(&problem, settings.clone()).with_control(solver.control().clone());
        own.assume(decisions(taken))?;
        for (place, solution) in places.iter().zip(own.sample(places.len())?) {
            samples[*place] = group.members()[random.random_range(0..group.order() as u32) as usize].image(&solution);
        }
        add_work(&own)?;
    }
    Ok(samples)
}
