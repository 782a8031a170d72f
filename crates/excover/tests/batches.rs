//! Batches against dancing links, on problems where each option has an exact item, as batches need.

mod common;

use common::*;
use excover::{
    Advance, Bounds, Branching, Control, Engine, Method, OptionId, Problem, ProblemBuilder, Question, Settings, Use,
    Vectors,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// A problem with long or short columns, nodes of one word or many, and any mix of counters and colours.
fn batchable_problem(rng: &mut ChaCha8Rng) -> Problem {
    let (exact, options, length, reach) =
        *[(4, 14, 2, 4), (9, 50, 3, 9), (8, 400, 5, 8), (70, 190, 3, 5), (3, 500, 2, 3)].choose(rng).unwrap();
    let mut builder = ProblemBuilder::new();
    let exact: Vec<_> = (0..exact).map(|index| builder.bounded(format!("p{index}"), Bounds::ONCE).unwrap()).collect();
    let mut others = Vec::new();
    for index in 0..*[0, 0, 2, 5, 24].choose(rng).unwrap() {
        let min = if index < 3 { rng.random_range(0..4) } else { 0 };
        let max = *[min.max(1), min + 1, min + 2, Bounds::UNLIMITED].choose(rng).unwrap();
        others.push((builder.bounded(format!("#b{index}"), Bounds::new(min, max)).unwrap(), false));
    }
    others.extend((0..rng.random_range(0..8)).map(|index| (builder.secondary(format!("s{index}")), true)));
    let colors: Vec<_> =
        (0..*[0, 2, 3, 90].choose(rng).unwrap()).map(|index| builder.color(format!("c{index}"))).collect();
    for _ in 0..options {
        let (start, lengths) = (rng.random_range(0..=exact.len() - reach), [1..=length, 0..=others.len().min(4)]);
        let [own, more] = lengths.map(|range| rng.random_range(range));
        let mut uses: Vec<_> =
            exact[start..][..reach].choose_multiple(rng, own).map(|&item| Use { item, color: None }).collect();
        for &(item, secondary) in others.choose_multiple(rng, more).collect::<Vec<_>>() {
            uses.push(Use { item, color: colors.choose(rng).copied().filter(|_| secondary && rng.random_bool(0.9)) });
        }
        builder.option(uses).unwrap();
    }
    builder.build()
}

fn batched(branching: Branching, vectors: Vectors) -> Settings {
    let mut settings = Settings::default();
    (settings.batches, settings.method, settings.look_ahead) = (Some(true), Method::Search, Some(false));
    (settings.branching, settings.vectors, settings.preprocess, settings.parts) =
        (branching, vectors, Some(false), Some(false));
    settings
}

/// Seeded problems with assumptions, and their solutions.
fn cases(count: usize) -> impl Iterator<Item = (u64, Problem, Vec<excover::Decision>, Vec<Vec<OptionId>>)> {
    let solved = (0..).filter_map(|seed| {
        let rng = &mut rng(seed);
        let problem = batchable_problem(rng);
        let (job, mut links) = (random_job(&problem, rng), Settings::default());
        links.engine = Engine::Links;
        let mut links = solver(&problem, &job, &links).with_control(Control::new().with_node_limit(6_000));
        links.count().ok().filter(|_| links.stats().nodes > 5)?;
        links.set_control(Control::new());
        Some((seed, problem, job, sorted(listed(&mut links))))
    });
    solved.take(count)
}

#[test]
fn batches_count_and_list_what_links_find() {
    let mut solvable = 0;
    for (seed, problem, job, expected) in cases(200) {
        solvable += usize::from(expected.len() > 1);
        let branching = [Branching::Fewest, Branching::Failures, Branching::MarkedLast][seed as usize % 3];
        let mut nodes = Vec::new();
        for vectors in [Vectors::Portable, Vectors::Avx2, Vectors::Avx512] {
            let solver = &mut solver(&problem, &job, &batched(branching, vectors));
            assert_eq!(solver.count(), Ok(expected.len().into()), "seed {seed}, {vectors:?}");
            nodes.push(solver.stats().nodes);
        }
        assert!(nodes.iter().all(|&own| own == nodes[0]), "seed {seed}: {nodes:?}");
        let solver = &mut solver(&problem, &job, &batched(branching, Vectors::default()));
        assert_eq!(sorted(listed(solver)), expected, "seed {seed}");
    }
    assert!(solvable > 50, "only {solvable} problems had several solutions");
}

#[test]
fn pausing_a_batch_at_every_round_changes_nothing() {
    for (seed, problem, job, _) in cases(30) {
        let [paused, whole] = [1, u64::MAX].map(|ticks| {
            let mut solver = solver(&problem, &job, &batched(Branching::Fewest, Vectors::default()));
            solver.begin(Question::Count).unwrap();
            loop {
                if let Advance::Finished(count) = solver.advance(ticks).unwrap() {
                    break (count.clone(), solver.stats());
                }
            }
        });
        assert_eq!(paused, whole, "seed {seed}");
    }
}

#[test]
fn a_large_search_turns_to_batches_and_saves_work() {
    let problem = queens(12);
    let [without, with, shared] = [(Some(false), 1), (None, 1), (None, 3)].map(|(batches, threads)| {
        let mut settings = batched(Branching::Fewest, Vectors::default());
        (settings.batches, settings.threads) = (batches, threads);
        let solver = &mut solver(&problem, &[], &settings);
        assert_eq!(solver.count(), Ok(14_200u32.into()));
        let stats = solver.stats();
        assert_eq!(listed(solver).len(), 14_200);
        stats
    });
    assert!(2 * with.ticks < without.ticks, "{} against {}", with.ticks, without.ticks);
    assert_eq!([with.profile.len(), shared.profile.len()], [12; 2]);
}
