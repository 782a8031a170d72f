//! Whether a solution is the canonical one of its class, and how many symmetries leave it unchanged.
//!
//! The test goes through the images of the solution that follow the path to its leaf. Wherever the path takes an option,
//! any of the solution's options in that orbit can be moved there. An image that has a banned option belongs to an
//! earlier leaf, and an image that lacks the orbit to a later one. An image that equals the solution shows a symmetry of
//! it, which spares the test the images that the symmetry repeats.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use super::{Leaf, Mark, Node};
use crate::problem::matrix::Lists;
use crate::symmetry::Orbits;
use crate::symmetry::group::Meter;
use crate::threads::run_workers;
use crate::{Error, OptionId};

/// A test looks at the limits after this many ticks, 1 ms.
const CHECK_TICKS: u64 = 3_000_000;

/// What an image of a solution turns out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rank {
    Earlier,
    Same,
    Later,
}

/// The sum of these over a solution's options ranks it within its leaf. Saved work relies on the formula, which is the
/// last step of SplitMix64. A fixed order of options in its place would reject whole subtrees in a row.
pub(super) fn hash_of(option: u32) -> u64 {
    let mut hash = u64::from(option).wrapping_add(0x9e37_79b9_7f4a_7c15);
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}

/// The scratch space of one thread.
#[derive(Default)]
pub(crate) struct Tester {
    /// The options under test, ascending, and their hash once that is needed.
    options: Vec<u32>,
    hash: Option<u64>,
    /// Their images: one list for each stretch, and one for a member of the leaf's group.
    images: Vec<u32>,
    /// For each stretch under way, the place of the next option to move.
    cursors: Vec<usize>,
    /// The places of the options, by their orbits under the symmetries that were found.
    orbits: Option<Orbits>,
    sorted: Vec<u32>,
    pub ticks: u64,
    /// Its ticks when the test began, and when it last looked at the limits.
    began_at: u64,
    checked_at: u64,
}

impl Node {
    /// The canonical ones among some solutions of its leaf: their places, and the orders of their stabilisers. There is
    /// a tester for each thread.
    pub fn canonical_among(
        &self,
        leaf: &Leaf,
        solutions: &Lists<OptionId>,
        testers: &mut [Tester],
        meter: &Meter,
    ) -> Result<Vec<(u32, BigUint)>, Error> {
        let (next, chunk) = (AtomicUsize::new(0), (solutions.len() / (8 * testers.len())).max(1));
        let mut workers: Vec<_> = testers.iter_mut().map(|tester| (tester, Ok(Vec::new()))).collect();
        run_workers(&mut workers, |(tester, canonical), _| {
            let starts =
                std::iter::repeat_with(|| next.fetch_add(chunk, Relaxed)).take_while(|&at| at < solutions.len());
            let test = |place: u32| {
                let options = solutions[place].iter().map(|option| option.0);
                Some(tester.stabilizer_order(self, Some(leaf), options, meter).transpose()?.map(|order| (place, order)))
            };
            let places = starts.flat_map(|start| start as u32..(start + chunk).min(solutions.len()) as u32);
            *canonical = places.filter_map(test).collect();
        });
        Ok(workers.into_iter().map(|(_, canonical)| canonical).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl Tester {
    /// How many symmetries leave a solution of the leaf unchanged, or `None` if it is not canonical. With no leaf, the
    /// options are those that the node's path takes, and `None` says that no solution below the node is canonical.
    pub fn stabilizer_order(
        &mut self,
        node: &Node,
        leaf: Option<&Leaf>,
        options: impl Iterator<Item = u32>,
        meter: &Meter,
    ) -> Result<Option<BigUint>, Error> {
        self.began_at = self.ticks;
        self.options.clear();
        self.options.extend(options);
        let (len, depth) = (self.options.len(), node.stretches.len() - 1);
        self.options.sort_unstable();
        self.images.resize(len * (depth + 2), 0);
        self.hash = None;
        self.orbits = None;
        self.ticks += 60 + 2 * (len * (depth + 1)) as u64;
        let mut order = node.stretch().group.order.clone();
        if let Some(leaf) = leaf.filter(|leaf| leaf.members.is_some()) {
            self.images[len * depth..][..len].copy_from_slice(&self.options);
            let Some(others) = self.rank_members(node, leaf, depth) else { return Ok(None) };
            order = (others + 1).into();
        }
        for (level, stretch) in node.stretches[..depth].iter().enumerate().rev() {
            let taken = stretch.taken.as_ref().expect("the stretch ends in an option").0.members[0];
            let own = self.options.binary_search(&taken).expect("a solution has the options of its path") as u32;
            for place in 0..len as u32 {
                if stretch.marks[self.options[place as usize] as usize] != Mark::Chosen || place == own {
                    continue;
                }
                let is_new = |orbits: &mut Orbits| orbits.least(place) == place && orbits.least(own) != place;
                if self.orbits.as_mut().is_none_or(is_new)
                    && self.follow(node, leaf, level, place, meter)? == Rank::Earlier
                {
                    return Ok(None);
                }
            }
            if let Some(orbits) = &mut self.orbits {
                order *= orbits.size(own);
            }
        }
        Ok(Some(order))
    }

    /// Goes through the images in which the option at `place` is moved to the one that stretch `top` takes. It stops at
    /// the first that is not later than the solution.
    fn follow(
        &mut self,
        node: &Node,
        leaf: Option<&Leaf>,
        top: usize,
        place: u32,
        meter: &Meter,
    ) -> Result<Rank, Error> {
        let (len, depth) = (self.options.len(), node.stretches.len() - 1);
        self.images[len * top..][..len].copy_from_slice(&self.options);
        self.cursors.clear();
        let (mut level, mut place) = (top, place as usize);
        loop {
            if self.ticks >= self.checked_at + CHECK_TICKS {
                self.checked_at = self.ticks;
                meter.check_test(self.ticks - self.began_at)?;
            }
            self.move_to_path(node, level, place);
            level += 1;
            let marks = &node.stretches[level].marks;
            if self.images[len * level..][..len].iter().any(|&option| marks[option as usize] == Mark::Banned) {
                return Ok(Rank::Earlier);
            }
            if level < depth {
                self.cursors.push(0);
            } else if let rank @ (Rank::Earlier | Rank::Same) = self.rank_at_leaf(node, leaf, depth) {
                return Ok(rank);
            }
            loop {
                level = top + self.cursors.len();
                let Some(cursor) = self.cursors.last_mut() else { return Ok(Rank::Later) };
                let (images, marks) = (&self.images[len * level..][..len], &node.stretches[level].marks);
                if let Some(next) = (*cursor..len).find(|&own| marks[images[own] as usize] == Mark::Chosen) {
                    place = next;
                    *cursor = next + 1;
                    break;
                }
                self.cursors.pop();
            }
        }
    }

    /// Makes the next stretch's image, by a symmetry that takes the option at `place` to the one on the path.
    fn move_to_path(&mut self, node: &Node, level: usize, place: usize) {
        let (stretch, action, len) = (&node.stretches[level], &node.action, self.options.len());
        let (orbit, mappings) = stretch.taken.as_ref().expect("the stretch ends in an option");
        let (options, images) = self.images[len * level..][..2 * len].split_at_mut(len);
        let make = || action.mapping(stretch.group.back_to_first(orbit, options[place]), mappings.len());
        if action.can_tabulate(mappings.len()) {
            action.map(mappings[orbit.place_of(options[place])].get_or_init(make), options, images);
            self.ticks += 50 + 4 * len as u64;
        } else {
            action.map(&make(), options, images);
            self.ticks += 200 + 4 * stretch.group.points as u64 + len as u64 * action.image_ticks();
        }
    }

    fn rank_at_leaf(&mut self, node: &Node, leaf: Option<&Leaf>, depth: usize) -> Rank {
        let rank = self.rank(node, leaf, depth);
        match leaf.filter(|leaf| leaf.members.is_some() && rank == Rank::Later) {
            None => rank,
            Some(leaf) => match self.rank_members(node, leaf, depth) {
                None => Rank::Earlier,
                Some(0) => Rank::Later,
                Some(_) => Rank::Same,
            },
        }
    }

    /// How many members of the leaf's group take the last image to the solution. `None` if one gives an earlier one.
    fn rank_members(&mut self, node: &Node, leaf: &Leaf, depth: usize) -> Option<u32> {
        let (len, mut same) = (self.options.len(), 0);
        for member in leaf.members.iter().flatten() {
            let (options, images) = self.images[len * depth..].split_at_mut(len);
            node.action.map(member, options, images);
            self.ticks += 20 + 2 * len as u64;
            match self.rank(node, Some(leaf), depth + 1) {
                Rank::Earlier => return None,
                Rank::Same => same += 1,
                Rank::Later => {}
            }
        }
        Some(same)
    }

    /// Compares the solution with an image that follows the whole path. If they are the same, it notes the symmetry.
    fn rank(&mut self, node: &Node, leaf: Option<&Leaf>, level: usize) -> Rank {
        let (options, len) = (&self.options, self.options.len());
        let images = &self.images[len * level..][..len];
        let passed_over = leaf.map_or(&[][..], |leaf| &leaf.passed_over);
        if !passed_over.is_empty() && images.iter().any(|&option| passed_over[option as usize]) {
            return Rank::Later;
        }
        self.ticks += 2 * len as u64;
        let hash_of_all =
            |options: &[u32]| options.iter().fold(0u64, |sum, &own| sum.wrapping_add(node.hashes[own as usize]));
        let order = hash_of_all(images).cmp(self.hash.get_or_insert_with(|| hash_of_all(options))).then_with(|| {
            images.clone_into(&mut self.sorted);
            self.sorted.sort_unstable();
            self.sorted.cmp(options)
        });
        if order.is_ne() {
            return if order.is_lt() && leaf.is_some() { Rank::Earlier } else { Rank::Later };
        }
        let orbits = self.orbits.get_or_insert_with(|| Orbits::new(len));
        for (image, place) in images.iter().zip(0..) {
            orbits.join(place, options.partition_point(|option| option < image) as u32);
        }
        self.ticks += 200 + 40 * len as u64;
        Rank::Same
    }
}
