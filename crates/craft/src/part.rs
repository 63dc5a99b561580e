//! A part with its options chosen and its place in a craft found.

use crate::shape::{Panel, Shape, Shell};
use crate::{Device, Electrics, Gear, Limits, Paint, Parachute, Port, SidePoints};
use serde::{Deserialize, Serialize};
use worldline_orbit::{Hull, Rotation, Vector};

/// Holds all that flight needs, so that a save does not depend on the catalogue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its place in the whole design's list, which it keeps when the craft comes apart.
    pub number: u32,
    /// The design's name for it; symmetric copies end in `.1`, `.2` and so on.
    pub id: String,
    /// The number of the first of those copies.
    pub entry: u32,
    /// The catalogue's name for it.
    pub kind: String,
    /// The neighbour on the way to the design's command part.
    pub parent: Option<u32>,
    pub shape: Shape,
    /// Of the shape's origin.
    pub position: Vector<Hull>,
    /// The craft's axes from the shape's.
    pub turn: Rotation<Hull, Hull>,
    /// The direction in which it would leave its parent.
    pub outward: Vector<Hull>,
    pub finish: Finish,
    /// In place of the finish's own colour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paint: Option<Paint>,
    #[serde(default, skip_serializing_if = "SidePoints::are_none")]
    pub side_points: SidePoints,
    pub dry_mass: f64,
    /// With what is loaded into it.
    pub cost: f64,
    pub crash_speed: f64,
    /// A drag coefficient times its area, the same from every side, that stands in for the shape's.
    pub drag_area: Option<f64>,
    /// The stage that lights or releases it, counted from 0.
    pub stage: Option<usize>,
    /// What it holds when full, in kg.
    pub contents: Vec<Portion>,
    /// The share of that which is loaded at the start.
    pub fill: f64,
    /// A fuel line to another part.
    pub feeds: Option<u32>,
    pub engine: Option<Engine>,
    pub decoupler: Option<Decoupler>,
    pub command: bool,
    /// What its reaction wheels can apply about each axis.
    pub torque: f64,
    #[serde(default)]
    pub device: Option<Device>,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub electrics: Electrics,
    #[serde(default)]
    pub seats: u32,
    /// How many of those are taken at the start.
    #[serde(default)]
    pub crew: u32,
    /// The action groups that switch it.
    #[serde(default)]
    pub groups: Vec<String>,
    /// Whether it works from the start, if it is in no stage.
    #[serde(default)]
    pub starts_on: bool,
    /// Whether it is only needed in thick air, as a fairing or an escape tower is.
    pub cover: bool,
    /// Whether it was the root of a craft that has docked.
    #[serde(default)]
    pub heads_craft: bool,
}

/// An amount of one resource.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    pub resource: String,
    pub amount: f64,
}

/// Thrusts along the part's own +x.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    pub vacuum_thrust: f64,
    pub mass_flow: f64,
    /// The area on which outside pressure takes thrust away.
    pub exit_area: f64,
    pub min_throttle: f64,
    pub gimbal: f64,
    /// Shares of the mass flow.
    pub propellants: Vec<Portion>,
    /// Once lit, it burns the part's own contents to the end.
    #[serde(default)]
    pub solid: bool,
}

/// Cuts the joint to its parent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Decoupler {
    /// At which its side leaves.
    pub speed: f64,
}

/// What the surface looks like.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    #[default]
    White,
    Black,
    Metal,
    Foam,
    Foil,
}

impl Part {
    /// A point of its shape, in the craft's frame.
    pub fn point(&self, own: Vector<Hull>) -> Vector<Hull> {
        self.position + self.turn * own
    }

    /// The direction of its top.
    pub fn axis(&self) -> Vector<Hull> {
        self.turn * Vector::X
    }

    /// Halfway down its axis.
    pub fn centre(&self) -> Vector<Hull> {
        self.point(Vector::X * (-0.5 * self.shape.length()))
    }

    /// Where each of its side points is, in its shape's own axes.
    pub fn side_point_places(&self) -> impl Iterator<Item = Vector<Hull>> + use<> {
        self.side_points.places(&self.shape)
    }

    /// Its id without a copy's number.
    pub fn entry_name(&self) -> &str {
        self.id.rsplit_once('.').filter(|(_, copy)| copy.parse::<u32>().is_ok()).map_or(&self.id, |(name, _)| name)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.id == name || self.entry_name() == name
    }

    pub fn is_fairing(&self) -> bool {
        self.shape.shell() == Shell::Half
    }

    pub fn gear(&self) -> Option<Gear> {
        if let Some(Device::Gear(gear)) = self.device { Some(gear) } else { None }
    }

    pub fn parachute(&self) -> Option<Parachute> {
        if let Some(Device::Parachute(parachute)) = self.device { Some(parachute) } else { None }
    }

    /// Whether it is a port that is latched to its parent.
    pub fn is_mated(&self) -> bool {
        self.device == Some(Device::Port(Port { mated: true }))
    }

    pub(crate) fn set_mated(&mut self, mated: bool) {
        if let Some(Device::Port(port)) = &mut self.device {
            port.mated = mated;
        }
    }

    /// Whether a stage, an action group or an order can light, deploy or release it.
    pub fn is_switchable(&self) -> bool {
        self.engine.is_some()
            || self.decoupler.is_some()
            || self.gear().is_some_and(|gear| gear.retracts)
            || matches!(self.device, Some(Device::Thruster(_) | Device::Parachute(_) | Device::Panel { .. }))
    }

    /// Whether it is an engine that no stage or action group lights.
    pub(crate) fn is_never_lit(&self) -> bool {
        self.engine.is_some() && self.stage.is_none() && self.groups.is_empty()
    }

    /// Whether its contents are for its own use alone.
    pub(crate) fn is_sealed(&self) -> bool {
        self.device == Some(Device::Shield) || self.engine.as_ref().is_some_and(|engine| engine.solid)
    }

    /// Whether it can hold crew or samples.
    pub fn has_cabin(&self) -> bool {
        self.seats > 0 || self.device == Some(Device::Sampler)
    }

    /// [`Shape::corners`] in the craft's frame.
    pub fn corners(&self) -> Vec<Vector<Hull>> {
        self.shape.corners().into_iter().map(|corner| self.point(corner)).collect()
    }

    /// Panels of its shape, moved into the craft's frame.
    pub(crate) fn placed(&self, mut panels: Vec<Panel>) -> Vec<Panel> {
        for panel in &mut panels {
            (panel.centre, panel.normal) = (self.point(panel.centre), self.turn * panel.normal);
        }
        panels
    }

    /// Turns it about the craft's origin, and then shifts it.
    pub(crate) fn move_by(&mut self, turn: Rotation<Hull, Hull>, shift: Vector<Hull>) {
        (self.position, self.turn, self.outward) =
            (turn * self.position + shift, turn * self.turn, turn * self.outward);
    }

    pub(crate) fn renumber(&mut self, change: impl Fn(u32) -> u32) {
        (self.number, self.entry) = (change(self.number), change(self.entry));
        (self.parent, self.feeds) = (self.parent.map(&change), self.feeds.map(&change));
    }
}
