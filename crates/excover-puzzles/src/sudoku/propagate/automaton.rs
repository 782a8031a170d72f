//! The filter for an automaton: a candidate stays if it lies on a path through all the layers.

use super::{Conflict, Domains};
use crate::sudoku::constraint::Edge;

/// Flags of a state: the candidates lead to it from the start, and from it to the end.
const REACHED: u8 = 1;
const USEFUL: u8 = 2;

#[derive(Clone, Debug)]
pub(super) struct AutomatonFilter {
    /// The edges of each layer, with the states of all layers in one numbering.
    layers: Vec<Vec<Edge>>,
    states: usize,
    /// The first of the states that come after the last layer.
    first_final: usize,
}

impl AutomatonFilter {
    pub fn new(layers: &[Vec<Edge>]) -> Self {
        let (mut first, mut end, mut numbered) = (0, 1, Vec::new());
        for edges in layers {
            numbered
                .push(edges.iter().map(|edge| Edge { from: first + edge.from, to: end + edge.to, ..*edge }).collect());
            first = end;
            end += edges.iter().map(|edge| edge.to + 1).max().unwrap_or(0);
        }
        Self { layers: numbered, states: end as usize, first_final: first as usize }
    }

    pub fn narrow(&self, cells: &[u16], domains: &mut Domains) -> Result<(), Conflict> {
        let mut states = std::mem::take(&mut domains.states);
        states.clear();
        states.resize(self.states, 0);
        states[0] = REACHED;
        for (edges, &cell) in self.layers.iter().zip(cells) {
            let digits = domains.get(cell);
            for edge in edges {
                states[edge.to as usize] |= states[edge.from as usize] & u8::from(edge.digits & digits != 0);
            }
        }
        states[self.first_final..].iter_mut().for_each(|state| *state |= USEFUL);
        let result = self.layers.iter().zip(cells).rev().try_for_each(|(edges, &cell)| {
            let (digits, mut left) = (domains.get(cell), 0);
            for edge in edges {
                let is_on_path = (states[edge.from as usize] & REACHED != 0)
                    & (states[edge.to as usize] & USEFUL != 0)
                    & (edge.digits & digits != 0);
                states[edge.from as usize] |= USEFUL * u8::from(is_on_path);
                left |= edge.digits * u32::from(is_on_path);
            }
            domains.keep(cell, left)
        });
        domains.states = states;
        result
    }
}
