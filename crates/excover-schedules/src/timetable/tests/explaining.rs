//! The reasons that there is no timetable.

use super::*;

fn reason(pairs: &str, rules: &Rules) -> String {
    let timetable = Timetable::new(enrolments_of(pairs), rules).unwrap();
    assert!(optimize(&timetable).best.is_none());
    timetable.explain(&Settings::default(), &Control::new())
}

fn in_slots(slots: usize) -> Rules {
    Rules { slots: Some(slots), ..Rules::default() }
}

#[test]
fn a_student_with_too_many_exams_is_named() {
    let expected = "These 3 exams are all sat by s2: A, B and C.\n\
                    That takes 3 slots, and there are only 2.\n\
                    There is a timetable in 3 slots.";
    assert_eq!(reason("AD ABC", &in_slots(2)), expected);
}

#[test]
fn a_small_clique_is_given_with_its_students() {
    let text = reason("AB BC CA AB", &in_slots(2));
    assert!(text.starts_with("Every two of these 3 exams have a student in common: A, B and C."), "{text}");
    assert!(text.contains("- A and B: s1 and 1 other sit both.\n"), "{text}");
}

#[test]
fn seats_are_added_up() {
    let text = reason("A A B B C", &Rules { seats: Some(2), ..in_slots(2) });
    assert!(text.starts_with("The exams need 5 seats in all, and there are 2 in each slot.\nThat takes 3"), "{text}");
    let text = reason("A A B B C C", &Rules { seats: Some(3), ..in_slots(2) });
    assert!(text.starts_with("There are 3 exams, and a slot has room for at most 1 of them."), "{text}");
    let text = reason("A A A B", &Rules { seats: Some(2), ..Rules::default() });
    assert_eq!(text, "A has 3 students, and a slot has only 2 seats.");
}

#[test]
fn an_odd_cycle_is_picked_out_of_the_other_exams() {
    let text = reason("AB BC CD DE EA AF FG GH HB", &Rules { slots: Some(2), ..Rules::default() });
    assert!(text.starts_with("These 5 exams have no timetable in 2 slots, though they have one without"), "{text}");
    assert_eq!(text.matches("sits both").count(), 5);
}

#[test]
fn ties_that_clash_are_named() {
    let ties = ["A", "B"].map(|exam| Tie { exam: exam.into(), only: "2".into(), ..Tie::default() }).into();
    let expected = "These 2 exams have no timetable, though they have one without any one of them: A and B.\n\
                    - A and B: s1 sits both.\n- A may only be in slot 2.\n- B may only be in slot 2.";
    assert_eq!(reason("AB BC CD", &Rules { ties, ..Rules::default() }), expected);
}

#[test]
fn the_exams_that_are_blamed_have_no_timetable_and_none_is_spare() {
    let mut blamed = 0;
    for seed in 0..300 {
        let timetable = priced_university(seed, 8, 4);
        if fits(&timetable, 4) {
            continue;
        }
        let text = timetable.explain(&Settings::default(), &Control::new());
        let Some((_, names)) = text.lines().next().unwrap().split_once("without any one of them: ") else { continue };
        let names: Vec<&str> = names.split([',', ' ', '.']).filter(|word| word.starts_with('e')).collect();
        let fits_without = |spared: &str| {
            let mut part = timetable.clone();
            let is_kept = |exam: usize| {
                let name = &*timetable.enrolments.exams()[exam];
                name != spared && names.contains(&name)
            };
            let kept: Vec<usize> = (0..timetable.instance.exams()).filter(|&exam| is_kept(exam)).collect();
            for exams in &mut part.enrolments.sits {
                *exams = exams.iter().filter_map(|exam| kept.binary_search(exam).ok()).collect();
            }
            part.enrolments.exams.list.truncate(kept.len());
            part.rules.ties = kept.iter().map(|&exam| timetable.rules.ties[exam].clone()).collect();
            fits(&part, 4)
        };
        assert!(!fits_without("") && names.iter().all(|name| fits_without(name)), "seed {seed}: {text}");
        blamed += 1;
    }
    assert!(blamed >= 10, "{blamed}");
}
