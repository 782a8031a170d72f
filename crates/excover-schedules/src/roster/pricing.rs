//! A roster for branch and price. Each person is a group that gives one option, which is the person's whole line, and
//! each cover is an item.

use std::sync::Mutex;

use excover::internal::vector_level;
use excover::price::{Column, Demand, Hint, Master, Priced, Pricer, Request, Selection};
use excover::{Bounds, Control, Settings, Stop};
use rustc_hash::FxHashMap;

use super::constraints::Constraints;
use super::improve;
use super::line::{self, BANNED, Found, LineSolver, Query, Room};
use super::ward::{Choice, Cover, Ward, members};

/// The lines that a call offers. On wards of 20 to 60 people, 3 took a little less work than 1 or 6.
const LINES: usize = 3;

/// An item of the master, which stands for one or several covers of the same people on the same shifts.
pub(super) struct Item {
    pub demand: Demand,
    /// The covers, as indices of the ward's.
    pub covers: Vec<usize>,
}

/// The master of a roster, and its pricer.
pub(super) struct Pricing<'a> {
    pub ward: &'a Ward,
    pub master: Master,
    pub items: Vec<Item>,
    /// For each day and choice, the items that it may count for, each with its team.
    cell_items: Vec<Vec<(usize, usize)>>,
    /// A solver changes as it learns which rules bind, so each has a lock.
    solvers: Vec<Mutex<LineSolver<'a>>>,
}

/// A thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    /// The weight of each day's choices.
    pub weights: Vec<i64>,
    pub line: line::Scratch,
}

impl<'a> Pricing<'a> {
    pub fn new(ward: &'a Ward, settings: &Settings, control: &Control) -> Result<Self, Stop> {
        let (items, width) = (merge(&ward.covers), ward.shifts.len());
        let (mut master, mut cell_items) = (Master::new(), vec![Vec::new(); ward.days.len() * width]);
        for item in &items {
            let (number, cover) = (master.item(item.demand), &ward.covers[item.covers[0]]);
            for choice in members(cover.choices & ward.all_choices()) {
                cell_items[cover.day * width + usize::from(choice)].push((number, cover.team));
            }
        }
        let room = Room::new(settings.memory, ward.people.len(), settings.threads);
        let mut solvers = Vec::new();
        for person in &ward.people {
            control.check_setup()?;
            master.group(Bounds::exactly(1));
            let solver = LineSolver::new(Constraints::new(ward, person), room, vector_level(settings.vectors));
            solvers.push(Mutex::new(solver.ok_or(Stop::Memory)?));
        }
        Ok(Self { ward, master, items, cell_items, solvers })
    }

    /// The items that a person covers by a choice on a day. `cell` numbers the choices of all days in a row.
    pub fn items_of(&self, person: usize, cell: usize) -> impl Iterator<Item = usize> {
        let counts = move |&&(_, team): &&(usize, usize)| self.ward.teams[team].members[person];
        self.cell_items[cell].iter().filter(counts).map(|&(item, _)| item)
    }

    /// Sets the weight of each of a person's choices to the sum of the weights of the items that it covers.
    pub fn weigh(&self, person: usize, weight: impl Fn(usize) -> i64, weights: &mut Vec<i64>) {
        weights.clear();
        let add = |sum: i64, item| (sum + weight(item)).min(BANNED);
        weights.extend((0..self.cell_items.len()).map(|cell| self.items_of(person, cell).fold(0, add)));
    }

    /// A person's best lines, as options, and what is proved about the others.
    pub fn solve(&self, person: usize, query: &Query, scratch: &mut line::Scratch) -> (Vec<Column>, Found) {
        let mut solver = self.solvers[person].lock().expect("no solver panics");
        let mut found = solver.solve(query, scratch);
        found.ticks += (12 * query.weights.len() + 60 * self.ward.days.len() * found.lines.len()) as u64;
        (found.lines.iter().map(|line| self.column(person, line, solver.cost(line))).collect(), found)
    }

    /// The option of a line. It has a feature for each day that is worked, which is numbered as that day's rest, and one
    /// for each shift, which is numbered as its cell.
    fn column(&self, person: usize, line: &[Choice], cost: i64) -> Column {
        let (amounts, features) = (Vec::with_capacity(line.len()), Vec::with_capacity(2 * line.len()));
        let mut column = Column { group: person, cost, amounts, features };
        for (day, &choice) in line.iter().enumerate() {
            let first = day * self.ward.shifts.len();
            let cell = first + usize::from(choice);
            column.amounts.extend(self.items_of(person, cell).map(|item| (item, 1)));
            if choice != 0 {
                column.features.extend([first as u32, cell as u32]);
            }
        }
        column.amounts.sort_unstable();
        column
    }

    /// The line of an option.
    pub fn line(&self, column: &Column) -> Vec<Choice> {
        let (mut line, width) = (vec![0; self.ward.days.len()], self.ward.shifts.len());
        for cell in column.features.iter().map(|&feature| feature as usize) {
            line[cell / width] = line[cell / width].max((cell % width) as Choice);
        }
        line
    }

    /// Bans the choices that go against a feature which is required, or else forbidden.
    fn restrict(&self, weights: &mut [i64], feature: u32, is_required: bool) {
        let width = self.ward.shifts.len();
        let (day, shift) = (feature as usize / width, feature as usize % width);
        for (choice, weight) in weights[day * width..][..width].iter_mut().enumerate() {
            let has_feature = if shift == 0 { choice != 0 } else { choice == shift };
            if has_feature != is_required {
                *weight = BANNED;
            }
        }
    }
}

impl Pricer for Pricing<'_> {
    type Scratch = Scratch;

    fn price(&self, request: &mut Request<'_>, scratch: &mut Scratch) -> Priced {
        let weight = |item: usize| if request.remainder.items[item].max == 0 { BANNED } else { -request.prices[item] };
        self.weigh(request.group, weight, &mut scratch.weights);
        request.required.iter().for_each(|&feature| self.restrict(&mut scratch.weights, feature, true));
        request.forbidden.iter().for_each(|&feature| self.restrict(&mut scratch.weights, feature, false));
        let (scale, is_exact, control) = (request.scale, request.is_exact, request.control);
        let query =
            Query { weights: &scratch.weights, scale, cutoff: request.cutoff(), is_exact, lines: LINES, control };
        let (columns, found) = self.solve(request.group, &query, &mut scratch.line);
        request.spend(found.ticks);
        for column in columns {
            request.offer(column);
        }
        found.bound.map_or(Priced::NoOption, Priced::AtLeast)
    }

    fn improve(&self, hint: &mut Hint<'_>, scratch: &mut Scratch) -> Option<Selection> {
        improve::improve(self, hint, scratch)
    }
}

/// Makes as few items of the covers as a [`Demand`] allows.
fn merge(covers: &[Cover]) -> Vec<Item> {
    let (mut items, mut alike) = (Vec::<Item>::new(), FxHashMap::<_, Vec<usize>>::default());
    for (index, cover) in covers.iter().enumerate() {
        let alike = alike.entry((cover.day, cover.choices, cover.team)).or_default();
        match alike.iter().find_map(|&item| Some((item, with_cover(items[item].demand, cover)?))) {
            Some((item, demand)) => {
                items[item].demand = demand;
                items[item].covers.push(index);
            }
            None => {
                let demand = with_cover(Demand::hard(Bounds::at_least(0)), cover).expect("limits are not crossed");
                alike.push(items.len());
                items.push(Item { demand, covers: vec![index] });
            }
        }
    }
    items
}

/// The demand that also stands for this cover, if there is one.
fn with_cover(mut demand: Demand, cover: &Cover) -> Option<Demand> {
    let max = if cover.limits.max == u32::MAX { Bounds::UNLIMITED } else { cover.limits.max };
    let Some(price) = cover.price else {
        demand.hard.min = demand.hard.min.max(cover.limits.min);
        demand.hard.max = demand.hard.max.min(max);
        return (demand.hard.min <= demand.hard.max).then_some(demand);
    };
    let (has_min, has_max) = (cover.limits.min > 0, max != Bounds::UNLIMITED);
    if has_min && demand.under > 0 || has_max && demand.over > 0 {
        return None;
    }
    if has_min {
        demand.wanted.min = cover.limits.min;
        demand.under = price;
    }
    if has_max {
        demand.wanted.max = max;
        demand.over = price;
    }
    (demand.wanted.min <= demand.wanted.max).then_some(demand)
}
