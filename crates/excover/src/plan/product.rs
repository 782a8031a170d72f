//! Independent parts, each with a race of its own.
//!
//! Parts take turns, so that one with no solution ends the work however long another would take.
//!
//! | Question | The answers of the parts |
//! |---|---|
//! | Count | Are multiplied |
//! | List | Make the first solution, and the rest is left to other methods |
//! | Optimise | Are put together, and their costs and bounds add up |

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Aim, Effort, Forecast, Found, Loss, Method, Parts, Race, Ration, Saved, Splitting, Stats, Subject};
use crate::optimize::{Incumbents, Ranking, cheapest_unions};
use crate::problem::serial::digits;
use crate::reduce::Reduced;
use crate::{Error, OptionId, Settings, Stop};

/// A part's first turn, which is enough for most small ones. Each later turn is as long as all before it.
const FIRST_TURN: u64 = 300_000;
/// About what the race of even a small part takes, with an engine for each rule and a batch.
const RACE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedProduct {
    /// The product of the finished parts' counts.
    #[serde(with = "digits")]
    factor: BigUint,
    /// When optimising: the best solutions of the finished parts together, with the options that were forced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<Vec<OptionId>>,
    /// The unfinished parts, those that are begun first.
    parts: Vec<SavedPart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPart {
    problem: Reduced,
    /// Its best solutions so far and its open work, both by its own ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<Vec<OptionId>>,
    state: Saved,
}

struct BegunPart {
    problem: Reduced,
    race: Race,
    incumbents: Option<Arc<Incumbents>>,
    /// The improvements of the whole problem's solutions that it has been told of.
    improvements_seen: u64,
    memory: usize,
    /// About what its engines take, however small that memory is.
    engine_bytes: usize,
    /// The race's ticks at which its turn ends.
    until: u64,
}

impl BegunPart {
    /// Its best solutions so far, by the whole problem's ids.
    fn ranking(&self) -> Ranking {
        let mut ranking = self.incumbents.as_ref().map(|own| own.ranking()).unwrap_or_default();
        ranking.iter_mut().for_each(|(_, options)| self.problem.reduction.lift(options, 0));
        ranking
    }

    /// Tells it of its share of the whole problem's best solutions.
    fn learn_from(&mut self, whole: &Incumbents) {
        let Some(own) = self.incumbents.as_ref().filter(|_| self.improvements_seen != whole.improvements()) else {
            return;
        };
        self.improvements_seen = whole.improvements();
        let origins = &self.problem.reduction.origins;
        for (_, options) in whole.ranking() {
            own.offer(
                (0..origins.len() as u32).filter(|&option| options.binary_search(&origins[option as usize]).is_ok()),
            );
        }
    }
}

pub(super) struct Product {
    aim: Aim,
    /// The options of the whole problem.
    options: usize,
    /// With the memory that no part holds.
    settings: Settings,
    /// The parts not yet begun, the smallest last, and those under way, the one whose turn it is first.
    waiting: Vec<Reduced>,
    begun: VecDeque<BegunPart>,
    /// The memory for the engines of all parts under way, and what they take of it.
    engine_memory: usize,
    engine_bytes: usize,
    /// For each finished part: its count, or else its best solutions. The forced options are the first such part.
    counts: Vec<BigUint>,
    rankings: Vec<Ranking>,
    /// The sum of the bounds of the parts that are finished or waiting.
    settled_bound: i128,
    /// Whether a part has a solution that was not yet offered as part of a whole one, and the ticks at the last offer.
    has_news: bool,
    offered_at: u64,
    effort: Effort,
    finished_stats: Stats,
}

impl Product {
    /// The product of these `parts` of a problem with this many options, of which some are `taken` in every solution.
    pub fn new(parts: Vec<Reduced>, taken: &[OptionId], options: usize, aim: &Aim, settings: &Settings) -> Self {
        // A part is not searched for parts again, and needs no second preprocessing.
        let settings = Settings { parts: settings.parts.filter(|&on| !on), preprocess: None, ..settings.clone() };
        let mut product = Self {
            aim: aim.clone(),
            options,
            engine_memory: settings.engine_memory(),
            settings,
            waiting: parts.into_iter().rev().collect(),
            begun: VecDeque::new(),
            engine_bytes: 0,
            counts: Vec::new(),
            rankings: Vec::new(),
            settled_bound: 0,
            has_news: false,
            offered_at: 0,
            effort: Effort::default(),
            finished_stats: Stats::default(),
        };
        product.settled_bound = product.waiting.iter().map(|part| product.first_bound(part)).sum();
        product.add_ranking(vec![(product.cost(taken), taken.to_vec())]);
        product
    }

    fn cost(&self, options: &[OptionId]) -> i128 {
        self.aim.incumbents().map_or(0, |whole| options.iter().map(|option| whole.costs[option.index()]).sum())
    }

    /// The bound of a part that is not begun.
    fn first_bound(&self, part: &Reduced) -> i128 {
        part.reduction.origins.iter().map(|&option| self.cost(&[option]).min(0)).sum()
    }

    fn add_ranking(&mut self, ranking: Ranking) {
        self.settled_bound += ranking[0].0;
        self.rankings.push(ranking);
    }

    /// Begins the smallest waiting part, if there is one, and gives it the turn.
    fn begin_part(&mut self) -> Result<(), Error> {
        let Some(problem) = self.waiting.pop() else { return Ok(()) };
        let memory = self.settings.memory / (self.waiting.len() + 1);
        self.settings.memory -= memory;
        let incumbents = self.aim.incumbents().map(|whole| Arc::new(whole.of_part(&problem)));
        let aim = incumbents.clone().map_or_else(|| self.aim.clone(), Aim::Optimize);
        let subject = Subject { matrix: problem.matrix.clone(), job: Vec::new(), reduction: None, group: None };
        let race = Race::of_part(subject, aim, &Settings { memory, ..self.settings.clone() })?;
        let engine_bytes = RACE_BYTES + race.engine_bytes();
        self.engine_bytes += engine_bytes;
        self.settled_bound -= self.first_bound(&problem);
        self.effort.ticks += 10_000 + 50 * problem.matrix.size();
        self.begun.push_front(BegunPart {
            problem,
            race,
            incumbents,
            improvements_seen: 0,
            memory,
            engine_bytes,
            until: FIRST_TURN,
        });
        Ok(())
    }

    /// Unless a part's turn is under way: gives it to a new part if there is memory for one, or else to the next.
    fn choose_part(&mut self) -> Result<(), Error> {
        if let Some(part) = self.begun.front_mut() {
            let ticks = part.race.effort().ticks;
            if ticks < part.until {
                return Ok(());
            }
            part.until = 2 * ticks;
            self.begun.rotate_left(1);
        }
        if self.begun.is_empty() || self.engine_bytes < self.engine_memory { self.begin_part() } else { Ok(()) }
    }

    /// Takes the part whose turn it is out of the work.
    fn end_part(&mut self) -> Result<(), Error> {
        let part = self.begun.pop_front().expect("a part has the turn");
        self.settings.memory += part.memory;
        self.engine_bytes -= part.engine_bytes;
        self.finished_stats.add_part(Stats::of(&part.race));
        if self.engine_bytes < self.engine_memory { self.begin_part() } else { Ok(()) }
    }

    /// Offers the best combinations of the parts' solutions, if every part has one.
    fn offer_combinations(&mut self, whole: &Incumbents) {
        let rankings = self.rankings.iter().cloned().chain(self.begun.iter().map(BegunPart::ranking)).collect();
        for (_, options) in cheapest_unions(rankings, whole.places) {
            whole.offer(options.iter().map(|option| option.0));
        }
        self.has_news = false;
        self.offered_at = self.effort.ticks;
    }

    fn conclude(&mut self, found: Option<&mut Found>) -> Result<Option<BigUint>, Error> {
        match (self.aim.clone(), found) {
            (Aim::Count, _) => return Ok(Some(product(self.counts.clone()))),
            (Aim::Optimize(whole), _) => {
                self.offer_combinations(&whole);
                return Ok(Some(BigUint::ZERO));
            }
            (Aim::List, Some(found)) => found.add(self.rankings.iter().flat_map(|own| &own[0].1).copied()),
            (Aim::List, None) => {}
        }
        Err(Error::Declined("they gave the first solution".into()))
    }

    /// The one part that is unfinished, if all others are done.
    fn last_part(&self) -> Option<&BegunPart> {
        self.begun.front().filter(|_| self.waiting.is_empty() && self.begun.len() == 1 && !self.aim.is_listing())
    }

    /// The saved form, in which the parts that are begun stand at these `states`.
    fn saved_with(&self, states: impl Iterator<Item = Saved>) -> Saved {
        let options = |ranking: Ranking| ranking.into_iter().map(|(_, options)| options).collect();
        let begun = self.begun.iter().zip(states).map(|(part, state)| SavedPart {
            problem: part.problem.clone(),
            solutions: options(part.incumbents.as_ref().map(|own| own.ranking()).unwrap_or_default()),
            state,
        });
        let waiting = self.waiting.iter().rev();
        let waiting =
            waiting.map(|part| SavedPart { problem: part.clone(), solutions: Vec::new(), state: Saved::Start });
        let finished = self.aim.incumbents().map(|whole| cheapest_unions(self.rankings.clone(), whole.places));
        Saved::Product(Box::new(SavedProduct {
            factor: product(self.counts.clone()),
            solutions: options(finished.unwrap_or_default()),
            parts: begun.chain(waiting).collect(),
        }))
    }

    fn stats_of_parts(&self) -> Stats {
        let mut stats = self.finished_stats.clone();
        self.begun.iter().for_each(|part| stats.add_part(Stats::of(&part.race)));
        Stats { profile: Vec::new(), ..stats }
    }
}

impl Method for Product {
    fn name(&self) -> String {
        match &*self.stats_of_parts().method {
            "" => "independent parts".into(),
            hardest => format!("independent parts; for the hardest, {hardest}"),
        }
    }

    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        self.choose_part()?;
        let Some(part) = self.begun.front_mut() else { return self.conclude(ration.found) };
        self.aim.incumbents().into_iter().for_each(|whole| part.learn_from(whole));
        let improvements = |part: &BegunPart| part.incumbents.as_ref().map_or(0, |own| own.improvements());
        let (before, improvements_before) = (part.race.effort(), improvements(part));
        let ticks = ration.ticks.min((part.until - before.ticks).div_ceil(ration.threads as u64));
        let mut first = Found::wanting(1);
        let found = self.aim.is_listing().then_some(&mut first);
        let count = part.race.advance(Ration { ticks, found, ..ration })?;
        self.effort += part.race.effort() - before;
        self.has_news |= improvements(part) != improvements_before;
        let ranking = match (first.solutions.iter().next(), &count) {
            (Some(options), _) => {
                let mut options = options.to_vec();
                part.problem.reduction.lift(&mut options, 0);
                vec![(0, options)]
            }
            (None, Some(_)) => part.ranking(),
            (None, None) => {
                // Putting the solutions together takes a pass over the problem, so it must not be done too often.
                let is_due = self.has_news && self.effort.ticks >= self.offered_at + 200 * self.options as u64;
                if let Some(whole) = self.aim.incumbents().cloned().filter(|_| is_due && self.waiting.is_empty()) {
                    self.offer_combinations(&whole);
                }
                return Ok(None);
            }
        };
        self.end_part()?;
        match count {
            _ if !ranking.is_empty() => self.add_ranking(ranking),
            Some(count) if count != BigUint::ZERO && matches!(self.aim, Aim::Count) => self.counts.push(count),
            _ => {
                // What is saved or split from here on must still come to 0.
                self.counts.push(BigUint::ZERO);
                return Ok(Some(BigUint::ZERO));
            }
        }
        Ok(None)
    }

    fn probe(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        if self.aim.is_listing() && ration.found.is_none() {
            return Err(Error::Declined("a solution was found without them".into()));
        }
        self.advance(ration)
    }

    fn effort(&self) -> Effort {
        self.effort
    }

    fn forecast(&self) -> Forecast {
        let begun: f64 = self.begun.iter().map(|part| part.race.forecast().time()).sum();
        // One solution of each part is all that a listing asks of them, and no rival can find that sooner.
        let ticks = if self.aim.is_listing() { 0.0 } else { begun + (FIRST_TURN * self.waiting.len() as u64) as f64 };
        Forecast::new(ticks, 1.0)
    }

    fn threads(&self, offered: usize) -> usize {
        offered
    }

    fn bound(&self) -> i128 {
        let of_part = |part: &BegunPart| part.incumbents.as_ref().map_or(0, |own| own.least_cost(part.race.bound()));
        self.begun.iter().map(of_part).fold(self.settled_bound, i128::saturating_add)
    }

    fn report(&self, stats: &mut Stats) {
        stats.report_parts(self.stats_of_parts(), "part");
    }

    fn save(&self) -> Saved {
        if self.aim.is_listing() {
            Saved::Start
        } else {
            self.saved_with(self.begun.iter().map(|part| part.race.save()))
        }
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let Saved::Product(saved) = saved else { return Err(Error::SavedWorkMismatch) };
        let fits = saved.parts.iter().all(|part| part.problem.fits(self.options))
            && saved.solutions.iter().flatten().all(|option| option.index() < self.options)
            && saved.solutions.is_empty() == self.aim.incumbents().is_none();
        if !fits || self.aim.is_listing() {
            return Err(Error::SavedWorkMismatch);
        }
        let memory = self.settings.memory + self.begun.iter().map(|part| part.memory).sum::<usize>();
        let parts = saved.parts.iter().map(|part| part.problem.clone()).collect();
        let mut product = Self::new(parts, &[], self.options, &self.aim, &Settings { memory, ..self.settings.clone() });
        product.counts.push(saved.factor.clone());
        if !saved.solutions.is_empty() {
            product.add_ranking(saved.solutions.iter().map(|options| (self.cost(options), options.clone())).collect());
        }
        let is_begun = |part: &SavedPart| part.state != Saved::Start || !part.solutions.is_empty();
        for saved in &saved.parts[..saved.parts.iter().rposition(is_begun).map_or(0, |last| last + 1)] {
            product.begin_part()?;
            let part = &mut product.begun[0];
            if let Some(own) = &part.incumbents {
                saved.solutions.iter().for_each(|options| own.offer_unchecked_ids(options));
            }
            part.race.restore(&saved.state)?;
            part.until += part.race.effort().ticks;
            product.begun.rotate_left(1);
        }
        product.effort += self.effort;
        *self = product;
        Ok(())
    }

    fn loss_if_moved(&self) -> Loss {
        match self.last_part() {
            Some(part) => part.race.loss_if_moved(),
            None if self.aim.is_listing() => Loss::Everything,
            None => self.begun.iter().map(|part| part.race.loss_if_moved()).fold(Loss::Learning, Loss::max),
        }
    }

    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let Some(part) = self.last_part() else { return Ok(Vec::new()) };
        let own = part.race.split(splitting)?;
        Ok(own.into_iter().map(|(state, ticks)| (self.saved_with([state].into_iter()), ticks)).collect())
    }
}

/// Multiplies neighbours in rounds, which keeps the factors of one size and the time short.
fn product(mut factors: Vec<BigUint>) -> BigUint {
    while factors.len() > 1 {
        factors = factors.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    factors.pop().unwrap_or_else(|| 1u32.into())
}
