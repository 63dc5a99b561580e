//! When two docking ports latch.

use crate::Rigid;
use worldline_craft::Vehicle;
use worldline_orbit::{State, Vector};

/// The gap between the faces, and the distance off the axis, in metres.
pub const REACH: [f64; 2] = [0.12, 0.25];
/// In radians.
pub const MISALIGNMENT: f64 = 0.17;
/// In m/s. Any faster, and the ports only collide.
pub const FASTEST: f64 = 0.6;

/// Latches catch before the faces touch, so ports that have struck each other must back off and try again.
const LEAST_GAP: f64 = 0.02;

/// A port's face.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    /// By index among the structure's parts.
    pub part: usize,
    pub state: State,
    /// Out of the craft.
    pub axis: Vector,
    pub diameter: f64,
}

/// The craft's free ports.
pub fn faces<'a>(rigid: &'a Rigid, vehicle: &'a Vehicle) -> impl Iterator<Item = Face> + 'a {
    vehicle.structure().free_ports().map(|index| {
        let port = &vehicle.structure().parts()[index];
        let state = rigid.shifted(port.position - vehicle.mass().centre).state;
        Face { part: index, state, axis: rigid.attitude * port.axis(), diameter: 2.0 * port.shape.radius() }
    })
}

/// The two ports, one of each craft, that fit and lie nearest together.
pub fn nearest_pair([own, other]: [(&Rigid, &Vehicle); 2]) -> Option<[Face; 2]> {
    let pairs = faces(own.0, own.1).flat_map(|own| faces(other.0, other.1).map(move |other| [own, other]));
    let gap = |[own, other]: &[Face; 2]| (other.state.position - own.state.position).norm();
    pairs.filter(|[own, other]| own.fits(other)).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

impl Face {
    pub fn fits(&self, other: &Self) -> bool {
        (self.diameter - other.diameter).abs() < 0.01
    }

    pub fn latches(&self, other: &Self) -> bool {
        let State { position, velocity } = other.state - self.state;
        self.fits(other)
            && (LEAST_GAP..REACH[0]).contains(&position.dot(self.axis))
            && position.across(self.axis).norm() < REACH[1]
            && self.axis.angle_to(-other.axis) < MISALIGNMENT
            && velocity.dot(self.axis) < 0.0
            && velocity.norm() < FASTEST
    }
}
