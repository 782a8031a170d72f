//! Any bytes are either refused with a place, or read as a problem that survives being written and that all engines
//! count alike.
#![no_main]

use excover::format::{self, Format};
use excover::{BigUint, Control, Engine, Problem, Settings, Solver};

/// The count, unless it takes long.
fn count(problem: &Problem, engine: Engine) -> Option<BigUint> {
    let mut settings = Settings::default();
    settings.engine = engine;
    Solver::with_settings(problem, settings).with_control(Control::new().with_node_limit(2000)).count().ok()
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let problem = match format::read(text, Format::Dlx) {
        Ok(parsed) => parsed.problem,
        Err(error) => return assert!(error.line > 0 && error.source_line.get(error.span.clone()).is_some()),
    };
    let mut counts = vec![count(&problem, Engine::Links), count(&problem, Engine::Auto)];
    let (mut dlx, mut json) = (Vec::new(), Vec::new());
    let written = [format::write_dlx(&problem, &mut dlx).is_ok(), format::write_json(&problem, &mut json).is_ok()];
    for (text, format, written) in [(dlx, Format::Dlx, written[0]), (json, Format::Json, written[1])] {
        if written {
            let again = format::read(&text, format).expect("what was written can be read").problem;
            assert_eq!((again.item_count(), again.option_count()), (problem.item_count(), problem.option_count()));
            assert!(problem.options().all(|option| again.cost(option) == problem.cost(option)));
            counts.push(count(&again, Engine::Bits));
        }
    }
    let counts: Vec<BigUint> = counts.into_iter().flatten().collect();
    assert!(counts.windows(2).all(|pair| pair[0] == pair[1]), "{counts:?}");
});
