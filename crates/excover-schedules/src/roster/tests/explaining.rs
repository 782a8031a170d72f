//! The reasons why a ward has no roster.

use excover::{Control, Settings, Status};

use super::{optimize, read};
use crate::Schedule;

fn reason(people: &str, rules: &str) -> String {
    let sheet = format!("Name,Skills,Mon,Tue,Wed,Thu,Fri,Sat,Sun\n{people}");
    let roster = read(&sheet, &format!("shifts = {{ E = 8, N = 10 }}\n{rules}")).unwrap();
    assert_eq!(optimize(&roster).status, Status::Infeasible);
    roster.explain(&Settings::default(), &Control::new())
}

#[test]
fn one_person_cannot_keep_their_own_rules() {
    let rules = "hours = { min = 45 }\nrun = { of = 'work', max = 2 }\nsuccession = { never = 'N then E' }";
    assert_eq!(
        reason("Ann,\nBob,,leave", rules),
        "Bob can't keep all of these rules:\n  - leave on Mon 1 (in the sheet)\n  - at least 45 hours (line 2)\n  \
         - at most 2 shifts in a row (line 3)\nFor Bob, the other rules leave room for at most 40 hours."
    );
}

#[test]
fn one_day_has_too_few_people() {
    assert_eq!(
        reason("Ann,,,leave\nBob,,,N\nCy,,off", "cover = { min = { E = 2 } }"),
        "Tue 2 needs 2 people on E, and only 1 can be there (Cy):\n  - Tue 2: at least 2 people on E (line 2)\n  \
         - Bob: N on Tue 2 (in the sheet)\n  - Ann: leave on Tue 2 (in the sheet)"
    );
}

#[test]
fn the_hours_fall_short_in_total() {
    let reason = reason("Ann,\nBob,\nCy,", "cover = { min = { E = 1, N = 1 } }\nhours = { max = 40 }");
    assert!(
        reason.starts_with("The cover of Mon 1 to Sun 7 needs 126 hours, and the 3 people can work at most 120 hours")
    );
    assert!(reason.ends_with("everybody: at most 40 hours (line 3)"), "{reason}");
}

#[test]
fn the_people_must_work_more_than_the_cover_allows() {
    let reason = reason("Ann,\nBob,", "cover = { max = 1 }\ncount = { min = 4 }");
    assert!(reason.contains("allows 7 shifts, and the 2 people must work at least 8 shifts"), "{reason}");
}

#[test]
fn any_other_conflict_is_cut_down_to_the_rules_that_it_needs() {
    let rules = "cover = [\n{ who = 'senior', min = { N = 1 }, days = 'Mon' },\n{ who = 'iv', min = { E = 1 }, days = 'Tue, Fri' }]\n\
                 succession = { never = 'N then E' }\nhours = { max = 40 }";
    assert_eq!(
        reason("Ann,senior/iv\nBob,,off", rules),
        "No roster of the 2 people keeps all of these rules:\n  - Mon 1: at least 1 person (senior) on N (line 3)\n  \
         - Tue 2: at least 1 person (iv) on E (line 4)\n  - everybody: never N then E (line 5)"
    );
}
