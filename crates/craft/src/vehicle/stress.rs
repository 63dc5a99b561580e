//! Heating and air loads, and what they break.
//!
//! The stagnation point's heat flux is Sutton and Graves's (NASA TR R-376). Each set's skin takes its
//! share of that, by how squarely it faces the flow, and cools by radiating.

use super::{Condition, Vehicle};
use crate::{Device, Shape};
use libm::{cbrt, expm1};
use worldline_orbit::{Hull, Vector};

/// Air's, in √kg/m. Carbon dioxide's is 9 % more.
const SUTTON_GRAVES: f64 = 1.7415e-4;
/// Specific heats, in J/(kg K).
const GAS_HEAT: f64 = 1005.0;
const SKIN_HEAT: f64 = 900.0;
/// Only so much of a part, in kg/m², is near enough to its surface to soak up a pulse of heat.
const SKIN_MASS: [f64; 2] = [2.0, 15.0];
/// The Stefan–Boltzmann constant times an emissivity of 0.8.
const RADIANCE: f64 = 0.8 * 5.670_374e-8;
/// Ablator holds its shield at this many kelvin, and takes this many J/kg away with it.
const CHAR_TEMPERATURE: f64 = 1300.0;
const HEAT_OF_ABLATION: f64 = 25e6;
/// A stack of radius r bears a bending moment of this many pascals times r³: about 20° at 25 kPa for a launcher.
const BENDING_STRENGTH: f64 = 2.5e6;

/// The air as the craft meets it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wind {
    /// Of the craft through the air.
    pub velocity: Vector<Hull>,
    pub density: f64,
    pub temperature: f64,
    /// The air's whole force on the craft.
    pub force: Vector<Hull>,
}

/// The nearest that something is to giving way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strain {
    /// Of its limit. It fails above 1.
    pub share: f64,
    /// By index among the structure's parts.
    pub part: usize,
    pub harm: Harm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Harm {
    /// The part's set burns up.
    Heat,
    /// The part's set is crushed by deceleration.
    Deceleration,
    /// The wind tears the part's set off.
    Pressure,
    /// The stack snaps between the part and its parent.
    Bending,
}

impl Wind {
    pub fn dynamic_pressure(&self) -> f64 {
        0.5 * self.density * self.velocity.norm_squared()
    }
}

impl Strain {
    pub fn worse(self, other: Self) -> Self {
        if other.share > self.share { other } else { self }
    }
}

impl Vehicle {
    /// Into a cold wall at the stagnation point, in W/m².
    pub fn heat_flux(&self, wind: &Wind) -> f64 {
        self.heat_transfer(wind) * wind.velocity.norm_squared() / (2.0 * GAS_HEAT)
    }

    /// At the stagnation point, in W/(m² K).
    fn heat_transfer(&self, wind: &Wind) -> f64 {
        let nose_radius = self.structure.aerodynamics().radius;
        2.0 * GAS_HEAT * SUTTON_GRAVES * (wind.density / nose_radius).sqrt() * wind.velocity.norm()
    }

    pub fn is_warm(&self) -> bool {
        self.conditions().iter().any(|condition| condition.warmth > 0.0)
    }

    /// Heats and cools every skin for `seconds`, which in vacuum may be any length.
    pub fn heat(&mut self, wind: &Wind, seconds: f64) {
        let recovery = wind.temperature + wind.velocity.norm_squared() / (2.0 * GAS_HEAT);
        if recovery <= Condition::COLD && !self.is_warm() {
            return;
        }
        let (structure, transfer) = (self.structure.clone(), self.heat_transfer(wind));
        let heading = wind.velocity.direction().map_or(0.0, |way| way.0.x);
        for (set, members) in structure.sets().iter().enumerate() {
            let (part, exposure) = (structure.sample_of(set), structure.aerodynamics().exposure(members.parts[0]));
            let capacity = SKIN_HEAT * (part.dry_mass / exposure.area).clamp(SKIN_MASS[0], SKIN_MASS[1]);
            let start = Condition::COLD + self.conditions()[set].warmth;
            let heated = start - (recovery - start) * expm1(-transfer * exposure.heating(heading) * seconds / capacity);
            let mut end = 1.0 / cbrt(1.0 / (heated * heated * heated) + 3.0 * RADIANCE * seconds / capacity);
            if end > CHAR_TEMPERATURE && part.device == Some(Device::Shield) {
                let radiated = RADIANCE * (CHAR_TEMPERATURE * CHAR_TEMPERATURE) * (CHAR_TEMPERATURE * CHAR_TEMPERATURE);
                let surplus = (heated - CHAR_TEMPERATURE) * capacity - radiated * seconds;
                if self.ablate(set, surplus.max(0.0) * 0.5 * exposure.area / HEAT_OF_ABLATION) {
                    end = CHAR_TEMPERATURE;
                }
            }
            self.stores.conditions[set].warmth = (end - Condition::COLD).max(0.0);
        }
    }

    /// Takes `mass` from each of the set's shields. Returns whether they had any left to give.
    fn ablate(&mut self, set: usize, mass: f64) -> bool {
        let mut had_any = false;
        for (index, pool) in self.structure.clone().pools().iter().enumerate() {
            if pool.sealed == Some(set) && self.amounts()[index] > 0.0 {
                had_any = true;
                self.drain(index, mass * pool.tanks.len() as f64);
            }
        }
        self.weigh();
        had_any
    }

    /// Of the hottest part. A shield that still has ablator counts the share of it that is gone.
    pub fn heat_strain(&self) -> Strain {
        self.worst(|set| {
            let (part, warmth) = (self.structure.sample_of(set), self.conditions()[set].warmth);
            let share = warmth / (part.limits.temperature - Condition::COLD);
            let mut pools = self.structure.pools().iter().zip(self.amounts());
            let ablator =
                (part.device == Some(Device::Shield)).then(|| pools.find(|(pool, _)| pool.sealed == Some(set)));
            let gone = ablator.flatten().map_or(1.0, |(pool, amount)| 1.0 - amount / pool.load.max(f64::MIN_POSITIVE));
            (share * gone, Harm::Heat)
        })
    }

    /// Of the part or joint that the air is nearest to breaking.
    pub fn load_strain(&self, wind: &Wind) -> Strain {
        let (structure, aerodynamics) = (&*self.structure, self.structure.aerodynamics());
        let (deceleration, pressure) = (wind.force.norm() / self.mass.mass, wind.dynamic_pressure());
        let on_parts = self.worst(|set| {
            let (part, index) = (structure.sample_of(set), structure.sets()[set].parts[0]);
            let unfolded = self.conditions()[set].on || !part.is_switchable();
            let bare = part.limits.pressure.filter(|_| unfolded && aerodynamics.exposure(index).bare > 0.0);
            let (crushing, tearing) =
                (deceleration / part.limits.acceleration, bare.map_or(0.0, |most| pressure / most));
            if tearing > crushing { (tearing, Harm::Pressure) } else { (crushing, Harm::Deceleration) }
        });
        let Some(joint) = aerodynamics.middle_joint else { return on_parts };
        // That of a free beam whose load and mass are spread differently along it.
        let moment = wind.force.across(Vector::X).norm() * (structure.bounds[1] - structure.bounds[0]).0.x / 8.0;
        let radius = aerodynamics.radius;
        let bears = BENDING_STRENGTH * radius * radius * radius * self.spar_factor();
        on_parts.worse(Strain { share: moment / bears, part: joint, harm: Harm::Bending })
    }

    /// A fuselage is built to carry its wings' lift.
    fn spar_factor(&self) -> f64 {
        let is_wing = |&(set, device): &(usize, Device)| {
            matches!((device, &self.structure.sample_of(set).shape), (Device::Wing(_), Shape::Fin { span, .. })
                if *span > 2.0 * self.structure.aerodynamics().radius)
        };
        if self.structure.devices.iter().any(is_wing) { 4.0 } else { 1.0 }
    }

    fn worst(&self, of_set: impl Fn(usize) -> (f64, Harm)) -> Strain {
        let strains = self.structure.sets().iter().enumerate().map(|(set, members)| {
            let (share, harm) = of_set(set);
            Strain { share, part: members.parts[0], harm }
        });
        strains.reduce(Strain::worse).expect("a structure has parts")
    }
}
