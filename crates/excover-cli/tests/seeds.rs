//! A sample is new each time, and can be repeated by the seed that it reports.

mod runner;

#[test]
fn a_sample_without_a_seed_draws_one_and_reports_it() {
    for verb in ["sample -n 64", "queens sample 8 -n 16"] {
        let run = |more: &str| runner::excover(".", &format!("{verb}{more}"), "a\na\na\na");
        let ((status, first, said), (_, second, _)) = (run(""), run(""));
        assert!(status == 0 && first != second, "{verb}");
        let seed = said.strip_prefix("seed ").and_then(|rest| rest.split(' ').next()).unwrap();
        assert_eq!(run(&format!(" --seed {seed}")), (0, first, String::new()), "{verb}");
    }
}
