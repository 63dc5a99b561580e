//! What front ends hold: they send orders, move the clock and read state.

use crate::craft::{Flight, Motion};
use crate::scenario::Origin;
use crate::schedule::Scheduler;
use crate::state::State;
use crate::{Craft, CraftId, Event, Order, Recorded, Scenario, Snapshot, Universe};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use worldline_flight::{Gravity, Rest, Situation, Space, TICK};
use worldline_input::Problem;
use worldline_orbit::{BodyId, Duration, Instant};
use worldline_pilot::{Hold, Pilot};
use worldline_planet::{Place, System};

/// In a scenario of up to this many craft, every pair on rails is watched for a meeting.
pub(crate) const SCREENED_FLEET: usize = 32;

#[derive(Clone)]
pub struct Simulation {
    pub(crate) universe: Arc<Universe>,
    pub(crate) state: State,
    /// The state at the start, from which the orders lead to any moment since.
    pub(crate) origin: Arc<State>,
    pub(crate) history: History,
    scheduler: Scheduler,
}

/// What has been, which the future does not depend on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct History {
    /// When the scenario says to stop.
    pub end: Instant,
    pub pads: Vec<(BodyId, Place)>,
    pub orders: Vec<Recorded>,
    pub events: Vec<Event>,
}

/// Why the clock stopped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It is at the instant that was asked for.
    Arrived,
    /// The caller said to stop.
    Interrupted,
    /// The planets' places are not known any further.
    EndOfEphemeris,
}

impl Simulation {
    /// The scenario at its start, with its first tick run.
    pub fn new(universe: Arc<Universe>, scenario: &Scenario) -> Self {
        let (system, start) = (&*universe.system, scenario.start);
        let mut pads = Vec::new();
        let launch = |(launch, entry): (usize, &crate::scenario::Entry)| {
            let (vehicle, plan) = (entry.design.vehicle(), entry.plan.clone());
            let (motion, pilot) = match entry.origin {
                Origin::Pad(body, place) => {
                    pads.push((body, place));
                    (
                        Motion::Resting(Rest::on_pad(system.body(body), place, &vehicle)),
                        Pilot::new(plan, 1.0, Hold::Attitude),
                    )
                }
                Origin::Moving(body, rigid) => (
                    Motion::Flying(Flight::of(&Situation::new(system.body(body), start, rigid))),
                    Pilot::new(plan, 0.0, Hold::Off),
                ),
            };
            Box::new(Craft::new(
                CraftId { launch: launch as u32, piece: 0 },
                entry.name.clone(),
                vehicle,
                motion,
                pilot,
                system,
                start,
            ))
        };
        let craft: Vec<_> = scenario.craft.iter().enumerate().map(launch).collect();
        let (screen_all, everyone) = (craft.len() <= SCREENED_FLEET, vec![true; craft.len()]);
        let mut state = State {
            start,
            now: start,
            gravity: scenario.gravity,
            solver: scenario.solver,
            screen_all,
            craft,
            links: Vec::new(),
        };
        let events = Scheduler::default().run_ticks(&mut state, system, &everyone, start, start);
        let history = History { end: start + scenario.duration, pads, orders: Vec::new(), events };
        Self::resumed(universe, Arc::new(state.clone()), state, history)
    }

    pub(crate) fn resumed(universe: Arc<Universe>, origin: Arc<State>, state: State, history: History) -> Self {
        Self { universe, state, origin, history, scheduler: Scheduler::default() }
    }

    pub fn universe(&self) -> &Arc<Universe> {
        &self.universe
    }

    pub fn system(&self) -> &System {
        &self.universe.system
    }

    pub fn gravity(&self) -> Gravity {
        self.state.gravity
    }

    pub(crate) fn space(&self) -> Space<'_> {
        Space { system: self.system(), gravity: self.state.gravity, solver: self.state.solver }
    }

    /// The instant that `T+` counts from.
    pub fn start(&self) -> Instant {
        self.state.start
    }

    pub fn now(&self) -> Instant {
        self.state.now
    }

    /// Where the scenario's duration ends. The clock may go past it.
    pub fn end(&self) -> Instant {
        self.history.end
    }

    /// The places on the ground where the scenario stood its rockets.
    pub fn pads(&self) -> &[(BodyId, Place)] {
        &self.history.pads
    }

    /// Every piece, destroyed ones too, in order of id.
    pub fn fleet(&self) -> impl Iterator<Item = &Craft> {
        self.state.craft.iter().map(Box::as_ref)
    }

    pub fn craft(&self, id: CraftId) -> Option<&Craft> {
        Some(&self.state.craft[self.state.index_of(id)?])
    }

    /// The craft at [`Self::now`], even between ticks.
    pub fn snapshot(&self, craft: &Craft) -> Snapshot<'_> {
        craft.snapshot(self.space(), self.now())
    }

    /// In the order logged. Max-Q is logged only once it has passed, so that is not quite the order of time.
    pub fn events(&self) -> &[Event] {
        &self.history.events
    }

    pub fn orders(&self) -> &[Recorded] {
        &self.history.orders
    }

    /// Of the present: the clock, the physics and the plans' progress, but not the history.
    pub fn hash(&self) -> String {
        format!("{:032x}", self.state.hash())
    }

    /// Gives an order, which takes effect on the next tick. A refused one changes nothing.
    pub fn order(&mut self, id: CraftId, order: Order) -> Result<(), String> {
        order.check()?;
        let (time, index) = (self.now(), self.state.index_of(id).ok_or("there is no such craft")?);
        let craft = &mut self.state.craft[index];
        if !craft.is_controllable() {
            return Err(format!("{} has no command part left to take orders", craft.name));
        }
        craft.inbox.push(order.clone());
        craft.wake = Some(time);
        self.history.orders.push(Recorded { time, craft: id, order });
        Ok(())
    }

    /// Moves the clock on to `target`. However the way there is sliced, the result is the same.
    pub fn advance(&mut self, target: Instant) -> Stop {
        self.advance_while(target, |_, _| true)
    }

    /// As [`Self::advance`], but asks `go_on`, with the events since it last asked, at least every
    /// two seconds of flight and at every event on rails. That is how a frame keeps to its time, and
    /// how warp stops for what matters.
    pub fn advance_while(&mut self, target: Instant, mut go_on: impl FnMut(&Self, &[Event]) -> bool) -> Stop {
        let reachable = target.min(self.system().span().1);
        let last_tick = self.state.tick_before(reachable);
        while self.state.now < last_tick {
            let logged = self.history.events.len();
            self.history.events.extend(self.scheduler.run(&mut self.state, &self.universe.system, last_tick));
            if !go_on(self, &self.history.events[logged..]) && self.state.now < reachable {
                return Stop::Interrupted;
            }
        }
        self.state.now = self.state.now.max(reachable);
        if reachable < target { Stop::EndOfEphemeris } else { Stop::Arrived }
    }

    /// A damaged terrain tile that has been read, as level ground. The flight since then is not to be trusted.
    pub fn fault(&self) -> Option<&Problem> {
        self.system().bodies().iter().find_map(|body| body.terrain.fault())
    }

    /// The next tick at which a craft that is not ticking may change its regime or its centre by itself.
    pub fn next_change(&self, craft: &Craft) -> Option<Instant> {
        let due = craft.due().filter(|_| !craft.is_ticking())?;
        Some(self.state.tick_after(due.max(self.now() + Duration::from_nanos(1))))
    }

    /// The next instant before `horizon` at which the craft's plan acts or its path meets something.
    pub fn next_event(&self, craft: &Craft, horizon: Instant) -> Option<Instant> {
        let patches = self.forecast(craft, self.gravity(), horizon);
        let on_path = patches.first().filter(|patch| patch.end != crate::PatchEnd::Horizon).map(|patch| patch.until);
        let next = [on_path, craft.wake.filter(|wake| *wake > self.now() + TICK)].into_iter().flatten().min()?;
        (next <= horizon).then(|| self.state.tick_after(next))
    }

    /// A copy as it was at an earlier instant, flown again from the start under the same orders.
    pub fn replayed_to(&self, target: Instant) -> Self {
        let opening = self.history.events.iter().filter(|event| event.time <= self.origin.now).cloned().collect();
        let history = History { orders: Vec::new(), events: opening, pads: self.history.pads.clone(), end: self.end() };
        let mut replay = Self::resumed(self.universe.clone(), self.origin.clone(), State::clone(&self.origin), history);
        for Recorded { time, craft, order } in self.orders().iter().filter(|recorded| recorded.time < target) {
            replay.advance(*time);
            // Under other physics the craft may be gone by now, and its orders with it.
            replay.order(*craft, order.clone()).ok();
        }
        replay.advance(target);
        replay
    }
}
