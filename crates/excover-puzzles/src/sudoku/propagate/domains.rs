//! The candidates of every variable during a search.
//!
//! The first variables are the cells. The others are *choices*: the candidates of one are the sets of digits that a cage
//! may still have.

use crate::sudoku::MAX_SIZE;
use crate::sudoku::sets::bits;

/// Room for the cells of the largest grid, and for some hundreds of choices. As a power of two it lets a mask stand in
/// for a check of the index.
pub(super) const ROOM: usize = (MAX_SIZE * MAX_SIZE).next_power_of_two();

/// Some variable has no candidate left, or a filter can't be met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict;

/// Whether a set has at most one member.
#[inline(always)]
pub(super) fn is_single(set: u32) -> bool {
    set & set.wrapping_sub(1) == 0
}

/// The candidates of every variable, and the changes that have not been followed up.
#[derive(Clone, Debug)]
pub(crate) struct Domains {
    pub(super) sets: Box<[u32; ROOM]>,
    /// The first `changes` entries are the variables that changed, each with `SETTLED` if that left it one candidate.
    log: Vec<u16>,
    pub(super) changes: usize,
    /// Scratch space for automata.
    pub(super) states: Vec<u8>,
}

const SETTLED: u16 = 1 << 15;

impl Domains {
    pub fn new(start: &[u32]) -> Self {
        let mut domains = Self { sets: Box::new([0; ROOM]), log: Vec::new(), changes: 0, states: Vec::new() };
        domains.load(start);
        domains
    }

    /// Starts again from these candidates.
    pub(super) fn load(&mut self, start: &[u32]) {
        self.sets[..start.len()].copy_from_slice(start);
        self.changes = 0;
        // Each change takes a candidate away, and `keep` writes one entry past the last.
        self.log.resize(start.iter().map(|set| set.count_ones() as usize).sum::<usize>() + 1, 0);
    }

    /// Undoes the changes since the candidates were `start`.
    pub fn reset(&mut self, start: &[u32]) {
        while let Some((variable, _)) = self.pop_change() {
            self.sets[usize::from(variable)] = start[usize::from(variable)];
        }
    }

    #[inline(always)]
    pub fn get(&self, variable: u16) -> u32 {
        self.sets[usize::from(variable) % ROOM]
    }

    /// Leaves a variable only those of its candidates that are `allowed`. Whether that changes it can't be predicted, so
    /// there is no branch on that.
    #[inline(always)]
    pub(super) fn keep(&mut self, variable: u16, allowed: u32) -> Result<(), Conflict> {
        let own = &mut self.sets[usize::from(variable) % ROOM];
        let (before, after) = (*own, *own & allowed);
        if after == 0 {
            return Err(Conflict);
        }
        *own = after;
        self.log[self.changes] = variable | (SETTLED * u16::from(is_single(after)));
        self.changes += usize::from(after != before);
        Ok(())
    }

    /// Takes some candidates from many variables. The error is a variable that would have none left.
    #[inline(always)]
    pub(super) fn take_from_all(&mut self, variables: &[u16], taken: u32) -> Result<(), u16> {
        for some in variables.chunks(64) {
            let having = some
                .iter()
                .rev()
                .fold(0u64, |having, &variable| having << 1 | u64::from(self.get(variable) & taken != 0));
            for place in bits(having) {
                self.keep(some[place], !taken).map_err(|_| some[place])?;
            }
        }
        Ok(())
    }

    /// Notes that a variable has one candidate from the start.
    pub(super) fn note_settled(&mut self, variable: u16) {
        self.log[self.changes] = variable | SETTLED;
        self.changes += 1;
    }

    /// The last variable that changed, and whether that left it one candidate.
    #[inline(always)]
    pub(super) fn pop_change(&mut self) -> Option<(u16, bool)> {
        self.changes = self.changes.checked_sub(1)?;
        Some((self.log[self.changes] & !SETTLED, self.log[self.changes] & SETTLED != 0))
    }
}
