//! Pictures of boards and pieces: characters in rows and layers.
//!
//! A row ends at a line break or `/`, and a layer at an empty line or `|`. A `.` is no cell. Between hexagons and
//! around triangles a space is the same. Among squares a space could be a gap or mere layout, so it is only accepted
//! where that makes no difference or is plain to see.

use super::SpecError;
use super::grid::{Cell, Lattice};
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
    Fixed,
}

pub(super) struct Picture {
    pub marks: Vec<PictureMark>,
    /// Whether hexagons, or triangles that point up, are where row and column add up to an odd number.
    pub odd: bool,
}

struct PictureRow<'a> {
    layer: usize,
    number: usize,
    offset: usize,
    text: &'a str,
}

/// A byte of the picture, and what is wrong there.
type Fault = (usize, String);

impl Picture {
    /// Reads the picture that `keys` lead to.
    pub fn read(text: &str, lattice: Lattice, role: Role, keys: &[&str]) -> Result<Self, SpecError> {
        let picture = marks(text, lattice, role).and_then(|marks| Self::checked(marks, lattice, role));
        picture.map_err(|(offset, message)| SpecError::in_picture(keys, offset, message))
    }

    /// The picture of a full box. For hexagons and triangles it is a rhombus that leans to the left.
    pub fn full([layers, rows, columns]: [usize; 3], lattice: Lattice) -> Self {
        let odd = lattice == Lattice::Triangular;
        let columns = if odd { 2 * columns } else { columns };
        let mark = |index: usize| {
            let (layer, row, column) = (index / columns / rows, index / columns % rows, index % columns);
            let place = match lattice {
                Lattice::Square | Lattice::Cubic => [layer, row, column],
                Lattice::Hexagonal => [0, row, row + 2 * column],
                Lattice::Triangular => [0, row, row + column],
            };
            PictureMark { sign: '#', place, cell: lattice.cell(place, odd), offset: 0 }
        };
        Self { marks: (0..layers * rows * columns).map(mark).collect(), odd }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.marks.iter().map(|mark| mark.cell).collect()
    }

    /// The picture of the marks, if their characters suit the role and their places suit the lattice.
    fn checked(mut marks: Vec<PictureMark>, lattice: Lattice, role: Role) -> Result<Self, Fault> {
        let triangles = lattice == Lattice::Triangular;
        let allowed = |sign: char| match sign {
            '#' => true,
            '?' => role != Role::Piece,
            '^' | 'v' if triangles => true,
            _ => role == Role::Fixed && sign.is_alphanumeric(),
        };
        if let Some(mark) = marks.iter().find(|mark| !allowed(mark.sign)) {
            let cell = if triangles { "`^` and `v` are cells" } else { "`#` is a cell" };
            let more = match (role, mark.sign) {
                (_, '^' | 'v') => "; for triangles, set grid = \"triangular\"",
                (Role::Board, _) => ", `?` one that may stay empty",
                (Role::Fixed, _) => ", a letter or digit one with a piece on it",
                (Role::Piece, _) => "",
            };
            return Err((mark.offset, format!("`{}` can't be in this picture: `.` is a gap, {cell}{more}", mark.sign)));
        }
        if !lattice.is_orthogonal() {
            if let Some(mark) = marks.iter().find(|mark| mark.place[0] > 0) {
                return Err((mark.offset, "this starts a second layer, and only cubes have layers".into()));
            }
            let indent = marks.iter().map(|mark| mark.place[2]).min().unwrap_or(0);
            marks.iter_mut().for_each(|mark| mark.place[2] -= indent);
        }
        let extent = [0, 1, 2].map(|axis| marks.iter().map(|mark| mark.place[axis] + 1).max().unwrap_or(0));
        if extent.into_iter().fold(1, usize::saturating_mul) > MAX_PLACES {
            return Err((0, format!("a picture has at most {MAX_PLACES} places, gaps included")));
        }
        let odd = parity(&marks, lattice)?;
        marks.iter_mut().for_each(|mark| mark.cell = lattice.cell(mark.place, odd));
        Ok(Self { marks, odd })
    }
}

/// The value of [`Picture::odd`], on which all marks must agree.
fn parity(marks: &[PictureMark], lattice: Lattice) -> Result<bool, Fault> {
    let mut votes = marks.iter().filter_map(|mark| {
        let odd = (mark.place[1] + mark.place[2]) % 2 == 1;
        match (lattice, mark.sign) {
            (Lattice::Hexagonal, _) | (Lattice::Triangular, '^') => Some((mark, odd)),
            (Lattice::Triangular, 'v') => Some((mark, !odd)),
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

fn rows(text: &str) -> Result<Vec<PictureRow<'_>>, Fault> {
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

/// The marks of a text. Their cells are filled in later, once [`Picture::odd`] is known.
fn marks(text: &str, lattice: Lattice, role: Role) -> Result<Vec<PictureMark>, Fault> {
    let mut rows = rows(text)?;
    if (lattice, role) == (Lattice::Cubic, Role::Fixed) {
        rows = unfolded(&rows).unwrap_or(rows);
    }
    let width = |row: &PictureRow| row.text.chars().filter(|sign| !sign.is_whitespace()).count();
    // Where dots draw the gaps and fill up every row, spaces can only be layout.
    let first_width = rows.first().map(width);
    let layout =
        lattice.is_orthogonal() && text.contains('.') && rows.iter().all(|row| Some(width(row)) == first_width);
    let indent = rows.iter().map(|row| row.text.chars().take_while(|sign| sign.is_whitespace()).count()).min();
    let mut marks = Vec::new();
    for row in &rows {
        let signs = row.text.char_indices().skip(indent.unwrap_or(0));
        for (column, (byte, sign)) in signs.filter(|(_, sign)| !(layout && sign.is_whitespace())).enumerate() {
            let offset = row.offset + byte;
            match sign {
                '.' => {}
                ' ' if !lattice.is_orthogonal() => {}
                _ if sign.is_whitespace() => {
                    let hint = if lattice.is_orthogonal() { "; for hexagons, set grid = \"hexagonal\"" } else { "" };
                    let message = format!("this white space may be a gap or mere layout: draw a gap with `.`{hint}");
                    return Err((offset, message));
                }
                _ => marks.push(PictureMark { sign, place: [row.layer, row.number, column], cell: [0; 3], offset }),
            }
        }
    }
    Ok(marks)
}
