//! The height of the ground and of the water: one pure function that collision and drawing both call.

mod cache;
mod chart;
pub mod codec;
mod craters;
mod curve;
mod erosion;
mod file;
mod hills;
mod map;
mod pad;
mod relief;
pub mod tiles;
mod water;

pub use erosion::PATCH_SIDE;
pub(crate) use file::attach;
pub use file::{imported_folder, settings_file};
pub use pad::LEVEL_RADIUS;
pub use water::COARSE_MASK;

use curve::lerp;
use map::{Fault, Map, Spot};
use nalgebra::Vector3;
use pad::{Pad, Region};
use relief::{Probe, Relief};
use std::fmt;
use std::sync::Arc;
use water::Waters;
use worldline_input::Problem;
use worldline_orbit::{Fixed, Vector};

/// The share of the seeded detail that a plain keeps.
const PLAIN_DETAIL: f64 = 0.25;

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
#[derive(Clone, Default)]
pub struct Terrain(Option<Arc<Model>>);

struct Model {
    /// The ellipsoid's radii, if they differ so much that detail must follow the point and not its normal.
    lumpy: Option<Vector3<f64>>,
    relief: Relief,
    /// The height above the ellipsoid of the surface that the maps count from.
    datum: Option<Map>,
    waters: Option<Waters>,
    pads: Vec<Pad>,
    plains: Vec<Region>,
    crags: Vec<Region>,
    mapped: bool,
    highest: f64,
    digest: u64,
    fault: Fault,
}

impl Terrain {
    /// The ground where the ellipsoid's outward normal is the unit vector `up`.
    pub fn at(&self, up: Vector<Fixed>) -> Ground {
        self.at_scale(up, 0.0)
    }

    /// The same, without the detail that samples `metres` apart would miss. Equal to `at` up to half a metre.
    pub fn at_scale(&self, up: Vector<Fixed>, metres: f64) -> Ground {
        let spacing = if metres > 0.5 { metres } else { 0.0 };
        self.0.as_ref().map_or_else(Ground::default, |model| model.at(&up.0, spacing))
    }

    /// The height above the ellipsoid of the surface that published heights count from: the areoid on Mars.
    pub fn datum(&self, up: Vector<Fixed>) -> f64 {
        self.0.as_ref().map_or(0.0, |model| model.datum(&model.spot(&up.0, 0.0)))
    }

    /// The land's height above the datum as the maps have it, without detail, shores or launch sites.
    pub fn mapped(&self, up: Vector<Fixed>) -> f64 {
        self.0
            .as_ref()
            .map_or(0.0, |model| model.relief.at(&Probe { detail: 0.0, crags: 0.0, ..model.probe(&up.0, 0.0) }, None))
    }

    /// No ground or water lies higher than this.
    pub fn highest(&self) -> f64 {
        self.0.as_ref().map_or(0.0, |model| model.highest)
    }

    /// Changes whenever the heights do, so that a save can tell.
    pub fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |model| model.digest)
    }

    /// Whether masks, and not the heights, decide where the sea is.
    pub fn has_coast(&self) -> bool {
        self.0.as_ref().is_some_and(|model| model.waters.is_some())
    }

    /// Tiles are read on demand, so damage to one shows only once a query has met it, and found level ground.
    pub fn fault(&self) -> Option<&Problem> {
        self.0.as_ref()?.fault.get()
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Terrain({:016x})", self.digest())
    }
}

impl Model {
    fn at(&self, up: &Vector3<f64>, spacing: f64) -> Ground {
        let (probe, pad) = (self.probe(up, spacing), pad::levelling(&self.pads, up, self.relief.radius));
        if let Some(waters) = &self.waters {
            return waters.at(&probe, &self.relief, &pad);
        }
        let height = self.datum(&probe.spot) + self.relief.at(&probe, None);
        Ground { height: lerp(height, pad.altitude, pad.weight), water: None }
    }

    #[inline]
    fn probe(&self, up: &Vector3<f64>, spacing: f64) -> Probe {
        Probe {
            spot: self.spot(up, spacing),
            direction: self.lumpy.map_or(*up, |radii| radii.component_mul(up).normalize()),
            detail: lerp(1.0, PLAIN_DETAIL, pad::within(&self.plains, up, self.relief.radius)),
            crags: pad::within(&self.crags, up, self.relief.radius),
        }
    }

    #[inline]
    fn spot(&self, up: &Vector3<f64>, spacing: f64) -> Spot {
        if !self.mapped {
            return Spot { latitude: 0.0, longitude: 0.0, spacing };
        }
        let latitude = libm::atan(up.z / (up.x * up.x + up.y * up.y).sqrt()).to_degrees();
        Spot { latitude, longitude: libm::atan2(up.y, up.x).to_degrees(), spacing }
    }

    fn datum(&self, spot: &Spot) -> f64 {
        let Some(map) = &self.datum else { return 0.0 };
        map.at(spot).map_or(0.0, |(weight, [height, _])| weight * height.min(map.header().highest))
    }
}
