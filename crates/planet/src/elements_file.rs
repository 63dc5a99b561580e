//! The `[orbit.elements]` table of a body's file.

use serde::Deserialize;
use worldline_input::quantity::{Finite, Length};
use worldline_orbit::precessing::{Perturbation, PrecessingOrbit, plane_with_pole};
use worldline_orbit::rotation::Spin;
use worldline_orbit::time::DAY;
use worldline_orbit::{Instant, Rotation};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ElementsFile {
    epoch: String,
    plane: Option<Plane>,
    /// The right ascension and declination of any other plane's north pole.
    pole_deg: Option<[Finite; 2]>,
    semi_major_axis: Length,
    eccentricity: Finite,
    inclination_deg: Finite,
    node_deg: Angle,
    periapsis_deg: Angle,
    /// With no rate, it advances by Kepler's third law.
    mean_anomaly_deg: Angle,
    #[serde(default)]
    terms: Vec<Perturbation>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum Plane {
    Ecliptic,
    Icrf,
    /// The parent's, at the epoch.
    Equator,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected degrees, or a list such as [degrees, degrees a day]")]
enum Angle {
    Constant(Finite),
    Polynomial(Vec<Finite>),
}

impl Angle {
    fn coefficients(&self) -> Vec<Finite> {
        match self {
            Self::Constant(angle) => vec![*angle],
            Self::Polynomial(coefficients) => coefficients.clone(),
        }
    }
}

impl ElementsFile {
    /// `mu` is that of the body and its parent together.
    pub fn resolve(&self, mu: f64, parent_spin: &Spin) -> Result<PrecessingOrbit, String> {
        let epoch: Instant = self.epoch.parse()?;
        let plane = match (self.plane, self.pole_deg) {
            (Some(Plane::Ecliptic), None) => Rotation::icrf_from_ecliptic(),
            (Some(Plane::Icrf), None) => Rotation::identity(),
            (Some(Plane::Equator), None) => {
                let pole = parent_spin.at(epoch).north_pole().0;
                plane_with_pole(libm::atan2(pole.y, pole.x), libm::atan2(pole.z, pole.xy().norm()))
            }
            (None, Some([ra, dec])) => plane_with_pole(ra.0.to_radians(), dec.0.to_radians()),
            _ => return Err("give either `plane` (\"ecliptic\", \"icrf\" or \"equator\") or `pole_deg`".into()),
        };
        let semi_major_axis = self.semi_major_axis.0;
        let mut mean_anomaly_deg = self.mean_anomaly_deg.coefficients();
        if mean_anomaly_deg.len() < 2 {
            mean_anomaly_deg.resize(1, Finite(0.0));
            mean_anomaly_deg.push(Finite(((mu / semi_major_axis).sqrt() / semi_major_axis * DAY).to_degrees()));
        }
        let orbit = PrecessingOrbit {
            epoch,
            plane,
            semi_major_axis,
            eccentricity: self.eccentricity.0,
            inclination: self.inclination_deg.0.to_radians(),
            node_deg: self.node_deg.coefficients(),
            periapsis_deg: self.periapsis_deg.coefficients(),
            mean_anomaly_deg,
            terms: self.terms.clone(),
        };
        if semi_major_axis <= 0.0 || orbit.eccentricity < 0.0 || orbit.greatest_eccentricity() >= 1.0 {
            return Err(
                "the orbit must be an ellipse: a semi-major axis above zero, and an eccentricity under 1".into()
            );
        }
        Ok(orbit)
    }
}
