//! An argument that there is no solution, as users see it.

use serde_json::json;

use super::classes::set_against;
use super::elimination::{Elimination, Modulus};
use super::order::Order;
use super::refuter::{Refutation, primes_for};
use super::simplify::find_residue;
use super::system::{Balance, FREE, System};
use crate::{ItemId, Problem};

/// The most ticks, 30 ms, and bytes of an elimination for given classes. They allow about a thousand other items.
const CLASS_TICKS: u64 = 100_000_000;
const CLASS_BYTES: u64 = 32 << 20;

/// Weights for some items which show that there is no solution: see [`Solver::refute`](crate::Solver::refute).
///
/// An option weighs what its items do together, so the options of a solution weigh as much as the items that they cover.
///
/// - Without a `modulus` it is a *count*. Within their bounds, the items weigh more than all options of positive weight
///   together. Usually there is no such option.
/// - With a `modulus` it is a *residue*. Every option weighs a multiple of it, and within their bounds the items can't.
///
/// Options that are banned, that conflict with a taken one or that have no primary item are left out. So are the taken
/// options, whose uses are subtracted from the bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The items whose weight is not zero, ascending. None of them has colours.
    pub weights: Vec<(ItemId, i64)>,
    /// The modulus of a residue, or `None` for a count.
    pub modulus: Option<u32>,
    /// If it is not empty, a count that comes before the residue. Under these weights no option weighs more than zero,
    /// and the items weigh at least zero. So items of positive weight are at their lower bounds, those of negative
    /// weight are at their upper bounds, and options of negative weight are left out.
    pub tight: Vec<(ItemId, i64)>,
    pub(super) figures: Figures,
    /// Whether options were taken or banned.
    pub(super) assumed: bool,
}

/// The numbers that the words of an argument give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Figures {
    Count(Balance),
    Residue {
        /// The least and the most that the items weigh.
        least: i128,
        most: i128,
        /// How many options the count before it leaves out.
        ruled_out: usize,
    },
}

fn nonzero(weights: &[i64]) -> Vec<(ItemId, i64)> {
    (0..).map(ItemId).zip(weights.iter().copied()).filter(|&(_, weight)| weight != 0).collect()
}

impl Argument {
    /// The simplest form of a refutation that is found within a few times `ticks`.
    pub(crate) fn simplest(system: &System, refutation: Refutation, assumed: bool, ticks: u64) -> Self {
        Self { assumed, ..Self::new(system, refutation.simplified(system, ticks)) }
    }

    fn new(system: &System, Refutation { weights, modulus, tight }: Refutation) -> Self {
        let narrowed = tight.as_ref().and_then(|tight| system.tightened(tight));
        let left = narrowed.as_ref().unwrap_or(system);
        let figures = match modulus {
            None => Figures::Count(system.balance(&weights).expect("the count was checked")),
            Some(_) => Figures::Residue {
                least: left.least_total(&weights),
                most: weights
                    .iter()
                    .zip(&left.bounds)
                    .map(|(&own, bounds)| i128::from(own) * i128::from(bounds.max))
                    .sum(),
                ruled_out: system.options.len() - left.options.len(),
            },
        };
        Self {
            weights: nonzero(&weights),
            modulus: modulus.map(|modulus| modulus.value.into()),
            tight: nonzero(&tight.unwrap_or_default()),
            figures,
            assumed: false,
        }
    }

    /// An argument in which all `black` items have one weight and all `white` items another, as on a chessboard. The two
    /// lists must have no item in common. It takes a few passes over the options, and is meant for problems with few
    /// other items.
    ///
    /// ```
    /// use excover::{Argument, ItemId, Problem};
    ///
    /// let problem: Problem = "a b c d\na b\na c\na d".parse()?;
    /// let argument = Argument::from_coloring(&problem, &[ItemId::new(0)], &[1, 2, 3].map(ItemId::new));
    /// assert_eq!(argument.map(|argument| argument.weights[0]), Some((ItemId::new(0), -1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_coloring(problem: &Problem, black: &[ItemId], white: &[ItemId]) -> Option<Self> {
        if problem.has_repeats() {
            return None;
        }
        let mut system = System::whole(problem.matrix());
        system.options.retain(|&option| problem.idle_options().binary_search(&crate::OptionId(option)).is_err());
        let constrains = |item: &u32| system.bounds[*item as usize] != FREE;
        let classes =
            [black, white].map(|class| class.iter().map(|item| item.0).filter(constrains).collect::<Vec<_>>());
        let count = |(needy, limited): (usize, usize)| {
            Refutation::by_count(&system, set_against(&system, &classes[needy], &classes[limited]))
        };
        let residue = || {
            let order = Some(Order::of_classes(&system, &classes))
                .filter(|order| Elimination::bytes(&system, order) <= CLASS_BYTES)?;
            let mut moduli = primes_for(&order).into_iter().filter_map(|prime| Modulus::powers_of(prime).last());
            let (found, _) = moduli.find_map(|modulus| find_residue(&system, &order, modulus, CLASS_TICKS))?;
            Some(found.with_least_modulus(&system, &order, CLASS_TICKS))
        };
        let refutation = count((0, 1)).or_else(|| count((1, 0))).or_else(residue)?;
        Some(Self::new(&system, refutation))
    }

    /// An item's weight.
    pub fn weight(&self, item: ItemId) -> i64 {
        self.weights.binary_search_by_key(&item, |&(own, _)| own).map_or(0, |place| self.weights[place].1)
    }

    /// The argument as a JSON object with the fields `message`, `modulus`, `tight` and `weights`. A list of weights
    /// holds pairs of an item's name and its weight.
    pub fn to_json(&self, problem: &Problem) -> String {
        let named = |weights: &[(ItemId, i64)]| -> Vec<(&str, i64)> {
            weights.iter().map(|&(item, weight)| (problem.item_name(item), weight)).collect()
        };
        let (message, tight, weights) = (self.describe(problem), named(&self.tight), named(&self.weights));
        json!({"message": message, "modulus": self.modulus, "tight": tight, "weights": weights}).to_string()
    }
}
