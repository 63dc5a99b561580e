//! One hop between neighbouring bodies, as patched conics: what it costs to leave at any time, for any time of flight.

use crate::orbital::ellipse::{Ellipse, period_for};
use crate::solve::{bisect, minimise};
use libm::asin;
use std::f64::consts::TAU;
use worldline_flight::boundary::floor;
use worldline_orbit::lambert::{Lambert, Revolutions, Transfer};
use worldline_orbit::{Conic, Instant, Rotation, State, Vector};
use worldline_planet::{Body, System};

/// The search looks at this many of the parking orbit's turns, before it closes in on the best.
const TURNS_TRIED: f64 = 48.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    /// To a moon of the body that the craft orbits, or from the Sun to a planet.
    Down,
    /// To another body with the same parent.
    Across,
    /// Back to the parent.
    Up,
}

#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub system: &'a System,
    pub from: &'a Body,
    pub to: &'a Body,
    pub way: Way,
    /// The radius of the pass; with an onward body, the least that is allowed.
    pub periapsis: f64,
    pub end: End<'a>,
}

/// What the arrival adds to the cost.
#[derive(Clone, Copy)]
pub(crate) enum End<'a> {
    Free,
    Capture,
    /// The pass is to send the craft on to this body.
    Onward(&'a Body),
}

/// When the craft may leave, and how long it may take.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub opens: Instant,
    /// In seconds; `None` for as long as the bodies take to come round again.
    pub lasts: Option<f64>,
    pub flight: Option<f64>,
    pub arrive: Option<Instant>,
}

/// One cell of the porkchop plot.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Choice {
    pub time: Instant,
    pub flight: f64,
    pub cost: f64,
}

fn mean_distance(body: &Body) -> f64 {
    0.5 * (body.orbit_range.0 + body.orbit_range.1)
}

/// The next body on the way from one to another, in the tree of spheres of influence.
pub(crate) fn next_hop<'a>(system: &'a System, from: &'a Body, to: &'a Body) -> (&'a Body, Way) {
    let line = || std::iter::successors(Some(to), |body| system.get(body.parent?));
    let down = line().find(|body| body.parent == Some(from.id)).map(|body| (body, Way::Down));
    let across =
        || line().find(|body| body.parent == from.parent && body.id != from.id).map(|body| (body, Way::Across));
    down.or_else(across).unwrap_or_else(|| (system.body(from.parent.unwrap_or(from.id)), Way::Up))
}

impl<'a> Route<'a> {
    /// The body that the cruise is about.
    fn centre(&self) -> &'a Body {
        self.system.body(if self.way == Way::Down { self.from.id } else { self.from.parent.unwrap_or(self.from.id) })
    }

    fn state_of(&self, body: &Body, time: Instant) -> State {
        self.system.state(body.id, self.centre().id, time)
    }

    /// The distances from the centre at the start and at the end.
    fn radii(&self, parked: f64) -> [f64; 2] {
        match self.way {
            Way::Down => [parked, mean_distance(self.to)],
            Way::Across => [mean_distance(self.from), mean_distance(self.to)],
            Way::Up => [mean_distance(self.from), self.periapsis],
        }
    }

    /// Hohmann's time of flight, from a parking orbit of that radius.
    pub fn usual_flight(&self, parked: f64) -> f64 {
        0.5 * period_for(self.centre().mu, self.radii(parked).iter().sum())
    }

    /// The seconds after which the bodies offer much the same again.
    fn cycle(&self, parked: f64) -> f64 {
        let [start, end] = self.radii(parked).map(|radius| period_for(self.centre().mu, 2.0 * radius));
        let synodic = (1.0 / (1.0 / start - 1.0 / end).abs()).min(10.0 * start.max(end));
        match self.way {
            Way::Up => start,
            Way::Across if self.centre().parent.is_none() => 1.05 * synodic,
            _ => 1.05 * synodic.max(start).max(end),
        }
    }

    fn lambert(&self, from: State, to: Vector, flight: f64) -> Option<Transfer> {
        let pole = from.position.cross(from.velocity);
        Lambert { pole, ..Lambert::new(self.centre().mu, from.position, to, flight) }.solve(Revolutions::None).ok()
    }

    /// From `start`, about the centre: the change of velocity that sets out, and the speed left over on arrival.
    pub fn cruise(&self, start: State, time: Instant, flight: f64) -> Option<(Vector, Vector)> {
        if self.way == Way::Up {
            return Some((self.fall(start, time, flight)? - start.velocity, Vector::ZERO));
        }
        let end = self.state_of(self.to, time.plus_seconds(flight));
        let transfer = self.lambert(start, end.position, flight)?;
        let path = Conic::new(self.centre().mu, time, State { velocity: transfer.departure, ..start });
        let dips =
            path.periapsis() < floor(self.centre()) && path.time_to_periapsis().is_some_and(|wait| wait < flight);
        (!dips).then(|| (transfer.departure - start.velocity, transfer.arrival - end.velocity))
    }

    /// The velocity, in the same plane, that falls to the periapsis in that time.
    fn fall(&self, start: State, time: Instant, flight: f64) -> Option<Vector> {
        let (mu, radius, low) = (self.centre().mu, start.position.norm(), self.periapsis);
        let (up, ahead) = (start.position / radius, start.velocity.across(start.position / radius).direction()?);
        // Energy and angular momentum tie the level speed to the climb.
        let velocity = |climb: f64| {
            let level = (climb * climb + 2.0 * mu * (1.0 / low - 1.0 / radius)) / (radius * radius / (low * low) - 1.0);
            up * climb + ahead * level.sqrt()
        };
        let late = |climb| {
            let path = Conic::new(mu, time, State { velocity: velocity(climb), ..start });
            path.time_to_periapsis().is_none_or(|seconds| seconds > flight)
        };
        let speed = start.velocity.norm();
        (low < radius).then(|| velocity(bisect(-10.0 * speed, 1.4 * speed, late)))
    }

    /// The excess velocity with which to leave the first body, such that the speed is right at the edge of its
    /// sphere of influence, and that on arrival.
    pub fn excess(&self, time: Instant, flight: f64) -> Option<(Vector, Vector)> {
        let (at_edge, arriving) = self.cruise(self.state_of(self.from, time), time, flight)?;
        let share = 1.0 - 2.0 * self.from.mu / (self.from.soi * at_edge.norm_squared());
        Some((at_edge * share.max(0.01).sqrt(), arriving))
    }

    /// The impulse from this state of the parking orbit, and the excess velocity on arrival.
    pub fn impulse(&self, parked: State, time: Instant, flight: f64) -> Option<(Vector, Vector)> {
        if self.way == Way::Down {
            return self.cruise(parked, time, flight);
        }
        // The hyperbola through a point with a given asymptote (Battin, An Introduction to the Mathematics and
        // Methods of Astrodynamics).
        let ((excess, arriving), radius) = (self.excess(time, flight)?, parked.position.norm());
        let (speed, out, up) = (excess.norm(), excess.direction()?, parked.position / radius);
        let d = (1.0 + 4.0 * self.from.mu / (radius * speed * speed * (1.0 + up.dot(out)))).sqrt();
        let velocity = (out * (d + 1.0) + up * (d - 1.0)) * (0.5 * speed);
        let path = Conic::new(self.from.mu, time, State { velocity, ..parked });
        let dips = velocity.dot(up) < 0.0 && path.periapsis() < floor(self.from);
        (!dips).then(|| (velocity - parked.velocity, arriving))
    }

    fn arrival_cost(&self, arriving: Vector, time: Instant) -> f64 {
        let escape = 2.0 * self.to.mu / self.periapsis;
        match self.end {
            End::Free => 0.0,
            End::Capture => (arriving.norm_squared() + escape).sqrt() - escape.sqrt(),
            End::Onward(next) => self.onward(next, arriving, time).1,
        }
    }

    /// The excess velocity that leads on to `next` from a pass at that time, and the delta-v that the pass alone
    /// cannot give of it.
    pub fn onward(&self, next: &Body, arriving: Vector, time: Instant) -> (Vector, f64) {
        let start = self.state_of(self.to, time);
        let most = 2.0 * asin(1.0 / (1.0 + self.periapsis * arriving.norm_squared() / self.to.mu));
        let leave = |flight: f64| {
            let end = self.state_of(next, time.plus_seconds(flight)).position;
            let wanted = self.lambert(start, end, flight)?.departure - start.velocity;
            let turn = arriving.cross(wanted).direction()? * arriving.angle_to(wanted).min(most);
            Some((wanted, (wanted - Rotation::by(turn) * arriving).norm()))
        };
        let lacking = |flight| leave(flight).map_or(f64::INFINITY, |(_, lacking)| lacking);
        let (mut step, mut flight) =
            (0.1 * period_for(self.centre().mu, mean_distance(self.to) + mean_distance(next)), 0.0);
        for reach in [1..=9, -2..=2, -2..=2, -2..=2, -2..=2] {
            let trials = reach.map(|count| flight + step * f64::from(count)).map(|flight| (flight, lacking(flight)));
            flight = trials.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(flight, |(best, _)| best);
            step /= 3.0;
        }
        leave(flight).unwrap_or((arriving, f64::INFINITY))
    }

    /// The best time of flight and value of `x`, where `leave` gives the time for an `x`, and the delta-v and
    /// arrival for a time of flight. A later arrival must save enough to be worth the wait.
    fn best(
        &self,
        window: &Window,
        parked: f64,
        span: (f64, f64, u32),
        time_at: impl Fn(f64) -> Instant,
        leave: impl Fn(Instant, f64) -> Option<(f64, Vector)>,
    ) -> Choice {
        let (usual, planets) = (self.usual_flight(parked), self.centre().parent.is_none());
        let impatience = if planets { 0.05 } else { 0.25 } / self.cycle(parked);
        let choice = |[x, flight]: [f64; 2]| {
            let time = time_at(x);
            let flight = window.arrive.map(|arrive| arrive.seconds_since(time)).or(window.flight).unwrap_or(flight);
            let waited = time.seconds_since(window.opens);
            let allowed = flight > 0.0
                && window.lasts.is_none_or(|lasts| waited <= lasts)
                && time.plus_seconds(flight) < self.system.span().1;
            let total = |(delta_v, arriving)| delta_v + self.arrival_cost(arriving, time.plus_seconds(flight));
            let cost = allowed.then(|| leave(time, flight)).flatten().map_or(f64::INFINITY, total);
            Choice { time, flight, cost: cost * (1.0 + impatience * (waited + flight)) }
        };
        let flights = if window.arrive.is_some() || window.flight.is_some() { 1 } else { 10 };
        let longest = if self.way == Way::Up { 1.0 } else { 1.7 };
        choice(minimise([span, (0.1 * usual, longest * usual, flights)], |x| choice(x).cost).0)
    }

    fn lasts(&self, window: &Window, parked: f64) -> f64 {
        let until_arrival = window.arrive.map_or(f64::INFINITY, |arrive| arrive.seconds_since(window.opens));
        window.lasts.unwrap_or(self.cycle(parked)).min(until_arrival)
    }

    /// From an orbit that is really flown. `parked` gives its state at any time.
    pub fn choose(&self, window: &Window, orbit: &Ellipse, parked: impl Fn(Instant) -> State) -> Option<Choice> {
        let radius = 0.5 * orbit.major_axis();
        let lasts = self.lasts(window, radius).max(if window.lasts.is_none() { orbit.period } else { 0.0 });
        // The eccentric anomaly, unlike the time, does not hurry past the periapsis.
        let anomaly = |time: Instant| {
            let turns = time.seconds_since(orbit.conic.epoch) / orbit.period;
            bisect(TAU * (turns - 2.0), TAU * (turns + 2.0), |anomaly| orbit.time_of(anomaly) >= time)
        };
        let (first, last) = (anomaly(window.opens), anomaly(window.opens.plus_seconds(lasts)));
        let turns = ((last - first) / TAU).ceil().max(1.0);
        let in_turn = |turn: f64| {
            let leave =
                |time, flight| self.impulse(parked(time), time, flight).map(|(burn, arriving)| (burn.norm(), arriving));
            let span = (first + TAU * turn, last.min(first + TAU * (turn + 1.0)), if turns < 8.0 { 48 } else { 14 });
            (turn, self.best(window, radius, span, |anomaly| orbit.time_of(anomaly), leave))
        };
        let cheaper = |a: (f64, Choice), b: (f64, Choice)| if b.1.cost < a.1.cost { b } else { a };
        let mut stride = (turns / TURNS_TRIED).ceil();
        let mut best =
            (0..(turns / stride).ceil() as u32).map(|index| in_turn(f64::from(index) * stride)).reduce(cheaper)?;
        while stride > 1.0 {
            stride = (0.5 * stride).ceil();
            let beside = [best.0 - stride, best.0 + stride].into_iter().filter(|turn| (0.0..turns).contains(turn));
            best = beside.map(in_turn).fold(best, cheaper);
        }
        Some(best.1).filter(|choice| choice.cost.is_finite())
    }

    /// From this state and no other, as on a path that does not come round again.
    pub fn choose_now(&self, window: &Window, state: State) -> Option<Choice> {
        let leave = |time, flight| self.impulse(state, time, flight).map(|(burn, arriving)| (burn.norm(), arriving));
        Some(self.best(window, state.position.norm(), (0.0, 0.0, 1), |_| window.opens, leave))
            .filter(|choice| choice.cost.is_finite())
    }

    /// From a circular orbit of that radius, in whichever plane suits.
    pub fn choose_freely(&self, window: &Window, radius: f64) -> Option<Choice> {
        if self.way == Way::Down {
            let flight = window.arrive.map(|arrive| arrive.seconds_since(window.opens)).or(window.flight);
            // Short of half a turn, where the pass could not be aimed.
            return Some(Choice {
                time: window.opens,
                flight: flight.unwrap_or(0.85 * self.usual_flight(radius)),
                cost: 0.0,
            });
        }
        let circular = self.from.mu / radius;
        let leave = |time, flight| {
            let (excess, arriving) = self.excess(time, flight)?;
            Some(((excess.norm_squared() + 2.0 * circular).sqrt() - circular.sqrt(), arriving))
        };
        let best = self.best(
            window,
            radius,
            (0.0, self.lasts(window, radius), 120),
            |wait| window.opens.plus_seconds(wait),
            leave,
        );
        Some(best).filter(|choice| choice.cost.is_finite())
    }

    /// A direction that the parking orbit's plane must hold.
    pub fn heading(&self, time: Instant, flight: f64) -> Option<Vector> {
        match self.way {
            Way::Down => self.state_of(self.to, time.plus_seconds(flight)).position.direction(),
            _ => self.excess(time, flight)?.0.direction(),
        }
    }
}
