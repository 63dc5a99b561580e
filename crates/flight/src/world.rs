//! The axes in which one tick of contact is solved, and how finely.

use crate::{Rigid, TICK, TICK_SECONDS};
use serde::{Deserialize, Serialize};
use worldline_orbit::{Fixed, Hull, Inertial, Instant, Orientation, Rotation, State, Vector};
use worldline_planet::Body;

/// How many passes the contact solvers make. More keep tall stacks and heavy loads steadier.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Solver {
    Fast,
    #[default]
    Standard,
    Fine,
}

impl Solver {
    pub const ALL: [Self; 3] = [Self::Fast, Self::Standard, Self::Fine];

    pub(crate) fn passes(self) -> usize {
        match self {
            Self::Fast => 6,
            Self::Standard => 16,
            Self::Fine => 48,
        }
    }
}

/// The axes of one physics world: the body's own on the ground, and inertial ones in space.
#[derive(Debug, Clone, Copy)]
pub(crate) struct World;

/// A world's origin and axes at one instant.
pub(crate) struct Frame {
    origin: State,
    inertial_from_world: Rotation<Inertial, World>,
    spin: Vector,
}

/// A body's motion within a world.
pub(crate) struct Motion {
    pub state: State<World>,
    pub attitude: Rotation<World, Hull>,
    pub spin: Vector<World>,
}

impl Frame {
    /// Fixed to the ground at `origin`, at the start and the end of the tick.
    pub fn on_ground(body: &Body, start: Instant, orientation: &Orientation, origin: Vector<Fixed>) -> [Self; 2] {
        [*orientation, body.spin.at(start + TICK)].map(|orientation| Self {
            origin: orientation.to_inertial(State { position: origin, velocity: Vector::ZERO }),
            inertial_from_world: orientation.inertial_from_fixed.0.into(),
            spin: orientation.angular_velocity,
        })
    }

    /// Following a state in position and velocity, at the start and the end of the tick.
    pub fn drifting(State { position, velocity }: State) -> [Self; 2] {
        [0.0, TICK_SECONDS].map(|seconds| Self {
            origin: State { position: position + velocity * seconds, velocity },
            inertial_from_world: Rotation::identity(),
            spin: Vector::ZERO,
        })
    }

    pub fn enter(&self, rigid: &Rigid) -> Motion {
        let (turn, State { position, velocity }) = (self.inertial_from_world.inverse(), rigid.state - self.origin);
        Motion {
            state: State { position: turn * position, velocity: turn * (velocity - self.spin.cross(position)) },
            attitude: turn * rigid.attitude,
            spin: turn * (rigid.attitude * rigid.spin - self.spin),
        }
    }

    pub fn leave(&self, motion: &Motion) -> Rigid {
        let turn = self.inertial_from_world;
        let (position, attitude) = (turn * motion.state.position, turn * motion.attitude);
        let state =
            self.origin + State { position, velocity: turn * motion.state.velocity + self.spin.cross(position) };
        Rigid { state, attitude, spin: attitude.inverse() * (turn * motion.spin + self.spin) }
    }
}
