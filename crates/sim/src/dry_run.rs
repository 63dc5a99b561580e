//! The dry run: the real simulation flown ahead on a copy, so that it cannot disagree with the flight.

use crate::{Craft, CraftId, Event, Simulation, Status, Stop, What};
use serde::Serialize;
use std::collections::BTreeMap;
use worldline_orbit::Instant;
use worldline_pilot::{Pilot, Standing};

/// Lift-offs nearer than this in metres, and in seconds, are in each other's way.
const SAME_RANGE: (f64, f64) = (2_000.0, 600.0);

pub struct DryRun {
    /// The copy, at the end. It can be rewound to any moment of the run.
    pub flown: Simulation,
    pub stop: Stop,
    /// One for each craft with a command part, and each launch that was called off.
    pub flights: Vec<Margins>,
    pub conflicts: Vec<Conflict>,
}

/// How one flight ends, and how near it comes to its limits.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Margins {
    #[serde(skip)]
    pub id: CraftId,
    pub craft: String,
    pub verdict: Verdict,
    pub steps_done: usize,
    pub steps: usize,
    /// Counted from 1.
    pub failed_step: Option<usize>,
    pub failed_t_s: Option<f64>,
    pub reason: Option<String>,
    pub liftoff_t_s: Option<f64>,
    /// When its last finished step ended.
    pub last_step_t_s: Option<f64>,
    pub delta_v_used_m_s: f64,
    /// `None` while it is docked to another, and once it is gone.
    pub delta_v_left_m_s: Option<f64>,
    pub max_q_kpa: Option<f64>,
    /// The greatest shares of any part's limits, at which it fails. Read every two seconds of the run's flight.
    pub heat_share: f64,
    pub load_share: f64,
    pub hardest_landing_m_s: Option<f64>,
    pub center: Option<String>,
    pub periapsis_altitude_km: Option<f64>,
    pub apoapsis_altitude_km: Option<f64>,
    pub inclination_deg: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// No step is left.
    #[default]
    Done,
    /// Steps are still to come at the end of the run.
    Pending,
    /// It waits on a flight that has failed.
    Held,
    /// Destroyed, though with no step left to fail.
    Lost,
    Failed,
}

/// Two flights that want one place at once, or an order that can no longer be followed.
#[derive(Debug, Clone, Serialize)]
pub struct Conflict {
    #[serde(skip)]
    pub id: CraftId,
    pub t_s: f64,
    pub craft: String,
    pub cause: String,
}

impl Simulation {
    /// Flies a copy on to `until`, under any recorded orders too. `go_on` is asked as by [`Self::advance_while`].
    pub fn dry_run(&self, until: Instant, mut go_on: impl FnMut(&Self) -> bool) -> DryRun {
        let (mut flown, mut strains) = (self.clone(), BTreeMap::<CraftId, [f64; 2]>::new());
        let stop = flown.advance_while(until, |copy, _| {
            for craft in copy.fleet().filter(|craft| craft.is_ticking() && craft.is_controllable()) {
                let (gauges, [heat, load]) = (copy.gauges(craft), strains.entry(craft.id).or_default());
                (*heat, *load) = (heat.max(gauges.heat.share), load.max(gauges.load.share));
            }
            go_on(copy)
        });
        let mut events: BTreeMap<CraftId, Vec<&Event>> = BTreeMap::new();
        flown.events().iter().for_each(|event| events.entry(event.craft).or_default().push(event));
        let margins = |id: CraftId| {
            let [heat_share, load_share] = strains.get(&id).copied().unwrap_or_default();
            Margins { heat_share, load_share, ..flown.margins(id, events.get(&id).map_or(&[], Vec::as_slice)) }
        };
        let (flights, conflicts) = (flown.flights().into_iter().map(margins).collect(), flown.conflicts());
        DryRun { flown, stop, flights, conflicts }
    }

    /// In order of id, all that has or had a command part: craft, their guests, and launches to come or called off.
    pub fn flights(&self) -> Vec<CraftId> {
        let commanded = |craft: &&Craft| craft.id.piece == 0 || craft.vehicle.structure().has_command;
        let guests = self.fleet().flat_map(|craft| &craft.guests).map(|guest| guest.id);
        let failed = self.events().iter().filter(|event| matches!(event.what, What::PlanFailed { .. }));
        let own = self.fleet().filter(commanded).map(|craft| craft.id);
        let mut ids: Vec<_> = own.chain(guests).chain(self.launches().map(|(id, _)| id)).collect();
        ids.extend(failed.map(|event| event.craft));
        ids.sort();
        ids.dedup();
        ids
    }

    /// That of a craft, or of a guest of one.
    pub fn pilot(&self, id: CraftId) -> Option<&Pilot> {
        self.craft(id).map(|craft| &craft.pilot).or_else(|| Some(&self.host_of(id)?.1.pilot))
    }

    fn margins(&self, id: CraftId, events: &[&Event]) -> Margins {
        let since_start = |time: Instant| time.seconds_since(self.start());
        let greatest = |figure: fn(&Event) -> Option<f64>| events.iter().copied().filter_map(figure).reduce(f64::max);
        let standings: Vec<Standing> = match self.pilot(id) {
            Some(pilot) => (0..pilot.plan().len()).map(|index| pilot.standing(index)).collect(),
            None => vec![Standing::ToCome; self.steps_to_come(id).len()],
        };
        let ends =
            standings.iter().filter_map(|standing| if let Standing::Done(end) = standing { Some(*end) } else { None });
        let last = |read: fn(&What) -> Option<&String>| {
            events.iter().rev().find_map(|event| Some((event.time, read(&event.what)?.clone())))
        };
        let failure = last(|what| if let What::PlanFailed { reason } = what { Some(reason) } else { None });
        let loss = last(|what| if let What::Destroyed { cause, .. } = what { Some(cause) } else { None });
        let verdict = match standings.last() {
            _ if failure.is_some() => Verdict::Failed,
            _ if loss.is_some() => Verdict::Lost,
            _ if standings.contains(&Standing::Held) => Verdict::Held,
            None | Some(Standing::Done(_) | Standing::Failed(_) | Standing::Dropped) => Verdict::Done,
            Some(_) => Verdict::Pending,
        };
        // A step that failed and was skipped is not the one that stopped the plan.
        let skipped = events.iter().filter(|event| matches!(event.what, What::StepFailed { .. })).count();
        let mut unfinished =
            (1..).zip(&standings).filter(|(_, step)| matches!(step, Standing::Failed(_) | Standing::Dropped));
        let (failed_at, reason) = failure.or(loss).unzip();

        let free = self.craft(id).filter(|craft| !craft.is_gone());
        let whole = free.or_else(|| Some(self.host_of(id)?.0)).map(|craft| self.craft_report(craft));
        let orbit = whole.as_ref().filter(|report| matches!(report.status, Status::Coasting | Status::Flying));
        let burns = |event: &&Event| if let What::BurnEnd { delta_v_m_s } = event.what { delta_v_m_s } else { 0.0 };
        Margins {
            id,
            craft: self.name(id).to_owned(),
            verdict,
            steps_done: ends.clone().count(),
            steps: standings.len(),
            failed_step: unfinished.nth(skipped).map(|(number, _)| number).filter(|_| verdict == Verdict::Failed),
            failed_t_s: failed_at.map(since_start),
            reason,
            liftoff_t_s: events.iter().find(|event| event.what == What::Liftoff).map(|event| since_start(event.time)),
            last_step_t_s: ends.max().map(since_start),
            delta_v_used_m_s: events.iter().map(burns).fold(0.0, |sum, burn| sum + burn),
            delta_v_left_m_s: free.map(|craft| craft.vehicle.delta_v()),
            max_q_kpa: greatest(|event| match event.what {
                What::MaxQ { dynamic_pressure_kpa, .. } => Some(dynamic_pressure_kpa),
                _ => None,
            }),
            heat_share: 0.0,
            load_share: 0.0,
            hardest_landing_m_s: greatest(|event| {
                matches!(event.what, What::Touchdown | What::Splashdown).then_some(event.surface_speed)
            }),
            periapsis_altitude_km: orbit.map(|report| report.elements.periapsis_altitude_km),
            apoapsis_altitude_km: orbit.and_then(|report| report.elements.apoapsis_altitude_km),
            inclination_deg: orbit.map(|report| report.elements.inclination_deg),
            center: whole.map(|report| report.center),
        }
    }

    fn conflicts(&self) -> Vec<Conflict> {
        let conflict = |id: CraftId, time: Instant, cause: String| Conflict {
            id,
            t_s: time.seconds_since(self.start()),
            craft: self.name(id).to_owned(),
            cause,
        };
        let (mut conflicts, mut liftoffs) = (Vec::new(), Vec::<&Event>::new());
        for event in self.events() {
            let at = |event: &Event| self.system().body(event.center).shape.position(event.place);
            match event.what {
                What::Rollout { pad: Some(pad @ 2..) } => {
                    conflicts.push(conflict(
                        event.craft,
                        event.time,
                        format!("finds pad 1 taken, and goes to pad {pad}"),
                    ));
                }
                What::Liftoff => {
                    liftoffs.retain(|earlier| event.time.seconds_since(earlier.time) < SAME_RANGE.1);
                    let beside = |earlier: &&&Event| {
                        earlier.craft.launch != event.craft.launch
                            && earlier.center == event.center
                            && (at(earlier) - at(event)).norm() < SAME_RANGE.0
                    };
                    if let Some(earlier) = liftoffs.iter().rev().find(beside) {
                        let (gap, apart) = (event.time.seconds_since(earlier.time), (at(earlier) - at(event)).norm());
                        let cause =
                            format!("lifts off {gap:.0} s after {}, {apart:.0} m from its pad", self.name_of(earlier));
                        conflicts.push(conflict(event.craft, event.time, cause));
                    }
                    liftoffs.push(event);
                }
                _ => {}
            }
        }
        for recorded in self.orders() {
            let cause = recorded.refused.iter().map(|reason| format!("a recorded order cannot be followed: {reason}"));
            conflicts.extend(cause.map(|cause| conflict(recorded.craft, recorded.time, cause)));
        }
        conflicts.sort_by(|a, b| a.t_s.total_cmp(&b.t_s));
        conflicts
    }
}

impl DryRun {
    pub fn any_failed(&self) -> bool {
        self.flights.iter().any(|flight| flight.verdict == Verdict::Failed)
    }

    pub fn flight(&self, id: CraftId) -> Option<&Margins> {
        self.flights.iter().find(|flight| flight.id == id)
    }
}

/// The verdict in a line, such as `step 2 fails at T+08:31.4: out of propellant, 120 m/s short`.
impl std::fmt::Display for Margins {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let when = self.failed_t_s.map(crate::report::mission_time).unwrap_or_default();
        let (reason, next) = (self.reason.as_deref().unwrap_or_default(), self.steps_done + 1);
        match (self.verdict, self.failed_step) {
            (Verdict::Failed, Some(step)) => write!(f, "step {step} fails at {when}: {reason}"),
            (Verdict::Failed, None) => write!(f, "fails at {when}: {reason}"),
            (Verdict::Lost, _) => write!(f, "is destroyed at {when}: {reason}"),
            (Verdict::Held, _) => write!(f, "is held at step {next}, by a flight that fails"),
            (Verdict::Pending, _) => write!(f, "has done {} of {} steps by the end", self.steps_done, self.steps),
            (Verdict::Done, _) if self.steps == 0 => f.write_str("has no plan"),
            (Verdict::Done, _) => f.write_str("completes its plan"),
        }
    }
}
