//! Problems for proofs, beyond the common random ones.

use excover::{Bounds, Cost, ItemId, LabeledBuilder, Penalty, Problem, ProblemBuilder, Use};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::common::{random_problem, random_problem_with_amounts};

/// The same problem with costs, which may be negative, huge, decimal or multiples of one number. Each primary item's
/// bounds become soft with the chance `softened`.
pub fn with_costs(plain: &Problem, softened: f64, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    for item in plain.items() {
        let (name, bounds) = (plain.item_name(item), plain.bounds(item));
        if !plain.is_primary(item) {
            builder.secondary(name);
        } else if bounds.min < 100 && rng.random_bool(softened) {
            let mut price = || rng.random_bool(0.8).then(|| Cost::from(rng.random_range(1..20)));
            builder.soft(name, bounds, Penalty { under: price(), over: price() }).unwrap();
        } else {
            builder.bounded(name, bounds).unwrap();
        }
    }
    let colors = plain.options().flat_map(|option| plain.uses(option)).filter_map(|used| used.color).max();
    (0..colors.map_or(0, |last| last.index() + 1)).for_each(|index| _ = builder.color(format!("c{index}")));
    let (least, most) = *[(1, 4), (1, 100), (-30, 30), (0, 1), (1, 100_000)].choose(rng).unwrap();
    let (unit, decimals) = *[(1, 0), (1, 0), (6, 0), (25, 2), (10i128.pow(17), 0)].choose(rng).unwrap();
    for option in plain.options() {
        let own = builder.option_with_amounts(plain.uses(option).zip(plain.amounts(option))).unwrap();
        builder.set_repeats(own, plain.repeats(option)).unwrap();
        let cost = rng.random_range(least..=most) * unit + i128::from(unit > 100 && rng.random());
        builder.set_cost(own, Cost::new(cost, decimals)).unwrap();
    }
    builder.build()
}

/// A problem that brute force can solve, with any mix of all features.
pub fn small_problem(rng: &mut ChaCha8Rng) -> Problem {
    loop {
        let plain = if rng.random() { random_problem(rng) } else { random_problem_with_amounts(rng) };
        let is_huge = plain.options().any(|option| plain.amounts(option).any(|amount| amount > 1000));
        let softened = if is_huge { 0.0 } else { *[0.0, 0.0, 0.4].choose(rng).unwrap() };
        if plain.options().map(|option| u64::from(plain.repeats(option)) + 1).product::<u64>() <= 2000 {
            return if rng.random() { with_costs(&plain, softened, rng) } else { plain };
        }
    }
}

/// Colouring a random graph. Either an option colours a vertex and uses a secondary item for each edge, or it colours the
/// two ends of an edge.
pub fn coloring(vertices: usize, edges: usize, colors: usize, by_edges: bool, rng: &mut ChaCha8Rng) -> Problem {
    let mut pairs: Vec<_> = (0..vertices).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
    pairs.shuffle(rng);
    pairs.truncate(edges);
    let mut builder = ProblemBuilder::new();
    if by_edges {
        let ends: Vec<ItemId> = (0..vertices).map(|vertex| builder.secondary(format!("v{vertex}"))).collect();
        let colors: Vec<_> = (0..colors).map(|color| builder.color(format!("c{color}"))).collect();
        for [a, b] in pairs {
            let edge = builder.primary(format!("e{a}-{b}"));
            for (&one, &other) in colors.iter().flat_map(|one| colors.iter().map(move |other| (one, other))) {
                if one != other {
                    builder.option([Use::from(edge), (ends[a], one).into(), (ends[b], other).into()]).unwrap();
                }
            }
        }
        return builder.build();
    }
    let mut uses: Vec<Vec<ItemId>> = Vec::new();
    for vertex in 0..vertices {
        uses.extend(vec![vec![builder.primary(format!("v{vertex}"))]; colors]);
    }
    for (pair, color) in pairs.iter().flat_map(|pair| (0..colors).map(move |color| (pair, color))) {
        let item = builder.secondary(format!("e{pair:?}c{color}"));
        pair.iter().for_each(|end| uses[end * colors + color].push(item));
    }
    uses.into_iter().for_each(|items| _ = builder.option(items).unwrap());
    builder.build()
}

/// Random clauses of three literals: an item for each clause, with an option for each way to satisfy it.
pub fn clauses(variables: usize, count: usize, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let variables: Vec<ItemId> = (0..variables).map(|variable| builder.secondary(format!("v{variable}"))).collect();
    let values = [builder.color("0"), builder.color("1")];
    for clause in 0..count {
        let (item, falsifying) = (builder.primary(format!("c{clause}")), rng.random_range(0..8));
        let own: Vec<ItemId> = variables.choose_multiple(rng, 3).copied().collect();
        for row in (0..8usize).filter(|&row| row != falsifying) {
            let colored = own.iter().enumerate().map(|(place, &own)| Use::from((own, values[row >> place & 1])));
            builder.option(colored.chain([item.into()])).unwrap();
        }
    }
    builder.build()
}

/// Tasks of random lengths on one of two machines each, which must start within random windows of `hours`.
pub fn tasks(count: usize, hours: usize, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = LabeledBuilder::new();
    builder.primaries((0..count).map(|task| (2, task))).unwrap();
    (0..2 * hours).for_each(|slot| _ = builder.secondary((slot / hours, slot % hours)).unwrap());
    for task in 0..count {
        let (length, first) = (rng.random_range(2..5), rng.random_range(0..hours / 2));
        for start in first..=(hours - length).min(first + hours / 2) {
            builder.option((start..start + length).map(|hour| (task % 2, hour)).chain([(2, task)])).unwrap();
        }
    }
    builder.build()
}

/// Random options that all weigh a multiple of `modulus` under some hidden weights. Some items may stay uncovered.
pub fn with_hidden_residue(items: usize, modulus: u32, rng: &mut ChaCha8Rng) -> Problem {
    let mut builder = ProblemBuilder::new();
    let loose = rng.random_range(0..3);
    let bounds = |item: usize, rng: &mut ChaCha8Rng| match item < loose {
        true => *[Bounds::AT_MOST_ONCE, Bounds::new(1, 2)].choose(rng).unwrap(),
        false => Bounds::exactly(if rng.random_bool(0.1) { 2 } else { 1 }),
    };
    let weighted: Vec<(ItemId, u32)> = (0..items)
        .map(|item| (builder.bounded(format!("i{item}"), bounds(item, rng)).unwrap(), rng.random_range(0..modulus)))
        .collect();
    for _ in 0..6 * items * modulus as usize {
        let length = rng.random_range(2..=4);
        let own: Vec<_> = weighted.choose_multiple(rng, length).collect();
        if own.iter().map(|own| own.1).sum::<u32>() % modulus == 0 {
            builder.option(own.iter().map(|own| own.0)).unwrap();
        }
    }
    builder.build()
}

/// Pieces that may each be used once, and have just enough cells between them. Each covers an even number of the first
/// cells, of which there is an odd number.
pub fn just_enough_pieces(pieces: usize, rng: &mut ChaCha8Rng) -> Problem {
    let (cells, marked) = ((0..3 * pieces).collect::<Vec<_>>(), pieces | 1);
    let mut builder = LabeledBuilder::new();
    builder.primaries(cells.iter().map(|&cell| ("cell", cell))).unwrap();
    (0..pieces).for_each(|piece| _ = builder.secondary(("piece", piece)).unwrap());
    for piece in (0..pieces).cycle().take(60 * pieces) {
        let size = if rng.random_bool(0.9) { 3 } else { 2 };
        let own: Vec<usize> = cells.choose_multiple(rng, size).copied().collect();
        if size == 2 || own.iter().filter(|&&cell| cell < marked).count() % 2 == 0 {
            builder.option(own.into_iter().map(|cell| ("cell", cell)).chain([("piece", piece)])).unwrap();
        }
    }
    builder.build()
}

/// Putting parcels of random sizes into bins that have about enough room in all.
pub fn bins(parcels: usize, bins: usize, rng: &mut ChaCha8Rng) -> Problem {
    let sizes: Vec<u32> = (0..parcels).map(|_| rng.random_range(10..40)).collect();
    let room = sizes.iter().sum::<u32>() / bins as u32 + rng.random_range(0..3) - 1;
    let mut builder = ProblemBuilder::new();
    let bins: Vec<ItemId> =
        (0..bins).map(|bin| builder.bounded(format!("b{bin}"), Bounds::new(0, room)).unwrap()).collect();
    for (parcel, size) in sizes.into_iter().enumerate() {
        let item = builder.primary(format!("p{parcel}"));
        bins.iter().for_each(|&bin| _ = builder.option_with_amounts([(item, 1), (bin, size)]).unwrap());
    }
    builder.build()
}
