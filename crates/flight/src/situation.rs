//! What a craft finds round itself at one instant.

use crate::{Ambient, Rigid};
use serde::{Deserialize, Serialize};
use worldline_craft::aero::{Flow, Load};
use worldline_craft::{Vehicle, Wind};
use worldline_orbit::{Fixed, Inertial, Instant, Orientation, Rotation, State, Vector};
use worldline_planet::{Air, Body, Ground, Place};

/// The body's turn and surface below one point. It is worked out once a tick.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Local {
    /// Above the ellipsoid.
    pub altitude: f64,
    /// The ellipsoid's normal.
    pub up: Vector,
    pub inertial_from_fixed: Rotation<Inertial, Fixed>,
    /// The angular velocity of the ground and air.
    pub body_spin: Vector,
}

impl Local {
    pub fn at(body: &Body, position: Vector, now: Instant) -> Self {
        let Orientation { inertial_from_fixed, angular_velocity } = body.spin.at(now);
        let (altitude, up) = body.shape.altitude_and_up(inertial_from_fixed.inverse() * position);
        Self { altitude, up: inertial_from_fixed * up, inertial_from_fixed, body_spin: angular_velocity }
    }

    pub fn orientation(&self) -> Orientation {
        Orientation { inertial_from_fixed: self.inertial_from_fixed, angular_velocity: self.body_spin }
    }

    /// The ground below this point.
    pub fn ground(&self, body: &Body) -> Ground {
        body.terrain.at(self.inertial_from_fixed.inverse() * self.up)
    }

    /// Velocity over the ground and through the still air.
    pub fn surface_velocity(&self, state: State) -> Vector {
        state.velocity - self.body_spin.cross(state.position)
    }

    pub(crate) fn ambient(&self, rigid: &Rigid, air: &Air) -> Ambient {
        let along = if air.density > 0.0 { self.surface_velocity(rigid.state).dot(rigid.nose()) } else { 0.0 };
        Ambient { pressure: air.pressure, head_wind: 0.5 * air.density * along * along }
    }

    pub(crate) fn flow(&self, rigid: &Rigid, vehicle: &Vehicle, air: &Air) -> Flow {
        let hull_from_inertial = rigid.attitude.inverse();
        Flow {
            centre: vehicle.mass().centre,
            velocity: hull_from_inertial * self.surface_velocity(rigid.state),
            spin: rigid.spin - hull_from_inertial * self.body_spin,
            density: air.density,
            sound_speed: air.sound_speed,
        }
    }
}

/// All that a pilot or an instrument can know.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub now: Instant,
    pub body: &'a Body,
    pub rigid: Rigid,
    pub local: Local,
    pub air: Air,
}

impl<'a> Situation<'a> {
    pub fn new(body: &'a Body, now: Instant, rigid: Rigid) -> Self {
        Self::with(body, now, rigid, Local::at(body, rigid.state.position, now))
    }

    pub fn with(body: &'a Body, now: Instant, rigid: Rigid, local: Local) -> Self {
        Self { now, body, rigid, local, air: body.air(local.altitude) }
    }

    pub fn conic(&self) -> worldline_orbit::Conic {
        worldline_orbit::Conic::new(self.body.mu, self.now, self.rigid.state)
    }

    pub fn north_pole(&self) -> Vector {
        self.local.orientation().north_pole()
    }

    pub fn surface_velocity(&self) -> Vector {
        self.local.surface_velocity(self.rigid.state)
    }

    pub fn dynamic_pressure(&self) -> f64 {
        0.5 * self.air.density * self.surface_velocity().norm_squared()
    }

    pub fn mach(&self) -> f64 {
        self.surface_velocity().norm() / self.air.sound_speed
    }

    pub fn in_air(&self) -> bool {
        self.air.density > 0.0
    }

    /// About the centre of mass.
    pub fn air_load(&self, vehicle: &Vehicle) -> Load {
        if !self.in_air() {
            return Load::default();
        }
        vehicle.air_load(&self.local.flow(&self.rigid, vehicle, &self.air))
    }

    pub fn ambient(&self) -> Ambient {
        self.local.ambient(&self.rigid, &self.air)
    }

    pub fn wind(&self, vehicle: &Vehicle) -> Wind {
        if !self.in_air() {
            return Wind::default();
        }
        let velocity = self.rigid.attitude.inverse() * self.surface_velocity();
        let Air { density, temperature, .. } = self.air;
        Wind { velocity, density, temperature, force: self.air_load(vehicle).force }
    }

    /// The ground below the centre of mass.
    pub fn ground(&self) -> Ground {
        self.local.ground(self.body)
    }

    /// Of the centre of mass.
    pub fn place(&self) -> Place {
        self.body.shape.place(self.local.inertial_from_fixed.inverse() * self.rigid.state.position)
    }

    /// The pull on `mass` here, of the body as a point.
    pub fn weight(&self, mass: f64) -> f64 {
        mass * self.body.mu / self.rigid.state.position.norm_squared()
    }
}
