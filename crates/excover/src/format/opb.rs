//! Writing a problem as pseudo-Boolean constraints in OPB, which is what a [proof](crate::Proof) is checked against.

use std::io::{self, Write};

use super::WriteError;
use super::export::comment;
use crate::learn::Literal;
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::proof::{Formula, written_sides};
use crate::{ColorId, Decision, ItemId, Objective, OptionId, Penalty, Problem};

/// Writes OPB with one model for each solution that agrees with the assumptions. Variable `xK` is option number `K`.
/// Later variables are further binary digits of repeated options, and colours. Comments say what each stands for.
///
/// The objective is left out if all costs are zero, or if one is [unknown](Problem::unknown_costs).
///
/// ```
/// use excover::{Objective, Problem, format::write_opb};
///
/// let problem: Problem = "a b\na |1\nb |2\na b |4".parse()?;
/// let mut opb = Vec::new();
/// write_opb(&problem, &[], Objective::LeastCost, &mut opb)?;
/// let opb = String::from_utf8(opb)?;
/// let lines: Vec<&str> = opb.lines().filter(|line| !line.starts_with('*')).collect();
/// assert_eq!(lines, ["min: +1 x1 +2 x2 +4 x3 ;", "+1 x1 +1 x3 = 1 ;", "+1 x2 +1 x3 = 1 ;"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_opb(
    problem: &Problem,
    assumptions: &[Decision],
    objective: Objective,
    mut out: impl Write,
) -> Result<(), WriteError> {
    problem.check_options(assumptions).map_err(|error| WriteError::Unwritable(error.to_string()))?;
    let formula =
        Formula::new(problem, assumptions, objective).map_err(|error| WriteError::Unwritable(error.to_string()))?;
    let named = formula.digits.as_ref().map_or_else(|| formula.problem.clone(), |own| own.named(&formula.problem));
    let mut writer = OpbWriter { formula: &formula, named, out: &mut out };
    writer.variables(problem.option_count())?;
    writer.soft_bounds(problem)?;
    writer.objective(objective)?;
    writer.items()?;
    Ok(writer.decisions()?)
}

struct OpbWriter<'a> {
    formula: &'a Formula,
    /// The problem of the formula's matrix, with names.
    named: Problem,
    out: &'a mut dyn Write,
}

fn number(literal: Literal) -> usize {
    literal.variable() + 1
}

impl OpbWriter<'_> {
    /// Writes the terms of a sum. Readers want at least one, so an empty sum gets a term that is zero.
    fn sum(&mut self, terms: impl IntoIterator<Item = (i128, Literal)>) -> io::Result<()> {
        let mut line = Vec::new();
        for (coefficient, literal) in terms {
            line.extend_from_slice(if coefficient < 0 { b"" } else { b"+" });
            line.extend_from_slice(itoa::Buffer::new().format(coefficient).as_bytes());
            line.extend_from_slice(b" x");
            line.extend_from_slice(itoa::Buffer::new().format(number(literal)).as_bytes());
            line.push(b' ');
        }
        self.out.write_all(if line.is_empty() && self.formula.variable_count() > 0 { b"+0 x1 " } else { &line })
    }

    fn constraint(
        &mut self,
        terms: impl IntoIterator<Item = (i128, Literal)>,
        relation: &str,
        limit: i64,
    ) -> io::Result<()> {
        self.sum(terms)?;
        writeln!(self.out, "{relation} {limit} ;")
    }

    fn color_name(&self, item: u32, color: u32) -> String {
        let color = self.named.color_name(ColorId(color - 1));
        comment(format_args!("{}:{color}", self.named.item_name(ItemId(item))))
    }

    /// The header, and what each variable stands for. Options past the user's own `given` ones pay for soft bounds.
    fn variables(&mut self, given: usize) -> io::Result<()> {
        let formula = self.formula;
        let equations = formula.matrix.bounds.iter().filter(|bounds| bounds.is_tight()).count() as u64;
        writeln!(self.out, "* #variable= {} #constraint= {}", formula.variable_count(), formula.last_id() - equations)?;
        writeln!(self.out, "* An exact cover problem. The variable of an option is 1 if the option is taken.")?;
        if formula.digits.is_some() {
            writeln!(self.out, "* A repeated option has a variable for each binary digit of its number of copies.")?;
        }
        if formula.padded.is_some() {
            writeln!(self.out, "* The options after number {given} fill the items with soft bounds, at their prices.")?;
        }
        for option in self.named.options() {
            let own = formula.digits.as_ref().map_or(option, |digits| digits.members(option)[0]).number();
            let (variable, text) = (number(formula.taken(option.0)), comment(self.named.describe(option)));
            writeln!(self.out, "* x{variable} is option {own}: {text}")?;
        }
        for (colors, item) in formula.colors.iter().zip(0..) {
            for &color in colors {
                let (variable, name) = (number(formula.colored(item, color)), self.color_name(item, color));
                writeln!(self.out, "* x{variable} is the colour {name}")?;
            }
        }
        Ok(())
    }

    /// The constraints of an item with soft bounds don't show those, so comments do.
    fn soft_bounds(&mut self, original: &Problem) -> io::Result<()> {
        for item in original.items().filter(|_| original.has_soft_bounds()) {
            let (wanted, Penalty { under, over }) = original.soft_bounds(item);
            let name = comment(original.item_name(item));
            for (side, bound, price) in [("under", wanted.min, under), ("over", wanted.max, over)] {
                match price {
                    Some(price) if self.formula.padded.is_some() => {
                        writeln!(self.out, "* item {name} may be {side} {bound}, at {price} for each unit")?;
                    }
                    Some(_) => {
                        writeln!(self.out, "* item {name} may be {side} {bound}, and its price does not count here")?
                    }
                    None => {}
                }
            }
        }
        Ok(())
    }

    fn objective(&mut self, objective: Objective) -> io::Result<()> {
        let formula = self.formula;
        if !formula.has_objective() {
            return Ok(());
        }
        let factor = format!("1{}", "0".repeat(formula.problem.cost_decimals() as usize));
        match objective {
            Objective::FewestOptions => writeln!(self.out, "* the number of options")?,
            Objective::GreatestCost => writeln!(self.out, "* the costs times -{factor}")?,
            Objective::LeastCost if factor == "1" => writeln!(self.out, "* the costs")?,
            Objective::LeastCost => writeln!(self.out, "* the costs times {factor}")?,
        }
        write!(self.out, "min: ")?;
        let priced = formula.costs.iter().zip(0..).filter(|&(&cost, _)| cost != 0);
        self.sum(priced.map(|(&cost, option)| (cost, formula.taken(option))))?;
        writeln!(self.out, ";")
    }

    fn items(&mut self) -> io::Result<()> {
        let (formula, matrix) = (self.formula, &self.formula.matrix);
        let uses = matrix.entries().map(|(option, entry)| (entry.item, (entry.color(), option, entry.amount())));
        let columns = Lists::grouped(matrix.item_count(), uses);
        for ((column, &bounds), item) in columns.iter().zip(&matrix.bounds).zip(0..) {
            let plain = column.iter().filter(|used| used.0 == NO_COLOR);
            let plain = plain.map(|&(_, option, amount)| (i128::from(amount), formula.taken(option)));
            let terms = plain.chain(formula.colors[item].iter().map(|&color| (1, formula.colored(item, color))));
            let (name, [has_min, has_max]) = (comment(self.named.item_name(ItemId(item))), written_sides(bounds));
            if bounds.is_tight() {
                writeln!(self.out, "* item {name}: exactly {}", bounds.min)?;
                self.constraint(terms.clone(), "=", bounds.min.into())?;
            } else if has_min {
                writeln!(self.out, "* item {name}: at least {}", bounds.min)?;
                self.constraint(terms.clone(), ">=", bounds.min.into())?;
            }
            if has_max && !bounds.is_tight() {
                writeln!(self.out, "* item {name}: at most {}", bounds.max)?;
                self.constraint(terms.map(|(amount, literal)| (-amount, literal)), ">=", -i64::from(bounds.max))?;
            }
            let mut colored: Vec<_> = column.iter().filter(|used| used.0 != NO_COLOR).collect();
            colored.sort_unstable();
            for alike in colored.chunk_by(|a, b| a.0 == b.0) {
                self.color(item, alike[0].0, alike.iter().map(|used| formula.taken(used.1)))?;
            }
        }
        Ok(())
    }

    /// Each of these options implies the colour, and the colour implies one of them.
    fn color(&mut self, item: u32, color: u32, options: impl Iterator<Item = Literal> + Clone) -> io::Result<()> {
        let (colored, name) = (self.formula.colored(item, color), self.color_name(item, color));
        writeln!(self.out, "* {name} holds if and only if an option that gives it is taken")?;
        options.clone().try_for_each(|option| self.constraint([(1, colored), (-1, option)], ">=", 0))?;
        self.constraint(options.map(|option| (1, option)).chain([(-1, colored)]), ">=", 0)
    }

    fn decisions(&mut self) -> io::Result<()> {
        for &decision in &self.formula.job {
            let (OptionId(option), is_take) = (decision.option(), decision.is_take());
            let taken = self.formula.taken(option);
            let why = match self.named.idle_options().binary_search(&decision.option()) {
                _ if is_take => "is assumed to be taken",
                Ok(_) => "has no primary item, so it is in no solution",
                Err(_) => "is banned",
            };
            writeln!(self.out, "* x{} {why}", number(taken))?;
            self.constraint([(if is_take { 1 } else { -1 }, taken)], ">=", is_take.into())?;
        }
        Ok(())
    }
}
