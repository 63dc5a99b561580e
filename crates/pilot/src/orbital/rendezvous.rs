//! Rendezvous: to rest in another craft's orbit, a little ahead of it or behind it.
//!
//! If two burns can do that for about what the orbits' difference must cost, they are flown, with corrections between.
//! Otherwise the craft first touches the target's orbit, and takes a period that brings both to that point together.

use super::apsis::far_side_burn;
use super::ellipse::{Ellipse, angle_about};
use super::phase::impulse_for;
use super::plane::{OrbitPlane, Turning};
use super::{in_orbit, is_ready, longest_lead};
use crate::burn::Burn;
use crate::plan::Verb;
use crate::plan::field::Field;
use crate::plan::form::Kind;
use crate::series::{Next, Planner, Series, Trial, at_once, soonest};
use crate::sketch::{Point, Sketch};
use crate::solve::{correct, correct_along, minimise};
use crate::task::Task;
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use std::fmt;
use worldline_flight::boundary::floor;
use worldline_orbit::lambert::{Lambert, Revolutions};
use worldline_orbit::{Conic, Instant, State, Vector};

/// The craft is on station within this share of the distance, and this many m/s.
const ON_STATION: (f64, f64) = (0.15, 0.02);
/// What a period of waiting is worth, as a share of the orbital speed: on the last approach, and while phasing.
const IMPATIENCE: (f64, f64) = (5e-4, 1e-4);
/// Planes further apart than this, in radians, get a burn of their own: before phasing, and after it.
const SKEW: (f64, f64) = (0.005, 0.001);
/// Phasing has worked if the two come within this share of the orbit's radius.
const KEPT_APPOINTMENT: f64 = 0.02;
const MOST_APPROACHES: u8 = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rendezvous {
    pub target: String,
    pub distance: f64,
    /// The longest that phasing may take; `None` for 20 of the target's periods.
    pub within: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Meeting {
    asked: Rendezvous,
    stage: Stage,
    /// Whether phasing is over, so that the best two burns must do whatever they cost.
    phased: bool,
    /// Whether the planes have been matched since the start, or since phasing.
    turned: bool,
    approaches: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Looking,
    Turning(Turning),
    /// The craft reaches the target's orbit then.
    Touching(Instant),
    /// Both come to that point then.
    Phasing(Instant),
    /// To the point `ahead` metres along the target's orbit.
    Closing {
        arrival: Instant,
        ahead: f64,
        look: Instant,
    },
}

/// The two craft as they are now.
struct Pair<'a> {
    sense: &'a Sense<'a>,
    own: Ellipse,
    theirs: Ellipse,
    target: (Sketch<'a>, Point<'a>),
}

/// Two impulses that end on station.
struct Hop {
    departure: Instant,
    arrival: Instant,
    first: Vector,
    second: Vector,
}

impl Default for Rendezvous {
    fn default() -> Self {
        Self { target: String::new(), distance: 100.0, within: None }
    }
}

impl Rendezvous {
    pub(super) fn planner(self) -> Meeting {
        Meeting { asked: self, stage: Stage::Looking, phased: false, turned: false, approaches: 0 }
    }
}

impl Verb for Rendezvous {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("target", Kind::Craft, &mut self.target, "The craft to meet.").required(),
            Field::new("distance", Kind::Length, &mut self.distance, "How far from it to stop.")
                .within(10.0..=1e6, "lie from 10 m to 1,000 km"),
            Field::new("within", Kind::Time, &mut self.within, "The longest to spend catching up; else 20 turns.")
                .positive(),
        ]
    }

    fn target(&self) -> Option<&str> {
        Some(&self.target)
    }

    fn is_ready(&self, sense: &Sense) -> bool {
        is_ready(self.target(), sense)
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(self.clone().planner(), sense).map(Task::from)
    }
}

/// The state that far ahead of a conic's start, on the same orbit.
fn station(conic: Conic, ahead: f64) -> State {
    conic.after(ahead / conic.start.velocity.norm())
}

impl<'a> Pair<'a> {
    fn new(name: &str, sense: &'a Sense<'a>) -> Result<Self, String> {
        let other = in_orbit(name, sense)?;
        let there = Point::of(&other.situation);
        let (own, theirs) = (Ellipse::of(Point::of(sense.situation))?, Ellipse::of(there)?);
        Ok(Self { sense, own, theirs, target: (Sketch::of_other(sense, &other), there) })
    }

    fn target_at(&self, time: Instant) -> Conic {
        self.target.0.coast(self.target.1, time).conic()
    }

    fn speed(&self) -> f64 {
        (2.0 * self.theirs.conic.mu / self.theirs.major_axis()).sqrt()
    }

    /// The least that matching the two orbits could cost, to first order in their difference.
    fn least_cost(&self) -> f64 {
        let size = libm::log(self.own.major_axis() / self.theirs.major_axis()).abs();
        let shape = (self.own.conic.eccentricity_vector() - self.theirs.conic.eccentricity_vector()).norm();
        self.speed() * libm::hypot(0.5 * size.max(shape), self.skew())
    }

    fn skew(&self) -> f64 {
        self.own.normal.angle_to(self.theirs.normal)
    }

    /// The best of those that leave within about a turn, and take less than one.
    fn hop(&self, ahead: f64) -> Option<Hop> {
        let (now, mu, period) = (self.own.conic.epoch, self.own.conic.mu, self.own.period.max(self.theirs.period));
        let lead = soonest(self.least_cost() + 2.0, self.sense).seconds_since(now);
        let hop = |[wait, flight]: [f64; 2]| {
            // The square roots of both are searched, which samples a short hop as well as a long one.
            let (wait, flight) = (wait * wait, flight * flight);
            let (from, theirs) = (self.own.conic.after(wait), self.theirs.conic.after(wait + flight));
            let to = station(Conic::new(mu, now, theirs), ahead);
            let problem = Lambert { pole: self.theirs.normal, ..Lambert::new(mu, from.position, to.position, flight) };
            let transfer = problem.solve(Revolutions::None).ok()?;
            let path = Conic::new(mu, now, State { velocity: transfer.departure, ..from });
            let dips = path.periapsis() < floor(self.sense.situation.body) && path.time_to_periapsis()? < flight;
            (!dips).then(|| Hop {
                departure: now.plus_seconds(wait),
                arrival: now.plus_seconds(wait + flight),
                first: transfer.departure - from.velocity,
                second: to.velocity - transfer.arrival,
            })
        };
        let impatience = IMPATIENCE.0 * self.speed() / period;
        let spans = [
            (lead.sqrt(), (lead + 1.3 * period).sqrt(), 32),
            ((3.0 * lead).sqrt(), (3.0 * lead).max(0.95 * period).sqrt(), 24),
        ];
        hop(minimise(spans, |x| {
            hop(x).map_or(f64::INFINITY, |hop| hop.cost() + impatience * hop.arrival.seconds_since(now))
        })
        .0)
    }

    /// The finite burn that leads to the station. Half a turn before it, no burn can move the craft sideways there,
    /// so that part of the miss is left for later.
    fn aimed(&self, time: Instant, guess: Vector, arrival: Instant, ahead: f64) -> Option<Vector> {
        let (trial, goal) = (Trial::new(self.sense, time), station(self.target_at(arrival), ahead).position);
        let miss = |delta_v| Some((trial.later(delta_v, arrival).state.position - goal).0);
        correct(guess, 0.2, 0.01, miss).map(|solved| solved.delta_v)
    }
}

impl Hop {
    fn cost(&self) -> f64 {
        self.first.norm() + self.second.norm()
    }
}

impl Meeting {
    fn look(&mut self, pair: &Pair) -> Result<Next, String> {
        let (sense, distance) = (pair.sense, self.asked.distance);
        let apart = pair.own.conic.start - pair.theirs.conic.start;
        let mut ahead = distance.copysign(apart.position.dot(pair.theirs.conic.start.velocity));
        let off = pair.own.conic.start - station(pair.theirs.conic, ahead);
        if off.position.norm() < ON_STATION.0 * distance
            && off.velocity.norm() < ON_STATION.1 * (distance / 100.0).max(1.0)
        {
            return Ok(Next::Done);
        }
        let hop = pair.hop(ahead);
        let cheap = hop.as_ref().is_some_and(|hop| hop.cost() < 1.15 * pair.least_cost() + 1e-3 * pair.speed());
        if !self.turned && !cheap && pair.skew() > if self.phased { SKEW.1 } else { SKEW.0 } {
            let plane = OrbitPlane { target: Some(self.asked.target.clone()), ..OrbitPlane::default() };
            (self.stage, self.turned) = (Stage::Turning(plane.planner(sense.situation.now)), true);
            return Ok(Next::Again);
        }
        self.approaches += 1;
        if self.approaches > MOST_APPROACHES {
            return Err(format!(
                "after {MOST_APPROACHES} tries the craft is still {:.0} m from its place",
                off.position.norm()
            ));
        }
        let Some(hop) = hop.filter(|_| cheap || self.phased) else { return Ok(self.touch(pair)) };

        // From afar the craft stops short, with room for the braking burn's own error.
        if apart.position.norm() > 20.0 * distance {
            let braking = hop.second.norm();
            let room = distance + 0.01 * braking * Burn::seconds(braking, 1.0, sense);
            ahead = room.copysign(hop.second.dot(pair.theirs.conic.at(hop.arrival).velocity));
        }
        let time = hop.departure.max(soonest(hop.first.norm(), sense));
        let delta_v = pair.aimed(time, hop.first, hop.arrival, ahead).unwrap_or(hop.first);
        let look = time.plus_seconds(0.3 * hop.arrival.seconds_since(time));
        (self.stage, self.phased) = (Stage::Closing { arrival: hop.arrival, ahead, look }, true);
        Ok(Next::Burn(delta_v, time))
    }

    /// Burns so that half a turn later the craft is on the target's orbit.
    fn touch(&mut self, Pair { sense, own, theirs, .. }: &Pair) -> Next {
        let earliest = sense.situation.now.plus_seconds(longest_lead(sense));
        let oval = [own, theirs].into_iter().max_by(|a, b| a.eccentricity.total_cmp(&b.eccentricity));
        let time = oval
            .filter(|orbit| orbit.eccentricity > 0.01)
            .map_or(earliest, |orbit| own.next_pass(orbit.towards_periapsis(), earliest));
        let trial = Trial::new(sense, time);
        let (from, body) = (trial.unburnt, sense.situation.body);
        let far = theirs.radius_towards(-from.state.position);
        let half = 0.5 * super::ellipse::period_for(body.mu, from.state.position.norm() + far);
        self.stage = Stage::Touching(time.plus_seconds(half));
        trial.burn(far_side_burn(&trial, body, from.conic(), far))
    }

    /// Takes the period that brings both craft back to this point together, most cheaply.
    fn phase(&mut self, pair: &Pair, time: Instant) -> Result<Next, String> {
        let trial = Trial::new(pair.sense, time);
        let (here, period) = (trial.unburnt, pair.theirs.period);
        let first = pair.theirs.next_pass(here.state.position, time);
        let (velocity, passes) =
            (pair.theirs.conic.at(first).velocity, self.asked.within.map_or(20.0, |within| within / period));
        let options = (0..passes.clamp(2.0, 500.0) as u32).flat_map(|pass| {
            let seconds = first.seconds_since(time) + f64::from(pass) * period;
            let turns = [pair.own.period, period].map(|period| (seconds / period).floor());
            turns.into_iter().flat_map(|turns| [turns.max(1.0), turns + 1.0]).filter_map(move |turns| {
                let impulse = impulse_for(here, seconds / turns)?;
                let cost = impulse.norm() + (velocity - here.state.velocity - impulse).norm();
                Some((cost + IMPATIENCE.1 * pair.speed() * seconds / period, impulse, time.plus_seconds(seconds)))
            })
        });
        let (_, guess, meeting) = options
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .ok_or("no orbit brings the two together in time; allow longer `within`")?;
        let goal = pair.target_at(meeting).start.position;
        let behind = |delta_v| Some(angle_about(pair.own.normal, trial.later(delta_v, meeting).state.position, goal));
        (self.stage, self.turned) = (Stage::Phasing(meeting), false);
        Ok(trial.burn(correct_along(guess, here.state.orbital_axes()[0], 1e-6, behind)))
    }

    /// Corrects the course while there is time, and then brakes.
    fn close(&mut self, pair: &Pair, arrival: Instant, ahead: f64) -> Next {
        let (sense, trial) = (pair.sense, Trial::new(pair.sense, arrival));
        let (off, left) =
            (station(pair.target_at(arrival), ahead) - trial.unburnt.state, arrival.seconds_since(sense.situation.now));
        let (turning, braking) = (Burn::lead(2.4, 1.0, sense), Burn::lead(off.velocity.norm(), 1.0, sense));
        if left < 1.5 * (turning + braking) {
            self.stage = Stage::Looking;
            return trial.burn(off.velocity);
        }
        let look = arrival.plus_seconds(-(0.3 * left).max(1.4 * (turning + braking)));
        self.stage = Stage::Closing { arrival, ahead, look };
        let astray = off.position.norm() > 0.05 * self.asked.distance;
        let correction =
            astray.then(|| at_once(sense, |time| pair.aimed(time, Vector::ZERO, arrival, ahead))).flatten();
        match correction {
            // The target has moved, and the whole approach is better planned again.
            Some((delta_v, _)) if delta_v.norm() > off.velocity.norm() + 0.005 * pair.speed() => {
                (self.stage, self.phased) = (Stage::Looking, false);
                Next::Again
            }
            Some((delta_v, time)) => Next::Burn(delta_v, time),
            None => Next::Again,
        }
    }
}

impl Planner for Meeting {
    fn next(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String> {
        let (pair, now) = (&Pair::new(&self.asked.target, sense)?, sense.situation.now);
        let early = |time: Instant, seconds: f64| Some(time.plus_seconds(-seconds)).filter(|wake| now < *wake);
        match &mut self.stage {
            Stage::Looking => return self.look(pair),
            Stage::Turning(turning) => match turning.next(sense, notes)? {
                Next::Done => {}
                next => return Ok(next),
            },
            &mut Stage::Touching(time) if now < time => return self.phase(pair, time),
            Stage::Touching(_) => {}
            &mut Stage::Phasing(meeting) => match early(meeting, 1.8 * pair.own.period) {
                Some(wake) => return Ok(Next::Wait(wake, "catching up")),
                None => {
                    // A target that has burnt meanwhile will not be there, and must be caught up with afresh.
                    let there = pair.target_at(meeting).start.position;
                    let miss = (Trial::new(sense, meeting).unburnt.state.position - there).norm();
                    self.phased = now < meeting && miss < KEPT_APPOINTMENT * there.norm();
                }
            },
            &mut Stage::Closing { look, .. } if now < look => return Ok(Next::Wait(look, "closing in")),
            &mut Stage::Closing { arrival, ahead, .. } if now < arrival => return Ok(self.close(pair, arrival, ahead)),
            Stage::Closing { .. } => self.phased = false,
        }
        self.stage = Stage::Looking;
        Ok(Next::Again)
    }
}

impl fmt::Display for Rendezvous {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "rendezvous with {}", self.target)
    }
}
