//! Writing a diagram for other programs.

use std::io::{self, Write};

use super::{BOTTOM, TOP, Zdd};
use crate::{OptionId, Problem};

impl Zdd {
    /// Writes the text that Graphillion's `loads` reads: a node a line, `ID VARIABLE LOW HIGH`, and then a full stop.
    ///
    /// The variables are the options' numbers, unless `renumbered`. Then they are places in the [order](Self::order),
    /// from 1, which keeps the diagram as small in Graphillion as it is here, and a last line lists that order.
    ///
    /// With repeats the variables are always places, and that line has `7*4` for four copies of option 7.
    pub fn write_graphillion(&self, renumbered: bool, mut out: impl Write) -> io::Result<()> {
        let renumbered = renumbered || self.digits.is_some();
        let mut variables: Vec<usize> = (1..=self.order.len()).collect();
        if renumbered {
            self.variables.iter().zip(1..).for_each(|(option, place)| variables[option.index()] = place);
        }
        let name = |node: u32| if node > TOP { node.to_string() } else { ["B", "T"][node as usize].into() };
        if self.root <= TOP {
            writeln!(out, "{}", name(self.root))?;
        }
        for (index, node) in self.nodes.iter().enumerate().skip(2) {
            writeln!(out, "{index} {} {} {}", variables[node.option as usize], name(node.low), name(node.high))?;
        }
        writeln!(out, ".")?;
        if renumbered {
            let numbers: Vec<_> = self.variables.iter().map(|&variable| self.number(variable)).collect();
            writeln!(out, "{}", numbers.join(" "))?;
        }
        Ok(())
    }

    fn number(&self, variable: OptionId) -> String {
        self.digits.as_ref().map_or_else(|| variable.number().to_string(), |digits| digits.number(variable))
    }

    /// Writes a Graphviz graph. A solid edge takes a node's option and a dashed one doesn't; edges to ⊥ are left out.
    pub fn write_dot(&self, problem: &Problem, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "digraph solutions {{\n  node [shape=box, style=rounded];")?;
        let terminal = if self.root == BOTTOM { '⊥' } else { '⊤' };
        writeln!(out, "  n{} [label=\"{terminal}\", shape=square, style=solid];", self.root.min(TOP))?;
        for (index, node) in self.nodes.iter().enumerate().skip(2).rev() {
            let (option, number) = (self.option_of(OptionId(node.option)), self.number(OptionId(node.option)));
            // Graphviz reads backslashes and entities inside a quoted label.
            let text =
                problem.describe(option).to_string().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            writeln!(out, "  n{index} [label=\"{number}: {text}\"];\n  n{index} -> n{};", node.high)?;
            if node.low != BOTTOM {
                writeln!(out, "  n{index} -> n{} [style=dashed];", node.low)?;
            }
        }
        writeln!(out, "}}")
    }
}
