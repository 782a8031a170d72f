//! New jigsaw regions, and new killer cages.

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::fill::{self, below};
use crate::sudoku::kernel::{Goal, Job};
use crate::sudoku::layout::{Layout, SIDES};
use crate::sudoku::{Constraint, Error, Grid, Kind, Level, Rating, Solver, Variant};

/// The work of making the rules and the filters of a puzzle, for each of its cells.
const SETUP_WORK: u64 = 400;
/// The nodes that one search may take, for each cell. A longer search costs more than trying other cages or regions.
const NODES_PER_CELL: u64 = 12;

fn neighbors(layout: &Layout, cell: usize) -> impl Iterator<Item = usize> {
    SIDES.into_iter().filter_map(move |side| layout.neighbor(cell, side))
}

/// The cells with the label of `start` that can be reached from it.
fn reach(layout: &Layout, labels: &[usize], start: usize) -> Vec<usize> {
    let (mut reached, mut next) = (vec![start], 0);
    while let Some(&cell) = reached.get(next) {
        next += 1;
        for other in neighbors(layout, cell) {
            if labels[other] == labels[start] && !reached.contains(&other) {
                reached.push(other);
            }
        }
    }
    reached
}

/// A solver for the rules of `base` with new regions, and a solved grid unless none was found.
///
/// Regions that touch swap cells at random. Some layouts have no solved grid, or none that is quick to find. Then only
/// cells with the same digit in a known grid are swapped, which keeps that grid solved but gives less variety.
pub(super) fn jigsaw(base: &Solver, random: &mut ChaCha8Rng, work: &mut u64) -> Result<(Solver, Option<Grid>), Error> {
    let (rules, size) = (base.rules(), base.rules().size());
    // Without boxes to start from, the rows are the first regions.
    let mut labels: Vec<_> = (0..size * size).map(|cell| rules.region_of(cell).unwrap_or(cell / size)).collect();
    if labels.iter().any(|&label| labels.iter().filter(|&&other| other == label).count() != size) {
        labels = (0..size * size).map(|cell| cell / size).collect();
    }
    let known = rules
        .boxes()
        .filter(|_| size > 9 && rules.is_classic())
        .map(|shape| fill::solved_by_swaps(rules, shape, random));
    for _ in 0..20 * size * size {
        let a = below(size * size, random);
        let Some(beside) =
            rules.layout.neighbor(a, SIDES[below(4, random)]).filter(|&beside| labels[beside] != labels[a])
        else {
            continue;
        };
        let has_same_digit = |b: usize| known.as_ref().is_none_or(|grid| grid.cells()[a] == grid.cells()[b]);
        let touches = |b: usize| neighbors(&rules.layout, b).any(|other| other != a && labels[other] == labels[a]);
        let partners: Vec<_> =
            reach(&rules.layout, &labels, beside).into_iter().filter(|&b| has_same_digit(b) && touches(b)).collect();
        let Some(&b) = partners.get(below(partners.len().max(1), random)) else { continue };
        labels.swap(a, b);
        if [a, b].iter().any(|&cell| reach(&rules.layout, &labels, cell).len() != size) {
            labels.swap(a, b);
        }
    }
    let regions = Some(labels.into_iter().map(Variant::region_label).collect());
    let mut solver =
        base.for_rules(Variant { size: Some(size), boxes: None, regions, ..rules.variant().clone() }.rules(size)?);
    *work += 4 * SETUP_WORK * (size * size) as u64;
    let mut solution = known;
    if solution.is_none() {
        let start = fill::random_clues(solver.rules(), size / 2, random);
        let goal = Goal { solutions: 1, budget: NODES_PER_CELL * (size * size) as u64 };
        solver.search(&[Job::plain(&start)], goal, &mut |answer, spent| {
            *work += spent;
            solution = answer.solution;
        })?;
    }
    let solution = solution.map(|grid| fill::shuffled(solver.rules(), &grid, random));
    Ok((solver, solution))
}

/// Cages that cover a solved grid, as a label for each cell.
struct Cages<'a> {
    layout: &'a Layout,
    solution: &'a Grid,
    labels: Vec<usize>,
    next_label: usize,
    /// The sizes from which each new cage draws its own.
    sizes: &'static [usize],
}

impl Cages<'_> {
    /// The label of a cell that is in no cage.
    const FREE: usize = usize::MAX;

    fn cage(&self, cell: usize) -> Vec<usize> {
        reach(self.layout, &self.labels, cell)
    }

    fn can_join(&self, cage: &[usize], cell: usize) -> bool {
        cage.iter().all(|&member| self.solution.cells()[member] != self.solution.cells()[cell])
    }

    /// Puts each free cell into a cage. A cage of one cell would be a given, so a cell that is left alone joins a neighbour.
    fn cover(&mut self, random: &mut ChaCha8Rng) {
        let mut free: Vec<_> = self.layout.cells().filter(|&cell| self.labels[cell] == Self::FREE).collect();
        free.shuffle(random);
        let choices = |labels: &[usize], cell: usize| {
            neighbors(self.layout, cell).filter(|&other| labels[other] == Self::FREE).count()
        };
        // Starting where there is least room leaves few cells alone.
        while let Some(start) = free
            .iter()
            .copied()
            .filter(|&cell| self.labels[cell] == Self::FREE)
            .min_by_key(|&cell| choices(&self.labels, cell))
        {
            let (mut cage, wanted) = (vec![start], self.sizes[below(self.sizes.len(), random)]);
            self.next_label += 1;
            self.labels[start] = self.next_label;
            while cage.len() < wanted {
                let beside = cage.iter().flat_map(|&member| neighbors(self.layout, member));
                let beside: Vec<_> =
                    beside.filter(|&cell| self.labels[cell] == Self::FREE && self.can_join(&cage, cell)).collect();
                let Some(&cell) = beside.get(below(beside.len().max(1), random)) else { break };
                self.labels[cell] = self.next_label;
                cage.push(cell);
            }
            if cage.len() == 1 && wanted > 1 {
                let hosts = neighbors(self.layout, start)
                    .filter(|&host| self.labels[host] != Self::FREE)
                    .map(|host| self.cage(host));
                if let Some(host) = hosts.filter(|host| self.can_join(host, start)).min_by_key(Vec::len) {
                    self.labels[start] = self.labels[host[0]];
                }
            }
        }
    }

    /// Makes new cages in place of that of a cell and those of its neighbours.
    fn redo_near(&mut self, cell: usize, random: &mut ChaCha8Rng) {
        let cells: Vec<_> = neighbors(self.layout, cell).chain([cell]).flat_map(|near| self.cage(near)).collect();
        cells.into_iter().for_each(|cell| self.labels[cell] = Self::FREE);
        self.cover(random);
    }

    fn constraints(&self) -> impl Iterator<Item = Constraint> {
        let firsts = self.layout.cells().filter(|&cell| !self.labels[..cell].contains(&self.labels[cell]));
        firsts.map(|first| {
            let mut cells = self.cage(first);
            cells.sort_unstable();
            let sum = cells.iter().map(|&cell| usize::from(self.solution.cells()[cell])).sum();
            Constraint::new(Kind::Cage, cells).with_values([sum])
        })
    }
}

/// A solver for the rules of `base` with cages that leave `solution` the only one, unless none were found. While there is
/// a second solution, the cages round a cell in which it differs are made again.
pub(super) fn killer(
    base: &Solver,
    solution: &Grid,
    ceiling: Option<Rating>,
    random: &mut ChaCha8Rng,
    work: &mut u64,
) -> Result<Option<Solver>, Error> {
    let (rules, size) = (base.rules(), solution.size());
    // Smaller cages make easier puzzles. Most of those from each list are within its level.
    let sizes: &[_] = match ceiling.map(Rating::level) {
        Some(Level::Easy | Level::Medium) => &[2, 2, 2, 3],
        _ if rules.digits() > 16 => &[1, 2, 2],
        _ if rules.digits() <= 6 || rules.digits() > 9 => &[2, 2, 3, 3],
        None | Some(Level::Hard) => &[2, 2, 3, 3, 3, 4],
        Some(Level::Expert | Level::Extreme) => &[2, 3, 3, 4, 4, 5],
    };
    let mut cages =
        Cages { layout: &rules.layout, solution, labels: vec![Cages::FREE; size * size], next_label: 0, sizes };
    cages.cover(random);
    let (blank, cells) = (Grid::blank(size), rules.cells().count());
    for _ in 0..cells {
        let mut variant = rules.variant().clone();
        variant.size = variant.size.or((!variant.overlaps()).then_some(size));
        variant.constraints.splice(0..0, cages.constraints());
        let solver = base.for_rules(variant.rules(size)?);
        let (other, is_sure) = solver.other_solution(&blank, solution, NODES_PER_CELL * cells as u64, work)?;
        *work += SETUP_WORK * cells as u64;
        let differing: Vec<_> = match other {
            Some(other) => rules.cells().filter(|&cell| other.cells()[cell] != solution.cells()[cell]).collect(),
            None if is_sure => return Ok(Some(solver)),
            None => return Ok(None),
        };
        cages.redo_near(differing[below(differing.len(), random)], random);
    }
    Ok(None)
}
