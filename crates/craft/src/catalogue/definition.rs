//! One part's file, as it is written.

use super::devices::{GearDefinition, PanelDefinition, ParachuteDefinition, ThrusterDefinition, WingDefinition};
use super::{Category, Mounting};
use crate::shape::Shell;
use crate::{Device, Finish, Gear, Mount, Port, Portion, Shape, SidePoints};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::f64::consts::PI;
use worldline_input::quantity::{
    Acceleration, Angle, Area, Density, Energy, Finite, Force, Length, Mass, Power, Pressure, Share, Speed,
    SurfaceDensity, Temperature, Time, Torque,
};
use worldline_input::{Document, Problem, Spanned};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dimension {
    Diameter,
    TopDiameter,
    Length,
    Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    Cylinder,
    Tube,
    Nose,
    Fairing,
    Shroud,
    Engine,
    Fin,
    Shield,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Definition {
    pub title: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub category: Category,
    #[serde(default)]
    pub mounting: Mounting,
    pub shape: Form,
    pub size: Spanned<BTreeMap<Dimension, Length>>,
    /// The dimensions that a design may set, with their least and greatest values.
    #[serde(default)]
    pub options: BTreeMap<Dimension, [Length; 2]>,
    pub side_points: Option<SidePointDefinition>,
    /// Whether its other dimensions follow the one that a design sets.
    #[serde(default)]
    keeps_proportions: bool,
    #[serde(default)]
    pub finish: Finish,
    #[serde(default)]
    mass: Mass,
    #[serde(default)]
    mass_per_area: SurfaceDensity,
    #[serde(default)]
    mass_per_volume: Density,
    #[serde(default)]
    pub cost_per_kg: Finite,
    pub crash_speed: Speed,
    pub max_temperature: Option<Temperature>,
    pub max_deceleration: Option<Acceleration>,
    pub max_pressure: Option<Pressure>,
    pub drag_area: Option<Area>,
    #[serde(default)]
    pub command: bool,
    #[serde(default)]
    pub seats: u32,
    #[serde(default)]
    pub cover: bool,
    #[serde(default)]
    pub torque: Torque,
    #[serde(default)]
    pub battery: Energy,
    #[serde(default)]
    pub supply: Power,
    #[serde(default)]
    pub draw: Power,
    pub separation_speed: Option<Speed>,
    pub tank: Option<Spanned<TankDefinition>>,
    pub engine: Option<Spanned<EngineDefinition>>,
    thruster: Option<ThrusterDefinition>,
    gear: Option<GearDefinition>,
    parachute: Option<ParachuteDefinition>,
    wing: Option<WingDefinition>,
    panel: Option<PanelDefinition>,
    /// On each square metre that it shields.
    ablator: Option<SurfaceDensity>,
    #[serde(default)]
    port: bool,
    #[serde(default)]
    sampler: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TankDefinition {
    /// One or the other: a share of its volume, or a mass of its usual contents at its usual size.
    pub usable: Option<Share>,
    pub holds: Option<Mass>,
    pub contents: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EngineDefinition {
    pub propellant: String,
    pub vacuum_thrust: Force,
    pub vacuum_isp: Time,
    pub sea_level_isp: Time,
    #[serde(default)]
    pub min_throttle: Share,
    #[serde(default)]
    pub gimbal: Angle,
    #[serde(default)]
    pub solid: bool,
}

/// The figures are for one point, at the part's usual diameter.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SidePointDefinition {
    pub most: usize,
    mass: Mass,
    drag_area: Area,
    cost: Finite,
}

/// All of a part's side points, and what they add to it.
pub(super) struct Lugs {
    pub points: SidePoints,
    pub mass: f64,
    pub cost: f64,
}

impl Dimension {
    pub fn key(self) -> &'static str {
        match self {
            Self::Diameter => "diameter",
            Self::TopDiameter => "top_diameter",
            Self::Length => "length",
            Self::Span => "span",
        }
    }
}

/// How many times as big a shape is as the definition's own: by volume, or for a plate by area.
pub(super) fn growth(shape: &Shape, usual: &Shape) -> f64 {
    match shape {
        Shape::Lathe { .. } => shape.volume() / usual.volume(),
        Shape::Fin { .. } => shape.surface_area() / usual.surface_area(),
    }
}

impl Definition {
    pub fn shape(&self, size: &BTreeMap<Dimension, Length>) -> Shape {
        let usual = self.size.get_ref();
        let chosen = usual.iter().find(|(dimension, length)| self.keeps_proportions && size[dimension] != **length);
        let get = |dimension| match chosen {
            Some((leader, length)) => usual.get(&dimension).map(|own| own.0 * size[leader].0 / length.0),
            None => size.get(&dimension).map(|length| length.0),
        };
        let [diameter, length, span] =
            [Dimension::Diameter, Dimension::Length, Dimension::Span].map(|d| get(d).unwrap_or(0.0));
        let top = get(Dimension::TopDiameter).unwrap_or(diameter);
        match self.shape {
            Form::Cylinder => Shape::frustum(top, diameter, length, Shell::Closed),
            Form::Tube => Shape::frustum(top, diameter, length, Shell::Open),
            Form::Nose => Shape::nose(diameter, length, Shell::Closed),
            Form::Fairing => Shape::nose(diameter, length, Shell::Half),
            Form::Shroud => Shape::frustum(top, diameter, length, Shell::Half),
            Form::Engine => Shape::engine(diameter, length),
            Form::Fin => Shape::Fin { chord: length, span },
            Form::Shield => Shape::shield(diameter, length),
        }
    }

    pub fn dry_mass(&self, shape: &Shape) -> f64 {
        self.mass.0 + self.mass_per_area.0 * shape.surface_area() + self.mass_per_volume.0 * shape.volume()
    }

    /// They grow with the part's cross-section. The error is how many it has room for.
    pub fn side_points(&self, count: usize, shape: &Shape, usual: &Shape) -> Result<Lugs, usize> {
        let (each, width) = (self.side_points.unwrap_or_default(), shape.radius() / usual.radius());
        let total = count as f64 * width * width;
        let points = SidePoints { count, drag_area: total * each.drag_area.0 };
        (count <= each.most)
            .then_some(Lugs { points, mass: total * each.mass.0, cost: total * each.cost.0 })
            .ok_or(each.most)
    }

    pub fn is_solid(&self) -> bool {
        self.engine.as_ref().is_some_and(|engine| engine.get_ref().solid)
    }

    /// Whether it folds away.
    pub fn stows(&self) -> bool {
        matches!(self.device(1.0, 1.0), Some(Device::Panel { .. } | Device::Gear(Gear { retracts: true, .. })))
    }

    pub fn ablator(&self, shape: &Shape) -> Option<Portion> {
        let area = PI * shape.radius() * shape.radius();
        self.ablator.map(|density| Portion { resource: "ablator".into(), amount: density.0 * area })
    }

    /// `growth` and `stretch` are its volume and its length over the definition's own.
    pub fn device(&self, growth: f64, stretch: f64) -> Option<Device> {
        self.devices(growth, stretch).next().and_then(Result::ok)
    }

    fn devices(&self, growth: f64, stretch: f64) -> impl Iterator<Item = Result<Device, &'static str>> {
        let all = [
            self.thruster.as_ref().map(ThrusterDefinition::device),
            self.gear.as_ref().map(|gear| gear.device(stretch)),
            self.parachute.as_ref().map(|parachute| parachute.device(growth)),
            self.wing.as_ref().map(WingDefinition::device),
            self.panel.as_ref().map(|panel| panel.device(growth)),
            self.ablator.map(|density| (density.0 > 0.0).then_some(Device::Shield).ok_or("ablator needs a mass")),
            self.port.then_some(Ok(Device::Port(Port::default()))),
            self.sampler.then_some(Ok(Device::Sampler)),
        ];
        all.into_iter().flatten()
    }

    /// Checks all that needs no other file.
    pub fn check(&self, document: &Document) -> Result<(), Problem> {
        let (size, refuse) = (self.size.get_ref(), |cause: &str| Err(Problem::in_file(&document.file, cause)));
        let width = if self.shape == Form::Fin { Dimension::Span } else { Dimension::Diameter };
        let mut lengths = size.values().chain(self.options.values().flatten());
        if !size.contains_key(&width) || !size.contains_key(&Dimension::Length) || lengths.any(|length| length.0 <= 0.0)
        {
            let cause = format!("this shape needs a length and a {}, and every size must be above zero", width.key());
            return Err(document.problem(&self.size, cause));
        }
        let masses = [self.mass.0, self.mass_per_area.0, self.mass_per_volume.0];
        let electrics = [self.battery.0, self.supply.0, self.draw.0];
        let others = [
            self.torque.0,
            self.crash_speed.0,
            self.separation_speed.unwrap_or_default().0,
            self.drag_area.unwrap_or_default().0,
        ];
        let lugs = self.side_points.unwrap_or_default();
        if lugs.most > Mount::MOST_COPIES || self.options.values().any(|[least, most]| least > most) {
            return refuse(&format!(
                "an option gives its least value first, and side points are {} at most",
                Mount::MOST_COPIES
            ));
        }
        let lugs = [lugs.mass.0, lugs.drag_area.0, lugs.cost.0];
        let negative = masses.iter().chain(&electrics).chain(&others).chain(&lugs).any(|value| *value < 0.0);
        if negative || self.dry_mass(&self.shape(size)) <= 0.0 {
            return refuse("a part needs a mass, and no figure may be negative");
        }
        if self.max_temperature.is_some_and(|most| most.0 < 300.0)
            || self.max_deceleration.is_some_and(|most| most.0 <= 0.0)
            || self.max_pressure.is_some_and(|most| most.0 <= 0.0)
        {
            return refuse("a part must bear at least 300 K, and some deceleration and pressure");
        }
        let devices: Vec<_> = self.devices(1.0, 1.0).collect();
        match devices[..] {
            [Err(cause)] => refuse(cause),
            [_, _, ..] => {
                refuse("a part is only one of thruster, gear, parachute, wing, panel, shield, port and sampler")
            }
            [Ok(Device::Wing(_))] if self.shape != Form::Fin => refuse("a wing has the shape \"fin\""),
            [Ok(Device::Shield)] if self.shape == Form::Fin || self.tank.is_some() => {
                refuse("a shield is round, and holds nothing but its ablator")
            }
            _ => Ok(()),
        }
    }
}
