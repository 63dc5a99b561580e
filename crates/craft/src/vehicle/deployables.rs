//! Parts that unfold: parachutes, legs and wheels.

use super::Vehicle;
use crate::aero::{Flow, Load};
use crate::{Device, Gear, Parachute};
use worldline_orbit::{Hull, Vector};

/// The seconds that gear takes to come down or go up.
const GEAR_TIME: f64 = 3.0;
/// A parachute stays in its bag below this dynamic pressure, in Pa.
const LEAST_TO_OPEN: f64 = 5.0;

/// The open parachutes of one set.
#[derive(Debug, Clone, Copy)]
pub struct Canopy {
    pub set: usize,
    /// Where their lines meet the craft.
    pub anchor: Vector<Hull>,
    /// Of all of them, as they now are.
    pub drag_area: f64,
}

/// A foot or a wheel that is at least partly down.
#[derive(Debug, Clone, Copy)]
pub struct Foot {
    /// By index among the structure's parts.
    pub part: usize,
    /// Its centre, with no load on it.
    pub centre: Vector<Hull>,
    pub gear: Gear,
}

impl Vehicle {
    pub fn canopies(&self) -> &[Canopy] {
        &self.canopies
    }

    /// Each set of parachutes that is not yet lost, with the figures of one of them.
    pub fn parachutes(&self) -> impl Iterator<Item = (usize, Parachute)> {
        self.structure.devices.iter().filter_map(|&(set, device)| match device {
            Device::Parachute(parachute) if !self.conditions()[set].lost => Some((set, parachute)),
            _ => None,
        })
    }

    pub fn feet(&self) -> impl Iterator<Item = Foot> {
        let down = self.structure.devices.iter().filter(|(set, _)| self.conditions()[*set].travel > 0.0);
        down.flat_map(|&(set, _)| &self.structure.sets()[set].parts).filter_map(|&index| {
            let part = &self.structure.parts()[index];
            let (gear, travel) = (part.gear()?, self.condition_of(index).travel);
            Some(Foot { part: index, centre: part.centre() + (part.point(gear.foot) - part.centre()) * travel, gear })
        })
    }

    /// Whether any gear is on its way up or down.
    pub fn gear_is_moving(&self) -> bool {
        let gear = self.structure.devices.iter().filter(|(_, device)| matches!(device, Device::Gear(_)));
        gear.map(|(set, _)| self.conditions()[*set]).any(|condition| condition.travel != f64::from(condition.on))
    }

    pub fn move_gear(&mut self, seconds: f64) {
        for (set, _) in self.structure.devices.iter().filter(|(_, device)| matches!(device, Device::Gear(_))) {
            let (condition, step) = (&mut self.stores.conditions[*set], seconds / GEAR_TIME);
            condition.travel = (condition.travel + if condition.on { step } else { -step }).clamp(0.0, 1.0);
        }
    }

    /// Lets the deployed parachutes fill for `seconds`. Returns the sets that begin to open, and those that tear.
    pub fn fill_parachutes(&mut self, seconds: f64, dynamic_pressure: f64, mach: f64) -> [Vec<usize>; 2] {
        let deployed: Vec<_> = self.parachutes().filter(|(set, _)| self.conditions()[*set].on).collect();
        let [mut opened, mut torn] = [Vec::new(), Vec::new()];
        if deployed.is_empty() || dynamic_pressure < LEAST_TO_OPEN {
            return [opened, torn];
        }
        for &(set, parachute) in &deployed {
            let condition = &mut self.stores.conditions[set];
            condition.lost = dynamic_pressure > parachute.max_pressure || mach > parachute.max_mach;
            if condition.lost {
                torn.push(set);
            } else if condition.travel == 0.0 {
                opened.push(set);
            }
            condition.travel = (condition.travel + seconds).min(parachute.time_to_fill());
        }
        if deployed.iter().any(|(set, parachute)| !parachute.drogue && opened.contains(set)) {
            for (set, _) in deployed.iter().filter(|(_, parachute)| parachute.drogue) {
                self.stores.conditions[*set].lost = true;
            }
        }
        self.spread_canopies();
        [opened, torn]
    }

    /// Cuts away every open parachute, as on landing.
    pub fn cut_parachutes(&mut self) {
        for canopy in self.canopies.drain(..) {
            self.stores.conditions[canopy.set].lost = true;
        }
    }

    pub(super) fn spread_canopies(&mut self) {
        let open = self.parachutes().filter(|(set, _)| self.conditions()[*set].travel > 0.0);
        let canopy = |(set, parachute): (usize, Parachute)| {
            let members = &self.structure.sets()[set].parts;
            let count = members.len() as f64;
            Canopy {
                set,
                anchor: members.iter().map(|&part| self.structure.parts()[part].position).sum::<Vector<Hull>>() / count,
                drag_area: count * parachute.drag_area_after(self.conditions()[set].travel),
            }
        };
        self.canopies = open.map(canopy).collect();
    }

    /// Of the hull and its parachutes together.
    pub fn air_load(&self, flow: &Flow) -> Load {
        let mut load =
            self.structure.aerodynamics().load_under_power(flow, self.live_banks().map(|bank| bank.nozzle_area).sum());
        for canopy in &self.canopies {
            let arm = canopy.anchor - flow.centre;
            let velocity = flow.velocity + flow.spin.cross(arm);
            let resistance = 0.5 * flow.density * velocity.norm() * canopy.drag_area;
            // The craft cannot swing or twist without dragging the lines, and so the canopy, with it.
            let damping = flow.spin * (resistance * self.mass.inertia.trace() / (2.0 * self.mass.mass));
            load += Load { force: velocity * -resistance, torque: arm.cross(velocity * -resistance) - damping };
        }
        load
    }

    /// With its parachutes, for a craft that tumbles.
    pub fn tumbling_drag_area(&self) -> f64 {
        let hull = self.structure.aerodynamics().tumbling_drag_area();
        self.canopies.iter().fold(hull, |total, canopy| total + canopy.drag_area)
    }
}
