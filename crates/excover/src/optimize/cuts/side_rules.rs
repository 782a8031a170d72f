//! The rows that the relaxation starts with.
//!
//! A side rule is often written as many small secondary items, one for each pair of options that don't go together.
//! Each is replaced by a maximal clique that holds it, and those that then coincide become one row. Colours give
//! equations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conflicts::{Lifter, has_room_for_one};
use crate::optimize::model::Model;
use crate::optimize::program::{Cut, CutOrigin, Program, Term};
use crate::problem::matrix::NO_COLOR;
use crate::reduce::Propagator;

/// An item with more options is left as it is, since few options conflict with all of them.
const MAX_MERGED_OPTIONS: u32 = 8;
/// Merging ends when the items that it left alone outnumber this many and ten for each that it improved.
const PATIENCE: u32 = 40;

/// The relaxation of a domain, and the ticks that it took to make.
pub(in crate::optimize) fn first_program(model: &Model, domain: &Propagator) -> (Program, u64) {
    let mut items: Vec<u32> = Program::binding_items(model, domain).collect();
    let (mut lifter, mut cliques, mut rows) = (Lifter::default(), FxHashSet::default(), color_equations(model, domain));
    let mut patience = PATIENCE;
    items.retain(|&item| {
        let is_small_clique =
            domain.size(item) <= MAX_MERGED_OPTIONS && domain.need(item) == 0 && has_room_for_one(item, domain);
        if !is_small_clique || model.colored[item as usize] || patience == 0 {
            return true;
        }
        let mut clique: Vec<u32> = domain.live_options(item).collect();
        lifter.lift(&mut clique, domain);
        if clique.len() == domain.size(item) as usize {
            patience -= 1;
            return true;
        }
        patience += 10;
        if cliques.insert(clique.clone()) {
            rows.push(Cut::of_clique(&clique, domain));
        }
        false
    });
    // A coloured item has a row only for its uses without a colour.
    items.retain(|&item| {
        !model.colored[item as usize] || domain.column(item).filter(|&(_, color)| color == NO_COLOR).count() > 1
    });
    let mut program = Program::new(items, rows, domain);
    program.is_certified = model.is_certified;
    (program, lifter.ticks + 10 * model.matrix.size())
}

/// An exact item *sets* a coloured item if all of its options give that a colour. If two items set it, then for each
/// colour as many options of the one give it as of the other: whoever works on Saturday works on Sunday.
fn color_equations(model: &Model, domain: &Propagator) -> Vec<Cut> {
    let matrix = &model.matrix;
    let color_of = |option: u32, item: u32| {
        matrix.options[option].iter().find(|entry| entry.item == item).map_or(NO_COLOR, |entry| entry.color())
    };
    let (mut last_setters, mut equations) = (FxHashMap::default(), Vec::new());
    for setter in (0..matrix.item_count() as u32).filter(|&item| model.is_exact(item) && !model.implied[item as usize])
    {
        let Some(option) = domain.live_options(setter).next() else { continue };
        for item in matrix.items(option).filter(|&item| model.colored[item as usize] && domain.uses(item) == 0) {
            if domain.live_options(setter).any(|option| color_of(option, item) == NO_COLOR) {
                continue;
            }
            // Each setter is compared with the one before, so that the equations are together no larger than twice the
            // matrix.
            let Some(other) = last_setters.insert(item, setter) else { continue };
            let side = |own: u32, times: i32| {
                domain.live_options(own).map(move |index| (color_of(index, item), Term { index, times }))
            };
            let mut terms: Vec<(u32, Term)> = side(setter, 1).chain(side(other, -1)).collect();
            terms.sort_unstable();
            // The equation of the first colour follows from the others and the rows of the two items.
            for same_color in terms.chunk_by(|a, b| a.0 == b.0).skip(1) {
                let unshared = same_color.chunk_by(|a, b| a.1.index == b.1.index).filter(|same| same.len() == 1);
                let terms: Vec<Term> = unshared.map(|same| same[0].1).collect();
                let equation = Cut { terms, limits: [0, 0], origin: CutOrigin::ColorEquation, depth: 0 };
                equations.extend((!equation.terms.is_empty()).then_some(equation));
            }
        }
    }
    equations
}
