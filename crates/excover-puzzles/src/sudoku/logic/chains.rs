//! Chains and forcing chains. Each kind has a base rating, and length adds to it.

use super::Technique::{self, *};
use super::board::{MarkedBoard, candidate};
use super::implications::{Implications, Literal, Mode, Power, Trail};
use super::step::{EasiestSteps, Step};
use super::{PathContext, Rating};
use crate::sudoku::sets::{bits, count};

/// The rating of reasoning that takes so many statements: a tenth more past 6, 8, 10, 14, 18, 26, 34, 50 and so on.
fn rating(base: u8, statements: usize) -> u8 {
    let bounds = (2..20).flat_map(|power| [2 + (1 << power), 2 + (3 << (power - 1))]);
    (base + bounds.take_while(|&bound| statements > bound).count() as u8).min(Rating::MAX.0 - 1)
}

fn literals<'a>(board: &'a MarkedBoard, holds: bool) -> impl Iterator<Item = Literal> + 'a {
    board.blank_cells().flat_map(move |cell| bits(board.marks[cell]).map(move |digit| Literal::new(cell, digit, holds)))
}

/// The step with a literal as its placement or its elimination.
fn concluding(literal: Literal, step: Step) -> Step {
    let candidate = candidate(literal.cell(), literal.digit());
    if literal.holds() {
        Step { placement: Some(candidate), ..step }
    } else {
        Step { eliminations: vec![candidate], ..step }
    }
}

/// Chains that show that one of their two ends is true.
pub(super) fn alternating(board: &MarkedBoard, context: &mut PathContext, found: &mut EasiestSteps) {
    let mut implications = Implications::new(board);
    // Each kind, with its base rating as a loop and as an open chain.
    let kinds =
        [(XChain, false, true, 65, Some(66)), (YCycle, true, false, 65, None), (Chain, true, true, 70, Some(70))];
    for (technique, cells, houses, as_loop, as_chain) in kinds {
        let mode = Mode { cells, houses, power: Power::Static, until_contradiction: false };
        for start in literals(board, false) {
            let depth =
                (4..).step_by(2).take(100).find(|&depth| !found.wants(rating(as_loop, depth))).unwrap_or(usize::MAX);
            let trail = implications.follow(start, mode, depth - 2);
            for (index, node) in
                trail.nodes.iter().enumerate().filter(|(_, node)| node.literal.holds() && node.depth >= 4)
            {
                let (end, depth) = (node.literal, usize::from(node.depth));
                let ((a, x), (b, y)) = ((start.cell(), start.digit()), (end.cell(), end.digit()));
                let sees = board.rules.sees(a, b);
                let tenths = match as_chain {
                    _ if x == y && sees => rating(as_loop, depth),
                    Some(base) if x == y && a == b => rating(base, depth),
                    Some(base) if x == y || a == b || sees => rating(base, depth + 2),
                    _ => continue,
                };
                if !found.wants(tenths) {
                    continue;
                }
                let mut step = Step::new(technique, tenths);
                match (a == b, x == y) {
                    (true, true) => step.placement = Some(candidate(a, x)),
                    (true, false) => step.eliminations = board.candidates([a], !(1 << x | 1 << y)),
                    (false, true) => step.eliminations = board.seeing([a, b], x),
                    (false, false) => {
                        step.eliminations = [board.candidates([a], 1 << y), board.candidates([b], 1 << x)].concat()
                    }
                }
                if step.makes_progress() {
                    found.offer(Step { chains: vec![trail.chain(index)], ..step });
                }
            }
        }
    }
    context.work += implications.statements;
}

/// A family of forcing chains.
#[derive(Clone, Copy)]
pub(super) struct Forcing {
    pub technique: Technique,
    pub base: u8,
    pub mode: Mode,
}

impl Forcing {
    pub fn find(self, board: &MarkedBoard, context: &mut PathContext, found: &mut EasiestSteps) {
        let mut implications = Implications::new(board);
        let (power, compares_cases) = (self.mode.power, self.mode.cells && self.mode.power < Power::Nested);
        let mut trails = vec![Trail::default(); if compares_cases { Literal::limit(board) } else { 0 }];
        for assumption in literals(board, true).chain(literals(board, false).filter(|_| power > Power::Static)) {
            // A true assumption never ends in a contradiction, and nested chains are too slow to try on the assumption
            // that a digit is absent.
            let is_true = (usize::from(context.solution.cells()[assumption.cell()]) == assumption.digit() + 1)
                == assumption.holds();
            if !compares_cases && (is_true || (power == Power::Nested && !assumption.holds())) {
                continue;
            }
            if (power >= Power::Patterns || board.size > 9) && context.should_stop() {
                return found.steps.clear();
            }
            let trail = implications.follow(assumption, self.mode, usize::MAX);
            if let Some(ends) = trail.contradiction.filter(|_| power > Power::Static) {
                self.offer(assumption.opposite(), &ends.map(|end| (trail, end)), None, board, found);
            }
            if compares_cases {
                trails[assumption.index()] = trail.clone();
            }
        }
        context.work += implications.statements;
        if !compares_cases {
            return;
        }

        let mut reached = vec![0; Literal::limit(board)];
        let mut compare = |cases: &mut dyn Iterator<Item = Literal>, house: Option<usize>| {
            let cases: Vec<_> = cases.map(|case| &trails[case.index()]).collect();
            self.compare(&cases, house, &mut reached, board, found);
        };
        for cell in board.blank_cells() {
            compare(&mut bits(board.marks[cell]).map(|digit| Literal::new(cell, digit, true)), None);
        }
        for house in board.houses() {
            for digit in (0..board.size).filter(|&digit| count(board.places(house, digit)) > 1) {
                compare(&mut board.cells_for(house, digit).map(|cell| Literal::new(cell, digit, true)), Some(house));
            }
        }
        for literal in literals(board, true).filter(|_| power > Power::Static) {
            compare(&mut [literal, literal.opposite()].into_iter(), None);
        }
    }

    /// Offers what follows in every one of some cases, of which one must be true. `reached` is all 0 before and after.
    fn compare(
        self,
        cases: &[&Trail],
        house: Option<usize>,
        reached: &mut [u32],
        board: &MarkedBoard,
        found: &mut EasiestSteps,
    ) {
        // The low byte counts the cases that reach a literal, and the rest adds up their depths.
        let nodes = || cases.iter().flat_map(|trail| &trail.nodes);
        nodes().for_each(|node| reached[node.literal.index()] += 1 + (u32::from(node.depth) << 8));
        for literal in cases[0].nodes.iter().map(|node| node.literal) {
            let tally = reached[literal.index()] as usize;
            if tally & 255 == cases.len() && found.wants(rating(self.base, tally >> 8)) {
                let end = |trail: &Trail| trail.nodes.iter().position(|node| node.literal == literal).unwrap_or(0);
                let ends: Vec<_> = cases.iter().map(|&trail| (trail, end(trail))).collect();
                self.offer(literal, &ends, house, board, found);
            }
        }
        nodes().for_each(|node| reached[node.literal.index()] = 0);
    }

    fn offer(
        self,
        conclusion: Literal,
        ends: &[(&Trail, usize)],
        house: Option<usize>,
        board: &MarkedBoard,
        found: &mut EasiestSteps,
    ) {
        let tenths = rating(self.base, ends.iter().map(|&(trail, end)| trail.complexity(end)).sum());
        if found.wants(tenths) {
            let chains = ends.iter().map(|&(trail, end)| trail.chain(end)).collect();
            let houses = house.map(|house| board.rules.houses()[house]).into_iter().collect();
            found.offer(concluding(conclusion, Step { chains, houses, ..Step::new(self.technique, tenths) }));
        }
    }
}
