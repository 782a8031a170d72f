//! A timetable problem in numbers, as the searches see it. Exams, slots and rooms count from 0.

/// Where an exam is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub slot: usize,
    pub room: usize,
}

/// The number of slots up to the last that is used.
pub(super) fn slots_used<'a>(places: impl IntoIterator<Item = &'a Place>) -> usize {
    places.into_iter().map(|place| place.slot + 1).max().unwrap_or(0)
}

/// The slots that one exam may have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ties {
    /// If this is given, the exam is in one of these slots, which are ascending.
    pub only: Option<Vec<usize>>,
    /// The exam is in none of these slots, which are ascending.
    pub not: Vec<usize>,
}

impl Ties {
    pub fn allows(&self, slot: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.binary_search(&slot).is_ok())
            && self.not.binary_search(&slot).is_err()
    }

    /// The slots that it allows among the first `slots`.
    pub fn allowed(&self, slots: usize) -> impl Iterator<Item = usize> {
        (0..slots).filter(|&slot| self.allows(slot))
    }

    /// The slots that it names.
    pub fn named(&self) -> impl Iterator<Item = usize> {
        self.only.iter().flatten().chain(&self.not).copied()
    }
}

/// A set of exams, as bits.
#[derive(Clone, Debug)]
pub(super) struct ExamSet(pub Vec<u64>);

impl ExamSet {
    /// The set of these `members`, out of so many `exams`.
    pub fn of(exams: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self(vec![0; exams.div_ceil(64)]);
        members.into_iter().for_each(|exam| set.insert(exam));
        set
    }

    pub fn contains(&self, exam: usize) -> bool {
        self.0[exam / 64] >> (exam % 64) & 1 == 1
    }

    pub fn insert(&mut self, exam: usize) {
        self.0[exam / 64] |= 1 << (exam % 64);
    }

    pub fn remove(&mut self, exam: usize) {
        self.0[exam / 64] &= !(1 << (exam % 64));
    }

    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn first(&self) -> Option<usize> {
        self.iter().next()
    }

    /// The members, ascending.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| members_of_word(index, word))
    }
}

/// The exams that the bits of a set's word at this `index` stand for.
pub(super) fn members_of_word(index: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(index * 64 + bit)
    })
}

/// Another exam that has students in common with an exam.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clash {
    pub exam: u32,
    pub students: u32,
}

/// The rooms of each slot. A limit on the seats of a slot is one shared room, and no limit is one endless room.
#[derive(Clone, Debug)]
pub(super) struct Seating {
    /// The seats of each room.
    pub rooms: Vec<u32>,
    /// Whether several exams may be in one room at once.
    pub is_shared: bool,
}

impl Seating {
    pub fn unlimited() -> Self {
        Self { rooms: vec![u32::MAX], is_shared: true }
    }

    pub fn is_limited(&self) -> bool {
        self.rooms != [u32::MAX] || !self.is_shared
    }

    /// The seats that an exam of this size takes from a room. They are more than the room has if it is too small.
    pub fn taken(&self, size: u32, room: usize) -> u32 {
        if self.is_shared { size } else { size.max(self.rooms[room]) }
    }

    /// The room that an exam of this size fills best, given the seats that are `free` in each.
    pub fn best_fit(&self, size: u32, free: &[u32]) -> Option<usize> {
        (0..free.len()).filter(|&room| self.taken(size, room) <= free[room]).min_by_key(|&room| free[room])
    }
}

/// The graph of clashes between exams, with the exams' sizes and ties.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    /// The students of each exam. There is at least one.
    pub sizes: Vec<u32>,
    pub clashes: Vec<Vec<Clash>>,
    /// The same exams as in `clashes`, as sets.
    pub neighbors: Vec<ExamSet>,
    pub ties: Vec<Ties>,
    pub seating: Seating,
}

impl Instance {
    pub fn new(sizes: Vec<u32>, clashes: Vec<Vec<Clash>>, ties: Vec<Ties>, seating: Seating) -> Self {
        let as_set = |own: &Vec<Clash>| ExamSet::of(sizes.len(), own.iter().map(|clash| clash.exam as usize));
        Self { neighbors: clashes.iter().map(as_set).collect(), sizes, clashes, ties, seating }
    }

    pub fn exams(&self) -> usize {
        self.sizes.len()
    }

    /// The exams that clash with this one.
    pub fn clashing(&self, exam: usize) -> impl Iterator<Item = usize> {
        self.clashes[exam].iter().map(|clash| clash.exam as usize)
    }

    /// The number of pairs of exams that clash.
    pub fn pairs(&self) -> usize {
        self.clashes.iter().map(Vec::len).sum::<usize>() / 2
    }

    /// The number of slots up to the last that a tie names.
    pub fn tied_slots(&self) -> usize {
        self.ties.iter().flat_map(Ties::named).max().map_or(0, |slot| slot + 1)
    }

    /// The problem of only these exams, which are numbered in this order.
    pub fn subset(&self, exams: &[usize]) -> Self {
        let mut numbers = vec![None; self.exams()];
        exams.iter().zip(0..).for_each(|(&exam, number)| numbers[exam] = Some(number));
        let renumber = |clash: &Clash| Some(Clash { exam: numbers[clash.exam as usize]?, ..*clash });
        Self::new(
            exams.iter().map(|&exam| self.sizes[exam]).collect(),
            exams.iter().map(|&exam| self.clashes[exam].iter().filter_map(renumber).collect()).collect(),
            exams.iter().map(|&exam| self.ties[exam].clone()).collect(),
            self.seating.clone(),
        )
    }
}
