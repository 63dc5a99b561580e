//! Pause and warp. Warp only asks the simulation for more time each frame, within a budget.

use crate::frame::{Now, Phase};
use crate::intent::{Input, Intent};
use crate::interface::words;
use crate::routes::Routes;
use crate::screen::Screen;
use crate::screenshot::{Loading, Still};
use crate::session::{Opened, Session};
use bevy::prelude::*;
use std::time::Duration;
use worldline_orbit::{Instant, time::DAY};
use worldline_sim::{Craft, CraftId, Event, Simulation, Status, Stop, What};

pub const RATES: [f64; 12] = [1.0, 2.0, 5.0, 10.0, 50.0, 100.0, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
/// Warp ends this many seconds before what a commanded craft is about to meet or do.
const LEAD: f64 = 10.0;
/// How long a warp to a given moment should take.
const JOURNEY_SECONDS: f64 = 3.0;
/// How far ahead the next event is looked for.
const SEARCH_SECONDS: f64 = 3650.0 * DAY;
/// A longer frame slows the game rather than making it leap.
const LONGEST_FRAME: f64 = 0.5;
/// The clock starts when the first picture is complete, or after this long.
const LOADING_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Resource, Debug, Clone, Default)]
pub struct Clock {
    pub paused: bool,
    /// The place in [`RATES`].
    pub warp: usize,
    /// The moment being warped to, and the rate that gets there in good time.
    pub goal: Option<(Instant, f64)>,
    /// A craft whose plan is being warped through, so that only a failure of it stops the warp.
    trusted: Option<CraftId>,
    /// The clock goes no further than this in one frame.
    pub alarm: Option<Instant>,
    /// Simulated seconds a real second, lately.
    pub achieved: f64,
    /// The rate of the last frame that the simulation kept up with, or what it managed.
    pace: f64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, obey.in_set(Input::Obey));
    app.add_systems(Update, (run.run_if(not(resource_exists::<Still>)), publish).chain().in_set(Phase::Simulate));
}

/// The real time that a frame stands for.
pub fn frame_seconds(time: &Time<Real>) -> f64 {
    time.delta_secs_f64().min(LONGEST_FRAME)
}

impl Clock {
    pub fn new(paused: bool) -> Self {
        Self { paused, achieved: 1.0, ..default() }
    }

    /// The rate asked for.
    pub fn rate(&self) -> f64 {
        self.goal.map_or(RATES[self.warp], |(_, rate)| rate)
    }

    /// Beyond ten times, one frame of a held key would be minutes of flight.
    pub fn slow_for_hands(&mut self) {
        if self.rate() > 10.0 {
            self.set_warp(0);
        }
    }

    pub fn stop_warp(&mut self) {
        self.set_warp(0);
    }

    fn set_warp(&mut self, warp: usize) {
        (self.warp, self.goal, self.trusted) = (warp.min(RATES.len() - 1), None, None);
        self.achieved = self.rate();
    }

    fn warp_to(&mut self, goal: Instant, now: Instant) {
        let rate = (goal.seconds_since(now) / JOURNEY_SECONDS).clamp(5.0, RATES[RATES.len() - 1]);
        self.set_warp(RATES.partition_point(|step| *step <= rate) - 1);
        (self.goal, self.achieved, self.paused) = (Some((goal, rate)), rate, false);
    }

    /// Runs `seconds` of real time, spending no more than about `budget`. Returns why it slowed down, if it did.
    pub fn advance(&mut self, simulation: &mut Simulation, seconds: f64, budget: Duration) -> Option<String> {
        let (began, from, warping) = (std::time::Instant::now(), simulation.now(), self.rate() > 1.0);
        // Looking ahead has no budget of its own, so it goes no further than the simulation is likely to get.
        let rate = self.rate().min((10.0 * self.pace).max(1e4));
        let wanted = from.plus_seconds(rate * seconds);
        let wanted = self.goal.map(|(goal, _)| goal).into_iter().chain(self.alarm).fold(wanted, Instant::min);
        let warning = warping.then(|| first_warning(simulation, wanted, self.trusted)).flatten();

        let mut news = None;
        let stop = simulation.advance_while(warning.as_ref().map_or(wanted, |(at, _)| *at), |simulation, events| {
            let expected = |event: &Event| {
                Some(event.craft) == self.trusted
                    && !matches!(event.what, What::Destroyed { .. } | What::PlanFailed { .. })
            };
            let urgent = |event: &&Event| warping && matters(simulation, event) && !expected(event);
            let told = |event| format!("{}: {}", simulation.name_of(event), simulation.describe(event));
            news = events.iter().find(urgent).map(told);
            news.is_none() && began.elapsed() < budget
        });
        self.pace = simulation.now().seconds_since(from) / seconds;
        self.achieved += (self.pace - self.achieved) * (3.0 * seconds).min(1.0);

        if stop == Stop::EndOfEphemeris {
            self.paused = true;
            let end = simulation.now();
            news = Some(format!("The ephemeris ends at {end}, and the clock with it; --ephemeris FILE.bsp extends it"));
        }
        if let Some(fault) = simulation.fault() {
            self.paused = true;
            news = Some(fault.to_string());
        }
        let news = news.or(warning.filter(|_| stop == Stop::Arrived).map(|(_, text)| text));
        if news.is_some() || self.goal.is_some_and(|(goal, _)| simulation.now() >= goal) {
            self.set_warp(0);
        }
        news
    }
}

/// A burn-out matters only where there is no plan to see to it.
pub fn matters(simulation: &Simulation, event: &Event) -> bool {
    let commanded = simulation.craft(event.craft).filter(|craft| craft.vehicle.structure().has_command);
    commanded.is_some_and(|craft| event.what.matters() || event.what == What::Burnout && !craft.follows_plan())
}

/// The first moment up to `horizon` that lies just before an event of a commanded craft on rails, and what that is.
fn first_warning(simulation: &Simulation, horizon: Instant, trusted: Option<CraftId>) -> Option<(Instant, String)> {
    let horizon = horizon.plus_seconds(LEAD);
    let on_rails =
        simulation.fleet().filter(|craft| craft.is_controllable() && !craft.is_ticking() && Some(craft.id) != trusted);
    let events = on_rails.filter_map(|craft| Some((simulation.next_event(craft, horizon)?, craft)));
    let ahead = events.filter(|(event, _)| event.seconds_since(simulation.now()) > LEAD);
    let (event, craft) = ahead.min_by_key(|(event, _)| *event)?;

    let end = simulation.forecast(craft, simulation.gravity(), event).first().map(|patch| patch.end);
    let what = end.and_then(|end| words::meeting(simulation.system(), craft.center(), end));
    let what = what.unwrap_or("goes on with its plan".into());
    Some((event.plus_seconds(-LEAD), format!("{} {what} in {LEAD} s", craft.name)))
}

/// When a plan that is flying will next light or stop an engine, meet something, or come down.
fn next_turn(routes: &Routes, craft: &Craft, now: Instant) -> Option<Instant> {
    let route = routes.of(craft.id).filter(|route| route.is_whole && craft.follows_plan())?;
    let mut turns = route.stretches.iter().flat_map(|stretch| [stretch.from, stretch.until]);
    turns
        .find(|turn| turn.seconds_since(now) > 3.0 * LEAD)
        .filter(|turn| route.steps.last().is_some_and(|last| *turn <= last.ends.plus_seconds(LEAD)))
}

/// What the craft will next meet or do; failing that, its next apsis.
fn next_event(simulation: &Simulation, craft: &Craft) -> Option<Instant> {
    let soon = simulation.now().plus_seconds(LEAD + 1.0);
    let conic = simulation.snapshot(craft).situation.conic();
    let apsides = [conic.time_to_apoapsis(), conic.time_to_periapsis()].into_iter().flatten();
    let apsis = apsides.map(|seconds| conic.epoch.plus_seconds(seconds)).filter(|at| *at > soon).min();
    let orbits = conic.period().map_or(SEARCH_SECONDS, |period| (200.0 * period).min(SEARCH_SECONDS));
    let planned = craft.pilot.activity().and_then(|(_, at)| at);
    let horizon = simulation.now().plus_seconds(orbits).max(planned.unwrap_or(soon));
    let in_flight = craft.status() != Status::Resting;
    simulation.next_event(craft, horizon).or(apsis.filter(|_| in_flight))
}

pub fn obey(
    mut intents: MessageReader<Intent>,
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    routes: Res<Routes>,
    mut clock: ResMut<Clock>,
    mut screen: ResMut<Screen>,
) {
    if let Some(opened) = opened.read().last() {
        *clock = Clock::new(opened.paused);
    }
    let (simulation, now) = (&session.simulation, session.simulation.now());
    for intent in intents.read() {
        match *intent {
            Intent::TogglePause => clock.paused ^= true,
            Intent::Warp(warp) => clock.set_warp(warp),
            Intent::ChangeWarp(by) => {
                let warp = clock.warp.saturating_add_signed(by);
                clock.set_warp(warp);
            }
            Intent::WarpTo(goal) if goal > now => clock.warp_to(goal, now),
            Intent::WarpToEvent
                if let Some(turn) = session.craft().and_then(|craft| next_turn(&routes, craft, now)) =>
            {
                clock.warp_to(turn.plus_seconds(-LEAD), now);
                clock.trusted = session.active;
            }
            Intent::WarpToEvent => {
                let craft = session.craft().filter(|craft| !craft.is_gone());
                match craft.and_then(|craft| next_event(simulation, craft)) {
                    Some(event) if event.seconds_since(now) > LEAD + 1.0 => {
                        clock.warp_to(event.plus_seconds(-LEAD), now)
                    }
                    Some(event) => clock.warp_to(event, now),
                    None => screen.notify("Nothing lies ahead of this craft"),
                }
            }
            _ => {}
        }
    }
}

fn run(
    time: Res<Time<Real>>,
    loading: Res<Loading>,
    mut session: ResMut<Session>,
    mut clock: ResMut<Clock>,
    mut screen: ResMut<Screen>,
    mut started: Local<bool>,
) {
    *started |= clock.paused || loading.is_done() || time.elapsed() > LOADING_PATIENCE;
    let seconds = frame_seconds(&time);
    if !*started || clock.paused || screen.stops_the_clock() || seconds == 0.0 {
        return;
    }
    let budget = Duration::from_secs_f64((0.4 * seconds).clamp(0.008, 0.15));
    if let Some(news) = clock.advance(&mut session.simulation, seconds, budget) {
        screen.notify(news);
    }
}

fn publish(session: Res<Session>, mut now: ResMut<Now>) {
    now.0 = session.simulation.now();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::tests::{open, wait};
    use worldline_sim::Order;

    /// Plays frames at the highest warp until that stops, and says why it did.
    fn warp_until_stopped(simulation: &mut Simulation) -> String {
        let mut clock = Clock::new(false);
        clock.set_warp(usize::MAX);
        let news = (0..100_000).find_map(|_| clock.advance(simulation, 1.0 / 60.0, Duration::from_millis(8)));
        assert_eq!(clock.rate(), 1.0);
        news.unwrap()
    }

    #[test]
    fn warp_stops_before_a_planned_burn_and_changes_nothing() {
        let (mut warped, mut plain) =
            (open("two-planets", false).simulation.clone(), open("two-planets", false).simulation.clone());
        assert!(warp_until_stopped(&mut warped).contains("goes on with its plan"));
        let elapsed = warped.now().seconds_since(warped.start());
        assert!(warped.events().is_empty() && (300.0..600.0 - LEAD).contains(&elapsed), "stopped at {elapsed} s");

        assert!(warp_until_stopped(&mut warped).contains("ephemeris ends"));
        plain.advance(warped.now());
        assert_eq!(warped.hash(), plain.hash());
    }

    #[test]
    fn warp_stops_ten_seconds_before_the_air() {
        let mut session = open("orbit", false);
        wait(&mut session, 240.0);
        session.order(Order::Throttle(0.0)).unwrap();
        wait(&mut session, 60.0);
        assert_eq!(warp_until_stopped(&mut session.simulation), "Pathfinder enters the atmosphere in 10 s");
        let stopped = session.simulation.now();
        assert!(warp_until_stopped(&mut session.simulation).contains("enters the atmosphere of Earth"));
        let is_entry = |event: &&Event| event.what == What::AtmosphereEntry && Some(event.craft) == session.active;
        let entry = session.simulation.events().iter().find(is_entry).unwrap();
        assert!((entry.time.seconds_since(stopped) - LEAD).abs() < 0.1);
    }
}
