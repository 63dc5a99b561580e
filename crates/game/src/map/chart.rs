//! What the map draws: bodies and their orbits, craft and their routes, and the marks along the player's own.

use super::course::Course;
use super::marks::{Mark, Marks, Symbol};
use super::picks::Pick;
use super::sight::Sight;
use crate::desk::Matter;
use crate::eye::Eye;
use crate::interface::theme::{AMBER, DIM, GREEN, INK, PINK, RED, SKY, VIOLET, faded, line};
use crate::interface::{mission, target, words};
use crate::routes::Routes;
use crate::session::Session;
use bevy_egui::egui::{Color32, Pos2};
use worldline_orbit::time::DAY;
use worldline_orbit::{BodyId, Conic, Instant, Vector};
use worldline_planet::{Body, System};
use worldline_sim::route::{Route, Stretch};
use worldline_sim::{Craft, Status, Target, What};

/// For the player's coasts: the next is taken after each burn, and about each new body.
const COAST_COLOURS: [Color32; 4] = [SKY, GREEN, VIOLET, Color32::from_rgb(240, 228, 130)];
const BODY_ORBIT: Color32 = Color32::from_rgb(112, 128, 156);
/// Of a larger fleet, the rest are dots with neither line nor name.
const MOST_DRAWN: usize = 150;
const GROUND_TRACK_TURNS: f64 = 3.0;

pub struct Chart<'a> {
    session: &'a Session,
    system: &'a System,
    now: Instant,
    eye: &'a Eye,
    sight: &'a Sight,
    target: Option<Target>,
    pub marks: Marks,
    /// The point of the player's route that is nearest to the mouse: how near, when, and where from the eye.
    pub on_path: Option<(f32, Instant, Vector)>,
}

impl<'a> Chart<'a> {
    pub fn new(session: &'a Session, eye: &'a Eye, sight: &'a Sight, target: Option<Target>) -> Self {
        let (system, now) = (session.simulation.system(), session.simulation.now());
        Self { session, system, now, eye, sight, target, marks: Marks::default(), on_path: None }
    }

    /// From the eye.
    fn centre(&self, body: BodyId) -> Vector {
        self.eye.offset(self.system, self.now, body, Vector::ZERO)
    }

    /// The body that stands still while a path about `center` is drawn. A path about a body that is yet to be met is
    /// drawn as its parent sees it, so that it runs on unbroken, unless the eye is on that body.
    fn frame(&self, center: BodyId, home: BodyId) -> BodyId {
        let mut homes = std::iter::successors(Some(home), |body| self.system.body(*body).parent);
        let stays = center == self.eye.center || homes.any(|body| body == center);
        self.system.body(center).parent.filter(|_| !stays).unwrap_or(center)
    }

    /// From the eye to where a point of the player's route is drawn.
    pub fn locate(&self, center: BodyId, time: Instant, position: Vector) -> Vector {
        let frame = self.frame(center, self.session.craft().map_or(center, Craft::center));
        self.centre(frame) + self.system.position(center, frame, time) + position
    }

    /// From 1 down to 0 for an orbit so much larger than the view that it would be a stray line.
    fn relevance(&self, radius: f64) -> f32 {
        (12.0 * self.eye.position.norm() / radius - 0.5).clamp(0.0, 1.0) as f32
    }

    pub fn body(&mut self, body: &Body, focus: BodyId) {
        let (at, mut apart, sought) = (self.centre(body.id), f32::INFINITY, self.target == Some(Target::Body(body.id)));
        if let Some(parent) = body.parent.map(|parent| self.system.body(parent)) {
            let orbit = Conic::new(parent.mu + body.mu, self.now, self.system.state(body.id, parent.id, self.now));
            let (centre, size) = (self.centre(parent.id), orbit.start.position.norm());
            apart = self.sight.points_across(size, centre);
            // An orbit fades as it shrinks into its parent, and where it is so large as to be a stray line.
            let strength = ((apart - 8.0) / 30.0).min(self.relevance(size));
            if let Some(period) = orbit.period().filter(|_| strength > 0.0) {
                let stroke = line(1.0, faded(if sought { PINK } else { BODY_ORBIT }, 0.6 * strength * strength));
                self.sight.curve(|seconds| centre + orbit.after(seconds).position, 0.0..period, stroke);
            }
        }
        let radius = self.sight.points_across(body.shape.radii.max(), at);
        if (apart > 10.0 || body.id == focus) && radius < 40.0 {
            let (colour, rank) = if sought { (PINK, 1) } else { (DIM, 4 + u8::from(body.id != focus)) };
            let mark = Mark::new(Symbol::Body(body.id, radius), colour, words::body(body), rank);
            self.marks.add(Mark { at, ..mark }, Some(Pick::Body(body.id, None)));
        }
    }

    /// What is left of a craft's route, each with how strongly it is drawn.
    fn courses(&self, craft: &Craft, route: &'a Route) -> Vec<(&'a Stretch, Course<'a>, f32)> {
        let situation = self.session.situation(craft);
        let course = |stretch: &'a Stretch| {
            let present = stretch.from <= self.now && stretch.center == situation.body.id;
            let frame = self.frame(stretch.center, situation.body.id);
            let course = Course::new(
                self.system,
                stretch,
                self.now,
                present.then(|| situation.conic()),
                (frame, self.centre(frame)),
            );
            let nearest = stretch.conic().map_or(0.0, |conic| conic.periapsis());
            // A path about the Sun is a stray line while the view is of a planet.
            let stray = !present && frame != self.eye.center;
            (
                stretch,
                course,
                if stray {
                    self.relevance(nearest.max(self.system.position(self.eye.center, frame, self.now).norm()))
                } else {
                    1.0
                },
            )
        };
        route
            .stretches
            .iter()
            .filter(|stretch| stretch.until > self.now)
            .map(course)
            .filter(|(.., strength)| *strength > 0.0)
            .collect()
    }

    fn craft_mark(&mut self, craft: &Craft, colour: Color32, rank: u8) {
        let situation = self.session.situation(craft);
        let (home, position) = (self.centre(situation.body.id), situation.rigid.state.position);
        if rank == 0 || self.sight.points_across(position.norm(), home) > 6.0 {
            let mark = Mark::new(Symbol::Craft, colour, craft.name.clone(), rank);
            self.marks.add(Mark { at: home + position, ..mark }, Some(Pick::Craft(craft.id)));
        }
    }

    pub fn others(&mut self, routes: &'a Routes) {
        let other = |craft: &&Craft| !craft.is_gone() && Some(craft.id) != self.session.active;
        let mut fleet: Vec<&Craft> = self.session.simulation.fleet().filter(other).collect();
        let target = self.target;
        let sought = |craft: &Craft| target == Some(Target::Craft(craft.id));
        fleet.sort_by_key(|craft| (!sought(craft), craft.center() != self.eye.center, !craft.is_controllable()));
        for craft in fleet.iter().skip(MOST_DRAWN) {
            let situation = self.session.situation(craft);
            if let Some((at, false)) =
                self.sight.place(self.centre(situation.body.id) + situation.rigid.state.position, None)
            {
                self.sight.painter.circle_filled(at, 1.5, DIM);
            }
        }
        for craft in fleet.into_iter().take(MOST_DRAWN) {
            let (colour, strength, rank) = match craft.is_controllable() {
                _ if sought(craft) => (PINK, 1.0, 1),
                true => (DIM, 0.6, 4),
                false => (DIM, 0.25, 6),
            };
            for (_, course, relevance) in routes.of(craft.id).into_iter().flat_map(|route| self.courses(craft, route)) {
                if course.size(self.sight) > 3.0 {
                    course.draw(self.sight, line(1.0, faded(colour, strength * relevance)));
                }
            }
            self.craft_mark(craft, colour, rank);
        }
    }

    /// `edited` is the place in the plan of the burn that has handles.
    pub fn own(&mut self, matter: Matter<'a>, edited: Option<usize>, pointer: Option<Pos2>) {
        let (craft, situation) = (matter.craft, self.session.situation(matter.craft));
        let Some(route) = matter.route().filter(|_| !craft.is_gone()) else { return };
        self.craft_mark(craft, INK, 0);
        let (mut turn, mut last) = (0, None);
        for (stretch, course, strength) in self.courses(craft, route) {
            let powered = stretch.is_powered();
            turn += usize::from(!powered && last.is_some_and(|last| last != (stretch.center, false)));
            last = Some((stretch.center, powered)).filter(|_| last.is_some() || !powered);
            let colour = if powered { AMBER } else { COAST_COLOURS[turn % COAST_COLOURS.len()] };
            if course.size(self.sight) > 1.0 {
                course.draw(self.sight, line(if powered { 3.5 } else { 2.0 }, faded(colour, strength)));
            }
            if course.reach(self.sight) > 16.0 && course.size(self.sight) > 12.0 {
                let present = stretch.from <= self.now;
                let datum =
                    if present { mission::apsis_datum(&situation) } else { course.body.shape.equatorial_radius() };
                course.mark(&mut self.marks, self.sight, self.now, colour, datum);
                if let Some((pole, colour)) = self.plane(course.body, present) {
                    course.mark_nodes(&mut self.marks, self.now, colour, pole);
                }
                let nearest = pointer.and_then(|pointer| course.nearest(self.sight, pointer));
                if let Some((distance, seconds)) =
                    nearest.filter(|(distance, _)| self.on_path.is_none_or(|(best, ..)| *distance < best - 1.0))
                {
                    self.on_path = Some((distance, course.from.plus_seconds(seconds), course.place(seconds)));
                }
            }
        }
        self.steps(matter, route, edited);
        self.approach(matter, route);
    }

    /// The pole of the plane whose nodes are marked on a path about `body`: the target's, or else the equator.
    fn plane(&self, body: &Body, present: bool) -> Option<(Vector, Color32)> {
        let state = match self.target {
            Some(Target::Body(id)) => {
                (self.system.body(id).parent == Some(body.id)).then(|| self.system.state(id, body.id, self.now))
            }
            Some(Target::Craft(id)) => {
                let craft = self
                    .session
                    .simulation
                    .craft(id)
                    .filter(|craft| craft.center() == body.id && craft.status() != Status::Resting);
                craft.map(|craft| self.session.situation(craft).rigid.state)
            }
            None => None,
        };
        let equator = (present && body.parent.is_some()).then(|| (body.spin.at(self.now).north_pole(), DIM));
        state.map(|state| (state.orbital_axes()[1], PINK)).or(equator)
    }

    /// Each step that burns, and where a rehearsal came down.
    fn steps(&mut self, matter: Matter, route: &Route, edited: Option<usize>) {
        let to_come = (route.first_step..).zip(&route.steps).filter(|(_, step)| step.ignition > self.now);
        for (index, step) in to_come.filter(|(index, step)| step.delta_v > 0.0 && Some(*index) != edited) {
            let time = step.orbit.epoch.clamp(step.ignition, step.ends);
            let Some((center, state)) = route.state_at(time) else { continue };
            // A draft that is not yet in the plan moves later steps along by one.
            let word = matter
                .craft
                .pilot
                .plan()
                .get(index)
                .filter(|_| edited.is_none())
                .map_or("burn", |step| step.action.word());
            let title = format!("{} {}", words::title(word), words::speed(step.delta_v));
            let mark = Mark::new(Symbol::Burn, if step.failure.is_some() { RED } else { AMBER }, title, 1);
            let note = Some(format!("in {}", words::span(step.ignition.seconds_since(self.now))));
            self.marks
                .add(Mark { at: self.locate(center, time, state.position), note, ..mark }, Some(Pick::Step(index)));
        }
        for event in route.events.iter().filter(|event| event.time > self.now) {
            let (colour, title) = match event.what {
                What::Touchdown | What::Splashdown => (GREEN, words::title(&event.what.kind())),
                What::Destroyed { .. } => (RED, "Lost".into()),
                _ => continue,
            };
            // On the ground as it now lies, which is where the player would look for it.
            let body = self.system.body(event.center);
            let at = self.centre(body.id)
                + body.spin.at(self.now).inertial_from_fixed
                    * body
                        .shape
                        .position(worldline_planet::Place { altitude: event.place.altitude.max(0.0), ..event.place });
            let up = body.spin.at(event.time).inertial_from_fixed * event.place.up();
            let night =
                if self.system.position(BodyId::SUN, body.id, event.time).dot(up) < 0.0 { ", at night" } else { "" };
            let note = Some(format!("in {}{night}", words::span(event.time.seconds_since(self.now))));
            if self.sight.points_across(body.shape.radii.max(), at) > 15.0 {
                self.marks.add(Mark { at, note, ..Mark::new(Symbol::Impact, colour, title, 1) }, None);
            }
        }
    }

    /// Where the craft and its target will each be when they are nearest.
    fn approach(&mut self, matter: Matter, route: &Route) {
        let met = |stretch: &Stretch| self.target == Some(Target::Body(stretch.center)) && stretch.until > self.now;
        let approach = target::approach(matter, None)
            .filter(|approach| approach.time > self.now && !route.stretches.iter().any(met));
        let Some((approach, (center, state))) =
            approach.and_then(|approach| Some((approach, route.state_at(approach.time)?)))
        else {
            return;
        };
        let at = self.locate(center, approach.time, state.position);
        if let [Some((own, _)), Some((theirs, _))] = [at, at + approach.offset].map(|at| self.sight.place(at, None)) {
            self.sight.painter.extend(bevy_egui::egui::Shape::dashed_line(
                &[own, theirs],
                line(1.0, faded(PINK, 0.7)),
                4.0,
                4.0,
            ));
        }
        let wait = words::span(approach.time.seconds_since(self.now));
        let note = Some(format!("in {wait}, at {}", words::speed(approach.speed)));
        let mark = Mark::new(Symbol::Crossing, PINK, format!("Closest {}", words::distance(approach.distance)), 1);
        self.marks.add(Mark { at, note, ..mark }, Some(Pick::Path { time: approach.time, trigger: None }));
        self.marks
            .add(Mark { at: at + approach.offset, ..Mark::new(Symbol::Ghost(5.0), PINK, String::new(), 7) }, None);
    }

    /// The ground that the craft will pass over, on the body that the eye is on.
    pub fn ground_track(&self, matter: Matter) {
        let body = self.system.body(self.eye.center);
        let Some(route) = matter.route().filter(|_| body.parent.is_some()) else { return };
        let (centre, turn) = (self.centre(body.id), body.spin.at(self.now).inertial_from_fixed);
        for stretch in route.stretches.iter().filter(|stretch| stretch.center == body.id && stretch.until > self.now) {
            let (from, period) = (stretch.from.max(self.now), stretch.conic().and_then(|conic| conic.period()));
            let endless = stretch.end == Some(worldline_sim::PatchEnd::Horizon);
            let most = period.map_or(DAY, |period| (GROUND_TRACK_TURNS * period).min(DAY));
            let length = if endless { most } else { stretch.until.seconds_since(from).min(most) };
            let under =
                |seconds: f64| centre + turn * body.shape.position(stretch.beneath(body, from.plus_seconds(seconds)));
            // In pieces, since one line through several turns could be mistaken for a straight one.
            for piece in 0..6 {
                let [start, end] = [piece, piece + 1].map(|piece| length * f64::from(piece) / 6.0);
                self.sight.curve(under, start..end, line(1.5, faded(AMBER, 1.0 - 0.14 * piece as f32)));
            }
        }
    }
}
