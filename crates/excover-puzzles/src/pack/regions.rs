//! Regions that no choice of pieces can fill, by their area alone.

use excover::{BigUint, OptionId};

use super::Packing;
use super::place::covered;

/// About how many cells are visited for all placements together. On a large board, that leaves only small regions to be
/// measured.
const MAX_VISITS: usize = 20_000_000;
/// Regions of up to this many cells are measured however many placements there are.
const LEAST_REGION_LIMIT: usize = 4;

/// The areas that some of the pieces add up to.
pub(super) struct ReachableAreas {
    /// For each area up to the limit, the smallest reachable area that is at least as large.
    next: Vec<usize>,
}

impl ReachableAreas {
    /// Finds the areas up to `limit`. Each kind of piece is given as its size and its most copies.
    pub fn new(pieces: impl Iterator<Item = (usize, usize)>, limit: usize) -> Self {
        let within = (BigUint::from(1u32) << (limit + 1)) - 1u32;
        let mut reached = BigUint::from(1u32);
        for (size, copies) in pieces {
            // Bundles of 1, 2, 4 and so on make every number of copies.
            let (mut left, mut bundle) = (copies.min(limit / size), 1);
            while left > 0 {
                bundle = bundle.min(left);
                reached |= (&reached << (bundle * size)) & &within;
                left -= bundle;
                bundle *= 2;
            }
        }
        let mut next = vec![usize::MAX; limit + 2];
        for area in (0..=limit).rev() {
            next[area] = if reached.bit(area as u64) { area } else { next[area + 1] };
        }
        Self { next }
    }

    pub fn any_between(&self, least: usize, most: usize) -> bool {
        self.next[least] <= most
    }

    /// The most that must be added to an area of up to `limit` to make it reachable.
    fn widest_gap(&self, limit: usize) -> usize {
        (0..=limit).map(|area| self.next[area] - area).max().unwrap_or(0)
    }
}

/// Measures the regions that are left around some cells.
struct RegionFinder<'a> {
    packing: &'a Packing,
    areas: ReachableAreas,
    /// A region with this many cells that may stay empty can be filled, however large it turns out to be.
    enough_optional: usize,
    /// The number of the flood fill that last reached each cell. Cells of fixed pieces have the greatest number, so
    /// none enters them.
    floods: Vec<usize>,
    flood: usize,
    region: Vec<usize>,
}

impl<'a> RegionFinder<'a> {
    /// Returns `None` if a piece is in several parts, since it may then reach into several regions.
    fn new(packing: &'a Packing) -> Option<Self> {
        let (board, kinds) = (&packing.board, &packing.pieces.kinds);
        if kinds.iter().any(|kind| !board.lattice.is_connected(kind.shape())) {
            return None;
        }
        let areas = ReachableAreas::new(kinds.iter().map(|kind| (kind.size(), kind.copies.max as usize)), board.len());
        let floods =
            covered(board, packing.fixed()).into_iter().map(|taken| if taken { usize::MAX } else { 0 }).collect();
        let enough_optional = areas.widest_gap(board.required.iter().filter(|&&required| required).count());
        Some(Self { packing, areas, enough_optional, floods, flood: 0, region: Vec::new() })
    }

    /// Covers the `blocked` cells, and looks for a start whose region has at most `largest` cells and can't be filled.
    /// Returns that start and the region's size.
    fn unfillable(
        &mut self,
        blocked: &[usize],
        starts: impl Iterator<Item = usize>,
        largest: usize,
    ) -> Option<(usize, usize)> {
        let board = &self.packing.board;
        self.flood += 1;
        let wall = self.flood;
        blocked.iter().for_each(|&cell| self.floods[cell] = wall);
        'starts: for start in starts {
            if self.floods[start] >= wall {
                continue;
            }
            self.flood += 1;
            self.floods[start] = self.flood;
            self.region.clear();
            self.region.push(start);
            let (mut done, mut optional) = (0, 0);
            while let Some(&cell) = self.region.get(done) {
                done += 1;
                optional += usize::from(!board.required[cell]);
                if optional >= self.enough_optional {
                    continue 'starts;
                }
                for &neighbor in &board.neighbors[cell] {
                    if self.floods[neighbor] < wall {
                        self.floods[neighbor] = self.flood;
                        self.region.push(neighbor);
                    }
                    // An earlier flood can only be met if it gave up on this same region.
                    if self.region.len() > largest || (wall + 1..self.flood).contains(&self.floods[neighbor]) {
                        continue 'starts;
                    }
                }
            }
            if !self.areas.any_between(self.region.len() - optional, self.region.len()) {
                return Some((start, self.region.len()));
            }
        }
        None
    }
}

impl Packing {
    /// The placements that cut off a region that can't be filled.
    pub(super) fn cutting_placements(&self) -> Vec<OptionId> {
        let Some(mut finder) = RegionFinder::new(self) else { return Vec::new() };
        let largest = (MAX_VISITS / self.placements.len().max(1)).max(LEAST_REGION_LIMIT);
        let cuts = |&index: &usize| {
            let cells = &self.placements[index].cells;
            let around = cells.iter().flat_map(|&cell| &self.board.neighbors[cell]).copied();
            finder.unfillable(cells, around, largest).is_some()
        };
        (self.fixed..self.placements.len()).filter(cuts).map(OptionId::new).collect()
    }

    /// Looks for a region that can't be filled before any piece is placed. Returns one of its cells, and its size.
    pub(super) fn unfillable_region(&self) -> Option<(usize, usize)> {
        RegionFinder::new(self)?.unfillable(&[], 0..self.board.len(), usize::MAX)
    }
}
