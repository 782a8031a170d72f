//! Interchangeable values, such as the colours of a map.
//!
//! They show as symmetries that keep every group in its place. The options that those move must form a table, with a *row*
//! for each thing that takes a value and a *plane* for each value, and every permutation of the planes must be a symmetry.
//! Two states that differ by such a permutation then have equally many solutions, so only one of them is kept.

use num_bigint::BigUint;

use super::graph::Graph;
use crate::problem::matrix::Matrix;
use crate::symmetry::label::{self, Labeler};

pub(super) const UNMOVED: u32 = u32::MAX;
/// The planes of a key are sorted by insertion, which is slow for more than this.
pub(super) const MOST_PLANES: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Renaming {
    pub planes: usize,
    /// The options, row by row, and each option's place among them, or `UNMOVED`.
    table: Vec<u32>,
    places: Vec<u32>,
}

impl Renaming {
    /// The search for the symmetries that keep every group in its place, unless the groups leave no room for any.
    pub fn labeler(matrix: &Matrix, graph: &Graph) -> Option<Labeler> {
        if graph.groups.len() == matrix.option_count() {
            return None;
        }
        let mut group_of = vec![0; matrix.option_count()];
        for (options, group) in graph.groups.iter().zip(0..) {
            options.iter().for_each(|&option| group_of[option as usize] = group);
        }
        let bounds = |item: u32| matrix.bounds[item as usize];
        let item_label = |item| u64::from(bounds(item).min) << 32 | u64::from(bounds(item).max);
        Some(Labeler::new(label::Graph::of_matrix(matrix, |option| group_of[option as usize], item_label), false))
    }

    /// The table of a finished labeller's group, if it has that form.
    pub fn new(labeler: &Labeler, options: usize) -> Option<Self> {
        let order = labeler.group_order();
        let planes = (2..=MOST_PLANES).find(|&planes| (1..=planes).product::<BigUint>() == order)?;
        let images = |moves: label::Moves| {
            let mut images: Vec<u32> = (0..options as u32).collect();
            moves.into_iter().for_each(|(option, image)| images[option as usize] = image);
            images
        };
        let generators: Vec<Vec<u32>> = labeler.option_moves().map(images).collect();
        let mut renaming = Self { planes, table: Vec::new(), places: vec![UNMOVED; options] };
        for option in 0..options as u32 {
            let is_moved = generators.iter().any(|images| images[option as usize] != option);
            if is_moved && renaming.places[option as usize] == UNMOVED {
                renaming.add_row(option, &generators)?;
            }
        }
        // The group acts on every row as on the first, and has as many members as that row has permutations.
        (!renaming.table.is_empty()).then_some(renaming)
    }

    /// Adds the orbit of an option, in an order in which the generators permute it as they do the first row.
    fn add_row(&mut self, option: u32, generators: &[Vec<u32>]) -> Option<()> {
        let mut row = orbit(option, generators);
        if row.len() != self.planes {
            return None;
        }
        if !self.table.is_empty() {
            row = row.iter().find_map(|&first| self.aligned_row(first, generators))?;
        }
        for option in row {
            self.places[option as usize] = self.table.len() as u32;
            self.table.push(option);
        }
        Some(())
    }

    fn aligned_row(&self, first: u32, generators: &[Vec<u32>]) -> Option<Vec<u32>> {
        let mut row = vec![first];
        // The first row is in the order of `orbit`, so the planes are reached in turn.
        for plane in 0..self.planes {
            for images in generators {
                let target = self.places[images[self.table[plane] as usize] as usize] as usize;
                let image = images[row[plane] as usize];
                if target == row.len() {
                    row.push(image);
                }
                if row[target] != image {
                    return None;
                }
            }
        }
        Some(row)
    }

    /// The same table for renumbered options, given the number that each had before.
    pub fn renumbered(&self, origins: &[u32]) -> Self {
        let places: Vec<u32> = origins.iter().map(|&origin| self.places[origin as usize]).collect();
        let mut table = self.table.clone();
        places.iter().zip(0..).filter(|&(&place, _)| place != UNMOVED).for_each(|(&at, own)| table[at as usize] = own);
        Self { planes: self.planes, table, places }
    }

    /// The row of an option and its plane in that, unless no symmetry moves it.
    pub fn row(&self, option: u32) -> Option<(&[u32], usize)> {
        let place = Some(self.places[option as usize]).filter(|&place| place != UNMOVED)? as usize;
        Some((&self.table[place - place % self.planes..][..self.planes], place % self.planes))
    }

    /// Whether the symmetries keep the set of options in these uses of an item.
    pub fn keeps(&self, uses: &[(u32, u32)]) -> bool {
        let has = |option: u32| uses.binary_search_by_key(&option, |&(own, _)| own).is_ok();
        uses.iter().filter_map(|&(option, _)| self.row(option)).all(|(row, plane)| has(row[(plane + 1) % self.planes]))
    }
}

/// The images of an option, breadth first. It stops early if there are too many for a row.
fn orbit(option: u32, generators: &[Vec<u32>]) -> Vec<u32> {
    let (mut orbit, mut done) = (vec![option], 0);
    while done < orbit.len() && orbit.len() <= MOST_PLANES {
        for images in generators {
            let image = images[orbit[done] as usize];
            if !orbit.contains(&image) {
                orbit.push(image);
            }
        }
        done += 1;
    }
    orbit
}
