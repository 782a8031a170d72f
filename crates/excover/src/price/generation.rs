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
use super::tune;
use crate::Stop;

/// The price of breaking a hard bound starts at this many times the largest cost, and grows by `ARTIFICIAL_GROWTH`
/// while the relaxation pays it. A low price keeps the dual values small, and column generation short.
const FIRST_ARTIFICIAL: f64 = 2.0;
const ARTIFICIAL_GROWTH: f64 = 16.0;
const MOST_GROWTHS: u32 = 6;

/// A node while its relaxation is solved.
pub(super) struct NodeWork<'a> {
    pub rules: &'a Rules,
    /// Only solutions that cost at most this are wanted.
    pub ceiling: Option<i64>,
    /// No wanted solution of the node costs less.
    pub bound: i64,
    /// The best dual values so far, one for each row, or none.
    pub center: Vec<f64>,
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
        self.restricted.set_costs(rules, has_costs, artificial.unwrap_or(1.0), tolerance);
        let is_new = |column: &Column| allows(column) && rules.limit(column).is_none();
        let (mut center_bound, mut stalls) = (f64::NEG_INFINITY, 0);
        let mut last_objective = f64::INFINITY;
        loop {
            let (objective, duals) = self.solve_restricted()?;
            if has_costs {
                node.objective = objective;
            }
            stalls = if objective < last_objective - margin { 0 } else { stalls + 1 };
            last_objective = last_objective.min(objective);
            // So many rounds without progress come only of rounding errors that make the method cycle.
            if stalls > 1000 + 10 * rules.rows.len() || !has_costs && objective < margin {
                return Ok(false);
            }
            if has_costs && self.may_stop_early && objective <= node.bound as f64 + margin {
                return Ok(false);
            }
            let mut columns = self.restricted.take_from_pool(&duals, margin, is_new);
            let mut smoothing = if has_costs && !node.center.is_empty() { tune("ALPHA", 0.7) } else { 0.0 };
            let mut is_exact = false;
            let enough = 1 + (tune("ENOUGH", 0.1) * rules.rows.len() as f64) as usize;
            while columns.len() < enough {
                let mut mixed = duals.clone();
                for (own, center) in mixed.iter_mut().zip(&node.center).filter(|_| smoothing > 0.0) {
                    *own += smoothing * (center - *own);
                }
                let prices = Prices::new(&mixed, rules, has_costs);
                let cutoff = |dual: &f64| ((dual - margin) * prices.factor).floor() as i64;
                let cutoffs: Vec<i64> = mixed[rules.item_count..].iter().map(cutoff).collect();
                let question = Question { rules, remainder, prices: &prices, cutoffs: &cutoffs, is_exact };
                let round = self.price(question, &counts)?;
                let Some(sum) = round.sum() else { return Ok(true) };
                if !has_costs && sum > 0 {
                    self.infeasible_duals = mixed;
                    return Ok(true);
                }
                let is_proved = round.answers.iter().all(|answer| answer.priced != Priced::Unknown);
                if has_costs && is_proved {
                    node.bound = node.bound.max(prices.round_up(sum));
                    self.note_bound(node.bound);
                    if node.ceiling.is_some_and(|ceiling| node.bound > ceiling) {
                        return Ok(true);
                    }
                    if sum as f64 / prices.factor > center_bound {
                        center_bound = sum as f64 / prices.factor;
                        node.center = mixed;
                    }
                }
                let offers = round.answers.into_iter().flat_map(|answer| answer.offers);
                let improves = |column: &Column| self.restricted.reduced_cost(column, &duals) < -margin / 2.0;
                columns.extend(offers.filter(|column| improves(column) && allows(column)).map(Arc::new));
                if !columns.is_empty() {
                    break;
                } else if smoothing > 0.0 {
                    let is_near = objective - center_bound < 2.0 * margin * options;
                    if is_near {
                        return Ok(false);
                    }
                    smoothing = (smoothing - tune("DALPHA", 0.7)).max(0.0);
                } else if is_proved || is_exact {
                    return Ok(false);
                } else {
                    is_exact = true;
                }
            }
            self.restricted.shed();
            columns.into_iter().for_each(|column| self.add(column));
        }
    }

    /// Asks every group for options, and adds up the parts of the bound.
    pub fn price(&mut self, question: Question<'_>, counts: &[[i64; 2]]) -> Result<Round, Stop> {
        let Question { rules, prices, .. } = question;
        let answers = self.pricing.ask(question, self.control);
        self.rounds += 1;
        self.pricing_ticks += self.pricing.ticks;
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
