//! Waiting on the ground until the body has turned the site into the plane that is wanted.

use super::plane::{Compass, reachable};
use super::{Ascent, Orbit};
use crate::decision::{Outcome, Progress};
use crate::orbital::ellipse::{Ellipse, period_for};
use crate::orbital::in_orbit;
use crate::sketch::Point;
use crate::solve::bisect;
use crate::task::{Autopilot, Resume};
use crate::transfer::{across_with, departure};
use crate::{Decision, Note, Sense};
use libm::{asin, atan2, cos};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{Instant, Vector};
use worldline_planet::Departure;

/// A rocket lifts off this share of its ascent's length before the site is in the plane, because the ground's own
/// motion carries it on sideways.
pub(super) const EARLY: f64 = 0.55;
/// A site this far from the plane, in radians, is steered into it. One that is moving as slowly as the Moon's
/// launches from the first figure, instead of waiting for days.
const DOG_LEG: (f64, f64) = (0.02, 0.05);
const SAMPLES: u32 = 96;

/// An ascent with a wait, or a stage to leave behind, before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Launch {
    orbit: Orbit,
    lift_off: Instant,
    /// Of the plane, once the window has been found.
    normal: Option<Vector>,
    ascent: Option<Ascent>,
}

/// A chance to launch.
struct Window {
    time: Instant,
    normal: Vector,
    /// The sine of the site's angle from the plane.
    off: f64,
    /// Of the plane over the site, from north, in space.
    azimuth: f64,
}

struct Site<'a> {
    sense: &'a Sense<'a>,
    /// Seconds for one turn of the body, and for one of the orbit.
    day: f64,
    period: f64,
}

impl Site<'_> {
    fn up_at(&self, time: Instant) -> Vector {
        let situation = self.sense.situation;
        let fixed = situation.local.inertial_from_fixed.inverse() * situation.rigid.state.position;
        situation.body.spin.at(time).inertial_from_fixed * (fixed / fixed.norm())
    }

    fn is_slow(&self) -> bool {
        self.day > 100.0 * self.period
    }

    /// The next pass through the plane, or failing that the nearest that the site comes to it.
    fn next_window(&self, from: Instant, way: Option<Departure>, normal_at: impl Fn(Instant) -> Vector) -> Window {
        let at = |seconds: f64| {
            let time = from.plus_seconds(seconds);
            let (up, normal) = (self.up_at(time), normal_at(time));
            let (east, heading) = (self.sense.situation.north_pole().cross(up), normal.cross(up));
            Window {
                time,
                normal,
                off: up.dot(normal),
                azimuth: atan2(heading.dot(east), heading.dot(up.cross(east))).rem_euclid(TAU),
            }
        };
        let allowed = |window: &Window| {
            way.is_none_or(|way| {
                (way == Departure::North) == (cos(window.azimuth) > 0.0) || cos(window.azimuth).abs() < 0.05
            })
        };
        let (step, near) = (1.1 * self.day / f64::from(SAMPLES), if self.is_slow() { DOG_LEG.0 } else { 1e-3 });
        if at(0.0).off.abs() <= near && allowed(&at(0.0)) {
            return at(0.0);
        }
        let times = || (0..SAMPLES).map(|index| f64::from(index) * step);
        let crossings = times().filter_map(|early| {
            let side = at(early).off.signum();
            let reached = |seconds: f64| at(seconds).off * side <= if self.is_slow() { 0.5 * near } else { 0.0 };
            (reached(early + step) && !reached(early)).then(|| at(bisect(early, early + step, reached)))
        });
        crossings.into_iter().find(allowed).unwrap_or_else(|| {
            let nearest = times().min_by(|a, b| at(*a).off.abs().total_cmp(&at(*b).off.abs())).unwrap_or(0.0);
            at(bisect((nearest - step).max(0.0), nearest + step, |seconds| {
                at(seconds + 1.0).off.abs() > at(seconds).off.abs()
            }))
        })
    }

    /// The window for a plane that holds the way to another body.
    fn towards(&self, body: &str, orbit: &Orbit, earliest: Instant) -> Result<Window, String> {
        let (situation, compass) = (self.sense.situation, Compass::at(self.sense.situation));
        let radius = situation.body.shape.equatorial_radius() + orbit.altitude;
        let (best, heading) = departure(body, orbit.dates, radius, self.sense)?;
        let heading = |time: Instant| heading(time.plus_seconds(self.period)).unwrap_or(compass.east);
        let (pole, least) = (situation.north_pole(), reachable(orbit.inclination, &compass)?);
        if !self.sense.landed {
            let normal = compass.up.cross(heading(situation.now)).direction().unwrap_or(pole);
            let side = normal.dot(situation.rigid.state.orbital_axes()[1]).signum();
            return Ok(Window { time: earliest, normal: normal * side, off: 0.0, azimuth: 0.0 });
        }
        let from = if orbit.dates.depart.is_some() { best } else { best.plus_seconds(-0.5 * self.day).max(earliest) };
        // A little steeper than the least, so that the site passes through the plane and does not only graze it.
        let part = cos(orbit.inclination.unwrap_or(least + 0.002));
        let windows = [0, 1].map(|side| {
            self.next_window(from.max(earliest), orbit.departure, |time| across_with(heading(time), pole, part)[side])
        });
        let [one, other] = windows;
        Ok(if one.time <= other.time { one } else { other })
    }

    fn window(&self, orbit: &Orbit, earliest: Instant) -> Result<Window, String> {
        let (sense, situation) = (self.sense, self.sense.situation);
        if let Some(body) = &orbit.toward {
            return self.towards(body, orbit, earliest);
        }
        let normal_at =
            orbit.plane().normals(sense, (situation.body.shape.equatorial_radius() + orbit.altitude, self.period))?;
        if !sense.landed {
            return Ok(Window { time: earliest, normal: normal_at(situation.now), off: 0.0, azimuth: 0.0 });
        }
        let mut window = self.next_window(earliest, orbit.departure, &normal_at);
        if window.off.abs() > DOG_LEG.1 {
            reachable(Some(window.normal.angle_to(situation.north_pole())), &Compass::at(situation))?;
            return Err(format!(
                "the site never comes within {:.1}° of that plane",
                asin(window.off.abs()).to_degrees()
            ));
        }
        // Where the window is long, the launch is as the target goes over, which leaves it a little ahead.
        if let Some(name) = &orbit.target {
            let theirs = Ellipse::of(Point::of(&in_orbit(name, sense)?.situation))?;
            let early = window.time.plus_seconds(-earliest.seconds_since(situation.now));
            let pass = theirs.next_pass(self.up_at(early), early) + (earliest - situation.now);
            if self.up_at(pass).dot(normal_at(pass)).abs() < DOG_LEG.0.max(window.off.abs()) && self.is_slow() {
                (window.time, window.normal) = (pass, normal_at(pass));
            }
        }
        Ok(window)
    }
}

impl Launch {
    pub fn new(orbit: Orbit, now: Instant) -> Self {
        Self { orbit, lift_off: now, normal: None, ascent: None }
    }

    fn find_window(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<(), String> {
        let (situation, body) = (sense.situation, sense.situation.body);
        let radius = body.shape.equatorial_radius() + self.orbit.altitude;
        let site = Site {
            sense,
            day: (TAU / situation.local.body_spin.norm()).min(1e9),
            period: period_for(body.mu, 2.0 * radius),
        };
        let early = if sense.landed {
            EARLY * sense.vehicle.burn_time(1.2 * (body.mu / radius).sqrt(), 1.0).min(0.15 * site.period)
        } else {
            0.0
        };
        let window = site.window(&self.orbit, situation.now.plus_seconds(early))?;
        (self.lift_off, self.normal) = (window.time.plus_seconds(-early), Some(window.normal));
        if sense.landed {
            let (time, azimuth) = (self.lift_off.iso(Scale::Utc, 0).replace('T', " "), window.azimuth.to_degrees());
            notes.push(Note::Planned(format!(
                "lift off at {time} UTC, into a plane whose inertial azimuth is {azimuth:.2}°"
            )));
        }
        Ok(())
    }
}

impl Autopilot for Launch {
    fn fly(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Outcome {
        if let Some(ascent) = &mut self.ascent {
            return ascent.fly(sense, notes);
        }
        if self.normal.is_none() && self.orbit.has_window() {
            self.find_window(sense, notes)?;
        }
        if sense.situation.now < self.lift_off {
            return Ok(Progress::Waiting(self.lift_off));
        }
        if std::mem::take(&mut self.orbit.stage) && sense.landed {
            return Ok(Decision::STAGE);
        }
        self.ascent.insert(Ascent::new(self.orbit.clone(), self.normal, sense)?).fly(sense, notes)
    }

    fn activity(&self) -> (String, Option<Instant>) {
        self.ascent.as_ref().map_or(("waiting for the launch window".into(), Some(self.lift_off)), Ascent::activity)
    }

    fn resume(&mut self, now: Instant) -> Resume {
        match self.ascent.as_mut().map(|ascent| ascent.resume(now)) {
            Some(Resume::GoOn) => {}
            Some(_) => self.ascent = None,
            None => self.normal = None,
        }
        Resume::GoOn
    }
}
