//! Spreadsheets and OR-Library files, as people really save them, and solutions written for a spreadsheet.

mod amounts;
mod lists;
mod soft;

use excover::format::{self, DecimalMark, Format, ReadOptions, SolutionWriter, read_solutions};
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
    assert_eq!(read("cost,x,y\n2,1,\n0,,1\n", Format::Csv), "x y\nx |2\ny".parse().unwrap());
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
    let excel = read(include_str!("../../../../examples/roster-excel.csv"), Format::Csv);
    assert_eq!(Solver::new(&excel).count().unwrap(), 630u32.into());
}

#[test]
fn a_person_called_min_or_max_is_never_taken_for_bounds() {
    assert_eq!(read("name,a,b\nMax,x,\nAda,,x\n", Format::Csv).option_count(), 2);
    assert!(error("name,cost,a,b\nMax,4,1,\n", Format::Csv).contains("a row of bounds has no cost"));
    for rows in [
        "Ann,1,0\nMin,0,1\nBob,1,0",
        "Ann,x,\nmax,1,1\nBob,,x",
        "Min,0,1\nAnn,1,0",
        "Min,1,\nMax,,1\nAnn,1,",
        "Min,0,1\nMax,0,1\nAnn,1,0",
        "Ann,1,0\nmin,0,1",
        "Ann,1,0\nMax,1,1\nMin,0,1\nZoe,0,1",
        "min,0,2\nAnn,1,0\nMax,1,\nZoe,0,1",
    ] {
        let message = error(&format!("name,a,b\n{rows}"), Format::Csv);
        assert!(message.contains("may give bounds, or be an option named") && message.contains("imum`"), "{message}");
    }
    for rows in [
        "min,0,1\nAnn,1,0",
        "Min,0,1\nMax,1,1\nAnn,1,0",
        "Min,0,1\nAnn,x,",
        "Ann,x,\nMin,0,1",
        "Ann,1,0\nMinimum,0,1\nBob,0,1",
    ] {
        assert_eq!(bounds(&read(&format!("name,a,b\n{rows}"), Format::Csv)), [Bounds::AT_MOST_ONCE, Bounds::ONCE]);
    }
}

fn with(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn costs(cells: &[&str], separator: char, decimal: Option<DecimalMark>) -> Result<String, String> {
    let rows: String =
        cells.iter().map(|cell| format!("\"{cell}\",x\n").replace("\",", &format!("\"{separator}"))).collect();
    let options = with(|options| options.decimal = decimal);
    let parsed = format::read_with(format!("cost{separator}a\n{rows}").as_bytes(), Format::Csv, options);
    let problem = parsed.map_err(|error| error.to_string())?.problem;
    Ok(problem.options().map(|option| problem.cost(option).to_string()).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_mark_before_three_digits_is_settled_by_the_column_or_the_user() {
    for separator in [',', ';', '\t'] {
        for (cell, point, comma) in [("1.200", "1.2", "1200"), ("$1,200", "1200", "1.2"), ("-1,200 €", "-1200", "-1.2")]
        {
            let message = costs(&[cell, "900"], separator, None).unwrap_err();
            assert!(message.contains(cell) && message.contains("`--decimal comma`"), "{message}");
            assert_eq!(costs(&[cell, "900"], separator, Some(DecimalMark::Point)), Ok(format!("{point} 900")));
            assert_eq!(costs(&[cell, "900"], separator, Some(DecimalMark::Comma)), Ok(format!("{comma} 900")));
            assert_eq!(costs(&[cell, "0.5"], separator, None), Ok(format!("{point} 0.5")));
            assert_eq!(costs(&[cell, "2.000.000"], separator, None), Ok(format!("{comma} 2000000")));
        }
        assert!(costs(&["$1,200", "$1,100"], separator, None).is_err());
        assert!(costs(&["1.5"], separator, Some(DecimalMark::Comma)).unwrap_err().contains("the given decimal mark"));
        assert_eq!(costs(&["1.2E3", "900"], separator, None), Ok("1200 900".into()));
    }
    assert_eq!(costs(&["2.202", "9.326"], ',', None), Ok("2.202 9.326".into()));
    assert!(costs(&["2.202", "9.326"], ';', None).is_err());
}

#[test]
fn an_empty_cost_is_unknown_unless_the_user_gives_one() {
    let json = r#"{"primary":["a"],"options":[{"items":["a"],"cost":3},{"items":["a"],"cost":null},["a"]]}"#;
    for (text, format) in [("name,cost,a\nAda,3,x\nBen,,x\nCy,0,x\n", Format::Csv), (json, Format::Json)] {
        let parsed = format::read(text.as_bytes(), format).unwrap();
        let (problem, ben) = (&parsed.problem, OptionId::new(1));
        assert_eq!(problem.unknown_costs(), [ben]);
        assert!(parsed.unknown_cost.unwrap().to_string().contains("`--empty-cost 0`"));
        assert_eq!(Solver::new(problem).count().unwrap(), 3u32.into());
        assert!(format::write_dlx(problem, Vec::new()).is_err() && format::write_lp(problem, Vec::new()).is_err());
        let mut written = Vec::new();
        format::write_json(problem, &mut written).unwrap();
        assert_eq!(&format::read(&written, Format::Json).unwrap().problem, problem);
        for (option, has_cost) in [(ben, false), (OptionId::new(2), true)] {
            written.clear();
            SolutionWriter::json(problem).write(&[option], &mut written).unwrap();
            assert_eq!(str::from_utf8(&written).unwrap().contains("cost"), has_cost);
        }

        let given =
            format::read_with(text.as_bytes(), format, with(|options| options.empty_cost = Some(9.into()))).unwrap();
        assert!(given.unknown_cost.is_none() && given.problem.require_costs().is_ok());
        assert_eq!(
            given.problem.options().map(|option| given.problem.cost(option)).collect::<Vec<_>>(),
            [3, 9, 0].map(Into::into)
        );
    }
}

#[test]
fn a_quote_that_never_closes_is_refused() {
    for rows in
        ["\"Ann,5,x,\nBob,3,,x\n\"both\",9,x,x", "\"Ann,5,x,\nBob,3,,x", "\"Ann,5,\"x\",", "\"Ann,5,x,\nPipe 5\",3,,x"]
    {
        let message = error(&format!("option,cost,a,b\n{rows}\n"), Format::Csv);
        assert!(message.starts_with("line 2, column 1: this quote never closes"), "{rows}: {message}");
    }
    let problem = read("option,a\n\"two\nlines\",x\n \"a, \"\"b\"\"\" ,x\n\"Big\" Jim,x\nPipe 5\",x\n", Format::Csv);
    let names: Vec<_> = problem.options().filter_map(|option| problem.option_name(option)).collect();
    assert_eq!(names, ["two\nlines", "a, \"b\"", "\"Big\" Jim", "Pipe 5\""]);
}

#[test]
fn a_file_that_is_not_utf8_text_is_called_what_it_is() {
    let cases: [(&[u8], &str); 6] = [
        (b"option,Zo\xeb\nearly,x\n", "line 1, column 10: this is not UTF-8 text"),
        (b"a\0,\0b\0\n\0", "`--encoding utf-16le`"),
        (b"PK\x03\x04\0\0[Content_Types].xml", "a workbook"),
        (b"PK\x03\x04\0\0week.csv", "a zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1", "an .xls workbook"),
        (b"\x1f\x8b\x08", "a gzip file"),
    ];
    for (index, (bytes, expected)) in cases.into_iter().enumerate() {
        // Names in DLX text may be any bytes.
        for format in [Format::Csv, Format::Json, Format::Dlx].into_iter().take(if index == 0 { 2 } else { 3 }) {
            let message = format::read(bytes, format).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}

#[test]
fn a_first_row_of_marks_is_a_header_only_if_the_user_says_so() {
    let text = "Ann,x,0\nBob,0,x\n";
    assert!(error(text, Format::Csv).contains("`--header yes`"));
    let parsed = format::read_with(text.as_bytes(), Format::Csv, with(|options| options.header = Some(true)));
    assert_eq!(parsed.unwrap().problem.option_count(), 1);
    assert!(error("name,a,b\nAnn,1,\nBob,,1\nTotal:,1,1\nA note\n", Format::Csv).contains("the sums of the columns"));
}

#[test]
fn a_roster_is_read_by_its_names() {
    let problem = read("option,Mon,Tue\nAnn on Mon,x,\nBob on Tue,,x\n7,,x\n", Format::Csv);
    let numbers = |problem: &Problem, text: &str| {
        let mut numbers = Vec::new();
        let read = read_solutions(problem, text.as_bytes(), |found| numbers.extend(found.iter().map(|id| id.number())));
        read.map(|()| numbers).map_err(|error| error.to_string())
    };
    for text in [
        "solution,option,name,cost,items\n1,1,Ann on Mon,0,Mon\n1,3,'7,5,stale",
        "solution;option;name\n1;;Ann on Mon\n1;;7",
        "name,cost\nAnn on Mon,0\n'7,0",
        r#"{"options":[1,3],"names":["Ann on Mon","7"]}"#,
    ] {
        assert_eq!(numbers(&problem, text), Ok(vec![1, 3]), "{text}");
    }
    for text in [
        "solution,option,name\n1,1,Bob on Tue",
        "solution,option,name\n1,1,Somebody else",
        "solution,option,name,items\n1,1,,Mon",
        "1: Bob on Tue",
        r#"{"options":[1],"names":["Bob on Tue"]}"#,
    ] {
        assert!(numbers(&problem, text).unwrap_err().contains("option 1 of this problem is `Ann on Mon`"), "{text}");
    }
    let unnamed = "a b c\na b\nc".parse().unwrap();
    assert_eq!(numbers(&unnamed, "option,name,items\n1,,\"b, a\"\n,,c"), Ok(vec![1, 2]));
    assert!(numbers(&unnamed, "option,name,items\n1,,c").unwrap_err().contains("which is option 2"));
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
    let saved = b"Week 12;;\r\nName; Option;Solution\r\n;;2\r\n'007;2;1\r\n=1+1;1,0;1\r\n";
    read_solutions(&problem, saved, |solution| again.push(solution.to_vec())).unwrap();
    assert_eq!(again, [vec![OptionId::new(1), OptionId::new(0)], Vec::new()]);
}

#[test]
fn sums_under_crosses_are_refused_whatever_their_name() {
    for name in ["Summe", ""] {
        let message = error(&format!("name,a,b,c\nAnn,x,,\nBob,,x,\n{name},1,1,0"), Format::Csv);
        assert!(message.contains("the sums of the columns"), "{message}");
    }
    for rows in ["Ann,1,0\nBob,0,1\nBoth,1,1", "Ann,x,\nBob,,x\nBoth,x,x", "Ann,x,\nBob,,x\nCy,1,0"] {
        assert_eq!(read(&format!("name,a,b\n{rows}"), Format::Csv).option_count(), 3);
    }
}

#[test]
fn a_roster_is_checked_by_its_names_under_any_heading() {
    let problem = read("name,a\nAnn,x\nBob,x", Format::Csv);
    let check = |name| {
        format::read_solutions(&problem, format!("solution,option,Shift,items\n1,1,{name},a").as_bytes(), |_| {})
    };
    assert!(check("Ann").is_ok());
    assert!(check("Bob").unwrap_err().message.contains("is `Ann`, not `Bob`"));
}
