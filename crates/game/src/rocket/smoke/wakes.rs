//! The clouds that go with a craft: vapour from cold tanks, a solid motor's trail, the flash of gas at
//! staging, and what an engine blows up from the ground.

use super::{Cloud, Puff, STEAM};
use crate::eye::{Eye, wide};
use crate::rocket::chance;
use crate::rocket::model::around;
use crate::rocket::pad::{ground_frame, pad_at};
use crate::rocket::parts::engines::nozzles;
use crate::rocket::parts::placement;
use crate::rocket::pose::Bearing;
use crate::session::Session;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::TAU;
use worldline_planet::Place;
use worldline_sim::{Craft, Event, Simulation, What};

/// How long a trail lasts, in seconds, and how many puffs span each doubling of its age.
const TRAIL_LIFE: f32 = 60.0;
const TRAIL_PUFFS: u32 = 22;

/// A craft, and where it is from the eye.
struct Source<'a> {
    simulation: &'a Simulation,
    eye: &'a Eye,
    bearing: Bearing<'a>,
    place: Transform,
}

/// For each of `count` puffs that are born in turn and live for `life` seconds: a seed, and the share of its life gone.
fn stream(seconds: f64, count: u32, life: f32) -> impl Iterator<Item = (u32, f32)> {
    (0..count).map(move |slot| {
        let lives = seconds / f64::from(life) + f64::from(slot) / f64::from(count);
        ((lives as u64 as u32).wrapping_mul(count).wrapping_add(slot) % 100_003, lives.fract() as f32)
    })
}

impl Source<'_> {
    fn seconds(&self) -> f64 {
        self.simulation.now().seconds_since(self.simulation.start())
    }

    /// Its latest event that passes `test`, and the seconds since.
    fn last(&self, test: impl Fn(&What) -> bool) -> Option<(&Event, f32)> {
        let event =
            self.simulation.events().iter().rfind(|event| event.craft == self.bearing.craft.id && test(&event.what))?;
        Some((event, self.simulation.now().seconds_since(event.time) as f32))
    }

    /// Oxygen boils off while it waits, and the cold vapour sinks.
    fn vents(&self, cloud: &mut Cloud) {
        let parts = self.bearing.craft.vehicle.structure().parts().iter();
        for part in parts.filter(|part| part.contents.iter().any(|portion| portion.resource == "oxygen")).take(6) {
            let radius = part.shape.radius() as f32;
            let wisp = |(seed, age): (u32, f32)| {
                let drift = vec3(-3.2 * age * age, 2.2 * age.sqrt(), 1.6 * age) + (chance(seed, 0) - 0.5) * age * 0.7;
                let centre = vec3(-0.6 * radius, 0.95 * radius, 0.3 * radius) + drift * radius.sqrt() * 1.5;
                Puff::new(seed, centre, (0.12 + 1.3 * age) * radius.sqrt(), STEAM, 0.42 * (1.0 - age).powi(2))
            };
            cloud.add(
                self.place * placement(part),
                false,
                stream(self.seconds() + f64::from(part.number), 26, 5.0).map(wisp),
            );
        }
    }

    /// The path is not remembered, so it is taken as the cubic from where the motor lit to where it is, or burnt out.
    fn trail(&self, cloud: &mut Cloud) -> Option<()> {
        let (vehicle, structure) = (&self.bearing.craft.vehicle, self.bearing.craft.vehicle.structure());
        let bank = structure
            .banks()
            .iter()
            .filter(|bank| bank.engine.solid && vehicle.conditions()[bank.set].on)
            .max_by_key(|bank| self.bearing.setting(bank) > 0.0)?;
        let (lit, since) = self.last(|what| matches!(what, What::BurnStart))?;
        let at = |event: &Event| ground_frame(self.simulation, self.eye, (event.center, event.place));
        let exits = || {
            bank.parts
                .iter()
                .map(|&index| &structure.parts()[index])
                .flat_map(|part| nozzles(part).into_iter().map(|nozzle| (placement(part) * nozzle.lip).translation))
        };
        let tail = exits().sum::<Vec3>() / exits().count() as f32;
        let width = (bank.engine.vacuum_thrust as f32 / 4e5).sqrt();
        let behind = self.bearing.attitude * (tail - self.bearing.centre);
        let (end, end_velocity, ended) = if self.bearing.setting(bank) > 0.0 {
            (self.place.transform_point(tail), self.bearing.attitude * self.bearing.velocity, 0.0)
        } else {
            let (out, ended) =
                self.last(|what| matches!(what, What::BurnEnd { .. })).filter(|(out, _)| out.time > lit.time)?;
            let way = (at(out).translation - at(lit).translation).normalize_or_zero();
            (at(out).translation + behind, way * out.surface_speed as f32, ended)
        };
        let (start, burnt) =
            (at(lit).translation + behind, Some(since - ended).filter(|_| ended < TRAIL_LIFE)?.max(0.02));
        let start_velocity =
            (2.0 * (end - start) / burnt - end_velocity).normalize_or_zero() * lit.surface_speed as f32;
        let path = |t: f32| {
            let bend = (start_velocity * (1.0 - t) - end_velocity * t) * burnt + (end - start) * (2.0 * t - 1.0);
            start.lerp(end, t) + bend * t * (1.0 - t)
        };
        let thickness =
            (self.simulation.system().body(lit.center).air(lit.place.altitude).density as f32 * 40.0).min(1.0);

        // Puffs are shed at even times. As they age and swell, every second one fades away.
        for level in 0..12 {
            let period = 0.002 * (1 << level) as f32;
            let newest = (burnt.min(since - period * TRAIL_PUFFS as f32) / period).floor() as i32;
            let puff = |count: i32| {
                let (born, seed) = (count as f32 * period, (count as u32) << level);
                let (age, t) = (since - born, born / burnt);
                let through = Some(age / (period * TRAIL_PUFFS as f32) - 1.0).filter(|through| *through < 1.0)?;
                let gap = (lit.surface_speed as f32).lerp(end_velocity.length(), t) * age / TRAIL_PUFFS as f32;
                let radius = (width * (1.0 + 3.0 * age.sqrt())).max(gap.min(14.0 * width * age.sqrt()) * 1.2);
                let jitter = Vec3::from_array([0, 1, 2].map(|salt| chance(seed, salt) - 0.5));
                let leaving = if count % 2 == 1 { 1.0 - through * through } else { 1.0 };
                let grown = (end.distance(path(t)) / (14.0 * width) + ended).min(1.0).powi(2);
                let opacity = 0.85 * thickness * leaving * grown * (1.0 - age / TRAIL_LIFE).max(0.0).powi(2);
                Some(Puff::new(
                    seed ^ (seed >> 7),
                    path(t) + jitter * 0.7 * radius,
                    radius,
                    STEAM * vec3(1.0, 0.97, 0.92),
                    opacity,
                ))
            };
            cloud.add(Transform::IDENTITY, false, (0..=newest).rev().map_while(puff));
        }
        Some(())
    }

    fn staging(&self, cloud: &mut Cloud) -> Option<()> {
        const LIFE: f32 = 2.5;
        let parted = |what: &What| matches!(what, What::Stage { released, .. } if !released.is_empty());
        let (_, age) = self.last(parted).filter(|(_, age)| *age < LIFE)?;
        let [low, high] = self.bearing.craft.vehicle.structure().bounds.map(|corner| wide(corner).as_vec3());
        let radius = 0.5 * (high - low).yz().min_element();
        let wisp = |seed: u32| {
            let out = radius * (1.0 + 7.0 * age.sqrt() * chance(seed, 1));
            let centre =
                around(low.x + radius - 9.0 * radius * age * (age + chance(seed, 2)), out, TAU * chance(seed, 0));
            Puff::new(seed, centre, 0.6 * out, STEAM, 0.2 * (1.0 - age / LIFE).powi(3))
        };
        cloud.add(self.place, false, (0..28).map(wisp));
        Some(())
    }

    /// In air it billows. Without, it leaves in a thin fast sheet.
    fn blast(&self, cloud: &mut Cloud, soil: Vec3) -> Option<()> {
        let (craft, situation) = (self.bearing.craft, &self.bearing.situation);
        let thrust = craft.vehicle.thrust(craft.controls.throttle, situation.air.pressure) as f32;
        let (size, here) = ((thrust / 1e3).powf(0.4) * 4.0, situation.place());
        let near = thrust > 100.0 && here.altitude < situation.body.terrain.highest() + 500.0;
        let ground = near.then(|| situation.ground())?;
        let height = (here.altitude - ground.surface() - craft.vehicle.reach()).max(0.0) as f32;
        let down = self.bearing.own(situation.local.up).x.max(0.0);
        let strength = Some((1.0 - height / (1.6 * size)) * down).filter(|strength| *strength > 0.0)?;
        let launching = pad_at(self.simulation, (situation.body.id, here)).is_some() && self.bearing.velocity.x >= 0.0;
        let (in_air, colour) = (situation.air.density > 1e-3, if ground.water.is_some() { STEAM } else { soil });
        let (life, swell, opacity) = if in_air { (2.5, 0.3, 0.6) } else { (0.6, 0.06, 0.26) };
        let grain = |(seed, age): (u32, f32)| {
            let out = size * (0.08 + if in_air { age.sqrt() } else { 1.5 * age }) * (0.6 + 0.6 * chance(seed, 1));
            let centre = around(0.5 * swell * out, out, TAU * chance(seed, 0));
            let opacity = opacity * strength * (1.0 - age) * (8.0 * age).min(1.0);
            let streak = centre.with_x(0.0) * if in_air { 0.0 } else { 0.75 };
            Puff { streak, ..Puff::new(seed, centre, swell * out + 0.015 * size, 1.3 * colour, opacity) }
        };
        let frame =
            ground_frame(self.simulation, self.eye, (situation.body.id, Place { altitude: ground.surface(), ..here }));
        cloud.add(frame, true, stream(self.seconds(), if launching && in_air { 0 } else { 150 }, life).map(grain));
        Some(())
    }
}

pub fn gather(cloud: &mut Cloud, session: &Session, eye: &Eye, (craft, place): (&Craft, Transform), soil: Vec3) {
    let source = Source { simulation: &session.simulation, eye, bearing: Bearing::of(session, craft), place };
    if craft.is_clamped() && source.bearing.situation.in_air() {
        source.vents(cloud);
    }
    source.trail(cloud);
    source.staging(cloud);
    source.blast(cloud, soil);
}
