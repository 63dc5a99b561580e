//! Changing an apsis, and capture, which is the same burn made from a hyperbola.

use super::ellipse::{Ellipse, period_for, speed_at};
use super::{km, longest_lead};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::series::{Next, Planner, Series, Trial, soonest};
use crate::sketch::{Point, Sketch};
use crate::solve::correct_along;
use crate::task::Task;
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_flight::boundary::floor;
use worldline_orbit::{Conic, Instant, Vector};
use worldline_planet::Body;

/// An apsis within this share of its radius is left alone: 130 m in low Earth orbit.
const NEAR_ENOUGH: f64 = 2e-5;
/// After a capture, likewise.
const CAPTURED: f64 = 1e-3;

/// Heights above the equatorial radius. Either may be left as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Apsides {
    pub periapsis: Option<f64>,
    pub apoapsis: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// `None` for a circular orbit.
    pub apoapsis: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reshaping {
    /// Those still to set.
    wanted: Apsides,
    from: Instant,
    /// Whether the craft has still to brake into orbit.
    arriving: bool,
    tolerance: f64,
}

impl Verb for Apsides {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("periapsis", Kind::Length, &mut self.periapsis, "The new lowest height."),
            Field::new("apoapsis", Kind::Length, &mut self.apoapsis, "The new greatest height.").positive(),
        ]
    }

    fn check(&self) -> Result<(), String> {
        match (self.periapsis, self.apoapsis) {
            (None, None) => Err("`change-apsis` needs `periapsis`, `apoapsis` or both".into()),
            (Some(low), Some(high)) if low > high => Err("the periapsis cannot lie above the apoapsis".into()),
            _ => Ok(()),
        }
    }

    fn lead(&self, _: Instant, sense: &Sense) -> f64 {
        longest_lead(sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(self.planner(time), sense).map(Task::from)
    }
}

impl Verb for Capture {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("apoapsis", Kind::Length, &mut self.apoapsis, "Its height; else the orbit is circular.")
                .positive(),
        ]
    }

    fn lead(&self, _: Instant, sense: &Sense) -> f64 {
        longest_lead(sense)
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(self.planner(sense), sense).map(Task::from)
    }
}

impl Apsides {
    pub(crate) fn planner(self, from: Instant) -> Reshaping {
        Reshaping { wanted: self, from, arriving: false, tolerance: NEAR_ENOUGH }
    }
}

impl Capture {
    pub(crate) fn planner(&self, sense: &Sense) -> Reshaping {
        let wanted = Apsides { periapsis: None, apoapsis: self.apoapsis };
        Reshaping { wanted, from: sense.situation.now, arriving: true, tolerance: CAPTURED }
    }
}

fn radius_of(body: &Body, height: f64) -> Result<f64, String> {
    match body.shape.equatorial_radius() + height {
        ..=0.0 => Err(format!("{} is below the centre of {}", km(height), body.title)),
        radius if radius >= body.soi => {
            Err(format!("{} is outside the sphere of influence of {}", km(height), body.title))
        }
        radius => Ok(radius),
    }
}

/// The impulse that gives the orbit an apsis at `far`. An oval one that stays oval keeps its other apsis; any other
/// gets one here.
fn impulse(orbit: &Conic, far: f64) -> Vector {
    let (state, radius) = (orbit.start, orbit.start.position.norm());
    let [prograde, normal, _] = state.orbital_axes();
    let stays_oval = orbit.eccentricity() > 0.05 && far > 1.2 * radius && radius < 1.1 * orbit.periapsis();
    let (near, way) =
        if stays_oval { (orbit.periapsis(), prograde) } else { (radius, normal.cross(state.position) / radius) };
    way * speed_at(orbit.mu, radius, near + far) - state.velocity
}

/// The finite burn that puts the real far side of the orbit at that radius. `orbit` has its epoch at the burn.
pub(super) fn far_side_burn(trial: &Trial, body: &Body, orbit: Conic, far: f64) -> Vector {
    let guess = impulse(&orbit, far);
    let opposite = orbit.epoch.plus_seconds(0.5 * period_for(body.mu, orbit.start.position.norm() + far));
    let rises = far > orbit.start.position.norm();
    correct_along(guess, orbit.start.orbital_axes()[0], 1e-6, |delta_v| {
        let cut_off = Some(trial.cut_off(delta_v)).filter(|point| point.body.id == body.id)?;
        let there = Some(trial.sketch.coast(cut_off, opposite)).filter(|point| point.body.id == body.id);
        let conic = there.unwrap_or(cut_off).conic();
        // 1/q + 1/Q = 2/p holds for a hyperbola too, and keeps the miss smooth through capture.
        let inverse = match conic.eccentricity() {
            ..0.05 => 1.0 / conic.start.position.norm(),
            _ if rises => 2.0 * conic.mu / conic.angular_momentum().norm_squared() - 1.0 / conic.periapsis(),
            _ => 1.0 / conic.periapsis(),
        };
        Some(far * inverse - 1.0)
    })
}

impl Reshaping {
    /// Brakes at the next periapsis: of this body if the craft is falling past it, else of the next that it meets.
    fn capture(&mut self, sense: &Sense) -> Result<Next, String> {
        let (sketch, here) = (Sketch::new(sense), Point::of(sense.situation));
        let (conic, ahead) = (here.conic(), |seconds: f64| here.time.plus_seconds(seconds));
        let passing = here.body.parent.is_some() && Ellipse::of(here).is_err();
        let horizon =
            ahead(if passing { conic.time_to_periapsis().unwrap_or(0.0) } else { conic.period().unwrap_or(1e9) });
        let body = sketch.next_encounter(here, horizon).filter(|_| !passing).unwrap_or(here.body);
        let arrival = sketch.arrival(here, body, horizon).filter(|_| body.parent.is_some());
        let (time, near) = match arrival {
            Some(arrival) if arrival.time > here.time => (arrival.time, arrival.conic.periapsis()),
            // Past the periapsis, the sooner the better.
            _ if passing => (soonest(here.state.velocity.norm() * 0.3, sense), here.state.position.norm()),
            _ => return Err("the path meets no moon or planet; transfer to one first".into()),
        };
        if near < floor(body) {
            let height = km(near - body.shape.equatorial_radius());
            return Err(format!("the periapsis at {}, {height}, is in its air or its mountains", body.title));
        }
        let height = near - body.shape.equatorial_radius();
        let apoapsis = self.wanted.apoapsis.unwrap_or(height);
        self.wanted = Apsides { periapsis: Some(height.min(apoapsis)), apoapsis: Some(height.max(apoapsis)) };
        if apoapsis - height > 0.2 * near {
            // The burn itself sets so high an apoapsis, and only a periapsis that has sagged badly is worth the wait.
            (self.wanted.apoapsis, self.tolerance) = (None, 10.0 * CAPTURED);
        }
        let trial = Trial::new(sense, time);
        let state = trial.unburnt.state - sense.space.system.state(body.id, trial.unburnt.body.id, time);
        let delta_v = far_side_burn(&trial, body, Conic::new(body.mu, time, state), radius_of(body, apoapsis)?);
        self.arriving = false;
        Ok(trial.burn(delta_v))
    }
}

impl Planner for Reshaping {
    fn next(&mut self, sense: &Sense, _: &mut Vec<Note>) -> Result<Next, String> {
        if self.arriving {
            return self.capture(sense);
        }
        let (here, body) = (Point::of(sense.situation), sense.situation.body);
        let (conic, Apsides { periapsis, apoapsis }) = (here.conic(), self.wanted);
        let lowest = conic.periapsis() - body.shape.equatorial_radius();
        // The apoapsis goes first, unless the periapsis must make room for it or is about to be hit.
        let dips = conic.periapsis() < floor(body);
        let sets_apoapsis = apoapsis.is_some_and(|height| periapsis.is_none() || (height >= lowest && !dips));
        let wanted = if sets_apoapsis { self.wanted.apoapsis.take() } else { self.wanted.periapsis.take() };
        let Some(far) = wanted.map(|height| radius_of(body, height)).transpose()? else { return Ok(Next::Done) };
        let top = conic.apoapsis().unwrap_or(f64::INFINITY);
        let change = (far - if sets_apoapsis { top } else { conic.periapsis() }).abs();
        if change < self.tolerance * far {
            return Ok(Next::Again);
        }
        if sets_apoapsis && dips {
            return Err("the periapsis is in the air or the ground; raise it too".into());
        }

        let near = if sets_apoapsis { conic.periapsis() } else { top.min(body.soi) };
        let size = (speed_at(body.mu, near, near + far) - conic.angular_momentum().norm() / near).abs();
        let earliest = soonest(size, sense).max(self.from);
        let time = match Ellipse::of(here) {
            Ok(_) if top - conic.periapsis() < 0.02 * change => earliest,
            Ok(ellipse) => {
                let apsis = ellipse.towards_periapsis() * if sets_apoapsis { 1.0 } else { -1.0 };
                // An apsis that has only just gone by is better than the next, above all on a path that dips.
                let grace = if dips { 0.25 } else { 0.005 } * ellipse.period;
                let pass = ellipse.next_pass(apsis, earliest.plus_seconds(-grace));
                sense.outlook.apsis_near(pass, !sets_apoapsis).max(earliest)
            }
            Err(reason) => conic
                .time_to_periapsis()
                .filter(|_| sets_apoapsis)
                .map(|wait| here.time.plus_seconds(wait))
                .ok_or(reason)?,
        };
        let trial = Trial::new(sense, time);
        if trial.unburnt.body.id != body.id {
            return Err(format!("the craft meets {} before it can burn", trial.unburnt.body.title));
        }
        Ok(trial.burn(far_side_burn(&trial, body, trial.unburnt.conic(), far)))
    }
}

impl fmt::Display for Apsides {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.periapsis.map(km), self.apoapsis.map(km)) {
            (Some(low), Some(high)) => write!(f, "change the orbit to {low} × {high}"),
            (Some(low), None) => write!(f, "change the periapsis to {low}"),
            (None, high) => write!(f, "change the apoapsis to {}", high.unwrap_or_default()),
        }
    }
}

impl fmt::Display for Capture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("brake into orbit")?;
        self.apoapsis.map_or(Ok(()), |height| write!(f, " up to {}", km(height)))
    }
}
