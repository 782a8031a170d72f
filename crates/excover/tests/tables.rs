//! Spreadsheets and OR-Library files, as people really save them, and solutions written for a spreadsheet.

use excover::format::{self, Format, SolutionWriter, read_solutions};
use excover::{Bounds, OptionId, Problem, ProblemBuilder, Solver};

const CLEAN: &str = "option,cost,a,b,c\nmin,,1,0,2\nmax,,1,any,\none,1.5,1,,1\ntwo,-1200,,1,1\n";

fn read(text: &str, format: Format) -> Problem {
    format::read(text.as_bytes(), format).unwrap_or_else(|error| panic!("{text}: {error}")).problem
}

fn error(text: &str, format: Format) -> String {
    format::read(text.as_bytes(), format).unwrap_err().to_string()
}

fn bounds(problem: &Problem) -> Vec<Bounds> {
    problem.items().map(|item| problem.bounds(item)).collect()
}

#[test]
fn a_table_gives_names_costs_and_bounds() {
    let problem = read(CLEAN, Format::Csv);
    assert_eq!(bounds(&problem), [Bounds::ONCE, Bounds::at_least(0), Bounds::exactly(2)]);
    let line =
        |option| format!("{}: {} |{}", problem.describe(option), problem.describe_items(option), problem.cost(option));
    assert_eq!(problem.options().map(line).collect::<Vec<_>>(), ["one: a c |1.5", "two: b c |-1200"]);
    assert_eq!(read("a,b\n1,0\nx,x\n", Format::Csv), "a b\na\na b".parse().unwrap());
    assert_eq!(read("cost,x,y\n2,1,\n,,1\n", Format::Csv), "x y\nx |2\ny".parse().unwrap());
    assert_eq!(bounds(&read(",a,b\nmin,0,\n", Format::Csv)), [Bounds::AT_MOST_ONCE, Bounds::ONCE]);
}

#[test]
fn a_table_means_the_same_however_it_was_saved() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",,\n,,,\n\n"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        "a,b,c,Cost,Option\n1,0,2,,min\n1,any,,,max\n1,,1,1.5,one\n,1,1,-1200,two\n".into(),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Week 12, draft\nExported:,2024-01-01\n\n{CLEAN}"),
        "\u{feff}Title;;\n;;\nOption;Cost (€) ;a;b;c\nMIN;;;0;2\none;1,50 €;X;;x\ntwo;-1.200,00;0;x;x\nMax;;;Any"
            .into(),
        "name,a,b,c,cost\nmin,1.0,0.0,2.0\nmax,1,any,2\n\"one\",\"1\",0.0,1.0,$1.50\ntwo,0,1,1,\"($1,200.00)\"".into(),
    ];
    for variant in variants {
        assert_eq!(read(&variant, Format::Csv), read(CLEAN, Format::Csv), "{variant}");
    }
    let excel = read(include_str!("../../../examples/roster-excel.csv"), Format::Csv);
    assert_eq!(Solver::new(&excel).count().unwrap(), 630u32.into());
}

#[test]
fn a_person_called_max_is_never_taken_for_bounds_in_silence() {
    assert_eq!(read("name,a,b\nMax,x,\nAda,,x\n", Format::Csv).option_count(), 2);
    assert!(error("name,cost,a,b\nMax,4,1,\n", Format::Csv).contains("a row of bounds has no cost"));
    assert_eq!(format::read(b"name,a,b\nMax,1,\nAda,,1\n", Format::Csv).unwrap().warnings.len(), 1);
    assert_eq!(format::read(b"name,a,b\nMin,1,\nAda,,1\n", Format::Csv).unwrap().warnings.len(), 1);
}

#[test]
fn a_forgotten_cost_is_pointed_out_once() {
    let warnings = |text: &str| format::read(text.as_bytes(), Format::Csv).unwrap().warnings;
    let [warning] = &warnings("name,cost,a\nAda,3,x\nBen,,x\nCy,,x\n")[..] else { panic!("one warning is due") };
    assert!(warning.message.starts_with("row 3 (`Ben`), column B (`cost`): this cost is empty"));
    assert!(warnings(CLEAN).is_empty() && warnings("name,cost,a\nAda,,x\n").is_empty());
}

#[test]
fn a_bad_cell_is_named_by_its_row_and_column() {
    let cases = [
        ("n,a,b\nAda,1,\n\nBen,,yes\n", "line 4, column 6: row 4 (`Ben`), column C (`b`): a cell is 1, x, 0 or empty"),
        ("a,b\r\n1,\r\n2,1\r\n", "line 3, column 1: row 3, column A (`a`): a cell is"),
        ("n,cost,a\nAda,free,1\n", "row 2 (`Ada`), column B (`cost`): a cost is a number"),
        ("n,cost,a\nAda,\"1,200\",1\n", "`1,200` may have thousands or decimals"),
        ("n;cost;a\nAda;1,5;1\nBen;1.5;1\n", "`1.5` doesn't go with the costs above"),
        ("n,a\nAda,1,1\n", "column C: this cell has no heading"),
        ("n,a\nmin,any\n", "a bound is a whole number, not `any`"),
        ("n,a\nmax,0\n", "the max 0 is below the min 1"),
        ("n,a\nmin,1\nmin,2\n", "there is such a row already"),
        ("n,a,a\nAda,1,\n", "two columns are headed `a`"),
        ("1,0,1\n0,1,0\n", "--format matrix"),
        (",,\n\n", "the table is empty"),
    ];
    for (text, expected) in cases {
        assert!(error(text, Format::Csv).contains(expected), "{}", error(text, Format::Csv));
    }
}

#[test]
fn no_damage_to_a_file_makes_its_reader_panic() {
    for (clean, format) in [(CLEAN, Format::Csv), ("3 2\n5 2 1 2\n7 1 3\n", Format::Orlib)] {
        let mut refused = 0;
        for (at, byte) in (0..clean.len()).flat_map(|at| b"\",;\n\r\t\xff9x -".map(|byte| (at, byte))) {
            let mut text = clean.as_bytes().to_vec();
            text[at] = byte;
            refused += [&text[..], &text[..=at]].iter().filter(|text| format::read(text, format).is_err()).count();
        }
        assert!(refused > 100);
    }
}

#[test]
fn or_library_files_may_break_their_lines_anywhere() {
    assert_eq!(read(" 3 2\r\n 5 2 1\r\n 2 -7.5\t1 3", Format::Orlib), "1 2 3\n1 2 |5\n3 |-7.5".parse().unwrap());
    assert!(error("3 2\n5 2 1 2\n7 1", Format::Orlib).contains("the input ends before an item"));
    assert!(
        error("3 1\n5 2 1 4\n", Format::Orlib).starts_with("line 2, column 7: an item is a whole number from 1 to 3")
    );
    assert!(error("3 1\n5 2 1 1\n", Format::Orlib).contains("occurs twice"));
    assert!(error("3 1\n5 1 1\n6 1 2", Format::Orlib).contains("but goes on"));
    assert!(error("999999999 0", Format::Orlib).contains("the number of items"));
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_the_sheet_reads_back() {
    let mut builder = ProblemBuilder::new();
    let item = builder.bounded("@day", Bounds::at_least(0)).unwrap();
    for name in ["=1+1", "007", "Mar 1", "TRUE", "Mary, \"M\";=x"] {
        let option = builder.option([item]).unwrap();
        builder.set_name(option, name);
    }
    let problem = builder.build();
    let solutions: [Vec<OptionId>; 2] = [problem.options().collect(), Vec::new()];
    let (mut writer, mut sheet) = (SolutionWriter::sheet(&problem, b','), Vec::new());
    solutions.iter().for_each(|solution| writer.write(solution, &mut sheet).unwrap());
    let expected = r#"solution,option,name,cost,items
1,1,"'=1+1",0,"'@day"
1,2,"'007",0,"'@day"
1,3,"'Mar 1",0,"'@day"
1,4,"'TRUE",0,"'@day"
1,5,"Mary, ""M"";=x",0,"'@day"
2,"","","",""
"#;
    assert_eq!(str::from_utf8(&sheet).unwrap(), expected);
    let mut again = Vec::new();
    read_solutions(&problem, &sheet, |solution| again.push(solution.to_vec())).unwrap();
    assert_eq!(again, solutions);

    again.clear();
    let saved = b"Week 12;;\r\nName; Option;Solution\r\n;;2\r\nb;2;1\r\na;1,0;1\r\n";
    read_solutions(&problem, saved, |solution| again.push(solution.to_vec())).unwrap();
    assert_eq!(again, [vec![OptionId::new(1), OptionId::new(0)], Vec::new()]);
}
