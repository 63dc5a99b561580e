//! Planning the climb through the air, by flying the craft as a point mass.
//!
//! The rocket rises, tips over by a kick angle, and then follows its own velocity through the air
//! until guidance can take over. Many kicks are tried, and the cheapest whole ascent wins.

use super::guidance::{Insertion, Law, Leg, Planar, Problem, most_acceleration};
use crate::Sense;
use libm::{atan2, exp, hypot, log, sincos};
use serde::{Deserialize, Serialize};
use worldline_craft::Phase;
use worldline_planet::Body;

/// In seconds.
const STEP: f64 = 0.5;
/// The rocket stays upright until it has risen this many metres.
const TOWER: f64 = 100.0;
/// In air, it also waits for this many m/s: a slower rocket would topple from the slightest lean.
const STEADY_SPEED: f64 = 45.0;
/// In rad/s.
const KICK_RATE: f64 = 0.03;
/// Guidance takes over below both of these, in Pa.
const THIN_AIR: (f64, f64) = (300.0, 1500.0);
/// Each pascal of dynamic pressure above the first figure costs as much as the second, in m/s.
const HARSH_AIR: (f64, f64) = (32e3, 0.02);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Climb {
    /// The nose's angle from the vertical, at equal steps of time.
    tilts: Vec<f64>,
    /// Guidance, as it should stand when the tilts run out.
    pub law: Law,
    /// For the climb and the guided flight together.
    pub delta_v: f64,
    /// That, plus penalties for harsh air and for sinking back into it.
    pub cost: f64,
}

pub struct Sketch<'a> {
    pub sense: &'a Sense<'a>,
    pub start: Planar,
    /// The air's own speed along the plane.
    pub wind: f64,
    pub phases: &'a [Phase],
    pub goal: Insertion,
}

impl Climb {
    /// `None` once it is guidance's turn.
    pub fn tilt(&self, seconds: f64) -> Option<f64> {
        let index = (seconds / STEP) as usize;
        let [before, after] = *self.tilts.get(index..)?.first_chunk()?;
        Some(before + (after - before) * (seconds / STEP - index as f64))
    }
}

impl Sketch<'_> {
    /// A coarse search over kicks from 0.05° to 50°, then a finer one about the best.
    pub fn best(&self) -> Option<Climb> {
        let (least, most) = (log(0.05_f64.to_radians()), log(50_f64.to_radians()));
        let mut spacing = (most - least) / 14.0;
        let mut best: Option<(f64, Climb)> = None;
        let mut kicks: Vec<f64> = (0..=14).map(|index| least + spacing * f64::from(index)).collect();
        for _ in 0..5 {
            for kick in kicks {
                let climb = self.fly(exp(kick), best.as_ref().map(|(_, climb)| climb.law));
                if let Some(climb) = climb.filter(|climb| best.as_ref().is_none_or(|(_, best)| climb.cost < best.cost))
                {
                    best = Some((kick, climb));
                }
            }
            spacing *= 0.5;
            let centre = best.as_ref()?.0;
            kicks = vec![centre - spacing, centre + spacing];
        }
        best.map(|(_, climb)| climb)
    }

    fn fly(&self, kick: f64, guess: Option<Law>) -> Option<Climb> {
        let (situation, body) = (self.sense.situation, self.sense.situation.body);
        let aerodynamics = self.sense.vehicle.structure().aerodynamics();
        let datum = self.start.radius - situation.local.altitude;
        let clear = datum + situation.ground().surface() + TOWER + self.sense.vehicle.reach();
        let (mut now, mut phases) = (self.start, self.phases.to_vec());
        let (mut tilts, mut spent, mut peak, mut tipped) = (Vec::new(), 0.0, 0.0_f64, 0.0);
        loop {
            let air = body.air(now.radius - datum);
            let ahead = now.speed - self.wind * now.radius / self.start.radius;
            let airspeed = hypot(now.climb, ahead);
            let dynamic_pressure = 0.5 * air.density * airspeed * airspeed;
            let is_clear = now.radius > clear && (airspeed > STEADY_SPEED || air.pressure < THIN_AIR.0);
            let tilt = if is_clear { atan2(ahead, now.climb).max(tipped) } else { 0.0 };
            tilts.push(tilt);
            peak = peak.max(dynamic_pressure);
            let Some(phase) = phases.first_mut() else { break };
            if is_clear && air.pressure < THIN_AIR.0 && dynamic_pressure < THIN_AIR.1 {
                break;
            }
            if now.climb < -1.0 || tilts.len() > 4000 {
                return None;
            }
            if is_clear {
                tipped = kick.min(tipped + KICK_RATE * STEP);
            }

            let mass = phase.start_mass;
            let throttle = throttle_for(body, mass, phase.vacuum_thrust).max(phase.least_thrust / phase.vacuum_thrust);
            let burnt = (throttle * phase.mass_flow * STEP).min(mass - phase.end_mass);
            let thrust = (throttle * phase.vacuum_thrust - air.pressure * phase.exit_area).max(0.0);
            let gained = thrust * burnt / (throttle * phase.mass_flow) / (mass - 0.5 * burnt);
            let slowing =
                0.5 * air.density * airspeed * aerodynamics.drag_area(airspeed / air.sound_speed) * STEP / mass;
            let (sine, cosine) = sincos(tilt);
            let fall = (body.mu / now.radius - now.speed * now.speed) / now.radius;
            let climb = now.climb + gained * cosine - slowing * now.climb - fall * STEP;
            now.speed += gained * sine - slowing * ahead - now.climb * now.speed / now.radius * STEP;
            now.radius += 0.5 * (now.climb + climb) * STEP;
            now.climb = climb;
            spent += phase.exhaust_speed() * burnt / (mass - 0.5 * burnt);
            phase.start_mass -= burnt;
            if phase.start_mass <= phase.end_mass * (1.0 + 1e-12) {
                phases.remove(0);
            }
        }

        let problem =
            Problem { mu: body.mu, start: now, legs: &Leg::all(&phases, body), in_plane: 1.0, goal: self.goal };
        let law = problem.solve(guess)?;
        let sinking = (body.outer_radius().min(self.goal.radius) - law.lowest).max(0.0);
        let penalty = (peak - HARSH_AIR.0).max(0.0) * HARSH_AIR.1 + 0.05 * sinking;
        Some(Climb { tilts, law, delta_v: spent + law.delta_v, cost: spent + law.delta_v + penalty })
    }
}

/// The throttle that keeps to [`most_acceleration`].
pub fn throttle_for(body: &Body, mass: f64, vacuum_thrust: f64) -> f64 {
    (most_acceleration(body) * mass / vacuum_thrust).min(1.0)
}
