//! The eye circles its subject: the craft in flight, and a body or the craft on the map.

use crate::bindings::Lever;
use crate::eye::Eye;
use crate::frame::Phase;
use crate::intent::{Input, Intent};
use crate::keys::Levers;
use crate::routes::Routes;
use crate::screen::{Screen, View, showing};
use crate::screenshot::Still;
use crate::session::{Opened, Session};
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use worldline_flight::Local;
use worldline_input::quantity::AU;
use worldline_orbit::{BodyId, Instant, Rotation, Vector};
use worldline_planet::Body;
use worldline_sim::route::Route;
use worldline_sim::{Craft, CraftId, Status};

/// Radians for each pixel that the mouse is dragged, and for each second that an arrow key is held.
const DRAG_RATE: f64 = 0.005;
const KEY_RATE: f64 = 1.2;
/// The eye stays this far above ground and water.
const CLEARANCE: f64 = 1.7;
/// In metres.
const FREE_RANGE: f64 = 1e5;
const TOOL_LIFT: f64 = 0.11;
const STEEPEST: f64 = 1.55;
/// The flight view's own distance, in radii of the craft.
const FRAMING: f64 = 4.1;

/// Which way the eye looks at its subject, and from how far.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    /// Clockwise from north, and up from the horizontal.
    pub heading: f64,
    pub pitch: f64,
    /// In multiples of the distance that frames the subject.
    pub zoom: f64,
}

/// How the eye follows the craft in the flight view.
#[derive(Debug, Clone, Copy, Default)]
pub enum Mode {
    /// It circles the craft, level with the horizon.
    #[default]
    Orbit,
    /// It turns with the craft.
    Chase,
    /// It looks where it is turned, and zooming moves it that way. It keeps this offset from the craft.
    Free(Vector),
}

impl Mode {
    pub fn label(self) -> &'static str {
        match self {
            Self::Orbit => "Orbit camera",
            Self::Chase => "Chase camera",
            Self::Free(_) => "Free camera",
        }
    }
}

#[derive(Resource, Default)]
pub struct Rig {
    pub mode: Mode,
    /// From the middle of the craft to the eye, as last seen.
    offset: Vector,
    /// Each is chosen when its view is first shown.
    flight: Option<Look>,
    map: Option<Look>,
    /// The craft that they were chosen for.
    subject: Option<CraftId>,
    /// The body at the middle of the map; without one, that which the craft is near.
    pub focus: Option<BodyId>,
    /// The framing distance of the flight view, and its middle along the craft, which ease over at staging.
    framing: Option<(f64, f64)>,
    /// In radians: how far the map looks down, to keep its subject above a tool.
    lift: f64,
    /// The body that the map was framed for, and the distance that did so.
    map_framing: Option<(BodyId, f64)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (obey, steer).chain().in_set(Input::Obey))
        .add_systems(Update, aim.in_set(Phase::Aim).run_if(not(showing(View::Shop))));
}

impl Look {
    pub fn parse(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[heading, pitch, zoom]) if heading.abs() <= 360.0 && pitch.abs() <= 90.0 && zoom > 0.0 => {
                Ok(Self { heading: heading.to_radians(), pitch: pitch.to_radians(), zoom: zoom.min(1e9) })
            }
            _ => Err("give a heading and a pitch in degrees, and a distance above zero, such as 30,-10,1.5".into()),
        }
    }

    fn along(forward: Vector, (north, up): (Vector, Vector)) -> Self {
        let heading = forward.dot(north.cross(up)).atan2(forward.dot(north));
        Self { heading, pitch: std::f64::consts::FRAC_PI_2 - forward.angle_to(up), zoom: 1.0 }
    }

    pub fn forward(self, (north, up): (Vector, Vector)) -> Vector {
        let pitch = self.pitch.clamp(-STEEPEST, STEEPEST);
        (north * self.heading.cos() + north.cross(up) * self.heading.sin()) * pitch.cos() + up * pitch.sin()
    }
}

/// North and up, from an up and anything to the north of it.
fn compass(up: Vector, northward: Vector) -> (Vector, Vector) {
    (northward.across(up).direction().unwrap_or_else(|| up.any_normal()), up)
}

impl Rig {
    pub fn new(view: View, look: Option<Look>, subject: Option<CraftId>) -> Self {
        let only = |wanted| look.filter(|_| view == wanted);
        Self { flight: only(View::Flight), map: only(View::Map), subject, ..default() }
    }

    pub fn map_center(&self, session: &Session) -> BodyId {
        self.focus.or(session.craft().map(Craft::center)).unwrap_or(BodyId::SUN)
    }

    /// `easing` is the share of the way to a new framing that this frame covers.
    fn follow(&mut self, session: &Session, craft: &Craft, easing: f64) -> Eye {
        let (situation, [low, high]) = (session.situation(craft), craft.vehicle.structure().bounds);
        let (body, middle) = (situation.body, (low + high) / 2.0);
        let lost = craft.status() == Status::Destroyed;
        let room = if lost { 4.0 * FRAMING } else { FRAMING };
        // The frame reaches a little further toward the tail, where the plume is.
        let trail = crate::rocket::trail(&craft.vehicle);
        let wanted =
            (room * ((high - middle).norm() + 0.45 * trail), middle.0.x - 0.07 * (high - low).0.x + 0.45 * trail);
        let (framing, along) = self.framing.unwrap_or(wanted);
        let (framing, along) = *self.framing.insert((framing.lerp(wanted.0, easing), along.lerp(wanted.1, easing)));
        let target = session.locate(craft, Vector::new(along, middle.0.y, middle.0.z));

        let axes = compass(situation.local.up, situation.north_pole());
        let (forward, up, offset) = match self.mode {
            Mode::Orbit => (None, axes.1, self.circle(session, craft, axes, framing)),
            Mode::Chase => {
                let look = self.flight.get_or_insert(Look { heading: 0.0, pitch: -0.25, zoom: 1.0 });
                look.zoom = look.zoom.clamp(0.28, 2e4 / framing);
                let axes = (situation.rigid.nose(), situation.rigid.attitude * -Vector::Z);
                (None, axes.1, -look.forward(axes) * (framing * look.zoom))
            }
            Mode::Free(offset) => {
                let look = self.flight.get_or_insert(Look::along(-offset, axes));
                let moved = -std::mem::replace(&mut look.zoom, 1.0).ln() * offset.norm().max(0.3 * framing);
                let offset = offset + look.forward(axes) * moved;
                (Some(look.forward(axes)), axes.1, offset * (FREE_RANGE / offset.norm()).min(1.0))
            }
        };
        let position = above_ground(body, target + offset, situation.now, CLEARANCE);
        self.offset = position - target;
        if let Mode::Free(kept) = &mut self.mode {
            *kept = self.offset;
        }
        Eye::looking(body.id, position, forward.unwrap_or(-self.offset), up)
    }

    /// From the craft to an eye that circles it.
    fn circle(&mut self, session: &Session, craft: &Craft, axes: (Vector, Vector), framing: f64) -> Vector {
        let situation = session.situation(craft);
        let (body, lost) = (situation.body, craft.status() == Status::Destroyed);
        let look = self.flight.get_or_insert_with(|| {
            // With the Sun over the right shoulder, which lights the craft and still shows its roundness.
            let from_sun = session.simulation.system().position(body.id, BodyId::SUN, situation.now);
            Look { heading: Look::along(from_sun, axes).heading + 0.9, pitch: 0.04, zoom: 1.0 }
        });
        look.zoom = look.zoom.clamp(0.28, 2e4 / framing);
        // Tilting with the horizon keeps the ground in the picture all the way to orbit.
        let radius = body.shape.radii.mean();
        let dip = (radius / (radius + situation.local.altitude.max(0.0))).acos();
        let dip = dip + 0.12 * (situation.local.altitude / 3e3).clamp(0.0, 1.0);
        // A wreck is seen from above the trees.
        let dip = if lost { dip + 0.2 } else { dip };
        -Look { pitch: look.pitch - dip.min(1.2), ..*look }.forward(axes) * (framing * look.zoom)
    }

    /// Until the player zooms, the framing follows the route, by `easing` of the way in this frame.
    fn survey(&mut self, session: &Session, route: Option<&Route>, easing: f64) -> Eye {
        let (system, now) = (session.simulation.system(), session.simulation.now());
        let body = system.body(self.map_center(session));
        let near = session.craft().filter(|craft| craft.center() == body.id).map(|craft| session.situation(craft));
        let fit = || {
            let conic = near.map(|situation| situation.conic());
            let reach = conic.map_or(0.0, |conic| conic.apoapsis().unwrap_or(3.0 * conic.start.position.norm()));
            let planned = route
                .into_iter()
                .flat_map(|route| &route.stretches)
                .filter(|stretch| near.is_some() && stretch.center == body.id && stretch.until > now);
            let reach = planned.map(|stretch| stretch.state_at(stretch.until).position.norm()).fold(reach, f64::max);
            let least = if body.parent.is_some() { 1.05 * body.shape.radii.max() } else { 1.6 * AU };
            3.2 * reach.min(body.soi).max(least)
        };
        if self.map_framing.take_if(|(framed, _)| *framed != body.id).is_some() {
            self.map = self.map.map(|look| Look { zoom: 1.0, ..look });
        }
        let (_, framing) = self.map_framing.get_or_insert_with(|| (body.id, fit()));
        if self.map.is_some_and(|look| look.zoom == 1.0) {
            let wanted = fit();
            *framing *= (framing.clamp(0.9 * wanted, 1.3 * wanted) / *framing).powf(easing);
        }
        let framing = *framing;
        // Close to a body its own pole is up, and among the planets the ecliptic's.
        let distance = framing * self.map.map_or(1.0, |look| look.zoom);
        let far = ((distance / (30.0 * body.shape.radii.max())).log10() / 1.5).clamp(0.0, 1.0);
        let (pole, ecliptic) = (body.spin.at(now).north_pole(), Rotation::icrf_from_ecliptic() * Vector::Z);
        let axes = compass((pole * (1.0 - far) + ecliptic * far).direction().unwrap_or(ecliptic), Vector::X);

        let look = self.map.get_or_insert_with(|| {
            let toward = |vector: Vector| vector.direction().unwrap_or(Vector::ZERO);
            let craft = near.map_or(Vector::ZERO, |situation| toward(situation.rigid.state.position));
            let sun = toward(system.position(BodyId::SUN, body.id, now));
            // A low orbit is seen from over the craft, and a high one more nearly from its pole.
            let height = (framing / (10.0 * body.shape.radii.max())).clamp(0.55, 2.0);
            Look::along(-(craft + sun * 0.35 + axes.1 * height), axes)
        });
        // Zooming in from the whole orbit closes on the craft, unless a body has been chosen.
        let craft = near.filter(|_| self.focus.is_none()).map(|situation| situation.rigid.state.position);
        let nearest = if craft.is_some() { 2e3 } else { 1.03 * body.outer_radius() };
        look.zoom = look.zoom.clamp(nearest / framing, 200.0 * AU / framing);
        let target = craft.unwrap_or(Vector::ZERO) * (1.6 * (1.0 - look.zoom)).clamp(0.0, 1.0);
        let position = above_ground(body, target - look.forward(axes) * (framing * look.zoom), now, 500.0);
        Eye::looking(body.id, position, target - position, axes.1)
    }
}

fn above_ground(body: &Body, position: Vector, now: Instant, clearance: f64) -> Vector {
    let local = Local::at(body, position, now);
    if local.altitude > body.terrain.highest() + clearance {
        return position;
    }
    let ground = local.ground(body).surface();
    position + local.up * (ground + clearance - local.altitude).max(0.0)
}

fn obey(
    mut intents: MessageReader<Intent>,
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    screen: Res<Screen>,
    mut rig: ResMut<Rig>,
) {
    if opened.read().count() > 0 || rig.subject != session.active {
        *rig = Rig { subject: session.active, ..default() };
    }
    let bodies = session.simulation.system().bodies();
    for intent in intents.read() {
        match *intent {
            Intent::Focus(focus) => (rig.focus, rig.map_framing, rig.map) = (focus, None, None),
            // Each time the map opens, it frames the orbit as that now is.
            Intent::ToggleView(View::Map) | Intent::Show(View::Map) => (rig.map_framing, rig.map) = (None, None),
            Intent::NextCamera => {
                rig.flight = None;
                rig.mode = match rig.mode {
                    Mode::Orbit => Mode::Chase,
                    Mode::Chase => Mode::Free(rig.offset),
                    Mode::Free(_) => Mode::Orbit,
                };
            }
            Intent::NextFocus if screen.view == View::Map => {
                // The craft's own planet and its moons, then the Sun and the other planets.
                let near = session.simulation.system().body(session.craft().map_or(BodyId::SUN, Craft::center));
                let home = near.parent.filter(|parent| *parent != BodyId::SUN).unwrap_or(near.id);
                let rank = |body: &Body| match body.parent {
                    _ if body.id == home => Some(0),
                    Some(parent) if parent == home => Some(1),
                    None => Some(2),
                    Some(parent) => (parent == BodyId::SUN).then_some(3),
                };
                let mut tour: Vec<_> = bodies.iter().filter_map(|body| Some((rank(body)?, body.id))).collect();
                tour.sort_unstable();
                let at = tour.iter().position(|(_, id)| *id == rig.map_center(&session));
                rig.focus = Some(tour[at.map_or(0, |at| (at + 1) % tour.len())].1);
            }
            _ => {}
        }
    }
}

/// The mouse and the keys that turn a camera.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Hands<'w, 's> {
    moves: MessageReader<'w, 's, CursorMoved>,
    buttons: Res<'w, ButtonInput<MouseButton>>,
    levers: Res<'w, Levers>,
    wheel: Res<'w, AccumulatedMouseScroll>,
    interface: Res<'w, EguiWantsInput>,
    time: Res<'w, Time>,
    /// Whether the button that is down was pressed on the view, rather than on a panel.
    gripped: bevy::prelude::Local<'s, bool>,
}

impl Hands<'_, '_> {
    /// Call once a frame. A drag with any of `buttons` turns it, and a notch of the wheel zooms by `zoom_step`.
    pub fn steer(&mut self, look: &mut Look, buttons: &[MouseButton], zoom_step: f64) {
        let moved: Vec2 = self.moves.read().filter_map(|event| event.delta).sum();
        let (buttons, over_panel) = (|| buttons.iter().copied(), self.interface.is_pointer_over_area());
        if self.buttons.any_just_pressed(buttons()) {
            *self.gripped = !over_panel;
        }
        let down = self.buttons.any_pressed(buttons()) || self.buttons.any_just_released(buttons());
        let dragging = down && *self.gripped && !self.interface.is_using_pointer();
        let drag = if dragging { moved.as_dvec2() * DRAG_RATE } else { default() };
        let notch = if self.wheel.unit == MouseScrollUnit::Pixel { 40.0 } else { 1.0 };
        let notches = if over_panel { 0.0 } else { f64::from(self.wheel.delta.y) / notch };
        let pushed = |lever| self.levers.get(lever) * self.time.delta_secs_f64();

        look.heading += drag.x + KEY_RATE * pushed(Lever::Turn);
        look.pitch = (look.pitch - drag.y + KEY_RATE * pushed(Lever::Tilt)).clamp(-STEEPEST, STEEPEST);
        look.zoom *= zoom_step.powf(10.0 * pushed(Lever::Zoom) - notches);
    }
}

fn steer(mut hands: Hands, screen: Res<Screen>, mut rig: ResMut<Rig>) {
    let (look, zoom_step) = match screen.view {
        View::Flight => (&mut rig.flight, 1.15),
        View::Map | View::Timeline => (&mut rig.map, 1.35),
        View::Shop => return,
    };
    if let Some(look) = look {
        hands.steer(look, &[MouseButton::Left, MouseButton::Right, MouseButton::Middle], zoom_step);
    }
}

fn aim(
    session: Res<Session>,
    screen: Res<Screen>,
    time: Res<Time<Real>>,
    still: Option<Res<Still>>,
    routes: Res<Routes>,
    mut rig: ResMut<Rig>,
    mut eye: ResMut<Eye>,
) {
    let easing = if still.is_some() { 1.0 } else { 1.0 - (-time.delta_secs_f64() / 1.5).exp() };
    *eye = match session.craft().filter(|_| screen.view == View::Flight) {
        Some(craft) => rig.follow(&session, craft, easing),
        None => rig.survey(
            &session,
            session.active.and_then(|craft| routes.of(craft)),
            if screen.has_tool { 0.0 } else { 1.0 - (1.0 - easing).powi(3) },
        ),
    };
    let lift = if screen.has_tool && screen.view == View::Map { TOOL_LIFT } else { 0.0 };
    rig.lift = lift + (rig.lift - lift) * (1.0 - easing).powi(20);
    eye.orientation = eye.orientation * Rotation::by(Vector::X * -rig.lift);
}
