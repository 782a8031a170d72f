//! Seeded random problems, and a brute-force oracle that shares nothing with the engines.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::ops::RangeInclusive;

use excover::{
    Bounds, Branching, Decision, Engine, Method, OptionId, Problem, ProblemBuilder, Settings, Solver, Use, Vectors,
};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// A small problem with any mix of bounds, secondary items, colours, marks, twins and idle options.
pub fn random_problem(rng: &mut ChaCha8Rng) -> Problem {
    let (primary, options) = (rng.random_range(0..7), rng.random_range(0..15));
    random_problem_of(primary, options, 1..=3, usize::MAX, rng)
}

/// A problem of this size, whose options have these `lengths` and keep within `reach` neighbouring items.
pub fn random_problem_of(
    primary: usize,
    options: usize,
    lengths: RangeInclusive<usize>,
    reach: usize,
    rng: &mut ChaCha8Rng,
) -> Problem {
    let mut builder = ProblemBuilder::new();
    let bounded = *[0.0, 0.0, 0.2, 0.7].choose(rng).unwrap();
    let mut items = Vec::new();
    for index in 0..primary {
        let name = format!("{}p{index}", if rng.random_bool(0.2) { "#" } else { "" });
        let min = *[0, 1, 1, 2, 2, 3].choose(rng).unwrap();
        let max = *[min, min, min + 1, min + 2, Bounds::UNLIMITED].choose(rng).unwrap();
        let bounds = if rng.random_bool(bounded) { Bounds::new(min, max) } else { Bounds::ONCE };
        items.push((builder.bounded(name, bounds).unwrap(), false));
    }
    for index in 0..rng.random_range(0..=primary / 2 + 1) {
        items.push((builder.secondary(format!("s{index}")), true));
    }
    items.shuffle(rng);
    let colors: Vec<_> = (0..rng.random_range(0..5)).map(|index| builder.color(format!("c{index}"))).collect();
    for _ in 0..options {
        let width = items.len().min(reach);
        let window = &items[rng.random_range(0..=items.len() - width)..][..width];
        let length = rng.random_range(lengths.clone());
        let chosen: Vec<_> = window.choose_multiple(rng, length).copied().collect();
        let color = |(item, secondary)| Use {
            item,
            color: colors.choose(rng).copied().filter(|_| secondary && rng.random_bool(0.8)),
        };
        builder.option(chosen.into_iter().map(color)).unwrap();
    }
    builder.build()
}

/// A small problem with amounts, repeats or both, and all that `random_problem` has. Its amounts may be huge.
pub fn random_problem_with_amounts(rng: &mut ChaCha8Rng) -> Problem {
    let (primary, options) = (rng.random_range(1..5), rng.random_range(1..9));
    with_amounts(&random_problem_of(primary, options, 1..=3, usize::MAX, rng), rng)
}

/// The same options with amounts on about half of the primary items, whose bounds grow to suit, and perhaps repeats.
pub fn with_amounts(plain: &Problem, rng: &mut ChaCha8Rng) -> Problem {
    let (repeated, mut builder) = (*[0.0, 0.2, 0.6].choose(rng).unwrap(), ProblemBuilder::new());
    // For each item, its largest amount in some unit.
    let mut scales = Vec::new();
    for item in plain.items() {
        let (name, is_weighted) = (plain.item_name(item), plain.is_primary(item) && rng.random_bool(0.6));
        let (largest, unit) =
            (*[1, 2, 3, 7].choose(rng).unwrap(), *[1, 1, 1, 1, 2, 50, 50_000_000].choose(rng).unwrap());
        scales.push(if is_weighted { (largest, unit) } else { (1, 1) });
        let min = rng.random_range(0..=2 * largest + 1);
        let max = *[min, min + 1, min + largest, min + 3 * largest].choose(rng).unwrap();
        let max = if rng.random_bool(0.2) { Bounds::UNLIMITED } else { max * unit + rng.random_range(0..unit) };
        match plain.is_primary(item) {
            true => builder
                .bounded(name, if is_weighted { Bounds::new(min * unit, max) } else { plain.bounds(item) })
                .unwrap(),
            false => builder.secondary(name),
        };
    }
    let colors = plain.options().flat_map(|option| plain.uses(option)).filter_map(|used| used.color).max();
    (0..colors.map_or(0, |last| last.index() + 1)).for_each(|index| _ = builder.color(format!("c{index}")));
    for option in plain.options() {
        let weigh = |used: Use| {
            let (largest, unit) = scales[used.item.index()];
            (used, rng.random_range(1..=largest) * unit + u32::from(unit > 2 && rng.random_bool(0.3)))
        };
        let option = builder.option_with_amounts(plain.uses(option).map(weigh)).unwrap();
        if rng.random_bool(repeated) {
            builder.set_repeats(option, rng.random_range(2..=5)).unwrap();
        }
    }
    builder.build()
}

/// A few decisions, which may repeat or contradict each other.
pub fn random_job(problem: &Problem, rng: &mut ChaCha8Rng) -> Vec<Decision> {
    let length = if problem.option_count() == 0 { 0 } else { *[0, 0, 1, 2, 4].choose(rng).unwrap() };
    let decide = |_| match (rng.random_bool(0.3), OptionId::new(rng.random_range(0..problem.option_count()))) {
        (true, option) => Decision::Take(option),
        (false, option) => Decision::Ban(option),
    };
    (0..length).map(decide).collect()
}

/// Every solution that agrees with `job`, sorted, by trying every multiset of options.
pub fn brute_force(problem: &Problem, job: &[Decision]) -> Vec<Vec<OptionId>> {
    let mut solutions = Vec::new();
    extend(problem, &mut Vec::new(), 0, &mut solutions);
    let times = |list: &[OptionId], option| list.iter().filter(|&&own| own == option).count();
    let taken: Vec<_> = job.iter().filter(|step| matches!(step, Decision::Take(_))).map(|step| step.option()).collect();
    let agrees = |set: &[OptionId], step: &Decision| match *step {
        Decision::Take(option) if problem.repeats(option) > 1 => times(set, option) >= times(&taken, option),
        Decision::Take(option) => set.contains(&option),
        Decision::Ban(option) => !set.contains(&option),
    };
    solutions.retain(|set| job.iter().all(|step| agrees(set, step)));
    solutions.sort();
    solutions
}

fn extend(problem: &Problem, set: &mut Vec<OptionId>, next: usize, solutions: &mut Vec<Vec<OptionId>>) {
    let (mut enough, uses) = (true, set.iter().flat_map(|&option| problem.uses(option).zip(problem.amounts(option))));
    for item in problem.items() {
        let own: Vec<_> = uses.clone().filter(|(used, _)| used.item == item).collect();
        let shared = own.iter().all(|(used, _)| used.color.is_some() && used.color == own[0].0.color);
        let (covered, bounds) = (own.iter().map(|&(_, amount)| u64::from(amount)).sum::<u64>(), problem.bounds(item));
        if covered > bounds.max.into() && bounds.max != Bounds::UNLIMITED && !shared {
            return;
        }
        enough &= covered >= bounds.min.into();
    }
    if enough {
        solutions.push(set.clone());
    }
    for option in
        problem.options().skip(next).filter(|&option| problem.uses(option).any(|used| problem.is_primary(used.item)))
    {
        set.push(option);
        let may_repeat = set.iter().filter(|&&own| own == option).count() < problem.repeats(option) as usize;
        extend(problem, set, option.index() + usize::from(!may_repeat), solutions);
        set.pop();
    }
}

/// The `n` queens problem, with the diagonals as secondary items.
pub fn queens(n: usize) -> Problem {
    let names = |prefix: &'static str, count: usize| (0..count).map(move |index| format!("{prefix}{index} "));
    let header =
        names("r", n).chain(names("c", n)).chain(["| ".into()]).chain(names("a", 2 * n)).chain(names("b", 2 * n));
    let options =
        (0..n * n).map(|at| format!("\nr{} c{} a{} b{}", at / n, at % n, at / n + at % n, n + at / n - at % n));
    header.chain(options).collect::<String>().parse().unwrap()
}

/// Domino tilings of a board less some cells, with items and options in a random order.
pub fn dominoes(rows: usize, columns: usize, without: &[(usize, usize)], seed: u64) -> Problem {
    let mut cells: Vec<_> =
        (0..rows * columns).map(|at| (at / columns, at % columns)).filter(|cell| !without.contains(cell)).collect();
    let on_board =
        |&(row, column): &(usize, usize)| row < rows && column < columns && !without.contains(&(row, column));
    let neighbours =
        |&(row, column): &(usize, usize)| [(row + 1, column), (row, column + 1)].map(|other| [(row, column), other]);
    let mut pairs: Vec<_> = cells.iter().flat_map(neighbours).filter(|pair| on_board(&pair[1])).collect();
    cells.shuffle(&mut rng(seed));
    pairs.shuffle(&mut rng(seed));
    let mut builder = excover::LabeledBuilder::new();
    builder.primaries(cells).unwrap();
    for pair in pairs {
        builder.option(pair).unwrap();
    }
    builder.build()
}

/// Every engine, method and rule that can be forced, some with a memory of only a few entries.
pub fn every_way() -> Vec<Settings> {
    let with = |change: &dyn Fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        settings
    };
    let mut ways = vec![
        Settings::default(),
        with(&|way| way.engine = Engine::Links),
        with(&|way| way.branching = Branching::First),
        with(&|way| way.preprocess = Some(true)),
        with(&|way| way.batches = Some(true)),
        with(&|way| (way.preprocess, way.parts) = (Some(true), Some(false))),
        with(&|way| (way.preprocess, way.parts, way.engine) = (Some(false), Some(true), Engine::Links)),
    ];
    for vectors in [Vectors::Portable, Vectors::Avx2, Vectors::Avx512] {
        for look_ahead in [Some(false), Some(true)] {
            ways.push(with(&|way| (way.engine, way.vectors, way.look_ahead) = (Engine::Bits, vectors, look_ahead)));
        }
    }
    for branching in [Branching::MarkedFirst, Branching::MarkedLast, Branching::LeastNeed, Branching::Failures] {
        ways.push(with(&|way| way.branching = branching));
    }
    for method in [Method::Memo, Method::Sweep] {
        for (memory, helped) in [(1 << 20, None), (1 << 20, Some(false)), (600, Some(false))] {
            ways.push(with(&|way| {
                (way.method, way.memory, way.preprocess, way.parts) = (method, memory, helped, helped)
            }));
        }
    }
    ways.push(with(&|way| (way.method, way.preprocess, way.look_ahead) = (Method::Memo, Some(false), Some(true))));
    ways
}

/// Whether these settings can list solutions, whatever the problem.
pub fn can_list(settings: &Settings) -> bool {
    settings.method != Method::Memo && (settings.method != Method::Sweep || settings.memory >= 1 << 20)
}

pub fn solver(problem: &Problem, job: &[Decision], settings: &Settings) -> Solver {
    let mut solver = Solver::with_settings(problem, settings.clone());
    solver.assume(job.iter().copied()).unwrap();
    solver
}

pub fn listed(solver: &mut Solver) -> Vec<Vec<OptionId>> {
    solver.solutions().collect::<Result<_, _>>().unwrap()
}

pub fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort();
    values
}
