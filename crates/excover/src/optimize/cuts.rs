//! Cutting planes: inequalities that every solution satisfies and the relaxed solution violates.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::model::Model;
use super::program::Cut;
use super::simplex::WHOLE;
use crate::problem::matrix::NO_COLOR;
use crate::reduce::Propagator;

/// A cut must be violated by this much. A weaker one adds a row and hardly raises the bound.
const VIOLATION: f64 = 0.02;

/// Cuts with at most `room` entries in all, against the relaxed solution whose options above zero are `support`.
pub(super) fn separate(support: &[(u32, f64)], model: &Model, domain: &Propagator, mut room: usize) -> Vec<Cut> {
    let live: Vec<(u32, f64)> = support.iter().copied().filter(|&(option, _)| domain.is_live(option)).collect();
    let odd = odd_sets(&live, model).into_iter().map(|items| odd_set_cut(&items, domain));
    let fits = |cut: &Cut| room.checked_sub(cut.options.len()).map(|left| room = left).is_some();
    color_cuts(&live, model, domain).chain(odd).take_while(fits).collect()
}

/// Options that exclude each other for a reason other than the coloured item that they share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clique {
    WithItem(u32),
    Only(u32),
}

/// For an item with colours: of its uses without one, and one clique for each colour, a solution has at most one.
fn color_cuts<'a>(
    support: &[(u32, f64)],
    model: &'a Model,
    domain: &'a Propagator,
) -> impl Iterator<Item = Cut> + use<'a> {
    let mut weights: BTreeMap<(u32, u32, Option<Clique>), f64> = BTreeMap::new();
    for &(option, value) in support {
        for entry in model.matrix.options[option].iter().filter(|entry| model.colored[entry.item as usize]) {
            let mut add = |clique| *weights.entry((entry.item, entry.color, clique)).or_default() += value;
            if entry.color == NO_COLOR {
                add(None);
            } else {
                add(Some(Clique::Only(option)));
                let exclusive = model.matrix.items(option).filter(|&item| model.is_exclusive(item));
                exclusive.take(8).for_each(|item| add(Some(Clique::WithItem(item))));
            }
        }
    }
    let mut heaviest: BTreeMap<u32, BTreeMap<u32, (f64, Option<Clique>)>> = BTreeMap::new();
    for ((item, color, clique), weight) in weights {
        let best = heaviest.entry(item).or_default().entry(color).or_default();
        if weight > best.0 + WHOLE {
            *best = (weight, clique);
        }
    }
    heaviest.retain(|_, colors| colors.values().map(|(weight, _)| weight).sum::<f64>() > 1.0 + VIOLATION);
    heaviest.into_iter().map(move |(item, colors)| {
        // A colour that is not in use joins with the options that share the item of another colour's clique.
        let spare = colors.values().filter_map(|best| best.1).min();
        let belongs = |&(option, color): &(u32, u32)| match colors.get(&color).map_or(spare, |best| best.1) {
            _ if color == NO_COLOR => true,
            Some(Clique::WithItem(other)) => model.matrix.has(option, other),
            clique => clique == Some(Clique::Only(option)),
        };
        Cut { options: domain.column(item).filter(belongs).map(|(option, _)| option).collect(), max: 1 }
    })
}

/// Sets of an odd number of exclusive items, within which the options that have two such items weigh too much.
/// They grow as in Kruskal's algorithm, heaviest option first.
fn odd_sets(support: &[(u32, f64)], model: &Model) -> Vec<Vec<u32>> {
    let edge = |&(option, value): &(u32, f64)| {
        let mut ends = model.matrix.items(option).filter(|&item| model.is_exclusive(item));
        Some((value, ends.next()?, ends.next()?)).filter(|_| ends.next().is_none() && value < 1.0 - WHOLE)
    };
    let mut edges: Vec<(f64, u32, u32)> = support.iter().filter_map(edge).collect();
    edges.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut neighbors: FxHashMap<u32, Vec<(u32, f64)>> = FxHashMap::default();
    for &(value, a, b) in &edges {
        neighbors.entry(a).or_default().push((b, value));
        neighbors.entry(b).or_default().push((a, value));
    }
    // Each set has a leader, with its items and the weight within them.
    let mut leaders: FxHashMap<u32, u32> = neighbors.keys().map(|&item| (item, item)).collect();
    let mut sets: FxHashMap<u32, (Vec<u32>, f64)> = neighbors.keys().map(|&item| (item, (vec![item], 0.0))).collect();
    let (mut found, mut room) = (Vec::new(), 8 * edges.len());
    for (_, a, b) in edges {
        let mut ends = [leaders[&a], leaders[&b]];
        if sets[&ends[0]].0.len() > sets[&ends[1]].0.len() {
            ends.swap(0, 1);
        }
        let [small, large] = ends;
        let Some((items, weight)) = (small != large).then(|| sets.remove(&small)).flatten() else { continue };
        let between = items.iter().flat_map(|item| &neighbors[item]).filter(|(other, _)| leaders[other] == large);
        let weight = weight + between.map(|(_, value)| value).sum::<f64>();
        leaders.extend(items.iter().map(|&item| (item, large)));
        let set = sets.entry(large).or_default();
        set.0.extend(items);
        set.1 += weight;
        if set.0.len() % 2 == 1 && set.1 > (set.0.len() / 2) as f64 + VIOLATION && set.0.len() <= room {
            room -= set.0.len();
            found.push(set.0.clone());
        }
    }
    found
}

/// Edmonds's inequality: the options that have two of these exclusive items number at most half of them.
fn odd_set_cut(items: &[u32], domain: &Propagator) -> Cut {
    let mut uses: Vec<u32> = items.iter().flat_map(|&item| domain.live_options(item)).collect();
    uses.sort_unstable();
    let options = uses.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0]).collect();
    Cut { options, max: items.len() as u32 / 2 }
}
