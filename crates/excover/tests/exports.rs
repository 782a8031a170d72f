//! The LP file, read back by the rules of its format, has the solutions and costs that brute force finds.

mod common;

use std::collections::{BTreeSet, HashMap};

use common::{brute_force, random_problem, rng};
use excover::{OptionId, Problem, format};

fn lp(problem: &Problem) -> String {
    let mut text = Vec::new();
    format::write_lp(problem, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The sets of options that some values of the binary variables allow. `None` if there are too many to try.
fn feasible(problem: &Problem) -> Option<Vec<Vec<OptionId>>> {
    let text = lp(problem);
    let (rows, binaries) = text.split_once("\nSubject To\n").unwrap().1.split_once("Binary\n").unwrap();
    let binaries: HashMap<&str, u32> = binaries.strip_suffix("End\n").unwrap().split_whitespace().zip(0..).collect();
    // Each row has the variables that it adds and those that it takes away, and the range of their sum.
    let (mut words, mut constraints, mut sums) = (rows.split_whitespace(), Vec::new(), [0u32; 2]);
    (binaries.len() <= 13).then_some(())?;
    while let Some(word) = words.next() {
        match word {
            "=" | "<=" | ">=" => {
                let bound: i32 = words.next().unwrap().parse().unwrap();
                let range = if word == "<=" { i32::MIN } else { bound }..=if word == ">=" { i32::MAX } else { bound };
                constraints.push((std::mem::take(&mut sums), range));
            }
            "0" => assert!(binaries.contains_key(words.next().unwrap())),
            "-" => sums[1] |= 1 << binaries[words.next().unwrap()],
            _ if word == "+" || word.ends_with(':') => {}
            _ => sums[0] |= 1 << binaries[word],
        }
    }
    let holds = |values: &u32| {
        let sum = |terms: u32| (values & terms).count_ones() as i32;
        constraints.iter().all(|([plus, minus], range)| range.contains(&(sum(*plus) - sum(*minus))))
    };
    let chosen = |values: u32| {
        problem.options().filter(|option| values >> binaries[&*format!("x{}", option.number())] & 1 == 1).collect()
    };
    Some((0..1 << binaries.len()).filter(holds).map(chosen).collect::<BTreeSet<_>>().into_iter().collect())
}

#[test]
fn the_lp_file_allows_just_the_solutions() {
    let mut tried = 0;
    for seed in 0..600 {
        let problem = random_problem(&mut rng(seed));
        if let Some(found) = feasible(&problem) {
            assert_eq!(found, brute_force(&problem, &[]), "seed {seed}");
            tried += 1;
        }
    }
    assert!(tried > 300, "only {tried} problems were small enough");
}

#[test]
fn costs_are_written_exactly_and_names_stay_in_comments() {
    let json = r#"{"primary": ["a\nEnd"], "options": [
        {"name": "é\r\nx", "items": ["a\nEnd"], "cost": -0.125}, {"items": ["a\nEnd"], "cost": 12345678901234567890}]}"#;
    let problem = format::read(json.as_bytes(), format::Format::Json).unwrap().problem;
    let mut cnf = Vec::new();
    format::write_cnf(&problem, &mut cnf).unwrap();
    let (lp, cnf) = (lp(&problem), String::from_utf8(cnf).unwrap());
    assert!(lp.is_ascii() && cnf.is_ascii() && !lp.contains('\r') && !cnf.contains('\r'));
    let without =
        |text: &str, comment| text.lines().filter(|line| !line.starts_with(comment)).collect::<Vec<_>>().join("\n");
    assert_eq!(without(&cnf, 'c'), "p cnf 2 2\n1 2 0\n-2 -1 0");
    assert_eq!(
        without(&lp, '\\'),
        "Minimize\n cost: - 0.125 x1 + 12345678901234567890 x2\n\
         Subject To\n idle: 0 x1 = 0\n item1: + x1 + x2 = 1\nBinary\n x1 x2\nEnd"
    );
}
