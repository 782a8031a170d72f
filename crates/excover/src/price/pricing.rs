//! One round of pricing: every group is asked for options at the same prices, on several threads if that pays.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::bound::Prices;
use super::master::Column;
use super::pricer::{Priced, Pricer, Remainder, Request};
use super::rules::Rules;
use crate::Control;
use crate::threads::run_workers;

/// Starting a thread takes a tenth of this or so, and so each thread must have this much to do in a round.
const TICKS_PER_THREAD: u64 = 1_000_000;
/// What a call is taken to cost if the pricer counts nothing.
const LEAST_TICKS: u64 = 2000;

/// A round keeps one offer for so many rows, and at least `LEAST_OFFERS` of each group. More save rounds, but make each
/// pivot slower.
const ROWS_PER_OFFER: usize = 2;
const LEAST_OFFERS: usize = 3;

/// What every group is asked in one round.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub rules: &'a Rules,
    pub remainder: &'a Remainder,
    pub prices: &'a Prices,
    /// For each group, the value that an option must be below.
    pub cutoffs: &'a [i64],
    pub is_exact: bool,
}

/// What one group answered.
pub(super) struct Answer {
    pub priced: Priced,
    /// The best options first.
    pub offers: Vec<Column>,
    ticks: u64,
}

pub(super) struct Pricing<'a, P: Pricer> {
    pub pricer: &'a P,
    /// The working space of each thread.
    pub scratches: Vec<P::Scratch>,
    threads: usize,
    /// The ticks of the last round.
    pub ticks: u64,
}

impl<'a, P: Pricer> Pricing<'a, P> {
    pub fn new(pricer: &'a P, threads: usize) -> Self {
        Self { pricer, scratches: vec![P::Scratch::default()], threads, ticks: 0 }
    }

    /// The answer of each group.
    pub fn ask(&mut self, question: Question<'_>, control: &Control) -> Vec<Answer> {
        let groups = question.cutoffs.len();
        let threads = ((self.ticks / TICKS_PER_THREAD) as usize).min(self.threads).min(groups).max(1);
        self.scratches.resize_with(threads.max(self.scratches.len()), Default::default);
        let mut workers: Vec<_> = self.scratches[..threads].iter_mut().map(|scratch| (scratch, Vec::new())).collect();
        let next = AtomicUsize::new(0);
        run_workers(&mut workers, |(scratch, answers), _| {
            for group in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&group| group < groups) {
                answers.push((group, ask_group(self.pricer, question, group, scratch, control)));
            }
        });
        let mut answers: Vec<_> = workers.into_iter().flat_map(|(_, answers)| answers).collect();
        answers.sort_unstable_by_key(|&(group, _)| group);
        self.ticks = answers.iter().map(|(_, answer)| answer.ticks).sum();
        answers.into_iter().map(|(_, answer)| answer).collect()
    }
}

fn ask_group<P: Pricer>(
    pricer: &P,
    question: Question<'_>,
    group: usize,
    scratch: &mut P::Scratch,
    control: &Control,
) -> Answer {
    let Question { rules, remainder, prices, cutoffs, is_exact } = question;
    let unasked = |priced| Answer { priced, offers: Vec::new(), ticks: 0 };
    if rules.groups()[group].hard[1] == 0 {
        return unasked(Priced::NoOption);
    }
    if control.check_setup().is_err() {
        return unasked(Priced::Unknown);
    }
    let mut request = Request {
        group,
        scale: prices.scale,
        prices: &prices.items,
        required: &rules.required[group],
        forbidden: &rules.forbidden[group],
        remainder,
        is_exact,
        control,
        cutoff: cutoffs[group],
        rules,
        offers: Vec::new(),
        wanted: (rules.rows.len() / ROWS_PER_OFFER / cutoffs.len()).max(LEAST_OFFERS),
        ticks: LEAST_TICKS,
    };
    let mut priced = pricer.price(&mut request, scratch);
    request.keep_best();
    // A pricer may give the cutoff as its bound, and leave its own offers out of that.
    priced = match (priced, request.offers.first()) {
        (Priced::AtLeast(bound), Some(&(best, _))) => Priced::AtLeast(bound.min(best)),
        (Priced::AtLeast(i64::MAX), None) => Priced::NoOption,
        _ => priced,
    };
    debug_assert!(priced != Priced::NoOption || request.offers.is_empty(), "the pricer has an option after all");
    Answer { priced, offers: request.offers.into_iter().map(|(_, column)| column).collect(), ticks: request.ticks }
}
