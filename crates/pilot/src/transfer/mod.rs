//! Going to another body: a choice from the porkchop plot, a finite burn out of the real parking orbit, and corrections.
//!
//! A body that is no neighbour is reached hop by hop, with a capture at each body on the way.

mod departure;
mod goal;
mod route;
mod voyage;

use crate::Sense;
use crate::plan::Verb;
use crate::plan::field::{Field, Words};
use crate::plan::form::Kind;
use crate::series::Series;
use crate::task::Task;
use goal::Goal;
pub(crate) use goal::across_with;
use route::{End, Route, Way, Window, next_hop};
use serde::{Deserialize, Serialize};
use std::fmt;
pub(crate) use voyage::Voyage;
use worldline_flight::boundary::floor;
use worldline_orbit::{Instant, Vector};
use worldline_planet::{Body, System};

const NO_TRANSFER: &str = "no transfer fits those dates";

/// Limits on a departure, which a launch and the transfer after it should share.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dates {
    pub depart: Option<Instant>,
    pub within: Option<f64>,
    pub flight: Option<f64>,
    pub arrive: Option<Instant>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transfer {
    pub to: String,
    /// Above the equatorial radius; `None` is a little above the air and the mountains.
    pub periapsis: Option<f64>,
    pub inclination: Option<f64>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub after: f64,
    pub dates: Dates,
    pub until: Until,
}

/// A transfer that takes no account of braking, and ends beyond the body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Flyby {
    pub transfer: Transfer,
    /// The body that the pass should send the craft on to.
    pub then: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    Departure,
    #[default]
    Arrival,
}

impl Words for Until {
    const WORDS: &[(&str, Self)] = &[("departure", Self::Departure), ("arrival", Self::Arrival)];
}

impl Dates {
    pub(crate) fn fields(&mut self) -> [Field<'_>; 4] {
        [
            Field::new(
                "depart",
                Kind::Date,
                &mut self.depart,
                "Leave at the first chance from then; else when it costs least.",
            ),
            Field::new("within", Kind::Time, &mut self.within, "The longest to wait for a cheaper departure.")
                .positive(),
            Field::new("flight", Kind::Time, &mut self.flight, "The time of flight; else the cheapest.").positive(),
            Field::new("arrive", Kind::Date, &mut self.arrive, "Or the date of the periapsis."),
        ]
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        match (self.depart, self.arrive) {
            (_, Some(_)) if self.flight.is_some() => Err("give `flight` or `arrive`, not both".into()),
            (Some(depart), Some(arrive)) if arrive <= depart => Err("`arrive` must come after `depart`".into()),
            _ => Ok(()),
        }
    }

    /// `chance` is how many seconds one chance to leave may take to come.
    fn window(&self, earliest: Instant, chance: f64) -> Window {
        let lasts = self.within.or(self.depart.map(|_| 0.0)).map(|within| within.max(chance));
        Window {
            opens: self.depart.map_or(earliest, |depart| depart.max(earliest)),
            lasts,
            flight: self.flight,
            arrive: self.arrive,
        }
    }
}

impl Transfer {
    /// The next hop from `from`, and what is asked of the pass at its end.
    fn goal<'a>(
        &self,
        system: &'a System,
        from: &'a Body,
        hop: (&'a Body, Way),
        end: End<'a>,
        now: Instant,
    ) -> Result<Goal<'a>, String> {
        let (last, (to, way)) = (system.find(&self.to)?, hop);
        let (surface, low) = (to.shape.equatorial_radius(), floor(to) + 0.05 * to.shape.equatorial_radius());
        let route = Route { system, from, to, way, periapsis: low, end: End::Capture };
        let plain = Goal { route, inclination: None, latitude: None, longitude: None, after: 0.0, beside: None };
        if to.id != last.id {
            let (next, way) = next_hop(system, to, last);
            let beside = (way == Way::Down).then(|| system.state(next.id, to.id, now).orbital_axes()[1]);
            return Ok(Goal { beside, ..plain });
        }
        let periapsis = self.periapsis.map_or(low, |height| surface + height);
        if !(0.01 * surface..0.9 * to.soi).contains(&periapsis) {
            return Err(format!(
                "a periapsis at {} lies between its centre and {:.0} km up",
                to.title,
                (0.9 * to.soi - surface) / 1e3
            ));
        }
        let end = if periapsis < floor(to) && to.atmosphere.is_some() { End::Free } else { end };
        let Self { inclination, latitude, longitude, after, .. } = *self;
        Ok(Goal { route: Route { periapsis, end, ..route }, inclination, latitude, longitude, after, beside: None })
    }
}

/// For a launch into an orbit of that radius: the best time to leave it for `to`, and for any time of leaving, a
/// direction that its plane must hold.
pub(crate) fn departure<'a>(
    to: &str,
    dates: Dates,
    radius: f64,
    sense: &Sense<'a>,
) -> Result<(Instant, impl Fn(Instant) -> Option<Vector> + use<'a>), String> {
    let (system, from, now) = (sense.space.system, sense.situation.body, sense.situation.now);
    let last = system.find(to)?;
    if last.id == from.id {
        return Err(format!("the craft is on {} already", from.title));
    }
    let transfer = Transfer { to: to.to_owned(), ..Transfer::default() };
    let route = transfer.goal(system, from, next_hop(system, from, last), End::Capture, now)?.route;
    let dates = if sense.grounded { dates } else { Dates { depart: Some(now), within: None, ..dates } };
    let choice = route.choose_freely(&dates.window(now, 1.0), radius).ok_or(NO_TRANSFER)?;
    let flight = move |time: Instant| dates.arrive.map_or(choice.flight, |arrive| arrive.seconds_since(time));
    Ok((choice.time, move |time| route.heading(time, flight(time))))
}

impl Verb for Transfer {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let pass = [
            Field::new("to", Kind::Body, &mut self.to, "A moon, a planet, or this moon's own planet.").required(),
            Field::new(
                "periapsis",
                Kind::Length,
                &mut self.periapsis,
                "Its height there, as if there were no air; else a low pass.",
            ),
            Field::inclination(&mut self.inclination, "To that body's equator, or as near as the approach allows."),
            Field::latitude(&mut self.latitude, "Of a place to pass over, or to come down on."),
            Field::new("longitude", Kind::Angle, &mut self.longitude, "Of that place."),
            Field::new("after", Kind::Time, &mut self.after, "How long after arriving the orbit should pass over it.")
                .within(0.0..=1e9, "lie from zero to 30 years"),
        ];
        let until = Field::new(
            "until",
            Until::kind(),
            &mut self.until,
            "With \"departure\", a later step must make the corrections.",
        );
        pass.into_iter().chain(self.dates.fields()).chain([until]).collect()
    }

    fn check(&self) -> Result<(), String> {
        if self.latitude.is_some() && self.longitude.is_none() {
            Err("a `latitude` needs a `longitude`".into())
        } else {
            self.dates.check()
        }
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(Voyage::new(Flyby { transfer: self.clone(), then: None }, false), sense).map(Task::from)
    }
}

impl Verb for Flyby {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let then = Field::new(
            "then",
            Kind::Body,
            &mut self.then,
            "A body to be sent on to. `periapsis` is then the least allowed.",
        );
        self.transfer.fields().into_iter().chain([then]).collect()
    }

    fn check(&self) -> Result<(), String> {
        self.transfer.check()
    }

    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        Series::new(Voyage::new(self.clone(), true), sense).map(Task::from)
    }
}

/// A body's name as a sentence has it, as far as that can be told without its file.
pub(crate) fn title(name: &str) -> String {
    let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
    format!("{}{}{rest}", if ["moon", "sun"].contains(&name) { "the " } else { "" }, first.to_uppercase())
}

impl fmt::Display for Transfer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", if self.until == Until::Departure { "leave for" } else { "transfer to" }, title(&self.to))
    }
}

impl fmt::Display for Flyby {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "fly by {}", title(&self.transfer.to))?;
        self.then.iter().try_for_each(|next| write!(f, " on the way to {}", title(next)))
    }
}
