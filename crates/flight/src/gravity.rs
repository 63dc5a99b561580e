//! The two models of gravity.

use crate::{Solver, TICK_SECONDS};
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_orbit::{Instant, State, Vector};
use worldline_planet::forces::ForceModel;
use worldline_planet::{Body, System};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gravity {
    /// Only the body whose sphere of influence the craft is in pulls, and as a point.
    #[default]
    Conics,
    /// Every body pulls, the nearest with its real field, and the thin air drags.
    Precise,
}

/// The bodies, how they pull, and how finely contacts with them are solved.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub system: &'a System,
    pub gravity: Gravity,
    pub solver: Solver,
}

/// The drag coefficient times the area, over the mass, taken as the same in every attitude.
pub(crate) fn thin_air_drag(vehicle: &Vehicle) -> f64 {
    vehicle.structure().aerodynamics().tumbling_drag_area() / vehicle.mass().mass
}

impl Space<'_> {
    /// What the model adds to the body's point mass, midway through the tick that starts at `now`.
    pub fn perturbation(&self, body: &Body, now: Instant, state: State, altitude: f64, vehicle: &Vehicle) -> Vector {
        if self.gravity == Gravity::Conics {
            return Vector::ZERO;
        }
        let position = state.position + state.velocity * (0.5 * TICK_SECONDS);
        let drag = if altitude < body.air_top() { 0.0 } else { thin_air_drag(vehicle) };
        let midway = now.plus_seconds(0.5 * TICK_SECONDS);
        let whole =
            ForceModel::for_flight(self.system).acceleration(body.id, midway, State { position, ..state }, drag);
        whole + position * (body.mu / (position.norm_squared() * position.norm()))
    }
}
