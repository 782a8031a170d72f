//! Sets plain backtracking beside dancing links and the kernel, in time and nodes, with uniqueness proved.
//!
//! ```sh
//! cargo run --release --example sudoku_compare -- FILE [PUZZLES]
//! ```
//!
//! It takes up to `PUZZLES` classic 9x9 puzzles (default 100), spread evenly over the file.

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::time::{Duration, Instant};

use excover::{Engine, Vectors};
use excover_puzzles::sudoku::{Grid, Reader, Rules, Solver};

/// The naive method is so slow that it gets only one puzzle in so many.
const NAIVE_STRIDE: usize = 10;

/// What a search found, and how many digits it tried.
#[derive(Clone, Copy, Default)]
struct Tally {
    solutions: u64,
    nodes: u64,
}

/// Fills the first blank with each digit that a scan of its peers allows.
fn naive(rules: &Rules, cells: &mut [u8], tally: &mut Tally) {
    tally.nodes += 1;
    let Some(cell) = cells.iter().position(|&digit| digit == 0) else {
        tally.solutions += 1;
        return;
    };
    for digit in 1..=9 {
        if tally.solutions < 2 && rules.peers(cell).iter().all(|&peer| cells[peer] != digit) {
            cells[cell] = digit;
            naive(rules, cells, tally);
            cells[cell] = 0;
        }
    }
}

fn houses(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

/// Keeps the digits of each house in a word, and fills the blank with the fewest left.
fn bitmask(used: &mut [u16; 27], blanks: &mut [[usize; 3]], tally: &mut Tally) {
    tally.nodes += 1;
    let free = |[row, column, block]: [usize; 3]| !(used[row] | used[column] | used[block]) & 0x1ff;
    let Some(tightest) = (0..blanks.len()).min_by_key(|&blank| free(blanks[blank]).count_ones()) else {
        tally.solutions += 1;
        return;
    };
    blanks.swap(0, tightest);
    let (own, mut digits) = (blanks[0], free(blanks[0]));
    while digits != 0 && tally.solutions < 2 {
        let bit = digits & digits.wrapping_neg();
        digits ^= bit;
        own.iter().for_each(|&house| used[house] ^= bit);
        bitmask(used, &mut blanks[1..], tally);
        own.iter().for_each(|&house| used[house] ^= bit);
    }
}

fn report(method: &str, tallies: &[Tally], elapsed: Duration, slowest: Option<Duration>) {
    let (count, micros) = (tallies.len() as f64, |time: Duration| time.as_secs_f64() * 1e6);
    let nodes = tallies.iter().map(|tally| tally.nodes).sum::<u64>() as f64 / count;
    let solutions: u64 = tallies.iter().map(|tally| tally.solutions).sum();
    let slowest = slowest.map_or(String::new(), |time| format!("{:.1}", micros(time)));
    println!("| {method} | {:.2} | {slowest} | {nodes:.1} | {solutions} |", micros(elapsed) / count);
}

fn one_by_one(method: &str, puzzles: &[Grid], mut solve: impl FnMut(&Grid) -> Tally) {
    let timed = |puzzle| {
        let start = Instant::now();
        (solve(puzzle), start.elapsed())
    };
    let (tallies, times): (Vec<_>, Vec<_>) = puzzles.iter().map(timed).unzip();
    report(method, &tallies, times.iter().sum(), times.into_iter().max());
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = File::open(arguments.next().ok_or("usage: sudoku_compare FILE [PUZZLES]")?)?;
    let wanted: usize = arguments.next().map_or(Ok(100), |text| text.parse())?;
    let all = Reader::new(BufReader::new(file)).with_size(Some(9)).collect::<Result<Vec<_>, _>>()?;
    let puzzles: Vec<_> =
        all.iter().step_by(all.len().div_ceil(wanted.max(1))).map(|entry| entry.grid.clone()).collect();
    let rules = Rules::classic(9)?;

    println!(
        "| Method, {} puzzles | Mean µs | Slowest µs | Mean nodes | Solutions |\n|---|--:|--:|--:|--:|",
        puzzles.len()
    );
    let few: Vec<_> = puzzles.iter().step_by(NAIVE_STRIDE).cloned().collect();
    one_by_one(&format!("naive, on {} of them", few.len()), &few, |puzzle| {
        let mut tally = Tally::default();
        naive(&rules, &mut puzzle.cells().to_vec(), &mut tally);
        tally
    });
    one_by_one("bitmask", &puzzles, |puzzle| {
        let (mut used, mut tally) = ([0; 27], Tally::default());
        puzzle
            .givens()
            .for_each(|given| houses(given.cell).iter().for_each(|&house| used[house] |= 1 << (given.digit - 1)));
        let mut blanks: Vec<_> = (0..81).filter(|&cell| puzzle.cells()[cell] == 0).map(houses).collect();
        bitmask(&mut used, &mut blanks, &mut tally);
        tally
    });
    let mut clashing = puzzles.clone();
    clashing.iter_mut().for_each(|puzzle| [79, 80].into_iter().for_each(|cell| puzzle.set(cell, 1)));
    for (method, engine, puzzles) in [
        ("links", Engine::Links, &puzzles),
        ("links, with a clash added", Engine::Links, &clashing),
        ("bits", Engine::Bits, &puzzles),
        ("kernel, one at a time", Engine::Auto, &puzzles),
    ] {
        let mut solver = Solver::new(rules.clone()).with_engine(engine);
        // The first puzzle pays for building the problem.
        solver.solve(&all[0].grid)?;
        one_by_one(method, puzzles, |puzzle| {
            let answer = solver.solve(puzzle).expect("the size was checked, and there is no limit");
            Tally { solutions: answer.solutions, nodes: answer.nodes }
        });
    }
    for vectors in [Vectors::Portable, Vectors::Avx2, Vectors::Avx512] {
        let (mut solver, mut tallies) = (Solver::new(rules.clone()).with_vectors(vectors), Vec::new());
        // Repeats keep the lanes as full as a long file would.
        let start = Instant::now();
        solver.solve_all(puzzles.iter().cycle().take(20 * puzzles.len()), 2, |answer| {
            tallies.push(Tally { solutions: answer.solutions, nodes: answer.nodes });
        })?;
        report(&format!("kernel, in bulk, at most {vectors:?}"), &tallies[..puzzles.len()], start.elapsed() / 20, None);
    }
    Ok(())
}
