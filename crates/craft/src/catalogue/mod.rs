//! The part definitions and propellants under `parts/`, and how a definition and its options
//! resolve to a shape, a mass and a cost.

mod choices;
mod definition;
mod devices;
mod listing;

pub use choices::Choices;
pub use definition::Dimension;
pub use listing::{Category, Listing, Mounting, Propellant};

use crate::{Engine, Portion, SEA_LEVEL_PRESSURE};
use definition::{Definition, EngineDefinition, Form, TankDefinition};
use serde::Deserialize;
use std::collections::BTreeMap;
use worldline_input::quantity::{Density, Finite};
use worldline_input::{Document, Files, Problem, Problems, Spanned, unknown};
use worldline_orbit::G0;

#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    definitions: BTreeMap<String, Definition>,
    propellants: Propellants,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Propellants {
    resources: BTreeMap<String, Density>,
    /// Each one's resources, in proportion by mass.
    mixtures: BTreeMap<String, Spanned<BTreeMap<String, Finite>>>,
    /// The resources that are not fuel.
    oxidisers: Vec<String>,
    /// For each kg of a resource. One that has none is free.
    prices: BTreeMap<String, Finite>,
}

impl Catalogue {
    /// Reads `parts/propellants*.toml` as resources and mixtures, and every other TOML file there as a part.
    pub fn load(files: &dyn Files) -> Result<Self, Problems> {
        let (mut catalogue, mut problems) = (Self::default(), Problems::default());
        let (propellants, parts): (Vec<_>, _) =
            files.toml_files("parts").into_iter().partition(|(name, _)| name.starts_with("propellants"));
        for (_, path) in propellants {
            catalogue.add_propellants(&files.document(&path)?)?;
        }
        for (name, path) in parts {
            problems.keep(files.document(&path).and_then(|document| catalogue.add_part(&name, &document)));
        }
        problems.or(catalogue)
    }

    fn add_propellants(&mut self, document: &Document) -> Result<(), Problem> {
        let Propellants { resources, mixtures, oxidisers, prices } = document.parse()?;
        if resources.values().any(|density| density.0 <= 0.0) {
            return Err(Problem::in_file(&document.file, "every density must be above zero"));
        }
        let known = &mut self.propellants.resources;
        known.extend(resources);
        if let Some(name) = oxidisers.iter().chain(prices.keys()).find(|name| !known.contains_key(*name)) {
            return Err(Problem::in_file(&document.file, unknown("resource", name, known.keys())));
        }
        if prices.values().any(|price| price.0 < 0.0) {
            return Err(Problem::in_file(&document.file, "no price may be negative"));
        }
        for mixture in mixtures.values() {
            if let Some(name) = mixture.get_ref().keys().find(|name| !known.contains_key(*name)) {
                return Err(document.problem(mixture, unknown("resource", name, known.keys())));
            }
            if mixture.get_ref().is_empty() || mixture.get_ref().values().any(|share| share.0 <= 0.0) {
                return Err(document.problem(mixture, "a mixture needs resources in proportions above zero"));
            }
        }
        self.propellants.mixtures.extend(mixtures);
        self.propellants.oxidisers.extend(oxidisers);
        self.propellants.prices.extend(prices);
        Ok(())
    }

    /// Adds or replaces a part.
    pub fn add_part(&mut self, name: &str, document: &Document) -> Result<(), Problem> {
        let definition: Definition = document.parse()?;
        definition.check(document)?;
        if let Some(tank) = &definition.tank {
            self.shares(&tank.get_ref().contents).map_err(|cause| document.problem(tank, cause))?;
            if !(0.01..=1.0).contains(&self.usable(&definition)) || definition.shape == Form::Fin {
                let cause = "a tank needs a volume, and either `usable` or `holds` to fill 1 % to 100 % of it";
                return Err(document.problem(tank, cause));
            }
        }
        if let Some(engine) = &definition.engine {
            self.engine(engine.get_ref(), 1.0).map_err(|cause| document.problem(engine, cause))?;
            if engine.get_ref().solid && definition.tank.is_none() {
                return Err(document.problem(engine, "a solid motor needs a [tank] table, for its grain"));
            }
        }
        self.definitions.insert(name.to_owned(), definition);
        Ok(())
    }

    /// A resource or a mixture, as shares of its mass.
    fn shares(&self, name: &str) -> Result<Vec<Portion>, String> {
        let Propellants { resources, mixtures, .. } = &self.propellants;
        if resources.contains_key(name) {
            return Ok(vec![Portion { resource: name.to_owned(), amount: 1.0 }]);
        }
        let mixture =
            mixtures.get(name).ok_or_else(|| unknown("propellant", name, mixtures.keys().chain(resources.keys())))?;
        let total: f64 = mixture.get_ref().values().map(|share| share.0).sum();
        Ok(mixture
            .get_ref()
            .iter()
            .map(|(name, share)| Portion { resource: name.clone(), amount: share.0 / total })
            .collect())
    }

    fn volume_per_kg(&self, shares: &[Portion]) -> f64 {
        shares.iter().map(|share| share.amount / self.propellants.resources[&share.resource].0).sum()
    }

    /// The share of the part's volume that its contents can fill.
    fn usable(&self, definition: &Definition) -> f64 {
        match definition.tank.as_ref().map(Spanned::get_ref) {
            Some(TankDefinition { usable: Some(share), holds: None, .. }) => share.0,
            Some(TankDefinition { usable: None, holds: Some(mass), contents }) => {
                let shares = self.shares(contents).expect("checked on loading");
                mass.0 * self.volume_per_kg(&shares) / definition.shape(definition.size.get_ref()).volume()
            }
            _ => 0.0,
        }
    }

    /// `growth` is the part's volume over the definition's. A solid motor burns as long at any size.
    fn engine(&self, engine: &EngineDefinition, growth: f64) -> Result<Engine, String> {
        let (thrust, isp) = (engine.vacuum_thrust.0 * if engine.solid { growth } else { 1.0 }, engine.vacuum_isp.0);
        if thrust <= 0.0 || isp <= 0.0 || engine.sea_level_isp.0 > isp {
            return Err("an engine needs thrust, and a specific impulse that is highest in vacuum".into());
        }
        if !(0.0..=1.0).contains(&engine.min_throttle.0) || !(0.0..0.5).contains(&engine.gimbal.0) {
            return Err("the least throttle lies from 0 % to 100 %, and the gimbal from 0 deg to 28 deg".into());
        }
        Ok(Engine {
            vacuum_thrust: thrust,
            mass_flow: thrust / (G0 * isp),
            exit_area: thrust * (1.0 - engine.sea_level_isp.0 / isp) / SEA_LEVEL_PRESSURE,
            min_throttle: if engine.solid { 1.0 } else { engine.min_throttle.0 },
            solid: engine.solid,
            gimbal: engine.gimbal.0,
            propellants: self.shares(&engine.propellant)?,
        })
    }
}
