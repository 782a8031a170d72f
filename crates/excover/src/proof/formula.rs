//! A problem as pseudo-Boolean constraints. The OPB file and the proof both take their numbers from here.
//!
//! The constraints and the problem have the same solutions, one to one. Unit propagation on them makes every forced move
//! that an engine or the propagator makes, so a proof need not mention those moves.

use std::sync::Arc;

use crate::learn::Literal;
use crate::optimize::CostUnits;
use crate::problem::matrix::{Lists, Matrix, NO_COLOR};
use crate::problem::{Padded, Substitute};
use crate::{Bounds, BuildError, Decision, Objective, OptionId, Problem};

/// The number of a constraint. Those of the formula come first, from 1, and an equation has two.
pub(crate) type ConstraintId = u64;

pub(crate) struct Formula {
    /// The user's problem, with options for the misses of its soft bounds if their prices count.
    pub problem: Problem,
    pub padded: Option<Padded>,
    /// The binary digits that stand in for repeats. The assumptions are then bounds of its items.
    pub digits: Option<Arc<Substitute>>,
    /// What is searched: the matrix of the digits if there are any, and the options that are taken or banned.
    pub matrix: Arc<Matrix>,
    pub job: Vec<Decision>,
    /// The integer costs to minimise. There are none if the formula has no objective.
    pub costs: Vec<i128>,
    /// For each item, its colours in ascending order. Their variables follow those of the options.
    pub colors: Lists<u32>,
    /// For each option, its variable. The first digit of an option has the number that the option has.
    variables: Vec<u32>,
    /// For each item, the first of its constraints, and after the last item that of the job.
    first_ids: Vec<ConstraintId>,
}

/// Whether an item's lower bound, and its upper bound, get a constraint.
pub(crate) fn written_sides(bounds: Bounds) -> [bool; 2] {
    [bounds.min > 0 || bounds.is_tight(), bounds.max != Bounds::UNLIMITED]
}

impl Formula {
    /// It has no objective if all costs are zero, or if one is unknown.
    pub fn new(original: &Problem, assumptions: &[Decision], objective: Objective) -> Result<Self, BuildError> {
        let knows_costs = !objective.needs_costs() || original.unknown_costs().is_empty();
        let has_prices = knows_costs && objective.needs_costs() && original.has_soft_bounds();
        let padded = has_prices.then(|| Padded::new(original, objective, true)).transpose()?;
        let problem = padded.as_ref().map_or(original, |padded| &padded.problem).clone();
        let digits = problem.has_repeats().then(|| Arc::new(Substitute::without_repeats(&problem, assumptions)));

        let mut costs = if knows_costs { CostUnits::new(objective, &problem).of_options(&problem) } else { Vec::new() };
        let mut variables: Vec<u32> = (0..problem.option_count() as u32).collect();
        let mut job: Vec<Decision> = problem.idle_options().iter().copied().map(Decision::Ban).collect();
        job.extend(assumptions);
        if costs.iter().all(|&cost| cost == 0) {
            costs.clear();
        }
        if let Some(digits) = &digits {
            if !costs.is_empty() {
                costs = digits.costs(&costs);
            }
            let mut further = problem.option_count() as u32..;
            let variable = |digit: OptionId| match digits.copies(digit) {
                1 => Some(digits.members(digit)[0].0),
                _ => further.next(),
            };
            variables = digits.problem.options().filter_map(variable).collect();
            job = digits.problem.idle_options().iter().copied().map(Decision::Ban).collect();
        }
        // The order of the assumptions must not change the file.
        job.sort_unstable_by_key(|decision| (decision.option(), decision.is_take()));
        job.dedup();

        let matrix = digits.as_ref().map_or(&problem, |digits| &digits.problem).matrix().clone();
        let (colors, first_ids) = number_constraints(&matrix);
        Ok(Self { problem, padded, digits, matrix, job, costs, colors, variables, first_ids })
    }

    pub fn has_objective(&self) -> bool {
        !self.costs.is_empty()
    }

    pub fn variable_count(&self) -> u32 {
        (self.variables.len() + self.colors.values().len()) as u32
    }

    /// The number of the last constraint.
    pub fn last_id(&self) -> ConstraintId {
        self.first_ids[self.matrix.item_count()] + self.job.len() as u64 - 1
    }

    /// The literal that is true if the option is taken.
    pub fn taken(&self, option: u32) -> Literal {
        Literal::of(self.variables[option as usize])
    }

    /// The literal that is true if some option that is taken gives the item this colour.
    pub fn colored(&self, item: u32, color: u32) -> Literal {
        let place = self.colors[item].binary_search(&color).expect("some option gives the colour");
        Literal::of((self.variables.len() + place) as u32 + self.colors.span(item).start)
    }

    /// The constraint of an item's upper or lower bound, unless it has no such bound.
    pub fn bound(&self, item: u32, is_upper: bool) -> Option<ConstraintId> {
        let sides = written_sides(self.matrix.bounds[item as usize]);
        sides[usize::from(is_upper)].then(|| self.first_ids[item as usize] + u64::from(is_upper && sides[0]))
    }

    /// The value of the objective for a solution.
    pub fn cost(&self, options: &[OptionId]) -> i128 {
        options.iter().filter_map(|option| self.costs.get(option.index())).sum()
    }

    /// The least value that the objective can have at all.
    pub fn trivial_bound(&self) -> i128 {
        self.costs.iter().filter(|&&cost| cost < 0).sum()
    }
}

/// The colours of each item, and where its constraints begin. After its bounds, an item has a constraint for each use
/// with a colour, and one for each colour.
fn number_constraints(matrix: &Matrix) -> (Lists<u32>, Vec<ConstraintId>) {
    let uses = matrix.entries().filter(|(_, entry)| entry.color() != NO_COLOR);
    let uses = Lists::grouped(matrix.item_count(), uses.map(|(_, entry)| (entry.item, entry.color())));
    let (mut colors, mut first_ids) = (Lists::default(), vec![1]);
    for (uses, &bounds) in uses.iter().zip(&matrix.bounds) {
        let mut own = uses.to_vec();
        own.sort_unstable();
        own.dedup();
        let constraints =
            written_sides(bounds).iter().filter(|&&is_written| is_written).count() + uses.len() + own.len();
        first_ids.push(first_ids[colors.len()] + constraints as u64);
        colors.push(own);
    }
    (colors, first_ids)
}
