//! A new puzzle from nothing to a picture: a rectangle of letters whose rows and columns are all different words.
//!
//! ```text
//! cargo run --release --example word_rectangle -- examples/puzzles/words.txt 3 4 words.svg
//! ```

use std::collections::BTreeSet;
use std::error::Error;

use excover::{BuildError, OptionId, Problem, ProblemBuilder, Use};
use excover_puzzles::draw::{Drawing, Mosaic, Paint};
use excover_puzzles::{Invalid, Puzzle, PuzzleSolver, Which};
use serde::Serialize;

struct WordRectangle {
    rows: usize,
    columns: usize,
    words: BTreeSet<String>,
    /// For each option, the word and the cells that it is written in.
    options: Vec<(String, Vec<usize>)>,
    problem: Problem,
}

#[derive(Serialize)]
struct Letters {
    /// Row after row.
    letters: Vec<char>,
}

/// The cells of each row, then of each column.
fn lines(rows: usize, columns: usize) -> impl Iterator<Item = Vec<usize>> {
    let across = (0..rows).map(move |row| (0..columns).map(|column| row * columns + column).collect());
    across.chain((0..columns).map(move |column| (0..rows).map(|row| row * columns + column).collect()))
}

impl WordRectangle {
    /// Words with other signs than the letters a to z are left out.
    fn new(text: &str, rows: usize, columns: usize) -> Result<Self, BuildError> {
        let words = text.split_whitespace().filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic()));
        let words: BTreeSet<String> = words.map(str::to_lowercase).collect();

        let mut builder = ProblemBuilder::new();
        let cells: Vec<_> = (0..rows * columns).map(|cell| builder.secondary(format!("cell{cell}"))).collect();
        let colors: Vec<_> = ('a'..='z').map(|letter| builder.color(letter)).collect();
        let once: Vec<_> = words.iter().map(|word| builder.secondary(word)).collect();
        let mut options = Vec::new();
        for (number, line) in lines(rows, columns).enumerate() {
            let slot = builder.primary(format!("line{number}"));
            for (word, &once) in words.iter().zip(&once).filter(|(word, _)| word.len() == line.len()) {
                let paint =
                    |(&cell, letter): (&usize, u8)| Use::from((cells[cell], colors[usize::from(letter - b'a')]));
                builder
                    .option([slot.into(), once.into()].into_iter().chain(line.iter().zip(word.bytes()).map(paint)))?;
                options.push((word.clone(), line.clone()));
            }
        }
        Ok(Self { rows, columns, words, options, problem: builder.build() })
    }
}

impl Puzzle for WordRectangle {
    type Solution = Letters;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Letters {
        let mut letters = vec![' '; self.rows * self.columns];
        for (word, cells) in options.iter().map(|option| &self.options[option.index()]) {
            cells.iter().zip(word.chars()).for_each(|(&cell, letter)| letters[cell] = letter);
        }
        Letters { letters }
    }

    fn check(&self, Letters { letters }: &Letters) -> Result<(), Invalid> {
        let mut unused = self.words.clone();
        for line in lines(self.rows, self.columns) {
            let word: String = line.iter().filter_map(|&cell| letters.get(cell)).collect();
            if word.len() != line.len() || !unused.remove(&word) {
                return Err(Invalid(format!("`{word}` is no word, or is there twice")));
            }
        }
        Ok(())
    }

    fn draw(&self, Letters { letters }: &Letters) -> Drawing {
        let tile = |row: usize, column: usize| {
            let letter = letters[row * self.columns + column];
            (letter.to_uppercase().to_string(), if "aeiou".contains(letter) { Paint::YELLOW } else { Paint::LIGHT })
        };
        Mosaic::table(self.rows, self.columns, tile).into()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [words, rows, columns, picture] = &arguments[..] else {
        return Err("give a file of words, the rows, the columns, and an SVG file to write".into());
    };
    let puzzle = WordRectangle::new(&std::fs::read_to_string(words)?, rows.parse()?, columns.parse()?)?;
    let mut solver = PuzzleSolver::new(puzzle);
    println!("{} rectangles", solver.count(Which::All)?);
    if let Some(answer) = solver.first()? {
        solver.puzzle().check(&answer.solution)?;
        let drawing = solver.puzzle().draw(&answer.solution);
        print!("{}", drawing.text());
        std::fs::write(picture, drawing.svg())?;
    }
    Ok(())
}

#[test]
fn a_square_and_its_transpose_are_found() {
    let mut solver = PuzzleSolver::new(WordRectangle::new("am No an mo at", 2, 2).unwrap());
    assert_eq!(solver.count(Which::All), Ok(2u32.into()));
    let solution = solver.first().unwrap().unwrap().solution;
    assert_eq!(solver.puzzle().check(&solution), Ok(()));
    assert!(["A M\nN O\n", "A N\nM O\n"].contains(&&*solver.puzzle().draw(&solution).text()));
}
