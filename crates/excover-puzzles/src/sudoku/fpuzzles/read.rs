//! Reading a puzzle from the JSON of f-puzzles.

use std::collections::BTreeMap;

use excover::internal::printable;
use serde_json::{Map, Value as Json};

use super::{DIRECTIONS, FLAGS, NEGATIVES, box_of, is_built_in, switch};
use crate::sudoku::constraint::{Form, Value};
use crate::sudoku::variant::{cell_at, parse_place};
use crate::sudoku::{Alphabet, BoxShape, Constraint, Error, Grid, Kind, Variant};

/// The keys that state no rule and draw nothing.
const OTHER_KEYS: [&str; 16] = [
    "size",
    "grid",
    "title",
    "author",
    "ruleset",
    "negative",
    "solution",
    "highlightConflicts",
    "disabledlogic",
    "truecandidatesoptions",
    "fogofwar",
    "foglight",
    "successMessage",
    "source",
    "id",
    "metadata",
];
/// The keys of drawings, with a word for each.
const DRAWINGS: [(&str, &str); 5] =
    [("line", "line"), ("circle", "circle"), ("rectangle", "rectangle"), ("text", "label"), ("cage", "outline")];
/// The keys of a cell that state no rule: its digit and region, its shading, and a player's marks.
const CELL_KEYS: [&str; 12] = [
    "value",
    "given",
    "region",
    "givenPencilMarks",
    "c",
    "cArray",
    "highlight",
    "highlightArray",
    "centerPencilMarks",
    "cornerPencilMarks",
    "candidates",
    "centerPencilMarkColors",
];

/// Whether a value says nothing.
fn is_void(value: &Json) -> bool {
    value.is_null() || value == false || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// The entries of a list, which may be missing. A lone value is a list of one.
fn list(value: &Json) -> &[Json] {
    match value {
        Json::Array(list) => list,
        _ if is_void(value) => &[],
        _ => std::slice::from_ref(value),
    }
}

/// A number, which is often written as text.
fn number(value: &Json) -> Option<usize> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    (f64::from(number as u32) == number).then_some(number as usize)
}

fn unknown(name: &str) -> String {
    format!("the puzzle has the rule `{}`, which excover does not know", printable(name))
}

/// A puzzle as it is being read.
struct Import {
    size: usize,
    variant: Variant,
    /// How many drawings of each sort no rule accounts for.
    drawings: BTreeMap<&'static str, usize>,
}

/// The rules and the givens of a puzzle.
pub(in crate::sudoku) fn puzzle(json: &Json) -> Result<(Variant, Grid), String> {
    let (file, rows) =
        json.as_object().zip(json["grid"].as_array()).ok_or("this is no f-puzzles puzzle: it has no `grid`")?;
    let size = rows.len();
    let mut givens = Grid::empty(size).map_err(|error| error.to_string())?;
    if rows.iter().any(|row| row.as_array().is_none_or(|row| row.len() != size))
        || number(&json["size"]).is_some_and(|own| own != size)
    {
        return Err(format!("the grid has {size} rows, so its `size` and the length of each row must be {size}"));
    }
    let mut import =
        Import { size, variant: Variant { size: Some(size), ..Variant::default() }, drawings: BTreeMap::new() };
    import.read_switches(file)?;
    for &kind in Kind::ALL.iter().filter(|kind| !kind.spec().f_puzzles.is_empty()) {
        let key = kind.spec().f_puzzles;
        for (number, entry) in (1..).zip(list(&json[key])) {
            import.read_constraint(kind, entry).map_err(|why| format!("`{key}` {number}: {why}"))?;
        }
    }
    let cells: Vec<_> = rows.iter().flat_map(list).collect();
    import.read_regions(&cells)?;
    import.read_cells(&cells, &mut givens)?;
    import.count_drawings(json);

    let Import { mut variant, drawings, .. } = import;
    let text = |key: &str| json[key].as_str().unwrap_or_default().to_owned();
    (variant.about.title, variant.about.author, variant.about.text) = (text("title"), text("author"), text("ruleset"));
    if !drawings.is_empty() {
        let counted =
            drawings.iter().map(|(sort, &count)| format!("{count} {sort}{}", if count == 1 { "" } else { "s" }));
        let list = counted.collect::<Vec<_>>().join(", ");
        let note = format!(
            "no rule accounts for some drawings ({list}), so the puzzle may have rules that stand only in its text"
        );
        variant.about.notes.insert(0, note);
    }
    variant.validate_at(size).map_err(|error: Error| error.to_string())?;
    // The sentences that excover wrote would be untrue once the rules are changed.
    if variant.about.text.contains("Fill every row")
        && let Ok(rules) = variant.rules(size)
    {
        let written = rules.instructions(Alphabet::Numbers);
        let own: Vec<_> =
            variant.about.text.lines().filter(|line| !written.iter().any(|sentence| sentence == line)).collect();
        variant.about.text = own.join("\n").trim_end().into();
    }
    let stored: Option<Vec<_>> =
        list(&json["solution"]).iter().map(|digit| u8::try_from(number(digit)?).ok()).collect();
    let stored = stored.and_then(|digits| Grid::from_cells(&digits).ok()).filter(|grid| grid.clues() == size * size);
    if stored.is_some_and(|grid| {
        !variant.is_solved_by(&grid) || givens.givens().any(|given| grid.cells().get(given.cell) != Some(&given.digit))
    }) {
        variant
            .about
            .notes
            .push("the solution that the file stores breaks the rules that were read, so it may mean others".into());
    }
    Ok((variant, givens))
}

impl Import {
    fn read_switches(&mut self, file: &Map<String, Json>) -> Result<(), String> {
        for (key, value) in file.iter().filter(|(_, value)| !is_void(value)) {
            let is_constraint = Kind::ALL.iter().any(|kind| !key.is_empty() && kind.spec().f_puzzles == key);
            match FLAGS.iter().find(|(flag, _)| flag == key) {
                Some((_, word)) if value == true => switch(word).turn_on(&mut self.variant),
                Some(_) => return Err(format!("`{key}` must be true or false")),
                None if is_constraint
                    || OTHER_KEYS.contains(&&key[..])
                    || DRAWINGS.iter().any(|(own, _)| own == key) => {}
                None => return Err(unknown(key)),
            }
        }
        // SudokuPad lets some rules be switched on among the title and the like.
        let mut metadata = file.get("metadata").and_then(Json::as_object).into_iter().flatten();
        if let Some((key, _)) = metadata.find(|&(_, value)| value == true) {
            return Err(unknown(&format!("metadata.{key}")));
        }
        for negative in file.get("negative").map_or(&[][..], list).iter().filter(|&entry| entry != "foglight") {
            let (_, word) = NEGATIVES.iter().find(|(name, _)| negative == name).ok_or_else(|| {
                unknown(&format!("negative {}", negative.as_str().map_or_else(|| negative.to_string(), String::from)))
            })?;
            switch(word).turn_on(&mut self.variant);
        }
        Ok(())
    }

    fn note_drawing(&mut self, sort: &'static str) {
        *self.drawings.entry(sort).or_default() += 1;
    }

    fn cell(&self, name: &Json) -> Result<usize, String> {
        let cell = name.as_str().and_then(parse_place).and_then(|place| cell_at(place, self.size));
        cell.ok_or_else(|| format!("{name} is no cell from R1C1 to R{0}C{0}", self.size))
    }

    fn cells(&self, names: &Json) -> Result<Vec<usize>, String> {
        list(names).iter().map(|name| self.cell(name)).collect()
    }

    /// The cells that a clue outside the grid looks along.
    fn cells_from_outside(&self, entry: &Json, form: Form) -> Result<Vec<usize>, String> {
        let (name, size) = (&entry["cell"], self.size as isize);
        let place = name.as_str().and_then(parse_place).filter(|&place| cell_at(place, self.size).is_none());
        let (row, column) = place.ok_or_else(|| format!("{name} is no place outside the grid"))?;
        let inwards = |at: isize| isize::from(at < 0) - isize::from(at >= size);
        let (down, right) = match DIRECTIONS.iter().find(|(name, _)| entry["direction"] == *name) {
            _ if form == Form::Side => (inwards(row), inwards(column)),
            Some(&(_, step)) => step,
            None => return Err("its `direction` must be UL, UR, DL or DR".into()),
        };
        Ok((1..).map_while(|steps| cell_at((row + steps * down, column + steps * right), self.size)).collect())
    }

    fn read_constraint(&mut self, kind: Kind, entry: &Json) -> Result<(), String> {
        let (spec, written) = (kind.spec(), &entry["value"]);
        if !entry.is_object() {
            return Err("it must be an object".into());
        }
        if entry["unique"] == false {
            return Err(unknown("unique: false"));
        }
        if matches!(kind, Kind::X | Kind::V) {
            match written.as_str().map(str::to_ascii_uppercase).as_deref() {
                Some(letter) if letter == spec.name => {}
                Some("X" | "V") => return Ok(()),
                _ if is_void(written) => {
                    if kind == Kind::X {
                        self.note_drawing("empty mark");
                    }
                    return Ok(());
                }
                _ => return Err(format!("{written} is neither X nor V")),
            }
        }
        // A cage's sum of 0 is how some setters write that it has none.
        let value = number(written).filter(|&sum| sum > 0 || kind != Kind::Cage);
        let takes_value = matches!(spec.value, Value::Optional(_) | Value::Needed(_));
        if takes_value && number(written).is_none() && !is_void(written) {
            if matches!(spec.form, Form::Pair | Form::Line) {
                return Err(format!("its value {written} is no number"));
            }
            self.note_drawing("non-numeric clue");
        }
        let values = match spec.value {
            Value::Digits => {
                list(&entry["values"]).iter().map(number).collect::<Option<_>>().ok_or("its `values` must be digits")?
            }
            Value::None => Vec::new(),
            _ => Vec::from_iter(value),
        };
        if values.is_empty() && matches!(spec.value, Value::Needed(_) | Value::Digits) {
            if is_void(written) || kind == Kind::Quadruple {
                self.note_drawing("empty mark");
            }
            return Ok(());
        }
        let on = |cells: Vec<usize>| Constraint::new(kind, cells).with_values(values.iter().copied());
        let lines = || list(&entry["lines"]).iter().map(|line| self.cells(line)).collect::<Result<Vec<_>, _>>();
        let made: Vec<_> = match spec.form {
            Form::Line | Form::Arrow if entry["lines"].is_null() => return Err("it has no `lines`".into()),
            Form::Line => lines()?.into_iter().filter(|line| line.len() > 1).map(on).collect(),
            Form::Arrow => {
                // A number of several digits is read from the left or from the top, and each line starts in it.
                let mut circle = self.cells(&entry["cells"])?;
                circle.sort_unstable();
                let shafts = lines()?
                    .into_iter()
                    .map(|line| line.into_iter().skip_while(|cell| circle.contains(cell)).collect());
                let arrows: Vec<_> = shafts
                    .filter(|shaft: &Vec<_>| !shaft.is_empty())
                    .map(|shaft| on(shaft).with_partners(circle.clone()))
                    .collect();
                if arrows.is_empty() {
                    self.note_drawing("circle");
                }
                arrows
            }
            Form::Side | Form::Diagonal => vec![on(self.cells_from_outside(entry, spec.form)?)],
            Form::Each if entry["cells"].is_null() => vec![on(vec![self.cell(&entry["cell"])?])],
            Form::Each => self.cells(&entry["cells"])?.into_iter().map(|cell| on(vec![cell])).collect(),
            Form::Clone => vec![on(self.cells(&entry["cells"])?).with_partners(self.cells(&entry["cloneCells"])?)],
            Form::Area | Form::Distinct | Form::Pair | Form::Corner => vec![on(self.cells(&entry["cells"])?)],
        };
        self.variant.constraints.extend(
            made.into_iter().filter(|made| !made.cells.is_empty() || entry["cells"] != Json::Array(Vec::new())),
        );
        Ok(())
    }

    fn read_regions(&mut self, cells: &[&Json]) -> Result<(), String> {
        let size = self.size;
        let mut labels = Vec::new();
        for (cell, json) in cells.iter().enumerate() {
            labels.push(match json.get("region") {
                None => Variant::region_label(box_of(None, size, cell)),
                Some(Json::Null) => Variant::NO_REGION,
                Some(region) => Variant::region_label(
                    number(region).filter(|&region| region < size).ok_or_else(|| format!("{region} is no region"))?,
                ),
            });
        }
        let are_boxes = |shape: &BoxShape| {
            let first_of_box = |cell: usize| cell - cell / size % shape.height * size - cell % size % shape.width;
            let is_whole = |cell: usize| labels.iter().filter(|&&label| label == labels[cell]).count() == size;
            (0..labels.len()).all(|cell| {
                labels[cell] == labels[first_of_box(cell)] && (cell != first_of_box(cell) || is_whole(cell))
            })
        };
        let shapes = (2..size)
            .filter(|&height| size.is_multiple_of(height))
            .map(|height| BoxShape { height, width: size / height });
        match shapes.into_iter().find(are_boxes) {
            Some(shape) => self.variant.boxes = Some(shape).filter(|&shape| Some(shape) != BoxShape::usual(size)),
            None if self.variant.disjoint_groups => {
                return Err("disjoint groups need boxes, and this grid has other regions".into());
            }
            None => self.variant.regions = Some(labels),
        }
        Ok(())
    }

    fn read_cells(&mut self, cells: &[&Json], givens: &mut Grid) -> Result<(), String> {
        let (size, mut entered) = (self.size, 0);
        let digit = |value: &Json| {
            number(value)
                .filter(|digit| (1..=size).contains(digit))
                .ok_or_else(|| format!("{value} is no digit from 1 to {size}"))
        };
        for (cell, json) in cells.iter().enumerate() {
            let in_cell = |why: String| format!("{}: {why}", crate::sudoku::cell_name(size, cell));
            let fields = json.as_object().ok_or_else(|| in_cell("a cell must be an object".into()))?;
            if let Some((key, _)) = fields.iter().find(|(key, value)| !CELL_KEYS.contains(&&key[..]) && !is_void(value))
            {
                return Err(in_cell(unknown(key)));
            }
            match &json["value"] {
                value if is_void(value) || value == 0 => {}
                value if json["given"] == true => givens.set(cell, digit(value).map_err(in_cell)? as u8),
                _ => entered += 1,
            }
            let marks =
                list(&json["givenPencilMarks"]).iter().map(digit).collect::<Result<Vec<_>, _>>().map_err(in_cell)?;
            if !marks.is_empty() {
                self.variant.constraints.push(Constraint::new(Kind::Candidates, [cell]).with_values(marks));
            }
            let is_shaded = !is_void(&json["cArray"])
                || json["c"].as_str().is_some_and(|color| !color.is_empty() && !color.eq_ignore_ascii_case("#ffffff"));
            if is_shaded
                && !self
                    .undrawn()
                    .any(|constraint| constraint.kind.spec().form == Form::Each && constraint.cells.contains(&cell))
            {
                self.note_drawing("shaded cell");
            }
        }
        if entered > 0 {
            self.variant.about.notes.push(format!(
                "digits that are not marked as given are a player's, and are left out ({entered} in all)"
            ));
        }
        Ok(())
    }

    /// The constraints that f-puzzles can't draw, and that a file therefore has drawings for.
    fn undrawn(&self) -> impl Iterator<Item = &Constraint> {
        let has_drawing = |key: &str| !key.is_empty() && !is_built_in(key);
        self.variant.constraints.iter().filter(move |constraint| has_drawing(constraint.kind.spec().f_puzzles))
    }

    /// Whether a drawing shows a rule that was read. A line must follow one. Another drawing must say that it belongs to
    /// a rule, and lie on one or beside it.
    fn accounts_for(&self, drawing: &Json) -> bool {
        if let Some(lines) = drawing["lines"].as_array() {
            let is_rule =
                |cells: Vec<usize>| self.undrawn().any(|own| own.cells == cells || own.cells.iter().rev().eq(&cells));
            return lines.iter().all(|line| self.cells(line).is_ok_and(|cells| cells.len() < 2 || is_rule(cells)));
        }
        let inside = |at: isize| at.clamp(0, self.size as isize - 1);
        let nearest = |name: &Json| {
            name.as_str()
                .and_then(parse_place)
                .and_then(|(row, column)| cell_at((inside(row), inside(column)), self.size))
        };
        let is_on_rule =
            |name: &Json| nearest(name).is_some_and(|cell| self.undrawn().any(|own| own.cells.contains(&cell)));
        let claims_rule = !is_void(&drawing["fromConstraint"]) || drawing["isNewConstraint"] == true;
        // An outline without cells holds a title or a message.
        is_void(&drawing["cells"]) || (claims_rule && list(&drawing["cells"]).iter().all(is_on_rule))
    }

    fn count_drawings(&mut self, json: &Json) {
        for (key, sort) in DRAWINGS {
            let count = list(&json[key]).iter().filter(|drawing| !self.accounts_for(drawing)).count();
            (0..count).for_each(|_| self.note_drawing(sort));
        }
    }
}
