//! The map: orbits, bodies and craft drawn over the scenery, in the screen's own units.

mod marks;
mod paths;
mod sight;

use crate::camera::Rig;
use crate::eye::Eye;
use crate::frame::Phase;
use crate::intent::Intent;
use crate::interface::theme::{AMBER, DIM, GREEN, INK, RED, SKY, VIOLET, faded, line};
use crate::interface::{mission, words};
use crate::screen::{Screen, View};
use crate::session::Session;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, LayerId};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use marks::{Mark, Marks, Symbol};
use paths::Paths;
use sight::Sight;
use worldline_orbit::conic::Crossing;
use worldline_orbit::{BodyId, Conic, Instant, Vector};
use worldline_planet::{Body, System};
use worldline_sim::{Craft, Patch, PatchEnd, Status};

/// For the active craft's patches, in turn.
const PATCH_COLOURS: [Color32; 4] = [SKY, AMBER, VIOLET, GREEN];
const BODY_ORBIT: Color32 = Color32::from_rgb(112, 128, 156);

pub fn plugin(app: &mut App) {
    let shown = |screen: Res<Screen>| screen.view == View::Map;
    app.init_resource::<Paths>().add_systems(Update, paths::refresh.in_set(Phase::Interface));
    app.add_systems(EguiPrimaryContextPass, draw.run_if(shown));
}

struct Chart<'a> {
    session: &'a Session,
    system: &'a System,
    now: Instant,
    eye: &'a Eye,
    sight: Sight,
    marks: Marks,
}

fn draw(
    mut contexts: EguiContexts,
    session: Res<Session>,
    eye: Res<Eye>,
    paths: Res<Paths>,
    rig: Res<Rig>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let (context, simulation) = (&*contexts.ctx_mut()?, &session.simulation);
    let (system, now) = (simulation.system(), simulation.now());
    let sight = Sight::new(context.layer_painter(LayerId::background()), context.viewport_rect(), &eye, system, now);
    let mut chart = Chart { session: &session, system, now, eye: &eye, sight, marks: Marks::default() };
    system.bodies().iter().for_each(|body| chart.body(body, rig.map_center(&session)));
    let mut fleet: Vec<&Craft> = simulation.fleet().filter(|craft| craft.status() != Status::Destroyed).collect();
    fleet.sort_by_key(|craft| Some(craft.id) == session.active);
    fleet.into_iter().for_each(|craft| chart.craft(craft, paths.of(craft.id)));
    intents.write_batch(chart.marks.paint(context, &chart.sight));
    Ok(())
}

impl Chart<'_> {
    /// From the eye.
    fn centre(&self, body: BodyId) -> Vector {
        self.eye.offset(self.system, self.now, body, Vector::ZERO)
    }

    fn body(&mut self, body: &Body, focus: BodyId) {
        let (at, mut apart) = (self.centre(body.id), f32::INFINITY);
        if let Some(parent) = body.parent.map(|parent| self.system.body(parent)) {
            let orbit = Conic::new(parent.mu + body.mu, self.now, self.system.state(body.id, parent.id, self.now));
            let (centre, size) = (self.centre(parent.id), orbit.start.position.norm());
            apart = self.sight.points_across(size, centre);
            // An orbit fades as it shrinks into its parent, and where it is so large as to be a stray line.
            let strength = ((apart - 8.0) / 30.0).min((12.0 * self.eye.position.norm() / size - 0.5) as f32).min(1.0);
            if let Some(period) = orbit.period().filter(|_| strength > 0.0) {
                self.sight.conic(
                    &orbit,
                    centre,
                    (0.0, period),
                    line(1.0, faded(BODY_ORBIT, 0.6 * strength * strength)),
                );
            }
        }
        let radius = self.sight.points_across(body.shape.radii.max(), at);
        if (apart > 10.0 || body.id == focus) && radius < 40.0 {
            let (title, rank) =
                (words::capitalised(body.title.trim_start_matches("the ")), 4 + u8::from(body.id != focus));
            let mark = Mark { at, symbol: Symbol::Body(body.id, radius), colour: DIM, title, note: None, rank };
            self.marks.add(mark, Some(Intent::Focus(Some(body.id))));
        }
    }

    fn craft(&mut self, craft: &Craft, patches: &[Patch]) {
        let (situation, active) = (self.session.situation(craft), Some(craft.id) == self.session.active);
        let (home, position) = (self.centre(situation.body.id), situation.rigid.state.position);
        let mut visited = vec![(situation.body.id, home)];
        for (index, patch) in patches.iter().enumerate() {
            let centre = self.anchor(patch, &mut visited);
            // The first patch is drawn from the craft's very state, so that it passes exactly through it.
            let conic = if index == 0 { situation.conic() } else { patch.conic };
            let colour = if active { PATCH_COLOURS[index % PATCH_COLOURS.len()] } else { faded(DIM, 0.7) };
            let equator = self.system.body(patch.center).shape.equatorial_radius();
            let datum = if index == 0 { mission::apsis_datum(&situation) } else { equator };
            self.patch(Patch { conic, ..*patch }, centre, colour, active.then_some(datum));
        }
        if active || self.sight.points_across(position.norm(), home) > 6.0 {
            let (colour, rank) = if active { (INK, 0) } else { (DIM, 3) };
            let title = craft.name.clone();
            let mark = Mark { at: home + position, symbol: Symbol::Craft, colour, title, note: None, rank };
            self.marks.add(mark, Some(Intent::Select(craft.id)));
        }
    }

    /// Where a patch's body is drawn. One that is yet to be met stands where it will be then, so that
    /// the path runs on unbroken, unless the eye is on that body.
    fn anchor(&mut self, patch: &Patch, visited: &mut Vec<(BodyId, Vector)>) -> Vector {
        let body = self.system.body(patch.center);
        let known = |id| visited.iter().find(|(seen, _)| Some(*seen) == id).map(|(_, centre)| *centre);
        let centre = match (known(Some(body.id)), body.parent.zip(known(body.parent))) {
            (Some(centre), _) => return centre,
            (None, Some((parent, around))) if self.eye.center != body.id => {
                let at = around + self.system.position(body.id, parent, patch.conic.epoch);
                let symbol = Symbol::Ghost(self.sight.points_across(body.shape.radii.max(), at));
                self.marks.add(Mark { at, symbol, colour: DIM, title: String::new(), note: None, rank: 6 }, None);
                at
            }
            _ => self.centre(body.id),
        };
        visited.push((body.id, centre));
        centre
    }

    /// With a `datum` to measure the apsides from, its events are marked too.
    fn patch(&mut self, patch: Patch, centre: Vector, colour: Color32, datum: Option<f64>) {
        let (conic, body) = (patch.conic, self.system.body(patch.center));
        let (length, period) =
            (patch.until.seconds_since(conic.epoch).max(0.0), conic.period().unwrap_or(f64::INFINITY));
        let shown = if patch.end == PatchEnd::Horizon && conic.apoapsis().is_some_and(|far| far < body.soi) {
            period
        } else {
            length.min(period)
        };
        let size = self.sight.points_across(conic.after(0.5 * shown).position.norm(), centre);
        if size < 3.0 {
            return;
        }
        self.sight.conic(&conic, centre, (0.0, shown), line(if datum.is_some() { 2.0 } else { 1.0 }, colour));
        let ground = conic.time_to_radius(body.shape.radii.min(), Crossing::Inbound);
        if let Some(ground) = ground.filter(|_| patch.end == PatchEnd::AtmosphereEntry && length < period) {
            self.sight.conic(&conic, centre, (length, ground), line(1.0, faded(colour, 0.45)));
        }
        let Some(datum) = datum.filter(|_| size >= 20.0) else { return };

        let mut mark = |seconds: f64, symbol, colour, title: String, rank| {
            let note = Some(format!("in {}", words::span(conic.epoch.seconds_since(self.now) + seconds)));
            self.marks
                .add(Mark { at: centre + conic.after(seconds).position, symbol, colour, title, note, rank }, None);
        };
        let apsides = [
            ("Ap", conic.apoapsis(), conic.time_to_apoapsis()),
            ("Pe", Some(conic.periapsis()), conic.time_to_periapsis()),
        ];
        for (name, radius, wait) in apsides {
            if let Some((radius, wait)) = radius.zip(wait).filter(|(_, wait)| *wait <= shown) {
                let title = format!("{name} {}", words::distance(radius - datum));
                mark(wait, Symbol::Apsis, colour, title, 2);
            }
        }
        let (symbol, colour, title) = match patch.end {
            PatchEnd::Encounter(met) => (Symbol::Crossing, colour, format!("Meets {}", self.system.body(met).title)),
            PatchEnd::Escape(_) => (Symbol::Crossing, colour, format!("Leaves {}", body.title)),
            PatchEnd::AtmosphereEntry => (Symbol::Crossing, RED, "Entry".into()),
            PatchEnd::Impact => (Symbol::Impact, RED, "Impact".into()),
            PatchEnd::Horizon => return,
        };
        mark(length, symbol, colour, title, 1);
    }
}
