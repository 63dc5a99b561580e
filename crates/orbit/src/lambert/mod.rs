//! Lambert's problem: the conic that joins two positions in a given time.
//!
//! ```
//! use worldline_orbit::lambert::{Lambert, Revolutions};
//! use worldline_orbit::{State, Vector, kepler};
//!
//! let (from, to) = (Vector::new(7e6, 0.0, 0.0), Vector::new(-2e6, 9e6, 1e6));
//! let problem = Lambert::new(3.986e14, from, to, 2400.0);
//! let transfer = problem.solve(Revolutions::None)?;
//! let end = kepler::propagate(problem.mu, State { position: from, velocity: transfer.departure }, 2400.0)?;
//! assert!((end.position - to).norm() < 1e-6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod curve;

use crate::Vector;
use crate::lanes::{Lanes, Vectors, WIDE, cross, dot, norm, scaled, sum, vector};
use curve::{Curve, Search};
use fearless_simd::{Level, dispatch};

/// Positions whose angle has a smaller sine than this are in line, as far as rounding can tell.
const IN_LINE: f64 = 1e-14;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lambert {
    pub mu: f64,
    pub from: Vector,
    pub to: Vector,
    pub time_of_flight: f64,
    pub sense: Sense,
    /// What prograde means. The default is the z axis.
    pub pole: Vector,
    /// The normal of the plane to use if the positions are exactly opposite, and so name none.
    pub plane: Option<Vector>,
}

/// Which way round the pole. A transfer whose plane holds the pole counts the short way as prograde.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Prograde,
    Retrograde,
}

/// Whole turns before arrival. With any, there are two transfers or none, told apart by their size.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Revolutions {
    None,
    SmallOrbit(u32),
    LargeOrbit(u32),
}

/// The velocities at the two ends.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transfer {
    pub departure: Vector,
    pub arrival: Vector,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum LambertError {
    #[error("the GM, the time of flight and both distances must be finite and above zero")]
    BadInput,
    #[error("the positions are 180° apart, so the plane of the transfer is undefined; give its normal")]
    NoPlane,
    #[error("the positions lie in the same direction from the centre, so the plane of the transfer is undefined")]
    SameDirection,
    #[error("no transfer makes {revolutions} whole turns in that time; the quickest takes {shortest:.3} s")]
    TooQuick { revolutions: u32, shortest: f64 },
    #[error("the Lambert solver did not converge for {0:?}")]
    NotConverged(Box<Lambert>),
}

impl Lambert {
    /// Prograde about the z axis.
    pub fn new(mu: f64, from: Vector, to: Vector, time_of_flight: f64) -> Self {
        Self { mu, from, to, time_of_flight, sense: Sense::Prograde, pole: Vector::Z, plane: None }
    }

    pub fn solve(&self, revolutions: Revolutions) -> Result<Transfer, LambertError> {
        let mut triangle = Triangle::<1>::new(std::slice::from_ref(self));
        if !triangle.is_sound(0) {
            triangle.normal = self.normal_for_opposites()?.to_array().map(Lanes::from);
        }
        let (mut curve, time) = (triangle.curve, triangle.time);
        let search = match revolutions {
            Revolutions::None | Revolutions::SmallOrbit(0) | Revolutions::LargeOrbit(0) => curve.direct_search(time),
            Revolutions::SmallOrbit(turns) | Revolutions::LargeOrbit(turns) => {
                curve.turns = turns;
                let (x, least) = curve.minimum().ok_or_else(|| LambertError::NotConverged(Box::new(*self)))?;
                if time.0[0] < least {
                    let shortest = self.time_of_flight * least / time.0[0];
                    return Err(LambertError::TooQuick { revolutions: turns, shortest });
                }
                Search::beside_minimum(x, least / time.0[0], revolutions == Revolutions::LargeOrbit(turns))
            }
        };
        let velocities = triangle.velocities(curve.solve(time, search));
        transfer(&velocities, 0).ok_or_else(|| LambertError::NotConverged(Box::new(*self)))
    }

    /// Each problem's transfer with no whole turn: the same bits as [`Self::solve`], several times sooner.
    pub fn solve_all(problems: &[Self]) -> Vec<Result<Transfer, LambertError>> {
        let mut found = Vec::with_capacity(problems.len());
        let (batches, rest) = problems.as_chunks::<WIDE>();
        dispatch!(Level::new(), _ => for batch in batches {
            let triangle = Triangle::<WIDE>::new(batch);
            let Triangle { curve, time, .. } = &triangle;
            let velocities = triangle.velocities(curve.solve(*time, curve.direct_search(*time)));
            for (lane, problem) in batch.iter().enumerate() {
                let quick = transfer(&velocities, lane).filter(|_| triangle.is_sound(lane));
                found.push(quick.map_or_else(|| problem.solve(Revolutions::None), Ok));
            }
        });
        found.extend(rest.iter().map(|problem| problem.solve(Revolutions::None)));
        found
    }

    /// The unit normal of the motion when the positions give none, or else what is wrong.
    fn normal_for_opposites(&self) -> Result<Vector, LambertError> {
        let sizes = [self.mu, self.time_of_flight, self.from.norm(), self.to.norm()];
        if !sizes.iter().all(|size| (1e-30..1e60).contains(size)) {
            return Err(LambertError::BadInput);
        }
        if self.from.dot(self.to) > 0.0 {
            return Err(LambertError::SameDirection);
        }
        let plane = self.plane.and_then(Vector::direction).ok_or(LambertError::NoPlane)?;
        let across = Some(plane.across(self.from / self.from.norm())).filter(|across| across.norm() > 1e-6);
        let normal = across.and_then(Vector::direction).ok_or(LambertError::NoPlane)?;
        Ok(if (normal.dot(self.pole) >= 0.0) == (self.sense == Sense::Prograde) { normal } else { -normal })
    }
}

/// The centre and the two ends, in the letters of Izzo, *Revisiting Lambert's problem* (2015).
struct Triangle<const N: usize> {
    radii: [Lanes<N>; 2],
    directions: [Vectors<N>; 2],
    /// Along the angular momentum.
    normal: Vectors<N>,
    sine: Lanes<N>,
    gamma: Lanes<N>,
    rho: Lanes<N>,
    sigma: Lanes<N>,
    curve: Curve<N>,
    time: Lanes<N>,
}

impl<const N: usize> Triangle<N> {
    #[inline(always)]
    fn new(problems: &[Lambert]) -> Self {
        let problems = &problems[..N];
        let (from, to) = (gather(problems, |problem| problem.from), gather(problems, |problem| problem.to));
        let (mu, seconds) = (Lanes::each(|i| problems[i].mu), Lanes::each(|i| problems[i].time_of_flight));
        let sense = Lanes::each(|i| if problems[i].sense == Sense::Prograde { 1.0 } else { -1.0 });

        let (r1, r2, chord) = (norm(&from), norm(&to), norm(&sum(&to, 1.0, &from, -1.0)));
        let (u1, u2) = (scaled(&from, 1.0 / r1), scaled(&to, 1.0 / r2));
        let (across, mean_radius) = (cross(&from, &to), (r1 * r2).sqrt());
        let (area, s) = (norm(&across), 0.5 * (r1 + r2 + chord));
        // An exactly polar plane may come out a rounding error either side of the pole.
        let pole = gather(problems, |problem| problem.pole);
        let way = dot(&across, &pole).if_below(-1e-16 * (r1 * r2) * norm(&pole), -sense, sense);
        // The half angle's cosine and sine come from u₁ ± u₂, which keeps their digits at 180° and 0°.
        let (per_chord, per_s) = (1.0 / chord, 1.0 / s);
        let lambda = way * mean_radius * 0.5 * norm(&sum(&u1, 1.0, &u2, 1.0)) * per_s;
        let gamma = (0.5 * mu * s).sqrt();
        Self {
            radii: [r1, r2],
            directions: [u1, u2],
            normal: scaled(&across, way / area),
            sine: area / (r1 * r2),
            gamma,
            rho: (r1 - r2) * per_chord,
            sigma: mean_radius * norm(&sum(&u1, 1.0, &u2, -1.0)) * per_chord,
            curve: Curve { lambda, chord_share: chord * per_s, turns: 0 },
            time: 2.0 * gamma * per_s * per_s * seconds,
        }
    }

    #[inline(always)]
    fn is_sound(&self, lane: usize) -> bool {
        self.sine.0[lane] > IN_LINE && self.time.0[lane] > 0.0 && self.time.0[lane].is_finite()
    }

    #[inline(always)]
    fn velocities(&self, x: Lanes<N>) -> [Vectors<N>; 2] {
        let (lambda, y) = (self.curve.lambda, self.curve.y(x));
        let (common, skew) = (lambda * y - x, self.rho * (lambda * y + x));
        let tangential = self.sigma * self.curve.y_less(-lambda * x, y);
        let mut velocities = self.directions;
        for (end, radial) in [common - skew, -(common + skew)].into_iter().enumerate() {
            let (outward, scale) = (&self.directions[end], self.gamma / self.radii[end]);
            velocities[end] = sum(outward, radial * scale, &cross(&self.normal, outward), tangential * scale);
        }
        velocities
    }
}

#[inline(always)]
fn transfer<const N: usize>([v1, v2]: &[Vectors<N>; 2], lane: usize) -> Option<Transfer> {
    let (departure, arrival) = (vector(v1, lane), vector(v2, lane));
    departure.dot(arrival).is_finite().then_some(Transfer { departure, arrival })
}

#[inline(always)]
fn gather<const N: usize>(problems: &[Lambert], part: impl Fn(&Lambert) -> Vector) -> Vectors<N> {
    crate::lanes::vectors(|lane| part(&problems[lane]))
}
