//! Reasons that are a count: some hard cover needs more than all people can give, or allows less than they must work.

use std::collections::BTreeMap;

use super::{Explainer, Part, Reach, minimal, with_list};
use crate::roster::line::Scratch;
use crate::roster::ward::{Choice, Choices, Cover, Measure, REST, Ward, has, members};
use crate::roster::words::listed;
use crate::wording::counted;

/// Some covers of one team, of which no two share a shift on a day, to be added up.
struct Count {
    /// Indices of the ward's covers, ascending.
    covers: Vec<usize>,
    /// It is 1 if their lower limits are counted, and -1 for their upper limits.
    sign: i64,
    /// Whether a shift counts by its length.
    is_in_hours: bool,
}

/// The reason, if one of the usual counts shows it.
pub(super) fn explain(explainer: &Explainer) -> Option<String> {
    let (ward, parts) = (explainer.ward, explainer.personal_parts());
    let reach_under = |parts: &[Part]| -> Vec<Reach> {
        ward.people
            .iter()
            .enumerate()
            .map(|(index, person)| explainer.reach(person, explainer.rules_in(index, parts)))
            .collect()
    };
    let (mut reaches, mut scratch) = (reach_under(&parts), Scratch::default());
    let mut counts = counts(ward).into_iter().take_while(|_| explainer.control.check_setup().is_ok());
    let (count, supplies) = counts
        .find_map(|count| count.supplies(explainer, &mut reaches, &mut scratch).map(|supplies| (count, supplies)))?;
    let supplied: i64 = supplies.iter().sum();
    // The reason keeps the rules that the stated number rests on.
    let gives_no_more = |parts: &[Part]| {
        count
            .supplies(explainer, &mut reach_under(parts), &mut scratch)
            .is_some_and(|other| other.iter().sum::<i64>() <= supplied)
    };
    let parts = minimal(parts, &explainer.control, gives_no_more);
    let covers = count.covers.iter().map(|&cover| Part::Cover(cover));
    Some(with_list(count.sentence(ward, &supplies), explainer.part_texts(&covers.chain(parts).collect::<Vec<_>>())))
}

/// The counts to try, from the smallest on: each cover, and then for each team a day, two days, the weekends, a week and
/// the whole roster, for each of its shifts and for all.
fn counts(ward: &Ward) -> Vec<Count> {
    let days: Vec<usize> = (0..ward.days.len()).collect();
    let weekend_days = ward.weekends.concat();
    let spans = days.chunks(1).chain(days.windows(2)).chain([&weekend_days[..], &days[..]]).chain(days.chunks(7));
    let mut counts = Vec::new();
    for sign in [1, -1] {
        let binds = |cover: &Cover| if sign == 1 { cover.limits.min > 0 } else { cover.limits.max < u32::MAX };
        let hard: Vec<usize> = (0..ward.covers.len())
            .filter(|&cover| ward.covers[cover].price.is_none() && binds(&ward.covers[cover]))
            .collect();
        counts.extend(hard.iter().map(|&cover| (0, Count { covers: vec![cover], sign, is_in_hours: false })));
        for (rank, span) in spans.clone().enumerate() {
            let mut groups = BTreeMap::<(usize, Option<Choices>), Vec<usize>>::new();
            for &index in hard.iter().filter(|&&cover| span.binary_search(&ward.covers[cover].day).is_ok()) {
                let cover = &ward.covers[index];
                [None, Some(cover.choices)]
                    .into_iter()
                    .for_each(|shifts| groups.entry((cover.team, shifts)).or_default().push(index));
            }
            for ((_, shifts), covers) in groups {
                let covers = disjoint(ward, covers, sign);
                if covers.len() > 1 && shifts.is_none() && span.len() > 2 && span != weekend_days {
                    counts.push((1 + rank, Count { covers: covers.clone(), sign, is_in_hours: true }));
                }
                if covers.len() > 1 {
                    counts.push((1 + rank, Count { covers, sign, is_in_hours: false }));
                }
            }
        }
    }
    counts.sort_by_key(|&(rank, _)| rank);
    counts.into_iter().map(|(_, count)| count).collect()
}

/// Of covers that share a shift on a day, keeps the strictest for each of its shifts.
fn disjoint(ward: &Ward, mut covers: Vec<usize>, sign: i64) -> Vec<usize> {
    let shifts = |cover: &Cover| i64::from((cover.choices & ward.all_choices()).count_ones());
    covers.sort_by_key(|&cover| -60 * limit(&ward.covers[cover], sign) / shifts(&ward.covers[cover]));
    // A cover of people who are off adds nothing to a count of shifts.
    let mut taken = vec![REST; ward.days.len()];
    covers.retain(|&cover| {
        let Cover { day, choices, .. } = ward.covers[cover];
        let is_apart = taken[day] & choices == 0;
        if is_apart {
            taken[day] |= choices;
        }
        is_apart
    });
    covers.sort_unstable();
    covers
}

/// A cover's lower limit, or its upper limit with a minus.
fn limit(cover: &Cover, sign: i64) -> i64 {
    sign * i64::from(if sign == 1 { cover.limits.min } else { cover.limits.max })
}

impl Count {
    fn weight(&self, ward: &Ward, choice: Choice) -> i64 {
        if self.is_in_hours { ward.shifts[usize::from(choice)].minutes.into() } else { 1 }
    }

    /// The least that the covers need, with the sign.
    fn needed(&self, ward: &Ward) -> i64 {
        let need = |cover: &Cover| {
            let needs = members(cover.choices & ward.all_choices())
                .map(|choice| limit(cover, self.sign) * self.weight(ward, choice));
            needs.min().unwrap_or(0)
        };
        self.covers.iter().map(|&cover| need(&ward.covers[cover])).sum()
    }

    /// The most that each person can give, with the sign, if together that is less than what is needed.
    fn supplies(&self, explainer: &Explainer, reaches: &mut [Reach], scratch: &mut Scratch) -> Option<Vec<i64>> {
        let (ward, needed) = (explainer.ward, self.needed(explainer.ward));
        let mut counted = vec![0; ward.days.len()];
        self.covers.iter().for_each(|&cover| counted[ward.covers[cover].day] |= ward.covers[cover].choices);
        let gain =
            |day: usize, choice| if has(counted[day], choice) { self.sign * self.weight(ward, choice) } else { 0 };
        let (mut supplies, mut total) = (Vec::new(), 0);
        for (reach, &is_member) in reaches.iter_mut().zip(&ward.teams[ward.covers[self.covers[0]].team].members) {
            let supply = if is_member { explainer.most(reach, gain, scratch)? } else { 0 };
            supplies.push(supply);
            total += supply;
            if self.sign == 1 && total >= needed {
                return None;
            }
        }
        (total < needed).then_some(supplies)
    }

    fn sentence(&self, ward: &Ward, supplies: &[i64]) -> String {
        let covers = || self.covers.iter().map(|&cover| &ward.covers[cover]);
        let mut days: Vec<usize> = covers().map(|cover| cover.day).collect();
        days.sort_unstable();
        days.dedup();
        let choices = covers().fold(0, |choices, cover| choices | cover.choices);
        let team = ward.covers[self.covers[0]].team;
        let (needed, supplied) = (self.needed(ward).unsigned_abs(), supplies.iter().sum::<i64>().unsigned_abs());
        let (when, who) = (ward.days_text(&days), ward.team_text(team));
        if days.len() == 1 && !self.is_in_hours {
            let names =
                ward.people.iter().zip(supplies).filter(|&(_, &supply)| supply != 0).map(|(person, _)| &person.name);
            let (names, people) =
                (listed(names, "and"), format!("{}{who} {}", counted(needed, "person"), ward.duty_text(choices)));
            return match (self.sign, supplied) {
                (1, 0) => format!("{when} needs {people}, and nobody can be there:"),
                (1, _) => format!("{when} needs {people}, and only {supplied} can be there ({names}):"),
                _ => format!("{when} allows {people}, and {supplied} must be there ({names}):"),
            };
        }
        let measure = if self.is_in_hours { Measure::Minutes } else { Measure::Days(choices) };
        let (needed, supplied) = (ward.amount_text(measure, needed), ward.amount_text(measure, supplied));
        let people = counted(ward.teams[team].members.iter().filter(|&&is_member| is_member).count() as u64, "person");
        match self.sign {
            1 => {
                format!("The cover of {when} needs {needed}, and the {people}{who} can work at most {supplied} of it:")
            }
            _ => format!(
                "The cover of {when} allows {needed}, and the {people}{who} must work at least {supplied} of it:"
            ),
        }
    }
}
