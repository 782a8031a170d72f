//! Writing a puzzle as the JSON of f-puzzles.

use serde_json::{Map, Value as Json, json};

use super::{DIRECTIONS, FLAGS, NEGATIVES, box_of, is_built_in, switch};
use crate::sudoku::constraint::{Form, Frame, Look, Pen};
use crate::sudoku::{Alphabet, Constraint, Error, Grid, HouseKind, Kind, Rules, Variant};

/// A file as it is being written.
struct Export<'a> {
    rules: &'a Rules,
    file: Map<String, Json>,
    cells: Vec<Map<String, Json>>,
}

fn lacking(what: &str) -> Error {
    Error::Request(format!("f-puzzles has no way to state {what}: write it as TOML instead"))
}

fn hex(color: u32) -> String {
    format!("#{color:06X}")
}

impl Variant {
    /// The puzzle as the JSON of f-puzzles. That can't state overlapping grids, or cages with repeats.
    pub fn to_f_puzzles(&self, givens: &Grid) -> Result<String, Error> {
        let (rules, size) = (&self.rules(givens.size())?, givens.size());
        if self.overlaps() {
            return Err(lacking("overlapping grids"));
        }
        if self.disjoint_groups && self.regions.is_some() {
            return Err(lacking("disjoint groups in a jigsaw"));
        }
        let mut export = Export { rules, file: Map::new(), cells: vec![Map::new(); size * size] };
        export.add_cells(givens);
        let windows = rules.houses().iter().filter(|house| house.kind == HouseKind::Window);
        let windows: Vec<_> =
            windows.map(|&house| Constraint::new(Kind::ExtraRegion, rules.cells_of(house).iter().copied())).collect();
        self.constraints.iter().chain(&windows).try_for_each(|constraint| export.add_constraint(constraint))?;
        for (name, _) in NEGATIVES.iter().filter(|(_, word)| switch(word).is_on(self)) {
            export.push("negative", json!(name));
        }

        let Export { mut file, cells, .. } = export;
        let is_on = |word: &str| switch(word).is_on(self) || (self.diagonal && word.ends_with("diagonal"));
        file.extend(FLAGS.iter().filter(|(_, word)| is_on(word)).map(|&(key, _)| (key.into(), true.into())));
        let text = format!("{}\n\n{}", self.about.text, rules.instructions(Alphabet::Numbers).join("\n"))
            .trim_start()
            .to_owned();
        let about = [("title", &self.about.title), ("author", &self.about.author), ("ruleset", &text)];
        file.extend(
            about
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(key, text)| (key.into(), text.as_str().into())),
        );
        file.insert("size".into(), size.into());
        file.insert("grid".into(), cells.chunks(size).map(|row| Json::from_iter(row.iter().cloned())).collect());
        Ok(Json::Object(file).to_string())
    }
}

impl Export<'_> {
    fn push(&mut self, key: &str, entry: Json) {
        if let Json::Array(list) = self.file.entry(key).or_insert(json!([])) {
            list.push(entry);
        }
    }

    /// The name of the place that lies some steps from a cell.
    fn name(&self, cell: usize, (down, right): (isize, isize)) -> String {
        let size = self.rules.size();
        format!("R{}C{}", (cell / size) as isize + down + 1, (cell % size) as isize + right + 1)
    }

    fn names(&self, cells: &[usize]) -> Vec<String> {
        cells.iter().map(|&cell| self.name(cell, (0, 0))).collect()
    }

    fn add_cells(&mut self, givens: &Grid) {
        let (rules, size) = (self.rules, givens.size());
        for (cell, fields) in self.cells.iter_mut().enumerate() {
            if givens.cells()[cell] != 0 {
                fields.extend([("value".into(), givens.cells()[cell].into()), ("given".into(), true.into())]);
            }
            if rules.region_of(cell) != Some(box_of(None, size, cell)) {
                fields.insert("region".into(), rules.region_of(cell).into());
            }
        }
    }

    fn add_constraint(&mut self, constraint: &Constraint) -> Result<(), Error> {
        let (spec, cells) = (constraint.kind.spec(), &constraint.cells);
        if constraint.kind == Kind::Candidates {
            for &cell in cells {
                let known = self.cells[cell].get("givenPencilMarks").and_then(Json::as_array);
                let is_known = |digit: &&usize| known.is_none_or(|known| known.contains(&(**digit).into()));
                let marks: Vec<_> = constraint.values.iter().filter(is_known).collect();
                if marks.is_empty() {
                    return Err(lacking("a cell without candidates"));
                }
                self.cells[cell].insert("givenPencilMarks".into(), json!(marks));
            }
            return Ok(());
        }
        if spec.f_puzzles.is_empty() {
            return Err(lacking(&format!("a {}", spec.name)));
        }
        let (names, (down, right)) = (self.names(cells), constraint.direction(&self.rules.layout));
        let outside = self.name(cells[0], (-down, -right));
        let mut entries = match spec.form {
            Form::Line => vec![json!({"lines": [names]})],
            Form::Arrow if !constraint.partners.is_sorted() => {
                return Err(lacking("an arrow whose number is read backwards"));
            }
            Form::Arrow => {
                let line = [self.names(&[constraint.arrow_start(&self.rules.layout)]), names].concat();
                vec![json!({"lines": [line], "cells": self.names(&constraint.partners)})]
            }
            Form::Side => vec![json!({"cell": outside})],
            Form::Diagonal => {
                let direction = DIRECTIONS.iter().find(|(_, step)| *step == (down, right)).map(|(name, _)| name);
                vec![json!({"cell": outside, "cells": names, "direction": direction})]
            }
            Form::Each if is_built_in(spec.f_puzzles) => names.iter().map(|name| json!({"cell": name})).collect(),
            Form::Clone => vec![json!({"cells": names, "cloneCells": self.names(&constraint.partners)})],
            Form::Corner => vec![json!({"cells": names, "values": constraint.values})],
            Form::Area | Form::Distinct | Form::Pair | Form::Each => vec![json!({"cells": names})],
        };
        match (spec.look, constraint.value()) {
            (Look::Letter(letter), _) => entries[0]["value"] = letter.into(),
            (_, Some(value)) if spec.form != Form::Corner => entries[0]["value"] = value.to_string().into(),
            _ => {}
        }
        entries.into_iter().for_each(|entry| self.push(spec.f_puzzles, entry));
        if !is_built_in(spec.f_puzzles) {
            self.add_drawing(constraint, &outside);
        }
        Ok(())
    }

    fn add_drawing(&mut self, constraint: &Constraint, outside: &str) {
        let (spec, names) = (constraint.kind.spec(), self.names(&constraint.cells));
        let shape = |cells: &[String], fill: u32, outline: u32, size: f64| json!({"cells": cells, "baseC": hex(fill), "outlineC": hex(outline), "fontC": "#000000", "width": size, "height": size});
        let line = |pen: Pen| {
            ("line", json!({"lines": [names], "outlineC": hex(pen.color), "width": f64::from(pen.width) / 50.0}))
        };
        let drawings = match spec.look {
            Look::Stroke(pen, false) => vec![line(pen)],
            Look::Stroke(pen, true) => vec![
                line(pen),
                ("circle", shape(&names[(names.len() - 1) / 2..=names.len() / 2], pen.color, pen.color, 0.4)),
            ],
            Look::Bulb(pen, _) => vec![line(pen), ("circle", shape(&names[..1], 0xffffff, pen.color, 0.75))],
            Look::Outside(frame) => {
                let mut clue = shape(&[outside.into()], 0xffffff, 0, 0.8);
                clue["value"] = constraint.value().unwrap_or(0).to_string().into();
                vec![(if frame == Frame::Circle { "circle" } else { "rectangle" }, clue)]
            }
            Look::Tint(color, _) => {
                constraint.cells.iter().for_each(|&cell| drop(self.cells[cell].insert("c".into(), hex(color).into())));
                Vec::new()
            }
            _ => Vec::new(),
        };
        for (key, mut drawing) in drawings {
            drawing["fromConstraint"] = spec.name.into();
            self.push(key, drawing);
        }
    }
}
