//! The two forms of the inverse, against the matrices that they stand for and against each other.

use rand::Rng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use super::factors::Factors;
use super::*;
use crate::optimize::program::ProvedBound;
use crate::testing::{dominoes, rng};
use crate::{Decision, OptionId, Vectors};

fn random_column(size: usize, longest: usize, rng: &mut ChaCha8Rng) -> Vec<Term> {
    let length = rng.random_range(1..=longest.min(size));
    let rows = index::sample(rng, size, length);
    rows.iter().map(|row| Term { index: row as u32, times: [1, 1, 1, -1, 2][rng.random_range(0..5)] }).collect()
}

fn solve_column(factors: &mut Factors, column: &[Term], size: usize) -> Vec<f64> {
    let (mut entries, mut values) = (Vec::new(), vec![0.0; size]);
    factors.forward(column.iter().map(|term| (term.index, [term.times.into(), 0.0])), true, &mut entries);
    entries.into_iter().for_each(|(slot, [value, _])| values[slot as usize] = value);
    values
}

#[track_caller]
fn assert_inverts(factors: &mut Factors, columns: &[Vec<Term>], seed: u64) {
    let mut row = Vec::new();
    for (column, slot) in columns.iter().zip(0..) {
        let is_unit = |(own, value): (u32, f64)| (value - f64::from(own == slot)).abs() < 1e-6;
        assert!((0..).zip(solve_column(factors, column, columns.len())).all(is_unit), "seed {seed}");
        factors.backward([(slot, 1.0)].into_iter(), &mut row);
        let mut spread = vec![0.0; columns.len()];
        row.iter().for_each(|&(row, value)| spread[row as usize] = value);
        let product =
            |column: &Vec<Term>| column.iter().map(|term| spread[term.index as usize] * f64::from(term.times)).sum();
        assert!((0..).zip(columns.iter().map(product)).all(is_unit), "seed {seed}");
    }
}

#[test]
fn the_factors_invert_their_basis_after_updates_and_after_undoing_them() {
    let (mut factors, mut updates) = (Factors::default(), 0);
    for seed in 0..200 {
        let rng = &mut rng(seed);
        let (size, longest) = if seed % 4 == 0 { (rng.random_range(60..150), 3) } else { (rng.random_range(1..30), 8) };
        let mut columns: Vec<Vec<Term>> = (0..size).map(|_| random_column(size, longest, rng)).collect();
        let slices: Vec<&[Term]> = columns.iter().map(Vec::as_slice).collect();
        for (slot, row) in factors.invert(&slices, &tableau::RowScales::default(), &Control::new()).unwrap() {
            columns[slot as usize] = vec![Term::once(row)];
        }
        assert_inverts(&mut factors, &columns, seed);
        let mut earlier = (columns.clone(), 0);
        for step in 0..40 {
            let (slot, column) = (rng.random_range(0..size), random_column(size, longest, rng));
            factors.backward([(slot as u32, 1.0)].into_iter(), &mut Vec::new());
            let pivot = solve_column(&mut factors, &column, size)[slot];
            if (0.2..5.0).contains(&pivot.abs()) {
                factors.replace(slot as u32, pivot);
                columns[slot] = column;
                updates += 1;
            }
            if step == 20 {
                earlier = (columns.clone(), factors.update_count());
            }
        }
        assert_inverts(&mut factors, &columns, seed);
        factors.truncate(earlier.1);
        assert_inverts(&mut factors, &earlier.0, seed);
    }
    assert!(updates > 1000, "{updates}");
}

/// The bounds of a board of dominoes with random costs, before and after a probe, and the iterations that they took.
fn bounds_of_board(side: usize, vectors: Vectors) -> ([i128; 3], u64) {
    let (problem, rng, control) = (dominoes(side, side, &[], 0), &mut rng(side as u64), Control::new());
    let costs = problem.options().map(|_| rng.random_range(1..100)).collect();
    let (model, Some(mut domain)) = Model::new(problem.matrix(), costs, &[], std::iter::empty(), vectors) else {
        panic!("it can be tiled")
    };
    let program = Program::new(Program::binding_items(&model, &domain).collect(), Vec::new(), &domain);
    let mut simplex = Simplex::new(&Arc::new(model), program, domain.kept().collect(), &domain);
    let solve = |simplex: &mut Simplex, domain: &Propagator| {
        let mut proof = ProvedBound::default();
        assert_eq!(simplex.solve(u64::MAX, f64::INFINITY, &control), Ending::Optimal);
        simplex.prove(Ending::Optimal, domain, &mut proof).unwrap();
        // The relaxation of a bipartite matching has a whole optimum, which the bound must reach.
        let cost =
            simplex.support().iter().map(|&(option, _)| simplex.model.costs.steps[option as usize]).sum::<i128>();
        assert_eq!(simplex.model.costs.units_at_least(proof.bound), cost);
        proof.bound
    };
    let before = solve(&mut simplex, &domain);
    let (mark, ban) = (domain.trail().len(), [Decision::Ban(OptionId(simplex.support()[side].0))]);
    simplex.start_probing(&domain, &control).unwrap();
    domain.decide(ban).unwrap();
    simplex.probe(&domain, f64::INFINITY);
    simplex.end_probe();
    domain.undo(mark);
    let (iterations, again) = (simplex.iterations(), solve(&mut simplex, &domain));
    assert_eq!(simplex.iterations(), iterations, "the probe is undone");
    domain.decide(ban).unwrap();
    simplex.descend(&domain);
    ([before, again, solve(&mut simplex, &domain)], simplex.iterations())
}

#[test]
fn dense_and_sparse_bases_reach_the_optimum_in_the_same_way_on_every_level_of_vectors() {
    for side in [4, 10, 14, 26] {
        let [portable, avx2, best] =
            [Vectors::Portable, Vectors::Avx2, Vectors::Avx512].map(|own| bounds_of_board(side, own));
        assert_eq!([portable, avx2], [best; 2]);
    }
}
