//! Group files, and generators that are no symmetries.

use excover::format::{self, read_group};
use excover::{Decision, Error, Goal, Group, OptionId, Problem, Scope, Solver};

fn problem() -> Problem {
    "a b c 2|d | x y\na x:red |1\nb x:blue |1\nc y |2\nc y |3\na d\nb d\nc d".parse().unwrap()
}

fn order(text: &str, problem: &Problem) -> String {
    read_group(text.as_bytes(), problem).map_or_else(|error| error.to_string(), |group| group.order().to_string())
}

#[test]
fn a_file_reads_the_same_however_it_is_typed() {
    for text in [
        "(a b)(x:red x:blue)\n(|3 |4)",
        "\u{feff}# Two generators\r\n\r\n( a, b ) (x:red,x:blue)  | a comment\r\n(|3,|4)\r\n",
        "(a b)(x:red x:blue)\r(|3 |4)\r",
        "[ (a,b)(x:red,x:blue), (|3,|4), () ];",
        "Group([ (a,b)\n  (x:red,x:blue), \n  (|3,|4) ])",
        "Group((a,b)(x:red,x:blue),(|3,|4));",
        "(\"a\"\n b)(c)(\"x\":\"red\" x:blue)\n(|4 |3)",
    ] {
        assert_eq!(order(text, &problem()), "4", "{text}");
    }
}

#[test]
fn awkward_names_are_written_in_quotes_and_read_back() {
    let names = ["1,2", "f(x)", "two words", "a:b", "|1", "\"", "#x", "1", "2"];
    let json = serde_json::json!({"primary": names, "options": names.map(|name| [name])}).to_string();
    let problem = format::read(json.as_bytes(), format::Format::Json).unwrap().problem;
    let generators = Solver::new(&problem).symmetries().unwrap().generators();
    let text: String = generators.iter().map(|own| format::write_cycles(&problem, own) + "\n").collect();
    assert_eq!(order(&text, &problem), "362880");
    assert_eq!(order("(1,2 #x)", &problem), "2");
}

#[test]
fn mistakes_are_named_with_their_places() {
    for (text, message) in [
        ("", "line 1, column 1: there is no generator"),
        ("a b", "line 1, column 1: `a` is outside the parentheses"),
        ("(a b", "line 1, column 1: this cycle is not closed"),
        ("(a \"b)", "line 1, column 4: this quote is not closed"),
        ("\n(a bb)", "line 2, column 4: there is no item `bb` (did you mean `b`?)"),
        ("(x:red x:green)", "no option gives `x` the colour `green`"),
        ("(|3 |9)", "`|9` is not the number of an option"),
        ("(a b)(b c)", "generator 1 is no symmetry: `b` is in it twice"),
        ("(a x:red)", "a cycle must be all of items"),
        ("(|3 |4)\n(a d)", "line 2, column 1: generator 2 is no symmetry: it takes `a` to `d`, which has other bounds"),
        ("(a b)", "it takes the option `a x:red` to `b x:red`, which is none"),
        ("(x y)", "it takes `x:red` to `y:red`, which no option has"),
        ("(|1 |2)", "it takes option 1 to option 2, but not the items of one to those of the other"),
        ("(1 2)", "there is no item `1`"),
        ("(a,\\\nb)", "take out the `\\` and the line break"),
        ("(:)", "there is no item ``"),
    ] {
        let error = order(text, &problem());
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_group_must_keep_the_assumptions_and_the_costs_that_count() {
    let problem = problem();
    let mut solver = Solver::new(&problem);
    solver.set_group(Some(read_group(b"(|3 |4)", &problem).unwrap())).unwrap();
    assert_eq!(solver.count(), Solver::new(&problem).count());
    let error = solver.optimize(Goal::default()).unwrap_err().to_string();
    assert_eq!(
        error,
        "generator 1 does not suit this question: it takes the option `c y` to `c y`, and they differ in cost"
    );
    assert_eq!(Solver::new(&problem).symmetries_with_costs().unwrap().order(), 2u32.into());

    solver.assume([Decision::Ban(OptionId::new(2))]).unwrap();
    assert!(matches!(solver.count(), Err(Error::Group(_))));
    solver.set_scope(Scope::Invariant);
    assert_eq!(solver.count(), Ok(2u32.into()));

    let other = Group::new(&"a\na".parse().unwrap(), &[]).unwrap();
    assert!(solver.set_group(Some(other)).is_err());
}
