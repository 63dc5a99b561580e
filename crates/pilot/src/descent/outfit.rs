//! What a craft has for coming down, and which of its stages it can fire without losing that.

use crate::Sense;
use worldline_craft::{Device, Operation, Parachute, Part, Phase, Vehicle};
use worldline_orbit::Vector;

fn has(vehicle: &Vehicle, test: fn(&Part) -> bool) -> bool {
    vehicle.structure().parts().iter().any(test)
}

fn is_leg(part: &Part) -> bool {
    part.gear().is_some()
}

fn is_shield(part: &Part) -> bool {
    part.device == Some(Device::Shield)
}

fn is_parachute(part: &Part) -> bool {
    part.parachute().is_some()
}

pub(super) fn has_parachutes(vehicle: &Vehicle) -> bool {
    vehicle.parachutes().next().is_some()
}

pub(super) fn has_shield(vehicle: &Vehicle) -> bool {
    has(vehicle, is_shield)
}

/// What a stage must not take away.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeping {
    /// Its shield and its parachutes, packed, and its legs too if they go with those.
    ForEntry,
    /// Its parachutes and its legs.
    UnderCanopy,
    Legs,
}

impl Keeping {
    /// The craft after its next stage, if it may fire that.
    pub fn staged(self, vehicle: &Vehicle) -> Option<Vehicle> {
        let (stage, mut after) = (vehicle.next_stage()?, vehicle.clone());
        after.fire_stage();
        let keeps = |test| has(&after, test) || !has(vehicle, test);
        let opens = after.structure().parts().iter().any(|part| is_parachute(part) && part.stage == Some(stage));
        let harmless = match self {
            Self::ForEntry if has_shield(vehicle) || has_parachutes(vehicle) => {
                keeps(is_shield) && keeps(is_parachute) && !opens
            }
            Self::UnderCanopy => keeps(is_parachute) && keeps(is_leg) && !opens,
            Self::ForEntry | Self::Legs => keeps(is_leg),
        };
        harmless.then_some(after)
    }

    /// The craft as it is, and after each stage that it may fire.
    fn forms(self, vehicle: &Vehicle) -> impl Iterator<Item = Vehicle> {
        std::iter::successors(Some(vehicle.clone()), move |vehicle| self.staged(vehicle))
    }

    /// All that it may burn.
    pub fn phases(self, vehicle: &Vehicle) -> Vec<Phase> {
        let barred = self.forms(vehicle).last().and_then(|last| last.next_stage()).unwrap_or(usize::MAX);
        vehicle.phases(1.0).into_iter().take_while(|phase| phase.stage < barred).collect()
    }

    pub fn delta_v(self, vehicle: &Vehicle) -> f64 {
        self.phases(vehicle).iter().fold(0.0, |total, phase| total + phase.delta_v(0.0))
    }

    pub fn stage_is_due(self, sense: &Sense) -> bool {
        sense.stage_is_due() && self.staged(sense.vehicle).is_some()
    }
}

/// 1 if the craft meets the air tail first, and −1 if its shield is on its nose.
pub(super) fn windward(vehicle: &Vehicle) -> f64 {
    let shield = vehicle.structure().parts().iter().find(|part| is_shield(part));
    shield.map_or(1.0, |shield| shield.axis().0.x.signum())
}

/// The craft as it meets the air, without its service module or its cruise stage.
pub(super) fn entry_form(vehicle: &Vehicle) -> Vehicle {
    let is_ready = |form: &Vehicle| {
        let (parts, aerodynamics) = (form.structure().parts(), form.structure().aerodynamics());
        let staged_canopy =
            |(set, _): (usize, _)| form.structure().sample_of(set).stage.filter(|_| !form.conditions()[set].fired);
        match form.parachutes().filter_map(staged_canopy).min() {
            Some(stage) => form.next_stage() == Some(stage),
            None => (0..parts.len())
                .all(|part| !is_shield(&parts[part]) || aerodynamics.exposure(part).heating(-windward(form)) > 0.2),
        }
    };
    let mut forms: Vec<_> = Keeping::ForEntry.forms(vehicle).collect();
    forms.swap_remove(forms.iter().position(is_ready).unwrap_or(forms.len() - 1))
}

/// The craft as it touches down: with an engine, and with nothing below its legs. `None` if it has no such engine.
pub(super) fn landing_form(vehicle: &Vehicle) -> Option<Vehicle> {
    let stands = |form: &Vehicle| {
        let structure = form.structure();
        let feet = structure.parts().iter().filter_map(|part| Some(part.point(part.gear()?.foot).0.x));
        feet.reduce(f64::min).is_none_or(|lowest| lowest < structure.bounds[0].0.x)
    };
    let lit = |form: &Vehicle| form.can_thrust() && form.live_banks().all(|bank| !bank.engine.solid);
    let mut forms: Vec<_> = Keeping::Legs.forms(vehicle).filter(lit).collect();
    let best = forms.iter().position(|form| stands(form) && !has_shield(form));
    (!forms.is_empty()).then(|| forms.swap_remove(best.unwrap_or(0)))
}

/// The greatest and the least acceleration that the lit engines give.
pub(super) fn accelerations(vehicle: &Vehicle, pressure: f64) -> [f64; 2] {
    [1.0, f64::MIN_POSITIVE].map(|throttle| vehicle.thrust(throttle, pressure) / vehicle.mass().mass)
}

/// Engines to shut down because even their least thrust is too much, as long as the rest give `needed` m/s².
pub(super) fn spare_engines(vehicle: &Vehicle, pressure: f64, needed: f64) -> Option<String> {
    let [most, least] = accelerations(vehicle, pressure);
    let banks = vehicle.live_banks().filter(|bank| !bank.engine.solid && bank.centre.across(Vector::X).norm() < 0.01);
    let spare = banks.map(|bank| (bank.thrust(1.0, pressure) / vehicle.mass().mass, bank.set));
    let (_, set) =
        spare.filter(|(gives, _)| most - gives >= needed && least > 0.6 * needed).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(vehicle.structure().sample_of(set).entry_name().to_owned())
}

pub(crate) fn lower_gear(vehicle: &Vehicle) -> Option<Operation> {
    let stowed = vehicle.sets_called("gear").into_iter().any(|set| !vehicle.conditions()[set].on);
    stowed.then(|| Operation::switch("gear", true))
}

/// Whether a parachute should open: with a margin once it is needed, and with none at the last moment.
pub(super) fn is_due(parachute: &Parachute, height: f64, speed: f64, dynamic_pressure: f64, mach: f64) -> bool {
    let strain = (dynamic_pressure / parachute.max_pressure).max(mach / parachute.max_mach);
    let (seconds_left, lead) = (height / speed - parachute.time_to_fill(), if parachute.drogue { 40.0 } else { 30.0 });
    dynamic_pressure > 10.0 && ((strain < 0.85 && seconds_left < lead) || (strain < 0.98 && seconds_left < 0.3 * lead))
}
