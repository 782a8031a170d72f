//! One thread's walk of the tree. It looks each subproblem up in the memo, and enters its count there afterwards.

use num_bigint::BigUint;

use super::number::Number;
use super::table::{Counted, MemoTable};
use crate::bitset;
use crate::engine::Engine;
use crate::engine::bits::{Bits, KINDS, Settled, Tables, kind_of};
use crate::search::{Effort, OpenBranches};
use crate::{Decision, OptionId};

/// The cost of a lookup or an insertion in the memo, apart from the words of the key.
const TICKS_PER_ACCESS: u64 = 400;

/// A subproblem whose count is being put together from its children's.
struct StackFrame {
    /// Where its position, its key and its options start on their stacks.
    position: usize,
    key: usize,
    options: usize,
    /// How many of its children take an option, how many there are in all, and how many were begun.
    takes: usize,
    children: usize,
    begun: usize,
    /// Whether the children are independent parts, whose positions replace this one's.
    parts: bool,
    so_far: Counted,
    kind: usize,
}

/// Statistics on the subproblems of one size class, which have about equally many live options.
#[derive(Clone, Copy, Default)]
struct SizeStats {
    /// A running mean of their plain nodes, once one was finished.
    plain_nodes: Option<f64>,
    /// How many in a row had no independent parts, and how many to skip before looking for parts again.
    whole: u32,
    wait: u32,
}

pub(super) struct Walker {
    engine: Bits,
    /// 0 for the first walker. Others take the children in other orders.
    number: usize,
    find_parts: bool,
    /// A subtree with fewer nodes than this is left to the engine, which is quicker than a lookup at every node.
    small: f64,
    positions: Vec<u64>,
    keys: Vec<u64>,
    options: Vec<u32>,
    frames: Vec<StackFrame>,
    stats: Vec<SizeStats>,
    own_ticks: u64,
    /// The count of its job, once it is known.
    pub answer: Option<Counted>,
    pub hits: u64,
    pub splits: u64,
}

impl Walker {
    pub fn new(engine: Bits, number: usize, find_parts: bool, small: f64) -> Self {
        Self {
            engine,
            number,
            find_parts,
            small,
            positions: Vec::new(),
            keys: Vec::new(),
            options: Vec::new(),
            frames: Vec::new(),
            stats: vec![SizeStats::default(); KINDS],
            own_ticks: 0,
            answer: None,
            hits: 0,
            splits: 0,
        }
    }

    /// About the most memory that a walker takes. Each level has a position, a key and a count, and lists the options
    /// of an item.
    pub fn bytes(tables: &Tables) -> usize {
        let mut columns: Vec<(u32, u32)> =
            tables.matrix.sizes().into_iter().zip(&tables.matrix.bounds).map(|(size, own)| (size, own.min)).collect();
        columns.sort_unstable_by(|one, other| other.cmp(one));
        // An item is branched on at most as often as it needs an option, and the longest columns make the worst path.
        let (mut levels, mut listed) = (tables.deepest, 0);
        for (size, need) in columns {
            let times = levels.min(need.into());
            listed += times * u64::from(size);
            levels -= times;
        }
        let per_level = size_of::<StackFrame>() + 16 * tables.position_length() + 8 * tables.words;
        let stacks = 4 * listed + tables.deepest * per_level as u64;
        stacks.saturating_add(tables.engine_bytes() as u64).try_into().unwrap_or(usize::MAX)
    }

    /// Abandons the current walk, and starts on the solutions that agree with `job`.
    pub fn start(&mut self, job: &[Decision], table: &MemoTable) {
        self.frames.clear();
        self.positions.clear();
        self.keys.clear();
        self.options.clear();
        self.answer = None;
        self.engine.start(job);
        let mut taken = Vec::new();
        self.engine.tree().solution(&mut taken);
        taken.sort_unstable();
        // An engine leaves off at a decision that contradicts those before it.
        let holds = |step: &Decision| taken.binary_search(&step.option()).is_ok() == step.is_take();
        if job.iter().all(holds) {
            self.enter(None, table);
        } else {
            self.deliver(Counted { count: Number::Small(0), plain_nodes: 0.0 });
        }
    }

    /// The solutions of its job that are counted, and the pieces of the job that hold the others.
    pub fn open_work(&self) -> (BigUint, OpenBranches) {
        let (mut trail, mut forks, mut scale) = (Vec::new(), Vec::new(), 1.0);
        // What each solution further down stands for: the counts of the independent parts that are finished.
        let (mut count, mut factor) = (BigUint::ZERO, BigUint::from(1u32));
        for (depth, frame) in self.frames.iter().enumerate() {
            let (in_child, so_far) = (depth + 1 < self.frames.len(), frame.so_far.count.clone().into_big());
            let finished = frame.begun - usize::from(in_child);
            if frame.parts && finished < frame.children {
                if finished == 0 || !in_child {
                    // Nothing of a product is counted until all its other factors are known.
                    forks.push((trail.len() as u32, scale));
                    break;
                }
                factor *= so_far;
                continue;
            }
            count += &factor * so_far;
            let options = self.options[frame.options..][..frame.takes].iter().map(|&option| OptionId(option));
            trail.extend(options.clone().take(finished).map(Decision::Ban));
            scale /= frame.children.max(1) as f64;
            if frame.begun < frame.children {
                forks.push((trail.len() as u32, scale * (frame.children - frame.begun) as f64));
            }
            trail.extend(options.skip(finished).take(usize::from(in_child)).map(Decision::Take));
        }
        if self.frames.is_empty() {
            forks.push((0, scale));
        }
        (count, OpenBranches::new(trail, forks))
    }

    pub fn effort(&self) -> Effort {
        Effort::from(self.engine.tally()) + Effort { ticks: self.own_ticks, nodes: 0 }
    }

    /// Works until the answer is known or the ticks of the effort reach `until`.
    pub fn run(&mut self, until: u64, table: &MemoTable) {
        while self.effort().ticks < until {
            let length = self.engine.position_length();
            let Some(frame) = self.frames.last_mut() else { return };
            if frame.begun == frame.children || frame.parts && frame.so_far.count == Number::Small(0) {
                self.leave(table);
                continue;
            }
            let child = frame.begun;
            frame.begun += 1;
            // The part that was split off lies last, and tends to be the smaller. If it has no solution, the other part
            // need not be counted.
            let position =
                frame.position + if frame.parts && (child + self.number).is_multiple_of(2) { length } else { 0 };
            let take = (child < frame.takes).then(|| self.options[frame.options + child]);
            self.engine.load(&self.positions[position..]);
            if let Some(option) = take {
                bitset::remove(&mut self.positions[position..], option as usize);
            }
            self.enter(take, table);
        }
    }

    /// Takes an option at the engine's root, and deals with the subproblem that is left.
    fn enter(&mut self, take: Option<u32>, table: &MemoTable) {
        let (position, key, options) = (self.positions.len(), self.keys.len(), self.options.len());
        let before = self.engine.tally().nodes;
        let settled = self.engine.step(take, &mut self.options);
        if let Some(parent) = self.frames.last_mut() {
            parent.so_far.plain_nodes += (self.engine.tally().nodes - before) as f64;
        }
        let (takes, rest) = match settled {
            Settled::Leaf(count) => return self.deliver(Counted { count: Number::Small(count), plain_nodes: 0.0 }),
            Settled::Inner { degree, rest } => (degree, rest),
        };
        self.engine.save(&mut self.positions);
        self.engine.key(&self.positions[position..], &mut self.keys);
        self.own_ticks += TICKS_PER_ACCESS + 6 * (self.keys.len() - key) as u64;
        let kind = usize::from(kind_of(self.engine.live_options(&self.positions[position..])));
        let so_far = Counted { count: Number::Small(0), plain_nodes: 0.0 };
        let children = takes + usize::from(rest);
        let mut frame = StackFrame { position, key, options, takes, children, begun: 0, parts: false, so_far, kind };
        if let Some(counted) = table.get(&self.keys[key..]) {
            self.hits += 1;
            self.discard(&frame);
            return self.deliver(counted);
        }
        if let Some(counted) = self.search_if_small(kind) {
            frame.children = 0;
            frame.so_far = counted;
        } else if self.split(kind) {
            frame.parts = true;
            frame.takes = 0;
            frame.children = 2;
            frame.so_far.count = Number::Small(1);
        } else if self.number > 0 {
            let own = &mut self.options[options..];
            own.rotate_left((self.number / 2) * (self.frames.len() + 1) % own.len());
            if self.number % 2 == 1 {
                own.reverse();
            }
        }
        self.frames.push(frame);
    }

    /// Lets the engine count the subproblem, if it is likely to be small and turns out so.
    fn search_if_small(&mut self, kind: usize) -> Option<Counted> {
        const TICKS_PER_NODE: f64 = 400.0;
        self.stats[kind].plain_nodes.filter(|&nodes| nodes < self.small)?;
        let before = self.engine.tally().nodes;
        let count = self.engine.count_within((8.0 * TICKS_PER_NODE * self.small) as u64)?;
        Some(Counted { count: Number::Small(count), plain_nodes: (self.engine.tally().nodes - before) as f64 })
    }

    /// Looks for independent parts, the less often the longer none were found.
    fn split(&mut self, kind: usize) -> bool {
        let stats = &mut self.stats[kind];
        if !self.find_parts || stats.wait > 0 {
            stats.wait = stats.wait.saturating_sub(1);
            return false;
        }
        let splits = self.engine.split_position(&mut self.positions);
        stats.whole = if splits { 0 } else { stats.whole + 1 };
        stats.wait = (stats.whole / 4).min(64);
        self.splits += u64::from(splits);
        splits
    }

    fn leave(&mut self, table: &MemoTable) {
        let Some(frame) = self.frames.pop() else { return };
        table.put(&self.keys[frame.key..], &frame.so_far);
        self.own_ticks += TICKS_PER_ACCESS + 12 * (self.keys.len() - frame.key) as u64;
        // The size is capped, so that one huge subtree does not raise the mean for long.
        let nodes = frame.so_far.plain_nodes.min(16.0 * self.small);
        let mean = self.stats[frame.kind].plain_nodes.get_or_insert(nodes);
        *mean += (nodes - *mean) / 16.0;
        self.discard(&frame);
        self.deliver(frame.so_far);
    }

    fn discard(&mut self, frame: &StackFrame) {
        self.positions.truncate(frame.position);
        self.keys.truncate(frame.key);
        self.options.truncate(frame.options);
    }

    /// Hands a child's result to its parent.
    fn deliver(&mut self, child: Counted) {
        let Some(parent) = self.frames.last_mut() else {
            self.answer = Some(child);
            return;
        };
        let count = std::mem::replace(&mut parent.so_far.count, Number::Small(0));
        // A plain search would go through the second part once for each solution of the first.
        let repeats = match count {
            _ if !parent.parts => 1.0,
            Number::Small(solutions) => solutions as f64,
            Number::Large(_) => u64::MAX as f64,
        };
        parent.so_far.plain_nodes = (parent.so_far.plain_nodes + repeats * child.plain_nodes).min(1e280);
        parent.so_far.count = if parent.parts { count.times(child.count) } else { count.plus(child.count) };
    }

    /// The nodes that a plain search would have visited by now, and the share of the tree that is finished.
    pub fn progress(&self) -> (f64, f64) {
        let (mut share, mut scale) = (0.0, 1.0);
        for (depth, frame) in self.frames.iter().enumerate() {
            scale /= frame.children.max(1) as f64;
            share += scale * (frame.begun - usize::from(depth + 1 < self.frames.len())) as f64;
        }
        (self.frames.iter().map(|frame| frame.so_far.plain_nodes).sum(), share)
    }
}
