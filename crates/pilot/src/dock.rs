//! The docking autopilot: on thrusters, round the other craft to the axis of its port, and then down that axis.

use crate::attitude::{Target, accelerations};
use crate::decision::{Outcome, Progress};
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::task::{Autopilot, Resume, Task};
use crate::{Decision, Note, Other, Sense, thrusters};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_craft::Vehicle;
use worldline_flight::capture::{Face, faces};
use worldline_flight::{Controls, Rigid};
use worldline_input::unknown;
use worldline_orbit::{Hull, Inertial, Instant, Rotation, State, Vector};

/// In metres.
const FARTHEST: f64 = 2e3;
/// In m/s.
const CONTACT_SPEED: f64 = 0.1;
/// A target that turns faster than this, in rad/s, is tumbling.
const FASTEST_TURN: f64 = 0.035;
/// In seconds.
const PATIENCE: f64 = 7200.0;
/// The thrusters take out an error of velocity at this rate, each second.
const VELOCITY_GAIN: f64 = 1.0;
/// The craft closes in only with its port this near to parallel, in radians.
const ALIGNED: f64 = 0.06;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Dock {
    pub target: String,
    pub port: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Docking {
    target: String,
    /// The craft's own port and the target's, by part number.
    ports: [u32; 2],
    latched: bool,
    /// In m/s.
    cruise: f64,
    deadline: Instant,
    /// The one that it holds, or is turning to.
    attitude: Rotation<Inertial, Hull>,
    gap: f64,
}

/// Where the craft is, and where it must get to, from the target's centre of mass.
struct Layout {
    apart: Vector,
    /// Of the centre of mass, with the ports touching.
    berth: Vector,
    /// Out of the target's port.
    axis: Vector,
    /// Beyond this distance the two cannot touch, however they turn.
    clear: f64,
}

impl Verb for Dock {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("target", Kind::Craft, &mut self.target, "The craft to dock with, within 2 km.").required(),
            Field::new("port", Kind::Text, &mut self.port, "The part id of its port; else the handiest."),
        ]
    }

    fn target(&self) -> Option<&str> {
        Some(&self.target)
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        let (other, vehicle, now) = (sense.fleet.find(&self.target)?, sense.vehicle, sense.situation.now);
        if sense.landed || sense.grounded || other.grounded {
            return Err("both craft must be in flight".into());
        }
        let jets = thrusters::as_engine(vehicle).ok_or("the craft has no thrusters that are on and have propellant")?;
        let State { position, velocity } = relative(sense, &other);
        let (gap, speed, budget) = (position.norm(), velocity.norm(), jets.delta_v(0.0));
        if gap > FARTHEST {
            return Err(format!("it is {:.1} km away; rendezvous first", gap / 1e3));
        }
        if speed > 0.8 * budget {
            return Err(format!("it is passing at {speed:.1} m/s, and the thrusters have {budget:.1} m/s"));
        }
        let docking = Docking {
            target: self.target.clone(),
            ports: self.choose_ports(sense, &other)?,
            latched: false,
            cruise: (gap / 300.0).max(0.3).min(0.06 * (budget - speed)).max(0.5 * CONTACT_SPEED),
            deadline: now.plus_seconds(PATIENCE),
            attitude: sense.situation.rigid.attitude,
            gap,
        };
        Ok(docking.into())
    }
}

impl Dock {
    /// The pair that most nearly face each other.
    fn choose_ports(&self, sense: &Sense, other: &Other) -> Result<[u32; 2], String> {
        let (own, mut theirs) =
            (open_faces(&sense.situation.rigid, sense.vehicle), open_faces(&other.situation.rigid, other.vehicle));
        let (own_parts, their_parts) = (sense.vehicle.structure().parts(), other.vehicle.structure().parts());
        if own.is_empty() || theirs.is_empty() {
            let who = if own.is_empty() { "the craft" } else { &self.target };
            return Err(format!("{who} has no docking port that is free and uncovered"));
        }
        if let Some(name) = &self.port {
            let ids: Vec<_> = theirs.iter().map(|face| &their_parts[face.part].id).collect();
            theirs.retain(|face| their_parts[face.part].is_called(name));
            theirs.first().ok_or_else(|| unknown("free port", name, ids))?;
        }
        let apart = relative(sense, other).position;
        let awkwardness =
            |(own, their): &(&Face, &Face)| 3.0 * their.axis.angle_to(apart) + own.axis.angle_to(-their.axis);
        let pairs = own.iter().flat_map(|own| theirs.iter().map(move |their| (own, their)));
        let best =
            pairs.filter(|(own, their)| own.fits(their)).min_by(|a, b| awkwardness(a).total_cmp(&awkwardness(b)));
        let (own, their) = best.ok_or("the two craft's ports are of different sizes")?;
        Ok([own_parts[own.part].number, their_parts[their.part].number])
    }
}

/// The free ports that have no part, such as a fairing or an escape tower, over them.
fn open_faces(rigid: &Rigid, vehicle: &Vehicle) -> Vec<Face> {
    let parts = vehicle.structure().parts();
    let is_open = |face: &Face| {
        let outside = parts[face.part].point(Vector::X * 0.05);
        !parts.iter().any(|part| part.shape.encloses(part.turn.inverse() * (outside - part.position)))
    };
    faces(rigid, vehicle).filter(is_open).collect()
}

fn relative(sense: &Sense, other: &Other) -> State {
    let (own, theirs) = (sense.situation, &other.situation);
    let apart = own.rigid.state - theirs.rigid.state;
    if own.body.id == theirs.body.id {
        apart
    } else {
        apart + sense.space.system.state(own.body.id, theirs.body.id, own.now)
    }
}

/// The shortest turn from one unit vector to another.
fn swing(from: Vector, to: Vector) -> Rotation<Inertial, Inertial> {
    Rotation::by(from.cross(to).direction().unwrap_or_else(|| from.any_normal()) * from.angle_to(to))
}

impl Docking {
    pub fn notice_latch(&mut self, other: &str) {
        self.latched |= other == self.target;
    }

    pub fn is_latched(&self) -> bool {
        self.latched
    }

    /// The velocity to have, in the frame that turns with the target. `push` is the thrusters' acceleration.
    fn velocity(&self, Layout { apart, berth, axis, clear }: Layout, aligned: bool, push: f64) -> Vector {
        let speed_for = |distance: f64| self.cruise.min(0.15 * distance).min((0.6 * push * distance).sqrt());
        let towards = |way: Vector| way.direction().map_or(Vector::ZERO, |unit| unit * speed_for(way.norm()));
        let (gap, aside, ring) = ((apart - berth).dot(axis), (apart - berth).across(axis), 1.15 * clear);
        let (gate_gap, distance) = ((ring - berth.dot(axis)).max(2.0), apart.norm());
        let off_centre = aside.norm() / (0.15 + 0.1 * gap.max(0.0));
        if aligned && off_centre < 1.0 && (-0.2..1.3 * gate_gap).contains(&gap) {
            let closing = speed_for(0.25 * gap.max(0.0)).max(CONTACT_SPEED);
            return towards(-aside) - axis * (closing * (2.0 - 2.0 * off_centre).min(1.0));
        }
        let gate = berth + axis * gate_gap;
        if distance < clear && gap > -0.2 && off_centre < 5.0 {
            return towards(gate - apart);
        }
        let (out, to_gate) = (apart.direction().unwrap_or(axis), gate - apart);
        let nearest = apart + to_gate * (-apart.dot(to_gate) / to_gate.norm_squared().max(1e-9)).clamp(0.0, 1.0);
        if nearest.norm() > 1.05 * clear {
            return towards(to_gate);
        }
        // Along the tangent to a sphere that holds both craft, or out to that sphere.
        let (round, sine) =
            (gate.across(out).direction().unwrap_or_else(|| out.any_normal()), (ring / distance).min(1.0));
        let inside = ((ring - distance) / (ring - clear)).clamp(0.0, 1.0);
        let way = round * (sine * (1.0 - inside)) + out * (inside - (1.0 - sine * sine).sqrt());
        way * speed_for(distance)
    }
}

impl Autopilot for Docking {
    fn fly(&mut self, sense: &Sense, _: &mut Vec<Note>) -> Outcome {
        let (vehicle, rigid) = (sense.vehicle, &sense.situation.rigid);
        if self.latched {
            return Ok(Progress::Done);
        }
        let other = sense.fleet.find(&self.target)?;
        let face = |rigid, vehicle: &Vehicle, number| {
            faces(rigid, vehicle).find(|face| vehicle.structure().parts()[face.part].number == number)
        };
        let own = face(rigid, vehicle, self.ports[0]).ok_or("the craft's port is no longer free")?;
        let theirs = face(&other.situation.rigid, other.vehicle, self.ports[1]).ok_or("its port is no longer free")?;
        let (push, spin) =
            (vehicle.jet_force() / vehicle.mass().mass, other.situation.rigid.attitude * other.situation.rigid.spin);
        let (State { position: apart, velocity }, clear) =
            (relative(sense, &other), vehicle.reach() + other.vehicle.reach() + 1.0);
        self.gap =
            (apart + (own.state - rigid.state).position - (theirs.state - other.situation.rigid.state).position).norm();
        if push == 0.0 {
            return Err(format!("the thrusters ran dry, {:.1} m from the port", self.gap));
        }
        if sense.situation.now > self.deadline || apart.norm() > 2.0 * FARTHEST {
            return Err(format!("the thrusters are too weak to follow it, and it is {:.1} m away", self.gap));
        }
        // It is given a while to finish a turn of its own.
        let tumbling = spin.across(theirs.axis).norm() > FASTEST_TURN;
        if tumbling && self.deadline.seconds_since(sense.situation.now) < PATIENCE - 600.0 {
            return Err(format!("it is tumbling at {:.1}°/s", spin.norm().to_degrees()));
        }

        let port = &vehicle.structure().parts()[own.part];
        let (docked, askew) =
            (swing(self.attitude * port.axis(), -theirs.axis) * self.attitude, own.axis.angle_to(-theirs.axis));
        let may_turn = !tumbling && (apart.norm() > clear || askew < 4.0 * ALIGNED);
        let rate = if may_turn { spin.across(theirs.axis) } else { Vector::ZERO };
        if may_turn {
            // The roll is left as it comes, unless the port is on the side.
            self.attitude = if port.axis().across(Vector::X).norm() < 1e-6 {
                swing(own.axis, -theirs.axis) * rigid.attitude
            } else {
                docked
            };
        }
        let berth =
            (theirs.state - other.situation.rigid.state).position - docked * (port.position - vehicle.mass().centre);
        let wanted = match tumbling {
            true => apart / apart.norm() * (0.1 * (1.5 * clear - apart.norm())).clamp(0.0, self.cruise),
            false => {
                let carried = spin.cross(berth) + rate.cross(apart - berth) * (2.0 * clear / apart.norm()).min(1.0);
                self.velocity(Layout { apart, berth, axis: theirs.axis, clear }, askew < ALIGNED, push) + carried
            }
        };
        let translate = rigid.attitude.inverse() * (wanted - velocity) * (VELOCITY_GAIN / push);
        if accelerations(sense, 0.0).0.min() == 0.0 {
            return Err("the craft cannot turn about every axis".into());
        }
        let belly = (port.axis().across(Vector::X).norm() > 1e-6).then(|| self.attitude * Vector::Z);
        let steer = Target { nose: self.attitude * Vector::X, belly, rate }.steering(sense, 0.0).steer;
        let translate = translate / translate.0.amax().max(1.0);
        Ok(Progress::Doing(Decision::flying(Controls { steer, translate, ..Controls::default() })))
    }

    fn activity(&self) -> (String, Option<Instant>) {
        (format!("docking, {:.1} m to go", self.gap), None)
    }

    fn resume(&mut self, _: Instant) -> Resume {
        // If the player has docked the craft meanwhile, there is no target left to begin again with.
        if self.latched { Resume::GoOn } else { Resume::Afresh }
    }
}

impl fmt::Display for Dock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "dock with {}", self.target)
    }
}
