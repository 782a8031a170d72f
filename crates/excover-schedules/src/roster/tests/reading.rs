//! Sheets and rules as people write them, and what the checker says about a filled sheet.

use excover::format::table::Cell;

use super::{optimize, read};
use crate::Schedule;
use crate::roster::ward::{Limits, Requirement};
use crate::roster::{Data, Filled, Line, ReadError, Roster, SAMPLE_RULES, SAMPLE_SHEET};

const SHIFTS: &str = "[shifts]\nE = 7.5\nN = { hours = '10:15', name = 'night' }\n";
const WEEK: &str = "Name,Grade,Hours,Mon,Tue,Wed,Thu,Fri,Sat,Sun\nAnn,senior,30,,,,,,,\nBob,junior,15,,,,,,,\n";

/// The faults and the charges of some lines, in which a letter is a shift and a dot is rest.
fn verdict(sheet: &str, rules: &str, lines: &[(&str, &str)]) -> Vec<String> {
    let code = |letter| if letter == '.' { String::new() } else { String::from(letter) };
    let roster =
        lines.iter().map(|(name, line)| Line { name: name.to_string(), shifts: line.chars().map(code).collect() });
    let audit = read(sheet, rules).unwrap().audit(&Filled { days: Vec::new(), roster: roster.collect() });
    audit.faults.into_iter().chain(audit.charges.iter().map(|(text, cost)| format!("{cost}: {text}"))).collect()
}

#[test]
fn days_may_be_spelt_in_many_ways() {
    for header in [
        "Name,2027-02-27,2027-02-28,2027-03-01",
        "Name,2027-02-27 00:00:00,2027-02-28T00:00,2027-03-01",
        "Name,27/02/2027,28/02/2027,01/03/2027",
        "Name,2/27/27,2/28/27,3/1/27",
        "Name,Sat 27 Feb (bank holiday),28 Feb (Sun),Mon 1 Mar [BH]",
        "Name,27-Feb-27,28-Feb-27,1-Mar-27",
        "Name,Sat 27 Feb,SUN 28th February,mon 1. mar",
        "Name,\"Saturday, February 27, 2027\",\"Feb 28, 2027\",Mar 1",
        "Ward 7,1/2/2027\n,,,\n,Sa,Su,Mo\nName,27.2.,28.2.,1.3.",
    ] {
        let ward = read(&format!("{header}\nAnn,,,\n"), SHIFTS).unwrap().ward;
        assert_eq!(ward.days, ["Sat 27 Feb", "Sun 28 Feb", "Mon 1 Mar"], "{header}");
        assert_eq!(ward.weekends, [[0, 1]], "{header}");
    }
    let days = |header: &str, start: &str| {
        read(&format!("Name,{header}\nAnn\n"), &format!("{start}\n{SHIFTS}")).unwrap().ward.days
    };
    assert_eq!(days("T,F,S", ""), ["Thu 1", "Fri 2", "Sat 3"]);
    assert_eq!(days("W1 Sat,W1 Sun,W2 Mon", ""), ["Sat 1", "Sun 2", "Mon 3"]);
    assert_eq!(days("Day 1,Day 2", ""), ["day 1", "day 2"]);
    assert_eq!(days("30,31,1", "start = 2027-03-30"), ["Tue 30 Mar", "Wed 31 Mar", "Thu 1 Apr"]);
}

#[test]
fn rules_name_days_by_weekday_or_date() {
    let sheet = format!("Name,{}\nAnn\n", (1..=9).map(|day| format!("{day}/3/2027")).collect::<Vec<_>>().join(","));
    for (days, expected) in [
        ("days = 'Sun-Tue'", &[0, 1, 6, 7, 8][..]),
        ("days = 'weekend, Wed'", &[2, 5, 6]),
        ("days = [2027-03-02, '5 March to 6/3']", &[1, 4, 5]),
        ("days = 'weekdays'\nexcept = 'Tuesday, March 2'", &[0, 2, 3, 4, 7, 8]),
    ] {
        let ward = read(&sheet, &format!("{SHIFTS}[[cover]]\nmin = 1\n{days}")).unwrap().ward;
        assert_eq!(ward.covers.iter().map(|cover| cover.day).collect::<Vec<_>>(), expected, "{days}");
    }
}

#[test]
fn notes_and_totals_are_no_people_and_old_totals_are_cleared() {
    let below = "Total hours,,45,0,0\nSubtotal,,45\nNotes,Ring Ann\nKey: E = early\nUpdated 12 Feb by Sue\nSum,,,1,1\nKey:,,,E\n\
                 Total E on duty\nTotal Band 5,,,2,2\nTotal agency:\nTotal fill rate,,,80%,7:30\n\
                 AL = annual leave\nShifts (E = early)\nNote: see the ward total\n";
    let roster = read(
        &format!("Name,Grade,Hours,Mon,Tue\nKey Largo,,37:30,E,E\nSum Wong,,7.5,,\n{below}"),
        &format!("{SHIFTS}[[cover]]\nmin = {{ E = 1 }}\n[[fair]]\nshare = 'E'\nby = 'Hours'\n"),
    )
    .unwrap();
    assert_eq!(roster.ward.people.iter().map(|person| &person.name).collect::<Vec<_>>(), ["Key Largo", "Sum Wong"]);
    let roster = read(&format!("Name,Grade,Hours,Mon,Tue\nAnn,,30,E,E\n{below}"), SHIFTS).unwrap();
    let rows = roster.table(&optimize(&roster).best.unwrap().0).rows;
    assert_eq!(rows[2].iter().map(Cell::text).collect::<Vec<_>>(), ["Total hours", "", "45", "", ""]);
    assert_eq!(rows[4][1].text(), "Ring Ann");
    let saved: Vec<String> = rows.iter().map(|row| row.iter().map(Cell::text).collect::<Vec<_>>().join(",")).collect();
    assert!(saved.contains(&"Total Band 5:,,,,".into()), "{saved:?}");
    assert_eq!(read(&saved.join("\n"), SHIFTS).unwrap().ward.people.len(), 1);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let sheets = [
        ("Name,Mon,Tue\nAnn,E,X", "line 2, column 7: `X` is not a shift"),
        ("Name,Mon,Tue\nAnn,nihgt,", "did you mean `night`?"),
        ("Name,Mon,Tue\nAnn,leave?,", "can't be a wish"),
        ("Name,Mon,Tue\nAnn,#N/A,", "holds the error `#N/A`"),
        ("Name,Mon,Wed\nAnn,,", "`Wed` is not the day after `Mon`"),
        ("Name,Mon,Teu,Wed\nAnn,,,", "`Teu` is not a day"),
        ("Name,Mon,Tue,Wde\nAnn,,,", "`Wde` looks like a day"),
        ("Name,1 Mar,2 Mar,3 Mra\nAnn,,,", "`3 Mra` looks like a day"),
        ("Name,30 Feb\nAnn,", "no such day"),
        ("Name,Mon\nAnn,\nANN,", "line 3, column 1: `ANN` has a row already"),
        ("Name,Mon\nAnn,\n,E", "this row has no name"),
        ("Name,Mon\nAnn,\nTotal Care agency,E", "line 3, column 1: `Total Care agency` may be a person"),
        ("Name,Mon\nAnn,\nTotal Care agency,", "`Total Care agency` may be a person"),
        ("Name,Mon\nJo Total,\nAnn,", "`Jo Total` may be a person"),
        ("Name,Mon\nAnn,\nSam (FTE=0.8),E", "`Sam (FTE=0.8)` may be a person"),
        ("Name,Mon\nAnn,\nSam (FTE=0.8),", "`Sam (FTE=0.8)` may be a person"),
        ("Name,Mon\nAnn,\nSam=0.8,", "`Sam=0.8` may be a person"),
        ("Name,Mon\nAnn,\nTotal Care: Sam,", "`Total Care: Sam` may be a person"),
        ("Name,Mon\nAnn,\nLegend O'Neil (bank),", "`Legend O'Neil (bank)` may be a person"),
        ("Name,Mon\nAnn,\nSum,", "`Sum` may be a person"),
        ("Name,Mon\nAnn,\nKey,", "`Key` may be a person"),
        ("Name,Mon\nLegend Smith,\nAnn,", "`Legend Smith` may be a person"),
        ("Name,Hours,Mon\nA,1,\nB,1,\nC,1,\nD,1,\nAsk Sue first", "`Ask Sue first` stands alone"),
        ("Name,Sat 6 Mar,Sun 7 Mar Easter\nAnn,,", "`Sun 7 Mar Easter` looks like a day"),
        ("Name,Mon - closed,Tue,Wed\nAnn,,,", "`Mon - closed` looks like a day"),
        ("Name,Age\nAnn,", "no row of this sheet names the days"),
        ("Name,Mon", "no people"),
        ("", "empty"),
    ];
    for (sheet, expected) in sheets {
        let error = read(sheet, SHIFTS).unwrap_err();
        assert!(matches!(error, ReadError::Sheet(_)) && error.to_string().contains(expected), "{error}");
    }
    let rules = [
        ("[[covr]]", "line 4, column 3: unknown key `covr` (did you mean `cover`?)"),
        ("[[cover]]\nmin = { D = 1 }", "line 5, column 9: `D` is not a shift"),
        ("[[cover]]\nmin = 2\nmax = 1", "least is above its most"),
        ("[[cover]]\nmin = 1\nwho = 'senoir'", "did you mean `senior`?"),
        ("[[cover]]\nmin = 1\ndays = 2027-03-01", "start = "),
        ("[[cover]]\nprice = 1", "no limit"),
        ("[cover]\nmin = 1\n[cover]\nmax = 1", "double brackets"),
        ("[[hours]]\nmax = 'Huors'", "did you mean `Hours`?"),
        ("[[hours]]\nmax = 'Grade'", "in the sheet, line 2, column 5: expected hours"),
        ("[[hours]]\nmax = 1\nper = 'month'", "\"week on average\""),
        ("[[hours]]\nmin = 16000\nprice = 100000", "prices are too high"),
        ("[[run]]\nmax = 5", "`of` is missing"),
        ("[[run]]\nof = 'work'\nmax = 5\nprice = -1", "a whole number"),
        ("[[succession]]\nnever = 'N E'", "with `then` between"),
        ("[[fair]]\nshare = 'N'", "nothing of this to share"),
        ("[leave]\ne = 0", "already means something else"),
    ];
    for (rules, expected) in rules {
        let error = read(WEEK, &format!("{SHIFTS}{rules}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let error = read("Name,1,2\nAnn,,", &format!("{SHIFTS}[weekends]\nwhole = true")).unwrap_err();
    assert!(error.to_string().contains("don't say which weekday"), "{error}");
}

#[test]
fn the_checker_names_the_person_the_day_and_the_rule() {
    let rules = format!(
        "cover = {{ min = {{ N = 1 }}, days = 'Sun', who = 'senior' }}\n\
         hours = {{ target = 'Hours', within = 2, price = 10 }}\n\
         run = {{ of = 'rest', min = 3, price = 4 }}\n\
         succession = {{ never = 'N then E', who = 'not senior' }}\n\
         weekends = {{ whole = true }}\n{SHIFTS}"
    );
    assert_eq!(
        verdict(WEEK, &rules, &[("Bob", "NE....."), ("ann", ".EEE.E.")]),
        [
            "Sun 7 has 0 people, against at least 1 person (senior) on N (line 1)",
            "Ann has a shift on only one of Sat 6 and Sun 7, against whole weekends (line 5)",
            "Bob has N then E on Mon 1 and Tue 2, against never N then E (line 4)",
            "8: Ann has 1 day off on Fri 5, against at least 3 days off in a row (line 3)",
            "10: Bob has 17.75 hours, against 13 to 17 hours (line 2)",
        ]
    );
    assert_eq!(
        verdict(WEEK, SHIFTS, &[("Ann", "Q......"), ("Cy", ".")]),
        ["Ann has `Q` on Mon 1, which is not a shift", "`Cy` is not one of the ward's people", "Bob has no line"]
    );
}

#[test]
fn cells_hold_fixed_shifts_and_wishes() {
    let sheet = "Name,Mon,Tue,Wed,Thu,Fri\nAnn,e/off,NOT night,off??,no E?,leave";
    assert_eq!(
        verdict(sheet, &format!("wish_price = 3\n{SHIFTS}"), &[("Ann", "NNEEE")]),
        [
            "Ann has N, against no N on Mon 1 (in the sheet)",
            "Ann has N, against no N on Tue 2 (in the sheet)",
            "Ann has E, against leave on Fri 5 (in the sheet)",
            "6: Ann has E, against off on Wed 3 (in the sheet)",
            "3: Ann has E, against no E on Thu 4 (in the sheet)",
        ]
    );
}

#[test]
fn history_counts_for_runs_and_not_for_hours() {
    let rules = format!("history = 3\nrun = {{ of = 'work', max = 2, price = 1 }}\nhours = {{ max = 7.5 }}\n{SHIFTS}");
    let sheet = "Name,Fri,Sat,Sun,Mon,Tue\nAnn,E,E,E,,";
    assert_eq!(verdict(sheet, &rules, &[("Ann", "EEE.E")]), [""; 0]);
    assert_eq!(verdict(sheet, &rules, &[("Ann", "EEEE.")]).len(), 1);
}

#[test]
fn a_fair_share_follows_the_hours_and_leaves_out_those_who_are_exempt() {
    let rules = "cover = { min = { N = 1 } }\ncount = { who = 'Cy', shift = 'N', max = 0 }\nfair = { share = 'N', by = 'Hours' }";
    let ward = read(&format!("{WEEK}Cy,,30\n"), &format!("{rules}\n{SHIFTS}")).unwrap().ward;
    let limits = ward.people.iter().flat_map(|person| &person.rules).filter_map(|rule| match rule.requirement {
        Requirement::Total { limits: Limits { min, max }, .. } => Some((min, max)),
        _ => None,
    });
    assert_eq!(limits.collect::<Vec<_>>(), [(4, 5), (2, 3), (0, 0)]);
}

#[test]
fn the_answer_keeps_the_other_cells_and_can_be_read_back() {
    let roster = read("Ward 7\nNo.;Name;Mon;Tue;Note\n007;Ann;E?;leave;a, b\n", SHIFTS).unwrap();
    let (filled, _) = optimize(&roster).best.unwrap();
    let texts = |row: &Vec<Cell>| row.iter().map(|cell| cell.text().into_owned()).collect();
    let mut rows: Vec<Vec<String>> = roster.table(&filled).rows.iter().map(texts).collect();
    assert_eq!((rows[0][0].as_str(), rows[2].join("|").as_str()), ("Ward 7", "007|Ann|E|leave|a, b"));
    assert_eq!(roster.read_table(&rows), Ok(filled));
    rows[1][2] = "Wed".into();
    assert!(roster.read_table(&rows).unwrap_err().0.contains("the roster is for Mon 1 and Tue 2"));
}

#[test]
fn plain_data_gives_the_same_roster_as_files() {
    let sheet = SAMPLE_SHEET.lines().map(|line| line.split(',').map(Into::into).collect()).collect();
    let data = Data { sheet, rules: toml::from_str(SAMPLE_RULES).unwrap() };
    let cost = |roster| optimize(&roster).best.unwrap().1;
    assert_eq!(cost(Roster::from_data(&data).unwrap()), cost(read(SAMPLE_SHEET, SAMPLE_RULES).unwrap()));
}

#[test]
fn the_benchmark_lets_a_run_be_short_at_either_end() {
    let cover: String =
        [1, 0, 0, 1, 0, 0, 1].iter().enumerate().map(|(day, people)| format!("{day},D,{people},100,1\r\n")).collect();
    let text = format!(
        "# Sample\r\nSECTION_HORIZON\r\n7\r\nSECTION_SHIFTS\r\nD,480,\r\nSECTION_STAFF\r\nA,D=7,9999,0,5,2,2,1\r\n\
         SECTION_SHIFT_OFF_REQUESTS\r\nA,6,D,3\r\nSECTION_COVER\r\n{cover}"
    );
    // One end stands alone, and day 3 is joined to the other by two shifts too many. Day 6 goes against the wish.
    let (_, cost) = optimize(&Roster::from_curtois(text.as_bytes()).unwrap()).best.unwrap();
    assert_eq!(cost, 5.into());
    let error = Roster::from_curtois(text.replace("A,6,D", "A,7,D").as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "line 9, column 3: expected a whole number from 0 to 6, not `7`");
}

#[test]
fn the_rules_in_the_guide_can_be_read() {
    let guide = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rosters.md")).unwrap();
    let blocks: Vec<&str> = guide.split("```toml").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(blocks.len() > 3);
    read(SAMPLE_SHEET, &blocks.concat()).unwrap();
}
