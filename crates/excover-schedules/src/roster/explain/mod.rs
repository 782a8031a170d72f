//! Why a ward has no roster. The plainest reason is looked for first: one person's own rules, then a
//! count of the cover against the people, and last a set of hard rules from which none can be left out.

mod counting;

use std::collections::BTreeMap;

use excover::internal::vector_level;
use excover::price::Search;
use excover::{Control, Settings, Status};

use super::constraints::Constraints;
use super::line::{LineSolver, Query, Room, Scratch};
use super::pricing::Pricing;
use super::ward::{Choice, Measure, Person, Requirement, Rule, Ward, members};
use super::words::listed;

/// The most people whose own rules are explained, and the most rules that a reason lists.
const MOST_PEOPLE: usize = 5;
const MOST_RULES: usize = 30;
/// The nodes that a search may take to show that fewer rules are still impossible. Nearly all take only the root.
const NODES_PER_TRIAL: u64 = 50;

/// A hard rule that a reason has or leaves out as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// One of the ward's covers.
    Cover(usize),
    /// The rules on more than a cell that a line of the rules gives to the people.
    Line(Option<usize>),
    /// A person's rule on one cell.
    Cell { person: usize, rule: usize },
}

impl Part {
    fn of(person: usize, (index, rule): (usize, &Rule)) -> Self {
        match rule.requirement {
            Requirement::Cell { .. } => Self::Cell { person, rule: index },
            _ => Self::Line(rule.line),
        }
    }
}

struct Explainer<'a> {
    ward: &'a Ward,
    settings: &'a Settings,
    control: Control,
}

pub(super) fn explain(ward: &Ward, settings: &Settings, control: &Control) -> String {
    let explainer = Explainer { ward, settings, control: control.clone().without_progress() };
    explainer.own_rules().or_else(|| counting::explain(&explainer)).unwrap_or_else(|| explainer.conflicting_rules())
}

/// Leaves out as many parts as it can while the rest `is_impossible`, first in large groups and at last one by one.
fn minimal<T: Copy>(mut parts: Vec<T>, control: &Control, mut is_impossible: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut group = parts.len();
    while group > 1 {
        group = group.div_ceil(2).min(parts.len().div_ceil(2)).max(1);
        let mut start = 0;
        while start < parts.len() && control.check_setup().is_ok() {
            let rest = [&parts[..start], &parts[(start + group).min(parts.len())..]].concat();
            if is_impossible(&rest) {
                parts = rest;
            } else {
                start += group;
            }
        }
    }
    parts
}

fn hard_rules(person: &Person) -> impl Iterator<Item = (usize, &Rule)> {
    person.rules.iter().enumerate().filter(|(_, rule)| rule.price.is_none())
}

/// A sentence with a list under it.
fn with_list(sentence: String, mut entries: Vec<String>) -> String {
    if entries.len() > MOST_RULES {
        let others = entries.drain(MOST_RULES - 1..).count();
        entries.push(format!("and {others} more"));
    }
    entries.iter().fold(sentence, |text, entry| format!("{text}\n  - {entry}"))
}

/// What some hard rules let one person do.
struct Reach<'a> {
    /// It is `None` if the rules are too large to solve.
    solver: Option<LineSolver<'a>>,
}

impl<'a> Explainer<'a> {
    fn reach<'r>(&self, person: &'a Person, rules: impl IntoIterator<Item = &'r Rule>) -> Reach<'a> {
        let room = Room::new(self.settings.memory, self.ward.people.len(), 1);
        let constraints = Constraints::of_rules(self.ward, person, rules);
        Reach { solver: LineSolver::new(constraints, room, vector_level(self.settings.vectors)) }
    }

    /// A number that the gains of a line's choices can't add up to more than, or `None` if there is proved to be no line.
    fn most(&self, reach: &mut Reach, gain: impl Fn(usize, Choice) -> i64, scratch: &mut Scratch) -> Option<i64> {
        let Some(solver) = &mut reach.solver else { return Some(i64::from(u32::MAX)) };
        let cells =
            (0..self.ward.days.len()).flat_map(|day| members(self.ward.all_choices()).map(move |choice| (day, choice)));
        let weights: Vec<i64> = cells.map(|(day, choice)| -gain(day, choice)).collect();
        let query =
            Query { weights: &weights, scale: 0, cutoff: i64::MAX, is_exact: true, lines: 1, control: &self.control };
        solver.solve(&query, scratch).bound.map(|bound| -bound)
    }

    /// The reason, if some people can't keep their own rules.
    fn own_rules(&self) -> Option<String> {
        let mut scratch = Scratch::default();
        let mut has_no_line = |person, rules: &[&Rule]| {
            self.most(&mut self.reach(person, rules.iter().copied()), |_, _| 0, &mut scratch).is_none()
        };
        let (mut reasons, mut others) = (Vec::new(), Vec::new());
        for person in self.ward.people.iter().take_while(|_| self.control.check_setup().is_ok()) {
            let rules: Vec<&Rule> = hard_rules(person).map(|(_, rule)| rule).collect();
            if !has_no_line(person, &rules) {
                continue;
            }
            if reasons.len() == MOST_PEOPLE {
                others.push(&person.name);
                continue;
            }
            let rules = minimal(rules, &self.control, |rules| has_no_line(person, rules));
            let texts = rules.iter().map(|rule| self.ward.rule_text(person, rule)).collect();
            let these = if rules.len() == 1 { "this rule" } else { "all of these rules" };
            let list = with_list(format!("{} can't keep {these}:", person.name), texts);
            reasons
                .push(self.shortfall(person, &rules).map_or(list.clone(), |shortfall| format!("{list}\n{shortfall}")));
        }
        if !others.is_empty() {
            reasons.push(format!("The rules of {} can't be kept either.", listed(others, "and")));
        }
        (!reasons.is_empty()).then(|| reasons.join("\n"))
    }

    /// If one of a person's conflicting rules limits a total, how near the others let that total come.
    fn shortfall(&self, person: &'a Person, rules: &[&Rule]) -> Option<String> {
        let mut found = rules
            .iter()
            .enumerate()
            .filter_map(|(index, &rule)| {
                let Requirement::Total { measure, ref days, limits } = rule.requirement else { return None };
                let own = Constraints::of_rules(self.ward, person, [rule]);
                let sum = own.sums.first().filter(|_| measure != Measure::Weekends)?;
                let mut others = self.reach(person, rules[..index].iter().chain(&rules[index + 1..]).copied());
                let mut most = |sign| {
                    self.most(
                        &mut others,
                        |day, choice| sign * i64::from(own.gain(sum, day, choice)),
                        &mut Scratch::default(),
                    )
                };
                let text =
                    |amount: i64| self.ward.amount_text(measure, amount as u64) + &self.ward.span_text(measure, days);
                match (-most(-1)?, most(1)?) {
                    (_, most) if most < limits.min.into() => {
                        Some((0, format!("leave room for at most {}", text(most))))
                    }
                    (least, _) if least > limits.max.into() => Some((1, format!("come to at least {}", text(least)))),
                    _ => None,
                }
            })
            .collect::<Vec<_>>();
        found.sort();
        found.first().map(|(_, text)| format!("For {}, the other rules {text}.", person.name))
    }

    /// The hard rules of the people, as parts.
    fn personal_parts(&self) -> Vec<Part> {
        let people = self.ward.people.iter().enumerate();
        let mut parts: Vec<Part> =
            people.flat_map(|(index, person)| hard_rules(person).map(move |rule| Part::of(index, rule))).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// A person's hard rules that belong to some parts, which are ascending.
    fn rules_in(&self, person: usize, parts: &[Part]) -> impl Iterator<Item = &'a Rule> {
        let rules = hard_rules(&self.ward.people[person]);
        rules.filter(move |&rule| parts.binary_search(&Part::of(person, rule)).is_ok()).map(|(_, rule)| rule)
    }

    /// The reason that serves any ward: hard rules that no roster keeps together.
    fn conflicting_rules(&self) -> String {
        let ward = self.ward;
        let covers = (0..ward.covers.len()).filter(|&cover| ward.covers[cover].price.is_none());
        let control = self.control.clone().with_node_limit(NODES_PER_TRIAL);
        let is_impossible = |parts: &[Part]| {
            let mut trial = ward.clone();
            let kept = |cover: &usize| parts.binary_search(&Part::Cover(*cover)).is_ok();
            trial.covers = (0..ward.covers.len()).filter(kept).map(|cover| ward.covers[cover].clone()).collect();
            for (index, person) in trial.people.iter_mut().enumerate() {
                person.rules = self.rules_in(index, parts).cloned().collect();
            }
            Pricing::new(&trial, self.settings, &control).is_ok_and(|pricing| {
                let search = Search::new(&pricing.master, &pricing).with_settings(self.settings).with_target(i64::MAX);
                search.run(&control).status == Status::Infeasible
            })
        };
        let parts =
            minimal(covers.map(Part::Cover).chain(self.personal_parts()).collect(), &self.control, is_impossible);
        let sentence = format!("No roster of the {} people keeps all of these rules:", ward.people.len());
        with_list(sentence, self.part_texts(&parts))
    }

    /// Some parts in words. The days of one cover share an entry, and so do the people of one rule.
    fn part_texts(&self, parts: &[Part]) -> Vec<String> {
        let ward = self.ward;
        let mut covers = BTreeMap::<_, Vec<usize>>::new();
        for part in parts {
            if let Part::Cover(cover) = *part {
                let cover = &ward.covers[cover];
                covers.entry((cover.line, ward.cover_text(cover))).or_default().push(cover.day);
            }
        }
        let mut rules = BTreeMap::<_, Vec<&str>>::new();
        for (index, person) in ward.people.iter().enumerate() {
            for rule in self.rules_in(index, parts) {
                let day = if let Requirement::Cell { day, .. } = rule.requirement { day } else { 0 };
                rules
                    .entry((rule.line.is_none(), rule.line, day, ward.rule_text(person, rule)))
                    .or_default()
                    .push(&person.name);
            }
        }
        let covers = covers.into_iter().map(|((_, text), days)| format!("{}: {text}", ward.days_text(&days)));
        let who = |names: Vec<&str>| {
            if names.len() == ward.people.len() && names.len() > 1 { "everybody".into() } else { listed(names, "and") }
        };
        covers.chain(rules.into_iter().map(|((.., text), names)| format!("{}: {text}", who(names)))).collect()
    }
}
