//! Ridges and valleys: one patch of land, worn down by simulated rivers, laid at several sizes.
//!
//! The patch is made by the `erode` example of `worldline-survey`. It joins itself on all four sides.

use super::chart::{Grid, Point};
use super::curve::{b_spline, smoothstep};
use super::map::Map;
use super::tiles::{BORDER, Cells, SIDE, SPAN};
use std::sync::OnceLock;

/// Cells along the side of the patch.
pub const PATCH_SIDE: usize = 1024;
/// Cells from one main ridge to the next.
const WAVELENGTH: f64 = 64.0;
/// From one size to the next.
const RATIO: f64 = 7.3;
const HALVINGS: usize = 5;

/// Heights from −1 to 1.
pub(super) struct Patch {
    map: Map,
    /// Each level repeats its first three rows and columns after its last.
    levels: OnceLock<Vec<Vec<f32>>>,
}

impl Patch {
    pub fn new(map: Map) -> Self {
        Self { map, levels: OnceLock::new() }
    }

    pub fn digest(&self) -> u64 {
        self.map.header().digest
    }

    fn decode(&self) -> Vec<Vec<f32>> {
        let whole = self.map.header().levels()[0];
        let tiles: Vec<Cells> = (0..whole.end()).map(|index| self.map.cells(&whole, index)).collect();
        let cell = |x: usize, y: usize| match &tiles[y / SIDE * whole.columns() + x / SIDE] {
            Cells::Uniform(value) => *value,
            Cells::Varied(values) => values[(y % SIDE + BORDER) * SPAN + x % SIDE + BORDER],
        };
        let mut levels = vec![wrapped(PATCH_SIDE, |x, y| cell(x, y).clamp(-1.0, 1.0))];
        for halving in 1..=HALVINGS {
            let (side, finer) = (PATCH_SIDE >> halving, &levels[halving - 1]);
            let pair = |x: usize, y: usize| finer[y * (2 * side + 3) + 2 * x..][..2].iter().sum::<f32>();
            let coarser = wrapped(side, |x, y| 0.25 * (pair(x, 2 * y) + pair(x, 2 * y + 1)));
            levels.push(coarser);
        }
        levels
    }

    /// The patch laid on `grid`, with nothing finer than `spacing`.
    #[inline]
    pub fn at(&self, grid: &Grid, point: Point, spacing: f64) -> f64 {
        let (mut halving, mut fade) = (0, 1.0);
        if spacing > grid.cell {
            let cells = spacing / grid.cell;
            fade = smoothstep(2.0 - cells * (2.0 / WAVELENGTH));
            if fade == 0.0 {
                return 0.0;
            }
            halving = ((cells as u64).ilog2() as usize).min(HALVINGS);
        }
        let side = PATCH_SIDE >> halving;
        let [(left, tx), (top, ty)] = grid.place(point).map(|along| along.for_spline(halving).split());
        let (stride, within) = (side + 3, |cell: u64| cell as usize & (side - 1));
        let level = &self.levels.get_or_init(|| self.decode())[halving];
        let window = &level[within(top) * stride + within(left)..][..3 * stride + 4];
        let (across, down) = (b_spline(tx), b_spline(ty));
        let column = |i: usize| {
            let cell = |j: usize| down[j] * f64::from(window[j * stride + i]);
            across[i] * ((cell(0) + cell(1)) + (cell(2) + cell(3)))
        };
        fade * ((column(0) + column(2)) + (column(1) + column(3)))
    }
}

fn wrapped(side: usize, cell: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    let mut cells = Vec::with_capacity((side + 3) * (side + 3));
    for y in 0..side + 3 {
        cells.extend((0..side + 3).map(|x| cell(x & (side - 1), y & (side - 1))));
    }
    cells
}

/// The patch at every size from one wavelength down to a metre.
pub(super) struct Ridges {
    grids: Vec<Grid>,
    /// The steepness of the smallest bumps on a plain, as height over wavelength.
    roughness: f64,
}

impl Ridges {
    /// The most that height over wavelength may be, which keeps slopes near the angle of repose.
    const STEEPEST: f64 = 0.16;

    pub fn new(seed: u64, wavelength: f64, roughness: f64) -> Self {
        Self { grids: Grid::ladder(seed, wavelength / WAVELENGTH, RATIO, 0.15).collect(), roughness }
    }

    /// The next size's steepness: steep ground gets gentler, and flat ground a little rougher.
    #[inline]
    fn finer(&self, steepness: f64, cell: f64) -> f64 {
        0.62 * steepness + (steepness + if cell < 20.0 { 0.1 * self.roughness } else { 0.0 }).min(self.roughness)
    }

    /// `height` is that of the largest ridges, above and below the mean.
    #[inline]
    pub fn at(&self, patch: &Patch, point: Point, height: f64, spacing: f64) -> f64 {
        self.sum(height, |grid| patch.at(grid, point, spacing))
    }

    /// No point lies further than this from the mean.
    pub fn bound(&self, height: f64) -> f64 {
        self.sum(height, |_| 1.0)
    }

    #[inline]
    fn sum(&self, height: f64, patch: impl Fn(&Grid) -> f64) -> f64 {
        let Some(largest) = self.grids.first() else { return 0.0 };
        let mut steepness = height / (WAVELENGTH * largest.cell + height * (1.0 / Self::STEEPEST) * 0.5);
        steepness = steepness.min(Self::STEEPEST);
        let (mut sum, mut bare) = (0.0, 1.0);
        for grid in &self.grids {
            let value = patch(grid);
            sum += WAVELENGTH * grid.cell * steepness * bare * value;
            // Sediment smooths the valley floors.
            bare = (0.85 + 0.8 * value).clamp(0.2, 1.0) * (0.5 + 0.5 * bare);
            steepness = self.finer(steepness, grid.cell / RATIO);
        }
        sum
    }
}
