//! The two-body problem in universal variables, for every eccentricity.
//!
//! The letters are those of Danby, *Fundamentals of Celestial Mechanics*, §6.9: `s` is the universal
//! anomaly with ds/dt = 1/r, β = μ/a, η = r·v, and Gₙ(s) = sⁿ cₙ(βs²) with Stumpff's cₙ.

use crate::State;
use libm::{asinh, cbrt, exp, round, sincos};
use std::f64::consts::TAU;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("no two-body solution for GM {mu} m³/s² over {dt} s from {:?} km, km/s", .start.to_km())]
pub struct KeplerError {
    pub mu: f64,
    pub start: State,
    pub dt: f64,
}

/// G₁, G₂ and G₃.
pub(crate) fn g_functions(beta: f64, s: f64) -> [f64; 3] {
    let z = beta * s * s;
    if z.abs() < 1.0 {
        // The closed forms cancel here. Nine terms reach the last bit.
        let (mut c2, mut c3) = (1.0, 1.0);
        for k in (1..=8).rev() {
            let n = f64::from(2 * k);
            c2 = 1.0 - z * c2 * (1.0 / ((n + 1.0) * (n + 2.0)));
            c3 = 1.0 - z * c3 * (1.0 / ((n + 2.0) * (n + 3.0)));
        }
        let g3 = s * s * s * c3 / 6.0;
        return [s - beta * g3, 0.5 * s * s * c2, g3];
    }
    let root = beta.abs().sqrt();
    let (half_sine, half_cosine) = if beta > 0.0 {
        sincos(0.5 * root * s)
    } else {
        let growth = exp(0.5 * root * s);
        (0.5 * (growth - 1.0 / growth), 0.5 * (growth + 1.0 / growth))
    };
    let g1 = 2.0 * half_sine * half_cosine / root;
    [g1, 2.0 * half_sine * half_sine / beta.abs(), (s - g1) / beta]
}

/// The state `dt` seconds after `start`, about a point of gravitational parameter `mu`.
pub fn propagate(mu: f64, start: State, dt: f64) -> Result<State, KeplerError> {
    let error = || KeplerError { mu, start, dt };
    let (r0, eta) = (start.position.norm(), start.position.dot(start.velocity));
    let beta = 2.0 * mu / r0 - start.velocity.norm_squared();
    if !(mu > 0.0 && beta.is_finite() && dt.is_finite()) {
        return Err(error());
    }
    let period = if beta > 0.0 { TAU * mu / (beta * beta.sqrt()) } else { f64::INFINITY };
    let t = if dt.abs() > 0.5 * period { dt - period * round(dt / period) } else { dt };
    if t == 0.0 {
        return Ok(start);
    }

    // Running time backwards is the same as reversing the velocity.
    let sign = t.signum();
    let [g1, g2, g3] = solve(mu, r0, sign * eta, beta, t.abs()).ok_or_else(error)?;
    let (g1, g3) = (sign * g1, sign * g3);
    let r = r0 + eta * g1 + (mu - beta * r0) * g2;
    // Of the two equal forms of g, the one with the smaller terms loses fewer digits.
    let g =
        if (r0 * g1).abs() + (eta * g2).abs() < t.abs() + (mu * g3).abs() { r0 * g1 + eta * g2 } else { t - mu * g3 };
    let end = State {
        position: start.position + start.position * (-mu * g2 / r0) + start.velocity * g,
        velocity: start.velocity + start.position * (-mu * g1 / (r * r0)) + start.velocity * (-mu * g2 / r),
    };
    if end.is_finite() { Ok(end) } else { Err(error()) }
}

/// Solves t = r₀G₁ + ηG₂ + μG₃ for t > 0 by Laguerre's iteration, kept inside a bracket.
fn solve(mu: f64, r0: f64, eta: f64, beta: f64, t: f64) -> Option<[f64; 3]> {
    let zeta = mu - beta * r0;
    let (mut low, mut high) = (0.0, if beta > 0.0 { TAU / beta.sqrt() } else { f64::INFINITY });
    let mut s = first_guess(mu, r0, eta, beta, t);
    for _ in 0..200 {
        let [g1, g2, g3] = g_functions(beta, s);
        let miss = r0 * g1 + eta * g2 + mu * g3 - t;
        let r = r0 + eta * g1 + zeta * g2;
        let r_slope = eta * (1.0 - beta * g2) + zeta * g1;
        let step = -5.0 * miss / (r + (16.0 * r * r - 20.0 * miss * r_slope).abs().sqrt());
        if miss < 0.0 {
            low = s
        } else {
            high = s
        }
        let small = step.abs() <= 1e-7 * s && (step * step * beta).abs() < 1e-14 && (step * r_slope).abs() <= 1e-7 * r;
        if small {
            // The iteration is cubic, so this last step is exact, and Taylor's series can take it.
            let (g0, half) = (1.0 - beta * g2, 0.5 * step * step);
            return Some([g1 + step * g0 - half * beta * g1, g2 + step * g1 + half * g0, g3 + step * g2 + half * g1]);
        }
        if high - low <= 4.0 * f64::EPSILON * low {
            return miss.is_finite().then_some([g1, g2, g3]);
        }
        let halfway = if high.is_finite() { 0.5 * (low + high) } else { 2.0 * s };
        s = if s + step > low && s + step < high { s + step } else { halfway };
    }
    None
}

fn first_guess(mu: f64, r0: f64, eta: f64, beta: f64, t: f64) -> f64 {
    let straight = t / r0;
    if straight * straight * (mu / r0 + beta.abs()) < 0.1 {
        return straight * (1.0 - 0.5 * eta * straight / r0).max(0.5);
    }
    let parabolic = straight.min(cbrt(6.0 * t / mu));
    if beta >= 0.0 {
        return parabolic.max(beta * t / mu);
    }
    // Far out on a hyperbola, time grows exponentially with s.
    let root = (-beta).sqrt();
    let scale = (mu - beta * r0 + eta * root).max(mu);
    parabolic.min(asinh(-beta * root * t / scale) / root)
}
