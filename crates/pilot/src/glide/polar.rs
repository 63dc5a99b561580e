//! A winged craft's lift and drag in trimmed flight, and how to point it for a given lift.

use crate::Sense;
use crate::attitude::Target;
use serde::{Deserialize, Serialize};
use worldline_craft::Vehicle;
use worldline_craft::aero::Flow;
use worldline_flight::TICK_SECONDS;
use worldline_orbit::Vector;

/// No more than this share of the control surfaces' travel is spent on trim.
const MOST_TRIM: f64 = 0.75;
/// In rad/s.
const ROLL_RATE: f64 = 0.12;

/// Lift and drag are for each pascal of dynamic pressure, and for each kilogram.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Trimmed {
    pub angle: f64,
    pub lift: f64,
    pub drag: f64,
}

/// At one Mach number, by rising angle of attack, up to the stall or as far as the craft can be trimmed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Polar(Vec<Trimmed>);

/// How far the wings are banked to the right, which follows what is asked at a limited rate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bank(pub f64);

impl Trimmed {
    pub fn ratio(&self) -> f64 {
        self.lift / self.drag
    }

    /// `None` if the control surfaces cannot hold that angle.
    fn at(vehicle: &Vehicle, mach: f64, angle: f64) -> Option<Self> {
        let (aerodynamics, centre, (sine, cosine)) =
            (vehicle.structure().aerodynamics(), vehicle.mass().centre, libm::sincos(angle));
        let (way, surfaces) = (Vector::new(cosine, 0.0, sine), &aerodynamics.control_surfaces);
        let mut load = aerodynamics.load(&Flow {
            centre,
            velocity: way,
            spin: Vector::ZERO,
            density: 2.0,
            sound_speed: 1.0 / mach,
        });
        let steer = -load.torque.0.y / surfaces.authority(centre).0.y;
        load += surfaces.load(Vector::Y * steer, centre);
        let force = load.force / vehicle.mass().mass;
        let trimmed = Self { angle, lift: force.dot(Vector::new(sine, 0.0, -cosine)), drag: -force.dot(way) };
        (steer.abs() < MOST_TRIM * cosine * cosine).then_some(trimmed)
    }
}

impl Polar {
    /// `None` if the craft cannot glide.
    pub fn of(vehicle: &Vehicle, mach: f64) -> Option<Self> {
        let mut points: Vec<_> =
            (0..40).map_while(|degrees| Trimmed::at(vehicle, mach.max(0.1), f64::from(degrees).to_radians())).collect();
        let stall = points.array_windows().position(|[before, after]| after.lift <= before.lift);
        points.truncate(stall.unwrap_or(points.len()));
        Some(Self(points)).filter(|polar| polar.0.len() > 3 && polar.best().ratio() > 0.5)
    }

    pub fn highest(&self) -> Trimmed {
        self.0[self.0.len() - 1]
    }

    pub fn best(&self) -> Trimmed {
        self.0.iter().copied().fold(self.0[0], |best, point| if point.ratio() > best.ratio() { point } else { best })
    }

    /// The least angle at which `measure` reaches `wanted`, or else the highest.
    fn find(&self, wanted: f64, measure: impl Fn(&Trimmed) -> f64) -> Trimmed {
        let Some([low, high]) = self.0.array_windows().find(|[_, high]| measure(high) >= wanted) else {
            return self.highest();
        };
        let share = (wanted - measure(low)) / (measure(high) - measure(low));
        let mix = |low: f64, high: f64| low + (high - low) * share;
        Trimmed { angle: mix(low.angle, high.angle), lift: mix(low.lift, high.lift), drag: mix(low.drag, high.drag) }
    }

    pub fn with_lift(&self, lift: f64) -> Trimmed {
        self.find(lift, |point| point.lift)
    }

    /// On the fast side of the best glide, where speed is stable, at this share of the best ratio of lift to drag.
    pub fn gliding_at(&self, share: f64) -> Trimmed {
        self.find(share.clamp(0.1, 1.0) * self.best().ratio(), Trimmed::ratio)
    }
}

impl Bank {
    /// Rolls towards `wanted`, and gives the attitude with that angle of attack and no sideslip.
    pub fn target(&mut self, sense: &Sense, wanted: f64, point: Trimmed) -> Target {
        let (situation, step) = (sense.situation, ROLL_RATE * TICK_SECONDS);
        let roll = (wanted - self.0).clamp(-step, step);
        self.0 += roll;
        let (velocity, up) = (situation.surface_velocity(), situation.local.up);
        let ahead = velocity.direction().unwrap_or(-up);
        let over = up.across(ahead).direction().filter(|_| ahead.dot(up).abs() < 0.995);
        let over = over
            .or((situation.rigid.attitude * -Vector::Z).across(ahead).direction())
            .unwrap_or_else(|| ahead.any_normal());
        let ((rightward, upward), (sine, cosine)) = (libm::sincos(self.0), libm::sincos(point.angle));
        let lift = over * upward + ahead.cross(over) * rightward;
        let felt = lift * (point.lift * situation.dynamic_pressure());
        let turning = ahead.cross(felt - up * situation.weight(1.0)) / velocity.norm().max(20.0);
        Target {
            nose: ahead * cosine + lift * sine,
            belly: Some(ahead * sine - lift * cosine),
            rate: turning + ahead * (0.7 * roll / TICK_SECONDS),
        }
    }
}
