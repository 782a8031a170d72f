//! The OPB file has the problem's solutions, one to one, and their costs. It is read here by code of its own.

use excover::{Bounds, Objective, OptionId, Problem, ProblemBuilder};

use crate::checker::opb;
use crate::common::{brute_force, random_job, rng, sorted};
use crate::problems::small_problem;
use crate::seeds;

/// Coefficients, each with the index of its variable.
type Sum = Vec<(i128, usize)>;

fn read_sum(words: &[&str]) -> Sum {
    words.chunks(2).map(|term| (term[0].parse().unwrap(), term[1][1..].parse::<usize>().unwrap() - 1)).collect()
}

fn value(sum: &Sum, model: u32) -> i128 {
    sum.iter().filter(|term| model >> term.1 & 1 == 1).map(|term| term.0).sum()
}

/// Every model as the options that the comments give for it, with its objective. `None` if there are too many variables.
fn models(text: &str, problem: &Problem) -> Option<Vec<(Vec<OptionId>, i128)>> {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let (variables, mut meanings) = (lines[0][2].parse::<u32>().unwrap(), Vec::new());
    let (mut objective, mut constraints) = (Sum::new(), Vec::new());
    for words in &lines {
        match words[..] {
            ["*", variable, "is", "option", number, ref name @ ..] => {
                let copies = if let [copies, "x", ..] = name { copies.parse().unwrap() } else { 1 };
                let option = OptionId::new(number.trim_end_matches(':').parse::<usize>().unwrap() - 1);
                meanings.extend(vec![(variable[1..].parse::<u32>().unwrap() - 1, option); copies]);
            }
            ["*", ..] => {}
            ["min:", ref sum @ .., ";"] => objective = read_sum(sum),
            [ref sum @ .., relation @ ("=" | ">="), limit, ";"] => {
                constraints.push((read_sum(sum), relation == "=", limit.parse::<i128>().unwrap()));
            }
            _ => panic!("{words:?} is no line of OPB"),
        }
    }
    assert_eq!(lines[0][4], constraints.len().to_string());
    meanings.retain(|(_, option)| option.index() < problem.option_count());
    let holds = |&model: &u32| {
        constraints.iter().all(|(sum, is_equation, limit)| {
            (*limit..=if *is_equation { *limit } else { i128::MAX }).contains(&value(sum, model))
        })
    };
    let options = |model: u32| sorted(meanings.iter().filter(|own| model >> own.0 & 1 == 1).map(|own| own.1).collect());
    (variables <= 15)
        .then(|| (0..1 << variables).filter(holds).map(|model| (options(model), value(&objective, model))).collect())
}

#[test]
fn the_models_are_the_solutions_with_their_costs() {
    let (mut compared, mut soft) = (0, 0);
    for seed in seeds(1500) {
        let rng = &mut rng(seed);
        let problem = small_problem(rng);
        let job = random_job(&problem, rng);
        let Some(models) = models(&opb(&problem, &job, Objective::LeastCost), &problem) else { continue };
        let cost =
            |options: &[OptionId]| problem.solution_cost(options).unwrap().units(problem.cost_decimals()).unwrap();
        let expected: Vec<_> = brute_force(&problem, &job).into_iter().map(|own| (own.clone(), cost(&own))).collect();
        assert_eq!(sorted(models), expected);
        compared += usize::from(!expected.is_empty());
        soft += usize::from(!expected.is_empty() && problem.has_soft_bounds());
    }
    assert!(compared > 300 && soft > 15, "{compared} with solutions, and {soft} with soft bounds");
}

#[test]
fn names_stay_within_comments() {
    let mut builder = ProblemBuilder::new();
    let item = builder.bounded("a\n+1 x1 >= 2 ;", Bounds::at_least(1)).unwrap();
    let (shared, color) = (builder.secondary("\r;"), builder.color("\u{2028}min: 1 x1;"));
    let option = builder.option([item.into(), excover::Use::from((shared, color))]).unwrap();
    builder.set_name(option, "\n= 0 ;");
    let text = opb(&builder.build(), &[], Objective::LeastCost);
    assert!(text.is_ascii() && !text.contains('\r'));
    let constraints: Vec<&str> = text.lines().filter(|line| !line.starts_with('*')).collect();
    assert_eq!(constraints, ["+1 x1 >= 1 ;", "-1 x2 >= -1 ;", "+1 x2 -1 x1 >= 0 ;", "+1 x1 -1 x2 >= 0 ;"]);
}
