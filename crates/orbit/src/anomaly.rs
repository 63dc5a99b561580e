//! Kepler's equation for an ellipse, M = E − e sin E, without iteration.
//!
//! Markley's method (*Celestial Mechanics* 63, 1995): a cubic's root, then one step of fifth order.

use crate::lanes::{Lanes, WIDE};
use fearless_simd::{Level, dispatch};
use std::f64::consts::{PI, TAU};

/// Taylor's series of (x − sin x)/x³ and (1 − cos x)/x² in x², to the last bit up to π.
const SINE_REST: [f64; 13] = alternating_reciprocal_factorials(3);
const VERSINE: [f64; 13] = alternating_reciprocal_factorials(2);

const fn alternating_reciprocal_factorials(first: usize) -> [f64; 13] {
    let (mut terms, mut k) = ([if first == 2 { 0.5 } else { 1.0 / 6.0 }; 13], 1);
    while k < terms.len() {
        terms[k] = -terms[k - 1] / ((first + 2 * k) * (first + 2 * k - 1)) as f64;
        k += 1;
    }
    terms
}

/// The eccentric anomaly in the same turn as the mean one. The eccentricity must be from 0 to under 1.
pub fn eccentric_anomaly(mean_anomaly: f64, eccentricity: f64) -> f64 {
    solve(Lanes([mean_anomaly]), Lanes([eccentricity])).0[0]
}

/// [`eccentric_anomaly`] for each pair, with the same bits and many times sooner.
///
/// ```
/// let found = worldline_orbit::anomaly::eccentric_anomalies(&[0.5, 4.0], &[0.1, 0.9]);
/// assert!((found[1] - 0.9 * libm::sin(found[1]) - 4.0).abs() < 1e-15);
/// ```
pub fn eccentric_anomalies(mean_anomalies: &[f64], eccentricities: &[f64]) -> Vec<f64> {
    assert_eq!(mean_anomalies.len(), eccentricities.len(), "one eccentricity for each anomaly");
    let ((means, last_means), (shapes, last_shapes)) = (mean_anomalies.as_chunks::<WIDE>(), eccentricities.as_chunks());
    let mut found = Vec::with_capacity(mean_anomalies.len());
    dispatch!(Level::new(), _ => for (mean, shape) in means.iter().zip(shapes) {
        found.extend_from_slice(&solve(Lanes(*mean), Lanes(*shape)).0);
    });
    found.extend(last_means.iter().zip(last_shapes).map(|(mean, shape)| eccentric_anomaly(*mean, *shape)));
    found
}

#[inline(always)]
fn solve<const N: usize>(mean: Lanes<N>, e: Lanes<N>) -> Lanes<N> {
    // Adding and taking away 1.5 × 2⁵² rounds to a whole number.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let whole_turns = ((mean * (1.0 / TAU) + ROUNDER) - ROUNDER) * TAU;
    let (signed, gap) = (mean - whole_turns, 1.0 - e);
    let m = signed.abs();

    // Equations 20, 5, 9, 10, 14 and 15.
    let alpha = (3.0 * PI * PI + 1.6 * PI * (PI - m) / (1.0 + e)) * (1.0 / (PI * PI - 6.0));
    let d = 3.0 * gap + alpha * e;
    let q = 2.0 * alpha * d * gap - m * m;
    let r = 3.0 * alpha * d * (d - gap) * m + m * m * m;
    let root = cube_root(r + (q * q * q + r * r).sqrt());
    let w = root * root;
    let start = (2.0 * r * w / (w * w + w * q + q * q) + m) / d;

    // The miss and its slope are written so that neither cancels as e nears 1.
    let square = start * start;
    let (sine_rest, versine) =
        (e * start * square * square.polynomial(&SINE_REST), e * square * square.polynomial(&VERSINE));
    let (shortfall, slope) = (m - gap * start - sine_rest, gap + versine);
    let (second, third) = (0.5 * (e * start - sine_rest), (e - versine) * (1.0 / 6.0));
    let step = shortfall * slope / (slope * slope + shortfall * second);
    let step = shortfall / (slope + step * (second + step * third));
    let step = shortfall / (slope + step * (second + step * (third - step * second * (1.0 / 12.0))));
    whole_turns + signed.if_below(0.0, -(start + step), start + step)
}

/// To about 1e-14, for a positive number: a guess from the exponent's bits, and two of Halley's steps.
#[inline(always)]
fn cube_root<const N: usize>(x: Lanes<N>) -> Lanes<N> {
    let mut root = Lanes::each(|i| f64::from_bits(u64::from((x.0[i].to_bits() >> 32) as u32 / 3 + 715_094_163) << 32));
    for _ in 0..2 {
        let cube = root * root * root;
        root = root * ((cube + 2.0 * x) / (2.0 * cube + x));
    }
    root
}
