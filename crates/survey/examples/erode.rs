//! Makes the patch of eroded land that all seeded ridges are cut from:
//! `cargo run --release -p worldline-survey --example erode data/terrain/erosion.tiles`.
//!
//! Land that rises as fast as rivers cut it has a slope that falls as a power of the area drained
//! (Flint's law), up to the angle of repose. Rivers are routed over the heights, the heights are
//! rebuilt from the rivers by that law, and so on in turn, on finer and finer grids that wrap round.

use anyhow::Context;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::PathBuf;
use worldline_planet::terrain::PATCH_SIDE;
use worldline_planet::terrain::tiles::{Edges, Kind, Precision};
use worldline_survey::Packer;
use xxhash_rust::xxh3::xxh3_64;

/// A slope is `(1 + area / HILLSIDE)^−CONCAVITY` of the steepest, with the area in cells of the patch.
const HILLSIDE: f64 = 200.0;
const CONCAVITY: f64 = 0.45;
/// Rounds on each grid, from 32 cells square to the whole patch.
const ROUNDS: [usize; 6] = [20, 20, 20, 16, 12, 3];
const OUTLETS: usize = 14;
const STEPS: [(isize, isize); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// From 0 to 1.
fn random(key: [usize; 3]) -> f64 {
    (xxh3_64(&key.map(|part| (part as u64).to_le_bytes()).concat()) >> 11) as f64 / (1_u64 << 53) as f64
}

#[derive(Clone)]
struct Land {
    side: usize,
    heights: Vec<f64>,
}

impl Land {
    fn new(side: usize, height: impl Fn(usize) -> f64) -> Self {
        Self { side, heights: (0..side * side).map(height).collect() }
    }

    fn step(&self, cell: usize, (dx, dy): (isize, isize)) -> usize {
        let wrap = |at: usize, by| at.wrapping_add_signed(by) & (self.side - 1);
        wrap(cell / self.side, dy) * self.side + wrap(cell % self.side, dx)
    }

    /// A Gaussian blur, `width` cells to a standard deviation.
    fn blurred(&self, width: f64) -> Self {
        let reach = (3.0 * width).ceil() as isize;
        let bell: Vec<_> =
            (-reach..=reach).map(|by| (by, libm::exp(-0.5 * (by * by) as f64 / (width * width)))).collect();
        let total: f64 = bell.iter().map(|(_, weight)| weight).sum();
        let pass = |land: &Self, (dx, dy): (isize, isize)| {
            let term = |cell, &(by, weight): &(isize, f64)| weight * land.heights[land.step(cell, (by * dx, by * dy))];
            Self::new(land.side, |cell| bell.iter().map(|tap| term(cell, tap)).sum::<f64>() / total)
        };
        pass(&pass(self, (1, 0)), (0, 1))
    }

    fn doubled(&self) -> Self {
        let side = 2 * self.side;
        Self::new(side, |cell| self.heights[cell / side / 2 * self.side + cell % side / 2]).blurred(0.8)
    }

    /// Each cell with the one that it drains to and the distance there, from the outlets up. Flooding
    /// from the outlets leads the rivers out of hollows.
    fn rivers(&self) -> Vec<(usize, usize, f64)> {
        let along = |outlet, axis| (random([outlet, axis, 0]) * self.side as f64) as usize;
        let outlets = (0..OUTLETS).map(|outlet| along(outlet, 0) * self.side + along(outlet, 1));
        let mut shore: BinaryHeap<_> = outlets.map(|cell| Reverse((0, cell))).collect();
        let (mut met, mut drained) = (vec![false; self.heights.len()], vec![false; self.heights.len()]);
        shore.iter().for_each(|Reverse((_, cell))| met[*cell] = true);
        let mut rivers = Vec::with_capacity(met.len());
        while let Some(Reverse((_, cell))) = shore.pop() {
            let (mut steepest, mut river) = (f64::MIN, (cell, cell, 0.0));
            for (way, step) in STEPS.into_iter().enumerate() {
                let (next, distance) = (self.step(cell, step), libm::hypot(step.0 as f64, step.1 as f64));
                if drained[next] {
                    // A lasting bias in each cell keeps the rivers off the grid's eight directions.
                    let slope = (self.heights[cell] - self.heights[next]) / distance * (0.25 + random([cell, way, 1]));
                    if slope > steepest {
                        (steepest, river) = (slope, (cell, next, distance));
                    }
                } else if !std::mem::replace(&mut met[next], true) {
                    // Positive numbers sort as their bits do.
                    shore.push(Reverse((self.heights[next].to_bits(), next)));
                }
            }
            drained[cell] = true;
            rivers.push(river);
        }
        rivers
    }

    fn erode(&mut self, hardness: &Self) {
        let (rivers, cell_size) = (self.rivers(), (PATCH_SIDE / self.side) as f64);
        let mut areas = vec![cell_size * cell_size; rivers.len()];
        for &(cell, next, _) in rivers.iter().rev() {
            areas[next] += areas[cell];
        }
        let mut steady = vec![0.0; rivers.len()];
        for (cell, next, distance) in rivers {
            let slope = libm::pow(1.0 + areas[cell] / HILLSIDE, -CONCAVITY);
            steady[cell] = steady[next] + distance * cell_size * slope * hardness.heights[cell];
            self.heights[cell] = 0.5 * (self.heights[cell] + steady[cell]);
        }
    }

    /// With a mean of zero and a standard deviation of one.
    fn standardised(&self) -> Self {
        let count = self.heights.len() as f64;
        let mean = self.heights.iter().sum::<f64>() / count;
        let spread = (self.heights.iter().map(|height| (height - mean) * (height - mean)).sum::<f64>() / count).sqrt();
        Self::new(self.side, |cell| (self.heights[cell] - mean) / spread)
    }
}

/// From standard deviations to between −1 and 1, with the deepest valleys filled to flat floors.
fn shape(height: f64) -> f64 {
    let floor = -1.2;
    let above = height - floor;
    let filled = floor + 0.56 * above + 0.44 * libm::hypot(above, 0.2);
    libm::tanh(0.36 * (filled - 0.06))
}

fn main() -> anyhow::Result<()> {
    let out = PathBuf::from(std::env::args_os().nth(1).context("name the file to write")?);
    let mut land = Land::new(16, |cell| 100.0 * random([cell, 0, 2]));
    for rounds in ROUNDS {
        land = land.doubled();
        let rock = Land::new(land.side, |cell| random([cell, land.side, 3])).blurred(2.0).standardised();
        let hardness = Land::new(land.side, |cell| libm::exp(0.05 * rock.heights[cell]));
        (0..rounds).for_each(|_| land.erode(&hardness));
    }
    // The real map has the broad shape, so that is taken out.
    let (land, broad) = (land.blurred(0.6), land.blurred(28.0));
    let land = Land::new(land.side, |cell| land.heights[cell] - broad.heights[cell]).standardised();

    let (edges, precision) =
        (Edges { west: 0.0, east: 1.0, south: 0.0, north: 1.0 }, Precision { step: 0.002, growth: 0.0 });
    let mut packer = Packer::new(&out, Kind::Heights, [PATCH_SIDE; 2], edges, precision)?;
    for row in land.heights.chunks(PATCH_SIDE) {
        packer.push(&row.iter().map(|&height| shape(height) as f32).collect::<Vec<_>>())?;
    }
    packer.finish()?;
    Ok(())
}
