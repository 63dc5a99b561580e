//! Resting: fixed to a body's surface.

use crate::surface::normal_at;
use crate::{Local, Rigid};
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_orbit::{BodyId, Fixed, Hull, Instant, Rotation, State, Vector};
use worldline_planet::{Body, Place};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rest {
    pub center: BodyId,
    /// Of the craft's own origin, which stays put while its centre of mass moves.
    origin: Vector<Fixed>,
    attitude: Rotation<Fixed, Hull>,
    /// Held on a launch mount until thrust exceeds weight.
    pub clamped: bool,
}

impl Rest {
    /// How far a launch mount holds a rocket's lowest point above the ground.
    pub const MOUNT_HEIGHT: f64 = 4.0;

    /// Upright on a launch mount that stands at `pad`, belly to the east.
    pub fn on_pad(body: &Body, pad: Place, vehicle: &Vehicle) -> Self {
        let altitude = pad.altitude + Self::MOUNT_HEIGHT - vehicle.structure().bounds[0].0.x;
        let origin = body.shape.position(Place { altitude, ..pad });
        Self { center: body.id, origin, attitude: Rotation::from_x_and_z(pad.up(), pad.east()), clamped: true }
    }

    /// Set down on the ground or water at `place`, square to the slope: on its wheels, facing `heading` from
    /// north, if it has any down, and otherwise upright. It has yet to settle.
    pub fn on_ground(body: &Body, place: Place, heading: f64, vehicle: &Vehicle) -> Self {
        let ground = body.terrain.at(place.up());
        let foot = body.shape.position(Place { altitude: ground.surface(), ..place });
        let up = if ground.water.is_some() { place.up() } else { normal_at(body, foot, place.up(), vehicle.reach()) };
        let (sine, cosine) = libm::sincos(heading);
        let ahead = (place.north() * cosine + place.east() * sine).across(up);
        let attitude = match vehicle.feet().any(|foot| foot.gear.wheel.is_some()) {
            true => Rotation::from_x_and_z(ahead / ahead.norm(), -up),
            false => Rotation::from_x_and_z(up, ahead),
        };
        Self { center: body.id, origin: foot - attitude * vehicle.mass().centre, attitude, clamped: false }
            .regrounded(body, vehicle)
    }

    /// Just where a flying craft is.
    pub fn settle(body: &Body, local: &Local, rigid: &Rigid, vehicle: &Vehicle) -> Self {
        let fixed_from_inertial = local.inertial_from_fixed.inverse();
        let origin = fixed_from_inertial * rigid.shifted(-vehicle.mass().centre).state.position;
        Self { center: body.id, origin, attitude: fixed_from_inertial * rigid.attitude, clamped: false }
    }

    /// Moved up or down so that it stands on the ground that is there now. In water it is only ever lifted.
    pub fn regrounded(&self, body: &Body, vehicle: &Vehicle) -> Self {
        let clearance = |corner| {
            let (altitude, up) = body.shape.altitude_and_up(self.origin + self.attitude * corner);
            altitude - body.terrain.at(up).height
        };
        let feet = vehicle.feet().filter(|_| !self.clamped).map(|foot| clearance(foot.centre) - foot.gear.radius);
        let corners = vehicle.structure().corners().iter().flatten().copied().map(clearance);
        let least = corners.chain(feet).fold(f64::INFINITY, f64::min);
        let (lift, up) =
            (if self.clamped { Self::MOUNT_HEIGHT } else { 0.0 } - least, body.shape.altitude_and_up(self.origin).1);
        let lift = if body.terrain.at(up).water.is_some() { lift.max(0.0) } else { lift };
        Self { origin: self.origin + up * lift, ..*self }
    }

    /// Of the centre of mass.
    pub fn position(&self, vehicle: &Vehicle) -> Vector<Fixed> {
        self.origin + self.attitude * vehicle.mass().centre
    }

    pub fn rigid_at(&self, body: &Body, vehicle: &Vehicle, instant: Instant) -> Rigid {
        let orientation = body.spin.at(instant);
        let attitude = orientation.inertial_from_fixed * self.attitude;
        let state = orientation.to_inertial(State { position: self.position(vehicle), velocity: Vector::ZERO });
        Rigid { state, attitude, spin: attitude.inverse() * orientation.angular_velocity }
    }
}
