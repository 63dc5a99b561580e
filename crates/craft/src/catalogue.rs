//! The part definitions and propellants under `parts/`, and how a definition and its options
//! resolve to a shape, a mass and a cost.

use crate::shape::Shell;
use crate::{Decoupler, Engine, Finish, Part, Portion, SEA_LEVEL_PRESSURE, Shape};
use serde::Deserialize;
use std::collections::BTreeMap;
use worldline_input::quantity::{
    Angle, Area, Density, Finite, Force, Length, Mass, Share, Speed, SurfaceDensity, Time, Torque,
};
use worldline_input::{Document, Files, Problem, Problems, Spanned, unknown};
use worldline_orbit::{G0, Vector};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Dimension {
    Diameter,
    TopDiameter,
    Length,
    Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Form {
    Cylinder,
    Tube,
    Nose,
    Fairing,
    Engine,
    Fin,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    title: String,
    shape: Form,
    size: Spanned<BTreeMap<Dimension, Length>>,
    /// The dimensions that a design may set, with their least and greatest values.
    #[serde(default)]
    options: BTreeMap<Dimension, [Length; 2]>,
    #[serde(default)]
    finish: Finish,
    #[serde(default)]
    mass: Mass,
    #[serde(default)]
    mass_per_area: SurfaceDensity,
    #[serde(default)]
    mass_per_volume: Density,
    #[serde(default)]
    cost_per_kg: Finite,
    crash_speed: Speed,
    drag_area: Option<Area>,
    #[serde(default)]
    command: bool,
    #[serde(default)]
    torque: Torque,
    separation_speed: Option<Speed>,
    tank: Option<Spanned<TankDefinition>>,
    engine: Option<Spanned<EngineDefinition>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct TankDefinition {
    usable: Share,
    contents: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct EngineDefinition {
    propellant: String,
    vacuum_thrust: Force,
    vacuum_isp: Time,
    sea_level_isp: Time,
    min_throttle: Share,
    #[serde(default)]
    gimbal: Angle,
}

/// What a design says about one part's options.
pub(crate) struct Choices<'a> {
    pub kind: &'a Spanned<String>,
    pub size: [(Dimension, &'a Option<Spanned<Length>>); 4],
    pub contents: &'a Option<Spanned<String>>,
    pub fill: &'a Option<Spanned<Share>>,
    pub finish: Option<Finish>,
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
        let size = definition.size.get_ref();
        let width = if definition.shape == Form::Fin { Dimension::Span } else { Dimension::Diameter };
        let mut lengths = size.values().chain(definition.options.values().flatten());
        if !size.contains_key(&width) || !size.contains_key(&Dimension::Length) || lengths.any(|length| length.0 <= 0.0)
        {
            let cause = format!("this shape needs a length and a {}, and every size must be above zero", width.key());
            return Err(document.problem(&definition.size, cause));
        }
        let masses = [definition.mass.0, definition.mass_per_area.0, definition.mass_per_volume.0];
        let others = [
            definition.torque.0,
            definition.crash_speed.0,
            definition.separation_speed.unwrap_or_default().0,
            definition.drag_area.unwrap_or_default().0,
        ];
        if masses.iter().chain(&others).any(|value| *value < 0.0) || definition.dry_mass(&definition.shape(size)) <= 0.0
        {
            return Err(Problem::in_file(&document.file, "a part needs a mass, and no figure may be negative"));
        }
        if let Some(tank) = &definition.tank {
            self.shares(&tank.get_ref().contents).map_err(|cause| document.problem(tank, cause))?;
            if !(0.01..=1.0).contains(&tank.get_ref().usable.0) || definition.shape == Form::Fin {
                return Err(document.problem(tank, "a tank needs a volume, of which 1 % to 100 % is usable"));
            }
        }
        if let Some(engine) = &definition.engine {
            self.engine(engine.get_ref()).map_err(|cause| document.problem(engine, cause))?;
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

    fn engine(&self, engine: &EngineDefinition) -> Result<Engine, String> {
        let (thrust, isp) = (engine.vacuum_thrust.0, engine.vacuum_isp.0);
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
            min_throttle: engine.min_throttle.0,
            gimbal: engine.gimbal.0,
            propellants: self.shares(&engine.propellant)?,
        })
    }

    /// The part at the origin, joined to nothing. A decoupler's push is its speed, along x.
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
        let shape = definition.shape(&size);

        let tank = definition.tank.as_ref().map(Spanned::get_ref);
        let mut contents = match (tank, choices.contents) {
            (Some(_), Some(chosen)) => {
                self.shares(chosen.get_ref()).map_err(|cause| document.problem(chosen, cause))?
            }
            (Some(tank), None) => self.shares(&tank.contents).expect("checked on loading"),
            (None, Some(chosen)) => return Err(document.problem(chosen, format!("a {kind} is not a tank"))),
            (None, None) => Vec::new(),
        };
        let volume_per_kg: f64 =
            contents.iter().map(|share| share.amount / self.propellants.resources[&share.resource].0).sum();
        for portion in &mut contents {
            portion.amount *= tank.map_or(0.0, |tank| tank.usable.0) * shape.volume() / volume_per_kg;
        }
        if let Some(fill) =
            choices.fill.as_ref().filter(|fill| tank.is_none() || !(0.0..=1.0).contains(&fill.get_ref().0))
        {
            return Err(document.problem(fill, "only a tank has a fill, from 0 % to 100 %"));
        }

        let dry_mass = definition.dry_mass(&shape);
        Ok(Part {
            number: 0,
            id: String::new(),
            kind: kind.clone(),
            parent: None,
            shape,
            position: Vector::ZERO,
            roll: 0.0,
            finish: choices.finish.unwrap_or(definition.finish),
            dry_mass,
            cost: dry_mass * definition.cost_per_kg.0,
            crash_speed: definition.crash_speed.0,
            drag_area: definition.drag_area.map(|area| area.0),
            stage: None,
            contents,
            fill: choices.fill.as_ref().map_or(1.0, |fill| fill.get_ref().0),
            feeds: None,
            engine: definition.engine.as_ref().map(|engine| self.engine(engine.get_ref()).expect("checked on loading")),
            decoupler: definition.separation_speed.map(|speed| Decoupler { push: Vector::X * speed.0 }),
            command: definition.command,
            torque: definition.torque.0,
        })
    }
}

impl Dimension {
    fn key(self) -> &'static str {
        match self {
            Self::Diameter => "diameter",
            Self::TopDiameter => "top_diameter",
            Self::Length => "length",
            Self::Span => "span",
        }
    }
}

impl Definition {
    fn shape(&self, size: &BTreeMap<Dimension, Length>) -> Shape {
        let get = |dimension| size.get(&dimension).map(|length| length.0);
        let [diameter, length, span] =
            [Dimension::Diameter, Dimension::Length, Dimension::Span].map(|d| get(d).unwrap_or(0.0));
        let top = get(Dimension::TopDiameter).unwrap_or(diameter);
        match self.shape {
            Form::Cylinder => Shape::frustum(top, diameter, length, Shell::Closed),
            Form::Tube => Shape::frustum(top, diameter, length, Shell::Open),
            Form::Nose => Shape::nose(diameter, length, Shell::Closed),
            Form::Fairing => Shape::nose(diameter, length, Shell::Half),
            Form::Engine => Shape::engine(diameter, length),
            Form::Fin => Shape::Fin { chord: length, span },
        }
    }

    fn dry_mass(&self, shape: &Shape) -> f64 {
        self.mass.0 + self.mass_per_area.0 * shape.surface_area() + self.mass_per_volume.0 * shape.volume()
    }
}
