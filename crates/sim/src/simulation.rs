//! What front ends hold: they send orders, move the clock and read state.

use crate::history::{History, Work};
use crate::launch::SCREENED_FLEET;
use crate::scenario::{Entry, Origin};
use crate::schedule::Scheduler;
use crate::state::State;
use crate::{Craft, CraftId, Event, Order, Scenario, Snapshot, Universe, What};
use std::collections::BTreeMap;
use std::sync::Arc;
use worldline_craft::Structure;
use worldline_flight::{Gravity, Space, TICK};
use worldline_input::Problem;
use worldline_orbit::{BodyId, Duration, Instant};
use worldline_pilot::{Hold, Pilot};
use worldline_planet::{Place, System};

#[derive(Clone)]
pub struct Simulation {
    pub(crate) universe: Arc<Universe>,
    pub(crate) state: State,
    pub(crate) history: History,
    // These follow from the rest.
    scheduler: Scheduler,
    pads: Vec<(BodyId, Place)>,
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
        let launch = |(number, entry): (u32, &Entry)| {
            let Entry { name, design, origin, plan, payloads } = entry.clone();
            let mut craft = Craft::starting(number, name, design.vehicle(), origin, plan, system, start);
            for payload in payloads {
                craft.carry(payload.name, payload.part, Pilot::new(payload.plan, 0.0, Hold::Off));
            }
            craft
        };
        let craft: Vec<_> = (0..).zip(&scenario.craft).map(launch).collect();
        let pad = |entry: &Entry| if let Origin::Pad(body, place) = entry.origin { Some((body, place)) } else { None };
        let (screen_all, everyone) = (craft.len() <= SCREENED_FLEET, vec![true; craft.len()]);
        let launches = (craft.len() as u32..).zip(scenario.launches.iter().cloned().map(Arc::new)).collect();
        let links = Vec::new();
        let Scenario { gravity, solver, .. } = *scenario;
        let mut state = State { start, now: start, gravity, solver, screen_all, craft, links, launches };
        let mut events = Scheduler::default().run_ticks(&mut state, system, &everyone, start, start);
        let names =
            state.launches.iter().map(|(launch, due)| (CraftId { launch: *launch, piece: 0 }, due.name.clone()));
        let (names, pads) = (names.collect(), scenario.craft.iter().filter_map(pad).collect());
        events.extend(state.roll_out(system));
        let mut designs = BTreeMap::<_, Vec<u32>>::new();
        let all =
            scenario.craft.iter().map(|entry| &entry.design).chain(scenario.launches.iter().map(|due| &due.design));
        (0..).zip(all).for_each(|(number, design)| designs.entry(design.text.clone()).or_default().push(number));
        let history = History {
            names,
            designs: designs.into_iter().collect(),
            ..History::new(&state, events, start + scenario.duration, pads)
        };
        Self::resumed(universe, state, history)
    }

    pub(crate) fn resumed(universe: Arc<Universe>, state: State, history: History) -> Self {
        let mut simulation = Self { universe, state, history, scheduler: Scheduler::default(), pads: Vec::new() };
        simulation.forget_what_follows();
        simulation
    }

    /// For when the state has changed other than by flying on.
    pub(crate) fn forget_what_follows(&mut self) {
        self.scheduler = Scheduler::default();
        let mut pads = self.history.pads.clone();
        for event in self.events().iter().filter(|event| matches!(event.what, What::Rollout { pad: Some(_) })) {
            if !pads.contains(&(event.center, event.place)) {
                pads.push((event.center, event.place));
            }
        }
        self.pads = pads;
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

    /// The places on the ground where rockets have been stood so far.
    pub fn pads(&self) -> &[(BodyId, Place)] {
        &self.pads
    }

    /// The craft that was last stood on one of [`Self::pads`], as it was then.
    pub fn launched_from(&self, (body, pad): (BodyId, Place)) -> Option<&Arc<Structure>> {
        let is_rollout = |event: &&Event| matches!(event.what, What::Rollout { .. }) && event.place == pad;
        let rolled_out = self.events().iter().rev().find(is_rollout).map(|event| event.craft);
        let scheduled = self.orders().iter().rev().find_map(|recorded| match &recorded.order {
            Order::Schedule(launch) if Some(recorded.craft) == rolled_out => Some(&launch.design.structure),
            _ => None,
        });
        let mut written = self.history.line().checkpoints[0].rest.launches.iter();
        let written = written.find(|(number, _)| rolled_out.is_some_and(|id| id.launch == *number));
        let scheduled = scheduled.or(written.map(|(_, launch)| &launch.design.structure));
        let (system, start) = (self.system(), self.start());
        let off_axis =
            |craft: &Craft| system.body(body).place(craft.state(system, start).position, start).up().angle_to(pad.up());
        let near = self.history.origin().filter(|craft| craft.center() == body);
        scheduled.or_else(|| Some(near.min_by(|a, b| off_axis(a).total_cmp(&off_axis(b)))?.vehicle.structure()))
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
        self.history.events()
    }

    /// Of the present: the clock, the physics and the plans' progress, but not the history.
    pub fn hash(&self) -> String {
        format!("{:032x}", crate::state::digest(&self.state))
    }

    /// Moves the clock on to `target`. However the way there is sliced, the result is the same.
    /// After a rewind, it gives each recorded order again as it passes.
    pub fn advance(&mut self, target: Instant) -> Stop {
        self.advance_while(target, |_, _| true)
    }

    /// As [`Self::advance`], but asks `go_on`, with the events since it last asked, at least every
    /// two seconds of flight and at every event on rails. That is how a frame keeps to its time, and
    /// how warp stops for what matters.
    pub fn advance_while(&mut self, target: Instant, mut go_on: impl FnMut(&Self, &[Event]) -> bool) -> Stop {
        let reachable = target.min(self.system().span().1);
        let stop = loop {
            let next_order = self.orders_ahead().first().map(|recorded| recorded.time).filter(|time| *time < reachable);
            let goal = next_order.unwrap_or(reachable);
            let last_tick = self.state.tick_before(goal);
            if self.state.now < last_tick {
                let logged = self.history.cursor.events;
                self.run_towards(last_tick);
                if !go_on(self, &self.events()[logged..]) && self.state.now < reachable {
                    break Stop::Interrupted;
                }
                continue;
            }
            self.state.now = self.state.now.max(goal);
            if next_order.is_none() {
                break if reachable < target { Stop::EndOfEphemeris } else { Stop::Arrived };
            }
            self.follow_recorded();
        };
        self.history.arrive(self.state.now);
        stop
    }

    /// Runs one or more ticks, up to `last` at most.
    fn run_towards(&mut self, last: Instant) {
        let (state, first) = (&mut self.state, |times: [Option<Instant>; 2]| times.into_iter().flatten().min());
        let flying = state.craft.iter().any(|craft| craft.is_ticking());
        let (due, wake) = state.craft.iter().fold((None, None), |(due, wake), craft| match craft.due() {
            None => (due, wake),
            own => (first([due, own]), first([wake, craft.wake])),
        });
        let last =
            self.history.cursor.pace.limit(state, flying, state.next_rollout().map_or(last, |tick| tick.min(last)));
        let events = self.scheduler.run(state, &self.universe.system, last);
        let came = |time: Option<Instant>| time.is_some_and(|time| time <= state.now);
        let work = match (flying, came(wake), came(due) || !events.is_empty()) {
            (true, ..) => Work::Flying,
            (_, true, _) => Work::Deciding,
            (.., true) => Work::Coasting,
            _ => Work::None,
        };
        self.history.log(events);
        self.roll_out();
        self.history.note(&self.state, work);
    }

    pub(crate) fn roll_out(&mut self) {
        let events = self.state.roll_out(&self.universe.system);
        if !events.is_empty() {
            self.history.log(events);
            self.forget_what_follows();
        }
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
}
