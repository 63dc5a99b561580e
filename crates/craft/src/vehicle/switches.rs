//! Switching parts by name: one entry of the design, an action group, or all of a kind.

use super::{Departure, Vehicle};
use crate::{Device, Operation, Part};
use std::collections::BTreeSet;
use worldline_input::unknown;

fn is_of_class(part: &Part, class: &str) -> bool {
    match (class, part.device) {
        ("engines", _) => part.engine.as_ref().is_some_and(|engine| !engine.solid),
        ("gear" | "legs", Some(Device::Gear(gear))) => gear.retracts,
        ("drogues", Some(Device::Parachute(parachute))) => parachute.drogue,
        ("mains", Some(Device::Parachute(parachute))) => !parachute.drogue,
        ("rcs", Some(Device::Thruster(_)))
        | ("parachutes", Some(Device::Parachute(_)))
        | ("panels", Some(Device::Panel { .. })) => true,
        _ => false,
    }
}

impl Vehicle {
    pub fn brakes_are_on(&self) -> bool {
        self.stores.brakes
    }

    /// The sets that [`Self::switch`] would act on. A class leaves out docked craft, and what is still
    /// packed inside a fairing or waits for its stage to light it.
    pub fn sets_called(&self, name: &str) -> Vec<usize> {
        let structure = &*self.structure;
        let sets = |test: &dyn Fn(usize, &Part) -> bool| -> Vec<usize> {
            let fits = |&set: &usize| structure.sample_of(set).is_switchable() && test(set, structure.sample_of(set));
            (0..structure.sets().len()).filter(fits).collect()
        };
        let is_own = |set: usize| structure.sets()[set].own;
        let has_id =
            |set: usize| structure.sets()[set].parts.iter().any(|&part| structure.parts()[part].is_called(name));
        let in_reach = |set: usize, part: &Part| match (&part.engine, part.device) {
            (Some(_), _) | (_, Some(Device::Thruster(_))) => part.stage.is_none() || self.conditions()[set].fired,
            _ => structure.sets()[set].parts.iter().any(|&part| structure.aerodynamics().exposure(part).bare > 0.0),
        };
        let choices = [
            sets(&|set, part| is_own(set) && (has_id(set) || part.groups.iter().any(|group| group == name))),
            sets(&|set, part| is_own(set) && is_of_class(part, name) && in_reach(set, part)),
            sets(&|set, _| has_id(set)),
        ];
        choices.into_iter().find(|sets| !sets.is_empty()).unwrap_or_default()
    }

    /// Whether any of [`Self::sets_called`] is on.
    pub fn is_on(&self, name: &str) -> bool {
        if name == "brakes" {
            return self.brakes_are_on();
        }
        self.sets_called(name).into_iter().any(|set| self.conditions()[set].on)
    }

    /// Carries out [`Operation::Switch`]. This becomes the piece with the root.
    pub fn switch(&mut self, name: &str, on: bool) -> Result<Vec<Departure>, String> {
        if name == "brakes" {
            self.stores.brakes = on;
            return Ok(Vec::new());
        }
        let (sets, structure) = (self.sets_called(name), self.structure.clone());
        if sets.is_empty() {
            return Err(self.nothing_called(name));
        }
        let mut released = Vec::new();
        for set in sets {
            let (part, condition) = (structure.sample_of(set), &mut self.stores.conditions[set]);
            condition.fired |= on;
            // A solid motor cannot be put out, and an open parachute can only be cut away.
            condition.lost |= !on && part.parachute().is_some() && condition.travel > 0.0;
            condition.on = on || (condition.on && part.is_sealed());
            if on && part.decoupler.is_some() {
                // One copy of a set of decouplers can be released alone, as when satellites leave in turn.
                let members = &structure.sets()[set].parts;
                let alone = members.iter().find(|&&member| structure.parts()[member].id == name);
                condition.fired = alone.is_none() || members.len() == 1;
                released.extend(alone.map_or(&members[..], std::slice::from_ref));
            }
        }
        self.refresh();
        Ok(self.cut(&released))
    }

    fn nothing_called(&self, name: &str) -> String {
        if Operation::CLASSES.contains(&name) {
            return format!("the craft has no {name} free to switch");
        }
        let parts = self.structure.parts().iter().filter(|part| part.is_switchable());
        let names = parts.flat_map(|part| part.groups.iter().map(String::as_str).chain([part.id.as_str()]));
        unknown("part or action group", name, names.chain(Operation::CLASSES).collect::<BTreeSet<_>>())
    }
}
