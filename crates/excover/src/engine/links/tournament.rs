//! Finding the item with the fewest options among very many.
//!
//! A scan of all open items at every node is quadratic in a deep search. So the items play a knockout tournament,
//! and only the matches of items that have changed are played again. The winner is the item that a scan would find.

use super::event::{Event, Watcher};
use super::lists::LinkedLists;

/// How many items or earlier winners meet in one match. Larger matches mean fewer rounds, but more to compare in each.
const MATCH_SIZE: usize = 8;
const OUT: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(super) struct Tournament {
    /// Round by round, the winner of each match: its degree in the high half, and its item in the low half.
    rounds: Vec<Vec<u64>>,
    /// The first-round matches to play again.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Tournament {
    pub fn new(items: usize) -> Self {
        let games = items.div_ceil(MATCH_SIZE).max(1);
        let sizes = std::iter::successors(Some(games), |&games| (games > 1).then(|| games.div_ceil(MATCH_SIZE)));
        let rounds = sizes.map(|games| vec![OUT; games]).collect();
        Self { rounds, stale: (0..games as u32).collect(), is_stale: vec![true; games] }
    }
}

impl Watcher for Tournament {
    #[inline(always)]
    fn see(&mut self, event: Event) {
        if let Event::Unlink(_, item) | Event::Relink(_, item) | Event::Need { item, .. } = event {
            let game = item.index() / MATCH_SIZE;
            if !std::mem::replace(&mut self.is_stale[game], true) {
                self.stale.push(game as u32);
            }
        }
    }

    fn fewest(&mut self, lists: &LinkedLists) -> (Option<u32>, u64) {
        let mut looked = 0;
        for game in self.stale.drain(..) {
            let mut game = game as usize;
            self.is_stale[game] = false;
            let items = (game * MATCH_SIZE..).zip(&lists.items[game * MATCH_SIZE..]).take(MATCH_SIZE);
            let open = items.filter(|(_, item)| item.need > 0);
            let mut winner = open.map(|(index, _)| u64::from(lists.degree(index as u32)) << 32 | index as u64).min();
            for round in &mut self.rounds {
                looked += MATCH_SIZE as u64;
                if std::mem::replace(&mut round[game], winner.unwrap_or(OUT)) == winner.unwrap_or(OUT) {
                    break;
                }
                game /= MATCH_SIZE;
                winner = round[game * MATCH_SIZE..].iter().take(MATCH_SIZE).copied().min();
            }
        }
        let winner = self.rounds[self.rounds.len() - 1][0];
        ((winner != OUT).then_some(winner as u32), looked)
    }
}
