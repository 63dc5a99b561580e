//! The map: orbits, bodies and craft drawn over the scenery, in the screen's own units.

mod course;
mod marks;
mod paths;
mod sight;

use crate::camera::Rig;
use crate::eye::Eye;
use crate::frame::Phase;
use crate::intent::Intent;
use crate::interface::theme::{AMBER, DIM, GREEN, INK, SKY, VIOLET, faded, line};
use crate::interface::{mission, words};
use crate::screen::{View, showing};
use crate::session::Session;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, LayerId};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use course::Course;
use marks::{Mark, Marks, Symbol};
use paths::Paths;
use sight::Sight;
use worldline_orbit::{BodyId, Conic, Instant, Vector};
use worldline_planet::{Body, System};
use worldline_sim::{Craft, Patch, Status};

/// For the active craft's patches, in turn.
const PATCH_COLOURS: [Color32; 4] = [SKY, AMBER, VIOLET, GREEN];
const BODY_ORBIT: Color32 = Color32::from_rgb(112, 128, 156);

pub fn plugin(app: &mut App) {
    app.init_resource::<Paths>().add_systems(Update, paths::refresh.in_set(Phase::Interface));
    app.add_systems(EguiPrimaryContextPass, draw.run_if(showing(View::Map)));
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

impl<'a> Chart<'a> {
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
            let strength = ((apart - 8.0) / 30.0).min(self.relevance(size));
            if let Some(period) = orbit.period().filter(|_| strength > 0.0) {
                self.sight.curve(
                    |seconds| centre + orbit.after(seconds).position,
                    0.0..period,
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
        let (home, position) = (situation.body, situation.rigid.state.position);
        for (index, patch) in patches.iter().enumerate() {
            // The first patch is drawn from the craft's very state, so that it passes exactly through it.
            let (conic, datum) = match index {
                0 => (situation.conic(), mission::apsis_datum(&situation)),
                _ => (patch.conic, self.system.body(patch.center).shape.equatorial_radius()),
            };
            let course = self.course(Patch { conic, ..*patch }, home);
            let colour = if active { PATCH_COLOURS[index % PATCH_COLOURS.len()] } else { faded(DIM, 0.6) };
            let size = course.size(&self.sight);
            let strength = if index == 0 { 1.0 } else { self.relevance(conic.start.position.norm()) };
            if size > 3.0 && strength > 0.0 {
                course.draw(&self.sight, line(if active { 2.0 } else { 1.0 }, faded(colour, strength)));
            }
            if size > 20.0 && strength > 0.0 && active {
                course.mark(&mut self.marks, &self.sight, self.now, colour, datum);
            }
        }
        if active || self.sight.points_across(position.norm(), self.centre(home.id)) > 6.0 {
            let (colour, rank) = if active { (INK, 0) } else { (DIM, 3) };
            let (at, title) = (self.centre(home.id) + position, craft.name.clone());
            let mark = Mark { at, symbol: Symbol::Craft, colour, title, note: None, rank };
            self.marks.add(mark, Some(Intent::Select(craft.id)));
        }
    }

    /// A patch about a body that is yet to be met is drawn as its parent sees it, so that the path runs
    /// on unbroken, unless the eye is on that body.
    fn course(&self, patch: Patch, home: &Body) -> Course<'a> {
        let mut homes = std::iter::successors(Some(home), |body| body.parent.map(|parent| self.system.body(parent)));
        let stays = patch.center == self.eye.center || homes.any(|body| body.id == patch.center);
        let frame = self.system.body(patch.center).parent.filter(|_| !stays).unwrap_or(patch.center);
        Course::new(self.system, patch, frame, self.centre(frame))
    }

    /// From 1 down to 0 for an orbit so much larger than the view that it would be a stray line.
    fn relevance(&self, radius: f64) -> f32 {
        (12.0 * self.eye.position.norm() / radius - 0.5).clamp(0.0, 1.0) as f32
    }
}
