//! What the checker must not accept, and what the library declines to prove.

use std::io::{self, Write};

use excover::{
    Control, Decision, Engine, Error, Goal, Method, Objective, OptionId, Problem, Proof, Scope, Settings, Solver, Stop,
};

use crate::checker::{Proved, opb, prove};
use crate::common::{dominoes, queens, rng};
use crate::problems::{coloring, with_costs, with_hidden_residue};
use crate::with;

/// A proof by each method.
fn proofs() -> Vec<Proved> {
    let count = |problem: &Problem, way: Settings| prove((problem, &[]), Objective::LeastCost, &way, Solver::count).1;
    let priced = with_costs(&with_hidden_residue(12, 1, &mut rng(0)), 0.0, &mut rng(1));
    vec![
        count(&queens(6), with(|way| way.engine = Engine::Links)),
        count(&queens(6), with(|way| way.method = Method::Learning)),
        count(&dominoes(6, 6, &[(0, 0), (5, 5)], 0), Settings::default()),
        count(
            &coloring(8, 24, 3, false, &mut rng(0)),
            with(|way| (way.method, way.symmetry) = (Method::Search, Some(true))),
        ),
        prove((&priced, &[]), Objective::LeastCost, &Settings::default(), |solver| solver.optimize(Goal::default())).1,
    ]
}

#[test]
fn a_proof_is_rejected_without_any_one_of_its_steps_or_without_its_end() {
    for proved in proofs() {
        proved.verdict();
        let lines: Vec<&str> = proved.proof.lines().collect();
        let is_step =
            |&place: &usize| ["rup", "pol", "red", "sol", "end"].iter().any(|rule| lines[place].starts_with(rule));
        let steps: Vec<usize> = (0..lines.len()).filter(is_step).collect();
        assert!(steps.len() >= 3);
        for place in steps {
            let proof = [&lines[..place], &lines[place + 1..]].concat().join("\n") + "\n";
            assert!(Proved { proof, ..proved.clone() }.check().is_err(), "it is accepted without `{}`", lines[place]);
        }
    }
}

#[test]
fn a_solution_can_not_be_left_out_even_if_the_numbers_of_the_steps_are_kept() {
    for proved in &proofs()[..2] {
        for line in proved.proof.lines().filter(|line| line.starts_with("solx")) {
            let proof = proved.proof.replace(line, "rup >= 0;");
            assert!(Proved { proof, ..proved.clone() }.check().unwrap_err().contains("reverse unit propagation"));
        }
    }
}

#[test]
fn the_reasons_can_not_be_left_out_even_if_the_numbers_of_the_steps_are_kept() {
    for proved in proofs() {
        let is_reason = |line: &str| ["pol", "red", "rup 1"].iter().any(|rule| line.starts_with(rule));
        let lines = proved.proof.lines().map(|line| if is_reason(line) { "rup >= 0;" } else { line });
        let proof = lines.collect::<Vec<_>>().join("\n") + "\n";
        assert!(Proved { proof, ..proved.clone() }.check().is_err(), "{}", proved.proof);
    }
}

#[test]
fn a_proof_is_rejected_for_a_changed_problem() {
    let check = |before: &str, after: &str| {
        let [before, after] = [before, after].map(|text| text.parse::<Problem>().unwrap());
        let (_, proved) =
            prove((&before, &[]), Objective::LeastCost, &Settings::default(), |solver| match before.has_costs() {
                true => drop(solver.optimize(Goal::default())),
                false => drop(solver.count()),
            });
        proved.verdict();
        assert!(Proved { opb: opb(&after, &[], Objective::LeastCost), ..proved }.check().is_err());
    };
    check("a b c\na b\nb c\na c", "a b c\na b\nb c\nc");
    check("a b c\na b\nb c\na c\nc", "a b c\na b\nb c\na\nc");
    check("a b | s\na s:0\na s:1\nb s:0\nb s:2", "a b | s\na s:0\na s:1\nb s:0\nb s:1");
    check("a b\na |2\nb |2\na b |5", "a b\na |2\nb |2\na b |3");

    let (problem, ban) = (queens(4), [Decision::Ban(OptionId::new(1))]);
    let (_, proved) = prove((&problem, &ban), Objective::LeastCost, &Settings::default(), Solver::count);
    assert!(Proved { opb: opb(&problem, &[], Objective::LeastCost), ..proved }.check().is_err());
}

fn proving(problem: &Problem, settings: Settings, out: impl Write + Send + 'static) -> (Solver, Proof) {
    let (proof, mut solver) = (Proof::new(out), Solver::with_settings(problem, settings));
    solver.set_proof(&proof);
    (solver, proof)
}

#[test]
fn the_text_of_a_stopped_search_is_streamed_and_is_no_proof() {
    let (problem, file) = (queens(11), tempfile::NamedTempFile::new().unwrap());
    let (mut solver, _proof) = proving(&problem, with(|way| way.engine = Engine::Links), file.reopen().unwrap());
    solver.set_control(Control::new().with_node_limit(20_000));
    assert_eq!(solver.count(), Err(Stop::Nodes.into()));
    let proof = std::fs::read_to_string(file.path()).unwrap();
    assert!(proof.len() > 50_000);
    let claim = excover::Claim::NoSolution;
    assert!(Proved { opb: opb(&problem, &[], Objective::LeastCost), proof, claim }.check().is_err());
}

#[test]
fn a_failure_to_write_ends_the_question() {
    struct FullDisk;
    impl Write for FullDisk {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut solver, proof) = proving(&queens(12), Settings::default(), FullDisk);
    assert!(matches!(solver.count(), Err(Error::ProofNotWritten(_))));
    assert!(matches!(proof.finish(), Err(Error::ProofNotWritten(_))));
}

#[test]
fn what_has_no_proof_is_declined() {
    let problem = queens(5);
    let declined = |settings: Settings, question: &dyn Fn(&mut Solver, &Proof) -> Result<(), Error>| {
        let (mut solver, proof) = proving(&problem, settings, io::sink());
        question(&mut solver, &proof).unwrap_err().to_string()
    };
    let count = |solver: &mut Solver, _: &Proof| solver.count().map(drop);
    assert!(declined(with(|way| way.method = Method::Sweep), &count).contains("keeps no reasons"));
    assert!(declined(with(|way| way.look_ahead = Some(true)), &count).contains("keeps no reasons"));
    let ranking = |solver: &mut Solver, _: &Proof| solver.optimize(Goal::default().with_best(2)).map(drop);
    assert!(declined(Settings::default(), &ranking).contains("one best cost"));
    let classes = |solver: &mut Solver, _: &Proof| {
        solver.set_scope(Scope::Distinct);
        solver.count().map(drop)
    };
    assert!(declined(Settings::default(), &classes).contains("classes"));
    let twice = |solver: &mut Solver, proof: &Proof| {
        solver.count()?;
        solver.set_proof(proof);
        solver.count().map(drop)
    };
    assert!(declined(Settings::default(), &twice).contains("one question"));
    assert!(declined(Settings::default(), &|_, proof| proof.finish().map(drop)).contains("no question"));
}
