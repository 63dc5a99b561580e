//! Steering into a plane: one fixed in space, or one of given inclination wherever its node may fall.

use crate::Orbit;
use serde::{Deserialize, Serialize};
use worldline_flight::Situation;
use worldline_orbit::Vector;
use worldline_planet::Departure;

/// An inclination this far below the latitude, in radians, is flown as due east.
const GRACE: f64 = 0.0025;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    /// `None` takes whatever plane the craft is in.
    inclination: Option<f64>,
    northward: bool,
    /// That of a plane fixed in space, which then decides everything.
    #[serde(default)]
    pub normal: Option<Vector>,
}

/// Unit vectors at the craft: away from the body's centre, and along the horizon.
#[derive(Debug, Clone, Copy)]
pub struct Compass {
    pub up: Vector,
    pub north: Vector,
    pub east: Vector,
    /// The cosine of the geocentric latitude.
    from_axis: f64,
}

impl Compass {
    pub fn at(situation: &Situation) -> Self {
        Self::over(situation.rigid.state.position, situation.north_pole())
    }

    pub fn over(position: Vector, pole: Vector) -> Self {
        let up = position / position.norm();
        let round = pole.cross(up);
        let east = round.direction().unwrap_or_else(|| up.any_normal());
        Self { up, north: up.cross(east), east, from_axis: round.norm() }
    }
}

/// The latitude, if an orbit of that inclination passes over it.
pub fn reachable(inclination: Option<f64>, compass: &Compass) -> Result<f64, String> {
    let latitude = libm::acos(compass.from_axis.min(1.0));
    let inclination = inclination.unwrap_or(latitude);
    if inclination.min(std::f64::consts::PI - inclination) < latitude - GRACE {
        let least = latitude.to_degrees();
        return Err(format!(
            "an orbit passes over its launch site, so from here its inclination lies between {least:.1}° and {:.1}°; launch to one of those, then change plane",
            180.0 - least
        ));
    }
    Ok(latitude)
}

impl Plane {
    pub fn new(orbit: &Orbit, normal: Option<Vector>, compass: &Compass) -> Result<Self, String> {
        reachable(orbit.inclination.filter(|_| normal.is_none()), compass)?;
        Ok(Self { inclination: orbit.inclination, northward: orbit.departure != Some(Departure::South), normal })
    }

    /// The inclination that the orbit must end with, if any was asked for.
    pub fn inclination(&self, pole: Vector) -> Option<f64> {
        self.normal.map(|normal| normal.angle_to(pole)).or(self.inclination)
    }

    /// The level direction in which an orbit of this inclination passes through the craft.
    pub fn heading(&self, compass: &Compass, velocity: Vector) -> Vector {
        if let Some(heading) = self.normal.and_then(|normal| normal.cross(compass.up).direction()) {
            return heading;
        }
        let Some(inclination) = self.inclination else {
            let level = velocity.across(compass.up);
            return if level.norm() > 0.25 * velocity.norm() { level / level.norm() } else { compass.east };
        };
        let east = (libm::cos(inclination) / compass.from_axis.max(1e-12)).clamp(-1.0, 1.0);
        let north = (1.0 - east * east).sqrt();
        compass.east * east + compass.north * if self.northward { north } else { -north }
    }

    /// Past the top of its ground track, an orbit that was heading north heads south.
    pub fn follow(&mut self, compass: &Compass, velocity: Vector) {
        let northing = velocity.dot(compass.north);
        if northing.abs() > 0.1 && velocity.across(compass.up).norm() > 0.25 * velocity.norm() {
            self.northward = northing > 0.0;
        }
    }
}
