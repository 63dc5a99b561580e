//! The state and its events in a user's units, as `worldline run --json` prints them, and in words.

use crate::{Craft, CraftId, Event, Simulation, Status, What};
use serde::Serialize;
use worldline_flight::Situation;

#[derive(Debug, Clone, Serialize)]
pub struct Report {
    pub elapsed_s: f64,
    pub hash: String,
    pub events: Vec<EventReport>,
    pub craft: Vec<CraftReport>,
}

#[derive(Debug, Clone, Serialize)]
pub struct EventReport {
    pub t_s: f64,
    pub craft: String,
    #[serde(flatten)]
    pub what: What,
    pub center: String,
    pub latitude_deg: f64,
    pub longitude_deg: f64,
    pub altitude_km: f64,
    pub surface_speed_m_s: f64,
}

/// A destroyed craft is given as it was at its last instant.
#[derive(Debug, Clone, Serialize)]
pub struct CraftReport {
    pub name: String,
    pub status: Status,
    pub center: String,
    pub mass_kg: f64,
    pub position_km: [f64; 3],
    pub velocity_km_s: [f64; 3],
    pub latitude_deg: f64,
    pub longitude_deg: f64,
    pub altitude_km: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docked_to: Option<String>,
    pub crew: u32,
    pub samples: usize,
    /// In the batteries; `None` without any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charge_wh: Option<f64>,
    #[serde(flatten)]
    pub elements: Elements,
}

/// Osculating, above the equatorial radius, and to the equator of date.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Elements {
    pub periapsis_altitude_km: f64,
    pub apoapsis_altitude_km: Option<f64>,
    pub inclination_deg: f64,
}

impl Elements {
    pub fn of(situation: &Situation) -> Self {
        let conic = situation.conic();
        let altitude_km = |radius: f64| (radius - situation.body.shape.equatorial_radius()) / 1e3;
        Self {
            periapsis_altitude_km: altitude_km(conic.periapsis()),
            apoapsis_altitude_km: conic.apoapsis().map(altitude_km),
            inclination_deg: conic.inclination(situation.north_pole()).to_degrees(),
        }
    }
}

/// Such as `199.8 × 200.3 km at 28.60°`.
impl std::fmt::Display for Elements {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.apoapsis_altitude_km {
            Some(apoapsis) => write!(f, "{:.1} × {apoapsis:.1} km", self.periapsis_altitude_km)?,
            None => write!(f, "unbound, periapsis {:.1} km", self.periapsis_altitude_km)?,
        }
        write!(f, " at {:.2}°", self.inclination_deg)
    }
}

/// Such as `coasting about earth, 199.8 × 200.3 km at 28.60°`.
impl std::fmt::Display for CraftReport {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (latitude, longitude) = (self.latitude_deg.to_radians(), self.longitude_deg.to_radians());
        let (place, status) = (
            worldline_planet::Place { latitude, longitude, altitude: 0.0 },
            format!("{:?}", self.status).to_lowercase(),
        );
        match self.status {
            Status::Coasting | Status::Flying => write!(f, "{status} about {}, {}", self.center, self.elements),
            _ => write!(f, "{status} on {} at {place}", self.center),
        }
    }
}

/// Such as `T+08:31.4`, `T+2:59:00.0` or `T+12d 02:59:00`.
pub fn mission_time(seconds: f64) -> String {
    let tenths = libm::round(seconds.abs() * 10.0) as u64;
    let (sign, whole) = (if seconds < 0.0 { '−' } else { '+' }, tenths / 10);
    let (days, hours, minutes, seconds) = (whole / 86_400, whole / 3600 % 24, whole / 60 % 60, whole % 60);
    match (days, hours) {
        (0, 0) => format!("T{sign}{minutes:02}:{seconds:02}.{}", tenths % 10),
        (0, _) => format!("T{sign}{hours}:{minutes:02}:{seconds:02}.{}", tenths % 10),
        _ => format!("T{sign}{days}d {hours:02}:{minutes:02}:{seconds:02}"),
    }
}

impl Simulation {
    pub(crate) fn event_report(&self, event: &Event) -> EventReport {
        EventReport {
            t_s: event.time.seconds_since(self.start()),
            craft: self.name_of(event).to_owned(),
            what: event.what.clone(),
            center: self.system().body(event.center).name.clone(),
            latitude_deg: event.place.latitude.to_degrees(),
            longitude_deg: event.place.longitude.to_degrees(),
            altitude_km: event.place.altitude / 1e3,
            surface_speed_m_s: event.surface_speed,
        }
    }

    pub fn report(&self) -> Report {
        Report {
            elapsed_s: self.now().seconds_since(self.start()),
            hash: self.hash(),
            events: self.events_by_time().into_iter().map(|event| self.event_report(event)).collect(),
            craft: self.fleet().flat_map(|craft| self.reports_with_guests(craft)).collect(),
        }
    }

    /// Sorted by time, then by craft.
    pub fn events_by_time(&self) -> Vec<&Event> {
        let mut events: Vec<&Event> = self.events().iter().collect();
        events.sort_by_key(|event| (event.time, event.craft));
        events
    }

    pub fn any_plan_failed(&self) -> bool {
        self.events().iter().any(|event| matches!(event.what, What::PlanFailed { .. }))
    }

    pub fn name_of(&self, event: &Event) -> &str {
        self.name(event.craft)
    }

    /// Of any craft that there is or was, or that is scheduled.
    pub fn name(&self, id: CraftId) -> &str {
        let own = self.craft(id).map(|craft| &craft.name).or_else(|| Some(&self.host_of(id)?.1.name));
        own.map(String::as_str).or_else(|| self.history.name(id)).unwrap_or_default()
    }

    /// A craft that is docked to another is given as the two together.
    fn reports_with_guests(&self, craft: &Craft) -> Vec<CraftReport> {
        let own = self.craft_report(craft);
        let docked = |guest: &crate::Guest| CraftReport {
            name: guest.name.clone(),
            docked_to: Some(own.name.clone()),
            ..own.clone()
        };
        [own.clone()].into_iter().chain(craft.docked_guests().map(docked)).collect()
    }

    pub fn craft_report(&self, craft: &Craft) -> CraftReport {
        let crate::Snapshot { situation, mass } = self.snapshot(craft);
        let (state, place) = (situation.rigid.state, situation.place());
        CraftReport {
            name: craft.name.clone(),
            status: if craft.is_cruising() { Status::Flying } else { craft.status() },
            center: situation.body.name.clone(),
            mass_kg: mass.mass,
            position_km: (state.position / 1e3).to_array(),
            velocity_km_s: (state.velocity / 1e3).to_array(),
            latitude_deg: place.latitude.to_degrees(),
            longitude_deg: place.longitude.to_degrees(),
            altitude_km: place.altitude / 1e3,
            docked_to: None,
            crew: craft.vehicle.crew(),
            samples: craft.vehicle.samples().count(),
            charge_wh: (craft.vehicle.battery_capacity() > 0.0).then(|| self.gauges(craft).charge / 3600.0),
            elements: Elements::of(&situation),
        }
    }

    /// Whether the event belongs in a flight log. What becomes of debris does; its every move does not.
    pub fn is_news(&self, event: &Event) -> bool {
        let commanded = match self.craft(event.craft) {
            Some(craft) => craft.vehicle.structure().has_command,
            None => event.craft.piece == 0 || self.host_of(event.craft).is_some(),
        };
        match &event.what {
            What::Merge { other } | What::Split { other } => {
                commanded && self.fleet().any(|craft| craft.name == *other && craft.id.launch != event.craft.launch)
            }
            What::Touchdown | What::Splashdown | What::Destroyed { .. } | What::Soi { .. } => true,
            _ => commanded,
        }
    }

    /// The event in words, without its time or the craft's name.
    pub fn describe(&self, event: &Event) -> String {
        let title = |name: &str| self.system().find(name).map_or_else(|_| name.to_owned(), |body| body.title.clone());
        let (place, body) = (event.place, &self.system().body(event.center).title);
        let motion = format!("{:.1} km up, {:.0} m/s", place.altitude / 1e3, event.surface_speed);
        match &event.what {
            What::Rollout { pad: Some(pad) } => format!("rolled out to pad {pad}, at {place}"),
            What::Rollout { pad: None } => format!("begins its flight at {body}"),
            What::Liftoff => format!("lift-off from {place}"),
            What::Stage { stage, released } if released.is_empty() => format!("stage {stage} fired"),
            What::Stage { stage, released } => format!("stage {stage}: released {}; {motion}", released.join(" and ")),
            What::BurnStart => "burn begins".into(),
            What::BurnEnd { delta_v_m_s } => format!("cut-off after {delta_v_m_s:.2} m/s"),
            What::Burnout => format!("burn-out; {motion}"),
            What::MaxQ { dynamic_pressure_kpa, mach } => {
                format!("max-Q: {dynamic_pressure_kpa:.1} kPa at Mach {mach:.2}; {motion}")
            }
            &What::Orbit { periapsis_altitude_km, apoapsis_altitude_km, inclination_deg, delta_v_left_m_s } => {
                let elements = Elements { periapsis_altitude_km, apoapsis_altitude_km, inclination_deg };
                format!("in orbit: {elements}, with {delta_v_left_m_s:.0} m/s left")
            }
            What::Soi { from, to } => {
                format!("passes from the sphere of influence of {} to that of {}", title(from), title(to))
            }
            What::AtmosphereEntry => {
                format!("enters the atmosphere of {body} at {:.0} m/s, over {place}", event.surface_speed)
            }
            What::AtmosphereExit => format!("leaves the atmosphere; {motion}"),
            What::Merge { other } => format!("comes within 6 km of {other}"),
            What::Split { other } => format!("draws away from {other}"),
            What::Touchdown => format!("touchdown at {:.1} m/s, at {place}", event.surface_speed),
            What::Splashdown => format!("splashdown at {:.1} m/s, at {place}", event.surface_speed),
            What::PartLost { part, cause } => format!("lost {part}, which {cause}"),
            What::PeakHeating { heat_flux_kw_m2 } => format!("peak heating: {heat_flux_kw_m2:.0} kW/m²; {motion}"),
            What::PeakDeceleration { g } => format!("peak deceleration: {g:.1} g; {motion}"),
            What::Parachute { part } => format!("opens {part}; {motion}"),
            What::Switch { parts, on, released } if released.is_empty() => {
                format!("{parts} {}", if *on { "on" } else { "off" })
            }
            What::Switch { released, .. } => format!("released {}", released.join(" and ")),
            What::Abort { .. } => format!("abort; {motion}"),
            What::Release { from } => format!("flies free of {from}"),
            What::Dock { other } => format!("docks with {other}"),
            What::Undock { other } => format!("undocks from {other}"),
            What::Transfer { what, amount, from, to } => {
                let unit = if ["crew", "samples"].contains(&what.as_str()) { "" } else { " kg of" };
                let what = if *amount == 1.0 && what == "samples" { "sample" } else { what };
                format!("moves {amount:.0}{unit} {what} from {from} to {to}")
            }
            What::Sample => format!("takes a sample of {body} at {place}"),
            What::Recovered { crew: 0, samples: 0 } => "recovered".into(),
            What::Recovered { crew, samples: 0 } => format!("recovered, with {crew} crew"),
            What::Recovered { crew, samples } => {
                format!("recovered, with {crew} crew and {samples} sample{}", if *samples == 1 { "" } else { "s" })
            }
            What::BatteryFlat => "the batteries are flat".into(),
            What::Refused { reason } => reason.clone(),
            What::Destroyed { cause, .. } => format!("destroyed: {cause}, at {place}{}", self.downrange(event)),
            What::Planned { summary } => format!("plans to {summary}"),
            What::StepDone { step, action, .. } => format!("step {step} done: {action}"),
            What::StepFailed { step, reason } => format!("step {step} failed, and the plan goes on: {reason}"),
            What::PlanHeld { other } => format!("held, since {other} has failed"),
            What::PlanFailed { reason } => format!("plan failed: {reason}"),
        }
    }

    fn downrange(&self, event: &Event) -> String {
        let is_liftoff = |other: &&Event| {
            other.what == What::Liftoff
                && other.craft.launch == event.craft.launch
                && other.center == event.center
                && other.time <= event.time
        };
        let radius_km = self.system().body(event.center).shape.radii.mean() / 1e3;
        let distance_km = self
            .events()
            .iter()
            .find(is_liftoff)
            .map(|liftoff| liftoff.place.up().angle_to(event.place.up()) * radius_km);
        distance_km.filter(|km| *km >= 1.0).map_or_else(String::new, |km| format!(", {km:.0} km from the pad"))
    }
}
