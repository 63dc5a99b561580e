//! How high the skyline stands in 16 directions from each point of a patch, which gives hills their
//! shadows wherever the Sun may be (after Max, "Horizon mapping", 1988).
//!
//! The skyline is sought on lattices, each four times as fine as the last and searched a quarter as
//! far. All patches of one level share their lattices, so shadows meet at the edges.

use super::patch::{Key, ground};
use super::texture::Texels;
use bevy::math::{DVec3, IVec2, UVec3, Vec2};
use worldline_planet::Body;

/// Steps of the finest lattice across a patch.
pub const STEPS: i32 = 64;
/// How many steps each lattice is searched.
const REACH: i32 = 6;
const RATIO: i32 = 4;
/// The longest step that is worth taking.
const WIDEST: f64 = 12e3;
/// Evenly round a square. Mirrored by `skyline_place` in `light.wgsl`.
const DIRECTIONS: [[i32; 2]; 16] = [
    [1, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 1],
    [-1, 2],
    [-1, 1],
    [-2, 1],
    [-1, 0],
    [-2, -1],
    [-1, -1],
    [-1, -2],
    [0, -1],
    [1, -2],
    [1, -1],
    [2, -1],
];

/// The nodes of one lattice that lie on the patch or just around it.
struct Lattice {
    /// In steps of the finest.
    step: i32,
    /// Counted from the corner of the cube's face.
    first: IVec2,
    side: usize,
    /// With a margin of [`REACH`] all round.
    heights: Vec<f32>,
}

/// From height `h`, the tangent of the skyline's elevation is `x − y h`. Unlike the angle itself, this can be
/// carried from a coarse node to a peak or a hollow near it.
type Skyline = Vec2;

impl Lattice {
    /// `height` is asked for a place in the finest steps from the patch's corner, which is at `corner`.
    fn new(corner: IVec2, step: i32, height: impl Fn(IVec2, i32) -> f32) -> Self {
        let (first, side) = (corner / step, (STEPS / step).max(1) + 1);
        let span = || -REACH..side + REACH;
        let nodes = span().flat_map(|y| span().map(move |x| IVec2::new(x, y)));
        let heights = nodes.map(|node| height((first + node) * step - corner, step)).collect();
        Self { step, first, side: side as usize, heights }
    }

    /// The heights that lie `ahead` of each node of a row.
    fn row(&self, y: usize, ahead: IVec2) -> &[f32] {
        let start = (IVec2::new(0, y as i32) + ahead + REACH).as_uvec2();
        &self.heights[start.y as usize * (self.side + 2 * REACH as usize) + start.x as usize..][..self.side]
    }

    /// What a coarser lattice has found, at this one's nodes.
    fn inherit(&self, coarse: &Self, found: &[Skyline]) -> Vec<Skyline> {
        let start = self.first - coarse.first * RATIO;
        let between = |at: usize| {
            let cell = (at / RATIO as usize).min(coarse.side - 2);
            (cell, at as f32 / RATIO as f32 - cell as f32)
        };
        let mut widened = Vec::with_capacity(coarse.side * self.side);
        for row in found.chunks(coarse.side) {
            let columns = (0..self.side).map(|x| between(start.x as usize + x));
            widened.extend(columns.map(|(cell, share)| row[cell].lerp(row[cell + 1], share)));
        }
        let mut inherited = Vec::with_capacity(self.side * self.side);
        for (cell, share) in (0..self.side).map(|y| between(start.y as usize + y)) {
            let (low, high) = widened[cell * self.side..].split_at(self.side);
            inherited.extend(low.iter().zip(high).map(|(low, high)| low.lerp(*high, share)));
        }
        inherited
    }

    /// Raises each node's skyline to what lies near it. One `direction` on the finest lattice is `stride` long.
    fn search(&self, skylines: &mut [Skyline], direction: IVec2, stride: f32, radius: f32) {
        let span = direction.abs().max_element();
        let nearest = if self.step == 1 { 1 } else { 2 / span };
        for count in nearest..=REACH / span {
            let distance = stride * (count * self.step) as f32;
            let (nearness, dip) = (distance.recip(), distance / (2.0 * radius));
            for (y, skylines) in skylines.chunks_mut(self.side).enumerate() {
                let pairs = self.row(y, IVec2::ZERO).iter().zip(self.row(y, direction * count));
                for (skyline, (own, other)) in skylines.iter_mut().zip(pairs) {
                    let new = Vec2::new(other * nearness - dip, nearness);
                    *skyline = if new.x - new.y * own > skyline.x - skyline.y * own { new } else { *skyline };
                }
            }
        }
    }
}

/// One slice for each direction, holding the root of the sine of the skyline's elevation. The first is
/// then repeated, and the last holds the share of the sky's light that is not shut out.
///
/// `known` gives the heights that the patch has already sampled, at `scale`.
pub fn of_patch(body: &Body, key: Key, scale: f64, known: impl Fn(IVec2) -> Option<f64>) -> Texels {
    let (radius, floor) = (body.shape.radii.mean(), known(IVec2::ZERO).unwrap_or(0.0));
    let up = |place: IVec2| key.up_at(place.as_dvec2() / f64::from(STEPS));
    let height = |place: IVec2, step: i32| {
        let sampled = || ground(body, up(place), scale * f64::from(step)).surface();
        (known(place).filter(|_| step == 1).unwrap_or_else(sampled) - floor) as f32
    };
    let axes = IVec2::AXES.map(|axis| (up(STEPS / 2 + axis) - up(IVec2::splat(STEPS / 2))) * radius);
    trace(key.corner() * STEPS, axes, radius, height)
}

/// `axes` are one step of the finest lattice each way.
fn trace(corner: IVec2, axes: [DVec3; 2], radius: f64, height: impl Fn(IVec2, i32) -> f32) -> Texels {
    let worth_taking = |step: &i32| f64::from(*step) * axes[0].length() < WIDEST.min(radius / 40.0);
    let steps = std::iter::successors(Some(1), |step| Some(step * RATIO).filter(worth_taking));
    let lattices: Vec<Lattice> = steps.map(|step| Lattice::new(corner, step, &height)).collect();
    let (finest, coarsest) = (&lattices[0], &lattices[lattices.len() - 1]);
    let nodes = finest.side * finest.side;
    let own: Vec<f32> = (0..finest.side).flat_map(|y| finest.row(y, IVec2::ZERO)).copied().collect();

    let (mut bytes, mut shut_out) = (Vec::with_capacity((DIRECTIONS.len() + 2) * nodes), vec![0.0; nodes]);
    for direction in DIRECTIONS.map(IVec2::from) {
        let stride = (axes[0] * f64::from(direction.x) + axes[1] * f64::from(direction.y)).length() as f32;
        let mut skylines = vec![Skyline::ZERO; coarsest.side * coarsest.side];
        coarsest.search(&mut skylines, direction, stride, radius as f32);
        for pair in lattices.windows(2).rev() {
            skylines = pair[0].inherit(&pair[1], &skylines);
            pair[0].search(&mut skylines, direction, stride, radius as f32);
        }
        bytes.extend(skylines.iter().zip(&own).zip(&mut shut_out).map(|((skyline, own), shut_out)| {
            let tangent = (skyline.x - skyline.y * own).max(0.0);
            let sine_squared = tangent * tangent / (1.0 + tangent * tangent);
            *shut_out += sine_squared / DIRECTIONS.len() as f32;
            (255.0 * sine_squared.sqrt().sqrt() + 0.5) as u8
        }));
    }
    bytes.extend_from_within(..nodes);
    bytes.extend(shut_out.iter().map(|shut_out| (255.0 * (1.0 - shut_out) + 0.5) as u8));
    Texels { size: UVec3::new(finest.side as u32, finest.side as u32, DIRECTIONS.len() as u32 + 2), bytes }
}

/// The share of the Sun that hills leave to the eye, and so to the craft near it. Both are in the body's own axes.
pub fn sun_past_hills(body: &Body, eye: DVec3, to_sun: DVec3) -> f32 {
    let clearance = |distance: f64| {
        let (altitude, up) = body.shape.altitude_and_up((eye + to_sun * distance).to_array().into());
        let below = if altitude > body.terrain.highest() {
            f64::MIN
        } else {
            body.terrain.at_scale(up, distance / 8.0).surface()
        };
        (altitude - below) / distance
    };
    // Nearer than the first of these, what shades the eye need not shade the craft.
    let distances = (0..26).map(|step| 120.0 * 1.3f64.powi(step));
    (distances.map(clearance).fold(1.0, f64::min) / 0.024 + 1.0).clamp(0.0, 1.0) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::math::DVec2;

    /// The elevation of the skyline from the middle of a patch with steps of 1 m, in degrees, in each direction.
    fn skyline(height: impl Fn(DVec2) -> f64) -> Vec<f32> {
        let height = |place: IVec2, _| height((place - STEPS / 2).as_dvec2()) as f32;
        let map = trace(IVec2::new(5, 7) * STEPS, [DVec3::X, DVec3::Y], 1e9, height);
        let middles = map.bytes.chunks(65 * 65).take(16).map(|slice| f32::from(slice[65 * 65 / 2]) / 255.0);
        middles.map(|root| (root * root).asin().to_degrees()).collect()
    }

    #[test]
    fn on_an_even_slope_the_skyline_is_the_slope_in_each_direction() {
        for (found, direction) in skyline(|place| 0.5 * place.x).into_iter().zip(DIRECTIONS) {
            let expected = (0.5 * IVec2::from(direction).as_vec2().normalize().x).max(0.0).atan().to_degrees();
            // One step of a byte is a third of a degree here.
            assert!((found - expected).abs() < 0.2, "{found}° and not {expected}° toward {direction:?}");
        }
    }

    #[test]
    fn a_plateau_far_beyond_the_patch_stands_as_high_as_it_should() {
        let found = skyline(|place| if place.y > 3000.0 { 600.0 } else { 0.0 });
        // atan(600 / 3000) is 11.3°. So far out the samples are 1,024 m apart, and may fall that far behind its edge.
        assert!((8.4..11.5).contains(&found[4]), "{found:?}");
        assert_eq!(found[12], 0.0);
    }
}
