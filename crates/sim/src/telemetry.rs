//! The figures of a craft that are worth a table or a plot. Nothing here changes anything.

use crate::report::Elements;
use crate::{Craft, CraftId, Simulation, Snapshot, Status};
use worldline_orbit::{BodyId, Instant, State};

pub const FIGURES: [&str; 12] = [
    "latitude_deg",
    "longitude_deg",
    "altitude_km",
    "speed_m_s",
    "surface_speed_m_s",
    "mass_kg",
    "thrust_kn",
    "dynamic_pressure_kpa",
    "pitch_deg",
    "periapsis_altitude_km",
    "apoapsis_altitude_km",
    "inclination_deg",
];

#[derive(Debug, Clone)]
pub struct Sample {
    pub time: Instant,
    pub status: Status,
    pub center: BodyId,
    pub state: State,
    /// As named in [`FIGURES`]; NaN where there is none.
    pub figures: [f64; 12],
}

impl Sample {
    pub fn of(simulation: &Simulation, craft: &Craft) -> Self {
        let Snapshot { situation, mass } = simulation.snapshot(craft);
        let (state, elements) = (situation.rigid.state, Elements::of(&situation));
        let place = situation.place();
        let figures = [
            place.latitude.to_degrees(),
            place.longitude.to_degrees(),
            place.altitude / 1e3,
            state.velocity.norm(),
            situation.surface_velocity().norm(),
            mass.mass,
            craft.vehicle.thrust(craft.controls.throttle, situation.air.pressure) / 1e3,
            situation.dynamic_pressure() / 1e3,
            90.0 - situation.rigid.nose().angle_to(situation.local.up).to_degrees(),
            elements.periapsis_altitude_km,
            elements.apoapsis_altitude_km.unwrap_or(f64::NAN),
            elements.inclination_deg,
        ];
        Self { time: situation.now, status: craft.status(), center: situation.body.id, state, figures }
    }

    pub fn figure(&self, name: &str) -> f64 {
        self.figures[FIGURES.iter().position(|figure| *figure == name).expect("a known figure")]
    }
}

impl Simulation {
    /// Samples of a craft, or of its host, on a copy: `count` evenly over that part of the past and future, and
    /// one each side of its own events. It gives up if `go_on` says so.
    pub fn trace(&self, id: CraftId, [from, to]: [Instant; 2], count: u32, go_on: impl Fn() -> bool) -> Vec<Sample> {
        let from = from.max(self.start());
        let even =
            (0..=count).map(|step| from.plus_seconds(to.seconds_since(from) * f64::from(step) / f64::from(count)));
        let events = self.history.line().events.iter().filter(|event| event.craft == id);
        let around = events.flat_map(|event| [-0.04, 0.04].map(|seconds| event.time.plus_seconds(seconds)));
        let mut times: Vec<_> = even.chain(around).filter(|time| (from..=to).contains(time)).collect();
        times.sort();
        times.dedup();

        let mut copy = self.clone();
        let sample = |time| {
            copy.rewind(time);
            copy.advance(time);
            let craft = copy.craft(id).or_else(|| Some(copy.host_of(id)?.0))?;
            (!craft.is_gone()).then(|| Sample::of(&copy, craft))
        };
        times.into_iter().take_while(|_| go_on()).filter_map(sample).collect()
    }
}
