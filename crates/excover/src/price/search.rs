//! The search from start to end: first bounds, the root, and then the tree and the heuristics in turn.

use std::rc::Rc;
use std::sync::Arc;

use super::bound::{Prices, useful_counts};
use super::caller::shared;
use super::context::Context;
use super::generation::Center;
use super::heuristics::Heuristics;
use super::master::{Master, Selection};
use super::pricer::{Priced, Pricer};
use super::pricing::Question;
use super::rules::Rules;
use super::shortage::Shortage;
use super::tree::{Splitting, Start, Tree};
use crate::{Control, Cost, Settings, Status, Stop};

/// The heuristics get this many times the ticks of the tree while they find solutions, and less when they don't.
const HEURISTIC_SHARE: f64 = 2.0;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What is proved. `Stopped(None)` means that the target was reached, or that the pricer's bounds were too weak.
    pub status: Status,
    /// The best solution, in the order of the groups.
    pub best: Option<Selection>,
    /// Its cost.
    pub cost: Option<i64>,
    /// No solution costs less. It is `None` if there is no solution, or if the search stopped before it had a bound.
    pub bound: Option<i64>,
    /// Why there is no solution, if weights on the items show it.
    pub shortage: Option<Shortage>,
    /// The nodes visited.
    pub nodes: u64,
    /// The work done, at about 3e9 ticks a second.
    pub ticks: u64,
}

/// One branch and price.
pub struct Search<'a, P: Pricer> {
    master: &'a Master,
    pricer: &'a P,
    settings: Settings,
    starts: Vec<Selection>,
    prices: Option<Vec<f64>>,
    target: i64,
    cost_unit: Cost,
}

impl<'a, P: Pricer> Search<'a, P> {
    /// A search with the default settings.
    pub fn new(master: &'a Master, pricer: &'a P) -> Self {
        Self {
            master,
            pricer,
            settings: Settings::default(),
            starts: Vec::new(),
            prices: None,
            target: i64::MIN,
            cost_unit: 1.into(),
        }
    }

    /// Takes the threads, the seed and the memory from these settings.
    pub fn with_settings(self, settings: &Settings) -> Self {
        Self { settings: settings.clone(), ..self }
    }

    /// Starts from these options, which must be ones that the pricer could make. If they are a solution, it is the one
    /// to beat.
    pub fn with_start(mut self, start: Selection) -> Self {
        self.starts.push(start);
        self
    }

    /// Starts from a guess at what covering each item once is worth. A good guess saves rounds of pricing.
    pub fn with_prices(self, prices: Vec<f64>) -> Self {
        Self { prices: Some(prices), ..self }
    }

    /// Ends at the first solution that costs at most this. With `i64::MAX`, any solution will do.
    pub fn with_target(self, cost: i64) -> Self {
        Self { target: cost, ..self }
    }

    /// Reports progress as if a cost of 1 were this, such as 0.01 if costs are in cents.
    pub fn with_cost_unit(self, cost_unit: Cost) -> Self {
        Self { cost_unit, ..self }
    }

    /// Searches until the best solution is proved, or `control` stops it.
    pub fn run(mut self, control: &Control) -> Outcome {
        let mut context = Context::new(self.master, self.pricer, &self.settings, control);
        context.target = self.target;
        context.cost_unit = self.cost_unit;
        let rules = Rules::new(self.master, []);
        let stop = match &rules {
            Some(rules) => self.search(rules, &mut context).err(),
            None => {
                context.bound = i64::MAX;
                None
            }
        };
        let status = match &context.best {
            Some(best) if context.bound >= best.cost => Status::Optimal,
            None if context.bound == i64::MAX => Status::Infeasible,
            _ => Status::Stopped(stop),
        };
        let has_shortage = status == Status::Infeasible && context.is_at_root;
        let shortage = rules.filter(|_| has_shortage).and_then(|rules| context.shortage(&rules));
        context.report();
        Outcome {
            status,
            best: context.best.as_ref().map(|best| best.selection()),
            cost: context.best.as_ref().map(|best| best.cost),
            bound: context.proved_bound(),
            shortage,
            nodes: context.nodes,
            ticks: context.ticks,
        }
    }

    fn search(&mut self, rules: &Rules, context: &mut Context<'_, P>) -> Result<(), Stop> {
        for start in std::mem::take(&mut self.starts).into_iter().map(shared) {
            let known = start.iter().filter(|(column, _)| self.master.knows(column));
            known.for_each(|(column, _)| context.add(column.clone()));
            context.offer(start);
        }
        let center = self.price_first(rules, context)?;
        if !context.is_done() {
            context.call_heuristic(&[])?;
        }
        let start = Rc::new(Start { basis: context.restricted.basis(), center });
        let mut tree = Tree::new(Splitting::Complete, Vec::new(), context.bound, start);
        let (mut heuristics, mut tree_ticks) = (None::<Heuristics>, 0);
        while !context.is_done() && !tree.is_finished(context) {
            match &mut heuristics {
                Some(heuristics) if heuristics.weighted_ticks() < HEURISTIC_SHARE * tree_ticks as f64 => {
                    heuristics.run(context)?;
                }
                _ => {
                    let before = context.ticks;
                    tree.step(context)?;
                    tree_ticks += context.ticks - before;
                    context.bound = context.bound.max(tree.bound());
                    heuristics = heuristics.or_else(|| tree.latest.take().map(Heuristics::new));
                }
            }
        }
        Ok(())
    }

    /// Prices at zero, which gives each group's least cost, and then at the caller's guess. Returns the first center.
    fn price_first(&self, rules: &Rules, context: &mut Context<'_, P>) -> Result<Center, Stop> {
        let remainder = rules.remainder(None);
        let cutoffs = vec![i64::MAX; rules.groups().len()];
        let mut center = Center::NONE;
        for (number, mut duals) in [Some(Vec::new()), self.prices.clone()].into_iter().flatten().enumerate() {
            duals.resize(rules.item_count, 0.0);
            duals.resize(rules.rows.len(), 0.0);
            let prices = Prices::new(&duals, rules, true, self.pricer.largest_cost());
            // Any bound will do here, and an exact one can take long.
            let question =
                Question { rules, remainder: &remainder, prices: &prices, cutoffs: &cutoffs, is_exact: false };
            let counts = useful_counts(rules, &rules.remainder(context.ceiling()), &context.least_costs);
            let mut round = context.price(question, &counts)?;
            if !round.is_proved() {
                round = context.price(Question { is_exact: true, ..question }, &counts)?;
            }
            if round.is_proved() {
                if let Some(sum) = round.sum().filter(|_| number > 0) {
                    center = Center { duals, bound: sum as f64 / prices.factor };
                }
                context.note_bound(round.sum().map_or(i64::MAX, |sum| prices.round_up(sum)));
            }
            for (group, answer) in round.answers.into_iter().enumerate() {
                if number == 0 {
                    context.least_costs[group] = match answer.priced {
                        Priced::AtLeast(value) => prices.round_up(value.into()),
                        Priced::NoOption => i64::MAX,
                        Priced::Unknown => i64::MIN,
                    };
                }
                answer.offers.into_iter().for_each(|column| context.add(Arc::new(column)));
            }
        }
        Ok(center)
    }
}
