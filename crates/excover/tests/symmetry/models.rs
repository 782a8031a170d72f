//! Problems that are built from random groups, classic designs, and a brute-force search for their symmetries.

use std::collections::{BTreeMap, BTreeSet};

use excover::{
    Bounds, ColorId, Cycles, Decision, ItemId, LabeledBuilder, OptionId, Point, Problem, ProblemBuilder, Use,
};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

const COLORS: usize = 2;

/// An option: its items, each with a colour or none.
type Uses = BTreeSet<(usize, Option<usize>)>;

/// The image of each item, and for each item whether its two colours are swapped.
#[derive(Clone)]
struct Renaming {
    items: Vec<usize>,
    swaps: Vec<bool>,
}

impl Renaming {
    fn of(&self, uses: &Uses) -> Uses {
        let color = |item: usize, color: usize| color ^ usize::from(self.swaps[item]);
        uses.iter().map(|&(item, own)| (self.items[item], own.map(|own| color(item, own)))).collect()
    }
}

/// A problem with symmetries that were planted in it. They keep its costs and its assumptions.
pub struct Planted {
    pub problem: Problem,
    pub assumptions: Vec<Decision>,
    pub generators: Vec<Cycles>,
    /// All that those generate, as permutations of the options.
    pub members: BTreeSet<Vec<usize>>,
    options: Vec<Uses>,
}

/// Up to `primary` items and some `options` options, with any mix of bounds, colours, twins and assumptions.
pub fn planted(primary: usize, most_options: usize, rng: &mut ChaCha8Rng) -> Planted {
    let (primary, secondary) = (rng.random_range(2..=primary), rng.random_range(0..=3));
    let cut = rng.random_range(0..=primary);
    let (mut builder, kinds) = (ProblemBuilder::new(), [0..cut, cut..primary, primary..primary + secondary]);
    for kind in &kinds[..2] {
        let loose = [Bounds::new(0, 1), Bounds::exactly(2), Bounds::new(1, 2), Bounds::new(0, 2), Bounds::at_least(1)];
        let bounds = if rng.random_bool(0.6) { Bounds::ONCE } else { *loose.choose(rng).unwrap() };
        kind.clone().for_each(|item| _ = builder.bounded(format!("p{item}"), bounds).unwrap());
    }
    kinds[2].clone().for_each(|item| _ = builder.secondary(format!("s{item}")));
    (0..COLORS).for_each(|color| _ = builder.color(format!("c{color}")));
    let items = primary + secondary;
    let renamings: Vec<Renaming> = (0..rng.random_range(1..=3))
        .map(|_| {
            let mut images: Vec<usize> = (0..items).collect();
            kinds.iter().for_each(|kind| images[kind.clone()].shuffle(rng));
            Renaming { items: images, swaps: (0..items).map(|item| item >= primary && rng.random_bool(0.4)).collect() }
        })
        .collect();

    // Each orbit has a cost, perhaps twins, and perhaps an assumption.
    let mut options: Vec<(Uses, i64, Option<bool>)> = Vec::new();
    for _ in 0..12 {
        let (all, length) = (Vec::from_iter(0..items), rng.random_range(1..=3));
        let chosen: Vec<usize> = all.choose_multiple(rng, length).copied().collect();
        let color = |item| (item, (item >= primary && rng.random_bool(0.8)).then(|| rng.random_range(0..COLORS)));
        let orbit =
            closure(chosen.into_iter().map(color).collect(), |uses| renamings.iter().map(|own| own.of(uses)).collect());
        let copies = if rng.random_bool(0.1) { 2 } else { 1 };
        let is_new = options.iter().all(|option| !orbit.contains(&option.0));
        if is_new && options.len() + copies * orbit.len() <= most_options {
            let (cost, assumed) = (rng.random_range(-2..6), rng.random_bool(0.1).then(|| rng.random_bool(0.3)));
            options.extend(orbit.into_iter().flat_map(|uses| vec![(uses, cost, assumed); copies]));
        }
    }
    options.shuffle(rng);
    let mut assumptions = Vec::new();
    for (uses, cost, assumed) in &options {
        let uses = uses.iter().map(|&(item, color)| Use { item: ItemId::new(item), color: color.map(ColorId::new) });
        let option = builder.option(uses).unwrap();
        builder.set_cost(option, (*cost).into()).unwrap();
        assumptions.extend(assumed.map(|take| if take { Decision::Take(option) } else { Decision::Ban(option) }));
    }
    let options: Vec<Uses> = options.into_iter().map(|option| option.0).collect();
    let on_options: Vec<_> = renamings.iter().map(|renaming| in_order(&options, renaming).unwrap()).collect();
    let products = |own: &Vec<usize>| on_options.iter().map(|next| own.iter().map(|&at| next[at]).collect()).collect();
    let members = closure((0..options.len()).collect(), products);
    let generators = renamings.iter().map(|renaming| cycles(&options, renaming)).collect();
    Planted { problem: builder.build(), assumptions, generators, members, options }
}

fn closure<T: Ord + Clone>(first: T, next: impl Fn(&T) -> Vec<T>) -> BTreeSet<T> {
    let (mut all, mut open) = (BTreeSet::from([first.clone()]), vec![first]);
    while let Some(own) = open.pop() {
        open.extend(next(&own).into_iter().filter(|new| all.insert(new.clone())));
    }
    all
}

/// What a renaming does to the options if twins keep their order, unless it is no symmetry.
fn in_order(options: &[Uses], renaming: &Renaming) -> Option<Vec<usize>> {
    let with = |uses: &Uses| (0..options.len()).filter(|&own| options[own] == *uses).collect::<Vec<_>>();
    let image = |(option, uses)| with(&renaming.of(uses)).get(with(uses).binary_search(&option).unwrap()).copied();
    options.iter().enumerate().map(image).collect()
}

fn cycles(options: &[Uses], renaming: &Renaming) -> Cycles {
    let point = |(item, color): (usize, Option<usize>)| match color {
        Some(color) => Point::Color(ItemId::new(item), ColorId::new(color)),
        None => Point::Item(ItemId::new(item)),
    };
    let items = (0..renaming.items.len()).map(|item| (item, None));
    let mut open: BTreeSet<_> = items.chain(options.iter().flatten().copied()).collect();
    let mut cycles = Cycles::new();
    while let Some(&first) = open.first() {
        let next = |&own: &(usize, Option<usize>)| renaming.of(&[own].into()).pop_first();
        cycles.push(std::iter::successors(Some(first), next).take_while(|own| open.remove(own)).map(point).collect());
    }
    cycles
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let insert =
        |shorter: Vec<usize>| (0..count).map(move |at| [&shorter[..at], &[count - 1], &shorter[at..]].concat());
    if count == 0 { vec![Vec::new()] } else { permutations(count - 1).into_iter().flat_map(insert).collect() }
}

impl Planted {
    /// Every symmetry that keeps the assumptions, by trying every renaming and every exchange of twins.
    pub fn all_symmetries(&self) -> BTreeSet<Vec<usize>> {
        let (problem, options) = (&self.problem, &self.options);
        let primary = problem.items().filter(|&item| problem.is_primary(item)).count();
        let (secondary, bounds) = (problem.item_count() - primary, |item: usize| problem.bounds(ItemId::new(item)));
        let mut found = BTreeSet::new();
        for first in permutations(primary).iter().filter(|own| (0..primary).all(|at| bounds(at) == bounds(own[at]))) {
            for (second, swaps) in
                permutations(secondary).iter().flat_map(|own| (0..1 << secondary).map(move |swaps| (own, swaps)))
            {
                let items = first.iter().copied().chain(second.iter().map(|item| primary + item)).collect();
                let swaps = (0..problem.item_count()).map(|item| (swaps << primary) >> item & 1 == 1).collect();
                found.extend(in_order(options, &Renaming { items, swaps }));
            }
        }
        for (one, other) in (0..options.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let swapped = |own: &Vec<usize>| {
                let mut own = own.clone();
                own.swap(one, other);
                own
            };
            if options[one] == options[other] {
                found.extend(found.iter().map(swapped).collect::<Vec<_>>());
            }
        }
        let assumed = |option: usize| {
            self.assumptions.iter().find(|own| own.option().index() == option).map(std::mem::discriminant)
        };
        found.retain(|own| (0..options.len()).all(|option| assumed(option) == assumed(own[option])));
        found
    }

    pub fn twins(&self) -> usize {
        self.options.len() - self.options.iter().collect::<BTreeSet<_>>().len()
    }
}

pub fn image(solution: &[OptionId], member: &[usize]) -> Vec<OptionId> {
    crate::common::sorted(solution.iter().map(|option| OptionId::new(member[option.index()])).collect())
}

/// For each solution, the number of its class and the size of that.
pub fn classes(solutions: &[Vec<OptionId>], members: &BTreeSet<Vec<usize>>) -> BTreeMap<Vec<OptionId>, (usize, usize)> {
    let (mut classes, mut number) = (BTreeMap::new(), 0);
    for solution in solutions {
        if !classes.contains_key(solution) {
            let class: BTreeSet<_> = members.iter().map(|member| image(solution, member)).collect();
            classes.extend(class.iter().map(|own| (own.clone(), (number, class.len()))));
            number += 1;
        }
    }
    classes
}

/// The problem of these options, shuffled. Every item is covered this many `times`.
fn shuffled(mut options: Vec<Vec<[usize; 3]>>, times: u32, seed: u64) -> Problem {
    let (rng, mut builder) = (&mut crate::common::rng(seed), LabeledBuilder::new());
    let mut items: Vec<_> = options.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
    items.shuffle(rng);
    options.shuffle(rng);
    items.into_iter().for_each(|item| _ = builder.bounded(item, Bounds::exactly(times)).unwrap());
    options.into_iter().for_each(|option| _ = builder.option(option).unwrap());
    builder.build()
}

/// Triples of points that hold every pair this many times.
pub fn triple_systems(points: usize, times: u32) -> Problem {
    let triples =
        (0..points).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| vec![[0, a, b], [0, a, c], [0, b, c]])));
    shuffled(triples.collect(), times, 1)
}

/// Blocks of four points that hold every triple once.
pub fn quadruple_systems(points: usize) -> Problem {
    let triples = (0..points).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let blocks = triples.flat_map(|[a, b, c]| (0..c).map(move |d| vec![[a, b, c], [a, b, d], [a, c, d], [b, c, d]]));
    shuffled(blocks.collect(), 1, 4)
}

pub fn latin_squares(order: usize) -> Problem {
    let entries = (0..order.pow(3)).map(|at| [at / order / order, at / order % order, at % order]);
    shuffled(entries.map(|[r, c, s]| vec![[0, r, c], [1, r, s], [2, c, s]]).collect(), 1, 2)
}

/// Every team plays every week, and every other team once.
pub fn leagues(teams: usize) -> Problem {
    let games = |week| (0..teams).flat_map(move |a| (0..a).map(move |b| vec![[0, week, a], [0, week, b], [1, a, b]]));
    shuffled((1..teams).flat_map(games).collect(), 1, 3)
}

pub fn set_partitions(size: usize) -> Problem {
    let block = |bits: usize| (0..size).filter(|at| bits >> at & 1 == 1).map(|at| [0, 0, at]).collect();
    shuffled((1..1 << size).map(block).collect(), 1, 4)
}

/// Each of this many pigeons needs a hole of its own, and there is one hole too few.
pub fn pigeons(count: usize) -> Problem {
    let names = |prefix: &'static str, count: usize| (0..count).map(move |index| format!("{prefix}{index} "));
    let options = (0..count * (count - 1)).map(|at| format!("\np{} h{}", at % count, at / count));
    names("p", count)
        .chain(["| ".into()])
        .chain(names("h", count - 1))
        .chain(options)
        .collect::<String>()
        .parse()
        .unwrap()
}
