//! A problem as constraints on Boolean variables. Bounds stay whole, and are not spelt out as clauses.
//!
//! | In the problem | In the formula |
//! |---|---|
//! | An option | A variable |
//! | An item that needs an option | A clause |
//! | An upper bound | At most so many of the options are true. |
//! | A lower bound above one | At most so many of the options are false. |
//! | A bound of an item with amounts | The true options, or the false ones, weigh at most so much. |
//! | A colour of an item | A variable, which each option with that colour implies. Two colours share one. |
//! | The options of one exact item that share a secondary item | A variable that is true if one of them is |
//! | An item whose options only set such shared variables | The clauses of its [truth table](super::truth_table) |
//!
//! Every solution agrees with some model, and every model gives a solution. A colour that no chosen option gives may
//! have either value.

use super::literal::Literal;
use super::truth_table;
use crate::Bounds;
use crate::problem::matrix::{Entry, Lists, Matrix, NO_COLOR};
use crate::reduce::FREE;

/// Up to this many literals exclude each other pair by pair, which spares the look at a group.
const PAIRWISE: usize = 3;
/// A claim stands for at least this many options, and the clauses of all claims have at most this many literals for each
/// entry of the matrix.
const FEWEST_CLAIMING: usize = 2;
const CLAIM_LITERALS_PER_ENTRY: usize = 8;
const NO_OWNER: u32 = u32::MAX;

/// What follows when a literal becomes true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    /// The literal counts against the limit of this group.
    Counts(u32),
    /// The literal is this one of the terms of all knapsacks.
    Weighs(u32),
    Implies(Literal),
    /// The other literals of this group are false.
    Excludes(u32),
}

impl Default for Effect {
    fn default() -> Self {
        Self::Counts(0)
    }
}

/// A literal of a knapsack, which is a limit on the weight of the true literals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub literal: Literal,
    pub weight: u32,
    pub knapsack: u32,
}

/// What a variable stands for.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    Option(u32),
    /// This item has this colour. If it has just one other colour, the variable's negation stands for that.
    Color(u32, u32),
    /// One of these options uses this item. The claims on one item follow each other.
    Claim(u32, Vec<u32>),
}

/// What a proof needs to know of a formula.
#[derive(Default)]
pub(super) struct Glossary {
    pub meanings: Vec<Meaning>,
    /// The clauses that are more than a bound, an option's colour or the definition of a claim.
    pub lemmas: Lists<Literal>,
}

#[derive(Default)]
pub(super) struct Formula {
    pub variables: u32,
    /// For each option, the literals that are all true exactly when it is taken.
    pub options: Lists<Literal>,
    /// For each literal, its effects. Those that count or weigh come first.
    pub effects: Lists<Effect>,
    /// Sets of literals, each with the most that may be true.
    pub groups: Lists<Literal>,
    pub limits: Vec<u32>,
    /// The terms of each knapsack, heaviest first, and its limit.
    pub knapsacks: Lists<Term>,
    pub capacities: Vec<i64>,
    /// The clauses that don't have two literals.
    pub clauses: Lists<Literal>,
    /// How many options have no variable of their own.
    pub tabled: usize,
    pub glossary: Option<Glossary>,
}

#[derive(Default)]
struct Builder {
    formula: Formula,
    effects: Vec<(u32, Effect)>,
    /// For each item, its colours in ascending order, each with its literal.
    colors: Lists<(u32, Literal)>,
    /// For each item, whether it has two colours that share a variable.
    is_boolean: Vec<bool>,
    /// How many more literals the clauses of claims may have.
    claim_room: usize,
}

impl Formula {
    /// The formula of a matrix in which every option fits. It fills the `glossary`, if there is one.
    pub fn new(matrix: &Matrix, has_claims: bool, glossary: Option<Glossary>) -> Self {
        let (mut builder, columns) = (Builder::default(), matrix.colored_columns());
        builder.formula.glossary = glossary;
        columns.iter().for_each(|column| builder.add_colors(column));
        let is_tabled = builder.add_truth_tables(matrix, &columns);
        for (entries, &is_tabled) in matrix.options.iter().zip(&is_tabled) {
            builder.add_option(entries, is_tabled);
        }
        let owners: Vec<u32> = (0..matrix.option_count() as u32).map(|option| owner(matrix, option)).collect();
        builder.claim_room = if has_claims { CLAIM_LITERALS_PER_ENTRY * matrix.entry_count() } else { 0 };
        let weighted = matrix.weighted();
        let entries = matrix.entries().filter(|(_, entry)| weighted[entry.item as usize]);
        let amounts =
            Lists::grouped(matrix.item_count(), entries.map(|(option, entry)| (entry.item, (option, entry.amount()))));
        for (item, (column, &bounds)) in columns.iter().zip(&matrix.bounds).enumerate() {
            if bounds == Bounds::ONCE && column.first().is_some_and(|&(option, _)| is_tabled[option as usize]) {
                continue;
            }
            if weighted[item] {
                let amounts = amounts[item as u32].iter().filter(|&&(option, _)| !is_tabled[option as usize]);
                let terms = amounts.map(|&(option, amount)| (builder.formula.options[option][0], amount)).collect();
                builder.add_weighted_bounds(terms, bounds);
                continue;
            }
            let plain = column.iter().filter(|&&(option, color)| color == NO_COLOR && !is_tabled[option as usize]);
            let plain: Vec<u32> = plain.map(|&(option, _)| option).collect();
            let mut literals = match bounds == Bounds::AT_MOST_ONCE {
                true => builder.add_claims(item as u32, plain, &owners, &columns),
                false => plain.into_iter().map(|option| builder.formula.options[option][0]).collect(),
            };
            if !builder.is_boolean[item] {
                literals.extend(builder.colors[item as u32].iter().map(|&(_, literal)| literal));
                builder.add_bounds(literals, bounds);
            }
            if bounds.min > 0 && !builder.colors.values().is_empty() {
                builder.add_supports(matrix, column);
            }
        }
        let mut formula = builder.formula;
        let counts = |own: &&(u32, Effect)| matches!(own.1, Effect::Counts(_) | Effect::Weighs(_));
        let in_order = builder.effects.iter().filter(counts).chain(builder.effects.iter().filter(|own| !counts(own)));
        formula.effects = Lists::grouped(2 * formula.variables as usize, in_order.copied());
        formula
    }
}

/// The option's only exact item, or `NO_OWNER` if it has none or several.
fn owner(matrix: &Matrix, option: u32) -> u32 {
    let mut exact = matrix.items(option).filter(|&item| matrix.bounds[item as usize] == Bounds::ONCE);
    exact.next().filter(|_| exact.next().is_none()).unwrap_or(NO_OWNER)
}

impl Builder {
    fn new_variable(&mut self, meaning: impl FnOnce() -> Meaning) -> Literal {
        if let Some(glossary) = &mut self.formula.glossary {
            glossary.meanings.push(meaning());
        }
        self.formula.variables += 1;
        Literal::of(self.formula.variables - 1)
    }

    fn add_clause(&mut self, literals: &[Literal]) {
        if let &[first, second] = literals {
            self.effects.push(((!first).0, Effect::Implies(second)));
            self.effects.push(((!second).0, Effect::Implies(first)));
        } else {
            self.formula.clauses.push(literals.iter().copied());
        }
    }

    /// Adds a clause that a proof must derive.
    fn add_lemma(&mut self, literals: &[Literal]) {
        self.formula.glossary.iter_mut().for_each(|glossary| glossary.lemmas.push(literals.iter().copied()));
        self.add_clause(literals);
    }

    fn add_colors(&mut self, column: &[(u32, u32)]) {
        let mut colors: Vec<u32> = column.iter().map(|&(_, color)| color).filter(|&color| color != NO_COLOR).collect();
        let has_plain_use = colors.len() < column.len();
        colors.sort_unstable();
        colors.dedup();
        let is_boolean = colors.len() == 2 && !has_plain_use;
        let mut literals: Vec<Literal> = Vec::new();
        for (place, &color) in colors.iter().enumerate() {
            let item = self.is_boolean.len() as u32;
            let meaning = || Meaning::Color(item, color);
            literals.push(if is_boolean && place == 1 { !literals[0] } else { self.new_variable(meaning) });
        }
        self.colors.push(colors.into_iter().zip(literals));
        self.is_boolean.push(is_boolean);
    }

    fn color_literal(&self, entry: &Entry) -> Option<Literal> {
        let colors = &self.colors[entry.item];
        Some(colors[colors.binary_search_by_key(&entry.color(), |&(color, _)| color).ok()?].1)
    }

    /// Replaces each exact item by clauses if its options only set Boolean items, and no two of them agree. Returns for
    /// each option whether it belongs to such an item.
    fn add_truth_tables(&mut self, matrix: &Matrix, columns: &Lists<(u32, u32)>) -> Vec<bool> {
        let mut is_tabled = vec![false; matrix.option_count()];
        for item in (0..matrix.item_count() as u32).filter(|&item| matrix.bounds[item as usize] == Bounds::ONCE) {
            let row = |&(option, _): &(u32, u32)| {
                let binds = |entry: &&Entry| entry.item != item && matrix.bounds[entry.item as usize] != FREE;
                let literal =
                    |entry: &Entry| self.is_boolean[entry.item as usize].then(|| self.color_literal(entry))?;
                matrix.options[option].iter().filter(binds).map(literal).collect::<Option<Vec<Literal>>>()
            };
            let Some(rows) = columns[item].iter().map(row).collect::<Option<Vec<_>>>() else { continue };
            let Some(clauses) = truth_table::clauses(&rows).filter(|_| !rows.is_empty()) else { continue };
            clauses.iter().for_each(|clause| self.add_lemma(clause));
            columns[item].iter().for_each(|&(option, _)| is_tabled[option as usize] = true);
        }
        is_tabled
    }

    fn add_option(&mut self, entries: &[Entry], is_tabled: bool) {
        let colors: Vec<Literal> = entries.iter().filter_map(|entry| self.color_literal(entry)).collect();
        if is_tabled {
            self.formula.tabled += 1;
            return self.formula.options.push(colors);
        }
        let number = self.formula.options.len() as u32;
        let option = self.new_variable(|| Meaning::Option(number));
        self.formula.options.push([option]);
        colors.into_iter().for_each(|color| self.add_clause(&[!option, color]));
    }

    /// The literals for these options of a secondary item. Those that belong to one exact item share a *claim*, a variable
    /// that is true if any of them is. It says, for instance, that a task runs at some hour, whenever it may start.
    fn add_claims(
        &mut self,
        item: u32,
        mut options: Vec<u32>,
        owners: &[u32],
        columns: &Lists<(u32, u32)>,
    ) -> Vec<Literal> {
        options.sort_by_cached_key(|&option| u64::from(owners[option as usize]));
        let mut literals = Vec::new();
        for alike in options.chunk_by(|&a, &b| owners[a as usize] == owners[b as usize]) {
            let owner = owners[alike[0] as usize];
            let own: Vec<Literal> = alike.iter().map(|&option| self.formula.options[option][0]).collect();
            if owner == NO_OWNER || own.len() < FEWEST_CLAIMING || columns[owner].len() > self.claim_room {
                literals.extend(own);
                continue;
            }
            self.claim_room -= columns[owner].len();
            let claim = self.new_variable(|| Meaning::Claim(item, alike.to_vec()));
            own.iter().for_each(|&option| self.add_clause(&[!option, claim]));
            self.add_clause(&[&[!claim], &own[..]].concat());
            // The claim holds as soon as the owner's other options are gone.
            let others = columns[owner].iter().filter(|(option, _)| alike.binary_search(option).is_err());
            let clause: Vec<Literal> =
                others.map(|&(option, _)| self.formula.options[option][0]).chain([claim]).collect();
            self.add_lemma(&clause);
            literals.push(claim);
        }
        literals
    }

    fn add_bounds(&mut self, literals: Vec<Literal>, Bounds { min, max }: Bounds) {
        match literals.len().checked_sub(min as usize) {
            None => self.add_clause(&[]),
            Some(_) if min == 0 => {}
            Some(_) if min == 1 => self.add_clause(&literals),
            Some(spare) => self.add_at_most(literals.iter().map(|&literal| !literal).collect(), spare as u32),
        }
        self.add_at_most(literals, max);
    }

    fn add_weighted_bounds(&mut self, terms: Vec<(Literal, u32)>, Bounds { min, max }: Bounds) {
        if min > 0 {
            self.add_clause(&terms.iter().map(|term| term.0).collect::<Vec<_>>());
        }
        if terms.iter().any(|term| term.1 < min) {
            let missing: Vec<_> = terms.iter().map(|&(literal, amount)| (!literal, amount.min(min))).collect();
            let supply: i64 = missing.iter().map(|term| i64::from(term.1)).sum();
            self.add_knapsack(missing, supply - i64::from(min));
        }
        if max != Bounds::UNLIMITED {
            self.add_knapsack(terms, max.into());
        }
    }

    fn add_knapsack(&mut self, mut terms: Vec<(Literal, u32)>, capacity: i64) {
        if capacity < 0 {
            return self.add_clause(&[]);
        }
        terms.iter().filter(|term| i64::from(term.1) > capacity).for_each(|term| self.add_clause(&[!term.0]));
        terms.retain(|term| i64::from(term.1) <= capacity);
        terms.sort_by_cached_key(|term| u64::from(!term.1));
        let (knapsack, first) = (self.formula.capacities.len() as u32, self.formula.knapsacks.values().len() as u32);
        self.effects.extend(terms.iter().zip(first..).map(|(term, place)| (term.0.0, Effect::Weighs(place))));
        self.formula.knapsacks.push(terms.into_iter().map(|(literal, weight)| Term { literal, weight, knapsack }));
        self.formula.capacities.push(capacity);
    }

    fn add_at_most(&mut self, literals: Vec<Literal>, most: u32) {
        if literals.len() <= most as usize {
            return;
        }
        if most == 0 {
            return literals.into_iter().for_each(|literal| self.add_clause(&[!literal]));
        }
        if most == 1 && literals.len() <= PAIRWISE {
            for (place, &first) in literals.iter().enumerate() {
                literals[..place].iter().for_each(|&second| self.add_clause(&[!first, !second]));
            }
            return;
        }
        let group = self.formula.limits.len() as u32;
        let effect = if most == 1 { Effect::Excludes(group) } else { Effect::Counts(group) };
        self.effects.extend(literals.iter().map(|literal| (literal.0, effect)));
        self.formula.groups.push(literals);
        self.formula.limits.push(most);
    }

    /// For an item that needs one of these options: if they all colour some other item, a colour of that item implies
    /// one of the options that give it. So a colour is ruled out as soon as the last of those options is.
    fn add_supports(&mut self, matrix: &Matrix, column: &[(u32, u32)]) {
        let colored = |option: u32| matrix.options[option].iter().filter(|entry| entry.color() != NO_COLOR);
        if column.iter().any(|&(option, _)| colored(option).next().is_none()) {
            return;
        }
        let uses =
            column.iter().flat_map(|&(option, _)| colored(option).map(move |own| (own.item, own.color(), option)));
        let mut uses: Vec<(u32, u32, u32)> = uses.collect();
        uses.sort_unstable();
        for of_item in uses.chunk_by(|a, b| a.0 == b.0).filter(|of_item| of_item.len() == column.len()) {
            for alike in of_item.chunk_by(|a, b| a.1 == b.1) {
                let color = self.color_literal(&Entry::colored(alike[0].0, alike[0].1));
                let options = alike.iter().map(|&(.., option)| self.formula.options[option][0]);
                let clause: Vec<Literal> = color.map(|color| !color).into_iter().chain(options).collect();
                self.add_lemma(&clause);
            }
        }
    }
}
