//! Broad seeded highlands and lowlands, for a body that has no map.

use super::curve::{hash, lerp, split};
use nalgebra::Vector3;

/// Waves to a radian, and each one's share of the height and of the ruggedness.
const OCTAVES: [(f64, f64, f64); 4] = [(1.7, 0.45, 0.3), (4.7, 0.28, 0.4), (13.0, 0.17, 0.45), (37.0, 0.1, 0.3)];

/// A height from −1 to 1, and a ruggedness from 0 to 1.
pub(super) fn at(seed: u64, direction: &Vector3<f64>) -> (f64, f64) {
    let (mut height, mut rugged, mut point) = (0.0, 0.0, *direction);
    for (waves, tall, rough) in OCTAVES {
        // A rotation with rational entries, so that the lattices do not line up.
        let (x, y, z) = (point.x, point.y, point.z);
        point = Vector3::new(2.0 * x - y + 2.0 * z, 2.0 * x + 2.0 * y - z, 2.0 * y + 2.0 * z - x) * (1.0 / 3.0);
        let [first, second] = noise(seed ^ f64::to_bits(waves), point * waves);
        height += tall * first;
        rugged += rough * second;
    }
    (height, (0.35 + 0.8 * height + rugged).clamp(0.0, 1.0))
}

/// Two independent value noises from −1 to 1.
#[inline]
fn noise(seed: u64, point: Vector3<f64>) -> [f64; 2] {
    let [(x, tx), (y, ty), (z, tz)] = [point.x, point.y, point.z].map(split);
    let mix = |from: [f64; 2], to: [f64; 2], t: f64| [0, 1].map(|i| lerp(from[i], to[i], t * t * (3.0 - 2.0 * t)));
    let corner = |x: i64, y: i64, z: i64| {
        let bits = hash(seed, x, y + (z << 16));
        [bits as i32, (bits >> 32) as i32].map(|half| f64::from(half) / 2_147_483_648.0)
    };
    let edge = |y: i64, z: i64| mix(corner(x, y, z), corner(x + 1, y, z), tx);
    let face = |z: i64| mix(edge(y, z), edge(y + 1, z), ty);
    mix(face(z), face(z + 1), tz)
}
