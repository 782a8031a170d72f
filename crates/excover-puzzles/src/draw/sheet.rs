//! SVG documents: one picture, or a numbered sheet of them.

use std::fmt::Write;

use excover::internal::printable;

use super::{Chart, Drawing, graph};

pub(super) const INK: &str = "#22252a";
const MARGIN: f64 = 16.0;
/// The height of the number below each of several drawings.
const CAPTION: f64 = 20.0;

/// The SVG markup of one drawing, which lies between the origin and `size`.
#[derive(Clone, Debug)]
pub(super) struct Figure {
    pub markup: String,
    pub size: [f64; 2],
}

/// Drawings side by side in one SVG document.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    figures: Vec<Figure>,
}

impl Sheet {
    /// An empty sheet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a drawing.
    pub fn add(&mut self, drawing: &Drawing) {
        self.figures.push(match drawing {
            Drawing::Mosaic(mosaic) => mosaic.figure(),
            Drawing::Graph(graph) => graph::figure(graph),
        });
    }

    /// Adds a chart.
    pub fn add_chart(&mut self, chart: &Chart) {
        self.figures.push(chart.figure());
    }

    /// The document. Several drawings are numbered, in rows that make the sheet about square.
    pub fn svg(&self) -> String {
        let count = self.figures.len();
        let caption = if count > 1 { CAPTION } else { 0.0 };
        let largest = |axis: usize| self.figures.iter().map(|figure| figure.size[axis]).fold(0.0, f64::max).ceil();
        let (across, down) = (largest(0) + MARGIN, largest(1) + MARGIN + caption);
        let columns = ((count as f64 * down / across).sqrt().ceil() as usize).clamp(1, count.max(1));
        let (width, height) = (MARGIN + across * columns as f64, MARGIN + down * count.div_ceil(columns) as f64);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"sans-serif\" text-anchor=\"middle\" \
             stroke-linejoin=\"round\" stroke-linecap=\"round\" fill=\"{INK}\">\n<title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n",
            if count == 1 { "A solution".into() } else { format!("{count} solutions") }
        );
        for (index, figure) in self.figures.iter().enumerate() {
            let (x, y) = (MARGIN + across * (index % columns) as f64, MARGIN + down * (index / columns) as f64);
            let _ = write!(svg, "<g transform=\"translate({x} {y})\">\n{}", figure.markup);
            if count > 1 {
                write_text(&mut svg, [figure.size[0] / 2.0, figure.size[1] + 14.0], 12.0, &(index + 1).to_string());
            }
            svg += "</g>\n";
        }
        svg + "</svg>\n"
    }
}

/// Text as character data. XML has no way to write control characters, so they become spaces.
pub(crate) fn escape(text: &str) -> String {
    let text = text.replace(|mark: char| mark.is_control() || matches!(mark, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Writes text around a centre. The text is escaped, so it can't add markup.
pub(super) fn write_text(markup: &mut String, [x, y]: [f64; 2], size: f64, text: &str) {
    let text = escape(&printable(text));
    let _ = writeln!(markup, "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{size:.0}\">{text}</text>", y + 0.36 * size);
}

impl super::Mosaic {
    fn figure(&self) -> Figure {
        let (sketch, mut markup) = (self.sketch(), String::new());
        crate::page::svg::write_marks(&mut markup, &sketch.marks);
        Figure { markup, size: [sketch.size.0.into(), sketch.size.1.into()] }
    }

    /// The SVG document of its [`Drawing`]. A program that draws only mosaics then links no code for graphs.
    pub fn svg(&self) -> String {
        Sheet { figures: vec![self.figure()] }.svg()
    }
}
