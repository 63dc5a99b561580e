//! How bodies spin: the IAU's models, and a real one for Earth.

use crate::time::{DAY, JULIAN_CENTURY};
use crate::{Instant, Orientation, Vector, earth_rotation};
use libm::sincos;
use nalgebra::{UnitQuaternion, Vector3};
use serde::Deserialize;
use worldline_input::quantity::Finite;

#[derive(Debug, Clone)]
pub enum Spin {
    Earth,
    Iau(IauModel),
}

impl Spin {
    pub fn at(&self, instant: Instant) -> Orientation {
        match self {
            Self::Earth => earth_rotation::orientation(instant),
            Self::Iau(model) => model.at(instant),
        }
    }
}

/// The form used by the IAU Working Group on Cartographic Coordinates and by SPICE's PCK files.
/// Each list holds a polynomial's coefficients, the constant first.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IauModel {
    /// In Julian centuries from J2000.
    pub pole_ra_deg: Vec<Finite>,
    /// In Julian centuries from J2000.
    pub pole_dec_deg: Vec<Finite>,
    /// In days from J2000.
    pub meridian_deg: Vec<Finite>,
    #[serde(default)]
    pub terms: Vec<PeriodicTerm>,
}

/// Adds `ra_deg` sin θ, `dec_deg` cos θ and `meridian_deg` sin θ.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct PeriodicTerm {
    /// θ, in Julian centuries from J2000.
    pub angle_deg: Vec<Finite>,
    pub ra_deg: Finite,
    pub dec_deg: Finite,
    pub meridian_deg: Finite,
}

/// An angle in radians and its rate, from a polynomial in degrees over time in units of `unit` seconds.
pub(crate) fn polynomial(coefficients: &[Finite], seconds: f64, unit: f64) -> (f64, f64) {
    let t = seconds / unit;
    let (value, slope) =
        coefficients.iter().rev().fold((0.0, 0.0), |(value, slope), c| (value * t + c.0, slope * t + value));
    ((value % 360.0).to_radians(), slope.to_radians() / unit)
}

impl IauModel {
    pub fn at(&self, instant: Instant) -> Orientation {
        let seconds = instant.tdb_seconds();
        let (mut ra, mut ra_rate) = polynomial(&self.pole_ra_deg, seconds, JULIAN_CENTURY);
        let (mut dec, mut dec_rate) = polynomial(&self.pole_dec_deg, seconds, JULIAN_CENTURY);
        let (mut meridian, mut meridian_rate) = polynomial(&self.meridian_deg, seconds, DAY);
        for term in &self.terms {
            let (angle, rate) = polynomial(&term.angle_deg, seconds, JULIAN_CENTURY);
            let (sine, cosine) = sincos(angle);
            let [a, d, w] = [term.ra_deg, term.dec_deg, term.meridian_deg].map(|size| size.0.to_radians());
            (ra, ra_rate) = (ra + a * sine, ra_rate + a * cosine * rate);
            (dec, dec_rate) = (dec + d * cosine, dec_rate - d * sine * rate);
            (meridian, meridian_rate) = (meridian + w * sine, meridian_rate + w * cosine * rate);
        }
        let quarter = std::f64::consts::FRAC_PI_2;
        let to_node = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), ra + quarter);
        let to_equator = to_node * UnitQuaternion::from_axis_angle(&Vector3::x_axis(), quarter - dec);
        let turn =
            Vector3::z() * ra_rate - to_node * Vector3::x() * dec_rate + to_equator * Vector3::z() * meridian_rate;
        Orientation {
            inertial_from_fixed: (to_equator * UnitQuaternion::from_axis_angle(&Vector3::z_axis(), meridian)).into(),
            angular_velocity: Vector::from(turn),
        }
    }
}
