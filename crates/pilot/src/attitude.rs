//! Attitude control that needs no tuning: it works from the craft's own inertia and torque.

use crate::Sense;
use std::f64::consts::PI;
use worldline_flight::{Controls, authority, control_load};
use worldline_orbit::{Hull, Vector};

/// The fastest turn that an autopilot makes, in rad/s.
const TOP_RATE: f64 = 0.14;
/// Near the target, the rate asked for is this times the error. The rate loop is four times as
/// quick, which damps the pair critically.
const ANGLE_GAIN: f64 = 1.5;
const RATE_GAIN: f64 = 6.0;
/// Below these errors, in rad and rad/s, an attitude counts as held.
const HELD: (f64, f64) = (2e-4, 1e-4);

/// Where to point.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Target {
    pub nose: Vector,
    /// `None` leaves the roll angle alone, and only stops any rolling.
    pub belly: Option<Vector>,
    /// How fast the target itself turns.
    pub rate: Vector,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Steering {
    pub steer: Vector<Hull>,
    pub held: bool,
}

impl Target {
    pub fn along(nose: Vector) -> Self {
        Self { nose, belly: None, rate: Vector::ZERO }
    }

    pub fn steering(&self, sense: &Sense, throttle: f64) -> Steering {
        let hull_from_inertial = sense.situation.rigid.attitude.inverse();
        let nose = hull_from_inertial * self.nose;
        let (swing, axis) = (Vector::X.angle_to(nose), Vector::X.cross(nose).direction().unwrap_or(Vector::Y));
        let roll = self.belly.map_or(0.0, |belly| {
            let belly = (hull_from_inertial * belly).0;
            libm::atan2(-belly.y, belly.z)
        });

        let reachable = accelerations(sense, throttle).0;
        // No faster than half of the torque could stop in the angle that is left.
        let rate = |angle: f64, acceleration: f64| {
            (ANGLE_GAIN * angle.abs()).min((acceleration * angle.abs()).sqrt()).min(TOP_RATE).copysign(angle)
        };
        let own_rate = hull_from_inertial * self.rate;
        let wanted = own_rate + axis * rate(swing, reachable.y.min(reachable.z)) + Vector::X * rate(roll, reachable.x);
        let held = swing.max(roll.abs()) < HELD.0 && (sense.situation.rigid.spin - own_rate).norm() < HELD.1;
        Steering { held, ..steer_to_rate(sense, throttle, wanted) }
    }
}

/// Brings the spin to `wanted`, cancelling the torques of the air and of unbalanced thrust.
pub(crate) fn steer_to_rate(sense: &Sense, throttle: f64, wanted: Vector<Hull>) -> Steering {
    let Sense { situation, vehicle, .. } = sense;
    let (spin, mass, ambient) = (situation.rigid.spin, vehicle.mass(), situation.ambient());
    let disturbance = situation.air_load(vehicle).torque
        + control_load(vehicle, &Controls { throttle, ..Controls::default() }, ambient).torque;
    let torque =
        mass.angular_momentum((wanted - spin) * RATE_GAIN) + spin.cross(mass.angular_momentum(spin)) - disturbance;
    let share = |torque: f64, most: f64| if most > 0.0 { (torque / most).clamp(-1.0, 1.0) } else { 0.0 };
    Steering {
        steer: torque.0.zip_map(&authority(vehicle, throttle, ambient).0, share).into(),
        held: (wanted - spin).norm() < HELD.1,
    }
}

/// The angular acceleration about each axis at full steering.
pub(crate) fn accelerations(sense: &Sense, throttle: f64) -> Vector<Hull> {
    let torque = authority(sense.vehicle, throttle, sense.situation.ambient());
    torque.0.component_div(&sense.vehicle.mass().inertia.diagonal()).into()
}

/// Seconds in which the craft can surely stop its spin and turn right round with its engines off;
/// `None` if it cannot turn at all.
pub(crate) fn time_to_turn_round(sense: &Sense) -> Option<f64> {
    let weakest = accelerations(sense, 0.0).0.min();
    let stop = sense.situation.rigid.spin.norm() / weakest;
    (weakest > 0.0).then(|| 2.0 * stop + 3.0 * (PI / weakest).sqrt() + PI / TOP_RATE + 10.0)
}
