//! Mosaics of tetrahedra as pictures: the whole solid, and beside it each piece as it lies in the solid.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sketch::{INK, Sketch};
use super::{Mosaic, Tile, Tiling};
use crate::page::marks::{PageMark, Point};

/// A layer, a row and a column, in halves of the side of a cube.
type Vertex = [i32; 3];

/// The directions to the right, down and towards the viewer. They are askew, so that no face is seen edge on.
const VIEW: [[f32; 3]; 3] = [[0.0, -0.438, 0.899], [0.921, 0.351, 0.171], [-0.391, 0.827, 0.403]];
const LIGHT: [f32; 3] = [-0.8, 0.58, -0.15];
/// The size of the picture of the whole solid. Each piece is drawn at half that scale.
const SIZE: f32 = 280.0;

fn dot(vertex: Vertex, direction: [f32; 3]) -> f32 {
    (0..3).map(|axis| vertex[axis] as f32 * direction[axis]).sum()
}

fn vertices(tiling: Tiling, place: [usize; 3]) -> [Vertex; 4] {
    let side = if tiling == Tiling::Rhombic { 5 } else { 3 };
    let centre = place.map(|number| 2 * (number / side) as i32 + 1);
    let within = place.map(|number| (number % side) as i32 - side as i32 / 2);
    let at = |offset: Vertex| [0, 1, 2].map(|axis| centre[axis] + offset[axis]);
    if tiling == Tiling::Rhombic {
        // The centre of the cube, that of a face, and the two ends of an edge of that face.
        let end = |sign: i32| within.map(|offset| if offset == 0 { sign } else { offset.signum() });
        return [[0; 3], within.map(|offset| offset / 2), end(1), end(-1)].map(at);
    }
    let [a, b, c] = within;
    if within != [0; 3] {
        return [within, [-a, b, c], [a, -b, c], [a, b, -c]].map(at);
    }
    let sign = if (centre.iter().sum::<i32>() - 3) % 4 == 0 { -1 } else { 1 };
    [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]].map(|corner| at(corner.map(|offset| sign * offset)))
}

/// A face that no other tile shares, with the direction out of the solid.
struct OuterFace<'a> {
    vertices: [Vertex; 3],
    normal: Vertex,
    tile: &'a Tile,
}

impl OuterFace<'_> {
    /// Each edge, with what the face on its other side has too if no line is to be drawn between them.
    fn edges(&self) -> [([Vertex; 2], Vertex, usize); 3] {
        let [a, b, c] = self.vertices;
        [[a, b], [b, c], [a, c]].map(|edge| (edge, self.normal.map(i32::signum), self.tile.region))
    }
}

fn outer_faces<'a>(tiling: Tiling, tiles: &[&'a Tile]) -> Vec<OuterFace<'a>> {
    let mut faces: FxHashMap<[Vertex; 3], OuterFace> = FxHashMap::default();
    for &tile in tiles {
        let all = vertices(tiling, tile.place);
        for opposite in 0..4 {
            let mut vertices = [1, 2, 3].map(|step| all[(opposite + step) % 4]);
            vertices.sort_unstable();
            let [u, v, inward] =
                [vertices[1], vertices[2], all[opposite]].map(|to| [0, 1, 2].map(|axis| to[axis] - vertices[0][axis]));
            let normal = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| u[a] * v[b] - u[b] * v[a]);
            let sign = -(0..3).map(|axis| normal[axis] * inward[axis]).sum::<i32>().signum();
            if faces.remove(&vertices).is_none() {
                faces.insert(vertices, OuterFace { vertices, normal: normal.map(|part| sign * part), tile });
            }
        }
    }
    faces.into_values().collect()
}

/// The faces that look towards the viewer, painted from the back. Without a `scale` they fill [`SIZE`]. Also returns
/// the scale.
fn view(tiling: Tiling, tiles: &[&Tile], scale: Option<f32>) -> (Sketch, f32) {
    let mut faces = outer_faces(tiling, tiles);
    faces.retain(|face| dot(face.normal, VIEW[2]) > 0.0);
    let nearness = |face: &OuterFace| face.vertices.iter().map(|&vertex| dot(vertex, VIEW[2])).sum::<f32>();
    faces.sort_unstable_by(|a, b| nearness(a).total_cmp(&nearness(b)).then(a.vertices.cmp(&b.vertices)));
    let mut creases = FxHashSet::default();
    for edge in faces.iter().flat_map(OuterFace::edges) {
        if !creases.remove(&edge) {
            creases.insert(edge);
        }
    }
    let [(left, right), (top, bottom)] = [VIEW[0], VIEW[1]].map(|direction| {
        let along = faces.iter().flat_map(|face| face.vertices).map(|vertex| dot(vertex, direction));
        along.fold((f32::MAX, f32::MIN), |(least, most), next| (least.min(next), most.max(next)))
    });
    let scale = scale.unwrap_or(SIZE / (right - left).max(bottom - top));
    let project =
        |vertex: Vertex| -> Point { (scale * (dot(vertex, VIEW[0]) - left), scale * (dot(vertex, VIEW[1]) - top)) };
    let mut sketch = Sketch::default();
    for face in &faces {
        let length = dot(face.normal, face.normal.map(|part| part as f32)).sqrt();
        let fill = face.tile.paint.rgb(0.8 + 0.2 * dot(face.normal, LIGHT) / length);
        let polygon = face.vertices.map(project);
        sketch.include(&polygon);
        // The outline in the face's own colour closes the hairline gaps between faces.
        sketch.marks.push(PageMark::Polygons { polygons: vec![polygon.into()], fill, outline: Some((fill, 0.5)) });
        let edges = face.edges().into_iter().filter(|edge| creases.contains(edge));
        let lines: Vec<Vec<Point>> = edges.map(|(ends, ..)| ends.map(project).into()).collect();
        if !lines.is_empty() {
            sketch.lines(lines, 1.0);
        }
    }
    (sketch, scale)
}

pub(super) fn sketch(mosaic: &Mosaic) -> Sketch {
    let (mut whole, scale) = view(mosaic.tiling, &mosaic.tiles.iter().collect::<Vec<_>>(), None);
    let mut regions: BTreeMap<usize, Vec<&Tile>> = BTreeMap::new();
    for tile in mosaic.tiles.iter().filter(|tile| !matches!(&*tile.label, "." | "?" | "#")) {
        regions.entry(tile.region).or_default().push(tile);
    }
    let piece = |tiles: &Vec<&Tile>| {
        let (mut sketch, _) = view(mosaic.tiling, tiles, Some(scale / 2.0));
        sketch.text((sketch.size.0 / 2.0, sketch.size.1 + 12.0), 14.0, INK, &tiles[0].label);
        sketch.size.1 += 20.0;
        sketch
    };
    if regions.len() > 1 {
        let pieces = Sketch::in_rows(regions.values().map(piece).collect(), (2 * regions.len()).isqrt());
        whole.add(pieces, 1.0, (whole.size.0 + SIZE / 8.0, 0.0));
    }
    whole
}
