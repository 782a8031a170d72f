//! Packing puzzles.

use excover::Question;
use excover::format::write_dlx;
use excover_puzzles::pack::{self, BoardLayout, Packed, Part, Placed, Preset};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::reply::{Remark, Reply, json};
use crate::search::{Search, settings, tell};

/// The puzzles that are built in, with the calendar at this date.
#[wasm_bindgen]
pub fn presets(date: &str) -> Reply<String> {
    let date = date.parse()?;
    let entry = |preset: &Preset| Listed { name: preset.name, about: preset.about, toml: preset.spec(date).to_toml() };
    Ok(json(&Preset::ALL.iter().map(entry).collect::<Vec<_>>()))
}

/// A packing puzzle that was read.
#[wasm_bindgen]
pub struct Packing(PuzzleSolver<pack::Packing>);

#[derive(Serialize)]
struct Listed {
    name: &'static str,
    about: &'static str,
    toml: String,
}

#[derive(Serialize)]
struct Layout {
    #[serde(flatten)]
    board: BoardLayout,
    flips: bool,
    date: Option<String>,
    pieces: Vec<Part>,
    fixed: Vec<Placed>,
    obstacle: Option<String>,
    toml: String,
}

#[wasm_bindgen]
impl Packing {
    /// Reads a puzzle from TOML.
    #[wasm_bindgen(constructor)]
    pub fn new(toml: &str) -> Reply<Packing> {
        Ok(Self(PuzzleSolver::with_settings(pack::Packing::read(toml)?, settings())))
    }

    /// The board and the pieces, cell by cell.
    pub fn layout(&self) -> Reply<String> {
        let packing = self.0.puzzle();
        Ok(json(&Layout {
            board: packing.layout(),
            flips: packing.spec().flips != Some(false),
            date: packing.spec().date.clone(),
            pieces: packing.parts(),
            fixed: packing.start().pieces,
            obstacle: packing.obstacle(),
            toml: packing.spec().to_toml(),
        }))
    }

    /// Everywhere that one more piece of this name can go.
    pub fn placements(&self, name: &str) -> String {
        json(&self.0.puzzle().placements(name))
    }

    /// Its exact cover problem, as DLX text.
    pub fn dlx(&self) -> Reply<String> {
        let mut text = Vec::new();
        write_dlx(self.0.puzzle().problem(), &mut text).map_err(Remark::new)?;
        String::from_utf8(text).map_err(Remark::new)
    }

    /// The board with pieces of these names and sizes on it. `cells` has a layer, row and column for each of theirs.
    pub fn svg(&self, names: Vec<String>, sizes: &[u32], cells: &[u32]) -> Reply<String> {
        let mut cells = cells.as_chunks().0.iter().map(|place: &[u32; 3]| place.map(|number| number as usize));
        let piece = |(name, &size)| Placed {
            name,
            cells: cells.by_ref().take(size as usize).collect(),
            fixed: false,
            colors: None,
        };
        let pieces = names.into_iter().zip(sizes).map(piece).collect();
        Ok(self.0.puzzle().mosaic(&Packed { pieces })?.svg())
    }

    /// For a puzzle without a solution: the reason and what would help, as far as they are known.
    pub fn why_none(&self) -> Option<String> {
        self.0.why_none()
    }

    /// Begins to count its solutions, or their classes.
    pub fn count(&self, distinct: bool) -> Reply<Search> {
        Search::new(|control| {
            let mut solver = self.0.clone().with_control(control).count_solver(Which::distinct_if(distinct))?;
            solver.begin(Question::Count)?;
            Ok(move |ticks| Ok(tell(solver.advance(ticks)?, false, |_| String::new())))
        })
    }

    /// Begins to list its solutions, or one of each class.
    pub fn list(&self, distinct: bool) -> Reply<Search> {
        Search::new(|control| {
            let solver = self.0.clone().with_control(control);
            let mut solutions = solver.solutions(Which::distinct_if(distinct));
            Ok(move |ticks| {
                Ok(tell(solutions.advance(ticks)?, true, |options| json(&solver.puzzle().decode(options).pieces)))
            })
        })
    }
}
