//! Branch and bound as a method. It leads every optimisation at first.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::optimize::{Incumbents, Search};
use crate::plan::{Effort, Forecast, Loss, Method, Parts, Ration, Saved, Splitting, Stats, Subject};
use crate::{Decision, Error, Piece, Settings, Stop};

/// The size of its tree can't be foreseen, so it is taken to need this many times as long as it has had. A sweep that
/// needs time T then takes the lead after 0.6 T, which costs at most a factor of 1.6 if the sweep is the faster, and of
/// 2.6 if it is not.
const FORECAST_MULTIPLE: f64 = 4.0;

pub(super) struct BranchAndBound {
    job: Vec<Decision>,
    incumbents: Arc<Incumbents>,
    settings: Settings,
    /// What it starts from.
    pieces: Vec<Piece>,
    search: Option<Search>,
}

impl BranchAndBound {
    pub fn new(subject: &Subject, incumbents: &Arc<Incumbents>, settings: &Settings) -> Self {
        let (job, pieces) = (subject.job.clone(), vec![Piece::default()]);
        Self { job, incumbents: incumbents.clone(), settings: settings.clone(), pieces, search: None }
    }

    fn start(&self) -> Search {
        let pieces = self.pieces.iter().map(|piece| (piece.decisions.clone(), self.bound_of(piece))).collect();
        let mut search = Search::new(&self.incumbents, &self.job, pieces, &self.settings);
        search.offer_greedy_cover();
        search
    }

    fn bound_of(&self, piece: &Piece) -> Option<i128> {
        piece.bound.map(|bound| self.incumbents.units.no_better_than(bound))
    }

    /// What is left to search, most promising first.
    fn open_pieces(&self) -> Vec<Piece> {
        let Some(search) = &self.search else { return self.pieces.clone() };
        let piece = |(decisions, bound)| Piece { decisions, bound: Some(self.incumbents.units.cost(bound)) };
        search.open_work().into_iter().map(piece).collect()
    }
}

impl Method for BranchAndBound {
    fn name(&self) -> String {
        "branch and bound".into()
    }

    /// The first call only builds the relaxation, and offers the greedy cover.
    fn advance(&mut self, ration: Ration<'_>) -> Result<Option<BigUint>, Error> {
        let Some(search) = &mut self.search else {
            return Ok(self.search.insert(self.start()).is_finished().then_some(BigUint::ZERO));
        };
        if search.is_out_of_memory() {
            return Err(Stop::Memory.into());
        }
        search.run(ration.ticks, ration.threads, ration.control);
        Ok(search.is_finished().then_some(BigUint::ZERO))
    }

    fn effort(&self) -> Effort {
        self.search.iter().map(Search::effort).sum()
    }

    fn forecast(&self) -> Forecast {
        let Some(search) = &self.search else { return Forecast::UNKNOWN };
        Forecast {
            speedup: search.threads() as f64,
            ..Forecast::new(FORECAST_MULTIPLE * search.effort().ticks as f64, 1.0)
        }
    }

    fn threads(&self, offered: usize) -> usize {
        self.search.as_ref().map_or(1, |search| search.worthwhile_threads(offered))
    }

    fn bound(&self) -> i128 {
        match &self.search {
            Some(search) => search.bound(),
            None => {
                self.pieces.iter().map(|piece| self.bound_of(piece).unwrap_or(i128::MIN)).min().unwrap_or(i128::MAX)
            }
        }
    }

    fn report(&self, stats: &mut Stats) {
        if let Some(search) = &self.search {
            stats.decisions.extend(search.notes());
            stats.threads = search.threads();
        }
    }

    fn save(&self) -> Saved {
        Saved::Pieces(self.open_pieces())
    }

    fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        let Saved::Pieces(pieces) = saved else { return Err(Error::SavedWorkMismatch) };
        let mut options = pieces.iter().flat_map(|piece| &piece.decisions).map(|decision| decision.option());
        if let Some(unknown) = options.find(|option| option.index() >= self.incumbents.costs.len()) {
            return Err(Error::UnknownOption(unknown));
        }
        self.pieces.clone_from(pieces);
        self.search = None;
        Ok(())
    }

    /// Each run solves the root's relaxation anew, so it must have worked on the tree for as long as that took.
    fn loss_if_moved(&self) -> Loss {
        if self.search.as_ref().is_some_and(Search::has_repaid_its_root) { Loss::Little } else { Loss::Everything }
    }

    /// The pieces are dealt out in turn, so that each part has some of the most promising.
    fn split(&self, splitting: Splitting<'_>) -> Result<Parts, Stop> {
        let pieces = self.open_pieces();
        let mut parts = vec![Vec::new(); splitting.parts.min(pieces.len())];
        let count = parts.len();
        pieces.into_iter().enumerate().for_each(|(place, piece)| parts[place % count].push(piece));
        let ticks = self.forecast().ticks / count as f64;
        Ok(parts.into_iter().map(|pieces| (Saved::Pieces(pieces), ticks)).collect())
    }
}
