//! The height of the ground and of the water: one pure function that collision and drawing both call.

use crate::{Body, Site};
use std::collections::BTreeMap;
use worldline_input::{Files, Problems};
use worldline_orbit::{Fixed, Vector};

/// What lies at one point of a body, in metres above its ellipsoid.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ground {
    /// The solid surface, which is the sea floor where there is water.
    pub height: f64,
    /// The water's surface, where it covers the ground.
    pub water: Option<f64>,
}

impl Ground {
    /// The first thing that a falling craft meets.
    pub fn surface(&self) -> f64 {
        self.water.unwrap_or(self.height)
    }
}

/// Cheap to clone. The default is the bare ellipsoid.
#[derive(Debug, Clone, Default)]
pub struct Terrain {}

impl Terrain {
    /// The ground where the ellipsoid's outward normal is the unit vector `up`.
    pub fn at(&self, _up: Vector<Fixed>) -> Ground {
        Ground::default()
    }

    /// No ground or water lies higher than this.
    pub fn highest(&self) -> f64 {
        0.0
    }

    /// Changes whenever the heights do, so that a save can tell.
    pub fn digest(&self) -> u64 {
        0
    }
}

/// Gives each body its terrain, and each site its altitude.
pub(crate) fn attach(
    _files: &dyn Files,
    _bodies: &mut [Body],
    _sites: &mut BTreeMap<String, Site>,
) -> Result<(), Problems> {
    Ok(())
}
