//! The beam search by itself, without a race whose other methods would solve these problems first.

use excover::{Advance, OptionId, Question, Settings, Solver};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::Puzzle;
use crate::pack::Packing;
use crate::planner::bans;

/// The first solution or the reason why it has given up, and its nodes.
fn first(puzzle: &Packing, dead: &[OptionId], settings: Settings, ration: u64) -> (Result<Vec<OptionId>, Error>, u64) {
    let plan = plan(puzzle.problem(), puzzle.cell_layout().unwrap(), &bans(dead));
    let mut solver = Solver::with_settings(puzzle.problem(), settings).with_planner(Arc::new(plan));
    solver.begin(Question::List).unwrap();
    let result = loop {
        match solver.advance(ration) {
            Ok(Advance::Paused) => {}
            Ok(Advance::Solution(options)) => break Ok(options.to_vec()),
            Ok(Advance::Finished(_)) => unreachable!("it proves nothing"),
            Err(error) => break Err(error),
        }
    };
    (result, solver.stats().nodes)
}

/// A small board with gaps and optional cells, and pieces with all sorts of counts. One of them is in two parts.
fn random_puzzle(rng: &mut ChaCha8Rng) -> String {
    let (rows, columns) = *[(4, 5), (2, 9), (5, 3), (1, 70)].choose(rng).unwrap();
    let signs: &[u8] = [&b"#"[..], b"#########.", b"######??."].choose(rng).unwrap();
    let mut row = |_| (0..columns).map(|_| char::from(*signs.choose(rng).unwrap())).collect::<String>();
    let mut text = format!("board = '{}'\n[pieces]\n", (0..rows).map(&mut row).collect::<Vec<_>>().join("/"));
    let shapes = ["#", "##", "#.#", "###", "##/#.", "###/#..", "##/##", "#######"];
    for (index, shape) in shapes.iter().enumerate() {
        let count = ["1", "1", "2", "[0, 1]", "[1, 3]", "'any'"].choose(rng).unwrap();
        if index == 7 || rng.random_bool(0.45) {
            let count = if index == 7 { "'any'" } else { count };
            text += &format!("p{index} = {{ shape = '{shape}', count = {count} }}\n");
        }
    }
    text
}

#[test]
fn it_finds_a_solution_just_if_there_is_one() {
    let mut outcomes = [0; 2];
    for seed in 0..200 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let text = random_puzzle(&mut rng);
        let puzzle = Packing::read(&text).unwrap();
        let dead: Vec<OptionId> = puzzle.problem().options().filter(|_| rng.random_bool(0.1)).collect();
        let mut oracle = Solver::new(puzzle.problem());
        oracle.assume(bans(&dead)).unwrap();
        let is_solvable = oracle.count().unwrap() > BigUint::ZERO;
        match first(&puzzle, &dead, Settings::default(), u64::MAX).0 {
            Ok(options) => {
                assert_eq!(excover::verify(puzzle.problem(), &options), Ok(()), "{text}");
                assert!(options.iter().all(|option| !dead.contains(option)), "{text}");
            }
            Err(error) => assert!(!is_solvable && matches!(error, Error::Declined(_)), "{error}: {text}"),
        }
        outcomes[usize::from(is_solvable)] += 1;
    }
    assert!(outcomes.iter().all(|&times| times > 40), "{outcomes:?}");
}

#[test]
fn it_packs_the_hexominoes_in_few_nodes_however_often_it_pauses() {
    let rows: Vec<String> = (1..=20).map(|row| "#".repeat(row)).collect();
    let puzzle = Packing::read(&format!("board = '{}'\nset = 'hexominoes'", rows.join("/"))).unwrap();
    let [whole, paused] = [u64::MAX, 1000].map(|ration| first(&puzzle, &[], Settings::default(), ration));
    assert_eq!(whole, paused);
    assert_eq!(puzzle.check(&puzzle.decode(&whole.0.unwrap())), Ok(()));
    assert!(whole.1 < 20_000, "{} nodes", whole.1);
}

#[test]
fn it_gives_up_if_its_tables_do_not_fit_in_memory() {
    let puzzle = Packing::read("box = [20, 30]\nset = { name = 'pentominoes', count = 10 }").unwrap();
    let mut settings = Settings::default();
    settings.memory = 1 << 20;
    assert_eq!(first(&puzzle, &[], settings, u64::MAX).0, Err(excover::Stop::Memory.into()));
}
