//! A solver's group, and the questions that are about classes of solutions or about invariant ones.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{REPORT_TICKS, Solver};
use crate::plan::{Aim, Plan, Race, Subject};
use crate::problem::Substitute;
use crate::symmetry::Group;
use crate::symmetry::group::{Detection, Meter};
use crate::{Decision, Error, Objective, OptionId, Problem, Progress, Stop};

/// Which solutions a solver's questions are about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// Every solution.
    #[default]
    All,
    /// One of each class under the group. They can be counted and listed.
    Distinct,
    /// Those that the whole group leaves unchanged.
    Invariant,
}

/// What a solver knows of its problem's symmetries.
#[derive(Default)]
pub(super) struct Symmetries {
    pub given: Option<Group>,
    pub scope: Scope,
    /// The rest holds for the current assumptions.
    found: Option<Group>,
    detection: Option<Box<Detection>>,
    /// What is searched in place of the problem, for invariant solutions or repeats.
    pub substitute: Option<Arc<Substitute>>,
}

impl Symmetries {
    /// The same group and scope, with nothing that was worked out from them.
    pub fn afresh(&self) -> Self {
        Self { given: self.given.clone(), scope: self.scope, ..Self::default() }
    }
}

impl Solver {
    /// Makes later questions use this group in place of the symmetries that the solver would find, or with `None` find
    /// them again. A question fails if the group does not keep the assumptions, or when optimising the costs, unless
    /// the scope is [`Scope::Invariant`].
    pub fn set_group(&mut self, group: Option<Group>) -> Result<(), Error> {
        if group.as_ref().is_some_and(|group| !group.problem().is_like(&self.problem)) {
            return Err(Error::Declined("the group is that of another problem".into()));
        }
        self.symmetries.given = group;
        self.forget_symmetries();
        Ok(())
    }

    /// The group that was [set](Self::set_group).
    pub fn group(&self) -> Option<&Group> {
        self.symmetries.given.as_ref()
    }

    /// Makes later questions be about all solutions, their classes, or the invariant ones.
    ///
    /// ```
    /// use excover::{Problem, Scope, Solver};
    ///
    /// // The partitions of a set of three, and of the number 3.
    /// let problem: Problem = "a b c\na\nb\nc\na b\na c\nb c\na b c".parse()?;
    /// let mut solver = Solver::new(&problem);
    /// assert_eq!(solver.count()?, 5u32.into());
    /// solver.set_scope(Scope::Distinct);
    /// assert_eq!(solver.count()?, 3u32.into());
    /// solver.set_scope(Scope::Invariant);
    /// assert_eq!(solver.count()?, 2u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_scope(&mut self, scope: Scope) {
        self.symmetries.scope = scope;
        self.forget_substitute();
    }

    /// Which solutions its questions are about.
    pub fn scope(&self) -> Scope {
        self.symmetries.scope
    }

    pub(super) fn forget_symmetries(&mut self) {
        self.forget_substitute();
        self.symmetries = self.symmetries.afresh();
    }

    fn forget_substitute(&mut self) {
        if self.symmetries.substitute.take().is_some() {
            self.plain = None;
        }
    }

    /// The group that was set, or else all symmetries that keep the assumptions. Costs are not looked at.
    pub fn symmetries(&mut self) -> Result<Group, Error> {
        loop {
            if let Some(group) = self.advance_symmetries(REPORT_TICKS)? {
                return Ok(group);
            }
            self.control.report(Progress::default);
        }
    }

    /// The same for a caller who needs the thread back: it works for about `ticks`, and gives `None` until it is done.
    pub fn advance_symmetries(&mut self, ticks: u64) -> Result<Option<Group>, Error> {
        let Symmetries { given, found, detection, scope, .. } = &mut self.symmetries;
        if let Some(group) = given {
            if *scope != Scope::Invariant {
                group.check_keeps(&self.assumptions, &[])?;
                group.find_order(&mut Meter::new(&self.control, self.settings.firm_memory()))?;
            }
            return Ok(Some(group.clone()));
        }
        if found.is_none() {
            let own = detection.get_or_insert_with(|| Box::new(Detection::new(&self.problem, &self.assumptions, &[])));
            if own.advance(ticks, &self.control, self.settings.firm_memory())? {
                *found = detection.take().map(|own| own.into_group());
            }
        }
        Ok(found.clone())
    }

    /// As [`symmetries`](Self::symmetries), but they keep the costs too, as those that an optimisation uses do.
    pub fn symmetries_with_costs(&mut self) -> Result<Group, Error> {
        self.problem.require_costs()?;
        if self.problem.has_soft_bounds() {
            return Err(Error::Declined("the symmetries that keep the prices of soft bounds can't be found".into()));
        }
        let costs = crate::optimize::CostUnits::new(Objective::LeastCost, &self.problem).of_options(&self.problem);
        if let Some(group) = &self.symmetries.given {
            group.check_keeps(&[], &costs)?;
            return self.symmetries();
        }
        let mut detection = Detection::new(&self.problem, &self.assumptions, &costs);
        while !detection.advance(REPORT_TICKS, &self.control, self.settings.firm_memory())? {
            self.control.report(Progress::default);
        }
        Ok(detection.into_group())
    }

    /// In a listing of classes: how many symmetries leave the solution unchanged that was handed out last. Its class has
    /// the group's order over this many members.
    pub fn stabilizer_order(&self) -> Option<&BigUint> {
        self.run.as_ref()?.stabilizer_order()
    }

    /// Makes the problem that is searched, if that is not the solver's own.
    pub(super) fn prepare_scope(&mut self) -> Result<(), Error> {
        if self.symmetries.substitute.is_some() {
            return Ok(());
        }
        let substitute = match self.symmetries.scope {
            Scope::Invariant => self.symmetries()?.invariant(&self.assumptions),
            _ if self.problem.has_repeats() => Substitute::without_repeats(&self.problem, &self.assumptions),
            _ => return Ok(()),
        };
        self.symmetries.substitute = Some(Arc::new(substitute));
        self.plain = None;
        Ok(())
    }

    /// Refuses a question, which is named by `what`, that is not for classes.
    pub(super) fn refuse_classes(&self, what: &str) -> Result<(), Error> {
        if self.scope() != Scope::Distinct {
            return Ok(());
        }
        Err(Error::Declined(format!("classes of solutions can be counted and listed, but there is no {what} of them")))
    }

    /// Refuses a question, which is named by `what`, that is only for all solutions.
    pub(super) fn refuse_scopes(&self, what: &str) -> Result<(), Error> {
        self.refuse_classes(what)?;
        if self.scope() == Scope::All {
            Ok(())
        } else {
            Err(Error::Declined(format!("there is no {what} of invariant solutions")))
        }
    }

    /// The problem that is searched.
    pub(super) fn searched(&self) -> &Problem {
        self.symmetries.substitute.as_ref().map_or(&self.problem, |substitute| &substitute.problem)
    }

    /// The assumptions, unless they are built into the problem that is searched.
    fn searched_assumptions(&self) -> &[Decision] {
        if self.symmetries.substitute.is_some() { &[] } else { &self.assumptions }
    }

    /// A group that keeps the assumptions, as one of the problem that is searched.
    fn searched_group(&self, group: &Group) -> Group {
        self.symmetries.substitute.as_ref().map_or_else(|| group.clone(), |digits| group.on_digits(digits))
    }

    /// The solutions that are searched and agree with `more` decisions.
    pub(super) fn subject(&self, more: &[Decision]) -> Subject {
        Subject::new(self.searched(), self.searched_assumptions().iter().chain(more).copied())
    }

    /// The same with the group that was set, which must keep the assumptions, where that is of use.
    pub(super) fn subject_with_group(&self, more: &[Decision]) -> Subject {
        let given = self.group().filter(|_| more.is_empty() && self.scope() != Scope::Invariant);
        Subject { group: given.map(|group| self.searched_group(group)), ..self.subject(more) }
    }

    /// The plan to count or to list the classes.
    pub(super) fn class_plan(&mut self, aim: &Aim) -> Result<Plan, Error> {
        let group = self.symmetries()?;
        let (group, decisions) = (self.searched_group(&group), self.searched_assumptions().to_vec());
        if aim.is_listing() {
            return Ok(Plan::list_classes(&group, decisions));
        }
        // The count of all solutions may use every symmetry, and not only those that define the classes.
        let subject = self.subject(&[]);
        let solutions = Plan::new(move |settings| Race::new(subject.clone(), Aim::Count, settings, &mut None));
        Plan::count_classes(&group, solutions, decisions, &self.control)
    }

    /// Whether a solution that agrees with the assumptions is in scope.
    pub(super) fn is_in_scope(&self, options: &[OptionId]) -> bool {
        self.symmetries.substitute.as_ref().is_none_or(|substitute| substitute.lower(options).is_some())
    }
}

impl Detection {
    /// Works for about `ticks`, and returns whether it is finished.
    fn advance(&mut self, ticks: u64, control: &crate::Control, memory: usize) -> Result<bool, Stop> {
        control.check_setup()?;
        self.labeler.run(self.labeler.ticks().saturating_add(ticks.clamp(1, REPORT_TICKS)));
        if 3 * self.labeler.bytes() > memory { Err(Stop::Memory) } else { Ok(self.labeler.is_finished()) }
    }
}
