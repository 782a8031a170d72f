//! `excover symmetry`.

use std::io::{self, Write};

use clap::Args;
use excover::format::{point_name, write_cycles};
use excover::{Group, Point, Solver};
use serde_json::json;

use super::Task;
use crate::failure::Failure;
use crate::input::Costs;
use crate::output::Output;

#[derive(Debug, Args)]
#[command(mut_arg("invariant", |flag| flag.hide(true).conflicts_with("group")))]
pub struct Symmetry {
    /// Only the symmetries that keep the costs, as `optimize` uses
    #[arg(long)]
    costs: bool,
    /// Print {"order":N,"item_orbits":[…],"option_orbits":[…],"generators":[…]}
    #[arg(long)]
    json: bool,
    /// Print only the generators, as a file for --group
    #[arg(long, conflicts_with = "json")]
    generators: bool,
    #[command(flatten)]
    task: Task,
}

impl Symmetry {
    pub fn run(self) -> Result<(), Failure> {
        let (session, mut solver) = self.task.start_with(if self.costs { Costs::Needed } else { Costs::Unneeded })?;
        let group =
            session.ask(&mut solver, if self.costs { Solver::symmetries_with_costs } else { Solver::symmetries })?;
        let generators: Vec<String> = group.generators().iter().map(|own| write_cycles(group.problem(), own)).collect();
        let mut output = Output::stdout();
        if self.json {
            write_json(&group, &generators, &mut output)?;
        } else if self.generators {
            // A group file needs a generator, and `()` is the identity.
            writeln!(output, "{}", if generators.is_empty() { "()".into() } else { generators.join("\n") })?;
        } else {
            write_text(&group, &generators, &mut output)?;
        }
        output.finish()
    }
}

fn write_json(group: &Group, generators: &[String], output: &mut Output) -> io::Result<()> {
    let names = |orbit: &Vec<_>| orbit.iter().map(|&item| group.problem().item_name(item)).collect::<Vec<_>>();
    let (items, options) =
        (json!(group.item_orbits().iter().map(names).collect::<Vec<_>>()), json!(group.option_orbits()));
    let (order, generators) = (group.order(), json!(generators));
    writeln!(output, r#"{{"order":{order},"item_orbits":{items},"option_orbits":{options},"generators":{generators}}}"#)
}

fn write_text(group: &Group, generators: &[String], output: &mut Output) -> io::Result<()> {
    writeln!(output, "order: {}", group.order())?;
    if generators.is_empty() {
        return Ok(());
    }
    write_orbits("items", &group.item_orbits(), |&item| point_name(group.problem(), Point::Item(item)), output)?;
    write_orbits("options", &group.option_orbits(), |option| option.number().to_string(), output)?;
    writeln!(output, "\ngenerators: {}", generators.len())?;
    generators.iter().try_for_each(|generator| writeln!(output, "  {generator}"))
}

/// Lists the orbits that have several members.
fn write_orbits<T>(noun: &str, orbits: &[Vec<T>], name: impl Fn(&T) -> String, output: &mut Output) -> io::Result<()> {
    write!(output, "\norbits of {noun}: {}", orbits.len())?;
    match orbits.iter().filter(|orbit| orbit.len() == 1).count() {
        0 => writeln!(output)?,
        fixed => writeln!(output, ", of which {fixed} with one member")?,
    }
    for orbit in orbits.iter().filter(|orbit| orbit.len() > 1) {
        writeln!(output, "  {} {noun}: {}", orbit.len(), orbit.iter().map(&name).collect::<Vec<_>>().join(" "))?;
    }
    Ok(())
}
