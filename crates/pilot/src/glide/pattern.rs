//! The way to a runway: straight to a circle, round that, and out of it on to the final approach.

use crate::solve::wrapped;
use nalgebra::Vector2;
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, TAU};
use worldline_flight::Situation;
use worldline_orbit::{Fixed, State, Vector};
use worldline_planet::{Body, Runway};

/// One end of a runway, or a point on the line of the runway near that.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Threshold {
    pub position: Vector<Fixed>,
    /// Down the runway, and to its right.
    axes: [Vector<Fixed>; 2],
    altitude: f64,
}

/// A craft's motion, along a runway and to its right.
#[derive(Debug, Clone, Copy)]
pub(super) struct Track {
    pub position: Vector2<f64>,
    /// To the right of the runway's.
    pub course: f64,
    /// Over the ground, level.
    pub speed: f64,
    /// Above the runway.
    pub height: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Pattern {
    pub threshold: Threshold,
    /// 1 for turns to the right, and −1 for turns to the left.
    side: f64,
    pub radius: f64,
    /// The length of the final approach.
    last_leg: f64,
    /// The angle still to fly on the circle, which may be several turns.
    pub turn: f64,
}

/// What a pattern asks for now.
pub(super) struct Leg {
    pub course: f64,
    /// Of the path, to the right.
    pub curvature: f64,
    /// To the threshold.
    pub length: f64,
    pub on_circle: bool,
}

impl Threshold {
    /// The points `short` metres before each end.
    pub fn both(runway: &Runway, body: &Body, short: f64) -> [Self; 2] {
        let ([first, second], up) = (runway.ends(&body.shape), runway.middle.up());
        [(first, second), (second, first)].map(|(position, other)| {
            let along = (other - position) / runway.length;
            Self {
                position: position - along * short,
                axes: [along, along.cross(up)],
                altitude: runway.middle.altitude,
            }
        })
    }

    pub fn track(&self, situation: &Situation) -> Track {
        let State { position, velocity } = situation.local.orientation().to_fixed(situation.rigid.state);
        let flat = |way: Vector<Fixed>| Vector2::from(self.axes.map(|axis| way.dot(axis)));
        let (position, velocity) = (flat(position - self.position), flat(velocity));
        Track {
            position,
            course: libm::atan2(velocity.y, velocity.x),
            speed: velocity.norm(),
            height: situation.local.altitude - self.altitude,
        }
    }

    /// The level direction of a course.
    pub fn direction(&self, situation: &Situation, course: f64) -> Vector {
        let (sine, cosine) = libm::sincos(course);
        situation.local.inertial_from_fixed * (self.axes[0] * cosine + self.axes[1] * sine)
    }
}

impl Pattern {
    /// Each way in from here, with up to a few whole turns. `radius` gives the circle's for the way still to go from it.
    pub fn all(
        thresholds: [Threshold; 2],
        situation: &Situation,
        last_leg: f64,
        radius: impl Fn(f64) -> f64,
    ) -> Vec<Self> {
        let mut all = Vec::new();
        for (threshold, side) in thresholds.into_iter().flat_map(|end| [(end, 1.0), (end, -1.0)]) {
            for turns in 0..4 {
                let mut pattern = Self { threshold, side, radius: radius(last_leg), last_leg, turn: 0.0 };
                for _ in 0..3 {
                    pattern.turn =
                        pattern.tangent(&threshold.track(situation))[2].rem_euclid(TAU) + TAU * f64::from(turns);
                    pattern.radius = radius(last_leg + 0.7 * pattern.turn * pattern.radius);
                }
                all.push(pattern);
            }
        }
        all
    }

    /// The distance and the bearing to the circle's centre, and the turn from where the craft will meet the circle.
    fn tangent(&self, track: &Track) -> [f64; 3] {
        let way = Vector2::new(-self.last_leg, self.side * self.radius) - track.position;
        let bearing = libm::atan2(way.y, way.x);
        [way.norm(), bearing, libm::asin((self.radius / way.norm()).min(1.0)) - self.side * bearing]
    }

    /// `turning` is the radius in which the craft can turn now.
    pub fn follow(&mut self, track: &Track, turning: f64) -> Leg {
        let [distance, bearing, turn] = self.tangent(track);
        self.turn += wrapped(turn - self.turn);
        let outside = distance / self.radius - 1.0;
        let inward = (2.0 * outside).max(-0.8).min(libm::acos((self.radius / distance).min(1.0)));
        let course = bearing - self.side * (FRAC_PI_2 - inward);
        let (off, straight) =
            (wrapped(course - track.course).abs(), self.radius * (outside * (outside + 2.0)).max(0.0).sqrt());
        // A banked wing glides less far.
        let length =
            turning * (off - libm::sin(off)) + straight + 1.1 * self.radius * self.turn.max(0.0) + self.last_leg;
        let near = (1.5 - 5.0 * outside.abs()).clamp(0.0, 1.0) * (1.0 - off).max(0.0);
        Leg { course, curvature: self.side * near / self.radius, length, on_circle: outside < 0.3 }
    }
}
