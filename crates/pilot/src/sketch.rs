//! The sketch: where a craft would go as a point mass, through finite burns and the simulation's own coasts.

use crate::{Other, Sense, thrusters};
use worldline_craft::{Phase, Vehicle};
use worldline_flight::boundary::strayed_into;
use worldline_flight::{Coast, Ending, Gravity, Rigid, Situation, Space, Steady};
use worldline_orbit::{Conic, Instant, Rotation, State, Vector};
use worldline_planet::Body;

/// A path is followed for this many coasts or precise steps, and as a conic after that.
const MOST_LEGS: usize = 20_000;

/// A state about a body, at an instant.
#[derive(Clone, Copy)]
pub(crate) struct Point<'a> {
    pub body: &'a Body,
    pub time: Instant,
    pub state: State,
}

#[derive(Clone)]
pub(crate) struct Sketch<'a> {
    pub space: Space<'a>,
    vehicle: &'a Vehicle,
    phases: Vec<Phase>,
}

/// The pass by a body.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Arrival {
    /// About that body, from as near to its periapsis as the path was followed.
    pub conic: Conic,
    /// That of the periapsis.
    pub time: Instant,
    /// Whether the path comes within its sphere of influence.
    pub inside: bool,
}

/// One coast, as far as it is wanted.
struct Leg<'a> {
    from: Point<'a>,
    until: Instant,
    coast: Coast,
}

/// The states through a burn on these phases, half of it before `time`, from the ignition to the cut-off. The craft
/// comes to it on `coast`, about `body`. `None` if it crosses into another sphere of influence on the way.
pub fn trace_burn(
    space: Space,
    (vehicle, phases): (&Vehicle, &[Phase]),
    (body, coast): (&Body, Conic),
    delta_v: Vector,
    time: Instant,
) -> Option<Vec<(Instant, State)>> {
    let (from, mut points) = (Point { body, time: coast.epoch, state: coast.start }, Vec::new());
    Sketch { space, vehicle, phases: Vec::new() }.burn_on(phases, from, delta_v, time, |point| points.push(point));
    points
        .into_iter()
        .map(|point| (point.body.id == body.id && point.state.is_finite()).then_some((point.time, point.state)))
        .collect()
}

impl<'a> Point<'a> {
    pub fn of(situation: &Situation<'a>) -> Self {
        Self { body: situation.body, time: situation.now, state: situation.rigid.state }
    }

    pub fn conic(&self) -> Conic {
        Conic::new(self.body.mu, self.time, self.state)
    }

    pub fn pole(&self) -> Vector {
        self.body.spin.at(self.time).north_pole()
    }
}

impl<'a> Leg<'a> {
    fn at(&self, time: Instant) -> Point<'a> {
        Point { time, state: self.coast.state_at(time), ..self.from }
    }
}

impl<'a> Sketch<'a> {
    pub fn new(sense: &Sense<'a>) -> Self {
        Self { space: sense.space, vehicle: sense.vehicle, phases: sense.vehicle.phases(1.0) }
    }

    /// Of a craft that only coasts.
    pub fn of_other(sense: &Sense<'a>, other: &Other<'a>) -> Self {
        Self { space: sense.space, vehicle: other.vehicle, phases: Vec::new() }
    }

    /// The same on conics, which is far quicker.
    pub fn rough(&self) -> Self {
        Self { space: Space { gravity: Gravity::Conics, ..self.space }, ..self.clone() }
    }

    pub fn is_precise(&self) -> bool {
        self.space.gravity == Gravity::Precise
    }

    fn legs(&self, from: Point<'a>, until: Instant) -> impl Iterator<Item = Leg<'a>> {
        let (space, vehicle) = (self.space, self.vehicle);
        let leg = move |time: Instant, coast: Coast| Leg {
            from: Point { body: space.system.body(coast.center), time, state: coast.state_at(time) },
            until: coast.end.map_or(until, |(end, _)| end.min(until)),
            coast,
        };
        let rigid = Rigid { state: from.state, attitude: Rotation::identity(), spin: Vector::ZERO };
        let sound = from.state.is_finite() && from.state.velocity.norm() < 3e7 && from.time < until;
        let first = sound.then(|| Coast::begin(space, from.body, from.time, rigid, vehicle, Steady::Still)).flatten();
        let next =
            move |last: &Leg| Some(leg(last.until, (last.until < until).then(|| last.coast.next(space, vehicle))??));
        std::iter::successors(first.map(|coast| leg(from.time, coast)), next).take(MOST_LEGS)
    }

    /// Air and ground do not stop it: below them it goes on as a conic.
    pub fn coast(&self, from: Point<'a>, time: Instant) -> Point<'a> {
        let last = self.legs(from, time).last().map_or(from, |leg| leg.at(leg.until));
        if last.time == time { last } else { Point { time, state: last.conic().at(time), ..last } }
    }

    /// The first sphere of influence of a moon or planet that the path falls into by then.
    pub fn next_encounter(&self, from: Point<'a>, until: Instant) -> Option<&'a Body> {
        self.legs(from, until).map(|leg| leg.from.body).find(|body| body.parent == Some(from.body.id))
    }

    /// When thin air brings a low orbit down, if it does by then.
    pub fn decay(&self, from: Point<'a>, until: Instant) -> Option<Instant> {
        let height = from.conic().periapsis() - from.body.shape.equatorial_radius();
        let last =
            (self.is_precise() && height < 3.0 * from.body.air_top()).then(|| self.legs(from, until).last())??;
        (last.coast.end == Some((last.until, Ending::Floor))).then_some(last.until)
    }

    /// When the path leaves the sphere of influence that it is in, if it does by then.
    pub fn exit(&self, from: Point<'a>, until: Instant) -> Option<Instant> {
        self.legs(from, until).find(|leg| Some(leg.from.body.id) == from.body.parent).map(|leg| leg.from.time)
    }

    /// The first periapsis at `target`. If the path misses its sphere of influence, the closest approach near
    /// `expected` stands in for that, so that a solver can find its way in.
    pub fn arrival(&self, from: Point<'a>, target: &'a Body, expected: Instant) -> Option<Arrival> {
        let leeway = 0.3 * expected.seconds_since(from.time).max(1.0);
        let at_periapsis = |conic: Conic, inside| {
            Some(Arrival { conic, time: conic.epoch.plus_seconds(-conic.time_since_periapsis()), inside })
        };
        let (mut legs, mut within, mut falling) = (Vec::new(), None, false);
        for leg in self.legs(from, expected.plus_seconds(leeway)) {
            if leg.from.body.id == target.id {
                let conic = leg.from.conic();
                let periapsis = conic.time_to_periapsis().map(|seconds| leg.from.time.plus_seconds(seconds));
                let was_falling = std::mem::replace(&mut falling, conic.time_since_periapsis() < 0.0);
                if was_falling && !falling {
                    return at_periapsis(conic, true);
                }
                let lands = leg.coast.end == Some((leg.until, Ending::Floor));
                if let Some(time) = periapsis.filter(|time| *time <= leg.until).or(lands.then_some(leg.until)) {
                    return at_periapsis(leg.at(time).conic(), true);
                }
                within = periapsis.map(|time| Arrival { conic, time, inside: true }).or(at_periapsis(conic, true));
            }
            legs.push(leg);
        }
        if within.is_some() {
            return within;
        }
        let (mut time, mut nearest) = (expected, None);
        for _ in 0..4 {
            let point = legs.get(legs.partition_point(|leg| leg.until < time))?.at(time);
            let state = point.state - self.space.system.state(target.id, point.body.id, time);
            nearest = at_periapsis(Conic::new(target.mu, time, state), false);
            time = expected.plus_seconds(nearest?.time.seconds_since(expected).clamp(-0.99 * leeway, 0.99 * leeway));
        }
        nearest
    }

    /// The cut-off of a burn in a fixed direction, half of it before `time`. What the tanks cannot give is added at
    /// the end, so that a craft that falls short can be told by how much.
    pub fn burn(&self, from: Point<'a>, delta_v: Vector, time: Instant) -> Point<'a> {
        let jets = thrusters::suited_to(delta_v.norm(), self.vehicle);
        self.burn_on(if jets.is_some() { jets.as_slice() } else { &self.phases }, from, delta_v, time, |_| {})
    }

    /// `each` is shown the ignition, and the end of every step.
    fn burn_on(
        &self,
        phases: &[Phase],
        from: Point<'a>,
        delta_v: Vector,
        time: Instant,
        mut each: impl FnMut(Point<'a>),
    ) -> Point<'a> {
        let (mut left, direction) = (delta_v.norm(), delta_v.direction().unwrap_or(Vector::X));
        let early: f64 = Self::spells(phases, 0.5 * left).map(|(_, _, seconds)| seconds).sum();
        let mut point = self.coast(from, time.plus_seconds(-early).max(from.time));
        each(point);
        for (phase, gained, seconds) in Self::spells(phases, left) {
            let steps = (seconds / 5.0).ceil().clamp(1.0, 60.0);
            let h = seconds / steps;
            for step in 0..steps as u32 {
                let push = |after: f64| {
                    direction
                        * (phase.vacuum_thrust / (phase.start_mass - phase.mass_flow * (f64::from(step) * h + after)))
                };
                point = self.thrust(point, h, push);
                each(point);
            }
            left -= gained;
        }
        point.state.velocity += direction * left;
        point
    }

    /// The phases that a delta-v uses, each with what it gives and for how many seconds.
    fn spells(phases: &[Phase], delta_v: f64) -> impl Iterator<Item = (&Phase, f64, f64)> {
        phases.iter().scan(delta_v, |left, phase| {
            let gained = left.min(phase.delta_v(0.0));
            *left -= gained;
            (gained > 0.0).then(|| (phase, gained, phase.time_for(gained)))
        })
    }

    /// One Runge–Kutta step of `h` seconds.
    fn thrust(&self, Point { body, time, state }: Point<'a>, h: f64, push: impl Fn(f64) -> Vector) -> Point<'a> {
        let midway = State { position: state.position + state.velocity * (0.5 * h), ..state };
        let bend = self.space.perturbation(body, time.plus_seconds(0.5 * h), midway, f64::INFINITY, self.vehicle);
        let rate = |after: f64, State { position, velocity }: State| State {
            position: velocity,
            velocity: push(after) + bend - position * (body.mu / (position.norm_squared() * position.norm())),
        };
        let k1 = rate(0.0, state);
        let k2 = rate(0.5 * h, state + k1 * (0.5 * h));
        let k3 = rate(0.5 * h, state + k2 * (0.5 * h));
        let k4 = rate(h, state + k3 * h);
        let (time, state, system) =
            (time.plus_seconds(h), state + (k1 + (k2 + k3) * 2.0 + k4) * (h / 6.0), self.space.system);
        match strayed_into(system, body, state, time) {
            Some(next) => Point { body: system.body(next), time, state: state - system.state(next, body.id, time) },
            None => Point { body, time, state },
        }
    }
}
