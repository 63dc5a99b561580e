//! The eye circles the craft's axis, and closes in on whatever height the pointer is at.
//!
//! The hall has the craft's own axes, so x is up. It hangs above the launch site, whose ground is then ready when it is needed.

use super::Shop;
use crate::camera::{Hands, Look};
use crate::eye::Eye;
use crate::frame::Now;
use crate::screenshot::Still;
use bevy::prelude::*;
use worldline_craft::{Assembly, Part};
use worldline_orbit::{Hull, Vector};
use worldline_planet::Place;

/// Of the hall above the site, in metres.
const ALTITUDE: f64 = 1500.0;
/// The distance that frames a craft, in its heights.
const FRAMING: f64 = 1.68;
/// Nothing is framed as if it were smaller than this, in metres, so that there is room to add to it.
const LEAST_SIZE: f64 = 6.0;
/// At most this much more is in view under it, for the next part.
const ROOM_BELOW: f64 = 5.0;
/// The eye looks this many radians to the left of the craft, which is then clear of a part's options.
const ASIDE: f64 = 0.085;
const EASING_SECONDS: f64 = 0.15;

pub struct Viewpoint {
    look: Look,
    /// How far the middle of the view is above that of the craft, in halves of its height.
    raised: f64,
    /// The heights of the craft's top and tail, and its radius, as they are framed.
    framed: Option<[f64; 3]>,
    /// Of the floor, and of the eye.
    pub floor: f64,
    pub eye: Vector<Hull>,
    pub target: Vector<Hull>,
}

/// The heights of the top and the tail, and the radius.
pub fn extent(parts: &[Part]) -> [f64; 3] {
    parts.iter().fold([0f64; 3], |extent, part| {
        let (ends, radius) = ([part.position, part.point(Vector::X * -part.shape.length())], part.shape.radius());
        let rim = radius * part.axis().across(Vector::X).norm();
        let foot = part.gear().filter(|_| part.starts_on).map(|gear| part.point(gear.foot));
        ends.into_iter().chain(foot).fold(extent, |[top, tail, widest], end| {
            [top.max(end.0.x + rim), tail.min(end.0.x - rim), widest.max(end.across(Vector::X).norm() + radius)]
        })
    })
}

impl Viewpoint {
    pub fn new(look: Option<Look>) -> Self {
        let look = look.unwrap_or(Look { heading: 3.6, pitch: -0.1, zoom: 1.0 });
        Self { look, raised: 0.0, framed: None, floor: -1.0, eye: Vector::Y, target: Vector::ZERO }
    }

    pub fn frame_all(&mut self) {
        (self.look.zoom, self.raised) = (1.0, 0.0);
    }

    /// The turntable's radius.
    pub fn stand(&self) -> f64 {
        self.framed.map_or(1.0, |[top, tail, radius]| (1.25 * radius).max(0.13 * (top - tail)).max(1.0))
    }

    /// From the eye to a point of the hall, in the world's axes.
    pub fn offset(&self, point: Vector<Hull>) -> Vector {
        (point - self.eye).0.into()
    }

    /// While something is being dragged the frame holds still, and only the floor makes way.
    fn follow(&mut self, assembly: &Assembly, holds_still: bool, easing: f64) {
        let wanted = extent(&assembly.parts);
        let (was, floor) = self.framed.map_or((wanted, None), |framed| (framed, Some(self.floor)));
        let framed = if holds_still { was } else { [0, 1, 2].map(|at| was[at].lerp(wanted[at], easing)) };
        let [top, tail, radius] = *self.framed.insert(framed);
        let room = (0.3 * (top - tail)).min(ROOM_BELOW);
        let size = (top - tail + room).max(2.2 * radius).max(LEAST_SIZE);
        let lowest = wanted[1].min(tail) - 0.04 * size;
        self.floor = floor.map_or(lowest, |floor| floor.lerp(lowest, easing).min(wanted[1]));

        self.look.zoom = self.look.zoom.clamp(((radius + 1.2) / (FRAMING * size)).min(1.0), 3.0);
        let reach = (1.0 - self.look.zoom).max(0.0) * 1.3;
        self.raised = self.raised.clamp(-reach, reach);
        self.target =
            Vector::X * (0.5 * (top + tail - room + self.raised * (top - tail)) - 0.03 * size * self.look.zoom);
        let forward: Vector<Hull> = self.look.forward((Vector::Y, Vector::X)).0.into();
        self.eye = self.target - forward * (FRAMING * size * self.look.zoom);
        self.eye.0.x = self.eye.0.x.max(self.floor + 0.3);
    }
}

pub fn aim(
    mut hands: Hands,
    window: Single<&Window>,
    time: Res<Time<Real>>,
    now: Res<Now>,
    still: Option<Res<Still>>,
    mut shop: ResMut<Shop>,
    mut eye: ResMut<Eye>,
) {
    let buttons = [MouseButton::Right, MouseButton::Middle, MouseButton::Left];
    let left_is_free = shop.hand.is_none() && shop.hovered.is_none();
    let (assembly, holds_still) = (shop.shown().assembly().clone(), shop.hand.is_some());
    let viewpoint = &mut shop.viewpoint;
    let zoom = viewpoint.look.zoom;
    hands.steer(&mut viewpoint.look, &buttons[..2 + usize::from(left_is_free)], 1.25);
    // The height under the pointer stays under it.
    let rise = window.cursor_position().map_or(0.0, |at| f64::from(1.0 - 2.0 * at.y / window.height()));
    viewpoint.raised += (zoom - viewpoint.look.zoom) * rise * 2.0 * FRAMING * (0.5 * eye.field_of_view).tan();
    let easing = if still.is_some() { 1.0 } else { 1.0 - (-time.delta_secs_f64() / EASING_SECONDS).exp() };
    viewpoint.follow(&assembly, holds_still, easing);

    let (system, viewpoint) = (&shop.universe.system, &shop.viewpoint);
    let (center, hall) = system.sites().get(&shop.pad.site).map_or((eye.center, Vector::X * 1e9), |site| {
        let (body, place) = (system.body(site.body), Place { altitude: site.place.altitude + ALTITUDE, ..site.place });
        (site.body, body.spin.at(now.0).inertial_from_fixed * body.shape.position(place))
    });
    let ahead = viewpoint.offset(viewpoint.target);
    *eye =
        Eye::looking(center, hall - viewpoint.offset(Vector::ZERO), ahead + Vector::X.cross(ahead) * ASIDE, Vector::X);
}
