//! Every rule, in each way that it is used, against the checker that shares no logic with them.

use std::collections::BTreeSet;

use excover::{Engine, Vectors};
use excover_puzzles::sudoku::{Alphabet, Reader, Rules, Technique, print};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::*;

/// The rules that a file can name.
fn written_kinds() -> &'static [Kind] {
    &Kind::ALL[..Kind::ALL.len() - 3]
}

/// A path of king's moves, which may cross itself or close.
fn walk(size: usize, length: usize, may_repeat: bool, random: &mut ChaCha8Rng) -> Vec<usize> {
    let mut cells = vec![random.random_range(0..size * size)];
    while cells.len() < length {
        let last = cells[cells.len() - 1];
        let is_next = |&cell: &usize| {
            let distance = (cell / size).abs_diff(last / size).max((cell % size).abs_diff(last % size));
            distance == 1 && (may_repeat || !cells.contains(&cell))
        };
        match (0..size * size).filter(is_next).collect::<Vec<_>>().choose(random) {
            Some(&next) => cells.push(next),
            None => break,
        }
    }
    cells
}

/// A constraint with random cells and numbers. It may make no sense.
fn any_constraint(kind: Kind, size: usize, random: &mut ChaCha8Rng) -> Constraint {
    let (length, at) = (random.random_range(2..=size.min(7)), random.random_range(0..size));
    let corner = random.random_range(0..size - 1) * size + random.random_range(0..size - 1);
    let digits: Vec<_> = (0..length.min(4)).map(|_| random.random_range(1..=size)).collect();
    let small = random.random_ratio(1, 3).then(|| random.random_range(1..=3));
    let mut line: Vec<_> = match (kind, random.random()) {
        (Kind::LittleKiller, true) => (0..=at).map(|row| row * size + at - row).collect(),
        (Kind::LittleKiller, false) => (0..size - at).map(|row| row * size + at + row).collect(),
        (_, true) => (0..size).map(|place| at * size + place).collect(),
        (_, false) => (0..size).map(|place| place * size + at).collect(),
    };
    if random.random() {
        line.reverse();
    }
    let (path, other) = (walk(size, length, random.random_ratio(1, 4), random), walk(size, length, false, random));
    let (sum, pair) = (
        random.random_range(0..=line.len().max(length) * size * 2 / 3),
        [corner, corner + *[1, size].choose(random).unwrap()],
    );
    let on = |cells: &[usize]| Constraint::new(kind, cells.iter().copied());
    match kind {
        Kind::Cage => on(&path).with_values(random.random_ratio(5, 6).then_some(sum)),
        Kind::CageWithRepeats => on(&path).with_values([sum]),
        Kind::LittleKiller | Kind::Sandwich | Kind::XSum => on(&line).with_values([sum]),
        Kind::Skyscraper => on(&line).with_values([digits[0]]),
        Kind::Arrow => {
            let mut circle = path[..1 + usize::from(path.len() > 4)].to_vec();
            circle.sort_unstable();
            on(&path.iter().copied().filter(|cell| !circle.contains(cell)).collect::<Vec<_>>()).with_partners(circle)
        }
        Kind::Whisper => on(&path).with_values(small),
        Kind::WhiteDot | Kind::BlackDot => on(&pair).with_values(small),
        Kind::X | Kind::V => on(&pair),
        Kind::Odd | Kind::Even | Kind::Minimum | Kind::Maximum | Kind::RowIndexer | Kind::ColumnIndexer => {
            on(&path[..1])
        }
        Kind::Quadruple => on(&[corner, corner + 1, corner + size, corner + size + 1]).with_values(digits),
        Kind::Candidates => on(&path[..1]).with_values(digits),
        Kind::Clone => on(&path[..2]).with_partners(other[..2].iter().copied()),
        _ => on(&path),
    }
}

/// A constraint that a solved grid obeys, if one turns up.
fn planted(kind: Kind, solution: &Grid, random: &mut ChaCha8Rng) -> Option<Constraint> {
    let holds = |constraint: &Constraint| with(vec![constraint.clone()]).is_solved_by(solution);
    // A short line of these kinds says nothing, and then holds for the next digits too.
    let shifted: Vec<_> = solution.cells().iter().map(|digit| digit % solution.size() as u8 + 1).collect();
    let is_empty = |constraint: &Constraint| {
        [Kind::RegionSumLine, Kind::Zipper, Kind::Between].contains(&kind)
            && with(vec![constraint.clone()]).is_solved_by(&Grid::from_cells(&shifted).unwrap())
    };
    (0..300)
        .map(|_| any_constraint(kind, solution.size(), random))
        .find(|constraint| holds(constraint) && !is_empty(constraint))
}

fn with(constraints: Vec<Constraint>) -> Variant {
    Variant { constraints, ..Variant::default() }
}

/// Checks every way of searching against the classic solutions of the puzzle that the checker accepts. Returns how many
/// those are.
fn check(variant: &Variant, puzzle: &Grid, classic_solutions: &[Grid]) -> usize {
    let expected: BTreeSet<_> = classic_solutions.iter().filter(|grid| variant.is_solved_by(grid)).cloned().collect();
    let (own, context) = (solver(variant, puzzle.size()), variant.to_toml(puzzle));
    let mut candidates = vec![0; puzzle.cells().len()];
    expected.iter().flat_map(Grid::givens).for_each(|placed| candidates[placed.cell] |= 1 << (placed.digit - 1));
    for mut solver in [own.clone(), own.clone().with_vectors(Vectors::Portable), own.clone().with_engine(Engine::Links)]
    {
        let mut listed: Vec<_> = solver.solutions(puzzle).unwrap().map(Result::unwrap).collect();
        listed.sort();
        assert!(listed.iter().eq(&expected), "{} solutions, not {}, of\n{context}", listed.len(), expected.len());
        if solver.propagates() || puzzle.size() == 4 {
            assert_eq!(solver.candidates(puzzle).unwrap(), candidates, "{context}");
        }
    }
    let exported = own.rules().problem(puzzle).unwrap();
    assert_eq!(excover::Solver::new(&exported).count().unwrap(), expected.len().into(), "{context}");
    for grid in classic_solutions.iter().take(8) {
        assert_eq!(own.rules().clashes(grid).unwrap().is_empty(), expected.contains(grid), "{grid} under\n{context}");
    }
    expected.len()
}

/// A solved grid, some of its cells, and the 10 to 60 classic solutions of those.
fn loose_puzzle(size: usize, random: &mut ChaCha8Rng) -> (Grid, Grid, Vec<Grid>) {
    let request = Request { seed: random.random(), clues: Some(size * size - 1..=size * size), ..Request::default() };
    let (solution, mut solver) = (generate(classic(size), &request, 1).remove(0).solution, classic(size));
    let (mut puzzle, mut cells) = (solution.clone(), (0..size * size).collect::<Vec<_>>());
    cells.shuffle(random);
    for cell in cells {
        puzzle.set(cell, 0);
        let count = solver.count(&puzzle, Some(61)).unwrap();
        if count > 60u32.into() {
            puzzle.set(cell, solution.cells()[cell]);
        } else if count >= 30u32.into() {
            break;
        }
    }
    let all = solver.with_engine(Engine::Links).solutions(&puzzle).unwrap().map(Result::unwrap).collect();
    (solution, puzzle, all)
}

#[test]
fn each_rule_leaves_the_solutions_that_the_checker_accepts() {
    let mut random = random(17);
    let puzzles = [4, 4, 6, 6, 8, 9, 9, 9, 10].map(|size| loose_puzzle(size, &mut random));
    for &kind in written_kinds() {
        let mut telling = 0;
        for (solution, puzzle, all) in &puzzles {
            let mut constraints: Vec<_> = (0..2).filter_map(|_| planted(kind, solution, &mut random)).collect();
            telling += usize::from((1..all.len()).contains(&check(&with(constraints.clone()), puzzle, all)));
            constraints.splice(0..constraints.len().min(1), [any_constraint(kind, puzzle.size(), &mut random)]);
            if with(constraints.clone()).rules(puzzle.size()).is_ok() {
                check(&with(constraints), puzzle, all);
            }
        }
        assert!(telling >= 2, "{kind:?} ruled out some solutions but not all only {telling} times");
    }
}

#[test]
fn rules_mix_and_survive_every_format() {
    let (mut random, mut links) = (random(18), 0);
    for size in [4, 6, 6, 9].into_iter().cycle().take(32) {
        let (solution, puzzle, all) = loose_puzzle(size, &mut random);
        let kinds: Vec<_> = written_kinds().choose_multiple(&mut random, 5).copied().collect();
        let variant = with(kinds.into_iter().filter_map(|kind| planted(kind, &solution, &mut random)).collect());
        assert!(check(&variant, &puzzle, &all) > 0);

        let obeying = |variant: &Variant| all.iter().map(|grid| variant.is_solved_by(grid)).collect::<Vec<_>>();
        let (from_toml, givens) = Variant::from_toml(&variant.to_toml(&puzzle)).unwrap();
        assert_eq!(
            (obeying(&from_toml), givens.map_or(Grid::empty(size).unwrap(), |entry| entry.grid)),
            (obeying(&variant), puzzle.clone())
        );
        if variant.constraints.iter().any(|constraint| constraint.kind == Kind::CageWithRepeats) {
            assert!(variant.to_link(&puzzle).unwrap_err().to_string().contains("cage with repeats"));
            continue;
        }
        for text in [variant.to_link(&puzzle).unwrap(), variant.to_f_puzzles(&puzzle).unwrap()] {
            let entry = Reader::new(text.as_bytes()).only().unwrap();
            let own = entry.variant.unwrap();
            assert_eq!(
                (obeying(&own), &entry.grid, &own.about.notes[..]),
                (obeying(&variant), &puzzle, &[][..]),
                "{text}"
            );
            assert_eq!(own.constraints.len(), variant.constraints.len());
            links += 1;
        }
    }
    assert!(links > 30);
}

#[test]
fn sums_of_houses_lose_no_solution() {
    let mut random = random(19);
    for size in [6, 9, 9, 9].into_iter().cycle().take(12) {
        let (solution, puzzle, all) = loose_puzzle(size, &mut random);
        let request = Request { seed: random.random(), killer: true, ..Request::default() };
        let mut cages = generate(classic(size), &request, 1).remove(0).variant.unwrap().constraints.clone();
        // Cages that other solutions obey too leave the search much to do.
        for cage in &mut cages {
            cage.values = vec![cage.cells.iter().map(|&cell| usize::from(solution.cells()[cell])).sum()];
            if !with(vec![cage.clone()]).is_solved_by(&solution) {
                cage.kind = Kind::CageWithRepeats;
            }
        }
        cages.retain(|cage| {
            all.iter().filter(|grid| with(vec![cage.clone()]).is_solved_by(grid)).count() > all.len() / 2
        });
        cages.extend(planted(Kind::Arrow, &solution, &mut random));
        assert!(check(&with(cages.clone()), &puzzle, &all) > 0);

        let (mut own, sparse) = (solver(&with(cages), size), sample(&puzzle, size * size * 3 / 4, &mut random));
        let by_cover = own.clone().with_engine(Engine::Links).count(&sparse, Some(300)).unwrap();
        assert_eq!(own.count(&sparse, Some(300)).unwrap(), by_cover);
    }
}

#[test]
fn switches_leave_the_solutions_that_the_checker_accepts() {
    use excover::Choice;
    let (mut random, blank) = (random(20), Grid::empty(4).unwrap());
    let all: Vec<_> = classic(4).solutions(&blank).unwrap().map(Result::unwrap).collect();
    for (word, switch, _) in excover_puzzles::sudoku::Switch::CHOICES.iter().filter(|(word, ..)| *word != "samurai") {
        let mut variant = Variant::default();
        switch.turn_on(&mut variant);
        assert!(check(&variant, &blank, &all) < all.len(), "{word}");
    }
    // With every mark given, the negative rules hold for the grid that the marks came from.
    for size in [4, 6, 9] {
        let (solution, puzzle, all) = loose_puzzle(size, &mut random);
        let pairs = (0..size * size).flat_map(|cell| [[cell, cell + 1], [cell, cell + size]]);
        let marks = pairs.flat_map(|pair| {
            [Kind::WhiteDot, Kind::BlackDot, Kind::X, Kind::V].map(|kind| Constraint::new(kind, pair))
        });
        let marks = marks.filter(|mark| with(vec![mark.clone()]).is_solved_by(&solution)).collect();
        let variant = Variant { non_consecutive: true, negative_ratio: true, negative_xv: true, ..with(marks) };
        assert!(check(&variant, &puzzle, &all) > 0);
    }
}

#[test]
fn overlapping_grids_share_their_boxes() {
    let mut random = random(21);
    let twins = Variant { size: Some(4), grids: vec![(0, 0), (2, 2)], ..Variant::default() };
    assert_eq!(solver(&twins, 6).count(&Grid::empty(6).unwrap(), None).unwrap(), (288u32 * 12).into());
    let samurai = Variant { samurai: true, diagonal: true, ..Variant::default() };
    let new = generate(solver(&samurai, 21), &Request { clues: Some(150..=150), ..Request::default() }, 1).remove(0);
    assert!(samurai.is_solved_by(&new.solution) && new.solution.clues() == 369);
    let (mut own, sparse) = (solver(&samurai, 21), sample(&new.puzzle, 400, &mut random));
    assert_eq!(own.count(&sparse, Some(50)), own.clone().with_engine(Engine::Links).count(&sparse, Some(50)));
    let steps = own.path(&new.puzzle).unwrap();
    assert!(steps[0].explain(own.rules(), Alphabet::Digits).contains("of grid"));
    let mut in_gap = new.puzzle;
    in_gap.set(9, 1);
    assert!(own.solve(&in_gap).unwrap_err().to_string().contains("r1c10 holds a digit, but is in none of the grids"));
}

#[test]
fn hints_use_each_rule_and_keep_the_solution() {
    let mut random = random(22);
    for &kind in written_kinds() {
        let (solution, ..) = loose_puzzle(6, &mut random);
        let variant = with((0..5).filter_map(|_| planted(kind, &solution, &mut random)).collect());
        let mut solver = solver(&variant, 6);
        let mut uses = 0;
        for new in generate(solver.clone(), &Request { patience: 100_000_000, ..Request::default() }, 3) {
            for step in solver.path(&new.puzzle).unwrap() {
                let is_true = |candidate: &excover_puzzles::sudoku::Candidate| {
                    new.solution.cells()[candidate.cell] == candidate.digit
                };
                assert!(
                    step.placement.iter().all(is_true) && !step.eliminations.iter().any(is_true),
                    "{kind:?} {step:?}"
                );
                if step.technique == Technique::Constraint {
                    assert!(step.explain(solver.rules(), Alphabet::Digits).contains(kind.name()));
                }
                uses += usize::from(step.constraint.is_some());
            }
        }
        // These only take candidates from a cell or keep cells apart, which the pencil marks show from the start.
        assert_eq!(uses == 0, [Kind::Odd, Kind::Even, Kind::Candidates, Kind::ExtraRegion].contains(&kind), "{kind:?}");
    }
}

#[test]
fn each_rule_is_drawn_in_its_own_way_and_put_in_words() {
    let mut random = random(23);
    let (solution, ..) = loose_puzzle(9, &mut random);
    let drawn = |rules: &Rules| {
        let exhibit = print::Exhibit {
            rules,
            puzzle: Grid::empty(9).unwrap(),
            solution: None,
            level: None,
            alphabet: Alphabet::Digits,
        };
        print::svg(&[exhibit], None).unwrap().lines().count()
    };
    let (plain, mut sentences) = (drawn(&Rules::classic(9).unwrap()), BTreeSet::new());
    for &kind in written_kinds() {
        let rules = with(vec![planted(kind, &solution, &mut random).unwrap()]).rules(9).unwrap();
        let words = rules.instructions(Alphabet::Digits);
        // A sentence takes two lines at most.
        assert!(drawn(&rules) > plain + 1 + words[1].len().div_ceil(85), "{kind:?}");
        assert!(sentences.insert(words[1].clone()));
    }
}

#[test]
fn rules_without_a_grid_are_refuted_in_few_nodes() {
    let (blank, limit) = (Grid::empty(9).unwrap(), excover::Control::new().with_node_limit(20_000));
    let crowded = Variant { anti_knight: true, windoku: true, diagonal: true, ..Variant::default() };
    // The sums of these cages are one more than that of the grid.
    let rows = (0..81).collect::<Vec<_>>();
    let mistyped = with(
        rows.chunks(27)
            .map(|cells| {
                Constraint::new(Kind::CageWithRepeats, cells.iter().map(|cell| cell * 7 % 81))
                    .with_values([135 + cells[0] / 54])
            })
            .collect(),
    );
    for variant in [crowded, mistyped] {
        assert_eq!(solver(&variant, 9).with_control(limit.clone()).solutions(&blank).unwrap().next(), None);
    }
}
