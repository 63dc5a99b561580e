//! Leaving propellant in a booster, so that it can fly back.

use serde::{Deserialize, Serialize};
use worldline_craft::{Phase, Vehicle};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Reserve {
    /// The stage that lets the booster go.
    stage: usize,
    /// Of the whole craft, when only the reserve is left.
    mass: f64,
}

impl Reserve {
    /// The booster is the first piece to go that has both a command part and a lit engine.
    pub fn new(vehicle: &Vehicle, propellant: Option<f64>) -> Result<Option<Self>, String> {
        let (Some(propellant), mut copy) = (propellant, vehicle.clone()) else { return Ok(None) };
        while let Some(stage) = copy.next_stage() {
            if copy.fire_stage().iter().any(|piece| piece.vehicle.structure().has_command && piece.vehicle.can_thrust())
            {
                let phases = vehicle.phases(1.0);
                let last = phases.iter().rfind(|phase| phase.stage < stage);
                return Ok(last.map(|last| Self { stage, mass: last.end_mass + propellant }));
            }
        }
        match vehicle.stages_fired() > 1 {
            true => Ok(None),
            false => Err("`reserve` is for a booster with a command part of its own, and the craft has none".into()),
        }
    }

    pub fn is_reached(&self, vehicle: &Vehicle) -> bool {
        vehicle.next_stage().is_some_and(|next| next <= self.stage) && vehicle.mass().mass <= self.mass
    }

    /// What the ascent may burn.
    pub fn phases(reserve: Option<Self>, vehicle: &Vehicle) -> Vec<Phase> {
        let mut phases = vehicle.phases(1.0);
        if let Some(Self { stage, mass }) = reserve {
            phases
                .iter_mut()
                .filter(|phase| phase.stage < stage)
                .for_each(|phase| phase.end_mass = phase.end_mass.max(mass));
            phases.retain(|phase| phase.end_mass < phase.start_mass);
        }
        phases
    }
}
