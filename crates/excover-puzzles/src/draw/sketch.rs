//! A mosaic as marks for a page, before they are written as SVG or PDF.

use excover::internal::printable;

use super::{Mosaic, Tiling, solid, tiles};
use crate::page::marks::{Align, Face, LineStyle, PageMark, Point};

pub(super) const INK: u32 = 0x22252a;
/// The gap between sketches that are set side by side.
const GAP: f32 = 20.0;

/// Marks that lie between the origin and `size`.
#[derive(Default)]
pub(crate) struct Sketch {
    pub marks: Vec<PageMark>,
    pub size: Point,
}

impl Sketch {
    /// The sketches in rows of so many `columns`, each in the middle of a space of the largest one's size.
    pub fn in_rows(sketches: Vec<Self>, columns: usize) -> Self {
        let largest =
            sketches.iter().fold((0f32, 0f32), |most, each| (most.0.max(each.size.0), most.1.max(each.size.1)));
        let mut whole = Self::default();
        for (index, sketch) in sketches.into_iter().enumerate() {
            let (left, top) =
                ((largest.0 + GAP) * (index % columns) as f32, (largest.1 + GAP) * (index / columns) as f32);
            let corner = (left + (largest.0 - sketch.size.0) / 2.0, top + (largest.1 - sketch.size.1) / 2.0);
            whole.add(sketch, 1.0, corner);
            whole.size = (whole.size.0.max(left + largest.0), top + largest.1);
        }
        whole
    }

    /// Adds another sketch at `scale` times its size, with its top left at `corner`.
    pub fn add(&mut self, other: Self, scale: f32, corner: Point) {
        self.size =
            (self.size.0.max(corner.0 + scale * other.size.0), self.size.1.max(corner.1 + scale * other.size.1));
        self.marks.extend(other.marks.into_iter().map(|mark| mark.placed(scale, corner)));
    }

    /// Makes room for these points.
    pub(super) fn include(&mut self, points: &[Point]) {
        self.size = points.iter().fold(self.size, |(width, height), &(x, y)| (width.max(x), height.max(y)));
    }

    pub(super) fn lines(&mut self, lines: Vec<Vec<Point>>, width: f32) {
        self.marks.push(PageMark::Lines { lines, width, color: INK, style: LineStyle::Round });
    }

    pub(super) fn circle(&mut self, (x, y): Point, radius: f32, fill: u32) {
        let (corner, extent) = ((x - radius, y - radius), (2.0 * radius, 2.0 * radius));
        self.marks.push(PageMark::Panel { corner, extent, radius, fill, outline: Some((INK, 1.0)) });
    }

    /// Writes text around a centre.
    pub(super) fn text(&mut self, (x, y): Point, size: f32, color: u32, text: &str) {
        let (at, text) = ((x, y + 0.36 * size), printable(text).into());
        self.marks.push(PageMark::Text { at, text, size, face: Face::Regular, color, align: Align::Center });
    }
}

impl Mosaic {
    pub(crate) fn sketch(&self) -> Sketch {
        match self.tiling {
            Tiling::Rhombic | Tiling::TetraOcta => solid::sketch(self),
            _ => tiles::sketch(self),
        }
    }
}
