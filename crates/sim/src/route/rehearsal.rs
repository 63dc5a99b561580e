//! The thorough predictor: the real pilot flies a copy of the craft, and its path is written down.

use super::{Foreseen, Route, Stretch, Track, Waypoint, sketch};
use crate::history::History;
use crate::{Craft, CraftId, Event, PatchEnd, Simulation, Status, Stop, What};
use worldline_flight::boundary::floor;
use worldline_orbit::{Conic, Instant};
use worldline_pilot::Standing;

/// A rehearsal stops after this many looks at its craft, which in flight are two seconds apart.
const MOST_LOOKS: u32 = 60_000;
const MOST_STRETCHES: usize = 2000;

/// Can be sent to another thread.
pub struct Rehearsal {
    copy: Simulation,
    craft: CraftId,
}

/// Writes down one craft's path.
struct Recorder {
    route: Route,
    /// The time that each step waited for, by its place in the plan.
    times: Vec<(usize, Instant)>,
    last: Waypoint,
    standings: Vec<Standing>,
}

impl Simulation {
    /// The copy has only this craft, those that its plan depends on, and none of the orders that lie ahead.
    pub fn rehearsal(&self, craft: &Craft) -> Rehearsal {
        let (mut cast, mut next) = (vec![craft], 0);
        while let Some(member) = cast.get(next).copied() {
            let mut names = Vec::new();
            member.pilot.remaining().iter().for_each(|step| step.visit_others(&mut |name| names.push(name)));
            let named = self.fleet().filter(|other| names.contains(&other.name.as_str()));
            let new: Vec<_> = named.filter(|other| cast.iter().all(|known| known.id != other.id)).collect();
            cast.extend(new);
            next += 1;
        }
        let mut state = self.state.clone();
        let is_cast = |id: &CraftId| cast.iter().any(|member| member.id == *id);
        state.craft.retain(|craft| is_cast(&craft.id));
        state.links.retain(|link| link.pair.iter().all(is_cast));
        let history = History::new(&state, Vec::new(), self.end(), Vec::new());
        Rehearsal { copy: Self::resumed(self.universe.clone(), state, history), craft: craft.id }
    }
}

impl Rehearsal {
    /// Flies until the plan is over. `None` if `wanted`, which is asked often, says that it no longer is.
    pub fn run(self, wanted: impl Fn() -> bool) -> Option<Route> {
        let Self { mut copy, craft: id } = self;
        let craft = copy.craft(id)?;
        let route = Route { first_step: craft.pilot.steps_done(), ..Route::default() };
        let mut recorder =
            Recorder { route, times: Vec::new(), last: Waypoint::of(&copy, craft), standings: Vec::new() };
        let (mut looks, mut over) = (0, !recorder.look(&copy, id, &[]));
        let stop = copy.advance_while(if over { copy.now() } else { copy.system().span().1 }, |copy, events| {
            (looks, over) = (looks + 1, !recorder.look(copy, id, events));
            !over && looks < MOST_LOOKS && recorder.route.stretches.len() < MOST_STRETCHES && wanted()
        });
        recorder.route.is_whole = over || stop != Stop::Interrupted;
        wanted().then(|| recorder.finish(&copy))
    }
}

impl Recorder {
    /// Returns whether the plan goes on.
    fn look(&mut self, copy: &Simulation, id: CraftId, events: &[Event]) -> bool {
        let own = events.iter().filter(|event| event.craft == id);
        self.route.events.extend(own.clone().cloned());
        let Some(craft) = copy.craft(id) else {
            self.last.adrift = false;
            return false;
        };
        self.extend(copy, craft, own.clone().any(|event| matches!(event.what, What::BurnEnd { .. })));

        let (index, pilot) = (craft.pilot.steps_done(), &craft.pilot);
        if let Standing::Waiting(Some(time)) = pilot.standing(index) {
            self.times.pop_if(|(place, _)| *place == index);
            self.times.push((index, time));
        }
        self.last = Waypoint::of(copy, craft);
        if self.route.waypoints.last().is_none_or(|(place, _)| *place != index) {
            self.route.waypoints.push((index, self.last.clone()));
            self.standings = (self.route.first_step..index).map(|index| pilot.standing(index)).collect();
        }
        // The end of a burn is logged on the tick after its step's.
        let settling = craft.controls.thrusts(&craft.vehicle) && pilot.manual().throttle == 0.0;
        !craft.is_gone() && (craft.follows_plan() || settling)
    }

    fn extend(&mut self, copy: &Simulation, craft: &Craft, burnt: bool) {
        let (now, situation) = (copy.now(), copy.snapshot(craft).situation);
        let (center, state, powered) =
            (situation.body.id, situation.rigid.state, craft.controls.thrusts(&craft.vehicle));
        let free = craft.status() == Status::Coasting
            || craft.status() == Status::Flying && state.position.norm() > floor(situation.body);
        let track = match craft.status() {
            Status::Resting | Status::Destroyed | Status::Recovered => None,
            _ if free && !powered => Some(Track::Coast(situation.conic())),
            _ => Some(Track::Flown { samples: vec![(now, state)], powered }),
        };
        if let Some(last) = self.route.stretches.last_mut().filter(|_| self.last.adrift) {
            last.until = situation.now.max(last.from);
            if last.center != center {
                let escapes = copy.system().body(last.center).parent == Some(center);
                last.end = Some(if escapes { PatchEnd::Escape(center) } else { PatchEnd::Encounter(center) });
            } else if let Track::Flown { samples, powered: was } = &mut last.track {
                samples.extend(
                    samples.last().is_some_and(|(time, _)| *time < situation.now).then_some((situation.now, state)),
                );
                if matches!(track, Some(Track::Flown { .. })) && *was == powered {
                    return;
                }
            } else if matches!(track, Some(Track::Coast(_))) && !burnt {
                return;
            }
        }
        self.route.stretches.extend(track.map(|track| Stretch { center, from: now, until: now, track, end: None }));
    }

    fn finish(mut self, copy: &Simulation) -> Route {
        let mut since = None;
        for (index, standing) in (self.route.first_step..).zip(&self.standings) {
            let (Standing::Done(ends) | Standing::Failed(ends)) = *standing else { break };
            let Some(step) = self.step(copy, index, since.replace(ends), ends) else { break };
            self.route.steps.push(step);
        }
        self.route.waypoints.pop();
        sketch::coast_on(copy.system(), self.last, self.route)
    }

    /// From what was logged after `since` and up to `ends`.
    fn step(&self, copy: &Simulation, index: usize, since: Option<Instant>, ends: Instant) -> Option<Foreseen> {
        let (mut ignition, mut delta_v, mut failure, mut own_burn) = (None, 0.0, None, since.is_none());
        for event in &self.route.events {
            let during = since.is_none_or(|since| event.time >= since) && event.time <= ends;
            match &event.what {
                What::BurnStart => {
                    own_burn = during;
                    ignition = ignition.or(during.then_some(event.time));
                }
                What::BurnEnd { delta_v_m_s } if own_burn => delta_v += delta_v_m_s,
                What::PlanFailed { reason } if event.time >= ends && since != Some(ends) && during => {
                    failure = Some(reason.clone())
                }
                _ => {}
            }
        }
        let ignition = ignition.unwrap_or(if delta_v > 0.0 { self.route.waypoints.first()?.1.now } else { ends });
        let time = self.times.iter().find(|(place, _)| *place == index).map_or(ignition, |(_, time)| *time);
        let coast = self.route.stretches.iter().rfind(|stretch| stretch.from <= ignition && stretch.conic().is_some());
        let waited = &self.route.waypoints.iter().rfind(|(place, _)| *place <= index)?.1;
        let (center, state) =
            coast.map_or((waited.center, waited.rigid.state), |coast| (coast.center, coast.state_at(time)));
        Some(Foreseen {
            center,
            orbit: Conic::new(copy.system().body(center).mu, time, state),
            ignition,
            ends,
            delta_v,
            failure,
        })
    }
}
