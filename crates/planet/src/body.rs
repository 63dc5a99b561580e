//! One body: a star, a planet or a moon.

use crate::{Air, Atmosphere, Ellipsoid, GravityField, Place, Terrain};
use std::sync::Arc;
use worldline_orbit::precessing::PrecessingOrbit;
use worldline_orbit::rotation::Spin;
use worldline_orbit::{BodyId, Instant, Vector};

#[derive(Debug, Clone)]
pub struct Body {
    pub id: BodyId,
    /// As files and commands spell it: `earth`.
    pub name: String,
    /// As a sentence spells it: `Earth`, `the Moon`.
    pub title: String,
    pub parent: Option<BodyId>,
    /// Of the body alone, without its moons.
    pub mu: f64,
    pub shape: Ellipsoid,
    /// Whether there is ground to land on.
    pub solid: bool,
    /// The radius of its sphere of influence; infinite for the Sun.
    pub soi: f64,
    /// Bounds on its distance from its parent, over the whole ephemeris.
    pub orbit_range: (f64, f64),
    /// Its orbit about its parent, wherever no kernel has it.
    pub elements: Option<Arc<PrecessingOrbit>>,
    /// For a planet of which the ephemeris has only the system's barycentre.
    pub barycentre: Option<Barycentre>,
    pub spin: Spin,
    /// Without it the body pulls as a point, whatever its field.
    pub oblateness: Option<Oblateness>,
    pub field: Option<Arc<GravityField>>,
    pub atmosphere: Option<Atmosphere>,
    pub terrain: Terrain,
}

/// The unnormalised J₂ and its reference radius.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Oblateness {
    pub j2: f64,
    pub radius: f64,
}

impl Oblateness {
    /// J₂ R², which is all that the pull depends on.
    pub fn bulge(self) -> f64 {
        self.j2 * self.radius * self.radius
    }
}

/// A planet and all its moons, taken as one mass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Barycentre {
    pub id: BodyId,
    pub mu: f64,
}

impl Body {
    /// What the ephemeris must place for this body: itself, and its barycentre if it has one.
    pub(crate) fn ephemeris_ids(&self) -> impl Iterator<Item = BodyId> {
        [self.id].into_iter().chain(self.barycentre.map(|barycentre| barycentre.id))
    }

    /// The top of the air, or zero where there is none.
    pub fn air_top(&self) -> f64 {
        self.atmosphere.as_ref().map_or(0.0, |atmosphere| atmosphere.top)
    }

    /// The air that a flying craft meets.
    pub fn air(&self, altitude: f64) -> Air {
        match &self.atmosphere {
            Some(atmosphere) if altitude < atmosphere.top => atmosphere.at(altitude),
            _ => Air::VACUUM,
        }
    }

    /// The radius of a sphere that holds all of the body's air and ground.
    pub fn outer_radius(&self) -> f64 {
        self.shape.radii.max() + self.air_top().max(self.terrain.highest())
    }

    /// Precise gravity has drag within this radius, which is 25 times as far up as the top of the air.
    pub fn thin_air_radius(&self) -> f64 {
        self.atmosphere.as_ref().map_or(0.0, |atmosphere| self.shape.radii.max() + 25.0 * atmosphere.top)
    }

    pub fn place(&self, position: Vector, instant: Instant) -> Place {
        self.shape.place(self.spin.at(instant).inertial_from_fixed.inverse() * position)
    }
}
