//! Amounts, repeats and prices in tables of options, and writing problems as such tables.

use excover::format::table::Sheet;
use excover::format::{self, Format, SolutionWriter, TableOptions, Target, read_solutions};
use excover::work::Fingerprint;
use excover::{Bounds, ItemId, OptionId, Penalty, Problem};

use super::{error, read};

pub const SEATS: &str =
    "option,cost,repeats,seats,large\nmin,,,5,0\nmax,,,6,1\nbig,4,,3,x\npair,2.5,any,2,\nstool,1,1,x,\n";

fn terms(problem: &Problem) -> Vec<String> {
    problem.options().map(|option| format!("{} *{}", problem.describe_items(option), problem.repeats(option))).collect()
}

#[test]
fn a_number_is_an_amount_if_its_item_has_bounds() {
    assert_eq!(terms(&read(SEATS, Format::Csv)), ["seats:3 large *1", "seats:2 *3", "seats *1"]);
    assert_eq!(
        read(&SEATS.replace(',', ";").replace("2.5", "2,5").replace(";3;", ";3,0;"), Format::Csv),
        read(SEATS, Format::Csv)
    );
    for (text, expected) in [
        ("name,Price,a,b\nAnn,30,x,\nBob,20,,x\n", "`--cost Price`"),
        ("name,a\nmax,9\nAnn,2.5\n", "an amount is a whole number"),
        ("name,a\nmax,9000\nAnn,1.200\n", "without a mark for thousands"),
        ("name,a,repeats\nAnn,x,2\nBob,x,0\n", "row 3 (`Bob`), column C (`repeats`)"),
        ("name,a,repeats\nmax,any,\nAnn,x,any\n", "say how often it may be taken"),
        ("name,a,b\nmax,9,9\nAnn,2,1\nBob,1,\nCy,,3\nSumme,3,4\n", "the sums of the columns"),
        ("name,a\nprice under,-1\nAnn,x\n", "a price can't be negative"),
    ] {
        assert!(error(text, Format::Csv).contains(expected), "{}", error(text, Format::Csv));
    }
}

#[test]
fn a_column_of_marks_headed_repeats_stays_an_item() {
    let text = b"name,a,repeats\nAnn,x,1\nBob,x,\n";
    let parsed = format::read(text, Format::Csv).unwrap();
    assert_eq!(parsed.problem.item_count(), 2);
    assert!(parsed.warnings[0].to_string().contains("`--repeats repeats`"));
    let mut options = TableOptions::default();
    options.repeats = Some("repeats".into());
    assert_eq!(format::read_table(&Sheet::of_text(text), &[], &options).unwrap().problem.item_count(), 1);
}

#[test]
fn a_table_that_is_written_reads_back() {
    let soft = "name,cost,a,b\nmin,,2,1\nprice under,,1.5,\nprice over,,,7\nAnn,1.2340,x,\n\"Bob, Jr\",900,2,x\n,,,x\n";
    let penalty = Penalty { under: Some("1.5".parse().unwrap()), over: None };
    assert_eq!(read(soft, Format::Csv).soft_bounds(ItemId::new(0)), (Bounds::exactly(2), penalty));
    for text in [SEATS, soft, super::CLEAN] {
        let problem = read(text, Format::Csv);
        for (target, format) in [(Target::Csv, Format::Csv), (Target::Tsv, Format::Tsv), (Target::Json, Format::Json)] {
            let mut written = Vec::new();
            target.write(&problem, &mut written).unwrap();
            let again = format::read(&written, format).unwrap().problem;
            assert_eq!(format::problem_sheet(&again).unwrap(), format::problem_sheet(&problem).unwrap());
            assert_eq!(Fingerprint::of_problem(&again, &[]), Fingerprint::of_problem(&problem, &[]));
        }
    }
}

#[test]
fn a_problem_that_no_table_can_hold_is_refused() {
    for (text, expected) in
        [("a | x\na x:red", "colours"), ("a | x\na\nx", "option 2"), ("cost b\ncost b", "a second column")]
    {
        let message = format::problem_sheet(&text.parse().unwrap()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_option_that_is_taken_several_times_is_shown_once() {
    let (problem, solution) = (read(SEATS, Format::Csv), [1, 1, 2].map(OptionId::new));
    let csv = "solution,option,name,cost,items,times\n1,2,\"pair\",2.5,\"seats:2\",2\n1,3,\"stool\",1,\"seats\",1\n";
    for (mut writer, expected) in [
        (SolutionWriter::text(&problem), "2: pair (2 times)\n3: stool\n"),
        (SolutionWriter::sheet(&problem, b','), csv),
    ] {
        let (mut written, mut again) = (Vec::new(), Vec::new());
        writer.write(&solution, &mut written).unwrap();
        assert_eq!(str::from_utf8(&written).unwrap(), expected);
        read_solutions(&problem, &written, |found| again = found.to_vec()).unwrap();
        assert_eq!(again, solution);
    }
    let mut is_valid = true;
    read_solutions(&problem, b"pair (4000000000 times)", |found| is_valid = excover::verify(&problem, found).is_ok())
        .unwrap();
    assert!(!is_valid);
}
