//! Each craft's route, kept until something makes it untrue.
//!
//! A sketch is made at once. Where that cannot follow the player's plan, a rehearsal runs on another thread and takes
//! its place.

use crate::cue::Cue;
use crate::desk::Desk;
use crate::frame::Phase;
use crate::screen::{Screen, View};
use crate::screenshot::Loading;
use crate::session::{Opened, Session};
use bevy::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;
use worldline_flight::Gravity;
use worldline_pilot::Step;
use worldline_sim::route::Route;
use worldline_sim::{Craft, CraftId, Order, Simulation, Status};

/// How often a route is renewed while it drifts, under thrust, in air or in precise gravity.
const DRIFTING_LIFE: Duration = Duration::from_millis(100);
/// In m/s: a craft that is further than this from its route has left it.
const ASTRAY: f64 = 0.01;
/// What a frame may spend on craft other than the player's, which take turns.
const BUDGET: Duration = Duration::from_millis(2);

#[derive(Resource, Default)]
pub struct Routes {
    kept: BTreeMap<CraftId, Kept>,
    job: Option<Job>,
    /// The place in the fleet of the craft whose turn is next.
    turn: usize,
}

struct Kept {
    route: Route,
    /// What was left of the plan.
    steps: Vec<Step>,
    /// If it rests on a rehearsal, how many orders had been given by then.
    orders: Option<usize>,
    rehearsed: bool,
    /// On the real clock.
    made: Duration,
}

struct Job {
    craft: CraftId,
    steps: Vec<Step>,
    first_step: usize,
    orders: usize,
    thread: JoinHandle<Option<Route>>,
    /// The thread gives up once this is dropped.
    _wanted: Arc<()>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Routes>().add_systems(Update, refresh.in_set(Phase::Interface));
}

impl Kept {
    /// Whether the craft is still on it.
    fn holds(&self, simulation: &Simulation, craft: &Craft) -> bool {
        let now = simulation.now();
        if let Some(orders) = self.orders {
            let only_plans =
                |later: &[worldline_sim::Recorded]| later.iter().all(|given| matches!(given.order, Order::Replan(_)));
            let begun =
                self.route.stretches.first().is_none_or(|first| first.from <= now) || craft.status() == Status::Resting;
            return craft.follows_plan() && begun && simulation.orders().get(orders..).is_some_and(only_plans);
        }
        let Some(stretch) = self.route.stretch_at(now) else {
            return craft.status() == Status::Resting && self.route.stretches.is_empty();
        };
        let situation = simulation.snapshot(craft).situation;
        let astray = (stretch.state_at(now) - situation.rigid.state).velocity.norm() > ASTRAY;
        let running_out = stretch.end == Some(worldline_sim::PatchEnd::Horizon)
            && now.seconds_since(stretch.from) > stretch.until.seconds_since(now);
        stretch.center == situation.body.id && !astray && !running_out
    }

    /// The first place in the plan at which `steps`, which are what is left of it, are not those it was made for.
    fn differs_at(&self, done: usize, steps: &[Step]) -> Option<usize> {
        let own = done.checked_sub(self.route.first_step).and_then(|since| self.steps.get(since..));
        let Some(own) = own else { return Some(done) };
        (own != steps).then(|| done + own.iter().zip(steps).take_while(|(own, new)| own == new).count())
    }
}

impl Routes {
    pub fn of(&self, craft: CraftId) -> Option<&Route> {
        self.kept.get(&craft).map(|kept| &kept.route)
    }

    pub fn is_rehearsing(&self) -> bool {
        self.job.is_some()
    }

    fn renew(&mut self, simulation: &Simulation, craft: &Craft, steps: &[Step], clock: Duration) {
        let (done, old) = (craft.pilot.steps_done(), self.kept.get(&craft.id));
        let resketched = match old.map(|old| (old, old.differs_at(done, steps), old.holds(simulation, craft))) {
            Some((old, None, holds)) if holds || clock < old.made + DRIFTING_LIFE => return,
            Some((old, Some(index), true)) if index > done => {
                simulation.resketch(&old.route, index, &steps[index - done..]).map(|route| {
                    let steps = old.steps[..done - route.first_step].iter().chain(steps).cloned().collect();
                    Kept { route, steps, orders: old.orders, rehearsed: false, made: clock }
                })
            }
            _ => None,
        };
        let afresh = || Kept {
            route: simulation.sketch(craft, steps),
            steps: steps.into(),
            orders: None,
            rehearsed: false,
            made: clock,
        };
        self.kept.insert(craft.id, resketched.unwrap_or_else(afresh));
    }

    /// Starts, drops or collects the rehearsal of the player's craft.
    fn rehearse(&mut self, simulation: &Simulation, craft: &Craft, steps: &[Step], clock: Duration) {
        let (orders, done) = (simulation.orders().len(), craft.pilot.steps_done());
        let rough = |kept: &Kept| !kept.rehearsed && (!kept.route.is_whole || simulation.gravity() != Gravity::Conics);
        let wanted =
            craft.follows_plan() && steps == craft.pilot.remaining() && self.kept.get(&craft.id).is_some_and(rough);
        self.job.take_if(|job| !wanted || (job.craft, job.orders) != (craft.id, orders) || job.first_step > done);
        if let Some(job) = self.job.take_if(|job| job.thread.is_finished()) {
            // Should it have failed, the sketch is the best that there is.
            let route = job.thread.join().ok().flatten().filter(|route| route.first_step == job.first_step);
            let route = route.unwrap_or_else(|| simulation.sketch(craft, steps));
            let steps = if route.first_step == job.first_step { job.steps } else { steps.into() };
            self.kept.insert(craft.id, Kept { route, steps, orders: Some(orders), rehearsed: true, made: clock });
        } else if wanted && self.job.is_none() {
            let (rehearsal, token) = (simulation.rehearsal(craft), Arc::new(()));
            let watched = Arc::downgrade(&token);
            let thread = std::thread::spawn(move || rehearsal.run(|| watched.strong_count() > 0));
            self.job =
                Some(Job { craft: craft.id, steps: steps.into(), first_step: done, orders, thread, _wanted: token });
        }
    }

    fn renew_others(&mut self, simulation: &Simulation, active: Option<CraftId>, clock: Duration) {
        let (began, count) = (std::time::Instant::now(), simulation.fleet().count());
        let in_turn = simulation.fleet().enumerate().skip(self.turn).chain(simulation.fleet().enumerate());
        for (place, craft) in in_turn.take(count).take_while(|_| began.elapsed() < BUDGET) {
            self.turn = place + 1;
            if Some(craft.id) != active && !craft.is_gone() {
                self.renew(simulation, craft, craft.pilot.remaining(), clock);
            }
        }
    }
}

pub fn refresh(
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    (screen, desk, cue): (Res<Screen>, Res<Desk>, Res<Cue>),
    time: Res<Time<Real>>,
    mut loading: ResMut<Loading>,
    mut routes: ResMut<Routes>,
) {
    if opened.read().count() > 0 || !screen.view.has_cockpit() {
        *routes = Routes::default();
    }
    if !screen.view.has_cockpit() {
        return;
    }
    let (simulation, clock) = (&session.simulation, time.elapsed());
    if let Some(craft) = session.craft() {
        // A burn that is partly flown by hand must not be drawn on top of itself.
        let steps = if cue.is_begun() { Vec::new() } else { desk.steps(craft) };
        routes.renew(simulation, craft, &steps, clock);
        routes.rehearse(simulation, craft, &steps, clock);
    }
    if screen.view == View::Map || desk.lists_the_fleet() {
        routes.renew_others(simulation, session.active, clock);
    }
    if routes.is_rehearsing() && screen.view == View::Map {
        loading.hold("the plan's route");
    }
}
