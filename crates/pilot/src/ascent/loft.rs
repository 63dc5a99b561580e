//! The lofted ascent: thrust until the apoapsis is high enough, coast up to it, and burn into orbit there.
//!
//! It suits a craft that would reach orbital speed long before orbital height: one with very high thrust, one on a
//! tiny moon, or one under deep air.

use super::plane::{Compass, Plane};
use crate::attitude::Target;
use crate::burn::{Burn, Circularise};
use crate::decision::{Outcome, Progress};
use crate::orbital::apsis::{Apsides, Reshaping};
use crate::orbital::plane::{OrbitPlane, Turning};
use crate::plan::Verb;
use crate::series::Series;
use crate::task::Autopilot;
use crate::wait::next_apsis;
use crate::{Decision, Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_flight::boundary::floor;
use worldline_flight::{Controls, Situation};
use worldline_orbit::{Conic, Instant, State, Vector};
use worldline_planet::Air;

/// Above this many pascals, a coasting craft keeps its nose into the wind.
const WINDY: f64 = 1.0;

/// All that follows the first cut-off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Loft {
    /// Until it is time to turn, once that is known.
    Coasting(Option<Instant>),
    Inserting(Burn),
    Turning(Series<Turning>),
    Rounding(Series<Reshaping>),
}

/// The speed that the air above will take from a craft that coasts up through it, slowing at `drag` now.
pub(super) fn drag_to_come(air: &Air, gravity: f64, drag: f64, climb: f64) -> f64 {
    if drag > 0.0 { drag * air.pressure / (air.density * gravity * climb.max(1.0)) } else { 0.0 }
}

/// The delta-v along the nose that would bring the apoapsis up to `radius`.
pub(super) fn to_cut_off(situation: &Situation, drag: f64, radius: f64) -> f64 {
    let (state, airflow) = (situation.rigid.state, situation.surface_velocity());
    let lost = drag_to_come(&situation.air, situation.weight(1.0), drag, airflow.dot(situation.local.up));
    let velocity = state.velocity - airflow.direction().unwrap_or(Vector::ZERO) * lost.min(airflow.norm());
    let top = |more: f64| {
        let state = State { velocity: velocity + situation.rigid.nose() * more, ..state };
        Conic::new(situation.body.mu, situation.now, state).apoapsis().unwrap_or(1e3 * radius)
    };
    (radius - top(0.0)) * 0.01 / (top(0.01) - top(0.0)).max(1e-9)
}

impl Loft {
    pub fn autopilot(&mut self) -> Option<&mut dyn Autopilot> {
        match self {
            Self::Coasting(_) => None,
            Self::Inserting(burn) => Some(burn),
            Self::Turning(turning) => Some(turning),
            Self::Rounding(rounding) => Some(rounding),
        }
    }

    pub fn falls_short(&self, situation: &Situation) -> bool {
        let coasts = matches!(self, Self::Coasting(_)) || matches!(self, Self::Inserting(burn) if !burn.was_lit());
        coasts && situation.conic().apoapsis().is_some_and(|top| top < floor(situation.body))
    }

    pub fn activity(&self) -> (String, Option<Instant>) {
        self.clone().autopilot().map_or(("coasting to apoapsis".into(), None), |autopilot| autopilot.activity())
    }

    pub fn fly(&mut self, plane: &mut Plane, altitude: f64, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        let (situation, now) = (sense.situation, sense.situation.now);
        match self.autopilot().map(|autopilot| autopilot.fly(sense, notes)).transpose()? {
            Some(Progress::Done) | None => {}
            Some(progress) => return Ok(progress),
        }
        let rounding =
            || Series::new(Apsides { periapsis: Some(altitude), apoapsis: Some(altitude) }.planner(now), sense);
        *self = match self {
            Self::Coasting(Some(turn)) if now < *turn => return Ok(Progress::Waiting(*turn)),
            Self::Coasting(turn) => {
                let rising = situation.rigid.state.position.dot(situation.rigid.state.velocity) > 0.0;
                let apoapsis = if rising { next_apsis(sense, true)? } else { now };
                let begin = apoapsis.plus_seconds(-Circularise.lead(apoapsis, sense));
                if now < begin && situation.dynamic_pressure() > WINDY {
                    let steer = Target::along(situation.surface_velocity() / situation.surface_velocity().norm())
                        .steering(sense, 0.0)
                        .steer;
                    return Ok(Progress::Doing(Decision::flying(Controls { steer, ..Controls::default() })));
                } else if now < begin {
                    *turn = Some(begin);
                    return Ok(Progress::Waiting(begin));
                }
                let state = sense.outlook.conic_at(apoapsis).start;
                let compass = Compass::over(state.position, situation.north_pole());
                plane.follow(&compass, state.velocity);
                let velocity =
                    plane.heading(&compass, state.velocity) * (situation.body.mu / state.position.norm()).sqrt();
                Self::Inserting(Burn::new(velocity - state.velocity, 1.0, apoapsis, sense)?.made_round())
            }
            Self::Inserting(_) => match plane.inclination(situation.north_pole()) {
                None => Self::Rounding(rounding()?),
                inclination => {
                    let node = plane.normal.map(|normal| OrbitPlane::node_of(normal, situation.north_pole()));
                    Self::Turning(Series::new(
                        OrbitPlane { inclination, node, ..OrbitPlane::default() }.planner(now),
                        sense,
                    )?)
                }
            },
            Self::Turning(_) => Self::Rounding(rounding()?),
            Self::Rounding(_) => return Ok(Progress::Done),
        };
        self.fly(plane, altitude, &Sense { delta_v_gained: 0.0, ..*sense }, notes)
    }
}
