//! What a design chooses for one part, and the part that results.

use super::definition::{self, Form};
use super::{Catalogue, Dimension};
use crate::design::Refusal;
use crate::{Decoupler, Device, Electrics, Engine, Finish, Limits, Paint, Part, Portion};
use std::collections::BTreeMap;
use worldline_input::quantity::Length;
use worldline_input::{Spanned, unknown};
use worldline_orbit::{Rotation, Vector};

/// Whatever is left out is as the part's own file has it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Choices {
    pub size: BTreeMap<Dimension, f64>,
    pub side_points: Option<usize>,
    /// A mixture, or a single resource.
    pub contents: Option<String>,
    pub fill: Option<f64>,
    pub finish: Option<Finish>,
    pub paint: Option<Paint>,
    pub thrust_limit: Option<f64>,
    pub crew: Option<u32>,
    pub deployed: Option<bool>,
}

impl Catalogue {
    /// The part at the origin, joined to nothing.
    pub(crate) fn resolve(&self, kind: &str, choices: &Choices) -> Result<Part, Refusal> {
        let unknown_part = || ("type", unknown("part", kind, self.definitions.keys()));
        let definition = self.definitions.get(kind).ok_or_else(unknown_part)?;

        let mut size = definition.size.get_ref().clone();
        for (&dimension, &chosen) in &choices.size {
            let cause = match definition.options.get(&dimension) {
                Some([least, most]) if (least.0..=most.0).contains(&chosen) => {
                    size.insert(dimension, Length(chosen));
                    continue;
                }
                Some([least, most]) => {
                    format!("the {} of a {kind} lies from {} m to {} m", dimension.key(), least.0, most.0)
                }
                None => format!("the {} of a {kind} cannot be chosen", dimension.key()),
            };
            return Err((dimension.key(), cause));
        }
        let (shape, usual) = (definition.shape(&size), definition.shape(definition.size.get_ref()));
        let growth = definition::growth(&shape, &usual);

        let tank = definition.tank.as_ref().map(Spanned::get_ref);
        let mut contents = match (tank, &choices.contents) {
            (Some(_), Some(chosen)) if !definition.is_solid() => {
                self.shares(chosen).map_err(|cause| ("contents", cause))?
            }
            (Some(tank), None) => self.shares(&tank.contents).expect("checked on loading"),
            (_, Some(_)) => return Err(("contents", format!("a {kind} is not a tank"))),
            (None, None) => Vec::new(),
        };
        let capacity = self.usable(definition) * shape.volume() / self.volume_per_kg(&contents);
        contents.iter_mut().for_each(|portion| portion.amount *= capacity);
        contents.extend(definition.ablator(&shape));
        if choices.fill.is_some_and(|fill| contents.is_empty() || !(0.0..=1.0).contains(&fill)) {
            return Err(("fill", "only a tank has a fill, from 0 % to 100 %".into()));
        }
        if choices.crew.is_some_and(|crew| crew > definition.seats) {
            return Err(("crew", format!("a {kind} has {} seats", definition.seats)));
        }
        let device = definition.device(growth, shape.length() / usual.length());
        let starts_on = match device {
            Some(Device::Gear(gear)) => !gear.retracts,
            _ => matches!(device, Some(Device::Thruster(_))),
        };
        if choices.deployed.is_some() && !definition.stows() {
            return Err(("deployed", "only legs, retracting wheels and solar panels can start deployed".into()));
        }
        let engine = definition.engine.as_ref().map(|engine| self.engine(engine.get_ref(), growth));
        let mut engine = engine.transpose().expect("checked on loading");
        if let Some(limit) = choices.thrust_limit {
            limit_thrust(engine.as_mut(), limit).map_err(|cause| ("thrust_limit", cause))?;
        }

        let lugs = definition.side_points(choices.side_points.unwrap_or(0), &shape, &usual);
        let lugs = lugs.map_err(|most| ("side_points", format!("a {kind} has room for {most} side points")))?;
        let (body_mass, fill) = (definition.dry_mass(&shape), choices.fill.unwrap_or(1.0));
        let price = |portion: &Portion| self.propellants.prices.get(&portion.resource).map_or(0.0, |price| price.0);
        let load_cost: f64 = contents.iter().map(|portion| fill * portion.amount * price(portion)).sum();
        Ok(Part {
            number: 0,
            id: String::new(),
            kind: kind.into(),
            entry: 0,
            parent: None,
            shape,
            position: Vector::ZERO,
            turn: Rotation::identity(),
            outward: Vector::X,
            finish: choices.finish.unwrap_or(definition.finish),
            paint: choices.paint,
            side_points: lugs.points,
            dry_mass: body_mass + lugs.mass,
            cost: body_mass * definition.cost_per_kg.0 + lugs.cost + load_cost,
            crash_speed: definition.crash_speed.0,
            drag_area: definition.drag_area.map(|area| area.0),
            stage: None,
            contents,
            fill,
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
            crew: choices.crew.unwrap_or(definition.seats),
            groups: Vec::new(),
            starts_on: choices.deployed.unwrap_or(starts_on),
            cover: definition.cover || matches!(definition.shape, Form::Fairing | Form::Shroud),
            heads_craft: false,
        })
    }
}

/// Makes `share` of the engine's flow its full throttle. A solid motor's grain is cast to burn that slowly.
fn limit_thrust(engine: Option<&mut Engine>, share: f64) -> Result<(), String> {
    let engine = engine.ok_or("only an engine has a thrust limit")?;
    let least = least_thrust_limit(engine.solid, engine.min_throttle);
    if !(least..=1.0).contains(&share) {
        return Err(format!("this engine's thrust limit lies from {:.0} % to 100 %", 100.0 * least));
    }
    engine.vacuum_thrust *= share;
    engine.mass_flow *= share;
    engine.exit_area *= if engine.solid { share } else { 1.0 };
    engine.min_throttle = (engine.min_throttle / share).min(1.0);
    Ok(())
}

pub(super) fn least_thrust_limit(solid: bool, min_throttle: f64) -> f64 {
    if solid { 0.3 } else { min_throttle.max(0.01) }
}
