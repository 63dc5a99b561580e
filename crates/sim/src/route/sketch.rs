//! The quick predictor: a point mass on patched conics, whose burns take the time that they really will.

use super::{Foreseen, Route, Stretch, Track, Waypoint};
use crate::forecast::coasting_patches;
use crate::{Craft, Patch, PatchEnd, Simulation};
use worldline_craft::Phase;
use worldline_flight::{Gravity, Situation, Space};
use worldline_orbit::conic::Crossing;
use worldline_orbit::time::DAY;
use worldline_orbit::{Conic, Instant, State, Vector};
use worldline_pilot::{Action, Standing, Step, Trigger, trace_burn, turning_time};
use worldline_planet::{Body, System};

/// How far one coast is followed, and how many are after the last step.
const LONGEST_COAST: f64 = 15_000.0 * DAY;
const MOST_PATCHES: usize = 5;
/// A wait of more turns than this, on an orbit that must be searched for encounters, is left to a rehearsal.
const MOST_TURNS: f64 = 60.0;

struct Sketcher<'a> {
    system: &'a System,
    at: Waypoint,
    route: Route,
}

impl Simulation {
    /// The craft's route if `steps` were what is left of its plan. It follows burns and waits that come at a time
    /// or an apsis, and coasts on from the first step that is anything else.
    pub fn sketch(&self, craft: &Craft, steps: &[Step]) -> Route {
        let first_step = craft.pilot.steps_done();
        // How far the present step has got is the pilot's own knowledge.
        let begun = craft.follows_plan() && craft.pilot.standing(first_step) == Standing::UnderWay;
        let begun = begun && steps.first() == craft.pilot.remaining().first();
        let (at, route) = (Waypoint::of(self, craft), Route { first_step, ..Route::default() });
        let route = Sketcher { system: self.system(), at, route }.finish(if begun { &[] } else { steps });
        Route { is_whole: route.is_whole && !begun, ..route }
    }

    /// `route` with `steps` in the place of those from `index` on, if it got that far. What comes before is kept,
    /// so a burn can be dragged after a step that only a rehearsal can follow.
    pub fn resketch(&self, route: &Route, index: usize, steps: &[Step]) -> Option<Route> {
        let kept = route.waypoints.iter().position(|(place, _)| *place == index)?;
        let (mut route, at) = (route.clone(), route.waypoints[kept].1.clone());
        route.waypoints.truncate(kept);
        route.steps.truncate(index - route.first_step);
        route.events.retain(|event| event.time <= at.now);
        route.stretches.retain(|stretch| stretch.from < at.now);
        if let Some(last) = route.stretches.last_mut().filter(|last| last.until > at.now) {
            (last.until, last.end) = (at.now, None);
        }
        Some(Sketcher { system: self.system(), at, route }.finish(steps))
    }
}

/// Adds the coasts that follow a waypoint.
pub(super) fn coast_on(system: &System, at: Waypoint, route: Route) -> Route {
    Route { is_whole: route.is_whole, ..Sketcher { system, at, route }.finish(&[]) }
}

impl From<Patch> for Stretch {
    fn from(Patch { center, conic, until, end }: Patch) -> Self {
        Self { center, from: conic.epoch, until, track: Track::Coast(conic), end: Some(end) }
    }
}

impl Sketcher<'_> {
    fn finish(mut self, steps: &[Step]) -> Route {
        let mut steps = steps.iter();
        self.route.is_whole = loop {
            self.route.waypoints.push((self.route.first_step + self.route.steps.len(), self.at.clone()));
            let Some(step) = steps.next() else { break true };
            let Some(foreseen) = self.follow(step) else { break false };
            let failed = foreseen.failure.is_some();
            self.route.steps.push(foreseen);
            if failed {
                break step.otherwise == worldline_pilot::Otherwise::Stop;
            }
        };
        let ahead = self.ahead();
        self.route.stretches.extend(ahead.into_iter().map(Stretch::from));
        self.route
    }

    fn coast(&self, from: &Patch, until: Instant) -> Vec<Patch> {
        let rigid = worldline_flight::Rigid { state: from.conic.start, ..self.at.rigid };
        let situation = Situation::new(self.system.body(from.center), from.conic.epoch, rigid);
        coasting_patches(self.space(), &situation, &self.at.vehicle, until.min(self.system.span().1).max(situation.now))
    }

    fn space(&self) -> Space<'_> {
        Space { system: self.system, gravity: Gravity::Conics, solver: Default::default() }
    }

    /// A patch of no length.
    fn here(&self) -> Patch {
        let Waypoint { center, now, rigid, .. } = self.at;
        Patch {
            center,
            conic: Conic::new(self.system.body(center).mu, now, rigid.state),
            until: now,
            end: PatchEnd::Horizon,
        }
    }

    /// The coasts from here on. The last is followed for two turns, so that a whole one lies ahead until one is flown.
    fn ahead(&self) -> Vec<Patch> {
        let (mut patches, mut open) = (Vec::new(), self.at.adrift.then(|| self.here()));
        while let Some(from) = open.take().filter(|_| patches.len() < MOST_PATCHES) {
            let leaving = from.conic.time_to_radius(1.01 * self.system.body(from.center).soi, Crossing::Outbound);
            let seconds = [leaving, from.conic.period().map(|period| 2.0 * period)].into_iter().flatten();
            let mut found = self.coast(&from, from.conic.epoch.plus_seconds(seconds.fold(LONGEST_COAST, f64::min)));
            open = if found.len() > 1 { found.pop_if(|last| last.end == PatchEnd::Horizon) } else { None };
            patches.extend(found);
        }
        patches.truncate(MOST_PATCHES);
        patches
    }

    fn time_of(&self, step: &Step) -> Option<Instant> {
        let apsis = |wait: fn(&Conic) -> Option<f64>| {
            let within = |patch: &Patch| {
                Some(patch.conic.epoch.plus_seconds(wait(&patch.conic)?)).filter(|at| *at <= patch.until)
            };
            // The pilot refuses an apsis that its present orbit does not have.
            wait(&self.here().conic).and_then(|_| self.ahead().iter().find_map(within))
        };
        let trigger = match &step.at {
            Trigger::AfterPrevious => self.at.now,
            Trigger::Time(time) => *time,
            Trigger::Apoapsis => apsis(Conic::time_to_apoapsis)?,
            Trigger::Periapsis => apsis(Conic::time_to_periapsis)?,
            Trigger::Within(name) => {
                self.ahead().iter().find(|patch| self.system.body(patch.center).name == *name)?.conic.epoch
            }
            _ => return None,
        };
        Some(trigger.plus_seconds(step.delay).max(self.at.now))
    }

    /// `None`, with nothing changed, if a sketch cannot tell.
    fn follow(&mut self, step: &Step) -> Option<Foreseen> {
        let (time, here) = (self.time_of(step).filter(|_| self.at.adrift)?, self.here());
        let may_meet = |moon: &Body| here.conic.apoapsis().is_none_or(|top| top > moon.orbit_range.0 - moon.soi);
        let turns = time.seconds_since(self.at.now) / here.conic.period().unwrap_or(f64::INFINITY);
        if turns > MOST_TURNS && self.system.children(here.center).any(may_meet) {
            return None;
        }
        let mut coasts = self.coast(&here, time);
        let last = *coasts.last().filter(|last| last.end == PatchEnd::Horizon && last.until >= time)?;
        let (body, orbit) = (self.system.body(last.center), Conic::new(last.conic.mu, time, last.conic.at(time)));
        let (wanted, throttle) =
            if step.action == Action::Wait { (Vector::ZERO, 1.0) } else { step.action.impulse(&orbit)? };

        let (phases, spent) = (after(self.at.vehicle.phases(throttle), self.at.spent), self.at.spent);
        let left: f64 = phases.iter().map(|phase| phase.delta_v(0.0)).sum();
        let samples = trace_burn(self.space(), (&self.at.vehicle, &phases), (body, last.conic), wanted, time)?;
        let coarse = |pair: &[(Instant, State)]| pair[1].0.seconds_since(pair[0].0) > turning_time(body, pair[0].1);
        // A long spiral, or a burn that falls to the thrusters, is left to a rehearsal.
        if samples.windows(2).any(coarse) || phases.is_empty() && self.at.vehicle.jet_force() > 0.0 {
            return None;
        }
        let (delta_v, ignition) = (wanted.norm().min(left), samples[0].0);
        let (ends, mut state) = samples[samples.len() - 1];
        if step.action == Action::Circularise && delta_v == wanted.norm() {
            // The pilot trims until the orbit is round.
            state.velocity += step.action.impulse(&Conic::new(body.mu, ends, state))?.0;
        }

        coasts.pop();
        self.route.stretches.extend(coasts.into_iter().map(Stretch::from));
        self.route.stretches.push(Stretch { until: ignition, end: None, ..last.into() });
        if samples.len() > 1 {
            let track = Track::Flown { samples, powered: true };
            self.route.stretches.push(Stretch { center: body.id, from: ignition, until: ends, track, end: None });
        }
        (self.at.center, self.at.now, self.at.rigid.state, self.at.spent) = (body.id, ends, state, spent + delta_v);
        let failure = (wanted.norm() > left).then(|| worldline_pilot::out_of_propellant(wanted.norm() - left));
        Some(Foreseen { center: body.id, orbit, ignition, ends, delta_v, failure })
    }
}

/// What is left of these phases once `spent` has been gained.
fn after(phases: Vec<Phase>, mut spent: f64) -> Vec<Phase> {
    let rest = |phase: Phase| {
        let start_mass = phase.start_mass - phase.mass_flow * phase.time_for(spent.max(0.0));
        spent -= phase.delta_v(0.0);
        (spent < 0.0).then_some(Phase { start_mass, ..phase })
    };
    phases.into_iter().filter_map(rest).collect()
}
