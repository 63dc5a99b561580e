//! Impact craters, from a given size down to a metre or two.
//!
//! Each size has its own grid, with at most one crater wholly inside each cell, so a point has one
//! crater of each size to consider. The counts follow N(>D) ∝ D⁻², as on a surface in equilibrium.

use super::chart::{Along, Grid, Point};
use super::curve::{draw, hash, lerp, smoothstep};

/// From one size to the next.
const RATIO: f64 = 2.1;
/// How far the ejecta reach, in radii.
const REACH: f64 = 1.8;
/// The largest radius, in cells.
const WIDEST: f64 = 0.22;
/// From rim to floor of a fresh, simple crater, in diameters.
const DEPTH: f64 = 0.2;
/// The rim's height as a share of the depth below it.
const RIM: f64 = 0.22;

pub(super) struct Craters {
    grids: Vec<Grid>,
    /// A cell has a crater if its top four bits are below this.
    sixteenths: u64,
}

/// What the ground allows at one point.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// A crater that would be deeper slumps, and has a flat floor.
    pub deepest: f64,
    /// Craters wider than this are rare, as on a young plain.
    pub common: f64,
}

impl Craters {
    /// `density` is the share of cells with a crater.
    pub fn new(seed: u64, largest_diameter: f64, density: f64) -> Self {
        let sixteenths = (16.0 * density).ceil() as u64;
        let grids = Grid::ladder(seed, largest_diameter / (2.0 * WIDEST), RATIO, 4.0);
        Self { grids: grids.filter(|_| sixteenths > 0).collect(), sixteenths }
    }

    #[inline]
    pub fn at(&self, point: Point, limits: Limits, spacing: f64) -> f64 {
        let mut sum = 0.0;
        for grid in self.grids.iter().take_while(|grid| grid.cell > 4.0 * spacing) {
            let [(column, x), (row, y)] = grid.place(point).map(Along::split);
            let bits = hash(grid.seed, column as i64, row as i64);
            if bits >> 60 >= self.sixteenths {
                continue;
            }
            let reach = REACH * WIDEST * (1.0 - 0.55 * draw(bits, 0));
            let offset = |along: f64, which| along - reach - (1.0 - 2.0 * reach) * draw(bits, which);
            let (dx, dy) = (offset(x, 1), offset(y, 2));
            let squared = dx * dx + dy * dy;
            if squared < reach * reach {
                let fade = if spacing > 0.0 { smoothstep(grid.cell / (4.0 * spacing) - 1.0) } else { 1.0 };
                sum += fade * crater(2.0 / REACH * reach * grid.cell, squared / (reach * reach), bits, limits);
            }
        }
        sum
    }

    /// No rims pile up higher than this.
    pub fn bound(&self, deepest: f64) -> f64 {
        self.grids.iter().map(|grid| RIM * (DEPTH * 2.0 * WIDEST * grid.cell).min(deepest)).sum()
    }
}

/// A bowl and its ejecta. `squared` is the square of the share of the way out to their edge.
#[inline]
fn crater(diameter: f64, squared: f64, bits: u64, limits: Limits) -> f64 {
    // Most craters are old, shallow and soft, and small ones in loose soil start so.
    let youth = draw(bits, 3);
    let fresh = youth * youth * youth * (0.5 + 0.005 * diameter).min(1.0);
    let simple = DEPTH * diameter * (0.14 + 0.86 * fresh);
    let mut depth = simple.min(limits.deepest * (0.45 + 0.55 * youth));
    let radial = squared * (REACH * REACH);
    let wall = if depth < simple { lerp(radial * radial * radial, radial, depth / simple) } else { radial };
    if diameter > limits.common {
        let rarity = limits.common / diameter;
        depth *= smoothstep(1.0 + 8.0 * (rarity - draw(bits, 4)));
    }
    let left = (1.0 - squared) * (1.0 / (1.0 - 1.0 / (REACH * REACH)));
    let (bowl, ejecta) = (RIM - 1.0 + wall, RIM * left * left * left);
    // The lower of the two, with the corner rounded by age.
    let rounding = 0.9 - 0.75 * fresh;
    let near = (rounding - (bowl - ejecta).abs()).max(0.0);
    depth * (bowl.min(ejecta) - 0.25 * near * near / rounding).min(RIM)
}
