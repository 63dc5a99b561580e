//! Launch sites and their runways.

use crate::{Ellipsoid, Place, System};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;
use worldline_input::quantity::{Angle, Length};
use worldline_input::{Document, Files, Problem, Problems, Spanned};
use worldline_orbit::{BodyId, Fixed, Vector};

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
    #[serde(default)]
    pub runway: Option<Runway>,
}

/// It can be landed on from either end.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Runway {
    /// The ground is level at its altitude, which is the site's.
    pub middle: Place,
    /// Clockwise from north.
    pub heading: f64,
    pub length: f64,
    pub width: f64,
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
    runway: Option<Spanned<RunwayFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RunwayFile {
    latitude: Angle,
    longitude: Angle,
    heading: Angle,
    length: Length,
    width: Length,
}

impl Runway {
    /// The middles of its two ends. From the first, the runway leads along `heading`.
    pub fn ends(&self, shape: &Ellipsoid) -> [Vector<Fixed>; 2] {
        let (east, north) = libm::sincos(self.heading);
        let half = (self.middle.north() * north + self.middle.east() * east) * (0.5 * self.length);
        let on_the_ground = |way| {
            shape.position(Place { altitude: self.middle.altitude, ..shape.place(shape.position(self.middle) + way) })
        };
        [-half, half].map(on_the_ground)
    }
}

impl Site {
    pub(crate) fn set_altitude(&mut self, altitude: f64) {
        self.place.altitude = altitude;
        self.runway.iter_mut().for_each(|runway| runway.middle.altitude = altitude);
    }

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
        let runway = self.runway.map(|file| {
            let RunwayFile { latitude, longitude, heading, length, width } = file.get_ref();
            if latitude.0.abs() > FRAC_PI_2 || !(100.0..=20e3).contains(&length.0) || !(5.0..=200.0).contains(&width.0)
            {
                let rule =
                    "a runway is 100 m to 20 km long and 5 m to 200 m wide, at a latitude from −90 deg to 90 deg";
                return Err(document.problem(&file, rule));
            }
            let middle = Place { latitude: latitude.0, longitude: longitude.0, altitude };
            Ok(Runway { middle, heading: heading.0, length: length.0, width: width.0 })
        });
        Ok(Site { title: self.title, body: body.id, place, departure: self.departure, runway: runway.transpose()? })
    }
}
