//! Printing Sudoku.

use excover_puzzles::sudoku::Grid;
use excover_puzzles::sudoku::print::{self, Booklet, Exhibit};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, input};
use crate::grids::alphabet;
use crate::sudoku::{Cells, Variant, Written};
use crate::watch::aside;

/// A puzzle to print: its rules, its givens, perhaps its solution, and perhaps its level.
type Sheet = (Py<Variant>, Written, Option<Cells>, Option<String>);

/// How the pages of a PDF are laid out, as Python's `pdf` has it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Pages {
    paper: String,
    per_page: Option<usize>,
    gutter: String,
    first_page: usize,
    page_numbers: bool,
    page_per_level: bool,
    font: Option<Vec<u8>>,
}

impl Pages {
    fn booklet(self, title: Option<String>) -> Fallible<Booklet> {
        let Self { per_page, first_page, page_numbers, page_per_level, font, .. } = self;
        let (paper, gutter) = (self.paper.parse().map_err(input)?, print::parse_length(&self.gutter).map_err(input)?);
        Ok(Booklet { title, paper, per_page, gutter, first_page, page_numbers, page_per_level, font })
    }
}

/// A PDF with these pages, or without them an SVG.
#[pyfunction]
pub fn print_sudoku(
    py: Python<'_>,
    sheets: Vec<Sheet>,
    title: Option<String>,
    pages: Option<Pages>,
) -> PyResult<Vec<u8>> {
    let booklet = pages.map(|pages| pages.booklet(title.clone())).transpose()?;
    let gather = |(variant, (cells, symbols), solution, level): Sheet| -> Fallible<_> {
        let solution = solution.map(|cells| Grid::from_cells(&cells)).transpose()?;
        let level = level.map(|level| level.parse()).transpose().map_err(input)?;
        Ok((variant.get().grid(&cells)?, solution, level, alphabet(symbols)))
    };
    let sheets = sheets.into_iter().map(gather).collect::<Fallible<Vec<_>>>()?;
    let printed = aside(py, sheets.len() <= 1, move || {
        let exhibits = sheets.iter().map(|&((ref rules, ref puzzle), ref solution, level, alphabet)| Exhibit {
            rules,
            puzzle: puzzle.clone(),
            solution: solution.clone(),
            level,
            alphabet,
        });
        let exhibits: Vec<_> = exhibits.collect();
        match booklet {
            Some(booklet) => booklet.pdf(&exhibits),
            None => print::svg(&exhibits, title.as_deref()).map(String::into_bytes),
        }
    });
    Ok(printed?.map_err(Failure::from)?)
}
