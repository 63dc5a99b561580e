//! What happened, when and where.

use crate::CraftId;
use serde::{Deserialize, Serialize};
use worldline_flight::Situation;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::Place;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub time: Instant,
    pub craft: CraftId,
    pub what: What,
    /// Where the craft was on the tick that noted it.
    pub center: BodyId,
    pub place: Place,
    pub surface_speed: f64,
}

/// The names and units are those of the JSON report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum What {
    /// A scheduled craft has appeared: on that pad of its site, counted from 1, or else on open ground or in orbit.
    Rollout {
        pad: Option<usize>,
    },
    Liftoff,
    /// `stage` counts from 1, and `released` names the pieces that it let go.
    Stage {
        stage: usize,
        released: Vec<String>,
    },
    BurnStart,
    /// `delta_v_m_s` is the integral of thrust over mass.
    BurnEnd {
        delta_v_m_s: f64,
    },
    /// Engines stopped for want of propellant.
    Burnout,
    MaxQ {
        dynamic_pressure_kpa: f64,
        mach: f64,
    },
    /// An ascent has ended in this orbit.
    Orbit {
        periapsis_altitude_km: f64,
        apoapsis_altitude_km: Option<f64>,
        inclination_deg: f64,
        delta_v_left_m_s: f64,
    },
    Soi {
        from: String,
        to: String,
    },
    AtmosphereEntry,
    AtmosphereExit,
    Merge {
        other: String,
    },
    Split {
        other: String,
    },
    Touchdown,
    Splashdown,
    /// `part` is the one that gave way first.
    Destroyed {
        cause: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<String>,
    },
    /// The rest of the craft flies on.
    PartLost {
        part: String,
        cause: String,
    },
    /// At the stagnation point, into a cold wall.
    PeakHeating {
        heat_flux_kw_m2: f64,
    },
    PeakDeceleration {
        g: f64,
    },
    /// It begins to open.
    Parachute {
        part: String,
    },
    Switch {
        parts: String,
        on: bool,
        released: Vec<String>,
    },
    Abort {
        released: Vec<String>,
    },
    /// A piece with a command part has become a craft of its own.
    Release {
        from: String,
    },
    Dock {
        other: String,
    },
    Undock {
        other: String,
    },
    /// `amount` is in kg, or by the head.
    Transfer {
        what: String,
        amount: f64,
        from: String,
        to: String,
    },
    Sample,
    Recovered {
        crew: u32,
        samples: usize,
    },
    /// The command part has stopped for want of charge.
    BatteryFlat,
    /// An order could not be carried out.
    Refused {
        reason: String,
    },
    /// An autopilot has solved its problem.
    Planned {
        summary: String,
    },
    /// `step` counts from 1.
    StepDone {
        step: usize,
        name: Option<String>,
        action: String,
    },
    /// The plan goes on, as the step said that it should.
    StepFailed {
        step: usize,
        reason: String,
    },
    /// The plan waits on a flight that has failed.
    PlanHeld {
        other: String,
    },
    PlanFailed {
        reason: String,
    },
}

impl Event {
    pub(crate) fn new(craft: CraftId, situation: &Situation, what: What) -> Self {
        Self {
            time: situation.now,
            craft,
            what,
            center: situation.body.id,
            place: situation.place(),
            surface_speed: situation.surface_velocity().norm(),
        }
    }

    /// The same event, dated to an instant inside the tick just ended.
    pub(crate) fn dated(self, time: Instant) -> Self {
        Self { time, ..self }
    }
}

impl What {
    /// As the report spells it.
    pub fn kind(&self) -> String {
        serde_json::to_value(self).ok().and_then(|event| Some(event["kind"].as_str()?.to_owned())).unwrap_or_default()
    }

    /// Whether a player who is warping time would want it to stop for this.
    pub fn matters(&self) -> bool {
        use What::*;
        matches!(
            self,
            Soi { .. }
                | AtmosphereEntry
                | Merge { .. }
                | Touchdown
                | Splashdown
                | Destroyed { .. }
                | PlanFailed { .. }
                | PartLost { .. }
                | Dock { .. }
                | BatteryFlat
        )
    }
}
