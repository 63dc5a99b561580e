//! Small solvers for autopilots. Each stops after a fixed number of iterations, never by the clock.

use nalgebra::{Matrix3, Vector2, Vector3};
use worldline_orbit::Vector;

/// The change of delta-v from which slopes are taken, in m/s.
const NUDGE: f64 = 1e-3;
const MOST_ITERATIONS: usize = 20;

/// A delta-v, and the miss that it leaves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Corrected {
    pub delta_v: Vector,
    pub miss: f64,
}

/// Newton's method on a delta-v, taking the least change that removes the miss. A part of the miss that is always
/// zero is left free, and so is any that moves less than `weakest` times as much as the most sensitive one.
pub(crate) fn correct(
    guess: Vector,
    tolerance: f64,
    weakest: f64,
    miss: impl Fn(Vector) -> Option<Vector3<f64>>,
) -> Option<Corrected> {
    let miss = |delta_v| miss(delta_v).filter(|miss| miss.iter().all(|part| part.is_finite()));
    let (mut delta_v, mut left) = (guess, miss(guess)?);
    for _ in 0..MOST_ITERATIONS {
        if left.norm() <= tolerance {
            break;
        }
        let column = |axis: Vector| Some((miss(delta_v + axis * NUDGE)? - left) / NUDGE);
        let [Some(x), Some(y), Some(z)] = [Vector::X, Vector::Y, Vector::Z].map(column) else { break };
        let Some(slopes) = Matrix3::from_columns(&[x, y, z]).try_svd(true, true, 1e-15, 200) else { break };
        let Ok(step) = slopes.solve(&left, weakest * slopes.singular_values.max()) else { break };
        let trials = std::iter::successors(Some(Vector::from(-step)), |step| Some(*step * 0.4)).take(8);
        let mut trials = trials.filter_map(|step| Some((delta_v + step, miss(delta_v + step)?)));
        match trials.find(|(_, trial)| trial.norm() < 0.999 * left.norm()) {
            Some(better) => (delta_v, left) = better,
            None => break,
        }
    }
    Some(Corrected { delta_v, miss: left.norm() })
}

/// The same for a burn along one unit vector, with one miss. The guess stands if nothing better is found.
pub(crate) fn correct_along(
    guess: Vector,
    axis: Vector,
    tolerance: f64,
    miss: impl Fn(Vector) -> Option<f64>,
) -> Vector {
    let (mut delta_v, Some(mut left)) = (guess, miss(guess)) else { return guess };
    for _ in 0..MOST_ITERATIONS {
        let slope = (left.abs() > tolerance).then(|| Some((miss(delta_v + axis * NUDGE)? - left) / NUDGE)).flatten();
        let Some(step) = slope.map(|slope| -left / slope).filter(|step| step.abs() < 1e5) else { break };
        let trials = [1.0, 0.4, 0.1].map(|share| delta_v + axis * (step * share)).into_iter();
        match trials.filter_map(|trial| Some((trial, miss(trial)?))).find(|(_, trial)| trial.abs() < left.abs()) {
            Some(better) => (delta_v, left) = better,
            None => break,
        }
    }
    delta_v
}

/// The least cost over a rectangle, and where: the best of a grid with that many points a side, improved by Nelder
/// and Mead's simplex. The cost is infinite where there is no solution.
pub(crate) fn minimise(spans: [(f64, f64, u32); 2], cost: impl Fn([f64; 2]) -> f64) -> ([f64; 2], f64) {
    let place = |x: Vector2<f64>| [0, 1].map(|i| spans[i].0 + (spans[i].1 - spans[i].0) * x[i] / f64::from(spans[i].2));
    let probe = |x: Vector2<f64>| {
        let x = Vector2::new(x.x.clamp(0.0, spans[0].2.into()), x.y.clamp(0.0, spans[1].2.into()));
        (x, Some(cost(place(x))).filter(|cost| cost.is_finite()).unwrap_or(f64::INFINITY))
    };
    let grid = (0..spans[0].2).flat_map(|i| (0..spans[1].2).map(move |j| Vector2::new(i, j).cast().add_scalar(0.5)));
    let best = grid.map(probe).fold((Vector2::zeros(), f64::INFINITY), |a, b| if b.1 < a.1 { b } else { a });
    let mut simplex = [best, probe(best.0 + Vector2::x() * 0.4), probe(best.0 + Vector2::y() * 0.4)];
    for _ in 0..if best.1.is_finite() { 40 } else { 0 } {
        simplex.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [best, next, worst] = simplex;
        let centre = (best.0 + next.0) * 0.5;
        let beyond = |share: f64| probe(centre + (centre - worst.0) * share);
        let mirrored = beyond(1.0);
        let trial = match mirrored.1 {
            cost if cost < best.1 => Some(beyond(2.0)).filter(|far| far.1 < cost).unwrap_or(mirrored),
            cost if cost < next.1 => mirrored,
            _ => beyond(-0.5),
        };
        simplex = if trial.1 < worst.1 {
            [best, next, trial]
        } else {
            [best, probe(centre), probe((best.0 + worst.0) * 0.5)]
        };
    }
    let best = simplex.into_iter().fold(best, |a, b| if b.1 < a.1 { b } else { a });
    (place(best.0), best.1)
}

/// Where `is_past` turns true between `early`, where it is false, and `late`, where it is true.
pub(crate) fn bisect(mut early: f64, mut late: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..40 {
        let middle = 0.5 * (early + late);
        *if is_past(middle) { &mut late } else { &mut early } = middle;
    }
    late
}

/// The same angle, from −π to π.
pub(crate) fn wrapped(angle: f64) -> f64 {
    libm::remainder(angle, std::f64::consts::TAU)
}
