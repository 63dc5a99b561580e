//! Level ground round launch sites, and smooth ground where landers are known to have found it.

use super::curve::{lerp, smoothstep};
use nalgebra::Vector3;

/// Land within this distance of a launch site is exactly level.
pub const LEVEL_RADIUS: f64 = 1600.0;
/// Beyond this distance a site changes nothing.
const BLEND_RADIUS: f64 = 6000.0;
/// The share of the seeded detail that a plain keeps.
const PLAIN_DETAIL: f64 = 0.25;

pub(super) struct Pad {
    pub up: Vector3<f64>,
    /// Above the ellipsoid.
    pub altitude: f64,
}

pub(super) struct Plain {
    pub up: Vector3<f64>,
    pub radius: f64,
}

/// What the launch sites do to one point. Each share runs from 0 to 1.
#[derive(Default)]
pub(super) struct Levelling {
    /// How far the land is drawn to `altitude`.
    pub weight: f64,
    pub altitude: f64,
    /// How surely this is the site's level ground, and how surely its very middle.
    pub ground: f64,
    pub centre: f64,
}

/// Where sites overlap, each keeps its own altitude at its own middle.
#[inline]
pub(super) fn levelling(pads: &[Pad], up: &Vector3<f64>, radius: f64) -> Levelling {
    let (mut found, mut total) = (Levelling::default(), 0.0);
    for pad in pads {
        let squared = (pad.up - up).norm_squared() * (radius * radius);
        if squared < BLEND_RADIUS * BLEND_RADIUS {
            let distance = squared.sqrt();
            let within = |inner: f64, outer: f64| smoothstep((outer - distance) / (outer - inner));
            let weight = within(LEVEL_RADIUS, BLEND_RADIUS);
            found.weight = found.weight.max(weight);
            found.ground = found.ground.max(within(LEVEL_RADIUS, LEVEL_RADIUS + 1200.0));
            found.centre = found.centre.max(within(100.0, 300.0));
            let claim = weight / (1.0 - weight + 1e-18 * (1.0 + squared)) + f64::MIN_POSITIVE;
            total += claim;
            found.altitude = lerp(found.altitude, pad.altitude, claim / total);
        }
    }
    found
}

/// The share of the seeded detail that is left at a point.
#[inline]
pub(super) fn detail_left(plains: &[Plain], up: &Vector3<f64>, radius: f64) -> f64 {
    let left = |plain: &Plain| {
        let squared = (plain.up - up).norm_squared() * (radius * radius);
        let inner = plain.radius * plain.radius;
        if squared < 9.0 * inner { lerp(PLAIN_DETAIL, 1.0, smoothstep((squared / inner - 1.0) / 8.0)) } else { 1.0 }
    };
    plains.iter().map(left).product()
}
