//! A search for the best lines that also keep the rules which the table leaves out.
//!
//! A *label* is the beginning of a line: its place in the table, its node in each relaxed graph, and its value so far.
//! The table gives a lower bound on the rest. Each day keeps only the labels with the best bounds, and the least bound
//! of a label that was dropped says how much the search has proved.

use std::hash::BuildHasher;

use excover::Control;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::graph::Graph;
use super::table::{Place, Table, Values};
use crate::roster::ward::{Choice, members};

/// The work of making a label, and what each relaxed graph adds to it.
const TICKS_PER_LABEL: u64 = 110;
const TICKS_PER_GRAPH: u64 = 20;

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    /// The value so far plus the table's value of the rest.
    bound: i64,
    place: Place,
    /// Where its nodes of the relaxed graphs start.
    nodes: u32,
    /// The label that it extends, as an index of [`Labels::trail`].
    parent: u32,
    choice: Choice,
}

/// What a search works on.
pub(super) struct Labelling<'a> {
    pub table: &'a Table,
    pub values: &'a Values,
    pub relaxed: &'a [Graph],
    /// The weight of each day's choices, of which a day has `width`.
    pub weights: &'a [i64],
    pub width: usize,
    pub scale: i64,
    pub control: &'a Control,
}

/// The working space of the search.
#[derive(Debug, Default)]
pub(super) struct Labels {
    current: Vec<Label>,
    next: Vec<Label>,
    current_nodes: Vec<u32>,
    next_nodes: Vec<u32>,
    /// The label of `next` that has each hash of a place and nodes.
    known: FxHashMap<u64, u32>,
    /// The parent and the choice of each label that was extended.
    trail: Vec<(u32, Choice)>,
    /// The work done. The caller takes it.
    pub ticks: u64,
}

impl Labels {
    /// Looks for lines with a value below the cutoff, and keeps at most `beam` labels a day. Returns a value that no
    /// line is below, other than those that [`lines`](Self::lines) then gives.
    pub fn search(&mut self, labelling: &Labelling, cutoff: i64, beam: usize) -> i64 {
        let root = labelling.table.value(labelling.values, Place::default());
        self.trail.clear();
        self.current.clear();
        self.current.push(Label { bound: root, ..Label::default() });
        self.current_nodes.clear();
        self.current_nodes.resize(labelling.relaxed.len(), 0);
        let mut proved = cutoff;
        for day in 0..labelling.weights.len() / labelling.width {
            if self.current.len() > 1000 && labelling.control.check_setup().is_err() {
                self.current.clear();
                return root;
            }
            self.next.clear();
            self.next_nodes.clear();
            self.known.clear();
            for index in 0..self.current.len() {
                self.extend(labelling, day, self.current[index], cutoff);
            }
            if self.next.len() > beam {
                // The key is different for each label, so the same ones stay with any version of the library.
                let (_, first_dropped, _) =
                    self.next.select_nth_unstable_by_key(beam, |label| (label.bound, label.nodes));
                proved = proved.min(first_dropped.bound);
                self.next.truncate(beam);
                self.next.sort_unstable_by_key(|label| label.nodes);
            }
            std::mem::swap(&mut self.current, &mut self.next);
            std::mem::swap(&mut self.current_nodes, &mut self.next_nodes);
        }
        self.current.sort_by_key(|label| label.bound);
        proved
    }

    /// The lines that the last search found, with their values, from the best on.
    pub fn lines(&self) -> impl Iterator<Item = (i64, Vec<Choice>)> {
        self.current.iter().map(|label| {
            let (mut line, mut parent) = (vec![label.choice], label.parent);
            // The first entry of the trail is the root, which has no choice.
            while parent != 0 {
                let (grandparent, choice) = self.trail[parent as usize];
                line.push(choice);
                parent = grandparent;
            }
            line.reverse();
            (label.bound, line)
        })
    }

    /// Adds the labels that follow from one by a choice for this day.
    fn extend(&mut self, labelling: &Labelling, day: usize, label: Label, cutoff: i64) {
        let Labelling { table, values, relaxed, scale, .. } = *labelling;
        let weights = &labelling.weights[day * labelling.width..];
        let so_far = label.bound - table.value(values, label.place);
        let parent = self.trail.len() as u32;
        self.trail.push((label.parent, label.choice));
        for (kind, place, rest) in table.steps(values, label.place) {
            'choices: for choice in members(kind.choices) {
                let mut bound = so_far + kind.cost * scale + rest + weights[usize::from(choice)];
                self.ticks += 10;
                if bound >= cutoff {
                    continue;
                }
                self.ticks += TICKS_PER_LABEL + TICKS_PER_GRAPH * relaxed.len() as u64;
                let nodes = self.next_nodes.len();
                for (graph, &node) in relaxed.iter().zip(&self.current_nodes[label.nodes as usize..]) {
                    match graph.layers[day].follow(node, choice) {
                        Some(arc) if bound + arc.cost * scale < cutoff => {
                            bound += arc.cost * scale;
                            self.next_nodes.push(arc.to);
                        }
                        _ => {
                            self.next_nodes.truncate(nodes);
                            continue 'choices;
                        }
                    }
                }
                self.insert(Label { bound, place, nodes: nodes as u32, parent, choice });
            }
        }
    }

    /// Adds a label whose nodes are the last ones, or keeps the better one if another has the same future.
    fn insert(&mut self, label: Label) {
        let (earlier, own) = self.next_nodes.split_at(label.nodes as usize);
        let hash = FxBuildHasher.hash_one((label.place, own));
        let index = *self.known.entry(hash).or_insert(self.next.len() as u32);
        match self.next.get_mut(index as usize) {
            Some(other) if other.place == label.place && earlier[other.nodes as usize..].starts_with(own) => {
                if label.bound < other.bound {
                    *other = Label { nodes: other.nodes, ..label };
                }
                self.next_nodes.truncate(label.nodes as usize);
            }
            _ => self.next.push(label),
        }
    }
}
