//! One thread's part of a level: labelling subproblems, merging the isomorphic ones, and making their children.

use rustc_hash::FxHashMap;

use super::{Purpose, Subproblem, branching};
use crate::reduce::{Fate, Propagator};
use crate::symmetry::group::ranks;
use crate::symmetry::label::{Graph, Labeler, mix};

/// What all workers go by.
pub(super) struct Rules {
    /// Whether the weighted counts must add up.
    weighs: bool,
    /// If symmetries must keep costs: each option's, and its place among the different ones.
    costs: Vec<i128>,
    cost_ranks: Vec<u32>,
    /// After this many ticks, a labelling makes do with what it has found.
    pub label_ticks: u64,
    /// The memory for one worker's generators, and as much for its forms.
    worker_bytes: usize,
}

impl Rules {
    pub fn new(purpose: Purpose<'_>, worker_bytes: usize) -> Self {
        let costs = if let Purpose::Cheapest(costs) = purpose { costs } else { &[] };
        let weighs = matches!(purpose, Purpose::Count);
        Self { weighs, costs: costs.to_vec(), cost_ranks: ranks(costs), label_ticks: 0, worker_bytes }
    }
}

/// A subproblem that stands for all of its level that are isomorphic to it, with the children that could replace it.
pub(super) struct Merged {
    pub parent: Subproblem,
    /// Their weights and shares are relative to the parent's. `None` if no option is left to branch on.
    pub children: Option<Vec<Subproblem>>,
    /// How many times less work the children are.
    pub orbit_gain: f64,
}

/// A subproblem that is being labelled.
struct Labeling {
    subproblem: Subproblem,
    labeler: Labeler,
    /// The form at the first leaf, once that was looked up.
    first_form: Option<Vec<u32>>,
}

pub(super) struct Worker {
    state: Propagator,
    /// The length of the trail with only the race's own decisions made.
    root: usize,
    /// Subproblems with the same invariant, the next one last.
    bucket: Vec<Subproblem>,
    compares_forms: bool,
    labeling: Option<Labeling>,
    /// For forms of this bucket's subproblems: the place in `merged`. Most isomorphic subproblems agree in the form at
    /// their first leaf, which spares them the rest of the labelling.
    forms: FxHashMap<Vec<u32>, usize>,
    form_bytes: usize,
    pub merged: Vec<Merged>,
    pub labeled: u64,
    past_ticks: u64,
}

impl Worker {
    pub fn new(mut state: Propagator) -> Self {
        state.ticks = 0;
        Self {
            root: state.trail().len(),
            state,
            bucket: Vec::new(),
            compares_forms: false,
            labeling: None,
            forms: FxHashMap::default(),
            form_bytes: 0,
            merged: Vec::new(),
            labeled: 0,
            past_ticks: 0,
        }
    }

    pub fn ticks(&self) -> u64 {
        self.past_ticks + self.state.ticks + self.labeling.as_ref().map_or(0, |own| own.labeler.ticks())
    }

    pub fn is_idle(&self) -> bool {
        self.bucket.is_empty() && self.labeling.is_none()
    }

    /// The subproblems that it holds.
    pub fn subproblems(&self) -> impl Iterator<Item = &Subproblem> {
        let labeling = self.labeling.iter().map(|own| &own.subproblem);
        self.bucket.iter().chain(labeling).chain(self.merged.iter().map(|merged| &merged.parent))
    }

    pub fn begin(&mut self, mut bucket: Vec<Subproblem>) {
        self.compares_forms = bucket.len() > 1;
        // Of isomorphic subproblems the first is kept, so that must be the cheapest.
        bucket.sort_by_key(|subproblem| std::cmp::Reverse(subproblem.cost));
        self.bucket = bucket;
        self.forms.clear();
        self.form_bytes = 0;
    }

    /// Fills in what follows from a subproblem's decisions. `None` if they leave no solution.
    pub fn examine(&mut self, mut subproblem: Subproblem, rules: &Rules) -> Option<Subproblem> {
        self.state.undo(self.root);
        self.state.decide(subproblem.decisions.iter().copied())?;
        self.describe(&mut subproblem, rules);
        Some(subproblem)
    }

    /// Gives the subproblem that the propagator stands at its demand, its invariant and its cost.
    fn describe(&mut self, subproblem: &mut Subproblem, rules: &Rules) {
        let (state, matrix) = (&self.state, self.state.matrix());
        let (mut demand, mut invariant) = (0, 0u64);
        for item in 0..matrix.item_count() as u32 {
            if let Some((need, room)) = state.binding_bounds(item) {
                demand += u64::from(need);
                let hash = mix(u64::from(need) << 32 | u64::from(room), u64::from(state.size(item)));
                invariant = invariant.wrapping_add(mix(hash, hash >> 32));
            }
        }
        subproblem.demand = demand;
        subproblem.live = state.live_count();
        subproblem.invariant = invariant;
        if !rules.costs.is_empty() {
            let taken = state.trail().iter().filter(|&&(option, _)| state.fate(option) == Fate::Taken);
            subproblem.cost = taken.map(|&(option, _)| rules.costs[option as usize]).sum();
        }
        self.past_ticks += 400 + 5 * matrix.item_count() as u64 + 2 * subproblem.decisions.len() as u64;
    }

    /// Does one short step of its bucket.
    pub fn step(&mut self, rules: &Rules) {
        let Some(labeling) = &mut self.labeling else { return self.begin_labeling(rules) };
        let labeler = &mut labeling.labeler;
        if let Some(order) = labeler.first_order().filter(|_| self.compares_forms && labeling.first_form.is_none()) {
            let form = labeling.first_form.insert(labeler.graph.form(order));
            self.past_ticks += 8 * labeler.graph.size();
            if let Some(&place) = self.forms.get(form) {
                return self.finish_labeling(Some(place), rules);
            }
        }
        // However large the graph is, the labelling may take as long as some dozens of refinements.
        let most_ticks = rules.label_ticks.max(2_000 * labeler.graph.size());
        if labeler.is_finished() || labeler.ticks() > most_ticks || labeler.bytes() > rules.worker_bytes {
            return self.finish_labeling(None, rules);
        }
        labeler.step();
    }

    fn begin_labeling(&mut self, rules: &Rules) {
        let subproblem = self.bucket.pop().expect("an idle worker takes no step");
        self.state.undo(self.root);
        self.state.decide(subproblem.decisions.iter().copied()).expect("the subproblem was examined");
        let cost_rank = |option: u32| rules.cost_ranks.get(option as usize).copied().map_or(0, u64::from);
        let labeler = Labeler::new(Graph::of_what_is_left(&self.state, cost_rank), self.compares_forms);
        self.past_ticks += (self.state.matrix().option_count() + 4 * self.state.matrix().item_count()) as u64;
        self.labeled += 1;
        self.labeling = Some(Labeling { subproblem, labeler, first_form: None });
    }

    /// Merges the subproblem with the one at `place`, or with one that has its canonical form, or else adds it.
    fn finish_labeling(&mut self, mut place: Option<usize>, rules: &Rules) {
        let Labeling { subproblem, labeler, first_form } = self.labeling.take().expect("one is being labelled");
        self.past_ticks += labeler.ticks();
        if place.is_none() && self.compares_forms {
            let canonical = labeler.other_canonical_order().map(|order| labeler.graph.form(order));
            place = canonical.as_ref().and_then(|form| self.forms.get(form).copied());
            for form in canonical.into_iter().chain(first_form) {
                self.form_bytes += size_of_val(&form[..]);
                self.past_ticks += 4 * labeler.graph.size();
                if self.form_bytes <= rules.worker_bytes {
                    self.forms.insert(form, place.unwrap_or(self.merged.len()));
                }
            }
        }
        match place {
            Some(place) => self.merged[place].parent.weight += subproblem.weight,
            None => self.expand(subproblem, labeler, rules),
        }
    }

    /// Adds a subproblem that is like none before it. The propagator stands at it.
    fn expand(&mut self, parent: Subproblem, mut labeler: Labeler, rules: &Rules) {
        let (mark, mut children, mut all_shares) = (self.state.trail().len(), Vec::new(), 0.0);
        let is_solved = self.state.live_count() == 0;
        for child in if is_solved { Vec::new() } else { branching::children(&self.state, &mut labeler, rules.weighs) } {
            all_shares += child.share;
            if self.state.decide(child.decisions.iter().copied()).is_some() {
                let decisions = [&parent.decisions[..], &child.decisions].concat();
                let mut subproblem = Subproblem::new(decisions, child.weight.into(), child.share);
                self.describe(&mut subproblem, rules);
                children.push(subproblem);
            }
            self.state.undo(mark);
        }
        self.past_ticks += 4 * labeler.graph.size();
        let orbit_gain = if is_solved { 1.0 } else { 1.0 / all_shares };
        self.merged.push(Merged { parent, children: (!is_solved).then_some(children), orbit_gain });
    }
}
