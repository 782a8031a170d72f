//! Packing puzzles.

use excover::format::write_dlx;
use excover::{Choice, Goal, Question};
use excover_puzzles::pack::{self, Aim, BoardLayout, Packed, Part, Placed, Preset, Spec};
use excover_puzzles::{Puzzle, PuzzleSolver, Which};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::reply::{Remark, Reply, json};
use crate::search::{Search, settings, tell};
use crate::standing::standings;

#[wasm_bindgen]
extern "C" {
    /// The text with its accents composed.
    #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
    fn composed(text: &str) -> String;
}

/// The library is built without its tables of accents, which it needs only to compare labels.
fn with_composed_labels(mut spec: Spec) -> Spec {
    let Spec { labels, open, months, weekdays, .. } = &mut spec;
    for words in [labels.as_mut_slice(), open, months, weekdays] {
        words.iter_mut().for_each(|word| *word = composed(word));
    }
    spec
}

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
struct Layout<'a> {
    #[serde(flatten)]
    board: BoardLayout,
    rotations: bool,
    flips: bool,
    calendar: bool,
    date: Option<&'a str>,
    pieces: Vec<Part>,
    fixed: Vec<Placed>,
    obstacle: Option<String>,
    toml: String,
    data: &'a Spec,
}

impl Packing {
    pub(crate) fn puzzle(&self) -> &pack::Packing {
        self.0.puzzle()
    }
}

#[wasm_bindgen]
impl Packing {
    /// Reads a puzzle from TOML. A calendar without a date is for `today`. `rotations_only` and `goal` override the
    /// keys of those names, and with `needs_goal` a puzzle that has no goal gets the usual one.
    #[wasm_bindgen(constructor)]
    pub fn new(
        toml: &str,
        today: &str,
        rotations_only: Option<bool>,
        goal: Option<String>,
        needs_goal: bool,
    ) -> Reply<Packing> {
        let goal = goal.map(|word| Aim::from_word("`goal`", &word)).transpose().map_err(Remark::new)?;
        let mut spec = with_composed_labels(Spec::read(toml)?).on_date(None, || today.parse().unwrap_or_default())?;
        spec.rotations_only = rotations_only.unwrap_or(spec.rotations_only);
        spec.goal = goal.or(spec.goal).or(needs_goal.then(Aim::default));
        let packing = pack::Packing::new(spec).map_err(|error| error.locate(toml))?;
        Ok(Self(PuzzleSolver::with_settings(packing, settings())))
    }

    /// The board and the pieces, cell by cell.
    pub fn layout(&self) -> Reply<String> {
        let packing = self.0.puzzle();
        let spec = packing.spec();
        Ok(json(&Layout {
            board: packing.layout(),
            rotations: spec.rotations != Some(false),
            flips: spec.flips.or(spec.rotations) != Some(false),
            calendar: spec.is_calendar(),
            date: spec.date.as_deref(),
            pieces: packing.parts(),
            fixed: packing.start().pieces,
            obstacle: packing.obstacle(),
            toml: spec.to_toml(),
            data: spec,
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

    /// The board with pieces of these names, colours and sizes on it. `cells` has a layer, row and column for each of
    /// theirs. The colours of a piece that has none are an empty string.
    pub fn svg(&self, names: Vec<String>, colors: Vec<String>, sizes: &[u32], cells: &[u32]) -> Reply<String> {
        let mut cells = cells.as_chunks().0.iter().map(|place: &[u32; 3]| place.map(|number| number as usize));
        let piece = |((name, colors), &size): ((String, String), _)| Placed {
            name,
            cells: cells.by_ref().take(size as usize).collect(),
            fixed: false,
            colors: Some(colors).filter(|letters| !letters.is_empty()),
        };
        let pieces = names.into_iter().zip(colors).zip(sizes).map(piece).collect();
        Ok(self.0.puzzle().mosaic(&Packed { pieces })?.svg())
    }

    /// For a puzzle without a solution: the reason and what would help, as far as they are known.
    pub fn why_none(&self) -> Option<String> {
        // The advice takes for granted that there is no solution. A search of some milliseconds catches most other puzzles.
        const NODES: u64 = 100_000;
        let first = self.0.clone().with_control(excover::Control::new().with_node_limit(NODES)).first();
        if matches!(first, Ok(Some(_))) { None } else { self.0.why_none() }
    }

    /// Begins to count its solutions, or their classes.
    pub fn count(&self, distinct: bool) -> Reply<Search> {
        Search::new(|control| {
            let mut solver = self.0.clone().with_control(control).count_solver(Which::distinct_if(distinct))?;
            solver.begin(Question::Count)?;
            Ok(move |ticks| Ok(tell(solver.advance(ticks)?, false, |_| String::new())))
        })
    }

    /// Begins to look for the best packing by the puzzle's goal.
    pub fn optimize(&self) -> Reply<Search> {
        Search::new(|control| {
            let solver = self.0.clone().with_control(control);
            let optimizer = solver.optimizer(Goal::new(solver.puzzle().spec().goal.unwrap_or_default().objective()))?;
            Ok(standings(optimizer, move |options| solver.puzzle().decode(options).pieces))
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
