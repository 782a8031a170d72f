//! Perfect matchings of a graph: each vertex is an item, and each edge an option that costs its weight.
//!
//! ```
//! use excover_puzzles::matching::Matching;
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! let square = Matching::read("a b\nb c\nc d\nd a")?;
//! assert_eq!(PuzzleSolver::new(square).count(Which::All)?, 2u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blossom;
mod columns;
mod read;

use std::sync::{Arc, OnceLock};

use excover::format::{Diagnostic, ReadOptions};
use excover::internal::printable;
use excover::{BuildError, Control, Cost, ItemId, OptionId, Problem, ProblemBuilder, Settings};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::draw::{Drawing, Graph};
use crate::puzzle::require;
use crate::{Invalid, Puzzle};

/// A graph whose vertices are to be paired along its edges. Parallel edges are different edges, and loops are left out.
#[derive(Clone, Debug)]
pub struct Matching {
    vertices: Arc<[String]>,
    edges: Arc<[[usize; 2]]>,
    weighted: bool,
    unknown_weight: Option<Diagnostic>,
    problem: Problem,
    /// The edges of one perfect matching, or a vertex that a largest matching leaves out.
    one_matching: OnceLock<Result<Vec<usize>, usize>>,
}

/// A perfect matching.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Pairs {
    /// The names of the ends of each edge.
    pub pairs: Vec<[String; 2]>,
    /// The index of each pair's edge, among the edges that aren't loops.
    #[serde(skip)]
    pub edges: Vec<usize>,
}

impl Matching {
    /// The graph with these edges: two names and perhaps a weight. If some have one, the cost of the others is
    /// [unknown](Problem::unknown_costs).
    pub fn new<'a>(edges: impl IntoIterator<Item = (&'a str, &'a str, Option<Cost>)>) -> Result<Self, BuildError> {
        Self::with_weights(edges.into_iter().collect(), false)
    }

    /// As [`new`](Self::new). If `expects_weights`, a missing weight is unknown even if all are missing.
    fn with_weights(edges: Vec<(&str, &str, Option<Cost>)>, expects_weights: bool) -> Result<Self, BuildError> {
        let weighted = expects_weights || edges.iter().any(|&(from, to, weight)| from != to && weight.is_some());
        let mut builder = ProblemBuilder::new();
        let (mut items, mut vertices) = (FxHashMap::default(), Vec::new());
        let mut ends = Vec::new();
        for (from, to, weight) in edges {
            let edge = [from, to].map(|name| {
                *items.entry(name).or_insert_with(|| {
                    vertices.push(name.to_string());
                    builder.primary(name)
                })
            });
            if from != to {
                let option = builder.option(edge)?;
                match weight {
                    None if weighted => builder.set_cost_unknown(option),
                    _ => builder.set_cost(option, weight.unwrap_or_default())?,
                }
                ends.push(edge.map(ItemId::index));
            }
        }
        let (vertices, edges, problem) = (vertices.into(), ends.into(), builder.build());
        Ok(Self { vertices, edges, weighted, unknown_weight: None, problem, one_matching: OnceLock::new() })
    }

    /// Reads an edge list: two names a line, then a weight on every line or on none. A header may name the columns.
    /// `# ` starts a comment.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        Self::read_with(text.as_bytes(), ReadOptions::default())
    }

    /// The error about a weight that the file left unknown, for a caller that needs the weights.
    pub fn unknown_weight(&self) -> Option<&Diagnostic> {
        self.unknown_weight.as_ref()
    }

    /// Whether any edge was given a weight.
    pub fn is_weighted(&self) -> bool {
        self.weighted
    }

    fn one_matching(&self) -> &Result<Vec<usize>, usize> {
        self.one_matching.get_or_init(|| blossom::perfect_matching(self.vertices.len(), &self.edges))
    }
}

impl Puzzle for Matching {
    type Solution = Pairs;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Pairs {
        let edges: Vec<usize> = options.iter().map(|option| option.index()).collect();
        let pairs = edges.iter().map(|&edge| self.edges[edge].map(|vertex| self.vertices[vertex].clone())).collect();
        Pairs { pairs, edges }
    }

    fn check(&self, Pairs { pairs, edges }: &Pairs) -> Result<(), Invalid> {
        require!(pairs.len() == edges.len(), "there are {} pairs but {} edges", pairs.len(), edges.len());
        let mut paired = FxHashSet::default();
        for (pair, &edge) in pairs.iter().zip(edges) {
            let ends = self.edges.get(edge).map(|ends| ends.map(|vertex| &self.vertices[vertex]));
            require!(ends == Some(pair.each_ref()), "`{}` and `{}` are not the ends of their edge", pair[0], pair[1]);
            for name in pair {
                require!(paired.insert(name), "`{name}` is in two pairs");
            }
        }
        require!(paired.len() == self.vertices.len(), "{} vertices are in no pair", self.vertices.len() - paired.len());
        Ok(())
    }

    fn draw(&self, solution: &Pairs) -> Drawing {
        let note = |edge| match OptionId::new(edge) {
            option if self.weighted && self.problem.knows_costs(&[option]) => self.problem.cost(option).to_string(),
            _ => String::new(),
        };
        let picked = solution.edges.iter().map(|&edge| (edge, note(edge))).collect();
        Drawing::Graph(Graph { vertices: self.vertices.clone(), edges: self.edges.clone(), picked })
    }

    fn obstacle(&self) -> Option<String> {
        if self.vertices.len() % 2 == 1 {
            return Some(format!("the number of vertices, {}, is odd", self.vertices.len()));
        }
        let vertex = printable(&self.vertices[*self.one_matching().as_ref().err()?]);
        Some(format!("even a largest matching leaves out vertices, such as `{vertex}`"))
    }

    fn advice(&self, _: &Settings, _: &Control) -> Option<String> {
        let mut seen = FxHashMap::default();
        self.vertices.iter().find_map(|name| {
            let twin = seen.insert(name.trim_end_matches('.').to_lowercase(), name)?;
            Some(format!("`{}` and `{}` are two vertices", printable(twin), printable(name)))
        })
    }

    fn guess(&self, _: u64, _: &Settings, _: &Control) -> Option<Vec<OptionId>> {
        Some(self.one_matching().as_ref().ok()?.iter().map(|&edge| OptionId::new(edge)).collect())
    }
}
