//! Asking a solver for a proof, and asking VeriPB what it makes of it.

use std::fs::{self, File};
use std::process::Command;

use excover::format::write_opb;
use excover::{Claim, Decision, Objective, Problem, Proof, Settings, Solver};

use crate::common::solver;

/// The texts of a problem and of a proof about it.
#[derive(Clone)]
pub struct Proved {
    pub opb: String,
    pub proof: String,
    pub claim: Claim,
}

pub fn opb(problem: &Problem, job: &[Decision], objective: Objective) -> String {
    let mut text = Vec::new();
    write_opb(problem, job, objective, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Puts one question to a solver that writes a proof.
pub fn prove<T>(
    (problem, job): (&Problem, &[Decision]),
    objective: Objective,
    settings: &Settings,
    question: impl FnOnce(&mut Solver) -> T,
) -> (T, Proved) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (proof, mut solver) = (Proof::in_file(File::create(file.path()).unwrap()), solver(problem, job, settings));
    solver.set_proof(&proof);
    let answer = question(&mut solver);
    let claim = proof.finish().unwrap();
    (answer, Proved { opb: opb(problem, job, objective), proof: fs::read_to_string(file.path()).unwrap(), claim })
}

impl Proved {
    /// What follows `s VERIFIED`, or the checker's complaint.
    pub fn check(&self) -> Result<String, String> {
        let folder = tempfile::tempdir().unwrap();
        let [opb, proof] = ["problem.opb", "proof.pbp"].map(|name| folder.path().join(name));
        fs::write(&opb, &self.opb).unwrap();
        fs::write(&proof, &self.proof).unwrap();
        let checker = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/bin/veripb");
        let output = Command::new(checker).arg("--force-checked-deletion").args([opb, proof]).output();
        let output = output.expect("VeriPB should be in target/tools: run scripts/install-veripb");
        let printed = String::from_utf8_lossy(&output.stdout);
        match printed.lines().find_map(|line| line.strip_prefix("s VERIFIED ")) {
            Some(verdict) if output.status.success() => Ok(verdict.into()),
            _ => Err(String::from_utf8_lossy(&output.stderr).into()),
        }
    }

    #[track_caller]
    pub fn verdict(&self) -> String {
        self.check().unwrap_or_else(|complaint| {
            let kept = tempfile::Builder::new().prefix("rejected-proof").tempdir().unwrap().keep();
            fs::write(kept.join("problem.opb"), &self.opb).unwrap();
            fs::write(kept.join("proof.pbp"), &self.proof).unwrap();
            panic!("the proof in {} is rejected: {complaint}", kept.display())
        })
    }

    /// How many steps begin with this text.
    pub fn steps(&self, start: &str) -> usize {
        self.proof.lines().filter(|line| line.starts_with(start)).count()
    }

    /// Checks that the proof shows that there are exactly so many solutions.
    #[track_caller]
    pub fn assert_count(&self, count: usize) {
        let (verdict, has_objective) = (self.verdict(), self.opb.contains("\nmin:"));
        if count == 0 {
            assert_eq!(self.claim, Claim::NoSolution);
            return assert_eq!(verdict, if has_objective { "BOUNDS INF <= obj <= INF" } else { "UNSATISFIABLE" });
        }
        assert_eq!(self.claim, Claim::AllSolutions(count as u64));
        assert!(verdict.starts_with(if has_objective { "BOUNDS" } else { "SATISFIABLE" }), "{verdict}");
        // These are the things that the guide tells a referee to look at.
        assert_eq!([self.steps("solx"), self.steps("red"), self.steps("e >= 1")], [count, 0, 1]);
    }
}
