//! Naming an orbit's plane, and turning an orbit into one.

use super::ellipse::{Ellipse, angle_about, precession};
use super::{in_orbit, is_ready, longest_lead};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::series::{Next, Planner, Series, Trial, soonest};
use crate::sketch::{Point, Sketch};
use crate::solve::correct;
use crate::task::Task;
use crate::{Note, Sense};
use libm::{cos, sincos};
use nalgebra::Vector3;
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_orbit::{Instant, Rotation, Vector};

/// A plane within this many radians is reached, on conics and under precise gravity, where every plane wobbles.
const REACHED: [f64; 2] = [1e-4, 7e-4];
const MOST_BURNS: u8 = 3;

/// Another craft's plane, or an inclination with or without a node.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OrbitPlane {
    pub inclination: Option<f64>,
    /// The ascending node, east along the equator from the ICRF's x axis.
    pub node: Option<f64>,
    /// When the node is there, if it drifts.
    pub epoch: Option<Instant>,
    pub target: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turning {
    plane: OrbitPlane,
    from: Instant,
    burns: u8,
}

/// The point of the equator from which nodes are counted.
pub(crate) fn first_point(pole: Vector) -> Vector {
    Vector::X.across(pole).direction().unwrap_or(Vector::Y)
}

impl OrbitPlane {
    pub(crate) fn node_of(normal: Vector, pole: Vector) -> f64 {
        angle_about(pole, first_point(pole), pole.cross(normal))
    }

    pub(crate) fn is_fixed(&self) -> bool {
        self.node.is_some() || self.target.is_some()
    }

    pub(crate) fn check_keys(&self) -> Result<(), String> {
        match self {
            Self { target: Some(_), inclination, node, .. } if inclination.or(*node).is_some() => {
                Err("a `target` gives the whole plane, so leave out `inclination` and `node`".into())
            }
            Self { node: Some(_), inclination: None, .. } => Err("a `node` needs an `inclination`".into()),
            Self { node: None, epoch: Some(_), .. } => Err("an `epoch` needs a `node`".into()),
            _ => Ok(()),
        }
    }

    /// The plane's normal at any time, for an orbit of that semi-latus rectum and period. It must be fixed.
    pub(crate) fn normals(
        &self,
        sense: &Sense,
        size: (f64, f64),
    ) -> Result<impl Fn(Instant) -> Vector + use<>, String> {
        let (pole, now) = (sense.situation.north_pole(), sense.situation.now);
        let (normal, epoch, size) = match &self.target {
            Some(name) => {
                let orbit = Ellipse::of(Point::of(&in_orbit(name, sense)?.situation))?;
                (orbit.normal, now, (orbit.semi_latus_rectum(), orbit.period))
            }
            None => {
                let node = Rotation::by(pole * self.node.unwrap_or(0.0)) * first_point(pole);
                (Rotation::by(node * self.inclination.unwrap_or(0.0)) * pole, self.epoch.unwrap_or(now), size)
            }
        };
        let rate = -precession(sense.space, sense.situation.body, size.0, size.1) * normal.dot(pole);
        Ok(move |time: Instant| Rotation::by(pole * (rate * time.seconds_since(epoch))) * normal)
    }

    pub(crate) fn describe(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.target.iter().try_for_each(|name| write!(f, " in the plane of {name}"))?;
        self.inclination.iter().try_for_each(|angle| write!(f, " at {:.1}°", angle.to_degrees()))?;
        self.node.iter().try_for_each(|angle| write!(f, ", node {:.1}°", angle.to_degrees()))
    }

    pub(crate) fn planner(&self, from: Instant) -> Turning {
        Turning { plane: self.clone(), from, burns: 0 }
    }
}

impl Verb for OrbitPlane {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::inclination(&mut self.inclination, "To the equator."),
            Field::new("node", Kind::Angle, &mut self.node, "The right ascension of the ascending node; else any."),
            Field::new("epoch", Kind::Date, &mut self.epoch, "When the node is there, if it drifts; else now."),
            Field::new("target", Kind::Craft, &mut self.target, "A craft whose plane to take instead."),
        ]
    }

    fn check(&self) -> Result<(), String> {
        let given = self.inclination.is_some() || self.is_fixed();
        if given { self.check_keys() } else { Err("`change-plane` needs an `inclination` or a `target`".into()) }
    }

    fn target(&self) -> Option<&str> {
        self.target.as_deref()
    }

    fn is_ready(&self, sense: &Sense) -> bool {
        is_ready(self.target(), sense)
    }

    fn lead(&self, _: Instant, sense: &Sense) -> f64 {
        longest_lead(sense)
    }

    fn begin(&self, time: Instant, sense: &Sense) -> Result<Task, String> {
        let epoch = self.node.and(self.epoch.or(Some(time)));
        Series::new(Self { epoch, ..self.clone() }.planner(time), sense).map(Task::from)
    }
}

impl Turning {
    /// The normal that is wanted of a craft at this point.
    fn wanted(&self, point: Point, sense: &Sense) -> Result<Vector, String> {
        let (orbit, pole) = (Ellipse::of(point)?, point.pole());
        if let Some(name) = &self.plane.target {
            let other = in_orbit(name, sense)?;
            return Ok(Sketch::of_other(sense, &other)
                .coast(Point::of(&other.situation), point.time)
                .state
                .orbital_axes()[1]);
        }
        if self.plane.is_fixed() {
            return Ok(self.plane.normals(sense, (orbit.semi_latus_rectum(), orbit.period))?(point.time));
        }
        let node = Some(pole.cross(orbit.normal))
            .filter(|node| node.norm() > 1e-6)
            .unwrap_or(point.state.position.across(pole));
        let (sine, cosine) = sincos(self.plane.inclination.unwrap_or(0.0));
        Ok(pole * cosine + node.cross(pole) * (sine / node.norm()))
    }
}

impl Planner for Turning {
    fn next(&mut self, sense: &Sense, _: &mut Vec<Note>) -> Result<Next, String> {
        let (sketch, here) = (Sketch::new(sense), Point::of(sense.situation));
        let (orbit, wanted) = (Ellipse::of(here)?, self.wanted(here, sense)?);
        let (angle, reached) = (orbit.normal.angle_to(wanted), REACHED[usize::from(sketch.is_precise())]);
        if angle < reached || (self.burns == MOST_BURNS && angle < 10.0 * reached) {
            return Ok(Next::Done);
        } else if self.burns == MOST_BURNS {
            return Err(format!("after {MOST_BURNS} burns the plane is still {:.2}° off", angle.to_degrees()));
        }
        self.burns += 1;

        // The farther crossing of the two planes is the cheaper one.
        let line = orbit.normal.cross(wanted).direction().unwrap_or(orbit.towards_periapsis());
        let pass = |direction: Vector| {
            let speed = orbit.conic.angular_momentum().norm() / orbit.radius_towards(direction);
            let earliest = soonest(speed * (2.0 - 2.0 * cos(angle)).sqrt(), sense).max(self.from.plus_seconds(-5.0));
            let time = orbit.next_pass(direction, earliest);
            (speed * (1.0 + 0.04 * time.seconds_since(earliest) / orbit.period), time)
        };
        let [one, other] = [line, -line].map(pass);
        let trial = Trial::new(sense, if one.0 < other.0 { one.1 } else { other.1 });
        let (before, wanted) = (trial.unburnt, self.wanted(trial.unburnt, sense)?);
        let (up, speed) = (before.state.position / before.state.position.norm(), before.state.velocity.norm());
        let turn = Rotation::by(up * angle_about(up, before.state.orbital_axes()[1], wanted));
        let (ahead, shape) = (wanted.cross(up), turn * before.conic().eccentricity_vector());
        let guess = turn * before.state.velocity - before.state.velocity;
        let solved = correct(guess, 1e-3, 1e-6, |delta_v| {
            let after = trial.cut_off(delta_v);
            let energy = after.conic().energy() - trial.sketch.coast(before, after.time).conic().energy();
            let out_of_shape = (after.conic().eccentricity_vector() - shape).dot(ahead);
            Some(Vector3::new(after.state.orbital_axes()[1].dot(ahead) * speed, energy / speed, out_of_shape * speed))
        });
        Ok(trial.burn(solved.filter(|solved| solved.miss < 1.0).map_or(guess, |solved| solved.delta_v)))
    }
}

impl fmt::Display for OrbitPlane {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("put the orbit")?;
        self.describe(f)
    }
}
