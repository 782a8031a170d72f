//! Weighted cases that are made by taking options, from a group that is known.
//!
//! Take an item that is covered exactly once, and the symmetries that keep it. They sort its options into orbits, and
//! the options of one orbit are in equally many solutions. So one option of each orbit is searched, weighted by the
//! orbit's size. If some symmetries keep that option too, they cut the search below it in the same way.
//!
//! The checkpoints of puzzles name these cases by their places, so the choices here must not change.

use num_bigint::BigUint;

use super::group::{Meter, Subgroup};
use super::{Group, Orbits};
use crate::problem::matrix::Lists;
use crate::{Bounds, Control, Decision, Error, ItemId, OptionId, Problem, Stop};

/// The least factor by which a cut must shrink an item's options. Cases share no memo, so a smaller gain would be lost
/// again.
const LEAST_GAIN: f64 = 1.6;
/// The most options in all cases together, since each has tables of its own.
const MAX_OPTIONS: usize = 2_000_000;

/// The solutions of a [`Cut`] that have all options in `taken`, and one of `choices` if there are any.
#[derive(Clone, Debug)]
pub struct CutCase {
    /// The options that all its solutions have.
    pub taken: Vec<OptionId>,
    /// Options of one item, which is covered exactly once.
    pub choices: Vec<OptionId>,
    /// How many solutions each of its own stands for.
    pub weight: BigUint,
    /// Its rough share of the whole work.
    pub share: f64,
    /// For each option, whether its solutions may have it.
    live: Vec<bool>,
}

impl CutCase {
    /// The decisions that leave just its solutions.
    pub fn bans(&self) -> Vec<Decision> {
        (0..self.live.len()).filter(|&option| !self.live[option]).map(OptionId::new).map(Decision::Ban).collect()
    }

    /// Its solutions as lists of options to take first. Beyond those, only the options that were banned are ruled out.
    pub fn starts(&self) -> impl Iterator<Item = Vec<OptionId>> {
        let choices = self.choices.chunks(1).chain(self.choices.is_empty().then_some(&[][..]));
        choices.map(|choice| [&self.taken, choice].concat())
    }
}

/// Disjoint cases that meet every class of solutions. Their weighted counts add up to the size of each class.
#[derive(Clone, Debug)]
pub struct Cut {
    /// The cases.
    pub cases: Vec<CutCase>,
    summary: String,
}

/// An item to cut at, with the least option of each orbit under the item's stabiliser, and the orbit's size.
struct Pivot {
    item: ItemId,
    orbits: Vec<(OptionId, usize)>,
}

struct CutBuilder<'a> {
    group: &'a Group,
    columns: Lists<u32>,
    most_cases: usize,
    cases: Vec<CutCase>,
    meter: Meter<'a>,
    /// The item of the first cut, if the caller has chosen it.
    first: Option<ItemId>,
}

impl Cut {
    /// The search is cut again below a symmetric option only while there are at most this many cases.
    pub(crate) const MAX_CASES: usize = 200;

    /// Cuts the solutions that have none of the `banned` options, which the group must map to each other.
    pub fn new(group: &Group, banned: &[OptionId], control: &Control) -> Result<Self, Error> {
        Ok(Self::with_at_most(Self::MAX_CASES, group, banned, Meter::new(control, usize::MAX))?)
    }

    /// The same, but the first cut is at `item`. If symmetry gains too little there, nothing is cut.
    pub fn at(item: ItemId, group: &Group, banned: &[OptionId], control: &Control) -> Result<Self, Error> {
        Ok(Self::build(Self::MAX_CASES, Some(item), group, banned, Meter::new(control, usize::MAX))?)
    }

    /// The one case that a problem with no symmetry has.
    pub fn whole(problem: &Problem, banned: &[OptionId]) -> Self {
        let mut live = vec![true; problem.option_count()];
        banned.iter().for_each(|option| live[option.index()] = false);
        let all = CutCase { live, taken: Vec::new(), choices: Vec::new(), weight: 1u32.into(), share: 1.0 };
        Self::of(vec![all], banned.len(), &1u32.into())
    }

    fn of(cases: Vec<CutCase>, dead: usize, order: &BigUint) -> Self {
        Self { summary: format!("dead options: {dead}; symmetries: {order}; cases to search: {}", cases.len()), cases }
    }

    /// As `new`, but it cuts at a second item only while there are at most this many cases.
    pub(crate) fn with_at_most(cases: usize, group: &Group, banned: &[OptionId], meter: Meter) -> Result<Self, Stop> {
        Self::build(cases, None, group, banned, meter)
    }

    fn build(
        cases: usize,
        first: Option<ItemId>,
        group: &Group,
        banned: &[OptionId],
        mut meter: Meter,
    ) -> Result<Self, Stop> {
        let (matrix, whole) = (group.problem().matrix(), group.subgroup(&mut meter)?);
        let columns = if whole.is_trivial() { Lists::default() } else { matrix.columns() };
        let most_cases = cases.min(MAX_OPTIONS / matrix.option_count().max(1));
        let mut builder = CutBuilder { group, columns, most_cases, cases: Vec::new(), meter, first };
        builder.split(Self::whole(group.problem(), banned).cases.remove(0), &whole)?;
        Ok(Self::of(builder.cases, banned.len(), &whole.order))
    }

    /// Whether some case has this solution.
    pub fn contains(&self, solution: &[OptionId]) -> bool {
        self.cases.iter().any(|case| solution.iter().all(|option| case.live[option.index()]))
    }

    /// Whether the only case is the whole problem.
    pub fn is_whole(&self) -> bool {
        matches!(&self.cases[..], [only] if only.weight == 1u32.into())
    }

    /// A line for the statistics.
    pub fn summary(&self) -> &str {
        &self.summary
    }
}

impl CutBuilder<'_> {
    /// Cuts a case that `symmetries` map to itself. It recurses at most as deep as there may be cases.
    fn split(&mut self, case: CutCase, symmetries: &Subgroup) -> Result<(), Stop> {
        self.meter.check(0, 0)?;
        let wanted = self.first.take();
        let Some(Pivot { item, orbits }) = self.pivot(&case.live, symmetries, wanted)? else {
            self.cases.push(case);
            return Ok(());
        };
        let (group, problem) = (self.group, self.group.problem());
        let (on_points, on_options) =
            (|own: &[u32], point: u32| own[point as usize], |own: &[u32], option| group.action().image(own, option));
        let point = group.point_of(item).expect("the item has options");
        let keeping = symmetries.stabilizer(&symmetries.orbit(point, on_points), on_points, &mut self.meter)?;
        let (share, order) = (case.share / orbits.len() as f64, keeping.rough_order());
        let symmetric = orbits.iter().filter(|&&(_, size)| (size as f64) < order).count();
        let mut bundled = Vec::new();
        for (option, size) in orbits {
            if size as f64 == order
                || self.cases.len() + symmetric > self.most_cases
                || case.taken.len() > Cut::MAX_CASES
            {
                bundled.push((size, option));
                continue;
            }
            let exclusive = problem.uses(option).map(|used| used.item).filter(|&item| problem.bounds(item).max == 1);
            let shared = |item: &ItemId| problem.uses(option).any(|used| used.item == *item && used.color.is_some());
            let live = self.only(&case.live, exclusive.filter(|item| !shared(item)), &[option]);
            let (taken, weight) = ([&case.taken[..], &[option]].concat(), &case.weight * size);
            let below = keeping.stabilizer(&keeping.orbit(option.0, on_options), on_options, &mut self.meter)?;
            self.split(
                CutCase { live, taken, choices: Vec::new(), weight, share: share * size as f64 / order },
                &below,
            )?;
        }
        bundled.sort_unstable();
        for bundle in bundled.chunk_by(|a, b| a.0 == b.0) {
            let choices: Vec<OptionId> = bundle.iter().map(|orbit| orbit.1).collect();
            let (live, share) = (self.only(&case.live, [item].into_iter(), &choices), share * choices.len() as f64);
            self.cases.push(CutCase {
                live,
                taken: case.taken.clone(),
                choices,
                weight: &case.weight * bundle[0].0,
                share,
            });
        }
        Ok(())
    }

    /// A copy of `live` in which `items` have no options but those in `kept`.
    fn only(&self, live: &[bool], items: impl Iterator<Item = ItemId>, kept: &[OptionId]) -> Vec<bool> {
        let mut live = live.to_vec();
        items.flat_map(|item| &self.columns[item.0]).for_each(|&option| live[option as usize] = false);
        kept.iter().for_each(|option| live[option.index()] = true);
        live
    }

    /// Chooses an item with few and large orbits. A search branches on such an item early, which is when the cut saves
    /// most. The size of the orbits counts twice, since each small orbit needs a second cut, on an item with more
    /// options.
    fn pivot(&self, live: &[bool], symmetries: &Subgroup, wanted: Option<ItemId>) -> Result<Option<Pivot>, Stop> {
        if symmetries.is_trivial() {
            return Ok(None);
        }
        // Two options of an item are in one orbit of its stabiliser if their uses of it are in one orbit of uses.
        let (group, points) = (self.group, self.group.points_of_options());
        let use_of = |option: u32, point: u32| {
            points.span(option).start + points[option].iter().position(|&own| own == point).expect("it has it") as u32
        };
        let mut uses = Orbits::new(points.values().len());
        for generator in &symmetries.generators {
            self.meter.check(0, 0)?;
            for option in (0..live.len() as u32).filter(|&option| live[option as usize]) {
                let image = group.action().image(generator, option);
                for (place, &point) in points.span(option).zip(&points[option]) {
                    uses.join(place, use_of(image, generator[point as usize]));
                }
            }
        }
        let mut candidate = |item: ItemId| {
            let (point, options) =
                (group.point_of(item)?, self.columns[item.0].iter().filter(|&&own| live[own as usize]));
            let mut options: Vec<_> = options.map(|&option| (uses.least(use_of(option, point)), option)).collect();
            options.sort_unstable();
            let mut orbits: Vec<_> =
                options.chunk_by(|a, b| a.0 == b.0).map(|run| (OptionId(run[0].1), run.len())).collect();
            orbits.sort_unstable();
            let gain = options.len() as f64 / orbits.len().max(1) as f64;
            (gain >= LEAST_GAIN).then(|| (orbits.len() as f64 / (gain * gain), Pivot { item, orbits }))
        };
        let mut candidates = Vec::new();
        for item in group.problem().items().filter(|&item| group.problem().bounds(item) == Bounds::ONCE) {
            self.meter.check(0, 0)?;
            if wanted.is_none_or(|wanted| wanted == item) {
                candidates.extend(candidate(item));
            }
        }
        Ok(candidates.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pivot)| pivot))
    }
}
