//! `--trace`: the steps of dancing links in words, indented by depth.

use std::io::{BufWriter, Write};

use excover::internal::printable;
use excover::{Control, Event, ItemId, OptionId, Solver, Trace};

use crate::failure::Failure;

/// Deeper levels are not indented further, so that a line's length stays bounded.
const DEEPEST: usize = 40;

/// Shows the search on standard error, up to its solution number `solutions`.
pub fn show(solver: &Solver, control: &Control, mut solutions: u64) -> Result<(), Failure> {
    let problem = solver.problem();
    let name = |item: ItemId| printable(problem.item_name(item));
    let mut out = BufWriter::new(std::io::stderr());
    let mut events = Trace::new(problem, solver.assumptions()).peekable();
    let (mut taken, mut nodes) = (Vec::new(), 0);
    while let Some(event) = events.next().filter(|_| solutions > 0) {
        control.check(nodes)?;
        let mut moved = Vec::new();
        while let Some(Event::Unlink(option, _) | Event::Relink(option, _)) = events.next_if(|next| {
            matches!(
                (next, event),
                (Event::Unlink(..), Event::Cover(_) | Event::Purify(..))
                    | (Event::Relink(..), Event::Uncover(_) | Event::Unpurify(..))
            )
        }) {
            moved.push(option);
        }
        moved.dedup();
        let moving = |verb: &str| if moved.is_empty() { String::new() } else { format!(": {verb} {}", list(&moved)) };
        let mut depth = taken.len();
        let line = match event {
            Event::Choose { item, options: 1 } => format!("choose {}, which has 1 option", name(item)),
            Event::Choose { item, options } => format!("choose {}, which has {options} options", name(item)),
            Event::DeadEnd(item) => format!("dead end: too few options are left for {}", name(item)),
            Event::Solution => {
                solutions -= 1;
                format!("solution: {}", list(&taken))
            }
            Event::Take(option) => {
                taken.push(option);
                nodes += 1;
                format!("take option {}: {}", option.number(), problem.describe(option))
            }
            Event::Untake(option) => {
                taken.pop();
                depth -= 1;
                format!("backtrack from option {}", option.number())
            }
            Event::Ban(option) => format!("go on without option {}", option.number()),
            Event::Cover(item) => format!("cover {}{}", name(item), moving("hide")),
            Event::Uncover(item) => format!("uncover {}{}", name(item), moving("restore")),
            Event::Purify(item, color) => {
                format!("colour {} {}{}", name(item), printable(problem.color_name(color)), moving("hide"))
            }
            Event::Unpurify(item, _) => format!("uncolour {}{}", name(item), moving("restore")),
            Event::Need { .. } | Event::Close(_) | Event::Reopen(_) | Event::Unlink(..) | Event::Relink(..) => continue,
        };
        writeln!(out, "{}{line}", "  ".repeat(depth.min(DEEPEST)))?;
    }
    Ok(out.flush()?)
}

fn list(options: &[OptionId]) -> String {
    let mut numbers: Vec<_> = options.iter().map(|option| option.number()).collect();
    numbers.sort_unstable();
    let numbers: Vec<_> = numbers.iter().map(usize::to_string).collect();
    match numbers.len() {
        0 => "no options".into(),
        1 => format!("option {}", numbers[0]),
        _ => format!("options {}", numbers.join(", ")),
    }
}
