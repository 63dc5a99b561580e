//! Turning throttle and steering into forces: engines, gimbals and attitude-control parts.

use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_craft::aero::Load;
use worldline_orbit::{Hull, Vector};

/// What a pilot sets for one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub throttle: f64,
    /// Roll, pitch and yaw, each from −1 to 1 of the torque that [`authority`] gives.
    pub steer: Vector<Hull>,
    /// Cuts the engines inside the tick, once they have given this much delta-v.
    pub cut_off_after: Option<f64>,
}

impl Controls {
    pub fn thrusts(&self, vehicle: &Vehicle) -> bool {
        self.throttle > 0.0 && vehicle.can_thrust()
    }
}

/// The torque about each axis at full steering.
pub fn authority(vehicle: &Vehicle, throttle: f64, pressure: f64) -> Vector<Hull> {
    let gimbals = vehicle.live_banks().map(|bank| {
        let arm = (bank.centre - vehicle.mass().centre).0.x.abs();
        Vector::new(bank.roll_arm, arm, arm) * (bank.thrust(throttle, pressure) * bank.gimbal_sine)
    });
    gimbals.sum::<Vector<Hull>>() + Vector::new(1.0, 1.0, 1.0) * vehicle.structure().torque
}

/// The force, and the torque about the centre of mass, that the controls make.
pub fn control_load(vehicle: &Vehicle, throttle: f64, steer: Vector<Hull>, pressure: f64) -> Load {
    let mut load = Load { force: Vector::ZERO, torque: steer * vehicle.structure().torque };
    let [roll, pitch, yaw] = steer.to_array();
    for bank in vehicle.live_banks() {
        let (thrust, lever) = (bank.thrust(throttle, pressure), bank.centre - vehicle.mass().centre);
        let roll = if bank.roll_arm > 0.0 { roll * bank.gimbal_sine } else { 0.0 };
        let swing = Vector::new(0.0, yaw, -pitch) * (bank.gimbal_sine * lever.0.x.signum());
        let along = (1.0 - swing.norm_squared() - roll * roll).sqrt();
        let force = (Vector::X * along + swing + bank.roll_push * roll) * thrust;
        // The roll arm is measured from the craft's axis, so the push's own moment about it is already counted.
        let ring_torque = bank.roll_arm - bank.centre.cross(bank.roll_push).0.x;
        load.force += force;
        load.torque += lever.cross(force) + Vector::X * (thrust * roll * ring_torque);
    }
    load
}
