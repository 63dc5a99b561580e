//! The tables of a part's file that make it a [`Device`], and how their figures follow its size.

use crate::{Device, Gear, Parachute, Thruster, Wheel, Wing};
use serde::Deserialize;
use worldline_input::quantity::{Angle, Area, Finite, Force, Length, Power, Pressure, Share, Speed, Time};
use worldline_orbit::{G0, Vector};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ThrusterDefinition {
    thrust: Force,
    isp: Time,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GearDefinition {
    /// Of the foot, from the top of the part: towards the tail, and outward.
    drop: Length,
    reach: Length,
    radius: Length,
    stroke: Length,
    /// What compresses it fully.
    load: Force,
    #[serde(default)]
    retracts: bool,
    wheel: Option<WheelDefinition>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WheelDefinition {
    steering: Angle,
    brake: Force,
    motor: Force,
    top_speed: Speed,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ParachuteDefinition {
    drag_area: Area,
    reefed: Share,
    reefed_for: Time,
    max_pressure: Pressure,
    max_mach: Finite,
    #[serde(default)]
    drogue: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WingDefinition {
    stall: Angle,
    #[serde(default)]
    control: Angle,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PanelDefinition {
    power: Power,
}

type Checked = Result<Device, &'static str>;

fn checked(device: Device, positive: &[f64], cause: &'static str) -> Checked {
    positive.iter().all(|figure| *figure > 0.0).then_some(device).ok_or(cause)
}

impl ThrusterDefinition {
    pub fn device(&self) -> Checked {
        let thruster = Thruster { thrust: self.thrust.0, exhaust_speed: G0 * self.isp.0 };
        checked(Device::Thruster(thruster), &[self.thrust.0, self.isp.0], "a thruster needs thrust and impulse")
    }
}

impl GearDefinition {
    /// Lengths grow by `stretch`, and forces by its square.
    pub fn device(&self, stretch: f64) -> Checked {
        let wheel = self.wheel.as_ref().map(|wheel| Wheel {
            steering: wheel.steering.0,
            brake: wheel.brake.0 * stretch * stretch,
            motor: wheel.motor.0 * stretch * stretch,
            top_speed: wheel.top_speed.0,
        });
        if wheel
            .is_some_and(|wheel| wheel.brake.min(wheel.motor) < 0.0 || (wheel.motor > 0.0 && wheel.top_speed <= 0.0))
        {
            return Err("a wheel's forces cannot be negative, and a motor needs a top speed");
        }
        let gear = Gear {
            foot: Vector::new(-self.drop.0, self.reach.0, 0.0) * stretch,
            radius: self.radius.0 * stretch,
            stroke: self.stroke.0 * stretch,
            stiffness: self.load.0 / self.stroke.0 * stretch,
            retracts: self.retracts,
            wheel,
        };
        checked(
            Device::Gear(gear),
            &[self.radius.0, self.stroke.0, self.load.0],
            "gear needs a radius, a stroke and a load",
        )
    }
}

impl ParachuteDefinition {
    pub fn device(&self, growth: f64) -> Checked {
        let parachute = Parachute {
            drag_area: self.drag_area.0 * growth,
            reefed: self.reefed.0,
            reefed_for: self.reefed_for.0,
            max_pressure: self.max_pressure.0,
            max_mach: self.max_mach.0,
            drogue: self.drogue,
        };
        let figures = [
            self.drag_area.0,
            self.reefed.0,
            1.0 - self.reefed.0,
            self.reefed_for.0,
            self.max_pressure.0,
            self.max_mach.0,
        ];
        checked(
            Device::Parachute(parachute),
            &figures,
            "a parachute's figures lie above zero, and it is reefed below 100 %",
        )
    }
}

impl WingDefinition {
    pub fn device(&self) -> Checked {
        let wing = Wing { stall: self.stall.0, control: self.control.0.abs() };
        checked(Device::Wing(wing), &[self.stall.0], "a wing stalls at an angle above zero")
    }
}

impl PanelDefinition {
    pub fn device(&self, growth: f64) -> Checked {
        checked(Device::Panel { power: self.power.0 * growth }, &[self.power.0], "a panel needs a power above zero")
    }
}
