//! An adaptive integrator for orbits, taken one step at a time.
//!
//! A step is a collocation at 16 Gauss–Legendre nodes: of order 32 at its end, and a polynomial of
//! degree 17 in between. It is solved by Picard iteration at two levels. The inner one feels only the
//! centre's mass and bulge, so the costly forces are needed just twice or so at each node.

use crate::lanes::{Lanes, Vectors, dot, sum, vector, vectors};
use crate::{Duration, Instant, State, Vector};
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};
use std::array::from_fn;
use std::sync::LazyLock;

const NODES: usize = 16;
/// The error allowed within a step, as a share of the distance from the centre.
const TOLERANCE: f64 = 1e-12;
const SHORTEST_STEP: f64 = 1e-6;
/// Enough for 150 years of low orbit, so that only a path that grazes a point mass runs out.
const MOST_STEPS: u32 = 5_000_000;
const LONGEST_STEP: f64 = 30.0 * crate::time::DAY;

/// Everything that accelerates a point about one centre.
pub trait Forces {
    /// Whatever depends on time alone, such as where the planets are.
    type Setting;

    fn setting(&self, instant: Instant) -> Self::Setting;

    /// The whole acceleration.
    fn acceleration(&self, setting: &Self::Setting, state: State) -> Vector;

    /// The greater part of the acceleration. The nearer it is, the sooner a step is solved.
    fn core(&self, setting: &Self::Setting) -> Core;
}

/// The gravity of an oblate body.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Core {
    pub mu: f64,
    /// J₂ times the square of its reference radius.
    pub bulge: f64,
    pub pole: Vector,
}

impl Core {
    #[inline]
    pub fn acceleration(&self, position: Vector) -> Vector {
        vector(&self.accelerations::<1>(&vectors(|_| position)), 0)
    }

    #[inline(always)]
    fn accelerations<const N: usize>(&self, positions: &Vectors<N>) -> Vectors<N> {
        let (pole, inverse_square) = (vectors(|_| self.pole), 1.0 / dot(positions, positions));
        let (height, bulge) = (dot(&pole, positions), 1.5 * self.bulge * inverse_square);
        let inward = 1.0 + bulge * (1.0 - 5.0 * height * height * inverse_square);
        let strength = -self.mu * inverse_square * inverse_square.sqrt();
        sum(positions, inward * strength, &pole, 2.0 * bulge * height * strength)
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the path cannot be followed past {instant}, where its state is {:?} km, km/s", .state.to_km())]
pub struct StepError {
    pub instant: Instant,
    pub state: State,
}

/// A piece of a path. Its length depends on the forces and on the step before, and on nothing else.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub start: Instant,
    /// Before `start` if the path is being followed backwards.
    pub end: Instant,
    pub initial: State,
    pub last: State,
    /// The acceleration, as a Legendre series.
    series: [Vector; NODES],
    /// The length that the next step tries first, in seconds.
    next_length: f64,
}

impl Step {
    pub fn first(forces: &impl Forces, start: Instant, state: State) -> Result<Self, StepError> {
        Self::take(forces, start, state, first_length(forces, start, state))
    }

    /// The first step of a path that is followed into the past.
    pub fn first_backwards(forces: &impl Forces, start: Instant, state: State) -> Result<Self, StepError> {
        Self::take(forces, start, state, -first_length(forces, start, state))
    }

    pub fn next(&self, forces: &impl Forces) -> Result<Self, StepError> {
        Self::take(forces, self.end, self.last, self.next_length)
    }

    pub fn covers(&self, instant: Instant) -> bool {
        self.start.min(self.end) <= instant && instant <= self.start.max(self.end)
    }

    /// The state at an instant that the step covers: exactly `initial` and `last` at its ends.
    pub fn at(&self, instant: Instant) -> State {
        if instant == self.end {
            return self.last;
        }
        let (length, elapsed) = (self.end.seconds_since(self.start), instant.seconds_since(self.start));
        let (once, twice) = integrals(2.0 * elapsed / length - 1.0);
        State {
            position: self.initial.position
                + (self.initial.velocity * elapsed + combine(&twice, &self.series) * (length * length)),
            velocity: self.initial.velocity + combine(&once, &self.series) * length,
        }
    }

    /// The acceleration within the step never exceeds this.
    pub fn greatest_acceleration(&self) -> f64 {
        self.series.iter().map(|term| term.norm()).sum()
    }

    fn take(forces: &impl Forces, start: Instant, initial: State, mut length: f64) -> Result<Self, StepError> {
        let allowed = TOLERANCE * initial.position.norm();
        while length.abs() >= SHORTEST_STEP && initial.is_finite() {
            let duration = Duration::from_seconds(length.clamp(-LONGEST_STEP, LONGEST_STEP));
            let h = duration.seconds();
            let Some(series) = collocate(forces, start, initial, h, allowed) else {
                length = 0.4 * h;
                continue;
            };
            // The last terms stand for those left out. Each integration divides one by twice its degree.
            let error = series[NODES - 1].norm().max(series[NODES - 2].norm()) * h * h / 200.0;
            let growth = 0.9 * libm::pow(allowed / error, 1.0 / NODES as f64);
            if error > allowed {
                length = h * (growth * growth).clamp(0.2, 0.7);
                continue;
            }
            let last = State {
                position: initial.position + (initial.velocity + (series[0] * 0.5 - series[1] / 6.0) * h) * h,
                velocity: initial.velocity + series[0] * h,
            };
            // A falling path needs shorter steps than the last one's error suggests.
            let fall = (last.position.norm() / initial.position.norm()).min(1.0);
            let next_length = h * growth.min(2.0) * (fall * fall.sqrt()).max(0.2);
            return Ok(Self { start, end: start + duration, initial, last, series, next_length });
        }
        Err(StepError { instant: start, state: initial })
    }
}

/// Follows a path from `start` to `end`, either way in time.
///
/// ```
/// use worldline_orbit::integrator::{Core, propagate};
/// use worldline_orbit::{Instant, State, Vector};
///
/// let earth = Core { mu: 3.986e14, bulge: 1.0826e-3 * 6378e3 * 6378e3, pole: Vector::Z };
/// let start = State::from_km([7000.0, 0.0, 0.0, 0.0, 5.3, 5.3]);
/// let end = propagate(&earth, Instant::J2000, start, Instant::from_tdb_seconds(86_400.0)).unwrap();
/// // The bulge turns the node of a prograde orbit westward.
/// assert!(Vector::Z.cross(end.position.cross(end.velocity)).0.y < 0.0);
/// ```
pub fn propagate(forces: &impl Forces, start: Instant, state: State, end: Instant) -> Result<State, StepError> {
    let mut step =
        if end < start { Step::first_backwards(forces, start, state) } else { Step::first(forces, start, state) }?;
    for _ in 0..MOST_STEPS {
        if step.covers(end) {
            return Ok(step.at(end));
        }
        step = step.next(forces)?;
    }
    Err(StepError { instant: step.end, state: step.last })
}

impl Forces for Core {
    type Setting = ();

    fn setting(&self, _: Instant) {}

    fn acceleration(&self, _: &(), state: State) -> Vector {
        Core::acceleration(self, state.position)
    }

    fn core(&self, _: &()) -> Core {
        *self
    }
}

fn first_length(forces: &impl Forces, start: Instant, state: State) -> f64 {
    let (radius, acceleration) = (state.position.norm(), forces.acceleration(&forces.setting(start), state));
    0.25 * (radius / acceleration.norm()).sqrt().min(radius / state.velocity.norm())
}

/// The acceleration's series over a step of `h` seconds, if the iteration settles. Each node has a lane.
fn collocate(forces: &impl Forces, start: Instant, initial: State, h: f64, allowed: f64) -> Option<[Vector; NODES]> {
    let rule = &*RULE;
    let settings = rule.shares.map(|share| forces.setting(start.plus_seconds(share * h)));
    let core = forces.core(&settings[NODES / 2]);
    let coasting = vectors(|node| initial.position + initial.velocity * (rule.shares[node] * h));
    // A change of acceleration that would move the step's end by the error allowed.
    let significant = 2.0 * allowed / (h * h);

    // The first guess is a spring as stiff as gravity, which is right for a circular orbit.
    let (pull, stiffness) = (core.acceleration(initial.position), core.mu / initial.position.norm_squared());
    let turn = Lanes(rule.shares) * Lanes(rule.shares) * (h * h * stiffness / initial.position.norm());
    let (cosine, sinc) = (
        turn.polynomial(&[1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0]),
        turn.polynomial(&[1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]),
    );
    let bend = initial.velocity * (-h * stiffness / initial.position.norm());
    let mut accelerations = sum(&vectors(|_| pull), cosine, &vectors(|_| bend), sinc * Lanes(rule.shares));

    let mut rest = vectors(|_| Vector::ZERO);
    let (mut change, mut is_last) = (0.0, false);
    for round in 0..12 {
        // What the core leaves out is still unknown in the first round, so a rough path will do.
        let settled = if round == 0 { 1e2 } else { 1e-3 } * significant;
        let positions = settle(&core, &coasting, &rest, h, settled, &mut accelerations)?;
        if is_last {
            let series = transform(&rule.to_series, &accelerations);
            return Some(from_fn(|degree| vector(&series, degree)));
        }
        let velocities = sum(&vectors(|_| initial.velocity), 1.0, &transform(&rule.once, &accelerations), h);
        let state = |node| State { position: vector(&positions, node), velocity: vector(&velocities, node) };
        let whole: [Vector; NODES] = from_fn(|node| forces.acceleration(&settings[node], state(node)));
        let surprise = sum(&vectors(|node| whole[node]), 1.0, &accelerations, -1.0);
        (rest, accelerations) = (sum(&rest, 1.0, &surprise, 1.0), vectors(|node| whole[node]));
        // Each round shrinks the change by about the same factor, which foretells the next one.
        let earlier = std::mem::replace(&mut change, size(&surprise));
        is_last = change * (change / earlier).min(1.0) <= 1e-2 * significant;
    }
    None
}

/// The inner iteration, with all but the core's pull held at `rest`. Gives the positions, once the
/// accelerations change by no more than `settled`.
fn settle(
    core: &Core,
    coasting: &Nodes,
    rest: &Nodes,
    h: f64,
    settled: f64,
    accelerations: &mut Nodes,
) -> Option<Nodes> {
    let twice = &RULE.twice;
    dispatch!(Level::new(), _ => {
        let (mut positions, mut gap) = (*coasting, f64::INFINITY);
        for _ in 0..40 {
            positions = sum(coasting, 1.0, &apply(twice, accelerations), h * h);
            let renewed = sum(&core.accelerations(&positions), 1.0, rest, 1.0);
            gap = size(&sum(&renewed, 1.0, accelerations, -1.0));
            *accelerations = renewed;
            if gap <= settled {
                break;
            }
        }
        (gap <= settled).then_some(positions)
    })
}

fn transform(matrix: &Matrix, vectors: &Nodes) -> Nodes {
    dispatch!(Level::new(), _ => apply(matrix, vectors))
}

/// The root of the summed squares.
#[inline(always)]
fn size(vectors: &Nodes) -> f64 {
    let squares = dot(vectors, vectors).0;
    let quarters: Lanes<4> = Lanes::each(|i| (squares[i] + squares[i + 8]) + (squares[i + 4] + squares[i + 12]));
    quarters.0.iter().sum::<f64>().sqrt()
}

type Nodes = Vectors<NODES>;

/// Indexed by input, then by output.
type Matrix = [[f64; NODES]; NODES];

#[inline(always)]
fn apply(matrix: &Matrix, [x, y, z]: &Nodes) -> Nodes {
    let mut sums = [Lanes::from(0.0); 3];
    for (input, column) in matrix.iter().enumerate() {
        let column = Lanes(*column);
        sums = [sums[0] + column * x.0[input], sums[1] + column * y.0[input], sums[2] + column * z.0[input]];
    }
    sums
}

fn combine(weights: &[f64; NODES], vectors: &[Vector; NODES]) -> Vector {
    weights.iter().zip(vectors).rev().map(|(&weight, &vector)| vector * weight).sum()
}

/// The collocation rule on a step of unit length.
struct Rule {
    /// How far through the step each node lies.
    shares: [f64; NODES],
    /// From values at the nodes to their Legendre series, and to their integrals at the nodes.
    to_series: Matrix,
    once: Matrix,
    twice: Matrix,
}

static RULE: LazyLock<Rule> = LazyLock::new(|| {
    let n = NODES as f64;
    let slope = |x: f64| n * (x * legendre(x)[NODES] - legendre(x)[NODES - 1]) / (x * x - 1.0);
    let nodes: [f64; NODES] = from_fn(|i| {
        let guess = -libm::cos(std::f64::consts::PI * (i as f64 + 0.75) / (n + 0.5));
        (0..6).fold(guess, |x, _| x - legendre(x)[NODES] / slope(x))
    });
    let to_series: Matrix = nodes.map(|x| {
        let (half_weight, values) = (1.0 / ((1.0 - x * x) * slope(x) * slope(x)), legendre(x));
        from_fn(|k| (2 * k + 1) as f64 * half_weight * values[k])
    });
    let at_nodes = nodes.map(integrals);
    let dot = |a: &[f64; NODES], b: &[f64; NODES]| a.iter().zip(b).map(|(a, b)| a * b).sum();
    Rule {
        shares: nodes.map(|x| 0.5 * (x + 1.0)),
        once: to_series.map(|series| at_nodes.map(|(once, _)| dot(&once, &series))),
        twice: to_series.map(|series| at_nodes.map(|(_, twice)| dot(&twice, &series))),
        to_series,
    }
});

fn legendre(x: f64) -> [f64; NODES + 2] {
    let mut values = [1.0; NODES + 2];
    values[1] = x;
    for k in 2..NODES + 2 {
        let n = k as f64;
        values[k] = (2.0 * n - 1.0) / n * x * values[k - 1] - (n - 1.0) / n * values[k - 2];
    }
    // The recurrence rounds, but a step must begin exactly at its initial state.
    if x == -1.0 { from_fn(|k| if k % 2 == 0 { 1.0 } else { -1.0 }) } else { values }
}

/// Each Legendre polynomial's first and second integrals up to `x`, where −1 to 1 is one unit of time.
fn integrals(x: f64) -> ([f64; NODES], [f64; NODES]) {
    let integrate = |values: &[f64], k: usize| (values[k + 1] - values[k - 1]) * (0.5 / (2 * k + 1) as f64);
    let (values, share) = (legendre(x), 0.5 * (x + 1.0));
    let once: [f64; NODES + 1] = from_fn(|k| if k == 0 { share } else { integrate(&values, k) });
    (from_fn(|k| once[k]), from_fn(|k| if k == 0 { 0.5 * share * share } else { integrate(&once, k) }))
}
