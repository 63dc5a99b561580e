//! Legs and wheels on the ground: a spring, a damper and friction at each foot.
//!
//! The forces are found together, by passes of impulses, for the velocity at the end of the tick. Taken so,
//! a spring of any stiffness is stable and adds no energy, and friction holds a foot quite still.

use crate::contact::{Blow, FRICTION, Touched};
use crate::surface::normal_at;
use crate::world::{Frame, Motion, World};
use crate::{Controls, Rigid, Situation, Solver, TICK_SECONDS};
use nalgebra::Matrix3;
use worldline_craft::{Foot, Vehicle, Wheel};
use worldline_orbit::{Fixed, Orientation, Rotation, State, Vector};
use worldline_planet::Body;

/// Of the damping that would be critical if every foot bore an equal share.
const DAMPING: f64 = 0.9;
const ROLLING_RESISTANCE: f64 = 0.015;
/// Brakes and motors use at most this share of a wheel's grip, which leaves enough to hold a line.
const TRACTION: f64 = 0.7;
/// Above about this speed, in m/s, wheels steer less, so that full lock never turns a craft over.
const WALKING_PACE: f64 = 5.0;

/// A foot that may bear load in this tick.
struct Strut {
    foot: Foot,
    /// From the centre of mass to where it meets the ground.
    arm: Vector<World>,
    /// The ground's normal, the way that a wheel rolls, and the way across that.
    axes: [Vector<World>; 3],
    compression: f64,
    /// So far, along each of those axes.
    impulses: [f64; 3],
}

/// The craft's velocities as the impulses change them.
struct Moving {
    velocity: Vector<World>,
    spin: Vector<World>,
    inverse_mass: f64,
    inverse_inertia: Matrix3<f64>,
}

impl Moving {
    fn speed(&self, arm: Vector<World>, way: Vector<World>) -> f64 {
        (self.velocity + self.spin.cross(arm)).dot(way)
    }

    /// The change in that speed for each unit of impulse.
    fn mobility(&self, arm: Vector<World>, way: Vector<World>) -> f64 {
        self.inverse_mass + arm.cross(way).0.dot(&(self.inverse_inertia * arm.cross(way).0))
    }

    /// Makes the strut's impulse along one of its axes `impulse`.
    fn set(&mut self, strut: &mut Strut, axis: usize, impulse: f64) {
        let change = strut.axes[axis] * (impulse - std::mem::replace(&mut strut.impulses[axis], impulse));
        self.velocity += change * self.inverse_mass;
        self.spin += (self.inverse_inertia * strut.arm.cross(change).0).into();
    }

    /// The impulse along one of the strut's axes that would bring its speed there to `speed`.
    fn needed(&self, strut: &Strut, axis: usize, speed: f64) -> f64 {
        let way = strut.axes[axis];
        strut.impulses[axis] + (speed - self.speed(strut.arm, way)) / self.mobility(strut.arm, way)
    }
}

/// How far a foot is pushed in by the ground, or negative if it is clear of it; and the ground's normal, if
/// the foot is within `within` of it.
fn press(body: &Body, centre: Vector<Fixed>, radius: f64, within: f64) -> Option<(f64, Vector<Fixed>)> {
    let (altitude, up) = body.shape.altitude_and_up(centre);
    let clearance = altitude - body.terrain.at(up).height;
    let normal = (clearance < 2.0 * (radius + within)).then(|| normal_at(body, centre, up, radius))?;
    Some((radius - clearance * normal.dot(up), normal)).filter(|(compression, _)| *compression > -within)
}

fn foot_centre(orientation: &Orientation, rigid: &Rigid, vehicle: &Vehicle, foot: &Foot) -> Vector<Fixed> {
    orientation.inertial_from_fixed.inverse() * rigid.shifted(foot.centre - vehicle.mass().centre).state.position
}

/// How far the ground has pushed a foot in, and the direction in which it has.
pub fn compression(situation: &Situation, vehicle: &Vehicle, foot: &Foot) -> Option<(f64, Vector)> {
    let centre = foot_centre(&situation.local.orientation(), &situation.rigid, vehicle, foot);
    let (depth, normal) = press(situation.body, centre, foot.gear.radius, 0.0)?;
    Some((depth, situation.local.inertial_from_fixed * normal))
}

/// Corrects `end`, where free flight took the craft from `start`, for whatever its feet meet.
pub fn bear(start: &Situation, vehicle: &Vehicle, controls: &Controls, solver: Solver, end: &mut Rigid) -> Touched {
    let feet = vehicle.feet().count();
    if feet == 0 {
        return Touched::default();
    }
    let (orientation, mass) = (start.local.orientation(), vehicle.mass());
    let [before, after] =
        Frame::on_ground(start.body, start.now, &orientation, orientation.to_fixed(start.rigid.state).position);
    let (motion, free) = (before.enter(&start.rigid), after.enter(end));
    let turn = motion.attitude.0.to_rotation_matrix().into_inner();
    let mut moving = Moving {
        velocity: free.state.velocity,
        spin: free.spin,
        inverse_mass: 1.0 / mass.mass,
        inverse_inertia: turn * mass.inverse_inertia() * turn.transpose(),
    };

    let pace = moving.velocity.norm() / WALKING_PACE;
    let within = 0.01 + TICK_SECONDS * (moving.velocity.norm() + moving.spin.norm() * vehicle.reach());
    let strut = |foot: Foot| {
        let centre = foot_centre(&orientation, &start.rigid, vehicle, &foot);
        let (compression, normal) = press(start.body, centre, foot.gear.radius, within)?;
        let (normal, arm) = (Vector::<World>::from(normal.0), foot.centre - mass.centre);
        let lock = foot.gear.wheel.map_or(0.0, |wheel| wheel.steering) * arm.0.x.signum() / (1.0 + pace * pace);
        let ahead = motion.attitude * Rotation::by(Vector::Z * (lock * controls.steer.0.z)) * Vector::X;
        let ahead =
            ahead.across(normal).direction().filter(|_| foot.gear.wheel.is_some()).unwrap_or(normal.any_normal());
        let arm = motion.attitude * arm + normal * (compression - foot.gear.radius);
        Some(Strut { foot, arm, axes: [normal, ahead, normal.cross(ahead)], compression, impulses: [0.0; 3] })
    };
    let mut struts: Vec<Strut> = vehicle.feet().filter_map(strut).collect();

    let drive = if vehicle.has_charge() { controls.translate.0.x } else { 0.0 };
    for _ in 0..2 * solver.passes() {
        for strut in &mut struts {
            spring(&mut moving, strut, mass.mass / feet as f64);
            match strut.foot.gear.wheel {
                Some(wheel) => roll(&mut moving, strut, wheel, drive, vehicle.brakes_are_on()),
                None => grip(&mut moving, strut),
            }
        }
    }

    let blow = |strut: &Strut| {
        let speed = -(motion.state.velocity + motion.spin.cross(strut.arm)).dot(strut.axes[0]);
        Blow { part: strut.foot.part, speed, against: None }
    };
    let touched = Touched(struts.iter().filter(|strut| strut.impulses[0] > 0.0).map(blow).collect());
    if touched.anything() {
        let Moving { velocity, spin, .. } = moving;
        *end = after.leave(&Motion {
            state: State { position: motion.state.position + velocity * TICK_SECONDS, velocity },
            attitude: Rotation::by(spin * TICK_SECONDS) * motion.attitude,
            spin,
        });
    }
    touched
}

fn spring(moving: &mut Moving, strut: &mut Strut, borne_mass: f64) {
    let (gear, normal, h) = (strut.foot.gear, strut.axes[0], TICK_SECONDS);
    let damper = if strut.compression > 0.0 { 2.0 * DAMPING * (gear.stiffness * borne_mass).sqrt() } else { 0.0 };
    // The impulse is h (k δ − (k h + c) v), where v is the speed that it leaves.
    let (response, so_far) = (h * (gear.stiffness * h + damper), strut.impulses[0]);
    let short =
        h * gear.stiffness * strut.compression.min(gear.stroke) - response * moving.speed(strut.arm, normal) - so_far;
    let soft = so_far + short / (1.0 + response * moving.mobility(strut.arm, normal));
    let at_the_stop = moving.needed(strut, 0, -(gear.stroke - strut.compression).max(0.0) / h);
    moving.set(strut, 0, soft.max(at_the_stop).max(0.0));
}

fn grip(moving: &mut Moving, strut: &mut Strut) {
    // One mobility for both ways, so that a sliding foot is pulled straight against its motion.
    let mobility = moving.mobility(strut.arm, strut.axes[1]) + moving.mobility(strut.arm, strut.axes[2]);
    let [ahead, across] =
        [1, 2].map(|axis| strut.impulses[axis] - moving.speed(strut.arm, strut.axes[axis]) / mobility);
    let (wanted, most) = ((ahead * ahead + across * across).sqrt(), FRICTION * strut.impulses[0]);
    let share = if wanted > most { most / wanted } else { 1.0 };
    moving.set(strut, 1, ahead * share);
    moving.set(strut, 2, across * share);
}

fn roll(moving: &mut Moving, strut: &mut Strut, wheel: Wheel, drive: f64, brakes: bool) {
    let (most, drag) = (FRICTION * strut.impulses[0], ROLLING_RESISTANCE * strut.impulses[0]);
    let (speed, limit) = match wheel.motor > 0.0 {
        true if drive != 0.0 && !brakes => (wheel.top_speed * drive, wheel.motor * TICK_SECONDS),
        // A motor that is not driving holds its wheel.
        motorised if brakes || motorised => (0.0, drag + wheel.brake * TICK_SECONDS),
        _ => (0.0, drag),
    };
    let limit = limit.min(TRACTION * most);
    let ahead = moving.needed(strut, 1, speed).clamp(-limit, limit);
    moving.set(strut, 1, ahead);
    let left = (most * most - ahead * ahead).max(0.0).sqrt();
    moving.set(strut, 2, moving.needed(strut, 2, 0.0).clamp(-left, left));
}
