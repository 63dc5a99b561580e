//! A body's gravity field in spherical harmonics.
//!
//! It uses Cunningham's recursion (Montenbruck and Gill, *Satellite Orbits*, §3.2), fully normalised,
//! which has no singularity at the poles.

use crate::{Fixed, Vector};

/// Degrees that together pull less than this, in m/s², are left out.
const NEGLIGIBLE: f64 = 1e-11;
/// Beyond this degree the recursion would underflow near the poles.
pub const HIGHEST_DEGREE: usize = 360;

/// The fully normalised C and S of degree `n` and order `m`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Coefficient {
    pub n: usize,
    pub m: usize,
    pub c: f64,
    pub s: f64,
}

/// One solid harmonic, V + iW: how it follows from the two below it, and what it adds to the pull.
#[derive(Debug, Clone, Copy, Default)]
struct Term {
    of_last: f64,
    of_one_before: f64,
    /// The pull along x, y and z for each unit of V, then for each unit of W.
    pull: [f64; 6],
}

#[derive(Debug, Clone)]
pub struct Harmonics {
    mu: f64,
    radius: f64,
    /// By order, then by degree less the order. The pull of degree n lies in the terms of degree n + 1.
    columns: Vec<Vec<Term>>,
    /// For each degree, the distance beyond which it and all above it are negligible.
    reach: Vec<f64>,
}

impl Harmonics {
    /// Coefficients outside degrees 2 to [`HIGHEST_DEGREE`], or with an order above their degree, are ignored.
    pub fn new(mu: f64, radius: f64, coefficients: &[Coefficient]) -> Self {
        let usable = || coefficients.iter().filter(|k| (2..=HIGHEST_DEGREE).contains(&k.n) && k.m <= k.n);
        let degree = usable().map(|k| k.n).max().unwrap_or(0);
        let column = |m: usize| (m..=degree + 1).map(|n| recurrence(n as f64, m as f64)).collect();
        let mut columns: Vec<Vec<Term>> = (0..=degree + 1).map(column).collect();
        let mut power = vec![0.0; degree + 1];
        for &Coefficient { n, m, c, s } in usable() {
            let s = if m == 0 { 0.0 } else { s };
            let (sum, gap, ratio) = ((n + m) as f64, (n - m) as f64, (2 * n + 1) as f64 / (2 * n + 3) as f64);
            let mut add = |order: usize, square: f64, pull: [f64; 6]| {
                let term = &mut columns[order][n + 1 - order];
                term.pull = std::array::from_fn(|i| term.pull[i] + (ratio * square).sqrt() * pull[i]);
            };
            add(m, (sum + 1.0) * (gap + 1.0), [0.0, 0.0, -c, 0.0, 0.0, -s]);
            add(m + 1, (sum + 2.0) * (sum + 1.0) / if m == 0 { 2.0 } else { 4.0 }, [-c, s, 0.0, -s, -c, 0.0]);
            if m > 0 {
                add(m - 1, (gap + 2.0) * (gap + 1.0) / if m == 1 { 2.0 } else { 4.0 }, [c, s, 0.0, s, -c, 0.0]);
            }
            power[n] += c * c + s * s;
        }
        let mut reach = vec![0.0_f64; degree + 2];
        for n in (0..=degree).rev() {
            let at_surface = mu / (radius * radius) * ((n + 1) as f64 * (2 * n + 1) as f64 * power[n]).sqrt();
            reach[n] = reach[n + 1].max(radius * libm::pow(at_surface / NEGLIGIBLE, 1.0 / (n + 2) as f64));
        }
        Self { mu, radius, columns, reach }
    }

    pub fn degree(&self) -> usize {
        self.columns.len() - 2
    }

    /// What the field adds to a point mass's pull, up to `most` in degree and order. The degree
    /// falls with distance, as the higher ones become negligible.
    pub fn acceleration(&self, position: Vector<Fixed>, most: usize) -> Vector<Fixed> {
        let distance = position.norm();
        let degree = self.reach.partition_point(|&reach| reach > distance).saturating_sub(1).min(most);
        // No ground lies this deep, and the series diverges below it.
        let distance = distance.max(0.98 * self.radius);
        let ratio = self.radius / distance;
        let [x, y, z] = (position * (ratio / distance)).to_array();
        let (mut v, mut w, mut pull) = (ratio, 0.0, Vector::ZERO);
        for (m, column) in self.columns[..degree + 2].iter().enumerate() {
            let (diagonal, below) = column[..degree + 2 - m].split_first().expect("a column has its diagonal");
            if m > 0 {
                (v, w) = (diagonal.of_last * (x * v - y * w), diagonal.of_last * (x * w + y * v));
            }
            // Down a column V and W keep their proportion, so one real factor serves for both.
            let (mut factor, mut before, mut sums) = (1.0, 0.0, diagonal.pull);
            for term in below {
                (factor, before) = (term.of_last * z * factor - term.of_one_before * (ratio * ratio) * before, factor);
                sums = std::array::from_fn(|i| sums[i] + factor * term.pull[i]);
            }
            pull += Vector::from([0, 1, 2].map(|axis| v * sums[axis] + w * sums[axis + 3]));
        }
        pull * (self.mu / (self.radius * self.radius))
    }
}

fn recurrence(n: f64, m: f64) -> Term {
    let (last, one_before) = if n == m {
        (if n <= 1.0 { 3.0 } else { (2.0 * n + 1.0) / (2.0 * n) }, 0.0)
    } else {
        let common = (2.0 * n + 1.0) / ((n - m) * (n + m));
        (common * (2.0 * n - 1.0), common * (n + m - 1.0) * (n - m - 1.0) / (2.0 * n - 3.0))
    };
    Term { of_last: last.sqrt(), of_one_before: one_before.abs().sqrt(), pull: [0.0; 6] }
}
