//! Flat coordinates for seeded detail: six overlapping stereographic charts, which keep craters round.

use super::curve::{draw, hash, smoothstep};
use nalgebra::Vector3;

/// Charts count in whole ticks, of 0.06 mm, and grids in 2⁻⁵⁰ of a cell. Integers spare each grid a
/// conversion, and their overflow makes it repeat after 16,384 cells.
const TICKS_PER_METRE: f64 = (1 << 14) as f64;
const FRACTION_BITS: u32 = 50;

/// A point on one chart.
#[derive(Clone, Copy)]
pub(super) struct Point([i64; 2]);

/// A coordinate on a grid.
#[derive(Clone, Copy)]
pub(super) struct Along(u64);

impl Along {
    /// The cell, and the share of the way across it.
    #[inline]
    pub fn split(self) -> (u64, f64) {
        const CELL: i64 = 1 << FRACTION_BITS;
        (self.0 >> FRACTION_BITS, (self.0 as i64 & (CELL - 1)) as f64 * (1.0 / CELL as f64))
    }

    /// On a grid with cells `2^halvings` as large, and counted from the middle of its second cell.
    #[inline]
    pub fn for_spline(self, halvings: usize) -> Self {
        Self((self.0 >> halvings).wrapping_sub(3 << (FRACTION_BITS - 1)))
    }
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
        let metres = [direction[(axis + 1) % 3] * scale + shift, direction[(axis + 2) % 3] * scale];
        let point = Point(metres.map(|along| (along * TICKS_PER_METRE) as i64));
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
    turn: [i64; 2],
    shift: [i64; 2],
}

impl Grid {
    pub fn new(seed: u64, cell: f64) -> Self {
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * draw(seed, 0));
        let per_tick = (1_u64 << FRACTION_BITS) as f64 / (cell * TICKS_PER_METRE);
        let turn = [cos, sin].map(|part| (part * per_tick) as i64);
        Self { cell, seed, turn, shift: [1, 2].map(|axis| hash(seed, axis, 2) as i64) }
    }

    /// Grids that shrink by `ratio` from `largest` down to no less than `smallest`.
    pub fn ladder(seed: u64, largest: f64, ratio: f64, smallest: f64) -> impl Iterator<Item = Self> {
        let cells = std::iter::successors(Some(largest), move |cell| Some(cell / ratio));
        let rungs = cells.take_while(move |&cell| cell >= smallest).zip(1..);
        rungs.map(move |(cell, rung)| Self::new(hash(seed, rung, 1), cell))
    }

    #[inline]
    pub fn place(&self, Point([x, y]): Point) -> [Along; 2] {
        let [cos, sin] = self.turn;
        let along = |a: i64, b: i64, shift: i64| a.wrapping_mul(x).wrapping_add(b.wrapping_mul(y)).wrapping_add(shift);
        [along(cos, sin, self.shift[0]), along(-sin, cos, self.shift[1])].map(|along| Along(along as u64))
    }
}
