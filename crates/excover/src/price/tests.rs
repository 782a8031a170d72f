//! The search against brute force, on problems whose options are listed.

use rand::Rng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::testing::rng;
use crate::{Bounds, Cancel, Control, Settings, Status, Stop};

/// A pricer that goes through a list. If it `is_lazy`, it offers only its first useful option until it must be exact.
struct Listed {
    columns: Vec<Column>,
    is_lazy: bool,
}

impl Pricer for Listed {
    type Scratch = ();

    fn price(&self, request: &mut Request<'_>, (): &mut ()) -> Priced {
        // So much work makes the search use its threads.
        request.spend(1_000_000);
        let group = request.group;
        for column in self.columns.iter().filter(|column| column.group == group) {
            if request.offer(column.clone()) && self.is_lazy && !request.is_exact {
                return Priced::Unknown;
            }
        }
        Priced::AtLeast(request.cutoff())
    }
}

/// A problem of people, who each give at most one option, of stocks, which give several, or of both.
fn random_problem(rng: &mut ChaCha8Rng) -> (Master, Vec<Column>) {
    let (mut master, mut columns) = (Master::new(), Vec::new());
    let (items, kind) = (rng.random_range(2..8), rng.random_range(0..3));
    let unit = [1, 1, 7, 10_000][rng.random_range(0..4)];
    for _ in 0..items {
        let least = rng.random_range(0..4);
        let mut bounds =
            || [Bounds::exactly(least), Bounds::new(least, least + 2), Bounds::at_least(least)][rng.random_range(0..3)];
        let (hard, wanted) = (bounds(), bounds());
        let [under, over] = [30, 5].map(|most| unit * rng.random_range(0..most));
        master.item(match rng.random_range(0..5) {
            0 | 1 => Demand::hard(hard),
            2 => Demand { hard, wanted: Bounds::new(rng.random_range(0..5), rng.random_range(0..5)), under, over },
            _ => Demand::soft(wanted, under, over),
        });
    }
    for _ in 0..[5, 1, 3][kind] {
        let is_single = kind == 0 || kind == 2 && rng.random_bool(0.6);
        let most = if is_single { 1 } else { [5, 2][kind - 1] };
        let group = master.group(Bounds::new(rng.random_range(0..2), most));
        let has_features = rng.random_bool(0.8);
        for _ in 0..rng.random_range(3..[7, 14, 7][kind]) {
            let length = rng.random_range(0..=items.min(4));
            let covered = index::sample(rng, items, length);
            let amounts: Vec<_> = covered.iter().map(|item| (item, [1, 1, 1, 2][rng.random_range(0..4)])).collect();
            let features = amounts.iter().filter(|_| has_features).map(|&(item, _)| item as u32).collect();
            let cost = i64::from(unit) * rng.random_range(-2..12) + rng.random_range(0..3);
            columns.push(Column { group, cost, amounts, features });
        }
    }
    (master, columns)
}

/// The least cost of a solution that adds options from `rest` to those `taken`.
fn cheapest<'a>(master: &Master, rest: &'a [Column], taken: &mut Vec<&'a Column>) -> Option<i64> {
    let mut best = master.cost(taken.iter().map(|&column| (column, 1)));
    for (place, column) in rest.iter().enumerate() {
        let count = taken.iter().filter(|other| other.group == column.group).count();
        if count < master.groups[column.group].max as usize {
            taken.push(column);
            best = best.into_iter().chain(cheapest(master, &rest[place..], taken)).min();
            taken.pop();
        }
    }
    best
}

#[track_caller]
fn assert_shows_no_solution(shortage: &Shortage, master: &Master, columns: &[Column]) {
    let weight = |item: usize| shortage.weights.iter().find(|own| own.0 == item).map_or(0, |own| i128::from(own.1));
    let bound = |&(item, weight): &(usize, i64)| {
        let Bounds { min, max } = master.items[item].hard;
        i128::from(weight) * i128::from(if weight > 0 { min } else { max })
    };
    let options = |group: usize| {
        let fits = |&(item, amount): &(usize, u32)| amount <= master.items[item].hard.max;
        columns.iter().filter(move |column| column.group == group && column.amounts.iter().all(fits))
    };
    if !shortage.empty_groups.is_empty() {
        return assert!(shortage.empty_groups.iter().all(|&group| options(group).count() == 0));
    }
    let supply = |(group, bounds): (usize, &Bounds)| {
        let weigh =
            |column: &Column| column.amounts.iter().map(|&(item, amount)| weight(item) * i128::from(amount)).sum();
        let most: i128 = options(group).map(weigh).max().unwrap_or(0);
        most * i128::from(if most > 0 { bounds.max } else { bounds.min })
    };
    assert_eq!(shortage.needed, shortage.weights.iter().map(bound).sum::<i128>());
    assert!(master.groups.iter().enumerate().map(supply).sum::<i128>() < shortage.needed);
    assert!(shortage.supplied.iter().sum::<i128>() < shortage.needed);
}

#[test]
fn the_search_agrees_with_brute_force() {
    let (mut branched, mut shortages, mut unexplained) = (0, 0, 0);
    for seed in 0..1500 {
        let (master, columns) = random_problem(&mut rng(seed));
        let expected = cheapest(&master, &columns, &mut Vec::new());
        let pricer = Listed { columns, is_lazy: seed % 3 == 0 };
        let settings = Settings { threads: if seed % 50 == 0 { 3 } else { 1 }, seed, ..Settings::default() };
        let outcome = Search::new(&master, &pricer).with_settings(&settings).run(&Control::new());
        let status = if expected.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!((outcome.status, outcome.cost, outcome.bound), (status, expected, expected), "seed {seed}");
        if let Some(best) = &outcome.best {
            assert_eq!(master.cost(best.iter().map(|(column, times)| (column, *times))), expected, "seed {seed}");
        }
        if let Some(shortage) = &outcome.shortage {
            assert_shows_no_solution(shortage, &master, &pricer.columns);
            shortages += 1;
        }
        branched += u32::from(outcome.nodes > 1);
        unexplained += u32::from(expected.is_none() && outcome.shortage.is_none());
    }
    assert!(branched > 300 && shortages > 50 && unexplained > 5, "{branched} {shortages} {unexplained}");
}

#[test]
fn a_stopped_search_has_a_true_bound() {
    let mut stopped = 0;
    for seed in 0..300 {
        let (master, columns) = random_problem(&mut rng(seed));
        let Some(optimum) = cheapest(&master, &columns, &mut Vec::new()) else { continue };
        let pricer = Listed { columns, is_lazy: false };
        let outcome = Search::new(&master, &pricer).run(&Control::new().with_node_limit(seed % 5));
        assert!(outcome.bound.is_some_and(|bound| bound <= optimum), "seed {seed}");
        assert!(outcome.cost.is_none_or(|cost| cost >= optimum), "seed {seed}");
        stopped += u32::from(outcome.status == Status::Stopped(Some(Stop::Nodes)));
    }
    assert!(stopped > 50, "{stopped}");
}

/// One item that must be covered twice, by options that cover it once for 2 or twice for 3.
fn two_covers() -> (Master, Listed) {
    let mut master = Master::new();
    let (item, group) = (master.item(Demand::hard(Bounds::exactly(2))), master.group(Bounds::at_least(0)));
    let column =
        |amount: u32| Column { group, cost: (amount + 1).into(), amounts: vec![(item, amount)], features: Vec::new() };
    (master, Listed { columns: vec![column(1), column(2)], is_lazy: false })
}

#[test]
fn a_cancelled_search_keeps_its_start() {
    let ((master, pricer), cancel) = (two_covers(), Cancel::new());
    cancel.cancel();
    let start = vec![(pricer.columns[0].clone(), 2)];
    let outcome = Search::new(&master, &pricer).with_start(start.clone()).run(&Control::new().with_cancel(&cancel));
    assert_eq!((outcome.status, outcome.best), (Status::Stopped(Some(Stop::Cancelled)), Some(start)));
}

#[test]
fn a_start_that_is_no_solution_is_not_an_answer() {
    let (master, pricer) = two_covers();
    let stray = Column { group: 7, amounts: vec![(9, 1)], ..Column::default() };
    let search = Search::new(&master, &pricer).with_start(vec![(pricer.columns[0].clone(), 1)]);
    let outcome = search.with_start(vec![(stray, 1)]).run(&Control::new());
    assert_eq!((outcome.status, outcome.cost), (Status::Optimal, Some(3)));
}

#[test]
fn a_pricer_that_proves_nothing_gives_a_solution_and_no_bound() {
    struct Unsure(Listed);
    impl Pricer for Unsure {
        type Scratch = ();

        fn price(&self, request: &mut Request<'_>, scratch: &mut ()) -> Priced {
            self.0.price(request, scratch);
            Priced::Unknown
        }
    }
    let (master, pricer) = two_covers();
    let outcome = Search::new(&master, &Unsure(pricer)).run(&Control::new());
    assert_eq!((outcome.status, outcome.cost, outcome.bound), (Status::Stopped(None), Some(3), None));
}

#[test]
fn a_problem_without_items_or_groups_has_the_empty_solution() {
    let outcome = Search::new(&Master::new(), &Listed { columns: Vec::new(), is_lazy: false }).run(&Control::new());
    assert_eq!((outcome.status, outcome.best), (Status::Optimal, Some(Vec::new())));
}
