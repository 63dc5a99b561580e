//! Reads from a craft in flight how each of its parts stands, and how hot it is.

use super::Hull;
use super::joint::Pose;
use super::parts::placement;
use super::skin::Heat;
use super::workshop::PartModel;
use crate::eye::{wide, wide_turn};
use crate::session::Session;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::TAU;
use worldline_craft::{Bank, Condition, Device, Foot, Gear, Part};
use worldline_flight::{Situation, gear, share_steering, sunlight};
use worldline_orbit::Vector;
use worldline_sim::{Craft, Simulation};

/// The seconds in which a solar panel opens, and in which a nozzle or a control surface follows its order.
const UNFOLDING: f32 = 6.0;
const LAG: f32 = 0.08;

/// A craft at the moment shown. Directions are in its own axes.
pub struct Bearing<'a> {
    pub craft: &'a Craft,
    pub situation: Situation<'a>,
    /// The world's axes from its own.
    pub attitude: Quat,
    pub centre: Vec3,
    /// Over the ground and through the air.
    pub velocity: Vec3,
    /// What gimbals and surfaces are asked for, and what thrusters are.
    pub steer: Vec3,
    pub jets: Vec3,
}

impl<'a> Bearing<'a> {
    pub fn of(session: &'a Session, craft: &'a Craft) -> Self {
        let situation = session.situation(craft);
        let attitude = wide_turn(situation.rigid.attitude).as_quat();
        let shares = share_steering(&craft.vehicle, &craft.controls, situation.ambient());
        let [steer, jets] = shares.map(|share| wide(share).as_vec3());
        let velocity = attitude.inverse() * wide(situation.surface_velocity()).as_vec3();
        Self { craft, situation, attitude, centre: wide(craft.vehicle.mass().centre).as_vec3(), velocity, steer, jets }
    }

    pub fn own(&self, way: Vector) -> Vec3 {
        self.attitude.inverse() * wide(way).as_vec3()
    }

    /// The share of full flow at which the bank burns.
    pub fn setting(&self, bank: &Bank) -> f32 {
        let live = self.craft.vehicle.live_banks().any(|live| std::ptr::eq(live, bank));
        if live { bank.setting(self.craft.controls.throttle) as f32 } else { 0.0 }
    }

    /// The turn on its gimbal of the bank's engine that is at `place`, as `control_load` swings its thrust.
    pub fn swivel(&self, bank: &Bank, place: Vec3) -> Quat {
        let lever = bank.centre.0.x as f32 - self.centre.x;
        let roll = Vec3::X.cross(place).normalize_or_zero() * self.steer.x;
        let swing = vec3(0.0, self.steer.z, -self.steer.y) * lever.signum() + roll;
        Quat::from_rotation_arc(Vec3::X, (Vec3::X + swing * bank.gimbal_sine as f32).normalize())
    }

    /// Of a control surface, from −1 to 1: it pushes whichever way turns the craft as asked.
    fn deflection(&self, part: &Part) -> f32 {
        let (place, span) = (placement(part), 0.5 * part.shape.radius() as f32);
        let lever = (wide(part.centre()).as_vec3() + place.up() * span - self.centre).cross(*place.back());
        let mix = lever.map(|arm| if arm.abs() > 0.05 * lever.length() { arm.signum() } else { 0.0 });
        mix.dot(self.steer).clamp(-1.0, 1.0) * if self.velocity.x < -1.0 { -1.0 } else { 1.0 }
    }

    fn stand(&self, pose: &mut Pose, index: usize, gear: Gear, elapsed: f32) {
        let vehicle = &self.craft.vehicle;
        let place = placement(&vehicle.structure().parts()[index]);
        let pressed = |foot: Foot| gear::compression(&self.situation, vehicle, &foot);
        let pressed = vehicle.feet().find(|foot| foot.part == index).and_then(pressed);
        pose.out = vehicle.condition_of(index).travel as f32;
        pose.squeeze =
            pressed.map_or(Vec3::ZERO, |(depth, up)| place.rotation.inverse() * self.own(up * depth.min(gear.stroke)));
        if let Some(wheel) = gear.wheel {
            let lock = wheel.steering as f32 * (place.translation.x - self.centre.x).signum();
            let lock = lock * self.craft.controls.steer.0.z as f32 / (1.0 + (self.velocity.length() / 5.0).powi(2));
            pose.swivel = Quat::from_axis_angle(place.rotation.inverse() * Vec3::Z, lock);
            if pressed.is_some() && elapsed.is_finite() {
                pose.spin = (pose.spin - self.velocity.x * elapsed / gear.radius as f32) % TAU;
            }
        }
    }

    /// `elapsed` is the time since `pose` was right.
    pub fn follow(&self, simulation: &Simulation, index: usize, mut pose: Pose, elapsed: f32) -> (Pose, Heat) {
        let (vehicle, structure) = (&self.craft.vehicle, self.craft.vehicle.structure());
        let (part, condition, ease) =
            (&structure.parts()[index], vehicle.condition_of(index), 1.0 - (-elapsed / LAG).exp());
        let (place, mut burn) = (placement(part), 0.0);
        if let Some(bank) =
            part.engine.as_ref().and_then(|_| structure.banks().iter().find(|bank| bank.parts.contains(&index)))
        {
            burn = self.setting(bank);
            let swivel = if burn > 0.0 { self.swivel(bank, place.translation) } else { Quat::IDENTITY };
            pose.swivel = pose.swivel.lerp(place.rotation.inverse() * swivel * place.rotation, ease);
        }
        match part.device {
            Some(Device::Gear(gear)) => self.stand(&mut pose, index, gear, elapsed),
            Some(Device::Wing(_)) => pose.deflection = pose.deflection.lerp(self.deflection(part), ease),
            Some(Device::Panel { .. }) => {
                let sun = sunlight::sun_from(simulation.system(), self.situation.body, self.situation.now);
                let sun = place.rotation.inverse() * self.own(sun);
                let step = if condition.on { elapsed } else { -elapsed } / UNFOLDING;
                (pose.out, pose.spin) = ((pose.out + step).clamp(0.0, 1.0), sun.x.atan2(sun.z));
            }
            _ => {}
        }
        let windward = self.attitude * self.velocity.normalize_or_zero();
        (pose, Heat::new((Condition::COLD + condition.warmth) as f32, burn, windward))
    }
}

pub fn follow(
    session: Res<Session>,
    mut hulls: Query<(&mut Hull, &Children)>,
    mut parts: Query<(&PartModel, &mut Pose, &mut Heat)>,
) {
    let (simulation, now) = (&session.simulation, session.simulation.now());
    for (mut hull, children) in &mut hulls {
        let Some(craft) = simulation.craft(hull.craft) else { continue };
        // A new model, or one whose time has run backward, takes up its pose at once.
        let since = hull.posed.replace(now).filter(|then| *then <= now);
        let elapsed = since.map_or(f32::INFINITY, |then| now.seconds_since(then) as f32);
        let (bearing, mut parts) = (Bearing::of(&session, craft), parts.iter_many_mut(children));
        while let Some((part, mut pose, mut heat)) = parts.fetch_next() {
            let (new_pose, new_heat) = bearing.follow(simulation, part.index, *pose, elapsed);
            pose.set_if_neq(new_pose);
            heat.set_if_neq(new_heat);
        }
    }
}
