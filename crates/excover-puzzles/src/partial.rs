//! Classes of solutions under symmetries that apply to only some of them.
//!
//! The mirror image of a packing is a packing only if there are mirror images of the pieces that it happens to use. So
//! the solutions are divided into cases by how often some items are covered, and each case has a group of its own.

use std::sync::Arc;

use excover::plan::{Case, Plan};
use excover::{Bounds, Error, Group, ItemId, Problem, ProblemBuilder};
use serde::{Deserialize, Serialize};

/// The fewest and the most times that an item is covered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ItemBounds {
    pub item: usize,
    pub min: u32,
    pub max: u32,
}

/// Symmetries of those solutions that keep within narrower bounds. Items are numbered from 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartialSymmetries {
    /// Some items, each with the fewest and the most times that those solutions cover it. The puzzle's other symmetries
    /// must map each of these items to itself.
    pub(crate) bounds: Vec<ItemBounds>,
    /// The image of every item under each symmetry. They need not map the options that the bounds rule out.
    pub(crate) symmetries: Vec<Vec<usize>>,
}

/// The problem with other bounds for some items. An option that those rule out keeps its number, and only the item that
/// rules it out. The problem must have no colours, amounts or repeats.
fn narrowed(problem: &Problem, changes: &[ItemBounds]) -> Option<Problem> {
    let mut bounds: Vec<Bounds> = problem.items().map(|item| problem.bounds(item)).collect();
    for &ItemBounds { item, min, max } in changes {
        *bounds.get_mut(item)? = Bounds::new(min, max);
    }
    let mut builder = ProblemBuilder::new();
    for item in problem.items() {
        if problem.is_primary(item) {
            builder.bounded(problem.item_name(item), bounds[item.index()]).ok()?;
        } else {
            builder.secondary(problem.item_name(item));
        }
    }
    for option in problem.options() {
        let items = || problem.uses(option).map(|used| used.item);
        let excluded = items().find(|item| problem.is_primary(*item) && bounds[item.index()].max == 0);
        builder.option(items().filter(|&item| excluded.is_none_or(|only| item == only))).ok()?;
    }
    Some(builder.build())
}

impl PartialSymmetries {
    /// The plan to count or list the classes, given the symmetries of all solutions.
    pub(crate) fn plan(&self, problem: &Problem, general: &[Vec<ItemId>]) -> Plan {
        let partial = self.symmetries.iter().map(|images| images.iter().copied().map(ItemId::new).collect()).collect();
        let (general, bounds): (Arc<[_]>, Arc<[_]>) = (general.into(), self.bounds.clone().into());
        // A case has the narrower bounds of the first `within` items, and perhaps others for the next item.
        let case = |within: usize, next: Option<ItemBounds>, symmetries: Arc<[Vec<ItemId>]>| {
            let (problem, bounds) = (problem.clone(), bounds.clone());
            let plan = Plan::later(move || {
                let changes: Vec<_> = bounds[..within].iter().copied().chain(next).collect();
                let group = narrowed(&problem, &changes).and_then(|case| Group::from_images(&case, &symmetries).ok());
                group.map_or_else(
                    || Plan::failing(Error::SavedWorkMismatch),
                    |group| Plan::list_classes(&group, Vec::new()),
                )
            });
            Case {
                plan,
                weight: 1u32.into(),
                share: 1.0,
                key: format!("{within} {:?}", next.map(|next| next.min)).into_bytes(),
            }
        };
        let mut cases = vec![case(bounds.len(), None, partial)];
        for (within, &ItemBounds { item, min, max }) in
            bounds.iter().enumerate().filter(|(_, own)| own.item < problem.item_count())
        {
            let whole = problem.bounds(ItemId::new(item));
            if whole.min < min {
                cases.push(case(within, Some(ItemBounds { item, min: whole.min, max: min - 1 }), general.clone()));
            }
            if max < whole.max {
                cases.push(case(within, Some(ItemBounds { item, min: max + 1, max: whole.max }), general.clone()));
            }
        }
        let why = format!("classes: {} cases, by whether the mirror image of a solution is one too", cases.len());
        Plan::sum(cases, 1, why)
    }
}
