//! Marks as SVG.

use std::fmt::Write;

use super::marks::{Align, Face, LineStyle, PageMark, Point};
use crate::draw::escape;

/// A picture of some marks, on white if it `has_paper`.
pub(super) fn render((width, height): Point, has_paper: bool, marks: &[PageMark]) -> String {
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}pt\" height=\"{height:.0}pt\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n"
    );
    if has_paper {
        svg += "<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n";
    }
    for mark in marks {
        // Writing to a string can't fail.
        let _ = match mark {
            PageMark::Panel { corner: (x, y), extent: (width, height), radius, fill, outline } => {
                let outline =
                    outline.map(|(color, width)| format!(r##" stroke="#{color:06x}" stroke-width="{width:.2}""##));
                let place =
                    format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" rx="{radius:.2}""#);
                writeln!(svg, r##"<rect {place} fill="#{fill:06x}"{}/>"##, outline.unwrap_or_default())
            }
            PageMark::Lines { lines, width, color, style } => {
                let step =
                    |(index, (x, y)): (usize, &Point)| format!("{}{x:.2} {y:.2}", if index == 0 { 'M' } else { 'L' });
                let path: String = lines.iter().flat_map(|line| line.iter().enumerate().map(step)).collect();
                let style = match style {
                    LineStyle::Square => r#"stroke-linecap="square""#.into(),
                    LineStyle::Round => r#"stroke-linecap="round" stroke-linejoin="round""#.into(),
                    LineStyle::Dashed(dash) => format!(r#"stroke-dasharray="{dash:.2}" stroke-linejoin="round""#),
                };
                writeln!(
                    svg,
                    r##"<path d="{path}" fill="none" stroke="#{color:06x}" stroke-width="{width:.2}" {style}/>"##
                )
            }
            PageMark::Text { at: (x, y), text, size, face, color, align } => {
                let anchor = match align {
                    Align::Left => "start",
                    Align::Center => "middle",
                    Align::Right => "end",
                };
                let (weight, text) = (if *face == Face::Regular { "normal" } else { "bold" }, escape(text));
                let style = format!(
                    r##"font-size="{size:.2}" font-weight="{weight}" text-anchor="{anchor}" fill="#{color:06x}""##
                );
                writeln!(svg, r#"<text x="{x:.2}" y="{y:.2}" {style}>{text}</text>"#)
            }
        };
    }
    svg + "</svg>\n"
}
