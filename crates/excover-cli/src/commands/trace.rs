//! `--trace`: the steps of dancing links in words, indented by depth.

use std::io::{BufWriter, Write};

use excover::internal::printable;
use excover::{Control, Event, ItemId, OptionId, Solver, Trace};

use crate::failure::Failure;

/// Deeper levels are not indented further, so that a line's length stays bounded.
const DEEPEST: usize = 40;

/// Shows the search on standard error, up to its solution number `solutions`.
pub fn show(solver: &Solver, control: &Control, mut solutions: u64) -> Result<(), Failure> {
    let trace = Trace::new(solver.problem(), solver.assumptions());
    let (problem, numbers): (_, Vec<_>) =
        (trace.problem().clone(), trace.problem().options().map(|own| trace.number(own)).collect());
    let (number, list) = (|option: OptionId| &numbers[option.index()], |options: &[OptionId]| list(options, &numbers));
    let name = |item: ItemId| printable(problem.item_name(item));
    let mut out = BufWriter::new(std::io::stderr());
    let mut events = trace.peekable();
    let (mut taken, mut decided, mut nodes) = (Vec::new(), None, 0);
    while let Some(event) = events.next().filter(|_| solutions > 0) {
        control.check(nodes)?;
        if let Event::Take(option) | Event::Ban(option) = event {
            decided = Some(option);
        }
        // Other options than the one just decided leave the lists without a cover only if their amounts no longer fit.
        let evicted =
            if let Event::Unlink(option, _) = event { Some(option).filter(|&own| Some(own) != decided) } else { None };
        let mut moved = Vec::from_iter(evicted);
        while let Some(Event::Unlink(option, _) | Event::Relink(option, _)) = events.next_if(|next| {
            matches!(
                (next, event),
                (Event::Unlink(..), Event::Cover(_) | Event::Purify(..))
                    | (Event::Relink(..), Event::Uncover(_) | Event::Unpurify(..))
            ) || evicted.is_some() && matches!(next, Event::Unlink(..))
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
                format!("take option {}: {}", number(option), problem.describe(option))
            }
            Event::Untake(option) => {
                taken.pop();
                depth -= 1;
                format!("backtrack from option {}", number(option))
            }
            Event::Ban(option) => format!("go on without option {}", number(option)),
            Event::Cover(item) => format!("cover {}{}", name(item), moving("hide")),
            Event::Uncover(item) => format!("uncover {}{}", name(item), moving("restore")),
            Event::Purify(item, color) => {
                format!("colour {} {}{}", name(item), printable(problem.color_name(color)), moving("hide"))
            }
            Event::Unpurify(item, _) => format!("uncolour {}{}", name(item), moving("restore")),
            Event::Unlink(..) if evicted.is_some() => format!("too little room is left{}", moving("hide")),
            Event::Need { .. } | Event::Close(_) | Event::Reopen(_) | Event::Unlink(..) | Event::Relink(..) => continue,
        };
        writeln!(out, "{}{line}", "  ".repeat(depth.min(DEEPEST)))?;
    }
    Ok(out.flush()?)
}

fn list(options: &[OptionId], numbers: &[String]) -> String {
    let mut options = options.to_vec();
    options.sort_unstable();
    let numbers: Vec<&str> = options.iter().map(|option| &*numbers[option.index()]).collect();
    match numbers.len() {
        0 => "no options".into(),
        1 => format!("option {}", numbers[0]),
        _ => format!("options {}", numbers.join(", ")),
    }
}
