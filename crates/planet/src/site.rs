//! Launch sites.

use crate::{Place, System};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;
use worldline_input::quantity::{Angle, Length};
use worldline_input::{Document, Files, Problem, Problems, Spanned};
use worldline_orbit::BodyId;

/// Which of the two azimuths that reach an inclination a launch takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Departure {
    #[default]
    North,
    South,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub title: String,
    pub body: BodyId,
    pub place: Place,
    pub departure: Departure,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteFile {
    title: String,
    body: Spanned<String>,
    latitude: Spanned<Angle>,
    longitude: Angle,
    altitude: Option<Spanned<Length>>,
    #[serde(default)]
    departure: Departure,
}

impl Site {
    /// The sites in every TOML file directly under `data/` whose name starts with `sites`, by name.
    /// An altitude that is not given is NaN until the terrain is attached.
    pub(crate) fn load_all(files: &dyn Files, system: &System) -> Result<BTreeMap<String, Self>, Problems> {
        let (mut sites, mut problems) = (BTreeMap::new(), Problems::default());
        for (_, path) in files.toml_files("data").into_iter().filter(|(name, _)| name.starts_with("sites")) {
            let document = files.document(&path)?;
            for (name, file) in document.parse::<BTreeMap<String, SiteFile>>()? {
                sites.extend(problems.keep(file.resolve(system, &document)).map(|site| (name, site)));
            }
        }
        problems.or(sites)
    }
}

impl SiteFile {
    fn resolve(self, system: &System, document: &Document) -> Result<Site, Problem> {
        let body = system.find(self.body.get_ref()).map_err(|cause| document.problem(&self.body, cause))?;
        if !body.solid {
            return Err(document.problem(&self.body, format!("{} has no ground to build on", body.title)));
        }
        let latitude = self.latitude.get_ref().0;
        if latitude.abs() > FRAC_PI_2 {
            return Err(document.problem(&self.latitude, "a latitude lies between −90 deg and 90 deg"));
        }
        let limit = (0.2 * body.shape.radii.min()).min(30e3);
        if let Some(altitude) = self.altitude.as_ref().filter(|altitude| altitude.get_ref().0.abs() > limit) {
            return Err(
                document.problem(altitude, format!("ground on {} lies within {limit:.0} m of zero", body.title))
            );
        }
        let altitude = self.altitude.map_or(f64::NAN, |altitude| altitude.get_ref().0);
        let place = Place { latitude, longitude: self.longitude.0, altitude };
        Ok(Site { title: self.title, body: body.id, place, departure: self.departure })
    }
}
