//! Lines, shapes and text, for any format to render. Units are points, y runs down the page, and a colour is `0xRRGGBB`.

pub(crate) type Point = (f32, f32);

pub(crate) const BLACK: u32 = 0x000000;
pub(crate) const WHITE: u32 = 0xffffff;

/// The height of figures and capitals, in ems.
pub(crate) const FIGURE_HEIGHT: f32 = 0.72;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    /// The share of a text's width that lies left of its anchor.
    #[cfg(feature = "pdf")]
    pub fn share(self) -> f32 {
        self as u8 as f32 / 2.0
    }
}

/// How a line ends, and whether it has gaps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LineStyle {
    Square,
    Round,
    /// Dashes and gaps of this length.
    Dashed(f32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Face {
    Regular,
    Bold,
    /// Bold, in the font that was chosen for headings if there is one.
    Heading,
}

pub(crate) enum PageMark {
    /// A filled rectangle, whose corners are rounded by `radius`. It may have an outline of some colour and width.
    Panel { corner: Point, extent: Point, radius: f32, fill: u32, outline: Option<(u32, f32)> },
    /// Filled polygons, which may have an outline of some colour and width.
    Polygons { polygons: Vec<Vec<Point>>, fill: u32, outline: Option<(u32, f32)> },
    /// Lines, each through some points.
    Lines { lines: Vec<Vec<Point>>, width: f32, color: u32, style: LineStyle },
    /// Text whose baseline passes through `at`.
    Text { at: Point, text: String, size: f32, face: Face, color: u32, align: Align },
}

impl PageMark {
    /// The mark at `scale` times its size, and then moved by `offset`.
    pub fn placed(mut self, scale: f32, offset: Point) -> Self {
        let place = |point: &mut Point| *point = (offset.0 + scale * point.0, offset.1 + scale * point.1);
        match &mut self {
            Self::Panel { corner, extent, radius, outline, .. } => {
                place(corner);
                [&mut extent.0, &mut extent.1, radius].into_iter().for_each(|length| *length *= scale);
                outline.iter_mut().for_each(|(_, width)| *width *= scale);
            }
            Self::Polygons { polygons, outline, .. } => {
                polygons.iter_mut().flatten().for_each(place);
                outline.iter_mut().for_each(|(_, width)| *width *= scale);
            }
            Self::Lines { lines, width, .. } => {
                lines.iter_mut().flatten().for_each(place);
                *width *= scale;
            }
            Self::Text { at, size, .. } => {
                place(at);
                *size *= scale;
            }
        }
        self
    }
}

pub(crate) fn text(at: Point, text: impl Into<String>, size: f32, face: Face, align: Align) -> PageMark {
    PageMark::Text { at, text: text.into(), size, face, color: BLACK, align }
}

pub(crate) fn lines(lines: Vec<Vec<Point>>, width: f32, color: u32) -> PageMark {
    PageMark::Lines { lines, width, color, style: LineStyle::Square }
}

/// Sets text with the widths of the fonts that a format has.
#[derive(Clone, Copy)]
pub(crate) struct Measure<'a>(pub &'a dyn Fn(&str, Face) -> f32);

impl Measure<'_> {
    /// Text that is set smaller if it would be wider than `room`.
    pub fn fitted(self, at: Point, words: &str, size: f32, room: f32, face: Face) -> PageMark {
        text(at, words, size.min(room / self.0(words, face).max(0.01)), face, Align::Left)
    }

    /// Paragraphs as lines that are no wider than `room`.
    pub fn wrapped(self, paragraphs: &[String], size: f32, room: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in paragraphs {
            let first = lines.len();
            for word in paragraph.split(' ') {
                match lines[first..].last_mut() {
                    Some(line) if size * self.0(&format!("{line} {word}"), Face::Regular) <= room => {
                        *line += &format!(" {word}")
                    }
                    _ => lines.push(word.into()),
                }
            }
        }
        lines
    }
}
