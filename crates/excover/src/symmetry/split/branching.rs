//! How a subproblem is split into children, given its symmetries.
//!
//! The options of one orbit are in equally many solutions, and in equally cheap ones.
//!
//! | For | Children |
//! |---|---|
//! | A count, at an item that is covered once | One option of each orbit is taken, weighted by how many of the item's options it stands for. |
//! | A count, at any other item | One option is taken or banned, and only merging can gain. |
//! | A question that one solution of each class answers | One option of each orbit is taken, and the earlier orbits are banned. This is orbital branching. |

use crate::reduce::Propagator;
use crate::symmetry::label::{Labeler, Vertex};
use crate::symmetry::ways_to_go_on;
use crate::{Decision, OptionId};

pub(super) struct Child {
    pub decisions: Vec<Decision>,
    pub weight: u32,
    /// Its rough share of the work that the parent would take with no symmetry.
    pub share: f64,
}

/// The children of the subproblem that `state` stands at, which has a live option. Unless `weighs`, they only hold a
/// solution of each class.
pub(super) fn children(state: &Propagator, labeler: &mut Labeler, weighs: bool) -> Vec<Child> {
    let item = choose_item(state, labeler);
    let Labeler { graph, orbits, .. } = labeler;
    let option = |vertex: u32| OptionId(graph.option(vertex));
    // Where no item needs an option, any option will do.
    let neighbors = item.map_or(&[0][..], |(_, vertex)| &graph.neighbors[vertex]);
    let options: Vec<u32> = neighbors.iter().copied().filter(|&own| (own as usize) < graph.option_count).collect();
    let mut keys: Vec<_> = options.iter().map(|&own| (!orbits.size(own), orbits.least(own), own)).collect();
    keys.sort_unstable();
    let (by_orbit, share) = (keys.chunk_by(|a, b| a.1 == b.1), 1.0 / options.len().max(2) as f64);
    let child = |decision, weight: usize, share| Child { decisions: vec![decision], weight: weight as u32, share };
    if weighs && item.is_some_and(|(item, _)| state.binding_bounds(item) == Some((1, 1))) {
        return by_orbit.map(|own| child(Decision::Take(option(own[0].2)), own.len(), share)).collect();
    }
    if weighs {
        return [Decision::Take, Decision::Ban].map(|decide| child(decide(option(keys[0].2)), 1, 0.5)).into();
    }
    let (members, mut children, mut bans) = (orbits.clone().into_lists(), Vec::new(), Vec::new());
    for own in by_orbit {
        children.push(Child { decisions: [&bans[..], &[Decision::Take(option(own[0].2))]].concat(), weight: 1, share });
        bans.extend(members[own[0].1].iter().map(|&vertex| Decision::Ban(option(vertex))));
    }
    children.extend(item.is_none().then_some(Child { decisions: bans, weight: 1, share }));
    children
}

/// The item to branch on and its vertex, if any needs an option.
///
/// It has the fewest options, as a search would choose. Of those it has the smallest orbit, which keeps most of the group
/// and finishes what is begun, such as a row of a Latin square. Subproblems merge most where such a part is whole.
fn choose_item(state: &Propagator, labeler: &mut Labeler) -> Option<(u32, u32)> {
    let Labeler { graph, orbits, .. } = labeler;
    let needy =
        (graph.option_count as u32..graph.len() as u32).filter_map(|vertex| match graph.vertices[vertex as usize] {
            Vertex::Item(item) if state.need(item) > 0 => Some((item, vertex)),
            _ => None,
        });
    needy.min_by_key(|&(item, vertex)| (ways_to_go_on(state, item), orbits.size(vertex)))
}
