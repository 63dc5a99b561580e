//! Carrying out operations on a craft's parts.

use super::Tick;
use crate::craft::{Flight, Motion};
use crate::{Craft, Status, What};
use worldline_craft::{Operation, Sample};
use worldline_input::unknown;
use worldline_orbit::BodyId;

impl Tick<'_, '_> {
    /// One that fails changes nothing.
    pub(super) fn operate(&mut self, craft: &mut Craft, operation: &Operation) -> Result<(), String> {
        let what = match operation {
            Operation::Switch { parts, on } => {
                What::Switch { parts: parts.clone(), on: *on, released: self.switch(craft, parts, *on)? }
            }
            Operation::Abort => {
                let has_group = !craft.vehicle.sets_called("abort").is_empty();
                let released = if has_group { self.switch(craft, "abort", true)? } else { Vec::new() };
                What::Abort { released }
            }
            Operation::Undock { craft: name } => return self.undock(craft, name.as_deref()),
            Operation::Transfer { what, amount, from, to } => {
                let moved = self.transfer(craft, what, amount.unwrap_or(f64::INFINITY), [from, to])?;
                What::Transfer { what: what.clone(), amount: moved, from: from.clone(), to: to.clone() }
            }
            Operation::Sample => self.sample(craft)?,
            Operation::Recover => self.recover(craft)?,
        };
        self.note(craft, what);
        Ok(())
    }

    fn switch(&mut self, craft: &mut Craft, parts: &str, on: bool) -> Result<Vec<String>, String> {
        let mut refusal = Ok(());
        let released = self.divide(craft, |vehicle| {
            vehicle.switch(parts, on).map_err(|cause| refusal = Err(cause)).unwrap_or_default()
        });
        refusal?;
        if craft.status() == Status::Resting && !craft.is_clamped() && parts == "brakes" {
            craft.set_flying(self.space.system, self.now);
        }
        Ok(released)
    }

    fn undock(&mut self, craft: &mut Craft, name: Option<&str>) -> Result<(), String> {
        let structure = craft.vehicle.structure().clone();
        let ports: Vec<usize> = match name {
            Some(name) => vec![module(craft, name)?],
            None => {
                let holder = |port: usize| structure.index_of(structure.parts()[port].parent?);
                let is_berthed = |&port: &usize| holder(port).is_some_and(|holder| structure.is_own(holder));
                (0..structure.parts().len())
                    .filter(|&port| structure.parts()[port].is_mated())
                    .filter(is_berthed)
                    .collect()
            }
        };
        match self.divide(craft, |vehicle| vehicle.cut(&ports)).is_empty() {
            true if name.is_some() => Err("name the other craft, not this one".into()),
            true => Err("nothing is docked to the craft".into()),
            false => Ok(()),
        }
    }

    /// Returns how much moved, in kg or by the head.
    fn transfer(&mut self, craft: &mut Craft, what: &str, most: f64, [from, to]: [&str; 2]) -> Result<f64, String> {
        let (source, sink) = (module(craft, from)?, module(craft, to)?);
        let (before, vehicle) = (*craft.vehicle.mass(), &mut craft.vehicle);
        let resources: Vec<String> = vehicle.structure().pools().iter().map(|pool| pool.resource.clone()).collect();
        let moved = match what {
            _ if source == sink => return Err("name two different craft".into()),
            "crew" => f64::from(vehicle.move_crew(most as u32, source, sink)),
            "samples" => f64::from(vehicle.move_samples(most as u32, source, sink)),
            "propellant" => vehicle.pump(None, most, source, sink),
            resource if resources.iter().any(|own| own == resource) => vehicle.pump(Some(resource), most, source, sink),
            _ => {
                let known = resources.iter().map(String::as_str).chain(["propellant", "crew", "samples"]);
                return Err(unknown("resource", what, known));
            }
        };
        if moved == 0.0 {
            return Err(format!("{from} has no {what}, or {to} has no room for it"));
        }
        if craft.status() != Status::Resting {
            // The centre of mass keeps its path, and the craft its angular momentum.
            let mut situation = craft.situation(self.space.system, self.now);
            let momentum = before.angular_momentum(situation.rigid.spin);
            situation.rigid.spin = (craft.vehicle.mass().inverse_inertia() * momentum.0).into();
            craft.motion = Motion::Flying(Flight::of(&situation));
        }
        Ok(moved)
    }

    fn sample(&mut self, craft: &mut Craft) -> Result<What, String> {
        if craft.status() != Status::Resting || craft.is_clamped() {
            return Err("the craft must be at rest on the surface".into());
        }
        let place = craft.situation(self.space.system, self.now).place();
        let sample = Sample { body: craft.center(), latitude: place.latitude, longitude: place.longitude };
        craft.vehicle.take_sample(sample).then_some(What::Sample).ok_or("that needs a crew or a sampler".into())
    }

    fn recover(&mut self, craft: &mut Craft) -> Result<What, String> {
        if craft.status() != Status::Resting || craft.center() != BodyId::EARTH {
            return Err("the craft must be at rest on Earth".into());
        }
        craft.motion = Motion::Destroyed(Flight::of(&craft.situation(self.space.system, self.now)));
        (craft.journal.recovered, craft.controls) = (true, Default::default());
        Ok(What::Recovered { crew: craft.vehicle.crew(), samples: craft.vehicle.samples().count() })
    }
}

fn module(craft: &Craft, name: &str) -> Result<usize, String> {
    craft.module_called(name).ok_or_else(|| format!("{name} is not docked to {}", craft.name))
}
