//! The part definitions and propellants under `parts/`, and how a definition and its options
//! resolve to a shape, a mass and a cost.

mod definition;
mod devices;

pub(crate) use definition::Dimension;

use crate::{Decoupler, Device, Electrics, Engine, Finish, Limits, Part, Portion, SEA_LEVEL_PRESSURE};
use definition::{Definition, EngineDefinition, Form, TankDefinition};
use serde::Deserialize;
use std::collections::BTreeMap;
use worldline_input::quantity::{Density, Finite, Length, Share};
use worldline_input::{Document, Files, Problem, Problems, Spanned, unknown};
use worldline_orbit::{G0, Rotation, Vector};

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
}

/// What a design says about one part's options.
pub(crate) struct Choices<'a> {
    pub kind: &'a Spanned<String>,
    pub size: [(Dimension, &'a Option<Spanned<Length>>); 4],
    pub contents: &'a Option<Spanned<String>>,
    pub fill: &'a Option<Spanned<Share>>,
    pub finish: Option<Finish>,
    pub thrust_limit: &'a Option<Spanned<Share>>,
    pub crew: &'a Option<Spanned<u32>>,
    pub deployed: &'a Option<Spanned<bool>>,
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
        let Propellants { resources, mixtures } = document.parse()?;
        if resources.values().any(|density| density.0 <= 0.0) {
            return Err(Problem::in_file(&document.file, "every density must be above zero"));
        }
        let known = &mut self.propellants.resources;
        known.extend(resources);
        for mixture in mixtures.values() {
            if let Some(name) = mixture.get_ref().keys().find(|name| !known.contains_key(*name)) {
                return Err(document.problem(mixture, unknown("resource", name, known.keys())));
            }
            if mixture.get_ref().is_empty() || mixture.get_ref().values().any(|share| share.0 <= 0.0) {
                return Err(document.problem(mixture, "a mixture needs resources in proportions above zero"));
            }
        }
        self.propellants.mixtures.extend(mixtures);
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

    /// Each part's name and title.
    pub fn parts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.definitions.iter().map(|(name, definition)| (name.as_str(), definition.title.as_str()))
    }

    /// A resource or a mixture, as shares of its mass.
    fn shares(&self, name: &str) -> Result<Vec<Portion>, String> {
        let Propellants { resources, mixtures } = &self.propellants;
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

    /// The part at the origin, joined to nothing.
    pub(crate) fn resolve(&self, choices: &Choices, document: &Document) -> Result<Part, Problem> {
        let kind = choices.kind.get_ref();
        let unknown_part = || document.problem(choices.kind, unknown("part", kind, self.definitions.keys()));
        let definition = self.definitions.get(kind).ok_or_else(unknown_part)?;

        let mut size = definition.size.get_ref().clone();
        for (dimension, chosen) in choices.size {
            let Some(chosen) = chosen else { continue };
            let cause = match definition.options.get(&dimension) {
                Some([least, most]) if (least..=most).contains(&chosen.get_ref()) => {
                    size.insert(dimension, *chosen.get_ref());
                    continue;
                }
                Some([least, most]) => {
                    format!("the {} of a {kind} lies from {} m to {} m", dimension.key(), least.0, most.0)
                }
                None => format!("the {} of a {kind} cannot be chosen", dimension.key()),
            };
            return Err(document.problem(chosen, cause));
        }
        let (shape, usual) = (definition.shape(&size), definition.shape(definition.size.get_ref()));
        let growth = definition::growth(&shape, &usual);

        let tank = definition.tank.as_ref().map(Spanned::get_ref);
        let mut contents = match (tank, choices.contents) {
            (Some(_), Some(chosen)) if definition.engine.as_ref().is_none_or(|engine| !engine.get_ref().solid) => {
                self.shares(chosen.get_ref()).map_err(|cause| document.problem(chosen, cause))?
            }
            (Some(tank), None) => self.shares(&tank.contents).expect("checked on loading"),
            (_, Some(chosen)) => return Err(document.problem(chosen, format!("a {kind} is not a tank"))),
            (None, None) => Vec::new(),
        };
        let capacity = self.usable(definition) * shape.volume() / self.volume_per_kg(&contents);
        contents.iter_mut().for_each(|portion| portion.amount *= capacity);
        contents.extend(definition.ablator(&shape));
        if let Some(fill) =
            choices.fill.as_ref().filter(|fill| contents.is_empty() || !(0.0..=1.0).contains(&fill.get_ref().0))
        {
            return Err(document.problem(fill, "only a tank has a fill, from 0 % to 100 %"));
        }
        if let Some(crew) = choices.crew.as_ref().filter(|crew| *crew.get_ref() > definition.seats) {
            return Err(document.problem(crew, format!("a {kind} has {} seats", definition.seats)));
        }
        let device = definition.device(growth, shape.length() / usual.length());
        let (stows, starts_on) = match device {
            Some(Device::Gear(gear)) => (gear.retracts, !gear.retracts),
            Some(Device::Panel { .. }) => (true, false),
            _ => (false, matches!(device, Some(Device::Thruster(_)))),
        };
        if let Some(deployed) = choices.deployed.as_ref().filter(|_| !stows) {
            return Err(document.problem(deployed, "only legs, retracting wheels and solar panels can start deployed"));
        }
        let engine = definition.engine.as_ref().map(|engine| self.engine(engine.get_ref(), growth));
        let mut engine = engine.transpose().expect("checked on loading");
        if let Some(limit) = choices.thrust_limit {
            limit_thrust(engine.as_mut(), limit.get_ref().0).map_err(|cause| document.problem(limit, cause))?;
        }

        let dry_mass = definition.dry_mass(&shape);
        Ok(Part {
            number: 0,
            id: String::new(),
            kind: kind.clone(),
            entry: 0,
            parent: None,
            shape,
            position: Vector::ZERO,
            turn: Rotation::identity(),
            outward: Vector::X,
            finish: choices.finish.unwrap_or(definition.finish),
            dry_mass,
            cost: dry_mass * definition.cost_per_kg.0,
            crash_speed: definition.crash_speed.0,
            drag_area: definition.drag_area.map(|area| area.0),
            stage: None,
            contents,
            fill: choices.fill.as_ref().map_or(1.0, |fill| fill.get_ref().0),
            feeds: None,
            engine,
            decoupler: definition.separation_speed.map(|speed| Decoupler { speed: speed.0 }),
            command: definition.command,
            torque: definition.torque.0,
            device,
            limits: Limits {
                temperature: definition.max_temperature.map_or(Limits::default().temperature, |most| most.0),
                acceleration: definition.max_deceleration.map_or(Limits::default().acceleration, |most| most.0),
                pressure: definition.max_pressure.map(|most| most.0),
            },
            electrics: Electrics {
                capacity: definition.battery.0 * growth,
                supply: definition.supply.0 * growth,
                draw: definition.draw.0,
            },
            seats: definition.seats,
            crew: choices.crew.as_ref().map_or(definition.seats, |crew| *crew.get_ref()),
            groups: Vec::new(),
            starts_on: choices.deployed.as_ref().map_or(starts_on, |deployed| *deployed.get_ref()),
            cover: definition.cover || matches!(definition.shape, Form::Fairing | Form::Shroud),
            heads_craft: false,
        })
    }
}

/// Makes `share` of the engine's flow its full throttle. A solid motor's grain is cast to burn that slowly.
fn limit_thrust(engine: Option<&mut Engine>, share: f64) -> Result<(), String> {
    let engine = engine.ok_or("only an engine has a thrust limit")?;
    let least = if engine.solid { 0.3 } else { engine.min_throttle.max(0.01) };
    if !(least..=1.0).contains(&share) {
        return Err(format!("this engine's thrust limit lies from {:.0} % to 100 %", 100.0 * least));
    }
    engine.vacuum_thrust *= share;
    engine.mass_flow *= share;
    engine.exit_area *= if engine.solid { share } else { 1.0 };
    engine.min_throttle = (engine.min_throttle / share).min(1.0);
    Ok(())
}
