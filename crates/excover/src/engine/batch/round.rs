//! Looking at all nodes of a round at once: which are dead, which are solved, and which options each is to take.
//!
//! A number is a slice for each of its bits, called *planes*, the lowest first.

use fearless_simd::{Simd, SimdBase};

use super::rules::{Rules, STRIDE};
use super::slice::{Slice, Vector, add, select};

/// The planes of a count where columns are short, and elsewhere. The highest stays set once it is reached.
pub(super) const FEW_PLANES: usize = 4;
pub(super) const MANY_PLANES: usize = 7;

#[derive(Clone, Debug, Default)]
pub(super) struct Round {
    /// The nodes' bits.
    pub bits: Vec<Slice>,
    /// For each option, the nodes where it is live.
    pub live: Vec<Slice>,
    /// For each lane, at its bit: the nodes that take its options.
    pub picked: Vec<Slice>,
    /// For each lane, the nodes where it is better than all before it.
    better: Vec<Slice>,
    /// For each lane, how many dead ends it has caused in a sample of the slots.
    pub failures: Vec<u32>,
    /// The nodes that are solutions, and those that have forced moves.
    pub solved: Slice,
    pub forced: Slice,
}

impl Round {
    pub fn prepare(&mut self, rules: &Rules) {
        self.bits.resize(64 * rules.root.len(), Slice::default());
        self.live.resize(rules.ids.len() + 1, Slice::default());
        self.live[rules.ids.len()] = Slice::default();
        self.picked.resize(self.bits.len(), Slice::default());
        self.better.resize(rules.lanes.len(), Slice::default());
        self.failures.clear();
        self.failures.resize(rules.lanes.len(), 0);
    }

    #[inline(always)]
    pub fn find_live<S: Simd>(&mut self, simd: S, rules: &Rules) {
        let live = &mut self.live[..];
        each_union(
            simd,
            rules,
            &self.bits,
            false,
            #[inline(always)]
            |option, used| live[option].set(!used),
        );
    }

    /// Picks lanes for the nodes in `present`: those with no option to spare if there are any, and else the best.
    #[inline(always)]
    pub fn pick_lanes<S: Simd, const PLANES: usize>(&mut self, simd: S, rules: &Rules, present: Slice) {
        let none = Vector::splat(simd, 0);
        let (mut alive, mut forced, mut seen, mut best) = (present.get(simd), none, none, [none; PLANES]);
        let own = self.better.iter_mut().zip(&mut self.failures);
        for ((lane, column), (better_slice, failures)) in rules.lanes.iter().zip(rules.columns.iter()).zip(own) {
            let count = count::<S, PLANES>(simd, &self.live, column);
            let LaneStatus { short, tight, open } = match &self.bits[lane.first_bit..][..lane.bits] {
                [covered] => LaneStatus::of_bit(covered.get(simd), count),
                counter => LaneStatus::of_counter(counter, lane.enough, count),
            };
            self.picked[lane.first_bit + lane.bits - 1].set(tight);
            forced |= tight;
            *failures += (short & alive).as_array()[0].count_ones();
            alive &= !short;
            for _ in 0..lane.drop {
                best = half_as_much_again(best);
            }
            let mut less = none;
            for plane in 0..PLANES {
                less = select(count[plane] ^ best[plane], best[plane], less);
            }
            let better = (less | !seen) & open;
            better_slice.set(better);
            seen |= open;
            for plane in 0..PLANES {
                best[plane] = select(better, count[plane], best[plane]);
            }
        }
        let mut undecided = alive & !forced;
        for (lane, better) in rules.lanes.iter().zip(&self.better).rev() {
            let picked = &mut self.picked[lane.first_bit + lane.bits - 1];
            picked.set(picked.get(simd) & alive | better.get(simd) & undecided);
            undecided &= !better.get(simd);
        }
        // With no lane to branch on no option is live, so a node that is short of none is solved.
        self.solved.set(alive & !seen);
        self.forced.set(alive & forced);
    }
}

/// The nodes where a lane has too few options, where it has none to spare, and where it takes exactly one more.
struct LaneStatus<S: Simd> {
    short: Vector<S>,
    tight: Vector<S>,
    open: Vector<S>,
}

impl<S: Simd> LaneStatus<S> {
    #[inline(always)]
    fn of_bit<const PLANES: usize>(covered: Vector<S>, count: [Vector<S>; PLANES]) -> Self {
        let mut many = covered;
        for &plane in &count[1..] {
            many |= plane;
        }
        Self { short: !(many | count[0]), tight: !many & count[0], open: !covered }
    }

    #[inline(always)]
    fn of_counter<const PLANES: usize>(counter: &[Slice], enough: u64, count: [Vector<S>; PLANES]) -> Self {
        let (simd, none) = (count[0].simd, Vector::splat(count[0].simd, 0));
        let (mut carry, mut less, mut equal, mut any) = (none, none, !none, none);
        for plane in 0..=counter.len().max(PLANES) {
            let (own, live) =
                (counter.get(plane).map_or(none, |bits| bits.get(simd)), *count.get(plane).unwrap_or(&none));
            let (sum, next_carry) = add(own, live, carry);
            let wanted = Vector::splat(simd, (enough >> plane & 1).wrapping_neg());
            carry = next_carry;
            less = select(sum ^ wanted, wanted, less);
            equal &= !(sum ^ wanted);
            any |= live;
        }
        // Its options rule each other out only when the next both fills it and is needed.
        let mut open = if enough == 1 << (counter.len() - 1) { !none } else { none };
        for bits in &counter[..counter.len() - 1] {
            open &= bits.get(simd);
        }
        let counted = !count[PLANES - 1];
        Self { short: less & counted, tight: equal & counted & any, open }
    }
}

/// Calls `visit` with each option and the union of the slices of the bits that it tests, or of its lanes only.
#[inline(always)]
pub(super) fn each_union<S: Simd>(
    simd: S,
    rules: &Rules,
    bits: &[Slice],
    lanes_only: bool,
    mut visit: impl FnMut(usize, Vector<S>),
) {
    let (mut option, mut rest) = (0, &rules.tests[..]);
    for run in &rules.runs {
        let tests;
        (tests, rest) = rest.split_at(run.options * run.tests);
        macro_rules! each {
            ($length:expr) => {
                for tests in tests.chunks_exact(run.tests) {
                    let mut union = bits[tests[0] as usize].get(simd);
                    for &bit in &tests[1..$length] {
                        union |= bits[bit as usize].get(simd);
                    }
                    visit(option, union);
                    option += 1;
                }
            };
        }
        // A loop of a known length is unrolled.
        match if lanes_only { run.lanes } else { run.tests } {
            1 => each!(1),
            2 => each!(2),
            3 => each!(3),
            4 => each!(4),
            5 => each!(5),
            6 => each!(6),
            length => each!(length),
        }
    }
}

/// For each node, how many options of a column are live.
#[inline(always)]
fn count<S: Simd, const PLANES: usize>(simd: S, live: &[Slice], column: &[u32]) -> [Vector<S>; PLANES] {
    let mut count = [Vector::splat(simd, 0); PLANES];
    let (eights, rest) = column.as_chunks::<{ 2 * STRIDE }>();
    for options in eights {
        let fours = (add_four(&mut count, live, &options[..STRIDE]), add_four(&mut count, live, &options[STRIDE..]));
        let eight;
        (count[2], eight) = add(count[2], fours.0, fours.1);
        carry_into(&mut count[3..], eight);
    }
    if !rest.is_empty() {
        let four = add_four(&mut count, live, rest);
        carry_into(&mut count[2..], four);
    }
    count
}

/// Adds four options to the lowest two planes, and returns the carry.
#[inline(always)]
fn add_four<S: Simd>(count: &mut [Vector<S>], live: &[Slice], options: &[u32]) -> Vector<S> {
    let (simd, two, other_two, four);
    simd = count[0].simd;
    (count[0], two) = add(count[0], live[options[0] as usize].get(simd), live[options[1] as usize].get(simd));
    (count[0], other_two) = add(count[0], live[options[2] as usize].get(simd), live[options[3] as usize].get(simd));
    (count[1], four) = add(count[1], two, other_two);
    four
}

#[inline(always)]
fn carry_into<S: Simd>(planes: &mut [Vector<S>], mut carry: Vector<S>) {
    let [lower @ .., highest] = planes else { return };
    for plane in lower {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
    *highest |= carry;
}

/// A number times 1.5, rounded up, or the greatest there is.
#[inline(always)]
fn half_as_much_again<S: Simd, const PLANES: usize>(number: [Vector<S>; PLANES]) -> [Vector<S>; PLANES] {
    let (mut sum, mut carry, none) = (number, number[0], Vector::splat(number[0].simd, 0));
    for plane in 0..PLANES {
        (sum[plane], carry) = add(number[plane], number.get(plane + 1).copied().unwrap_or(none), carry);
    }
    for plane in &mut sum {
        *plane |= carry;
    }
    sum
}
