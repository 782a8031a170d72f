//! Counts and least costs over a tree decomposition, and sweeps through large layers, against brute force and the other methods.

mod common;

use std::fmt::Write;

use common::{brute_force, dominoes, queens, random_job, random_problem, rng, solver, sorted};
use excover::work::Ledger;
use excover::{
    BigUint, Control, Error, Goal, Method, Objective, Optimum, Problem, Question, Settings, Solver, Status, Stop,
};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

fn forcing(method: Method) -> Settings {
    let mut settings = Settings::default();
    settings.method = method;
    settings.parts = Some(false);
    settings
}

/// The cliques of a random tree of this width. Each has one new vertex, which comes last.
fn cliques(vertices: usize, width: usize, rng: &mut ChaCha8Rng) -> Vec<Vec<usize>> {
    let mut cliques = vec![(0..=width).collect::<Vec<_>>()];
    for vertex in width + 1..vertices {
        let mut clique = cliques.choose(rng).unwrap().clone();
        clique.remove(rng.random_range(0..=width));
        clique.push(vertex);
        cliques.push(clique);
    }
    cliques
}

/// A problem with costs whose items are the vertices of such a tree, with every kind of bound and with colours.
fn tree_like(items: usize, width: usize, options_per_item: usize, rng: &mut ChaCha8Rng) -> Problem {
    let kinds = ["", "", "0:1|", "0:1|", "1:99|", "0:2|", "1:2|", "2|", "2:99|", "1:3|"];
    let kinds: Vec<_> = kinds.choose_multiple(rng, 4).collect();
    let secondary = rng.random_range(0.0..0.5);
    let is_primary: Vec<bool> = (0..items).map(|item| item == 0 || !rng.random_bool(secondary)).collect();
    let mut text = String::new();
    for item in (0..items).filter(|&item| is_primary[item]) {
        write!(text, "{}i{item} ", kinds.choose(rng).unwrap()).unwrap();
    }
    text += "0:99|any |";
    (0..items).filter(|&item| !is_primary[item]).for_each(|item| write!(text, " i{item}").unwrap());
    for clique in cliques(items, width, rng) {
        for _ in 0..options_per_item {
            text += if clique.iter().all(|&item| is_primary[item]) { "\n" } else { "\nany" };
            let density = rng.random_range(0.0..0.8);
            for &item in &clique {
                if item == clique[width] || rng.random_bool(density) {
                    let color = if is_primary[item] { "" } else { [":a", ":b", ":a", ":c", ""].choose(rng).unwrap() };
                    write!(text, " i{item}{color}").unwrap();
                }
            }
            write!(text, " |{}", rng.random_range(-20..50)).unwrap();
        }
    }
    text.replacen("0:99|any", "0:9999|any", 1).parse().unwrap()
}

/// Colourings of a sparse graph. A vertex may have to stay uncoloured or be free to, an edge may need a colour at one of
/// its ends, and the colours may be written as colours of secondary items.
fn colorings(vertices: usize, width: usize, colors: usize, rng: &mut ChaCha8Rng) -> Problem {
    let (mut primary, mut secondary, mut uses) = (String::new(), String::new(), vec![Vec::new(); vertices]);
    let kinds = [0, 0, 0, 0, rng.random_range(0..4), rng.random_range(0..4)];
    for (number, clique) in cliques(vertices, width, rng).iter().enumerate() {
        for side in 0..2 {
            let size = rng.random_range(1..3);
            let members = clique[..width].choose_multiple(rng, size).chain(&clique[width..]);
            let (name, kind) = (format!("e{number}.{side}"), *kinds.choose(rng).unwrap());
            match kind {
                0 => (0..colors).for_each(|color| write!(secondary, " {name}.{color}").unwrap()),
                1 => (0..colors).for_each(|color| write!(primary, " 0:2|{name}.{color}").unwrap()),
                2 => write!(secondary, " {name}").unwrap(),
                _ => write!(primary, " 1:2|{name}").unwrap(),
            }
            members.for_each(|&vertex| uses[vertex].push((name.clone(), kind)));
        }
    }
    let mut options = String::new();
    for (vertex, uses) in uses.iter().enumerate() {
        write!(primary, " {}v{vertex}", if rng.random_bool(0.2) { "0:1|" } else { "" }).unwrap();
        for color in 0..colors {
            write!(options, "\nv{vertex}").unwrap();
            for (name, kind) in uses {
                options +=
                    &[format!(" {name}.{color}"), format!(" {name}:{color}"), format!(" {name}")][kind.max(&1) - 1];
            }
        }
        if rng.random_bool(0.6) {
            write!(options, "\nv{vertex}").unwrap();
        }
    }
    format!("{primary} |{secondary}{options}").parse().unwrap()
}

fn costs(optimum: &Optimum) -> Vec<excover::Cost> {
    optimum.solutions.iter().map(|found| found.cost).collect()
}

fn was_decomposed(stats: &excover::plan::Stats) -> bool {
    stats.method == "tree decomposition"
}

#[test]
fn counts_equal_those_of_brute_force() {
    let mut answered = 0;
    for seed in 0..3000 {
        let rng = &mut rng(seed);
        let problem = if seed % 3 == 0 { random_problem(rng) } else { tree_like(9, 2, 2, rng) };
        let (job, mut settings) = (random_job(&problem, rng), forcing(Method::Decomposition));
        settings.preprocess = Some(seed % 2 == 0);
        let (mut solver, expected) = (solver(&problem, &job, &settings), brute_force(&problem, &job).len());
        assert_eq!(solver.count().unwrap(), expected.into(), "seed {seed}");
        answered += usize::from(expected > 1 && was_decomposed(&solver.stats()));
    }
    assert!(answered > 500, "{answered}");
}

#[test]
fn the_best_solutions_are_those_of_brute_force() {
    let mut answered = 0;
    for seed in 0..1500 {
        let rng = &mut rng(seed);
        let problem = tree_like(9, 2, 2, rng);
        let (job, best) = (random_job(&problem, rng), [1, 1, 3, 20][seed as usize % 4]);
        let all = brute_force(&problem, &job);
        let goal = Goal::new(Objective::LeastCost).with_best(best);
        let mut optimizer = solver(&problem, &job, &forcing(Method::Decomposition)).optimizer(goal).unwrap();
        let optimum = optimizer.run().unwrap();
        let mut expected = sorted(all.iter().map(|options| problem.total_cost(options)).collect());
        expected.truncate(best);
        assert_eq!(optimum.status, if all.is_empty() { Status::Infeasible } else { Status::Optimal }, "seed {seed}");
        assert_eq!(costs(&optimum), expected, "seed {seed}");
        assert!(optimum.solutions.iter().all(|found| all.contains(&found.options)), "seed {seed}");
        answered += usize::from(all.len() > 1 && was_decomposed(&optimizer.stats()));
    }
    assert!(answered > 300, "{answered}");
}

#[test]
fn medium_problems_have_the_counts_of_links_and_the_counts_and_optima_of_the_sweep() {
    let (mut by_links, mut by_sweep, mut huge) = (0, 0, 0);
    for seed in 0..150 {
        let rng = &mut rng(seed);
        let problem = if seed % 10 == 0 { tree_like(50, 2, 5, rng) } else { tree_like(17, 5, 4, rng) };
        let count = solver(&problem, &[], &forcing(Method::Decomposition)).count().unwrap();
        huge += usize::from(count.bits() > 64);
        if (1u32.into()..100_000u32.into()).contains(&count) {
            let mut links = Settings::default();
            links.engine = excover::Engine::Links;
            let expected = solver(&problem, &[], &links).with_control(Control::new().with_node_limit(300_000)).count();
            by_links += usize::from(expected.is_ok());
            assert!(expected.is_err() || expected == Ok(count.clone()), "seed {seed}");
        }
        let sweep = || solver(&problem, &[], &forcing(Method::Sweep));
        let Ok(expected) = sweep().with_control(Control::new().with_node_limit(300_000)).count() else { continue };
        assert_eq!(count, expected, "seed {seed}");
        let goal = Goal::new(Objective::LeastCost).with_best(1 + seed as usize % 3);
        let best = |solver: Solver| costs(&solver.optimizer(goal).unwrap().run().unwrap());
        assert_eq!(best(solver(&problem, &[], &forcing(Method::Decomposition))), best(sweep()), "seed {seed}");
        by_sweep += usize::from(count != BigUint::ZERO);
    }
    assert!(by_links > 5 && by_sweep > 30 && huge > 0, "{by_links} {by_sweep} {huge}");
}

#[test]
fn states_that_are_kept_up_to_renaming_give_the_same_count() {
    let mut renamed = 0;
    for seed in 0..60 {
        let problem = colorings(34, 6, 2 + seed as usize % 4, &mut rng(seed));
        let mut plain = forcing(Method::Decomposition);
        plain.symmetry = Some(false);
        let mut renaming = solver(&problem, &[], &forcing(Method::Decomposition));
        assert_eq!(renaming.count(), solver(&problem, &[], &plain).count(), "seed {seed}");
        renamed += usize::from(renaming.stats().decisions.iter().any(|note| note.contains("renaming")));
    }
    assert!(renamed > 10, "{renamed}");
}

#[test]
fn threads_change_no_answer() {
    for seed in 0..6 {
        let rng = &mut rng(seed);
        let problem = if seed == 0 { dominoes(16, 16, &[], 1) } else { tree_like(40, 9, 4, rng) };
        let answers = [1, 3].map(|threads| {
            let mut settings = forcing(Method::Decomposition);
            settings.threads = threads;
            let solver = || solver(&problem, &[], &settings);
            let best = solver().optimizer(Goal::new(Objective::LeastCost).with_best(2)).unwrap().run().unwrap();
            (solver().count().unwrap(), costs(&best))
        });
        assert_eq!(answers[0], answers[1], "seed {seed}");
    }
}

#[test]
fn the_planner_finds_the_tree_with_no_setting() {
    // The independent sets of a graph, in which an edge is a secondary item.
    let (mut edges, mut at, rng) = (String::new(), vec![String::new(); 400], &mut rng(1));
    for clique in cliques(400, 5, rng) {
        for other in clique[..5].choose_multiple(rng, 3) {
            let edge = format!(" e{other}.{}", clique[5]);
            [&mut edges]
                .into_iter()
                .chain(at.get_disjoint_mut([*other, clique[5]]).unwrap())
                .for_each(|to| *to += &edge);
        }
    }
    let vertices: String = (0..400).map(|vertex| format!("v{vertex} ")).collect();
    let options: String = (0..400).map(|vertex| format!("\nv{vertex}\nv{vertex}{}", at[vertex])).collect();
    let problem: Problem = format!("{vertices}|{edges}{options}").parse().unwrap();
    let mut solver = Solver::new(&problem).with_control(Control::new().with_node_limit(20_000_000));
    solver.count().unwrap();
    assert!(format!("{:?}", solver.stats()).contains("tree decomposition"), "{:?}", solver.stats());
}

#[test]
fn a_problem_that_is_too_wide_or_too_large_is_refused_if_the_method_is_forced() {
    let mut settings = forcing(Method::Decomposition);
    assert!(matches!(solver(&queens(30), &[], &settings).count(), Err(Error::Declined(_))));
    settings.memory = 1 << 20;
    assert_eq!(solver(&dominoes(24, 24, &[], 1), &[], &settings).count(), Err(Stop::Memory.into()));
}

#[test]
fn a_sweep_through_large_layers_gives_the_same_count_with_any_threads_and_memory_and_when_it_is_resumed() {
    let (mut large, mut resumed) = (0, 0);
    for seed in 0..24 {
        let rng = &mut rng(seed);
        let problem = match seed % 8 {
            0 => dominoes(17, 18, &[], seed),
            1 | 2 => colorings(26, 6, 5, rng),
            _ => tree_like(26, 6, 4, rng),
        };
        let mut settings = forcing(Method::Sweep);
        let mut whole = solver(&problem, &[], &settings).with_control(Control::new().with_node_limit(4_000_000));
        let Ok(count) = whole.count() else { continue };
        assert_eq!(solver(&problem, &[], &forcing(Method::Decomposition)).count().unwrap(), count, "seed {seed}");
        let nodes = whole.stats().nodes;
        large += usize::from(nodes > 300_000);
        for (threads, memory) in [(3, 1 << 30), (1, 4 << 20), (2, 4 << 20)] {
            (settings.threads, settings.memory) = (threads, memory);
            let mut worker = solver(&problem, &[], &settings);
            let mut ledger = Ledger::new(&worker, Question::Count);
            for _ in 0..12 {
                worker = solver(&problem, &[], &settings).with_control(Control::new().with_node_limit(nodes / 3 + 99));
                if ledger.run(&mut worker, None).0.is_ok() {
                    assert_eq!(ledger.count(), &count, "seed {seed}");
                    resumed += usize::from(nodes > 300_000);
                    break;
                }
            }
        }
    }
    assert!(large > 4 && resumed > 10, "{large} {resumed}");
}
