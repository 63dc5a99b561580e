//! Planning the climb through the air, by flying the craft as a point mass.
//!
//! The rocket rises, tips over by a kick angle, and then follows its own velocity through the air
//! until guidance can take over. Many kicks are tried, and the cheapest whole ascent wins.

use super::guidance::{Insertion, Law, Leg, Planar, Problem, most_acceleration};
use super::loft::drag_to_come;
use crate::Sense;
use crate::attitude::time_to_turn_round;
use crate::orbital::ellipse::period_for;
use libm::{atan2, exp, hypot, log, sincos};
use serde::{Deserialize, Serialize};
use worldline_craft::Phase;
use worldline_craft::aero::Flow;
use worldline_flight::{Ambient, authority};
use worldline_orbit::{Conic, Instant, State, Vector};
use worldline_planet::Body;

/// In seconds.
const STEP: f64 = 0.5;
/// The rocket stays upright until it has risen this many metres, or less where gravity is below 1 m/s².
const TOWER: f64 = 100.0;
/// Under deep air it also stays upright until the air above weighs these shares of itself, over its drag area. A
/// slow climb that leans at all soon topples.
const DEEP_AIR: [f64; 3] = [0.6, 0.1, 0.02];
/// In radians.
const SWERVE: f64 = 0.01;
/// Each pascal above what the coasting craft could steer against costs this many m/s.
const TUMBLING: f64 = 0.1;
/// A law that ends pointing further down than this slope is braking, which a cut-off by energy cannot fly.
const STEEPEST: f64 = -2.0;
/// The most steps in one climb.
const LONGEST: usize = 12_000;
/// A lofted ascent's last burn has a fixed direction, so it may take no more than this share of an orbit.
const LONGEST_INSERTION: f64 = 0.04;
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
    pub(super) tilts: Vec<f64>,
    /// Guidance, as it should stand when the tilts run out.
    pub law: Law,
    /// For the climb and the guided flight together.
    pub delta_v: f64,
    /// That, plus penalties for harsh air and for sinking back into it.
    pub cost: f64,
    /// Whether a coast follows, instead of guidance.
    #[serde(default)]
    pub lofted: bool,
}

pub struct Sketch<'a> {
    pub sense: &'a Sense<'a>,
    pub start: Planar,
    /// The air's own speed along the plane.
    pub wind: f64,
    pub phases: &'a [Phase],
    pub goal: Insertion,
    pub lofted: bool,
}

impl Climb {
    /// To the end of the burn that ends it.
    pub fn duration(&self) -> f64 {
        self.tilts.len() as f64 * STEP + self.law.duration
    }

    /// `None` once it is guidance's turn.
    pub fn tilt(&self, seconds: f64) -> Option<f64> {
        let index = (seconds / STEP) as usize;
        let [before, after] = *self.tilts.get(index..)?.first_chunk()?;
        Some(before + (after - before) * (seconds / STEP - index as f64))
    }
}

impl Sketch<'_> {
    pub fn best(&self) -> Option<Climb> {
        let (situation, vehicle) = (self.sense.situation, self.sense.vehicle);
        let own = situation.weight(vehicle.mass().mass) / vehicle.structure().aerodynamics().drag_area(0.5);
        let waits =
            DEEP_AIR.map(|share| share * own).into_iter().filter(|_| situation.air.pressure > DEEP_AIR[0] * own);
        waits
            .chain([f64::INFINITY])
            .filter_map(|pressure| self.best_kick(pressure))
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// A coarse search over kicks from 0.05° to 50°, then a finer one about the best. None is made above that pressure.
    fn best_kick(&self, pressure: f64) -> Option<Climb> {
        let (least, most) = (log(0.05_f64.to_radians()), log(50_f64.to_radians()));
        let mut spacing = (most - least) / 14.0;
        let mut best: Option<(f64, Climb)> = None;
        let mut kicks: Vec<f64> = (0..=14).map(|index| least + spacing * f64::from(index)).collect();
        for _ in 0..5 {
            for kick in kicks {
                let climb = self.fly(exp(kick), pressure, best.as_ref().map(|(_, climb)| climb.law));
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

    fn fly(&self, kick: f64, kick_pressure: f64, guess: Option<Law>) -> Option<Climb> {
        let (situation, body) = (self.sense.situation, self.sense.situation.body);
        let aerodynamics = self.sense.vehicle.structure().aerodynamics();
        let datum = self.start.radius - situation.local.altitude;
        let clear = datum
            + situation.ground().surface()
            + TOWER * situation.weight(1.0).clamp(0.1, 1.0)
            + self.sense.vehicle.reach();
        let (mut now, mut phases) = (self.start, self.phases.to_vec());
        let (mut tilts, mut spent, mut peak, mut tipped) = (Vec::new(), 0.0, 0.0_f64, 0.0);
        let (mut lost, mut tumbling) = (0.0, 0.0);
        loop {
            let air = body.air(now.radius - datum);
            let ahead = now.speed - self.wind * now.radius / self.start.radius;
            let airspeed = hypot(now.climb, ahead);
            let dynamic_pressure = 0.5 * air.density * airspeed * airspeed;
            let is_clear = now.radius > clear
                && air.pressure < kick_pressure
                && (airspeed > STEADY_SPEED || air.pressure < THIN_AIR.0);
            let tilt = if is_clear { atan2(ahead, now.climb).max(tipped) } else { 0.0 };
            tilts.push(tilt);
            peak = peak.max(dynamic_pressure);
            let Some(phase) = phases.first_mut() else { break };
            let drag = dynamic_pressure * aerodynamics.drag_area(airspeed / air.sound_speed) / phase.start_mass;
            lost = drag_to_come(&air, body.mu / (now.radius * now.radius), drag, now.climb).min(airspeed);
            let thin = is_clear && air.pressure < THIN_AIR.0 && dynamic_pressure < THIN_AIR.1;
            let kept = 1.0 - lost / airspeed.max(1e-9);
            let coasting =
                || Planar { climb: now.climb * kept, speed: now.speed - ahead * (1.0 - kept), ..now }.conic(body.mu);
            if self.lofted && coasting().apoapsis().is_none_or(|top| top >= self.goal.radius) {
                tumbling = (dynamic_pressure - self.tumbling_pressure().max(THIN_AIR.1)).max(0.0);
                break;
            } else if thin && !self.lofted {
                break;
            }
            if now.climb < -1.0 || tilts.len() > LONGEST {
                return None;
            }
            if is_clear {
                tipped = kick.min(tipped + KICK_RATE * STEP);
            }

            let mass = phase.start_mass;
            let throttle = throttle_for(body, mass, phase.vacuum_thrust, air.pressure * phase.exit_area, drag)
                .max(phase.least_thrust / phase.vacuum_thrust);
            let burnt = (throttle * phase.mass_flow * STEP).min(mass - phase.end_mass);
            let thrust = (throttle * phase.vacuum_thrust - air.pressure * phase.exit_area).max(0.0);
            let gained = thrust * burnt / (throttle * phase.mass_flow) / (mass - 0.5 * burnt);
            let slowing = drag * STEP / airspeed.max(1e-9);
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

        let harshness = (peak - HARSH_AIR.0).max(0.0) * HARSH_AIR.1 + tumbling * TUMBLING;
        let law = match self.lofted {
            true => self.insertion_at_apoapsis(now, lost, &phases)?,
            false => {
                let legs = &Leg::all(&phases, body);
                Problem { mu: body.mu, start: now, legs, in_plane: 1.0, goal: self.goal }
                    .solve(guess)
                    .filter(|law| law.after(law.duration, 0.0).slope > STEEPEST)?
            }
        };
        let sinking = (body.outer_radius().min(self.goal.radius) - law.lowest).max(0.0);
        let delta_v = spent + law.delta_v;
        Some(Climb { tilts, law, delta_v, cost: delta_v + harshness + 0.05 * sinking, lofted: self.lofted })
    }

    /// The dynamic pressure above which the craft, with its engines off, could not recover from a small swerve.
    fn tumbling_pressure(&self) -> f64 {
        let vehicle = self.sense.vehicle;
        let velocity = Vector::new(1.0, 0.0, SWERVE) * 1e3;
        let flow =
            Flow { centre: vehicle.mass().centre, velocity, spin: Vector::ZERO, density: 2e-6, sound_speed: 300.0 };
        let upsetting = vehicle.structure().aerodynamics().load(&flow).torque.0.y;
        if upsetting > 0.0 { authority(vehicle, 0.0, Ambient::default()).0.y / upsetting } else { f64::INFINITY }
    }

    /// The burn at the top of a coast from here, if there is time for it. The air is still to take `lost` m/s.
    fn insertion_at_apoapsis(&self, now: Planar, lost: f64, phases: &[Phase]) -> Option<Law> {
        let (mu, Insertion { radius, speed }) = (self.sense.situation.body.mu, self.goal);
        let delta_v = (speed - (now.speed - lost).max(0.0) * now.radius / radius).abs();
        let (mut left, mut duration) = (delta_v, 0.0);
        for phase in phases {
            duration += phase.time_for(left);
            left -= left.min(phase.delta_v(0.0));
        }
        let lighter = phases.first()?.start_mass / self.sense.vehicle.mass().mass;
        let in_time = duration < LONGEST_INSERTION * period_for(mu, 2.0 * radius)
            && now.conic(mu).time_to_apoapsis()? > 0.6 * duration + time_to_turn_round(self.sense)? * lighter.sqrt();
        in_time.then_some(Law { slope: 0.0, slope_rate: 0.0, delta_v, duration, lowest: radius })
    }
}

impl Planar {
    fn conic(self, mu: f64) -> Conic {
        Conic::new(
            mu,
            Instant::J2000,
            State { position: Vector::X * self.radius, velocity: Vector::new(self.climb, self.speed, 0.0) },
        )
    }
}

/// The throttle that keeps to [`most_acceleration`], when the air takes `choked` from the thrust and slows the
/// craft at `drag`. In deep air it settles where drag equals weight, which climbs for the least propellant.
pub fn throttle_for(body: &Body, mass: f64, vacuum_thrust: f64, choked: f64, drag: f64) -> f64 {
    let (most, radius) = (most_acceleration(body), body.shape.equatorial_radius());
    let gravity = body.mu / (radius * radius);
    let acceleration = (most - (most / gravity - 2.0) * drag).max(gravity);
    ((acceleration * mass + choked) / vacuum_thrust).min(1.0)
}
