//! Latin squares, Langford pairs, matchings and Instant Insanity.

use std::collections::BTreeSet;

use excover::{Control, Cost, Goal, OptionId, Solver, Status};
use excover_puzzles::insanity::{Insanity, Tower};
use excover_puzzles::langford::{Langford, Sequence};
use excover_puzzles::latin::{Latin, Square};
use excover_puzzles::matching::Matching;
use excover_puzzles::{Answer, Puzzle, PuzzleSolver, Which};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{counts, listed, total};

/// The count of the puzzle's problem, with none of the puzzle's help.
fn plain_count(puzzle: &impl Puzzle) -> u64 {
    Solver::new(puzzle.problem()).count().unwrap().try_into().unwrap()
}

fn is_solved_without_search(puzzle: impl Puzzle) -> bool {
    let solver = PuzzleSolver::new(puzzle).with_control(Control::new().with_node_limit(1));
    solver.first().is_ok_and(|answer| answer.is_some_and(|answer| solver.puzzle().check(&answer.solution).is_ok()))
}

#[test]
fn latin_squares_agree_with_oeis() {
    let (a000315, a002860) =
        ([1, 1, 1, 1, 4, 56, 9408, 16_942_080], [1, 1, 2, 12, 576, 161_280, 812_851_200, 61_479_419_904_000]);
    for order in 0..8 {
        let latin = Latin::new(order).unwrap();
        assert_eq!((total(latin.clone().reduced()), total(latin.clone())), (a000315[order], a002860[order]));
        if order < 5 {
            assert_eq!(listed(&PuzzleSolver::new(latin.clone()), Which::All).len() as u64, a002860[order]);
            assert_eq!(plain_count(&latin.reduced()), a000315[order]);
        }
    }
}

#[test]
fn a_partial_square_has_the_completions_that_agree_with_it() {
    let all = listed(&PuzzleSolver::new(Latin::new(4).unwrap()), Which::All);
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for case in 0..200 {
        let given: Vec<Vec<usize>> =
            (0..4).map(|_| (0..4).map(|_| rng.random_range(0..20usize).saturating_sub(15)).collect()).collect();
        let reduced = case % 4 == 0;
        let agrees = |square: &&Square| {
            let in_order = (0..4).all(|line| square.rows[0][line] == line + 1 && square.rows[line][0] == line + 1);
            (in_order || !reduced)
                && square.rows.iter().flatten().zip(given.iter().flatten()).all(|(a, b)| a == b || *b == 0)
        };
        let latin = Latin::partial(&given).unwrap();
        let latin = if reduced { latin.reduced() } else { latin };
        let expected = all.iter().filter(agrees).count();
        assert_eq!(all.iter().filter(|square| latin.check(square).is_ok()).count(), expected);
        assert_eq!((plain_count(&latin), total(latin.clone())), (expected as u64, expected as u64), "{given:?}");
        assert_eq!(listed(&PuzzleSolver::new(latin), Which::All).len(), expected);
    }
}

#[test]
fn a_square_that_cannot_be_completed_says_why() {
    assert_eq!(Latin::read("1.1\n...\n...").unwrap().obstacle().unwrap(), "row 1 has more than one `1`");
    assert_eq!(Latin::read("A.\n.B").unwrap().obstacle().unwrap(), "no symbol fits in row 1, column 2");
    assert!(Latin::new(2).unwrap().check(&Square { rows: vec![vec![1, 2], vec![1, 2]] }).is_err());
}

#[test]
fn random_latin_squares_are_uniform() {
    let mut times = std::collections::BTreeMap::new();
    for answer in PuzzleSolver::new(Latin::new(4).unwrap()).sample(576 * 50).unwrap() {
        *times.entry(answer.solution.rows).or_insert(0.0) += 1.0;
    }
    let chi_square: f64 = times.values().map(|seen: &f64| (seen - 50.0).powi(2) / 50.0).sum();
    assert!(times.len() == 576 && (440.0..710.0).contains(&chi_square), "{chi_square}");
    for order in [0, 1, 6] {
        let mut solver = PuzzleSolver::new(Latin::new(order).unwrap());
        let answer = solver.sample(1).unwrap().remove(0);
        assert_eq!(solver.puzzle().check(&answer.solution), Ok(()));
    }
}

#[test]
fn names_that_look_alike_are_pointed_out() {
    let why = |text| PuzzleSolver::new(Matching::read(text).unwrap()).why_none().unwrap();
    assert_eq!(why("Ann Bob\nBob Cem"), "the number of vertices, 3, is odd");
    assert_eq!(why("Ann Bob\nBob ann."), "the number of vertices, 3, is odd; `Ann` and `ann.` are two vertices");
}

#[test]
fn langford_pairs_agree_with_oeis() {
    for (pairs, classes) in (1..).zip([0, 0, 1, 1, 0, 0, 26, 150, 0, 0, 17_792]) {
        let langford = Langford::new(pairs).unwrap();
        assert_eq!(counts(langford.clone()), (2 * classes, classes));
        if pairs < 10 {
            assert_eq!(plain_count(&langford), 2 * classes);
            assert_eq!(listed(&PuzzleSolver::new(langford), Which::Distinct).len() as u64, classes);
        }
    }
    assert_eq!(counts(Langford::new(0).unwrap()), (1, 1));
    assert!(Langford::new(3).unwrap().check(&Sequence { sequence: vec![3, 1, 2, 1, 2, 3] }).is_err());
}

#[test]
fn large_sequences_and_squares_are_constructed() {
    assert!(
        (3..65).filter(|pairs| pairs % 4 % 3 == 0).all(|pairs| is_solved_without_search(Langford::new(pairs).unwrap()))
    );
    assert!(is_solved_without_search(Latin::new(40).unwrap().reduced()));
}

fn graph(edges: &[[usize; 2]]) -> Matching {
    let names: Vec<[String; 2]> = edges.iter().map(|edge| edge.map(|vertex| vertex.to_string())).collect();
    Matching::new(names.iter().map(|[from, to]| (from.as_str(), to.as_str(), None))).unwrap()
}

/// The perfect matchings of the vertices in a mask.
fn matchings(edges: &[[usize; 2]], vertices: u32) -> u64 {
    let masks = edges.iter().filter(|[from, to]| from != to).map(|[from, to]| 1 << from | 1 << to);
    let fitting = masks.filter(|mask| mask & vertices == *mask && mask & vertices & vertices.wrapping_neg() != 0);
    if vertices == 0 { 1 } else { fitting.map(|mask| matchings(edges, vertices ^ mask)).sum() }
}

#[test]
fn matchings_agree_with_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for case in 0..4000 {
        let size = rng.random_range(2..22);
        let edges: Vec<[usize; 2]> =
            (0..rng.random_range(size..2 * size)).map(|_| [0; 2].map(|_| rng.random_range(0..size))).collect();
        let expected = matchings(&edges, edges.iter().flatten().fold(0, |mask, vertex| mask | 1 << vertex));
        // Augmenting paths decide it, without a search.
        assert_eq!(
            (graph(&edges).obstacle().is_none(), is_solved_without_search(graph(&edges))),
            (expected > 0, expected > 0),
            "{edges:?}"
        );
        if case % 10 == 0 {
            assert_eq!((total(graph(&edges)), plain_count(&graph(&edges))), (expected, expected));
            assert_eq!(listed(&PuzzleSolver::new(graph(&edges)), Which::All).len() as u64, expected);
        }
    }
}

#[test]
fn a_hidden_matching_of_a_large_graph_is_found() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for size in [50, 200, 200, 1000, 20_000] {
        let noise = (0..size).map(|_| [0; 2].map(|_| rng.random_range(0..size)));
        let edges: Vec<[usize; 2]> = noise.chain((0..size / 2).map(|pair| [2 * pair, 2 * pair + 1])).collect();
        assert!(is_solved_without_search(graph(&edges)));
    }
}

#[test]
fn the_best_matchings_are_the_cheapest_of_all() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for _ in 0..200 {
        let size = 2 * rng.random_range(1..6);
        let mut edge = || {
            let [from, to] = [0; 2].map(|_| rng.random_range(0..size).to_string());
            (from, to, Cost::new(rng.random_range(-50..100), 1))
        };
        let edges: Vec<_> = (0..3 * size).map(|_| edge()).collect();
        let graph = Matching::new(edges.iter().map(|(from, to, cost)| (&**from, &**to, Some(*cost)))).unwrap();
        let solver = PuzzleSolver::new(graph.clone());
        let cost = |answer: Result<Answer<_>, _>| graph.problem().total_cost(&answer.unwrap().options);
        let mut costs: Vec<Cost> = solver.solutions(Which::All).map(cost).collect();
        costs.sort();
        costs.truncate(3);
        let optimum = solver.optimizer(Goal::default().with_best(3)).unwrap().run().unwrap();
        assert_eq!(optimum.solutions.iter().map(|found| found.cost).collect::<Vec<_>>(), costs);
        assert_eq!(optimum.status, if costs.is_empty() { Status::Infeasible } else { Status::Optimal });
    }
}

#[test]
fn weights_are_costs() {
    let graph = Matching::read("a b 1.5\nb c 0\nc d -2").unwrap();
    assert_eq!(graph.problem().total_cost(&[OptionId::new(0), OptionId::new(2)]), Cost::new(-5, 1));
    let first = PuzzleSolver::new(graph.clone()).first().unwrap().unwrap().solution;
    assert_eq!(graph.draw(&first).text(), "a b 1.5\nc d -2\n");
    assert!(graph.check(&graph.decode(&[OptionId::new(0)])).is_err());
    assert!(graph.check(&graph.decode(&[OptionId::new(0), OptionId::new(1)])).is_err());
}

/// What a cube can show, by rolling and spinning it.
fn views(cube: [&str; 6]) -> BTreeSet<[String; 4]> {
    let mut reached = BTreeSet::from([cube]);
    for _ in 0..6 {
        for [top, front, right, back, left, bottom] in reached.clone() {
            reached.extend([[top, right, back, left, front, bottom], [front, bottom, right, top, left, back]]);
        }
    }
    reached.iter().map(|faces| [1, 2, 3, 4].map(|face| faces[face].to_string())).collect()
}

#[test]
fn towers_agree_with_brute_force() {
    let mut rng = ChaCha8Rng::seed_from_u64(6);
    for _ in 0..120 {
        let (height, colors) = (rng.random_range(1..4), rng.random_range(1..5));
        let cubes: Vec<[&str; 6]> =
            (0..height).map(|_| [0; 6].map(|_| ["r", "g", "b", "w"][rng.random_range(0..colors)])).collect();
        let mut towers: Vec<Vec<[String; 4]>> = vec![Vec::new()];
        for &cube in &cubes {
            let stacked = views(cube)
                .into_iter()
                .flat_map(|view| towers.iter().map(move |tower| [tower, &[view.clone()][..]].concat()));
            let differs = |tower: &Vec<[String; 4]>| {
                (0..4).all(|side| tower.iter().map(|view| &view[side]).collect::<BTreeSet<_>>().len() == tower.len())
            };
            towers = stacked.filter(differs).collect();
        }
        let turned = |tower: &[[String; 4]], turn: usize| -> Vec<_> {
            tower
                .iter()
                .map(|view| [0, 1, 2, 3].map(|side| view[(turn + side * (1 + turn / 4 * 2)) % 4].clone()))
                .collect()
        };
        let classes: BTreeSet<_> = towers.iter().map(|tower| (0..8).map(|turn| turned(tower, turn)).min()).collect();
        let puzzle = Insanity::new(&cubes).unwrap();
        assert_eq!(counts(puzzle.clone()), (towers.len() as u64, classes.len() as u64), "{cubes:?}");
        assert_eq!(listed(&PuzzleSolver::new(puzzle), Which::Distinct).len(), classes.len());
    }
}

#[test]
fn a_spoilt_tower_is_refused() {
    let puzzle = Insanity::read("aabbab\nbababa").unwrap();
    let refusal = |views: [&str; 2]| {
        let cubes = views.map(|view| [0, 1, 2, 3].map(|side| view[side..=side].to_string())).into();
        puzzle.check(&Tower { cubes }).err().map(|invalid| invalid.0).unwrap_or_default()
    };
    assert_eq!(refusal(["abba", "baaa"]), "the left shows `a` twice");
    assert_eq!(refusal(["aaaa", "bbbb"]), "cube 1 can't show those colours");
}
