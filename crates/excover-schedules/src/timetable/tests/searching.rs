//! The searches, bounds and model, compared with brute force.

use excover::{Cancel, Cost, Solver, Status, Stop};
use excover_puzzles::{PuzzleSolver, Which};

use super::super::anneal::Annealer;
use super::super::cover::{Blueprint, MOST_ENTRIES};
use super::super::greedy::Draft;
use super::super::meter::{Meter, RATION, SECOND};
use super::super::tabu::Tabu;
use super::super::{bound, clique, fit};
use super::*;
use crate::AsPuzzle;

/// Grötzsch's graph, which has no triangle and needs four colours.
const GROETZSCH: &str = "ab bc cd de ea fb fe ga gc hb hd ic ie jd ja kf kg kh ki kj";

#[test]
fn the_fewest_slots_are_those_of_brute_force() {
    let (mut impossible, mut beyond_counting) = (0, 0);
    for seed in 0..300 {
        let (enrolments, rules) = university(seed, 7, 3);
        let timetable = Timetable::new(enrolments, &rules).unwrap();
        let outcome = optimize(&timetable);
        let Some((_, cost)) = outcome.best else {
            // Only ties and rooms that are too small make it so, and then the exams that have neither don't matter.
            assert_eq!(outcome.status, Status::Infeasible);
            let too_large = timetable.instance.sizes.iter().max() > timetable.rules.seating.rooms.iter().max();
            assert!(too_large || timetable.rules.ties.iter().any(|ties| ties.only.is_some()) && !fits(&timetable, 8));
            impossible += 1;
            continue;
        };
        let slots = cost.units(0).unwrap() as usize;
        assert_eq!(outcome.status, Status::Optimal, "seed {seed}");
        assert!(fits(&timetable, slots) && !fits(&timetable, slots - 1), "seed {seed}");
        let clique = clique::largest(&timetable.instance, SECOND, &mut Meter::new(&Control::new()));
        beyond_counting += usize::from(bound::slots_needed(&timetable.instance, &clique).slots < slots);
    }
    assert!((10..150).contains(&impossible) && beyond_counting >= 10, "{impossible} {beyond_counting}");
}

#[test]
fn the_count_and_the_lowest_price_are_those_of_brute_force() {
    let mut possible = 0;
    for seed in 0..120 {
        let (timetable, mut costs) = (priced_university(seed, 5, 5), Vec::new());
        visit_timetables(&timetable, 5, &mut Vec::new(), &mut |places| {
            let audit = timetable.audit(&sittings(&timetable, places));
            assert_eq!(audit.faults, [""; 0]);
            costs.push(audit.cost);
            false
        });
        let (outcome, least) = (optimize(&timetable), costs.iter().min().copied());
        assert_eq!((outcome.best.map(|best| best.1), outcome.bound), (least, least), "seed {seed}");
        assert!(least.is_none_or(|least| least >= timetable.least_price(5).into()));
        let mut solver = PuzzleSolver::new(AsPuzzle::<Timetable>::new(timetable).unwrap());
        assert_eq!(solver.count(Which::All).unwrap(), costs.len().into(), "seed {seed}");
        possible += usize::from(least.is_some());
    }
    assert!(possible >= 50, "{possible}");
}

#[test]
fn the_checker_refuses_all_that_brute_force_does() {
    for seed in 0..40 {
        let (timetable, mut valid) = (priced_university(seed, 4, 3), Vec::new());
        visit_timetables(&timetable, 3, &mut Vec::new(), &mut |places| {
            valid.push(places.to_vec());
            false
        });
        let (exams, rooms) = (timetable.instance.exams() as u32, timetable.rules.seating.rooms.len());
        for code in 0..(4 * rooms).pow(exams) {
            let digits = (0..exams).map(|exam| code / (4 * rooms).pow(exam) % (4 * rooms));
            let places: Vec<Place> = digits.map(|digit| Place { slot: digit % 4, room: digit / 4 }).collect();
            assert_eq!(timetable.audit(&sittings(&timetable, &places)).faults.is_empty(), valid.contains(&places));
        }
    }
}

#[test]
fn the_hard_exams_alone_decide_whether_there_is_a_timetable() {
    let (mut verdicts, mut easy_exams) = ([0; 2], 0);
    for seed in 0..400 {
        let slots = 4 + seed as usize % 2;
        let timetable = priced_university(seed, 9, slots as u32);
        let (hard, easy) = fit::hard_and_easy(&timetable.instance, slots);
        let instance = &timetable.instance.subset(&hard);
        let clique = &clique::largest(instance, SECOND, &mut Meter::new(&Control::new()));
        let blueprint = Blueprint { instance, slots, clique, prices: None, names: None, most_entries: MOST_ENTRIES };
        let cover = blueprint.build().unwrap();
        let mut solver = Solver::new(&cover.problem);
        let solution = solver.first().unwrap();
        assert_eq!(solution.is_some(), fits(&timetable, slots), "seed {seed}");
        verdicts[usize::from(solution.is_some())] += 1;
        if let Some(solution) = solution {
            let mut draft = Draft::new(&timetable.instance, slots);
            hard.iter().zip(cover.decode(&solution)).for_each(|(&exam, place)| draft.put(exam, place));
            assert!(easy.iter().all(|&exam| draft.put_first_fit(exam).is_some()), "seed {seed}");
            let places: Vec<Place> = draft.places.into_iter().flatten().collect();
            assert_eq!(timetable.audit(&sittings(&timetable, &places)).faults, [""; 0]);
            easy_exams += easy.len();
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 80) && easy_exams >= 200, "{verdicts:?} {easy_exams}");
}

#[test]
fn the_heaviest_exams_refute_only_what_brute_force_does() {
    let mut refuted = 0;
    for seed in 0..60 {
        let (timetable, settings) = (priced_university(seed, 10, 3), Settings::default());
        let (start, meter) = (vec![None; timetable.instance.exams()], &mut Meter::new(&Control::new()));
        let mut fit = fit::Fit::new(&timetable.instance, 3, &start, &settings);
        if (0..200).any(|_| fit.advance_heaviest(meter).unwrap()) {
            assert!(!fits(&timetable, 3), "seed {seed}");
            refuted += 1;
        }
    }
    assert!((10..55).contains(&refuted), "{refuted}");
}

#[test]
fn the_clique_is_a_largest_one() {
    for seed in 0..100 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let pairs = ('a'..='l').flat_map(|first| ('a'..first).map(move |second| format!("{first}{second}")));
        let pairs: Vec<String> = pairs.filter(|_| random.random_bool(0.6)).collect();
        let instance = Timetable::new(enrolments_of(&pairs.join(" ")), &Rules::default()).unwrap().instance;
        let is_clique = |exams: &Vec<usize>| {
            exams.iter().all(|&one| exams.iter().all(|&other| one == other || instance.neighbors[one].contains(other)))
        };
        let sets =
            (0..1 << instance.exams()).map(|set| (0..12).filter(|exam| set >> exam & 1 == 1).collect::<Vec<_>>());
        let found = clique::largest(&instance, SECOND, &mut Meter::new(&Control::new()));
        assert!(is_clique(&found));
        assert_eq!(Some(found.len()), sets.filter(is_clique).map(|exams| exams.len()).max());
    }
}

#[test]
fn tabu_search_and_annealing_keep_the_rules_and_know_their_price() {
    let mut improved = 0;
    for seed in 0..60 {
        let (enrolments, mut rules) = university(seed, 90, 20);
        rules.seats = rules.seats.map(|seats| seats + 12);
        rules.rooms.iter_mut().for_each(|room| room.seats += 6);
        let slots = if rules.one_exam_per_room { 46 } else { 22 };
        let timetable = Timetable::new(enrolments, &Rules { slots: Some(slots), ..rules }).unwrap();
        let (instance, meter) = (&timetable.instance, &mut Meter::new(&Control::new()));
        let mut tabu = Tabu::new(instance, slots, &vec![None; instance.exams()], seed);
        let Some(places) = tabu.advance(RATION, meter) else { continue };
        let mut annealer = Annealer::new(instance, slots, &timetable.rules.prices, places, seed);
        let first_cost = annealer.best_cost;
        for _ in 0..4 {
            let audit = timetable.audit(&sittings(&timetable, &annealer.best));
            assert_eq!((audit.faults, audit.cost), (Vec::new(), annealer.best_cost.into()), "seed {seed}");
            annealer.advance(2 * RATION, meter);
        }
        improved += usize::from(annealer.best_cost < first_cost);
    }
    assert!(improved >= 40, "{improved}");
}

#[test]
fn a_graph_without_triangles_is_proved_to_need_four_slots() {
    let outcome = optimize(&Timetable::new(enrolments_of(GROETZSCH), &Rules::default()).unwrap());
    assert_eq!((outcome.status, outcome.bound), (Status::Optimal, Some(4.into())));
}

#[test]
fn a_few_exams_that_need_another_slot_are_found_among_many() {
    let (others, _) = university(3, 3000, 1);
    let groetzsch = enrolments_of(GROETZSCH);
    // Only students with two exams are kept, and no two exams on the same side, so that the others need two slots.
    let side = |exam: usize| exam % 2;
    let students = others.sits.iter().enumerate().filter(|(_, own)| own.len() == 2 && side(own[0]) != side(own[1]));
    let pairs = students.flat_map(|(student, own)| own.iter().map(move |exam| (student.to_string(), exam.to_string())));
    let pairs = pairs.chain(groetzsch.pairs().map(|(student, exam)| (student.into(), exam.into())));
    let timetable = Timetable::new(Enrolments::new(pairs).unwrap(), &Rules::default()).unwrap();
    let outcome = optimize(&timetable);
    assert_eq!((outcome.status, outcome.bound), (Status::Optimal, Some(4.into())));
}

#[test]
fn a_stopped_search_has_a_timetable_and_a_bound() {
    let (enrolments, _) = university(1, 200, 1);
    let timetable = Timetable::new(enrolments, &Rules { slots: Some(6), ..Rules::default() }).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    let controls =
        [(Control::new().with_node_limit(20_000), Stop::Nodes), (Control::new().with_cancel(&cancel), Stop::Cancelled)];
    let costs = controls.map(|(control, stop)| {
        let outcome = timetable.search(Aim::Cheapest, &Settings::default(), &control).unwrap();
        let cost = outcome.best.unwrap().1;
        assert_eq!(outcome.status, Status::Stopped(Some(stop)));
        assert!(outcome.bound.is_some_and(|bound| Cost::ZERO < bound && bound < cost));
        cost
    });
    assert!(costs[0] < costs[1]);
}

#[test]
fn only_a_search_without_a_limit_gives_up_by_itself() {
    let mut meters = [Control::new(), Control::new().with_node_limit(5)].map(|control| Meter::new(&control));
    meters.iter_mut().for_each(|meter| meter.ticks = 100);
    assert_eq!(meters.each_ref().map(|meter| meter.gives_up(50, None, 10)), [true, false]);
    assert_eq!(meters.each_ref().map(|meter| meter.gives_up(50, Some(10), 99)), [true, true]);
}
