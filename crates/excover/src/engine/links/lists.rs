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
//!
//! With amounts, an item may have room left and yet too little for some of its options. Those are *evicted* from every
//! list, so an option that is in the lists always fits. Such an item's list goes from the largest amount to the
//! smallest. A search then soon sees that the options which are left can't add up to enough.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::event::{Event, Watcher};
use crate::problem::matrix::{Entry, Matrix, NO_COLOR};
use crate::{Bounds, ColorId, ItemId, OptionId};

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
    /// How many more times it must be covered.
    pub need: u32,
}

/// What the options taken have done to an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Claims {
    /// The sum of their amounts, and the most that it may be.
    count: u64,
    most: u64,
    color: u32,
    /// The largest amount of any option, and at least 1.
    largest: u32,
}

/// Among the evicted options: the start of those that one claim has evicted.
const EVICTION: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LinkedLists {
    pub matrix: Arc<Matrix>,
    pub nodes: Vec<ListNode>,
    /// The items, and last the root of the list of open items.
    pub items: Vec<ItemHead>,
    claims: Vec<Claims>,
    has_amounts: bool,
    evicted: Vec<u32>,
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
        let most = |max: u32| if max == Bounds::UNLIMITED { u64::MAX } else { max.into() };
        let unclaimed = |bounds: &Bounds| Claims { most: most(bounds.max), largest: 1, ..Claims::default() };
        let mut claims: Vec<Claims> = matrix.bounds.iter().map(unclaimed).collect();
        let has_amounts = matrix.has_amounts();
        for entry in matrix.options.values().iter().filter(|_| has_amounts) {
            let largest = &mut claims[entry.item as usize].largest;
            *largest = entry.amount().max(*largest);
        }
        matrix.entries().for_each(|(option, entry)| {
            let node = nodes.len() as u32;
            let up = std::mem::replace(&mut nodes[entry.item as usize].up, node);
            nodes[up as usize].down = node;
            nodes.push(ListNode { up, down: entry.item, item: entry.item, option });
            items[entry.item as usize].size += 1;
        });
        let mut lists = Self { claims, matrix, nodes, items, has_amounts, evicted: Vec::new() };
        for item in 0..root {
            if lists.claims[item as usize].largest > 1 {
                lists.sort_by_amount(item);
            }
        }
        for item in 0..root {
            if lists.room(item) == 0 {
                lists.hide_unless(item, NO_COLOR, &mut ());
            } else if lists.is_too_full_for_some(item) {
                lists.evict(item, &mut ());
            }
        }
        lists
    }

    fn sort_by_amount(&mut self, item: u32) {
        let below = |&node: &u32| Some(self.node(node).down).filter(|&down| down != item);
        let mut list: Vec<u32> = std::iter::successors(below(&item), below).collect();
        list.sort_by_key(|&node| Reverse(self.entry(node).amount()));
        let mut up = item;
        for node in list.into_iter().chain([item]) {
            self.nodes[up as usize].down = node;
            self.nodes[node as usize].up = up;
            up = node;
        }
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
    fn entry(&self, node: u32) -> Entry {
        self.matrix.options.values()[(node - self.root()) as usize]
    }

    /// How many more times the item can be covered.
    #[inline(always)]
    pub fn room(&self, item: u32) -> u64 {
        self.claims[item as usize].most - self.claims[item as usize].count
    }

    #[inline(always)]
    fn is_too_full_for_some(&self, item: u32) -> bool {
        self.room(item) < self.claims[item as usize].largest.into()
    }

    /// In how many ways an open item can be given its next option. The last of its options can't come first if they
    /// add up to less than it needs.
    #[inline(always)]
    pub fn degree(&self, item: u32) -> u32 {
        let ItemHead { size, need, .. } = self.items[item as usize];
        if self.has_amounts && self.claims[item as usize].largest > 1 {
            return self.degree_with_amounts(item);
        }
        (size + 1).saturating_sub(need)
    }

    #[inline(never)]
    fn degree_with_amounts(&self, item: u32) -> u32 {
        let ItemHead { mut size, mut need, .. } = self.items[item as usize];
        let mut node = self.node(item).up;
        while size > 0 && self.entry(node).amount() < need {
            need -= self.entry(node).amount();
            size -= 1;
            node = self.node(node).up;
        }
        size
    }

    /// Whether the option fits beside those taken.
    pub fn admits(&self, option: u32) -> bool {
        self.matrix.options[option].iter().all(|entry| match self.claims[entry.item as usize] {
            Claims { color: NO_COLOR, .. } => self.room(entry.item) >= entry.amount().into(),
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
            if color == NO_COLOR || self.entry(node).color() != color {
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
            if color == NO_COLOR || self.entry(node).color() != color {
                self.others(node).rev().for_each(|other| self.relink(other, watcher));
            }
            node = self.node(node).up;
        }
    }

    /// Withdraws the options that the item has too little room for.
    #[inline(never)]
    fn evict(&mut self, item: u32, watcher: &mut impl Watcher) -> u64 {
        let (room, mut updates) = (self.room(item), 1);
        self.evicted.push(EVICTION);
        let mut node = self.node(item).down;
        while node != item && u64::from(self.entry(node).amount()) > room {
            let ListNode { down, option, .. } = self.node(node);
            updates += self.withdraw(option, watcher);
            self.evicted.push(option);
            node = down;
        }
        updates
    }

    #[inline(never)]
    fn undo_eviction(&mut self, watcher: &mut impl Watcher) {
        while let Some(option) = self.evicted.pop().filter(|&option| option != EVICTION) {
            self.restore(option, watcher);
        }
    }

    /// Gives the item to one more option, which is in no list by now or is about to be hidden with the item's others.
    /// For an item to be covered exactly once, this is Knuth's "cover".
    #[inline(always)]
    pub fn claim(&mut self, entry: Entry, watcher: &mut impl Watcher) -> u64 {
        let (item, color) = (entry.item, entry.color());
        let claims = &mut self.claims[item as usize];
        claims.count += u64::from(entry.amount());
        if color != NO_COLOR {
            if claims.count > 1 {
                return 0;
            }
            claims.color = color;
            watcher.see(Event::Purify(ItemId(item), ColorId(color - 1)));
            return self.hide_unless(item, color, watcher);
        }
        if self.items[item as usize].need > 0 {
            let need = self.items[item as usize].need.saturating_sub(entry.amount());
            self.set_need(item, need, watcher);
            if need == 0 {
                let ItemHead { left, right, .. } = self.items[item as usize];
                self.items[left as usize].right = right;
                self.items[right as usize].left = left;
                watcher.see(Event::Close(ItemId(item)));
            }
        }
        if self.room(item) > 0 {
            return if self.is_too_full_for_some(item) { self.evict(item, watcher) } else { 0 };
        }
        watcher.see(Event::Cover(ItemId(item)));
        self.hide_unless(item, NO_COLOR, watcher)
    }

    /// Undoes `claim`, last step first.
    #[inline(always)]
    pub fn release(&mut self, entry: Entry, watcher: &mut impl Watcher) {
        let (item, color) = (entry.item, entry.color());
        let count = self.claims[item as usize].count - u64::from(entry.amount());
        if color != NO_COLOR {
            if count == 0 {
                watcher.see(Event::Unpurify(ItemId(item), ColorId(color - 1)));
                self.unhide_unless(item, color, watcher);
                self.claims[item as usize].color = NO_COLOR;
            }
        } else if self.room(item) == 0 {
            watcher.see(Event::Uncover(ItemId(item)));
            self.unhide_unless(item, NO_COLOR, watcher);
        } else if self.is_too_full_for_some(item) {
            self.undo_eviction(watcher);
        }
        self.claims[item as usize].count = count;
        let need = u64::from(self.matrix.bounds[item as usize].min).saturating_sub(count) as u32;
        if need > 0 && self.items[item as usize].need == 0 {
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
        nodes.map(|node| 1 + self.claim(self.entry(node), watcher)).sum()
    }

    #[inline(never)]
    pub fn uncommit(&mut self, nodes: impl DoubleEndedIterator<Item = u32>, watcher: &mut impl Watcher) {
        nodes.rev().for_each(|node| self.release(self.entry(node), watcher));
    }

    /// The first open item of least degree, and how many items were looked at.
    #[inline(always)]
    pub fn fewest(&self) -> (Option<u32>, u64) {
        let (mut best, mut least, mut looked) = (None, u32::MAX, 0);
        let mut item = self.items[self.root() as usize].right;
        while item != self.root() && least > 0 {
            let (open, degree) = (&self.items[item as usize], self.degree(item));
            if degree < least {
                best = Some(item);
                least = degree;
            }
            item = open.right;
            looked += if self.has_amounts { 1 + u64::from(open.size - degree) } else { 1 };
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
