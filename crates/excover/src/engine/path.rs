//! The way from the root to where an engine stands: the decisions made, and the choices still open.
//!
//! Everything that needs no knowledge of an engine's data is done here once: reading off a solution, measuring
//! progress, and giving work away.

use crate::{Decision, OptionId};

/// Set in a trail entry that is a ban. Option ids stay below it.
const BAN: u32 = 1 << 31;

/// A node with children, of which some may be untried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level<T> {
    /// The place on the trail of the current or next child's decision. The bans of earlier children come before it.
    pub mark: u32,
    /// How many options are taken above this level.
    pub depth: u32,
    /// How many children are finished.
    pub tried: u32,
    /// How many children to try: fewer than all once some were given away.
    pub limit: u32,
    /// How many children there are.
    pub degree: u32,
    /// Whether they are the two that take and ban one option.
    pub binary: bool,
    pub own: T,
}

impl<T> Level<T> {
    /// Whether the next child is the one that takes nothing.
    #[inline(always)]
    pub fn at_ban(&self) -> bool {
        self.binary && self.tried == 1
    }

    /// The share of this level's tree that its first `children` are taken to have.
    fn share(&self, children: u32) -> f64 {
        f64::from(children) / f64::from(self.degree)
    }
}

/// What a search has done, for a proof. The last child of a level is left out, since the others' bans force it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JournalEntry {
    /// It went to the child that takes this option.
    Chosen(u32),
    /// It has finished the latest such child that was not finished.
    Finished,
}

#[derive(Clone, Debug, Default)]
struct Journal {
    entries: Vec<JournalEntry>,
    /// How many levels have their current child in the journal. The others are entered when a child is finished.
    entered: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Path<T> {
    trail: Vec<u32>,
    /// How many options on the trail are taken.
    pub depth: u32,
    pub levels: Vec<Level<T>>,
    journal: Option<Box<Journal>>,
}

impl<T> Default for Path<T> {
    fn default() -> Self {
        Self { trail: Vec::new(), depth: 0, levels: Vec::new(), journal: None }
    }
}

impl<T> Path<T> {
    pub fn clear(&mut self) {
        self.trail.clear();
        self.levels.clear();
        self.depth = 0;
    }

    #[inline(always)]
    pub fn take(&mut self, option: u32) {
        self.trail.push(option);
        self.depth += 1;
    }

    pub fn ban(&mut self, option: u32) {
        self.trail.push(option | BAN);
    }

    /// Opens a level at the current node.
    #[inline(always)]
    pub fn branch(&mut self, degree: u32, binary: bool, own: T) {
        let mark = self.trail.len() as u32;
        self.levels.push(Level { mark, depth: self.depth, tried: 0, limit: degree, degree, binary, own });
    }

    /// Comes back to the deepest level from its current child, whose option is banned from here on.
    #[inline(always)]
    pub fn retreat(&mut self) {
        if self.journal.is_some() {
            self.note_retreat();
        }
        let level = self.levels.last_mut().expect("a level to come back to");
        if !level.at_ban() {
            self.trail[level.mark as usize] |= BAN;
            level.mark += 1;
        }
        level.tried += 1;
        self.trail.truncate(level.mark as usize);
        self.depth = level.depth;
    }

    #[cold]
    #[inline(never)]
    fn note_retreat(&mut self) {
        let (Some(journal), Some(deepest)) = (&mut self.journal, self.levels.last()) else { return };
        let is_choice = |level: &&Level<T>| level.tried + 1 < level.degree;
        for level in self.levels[journal.entered..].iter().filter(is_choice) {
            journal.entries.push(JournalEntry::Chosen(self.trail[level.mark as usize]));
        }
        journal.entries.extend(is_choice(&deepest).then_some(JournalEntry::Finished));
        journal.entered = self.levels.len() - 1;
    }

    /// The options that a finished or abandoned `level` has banned, in order.
    pub fn banned_by(&self, level: &Level<T>) -> impl DoubleEndedIterator<Item = u32> {
        let count = if level.binary { level.tried.min(1) } else { level.tried };
        self.trail[(level.mark - count) as usize..level.mark as usize].iter().map(|entry| entry & !BAN)
    }

    /// The first `length` decisions.
    pub fn decisions(&self, length: usize) -> impl DoubleEndedIterator<Item = Decision> {
        let decode = |&entry: &u32| match entry & BAN {
            0 => Decision::Take(OptionId(entry)),
            _ => Decision::Ban(OptionId(entry & !BAN)),
        };
        self.trail[..length].iter().map(decode)
    }

    /// The options taken, from the root down.
    pub fn taken(&self) -> impl Iterator<Item = OptionId> {
        self.trail.iter().filter(|&&entry| entry & BAN == 0).map(|&option| OptionId(option))
    }

    pub fn len(&self) -> usize {
        self.trail.len()
    }
}

/// A [`Path`] as seen from outside its engine.
pub(crate) trait Tree {
    /// Appends the options taken.
    fn solution(&self, options: &mut Vec<OptionId>);

    /// How many levels are open.
    fn height(&self) -> usize;

    /// Of the subtree of the level at `height`: the share that is finished, and the share that is left here,
    /// counting siblings as equal. What was given away is in neither.
    fn shares(&self, height: usize) -> (f64, f64);

    /// Gives away the untried children nearest the root, as a job with its share of this one.
    fn split(&mut self) -> Option<(Vec<Decision>, f64)>;

    /// All decisions from the root on.
    fn trail(&self) -> Vec<Decision>;

    /// The levels with untried children, each as a place on the trail and its share of the job. Those children are the
    /// solutions that first disagree with the trail there. Unless the engine stands at a `leaf`, the last place may be
    /// the trail's end, and stands for all that agree with it.
    fn forks(&self, leaf: bool) -> Vec<(u32, f64)>;

    /// While paused: how many children the deepest level has, if none of them has been tried.
    fn untried_children(&self) -> Option<u32>;

    /// While paused: makes the next child of the deepest level its last.
    fn stop_after_next(&mut self);

    /// What the search has done since this list was last emptied. It is kept from the first call on, which must come
    /// before the search. No work may then be given away or batched.
    fn journal(&mut self) -> &mut Vec<JournalEntry>;
}

impl<T> Tree for Path<T> {
    fn solution(&self, options: &mut Vec<OptionId>) {
        options.extend(self.taken());
    }

    fn height(&self) -> usize {
        self.levels.len()
    }

    fn shares(&self, height: usize) -> (f64, f64) {
        let (mut done, mut left, mut scale) = (0.0, 0.0, 1.0);
        for level in self.levels.iter().skip(height) {
            let current = (level.tried + 1).min(level.limit);
            done += scale * level.share(level.tried);
            left += scale * (level.share(level.limit) - level.share(current));
            scale *= level.share(current) - level.share(level.tried);
            if scale == 0.0 {
                break;
            }
        }
        (done, left + scale)
    }

    fn split(&mut self) -> Option<(Vec<Decision>, f64)> {
        let mut scale = 1.0;
        // Every level but the deepest has a child in progress.
        for place in 0..self.levels.len().saturating_sub(1) {
            let level = &mut self.levels[place];
            let current = level.tried + 1;
            if current < level.limit {
                let share = scale * (level.share(level.limit) - level.share(current));
                level.limit = current;
                let mark = level.mark as usize;
                let ban = Decision::Ban(OptionId(self.trail[mark]));
                return Some((self.decisions(mark).chain([ban]).collect(), share));
            }
            scale *= level.share(current) - level.share(level.tried);
        }
        None
    }

    fn trail(&self) -> Vec<Decision> {
        self.decisions(self.len()).collect()
    }

    fn forks(&self, leaf: bool) -> Vec<(u32, f64)> {
        let (mut forks, mut scale) = (Vec::new(), 1.0);
        for (place, level) in self.levels.iter().enumerate() {
            let begun = level.tried + u32::from(leaf || place + 1 < self.levels.len());
            if begun < level.limit {
                forks.push((level.mark, scale * level.share(level.limit - begun)));
            }
            scale *= level.share(1);
        }
        forks
    }

    fn untried_children(&self) -> Option<u32> {
        self.levels.last().filter(|level| level.tried == 0).map(|level| level.degree)
    }

    fn journal(&mut self) -> &mut Vec<JournalEntry> {
        &mut self.journal.get_or_insert_default().entries
    }

    fn stop_after_next(&mut self) {
        if let Some(level) = self.levels.last_mut() {
            level.limit = level.tried + 1;
        }
    }
}
