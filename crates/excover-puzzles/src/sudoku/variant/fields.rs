//! A variant as named fields: the keys of a TOML file, the keywords of Python's `Rules`, or an object in JavaScript.

use excover::Choice;
use excover::internal::printable;
use serde_json::{Map, Value as Json};

use super::{Switch, Variant, cell_at, parse_place};
use crate::sudoku::constraint::{Form, Value};
use crate::sudoku::{Constraint, Entry, Error, Grid, Kind, MAX_SIZE, Reader, cell_name};

/// The key that allows a cell to be in two cages, which is otherwise taken for a slip of the pen.
const OVERLAPPING_CAGES: &str = "overlapping-cages";
const OTHER_KEYS: [&str; 11] =
    ["version", "size", "box", "grids", "regions", "givens", "title", "author", "text", "notes", OVERLAPPING_CAGES];

/// A fault in the fields, and the key under which it lies, as that was written.
pub(super) struct FieldFault {
    pub key: Option<String>,
    pub error: Error,
}

impl From<Error> for FieldFault {
    fn from(error: Error) -> Self {
        Self { key: None, error }
    }
}

/// The key that a written one stands for. Letter case, underscores and a missing plural make no difference.
fn known_key(written: &str) -> Option<&'static str> {
    let plain = written.to_ascii_lowercase().replace(['_', ' '], "-");
    let plain = match &plain[..] {
        "puzzle" => "givens",
        "nonconsecutive" => "non-consecutive",
        "thermos" | "thermo" => "thermometers",
        other => other,
    };
    let is_plural = |key: &str| key.strip_prefix(plain).is_some_and(|ending| ["s", "es"].contains(&ending));
    let mut kinds = Kind::ALL.iter().map(|kind| kind.spec().key).filter(|key| !key.is_empty());
    all_keys().find(|&key| key == plain).or_else(|| kinds.find(|key| is_plural(key)))
}

fn all_keys() -> impl Iterator<Item = &'static str> {
    let kinds = Kind::ALL.iter().map(|kind| kind.spec().key).filter(|key| !key.is_empty());
    OTHER_KEYS.into_iter().chain(Switch::CHOICES.iter().map(|&(word, ..)| word)).chain(kinds)
}

fn text(value: &Json) -> Result<&str, String> {
    value.as_str().ok_or_else(|| "must be text".into())
}

fn number(value: &Json) -> Result<usize, String> {
    let number = value.as_u64().and_then(|number| u32::try_from(number).ok());
    number.map(|number| number as usize).ok_or_else(|| format!("must be a whole number, not {value}"))
}

fn flag(value: &Json) -> Result<bool, String> {
    value.as_bool().ok_or_else(|| "must be true or false".into())
}

/// The entries of a list. Anything else is a list of one.
fn entries(value: &Json) -> &[Json] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The row and the column of a cell that is written as a pair of numbers from 0.
fn numbered_place(value: &Json) -> Option<(isize, isize)> {
    let index = |value: &Json| value.as_i64().and_then(|index| i32::try_from(index).ok()).map(|index| index as isize);
    match value.as_array()?.as_slice() {
        [row, column] => index(row).zip(index(column)),
        _ => None,
    }
}

/// Reads cells such as `"r1c1 r1c2"`, straight runs such as `"r1c1-r1c9"`, pairs of numbers, or a list of those.
fn cells(value: &Json, size: usize) -> Result<Vec<usize>, String> {
    let mut cells = Vec::new();
    for entry in if numbered_place(value).is_some() { std::slice::from_ref(value) } else { entries(value) } {
        if let Some(place) = numbered_place(entry) {
            let why = || format!("{place:?} is off the grid, whose rows and columns go from 0 to {}", size - 1);
            cells.push(cell_at(place, size).ok_or_else(why)?);
            continue;
        }
        let names = entry.as_str().ok_or("give cells such as \"r1c1 r1c2\"")?;
        for run in
            names.split(|mark: char| mark.is_whitespace() || matches!(mark, ',' | ';')).filter(|run| !run.is_empty())
        {
            let mut last: Option<(isize, isize)> = None;
            for name in run.split(['-', '–']) {
                let place = parse_place(name).filter(|&place| cell_at(place, size).is_some());
                let to =
                    place.ok_or_else(|| format!("`{}` is no cell from r1c1 to r{size}c{size}", printable(name)))?;
                let (down, right) = last.map_or((0, 1), |from| (to.0 - from.0, to.1 - from.1));
                if down != 0 && right != 0 && down.abs() != right.abs() {
                    return Err(format!("`{run}` runs along no row, column or diagonal"));
                }
                let back = (0..down.abs().max(right.abs())).rev();
                cells.extend(
                    back.filter_map(|back| cell_at((to.0 - back * down.signum(), to.1 - back * right.signum()), size)),
                );
                last = Some(to);
            }
        }
    }
    Ok(cells)
}

/// Reads a list of numbers, or digits that are written together or apart.
fn digits(value: &Json) -> Result<Vec<usize>, String> {
    let Some(text) = value.as_str() else { return entries(value).iter().map(number).collect() };
    let digits = match text.contains([' ', ',']) {
        true => text.split([' ', ',']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect(),
        false => text.chars().map(|mark| mark.to_digit(36).map(|digit| digit as usize)).collect::<Option<_>>(),
    };
    digits.ok_or_else(|| "must be digits such as [1, 2, 3]".into())
}

fn value_key(kind: Kind) -> Option<&'static str> {
    match kind.spec().value {
        Value::None => None,
        Value::Optional(key) | Value::Needed(key) => Some(key),
        Value::Digits => Some("digits"),
    }
}

/// Reads a constraint from its cells alone, from a table, or from a list of its number and its cells.
fn constraint(kind: Kind, entry: &Json, size: usize) -> Result<Constraint, String> {
    let (value_key, partners_key) = (value_key(kind), kind.spec().form.partners_key());
    let parts: Vec<(String, &Json)> = match (entry, value_key) {
        (Json::Object(table), _) => table.iter().map(|(key, value)| (key.to_ascii_lowercase(), value)).collect(),
        (Json::Array(list), Some(key)) if list.len() == 2 && (list[0].is_number() || list[0].is_null()) => {
            vec![(key.into(), &list[0]), ("cells".into(), &list[1])]
        }
        _ => vec![("cells".into(), entry)],
    };
    let mut made = Constraint::new(kind, []);
    for (key, value) in parts.into_iter().filter(|(_, value)| !value.is_null()) {
        let named = |why: String| format!("`{key}` {why}");
        match &key[..] {
            "cells" => made.cells = cells(value, size)?,
            "digits" if value_key == Some("digits") => made.values = digits(value).map_err(named)?,
            key if Some(key) == value_key => made.values = vec![number(value).map_err(named)?],
            key if Some(key) == partners_key => made.partners = cells(value, size)?,
            key => {
                let keys: Vec<_> = ["cells"].into_iter().chain(value_key).chain(partners_key).collect();
                return Err(format!("unknown field `{}`, expected {}", printable(key), keys.join(" or ")));
            }
        }
    }
    // An arrow may be written as one line, from its circle.
    if kind == Kind::Arrow
        && !made.cells.is_empty()
        && made.partners.last().is_none_or(|_| made.partners.contains(&made.cells[0]))
    {
        let first = made.cells.remove(0);
        made.partners.extend(made.partners.is_empty().then_some(first));
    }
    Ok(made)
}

impl Variant {
    /// Reads a variant from the fields that a TOML file has, with the puzzle under `givens` if there is one. A cell may
    /// also be a pair of its row and its column from 0.
    pub fn from_fields(fields: &Map<String, Json>) -> Result<(Self, Option<Entry>), Error> {
        Self::read_fields(fields).map_err(|fault| fault.error)
    }

    pub(super) fn read_fields(fields: &Map<String, Json>) -> Result<(Self, Option<Entry>), FieldFault> {
        let fault = |key: &String, why: String| FieldFault { key: Some(key.clone()), error: Error::Rules(why) };
        if let Some(version) = fields.get("version").filter(|&version| version != 1) {
            return Err(Error::Rules(format!("the file has version {version}, and only version 1 is known")).into());
        }
        let (mut variant, mut givens, mut may_overlap) = (Self::default(), None, false);
        let mut marks: Vec<(Kind, &String, &Json)> = Vec::new();
        for (written, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            let Some(key) = known_key(written) else {
                let keys = all_keys().collect::<Vec<_>>().join(", ");
                return Err(fault(written, format!("unknown field `{}`, expected one of {keys}", printable(written))));
            };
            let read = match (key, Kind::ALL.iter().find(|kind| kind.spec().key == key)) {
                (_, Some(&kind)) => {
                    marks.insert(marks.partition_point(|mark| mark.0 <= kind), (kind, written, value));
                    Ok(())
                }
                ("givens", _) => text(value).map(|text| givens = Some(text)),
                (OVERLAPPING_CAGES, _) => flag(value).map(|is_on| may_overlap = is_on),
                _ => variant.set_field(key, value),
            };
            read.map_err(|why| fault(written, format!("`{written}` {why}")))?;
        }

        let givens = givens.map(|text| Reader::new(text.as_bytes()).with_size(variant.fixed_size()).only());
        let mut givens = givens.transpose().map_err(|error| Error::Rules(format!("in `givens`, {error}")))?;
        if let Some(own) = givens.as_mut().and_then(|entry| entry.variant.take()) {
            variant = variant.added_to(&own)?;
        }
        if !variant.overlaps() {
            let has_marks = marks.iter().any(|(_, _, value)| !entries(value).is_empty());
            variant.size =
                variant.fixed_size().or(givens.as_ref().map(|entry| entry.grid.size())).or(has_marks.then_some(9));
        }
        let Some(size) = variant.fixed_size() else { return Ok((variant, givens)) };
        if size > MAX_SIZE || size == 0 {
            variant.rules(size)?;
        }
        for (kind, written, value) in marks {
            variant.add_constraints(kind, value, size).map_err(|why| fault(written, why))?;
        }
        variant.rules(size)?;
        if let Some((number, cell)) = variant.first_shared_cage_cell().filter(|_| !may_overlap) {
            let (name, advice) = (cell_name(size, cell), format!("if that is meant, set `{OVERLAPPING_CAGES}`"));
            return Err(Error::Rules(format!("cage {number}: {name} is in a cage already; {advice}")).into());
        }
        Ok((variant, givens))
    }

    fn set_field(&mut self, key: &str, value: &Json) -> Result<(), String> {
        match key {
            "version" => {}
            "size" => self.size = Some(number(value)?),
            "box" => self.boxes = Some(text(value)?.parse().map_err(|error| format!("is wrong: {error}"))?),
            "grids" => {
                let corners = cells(value, MAX_SIZE).map_err(|why| format!("is wrong: {why}"))?;
                self.grids = corners.into_iter().map(|cell| (cell / MAX_SIZE, cell % MAX_SIZE)).collect();
            }
            "regions" => self.regions = Some(Self::parse_regions(text(value)?)),
            "title" => self.about.title = text(value)?.into(),
            "author" => self.about.author = text(value)?.into(),
            "text" => self.about.text = text(value)?.into(),
            "notes" => {
                self.about.notes =
                    entries(value).iter().map(|note| text(note).map(String::from)).collect::<Result<_, _>>()?
            }
            _ => {
                let is_on = flag(value)?;
                Switch::CHOICES
                    .iter()
                    .filter(|&&(word, ..)| is_on && word == key)
                    .for_each(|(_, switch, _)| switch.turn_on(self));
            }
        }
        Ok(())
    }

    fn add_constraints(&mut self, kind: Kind, value: &Json, size: usize) -> Result<(), String> {
        // Marks such as `odd` are one list of cells.
        if kind.spec().form == Form::Each && kind.spec().value == Value::None {
            let cells = cells(value, size).map_err(|why| format!("{}: {why}", kind.name()))?;
            self.constraints.extend(cells.into_iter().map(|cell| Constraint::new(kind, [cell])));
            return Ok(());
        }
        for (number, entry) in (1..).zip(entries(value)) {
            self.constraints
                .push(constraint(kind, entry, size).map_err(|why| format!("{} {number}: {why}", kind.name()))?);
        }
        Ok(())
    }

    /// The number, from 1, of the first cage that has a cell of an earlier one, and that cell.
    fn first_shared_cage_cell(&self) -> Option<(usize, usize)> {
        let cages = (1..).zip(self.constraints.iter().filter(|constraint| constraint.kind == Kind::Cage));
        let mut is_caged = [false; MAX_SIZE * MAX_SIZE];
        let mut cells = cages.flat_map(|(number, cage)| cage.cells.iter().map(move |&cell| (number, cell)));
        cells.find(|&(_, cell)| is_caged.get_mut(cell).is_some_and(|is_caged| std::mem::replace(is_caged, true)))
    }

    /// The fields that [`from_fields`](Self::from_fields) reads back, in the order of a file. Those with their default
    /// value are left out.
    pub fn to_fields(&self, givens: Option<&Grid>) -> Vec<(&'static str, Json)> {
        let size = self.fixed_size().or(givens.map(Grid::size)).unwrap_or(9);
        let names =
            |cells: &[usize]| Json::from(cells.iter().map(|&cell| cell_name(size, cell)).collect::<Vec<_>>().join(" "));
        let rows = |symbols: Vec<String>| symbols.chunks(size).map(|row| row.join(" ") + "\n").collect::<String>();
        let mut fields: Vec<(&str, Json)> = Vec::new();
        let about = [("title", &self.about.title), ("author", &self.about.author), ("text", &self.about.text)];
        fields.extend(
            about.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (key, text.as_str().into())),
        );
        fields.extend((!self.about.notes.is_empty()).then(|| ("notes", self.about.notes.clone().into())));
        fields.extend(
            self.size
                .or((!self.overlaps()).then_some(size).filter(|_| givens.is_some()))
                .map(|size| ("size", size.into())),
        );
        fields.extend(self.boxes.map(|shape| ("box", shape.to_string().into())));
        let switches = Switch::CHOICES.iter().filter(|(_, switch, _)| switch.is_on(self));
        fields.extend(switches.map(|&(word, ..)| (word, true.into())));
        let corners: Vec<_> = self.grids.iter().map(|(top, left)| top * size + left).collect();
        fields.extend((!corners.is_empty()).then(|| ("grids", names(&corners))));
        fields.extend(
            self.regions.as_ref().map(|labels| ("regions", rows(labels.iter().map(char::to_string).collect()).into())),
        );
        if let Some(grid) = givens.filter(|grid| grid.clues() > 0) {
            let symbols = grid.cells().iter().map(|&digit| crate::sudoku::Alphabet::Digits.symbol(digit));
            fields.push(("givens", rows(symbols.collect()).into()));
        }
        fields.extend(self.first_shared_cage_cell().map(|_| (OVERLAPPING_CAGES, true.into())));
        for &kind in Kind::ALL {
            let (spec, own) = (kind.spec(), self.constraints.iter().filter(|constraint| constraint.kind == kind));
            let written = |constraint: &Constraint| {
                let mut table = Map::new();
                match (value_key(kind), &constraint.values[..]) {
                    (Some("digits"), digits) => table.insert("digits".into(), digits.into()),
                    (Some(key), &[value]) => table.insert(key.into(), value.into()),
                    _ => spec.form.partners_key().and_then(|key| table.insert(key.into(), names(&constraint.partners))),
                };
                if table.is_empty() {
                    return names(&constraint.cells);
                }
                table.insert("cells".into(), names(&constraint.cells));
                table.into()
            };
            if own.clone().next().is_none() {
                continue;
            }
            fields.push(match (spec.form, spec.value) {
                (Form::Each, Value::None) => {
                    (spec.key, names(&own.flat_map(Constraint::all_cells).collect::<Vec<_>>()))
                }
                _ => (spec.key, own.map(written).collect()),
            });
        }
        fields
    }
}
