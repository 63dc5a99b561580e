//! The axes in which files give their states.

use std::f64::consts::TAU;
use std::fmt;
use worldline_orbit::time::{DAY, JULIAN_CENTURY};
use worldline_orbit::{Fixed, Instant, Orientation, Rotation, State, Vector, earth_rotation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame {
    /// Also EME2000, which SPICE too takes as the same. They differ by 0.02″, or 0.7 m in low orbit.
    Icrf,
    /// Of J2000.
    Ecliptic,
    /// Earth's true equator and mean equinox of date, in which SGP4 works.
    Teme,
    /// Turning with Earth.
    Itrf,
}

impl Frame {
    pub const ALL: [Self; 4] = [Self::Icrf, Self::Ecliptic, Self::Teme, Self::Itrf];

    pub fn to_icrf(self, instant: Instant, state: State) -> State {
        let state_in_axes = State::<Fixed> { position: state.position.0.into(), velocity: state.velocity.0.into() };
        self.orientation(instant).map_or(state, |axes| axes.to_inertial(state_in_axes))
    }

    /// An ICRF state's components in these axes.
    pub fn express(self, instant: Instant, state: State) -> State {
        let turned = self.orientation(instant).map(|axes| axes.to_fixed(state));
        turned.map_or(state, |turned| State { position: turned.position.0.into(), velocity: turned.velocity.0.into() })
    }

    fn orientation(self, instant: Instant) -> Option<Orientation> {
        let still = |inertial_from_fixed| Orientation { inertial_from_fixed, angular_velocity: Vector::ZERO };
        match self {
            Self::Icrf => None,
            Self::Ecliptic => Some(still(Rotation::icrf_from_ecliptic().0.into())),
            Self::Itrf => Some(earth_rotation::orientation(instant)),
            Self::Teme => {
                // TEME is Earth's axes turned back by sidereal time. UT1 cancels, so TDB stands in for it.
                let earth = earth_rotation::orientation_given_ut1(instant, instant.since_j2000());
                Some(still(earth.inertial_from_fixed * Rotation::by(Vector::Z * -sidereal_time(instant))))
            }
        }
    }
}

/// Greenwich mean sidereal time of 1982 (Vallado et al., *Revisiting Spacetrack Report #3*, eq. 2).
fn sidereal_time(ut1: Instant) -> f64 {
    let (t, (whole, fraction)) = (ut1.tdb_seconds() / JULIAN_CENTURY, ut1.since_j2000().split());
    let gain = 67_310.548_41 + t * (8_640_184.812_866 + t * (0.093_104 - t * 6.2e-6));
    (gain + whole % DAY + fraction) % DAY * (TAU / DAY)
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Icrf => "ICRF",
            Self::Ecliptic => "ecliptic of J2000",
            Self::Teme => "TEME",
            Self::Itrf => "ITRF",
        })
    }
}
