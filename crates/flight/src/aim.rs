//! Directions that follow a craft's motion.

use serde::{Deserialize, Serialize};
use worldline_orbit::{Hull, Inertial, Rotation, State, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    Prograde,
    Retrograde,
    Normal,
    Antinormal,
    #[serde(alias = "radial-out")]
    RadialOut,
    #[serde(alias = "radial-in")]
    RadialIn,
    /// Along the velocity over the ground; straight up when there is hardly any.
    #[serde(alias = "surface-prograde")]
    SurfacePrograde,
    #[serde(alias = "surface-retrograde")]
    SurfaceRetrograde,
}

impl Aim {
    /// `body_spin` is the angular velocity of the ground.
    pub fn direction(self, state: State, body_spin: Vector) -> Vector {
        let [prograde, normal, radial] = state.orbital_axes();
        let over_ground = |sign: f64| {
            let velocity = (state.velocity - body_spin.cross(state.position)) * sign;
            if velocity.norm() > 1.0 { velocity } else { state.position }.direction().unwrap_or(radial)
        };
        match self {
            Self::Prograde => prograde,
            Self::Retrograde => -prograde,
            Self::Normal => normal,
            Self::Antinormal => -normal,
            Self::RadialOut => radial,
            Self::RadialIn => -radial,
            Self::SurfacePrograde => over_ground(1.0),
            Self::SurfaceRetrograde => over_ground(-1.0),
        }
    }

    /// An attitude with the nose along [`Self::direction`] that turns smoothly along an orbit.
    pub fn attitude(self, state: State, body_spin: Vector) -> Rotation<Inertial, Hull> {
        let [prograde, normal, _] = state.orbital_axes();
        let direction = self.direction(state, body_spin);
        let belly = if matches!(self, Self::Normal | Self::Antinormal) { prograde } else { normal.cross(direction) };
        Rotation::from_x_and_z(direction, belly)
    }

    /// The angular velocity of [`Self::attitude`] in free fall about a body of parameter `mu`.
    pub fn turn_rate(self, state: State, mu: f64, body_spin: Vector) -> Vector {
        const MOMENT: f64 = 0.01;
        let radius = state.position.norm();
        let change = State { position: state.velocity, velocity: state.position * (-mu / (radius * radius * radius)) };
        let turn = self.attitude(state + change * MOMENT, body_spin) * self.attitude(state, body_spin).inverse();
        // Where the direction flips, as at the top of a vertical shot, there is no rate to follow.
        let rate = Vector::from(turn.0.scaled_axis()) / MOMENT;
        if rate.norm() < 0.1 { rate } else { Vector::ZERO }
    }
}
