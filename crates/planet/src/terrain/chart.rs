//! Flat coordinates for seeded detail: six overlapping stereographic charts, which keep craters round.

use super::curve::{draw, hash, smoothstep};
use nalgebra::Vector3;

/// A point on one chart, in metres.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

/// The mean of `field` over the one to three charts that hold `direction`.
#[inline]
pub(super) fn blend(direction: &Vector3<f64>, radius: f64, overlap: f64, field: impl Fn(Point) -> f64) -> f64 {
    let size: [f64; 3] = direction.abs().into();
    let threshold = size[0].max(size[1]).max(size[2]) - overlap;
    let (mut sum, mut total) = (0.0, 0.0);
    for axis in (0..3).filter(|&axis| size[axis] > threshold) {
        let weight = smoothstep((size[axis] - threshold) * (1.0 / overlap));
        let scale = 2.0 * radius / (1.0 + size[axis]);
        // The charts lie side by side on one plane, so that no two look alike.
        let shift = (axis as f64 + 1.0).copysign(direction[axis]) * 2.3 * radius;
        let point = Point { x: direction[(axis + 1) % 3] * scale + shift, y: direction[(axis + 2) % 3] * scale };
        sum += weight * field(point);
        total += weight;
    }
    sum / total
}

/// A square grid, turned and shifted by a seed so that no two line up.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// In metres.
    pub cell: f64,
    pub seed: u64,
    turn: [f64; 2],
    shift: [f64; 2],
}

impl Grid {
    /// Grids that shrink by `ratio` from `largest` down to no less than `smallest`.
    pub fn ladder(seed: u64, largest: f64, ratio: f64, smallest: f64) -> impl Iterator<Item = Self> {
        let cells = std::iter::successors(Some(largest), move |cell| Some(cell / ratio));
        cells.take_while(move |&cell| cell >= smallest).zip(1..).map(move |(cell, rung)| {
            let seed = hash(seed, rung, 1);
            let (sin, cos) = libm::sincos(std::f64::consts::TAU * draw(seed, 0));
            Self { cell, seed, turn: [cos / cell, sin / cell], shift: [1, 2].map(|i| 1024.0 * draw(seed, i)) }
        })
    }

    /// In cells.
    #[inline]
    pub fn place(&self, Point { x, y }: Point) -> (f64, f64) {
        let [cos, sin] = self.turn;
        (cos * x + sin * y + self.shift[0], cos * y - sin * x + self.shift[1])
    }
}
