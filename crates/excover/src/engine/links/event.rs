//! The events that the links engine reports as it works.

use super::lists::LinkedLists;
use crate::{ColorId, ItemId, OptionId};

/// One step of Algorithm X with dancing links.
///
/// Every step that changes the links has a twin that undoes it, and twins nest like brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The search branches on this item, because none has fewer ways to go on.
    Choose {
        /// The item.
        item: ItemId,
        /// How many options it has left.
        options: u32,
    },
    /// This item has too few options left, so the search turns back.
    DeadEnd(ItemId),
    /// The options taken are a solution.
    Solution,
    /// The option joins the solution; its items are claimed next.
    Take(OptionId),
    /// The option leaves the solution; its items are released next.
    Untake(OptionId),
    /// The search goes on without this option.
    Ban(OptionId),
    /// The item needs less, or more again.
    Need {
        /// The item.
        item: ItemId,
        /// How many more times it must be covered now.
        need: u32,
    },
    /// The item needs no more options, and leaves the list of open items.
    Close(ItemId),
    /// The item returns to that list.
    Reopen(ItemId),
    /// The item can take no more options, so all that contain it are hidden next.
    Cover(ItemId),
    /// They are brought back next.
    Uncover(ItemId),
    /// The item has been given a colour, so the options that disagree are hidden next.
    Purify(ItemId, ColorId),
    /// They are brought back next.
    Unpurify(ItemId, ColorId),
    /// The node of this option leaves this item's list. It keeps its own links.
    Unlink(OptionId, ItemId),
    /// The node returns to its place, by those links.
    Relink(OptionId, ItemId),
}

/// A receiver of events. The engine is compiled once for each kind, so `()`, which ignores them, costs nothing.
pub(super) trait Watcher {
    fn see(&mut self, event: Event);

    /// As [`LinkedLists::fewest`]. A watcher that follows the changes may find that item without a scan.
    #[inline(always)]
    fn fewest(&mut self, lists: &LinkedLists) -> (Option<u32>, u64) {
        lists.fewest()
    }
}

impl Watcher for () {
    #[inline(always)]
    fn see(&mut self, _: Event) {}
}

impl<F: FnMut(Event)> Watcher for F {
    fn see(&mut self, event: Event) {
        self(event);
    }
}
