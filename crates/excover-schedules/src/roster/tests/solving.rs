//! The search and the exact cover model against brute force with the checker.

use excover::{Control, Cost, Settings, Solver, Status, Stop};
use excover_puzzles::Puzzle;

use super::{Generator, all_lines, checked_cost, combinations, optimize, read};
use crate::roster::ward::Ward;
use crate::roster::{Roster, SAMPLE_RULES, SAMPLE_SHEET};
use crate::{Aim, AsPuzzle, Schedule};

/// Small wards, each with the costs of all its rosters, ascending.
fn solved_wards() -> impl Iterator<Item = (u64, Roster, Vec<i64>)> {
    (0..150).filter_map(|seed| {
        let (people, days, shifts) = [(2, 4, 2), (3, 4, 1), (2, 6, 1), (4, 3, 1), (3, 3, 2)][seed as usize % 5];
        let ward: Ward = Generator::new(seed).ward(people, days, shifts, 4);
        let lines = |person| all_lines(&ward, person).into_iter().map(|(line, _)| line).collect();
        let lines: Vec<Vec<_>> = (0..people).map(lines).collect();
        if lines.iter().map(Vec::len).product::<usize>() > 3000 {
            return None;
        }
        let mut costs: Vec<i64> =
            combinations(&lines).into_iter().filter_map(|lines| checked_cost(&ward, lines)).collect();
        costs.sort_unstable();
        Some((seed, Roster::of_ward(ward), costs))
    })
}

#[test]
fn the_search_finds_the_least_cost_or_shows_that_there_is_no_roster() {
    let (mut possible, mut impossible) = (0, 0);
    for (seed, roster, costs) in solved_wards() {
        let (outcome, least) = (optimize(&roster), costs.first().map(|&cost| Cost::from(cost)));
        assert_eq!(outcome.status, if least.is_some() { Status::Optimal } else { Status::Infeasible }, "seed {seed}");
        assert_eq!((outcome.best.map(|(_, cost)| cost), outcome.bound), (least, least), "seed {seed}");
        let any = roster.search(Aim::Any, &Settings::default(), &Control::new()).unwrap();
        assert_eq!(any.best.is_some(), least.is_some(), "seed {seed}");
        if least.is_some() {
            possible += 1;
        } else {
            impossible += 1;
            assert!(roster.explain(&Settings::default(), &Control::new()).contains("\n  - "), "seed {seed}");
        }
    }
    assert!(possible >= 50 && impossible >= 20, "{possible} possible, {impossible} impossible");
}

#[test]
fn the_exact_cover_model_has_each_roster_once_at_its_cost() {
    let mut rosters = 0;
    for (seed, roster, costs) in solved_wards() {
        let puzzle = AsPuzzle::new(roster).unwrap();
        let mut found = Vec::new();
        for options in Solver::new(puzzle.problem()).solutions() {
            let options = options.unwrap();
            let audit = puzzle.schedule().audit(&puzzle.decode(&options));
            let cost: i128 = options.iter().map(|&option| puzzle.problem().cost(option).units(0).unwrap()).sum();
            assert_eq!((audit.faults, audit.cost), (Vec::new(), Cost::new(cost, 0)), "seed {seed}");
            found.push(cost as i64);
        }
        found.sort_unstable();
        assert_eq!(found, costs, "seed {seed}");
        rosters += costs.len();
    }
    assert!(rosters > 5000, "{rosters} rosters");
}

#[test]
fn the_sample_is_proved_optimal_in_a_fraction_of_a_second() {
    let outcome = optimize(&read(SAMPLE_SHEET, SAMPLE_RULES).unwrap());
    assert_eq!(outcome.status, Status::Optimal);
    assert!(outcome.stats.ticks < 1_000_000_000, "{} ticks", outcome.stats.ticks);
}

#[test]
fn a_cancelled_search_has_a_true_bound() {
    let cancel = excover::Cancel::new();
    cancel.cancel();
    let roster = read(SAMPLE_SHEET, SAMPLE_RULES).unwrap();
    let outcome = roster.search(Aim::Cheapest, &Settings::default(), &Control::new().with_cancel(&cancel)).unwrap();
    assert_eq!((outcome.status, outcome.bound), (Status::Stopped(Some(Stop::Cancelled)), Some(Cost::ZERO)));
}

#[test]
fn half_a_year_gets_a_roster_before_any_branching() {
    let cover: String = (0..182).map(|day| format!("{day},D,{},100,1\n", u8::from(day % 7 >= 4))).collect();
    let text = format!(
        "SECTION_HORIZON\n182\nSECTION_SHIFTS\nD,480,\nSECTION_STAFF\nA,D=182,56160,55080,5,2,2,13\nSECTION_COVER\n{cover}"
    );
    let roster = Roster::from_curtois(text.as_bytes()).unwrap();
    let outcome = roster.search(Aim::Any, &Settings::default(), &Control::new()).unwrap();
    assert!(outcome.best.is_some() && outcome.stats.nodes == 0, "{:?}", outcome.stats);
}

#[test]
fn cover_may_have_a_hard_and_a_priced_limit_on_the_same_side() {
    let rules =
        "shifts = { D = 8 }\n[[cover]]\nmin = { D = 1 }\n[[cover]]\nmin = { D = 2 }\nprice = 5\n[[count]]\nmax = 2\n";
    let outcome = optimize(&read("Name,Mon,Tue,Wed\nAnn,,,\nBob,,,\n", rules).unwrap());
    assert_eq!((outcome.status, outcome.bound), (Status::Optimal, Some(10.into())));
}

#[test]
fn lines_with_several_priced_totals_are_priced_exactly_in_the_end() {
    let days: String = (6..=20).map(|day| format!(",2027-03-{day:02}")).collect();
    let sheet = format!("Name,Skills,Hours{days}\nA,senior,22.5\nB,,22.5\nC,,22.5\nD,senior,30\n");
    let rules = r#"
        weekend = "Sun"
        shifts = { E = 10, L = 8, N = "7:35" }
        cover = [{ price = 3, shift = "E", min = 2 }, { price = 20, who = "senior", shift = "L", min = 1 }]
        succession = { price = 100, who = "senior", never = ["E/N then work"] }
        hours = { price = 3, who = "senior", days = "weekend", per = "week on average", max = 48 }
        count = { price = 20, shift = "N", exactly = 7 }
        fair = { price = 7, share = "E", by = "Hours", within = 1 }
    "#;
    let outcome = optimize(&read(&sheet, rules).unwrap());
    assert_eq!((outcome.status, outcome.bound), (Status::Optimal, Some(253.into())));
}
