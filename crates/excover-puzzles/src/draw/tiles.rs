//! Mosaics as pictures: flat, as layers side by side, or as slabs of cubes pulled apart.
//!
//! Corners have whole coordinates, so that the edge between two tiles is the same pair of points for both.

use std::collections::{BTreeMap, BTreeSet};

use super::sketch::{INK, Sketch};
use super::{Mosaic, Note, Paint, Tile, Tiling};
use crate::page::marks::{PageMark, Point, WHITE};

type Corner = [usize; 2];

/// The side of a square.
const UNIT: f32 = 32.0;
/// For cubes: a step along a row or a column, the height of a cube, and the gap between two layers.
const STEP: Point = (28.0, 14.0);
const HEIGHT: f32 = 24.0;
const SLAB_GAP: f32 = 8.0;
/// The size of a word on a tile, if the word is short enough to fit.
const WORD_SIZE: f32 = 12.0;

/// A tile's corners, clockwise. Those of a sphere are of the square around it.
fn corners(tiling: Tiling, tile: &Tile) -> Vec<Corner> {
    let [_, y, x] = tile.place;
    match tiling {
        Tiling::Hexagons => {
            [[1, 0], [2, 1], [2, 3], [1, 4], [0, 3], [0, 1]].map(|[dx, dy]| [x + dx, 3 * y + dy]).into()
        }
        Tiling::Triangles { first_up } | Tiling::Prisms { first_up } if first_up == ((x + y) % 2 == 0) => {
            vec![[x + 1, y], [x + 2, y + 1], [x, y + 1]]
        }
        Tiling::Triangles { .. } | Tiling::Prisms { .. } => vec![[x, y], [x + 2, y], [x + 1, y + 1]],
        _ => vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]],
    }
}

pub(super) fn sketch(mosaic: &Mosaic) -> Sketch {
    let [layers, rows, columns] = mosaic.extent();
    let mut slabs = vec![Vec::new(); layers];
    mosaic.tiles.iter().for_each(|tile| slabs[tile.place[0]].push(tile));
    if layers > 1 && mosaic.tiling == Tiling::Squares {
        return exploded(mosaic, slabs, rows, columns);
    }
    let longest = mosaic.tiles.iter().map(|tile| tile.label.chars().count()).max().unwrap_or(0);
    let scale = match mosaic.tiling {
        Tiling::Hexagons => (18.0, 18.0 / 3f32.sqrt()),
        Tiling::Triangles { .. } | Tiling::Prisms { .. } => (22.0, 22.0 * 3f32.sqrt()),
        _ => (UNIT.max(10.0 * longest as f32 + 8.0), UNIT),
    };
    let layer = |(layer, tiles): (usize, Vec<&Tile>)| {
        let shift = if mosaic.tiling == Tiling::Spheres { layer as f32 / 2.0 } else { 0.0 };
        let mut sketch = Sketch::default();
        add_surface(&mut sketch, mosaic, &tiles, &|[x, y]| {
            ((x as f32 + shift) * scale.0, (y as f32 + shift) * scale.1)
        });
        sketch
    };
    let mut layers: Vec<Sketch> = slabs.into_iter().enumerate().map(layer).collect();
    // Layers of one size are lined up with each other.
    let sizes: Vec<Point> = layers.iter().map(|layer| layer.size).collect();
    layers.iter_mut().for_each(|layer| layer.include(&sizes));
    // About twice as many layers go side by side as one below the other.
    let across = (2 * layers.len()).isqrt().max(3);
    Sketch::in_rows(layers, across)
}

/// Draws the layers one above the other. The first is at the top, and no layer hides any of the one below.
fn exploded(mosaic: &Mosaic, slabs: Vec<Vec<&Tile>>, rows: usize, columns: usize) -> Sketch {
    let pitch = (rows + columns) as f32 * STEP.1 + HEIGHT + SLAB_GAP;
    let mut sketch =
        Sketch { marks: Vec::new(), size: ((rows + columns) as f32 * STEP.0, slabs.len() as f32 * pitch - SLAB_GAP) };
    for (layer, mut tiles) in slabs.into_iter().enumerate() {
        let project = |[x, y]: Corner| ((rows + x - y) as f32 * STEP.0, (x + y) as f32 * STEP.1 + layer as f32 * pitch);
        let filled: rustc_hash::FxHashSet<Corner> = tiles.iter().map(|tile| [tile.place[2], tile.place[1]]).collect();
        // Walls are painted from the back, and then all the tops, which nothing hides.
        tiles.sort_by_key(|tile| tile.place[1] + tile.place[2]);
        for tile in &tiles {
            let [_, y, x] = tile.place;
            for (beyond, brightness) in [([x, y + 1], 0.86), ([x + 1, y], 0.7)] {
                if !filled.contains(&beyond) {
                    let (from, to) = (project(beyond), project([x + 1, y + 1]));
                    let polygons = vec![vec![from, to, (to.0, to.1 + HEIGHT), (from.0, from.1 + HEIGHT)]];
                    sketch.marks.push(PageMark::Polygons {
                        polygons,
                        fill: tile.paint.rgb(brightness),
                        outline: Some((INK, 1.0)),
                    });
                }
            }
        }
        add_surface(&mut sketch, mosaic, &tiles, &project);
    }
    sketch
}

/// Adds tiles of one layer: their colours, faint edges within regions, strong ones around them, a label for each region,
/// and the notes.
fn add_surface(sketch: &mut Sketch, mosaic: &Mosaic, tiles: &[&Tile], project: &dyn Fn(Corner) -> Point) {
    let mut regions: BTreeMap<usize, Vec<&Tile>> = BTreeMap::new();
    tiles.iter().for_each(|tile| regions.entry(tile.region).or_default().push(tile));
    let (mut borders, mut writing) = (BTreeSet::new(), Sketch::default());
    for tiles in regions.values() {
        let (paint, label) = (tiles[0].paint, &*tiles[0].label);
        let (mut outline, mut polygons, mut centres) = (BTreeSet::new(), Vec::new(), Vec::new());
        for tile in tiles {
            let corners = corners(mosaic.tiling, tile);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let edge = [from.min(to), from.max(to)];
                if !outline.remove(&edge) {
                    outline.insert(edge);
                }
            }
            let polygon: Vec<Point> = corners.into_iter().map(project).collect();
            sketch.include(&polygon);
            centres.push(mean(&polygon));
            polygons.push(polygon);
        }
        // Spheres have no outline, so each has the label.
        let is_round = mosaic.tiling == Tiling::Spheres;
        if is_round {
            centres.iter().for_each(|&centre| sketch.circle(centre, UNIT / 2.0 - 0.5, paint.rgb(1.0)));
        } else {
            sketch.marks.push(PageMark::Polygons {
                polygons,
                fill: paint.rgb(1.0),
                outline: Some((paint.rgb(0.9), 1.0)),
            });
            borders.extend(outline);
        }
        let middle = mean(&centres);
        let distance = |index: usize| (centres[index].0 - middle.0).hypot(centres[index].1 - middle.1);
        let nearest = (0..tiles.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        for (index, (tile, &centre)) in tiles.iter().zip(&centres).enumerate() {
            let has_label = (is_round || Some(index) == nearest) && !matches!(label, "." | "?" | "#");
            if has_label {
                writing.text(centre, if mosaic.spaced { 17.0 } else { 14.0 }, INK, label);
            }
            tile.note.iter().for_each(|note| add_note(&mut writing, note, centre, has_label));
        }
    }
    if !borders.is_empty() {
        let lines = borders.into_iter().map(|edge| edge.map(project).into()).collect();
        sketch.lines(lines, if mosaic.spaced { 1.0 } else { 2.0 });
    }
    sketch.marks.extend(writing.marks);
}

impl Note {
    /// The colour that a letter is shown in: white, black (`k`), red, blue, yellow, green, purple or orange by its
    /// initial, and one of twelve others for any other letter.
    pub(crate) fn rgb_of_color(letter: char) -> u32 {
        match letter.to_ascii_lowercase() {
            'w' => WHITE,
            'k' => INK,
            letter => Paint::nth("rbygpo".find(letter).unwrap_or(6 + letter as usize % 12)).rgb(1.0),
        }
    }
}

fn add_note(sketch: &mut Sketch, note: &Note, centre: Point, has_label: bool) {
    match note {
        // A letter is about 0.6 of its size wide.
        Note::Word(word) => sketch.text(centre, WORD_SIZE.min(1.5 * UNIT / word.chars().count() as f32), INK, word),
        Note::Color(letter) => {
            let (centre, radius) = if has_label { ((centre.0 + 10.0, centre.1 + 7.0), 4.5) } else { (centre, 7.0) };
            let fill = Note::rgb_of_color(*letter);
            sketch.circle(centre, radius, fill);
            let ink = if fill == INK { WHITE } else { INK };
            sketch.text(centre, 1.4 * radius, ink, &letter.to_string());
        }
    }
}

fn mean(points: &[Point]) -> Point {
    let (x, y) = points.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
    (x / points.len() as f32, y / points.len() as f32)
}
