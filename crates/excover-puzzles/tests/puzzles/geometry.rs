//! Grids as points in space with real coordinates, which shares nothing with the library's whole-number geometry.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_3};

pub type Point = [f64; 3];
/// A layer, a row and a column of a picture, from 0. Hexagons, and triangles that point up, have an even row + column.
pub type Place = [usize; 3];
pub type Form = Vec<[i64; 3]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Squares,
    Cubes,
    Hexagons,
    Triangles,
}

/// A reflection if `mirrors`, then turns about each axis.
#[derive(Clone, Copy)]
pub struct Isometry {
    pub mirrors: bool,
    angles: [f64; 3],
}

pub const IDENTITY: Isometry = Isometry { mirrors: false, angles: [0.0; 3] };

impl Isometry {
    pub fn apply(self, mut point: Point) -> Point {
        if self.mirrors {
            point[2] = -point[2];
        }
        for (axis, angle) in self.angles.into_iter().enumerate() {
            let ((sine, cosine), a, b) = (angle.sin_cos(), (axis + 1) % 3, (axis + 2) % 3);
            (point[a], point[b]) = (cosine * point[a] - sine * point[b], sine * point[a] + cosine * point[b]);
        }
        point
    }
}

impl Space {
    /// All isometries of the grid, some several times.
    pub fn isometries(self) -> Vec<Isometry> {
        let turns: Vec<[f64; 3]> = match self {
            Self::Squares => (0..4).map(|turn| [f64::from(turn) * FRAC_PI_2, 0.0, 0.0]).collect(),
            Self::Cubes => (0..64)
                .map(|turn| [turn % 4, turn / 4 % 4, turn / 16].map(|turn| f64::from(turn) * FRAC_PI_2))
                .collect(),
            Self::Hexagons | Self::Triangles => (0..6).map(|turn| [f64::from(turn) * FRAC_PI_3, 0.0, 0.0]).collect(),
        };
        let mut all: Vec<Isometry> = [false, true]
            .into_iter()
            .flat_map(|mirrors| turns.iter().map(move |&angles| Isometry { mirrors, angles }))
            .collect();
        let mut seen = std::collections::BTreeSet::new();
        all.retain(|isometry| seen.insert(rounded(isometry.apply([1.0, 2.0, 3.0]))));
        all
    }

    pub fn centre(self, place: Place) -> Point {
        let ([layer, row, column], root) = (place.map(|number| number as f64), 3f64.sqrt());
        match self {
            Self::Squares | Self::Cubes => [layer, row, column],
            Self::Hexagons => [0.0, root * row, column],
            Self::Triangles => [0.0, root * (row + if points_up(place) { 2.0 } else { 1.0 } / 3.0), column],
        }
    }

    /// Points that show where a cell is and, for a triangle, which way it points.
    pub fn cloud(self, place: Place) -> Vec<Point> {
        let [layer, y, x] = self.centre(place);
        let down = if points_up(place) { 0.1 } else { -0.1 } * 3f64.sqrt();
        match self {
            Self::Triangles => vec![[layer, y - 2.0 * down, x], [layer, y + down, x - 0.3], [layer, y + down, x + 0.3]],
            _ => vec![[layer, y, x]],
        }
    }

    /// The same for all shifts of the cells, after the isometry.
    pub fn form(self, places: &[Place], isometry: Isometry) -> Form {
        let points: Vec<Point> =
            places.iter().flat_map(|&place| self.cloud(place)).map(|point| isometry.apply(point)).collect();
        let mut form = around_mean(&points);
        form.sort_unstable();
        form
    }
}

pub fn points_up([_, row, column]: Place) -> bool {
    (row + column) % 2 == 0
}

fn rounded(point: Point) -> [i64; 3] {
    point.map(|coordinate| (coordinate * 1000.3).round() as i64)
}

pub fn around_mean(points: &[Point]) -> Form {
    let mean = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
    points.iter().map(|point| rounded([0, 1, 2].map(|axis| point[axis] - mean[axis]))).collect()
}
