//! Cutting stock: cut the pieces of an order from bars or rolls, at the least price.
//!
//! ```
//! use excover::{Control, Settings};
//! use excover_schedules::cut::{Cutting, Order, Piece};
//! use excover_schedules::{Aim, Schedule};
//!
//! let pieces = vec![Piece::new(2400.into(), 4), Piece::new(1100.into(), 7)];
//! let cutting = Cutting::new(Order { pieces, stocks: vec!["6000".parse()?], kerf: 3.into() })?;
//! let outcome = cutting.search(Aim::Cheapest, &Settings::default(), &Control::new())?;
//! let (plan, cost) = outcome.best.expect("every piece fits");
//! assert_eq!(cost, 3.into());
//! println!("{}", cutting.chart(&plan).text(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A *pattern* is one way to cut one length of stock. The search is a [branch and price](excover::price) whose items
//! are the widths and whose options are the patterns.

mod audit;
mod bpplib;
mod cover;
mod explain;
mod fills;
mod greedy;
mod knapsack;
mod order;
mod read;
mod search;
mod show;
mod sizes;
#[cfg(test)]
mod tests;

use excover::format::table::OutputSheet;
use excover::{Control, Error, Settings};

pub use order::{Order, Pattern, Piece, Plan, Stock};
pub use read::{Columns, read_pieces};
use sizes::Sizes;

use crate::{Aim, Audit, Chart, Invalid, Model, Outcome, Schedule};

/// An order that is ready to be planned.
#[derive(Clone, Debug)]
pub struct Cutting {
    /// The order, with one entry for each width and label, widest first.
    order: Order,
    sizes: Sizes,
}

impl Cutting {
    /// Checks an order. One that can't be met is no error: its search finds no solution.
    pub fn new(order: Order) -> Result<Self, Invalid> {
        let order = order.checked()?;
        Ok(Self { sizes: Sizes::new(&order)?, order })
    }

    /// The order. Pieces that are alike in width and label are added up, and the widest come first.
    pub fn order(&self) -> &Order {
        &self.order
    }
}

impl Schedule for Cutting {
    type Solution = Plan;

    fn search(&self, aim: Aim, settings: &Settings, control: &Control) -> Result<Outcome<Plan>, Error> {
        Ok(search::search(self, aim, settings, control))
    }

    fn audit(&self, plan: &Plan) -> Audit {
        audit::audit(&self.order, plan)
    }

    fn explain(&self, settings: &Settings, control: &Control) -> String {
        explain::explain(self, settings, control)
    }

    fn model(&self) -> Result<Model<Plan>, Invalid> {
        cover::model(self)
    }

    fn table(&self, plan: &Plan) -> OutputSheet {
        show::table(&self.order, plan)
    }

    fn read_table(&self, rows: &[Vec<String>]) -> Result<Plan, Invalid> {
        show::read_table(&self.order, rows)
    }

    fn chart(&self, plan: &Plan) -> Chart {
        show::chart(&self.order, plan)
    }
}
