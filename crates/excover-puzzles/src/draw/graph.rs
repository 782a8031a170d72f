//! Graphs as text and as SVG.

use std::f64::consts::TAU;
use std::fmt::Write;

use excover::internal::printable;

use super::sheet::{Figure, INK, write_text};
use super::{Graph, Paint};
use crate::page::svg;

/// The picked edges, one a line, as an edge list.
pub(super) fn text(graph: &Graph) -> String {
    let mut text = String::new();
    for (edge, note) in &graph.picked {
        let [from, to] = graph.edges[*edge].map(|vertex| match printable(&graph.vertices[vertex]) {
            name if name.contains(char::is_whitespace) => format!("\"{name}\"").into(),
            name => name,
        });
        let _ = writeln!(text, "{from} {to}{}{}", if note.is_empty() { "" } else { " " }, printable(note));
    }
    text
}

/// The vertices on a circle, with every edge in grey and the picked edges in colour.
pub(super) fn figure(graph: &Graph) -> Figure {
    let count = graph.vertices.len() as f64;
    let longest = graph.vertices.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let dot = (4.0 * longest as f64 + 6.0).max(14.0);
    let radius = (3.4 * dot * count / TAU).max(3.0 * dot);
    let place = |vertex: usize| {
        let (sine, cosine) = (TAU * vertex as f64 / count).sin_cos();
        [dot + radius * (1.0 + sine), dot + radius * (1.0 - cosine)]
    };
    let line = |edge: &[usize; 2]| {
        edge.iter().map(|&vertex| place(vertex).map(|coordinate| coordinate as f32).into()).collect()
    };
    let path = svg::path(&graph.edges.iter().map(line).collect::<Vec<_>>(), "");
    let mut markup = format!("<path d=\"{path}\" fill=\"none\" stroke=\"#b8bcc2\"/>\n");
    let mut paints = vec![Paint::LIGHT; graph.vertices.len()];
    for (index, &(edge, _)) in graph.picked.iter().enumerate() {
        let path = svg::path(&[line(&graph.edges[edge])], "");
        let _ = writeln!(markup, "<path d=\"{path}\" stroke=\"{}\" stroke-width=\"5\"/>", Paint::nth(index).hex(0.85));
        graph.edges[edge].iter().for_each(|&vertex| paints[vertex] = Paint::nth(index));
    }
    for (vertex, name) in graph.vertices.iter().enumerate() {
        let ([x, y], fill) = (place(vertex), paints[vertex].hex(1.0));
        let _ = writeln!(markup, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{dot}\" fill=\"{fill}\" stroke=\"{INK}\"/>");
        write_text(&mut markup, [x, y], 13.0, name);
    }
    Figure { markup, size: [2.0 * (dot + radius); 2] }
}
