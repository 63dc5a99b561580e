//! From a cell of the porkchop plot to a finite burn out of the real orbit.

use super::NO_TRANSFER;
use super::goal::{Goal, Mark, asymptote};
use super::route::{Choice, Way};
use crate::burn::Burn;
use crate::orbital::longest_lead;
use crate::series::{Trial, soonest};
use crate::sketch::{Arrival, Point, Sketch};
use crate::solve::{correct, correct_along};
use crate::{Sense, turning_time};
use worldline_orbit::{Instant, State, Vector};
use worldline_planet::Body;

/// The burn aims at the plane and the place too, unless that adds more m/s than this.
const WORTH_AIMING: f64 = 40.0;
/// If the real path asks this many m/s more than conics did, the burn's time is chosen again on it.
const WORTH_RETIMING: f64 = 15.0;
/// How many times the burn is tried earlier and later.
const SHIFTS: u32 = 8;

/// The parts of the pass to aim at, given how a path arrives.
type Marker<'a> = &'a dyn Fn(&Arrival) -> Mark;

/// Solves burns at one time for one pass.
pub(super) struct Aimer<'a> {
    pub trial: Trial<'a>,
    pub body: &'a Body,
    pub expected: Instant,
}

pub(super) struct Departure {
    pub time: Instant,
    pub delta_v: Vector,
    pub arrival: Arrival,
}

/// The parking orbit, from a little before the burn.
struct Parked<'a> {
    sense: &'a Sense<'a>,
    before: Point<'a>,
    body: &'a Body,
    expected: Instant,
    earliest: Instant,
    /// The first shift of the burn's time to try, in seconds.
    stride: f64,
}

impl Aimer<'_> {
    fn arrival(&self, delta_v: Vector) -> Option<Arrival> {
        self.trial.sketch.arrival(self.trial.cut_off(delta_v), self.body, self.expected)
    }

    /// `None` unless the burn really leads to the mark.
    pub fn solve(&self, guess: Vector, mark: Marker) -> Option<Vector> {
        let across = asymptote(&self.arrival(guess)?.conic).any_normal();
        let tolerance = 5.0 + 1e-4 * self.expected.seconds_since(self.trial.unburnt.time);
        let miss = |delta_v| self.arrival(delta_v).and_then(|arrival| mark(&arrival).miss(&arrival, across));
        let solved = correct(guess, tolerance, 1e-9, miss).filter(|solved| solved.miss < 50.0 * tolerance)?;
        self.arrival(solved.delta_v)?.inside.then_some(solved.delta_v)
    }

    /// The burn that is halfway along its path where `other` is halfway along its own. Unlike the pass, that place moves
    /// almost in proportion to the burn however far off the guess is.
    fn matching(&self, other: &Self, delta_v: Vector) -> Option<Vector> {
        let halfway = self.expected.plus_seconds(-0.5 * self.expected.seconds_since(self.trial.unburnt.time));
        let (goal, system) = (other.trial.later(delta_v, halfway), self.trial.sketch.space.system);
        let miss = |delta_v| {
            let own = self.trial.later(delta_v, halfway);
            Some((own.state.position + system.position(own.body.id, goal.body.id, halfway) - goal.state.position).0)
        };
        correct(delta_v, 1e-4 * goal.state.position.norm(), 1e-3, miss).map(|solved| solved.delta_v)
    }
}

impl<'a> Parked<'a> {
    fn aimer(&self, sketch: &Sketch<'a>, time: Instant) -> Aimer<'a> {
        Aimer {
            trial: Trial::with(sketch.clone(), self.before, time, self.sense),
            body: self.body,
            expected: self.expected,
        }
    }

    /// Moves a burn that leads to the mark to the nearby time at which that costs least.
    fn cheapest(
        &self,
        sketch: &Sketch<'a>,
        (mut time, mut delta_v): (Instant, Vector),
        mark: Marker,
    ) -> (Instant, Vector) {
        let (axes_at, mut stride) = (|time| self.before.conic().at(time).orbital_axes(), self.stride);
        for _ in 0..SHIFTS {
            let shifted = |shift: &f64| {
                let other = Some(time.plus_seconds(*shift)).filter(|other| *other >= self.earliest)?;
                let turned =
                    axes_at(other).into_iter().zip(axes_at(time)).map(|(new, old)| new * delta_v.dot(old)).sum();
                let solved = self.aimer(sketch, other).solve(turned, mark)?;
                (solved.norm() < delta_v.norm()).then_some((other, solved, *shift))
            };
            (time, delta_v, stride) =
                [stride, -stride].iter().find_map(shifted).unwrap_or((time, delta_v, 0.4 * stride));
        }
        (time, delta_v)
    }

    /// Carries a burn that was solved on conics over to precise gravity. What is not found here is left to corrections.
    fn precisely(&self, sketch: &Sketch<'a>, (time, rough): (Instant, Vector), mark: Marker) -> (Instant, Vector) {
        let (aimer, untimed) = (self.aimer(sketch, time), |arrival: &Arrival| Mark { time: None, ..mark(arrival) });
        let near = aimer.matching(&self.aimer(&sketch.rough(), time), rough).unwrap_or(rough);
        let marks: [Marker; 2] = [mark, &untimed];
        let Some((mark, delta_v)) = marks.into_iter().find_map(|mark| Some((mark, aimer.solve(near, mark)?))) else {
            return (time, near);
        };
        // Between planets the difference is the pull beyond the sphere of influence, which no timing mends.
        let among_moons =
            self.before.body.parent.is_some_and(|parent| self.sense.space.system.body(parent).parent.is_some());
        if among_moons && delta_v.norm() > rough.norm() + WORTH_RETIMING {
            self.cheapest(sketch, (time, delta_v), mark)
        } else {
            (time, delta_v)
        }
    }
}

/// Solves the finite burn on conics, moves it to the cheapest time, and then solves it on the real path.
pub(super) fn solve<'a>(goal: &Goal<'a>, choice: Choice, sense: &'a Sense<'a>) -> Result<Departure, String> {
    let (route, sketch, lead) = (goal.route, Sketch::new(sense), longest_lead(sense));
    let (here, expected, rough) = (Point::of(sense.situation), choice.time.plus_seconds(choice.flight), sketch.rough());
    let state = sketch.coast(here, choice.time).state;
    let (impulse, _) = route.impulse(state, choice.time, choice.flight).ok_or(NO_TRANSFER)?;
    Burn::check_reach(0.98 * impulse.norm(), sense)?;
    let stride = 0.5 * turning_time(here.body, state).min(0.01 * choice.flight);
    let before = sketch.coast(here, choice.time.plus_seconds(-lead - stride * f64::from(SHIFTS)).max(here.time));
    let earliest = soonest(impulse.norm(), sense).max(before.time.plus_seconds(lead));
    let parked = Parked { sense, before, body: route.to, expected, earliest, stride };
    let aimer = parked.aimer(&rough, choice.time);

    // A finite burn needs more than the impulse to reach the same energy.
    let energy =
        Point { state: State { velocity: state.velocity + impulse, ..state }, ..aimer.trial.unburnt }.conic().energy();
    let cut_off = |delta_v| Some(aimer.trial.cut_off(delta_v)).filter(|end| end.body.id == here.body.id);
    let guess = correct_along(impulse, state.orbital_axes()[0], 1e-4, |delta_v| {
        Some(cut_off(delta_v)?.conic().energy() / energy - 1.0)
    });
    let too_long = || format!("the burn for {} is too long for this orbit; raise it first", route.to.title);
    let first = aimer.arrival(guess).ok_or_else(too_long)?;

    // First the plane that is easiest to reach, going round the way that was asked for.
    let asked = |arrival: &Arrival, prefer| goal.mark(arrival, prefer, (expected, choice.flight));
    let easy = if route.way == Way::Down { state.orbital_axes()[1] } else { route.to.spin.at(expected).north_pole() };
    let side = asked(&first, goal.preference(&first)).normal.map_or(1.0, |normal| normal.dot(easy).signum());
    let (normal, time) = ((route.way != Way::Up).then_some(easy * side), Some(expected));
    let plain = [(normal, time), (normal, None), (None, time), (None, None)].map(|(normal, time)| Mark {
        radius: route.periapsis,
        normal,
        time,
    });
    let solved = plain.into_iter().find_map(|mark| Some((mark, aimer.solve(guess, &|_| mark)?)));
    let (plain, delta_v) = solved.ok_or_else(|| format!("no one burn from this orbit leads to {}", route.to.title))?;

    let reached = aimer.arrival(delta_v).unwrap_or(first);
    let whole = |arrival: &Arrival| {
        let asked = asked(arrival, goal.preference(&reached));
        Mark { time: asked.time.or(plain.time), normal: asked.normal.or(plain.normal), ..asked }
    };
    let marks: [Marker; 3] = [&whole, &|arrival| Mark { time: whole(arrival).time, ..plain }, &|_| plain];
    let option = |mark| Some((mark, parked.cheapest(&rough, (choice.time, aimer.solve(delta_v, mark)?), mark)));
    let (aimed, modest) =
        (option(marks[0]), option(marks[1]).or_else(|| option(marks[2])).unwrap_or((marks[2], (choice.time, delta_v))));
    let (mark, burn) =
        aimed.filter(|(_, (_, aimed))| aimed.norm() <= modest.1.1.norm() + WORTH_AIMING).unwrap_or(modest);
    let (time, delta_v) = if sketch.is_precise() { parked.precisely(&sketch, burn, mark) } else { burn };
    let arrival = parked.aimer(&sketch, time).arrival(delta_v).filter(|arrival| arrival.inside).unwrap_or(reached);
    Ok(Departure { time, delta_v, arrival })
}
