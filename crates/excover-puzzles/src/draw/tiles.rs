//! Mosaics as SVG: flat, or as slabs of cubes pulled apart.
//!
//! Corners have whole coordinates, so that the edge between two tiles is the same pair of points for both.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::sheet::{Figure, INK, write_text};
use super::{Mosaic, Tile, Tiling};

type Corner = [usize; 2];

/// The side of a square.
const UNIT: f64 = 32.0;
/// For cubes: a step along a row or a column, the height of a cube, and the gap between two layers.
const STEP: [f64; 2] = [28.0, 14.0];
const HEIGHT: f64 = 24.0;
const SLAB_GAP: f64 = 8.0;

/// A tile's corners, clockwise.
fn corners(tiling: Tiling, tile: &Tile) -> Vec<Corner> {
    let [_, y, x] = tile.place;
    match tiling {
        Tiling::Squares => vec![[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]],
        Tiling::Hexagons => {
            [[1, 0], [2, 1], [2, 3], [1, 4], [0, 3], [0, 1]].map(|[dx, dy]| [x + dx, 3 * y + dy]).into()
        }
        Tiling::Triangles { first_up } if first_up == ((x + y) % 2 == 0) => {
            vec![[x + 1, y], [x + 2, y + 1], [x, y + 1]]
        }
        Tiling::Triangles { .. } => vec![[x, y], [x + 2, y], [x + 1, y + 1]],
    }
}

pub(super) fn figure(mosaic: &Mosaic) -> Figure {
    let [layers, rows, columns] = mosaic.extent();
    if layers > 1 {
        return exploded(mosaic, [layers, rows, columns]);
    }
    let longest = mosaic.tiles.iter().map(|tile| tile.label.chars().count()).max().unwrap_or(0);
    let scale = match mosaic.tiling {
        Tiling::Squares => [UNIT.max(10.0 * longest as f64 + 8.0), UNIT],
        Tiling::Hexagons => [18.0, 18.0 / 3f64.sqrt()],
        Tiling::Triangles { .. } => [22.0, 22.0 * 3f64.sqrt()],
    };
    let project = |[x, y]: Corner| [x as f64 * scale[0], y as f64 * scale[1]];
    let mut markup = String::new();
    write_surface(&mut markup, mosaic, &mosaic.tiles.iter().collect::<Vec<_>>(), project);
    let points = mosaic.tiles.iter().flat_map(|tile| corners(mosaic.tiling, tile)).map(project);
    Figure { markup, size: points.fold([0.0; 2], |[width, height], [x, y]| [x.max(width), y.max(height)]) }
}

/// Draws the layers one above the other. The first is at the top, and no layer hides any of the one below.
fn exploded(mosaic: &Mosaic, [layers, rows, columns]: [usize; 3]) -> Figure {
    let pitch = (rows + columns) as f64 * STEP[1] + HEIGHT + SLAB_GAP;
    let mut slabs = vec![Vec::new(); layers];
    mosaic.tiles.iter().for_each(|tile| slabs[tile.place[0]].push(tile));
    let mut markup = String::new();
    for (layer, mut tiles) in slabs.into_iter().enumerate() {
        let project =
            |[x, y]: Corner| [(rows + x - y) as f64 * STEP[0], (x + y) as f64 * STEP[1] + layer as f64 * pitch];
        let filled: rustc_hash::FxHashSet<Corner> = tiles.iter().map(|tile| [tile.place[2], tile.place[1]]).collect();
        // Walls are painted from the back, and then all the tops, which nothing hides.
        tiles.sort_by_key(|tile| tile.place[1] + tile.place[2]);
        for tile in &tiles {
            let [_, y, x] = tile.place;
            for (beyond, brightness) in [([x, y + 1], 0.86), ([x + 1, y], 0.7)] {
                if !filled.contains(&beyond) {
                    let (from, to) = (project(beyond), project([x + 1, y + 1]));
                    let mut wall = String::new();
                    write_path(&mut wall, [from, to, [to[0], to[1] + HEIGHT], [from[0], from[1] + HEIGHT], from]);
                    let fill = tile.paint.hex(brightness);
                    let _ = writeln!(markup, "<path d=\"{wall}\" fill=\"{fill}\" stroke=\"{INK}\"/>");
                }
            }
        }
        write_surface(&mut markup, mosaic, &tiles, project);
    }
    Figure { markup, size: [(rows + columns) as f64 * STEP[0], layers as f64 * pitch - SLAB_GAP] }
}

/// Writes tiles of one layer: their colours, faint edges within regions, strong ones around them, and a label for each.
fn write_surface(markup: &mut String, mosaic: &Mosaic, tiles: &[&Tile], project: impl Fn(Corner) -> [f64; 2]) {
    let mut regions: BTreeMap<usize, Vec<&Tile>> = BTreeMap::new();
    tiles.iter().for_each(|tile| regions.entry(tile.region).or_default().push(tile));
    let mut fills: BTreeMap<String, String> = BTreeMap::new();
    let (mut borders, mut labels) = (BTreeSet::new(), String::new());
    for tiles in regions.values() {
        let fill = fills.entry(tiles[0].paint.hex(1.0)).or_default();
        let (mut outline, mut centres) = (BTreeSet::new(), Vec::new());
        for tile in tiles {
            let corners = corners(mosaic.tiling, tile);
            write_path(fill, corners.iter().map(|&corner| project(corner)));
            fill.push('Z');
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let edge = [from.min(to), from.max(to)];
                if !outline.remove(&edge) {
                    outline.insert(edge);
                }
            }
            centres.push(mean(&corners.into_iter().map(&project).collect::<Vec<_>>()));
        }
        borders.extend(outline);
        let middle = mean(&centres);
        let distance = |point: &[f64; 2]| (point[0] - middle[0]).hypot(point[1] - middle[1]);
        let nearest = centres.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(centre) = nearest.filter(|_| !matches!(&*tiles[0].label, "." | "?" | "#")) {
            write_text(&mut labels, centre, if mosaic.spaced { 17.0 } else { 14.0 }, &tiles[0].label);
        }
    }
    for (fill, path) in fills {
        let _ = writeln!(markup, "<path d=\"{path}\" fill=\"{fill}\" stroke=\"{INK}\" stroke-opacity=\".1\"/>");
    }
    let mut path = String::new();
    borders.into_iter().for_each(|edge| write_path(&mut path, edge.map(&project)));
    let width = if mosaic.spaced { 1 } else { 2 };
    let _ = write!(markup, "<path d=\"{path}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"{width}\"/>\n{labels}");
}

fn mean(points: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

/// Adds a line through the points to a path's data.
pub(super) fn write_path(path: &mut String, points: impl IntoIterator<Item = [f64; 2]>) {
    for (index, point) in points.into_iter().enumerate() {
        let [x, y] = point.map(|coordinate| (coordinate * 10.0).round() / 10.0);
        let _ = write!(path, "{}{x} {y}", if index == 0 { 'M' } else { 'L' });
    }
}
