//! A body's TOML file.

use crate::air::AirFile;
use crate::{Atmosphere, Body, Ellipsoid, Oblateness, Terrain};
use serde::Deserialize;
use worldline_input::quantity::{Finite, Length};
use worldline_input::{Document, Problem, Spanned};
use worldline_orbit::BodyId;
use worldline_orbit::rotation::{IauModel, Spin};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyFile {
    title: String,
    pub naif_id: Spanned<i32>,
    gm_km3_s2: Spanned<Finite>,
    radii_km: Spanned<[Finite; 3]>,
    solid: bool,
    pub orbit: Option<Spanned<OrbitFile>>,
    /// Left out only by Earth, which has a model of its own.
    spin: Option<IauModel>,
    gravity: Option<GravityFile>,
    air: Option<Spanned<AirFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OrbitFile {
    pub parent: Spanned<String>,
    soi: Length,
    nearest: Length,
    farthest: Length,
    /// For a planet of which the ephemeris has only the system's barycentre.
    pub barycentre_naif_id: Option<i32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GravityFile {
    j2: Finite,
    radius: Length,
}

impl BodyFile {
    pub fn resolve(&self, name: &str, parent: Option<BodyId>, document: &Document) -> Result<Body, Problem> {
        let id = BodyId(*self.naif_id.get_ref());
        let mu = 1e9 * self.gm_km3_s2.get_ref().0;
        if mu <= 0.0 {
            return Err(document.problem(&self.gm_km3_s2, "the GM must be above zero"));
        }
        let shape = Ellipsoid { radii: self.radii_km.get_ref().map(|radius| 1e3 * radius.0).into() };
        if shape.radii.min() <= 0.0 {
            return Err(document.problem(&self.radii_km, "every radius must be above zero"));
        }
        let spin = match (&self.spin, id) {
            (Some(model), _) => Spin::Iau(model.clone()),
            (None, BodyId::EARTH) => Spin::Earth,
            (None, _) => return Err(Problem::in_file(&document.file, "the table [spin] is missing")),
        };
        let read_air =
            |air: &Spanned<AirFile>| Atmosphere::new(air.get_ref()).map_err(|cause| document.problem(air, cause));
        let orbit = self.orbit.as_ref().map(Spanned::get_ref);
        let body = Body {
            id,
            name: name.to_owned(),
            title: self.title.clone(),
            parent,
            mu,
            shape,
            solid: self.solid,
            soi: orbit.map_or(f64::INFINITY, |orbit| orbit.soi.0),
            orbit_range: orbit.map_or((0.0, 0.0), |orbit| (orbit.nearest.0, orbit.farthest.0)),
            spin,
            oblateness: self.gravity.as_ref().map(|gravity| Oblateness { j2: gravity.j2.0, radius: gravity.radius.0 }),
            atmosphere: self.air.as_ref().map(read_air).transpose()?,
            terrain: Terrain::default(),
        };
        let (nearest, farthest) = body.orbit_range;
        match &self.orbit {
            Some(orbit) if !(body.outer_radius() < body.soi && body.soi < nearest && nearest <= farthest) => {
                Err(document.problem(
                    orbit,
                    "`soi` must clear the surface and air, `nearest` exceed it, and `farthest` be no less",
                ))
            }
            _ => Ok(body),
        }
    }
}
