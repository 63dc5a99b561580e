//! How long two nearly circular orbits are sure to stay apart, from their phases alone.
//!
//! With arguments of latitude u₁ and u₂ counted from the mutual node, and I the angle between the
//! planes, the angle θ between the two craft obeys
//! sin²(θ/2) = cos²(I/2) sin²((u₁ − u₂)/2) + sin²(I/2) sin²((u₁ + u₂)/2).
//! They can be near only while the difference and the sum are both near zero, and each of those
//! grows almost steadily.

use crate::Conic;
use libm::{asin, atan2, sincos};
use std::f64::consts::{PI, TAU};

/// Up to this eccentricity the true anomaly stays within 2.1 e of the mean one.
const MOST_ECCENTRIC: f64 = 0.3;
const MOST_JUMPS: usize = 256;

/// Seconds from their common epoch for which two conics about one body stay more than `distance`
/// apart. It is zero whenever this test cannot tell, and may be infinite.
pub fn time_out_of_phase(conics: [Conic; 2], distance: f64) -> f64 {
    let eccentricities = conics.map(|conic| conic.eccentricity());
    let ([Some(period_1), Some(period_2)], true) =
        (conics.map(|conic| conic.period()), eccentricities.iter().all(|e| *e < MOST_ECCENTRIC))
    else {
        return 0.0;
    };
    let normals = conics.map(|conic| conic.angular_momentum()).map(|momentum| momentum / momentum.norm());
    let crossing = normals[0].cross(normals[1]);
    let node = if crossing.norm() > 1e-8 { crossing / crossing.norm() } else { normals[0].any_normal() };
    let [u1, u2] =
        [0, 1].map(|i| atan2(conics[i].start.position.dot(normals[i].cross(node)), conics[i].start.position.dot(node)));

    // Two points at these radii or more are at least 2 r sin(θ/2) apart.
    let half_chord = 0.5 * distance / conics[0].periapsis().min(conics[1].periapsis());
    let wobble = 4.2 * (eccentricities[0] + eccentricities[1]) + 1e-6;
    let window = |weight: f64| if half_chord < weight { 2.0 * asin(half_chord / weight) + wobble } else { PI };
    let (sine, cosine) = sincos(0.5 * normals[0].angle_to(normals[1]));
    let (n1, n2) = (TAU / period_1, TAU / period_2);
    let phases = [(u1 - u2, n1 - n2, window(cosine)), (u1 + u2, n1 + n2, window(sine))];

    let mut seconds = 0.0;
    for _ in 0..MOST_JUMPS {
        let waits = phases.map(|(start, rate, window)| {
            let past = ((start + rate * seconds) * rate.signum()).rem_euclid(TAU);
            if past <= window || past >= TAU - window { 0.0 } else { (TAU - window - past) / rate.abs() }
        });
        let wait = waits[0].max(waits[1]);
        seconds += wait;
        if wait < 1e-3 || wait.is_infinite() {
            break;
        }
    }
    seconds
}
