//! The clauses of three literals or more, and the lists of those that watch each literal.
//!
//! A clause watches its first two literals. While it is not satisfied, neither is false unless all others are.

use super::literal::Literal;

/// A clause is stored as its length, its glue and age, where the last search for a literal to watch ended, and then
/// its literals.
const HEADER: usize = 3;
/// A clause with no more glue than this is kept for good.
const PERMANENT_GLUE: u32 = 2;
/// A clause that took part in a conflict outlives one more reduction, or two if it has no more glue than this.
const GOOD_GLUE: u32 = 6;

/// Where a clause begins in the store.
pub(super) type ClauseId = u32;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another literal of the clause. If it is true, the clause need not be looked at.
    pub blocker: Literal,
    pub clause: ClauseId,
}

impl Watch {
    /// In place of a clause: the watched literal and the blocker are all that it has.
    pub const BINARY: ClauseId = u32::MAX;
}

#[derive(Default)]
pub(super) struct Clauses {
    store: Vec<Literal>,
    /// The end of the clauses that the formula came with.
    given: usize,
    /// For each literal, the clauses to look at when it becomes false.
    pub watches: Vec<Vec<Watch>>,
    pub learned: usize,
}

impl Clauses {
    pub fn new(variables: u32) -> Self {
        Self { watches: vec![Vec::new(); 2 * variables as usize], ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.store[..]) + 32 * self.learned
    }

    /// Adds a clause of two literals or more. Its *glue* is the number of levels that its literals had when it was
    /// learnt, or 0 if it must never be dropped.
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> ClauseId {
        let mut clause = Watch::BINARY;
        if literals.len() > 2 {
            clause = self.store.len() as ClauseId;
            self.store.extend([literals.len() as u32, glue << 2 | 1, 2].map(Literal));
            self.store.extend_from_slice(literals);
            self.learned += usize::from(glue > 0);
        }
        self.watch(clause, literals[0], literals[1]);
        clause
    }

    pub fn end_given(&mut self) {
        self.given = self.store.len();
    }

    fn watch(&mut self, clause: ClauseId, first: Literal, second: Literal) {
        self.watches[first.index()].push(Watch { blocker: second, clause });
        self.watches[second.index()].push(Watch { blocker: first, clause });
    }

    #[inline(always)]
    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.store[clause as usize + HEADER..][..self.store[clause as usize].index()]
    }

    /// A clause's literals, and the place where the last search among them ended.
    #[inline(always)]
    pub fn literals_mut(&mut self, clause: ClauseId) -> (&mut [Literal], &mut u32) {
        let (header, rest) = self.store[clause as usize..].split_first_chunk_mut::<HEADER>().expect("it has a header");
        (&mut rest[..header[0].index()], &mut header[2].0)
    }

    pub fn glue(&self, clause: ClauseId) -> u32 {
        self.store[clause as usize + 1].0 >> 2
    }

    /// Notes that a clause took part in a conflict, and now has this glue.
    pub fn note_use(&mut self, clause: ClauseId, glue: u32) {
        self.store[clause as usize + 1].0 = glue << 2 | if glue <= GOOD_GLUE { 2 } else { 1 };
    }

    /// Drops most of the learnt clauses that have not been used lately, or half of all if memory `is_short`. No literal
    /// may have a clause as its reason. Passes each to `note_dropped`, and returns the ticks taken.
    pub fn reduce(&mut self, is_short: bool, mut note_dropped: impl FnMut(&[Literal])) -> u64 {
        let next = |&at: &usize| Some(at + HEADER + self.store.get(at)?.index());
        let all: Vec<usize> =
            std::iter::successors(Some(self.given), next).take_while(|&at| at < self.store.len()).collect();
        let mut unused = Vec::new();
        for &at in &all {
            let (length, Literal(state)) = (self.store[at].0, &mut self.store[at + 1]);
            let (glue, lives) = (*state >> 2, *state & 3);
            *state -= u32::from(lives > 0);
            if glue > PERMANENT_GLUE && lives == 0 || glue > 0 && is_short {
                unused.push((glue, length, !at));
            }
        }
        unused.sort_unstable();
        let mut dropped: Vec<usize> = unused[unused.len() / 4..].iter().map(|&(.., at)| !at).collect();
        dropped.sort_unstable();
        self.learned -= dropped.len();
        dropped.iter().for_each(|&at| note_dropped(self.literals(at as ClauseId)));
        let given = self.given as ClauseId;
        for watches in &mut self.watches {
            watches.retain(|watch| watch.clause < given || watch.clause == Watch::BINARY);
        }
        let (mut end, mut dropped) = (self.given, dropped.into_iter().peekable());
        for &at in all.iter().filter(|&at| dropped.next_if_eq(at).is_none()) {
            let length = HEADER + self.store[at].index();
            self.store.copy_within(at..at + length, end);
            self.watch(end as ClauseId, self.store[end + HEADER], self.store[end + HEADER + 1]);
            end += length;
        }
        self.store.truncate(end);
        (150 * all.len() + end - self.given + 4 * self.watches.len()) as u64
    }
}
