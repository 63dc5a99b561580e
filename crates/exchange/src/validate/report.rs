//! What a check found.

use crate::Record;
use worldline_orbit::{Instant, State, Vector};

/// What the records were compared with.
#[derive(Debug, Clone, PartialEq)]
pub enum Basis {
    Ephemeris,
    Propagation(Model),
    File(String),
}

/// The forces of a propagation, each in a few words.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub forces: Vec<String>,
    /// The drag coefficient times the area over the mass that was used, in m²/kg.
    pub drag_area_per_mass: f64,
}

/// One record less the reference.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Residual {
    /// Among all the trajectory's records, from zero.
    pub index: usize,
    pub line: Option<usize>,
    pub instant: Instant,
    /// Radial, along-track and cross-track, on the reference's orbit about the file's centre.
    pub position: [f64; 3],
    pub speed: Option<f64>,
}

impl Residual {
    pub(super) fn new(index: usize, record: &Record, has_velocity: bool, reference: State) -> Self {
        let radial = reference.position.direction().unwrap_or(Vector::X);
        let cross = radial.cross(reference.velocity).across(radial).direction().unwrap_or_else(|| radial.any_normal());
        let error = record.state - reference;
        let position = [radial, cross.cross(radial), cross].map(|axis| error.position.dot(axis));
        let speed = has_velocity.then(|| error.velocity.norm());
        Self { index, line: record.line, instant: record.instant, position, speed }
    }

    pub fn distance(&self) -> f64 {
        <Vector>::from(self.position).norm()
    }
}

/// A change of velocity that the forces do not explain. The arc starts again at its end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Manoeuvre {
    /// The records on either side of it.
    pub start: Instant,
    pub end: Instant,
    pub delta_v: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Report {
    pub basis: Basis,
    /// All of them, with those that start an arc or lie outside the reference and so have no residual.
    pub records: usize,
    pub residuals: Vec<Residual>,
    pub manoeuvres: Vec<Manoeuvre>,
    /// The records, by index, that change to another path as no craft could. Each is checked, and then starts an arc.
    pub jumps: Vec<usize>,
    pub notes: Vec<String>,
}

impl Report {
    pub(super) fn new(basis: Basis) -> Self {
        Self { basis, records: 0, residuals: Vec::new(), manoeuvres: Vec::new(), jumps: Vec::new(), notes: Vec::new() }
    }

    pub fn worst(&self) -> Option<&Residual> {
        self.residuals.iter().max_by(|a, b| a.distance().total_cmp(&b.distance()))
    }

    pub fn max_error(&self) -> f64 {
        self.worst().map_or(0.0, Residual::distance)
    }

    pub fn rms_error(&self) -> f64 {
        self.max_and_rms(Residual::distance).1
    }

    /// The greatest size and the root mean square of any part of the residuals.
    pub fn max_and_rms(&self, part: impl Fn(&Residual) -> f64) -> (f64, f64) {
        let sizes = self.residuals.iter().map(|residual| part(residual).abs());
        let (max, squares) = sizes.fold((0.0_f64, 0.0), |(max, squares), size| (max.max(size), squares + size * size));
        (max, (squares / self.residuals.len().max(1) as f64).sqrt())
    }
}
