//! Turning the controls into forces: engines, gimbals, reaction wheels, control surfaces and thrusters.

use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_craft::aero::Load;
use worldline_orbit::{Hull, Vector};

/// What a pilot sets for one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub throttle: f64,
    /// Roll, pitch and yaw, each from −1 to 1 of the torque that [`authority`] gives. Yaw steers wheels too.
    pub steer: Vector<Hull>,
    /// Forward, right and down, each from −1 to 1 of the thrusters' force. Forward drives wheels too.
    #[serde(default)]
    pub translate: Vector<Hull>,
    /// Cuts the engines inside the tick, once they have given this much delta-v.
    pub cut_off_after: Option<f64>,
}

/// What the air does to the actuators.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ambient {
    pub pressure: f64,
    /// The dynamic pressure of the flow along the craft's axis.
    pub head_wind: f64,
}

impl Controls {
    /// Whether an engine burns.
    pub fn thrusts(&self, vehicle: &Vehicle) -> bool {
        vehicle.burns_at(self.throttle)
    }

    /// Whether an engine, a thruster or a wheel's motor is moving the craft along.
    pub fn propels(&self, vehicle: &Vehicle) -> bool {
        let drives =
            || vehicle.has_charge() && vehicle.feet().any(|foot| foot.gear.wheel.is_some_and(|w| w.motor > 0.0));
        self.thrusts(vehicle)
            || (self.translate != Vector::ZERO && vehicle.jet_force() > 0.0)
            || (self.translate.0.x != 0.0 && drives())
    }
}

/// The torque about each axis at full steering.
pub fn authority(vehicle: &Vehicle, throttle: f64, ambient: Ambient) -> Vector<Hull> {
    free_authority(vehicle, throttle, ambient) + jet_authority(vehicle)
}

/// Of all that costs no propellant of its own.
fn free_authority(vehicle: &Vehicle, throttle: f64, ambient: Ambient) -> Vector<Hull> {
    let centre = vehicle.mass().centre;
    let gimbals = vehicle.live_banks().map(|bank| {
        let arm = (bank.centre - centre).0.x.abs();
        Vector::new(bank.roll_arm, arm, arm) * (bank.thrust(throttle, ambient.pressure) * bank.gimbal_sine)
    });
    let mut total = gimbals.sum::<Vector<Hull>>() + Vector::new(1.0, 1.0, 1.0) * vehicle.wheel_torque();
    if ambient.head_wind > 0.0 {
        total += vehicle.structure().aerodynamics().control_surfaces.authority(centre) * ambient.head_wind;
    }
    total
}

fn jet_authority(vehicle: &Vehicle) -> Vector<Hull> {
    vehicle.live_jets().map(|jets| jets.torque).sum()
}

/// The steering that goes to gimbals, wheels and surfaces, and to the thrusters, which give only what those cannot.
pub fn share_steering(vehicle: &Vehicle, controls: &Controls, ambient: Ambient) -> [Vector<Hull>; 2] {
    let jets = jet_authority(vehicle).0;
    if jets == Vector::<Hull>::ZERO.0 {
        return [controls.steer, Vector::ZERO];
    }
    let free = free_authority(vehicle, controls.throttle, ambient).0;
    let wanted = controls.steer.0.component_mul(&(free + jets));
    let share = |torque: f64, most: f64| if most > 0.0 { (torque / most).clamp(-1.0, 1.0) } else { 0.0 };
    let beyond = wanted.zip_map(&free, |torque, most| torque - torque.clamp(-most, most));
    [wanted.zip_map(&free, share).into(), beyond.zip_map(&jets, share).into()]
}

/// The force, and the torque about the centre of mass, that the controls make.
pub fn control_load(vehicle: &Vehicle, controls: &Controls, ambient: Ambient) -> Load {
    let ([steer, jets], centre) = (share_steering(vehicle, controls, ambient), vehicle.mass().centre);
    let mut load = Load {
        force: controls.translate * vehicle.jet_force(),
        torque: steer * vehicle.wheel_torque() + jet_authority(vehicle).0.component_mul(&jets.0).into(),
    };
    if ambient.head_wind > 0.0 {
        load += vehicle.structure().aerodynamics().control_surfaces.load(steer * ambient.head_wind, centre);
    }
    let [roll, pitch, yaw] = steer.to_array();
    for bank in vehicle.live_banks() {
        let (thrust, lever) = (bank.thrust(controls.throttle, ambient.pressure), bank.centre - centre);
        let roll = if bank.roll_arm > 0.0 { roll * bank.gimbal_sine } else { 0.0 };
        let swing = Vector::new(0.0, yaw, -pitch) * (bank.gimbal_sine * lever.0.x.signum());
        let along = (1.0 - swing.norm_squared() - roll * roll).sqrt();
        let force = (bank.axis * along + swing + bank.roll_push * roll) * thrust;
        // The roll arm is measured from the craft's axis, so the push's own moment about it is already counted.
        let ring_torque = bank.roll_arm - bank.centre.cross(bank.roll_push).0.x;
        load.force += force;
        load.torque += lever.cross(force) + Vector::X * (thrust * roll * ring_torque);
    }
    load
}
