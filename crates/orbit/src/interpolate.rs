//! Polynomial interpolation between sampled states, as SPK and OEM files prescribe it.

use crate::{State, Vector};
use std::ops::Range;

/// A state, and its time in seconds after the instant wanted. No two samples may share a time.
pub type Sample = (f64, State);

/// Which `size` of `count` samples to use, when `after` is the first one later than the instant wanted.
/// An even window brackets the instant; an odd one is centred on the nearest sample.
pub fn window(count: usize, size: usize, after: usize, offset: impl Fn(usize) -> f64) -> Range<usize> {
    let size = size.min(count);
    let earlier_is_nearer = size % 2 == 1 && after > 0 && after < count && -offset(after - 1) < offset(after);
    let first = (after - usize::from(earlier_is_nearer)).saturating_sub(size / 2).min(count - size);
    first..first + size
}

/// Position and velocity, each from a polynomial of its own.
pub fn lagrange(samples: &[Sample]) -> State {
    let weighted = samples.iter().enumerate().map(|(i, &(own, state))| {
        let others = samples.iter().enumerate().filter(|(j, _)| *j != i);
        state * others.map(|(_, &(other, _))| other / (other - own)).product()
    });
    weighted.fold(State::ZERO, |sum, term| sum + term)
}

/// From one polynomial that takes every sample's position and velocity.
pub fn hermite(samples: &[Sample]) -> State {
    let doubled = samples.iter().flat_map(|&sample| [sample, sample]);
    newton(doubled.collect())
}

/// From one polynomial through the positions alone. The velocity is its slope.
pub fn through_positions(samples: &[Sample]) -> State {
    newton(samples.to_vec())
}

/// Newton's divided differences, where a repeated time stands for the slope there.
fn newton(samples: Vec<Sample>) -> State {
    let mut differences: Vec<Vector> = samples.iter().map(|(_, state)| state.position).collect();
    for order in 1..samples.len() {
        for i in (order..samples.len()).rev() {
            let span = samples[i].0 - samples[i - order].0;
            differences[i] =
                if span == 0.0 { samples[i].1.velocity } else { (differences[i] - differences[i - 1]) / span };
        }
    }
    samples.iter().zip(differences).rev().fold(State::ZERO, |sum, (&(time, _), difference)| State {
        position: difference - sum.position * time,
        velocity: sum.position - sum.velocity * time,
    })
}
