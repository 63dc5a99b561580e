//! Where a scenario's craft start: on a pad, on the ground, or with a given state.

use super::{Context, FASTEST, Origin};
use crate::launch::Start;
use serde::Deserialize;
use std::collections::BTreeMap;
use worldline_flight::{Aim, Rigid};
use worldline_input::quantity::{Angle, AngularRate, Finite};
use worldline_input::{Problem, Spanned, unknown};
use worldline_orbit::{BodyId, State, Vector};
use worldline_planet::{Departure, Place};

/// In metres: about a light-year, and far beyond anything that orbits the Sun.
const FARTHEST: f64 = 1e16;
/// In rad/s.
const FASTEST_SPIN: f64 = 100.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StateFile {
    center: Option<Spanned<String>>,
    position_km: Option<Spanned<Vec<Number>>>,
    velocity_km_s: Option<Spanned<Vec<Number>>>,
    file: Option<Spanned<String>>,
    object: Option<String>,
    pointing: Option<Aim>,
    /// Roll, pitch and yaw.
    #[serde(default)]
    spin: [AngularRate; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GroundFile {
    body: String,
    latitude: Angle,
    longitude: Angle,
    /// Clockwise from north; else east.
    heading: Option<Angle>,
}

/// A finite number, or the text that a formula has left of one.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
struct Number(f64);

impl TryFrom<toml::Value> for Number {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let value = value.as_str().and_then(|text| text.parse().ok()).map_or(value, toml::Value::Float);
        Finite::deserialize(value).map(|number| Self(number.0)).map_err(|error| error.message().to_owned())
    }
}

/// How many of each site's pads are taken.
#[derive(Default)]
pub(super) struct Pads(BTreeMap<String, usize>);

impl Pads {
    /// The free pad nearest to the site's own place.
    pub fn next(&mut self, name: &Spanned<String>, context: &Context) -> Result<(Origin, Departure), Problem> {
        let (sites, key) = (context.system.sites(), name.get_ref().trim().to_lowercase().replace([' ', '_'], "-"));
        let site = sites
            .get(&key)
            .ok_or_else(|| context.document.problem(name, unknown("site", name.get_ref(), sites.keys())))?;
        let taken = self.0.entry(key).or_default();
        let full = || context.document.problem(name, format!("all {taken} pads at {} are taken", site.title));
        let place = crate::launch::pads_at(context.system, site).nth(*taken).ok_or_else(full)?;
        *taken += 1;
        Ok((Origin::Pad(site.body, place), site.departure))
    }
}

pub(super) fn standing(given: &Spanned<GroundFile>, context: &Context) -> Result<Origin, Problem> {
    let GroundFile { ref body, latitude: Angle(latitude), longitude: Angle(longitude), heading } = *given.get_ref();
    let refuse = |cause: String| context.document.problem(given, cause);
    let (body, place) = (context.system.find(body).map_err(refuse)?, Place { latitude, longitude, altitude: 0.0 });
    Start::Ground { body: body.id, latitude, longitude, heading: 0.0 }.check(context.system).map_err(refuse)?;
    let place = Place { altitude: body.terrain.at(place.up()).surface(), ..place };
    Ok(Origin::Ground(body.id, place, heading.map_or(std::f64::consts::FRAC_PI_2, |angle| angle.0)))
}

/// The craft starts about whichever body's sphere of influence it is in.
pub(super) fn moving(given: &Spanned<StateFile>, context: &Context) -> Result<Origin, Problem> {
    let (system, refuse) = (context.system, |cause: String| context.document.problem(given, cause));
    let (center, state) = given.get_ref().state(context).unwrap_or_else(|| {
        Err(refuse("a `state` needs `center`, `position_km` and `velocity_km_s`, or else a `file`".into()))
    })?;
    let spin = Vector::from(given.get_ref().spin.map(|rate| rate.0));
    if !(state.position.norm() < FARTHEST && state.velocity.norm() < FASTEST && spin.norm() < FASTEST_SPIN) {
        return Err(refuse(
            "a craft must start within a light-year, below a tenth of the speed of light, and spinning below 100 rad/s"
                .into(),
        ));
    }
    let (center, state) = system.recentre(center, context.start, state).map_err(|error| refuse(error.to_string()))?;
    let (body, place) = (system.body(center), system.body(center).place(state.position, context.start));
    let depth = body.terrain.at(place.up()).surface() - place.altitude;
    if depth > 0.0 {
        return Err(refuse(format!(
            "this state is inside {}, {:.3} km below its surface; a position is measured from the centre",
            body.title,
            depth / 1e3
        )));
    }
    let (aim, body_spin) =
        (given.get_ref().pointing.unwrap_or(Aim::Prograde), body.spin.at(context.start).angular_velocity);
    Ok(Origin::Moving(center, Rigid { state, attitude: aim.attitude(state, body_spin), spin }))
}

impl StateFile {
    /// `None` if the keys are not one of the two sets.
    fn state(&self, context: &Context) -> Option<Result<(BodyId, State), Problem>> {
        let document = context.document;
        let vector = |given: &Spanned<Vec<Number>>| match &given.get_ref()[..] {
            [x, y, z] => Ok(Vector::new(x.0, y.0, z.0) * 1e3),
            _ => Err(document.problem(given, "a vector has three numbers: x, y and z")),
        };
        let typed = |center: &Spanned<String>, position, velocity| {
            let center = context.system.identify(center.get_ref()).map_err(|cause| document.problem(center, cause))?;
            Ok((center, State { position: vector(position)?, velocity: vector(velocity)? }))
        };
        match (&self.center, &self.position_km, &self.velocity_km_s, &self.file, &self.object) {
            (Some(center), Some(position), Some(velocity), None, None) => Some(typed(center, position, velocity)),
            (None, None, None, Some(file), object) => {
                let found = worldline_exchange::start_state(
                    &context.folder.join(file.get_ref()),
                    object.as_deref(),
                    context.start,
                    context.system,
                );
                Some(found.map_err(|cause| document.problem(file, cause)))
            }
            _ => None,
        }
    }
}
