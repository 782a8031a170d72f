//! Algorithm X, with the step numbers of Knuth's *The Art of Computer Programming*, section 7.2.2.1.
//!
//! Pick the item with the fewest options. Every solution covers it, so trying each of its options in turn finds every
//! solution; and a solution is found only under the first of those options that it contains, so none is found twice.
//! The recursion is kept on a [`Path`], which lets the search pause, and go as deep as memory allows.

use super::event::{Event, Watcher};
use super::lists::LinkedLists;
use crate::engine::{Level, Path, Resume, Step, Tally};
use crate::problem::matrix::{Entry, Matrix};
use crate::{Decision, ItemId, OptionId};

const TICKS_PER_NODE: u64 = 80;
/// The cost of unlinking a node and relinking it later.
const TICKS_PER_UPDATE: u64 = 10;
const TICKS_PER_LOOK: u64 = 5;

/// What a level branches on.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChosenItem {
    item: u32,
    /// The node, in the item's list, of the option being tried or to be tried next.
    node: u32,
    /// Whether the item was covered for the whole level, as it can be if it takes just one more option. Otherwise
    /// each option is withdrawn when its turn comes.
    covered: bool,
    /// How many of the search's `loose` items are known to have no options left.
    exhausted: u32,
}

#[derive(Clone, Debug)]
pub(super) struct AlgorithmX {
    pub lists: LinkedLists,
    pub path: Path<ChosenItem>,
    pub tally: Tally,
    /// Whether to branch on the first open item, and not on the one with the fewest options.
    pub first_item: bool,
    resume: Resume,
    /// Items through which every option is found that may be left when no item needs it.
    loose: Vec<u32>,
    /// How many decisions of the job are in force. They start the path.
    assumed: usize,
    /// For each option, whether the job takes it, if the job decides it.
    decided: Vec<Option<bool>>,
}

impl AlgorithmX {
    /// X1: set up the links.
    pub fn new(lists: LinkedLists) -> Self {
        Self {
            path: Path::default(),
            tally: Tally::default(),
            first_item: false,
            resume: Resume::Retreat,
            loose: loose_items(&lists.matrix),
            assumed: 0,
            decided: vec![None; lists.matrix.option_count()],
            lists,
        }
    }

    pub fn run(&mut self, until: u64, listing: bool, watcher: &mut impl Watcher) -> Step {
        loop {
            match self.resume {
                Resume::Enter => {
                    if self.enter(watcher) && listing {
                        return Step::Solution;
                    }
                }
                Resume::Advance if self.tally.ticks >= until => return Step::Paused,
                Resume::Advance => self.advance(watcher),
                // X8: the root is finished.
                Resume::Retreat if self.path.levels.is_empty() => return Step::Done,
                Resume::Retreat => self.retreat(watcher),
            }
        }
    }

    /// X2 to X4: look at a new node, and open a level unless it is a leaf. Returns whether it is a solution.
    #[inline(always)]
    fn enter(&mut self, watcher: &mut impl Watcher) -> bool {
        #[cfg(test)]
        self.lists.audit();
        self.resume = Resume::Retreat;
        let first = Some(self.lists.items[self.lists.root() as usize].right).filter(|&item| item != self.lists.root());
        // X3: choose an item.
        let (best, looked) = if self.first_item { (first, 1) } else { watcher.fewest(&self.lists) };
        self.tally.ticks += TICKS_PER_NODE + TICKS_PER_LOOK * looked;
        let Some(item) = best else { return self.enter_satisfied(watcher) };
        let (open, degree) = (self.lists.items[item as usize], self.lists.degree(item));
        if degree == 0 {
            watcher.see(Event::DeadEnd(ItemId(item)));
            return false;
        }
        watcher.see(Event::Choose { item: ItemId(item), options: open.size });
        // X4: cover it.
        let covered = self.lists.room(item) == 1;
        if covered {
            self.tally.ticks += TICKS_PER_UPDATE * self.lists.claim(Entry::plain(item), watcher);
        }
        let choice = ChosenItem { item, node: self.lists.node(item).down, covered, exhausted: 0 };
        self.path.branch(degree, false, choice);
        self.resume = Resume::Advance;
        false
    }

    /// X2: no item needs more. Each option that still fits may be taken or not; when none is left, this is a solution.
    fn enter_satisfied(&mut self, watcher: &mut impl Watcher) -> bool {
        let known = self.path.levels.last().map_or(0, |level| level.own.exhausted);
        let has_options = |&item: &u32| self.lists.room(item) > 0 && self.lists.items[item as usize].size > 0;
        let Some(offset) = self.loose[known as usize..].iter().position(has_options) else {
            self.tally.ticks += (self.loose.len() - known as usize) as u64;
            self.tally.solutions += 1;
            watcher.see(Event::Solution);
            return true;
        };
        self.tally.ticks += offset as u64;
        let exhausted = known + offset as u32;
        let item = self.loose[exhausted as usize];
        watcher.see(Event::Choose { item: ItemId(item), options: self.lists.items[item as usize].size });
        self.path.branch(2, true, ChosenItem { item, node: self.lists.node(item).down, covered: false, exhausted });
        self.resume = Resume::Advance;
        false
    }

    #[inline(always)]
    fn deepest(&self) -> Level<ChosenItem> {
        self.path.levels[self.path.levels.len() - 1]
    }

    /// X5: try the level's next option, if it has one.
    #[inline(always)]
    fn advance(&mut self, watcher: &mut impl Watcher) {
        let level = self.deepest();
        if level.tried == level.limit {
            return self.backtrack(watcher);
        }
        self.resume = Resume::Enter;
        let option = self.lists.node(level.own.node).option;
        if level.at_ban() {
            return watcher.see(Event::Ban(OptionId(option)));
        }
        watcher.see(Event::Take(OptionId(option)));
        let updates = match level.own.covered {
            true => self.lists.commit(self.lists.others(level.own.node), watcher),
            false => self.lists.withdraw(option, watcher) + self.lists.commit(self.lists.span(option), watcher),
        };
        self.tally.ticks += TICKS_PER_UPDATE * updates;
        self.tally.count_node(level.depth);
        self.path.take(option);
    }

    /// X6: give that option up again. It stays out of the lists until the level ends.
    #[inline(always)]
    fn retreat(&mut self, watcher: &mut impl Watcher) {
        let level = self.deepest();
        if !level.at_ban() {
            let option = self.lists.node(level.own.node).option;
            watcher.see(Event::Untake(OptionId(option)));
            match level.own.covered {
                true => self.lists.uncommit(self.lists.others(level.own.node), watcher),
                false => self.lists.uncommit(self.lists.span(option), watcher),
            }
        }
        self.next_option();
    }

    #[inline(always)]
    fn next_option(&mut self) {
        self.path.retreat();
        let level = self.path.levels.last_mut().expect("the level that was come back to");
        if !level.binary {
            level.own.node = self.lists.node(level.own.node).down;
        }
        self.resume = Resume::Advance;
    }

    /// X7: all options are tried, so uncover the item and leave the level.
    #[inline(always)]
    fn backtrack(&mut self, watcher: &mut impl Watcher) {
        let level = self.deepest();
        match level.own.covered {
            true => self.lists.release(Entry::plain(level.own.item), watcher),
            false => self.path.banned_by(&level).rev().for_each(|option| self.lists.restore(option, watcher)),
        }
        self.path.levels.pop();
        self.resume = Resume::Retreat;
    }

    pub fn pass(&mut self, watcher: &mut impl Watcher) {
        let choice = self.deepest().own;
        let option = self.lists.node(choice.node).option;
        if !choice.covered {
            self.lists.withdraw(option, watcher);
        }
        self.path.take(option);
        self.next_option();
    }

    /// Undoes everything, and makes the decisions of `job`.
    pub fn start(&mut self, job: &[Decision], watcher: &mut impl Watcher) {
        self.unwind(watcher);
        self.resume =
            if job.iter().all(|&decision| self.assume(decision, watcher)) { Resume::Enter } else { Resume::Retreat };
        self.assumed = self.path.len();
    }

    /// Makes one decision, unless it contradicts the earlier ones.
    fn assume(&mut self, decision: Decision, watcher: &mut impl Watcher) -> bool {
        let (option, take) = (decision.option().0, decision.is_take());
        if let Some(taken) = self.decided[option as usize] {
            return taken == take;
        }
        if !self.lists.admits(option) {
            return !take;
        }
        self.decided[option as usize] = Some(take);
        watcher.see(if take { Event::Take(OptionId(option)) } else { Event::Ban(OptionId(option)) });
        let mut updates = self.lists.withdraw(option, watcher);
        if take {
            updates += self.lists.commit(self.lists.span(option), watcher);
            self.path.take(option);
        } else {
            self.path.ban(option);
        }
        self.tally.ticks += TICKS_PER_UPDATE * updates;
        true
    }

    fn unwind(&mut self, watcher: &mut impl Watcher) {
        while !self.path.levels.is_empty() {
            if self.resume != Resume::Advance {
                self.retreat(watcher);
            }
            self.backtrack(watcher);
        }
        for decision in self.path.decisions(std::mem::take(&mut self.assumed)).rev() {
            let option = decision.option().0;
            if self.decided[option as usize].take() == Some(true) {
                self.lists.uncommit(self.lists.span(option), watcher);
            }
            self.lists.restore(option, watcher);
        }
        self.path.clear();
    }
}

/// An item of each option that can be left over when all needs are met. An option with an item whose bounds are equal
/// never is. Items with colours don't serve, because their lists keep hidden options.
fn loose_items(matrix: &Matrix) -> Vec<u32> {
    let colored = matrix.colored();
    let mut loose: Vec<u32> = (matrix.options.iter())
        .filter(|entries| !entries.iter().any(|entry| matrix.bounds[entry.item as usize].is_tight()))
        .filter_map(|entries| entries.iter().map(|entry| entry.item).find(|&item| !colored[item as usize]))
        .collect();
    loose.sort_unstable();
    loose.dedup();
    loose
}
