//! Writing a problem for other solvers: DIMACS CNF and CPLEX LP.
//!
//! Names appear only in comments, in ASCII and cut short, where no reader can take them for anything else.

use std::io::{self, Write};

use super::WriteError;
use crate::problem::Substitute;
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::sat::encoding::{encode, fits};
use crate::{Bounds, Cost, OptionId, Problem};

pub(super) fn comment(name: impl ToString) -> String {
    const LONGEST: usize = 180;
    let escaped: String = name.to_string().escape_default().take(LONGEST + 1).collect();
    if escaped.len() > LONGEST { format!("{}...", &escaped[..LONGEST]) } else { escaped }
}

/// Writes DIMACS CNF with one model for each solution. Variable `k` is option number `k`. Costs are left out.
///
/// An option that may be repeated has a variable for each binary digit of its copies, so later variables have higher
/// numbers than their options. The comments say what each variable stands for.
pub fn write_cnf(problem: &Problem, mut out: impl Write) -> Result<(), WriteError> {
    let digits = problem.has_repeats().then(|| Substitute::without_repeats(problem, &[]));
    let named = digits.as_ref().map(|digits| digits.named(problem));
    let problem = named.as_ref().unwrap_or(problem);
    let (matrix, idle) = (problem.matrix(), problem.idle_options());
    if !fits(matrix) {
        return Err(WriteError::Unwritable("the problem has too many entries for DIMACS's variable numbers".into()));
    }
    let mut clauses = idle.len();
    let variables = encode(matrix, |_| clauses += 1);
    writeln!(out, "c An exact cover problem. Variables up to {} are its options.", problem.option_count())?;
    for option in problem.options() {
        let (number, text) = (option.number(), comment(problem.describe(option)));
        match digits.as_ref().map(|digits| digits.members(option)[0].number()) {
            Some(original) => writeln!(out, "c variable {number}, of option {original}: {text}")?,
            None => writeln!(out, "c option {number}: {text}")?,
        }
    }
    writeln!(out, "p cnf {variables} {clauses}")?;
    let mut written = idle.iter().try_for_each(|option| writeln!(out, "-{} 0", option.number()));
    encode(matrix, |clause| {
        if written.is_ok() {
            written = clause.iter().try_for_each(|literal| write!(out, "{literal} ")).and_then(|()| writeln!(out, "0"));
        }
    });
    Ok(written?)
}

/// Writes a few terms a line, since readers limit a line's length. With none, it writes one that is zero.
fn write_terms(terms: impl Iterator<Item = String>, nothing: &str, out: &mut impl Write) -> io::Result<()> {
    let mut width = 0;
    for term in terms {
        if width > 70 {
            out.write_all(b"\n  ")?;
            width = 0;
        }
        write!(out, " {term}")?;
        width += term.len() + 1;
    }
    if width == 0 { write!(out, " {nothing}") } else { Ok(()) }
}

/// Writes a CPLEX LP file whose minimum is the least cost. Variable `xK` is how often option number `K` is taken, and `yI_C` says that
/// item number `I` has colour number `C`.
pub fn write_lp(problem: &Problem, mut out: impl Write) -> Result<(), WriteError> {
    let problem = &super::write::with_plain_costs(problem)?;
    let uses = problem.matrix().entries().map(|(option, entry)| (entry.item, (option, entry.color(), entry.amount())));
    let columns = Lists::grouped(problem.item_count(), uses);
    writeln!(out, "\\ An exact cover problem. Each x is an option.")?;
    for option in problem.options() {
        writeln!(out, "\\ x{}: {}", option.number(), comment(problem.describe(option)))?;
    }
    for item in problem.items() {
        writeln!(out, "\\ item{}: {}", item.index() + 1, comment(problem.item_name(item)))?;
    }
    // Readers want a variable in every sum and at least one row, so there is an `x1` even with no option.
    let is_repeated = |option: &OptionId| problem.repeats(*option) > 1;
    let options = (0..problem.option_count().max(1)).map(OptionId::new);
    let variable = |option: OptionId| format!("x{}", option.number());
    let mut binaries: Vec<String> = options.filter(|option| !is_repeated(option)).map(variable).collect();
    let priced = problem.options().filter(|&option| problem.cost(option) != Cost::ZERO).map(|option| {
        let cost = problem.cost(option).to_string();
        let (sign, size) = cost.strip_prefix('-').map_or(('+', &*cost), |size| ('-', size));
        format!("{sign} {size} x{}", option.number())
    });
    write!(out, "Minimize\n cost:")?;
    write_terms(priced, "0 x1", &mut out)?;
    write!(out, "\nSubject To\n idle:")?;
    write_terms(problem.idle_options().iter().map(|option| format!("+ x{}", option.number())), "0 x1", &mut out)?;
    writeln!(out, " = 0")?;
    for ((column, &Bounds { min, max }), item) in columns.iter().zip(&problem.matrix().bounds).zip(1..) {
        let mut colors: Vec<u32> =
            column.iter().map(|&(_, color, _)| color).filter(|&color| color != NO_COLOR).collect();
        colors.sort_unstable();
        colors.dedup();
        let plain = column
            .iter()
            .filter(|used| used.1 == NO_COLOR)
            .map(|&(option, _, amount)| times(amount, variable(OptionId(option))));
        let shared = colors.iter().map(|color| format!("y{item}_{color}"));
        let rows = [
            ("", "=", min, min == max),
            ("_min", ">=", min, 0 < min && min < max),
            ("_max", "<=", max, min < max && max != Bounds::UNLIMITED),
        ];
        for (suffix, relation, bound, _) in rows.into_iter().filter(|row| row.3) {
            write!(out, " item{item}{suffix}:")?;
            write_terms(plain.clone().chain(shared.clone()).map(|name| format!("+ {name}")), "0 x1", &mut out)?;
            writeln!(out, " {relation} {bound}")?;
        }
        for &(option, color, _) in column.iter().filter(|used| used.1 != NO_COLOR) {
            let allowed = times(problem.repeats(OptionId(option)), format!("y{item}_{color}"));
            writeln!(out, " color{item}_{0}: x{0} - {allowed} <= 0", option + 1)?;
        }
        binaries.extend(shared);
    }
    if problem.has_repeats() {
        writeln!(out, "Bounds")?;
        for option in problem.options().filter(is_repeated) {
            writeln!(out, " 0 <= {} <= {}", variable(option), problem.repeats(option))?;
        }
        writeln!(out, "General")?;
        write_terms(problem.options().filter(is_repeated).map(variable), "", &mut out)?;
        writeln!(out)?;
    }
    if !binaries.is_empty() {
        writeln!(out, "Binary")?;
        write_terms(binaries.into_iter(), "", &mut out)?;
        writeln!(out)?;
    }
    Ok(writeln!(out, "End")?)
}

/// A term with its coefficient, which is left out if it is 1.
fn times(coefficient: u32, variable: String) -> String {
    if coefficient == 1 { variable } else { format!("{coefficient} {variable}") }
}
