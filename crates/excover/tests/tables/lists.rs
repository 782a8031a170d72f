//! Lists with an option a row, and their tables of bounds.

use excover::format::table::Sheet;
use excover::format::{self, Each, Format, Parsed, SolutionWriter, TableError, TableOptions, read_solutions};
use excover::{Bounds, OptionId, Problem};

pub const SHIFTS: &str = "Person,Day,Hours,Cost\nIda,Mon,8,3\nIda,Tue,7.5,1\nOla,Mon,8,2\nOla,Tue,4,5\n";
const ROUTES: &str =
    "Route,Price,Stops\nr1,5,\"north, east\"\nr2,4,south; west\nr3,3,\"north\nwest\"\nr4,7,east|south\n";

pub fn rules(each: &[&str]) -> TableOptions {
    let mut options = TableOptions::default();
    options.each = each.iter().map(|rule| rule.parse().unwrap()).collect();
    options
}

fn parse(text: &str, bounds: &[&str], options: &TableOptions) -> Result<Parsed, TableError> {
    let bounds: Vec<_> = bounds.iter().map(|text| Sheet::of_text(text.as_bytes())).collect();
    format::read_table(&Sheet::of_text(text.as_bytes()), &bounds, options)
}

pub fn read(text: &str, each: &[&str]) -> Problem {
    parse(text, &[], &rules(each)).unwrap_or_else(|error| panic!("{text}: {error}")).problem
}

fn items(problem: &Problem) -> Vec<String> {
    let item = |item| {
        let (Bounds { min, max }, penalty) = problem.soft_bounds(item);
        let prices = penalty
            .under
            .map(|price| format!(" <{price}"))
            .into_iter()
            .chain(penalty.over.map(|price| format!(" >{price}")));
        let max = if max == Bounds::UNLIMITED { String::new() } else { max.to_string() };
        format!("{} {min}:{max}{}", problem.item_name(item), prices.collect::<String>())
    };
    problem.items().map(item).collect()
}

fn options(problem: &Problem) -> Vec<String> {
    let line =
        |option| format!("{}: {} |{}", problem.describe(option), problem.describe_items(option), problem.cost(option));
    problem.options().map(line).collect()
}

#[test]
fn each_value_of_a_column_becomes_an_item() {
    let problem = read(SHIFTS, &["person=:5", "Day=1:,over=2,under=9", "Day+Person"]);
    assert_eq!(items(&problem)[..5], ["Ida 0:5", "Ola 0:5", "Mon 1: <9 >2", "Tue 1: <9 >2", "Ida+Mon 1:1"]);
    assert_eq!(options(&problem)[1], "Ida, Tue, 7.5: Ida Tue Ida+Tue |1");
    let numbered = read("Host,Guest,Day\nIda,Ola,1\nOla,-,2\n", &["Host", "Guest", "Day", "Day=0:3"]);
    assert_eq!(options(&numbered), ["Ida: Host=Ida Guest=Ola Day=1 Day=1(2) |0", "Ola: Host=Ola Day=2 Day=2(2) |0"]);
}

#[test]
fn a_column_is_added_up_exactly() {
    let mut given = rules(&["Person=0:12,sum=Hours,over=5"]);
    given.each.push(Each::total("4:,sum=Cost").unwrap());
    let problem = parse(SHIFTS, &[], &given).unwrap().problem;
    assert_eq!(
        items(&problem),
        ["Hours of Ida in tenths 0:120 >0.5", "Hours of Ola in tenths 0:120 >0.5", "Cost of all rows 4:"]
    );
    assert_eq!(problem.amounts(OptionId::new(1)).collect::<Vec<_>>(), [75, 1]);
    assert_eq!(problem.solution_cost(&[0, 1].map(OptionId::new)), "21.5".parse().ok());
    let seniors = read("Name,Day,Senior\nIda,Mon,x\nOla,Mon,\n", &["Day=2", "Day=1:,sum=Senior"]);
    assert_eq!(options(&seniors), ["Ida: Mon Senior of Mon |0", "Ola: Mon |0"]);
}

#[test]
fn a_split_cell_holds_several_values() {
    let mut given = rules(&["Stops"]);
    given.split = vec!["stops".into()];
    given.cost = Some("Price".into());
    let problem = parse(ROUTES, &[], &given).unwrap().problem;
    assert_eq!(options(&problem), ["r1: north east |5", "r2: south west |4", "r3: north west |3", "r4: east south |7"]);
}

#[test]
fn a_list_means_the_same_however_it_was_saved() {
    let each = ["Person=0:12,sum=Hours", "Day"];
    let clean = read(SHIFTS, &each);
    for variant in [
        SHIFTS.replace('\n', "\r\n"),
        SHIFTS.replace(',', "\t"),
        SHIFTS.replace(',', ";").replace('.', ","),
        SHIFTS.replace(',', " , ").replace('\n', ",,\n,,,\n"),
        format!("\u{feff}Week 3, draft, by, the, ward\n\n{SHIFTS}"),
        SHIFTS.replace("Ola,Mon", "Person,Day,Hours,Cost\nOla,Mon"),
        SHIFTS.replace("Cost", "COST (€)"),
        SHIFTS.lines().zip(["", "0", "1", "2", "3"]).map(|(line, index)| format!("{index},{line}\n")).collect(),
    ] {
        let problem = read(&variant, &each);
        assert_eq!((items(&problem), options(&problem)), (items(&clean), options(&clean)), "{variant}");
    }
}

#[test]
fn a_list_without_rules_is_refused_with_the_flags_to_add() {
    for (text, flags) in [
        (SHIFTS, "`--each Person=1 --each Day=1`"),
        (ROUTES, "`--each Stops=1 --split Stops --cost Price`"),
        ("Full name;Day\nBerg, Ida;1\nLund, Ola;1\nBerg, Ida;2\n", "`--each \"Full name=1\" --each Day=1`"),
    ] {
        let message = super::error(text, Format::Csv);
        assert!(message.contains(flags), "{message}");
    }
    assert_eq!(format::list_hint(&Sheet::of_text(super::CLEAN.as_bytes())), None);
    assert_eq!(format::list_hint(&Sheet::of_text(b"name,a,b,note\nAnn,x,,new\nBob,,x,late\n")), None);
}

#[test]
fn a_table_of_bounds_overrides_the_rule() {
    let people = "Contracts\nPerson;Max;Max hours;Over;Phone\nIda;any;15,5;;1\nCy;1;;4;2\n";
    let parsed =
        parse(SHIFTS, &[people, "Day,Needed\nMon,2\nTue,1\n"], &rules(&["Person=0:2", "Person=0:9,sum=Hours"]))
            .unwrap();
    let hours = ["Hours of Ida in tenths 0:155", "Hours of Cy in tenths 0:90", "Hours of Ola in tenths 0:90"];
    assert_eq!(
        items(&parsed.problem),
        [&["Ida 0:", "Cy 0:1 >4", "Ola 0:2"][..], &hours, &["Mon 2:2", "Tue 1:1"]].concat()
    );
    let warnings: Vec<_> = parsed.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.len() == 2 && warnings[0].contains("`Phone`") && warnings[1].contains("`Cy`"), "{warnings:?}");
}

#[test]
fn a_fault_is_named_with_its_table_and_its_place() {
    let cases: [(&str, &[&str], &str, usize, &str); 17] = [
        (SHIFTS, &[], "Persn", 0, "did you mean `Person`?"),
        ("Person,Day\nIda,Mon\n,Tue\n", &[], "Person", 0, "row 3, column A (`Person`): this cell is empty"),
        ("Person,Day,Cost\nIda,Mon,1\nTotal,,1\n", &[], "Person", 0, "the sums of the columns"),
        ("Item,Kg,Cost\na,1,1\nSubtotal,1,1\nb,2,1\n", &[], "Item", 0, "row 3, column A (`Item`): this row may be"),
        ("Item,Kg,Cost\na,1,1\nb,2,1\n,3,2\n", &[], "Kg", 0, "row 4, column B (`Kg`): this row may be"),
        ("Item,Kg,Cost\na,1,1.5\nb,2,1\nc,5,7\nSumme,8,9.50\n", &[], "Item", 0, "the sums of the columns"),
        ("Item,Shop,Cost\na,x,1\nb,y,1\nTotal,all,2\n", &[], "Item", 0, "the sums of the columns"),
        ("Person,Day\nIda,#N/A\n", &[], "Day", 0, "the error `#N/A`"),
        ("Person,Day\nBerg, Ida,Mon\n", &[], "Day", 0, "this cell has no heading"),
        ("Person,Day\n", &[], "Day", 0, "no row below"),
        ("Person,Hours\nIda,8\nOla,\n", &[], "Person=0:9,sum=Hours", 0, "this amount is empty"),
        ("Person,Hours\nIda,-8\n", &[], "Person=0:9,sum=Hours", 0, "can't be negative"),
        (
            "Person,Hours\nIda,8\nOla,0.333333333333333\n",
            &[],
            "Person=0:9,sum=Hours",
            0,
            "row 3, column B (`Hours`): this amount has too many",
        ),
        (SHIFTS, &["Person,max\nIda,1\nOle,2\n"], "Day", 0, "no row for `Ola` (did you mean `Ole`?)"),
        (SHIFTS, &["Day,max\nMon,1\nMon,2\n"], "Day", 1, "line 3, column 1: `Mon` has bounds already"),
        (SHIFTS, &["Day,min\nMon,3\n"], "Day", 1, "the max 1 is below the min 3"),
        (SHIFTS, &["Who,max\nIda,1\n"], "Day", 1, "no column here is headed as one of the list"),
    ];
    for (text, bounds, each, table, expected) in cases {
        let error = parse(text, bounds, &rules(&[each])).unwrap_err();
        assert!(error.table == table && error.to_string().contains(expected), "{text}: {error:?}");
    }
}

#[test]
fn values_that_may_be_misread_give_a_warning() {
    let warnings = |text: &str, each| parse(text, &[], &rules(&[each])).unwrap().warnings;
    for [one, other] in [["Mon", "mon"], ["Mon", "Mon."], ["Mon", "Ｍon"], ["Zoë", "Zoe\u{308}"], ["a b", "a  b"]] {
        let found = warnings(&format!("Person,Day\nIda,{one}\nOla,{other}\n"), "Day");
        assert!(found[0].message.contains(&format!("`{other}` and `{one}` are read as different values")));
    }
    assert_eq!(warnings("Person,Day\nIda,Zoë\nOla,Zoé\nUna,Zoe\n", "Day"), []);
    assert!(warnings(ROUTES, "Stops")[0].to_string().contains("`--split Stops`"));
}

#[test]
fn a_rule_is_displayed_as_it_is_typed() {
    for text in ["Day=2", "A+B=0:1", "Day=1:", "Person=0:37.5,sum=Hours,under=1.5,over=0"] {
        assert_eq!(text.parse::<Each>().unwrap().to_string(), text);
    }
    for text in [
        "=1",
        "Day=",
        "Day=0-5",
        "Day=3:2",
        "Day=-1",
        "Day=1.5",
        "Day=1,under=-1",
        "Day=1,ovr=1",
        "Day=1,over=1,over=2",
    ] {
        assert!(text.parse::<Each>().is_err(), "{text}");
    }
}

#[test]
fn an_answer_shows_the_rows_of_the_list_and_reads_back() {
    let problem = read(&SHIFTS.replace("Hours", "Option"), &["Person", "Day=2,under=10"]);
    let solution = [1, 2].map(OptionId::new);
    let read_back = |text: &[u8]| {
        let mut found = Vec::new();
        read_solutions(&problem, text, |solution| found = solution.to_vec())
            .map(|()| found)
            .map_err(|error| error.to_string())
    };
    let text = "   Person  Day  Option  Cost\n2: Ida     Tue  7.5     1\n3: Ola     Mon  8       2\nmissed: Mon has 1 and needs 2: 1 too few";
    let csv = "\"solution\",\"option no.\",\"Person\",\"Day\",\"Option\",\"Cost\"\n1,2,\"Ida\",\"Tue\",7.5,1\n";
    let json = r#"{"options":[2,3],"names":["Ida, Tue, 7.5","Ola, Mon, 8"],"rows":[{"Person":"Ida","Day":"Tue","#;
    let writers =
        [SolutionWriter::text(&problem), SolutionWriter::sheet(&problem, b','), SolutionWriter::json(&problem)];
    for (mut writer, start) in writers.into_iter().zip([text, csv, json]) {
        let mut written = Vec::new();
        writer.write(&solution, &mut written).unwrap();
        assert!(written.starts_with(start.as_bytes()), "{}", written.escape_ascii());
        assert_eq!(read_back(&written).unwrap(), solution);
    }
    assert_eq!(read_back(b"Day;Person;Option\nTue;Ida;7.5\nMon;Ola;8\n").unwrap(), solution);
    assert_eq!(read_back(b"option no.;Person;Day;Option;Cost\n2;Ida;Tue;7,50;1\n;Ola;Mon;8;99\n").unwrap(), solution);
    assert!(read_back(b"option no.,Person,Day\n2,Ola,Tue\n").unwrap_err().contains("has `Ida` here, not `Ola`"));
    assert!(read_back(b"option no.,Person,Day\n,Cy,Tue\n").unwrap_err().contains("the list has no row `Cy, Tue`"));
}

#[test]
fn no_damage_to_a_list_or_its_bounds_makes_the_reader_panic() {
    let (bounds, given) = ("Person,min,max hours,over\nIda,1,9,2\nOla,0,8,\n", rules(&["Day+Person=0:1"]));
    let mut refused = 0;
    for (file, clean) in [SHIFTS, bounds].into_iter().enumerate() {
        for (at, letter) in (0..clean.len()).flat_map(|at| "\",;\n\t9x -é".chars().map(move |letter| (at, letter))) {
            let damaged = format!("{}{letter}{}", &clean[..at], &clean[at + 1..]);
            for text in [&damaged, &damaged[..at]] {
                let [list, bounds] = if file == 0 { [text, bounds] } else { [SHIFTS, text] };
                refused += usize::from(parse(list, &[bounds], &given).is_err());
                refused += usize::from(format::read(list.as_bytes(), Format::Csv).is_err());
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_row_that_counts_for_no_rule_may_be_chosen() {
    let problem = read("Item,Kind,Price\nTent,gear,500\nStove,gear,300\nMap,gear,0\n", &["Kind=0:600,sum=Price"]);
    assert_eq!(excover::Solver::new(&problem).count().unwrap(), 6u32.into());
}
