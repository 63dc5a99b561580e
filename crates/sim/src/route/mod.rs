//! Where a craft will go by its plan: what the map draws. Nothing here writes to the live state.
//!
//! A [sketch](Simulation::sketch) treats the craft as a point mass on conics, and is quick enough to follow a
//! dragged burn. A [`Rehearsal`] lets the real pilot fly a copy, and so knows every kind of step.

mod rehearsal;
mod sketch;

use crate::{Craft, Event, PatchEnd, Simulation};
pub use rehearsal::Rehearsal;
use std::sync::Arc;
use worldline_craft::Vehicle;
use worldline_flight::Rigid;
use worldline_orbit::interpolate::hermite;
use worldline_orbit::{BodyId, Conic, Instant, State};
use worldline_planet::{Body, Place};

#[derive(Debug, Clone, Default)]
pub struct Route {
    /// In order of time. After the plan's last step they go on as the craft would coast.
    pub stretches: Vec<Stretch>,
    /// The place in the whole plan of the first of `steps`.
    pub first_step: usize,
    /// As many of the steps to come as could be followed.
    pub steps: Vec<Foreseen>,
    /// Whether that is as far as the plan will get.
    pub is_whole: bool,
    /// What a rehearsal logged of this craft.
    pub events: Vec<Event>,
    /// By place in the plan, in order.
    waypoints: Vec<(usize, Waypoint)>,
}

/// A part of a route that lies about one body, and is either coasted or flown.
#[derive(Debug, Clone, PartialEq)]
pub struct Stretch {
    pub center: BodyId,
    pub from: Instant,
    pub until: Instant,
    pub track: Track,
    /// `None` where another stretch takes over about the same body, or the craft comes to rest.
    pub end: Option<PatchEnd>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Track {
    Coast(Conic),
    /// Under thrust, in air or near the ground. There is at least one sample.
    Flown {
        samples: Vec<(Instant, State)>,
        powered: bool,
    },
}

/// How one step of a plan will go.
#[derive(Debug, Clone, PartialEq)]
pub struct Foreseen {
    pub center: BodyId,
    /// The unburnt orbit. Its epoch is the step's time.
    pub orbit: Conic,
    /// When the engines first light, or else the same as `ends`.
    pub ignition: Instant,
    pub ends: Instant,
    pub delta_v: f64,
    pub failure: Option<String>,
}

/// The craft as it starts to wait for a step.
#[derive(Debug, Clone)]
struct Waypoint {
    center: BodyId,
    now: Instant,
    rigid: Rigid,
    vehicle: Arc<Vehicle>,
    /// The delta-v that a sketch has taken from that vehicle.
    spent: f64,
    adrift: bool,
}

impl Waypoint {
    fn of(simulation: &Simulation, craft: &Craft) -> Self {
        let situation = simulation.snapshot(craft).situation;
        let adrift = matches!(craft.status(), crate::Status::Coasting | crate::Status::Flying);
        let (center, vehicle) = (situation.body.id, Arc::new(craft.vehicle.clone()));
        Self { center, now: simulation.now(), rigid: situation.rigid, vehicle, spent: 0.0, adrift }
    }
}

impl Stretch {
    pub fn conic(&self) -> Option<Conic> {
        if let Track::Coast(conic) = self.track { Some(conic) } else { None }
    }

    pub fn is_powered(&self) -> bool {
        matches!(self.track, Track::Flown { powered: true, .. })
    }

    /// The place on the datum of `body`, which is its centre, that is under the craft.
    pub fn beneath(&self, body: &Body, instant: Instant) -> Place {
        Place { altitude: 0.0, ..body.place(self.state_at(instant).position, instant) }
    }

    /// A coast goes on beyond its ends, and anything else stops at them.
    pub fn state_at(&self, instant: Instant) -> State {
        match &self.track {
            Track::Coast(conic) => conic.at(instant),
            Track::Flown { samples, .. } => match samples.partition_point(|(time, _)| *time <= instant) {
                0 => samples[0].1,
                after if after == samples.len() => samples[after - 1].1,
                after => hermite(&[after - 1, after].map(|at| (samples[at].0.seconds_since(instant), samples[at].1))),
            },
        }
    }
}

impl Route {
    /// The stretch that covers `instant`. One that only stops at the horizon is taken to go on.
    pub fn stretch_at(&self, instant: Instant) -> Option<&Stretch> {
        let endless = self.stretches.last().filter(|last| last.end == Some(PatchEnd::Horizon));
        let covering = self.stretches.get(self.stretches.partition_point(|stretch| stretch.until < instant));
        covering.or(endless).filter(|stretch| stretch.from <= instant)
    }

    pub fn state_at(&self, instant: Instant) -> Option<(BodyId, State)> {
        self.stretch_at(instant).map(|stretch| (stretch.center, stretch.state_at(instant)))
    }

    /// By its place in the whole plan.
    pub fn step(&self, index: usize) -> Option<&Foreseen> {
        self.steps.get(index.checked_sub(self.first_step)?)
    }

    /// The place in the whole plan for a new step at this time.
    pub fn place_for(&self, time: Instant) -> usize {
        self.first_step + self.steps.iter().take_while(|step| step.ends <= time).count()
    }

    /// The coasts that follow the step at this place in the plan, up to the next burn.
    pub fn coasts_after(&self, index: usize) -> impl Iterator<Item = &Stretch> {
        let ends = self.step(index).map(|step| step.ends);
        let later = self.stretches.iter().filter(move |stretch| ends.is_some_and(|ends| stretch.until > ends));
        later.skip_while(|stretch| stretch.conic().is_none()).take_while(|stretch| !stretch.is_powered())
    }
}
