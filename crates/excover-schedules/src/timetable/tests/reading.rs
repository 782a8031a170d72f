//! Reading enrolments, rules and saved timetables.

use excover::format::table::{Separator, Sheet};

use super::super::Layout;
use super::*;
use crate::read_solutions;

fn read(text: &str) -> Result<Vec<(String, String)>, String> {
    let sheet = Sheet::read(text.as_bytes(), None).unwrap();
    let read = Enrolments::read(&sheet, &Layout::default()).map_err(|error| error.to_string())?;
    Ok(read.pairs().map(|(student, exam)| (student.into(), exam.into())).collect())
}

#[test]
fn a_registrars_export_reads_as_plain_pairs() {
    let plain = read("student,exam\n1,Art\n1,Latin\n2,Art\n").unwrap();
    assert_eq!(plain.len(), 3);
    for text in [
        "Summer exams\n\nCourse title;Student name;Course code;Student No.\r\nx;Ida;Art;1\r\ny;Ida;Latin;1\r\n;;;\r\nx;Ida;Art;2",
        "Student,Exam,Exam 2,Exam 3\n1,Art,,Latin\n2,,Art\n3,,,\n",
        "Student,Paper1,Paper2\n1,Art,Latin\n2,Art,\n",
        "StudentID\tExam date\tExam\n1\tMon\tArt\n1\t\tLatin\nStudentID\tExam date\tExam\n2\t\t ART \n1\t\tart\n",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&plain), "{text}");
    }
}

#[test]
fn a_table_that_leaves_a_doubt_is_refused_at_its_line() {
    for (text, start) in [
        ("1,Art\n2,Art\n", "line 1, column 1: no row has the headings"),
        ("Student,Course,Module\n1,a,b\n", "line 1, column 16: `Course` and `Module` could both"),
        ("Student,Exam\n1,Art\n,Latin\n", "line 3, column 1: an enrolment for `Latin` has no student"),
        ("Student,Exam\n1,Art\n2,Art\nRoe, Ida,Art\n", "line 4, column 10: this row has more cells"),
        ("Student,Exam\n1,Art\nTotal,1\n", "line 3, column 1: this row looks like a total"),
        ("Student,Exam\n1,Art\nTotal students,1\n", "line 3, column 1: this row looks like a total"),
        ("Student,Exam\n1,#N/A\n", "line 2, column 3: this cell holds the error"),
        ("Student,Exam\n", "there are no enrolments"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

#[test]
fn a_cell_with_several_exams_is_refused() {
    let is_refused = |pairs: &[(&str, &str)]| {
        Timetable::new(Enrolments::new(pairs.iter().copied()).unwrap(), &Rules::default()).is_err()
    };
    assert!(is_refused(&[("Ida", "Art, Latin"), ("Ben", "Art"), ("Ben", "Latin")]));
    assert!(is_refused(&[("Ida", "Art; Latin"), ("Ben", "Art; Maths")]));
    assert!(!is_refused(&[("Ida", "Art, modern"), ("Ida", "Art")]));
}

#[test]
fn a_toronto_file_has_a_student_a_line() {
    let read = Enrolments::read_toronto(b"0001 0002 \r\n\r\n0002 0002\r\n").unwrap();
    assert_eq!((read.exams(), &read.sits[..]), (&["0001", "0002"].map(String::from)[..], &[vec![0, 1], vec![1]][..]));
    assert_eq!(Enrolments::read_toronto(b"1 2\nIda,Art\n").unwrap_err().line, 2);
}

#[test]
fn slots_are_numbers_ranges_or_names() {
    let ties = |only: &str| {
        let ties = vec![Tie { exam: "a".into(), only: only.into(), ..Tie::default() }];
        let slot_names = ["Mon am", "Mon pm", "2027-06-01", "Wed"].map(String::from).into();
        let timetable = Timetable::new(enrolments_of("AB"), &Rules { ties, slot_names, ..Rules::default() });
        timetable.map(|timetable| timetable.rules.ties[0].only.clone().unwrap()).map_err(|error| error.0)
    };
    assert_eq!(ties("4; 1 - 2"), Ok(vec![0, 1, 3]));
    assert_eq!(ties("2027-06-01, mon AM-Mon pm"), Ok(vec![0, 1, 2]));
    assert!(ties("Wen").unwrap_err().contains("did you mean `Wed`"));
    assert!(["0", "3-1", "1-99999999999"].iter().all(|list| ties(list).is_err()));
}

#[test]
fn a_saved_timetable_reads_back_from_its_table_and_its_json() {
    let enrolments = Enrolments::new([("Ida", "=1+1"), ("Ida", "007"), ("Ben", "Ünï, \"two\"")]).unwrap();
    let rooms = vec![Room { name: "101".into(), seats: 2 }];
    let rules = Rules { rooms, slot_names: vec!["1 June".into(), "2 June".into()], ..Rules::default() };
    let timetable = Timetable::new(enrolments, &rules).unwrap();
    let (outcome, mut csv) = (optimize(&timetable), Vec::new());
    let best = outcome.best.clone().unwrap().0;
    timetable.table(&best).write_csv(Separator::COMMA, &mut csv).unwrap();
    for file in [csv, outcome.to_json().into_bytes()] {
        assert_eq!(read_solutions(&timetable, &file).unwrap(), std::slice::from_ref(&best));
    }
    let twice = read_solutions(&timetable, b"Exam,Slot\n\n007,1\n007,2\n").unwrap_err();
    assert_eq!(twice.message, "row 4: `007` has an earlier row too");
}
