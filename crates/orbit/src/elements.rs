//! Classical orbital elements, to and from a state.

use crate::{Rotation, State, Vector};
use libm::{atan2, sincos};
use std::f64::consts::TAU;

/// Below this, the eccentricity or the sine of the inclination is rounding error and gives no direction.
const NEGLIGIBLE: f64 = 1e-14;

/// Measured from the x axis and the xy plane of whichever axes the state is in.
///
/// An equatorial orbit has its node on the x axis, and a circular one its periapsis at the node.
///
/// ```
/// use worldline_orbit::{Elements, State};
///
/// let state = State::from_km([8000.0, 1000.0, 0.0, 2.0, -7.0, 0.0]);
/// let elements = Elements::from_state(3.986e14, state).unwrap();
/// assert_eq!(elements.inclination.to_degrees(), 180.0);
/// assert!((elements.state(3.986e14).position - state.position).norm() < 1e-6);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Elements {
    /// The radius of periapsis, which unlike the semi-major axis is finite for a parabola.
    pub periapsis: f64,
    pub eccentricity: f64,
    pub inclination: f64,
    pub ascending_node: f64,
    pub argument_of_periapsis: f64,
    pub true_anomaly: f64,
}

impl Elements {
    /// The angles are in the order of the fields. `None` unless they give a point on a conic.
    pub fn new(periapsis: f64, eccentricity: f64, angles: [f64; 4]) -> Option<Self> {
        let [inclination, ascending_node, argument_of_periapsis, true_anomaly] = angles;
        let elements =
            Self { periapsis, eccentricity, inclination, ascending_node, argument_of_periapsis, true_anomaly };
        (periapsis > 0.0 && eccentricity >= 0.0 && eccentricity * libm::cos(true_anomaly) > -1.0).then_some(elements)
    }

    /// `None` for a path straight up or down, which lies in no one plane.
    pub fn from_state(mu: f64, state: State) -> Option<Self> {
        let State { position, velocity } = state;
        let momentum = position.cross(velocity);
        let (normal, radius) = (momentum.direction()?, position.norm());
        let semi_latus_rectum = momentum.norm_squared() / mu;
        let e_cosine = semi_latus_rectum / radius - 1.0;
        let e_sine = position.dot(velocity) * momentum.norm() / (mu * radius);
        let eccentricity = libm::hypot(e_cosine, e_sine);

        let node = Vector::Z.cross(normal);
        let node = if node.norm() > NEGLIGIBLE { node } else { Vector::X };
        let latitude_argument = atan2(position.dot(normal.cross(node)), position.dot(node));
        let true_anomaly = if eccentricity > NEGLIGIBLE { atan2(e_sine, e_cosine) } else { latitude_argument };
        let within_a_turn = |angle: f64| (angle + 2.0 * TAU) % TAU;
        Some(Self {
            periapsis: semi_latus_rectum / (1.0 + eccentricity),
            eccentricity,
            inclination: normal.angle_to(Vector::Z),
            ascending_node: within_a_turn(atan2(node.0.y, node.0.x)),
            argument_of_periapsis: within_a_turn(latitude_argument - true_anomaly),
            true_anomaly: within_a_turn(true_anomaly),
        })
    }

    pub fn state(&self, mu: f64) -> State {
        let (e, (sine, cosine)) = (self.eccentricity, sincos(self.true_anomaly));
        let semi_latus_rectum = self.periapsis * (1.0 + e);
        let in_plane = State {
            position: Vector::new(cosine, sine, 0.0) * (semi_latus_rectum / (1.0 + e * cosine)),
            velocity: Vector::new(-sine, e + cosine, 0.0) * (mu / semi_latus_rectum).sqrt(),
        };
        Rotation::by(Vector::Z * self.ascending_node)
            * Rotation::by(Vector::X * self.inclination)
            * Rotation::by(Vector::Z * self.argument_of_periapsis)
            * in_plane
    }

    /// Negative for a hyperbola and infinite for a parabola.
    pub fn semi_major_axis(&self) -> f64 {
        self.periapsis / (1.0 - self.eccentricity)
    }
}
