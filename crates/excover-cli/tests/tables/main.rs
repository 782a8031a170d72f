//! The guide to tables, and workbooks through the command.

#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../desk/mod.rs"]
mod desk;
mod workbooks;

use desk::{Desk, check_page};
use excover::format::table::{Cell, OutputSheet, write_xlsx};

#[test]
fn the_guide_shows_what_the_command_prints() {
    check_page("tables.md");
}

#[test]
fn a_workbook_holds_a_list_and_its_bounds() {
    let desk = Desk::new();
    let sheets = [("Shifts", "shifts"), ("People", "people")].map(|(name, file)| {
        let text = desk.read(&format!("examples/{file}.csv"));
        let rows = text.lines().map(|line| line.split(',').map(Cell::copied).collect()).collect();
        OutputSheet { name: name.into(), rows, ..OutputSheet::default() }
    });
    write_xlsx(&sheets, std::fs::File::create(desk.0.path().join("ward.xlsx")).unwrap()).unwrap();
    assert!(matches!(desk.run("count ward.xlsx"), (2, _, said) if said.contains("`--sheet Shifts`")));
    let problem = "ward.xlsx --sheet Shifts --bounds-sheet People --each Day+Shift=1";
    let expected = desk.json("optimize examples/shifts.csv --bounds examples/people.csv --each Day+Shift=1");
    assert_eq!(desk.json(&format!("optimize {problem}")), expected);
    assert_eq!(desk.run(&format!("solve {problem} --all -o all.xlsx")).0, 0);
    let count = desk.run(&format!("count {problem}")).1;
    assert_eq!(desk.run(&format!("verify {problem} all.xlsx")).1, format!("valid: all {} solutions\n", count.trim()));
    assert_eq!(desk.json(&format!("optimize {problem} --start all.xlsx")).1["cost"], expected.1["cost"]);
    assert!(desk.run("count ward.xlsx --sheet People --bounds-sheet Shifts").2.contains("ward.xlsx[Shifts]:1:1"));
}

#[test]
fn an_optimum_with_soft_bounds_is_kept_in_a_checkpoint() {
    let (desk, question) = (Desk::new(), "optimize examples/shifts.csv --each Person=0:1 --each Day=2,under=");
    let expected = desk.json(&format!("{question}200")).1["cost"].clone();
    for _ in 0..2 {
        assert_eq!(desk.json(&format!("{question}200 --checkpoint c")).1["cost"], expected);
    }
    assert_eq!(desk.run(&format!("{question}300 --checkpoint c")).0, 2);
}
