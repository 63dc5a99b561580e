//! The motion of one rigid body.

use serde::{Deserialize, Serialize};
use worldline_craft::{Departure, MassProperties};
use worldline_orbit::{Hull, Inertial, Rotation, State, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rigid {
    /// Of the centre of mass, about the body whose sphere of influence it is in.
    pub state: State,
    pub attitude: Rotation<Inertial, Hull>,
    /// Relative to the stars.
    pub spin: Vector<Hull>,
}

impl Rigid {
    pub fn nose(&self) -> Vector {
        self.attitude * Vector::X
    }

    /// The same motion, described at a point `shift` away from the present one.
    pub fn shifted(&self, shift: Vector<Hull>) -> Self {
        let offset = State { position: self.attitude * shift, velocity: self.attitude * self.spin.cross(shift) };
        Self { state: self.state + offset, ..*self }
    }

    pub fn is_finite(&self) -> bool {
        self.state.is_finite() && self.spin.is_finite() && self.nose().is_finite()
    }

    /// The motions of what is kept and of each piece after a stage has pushed them apart. `whole` is
    /// the centre of mass that this motion describes. Momentum and angular momentum are conserved.
    pub fn separate(&self, whole: Vector<Hull>, kept: &MassProperties, departures: &[Departure]) -> (Self, Vec<Self>) {
        let mut remaining = self.shifted(kept.centre - whole);
        let leave = |departure: &Departure| {
            let (mass, &Departure { axes, push, at, .. }) = (departure.vehicle.mass(), departure);
            let (own, there) = (axes.inverse(), self.shifted(axes * mass.centre - whole));
            let mut piece = Self { attitude: there.attitude * axes, spin: own * there.spin, ..there };
            let impulse = push * (mass.mass * kept.mass / (mass.mass + kept.mass));
            piece.strike(mass, own * impulse, own * at);
            remaining.strike(kept, -impulse, departure.at);
            piece
        };
        let pieces = departures.iter().map(leave).collect();
        (remaining, pieces)
    }

    /// The motion of two bodies latched into one, which keeps this one's attitude. Momentum and angular
    /// momentum are conserved.
    pub fn latched(&self, own: &MassProperties, other: (&Self, &MassProperties), whole: &MassProperties) -> Self {
        let (apart, share) = (other.0.state - self.state, other.1.mass / whole.mass);
        let own_spin = |(rigid, mass): (&Self, &MassProperties)| rigid.attitude * mass.angular_momentum(rigid.spin);
        let momentum =
            own_spin((self, own)) + own_spin(other) + apart.position.cross(apart.velocity) * (own.mass * share);
        let spin = whole.inverse_inertia() * (self.attitude.inverse() * momentum).0;
        Self { state: self.state + apart * share, attitude: self.attitude, spin: spin.into() }
    }

    fn strike(&mut self, mass: &MassProperties, impulse: Vector<Hull>, at: Vector<Hull>) {
        self.state.velocity += self.attitude * impulse / mass.mass;
        self.spin += (mass.inverse_inertia() * (at - mass.centre).cross(impulse).0).into();
    }
}
