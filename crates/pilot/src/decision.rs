//! What a pilot is told, and what it answers.

use worldline_craft::Vehicle;
use worldline_flight::{Controls, Situation, Steady};
use worldline_orbit::{Conic, Instant};

pub struct Sense<'a> {
    pub situation: &'a Situation<'a>,
    pub vehicle: &'a Vehicle,
    /// Whether the craft is at rest on the surface.
    pub grounded: bool,
    /// What the engines have given since the pilot was last asked.
    pub delta_v_gained: f64,
    pub outlook: &'a dyn Outlook,
}

/// Where the craft would go if it only coasted, under the simulation's own gravity.
pub trait Outlook {
    /// The conic that it would be on then, with that instant as its epoch.
    fn conic_at(&self, instant: Instant) -> Conic;

    /// When it would really be highest, or lowest, given the present conic's estimate.
    fn apsis_near(&self, estimate: Instant, highest: bool) -> Instant;
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Decision {
    pub controls: Controls,
    /// Fire the next stage, then ask again.
    pub stage: bool,
    /// If the pilot has no need to be asked each tick, how the craft should turn meanwhile.
    pub steady: Option<Steady>,
    /// When to ask again at the latest.
    pub wake: Option<Instant>,
}

/// News for the flight log.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    ReachedOrbit,
    Failed(String),
}

/// How a task stands after one look.
pub(crate) enum Progress {
    Doing(Decision),
    /// Nothing to do until then.
    Waiting(Instant),
    Done,
}

/// A task's progress, or the reason that it cannot succeed.
pub(crate) type Outcome = Result<Progress, String>;

impl Decision {
    pub(crate) const STAGE: Progress = Progress::Doing(Self {
        controls: Controls { throttle: 0.0, steer: worldline_orbit::Vector::ZERO, cut_off_after: None },
        stage: true,
        steady: None,
        wake: None,
    });

    pub(crate) fn flying(controls: Controls) -> Self {
        Self { controls, ..Self::default() }
    }
}

impl Sense<'_> {
    /// Whether a task that wants thrust should stage first.
    pub(crate) fn stage_is_due(&self) -> bool {
        // By then the air heats a bare payload about as much as sunlight does.
        let thin = self.situation.dynamic_pressure() * self.situation.surface_velocity().norm() < 1500.0;
        self.vehicle.stage_is_due(!self.grounded && thin && self.situation.air.pressure < 1.0)
    }
}

pub(crate) fn out_of_propellant(short: f64) -> String {
    format!("out of propellant, {short:.*} m/s short", usize::from(short < 10.0))
}
