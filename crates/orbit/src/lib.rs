//! Time, frames, conics and ephemerides.
//!
//! Knows no craft. Numbers are metres, seconds and radians unless their name says otherwise.

pub mod anomaly;
pub mod calendar;
pub mod conic;
pub mod earth_rotation;
pub mod elements;
pub mod ephemeris;
pub mod frame;
pub mod harmonics;
pub mod integrator;
pub mod interpolate;
pub mod kepler;
pub mod lambert;
mod lanes;
pub mod phasing;
pub mod porkchop;
pub mod precessing;
pub mod rotation;
pub mod spk;
pub mod time;

pub use conic::Conic;
pub use elements::Elements;
pub use ephemeris::{Ephemeris, EphemerisError};
pub use frame::{Fixed, Hull, Inertial, Orientation, Rotation, State, Vector};
pub use time::{Duration, Instant};

/// A body or barycentre, by its NAIF number: 10 is the Sun, 399 Earth, 301 the Moon.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct BodyId(pub i32);

impl BodyId {
    pub const SOLAR_SYSTEM_BARYCENTRE: Self = Self(0);
    pub const SUN: Self = Self(10);
    pub const MOON: Self = Self(301);
    pub const EARTH: Self = Self(399);
}

impl std::fmt::Display for BodyId {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// Standard gravity, which turns a specific impulse into an exhaust speed.
pub const G0: f64 = 9.806_65;
