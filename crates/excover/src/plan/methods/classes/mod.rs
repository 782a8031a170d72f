//! Searching one solution of each class under a group that is known. Each leaf of the [tree](crate::symmetry::classes)
//! gets a race of its own.

mod saving;

use num_bigint::BigUint;
use saving::OpenNode;
pub(in crate::plan) use saving::SavedClasses;
use serde::{Deserialize, Serialize};

use super::SharedSearch;
use crate::plan::{Aim, Effort, Forecast, Found, Loss, Method, Parts, Race, Ration, Saved, Splitting, Stats, Subject};
use crate::problem::matrix::Lists;
use crate::symmetry::classes::{Choice, Leaf, Node, Tester, root_state};
use crate::symmetry::group::{ActingGroup, Meter, Subgroup};
use crate::{Control, Decision, Error, Group, OptionId, Settings, Stop};

/// The solutions of one call should take about this long to test, 5 ms for each thread.
const TEST_TICKS: u64 = 15_000_000;
/// The most options in the solutions that wait for their test.
const BATCH_IDS: usize = 1 << 20;
/// Making the nodes of a split takes at most about this long, 1 s.
const FRONTIER_TICKS: u64 = 3_000_000_000;
/// A search that has rivals gives up if one test takes this long, 0.1 s. Solutions with many symmetries can take hours.
const LONGEST_SHORT_TEST: u64 = 300_000_000;
/// Less testing than this does not repay starting threads.
const THREAD_TICKS: u64 = 1_000_000;

/// What is done with the canonical solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::plan) enum Tally {
    /// Each counts as often as its class has members.
    Solutions,
    /// Each counts once, and is listed if the ration has a place for it.
    Classes,
    /// None is tested. Every solution of a leaf is listed, so there is one if the problem has any.
    Any,
}

impl Tally {
    /// What some canonical solutions count for, given the orders of their stabilisers in a group.
    fn of(self, canonical: &[(u32, BigUint)], group: &Subgroup) -> BigUint {
        match self {
            Self::Solutions => {
                canonical.chunk_by(|a, b| a.1 == b.1).map(|run| &group.order / &run[0].1 * run.len()).sum()
            }
            Self::Classes | Self::Any => canonical.len().into(),
        }
    }
}

enum Expansion {
    /// The first child comes last. An empty node has none.
    Children(Vec<OpenNode>),
    /// With the item of which only one option of each orbit is searched, if there is one.
    Leaf(Option<u32>),
}

/// The leaf under way.
struct Search {
    open: OpenNode,
    item: Option<u32>,
    leaf: Leaf,
    is_tested: bool,
    race: Race,
    /// The solutions that the race has listed and that wait for their test, and its count once it is finished.
    untested: Lists<OptionId>,
    count: Option<BigUint>,
}

pub(in crate::plan) struct ClassSearch {
    subject: Subject,
    tally: Tally,
    settings: Settings,
    shared_search: SharedSearch,
    /// Whether the canonical solutions are handed out.
    is_shown: bool,
    longest_test: u64,
    group: ActingGroup,
    /// It is made at the first turn.
    node: Option<Node>,
    open: Vec<OpenNode>,
    search: Option<Search>,
    count: BigUint,
    testers: Vec<Tester>,
    tested: u64,
    /// Of this run: the work outside the leaf under way and the testers, and the finished nodes and leaves.
    past: Effort,
    finished_share: f64,
    leaves: u64,
    finished_stats: Stats,
}

impl ClassSearch {
    /// The search that counts the classes under a group whose order is known, and lists one solution of each.
    pub fn of_classes(subject: &Subject, group: &Group, settings: &Settings) -> Result<Self, Error> {
        super::check_settings(settings, &Aim::Count)?;
        let group = group.acting(&mut Meter::new(&Control::new(), settings.firm_memory()))?;
        Ok(Self::new(subject, group, Tally::Classes, SharedSearch::default(), settings))
    }

    /// The group must keep the subject's decisions.
    pub fn new(
        subject: &Subject,
        group: ActingGroup,
        tally: Tally,
        shared_search: SharedSearch,
        settings: &Settings,
    ) -> Self {
        Self {
            subject: Subject { group: None, ..subject.clone() },
            tally,
            settings: Settings { symmetry: Some(false), ..settings.clone() },
            shared_search,
            is_shown: false,
            longest_test: u64::MAX,
            group,
            node: None,
            open: vec![OpenNode { path: Vec::new(), share: 1.0, leaf: None }],
            search: None,
            count: BigUint::ZERO,
            testers: vec![Tester::default()],
            tested: 0,
            past: Effort::default(),
            finished_share: 0.0,
            leaves: 0,
            finished_stats: Stats::default(),
        }
    }

    /// The same search, but it declines rather than spend long on one test.
    pub fn with_short_tests(self) -> Self {
        Self { longest_test: LONGEST_SHORT_TEST, ..self }
    }

    fn meter<'a>(&self, control: &'a Control) -> Meter<'a> {
        Meter::new(control, self.settings.firm_memory() / 4).with_longest_test(self.longest_test)
    }

    fn root(&self, meter: &mut Meter) -> Option<Node> {
        meter.ticks += 20 * self.subject.matrix.size();
        Some(Node::root(self.group.clone(), root_state(&self.subject.matrix, &self.subject.job)?, meter))
    }

    /// Moves `node` to an open node, and says what is to be done there.
    fn expand(&self, node: &mut Node, open: &OpenNode, meter: &mut Meter) -> Result<Expansion, Error> {
        if !node.go_to(&open.path, meter)? {
            return Ok(Expansion::Children(Vec::new()));
        }
        let choice = open.leaf.as_ref().map_or_else(
            || node.choose(&self.shared_search.item_weights(&self.subject)),
            |leaf| Choice::Leaf(leaf.item),
        );
        let (option, share) = match choice {
            Choice::Branch(option, share) => (OptionId(option), share),
            Choice::Leaf(item) => return Ok(Expansion::Leaf(item)),
        };
        let child = |decision, share| OpenNode {
            path: [&open.path[..], &[decision]].concat(),
            share: share * open.share,
            leaf: None,
        };
        Ok(Expansion::Children(vec![child(Decision::Ban(option), 1.0 - share), child(Decision::Take(option), share)]))
    }

    /// Looks at the next open node.
    fn visit(&mut self, meter: &mut Meter) -> Result<(), Error> {
        let Some(mut node) = self.node.take().or_else(|| self.root(meter)) else {
            self.open.clear();
            return Ok(());
        };
        let open = self.open.last().expect("a node is open").clone();
        let visited = self.expand(&mut node, &open, meter).and_then(|expanded| match expanded {
            Expansion::Children(children) => Ok(children),
            Expansion::Leaf(item) => self.begin_leaf(&mut node, open.clone(), item, meter).map(|()| Vec::new()),
        });
        self.node = Some(node);
        let children = visited?;
        self.finished_share += if children.is_empty() && self.search.is_none() { open.share } else { 0.0 };
        self.past.nodes += 1;
        self.open.pop();
        self.open.extend(children);
        Ok(())
    }

    fn begin_leaf(
        &mut self,
        node: &mut Node,
        mut open: OpenNode,
        item: Option<u32>,
        meter: &mut Meter,
    ) -> Result<(), Error> {
        let saved = open.leaf.take();
        let must_test = self.tally == Tally::Classes || saved.as_ref().is_some_and(|saved| saved.tested);
        let leaf = node.leaf(item, must_test, meter)?;
        let is_tested = self.tally != Tally::Any && (must_test || leaf.weight.is_none());
        let aim = match self.tally {
            Tally::Any => Aim::List,
            _ if is_tested => Aim::List,
            _ => Aim::Count,
        };
        let mut settings = self.settings.clone();
        if is_tested && !self.is_shown {
            // The settings are those of a count, and may force a method that can't list, or can't save a listing.
            settings.method = Some(settings.method).filter(|&own| own == crate::Method::Search).unwrap_or_default();
            settings.engine = Some(settings.engine).filter(|&own| own != crate::Engine::Sat).unwrap_or_default();
        }
        let mut race = Race::of_case(&self.subject, &leaf.decisions, aim, &settings, &self.shared_search)?;
        race.is_exhaustive = is_tested && !self.is_shown;
        let mut untested = Lists::default();
        if let Some(saved) = saved {
            let is_of_leaf = |options: &Vec<OptionId>| node.is_below(options);
            if saved.tested != is_tested || !saved.untested.iter().all(is_of_leaf) {
                return Err(Error::SavedWorkMismatch);
            }
            race.restore(&saved.state)?;
            saved.untested.into_iter().for_each(|options| untested.push(options));
        }
        self.search = Some(Search { open, item, leaf, is_tested, race, untested, count: None });
        Ok(())
    }

    /// Works on the leaf under way.
    fn search(&mut self, mut ration: Ration<'_>) -> Result<(), Error> {
        let meter = self.meter(ration.control);
        let (search, threads) = (self.search.as_mut().expect("a leaf is under way"), ration.threads);
        let test_ticks = 1 + self.testers.iter().map(|tester| tester.ticks).sum::<u64>() / self.tested.max(1);
        let mut batch = (TEST_TICKS * threads as u64 / test_ticks).min(self.tested).max(1) as usize;
        batch = ration.found.as_ref().map_or(batch, |found| batch.min(16 * found.wanted));
        if !search.is_tested {
            search.count = search.race.advance(ration.part(u64::MAX, threads))?;
        } else if search.count.is_none() && search.untested.len() < batch && search.untested.values().len() < BATCH_IDS
        {
            let mut found = Found::wanting(batch - search.untested.len());
            search.count = search.race.advance(Ration { found: Some(&mut found), ..ration.part(u64::MAX, threads) })?;
            found.solutions.iter().for_each(|options| search.untested.push(options.iter().copied()));
            // A count tests whole batches, each in a call of its own, so that pausing changes nothing.
            if !self.is_shown {
                return Ok(());
            }
        }
        let testers = if search.untested.len() as u64 * test_ticks > THREAD_TICKS { threads } else { 1 };
        self.testers.resize_with(testers.max(self.testers.len()), Tester::default);
        let node = self.node.as_ref().expect("a leaf is under way");
        let canonical = node.canonical_among(&search.leaf, &search.untested, &mut self.testers[..testers], &meter)?;
        let untested = std::mem::take(&mut search.untested);
        self.tested += untested.len() as u64;
        self.count += self.tally.of(&canonical, &self.group.whole);
        if let Some(found) = ration.found {
            for (number, stabilizer) in canonical {
                found.add(untested[number].iter().copied());
                found.stabilizers.push(stabilizer);
            }
        }
        if let Some(search) = self.search.take_if(|search| search.count.is_some()) {
            let weight = search.leaf.weight.filter(|_| !search.is_tested);
            self.count += search.count.zip(weight).map_or(BigUint::ZERO, |(count, weight)| count * weight);
            self.past += search.race.effort();
            self.finished_share += search.open.share;
            self.leaves += 1;
            self.finished_stats.add_part(Stats::of(&search.race));
        }
        Ok(())
    }

    /// Nodes that hold all the open work but the leaf under way, or all the work if `afresh`. They are expanded, the
    /// largest first, until they are this many, and the empty ones are left out.
    fn frontier(&self, wanted: usize, afresh: bool, control: &Control) -> Result<Vec<OpenNode>, Error> {
        let meter = &mut Meter::new(control, self.settings.firm_memory() / 4);
        let Some(mut node) = self.root(meter) else { return Ok(Vec::new()) };
        let whole = OpenNode { path: Vec::new(), share: 1.0, leaf: None };
        let (mut open, mut leaves) = (if afresh { vec![whole] } else { self.open.clone() }, Vec::new());
        while open.len() + leaves.len() < wanted && meter.ticks + node.ticks() < FRONTIER_TICKS {
            let Some(largest) = (0..open.len()).max_by(|&a, &b| open[a].share.total_cmp(&open[b].share)) else { break };
            let own = open.swap_remove(largest);
            match self.expand(&mut node, &own, meter)? {
                Expansion::Children(children) => open.extend(children),
                Expansion::Leaf(_) => leaves.push(own),
            }
        }
        Ok([open, leaves].concat())
    }

    /// Whether it has given up the group at once, since the search does not branch where that acts.
    pub fn is_idle(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.open.path.is_empty() && search.item.is_none())
    }

    /// The decisions of some pieces that hold a solution of every class.
    pub fn pieces(&self, wanted: usize, control: &Control) -> Result<Vec<Vec<Decision>>, Error> {
        let meter = &mut Meter::new(control, self.settings.firm_memory() / 4);
        let (Some(mut node), mut pieces) = (self.root(meter), Vec::new()) else { return Ok(Vec::new()) };
        for open in self.frontier(wanted, true, control)? {
            match self.expand(&mut node, &open, meter)? {
                Expansion::Children(children) if children.is_empty() => {}
                Expansion::Children(_) => pieces.push(node.leaf(None, false, meter)?.decisions),
                Expansion::Leaf(item) => pieces.push(node.leaf(item, false, meter)?.decisions),
            }
        }
        Ok(pieces)
    }

    fn stats_of_leaves(&self) -> Stats {
        let mut stats = self.finished_stats.clone();
        self.search.iter().for_each(|search| stats.add_part(Stats::of(&search.race)));
        stats
    }

    /// The ticks that a unit of share has taken, going by the finished nodes and by the leaf under way.
    fn ticks_per_share(&self) -> f64 {
        let left = self.search.as_ref().map(|search| (search.race.forecast().ticks, search.open.share));
        let (left, share) = left.filter(|left| left.0.is_finite()).unwrap_or_default();
        (self.effort().ticks as f64 + left + 1.0) / (self.finished_share + share)
    }
}

impl Method for ClassSearch {
    fn name(&self) -> String {
        match &*self.stats_of_leaves().method {
            "" => "symmetry".into(),
            hardest => format!("symmetry; for the hardest case, {hardest}"),
        }
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.is_shown = ration.found.is_some();
        if self.search.is_some() {
            self.search(ration)?;
        } else if !self.open.is_empty() {
            let mut meter = self.meter(ration.control);
            let visited = self.visit(&mut meter);
            self.past.ticks += meter.ticks + 1_000;
            visited?;
        }
        Ok((self.search.is_none() && self.open.is_empty()).then(|| self.count.clone()))
    }

    fn effort(&self) -> Effort {
        let ticks = self.testers.iter().map(|tester| tester.ticks).chain(self.node.iter().map(Node::ticks)).sum();
        self.past + Effort { ticks, nodes: 0 } + self.search.iter().map(|search| search.race.effort()).sum()
    }

    fn forecast(&self) -> Forecast {
        let waiting: f64 = self.open.iter().map(|open| open.share).sum();
        let rest = if waiting > 0.0 { waiting * self.ticks_per_share() } else { 0.0 };
        let own = self.search.as_ref().map_or(Forecast::new(0.0, 1.0), |search| search.race.forecast());
        // Shares are rough, so the forecast may well be off by half.
        Forecast { ticks: own.ticks + rest, error_factor: 1.5 * own.error_factor, ..own }
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn solutions(&self) -> u64 {
        u64::try_from(&self.count).unwrap_or(u64::MAX)
    }

    fn report(&self, stats: &mut Stats) {
        let (order, cases, tested) =
            (&self.group.whole.order, self.leaves + u64::from(self.search.is_some()), self.tested);
        stats.decisions.push(format!("symmetries: {order}; cases searched: {cases}; solutions tested: {tested}"));
        stats.report_parts(self.stats_of_leaves(), "case");
    }

    fn loss_if_moved(&self) -> Loss {
        let loss = self.search.as_ref().map_or(Loss::Little, |search| search.race.loss_if_moved());
        match self.tally {
            Tally::Any => Loss::Everything,
            _ if self.leaves > 0 => loss.min(Loss::Learning),
            _ if self.search.is_none() => Loss::Everything,
            _ => loss,
        }
    }

    fn save(&self) -> Saved {
        self.save_nodes()
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        self.restore_nodes(saved)
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        self.split_nodes(splitting)
    }
}
