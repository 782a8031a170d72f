//! The open nodes of a tree as *pieces*, which are lists of decisions, for saved work and for other machines.
//!
//! A range of counts is not one list of decisions about digits but several, and the lists of a node's ranges multiply.
//! Where they would be too many, a node is replaced by an ancestor, and the work that was done below that is lost.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::model::Model;
use super::node::{Link, NodeSplit, OpenNode};
use crate::Decision;
use crate::reduce::{Propagator, Restriction};

/// How many splits on repeated options the pieces may follow. It is the first of these that gives few enough pieces,
/// or else the last, which still lets a search that is always being moved get on.
const DEPTHS: [usize; 7] = [usize::MAX, 24, 12, 6, 3, 2, 1];
/// There may be this many pieces for each open node, and this many more.
const PIECES_PER_NODE: usize = 4;
const SPARE_PIECES: usize = 1000;

/// Pieces with no solution in common that hold all solutions of `nodes`, each with a fine bound. The nodes are in the
/// order of their bounds, and lie in the domain `whole`.
pub(super) fn pieces(nodes: &[&OpenNode], model: &Model, whole: &Propagator) -> Vec<(Vec<Decision>, i128)> {
    let is_few_enough = |&&depth: &&usize| {
        let count = |(node, links): (&OpenNode, Vec<&Link>)| {
            let splits = links.iter().filter(|link| is_on_repeats(link, model));
            let answers = splits.flat_map(|link| link.split.restrictions(link.yes, model, whole));
            let blocks = blocks(node.start.iter().copied().chain(answers), model, whole);
            blocks.iter().map(Vec::len).fold(1, usize::saturating_mul)
        };
        let most = SPARE_PIECES + PIECES_PER_NODE * nodes.len();
        !whole.has_repeats() || ancestors(nodes, depth, model).map(count).fold(0, usize::saturating_add) <= most
    };
    pieces_to_depth(nodes, DEPTHS.iter().find(is_few_enough).map_or(1, |&depth| depth), model, whole)
}

fn pieces_to_depth(nodes: &[&OpenNode], depth: usize, model: &Model, whole: &Propagator) -> Vec<(Vec<Decision>, i128)> {
    let (mut domain, mut pieces) = (whole.clone(), Vec::new());
    for (node, links) in ancestors(nodes, depth, model) {
        domain.undo(whole.trail().len());
        let Some(restrictions) = spell_out(node, &links, model, &mut domain) else { continue };
        let plain = restrictions.iter().filter(|own| !model.digits.is_joined(own.option));
        let mut lists: Vec<Vec<Decision>> = vec![plain.flat_map(|&own| model.digits.decisions(own)).collect()];
        for choices in blocks(restrictions.into_iter(), model, whole) {
            let with = |list: &[Decision], block| list.iter().copied().chain(model.digits.decisions(block)).collect();
            lists = lists.iter().flat_map(|list| choices.iter().map(|&block| with(list, block))).collect();
        }
        pieces.extend(lists.into_iter().map(|list| (list, node.bound)));
    }
    pieces
}

fn is_on_repeats(link: &Link, model: &Model) -> bool {
    matches!(link.split, NodeSplit::Option(option, _) if model.digits.is_joined(option))
}

/// The way to each node, cut off where it has passed `depth` splits on repeated options. Of the nodes that then have
/// the same way, only the first is given.
fn ancestors<'a>(
    nodes: &[&'a OpenNode],
    depth: usize,
    model: &Model,
) -> impl Iterator<Item = (&'a OpenNode, Vec<&'a Link>)> {
    let mut seen = FxHashSet::default();
    nodes.iter().filter_map(move |&node| {
        let mut links = node.links();
        if let Some(end) = (0..links.len()).filter(|&place| is_on_repeats(links[place], model)).nth(depth) {
            if !seen.insert(links[end].before.as_ref().map(Arc::as_ptr)) {
                return None;
            }
            links.truncate(end);
        }
        Some((node, links))
    })
}

/// The restrictions of a node's start and of these links, or `None` if they leave no solution. Each answer is spelt out
/// only for the options that those before it have left.
fn spell_out(node: &OpenNode, links: &[&Link], model: &Model, domain: &mut Propagator) -> Option<Vec<Restriction>> {
    let mut restrictions = node.start.to_vec();
    domain.decide(restrictions.iter().copied())?;
    for &&Link { split, yes, .. } in links {
        restrictions.extend(split.restrictions(yes, model, domain));
        split.answer(yes, model, domain)?;
    }
    Some(restrictions)
}

/// For each repeated option that some of the restrictions are about, the blocks of the counts that they leave.
fn blocks(restrictions: impl Iterator<Item = Restriction>, model: &Model, whole: &Propagator) -> Vec<Vec<Restriction>> {
    let mut ranges = BTreeMap::new();
    for own in restrictions.filter(|own| model.digits.is_joined(own.option)) {
        let range = ranges.entry(own.option).or_insert(own);
        range.least = range.least.max(own.least);
        range.most = range.most.min(own.most);
    }
    ranges.into_values().map(|range| model.digits.blocks(range, whole)).collect()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::problem::matrix::{Entry, Matrix};
    use crate::reduce::samples::{all_solutions, is_within};
    use crate::testing::rng;
    use crate::{Bounds, Vectors};

    /// Four options that may each be taken up to 7 times, as digits.
    fn digits() -> Arc<Matrix> {
        let mut matrix = Matrix::default();
        let total = matrix.add_item(Bounds::new(5, 60), false);
        for (amount, most) in [(2, 7), (3, 5), (5, 6), (7, 7)] {
            let counter = matrix.add_item(Bounds::new(0, most), false);
            for copies in [1, 2, 4] {
                matrix.options.push([Entry::times(total, amount * copies), Entry::times(counter, copies)]);
            }
        }
        Arc::new(matrix)
    }

    #[test]
    fn each_solution_of_an_open_node_is_in_exactly_one_piece() {
        let matrix = digits();
        let (model, whole) = Model::new(&matrix, vec![0; 12], &[], std::iter::empty(), Vectors::default());
        let (whole, solutions, mut coarsened) = (whole.unwrap(), all_solutions(&matrix, &[1; 12]), 0);
        let domain_of = |node: &OpenNode| {
            let mut domain = whole.clone();
            spell_out(node, &node.links(), &model, &mut domain).map(|_| domain)
        };
        for seed in 0..30 {
            let (rng, mut nodes) = (&mut rng(seed), vec![OpenNode::new(Vec::new(), 0)]);
            for _ in 0..rng.random_range(1..60) {
                let (place, option) = (rng.random_range(0..nodes.len()), 3 * rng.random_range(0..4));
                if let Some(domain) = domain_of(&nodes[place]).filter(|domain| domain.is_live(option)) {
                    let [least, most] = domain.range(option);
                    let (node, split) =
                        (nodes.swap_remove(place), NodeSplit::Option(option, rng.random_range(least..most) + 1));
                    nodes.extend([false, true].map(|yes| node.child(split, yes, 0)));
                }
            }
            let open: Vec<&OpenNode> = nodes.iter().filter(|_| rng.random_bool(0.7)).collect();
            let domains: Vec<Propagator> = open.iter().filter_map(|node| domain_of(node)).collect();
            let (exact, coarse) = (pieces(&open, &model, &whole), pieces_to_depth(&open, 2, &model, &whole));
            for bits in &solutions {
                let count = |option: usize| {
                    if option.is_multiple_of(3) {
                        bits[option] + 2 * bits[option + 1] + 4 * bits[option + 2]
                    } else {
                        0
                    }
                };
                let counts: Vec<u32> = (0..12).map(count).collect();
                let is_open = domains.iter().any(|domain| is_within(&counts, domain));
                let agrees = |decision: &Decision| decision.is_take() == (bits[decision.option().index()] == 1);
                let holders =
                    |pieces: &[(Vec<Decision>, i128)]| pieces.iter().filter(|own| own.0.iter().all(agrees)).count();
                assert_eq!(holders(&exact), usize::from(is_open), "seed {seed}");
                assert!((usize::from(is_open)..=1).contains(&holders(&coarse)), "seed {seed}");
                coarsened += holders(&coarse) - usize::from(is_open);
            }
        }
        assert!(coarsened > 0);
    }
}
