//! The ways from the states of one layer to those of the next, as operations on keys.
//!
//! There are three kinds of transition.
//!
//! | Kind | Its moves |
//! |---|---|
//! | A choice | It takes one option of a step, or none. |
//! | A share | Before a fork, it says what the first part does with an item that both parts use. |
//! | A projection | After the shares, it keeps the bits of one part. |
//!
//! Every solution of a state belongs to exactly one of its moves, so counts add up.

use std::ops::Range;

use super::layout::{Demand, Layout, NO_BIT, most_room};
use super::renaming::Renaming;
use super::schedule::{Schedule, clashing};
use crate::Bounds;
use crate::count::field::{Field, is_counter};
use crate::problem::matrix::NO_COLOR;

pub(super) const NO_OPTION: u32 = u32::MAX;

/// One way across. The first two lists are bits of the old key, and the others of the new.
#[derive(Clone, Debug, Default)]
pub(super) struct Move {
    pub requires: Vec<u32>,
    pub forbids: Vec<u32>,
    pub sets: Vec<u32>,
    pub clears: Vec<u32>,
    /// For each of the transition's counters, the uses that this move stands for.
    pub amounts: Vec<u64>,
    pub option: u32,
}

/// A counter that moves change.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counter {
    /// Its need and room in the old key, or else `bounds`, and in the new one if it is still there.
    pub old: Option<[Field; 2]>,
    pub bounds: [u64; 2],
    pub new: Option<[Field; 2]>,
    /// The most uses that it can have afterwards.
    pub later: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Transition {
    pub layout: Layout,
    /// The bits of the old key that are carried over, each with a bit of the new key.
    pub copies: Vec<(u32, u32)>,
    /// The first few moves are *shortcuts*. If a state allows one of those, it takes no other move.
    pub moves: Vec<Move>,
    pub shortcuts: usize,
    pub counters: Vec<Counter>,
    /// For the share of a counter: the first part's need and room, and the most uses that it can have.
    pub first_part: Option<([Field; 2], u64)>,
    /// The items that the moves speak of, ascending.
    pub items: Vec<u32>,
    /// The entries that were looked at to make it.
    pub looks: u64,
}

/// What transitions are made from. Each gives `None` if its keys would be too long.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub schedule: &'a Schedule,
    pub renaming: Option<&'a Renaming>,
    pub old: &'a Layout,
}

impl Source<'_> {
    /// Keeps what concerns a part of the scope.
    pub fn project(self, scope: Range<u32>) -> Option<Transition> {
        let mut transition = self.lay_out(scope, &[], Vec::new(), Vec::new())?;
        transition.moves.push(Move { option: NO_OPTION, ..Move::default() });
        Some(transition)
    }

    /// Takes one of the options from the start of the scope up to `end`, or none.
    pub fn choose(self, end: u32) -> Option<Transition> {
        let (Self { schedule, old, .. }, start) = (self, self.old.scope.start);
        let (scope, items) = (end..old.scope.end, schedule.items(start..end));
        let rivals: Vec<Vec<u32>> = (start..end).map(|option| schedule.rivals(option, &scope).collect()).collect();
        let demands = items.iter().filter(|&&item| self.has_demands(item, start)).map(|&item| (item, scope.clone()));
        let mut transition = self.lay_out(scope.clone(), &rivals, demands.collect(), items.clone())?;
        let new = &transition.layout;
        let counters = items.iter().filter(|&&item| is_counter(self.bounds(item)));
        transition.counters = counters.map(|&item| self.counter(item, new, &scope)).collect();
        let needs = items.iter().filter(|&&item| !is_counter(self.bounds(item)) && self.has_demands(item, start));
        let needs: Vec<_> = needs.map(|&item| (item, old.demand(item, start), new.demand(item, end))).collect();
        for (option, rivals) in (start..end).zip(&rivals).chain([(NO_OPTION, &Vec::new())]) {
            let has = |item: u32| option != NO_OPTION && schedule.matrix.has(option, item);
            let mut own = Move { option, sets: bans_of(new, rivals), ..Move::default() };
            own.forbids.extend(Some(old.ban(option)).filter(|&bit| bit != NO_BIT));
            own.amounts
                .extend(items.iter().filter(|&&item| is_counter(self.bounds(item))).map(|&at| u64::from(has(at))));
            let mut is_possible = true;
            for &(item, before, after) in &needs {
                match (has(item), before, after) {
                    (true, _, after) => own.clears.extend(after.map(need_bit)),
                    (false, Some(before), None) => own.forbids.push(need_bit(before)),
                    (false, Some(_), Some(_)) => {}
                    (false, None, Some(after)) => own.sets.push(need_bit(after)),
                    (false, None, None) => is_possible = false,
                }
            }
            transition.looks += (needs.len() + rivals.len()) as u64;
            transition.moves.extend(is_possible.then_some(own));
        }
        Some(transition)
    }

    /// Settles an item between the options before `middle` and the others, so that neither part depends on the other.
    pub fn share(self, item: u32, middle: u32) -> Option<Transition> {
        let Self { schedule, old, .. } = self;
        let (bounds, parts) = (self.bounds(item), [old.scope.start..middle, middle..old.scope.end]);
        if is_counter(bounds) {
            return self.share_counter(item, parts);
        }
        let ([first, second], all) =
            (parts.each_ref().map(|part| schedule.uses(item, part)), schedule.uses(item, &old.scope));
        let mut colors: Vec<u32> = first.iter().map(|&(_, color)| color).collect();
        colors.sort_unstable();
        colors.dedup();
        // The first part either uses the item with one of its colours, or not at all.
        let ruled_out = |&color: &u32| match (bounds.max, color) {
            (1, NO_COLOR) => first.iter().filter(|own| own.1 != NO_COLOR).chain(second).map(|own| own.0).collect(),
            (1, _) => clashing(all, color).collect(),
            _ => Vec::new(),
        };
        let mut bans: Vec<Vec<u32>> = colors.iter().map(ruled_out).collect();
        bans.push(clashing(first, NO_COLOR).collect());
        let demands =
            parts.iter().take(1 + usize::from(self.has_demands(item, middle))).map(|part| (item, part.clone()));
        let mut transition = self.lay_out(old.scope.clone(), &bans, demands.collect(), vec![item])?;
        let (new, before) = (&transition.layout, old.demand(item, middle).map(need_bit));
        let [first_need, second_need] = parts.each_ref().map(|part| new.demand(item, part.start).map(need_bit));
        let is_needed = before.is_none() && bounds.min > 0;
        // Nothing is left to settle if the item needs no option, and those that are left don't conflict across the parts.
        let without_second: Vec<u32> = if bounds.max == 1 { clashing(second, NO_COLOR).collect() } else { Vec::new() };
        let of_one_color = bans.iter().zip(&colors).filter(|&(_, &color)| color != NO_COLOR).map(|(bans, _)| bans);
        for banned in of_one_color.chain([&without_second]).filter(|_| !is_needed) {
            let requires = bans_of(old, banned);
            if !requires.contains(&NO_BIT) {
                let forbids = before.into_iter().collect();
                transition.moves.push(Move { requires, forbids, option: NO_OPTION, ..Move::default() });
            }
        }
        transition.shortcuts = transition.moves.len();
        for (place, banned) in bans.iter().enumerate() {
            let mut own = Move { option: NO_OPTION, sets: bans_of(new, banned), ..Move::default() };
            if place < colors.len() {
                own.sets.extend(first_need);
                own.clears.extend(second_need);
            } else {
                own.sets.extend(second_need.filter(|_| is_needed));
            }
            transition.moves.push(own);
        }
        Some(transition)
    }

    /// There is a move for each number of times that the first part may use the counter.
    fn share_counter(self, item: u32, parts: [Range<u32>; 2]) -> Option<Transition> {
        let demands = parts.iter().map(|part| (item, part.clone())).collect();
        let mut transition = self.lay_out(self.old.scope.clone(), &[], demands, vec![item])?;
        let first = transition.layout.demand(item, parts[0].start)?;
        let most = self.schedule.most_uses(item, &parts[0]).min(most_room(self.schedule, item));
        transition.first_part = Some(([first.need, first.room], most));
        transition.counters.push(self.counter(item, &transition.layout, &parts[1]));
        transition.moves.extend((0..=most).map(|uses| Move {
            amounts: vec![uses],
            option: NO_OPTION,
            ..Move::default()
        }));
        Some(transition)
    }

    fn bounds(self, item: u32) -> Bounds {
        self.schedule.matrix.bounds[item as usize]
    }

    /// Whether bans are not enough to keep an item's bounds on this option and those after it.
    fn has_demands(self, item: u32, option: u32) -> bool {
        self.bounds(item).min > 0 || is_counter(self.bounds(item)) || self.old.demand(item, option).is_some()
    }

    fn counter(self, item: u32, new: &Layout, later: &Range<u32>) -> Counter {
        let fields = |demand: &Demand| [demand.need, demand.room];
        Counter {
            old: self.old.demand(item, self.old.scope.start).map(fields),
            bounds: [self.bounds(item).min.into(), most_room(self.schedule, item)],
            new: new.demand(item, later.start).map(fields),
            later: self.schedule.most_uses(item, later),
        }
    }

    /// A transition without moves. Its layout can ban each of these `sets` of options, and has these `demands` in place
    /// of the old ones of the `items`.
    fn lay_out(
        self,
        scope: Range<u32>,
        sets: &[Vec<u32>],
        mut demands: Vec<(u32, Range<u32>)>,
        items: Vec<u32>,
    ) -> Option<Transition> {
        let Self { schedule, renaming, old } = self;
        let is_changed = |item: u32| items.binary_search(&item).is_ok();
        let clipped = |range: &Range<u32>| range.start.max(scope.start)..range.end.min(scope.end);
        demands
            .extend(old.demands.iter().filter(|own| !is_changed(own.item)).map(|own| (own.item, clipped(&own.range))));
        demands.retain(|(item, range)| !schedule.uses(*item, range).is_empty());
        let layout = Layout::new(schedule, renaming, scope.clone(), refined_classes(old, &scope, sets), demands)?;

        let mut is_copied = vec![false; layout.bits as usize];
        let firsts = layout.bans.iter().filter(|&&(_, bit)| !std::mem::replace(&mut is_copied[bit as usize], true));
        let mut copies: Vec<(u32, u32)> = firsts.map(|&(option, bit)| (old.ban(option), bit)).collect();
        copies.retain(|&(from, _)| from != NO_BIT);
        for demand in &layout.demands {
            // Moves write a changed counter themselves. After a share, the old need stays with the second part.
            let is_written = is_changed(demand.item) && (demand.is_counter() || demand.range.end < scope.end);
            let Some(before) = old.demand(demand.item, demand.range.start).filter(|_| !is_written) else { continue };
            for (from, to) in [(before.need, demand.need), (before.room, demand.room)] {
                copies.extend((0..u32::from(from.bits)).map(|bit| (from.first_bit() + bit, to.first_bit() + bit)));
            }
        }
        let entries =
            old.bans.len() + layout.bans.len() + 2 * layout.demands.len() + sets.iter().map(Vec::len).sum::<usize>();
        let looks = (entries * (1 + layout.planes.len() / 2)) as u64;
        Some(Transition { layout, copies, items, looks, ..Transition::default() })
    }
}

fn need_bit(demand: &Demand) -> u32 {
    demand.need.first_bit()
}

fn bans_of(layout: &Layout, options: &[u32]) -> Vec<u32> {
    options.iter().map(|&option| layout.ban(option)).collect()
}

/// The options of a scope that an old ban or one of the `sets` holds, each with its class, and a bound on the classes.
/// Two options are of one class if they had the same ban and are in the same sets.
fn refined_classes(old: &Layout, scope: &Range<u32>, sets: &[Vec<u32>]) -> (Vec<(u32, u32)>, usize) {
    let kept = old.bans.iter().map(|&(option, _)| option).filter(|option| scope.contains(option));
    let mut options: Vec<u32> = kept.chain(sets.iter().flatten().copied()).collect();
    options.sort_unstable();
    options.dedup();
    let mut members: Vec<(u32, u32)> = options.iter().map(|&own| (own, old.ban(own).min(old.bits))).collect();
    // For each class: the last set that held some of it, and the class that those members moved to.
    let mut moved = vec![(usize::MAX, 0); old.bits as usize + 1];
    for (number, set) in sets.iter().enumerate() {
        for option in set {
            let class = &mut members[options.partition_point(|own| own < option)].1;
            if moved[*class as usize].0 != number {
                let fresh = (number, moved.len() as u32);
                moved[*class as usize] = fresh;
                moved.push(fresh);
            }
            *class = moved[*class as usize].1;
        }
    }
    (members, moved.len())
}
