//! Impact craters, from a given size down to a metre or two.
//!
//! Each size has its own grid, with at most one crater wholly inside each cell, so a point has one
//! crater of each size to consider. The counts follow N(>D) ∝ D⁻², as on a surface in equilibrium.

use super::chart::{Grid, Point};
use super::curve::{draw, hash, smoothstep, split};

/// From one size to the next.
const RATIO: f64 = 1.9;
/// How far the ejecta reach, in radii.
const REACH: f64 = 1.8;
/// The largest radius, in cells.
const WIDEST: f64 = 0.22;
/// The rim's height as a share of the depth below it.
const RIM: f64 = 0.22;

struct Size {
    grid: Grid,
    /// Of the widest and freshest crater, from rim to floor.
    depth: f64,
}

pub(super) struct Craters {
    sizes: Vec<Size>,
    /// A cell has a crater if its top four bits are below this.
    sixteenths: u64,
}

impl Craters {
    /// `density` is the share of cells with a crater, and `deepest` the depth that large ones tend to.
    pub fn new(seed: u64, largest_diameter: f64, density: f64, deepest: f64) -> Self {
        let size = |grid: Grid| {
            // A fresh simple crater is a fifth as deep as it is wide; large ones slump.
            let simple = 0.2 * 2.0 * WIDEST * grid.cell;
            Size { grid, depth: simple * deepest / libm::hypot(simple, deepest) }
        };
        let sixteenths = (16.0 * density).ceil() as u64;
        let sizes = Grid::ladder(seed, largest_diameter / (2.0 * WIDEST), RATIO, 4.0).map(size);
        Self { sizes: sizes.filter(|_| sixteenths > 0).collect(), sixteenths }
    }

    /// No crater is much deeper than `deepest`: where a map is smooth, the ground has no great pits.
    #[inline]
    pub fn at(&self, point: Point, deepest: f64, spacing: f64) -> f64 {
        let mut sum = 0.0;
        for Size { grid, depth } in self.sizes.iter().take_while(|size| size.grid.cell > 4.0 * spacing) {
            let (x, y) = grid.place(point);
            let ((column, x), (row, y)) = (split(x), split(y));
            let bits = hash(grid.seed, column, row);
            let width = 1.0 - 0.55 * draw(bits, 0);
            let reach = REACH * WIDEST * width;
            let offset = |along: f64, which| along - reach - (1.0 - 2.0 * reach) * draw(bits, which);
            let (dx, dy) = (offset(x, 1), offset(y, 2));
            let squared = dx * dx + dy * dy;
            if (squared < reach * reach) & (bits >> 60 < self.sixteenths) {
                // Most craters are old, shallow and soft.
                let age = draw(bits, 3);
                let fresh = age * age * age;
                let fade = if spacing > 0.0 { smoothstep(grid.cell / (4.0 * spacing) - 1.0) } else { 1.0 };
                let depth = (depth * width * (0.16 + 0.84 * fresh)).min(deepest * (0.4 + 0.6 * age));
                sum += fade * depth * profile(squared / (reach * reach), fresh);
            }
        }
        sum
    }

    /// No rims pile up higher than this.
    pub fn bound(&self, deepest: f64) -> f64 {
        self.sizes.iter().map(|size| RIM * size.depth.min(deepest)).sum()
    }
}

/// A bowl and its ejecta for unit depth, against the square of the share of the way out to their edge.
#[inline]
fn profile(squared: f64, fresh: f64) -> f64 {
    const AT_RIM: f64 = 1.0 / (REACH * REACH);
    let bowl = RIM - 1.0 + squared * (1.0 / AT_RIM);
    let left = (1.0 - squared) * (1.0 / (1.0 - AT_RIM));
    let ejecta = RIM * left * left * left;
    // The lower of the two, with the corner rounded by age.
    let rounding = 0.9 - 0.75 * fresh;
    let near = (rounding - (bowl - ejecta).abs()).max(0.0);
    bowl.min(ejecta) - 0.25 * near * near / rounding
}
