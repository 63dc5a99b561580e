//! Local changes: level ground round launch sites, smooth ground where landers are known to have
//! found it, and crags where a map is known to be blurred.

use super::curve::{lerp, smoothstep};
use nalgebra::Vector3;

/// Land within this distance of a launch site or a runway is exactly level.
pub const LEVEL_RADIUS: f64 = 1600.0;
/// Beyond this distance a site changes nothing.
const BLEND_RADIUS: f64 = 6000.0;

/// Nothing further than this from one end of the longest runway is near it.
const FARTHEST: f64 = 20e3 + BLEND_RADIUS;

pub(super) struct Pad {
    pub up: Vector3<f64>,
    /// From there to the far end of a runway; zero for a launch pad.
    pub along: Vector3<f64>,
    /// Above the ellipsoid.
    pub altitude: f64,
}

pub(super) struct Region {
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
        let mut way = up - pad.up;
        if way.norm_squared() * (radius * radius) > FARTHEST * FARTHEST {
            continue;
        }
        way -= pad.along * (way.dot(&pad.along) / pad.along.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let squared = way.norm_squared() * (radius * radius);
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

/// How much a point lies in any of the regions: wholly within one's radius, and not at all at three times that.
#[inline]
pub(super) fn within(regions: &[Region], up: &Vector3<f64>, radius: f64) -> f64 {
    let outside = |region: &Region| {
        let squared = (region.up - up).norm_squared() * (radius * radius);
        let inner = region.radius * region.radius;
        if squared < 9.0 * inner { smoothstep((squared / inner - 1.0) / 8.0) } else { 1.0 }
    };
    1.0 - regions.iter().map(outside).product::<f64>()
}
