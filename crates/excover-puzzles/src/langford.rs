//! Langford pairs: two each of the numbers 1 to N in a row, with k others between the two k's.
//!
//! Each number and each slot is an item. An option puts a number in two slots. The one symmetry is reversal.
//!
//! ```
//! use excover_puzzles::langford::Langford;
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! assert_eq!(PuzzleSolver::new(Langford::new(7)?).count(Which::Distinct)?, 26u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use excover::{Control, ItemId, OptionId, Problem, ProblemBuilder, Settings};
use serde::Serialize;

use crate::catalog::{Input, Listed};
use crate::draw::{Drawing, Mosaic, Paint};
use crate::puzzle::require;
use crate::{Invalid, Puzzle};

/// The largest N.
pub const MAX_PAIRS: usize = 1000;

/// Langford's problem for some N.
#[derive(Clone, Debug)]
pub struct Langford {
    pairs: usize,
    /// Each option's number and first slot, ascending.
    options: Vec<(usize, usize)>,
    problem: Problem,
}

/// A solution of [`Langford`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sequence {
    /// The number in each slot.
    pub sequence: Vec<usize>,
}

impl Langford {
    /// The problem with this many pairs.
    pub fn new(pairs: usize) -> Result<Self, Invalid> {
        require!(pairs <= MAX_PAIRS, "there are at most {MAX_PAIRS} pairs");
        let mut builder = ProblemBuilder::new();
        let numbers: Vec<ItemId> = (1..=pairs).map(|number| builder.primary(number.to_string())).collect();
        let slots: Vec<ItemId> = (1..=2 * pairs).map(|slot| builder.primary(format!("s{slot}"))).collect();
        let options: Vec<_> =
            (1..=pairs).flat_map(|number| (0..2 * pairs - number - 1).map(move |slot| (number, slot))).collect();
        for &(number, slot) in &options {
            builder
                .option([numbers[number - 1], slots[slot], slots[slot + number + 1]])
                .expect("three different items");
        }
        Ok(Self { pairs, options, problem: builder.build() })
    }

    /// Davies's construction, from nested runs of odd and of even numbers. N must be positive, and 0 or 3 modulo 4.
    fn constructed(&self) -> Vec<usize> {
        let quarter = self.pairs.div_ceil(4);
        let (a, b, c) = (2 * quarter - 1, 4 * quarter - 2, 4 * quarter - 1);
        let run = |from: usize, below: usize| (from..below).step_by(2);
        let (p, q, r, s) = (run(1, a), run(2, a), run(a + 2, b), run(a + 1, b));
        let (middle, end) = if self.pairs == c { (a, vec![]) } else { (c + 1, vec![a, c + 1]) };
        let first = s.clone().rev().chain(p.clone().rev()).chain([b]).chain(p).chain([c]).chain(s).chain([middle]);
        first
            .chain(r.clone().rev())
            .chain(q.clone().rev())
            .chain([b, a])
            .chain(q)
            .chain([c])
            .chain(r)
            .chain(end)
            .collect()
    }
}

impl Listed for Langford {
    const INPUT: Input<Self> = Input::Number(Self::new);
    const INPUT_HELP: &str = "The number of pairs";
}

impl Puzzle for Langford {
    type Solution = Sequence;

    fn problem(&self) -> &Problem {
        &self.problem
    }

    fn decode(&self, options: &[OptionId]) -> Sequence {
        let mut sequence = vec![0; 2 * self.pairs];
        for (number, slot) in options.iter().map(|option| self.options[option.index()]) {
            sequence[slot] = number;
            sequence[slot + number + 1] = number;
        }
        Sequence { sequence }
    }

    fn check(&self, Sequence { sequence }: &Sequence) -> Result<(), Invalid> {
        require!(sequence.len() == 2 * self.pairs, "there are {} numbers, not {}", sequence.len(), 2 * self.pairs);
        for number in 1..=self.pairs {
            let slots: Vec<usize> = (0..sequence.len()).filter(|&slot| sequence[slot] == number).collect();
            let spaced = matches!(slots[..], [first, second] if second - first == number + 1);
            require!(spaced, "there are not two {number}s with {number} numbers between them");
        }
        Ok(())
    }

    fn draw(&self, Sequence { sequence }: &Sequence) -> Drawing {
        Mosaic::table(1, sequence.len(), |_, slot| (sequence[slot].to_string(), Paint::nth(sequence[slot] - 1))).into()
    }

    fn symmetries(&self) -> Vec<Vec<ItemId>> {
        let reversal = (0..self.pairs).chain((self.pairs..3 * self.pairs).rev()).map(ItemId::new);
        vec![self.problem.items().collect(), reversal.collect()]
    }

    /// An even number takes an odd and an even slot, and an odd number two of a kind. There are as many slots of each
    /// kind, so the odd numbers must come in pairs.
    fn obstacle(&self) -> Option<String> {
        matches!(self.pairs % 4, 1 | 2).then(|| "by parity, N must leave 0 or 3 when divided by 4".into())
    }

    fn guess(&self, _: u64, _: &Settings, _: &Control) -> Option<Vec<OptionId>> {
        if self.pairs == 0 {
            return None;
        }
        let sequence = self.constructed();
        let option =
            |number| self.options.binary_search(&(number, sequence.iter().position(|&found| found == number)?)).ok();
        (1..=self.pairs).map(|number| option(number).map(OptionId::new)).collect()
    }
}
