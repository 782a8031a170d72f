//! A Sudoku and its rules, gathered from text, fields and TOML.
//!
//! Each source has a method of its own, so that its reader is in a part that is loaded only for it.

use excover_puzzles::sudoku::{Alphabet, Entry, Grid, Reader, Request, Rules, Variant, print};
use serde::Serialize;
use serde_json::{Map, Value as Json};
use wasm_bindgen::prelude::*;

use crate::reply::{Remark, Reply, json};

/// A puzzle as far as it has been given. Rules come first, since they tell the size of its text.
#[wasm_bindgen]
#[derive(Default)]
pub struct SudokuPuzzle {
    /// All its rules, with those that its text brought.
    pub(super) variant: Variant,
    /// The givens. Those that came as numbers have no symbols of their own.
    givens: Option<(Grid, Option<Alphabet>)>,
    /// For a puzzle that is still to be made, the cells that are to have givens.
    pub(super) pattern: Option<Vec<bool>>,
}

#[derive(Serialize)]
struct Description {
    rules: Json,
    instructions: Vec<String>,
    constraints: Vec<Described>,
    svg: String,
    margin: usize,
}

#[derive(Serialize)]
struct Described {
    text: String,
    cells: Vec<usize>,
    values: Vec<usize>,
}

/// Whether the first line that is no comment starts a TOML file, as `size = 6` and `[[cages]]` do.
fn starts_like_toml(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let Some(line) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else { return false };
    let line = line.strip_prefix("[[").unwrap_or(line);
    let rest = line.trim_start_matches(|mark: char| mark.is_ascii_alphabetic() || matches!(mark, '-' | '_'));
    rest.len() < line.len() && (rest.trim_start().starts_with('=') || rest.starts_with("]]"))
}

impl SudokuPuzzle {
    fn add_rules(&mut self, variant: &Variant) -> Reply<()> {
        let about = std::mem::take(&mut self.variant.about);
        self.variant = self.variant.added_to(variant)?;
        if self.variant.about == Default::default() {
            self.variant.about = about;
        }
        Ok(())
    }

    fn set_givens(&mut self, grid: Grid, alphabet: Option<Alphabet>) -> Reply<()> {
        match self.givens.replace((grid, alphabet)) {
            Some(_) => Err(Remark::new("the givens are there twice: give one of `text`, `cells` and `givens`")),
            None => Ok(()),
        }
    }

    fn add_entry(&mut self, entry: Entry) -> Reply<()> {
        if let Some(own) = &entry.variant {
            self.add_rules(own)?;
        }
        self.set_givens(entry.grid, Some(entry.alphabet))
    }

    fn add_file(&mut self, (variant, givens): (Variant, Option<Entry>)) -> Reply<()> {
        self.add_rules(&variant)?;
        givens.map_or(Ok(()), |entry| self.add_entry(entry))
    }

    /// The givens. Rules alone, such as those of a killer, have an empty grid.
    pub(super) fn grid(&self) -> Reply<Grid> {
        match &self.givens {
            Some((grid, _)) => Ok(grid.clone()),
            None => Ok(Grid::empty(self.variant.fixed_size().unwrap_or(9))?),
        }
    }

    /// The symbols of its text, or else numbers.
    pub(super) fn alphabet(&self, rules: &Rules) -> Alphabet {
        let numbers = if rules.digits() > 9 { Alphabet::Numbers } else { Alphabet::Digits };
        self.givens.as_ref().and_then(|&(_, alphabet)| alphabet).unwrap_or(numbers)
    }

    fn to_fields(&self) -> Json {
        let mut fields = Map::new();
        for (key, value) in self.variant.to_fields(None) {
            fields.insert(key.into(), value);
        }
        fields.into()
    }
}

#[wasm_bindgen]
impl SudokuPuzzle {
    /// One with no givens yet, and no rule but perhaps the shape of its boxes, written as `3x2`.
    #[wasm_bindgen(constructor)]
    pub fn new(boxes: Option<String>) -> Reply<SudokuPuzzle> {
        let variant = Variant { boxes: boxes.as_deref().map(str::parse).transpose()?, ..Variant::default() };
        Ok(Self { variant, ..Self::default() })
    }

    /// Whether text is for `add_toml`. A grid under a heading such as `rating = 2` is not, and has no quotes.
    pub fn is_toml(text: &str) -> bool {
        starts_like_toml(text) && (text.contains(['"', '\'']) || Reader::new(text.as_bytes()).only().is_err())
    }

    /// Takes the givens from text in any form but TOML, and the rules that come with them.
    pub fn add_text(&mut self, text: &str) -> Reply<()> {
        // Boxes alone leave the size to the text, so that a mismatch is reported as one of sizes.
        let size = self.variant.fixed_size().filter(|_| self.has_rules() || self.variant.size.is_some());
        self.add_entry(Reader::new(text.as_bytes()).with_size(size).only()?)
    }

    /// Takes the pattern of the givens that are to be made.
    pub fn add_pattern(&mut self, text: &str) -> Reply<()> {
        self.pattern = Some(Request::parse_pattern(text)?);
        Ok(())
    }

    /// Takes the givens as a digit or 0 for each cell.
    pub fn add_cells(&mut self, cells: &[u32]) -> Reply<()> {
        let digit = |&digit: &u32| u8::try_from(digit).map_err(|_| Remark::new(format!("no grid has a digit {digit}")));
        self.set_givens(Grid::from_cells(&cells.iter().map(digit).collect::<Reply<Vec<_>>>()?)?, None)
    }

    /// Takes the rules of a JSON object with the keys of a TOML file.
    pub fn add_fields(&mut self, fields: &str) -> Reply<()> {
        let Json::Object(fields) = serde_json::from_str(fields).map_err(Remark::new)? else {
            return Err(Remark::new("the rules are an object, with the keys of a TOML file"));
        };
        self.add_file(Variant::from_fields(&fields)?)
    }

    /// Takes the rules and the givens of a TOML file.
    pub fn add_toml(&mut self, text: &str) -> Reply<()> {
        self.add_file(Variant::from_toml(text.trim_start_matches('\u{feff}'))?)
    }

    /// Whether there is more to it than its givens, its size and its boxes.
    pub fn has_rules(&self) -> bool {
        self.variant != Variant { size: self.variant.size, boxes: self.variant.boxes, ..Variant::default() }
    }

    /// Its rules, as `add_fields` takes them.
    pub fn fields(&self) -> String {
        json(&self.to_fields())
    }

    /// Its rules as fields, in words and as a picture.
    pub fn describe(&self) -> Reply<String> {
        let rules = self.variant.rules(self.grid()?.size())?;
        let constraints = self.variant.constraints.iter().map(|constraint| Described {
            text: constraint.describe(rules.size()),
            cells: constraint.all_cells().collect(),
            values: constraint.values.clone(),
        });
        Ok(json(&Description {
            rules: self.to_fields(),
            instructions: rules.instructions(self.alphabet(&rules)),
            constraints: constraints.collect(),
            svg: print::rules_svg(&rules),
            margin: print::margin(&rules),
        }))
    }

    /// The puzzle as an f-puzzles link.
    pub fn link(&self) -> Reply<String> {
        Ok(self.variant.to_link(&self.grid()?)?)
    }
}
