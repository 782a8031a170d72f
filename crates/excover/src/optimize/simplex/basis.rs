//! Moving the simplex method to another domain, basis or program.

use std::sync::Arc;

use super::pivot::{SLOT_LANES, VARIABLE_LANES};
use super::tableau::transposed;
use super::{ABSENT, Simplex};
use crate::optimize::program::{Cut, Program, Term};
use crate::optimize::scaling::Scaling;
use crate::problem::matrix::Lists;
use crate::reduce::{Fate, Propagator};

/// Where the method stood, to start from again.
pub(in crate::optimize) struct Basis {
    /// The basic variables with their steepest-edge weights. Slacks are numbered after all the options.
    variables: Vec<(u32, f32)>,
    program: Arc<Program>,
    scaling: Arc<Scaling>,
}

impl Basis {
    /// The basis of slacks.
    pub(super) fn first(program: Program, scaling: Scaling) -> Self {
        let slacks = program.option_count() as u32..(program.option_count() + program.row_count()) as u32;
        let variables = slacks.map(|name| (name, 1.0)).collect();
        Self { variables, program: Arc::new(program), scaling: Arc::new(scaling) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.variables[..]) + self.scaling.bytes() + self.program.own_bytes
    }
}

impl Simplex {
    /// A variable's number in a `Basis`.
    fn name(&self, variable: u32) -> u32 {
        let option =
            variable.checked_sub(self.tableau.point.basic.len() as u32).map(|place| self.options[place as usize]);
        option.unwrap_or(self.variables.len() as u32 + variable)
    }

    pub fn basis(&self) -> Basis {
        let basic = self.tableau.point.basic.iter().zip(&self.tableau.point.weights);
        let variables = basic.map(|(&variable, &weight)| (self.name(variable), weight as f32)).collect();
        Basis { variables, program: self.program.clone(), scaling: self.scaling.clone() }
    }

    /// Goes on with more cuts. The cuts that don't bind the relaxed solution are removed, and so are slow to return.
    pub fn change_cuts(&mut self, added: Vec<Cut>, domain: &Propagator) {
        let (mut basis, first_slack) = (self.basis(), self.variables.len() as u32);
        let mut stays = vec![true; self.program.row_count()];
        // A refined scaling has a dual value for each row, so the rows must keep their numbers.
        if !self.scaling.is_refined() {
            let slacks = basis.variables.iter().filter_map(|&(name, _)| name.checked_sub(first_slack));
            slacks.for_each(|row| stays[row as usize] = !self.program.is_cut(row));
        }
        let mut count = 0;
        let numbers: Vec<u32> = stays.iter().map(|&stays| (count, count += u32::from(stays)).0).collect();
        basis.variables.retain_mut(|(name, _)| {
            let Some(row) = name.checked_sub(first_slack) else { return true };
            *name = first_slack + numbers[row as usize];
            stays[row as usize]
        });
        basis.variables.extend((count..).take(added.len()).map(|row| (first_slack + row, 1.0)));
        basis.program = Arc::new(self.program.with_cuts(&stays, added));
        self.go_back(&basis, domain);
    }

    /// Goes back to an earlier basis and its program, in the same domain.
    pub fn go_back(&mut self, basis: &Basis, domain: &Propagator) {
        self.tableau.inverse.age = None;
        self.rebuild(self.options.clone(), domain, basis);
    }

    /// Adds options to those that the method works with.
    pub fn admit(&mut self, options: &[u32], domain: &Propagator) {
        debug_assert!(options.iter().all(|&option| !self.holds(option)), "an option is admitted once");
        self.rebuild([&self.options, options].concat(), domain, &self.basis());
    }

    pub fn holds(&self, option: u32) -> bool {
        self.variables[option as usize] != ABSENT
    }

    /// Moves to any domain, and to a basis. The domain has dropped every option that is not among the `candidates`.
    pub fn jump(&mut self, domain: &Propagator, basis: &Basis, candidates: &[u32]) {
        let kept = self.options.iter().filter(|&&option| domain.fate(option) != Fate::Dropped).count();
        let known = basis.variables.iter().all(|&(name, _)| self.variables.get(name as usize) != Some(&ABSENT));
        let same_program = Arc::ptr_eq(&self.program, &basis.program);
        self.tableau.ticks += 3 * self.options.len() as u64;
        if !same_program || !known || kept < domain.kept_count() || self.has_many_dropped(domain) {
            self.tableau.inverse.age = None;
            self.tableau.ticks += 3 * candidates.len() as u64;
            return self.rebuild(candidates.to_vec(), domain, basis);
        }
        // The origin of a refined scaling suits only the domain that it was set for.
        let same_costs = !self.scaling.is_refined() && !basis.scaling.is_refined();
        self.scaling = basis.scaling.clone();
        self.tableau.tolerance = self.scaling.tolerance;
        if !same_costs {
            self.set_costs(domain);
        }
        let wanted = self.variables_of(basis);
        if self.tableau.inverse.is_dense && !self.tableau.inverse.is_due() {
            self.tableau.pivot_to(&wanted);
        } else {
            (self.tableau.point.basic, self.tableau.point.weights) = wanted.into_iter().unzip();
            self.tableau.inverse.age = None;
        }
        self.is_partial = false;
        self.set_bounds(domain);
    }

    fn variables_of(&self, basis: &Basis) -> Vec<(u32, f64)> {
        let first_slack = self.variables.len() as u32;
        let variable = |name: u32| name.checked_sub(first_slack).unwrap_or_else(|| self.variables[name as usize]);
        basis.variables.iter().map(|&(name, weight)| (variable(name), weight.into())).collect()
    }

    /// Follows the decisions that a domain has made since the last move, and sheds the dropped options if they are
    /// many.
    pub fn descend(&mut self, domain: &Propagator) {
        if self.has_many_dropped(domain) {
            self.rebuild(self.options.clone(), domain, &self.basis());
        } else if self.tableau.is_up_to_date {
            self.tighten(domain, self.settled);
            self.settled = domain.trail().len();
        } else {
            self.set_bounds(domain);
        }
    }

    fn has_many_dropped(&self, domain: &Propagator) -> bool {
        2 * (domain.kept_count() + self.tableau.point.basic.len()) < self.options.len()
    }

    /// Narrows the options on the trail from this place on, and keeps the values up to date.
    pub(super) fn tighten(&mut self, domain: &Propagator, start: usize) {
        debug_assert!(self.tableau.is_up_to_date, "only values that are right can be kept so");
        self.tableau.scratch.entries.clear();
        let mut has_fixed_basic = false;
        for &(option, _) in &domain.trail()[start..] {
            let (variable, bounds) = (self.variables[option as usize], domain.range(option).map(f64::from));
            if variable == ABSENT {
                debug_assert!(bounds == [0.0; 2], "a taken option is absent");
                continue;
            }
            let point = &mut self.tableau.point;
            let (before, side) =
                (std::mem::replace(&mut point.bounds[variable as usize], bounds), point.sides[variable as usize]);
            if bounds[0] == bounds[1] {
                point.sides[variable as usize] = 0.0;
            }
            has_fixed_basic |= side == 0.0;
            let distance = bounds[usize::from(side < 0.0)] - before[usize::from(side < 0.0)];
            if side != 0.0 && distance != 0.0 {
                self.tableau.note_move(variable, distance);
            }
        }
        self.tableau.follow_moves();
        if has_fixed_basic {
            self.tableau.point.note_basic_bounds();
            self.tableau.rate_all();
        }
        self.tableau.ticks += (8 * (domain.trail().len() - start) + 3 * self.tableau.point.basic.len()) as u64;
    }

    fn set_bounds(&mut self, domain: &Propagator) {
        let bounds = self.tableau.point.bounds[self.tableau.point.basic.len()..].iter_mut();
        bounds.zip(&self.options).for_each(|(bounds, &option)| *bounds = domain.range(option).map(f64::from));
        self.tableau.ticks += 4 * self.options.len() as u64;
        self.settled = domain.trail().len();
        self.tableau.is_up_to_date = false;
    }

    /// Adopts a basis, and works with its options and with those of `options` that are not dropped.
    pub(super) fn rebuild(&mut self, mut options: Vec<u32>, domain: &Propagator, basis: &Basis) {
        self.program = basis.program.clone();
        self.scaling = basis.scaling.clone();
        let rows = self.program.row_count();
        self.options.iter().for_each(|&option| self.variables[option as usize] = ABSENT);
        options.retain(|&option| domain.fate(option) != Fate::Dropped);
        self.is_partial = options.len() < domain.kept_count();
        let is_dropped = |&name: &u32| (name as usize) < self.variables.len() && domain.fate(name) == Fate::Dropped;
        options.extend(basis.variables.iter().map(|&(name, _)| name).filter(is_dropped));
        options.iter().zip(rows as u32..).for_each(|(&option, variable)| self.variables[option as usize] = variable);
        self.options = options;

        let count = rows + self.options.len();
        let (mut cut_entries, mut work) = (Vec::new(), 0);
        for (row, cut) in self.program.cuts() {
            let terms =
                cut.terms.iter().map(|term| (self.variables[term.index as usize], Term { index: row, ..*term }));
            cut_entries.extend(terms.filter(|&(variable, _)| variable != ABSENT));
            work += cut.terms.len();
        }
        let in_cuts = Lists::grouped(count, cut_entries.iter().copied());
        self.tableau.columns.clear();
        (0..rows as u32).for_each(|row| {
            self.tableau.columns.push([Term { index: row, times: self.program.divisor(row as usize) }])
        });
        self.tableau.scales.0 = self.program.divisors.iter().map(|&divisor| 1.0 / f64::from(divisor)).collect();
        for (&option, variable) in self.options.iter().zip(rows as u32..) {
            self.tableau.columns.push_with(|terms| {
                terms.extend(self.program.item_terms(option));
                terms.extend(&in_cuts[variable]);
            });
        }
        self.tableau.rows = transposed(&self.tableau.columns, rows);

        let (point, padded) = (&mut self.tableau.point, count.next_multiple_of(VARIABLE_LANES));
        point.bounds.clear();
        point.bounds.extend(self.program.limits.iter().map(|&[least, most]| [-most as f64, -least as f64]));
        point
            .bounds
            .iter_mut()
            .zip(&self.tableau.scales.0)
            .for_each(|(bounds, scale)| *bounds = bounds.map(|own| own * scale));
        point.bounds.resize(count, [0.0; 2]);
        point.reduced = vec![0.0; padded];
        point.sides = vec![0.0; padded];
        point.merits = vec![0; rows.next_multiple_of(SLOT_LANES)];
        self.tableau.scratch.sums.resize(padded, 0.0);
        (self.tableau.point.basic, self.tableau.point.weights) = self.variables_of(basis).into_iter().unzip();
        self.tableau.ticks += (10 * self.tableau.columns.values().len() + 50 * count + 5 * work) as u64;
        self.set_costs(domain);
        self.set_bounds(domain);
    }
}
