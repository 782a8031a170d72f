//! Searching only a part of a symmetric problem, and still counting all of it.
//!
//! Take an item that is covered exactly once, and the symmetries that keep it. They sort its options into orbits, and
//! the options of one orbit are in equally many solutions. So one option of each orbit is searched, weighted by the
//! orbit's size. If some symmetries keep that option too, they cut the search below it in the same way.

use std::collections::BTreeMap;

use excover::plan::{Case, Plan};
use excover::{Bounds, Decision, ItemId, OptionId, Problem};

use super::{Group, Symmetry, live_options};

/// The least factor by which a cut must shrink an item's options. Subproblems share no memo, so a smaller gain would be
/// lost again.
const LEAST_GAIN: f64 = 1.6;
/// The search is cut again below a symmetric option only while there are at most this many subproblems.
const MAX_PARTS: usize = 200;
/// The most options in all subproblems together, since each has tables of its own.
const MAX_OPTIONS: usize = 2_000_000;

/// The solutions that use only `live` options.
struct Subproblem {
    live: Vec<bool>,
    /// The same solutions have all of `taken`, and one of `choices` if there are any.
    taken: Vec<OptionId>,
    choices: Vec<OptionId>,
    /// How many solutions each of these stands for.
    weight: usize,
    /// The rough share of the whole work.
    share: f64,
}

/// Disjoint subproblems that meet every class of solutions, and whose weighted counts add up to the total.
pub(crate) struct Cut {
    parts: Vec<Subproblem>,
    order: usize,
    dead: usize,
}

/// An item to cut at.
struct Pivot<'a> {
    item: ItemId,
    /// The symmetries that map the item to itself.
    group: Vec<&'a Symmetry>,
    /// The least option of each orbit, with the orbit's size.
    orbits: Vec<(OptionId, usize)>,
}

struct CutBuilder<'a> {
    problem: &'a Problem,
    options_of: Vec<Vec<OptionId>>,
    parts: Vec<Subproblem>,
}

impl Cut {
    pub fn new(problem: &Problem, group: &Group, dead: &[OptionId]) -> Self {
        let live = live_options(problem, dead);
        let whole = Subproblem { live, taken: Vec::new(), choices: Vec::new(), weight: 1, share: 1.0 };
        let mut builder = CutBuilder { problem, options_of: vec![Vec::new(); problem.item_count()], parts: Vec::new() };
        if group.order() > 1 {
            for option in problem.options() {
                problem.uses(option).for_each(|used| builder.options_of[used.item.index()].push(option));
            }
        }
        builder.split(whole, &group.members().iter().collect::<Vec<_>>());
        Self { parts: builder.parts, order: group.order(), dead: dead.len() }
    }

    /// Whether some subproblem has this solution.
    pub fn contains(&self, solution: &[OptionId]) -> bool {
        self.parts.iter().any(|part| solution.iter().all(|option| part.live[option.index()]))
    }

    /// Whether the only subproblem is the whole problem.
    pub fn is_whole(&self) -> bool {
        matches!(self.parts[..], [Subproblem { weight: 1, .. }])
    }

    /// The plan to count all solutions, or to list those of the subproblems. `plan_of` makes the plan of one
    /// subproblem.
    pub fn plan(&self, problem: &Problem, plan_of: fn(&Problem, Vec<Decision>) -> Plan) -> Plan {
        let plan = |part: &Subproblem| {
            plan_of(problem, problem.options().filter(|option| !part.live[option.index()]).map(Decision::Ban).collect())
        };
        if self.is_whole() {
            return plan(&self.parts[0]);
        }
        let case = |part: &Subproblem| {
            let numbers =
                part.taken.iter().chain(&part.choices).map(|option| option.number()).chain([part.taken.len()]);
            let key = numbers.flat_map(|number| (number as u32).to_le_bytes()).collect();
            Case { plan: plan(part), weight: part.weight.into(), share: part.share, key }
        };
        Plan::sum(self.parts.iter().map(case).collect(), 1, self.describe())
    }

    /// The subproblems as lists of options to take first, each list with its weight. Beyond those, only dead options
    /// are ruled out.
    pub fn starts(&self) -> impl Iterator<Item = (Vec<OptionId>, usize)> {
        self.parts.iter().flat_map(|part| {
            let choices = part.choices.chunks(1).chain(part.choices.is_empty().then_some(&[][..]));
            choices.map(|choice| ([&part.taken, choice].concat(), part.weight))
        })
    }

    pub fn describe(&self) -> String {
        format!("dead options: {}; symmetries: {}; cases to search: {}", self.dead, self.order, self.parts.len())
    }
}

impl CutBuilder<'_> {
    /// Cuts a subproblem that `group` maps to itself.
    fn split(&mut self, part: Subproblem, group: &[&Symmetry]) {
        let Some(Pivot { item, group, orbits }) = self.pivot(&part.live, group) else {
            return self.parts.push(part);
        };
        let share = part.share / orbits.len() as f64;
        let symmetric = orbits.iter().filter(|&&(_, size)| size < group.len()).count();
        let max_parts = MAX_PARTS.min(MAX_OPTIONS / part.live.len());
        let mut by_size: BTreeMap<usize, Vec<OptionId>> = BTreeMap::new();
        for (option, size) in orbits {
            if size == group.len() || self.parts.len() + symmetric > max_parts {
                by_size.entry(size).or_default().push(option);
                continue;
            }
            let exclusive = self.problem.uses(option).map(|used| used.item);
            let live = self.only(&part.live, exclusive.filter(|&item| self.problem.bounds(item).max == 1), &[option]);
            let keeping: Vec<_> = group.iter().copied().filter(|symmetry| symmetry.option(option) == option).collect();
            let (taken, share) = ([&part.taken[..], &[option]].concat(), share * size as f64 / group.len() as f64);
            self.split(Subproblem { live, taken, choices: Vec::new(), weight: part.weight * size, share }, &keeping);
        }
        for (size, options) in by_size {
            let live = self.only(&part.live, [item].into_iter(), &options);
            let (taken, share) = (part.taken.clone(), share * options.len() as f64);
            self.parts.push(Subproblem { live, taken, choices: options, weight: part.weight * size, share });
        }
    }

    /// A copy of `live` in which `items` have no options but those in `kept`.
    fn only(&self, live: &[bool], items: impl Iterator<Item = ItemId>, kept: &[OptionId]) -> Vec<bool> {
        let mut live = live.to_vec();
        items.flat_map(|item| &self.options_of[item.index()]).for_each(|option| live[option.index()] = false);
        kept.iter().for_each(|option| live[option.index()] = true);
        live
    }

    /// Chooses an item with few and large orbits. A search branches on such an item early, which is when the cut saves
    /// most. The size of the orbits counts twice, since each small orbit needs a second cut, on an item with more
    /// options.
    fn pivot<'a>(&self, live: &[bool], group: &[&'a Symmetry]) -> Option<Pivot<'a>> {
        let candidate = |item: ItemId| {
            let group: Vec<_> = group.iter().copied().filter(|symmetry| symmetry.item(item) == item).collect();
            if group.len() == 1 {
                return None;
            }
            let orbit = |&option: &OptionId| {
                let keeping = group.iter().filter(|symmetry| symmetry.option(option) == option).count();
                let least = group.iter().all(|symmetry| symmetry.option(option) >= option);
                (live[option.index()] && least).then_some((option, group.len() / keeping))
            };
            let orbits: Vec<_> = self.options_of[item.index()].iter().filter_map(orbit).collect();
            let gain = orbits.iter().map(|orbit| orbit.1).sum::<usize>() as f64 / orbits.len().max(1) as f64;
            (gain >= LEAST_GAIN).then(|| (orbits.len() as f64 / (gain * gain), Pivot { item, group, orbits }))
        };
        let once = self.problem.items().filter(|&item| self.problem.bounds(item) == Bounds::ONCE);
        once.filter_map(candidate).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pivot)| pivot)
    }
}
