//! Everything that follows from one assumption, nearest first, with the reason for each statement.

use std::collections::VecDeque;

use super::Technique;
use super::board::{MarkedBoard, candidate, cell_and_digit};
use super::step::{EasiestSteps, Inference, Step};
use super::{basics, constraints};
use crate::sudoku::sets::{bits, count, lowest};

/// The statement that a cell holds a digit, or that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u16);

impl Literal {
    pub fn new(cell: usize, digit: usize, holds: bool) -> Self {
        Self((cell << 6 | digit << 1 | usize::from(holds)) as u16)
    }

    pub fn cell(self) -> usize {
        self.index() >> 6
    }

    pub fn digit(self) -> usize {
        self.index() >> 1 & 31
    }

    pub fn holds(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// One more than the greatest index on a board.
    pub fn limit(board: &MarkedBoard) -> usize {
        board.marks.len() << 6
    }

    pub fn inference(self) -> Inference {
        Inference { candidate: candidate(self.cell(), self.digit()), holds: self.holds() }
    }
}

/// What may be used to go from one statement to the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Power {
    /// Only the links that the board has as it stands.
    Static,
    /// Also singles that arise on the way.
    Dynamic,
    /// Also locked candidates, pairs, X-wings and the direct deductions of constraints that arise on the way.
    Patterns,
    /// Also further assumptions that end in a contradiction.
    Nested,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// Whether a digit in a cell rules out the cell's other candidates, and a cell's last candidate is placed.
    pub cells: bool,
    /// Whether a digit is placed when it has one place left in a house.
    pub houses: bool,
    pub power: Power,
    /// Whether to stop at the first contradiction.
    pub until_contradiction: bool,
}

impl Mode {
    pub const fn full(power: Power) -> Self {
        Self { cells: true, houses: true, power, until_contradiction: true }
    }
}

/// Where a digit was found to be the last one left.
#[derive(Clone, Copy)]
enum Source {
    Nowhere,
    Cell,
    House(u16),
}

#[derive(Clone, Copy)]
pub(super) struct TrailNode {
    pub literal: Literal,
    /// The number of statements on the longest path from the assumption to here, both included.
    pub depth: u16,
    /// How many statements this one counts as: 1, and those of a chain nested in it.
    weight: u16,
    source: Source,
    /// Where its reasons end in [`Trail::reasons`]. They start where those of the node before end.
    reasons_end: u32,
}

/// The statements that follow from the first, in the order they were found.
#[derive(Clone, Default)]
pub(super) struct Trail {
    pub nodes: Vec<TrailNode>,
    reasons: Vec<u16>,
    /// Two nodes that contradict each other.
    pub contradiction: Option<[usize; 2]>,
}

impl Trail {
    /// The nodes from which the targets follow, the targets included, in order.
    pub fn support(&self, targets: &[usize]) -> Vec<usize> {
        let mut needed = vec![false; targets.iter().max().map_or(0, |last| last + 1)];
        targets.iter().for_each(|&target| needed[target] = true);
        let mut support = Vec::new();
        for node in (0..needed.len()).rev() {
            if needed[node] {
                support.push(node);
                let start = node.checked_sub(1).map_or(0, |before| self.nodes[before].reasons_end as usize);
                let reasons = &self.reasons[start..self.nodes[node].reasons_end as usize];
                reasons.iter().for_each(|&reason| needed[usize::from(reason)] = true);
            }
        }
        support.reverse();
        support
    }

    /// How many statements it takes to reach a node.
    pub fn complexity(&self, target: usize) -> usize {
        self.support(&[target]).into_iter().map(|node| usize::from(self.nodes[node].weight)).sum()
    }

    pub fn chain(&self, target: usize) -> Vec<Inference> {
        self.support(&[target]).into_iter().map(|node| self.nodes[node].literal.inference()).collect()
    }
}

/// Follows assumptions on one board.
pub(super) struct Implications<'a> {
    start: &'a MarkedBoard<'a>,
    /// The marks without those that the trail has ruled out. Between two assumptions they equal `start`.
    work: MarkedBoard<'a>,
    pub trail: Trail,
    /// For each literal, one more than its place in the trail, or 0.
    positions: Vec<u16>,
    /// The nodes of the denials that have not been followed yet. A *denial* says that a cell does not hold a digit.
    pending: VecDeque<usize>,
    /// The statements made so far, as a measure of work.
    pub statements: u64,
}

/// The statements that a cell holds none of some digits.
fn cell_denials(cell: usize, digits: u32) -> impl Iterator<Item = Literal> {
    bits(digits).map(move |digit| Literal::new(cell, digit, false))
}

/// The statements that a digit is at none of some places of a house.
fn house_denials(board: &MarkedBoard, house: usize, places: u32, digit: usize) -> impl Iterator<Item = Literal> {
    board.cells(house, places).map(move |cell| Literal::new(cell, digit, false))
}

impl<'a> Implications<'a> {
    pub fn new(start: &'a MarkedBoard<'a>) -> Self {
        let positions = vec![0; Literal::limit(start)];
        Self { start, work: start.clone(), trail: Trail::default(), positions, pending: VecDeque::new(), statements: 0 }
    }

    /// Makes the trail of an assumption, following no node deeper than `depth`.
    pub fn follow(&mut self, assumption: Literal, mode: Mode, depth: usize) -> &Trail {
        self.trail.nodes.clear();
        self.trail.reasons.clear();
        self.trail.contradiction = None;
        self.pending.clear();
        self.state(assumption, Source::Nowhere, 1, [], mode);
        loop {
            while !self.is_over(mode)
                && let Some(node) = self.pending.pop_front()
            {
                if usize::from(self.trail.nodes[node].depth) < depth {
                    self.follow_denial(node, mode);
                }
            }
            if self.is_over(mode) || mode.power < Power::Patterns {
                break;
            }
            self.use_patterns(mode);
            if self.pending.is_empty() && mode.power == Power::Nested {
                self.use_inner_chains(mode);
            }
            if self.pending.is_empty() {
                break;
            }
        }
        for &TrailNode { literal, .. } in &self.trail.nodes {
            self.positions[literal.index()] = 0;
            if mode.power > Power::Static && !literal.holds() {
                self.work.restore(literal.cell(), literal.digit());
            }
        }
        self.statements += self.trail.nodes.len() as u64;
        &self.trail
    }

    fn is_over(&self, mode: Mode) -> bool {
        mode.until_contradiction && self.trail.contradiction.is_some()
    }

    /// Adds a statement that follows from `reasons`, unless it is known. A placement is followed at once.
    fn state(
        &mut self,
        literal: Literal,
        source: Source,
        weight: usize,
        reasons: impl IntoIterator<Item = Literal>,
        mode: Mode,
    ) {
        if self.positions[literal.index()] != 0 || self.is_over(mode) {
            return;
        }
        let (node, mut depth) = (self.trail.nodes.len(), 0);
        for reason in reasons.into_iter().filter_map(|reason| self.positions[reason.index()].checked_sub(1)) {
            depth = depth.max(self.trail.nodes[usize::from(reason)].depth);
            self.trail.reasons.push(reason);
        }
        let (weight, reasons_end) = (weight.min(u16::MAX.into()) as u16, self.trail.reasons.len() as u32);
        self.trail.nodes.push(TrailNode { literal, depth: depth + 1, weight, source, reasons_end });
        self.positions[literal.index()] = node as u16 + 1;
        if let Some(other) = self.positions[literal.opposite().index()].checked_sub(1) {
            self.trail.contradiction.get_or_insert([other.into(), node]);
        }
        if !literal.holds() {
            return self.pending.push_back(node);
        }
        let (cell, digit) = (literal.cell(), literal.digit());
        if mode.cells {
            for denial in cell_denials(cell, self.work.marks[cell] & !(1 << digit)) {
                self.deny(denial, literal, mode);
            }
        }
        for &peer in self.start.rules.peers(cell) {
            if self.work.has(peer, digit) {
                self.deny(Literal::new(peer, digit, false), literal, mode);
            }
        }
    }

    fn deny(&mut self, literal: Literal, reason: Literal, mode: Mode) {
        self.state(literal, Source::Nowhere, 1, [reason], mode);
    }

    /// Places whatever a denial leaves as the last candidate in its cell or in a house.
    fn follow_denial(&mut self, node: usize, mode: Mode) {
        let (start, literal) = (self.start, self.trail.nodes[node].literal);
        let (cell, digit) = (literal.cell(), literal.digit());
        if mode.power > Power::Static {
            self.work.remove(cell, digit);
        }
        let left = self.work.marks[cell] & !(1 << digit);
        if mode.cells && left.is_power_of_two() {
            let reasons = cell_denials(cell, start.marks[cell] & !left);
            self.state(Literal::new(cell, lowest(left), true), Source::Cell, 1, reasons, mode);
        }
        for &(house, place) in start.rules.layout.houses_of[cell].iter().filter(|_| mode.houses) {
            let left = self.work.places(house, digit) & !(1 << place);
            if left.is_power_of_two() {
                let reasons = house_denials(start, house, start.places(house, digit) & !left, digit);
                let last = Literal::new(start.rules.layout.house_cells[house][lowest(left)], digit, true);
                self.state(last, Source::House(house as u16), 1, reasons, mode);
            }
        }
    }

    /// States the eliminations of the easiest pattern that has arisen.
    fn use_patterns(&mut self, mode: Mode) {
        let finders: [fn(&MarkedBoard, &mut EasiestSteps); 5] = [
            constraints::direct,
            basics::locked,
            |board, found| basics::hidden_subsets(board, 2, found),
            |board, found| basics::naked_subsets(board, 2, found),
            |board, found| basics::fish(board, 2, found),
        ];
        let mut found = EasiestSteps::default();
        for find in finders {
            self.statements += self.work.marks.len() as u64;
            find(&self.work, &mut found);
            if !found.steps.is_empty() {
                break;
            }
        }
        for step in found.steps {
            let reasons = self.reasons_for(&step);
            for (cell, digit) in step.eliminations.into_iter().map(cell_and_digit) {
                self.state(Literal::new(cell, digit, false), Source::Nowhere, 1, reasons.iter().copied(), mode);
            }
        }
    }

    /// The denials without which a pattern would not be there.
    fn reasons_for(&self, step: &Step) -> Vec<Literal> {
        let rules = self.start.rules;
        let (cells, digits): (Vec<usize>, u32) = match step.technique {
            Technique::NakedPair | Technique::CageSum | Technique::Constraint => {
                let in_cage = step.eliminations.iter().filter(|_| step.houses.is_empty());
                (step.pattern.iter().chain(in_cage).map(|candidate| candidate.cell).collect(), u32::MAX)
            }
            _ => {
                let bases = &step.houses[..step.houses.len().div_ceil(2)];
                let digits = step.pattern.iter().fold(0, |set, candidate| set | 1 << (candidate.digit - 1));
                (bases.iter().flat_map(|&house| rules.cells_of(house)).copied().collect(), digits)
            }
        };
        let gone = |cell: usize| cell_denials(cell, self.start.marks[cell] & !self.work.marks[cell] & digits);
        cells.into_iter().flat_map(gone).collect()
    }

    /// Rules out the candidates that most quickly end in a contradiction of their own.
    fn use_inner_chains(&mut self, mode: Mode) {
        let (start, board) = (self.start, self.work.clone());
        let mut inner = Implications::new(&board);
        let mut denials = Vec::new();
        for cell in (0..board.marks.len()).filter(|&cell| count(board.marks[cell]) > 1) {
            for digit in bits(board.marks[cell]) {
                let trail = inner.follow(Literal::new(cell, digit, true), Mode::full(Power::Dynamic), usize::MAX);
                let Some(ends) = trail.contradiction else { continue };
                let (support, mut reasons) = (trail.support(&ends), Vec::new());
                for TrailNode { literal, source, .. } in support.iter().map(|&node| trail.nodes[node]) {
                    let (cell, digit) = (literal.cell(), literal.digit());
                    match source {
                        Source::Nowhere => {}
                        Source::Cell => reasons.extend(cell_denials(cell, start.marks[cell] & !board.marks[cell])),
                        Source::House(house) => {
                            let gone = start.places(house.into(), digit) & !board.places(house.into(), digit);
                            reasons.extend(house_denials(start, house.into(), gone, digit));
                        }
                    }
                }
                denials.push((support.len(), Literal::new(cell, digit, false), reasons));
            }
        }
        self.statements += inner.statements;
        denials.sort_by_cached_key(|&(weight, ..)| weight as u64);
        let shortest = denials.first().map_or(0, |&(weight, ..)| weight);
        for (weight, literal, reasons) in denials.into_iter().take_while(|&(weight, ..)| weight <= 2 * shortest) {
            self.state(literal, Source::Nowhere, weight + 1, reasons, mode);
        }
    }
}
