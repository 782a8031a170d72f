//! Column generation at one node: solve the restricted relaxation, ask for options that improve it, and repeat.
//!
//! The relaxation's dual values jump about from round to round. So the pricer gets a mix of them and of the *center*,
//! the prices that have given the best bound so far. That is Wentges's smoothing.

use std::sync::Arc;

use super::bound::{Prices, useful_counts};
use super::context::Context;
use super::master::Column;
use super::pricer::{Priced, Pricer, Remainder};
use super::pricing::{Answer, Question};
use super::restricted::Relaxed;
use super::rules::Rules;
use crate::Stop;

/// The price of breaking a hard bound starts at this many times the largest cost, and grows by `ARTIFICIAL_GROWTH`
/// while the relaxation pays it. A low price keeps the dual values small, and column generation short.
const FIRST_ARTIFICIAL: f64 = 2.0;
const ARTIFICIAL_GROWTH: f64 = 16.0;
const MOST_GROWTHS: u32 = 6;
/// The center's share of the prices, and its share once the rows are widened. More steadies the prices, but follows the
/// relaxation more slowly. They were settled on rosters of 4 to 12 weeks.
const SMOOTHING: f64 = 0.7;
const STALLED_SMOOTHING: f64 = 0.85;
/// At a whole solution the objective can stay the same for thousands of rounds. After so many, the rows are widened a
/// little, which breaks the ties. Each later widening is a tenth of the last, down to the simplex method's tolerance.
const STALLS_TO_WIDEN: usize = 3;
const FIRST_WIDENING: f64 = 1e-4;
const LEAST_WIDENING: f64 = 5e-7;
/// A heuristic stops generating within this share of the gap above the bound, where rounds are many and gain little.
const HEURISTIC_SLACK: f64 = 0.02;
/// The pricer is not asked if the pool has a useful option for every so many rows.
const ROWS_PER_POOLED: usize = 10;

/// The dual values that have given the best bound, one for each row, and that bound. A child starts with its parent's.
#[derive(Clone)]
pub(super) struct Center {
    pub duals: Vec<f64>,
    pub bound: f64,
}

impl Center {
    pub const NONE: Self = Self { duals: Vec::new(), bound: f64::NEG_INFINITY };
}

/// What stays the same from round to round.
struct Pass<'a> {
    remainder: &'a Remainder,
    /// For each group, the fewest and the most options that it gives.
    counts: &'a [[i64; 2]],
    has_costs: bool,
    /// An option is of use if its reduced cost is below minus this.
    margin: f64,
    /// The bound may end this far below the relaxation's optimum.
    precision: f64,
}

/// A node while its relaxation is solved.
pub(super) struct NodeWork<'a> {
    pub rules: &'a Rules,
    /// Only solutions that cost at most this are wanted.
    pub ceiling: Option<i64>,
    /// No wanted solution of the node costs less.
    pub bound: i64,
    /// Whether a heuristic solves it, which may stop once the bound can hardly rise.
    pub is_heuristic: bool,
    pub center: Center,
    /// The relaxation's objective.
    pub objective: f64,
}

/// How column generation at a node ended.
pub(super) enum Verdict {
    /// The node has no wanted solution.
    Closed,
    Solved(Relaxed),
    /// Rounding errors, or a pricer that is not exact, left neither a relaxed solution nor a proof that there is none.
    Undecided,
}

/// What one round of pricing gave.
pub(super) struct Round {
    pub answers: Vec<Answer>,
    /// The parts of the bound. A group has none if it can't give enough options.
    pub item_part: i128,
    pub group_parts: Vec<Option<i128>>,
}

impl Round {
    /// Whether every group has a bound.
    pub fn is_proved(&self) -> bool {
        self.answers.iter().all(|answer| answer.priced != Priced::Unknown)
    }
    /// The bound in the units of the prices. `None` if there is no solution at all.
    pub fn sum(&self) -> Option<i128> {
        self.group_parts.iter().try_fold(self.item_part, |sum, part| Some(sum + (*part)?))
    }
}

impl<P: Pricer> Context<'_, P> {
    /// Solves the relaxation of a node, from the basis at hand.
    pub fn solve_node(&mut self, node: &mut NodeWork<'_>) -> Result<Verdict, Stop> {
        let (rules, remainder) = (node.rules, node.rules.remainder(node.ceiling));
        let filter = self.pricing.pricer.filter(&remainder);
        let allows = |column: &Column| rules.allows(column) && filter(column);
        self.restricted.set_rules(rules, allows);
        let mut artificial = FIRST_ARTIFICIAL * self.largest_cost;
        for growths in 0..MOST_GROWTHS {
            if self.generate(node, &remainder, Some(artificial), &allows)? {
                return Ok(Verdict::Closed);
            }
            if self.is_done() {
                break;
            }
            if let Some(relaxed) = self.restricted.relaxed() {
                return Ok(Verdict::Solved(relaxed));
            }
            // With a ceiling, a higher price mostly closes the node, and at less cost than this proof.
            if growths == if node.ceiling.is_some() { 2 } else { 0 }
                && self.generate(node, &remainder, None, &allows)?
            {
                return Ok(Verdict::Closed);
            }
            artificial = ARTIFICIAL_GROWTH * artificial.max(self.largest_cost);
        }
        Ok(Verdict::Undecided)
    }

    /// Generates options until none improves the relaxation, and returns whether the node is closed. Without a price
    /// for the `artificial` variables, it only seeks to keep the hard bounds.
    fn generate(
        &mut self,
        node: &mut NodeWork<'_>,
        remainder: &Remainder,
        artificial: Option<f64>,
        allows: &impl Fn(&Column) -> bool,
    ) -> Result<bool, Stop> {
        let (rules, has_costs) = (node.rules, artificial.is_some());
        let counts = useful_counts(rules, remainder, &self.least_costs);
        let size = if has_costs { self.largest_cost } else { 1.0 };
        // Each option of a solution may lose the margin from the bound. Together they should lose far less than a unit.
        let options: f64 = counts.iter().map(|counts| counts[1] as f64).sum();
        let tolerance = (1e-11 * size).max(1e-9);
        let margin = (1e-7 * size).min(0.01 / options).max(4.0 * tolerance);
        let pass = Pass { remainder, counts: &counts, has_costs, margin, precision: 2.0 * margin * options };
        let set_costs = |context: &mut Self, widening| {
            context.restricted.set_costs(rules, has_costs, artificial.unwrap_or(1.0), tolerance, widening);
        };
        set_costs(self, 0.0);
        let (mut least_objective, mut stalls) = (f64::INFINITY, 0);
        let (mut widening, mut is_widened) = (FIRST_WIDENING, false);
        loop {
            let (objective, duals) = self.solve_restricted()?;
            if has_costs {
                node.objective = objective;
                self.call_heuristic(&rules.taken)?;
            }
            stalls = if objective < least_objective - margin { 0 } else { stalls + 1 };
            least_objective = least_objective.min(objective);
            if stalls == STALLS_TO_WIDEN && !is_widened && widening > LEAST_WIDENING {
                set_costs(self, widening);
                is_widened = true;
                continue;
            }
            let slack = node.ceiling.map_or(0.0, |ceiling| HEURISTIC_SLACK * (ceiling as f64 - objective).max(0.0));
            let is_low_enough = match has_costs {
                true => node.is_heuristic && objective <= node.bound as f64 + margin + slack || self.is_done(),
                false => objective < margin,
            };
            let mut columns = Vec::new();
            // So many rounds without progress come only of rounding errors that make the method cycle.
            if !is_low_enough && stalls < 1000 + 10 * rules.rows.len() {
                let Some(found) = self.find_options(node, &pass, objective, &duals, is_widened, allows)? else {
                    return Ok(true);
                };
                columns = found;
            }
            if !columns.is_empty() {
                self.restricted.shed();
                columns.into_iter().for_each(|column| self.add(column));
            } else if is_widened {
                set_costs(self, 0.0);
                is_widened = false;
                widening /= 10.0;
                least_objective = f64::INFINITY;
            } else {
                return Ok(false);
            }
        }
    }

    /// Options that improve the relaxation, from the pool or else from the pricer. `None` if the node is closed.
    fn find_options(
        &mut self,
        node: &mut NodeWork<'_>,
        pass: &Pass<'_>,
        objective: f64,
        duals: &[f64],
        is_widened: bool,
        allows: &impl Fn(&Column) -> bool,
    ) -> Result<Option<Vec<Arc<Column>>>, Stop> {
        let (rules, &Pass { remainder, counts, has_costs, margin, precision }) = (node.rules, pass);
        if has_costs && !is_widened && objective - node.center.bound < precision {
            return Ok(Some(Vec::new()));
        }
        let is_new = |column: &Column| allows(column) && rules.limit(column).is_none();
        let mut columns = self.restricted.take_from_pool(duals, margin, is_new);
        if columns.len() > rules.rows.len() / ROWS_PER_POOLED {
            return Ok(Some(columns));
        }
        let (mut is_smoothed, mut is_exact) = (has_costs && !node.center.duals.is_empty(), false);
        loop {
            let mut mixed = duals.to_vec();
            if is_smoothed {
                let alpha = if is_widened { STALLED_SMOOTHING } else { SMOOTHING };
                mixed.iter_mut().zip(&node.center.duals).for_each(|(own, center)| *own += alpha * (center - *own));
            }
            let prices = Prices::new(&mixed, rules, has_costs, self.pricing.pricer.largest_cost());
            let cutoff = |dual: &f64| ((dual - margin) * prices.factor).floor() as i64;
            let cutoffs: Vec<i64> = mixed[rules.item_count..].iter().map(cutoff).collect();
            let round =
                self.price(Question { rules, remainder, prices: &prices, cutoffs: &cutoffs, is_exact }, counts)?;
            let Some(sum) = round.sum() else { return Ok(None) };
            if !has_costs && sum > 0 {
                self.infeasible_duals = mixed;
                return Ok(None);
            }
            if has_costs && round.is_proved() {
                node.bound = node.bound.max(prices.round_up(sum));
                self.note_bound(node.bound);
                if node.ceiling.is_some_and(|ceiling| node.bound > ceiling) {
                    return Ok(None);
                }
                if sum as f64 / prices.factor > node.center.bound {
                    node.center = Center { duals: mixed, bound: sum as f64 / prices.factor };
                }
            }
            // A group that offers nothing and has a bound below its cutoff may still have an option of use.
            let is_open = |(answer, &cutoff): (&Answer, &i64)| {
                answer.offers.is_empty() && matches!(answer.priced, Priced::AtLeast(bound) if bound < cutoff)
            };
            let is_tight = node.is_heuristic || !round.answers.iter().zip(&cutoffs).any(is_open);
            let is_last = round.is_proved() && is_tight || is_exact;
            let offers = round.answers.into_iter().flat_map(|answer| answer.offers);
            let improves = |column: &Column| self.restricted.reduced_cost(column, duals) < -margin / 2.0;
            columns.extend(offers.filter(|column| improves(column) && allows(column)).map(Arc::new));
            if !columns.is_empty() || is_last && !is_smoothed {
                return Ok(Some(columns));
            }
            is_exact = !is_smoothed;
            is_smoothed = false;
        }
    }

    /// Asks every group for options, and adds up the parts of the bound.
    pub fn price(&mut self, question: Question<'_>, counts: &[[i64; 2]]) -> Result<Round, Stop> {
        let Question { rules, prices, .. } = question;
        let answers = self.pricing.ask(question, self.control);

        self.spend(self.pricing.ticks + 100 * rules.rows.len() as u64)?;
        let part = |(group, answer): (usize, &Answer)| {
            let limited = rules.limited.iter().map(|(column, times)| (&**column, *times));
            let limited = limited.filter(|&(column, times)| times > 0 && column.group == group && rules.allows(column));
            prices.group_part(counts[group], answer.priced, limited)
        };
        let group_parts = answers.iter().enumerate().map(part).collect();
        Ok(Round { answers, item_part: prices.item_part(rules), group_parts })
    }
}
