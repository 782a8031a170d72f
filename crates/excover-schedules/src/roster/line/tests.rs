//! The best line against brute force with the checker.

use excover::internal::vector_level;
use excover::{Control, Vectors};
use rand::Rng;

use super::*;
use crate::roster::tests::{Generator, all_lines};

#[test]
fn the_best_line_is_that_of_brute_force() {
    let (mut with_labels, mut folds, mut wide, mut unproved, mut impossible) = (0, 0, 0, 0, 0);
    let (mut scratch, control) = (Scratch::default(), Control::new());
    for seed in 0..120 {
        let mut generator = Generator::new(seed);
        let (days, shifts) = [(7, 2), (6, 3), (11, 1)][seed as usize % 3];
        let ward = generator.ward(1, days, shifts, 7);
        let (lines, random) = (all_lines(&ward, 0), &mut generator.0);
        // With little room the rules stay relaxed, and with the least the labels don't suffice either.
        let (arcs, labels) = [(1 << 16, 1 << 20), (40, 1 << 20), (0, 1 << 20), (0, 0)][seed as usize % 4];
        let level = vector_level([Vectors::Avx512, Vectors::Avx2, Vectors::Portable][random.random_range(0..3)]);
        let room = Room { arcs, entries: 1 << 20, labels };
        let mut solver = LineSolver::new(Constraints::new(&ward, &ward.people[0]), room, level).unwrap();
        let relaxed_at_first = solver.relaxed.len();
        for _ in 0..60 {
            let mut weight = || if random.random_bool(0.04) { BANNED } else { random.random_range(-40..40) };
            let weights: Vec<i64> = (0..days * (shifts + 1)).map(|_| weight()).collect();
            let (scale, is_exact) = (random.random_range(0..12), random.random_bool(0.8));
            let cutoff = if random.random_bool(0.5) { i64::MAX } else { random.random_range(-150..150) };
            let value = |(line, cost): &(Vec<Choice>, i64)| {
                let own =
                    line.iter().enumerate().map(|(day, &choice)| weights[day * (shifts + 1) + usize::from(choice)]);
                own.map(|weight| (weight != BANNED).then_some(weight))
                    .sum::<Option<i64>>()
                    .map(|sum| sum + cost * scale)
            };
            let least = lines.iter().filter_map(value).min();
            let ticks = solver.table.ticks;
            let found = solver.solve(
                &Query { weights: &weights, scale, cutoff, is_exact, lines: 3, control: &control },
                &mut scratch,
            );
            let values: Vec<i64> = (found.lines.iter().map(|line| (line.clone(), solver.cost(line))))
                .inspect(|line| assert!(lines.contains(line), "seed {seed}"))
                .map(|line| value(&line).unwrap())
                .collect();
            assert!(values.is_sorted() && values.iter().all(|&value| value < cutoff), "seed {seed}");
            assert!(least.is_none_or(|least| found.bound.is_some_and(|bound| bound <= least)), "seed {seed}");
            let wanted = least.filter(|&least| least < cutoff);
            let is_proved =
                values.first().copied() == wanted && found.bound.is_none_or(|bound| bound >= wanted.unwrap_or(cutoff));
            assert!(is_proved || !is_exact || labels == 0, "seed {seed}");
            unproved += usize::from(!is_proved);
            impossible += usize::from(found.bound.is_none());
            with_labels += usize::from(found.ticks > ticks + 20_000);
        }
        folds += relaxed_at_first - solver.relaxed.len();
        wide += usize::from(solver.table.entries > 16 * (solver.folded.nodes() + 3));
    }
    let counts = [with_labels, folds, wide, unproved, impossible];
    assert!(counts.iter().zip([300, 10, 10, 10, 100]).all(|(&count, least)| count >= least), "{counts:?}");
}
