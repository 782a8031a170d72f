//! The arguments of `excover queens`.

use clap::Args;
use excover_puzzles::queens::{Method, Queens};

use super::{Distinct, Setup};
use crate::failure::Failure;
use crate::flags::choice;
use crate::input::Costs;

#[derive(Debug, Args)]
pub struct QueensArgs {
    /// The number of queens, rows and columns
    #[arg(value_name = "N")]
    size: usize,
    /// Place a queen beforehand, counting from 1 at the top left; repeat it for more
    #[arg(long, value_name = "ROW,COLUMN", value_parser = square)]
    place: Vec<[usize; 2]>,
    /// How to search
    #[arg(id = "algorithm", long = "method", value_name = "METHOD", default_value = "auto", value_parser = choice::<Method>())]
    method: Method,
}

fn square(text: &str) -> Result<[usize; 2], &'static str> {
    let numbers =
        text.split_once(',').and_then(|(row, column)| row.trim().parse().ok().zip(column.trim().parse().ok()));
    numbers.map(Into::into).ok_or("give a row and a column, such as 1,4")
}

impl Setup for QueensArgs {
    type Puzzle = Queens;
    type Classes = Distinct;
    const COVER_METHOD_FLAG: &str = "cover-method";

    fn puzzle(&self, _: Costs) -> Result<Queens, Failure> {
        Ok(Queens::new(self.size, &self.place, self.method)?)
    }
}
