//! Pictures of boards and pieces: characters in rows and layers.
//!
//! A row ends at a line break or `/`, and a layer at an empty line or `|`. A `.` is no cell. Between hexagons and
//! around triangles a space is the same. Among squares a space could be a gap or mere layout, so it is only accepted
//! where that makes no difference or is plain to see.

use super::SpecError;
use super::grid::{Cell, Color, Lattice};
use crate::draw::BETWEEN_LAYERS;

/// The most places in the box around a picture, gaps included.
const MAX_PLACES: usize = 4_000_000;

/// A character of a picture other than a gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct PictureMark {
    pub sign: char,
    /// Layer, row and column, from 0.
    pub place: [usize; 3],
    pub cell: Cell,
    /// The position of the character in the text, in bytes.
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Board,
    Piece,
    /// Letters on the cells of another picture.
    Letters,
}

pub(super) struct Picture {
    pub marks: Vec<PictureMark>,
    /// Whether hexagons, or triangles that point up, are where row and column add up to an odd number.
    pub odd: bool,
    /// The numbers of layers, rows and columns, those with only gaps included.
    pub sides: [usize; 3],
}

pub(super) struct PictureRow<'a> {
    pub layer: usize,
    pub number: usize,
    pub offset: usize,
    pub text: &'a str,
}

/// A byte of the picture, and what is wrong there.
type Fault = (usize, String);

impl Picture {
    /// Reads the picture that `keys` lead to.
    pub fn read(text: &str, lattice: Lattice, role: Role, keys: &[&str]) -> Result<Self, SpecError> {
        let picture = marks(text, lattice, role).and_then(|(marks, sides)| Self::checked(marks, sides, lattice, role));
        picture.map_err(|(offset, message)| SpecError::in_picture(keys, offset, message))
    }

    /// The picture of a full box. For hexagons, triangles and prisms it is a rhombus that leans to the left.
    pub fn full(sides: [usize; 3], lattice: Lattice) -> Self {
        let odd = lattice.has_triangles();
        let mut sides = sides.map(|side| side * lattice.geometry().box_unit.0);
        sides[2] *= 1 + usize::from(odd);
        let [layers, rows, columns] = sides;
        let mark = |index: usize| {
            let (layer, row, column) = (index / columns / rows, index / columns % rows, index % columns);
            let place = match lattice {
                Lattice::Hexagonal => [layer, row, row + 2 * column],
                Lattice::Triangular | Lattice::Prisms => [layer, row, row + column],
                _ => [layer, row, column],
            };
            PictureMark { sign: '#', place, cell: lattice.cell(place, odd), offset: 0 }
        };
        let marks = (0..layers * rows * columns).map(mark).filter(|mark| lattice.contains(mark.cell)).collect();
        Self { marks, odd, sides }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.marks.iter().map(|mark| mark.cell).collect()
    }

    /// The picture of the marks, if their characters suit the role and their places suit the lattice.
    fn checked(mut marks: Vec<PictureMark>, sides: [usize; 3], lattice: Lattice, role: Role) -> Result<Self, Fault> {
        let triangles = lattice.has_triangles();
        let allowed = |sign: char| match sign {
            '#' => true,
            '?' => role != Role::Piece,
            '^' | 'v' if triangles => true,
            _ => role == Role::Letters && sign.is_alphanumeric(),
        };
        if let Some(mark) = marks.iter().find(|mark| !allowed(mark.sign)) {
            let cell = if triangles { "`^` and `v` are cells" } else { "`#` is a cell" };
            let more = match (role, mark.sign) {
                (_, '^' | 'v') => "; for triangles, set grid = \"triangular\"",
                (Role::Board, _) => ", `?` one that may stay empty",
                (Role::Letters, _) => ", a letter or digit one with a piece or a colour on it",
                (Role::Piece, _) => "",
            };
            return Err((mark.offset, format!("`{}` can't be in this picture: `.` is a gap, {cell}{more}", mark.sign)));
        }
        if lattice.is_flat() && lattice.is_staggered() {
            if let Some(mark) = marks.iter().find(|mark| mark.place[0] > 0) {
                return Err((
                    mark.offset,
                    "this starts a second layer, and hexagons and triangles have only one".into(),
                ));
            }
            let indent = marks.iter().map(|mark| mark.place[2]).min().unwrap_or(0);
            marks.iter_mut().for_each(|mark| mark.place[2] -= indent);
        }
        check_size(&marks.iter().map(|mark| mark.place).collect::<Vec<_>>()).map_err(|message| (0, message))?;
        let odd = parity(&marks, lattice)?;
        marks.iter_mut().for_each(|mark| mark.cell = lattice.cell(mark.place, odd));
        if let Some(mark) = marks.iter().find(|mark| !lattice.contains(mark.cell)) {
            return Err((mark.offset, "this is off the grid, which has no cell at this place of a block".into()));
        }
        Ok(Self { marks, odd, sides })
    }

    /// Reads a picture that puts letters on the cells at these `places`, which are ascending. Returns each letter with
    /// the index of its cell. `whole` is the word for what the cells make up.
    pub fn letters(
        text: &str,
        lattice: Lattice,
        places: &[[usize; 3]],
        whole: &str,
        keys: &[&str],
    ) -> Result<Vec<(usize, PictureMark)>, SpecError> {
        let picture = Self::read(text, lattice, Role::Letters, keys)?;
        // Rows of hexagons and triangles are indented, so a part of the picture would not say where it lies.
        if lattice.is_flat() && lattice.is_staggered() && !picture.marks.iter().map(|mark| &mark.place).eq(places) {
            return Err(SpecError::new(
                keys,
                format_args!("draw the whole {whole} here, with letters on some of its cells"),
            ));
        }
        let mut letters = Vec::new();
        for mark in picture.marks {
            let Ok(index) = places.binary_search(&mark.place) else {
                return Err(SpecError::in_picture(
                    keys,
                    mark.offset,
                    format!("this `{}` is outside the {whole}", mark.sign),
                ));
            };
            if is_letter(mark.sign, lattice) {
                letters.push((index, mark));
            }
        }
        Ok(letters)
    }

    pub fn places(&self) -> Vec<[usize; 3]> {
        self.marks.iter().map(|mark| mark.place).collect()
    }

    /// The colour of each cell, from a picture of the colours if there is one.
    pub fn colors(
        &self,
        text: Option<&str>,
        lattice: Lattice,
        whole: &str,
        keys: &[&str],
    ) -> Result<Vec<Color>, SpecError> {
        let mut colors = vec![None; self.marks.len()];
        if let Some(text) = text {
            for (index, mark) in Self::letters(text, lattice, &self.places(), whole, keys)? {
                colors[index] = Some(mark.sign);
            }
        }
        Ok(colors)
    }
}

/// Refuses a picture whose cells are too far apart.
pub(super) fn check_size(places: &[[usize; 3]]) -> Result<(), String> {
    let extent = [0, 1, 2].map(|axis| places.iter().map(|place| place[axis] + 1).max().unwrap_or(0));
    if extent.into_iter().fold(1, usize::saturating_mul) > MAX_PLACES {
        return Err(format!("a picture has at most {MAX_PLACES} places, gaps included"));
    }
    Ok(())
}

/// Whether a picture may have this sign for a piece or a colour.
pub(super) fn is_letter(sign: char, lattice: Lattice) -> bool {
    sign.is_alphanumeric() && !(sign == 'v' && lattice.has_triangles())
}

/// The picture with these signs at their places, and a `.` in each gap before one.
pub(super) fn write(signs: impl Iterator<Item = ([usize; 3], char)>) -> String {
    let mut signs: Vec<_> = signs.collect();
    signs.sort_unstable();
    let (mut text, mut at) = (String::new(), [0; 3]);
    for (place, sign) in signs {
        while at[..2] < place[..2] {
            text += if at[2] == 0 { ".\n" } else { "\n" };
            if at[0] < place[0] {
                text.push('\n');
                at = [at[0] + 1, 0, 0];
            } else {
                at = [at[0], at[1] + 1, 0];
            }
        }
        text.extend(std::iter::repeat_n('.', place[2] - at[2]).chain([sign]));
        at[2] = place[2] + 1;
    }
    text + "\n"
}

/// The value of [`Picture::odd`], on which all marks must agree.
fn parity(marks: &[PictureMark], lattice: Lattice) -> Result<bool, Fault> {
    let mut votes = marks.iter().filter_map(|mark| {
        let odd = (mark.place[1] + mark.place[2]) % 2 == 1;
        match (lattice, mark.sign) {
            (Lattice::Hexagonal, _) | (Lattice::Triangular | Lattice::Prisms, '^') => Some((mark, odd)),
            (Lattice::Triangular | Lattice::Prisms, 'v') => Some((mark, !odd)),
            _ => None,
        }
    });
    let odd = votes.next().is_some_and(|(_, odd)| odd);
    let rule = match lattice {
        Lattice::Hexagonal => "hexagons have a space between them, and each row is shifted by one from the last",
        _ => "`^` and `v` take turns, along a row and down a column",
    };
    votes
        .find(|vote| vote.1 != odd)
        .map_or(Ok(odd), |(mark, _)| Err((mark.offset, format!("this is off the grid: {rule}"))))
}

pub(super) fn rows(text: &str) -> Result<Vec<PictureRow<'_>>, Fault> {
    let mut rows: Vec<PictureRow> = Vec::new();
    let (mut offset, mut before, mut new_layer) = (0, None, false);
    for part in text.split_inclusive(['\n', '/', '|']) {
        let end = part.chars().next_back().filter(|end| matches!(end, '\n' | '/' | '|'));
        let text = part[..part.len() - usize::from(end.is_some())].trim_end();
        if !text.is_empty() {
            let (layer, number) = match rows.last() {
                None => (0, 0),
                Some(last) if new_layer => (last.layer + 1, 0),
                Some(last) => (last.layer, last.number + 1),
            };
            rows.push(PictureRow { layer, number, offset, text });
            new_layer = false;
        } else if end == Some('/') || end == Some('|') && before == end {
            let message = "nothing stands before this; draw an empty row or layer with `.`";
            return Err((offset + part.len() - 1, message.into()));
        }
        new_layer |= end == Some('|') || text.is_empty() && before == Some('\n');
        offset += part.len();
        before = end;
    }
    Ok(rows)
}

/// Cuts rows into their layers, if they have layers side by side, as a solution is drawn.
fn unfolded<'a>(rows: &[PictureRow<'a>]) -> Option<Vec<PictureRow<'a>>> {
    let first = rows.first()?.text.trim_start();
    let (layers, width) = (first.split(BETWEEN_LAYERS).count(), first.split_once(BETWEEN_LAYERS)?.0.chars().count());
    let mut unfolded = Vec::new();
    for row in rows {
        let parts = row.text.trim_start().split(BETWEEN_LAYERS);
        let is_even = |part: &str| part.chars().count() == width && !part.contains(char::is_whitespace);
        if row.layer > 0 || parts.clone().count() != layers || !parts.clone().all(is_even) {
            return None;
        }
        for (layer, text) in parts.enumerate() {
            let offset = row.offset + text.as_ptr().addr() - row.text.as_ptr().addr();
            unfolded.push(PictureRow { layer, number: row.number, offset, text });
        }
    }
    Some(unfolded)
}

/// The marks of a text, and its sides. Their cells are filled in later, once [`Picture::odd`] is known.
fn marks(text: &str, lattice: Lattice, role: Role) -> Result<(Vec<PictureMark>, [usize; 3]), Fault> {
    let mut rows = rows(text)?;
    if !lattice.is_flat() && role == Role::Letters {
        rows = unfolded(&rows).unwrap_or(rows);
    }
    let width = |row: &PictureRow| row.text.chars().filter(|sign| !sign.is_whitespace()).count();
    // Where dots draw the gaps and fill up every row, spaces can only be layout.
    let first_width = rows.first().map(width);
    let layout =
        !lattice.is_staggered() && text.contains('.') && rows.iter().all(|row| Some(width(row)) == first_width);
    let indent = rows.iter().map(|row| row.text.chars().take_while(|sign| sign.is_whitespace()).count()).min();
    let (mut marks, mut sides) = (Vec::new(), [0; 3]);
    for row in &rows {
        let signs = row.text.char_indices().skip(indent.unwrap_or(0));
        for (column, (byte, sign)) in signs.filter(|(_, sign)| !(layout && sign.is_whitespace())).enumerate() {
            let (offset, place) = (row.offset + byte, [row.layer, row.number, column]);
            sides = [0, 1, 2].map(|axis| sides[axis].max(place[axis] + 1));
            match sign {
                '.' => {}
                ' ' if lattice.is_staggered() => {}
                _ if sign.is_whitespace() => {
                    let hint = if matches!(lattice, Lattice::Square | Lattice::Cubic) {
                        "; for hexagons, set grid = \"hexagonal\""
                    } else {
                        ""
                    };
                    let message = format!("this white space may be a gap or mere layout: draw a gap with `.`{hint}");
                    return Err((offset, message));
                }
                _ => marks.push(PictureMark { sign, place, cell: [0; 3], offset }),
            }
        }
    }
    Ok((marks, sides))
}
