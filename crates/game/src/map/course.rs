//! One stretch of a craft's route as the map shows it: its line, its apsides and nodes, and how it ends.

use super::marks::{Mark, Marks, Symbol};
use super::picks::Pick;
use super::sight::Sight;
use crate::interface::theme::{DIM, RED, faded, line};
use crate::interface::words;
use bevy_egui::egui::{Color32, Pos2, Stroke};
use std::ops::Range;
use worldline_orbit::conic::Crossing;
use worldline_orbit::{BodyId, Conic, Instant, Vector};
use worldline_pilot::Trigger;
use worldline_planet::{Body, System};
use worldline_sim::PatchEnd;
use worldline_sim::route::Stretch;

/// An orbit that lies within this many radians of a plane has no nodes worth marking.
const LEAST_TILT: f64 = 2e-4;

/// Its times are seconds from `from`.
pub struct Course<'a> {
    system: &'a System,
    pub body: &'a Body,
    stretch: &'a Stretch,
    /// If it is a coast. Its epoch is `from`.
    conic: Option<Conic>,
    pub from: Instant,
    /// The body that is drawn as standing still, and where that is from the eye.
    frame: BodyId,
    origin: Vector,
    length: f64,
    /// No more than one turn is drawn.
    shown: f64,
}

impl<'a> Course<'a> {
    /// What is left of `stretch` after `now`. `own` is the craft's very orbit, if it is on this stretch: a coast is
    /// drawn from that, so as to pass exactly through the craft.
    pub fn new(
        system: &'a System,
        stretch: &'a Stretch,
        now: Instant,
        own: Option<Conic>,
        (frame, origin): (BodyId, Vector),
    ) -> Self {
        let (body, from) = (system.body(stretch.center), stretch.from.max(now));
        let conic = stretch.conic().map(|conic| own.unwrap_or_else(|| Conic::new(conic.mu, from, conic.at(from))));
        let (length, turn) = (
            stretch.until.seconds_since(from).max(0.0),
            conic.and_then(|conic| conic.period()).unwrap_or(f64::INFINITY),
        );
        let closed = stretch.end == Some(PatchEnd::Horizon)
            && conic.and_then(|conic| conic.apoapsis()).is_some_and(|far| far < body.soi);
        Self {
            system,
            body,
            stretch,
            conic,
            from,
            frame,
            origin,
            length,
            shown: if closed { turn } else { length.min(turn) },
        }
    }

    /// Of the stretch's body, from the eye.
    fn centre(&self, seconds: f64) -> Vector {
        if self.frame == self.body.id {
            return self.origin;
        }
        self.origin + self.system.position(self.body.id, self.frame, self.from.plus_seconds(seconds))
    }

    /// From the eye.
    pub fn place(&self, seconds: f64) -> Vector {
        let flown = || self.stretch.state_at(self.from.plus_seconds(seconds));
        self.centre(seconds) + self.conic.map_or_else(flown, |conic| conic.after(seconds)).position
    }

    /// Roughly how many points it spans.
    pub fn size(&self, sight: &Sight) -> f32 {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| self.place(share * self.shown));
        sight.points_across((middle - start).norm() + (end - middle).norm(), middle)
    }

    /// How many points its distance from its body spans.
    pub fn reach(&self, sight: &Sight) -> f32 {
        let radius = |seconds| (self.place(seconds) - self.centre(seconds)).norm();
        sight.points_across(radius(0.0).max(radius(0.5 * self.shown)), self.centre(0.0))
    }

    /// Where the air will slow the craft, the line goes on faintly as if it would not.
    pub fn draw(&self, sight: &Sight, stroke: Stroke) {
        self.draw_part(sight, 0.0..self.shown, stroke);
        let ground = self.conic.and_then(|conic| conic.time_to_radius(self.body.shape.radii.min(), Crossing::Inbound));
        if let Some(ground) =
            ground.filter(|ground| self.stretch.end == Some(PatchEnd::AtmosphereEntry) && *ground > self.length)
        {
            self.draw_part(sight, self.length..ground, line(1.0, faded(stroke.color, 0.45)));
        }
    }

    pub fn draw_part(&self, sight: &Sight, times: Range<f64>, stroke: Stroke) {
        sight.curve(|seconds| self.place(seconds), times, stroke);
    }

    /// How far from `pointer` the coast comes, in points, and when.
    pub fn nearest(&self, sight: &Sight, pointer: Pos2) -> Option<(f32, f64)> {
        self.conic.and_then(|_| sight.nearest(|seconds| self.place(seconds), 0.0..self.shown, pointer))
    }

    fn add(&self, marks: &mut Marks, now: Instant, seconds: f64, mark: Mark, trigger: Option<Trigger>) {
        let time = self.from.plus_seconds(seconds);
        let note = (mark.rank < 4).then(|| format!("in {}", words::span(time.seconds_since(now))));
        marks.add(Mark { at: self.place(seconds), note, ..mark }, Some(Pick::Path { time, trigger }));
    }

    /// `datum` is the radius that the apsides are measured from.
    pub fn mark(&self, marks: &mut Marks, sight: &Sight, now: Instant, colour: Color32, datum: f64) {
        let Some(conic) = self.conic else { return };
        if self.frame != self.body.id {
            let at = self.centre(conic.time_to_periapsis().unwrap_or(0.0).min(self.length));
            let symbol = Symbol::Ghost(sight.points_across(self.body.shape.radii.max(), at));
            marks.add(Mark { at, ..Mark::new(symbol, DIM, String::new(), 7) }, None);
        }
        // A burn at an apsis begins before it, and the apsis is still worth seeing.
        let reach = if self.stretch.end.is_none() && self.length <= self.shown {
            1.01 * self.shown + 600.0_f64.min(0.05 * conic.period().unwrap_or(1e9))
        } else {
            self.shown
        };
        let apsides = [
            (
                "Pe",
                Some(conic.periapsis()).filter(|radius| *radius > 0.99 * self.body.shape.radii.min()),
                conic.time_to_periapsis(),
                Trigger::Periapsis,
            ),
            ("Ap", conic.apoapsis(), conic.time_to_apoapsis(), Trigger::Apoapsis),
        ];
        for (name, radius, wait, trigger) in apsides {
            if let Some((radius, wait)) = radius.zip(wait).filter(|(_, wait)| *wait <= reach) {
                let title = format!("{name} {}", words::distance(radius - datum));
                self.add(marks, now, wait, Mark::new(Symbol::Apsis, colour, title, 2), Some(trigger));
            }
        }
        let (symbol, colour, title) = match self.stretch.end {
            Some(PatchEnd::Encounter(met)) => {
                (Symbol::Crossing, colour, format!("Meets {}", self.system.body(met).title))
            }
            Some(PatchEnd::Escape(_)) => (Symbol::Crossing, colour, format!("Leaves {}", self.body.title)),
            Some(PatchEnd::AtmosphereEntry) => (Symbol::Crossing, RED, "Entry".into()),
            Some(PatchEnd::Impact) => (Symbol::Impact, RED, "Impact".into()),
            Some(PatchEnd::Horizon) | None => return,
        };
        self.add(marks, now, self.length, Mark::new(symbol, colour, title, 3), None);
    }

    /// Where it crosses the plane that has this pole.
    pub fn mark_nodes(&self, marks: &mut Marks, now: Instant, colour: Color32, pole: Vector) {
        let Some(conic) = self.conic else { return };
        let tilt = conic.inclination(pole);
        for (ascending, name) in [(true, "AN"), (false, "DN")] {
            let wait =
                conic.time_to_node(pole, ascending).filter(|wait| *wait <= self.shown && tilt.sin() > LEAST_TILT);
            if let Some(wait) = wait {
                let title = format!("{name} {:.1}°", tilt.to_degrees());
                self.add(marks, now, wait, Mark::new(Symbol::Node(ascending), colour, title, 6), None);
            }
        }
    }
}
