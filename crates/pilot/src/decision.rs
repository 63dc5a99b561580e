//! What a pilot is told, and what it answers.

use crate::Marks;
use worldline_craft::{Operation, Vehicle};
use worldline_flight::{Controls, Situation, Space, Steady};
use worldline_orbit::{Conic, Instant, Vector};

pub struct Sense<'a> {
    pub situation: &'a Situation<'a>,
    pub vehicle: &'a Vehicle,
    /// Whether the craft is at rest on the surface.
    pub grounded: bool,
    /// Whether it has touched down or splashed down and not left again, even if it is still moving.
    pub landed: bool,
    /// What the engines have given since the pilot was last asked.
    pub delta_v_gained: f64,
    pub outlook: &'a dyn Outlook,
    pub space: Space<'a>,
    pub fleet: &'a dyn Fleet,
}

/// Other craft. Only one that the plan names may be asked for by name, since any other may be on another thread.
pub trait Fleet {
    /// Fails, with the reason, if it is destroyed or is not yet a craft of its own.
    fn find(&self, name: &str) -> Result<Other<'_>, String>;

    /// `None` if it has had no flight of its own yet.
    fn marks(&self, name: &str) -> Option<&Marks>;

    /// Whatever is within a kilometre, named or not. So near, it always runs on the same thread.
    fn near(&self, situation: &Situation) -> Vec<Other<'_>>;
}

/// Another craft, on this tick.
pub struct Other<'a> {
    pub situation: Situation<'a>,
    pub vehicle: &'a Vehicle,
    pub grounded: bool,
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
    /// Asks for this to be done at once, and then to be asked again. If it cannot be, the step fails.
    Operate(Operation),
    ReachedOrbit,
    /// An autopilot has solved its problem, and says how.
    Planned(String),
    StepDone {
        index: usize,
        name: Option<String>,
        action: String,
    },
    /// The plan goes on, as the step said that it should.
    StepFailed {
        index: usize,
        reason: String,
    },
    /// The plan has ended.
    Failed(String),
    /// The flight of this name has failed before the event that the plan waits for.
    Held(String),
}

/// How a task stands after one look.
pub(crate) enum Progress {
    Doing(Decision),
    /// Nothing to do until then.
    Waiting(Instant),
    /// Nothing to do until something happens to the craft.
    Idle,
    Done,
}

/// A task's progress, or the reason that it cannot succeed.
pub(crate) type Outcome = Result<Progress, String>;

impl Decision {
    pub(crate) const STAGE: Progress = Progress::Doing(Self {
        controls: Controls { throttle: 0.0, steer: Vector::ZERO, translate: Vector::ZERO, cut_off_after: None },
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

pub fn out_of_propellant(short: f64) -> String {
    format!("out of propellant, {short:.*} m/s short", usize::from(short < 10.0))
}
