//! A propagation that is read at rising instants, or at falling ones, and changes its centre as it goes.

use crate::ForceModel;
use crate::forces::ThirdBodies;
use worldline_orbit::integrator::Step;
use worldline_orbit::{BodyId, Instant, State};

/// No ground lies below this share of a body's least radius.
const UNDERGROUND: f64 = 0.98;

/// The forces on one craft, and the centre about which its states are given and wanted.
#[derive(Clone, Copy)]
pub struct Dynamics<'a> {
    pub model: &'a ForceModel<'a>,
    pub drag_area_per_mass: f64,
    pub center: BodyId,
}

pub struct Coast<'a> {
    dynamics: Dynamics<'a>,
    /// The centre of the integration, and the instant and state at which the next step starts.
    home: BodyId,
    next: (Instant, State),
    step: Option<Step>,
    backwards: bool,
    /// Why the path ended, if it has. It then stays at its last state.
    pub stopped: Option<String>,
}

impl<'a> Dynamics<'a> {
    /// The body about which to integrate. It is the nearest one, unless the user chose which bodies pull.
    pub fn home(&self, center: BodyId, instant: Instant, state: State) -> (BodyId, State) {
        let system = self.model.system;
        let stays = self.model.third_bodies != ThirdBodies::All && system.get(center).is_some();
        if stays { (center, state) } else { system.recentre(center, instant, state).unwrap_or((center, state)) }
    }

    pub fn coast(self, instant: Instant, state: State) -> Coast<'a> {
        let (home, state) = self.home(self.center, instant, state);
        Coast { dynamics: self, home, next: (instant, state), step: None, backwards: false, stopped: None }
    }

    pub fn coast_back(self, instant: Instant, state: State) -> Coast<'a> {
        Coast { backwards: true, ..self.coast(instant, state) }
    }
}

impl Coast<'_> {
    /// The ephemeris must place the centre at `instant`.
    pub fn state(&mut self, instant: Instant) -> State {
        while self.next.0 != instant && (self.next.0 < instant) != self.backwards && self.stopped.is_none() {
            self.advance();
        }
        let step = self.step.as_ref().filter(|step| step.covers(instant));
        let Dynamics { model, center, .. } = self.dynamics;
        step.map_or(self.next.1, |step| step.at(instant)) + model.system.state(self.home, center, instant)
    }

    fn advance(&mut self) {
        let (Dynamics { model, drag_area_per_mass, .. }, instant) = (self.dynamics, self.next.0);
        let (home, state) = self.dynamics.home(self.home, instant, self.next.1);
        if let Some(body) = model.system.get(home).filter(|b| state.position.norm() < UNDERGROUND * b.shape.radii.min())
        {
            self.stopped = Some(format!("the propagation is inside {} at {instant}, and stops there", body.title));
            return;
        }
        let forces = model.about(home, drag_area_per_mass);
        let step = match self.step.as_ref().filter(|_| home == self.home) {
            Some(step) => step.next(&forces),
            None if self.backwards => Step::first_backwards(&forces, instant, state),
            None => Step::first(&forces, instant, state),
        };
        match step {
            Ok(step) => (self.home, self.next, self.step) = (home, (step.end, step.last), Some(step)),
            Err(error) => self.stopped = Some(error.to_string()),
        }
    }
}
