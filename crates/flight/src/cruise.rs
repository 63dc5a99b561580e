//! A burn so gentle and steady that it can be flown in the precise propagator's long steps, not tick by tick.

use crate::coast::Turning;
use crate::{Ambient, Burnt, Controls, control_load};
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_orbit::integrator::{Core, Forces};
use worldline_orbit::{Hull, Instant, State, Vector};

/// In m/s². Harder burns are short, and turn the velocity too fast for a held attitude to follow.
const GENTLE: f64 = 0.02;
/// A step that would be shorter than this many seconds is not worth taking.
const SHORTEST: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cruise {
    pub since: Instant,
    /// Before a tank could run dry or the batteries low.
    pub(crate) until: Instant,
    mass: f64,
    mass_flow: f64,
    force: Vector<Hull>,
}

/// Whether the engines burn at this throttle, and gently enough.
pub fn is_gentle(vehicle: &Vehicle, throttle: f64) -> bool {
    vehicle.burns_at(throttle) && vehicle.thrust(throttle, 0.0) < GENTLE * vehicle.mass().mass
}

impl Cruise {
    /// `None` if the burn is too hard, or could not stay steady for long.
    pub(crate) fn new(vehicle: &Vehicle, throttle: f64, now: Instant) -> Option<Self> {
        let (mass, mass_flow) = (vehicle.mass().mass, vehicle.mass_flow(throttle));
        // The mass may not fall so far that the burn stops being gentle.
        let seconds =
            (vehicle.time_to_dry(throttle).min(vehicle.time_to_reserve(throttle)) - 1.0).min(0.1 * mass / mass_flow);
        let force = control_load(vehicle, &Controls { throttle, ..Controls::default() }, Ambient::default()).force;
        (is_gentle(vehicle, throttle) && seconds > SHORTEST).then(|| Self {
            since: now,
            until: now.plus_seconds(seconds),
            mass,
            mass_flow,
            force,
        })
    }

    pub fn mass_at(&self, instant: Instant) -> f64 {
        self.mass - self.mass_flow * instant.seconds_since(self.since)
    }

    pub fn burnt_by(&self, instant: Instant) -> Burnt {
        let seconds = instant.seconds_since(self.since);
        Burnt {
            delta_v: -self.force.norm() / self.mass_flow * libm::log1p(-self.mass_flow * seconds / self.mass),
            seconds,
        }
    }
}

/// Gravity, and a cruise's thrust.
pub(crate) struct Thrusting<'a, F> {
    pub gravity: &'a F,
    pub cruise: Cruise,
    pub turning: Turning,
}

impl<F: Forces> Forces for Thrusting<'_, F> {
    type Setting = (F::Setting, Instant);

    fn setting(&self, instant: Instant) -> Self::Setting {
        (self.gravity.setting(instant), instant)
    }

    fn acceleration(&self, (setting, instant): &Self::Setting, state: State) -> Vector {
        // A step may reach past the cruise's end, where it is never read.
        let mass = self.cruise.mass_at(*instant).max(0.5 * self.cruise.mass);
        self.gravity.acceleration(setting, state) + self.turning.attitude(*instant, state) * self.cruise.force / mass
    }

    fn core(&self, (setting, _): &Self::Setting) -> Core {
        self.gravity.core(setting)
    }
}
