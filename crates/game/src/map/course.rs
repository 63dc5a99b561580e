//! One patch of a craft's path as the map shows it: its line, its apsides and how it ends.

use super::marks::{Mark, Marks, Symbol};
use super::sight::Sight;
use crate::interface::theme::{DIM, RED, faded, line};
use crate::interface::words;
use bevy_egui::egui::{Color32, Stroke};
use worldline_orbit::conic::Crossing;
use worldline_orbit::{BodyId, Instant, Vector};
use worldline_planet::{Body, System};
use worldline_sim::{Patch, PatchEnd};

/// Its times are seconds from the patch's start.
pub struct Course<'a> {
    system: &'a System,
    body: &'a Body,
    patch: Patch,
    /// The body that is drawn as standing still, and where that is from the eye.
    frame: BodyId,
    origin: Vector,
    length: f64,
    /// No more than one turn is drawn.
    shown: f64,
}

impl<'a> Course<'a> {
    pub fn new(system: &'a System, patch: Patch, frame: BodyId, origin: Vector) -> Self {
        let (body, conic) = (system.body(patch.center), patch.conic);
        let (length, turn) = (patch.until.seconds_since(conic.epoch).max(0.0), conic.period().unwrap_or(f64::INFINITY));
        let closed = patch.end == PatchEnd::Horizon && conic.apoapsis().is_some_and(|far| far < body.soi);
        Self { system, body, patch, frame, origin, length, shown: if closed { turn } else { length.min(turn) } }
    }

    /// Of the patch's body, from the eye.
    fn centre(&self, seconds: f64) -> Vector {
        if self.frame == self.body.id {
            return self.origin;
        }
        self.origin + self.system.position(self.body.id, self.frame, self.patch.conic.epoch.plus_seconds(seconds))
    }

    fn place(&self, seconds: f64) -> Vector {
        self.centre(seconds) + self.patch.conic.after(seconds).position
    }

    /// Roughly how many points it spans.
    pub fn size(&self, sight: &Sight) -> f32 {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|share| self.place(share * self.shown));
        sight.points_across((middle - start).norm() + (end - middle).norm(), middle)
    }

    /// Where the air will slow the craft, the line goes on faintly as if it would not.
    pub fn draw(&self, sight: &Sight, stroke: Stroke) {
        sight.curve(|seconds| self.place(seconds), 0.0..self.shown, stroke);
        let ground = self.patch.conic.time_to_radius(self.body.shape.radii.min(), Crossing::Inbound);
        if let Some(ground) =
            ground.filter(|ground| self.patch.end == PatchEnd::AtmosphereEntry && *ground > self.length)
        {
            sight.curve(|seconds| self.place(seconds), self.length..ground, line(1.0, faded(stroke.color, 0.45)));
        }
    }

    /// `datum` is the radius that the apsides are measured from.
    pub fn mark(&self, marks: &mut Marks, sight: &Sight, now: Instant, colour: Color32, datum: f64) {
        let conic = self.patch.conic;
        if self.frame != self.body.id {
            let at = self.centre(conic.time_to_periapsis().unwrap_or(0.0).min(self.length));
            let symbol = Symbol::Ghost(sight.points_across(self.body.shape.radii.max(), at));
            marks.add(Mark { at, symbol, colour: DIM, title: String::new(), note: None, rank: 6 }, None);
        }
        let mut mark = |seconds: f64, symbol, colour, title: String, rank| {
            let note = Some(format!("in {}", words::span(conic.epoch.seconds_since(now) + seconds)));
            marks.add(Mark { at: self.place(seconds), symbol, colour, title, note, rank }, None);
        };
        let apsides = [
            ("Ap", conic.apoapsis(), conic.time_to_apoapsis()),
            ("Pe", Some(conic.periapsis()), conic.time_to_periapsis()),
        ];
        for (name, radius, wait) in apsides {
            if let Some((radius, wait)) = radius.zip(wait).filter(|(_, wait)| *wait <= self.shown) {
                mark(wait, Symbol::Apsis, colour, format!("{name} {}", words::distance(radius - datum)), 2);
            }
        }
        let (symbol, colour, title) = match self.patch.end {
            PatchEnd::Encounter(met) => (Symbol::Crossing, colour, format!("Meets {}", self.system.body(met).title)),
            PatchEnd::Escape(_) => (Symbol::Crossing, colour, format!("Leaves {}", self.body.title)),
            PatchEnd::AtmosphereEntry => (Symbol::Crossing, RED, "Entry".into()),
            PatchEnd::Impact => (Symbol::Impact, RED, "Impact".into()),
            PatchEnd::Horizon => return,
        };
        mark(self.length, symbol, colour, title, 1);
    }
}
