//! Conflicts are real and minimal, by brute force, and are told in the user's names.

mod common;

use common::{brute_force, random_job, random_problem, rng};
use excover::{
    Bounds, Conflict, Control, Decision, Error, Explanation, ItemId, OptionId, Problem, ProblemBuilder, Solver, Stop,
};

/// Whether the `demanded` items can be covered while only they and the `limited` ones have an upper bound.
fn is_possible(problem: &Problem, job: &[Decision], demanded: &[ItemId], limited: &[ItemId]) -> bool {
    let mut builder = ProblemBuilder::new();
    for item in problem.items() {
        let Bounds { min, max } = problem.bounds(item);
        match (problem.is_primary(item), demanded.contains(&item), limited.contains(&item)) {
            (false, ..) => builder.secondary(""),
            (_, true, _) => builder.bounded("", Bounds::new(min, max)).unwrap(),
            (_, _, true) => builder.bounded("", Bounds::new(0, max)).unwrap(),
            _ => builder.bounded("", Bounds::at_least(0)).unwrap(),
        };
    }
    (0..5).for_each(|_| _ = builder.color(""));
    for option in problem.options() {
        let matters = |item| problem.is_primary(item) || limited.contains(&item);
        builder.option(problem.uses(option).filter(|used| matters(used.item))).unwrap();
    }
    !brute_force(&builder.build(), job).is_empty()
}

fn conflict(problem: &Problem, job: &[Decision]) -> Conflict {
    let mut solver = Solver::new(problem);
    solver.assume(job.iter().copied()).unwrap();
    match solver.explain().unwrap() {
        Explanation::Conflict(conflict) => conflict,
        solution => panic!("{solution:?}"),
    }
}

/// More shifts than people, each of whom can do any one.
fn short_staffed(people: usize) -> Problem {
    let mut builder = ProblemBuilder::new();
    let shifts: Vec<_> = (0..people + 3).map(|shift| builder.primary(format!("s{shift}"))).collect();
    for person in 0..people {
        let person = builder.secondary(format!("p{person}"));
        shifts.iter().for_each(|&shift| _ = builder.option([shift, person]).unwrap());
    }
    builder.build()
}

#[test]
fn a_conflict_is_impossible_and_no_part_of_it_is() {
    let mut several = 0;
    for seed in 0..2500 {
        let rng = &mut rng(seed);
        let problem = random_problem(rng);
        let (job, all) = (random_job(&problem, rng), problem.items().collect::<Vec<_>>());
        let solutions = brute_force(&problem, &job);
        if !solutions.is_empty() {
            let mut solver = Solver::new(&problem);
            solver.assume(job).unwrap();
            assert!(matches!(solver.explain(), Ok(Explanation::Solution(found)) if solutions.contains(&found)));
        } else if problem.option_count() < 12 {
            let Conflict { items, contested, stopped, .. } = conflict(&problem, &job);
            assert!(stopped.is_none() && items.is_sorted() && contested.is_sorted());
            assert!(!is_possible(&problem, &job, &items, &contested), "seed {seed}");
            for dropped in &items {
                let rest: Vec<_> = items.iter().copied().filter(|item| item != dropped).collect();
                assert!(is_possible(&problem, &job, &rest, &all), "seed {seed}");
            }
            several += u32::from(items.len() > 1);
        }
    }
    assert!(several > 30, "only {several} conflicts had several items");
}

#[test]
fn conflicts_read_as_sentences() {
    let sentence = |text: &str, job: &[Decision]| {
        let problem: Problem = text.parse().unwrap();
        conflict(&problem, job).describe(&problem)
    };
    let staffed = include_str!("../../../examples/short-staffed.dlx");
    assert_eq!(sentence(staffed, &[]), "mon, tue and wed can't all be covered: each needs ann or bob");
    assert_eq!(sentence("a b\na", &[]), "b can't be covered: no option covers it");
    assert_eq!(sentence("3|a\na\na", &[]), "a (3 times) can't be covered: it has only 2 options");
    assert_eq!(sentence("a b c\na b\nb c\na c", &[]), "a, b and c can't all be covered: their options overlap");
    assert_eq!(sentence("a b | x\na x:1\nb x:2", &[]), "a and b can't both be covered: each needs x");
    assert_eq!(
        sentence("a,1 a,2 a,3 0:2|x\na,1 x\na,2 x\na,3 x", &[]),
        "a,1; a,2 and a,3 can't all be covered: each needs x (at most 2 times)"
    );
    assert_eq!(
        sentence("2|a 3|b 0:2|x 0:2|y\na x\na x\na y\nb x\nb y\nb y", &[]),
        "a (2 times) and b (3 times) can't both be covered: each needs x or y (at most 2 times each)"
    );
    let both = [Decision::Take(OptionId::new(0)), Decision::Take(OptionId::new(1))];
    assert_eq!(sentence("a\na\na", &both), "the options taken compete for a");
}

#[test]
fn too_few_people_are_found_out_without_trying_every_roster() {
    let found = conflict(&short_staffed(30), &[]);
    assert_eq!((found.items.len(), found.contested.len()), (31, 30));
}

#[test]
fn a_stopped_explanation_is_still_a_conflict() {
    let (problem, mut partial) = (short_staffed(4), 0);
    for limit in 0..400 {
        match Solver::new(&problem).with_control(Control::new().with_node_limit(limit)).explain() {
            Ok(Explanation::Conflict(Conflict { items, stopped, .. })) => {
                assert!(if stopped.is_some() { items.len() >= 5 } else { items.len() == 5 });
                partial += u32::from(stopped.is_some());
            }
            other => assert_eq!(other, Err(Error::Stopped(Stop::Nodes))),
        }
    }
    assert!(partial > 0);
}

/// Shifts for `each` people, where everyone can do any shift once, and works `most` of them at most.
fn roster(people: usize, shifts: usize, each: u32, most: u32) -> Problem {
    let mut builder = ProblemBuilder::new();
    let shifts: Vec<_> = (0..shifts).map(|_| builder.bounded("", Bounds::exactly(each)).unwrap()).collect();
    for _ in 0..people {
        let person = builder.bounded("", Bounds::new(0, most)).unwrap();
        shifts.iter().for_each(|&shift| _ = builder.option([shift, person]).unwrap());
    }
    builder.build()
}

#[test]
fn a_stalled_search_learns_from_a_count_that_there_are_too_few_people() {
    let mut solver = Solver::new(&roster(30, 38, 4, 5)).with_control(Control::new().with_node_limit(1_000_000));
    assert_eq!(solver.first(), Ok(None));
    assert!(solver.refute_briefly().is_some_and(|argument| argument.modulus.is_none()));
}
