//! The links themselves.
//!
//! Each item heads a circular list, through `up` and `down`, of the options that can still cover it. The items that
//! still need covering form another, through `left` and `right`. An option's nodes lie side by side in memory, so
//! they need no links to each other.
//!
//! ```text
//!   root <-> a <-> b <-> c        options:  0: a c
//!            |     |     |                  1: b c
//!           [0]----|----[0]
//!            |    [1]---[1]
//! ```
//!
//! A node leaves a list when its neighbours are made to skip it. Its own links stay, and say where it belongs, as long
//! as the list is then just as the node left it. That is why everything is undone in the reverse order of doing.

use std::ops::Range;
use std::sync::Arc;

use super::event::{Event, Watcher};
use crate::problem::matrix::{Matrix, NO_COLOR};
use crate::{ColorId, ItemId, OptionId};

/// Node `i` is the head of item `i`'s list. The nodes after the heads are the matrix's entries, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ListNode {
    pub up: u32,
    pub down: u32,
    pub item: u32,
    pub option: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ItemHead {
    pub left: u32,
    pub right: u32,
    /// The length of its list.
    pub size: u32,
    /// How many more options it needs.
    pub need: u32,
}

impl ItemHead {
    /// In how many ways an open item can be given its next option. The last `need - 1` of its options can't come
    /// first, because too few would be left after them.
    #[inline(always)]
    pub fn degree(&self) -> u32 {
        (self.size + 1).saturating_sub(self.need)
    }
}

/// What the options taken have done to an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Claims {
    count: u32,
    color: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LinkedLists {
    pub matrix: Arc<Matrix>,
    pub nodes: Vec<ListNode>,
    /// The items, and last the root of the list of open items.
    pub items: Vec<ItemHead>,
    claims: Vec<Claims>,
}

impl LinkedLists {
    pub fn new(matrix: Arc<Matrix>) -> Self {
        let root = matrix.item_count() as u32;
        let mut nodes = Vec::with_capacity(matrix.item_count() + matrix.entry_count());
        nodes.extend((0..root).map(|item| ListNode { up: item, down: item, item, option: u32::MAX }));
        let mut items = vec![ItemHead { left: root, right: root, size: 0, need: 0 }; root as usize + 1];
        for (item, bounds) in (0..).zip(&matrix.bounds).filter(|(_, bounds)| bounds.min > 0) {
            let left = std::mem::replace(&mut items[root as usize].left, item);
            items[item as usize] = ItemHead { left, right: root, size: 0, need: bounds.min };
            items[left as usize].right = item;
        }
        matrix.entries().for_each(|(option, entry)| {
            let node = nodes.len() as u32;
            let up = std::mem::replace(&mut nodes[entry.item as usize].up, node);
            nodes[up as usize].down = node;
            nodes.push(ListNode { up, down: entry.item, item: entry.item, option });
            items[entry.item as usize].size += 1;
        });
        let mut lists = Self { claims: vec![Claims::default(); root as usize], matrix, nodes, items };
        for item in 0..root {
            if lists.matrix.bounds[item as usize].max == 0 {
                lists.hide_unless(item, NO_COLOR, &mut ());
            }
        }
        lists
    }

    #[inline(always)]
    pub fn root(&self) -> u32 {
        self.items.len() as u32 - 1
    }

    #[inline(always)]
    pub fn node(&self, node: u32) -> ListNode {
        self.nodes[node as usize]
    }

    /// The nodes of an option.
    #[inline(always)]
    pub fn span(&self, option: u32) -> Range<u32> {
        let entries = self.matrix.options.span(option);
        entries.start + self.root()..entries.end + self.root()
    }

    #[inline(always)]
    pub fn color(&self, node: u32) -> u32 {
        self.matrix.options.values()[(node - self.root()) as usize].color()
    }

    /// How many more options the item can take.
    #[inline(always)]
    pub fn room(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].max - self.claims[item as usize].count
    }

    /// Whether the option fits beside those taken.
    pub fn admits(&self, option: u32) -> bool {
        self.matrix.options[option].iter().all(|entry| match self.claims[entry.item as usize] {
            Claims { color: NO_COLOR, .. } => self.room(entry.item) > 0,
            Claims { color, .. } => color == entry.color(),
        })
    }

    /// The other nodes of `node`'s option.
    #[inline(always)]
    pub fn others(&self, node: u32) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + use<> {
        let span = self.span(self.node(node).option);
        // Stepping over `node` by arithmetic, and not by a test, leaves the processor nothing to guess.
        (span.start..span.end - 1).map(move |other| other + u32::from(other >= node))
    }

    #[inline(always)]
    pub fn unlink(&mut self, node: u32, watcher: &mut impl Watcher) {
        let ListNode { up, down, item, option } = self.node(node);
        self.nodes[up as usize].down = down;
        self.nodes[down as usize].up = up;
        self.items[item as usize].size -= 1;
        watcher.see(Event::Unlink(OptionId(option), ItemId(item)));
    }

    #[inline(always)]
    pub fn relink(&mut self, node: u32, watcher: &mut impl Watcher) {
        let ListNode { up, down, item, option } = self.node(node);
        self.nodes[up as usize].down = node;
        self.nodes[down as usize].up = node;
        self.items[item as usize].size += 1;
        watcher.see(Event::Relink(OptionId(option), ItemId(item)));
    }

    /// Takes the option out of every list. Returns the number of nodes unlinked, as do the methods below.
    pub fn withdraw(&mut self, option: u32, watcher: &mut impl Watcher) -> u64 {
        self.span(option).for_each(|node| self.unlink(node, watcher));
        self.span(option).len() as u64
    }

    pub fn restore(&mut self, option: u32, watcher: &mut impl Watcher) {
        self.span(option).rev().for_each(|node| self.relink(node, watcher));
    }

    /// Hides each option in the item's list, unless it gives the item this colour. A hidden option is out of all
    /// lists but this one, through which it is found again.
    #[inline(always)]
    fn hide_unless(&mut self, item: u32, color: u32, watcher: &mut impl Watcher) -> u64 {
        let mut updates = 0;
        let mut node = self.node(item).down;
        while node != item {
            if color == NO_COLOR || self.color(node) != color {
                let others = self.others(node);
                updates += others.len() as u64;
                others.for_each(|other| self.unlink(other, watcher));
            }
            node = self.node(node).down;
        }
        updates
    }

    #[inline(always)]
    fn unhide_unless(&mut self, item: u32, color: u32, watcher: &mut impl Watcher) {
        let mut node = self.node(item).up;
        while node != item {
            if color == NO_COLOR || self.color(node) != color {
                self.others(node).rev().for_each(|other| self.relink(other, watcher));
            }
            node = self.node(node).up;
        }
    }

    /// Gives the item to one more option, which is in no list by now or is about to be hidden with the item's others.
    /// For an item to be covered exactly once, this is Knuth's "cover".
    #[inline(always)]
    pub fn claim(&mut self, item: u32, color: u32, watcher: &mut impl Watcher) -> u64 {
        let claims = &mut self.claims[item as usize];
        claims.count += 1;
        if color != NO_COLOR {
            if claims.count > 1 {
                return 0;
            }
            claims.color = color;
            watcher.see(Event::Purify(ItemId(item), ColorId(color - 1)));
            return self.hide_unless(item, color, watcher);
        }
        if let Some(need) = self.items[item as usize].need.checked_sub(1) {
            self.set_need(item, need, watcher);
            if need == 0 {
                let ItemHead { left, right, .. } = self.items[item as usize];
                self.items[left as usize].right = right;
                self.items[right as usize].left = left;
                watcher.see(Event::Close(ItemId(item)));
            }
        }
        if self.room(item) > 0 {
            return 0;
        }
        watcher.see(Event::Cover(ItemId(item)));
        self.hide_unless(item, NO_COLOR, watcher)
    }

    /// Undoes `claim`, last step first.
    #[inline(always)]
    pub fn release(&mut self, item: u32, color: u32, watcher: &mut impl Watcher) {
        let count = self.claims[item as usize].count - 1;
        if color != NO_COLOR {
            if count == 0 {
                watcher.see(Event::Unpurify(ItemId(item), ColorId(color - 1)));
                self.unhide_unless(item, color, watcher);
                self.claims[item as usize].color = NO_COLOR;
            }
        } else if self.room(item) == 0 {
            watcher.see(Event::Uncover(ItemId(item)));
            self.unhide_unless(item, NO_COLOR, watcher);
        }
        self.claims[item as usize].count = count;
        let need = self.matrix.bounds[item as usize].min.saturating_sub(count);
        if need == 1 {
            let ItemHead { left, right, .. } = self.items[item as usize];
            self.items[left as usize].right = item;
            self.items[right as usize].left = item;
            watcher.see(Event::Reopen(ItemId(item)));
        }
        if need > 0 {
            self.set_need(item, need, watcher);
        }
    }

    #[inline(always)]
    fn set_need(&mut self, item: u32, need: u32, watcher: &mut impl Watcher) {
        self.items[item as usize].need = need;
        watcher.see(Event::Need { item: ItemId(item), need });
    }

    /// Claims the items of these nodes.
    #[inline(never)]
    pub fn commit(&mut self, nodes: impl Iterator<Item = u32>, watcher: &mut impl Watcher) -> u64 {
        nodes.map(|node| 1 + self.claim(self.node(node).item, self.color(node), watcher)).sum()
    }

    #[inline(never)]
    pub fn uncommit(&mut self, nodes: impl DoubleEndedIterator<Item = u32>, watcher: &mut impl Watcher) {
        nodes.rev().for_each(|node| self.release(self.node(node).item, self.color(node), watcher));
    }

    /// The first open item of least degree, and how many items were looked at.
    #[inline(always)]
    pub fn fewest(&self) -> (Option<u32>, u64) {
        let (mut best, mut least, mut looked) = (None, u32::MAX, 0);
        let mut item = self.items[self.root() as usize].right;
        while item != self.root() && least > 0 {
            let open = &self.items[item as usize];
            if open.degree() < least {
                best = Some(item);
                least = open.degree();
            }
            item = open.right;
            looked += 1;
        }
        (best, looked)
    }

    /// Panics unless every list is a proper ring of the right length, and the open items are those in need.
    #[cfg(any(test, debug_assertions))]
    pub fn audit(&self) {
        for item in 0..self.root() {
            let (mut node, mut size) = (item, 0);
            loop {
                let down = self.node(node).down;
                assert_eq!(self.node(down).up, node, "the links of item {item} disagree at node {node}");
                assert_eq!(self.node(down).item, item, "node {down} is in the list of item {item}");
                if down == item {
                    break;
                }
                node = down;
                size += 1;
            }
            assert_eq!(self.items[item as usize].size, size, "the size of item {item}");
        }
        let mut previous = self.root();
        for item in (0..self.root()).filter(|&item| self.items[item as usize].need > 0).chain([self.root()]) {
            assert_eq!(self.items[previous as usize].right, item, "the open item after {previous}");
            assert_eq!(self.items[item as usize].left, previous, "the open item before {item}");
            previous = item;
        }
    }
}
