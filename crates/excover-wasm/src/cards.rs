//! Challenge cards for a packing puzzle.

use excover::Choice;
use excover_puzzles::PuzzleSolver;
use excover_puzzles::pack::cards::{self, Card, CardError, Difficulty};
use excover_puzzles::pack::{self, Placed, Spec};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::Packing;
use crate::reply::{Remark, Reply, json};
use crate::search::settings;

/// Makes cards, and keeps them for their sheet.
#[wasm_bindgen]
pub struct Cards {
    packing: pack::Packing,
    generator: cards::Cards,
    made: Vec<Card>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ListedCard<'a> {
    difficulty: &'static str,
    wrong_placements: u64,
    summary: String,
    fixed: &'a str,
    pieces: &'a [Placed],
    toml: String,
}

#[wasm_bindgen]
impl Cards {
    /// Prepares to make `number` cards.
    #[wasm_bindgen(constructor)]
    pub fn new(packing: &Packing, number: usize, difficulty: Option<String>, seed: u64) -> Reply<Cards> {
        if !(1..=cards::MAX_CARDS).contains(&number) {
            return Err(Remark::new(format_args!("`number` is from 1 to {}, not {number}", cards::MAX_CARDS)));
        }
        let difficulty = difficulty.map(|word| Difficulty::from_word("`difficulty`", &word));
        let difficulty = difficulty.transpose().map_err(Remark::new)?;
        let mut settings = settings();
        settings.seed = seed;
        let packing = packing.puzzle().clone();
        let generator = cards::Cards::new(&PuzzleSolver::with_settings(packing.clone(), settings), difficulty);
        Ok(Self { packing, generator, made: Vec::new() })
    }

    /// The next card. If there are no more after the first, the answer is a string that says why.
    pub fn next_card(&mut self) -> Reply<String> {
        let card = match self.generator.next_card() {
            Ok(card) => card,
            Err(CardError::NotFound(why)) if !self.made.is_empty() => return Ok(json(&why)),
            Err(error) => return Err(Remark::new(error)),
        };
        let listed = json(&ListedCard {
            difficulty: card.difficulty.name(),
            wrong_placements: card.wrong_placements,
            summary: card.summary(),
            fixed: &card.fixed,
            pieces: &card.pieces,
            toml: Spec { fixed: Some(card.fixed.clone()), ..self.packing.spec().clone() }.to_toml(),
        });
        self.made.push(card);
        Ok(listed)
    }

    /// One picture of the cards so far, or of their answers.
    pub fn svg(&self, are_answers: bool) -> Reply<String> {
        Ok(cards::svg(&self.packing, &self.made, are_answers)?)
    }
}
