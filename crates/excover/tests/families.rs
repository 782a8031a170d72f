//! Samples, frequencies and diagrams.

mod common;

use std::collections::HashMap;

use common::*;
use excover::{BigUint, Error, Method, OptionId, Problem, Settings, Solver, Stop, verify};

#[test]
fn diagrams_and_frequencies_hold_exactly_the_solutions() {
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let job = random_job(&problem, rng);
        let expected = brute_force(&problem, &job);
        let frequency = |option| expected.iter().filter(|solution| solution.contains(&option)).count().into();
        let frequencies: Vec<BigUint> = problem.options().map(frequency).collect();
        for way in every_way().iter().filter(|way| way.method != Method::Auto || **way == Settings::default()) {
            let solver = &mut solver(&problem, &job, way);
            let analysis = solver.analyze().unwrap();
            assert_eq!(
                (&analysis.count, &analysis.frequencies),
                (&expected.len().into(), &frequencies),
                "seed {seed}, {way:?}"
            );
            if way.memory >= 1 << 20 {
                let zdd = solver.zdd().unwrap();
                let ranked: Vec<_> = (0..).map_while(|rank: u32| zdd.solution(&rank.into())).collect();
                assert_eq!(sorted(ranked), expected, "seed {seed}, {way:?}");
                assert_eq!(zdd.frequencies(), frequencies, "seed {seed}, {way:?}");
                assert_eq!(sorted(zdd.order().to_vec()), problem.options().collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn samples_depend_on_the_seed_and_on_no_other_setting() {
    let random = (0..150).map(|seed| random_problem(&mut rng(seed)));
    for (place, problem) in random.chain([dominoes(4, 5, &[], 3), queens(7)]).enumerate() {
        let expected = Solver::new(&problem).sample(6).unwrap();
        assert!(expected.iter().all(|sample| verify(&problem, sample).is_ok()));
        assert_eq!(expected.is_empty(), Solver::new(&problem).first().unwrap().is_none());
        for way in every_way() {
            assert_eq!(solver(&problem, &[], &way).sample(6).unwrap(), expected, "problem {place}, {way:?}");
        }
    }
}

#[test]
fn a_diagram_from_a_sweep_equals_one_from_a_list() {
    let problem = dominoes(6, 6, &[], 5);
    // With this little memory the 6,728 solutions can't be listed, but they can be swept.
    let mut tight = Settings::default();
    tight.memory = 1 << 20;
    let (listed, swept) = (Solver::new(&problem).zdd().unwrap(), Solver::with_settings(&problem, tight).zdd().unwrap());
    assert_eq!((listed.count(), listed.node_count()), (swept.count(), swept.node_count()));
    assert!((0..6728u32).step_by(13).all(|rank| listed.solution(&rank.into()) == swept.solution(&rank.into())));
}

#[test]
fn samples_are_uniform_where_a_random_descent_is_not() {
    // One solution takes the first option, and nine don't. Two more items make an independent part.
    let problem: Problem = "a b c d\na b\na\na\na\nb\nb\nb\nc d\nc\nd".parse().unwrap();
    let mut tallies: HashMap<Vec<OptionId>, f64> = HashMap::new();
    Solver::new(&problem)
        .sample(20_000)
        .unwrap()
        .into_iter()
        .for_each(|sample| *tallies.entry(sample).or_default() += 1.0);
    let chi_square: f64 = tallies.values().map(|seen| (seen - 1000.0).powi(2) / 1000.0).sum();
    // With 19 degrees of freedom, one uniform run in a thousand exceeds 43.8.
    assert!(tallies.len() == 20 && chi_square < 43.8, "{} solutions, chi-square {chi_square}", tallies.len());
}

#[test]
fn samples_out_of_ten_to_the_seventeenth_match_the_frequencies() {
    let problem = dominoes(12, 12, &[], 1);
    let mut solver = Solver::new(&problem);
    let (analysis, samples) = (solver.analyze().unwrap(), solver.sample(2000).unwrap());
    assert_eq!(analysis.count.to_string(), "53060477521960000");
    for option in problem.options() {
        let share =
            f64::from(u32::try_from(&analysis.frequencies[option.index()] * 10_000u32 / &analysis.count).unwrap())
                / 1e4;
        let seen = samples.iter().filter(|sample| sample.contains(&option)).count() as f64 / 2000.0;
        assert!((seen - share).abs() < 5.0 * (share * (1.0 - share) / 2000.0).sqrt(), "{option:?}: {seen} for {share}");
    }
}

#[test]
fn a_diagram_too_large_for_its_memory_is_a_stop() {
    let mut settings = Settings::default();
    settings.memory = 20_000;
    assert_eq!(
        Solver::with_settings(&dominoes(8, 8, &[], 1), settings).zdd().err(),
        Some(Error::Stopped(Stop::Memory))
    );
}

#[test]
fn exports_have_every_node_and_keep_names_as_text() {
    let problem: Problem = "a \"b\\N&lt;\na\n\"b\\N&lt;\na \"b\\N&lt;".parse().unwrap();
    let zdd = Solver::new(&problem).zdd().unwrap();
    let (mut text, mut dot) = (Vec::new(), Vec::new());
    zdd.write_graphillion(false, &mut text).unwrap();
    zdd.write_dot(&problem, &mut dot).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "2 3 B T\n3 2 B T\n4 1 2 3\n.\n");
    assert!(String::from_utf8(dot).unwrap().contains(r#"[label="2: \"b\\N&amp;lt;"]"#));
}
