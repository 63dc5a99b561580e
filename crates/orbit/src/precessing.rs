//! An ellipse that precesses and librates: the orbit of a body that no ephemeris file gives.
//!
//! It is evaluated in equinoctial elements (Broucke and Cefola 1972), which no circular or
//! equatorial orbit makes singular. The velocity is the exact derivative of the position.

use crate::anomaly::eccentric_anomaly;
use crate::rotation::polynomial;
use crate::time::DAY;
use crate::{Inertial, Instant, Rotation, State, Vector};
use libm::sincos;
use nalgebra::{Quaternion, UnitQuaternion, Vector2};
use serde::Deserialize;
use std::f64::consts::FRAC_PI_2;
use worldline_input::quantity::Finite;

/// Each list holds a polynomial's coefficients in days from the epoch, the constant first.
#[derive(Debug, Clone)]
pub struct PrecessingOrbit {
    pub epoch: Instant,
    /// From the axes of the reference plane. See [`plane_with_pole`].
    pub plane: Rotation<Inertial, Inertial>,
    pub semi_major_axis: f64,
    pub eccentricity: f64,
    pub inclination: f64,
    pub node_deg: Vec<Finite>,
    /// Measured from the node.
    pub periapsis_deg: Vec<Finite>,
    pub mean_anomaly_deg: Vec<Finite>,
    pub terms: Vec<Perturbation>,
}

/// Adds `longitude_deg` sin θ to the mean longitude, an eccentricity whose periapsis lies at
/// longitude θ, and a small inclination whose node does.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Perturbation {
    /// θ.
    pub angle_deg: Vec<Finite>,
    pub longitude_deg: Finite,
    pub eccentricity: Finite,
    pub inclination_deg: Finite,
}

/// The plane with this north pole, whose x axis is its ascending node on the ICRF equator.
pub fn plane_with_pole(right_ascension: f64, declination: f64) -> Rotation<Inertial, Inertial> {
    Rotation::by(Vector::Z * (right_ascension + FRAC_PI_2)) * Rotation::by(Vector::X * (FRAC_PI_2 - declination))
}

/// A sum of vectors that turn in a plane, and its rate.
#[derive(Default)]
struct Turning {
    value: Vector2<f64>,
    rate: Vector2<f64>,
}

impl Turning {
    fn add(&mut self, length: f64, (sine, cosine): (f64, f64), rate: f64) {
        self.value += Vector2::new(cosine, sine) * length;
        self.rate += Vector2::new(-sine, cosine) * (length * rate);
    }
}

impl PrecessingOrbit {
    /// The eccentricity never exceeds this, which must be under one.
    pub fn greatest_eccentricity(&self) -> f64 {
        self.eccentricity.abs() + self.terms.iter().map(|term| term.eccentricity.0.abs()).sum::<f64>()
    }

    /// The least and greatest distances that the orbit can ever have.
    pub fn range(&self) -> (f64, f64) {
        let swing = self.semi_major_axis * self.greatest_eccentricity();
        (self.semi_major_axis - swing, self.semi_major_axis + swing)
    }

    pub fn at(&self, instant: Instant) -> State {
        let seconds = instant.seconds_since(self.epoch);
        let angle = |coefficients: &[Finite]| polynomial(coefficients, seconds, DAY);
        let [node, periapsis, anomaly] =
            [&self.node_deg, &self.periapsis_deg, &self.mean_anomaly_deg].map(|c| angle(c));
        let apse = (node.0 + periapsis.0, node.1 + periapsis.1);
        let (mut longitude, mut longitude_rate) = (apse.0 + anomaly.0, apse.1 + anomaly.1);

        let (half_sine, half_cosine) = sincos(0.5 * self.inclination);
        let (mut eccentricity, mut tilt) = (Turning::default(), Turning::default());
        eccentricity.add(self.eccentricity, sincos(apse.0), apse.1);
        tilt.add(half_sine, sincos(node.0), node.1);
        for term in &self.terms {
            let (theta, rate) = angle(&term.angle_deg);
            let (phase, swing) = (sincos(theta), term.longitude_deg.0.to_radians());
            (longitude, longitude_rate) = (longitude + swing * phase.0, longitude_rate + swing * phase.1 * rate);
            eccentricity.add(term.eccentricity.0, phase, rate);
            tilt.add(0.5 * term.inclination_deg.0.to_radians(), phase, rate);
        }

        let turn = Quaternion::new(half_cosine, tilt.value.x, tilt.value.y, 0.0);
        let turning = Quaternion::new(0.0, tilt.rate.x, tilt.rate.y, 0.0) * turn.conjugate();
        let angular_velocity = Vector::from(turning.imag() * (2.0 / turn.norm_squared()));
        let flat = on_unit_ellipse(&eccentricity, longitude, longitude_rate) * self.semi_major_axis;
        let State { position, velocity } = Rotation::<Inertial, _>::from(UnitQuaternion::new_normalize(turn)) * flat;
        self.plane * State { position, velocity: velocity + angular_velocity.cross(position) }
    }
}

/// The place at a mean longitude, on an ellipse in the xy plane with a semi-major axis of one.
fn on_unit_ellipse(eccentricity: &Turning, longitude: f64, longitude_rate: f64) -> State {
    let Turning { value: e, rate: e_rate } = eccentricity;
    // Kepler's equation is F = λ + S, with S = e sin E.
    let mean_anomaly = longitude - libm::atan2(e.y, e.x);
    let s = eccentric_anomaly(mean_anomaly, e.norm()) - mean_anomaly;
    let (sine, cosine) = sincos(longitude + s);
    let toward = Vector2::new(cosine, sine);
    let f_rate = (longitude_rate + e_rate.perp(&toward)) / (1.0 - e.dot(&toward));
    let root = (1.0 - e.norm_squared()).sqrt();
    let beta = 1.0 / (1.0 + root);
    let beta_rate = beta * beta * e.dot(e_rate) / root;
    let ahead = |v: &Vector2<f64>| Vector2::new(-v.y, v.x);
    let position = toward - e - ahead(e) * (beta * s);
    let velocity = ahead(&toward) * f_rate
        - e_rate
        - ahead(e_rate) * (beta * s)
        - ahead(e) * (beta_rate * s + beta * (f_rate - longitude_rate));
    State { position: position.push(0.0).into(), velocity: velocity.push(0.0).into() }
}
