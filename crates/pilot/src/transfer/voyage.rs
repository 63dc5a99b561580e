//! Flying a transfer: choosing it, solving its burn on the real path, and correcting it on the way.

use super::departure::{self, Aimer, Departure};
use super::goal::{Goal, Mark, asymptote};
use super::route::{Choice, End, Way, Window, next_hop};
use super::{Dates, Flyby, NO_TRANSFER, Until};
use crate::burn::Burn;
use crate::orbital::apsis::{Capture, Reshaping};
use crate::orbital::ellipse::Ellipse;
use crate::orbital::{km, longest_lead};
use crate::series::{Next, Planner, Trial, at_once};
use crate::sketch::{Arrival, Point, Sketch};
use crate::{Note, Sense};
use serde::{Deserialize, Serialize};
use worldline_orbit::calendar::Scale;
use worldline_orbit::{BodyId, Instant, Vector};
use worldline_planet::Body;

/// The course is first looked at after this share of the flight, and then whenever what is left has fallen to the second.
const LOOKS: (f64, f64) = (0.05, 0.4);
/// With less than this share of the flight left, only the periapsis is worth more than that many m/s.
const LATE: (f64, f64) = (0.12, 2.0);
/// A miss that costs less than this many m/s to mend is left to a later look.
const TRIFLE: f64 = 0.02;
/// An earlier return may cost this many times the cheapest, and this share of what the tanks hold.
const HOMESICK: (f64, f64) = (1.5, 0.9);
const MOST_DEPARTURES: u8 = 3;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Voyage {
    asked: Flyby,
    /// Whether it ends beyond the body, not on the way in.
    passes: bool,
    stage: Stage,
    /// On this hop.
    departures: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    /// With the time chosen from afar, once there is one.
    Choosing(Option<Instant>),
    Cruising(Cruise),
    Braking(Reshaping),
    /// Until the craft is out of this body's sphere of influence.
    Leaving(BodyId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Cruise {
    from: BodyId,
    to: BodyId,
    arrival: Instant,
    flight: f64,
    /// The normal of the plane that was chosen, of two that would do.
    prefer: Vector,
    /// When to look at the course; `None` after the last look.
    look: Option<Instant>,
}

fn date(instant: Instant) -> String {
    instant.iso(Scale::Utc, 0)[..16].replace('T', " ")
}

impl Voyage {
    pub(super) fn new(asked: Flyby, passes: bool) -> Self {
        Self { asked, passes, stage: Stage::Choosing(None), departures: 0 }
    }

    fn goal<'a>(&self, from: &'a Body, hop: (&'a Body, Way), sense: &Sense<'a>) -> Result<Goal<'a>, String> {
        let (system, to) = (sense.space.system, sense.space.system.find(&self.asked.transfer.to)?);
        let end = match self.asked.then.as_deref().map(|name| system.find(name)).transpose()? {
            Some(next) if next.parent == to.parent && hop.1 != Way::Up => End::Onward(next),
            Some(next) => {
                return Err(format!(
                    "{} can send a craft on only to a body that has the same parent, not to {}",
                    to.title, next.title
                ));
            }
            None if self.passes => End::Free,
            None => End::Capture,
        };
        self.asked.transfer.goal(system, from, hop, end, sense.situation.now)
    }

    fn is_last(&self, body: &Body) -> bool {
        body.name == self.asked.transfer.to
    }

    /// Picks up a path that already leads there, or else chooses a departure and, once that is near, solves it.
    fn choose(&mut self, chosen: Option<Instant>, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String> {
        let (system, sketch, here) = (sense.space.system, Sketch::new(sense), Point::of(sense.situation));
        let (last, orbit, now) = (system.find(&self.asked.transfer.to)?, Ellipse::of(here), here.time);
        let hop = if last.id == here.body.id { (last, Way::Up) } else { next_hop(system, here.body, last) };
        let goal = self.goal(here.body, hop, sense)?;
        let falling_in = (last.id == here.body.id || hop.1 == Way::Up && orbit.is_err())
            .then(|| here.conic().time_to_periapsis())
            .flatten();
        if last.id == here.body.id && (falling_in.is_none() || here.conic().eccentricity() < 0.2) {
            return Err(format!("the craft is at {} already", last.title));
        }
        if let Some(seconds) =
            falling_in.filter(|_| last.id == here.body.id).or(Self::is_bound_for(&goal, here).then_some(0.0))
        {
            let expected =
                now.plus_seconds(seconds.max(2.0 * goal.route.usual_flight(here.state.position.norm()).min(1e10)));
            if let Some(arrival) = sketch.arrival(here, goal.route.to, expected).filter(|arrival| arrival.inside) {
                self.cruise_to(&goal, &arrival, now, now);
                return Ok(Next::Again);
            }
        }
        if orbit.is_err() && here.body.parent.is_some() {
            let exit = sketch.exit(here, system.span().1).ok_or("the craft is in no orbit to leave from")?;
            return Ok(Next::Wait(exit.plus_seconds(1.0), "leaving the sphere of influence"));
        }
        if self.departures == MOST_DEPARTURES {
            return Err(format!("after {MOST_DEPARTURES} departures the path still misses {}", goal.route.to.title));
        }

        let (lead, period) = (longest_lead(sense), orbit.as_ref().map_or(0.0, |orbit| orbit.period));
        let dates = self.asked.transfer.dates;
        let mut window = dates.window(now.plus_seconds(lead), period);
        if let Some(time) = chosen.filter(|time| *time > now) {
            window.lasts = Some(time.seconds_since(window.opens).max(0.0) + 0.6 * period);
        }
        let choose = |window: &Window| match orbit {
            Ok(orbit) => goal.route.choose(window, &orbit, orbit.drifting(sense.space, here)),
            Err(_) => goal.route.choose_now(window, here.conic().at(window.opens)),
        };
        let mut choice = choose(&window).ok_or(NO_TRANSFER)?;
        if goal.route.way == Way::Up && window.lasts.is_none() {
            // The way home is taken as soon as it can be afforded, and not on the best day of the month.
            let (wait, most) = (
                choice.time.seconds_since(window.opens),
                (HOMESICK.0 * choice.cost).min(HOMESICK.1 * Burn::reach(sense)),
            );
            let sooner =
                [0.0, 0.1, 0.25, 0.5].map(|share| Window { lasts: Some((share * wait).max(period)), ..window });
            choice = sooner.iter().filter_map(choose).find(|sooner| sooner.cost < most).unwrap_or(choice);
        }
        if let Some(decay) = sketch.decay(here, choice.time.plus_seconds(0.5 * choice.time.seconds_since(now))) {
            window.lasts = Some((0.5 * decay.seconds_since(window.opens)).max(period));
            choice = choose(&window).ok_or(NO_TRANSFER)?;
        }
        if choice.time.seconds_since(now) > 2.0 * period + lead + 1.0 {
            self.stage = Stage::Choosing(Some(choice.time));
            let (title, leaving) = (&goal.route.to.title, date(choice.time));
            notes.extend(
                chosen.is_none().then(|| Note::Planned(format!("wait until about {leaving} UTC to leave for {title}"))),
            );
            return Ok(Next::Wait(choice.time.plus_seconds(-0.6 * period - lead), "waiting for the window"));
        }
        self.depart(&goal, choice, sense, notes)
    }

    /// Whether the path could meet the body as it is.
    fn is_bound_for(goal: &Goal, here: Point) -> bool {
        let (top, to) = (here.conic().apoapsis().unwrap_or(f64::INFINITY), goal.route.to);
        top > if goal.route.way == Way::Down { to.orbit_range.0 - to.soi } else { here.body.soi }
    }

    fn depart(&mut self, goal: &Goal, choice: Choice, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String> {
        let Departure { time, delta_v, arrival } = departure::solve(goal, choice, sense)?;
        let look = if self.asked.transfer.until == Until::Departure {
            time
        } else {
            time.plus_seconds(LOOKS.0 * choice.flight)
        };
        self.cruise_to(goal, &arrival, time, look);
        self.departures += 1;
        let (title, size) = (&goal.route.to.title, delta_v.norm());
        notes.push(Note::Planned(format!(
            "leave for {title} at {} UTC with {size:.1} m/s, and arrive at {} UTC",
            date(time),
            date(arrival.time)
        )));
        Ok(Next::Burn(delta_v, time))
    }

    fn cruise_to(&mut self, goal: &Goal, arrival: &Arrival, since: Instant, look: Instant) {
        let (from, to, flight) = (goal.route.from.id, goal.route.to.id, arrival.time.seconds_since(since));
        let prefer = goal.preference(arrival);
        let prefer = goal.mark(arrival, prefer, (arrival.time, flight)).normal.unwrap_or(prefer);
        self.stage = Stage::Cruising(Cruise { from, to, arrival: arrival.time, flight, prefer, look: Some(look) });
    }

    /// Looks at the course, and corrects it unless that can wait.
    fn correct(&mut self, mut cruise: Cruise, goal: &Goal, sense: &Sense) -> Result<Next, String> {
        let (sketch, here, body) = (Sketch::new(sense), Point::of(sense.situation), goal.route.to);
        let lost = |voyage: &mut Self| {
            voyage.stage = Stage::Choosing(None);
            Ok(Next::Again)
        };
        let Some(arrival) = sketch.arrival(here, body, cruise.arrival) else { return lost(self) };
        cruise.arrival = if arrival.inside { arrival.time } else { cruise.arrival };
        let (left, radius) = (cruise.arrival.seconds_since(here.time), goal.route.periapsis);
        let speed = (2.0 * arrival.conic.energy() + 2.0 * body.mu / radius).abs().sqrt();
        // The last look leaves time for whatever follows, a capture above all.
        let last = (8.0 * radius.max(body.outer_radius()) / speed)
            .min(0.5 * body.soi / speed)
            .max(3.0 * Burn::lead(speed.min(3e3), 1.0, sense));
        let look = (left > 1.3 * last).then(|| cruise.arrival.plus_seconds(-(LOOKS.1 * left).max(last)));
        cruise.look = look;
        self.stage = Stage::Cruising(cruise);

        // A path that misses altogether is first brought back to the pass that was planned.
        let (normal, time) = if arrival.inside { (None, None) } else { (Some(cruise.prefer), Some(cruise.arrival)) };
        let time = self.asked.transfer.dates.arrive.filter(|_| goal.longitude.is_none()).or(time);
        let late = arrival.inside && left < LATE.0 * cruise.flight && !matches!(goal.route.end, End::Onward(_));
        let mark = |arrival: &Arrival| {
            let asked = goal.mark(arrival, cruise.prefer, (cruise.arrival, cruise.flight));
            Mark { time: asked.time.or(time), normal: asked.normal.or(normal), ..asked }
        };
        let miss = mark(&arrival)
            .miss(&arrival, asymptote(&arrival.conic).any_normal())
            .map_or(f64::INFINITY, |miss| miss.norm());
        if miss < 2e-5 * radius + if look.is_some() { TRIFLE * left } else { 20.0 } {
            return Ok(Next::Again);
        }
        let solve = |time: Instant| {
            let aimer = Aimer { trial: Trial::new(sense, time), body, expected: cruise.arrival };
            let whole = aimer.solve(Vector::ZERO, &mark).filter(|delta_v| !late || delta_v.norm() < LATE.1);
            let less = |arrival: &Arrival| Mark {
                time: None,
                normal: mark(arrival).normal.filter(|_| !late),
                ..mark(arrival)
            };
            whole.or_else(|| aimer.solve(Vector::ZERO, &less)).filter(|_| time < cruise.arrival)
        };
        // Half a turn before the pass, a burn has little hold on its plane.
        let cheaper_later = |size: f64| {
            size > 2.0
                && left * LOOKS.1 > LATE.0 * cruise.flight
                && look.and_then(solve).is_some_and(|later| later.norm() < size)
        };
        match at_once(sense, solve) {
            Some((delta_v, _)) if delta_v == Vector::ZERO || cheaper_later(delta_v.norm()) => Ok(Next::Again),
            Some((delta_v, time)) => Ok(Next::Burn(delta_v, time)),
            None if !arrival.inside => lost(self),
            None if look.is_some() || (arrival.conic.periapsis() - radius).abs() < 1e-3 * radius => Ok(Next::Again),
            None => Err(format!(
                "no correction was found, and the periapsis lies at {}",
                km(arrival.conic.periapsis() - body.shape.equatorial_radius())
            )),
        }
    }

    fn cruise(&mut self, cruise: Cruise, sense: &Sense) -> Result<Next, String> {
        let (system, now) = (sense.space.system, sense.situation.now);
        let [from, to] = [cruise.from, cruise.to].map(|id| system.get(id).ok_or("a body on the way is missing"));
        let (from, to) = (from?, to?);
        let goal =
            self.goal(from, (to, if from.id == to.id { Way::Up } else { next_hop(system, from, to).1 }), sense)?;
        match cruise.look {
            _ if self.asked.transfer.until == Until::Departure => Ok(Next::Done),
            Some(look) if now < look => Ok(Next::Wait(look, "cruising")),
            Some(_) => self.correct(cruise, &goal, sense),
            None if !self.is_last(to) => {
                let (next, way) = next_hop(system, to, system.find(&self.asked.transfer.to)?);
                // Far out, turning towards a moon is cheap. Leaving again is cheapest from a low orbit, which suits any date.
                let apoapsis =
                    (way == Way::Down).then(|| (8.0 * next.orbit_range.1).min(0.3 * to.soi).max(next.orbit_range.0));
                self.stage = Stage::Braking(Capture { apoapsis }.planner(sense));
                (self.asked.transfer.dates, self.departures) = (Dates::default(), 0);
                Ok(Next::Again)
            }
            None if self.passes && goal.route.way != Way::Up => {
                self.stage = Stage::Leaving(to.id);
                Ok(Next::Wait(cruise.arrival, "flying by"))
            }
            None => Ok(Next::Done),
        }
    }
}

impl Planner for Voyage {
    fn next(&mut self, sense: &Sense, notes: &mut Vec<Note>) -> Result<Next, String> {
        match &mut self.stage {
            &mut Stage::Choosing(chosen) => self.choose(chosen, sense, notes),
            &mut Stage::Cruising(cruise) => self.cruise(cruise, sense),
            Stage::Braking(braking) => match braking.next(sense, notes)? {
                Next::Done => {
                    self.stage = Stage::Choosing(None);
                    Ok(Next::Again)
                }
                next => Ok(next),
            },
            Stage::Leaving(body) if *body == sense.situation.body.id => {
                let exit = Sketch::new(sense).exit(Point::of(sense.situation), sense.space.system.span().1);
                Ok(exit.map_or(Next::Done, |exit| Next::Wait(exit.plus_seconds(1.0), "flying by")))
            }
            Stage::Leaving(_) => Ok(Next::Done),
        }
    }
}
