//! A part with its options chosen and its place in a craft found.

use crate::shape::{Panel, Shape, Shell};
use serde::{Deserialize, Serialize};
use worldline_orbit::{Hull, Rotation, Vector};

/// Holds all that flight needs, so that a save does not depend on the catalogue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Its place in the whole design's list, which it keeps when the craft comes apart.
    pub number: u32,
    /// The design's name for it; symmetric copies end in `.1`, `.2` and so on.
    pub id: String,
    /// The catalogue's name for it.
    pub kind: String,
    /// The neighbour on the way to the design's command part.
    pub parent: Option<u32>,
    pub shape: Shape,
    /// Of the shape's origin.
    pub position: Vector<Hull>,
    /// About the x axis.
    pub roll: f64,
    pub finish: Finish,
    pub dry_mass: f64,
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
    /// What it can apply about each axis.
    pub torque: f64,
}

/// An amount of one resource.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Portion {
    pub resource: String,
    pub amount: f64,
}

/// Thrusts along +x.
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
}

/// Cuts the joint to its parent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Decoupler {
    /// The velocity at which its side leaves.
    pub push: Vector<Hull>,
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
    pub fn turn(&self) -> Rotation<Hull, Hull> {
        Rotation::by(Vector::X * self.roll)
    }

    /// Halfway down its axis.
    pub fn centre(&self) -> Vector<Hull> {
        self.position - Vector::X * (0.5 * self.shape.length())
    }

    pub fn is_fairing(&self) -> bool {
        self.shape.shell() == Shell::Half
    }

    /// [`Shape::corners`] in the craft's frame.
    pub fn corners(&self) -> Vec<Vector<Hull>> {
        let turn = self.turn();
        self.shape.corners().into_iter().map(|corner| self.position + turn * corner).collect()
    }

    /// Panels of its shape, moved into the craft's frame.
    pub(crate) fn placed(&self, mut panels: Vec<Panel>) -> Vec<Panel> {
        let turn = self.turn();
        for panel in &mut panels {
            (panel.centre, panel.normal) = (self.position + turn * panel.centre, turn * panel.normal);
        }
        panels
    }
}
