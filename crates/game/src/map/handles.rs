//! The handles of the burn that is being edited: six to pull, and its middle to slide along the orbit.

use super::sight::Sight;
use crate::desk::Matter;
use crate::desk::burn::{AXES, Draft};
use crate::interface::icons;
use crate::interface::theme::{AMBER, INK, NIGHT, faded, line, panel_rects};
use bevy_egui::egui::{self, Area, Context, CursorIcon, Id, Order, Pos2, Rect, Response, Sense, Vec2, vec2};
use worldline_orbit::{Instant, Vector};
use worldline_sim::route::Foreseen;

/// From the middle to a handle whose axis lies across the line of sight, and to one that lies along it.
const REACH: [f32; 2] = [62.0, 34.0];
const GRIP: f32 = 24.0;

/// In m/s, for a pull of so many points: fine at first, and enough to leave Earth within the window.
fn gain(points: f32) -> f64 {
    f64::from(0.05 * points + (points / 18.0).powi(3))
}

/// What the handles cover.
pub fn room(middle: Pos2) -> Rect {
    Rect::from_center_size(middle, Vec2::splat(2.0 * REACH[0]))
}

/// One that lies under a panel takes no clicks from it.
fn grip(context: &Context, name: impl std::hash::Hash + std::fmt::Debug, at: Pos2) -> Response {
    let (id, size) = (Id::new(("handle", name)), Vec2::splat(GRIP));
    let area = Area::new(id).fixed_pos(at - 0.5 * size).constrain(false).fade_in(false).default_size(size);
    let area =
        if panel_rects(context).iter().any(|panel| panel.contains(at)) { area.order(Order::Background) } else { area };
    area.show(context, |ui| ui.allocate_exact_size(size, Sense::DRAG).1).inner.on_hover_cursor(CursorIcon::Grab)
}

/// `place` gives the offset from the eye of the unburnt orbit at any time.
pub fn show(
    context: &Context,
    sight: &Sight,
    matter: Matter,
    draft: &mut Draft,
    burn: &Foreseen,
    place: impl Fn(Instant) -> Vector,
) {
    let (time, painter) = (burn.orbit.epoch, &sight.painter);
    let (period, earliest) = (burn.orbit.period(), draft.earliest(matter));
    let [before, after] =
        [time.seconds_since(earliest), f64::INFINITY].map(|most| most.min(period.map_or(3e5, |period| 0.5 * period)));
    let (unburnt, stretch) = (|seconds: f64| place(time.plus_seconds(seconds)), -before..after);
    sight.curve(unburnt, stretch.clone(), line(1.0, faded(INK, 0.25)));
    let Some((middle, _)) = sight.place(place(time), None) else { return };

    for (axis, (direction, (_, aims))) in burn.orbit.start.orbital_axes().into_iter().zip(AXES).enumerate() {
        let across = sight.across(place(time), direction);
        let way = if across.length() > 0.05 { across.normalized() } else { vec2(0.7, -0.7) };
        for (aim, sign) in aims.into_iter().zip([1.0, -1.0]) {
            let rest = middle + way * sign * egui::lerp(REACH[1]..=REACH[0], across.length());
            let handle = grip(context, (axis, sign > 0.0), rest);
            let pulled = pull(context, &handle, way * sign, draft.delta_v()[axis]);
            if let Some((points, from)) = pulled {
                draft.set(axis, from + f64::from(sign) * (10.0 * gain(points)).round() / 10.0);
                draft.held = handle.dragged();
            } else if handle.hovered() {
                draft.set(axis, draft.delta_v()[axis] + f64::from(sign) * notches(context) * draft.nudge);
            }
            let (at, colour) = (rest + way * sign * pulled.map_or(0.0, |(points, _)| points), icons::colour(aim));
            painter.line_segment([middle + way * sign * 10.0, at], line(1.0, faded(colour, 0.6)));
            painter.circle(at, 11.0, NIGHT, line(1.0, if handle.hovered() { INK } else { faded(colour, 0.4) }));
            icons::aim(painter, aim, at, 4.6, 1.4, colour);
        }
    }
    let slider = grip(context, "middle", middle);
    painter.circle(middle, 8.0, NIGHT, line(2.5, if slider.hovered() { INK } else { AMBER }));
    let pointer = slider.interact_pointer_pos().filter(|_| slider.drag_delta() != Vec2::ZERO);
    if let Some((_, seconds)) = pointer.and_then(|pointer| sight.nearest(unburnt, stretch, pointer)) {
        draft.move_to(time.plus_seconds(seconds), matter);
    }
    draft.held |= slider.dragged();
}

/// How many points a handle has been pulled along `way`, and the value that it had when it was taken.
fn pull(context: &Context, handle: &Response, way: Vec2, value: f64) -> Option<(f32, f64)> {
    let pointer = handle.interact_pointer_pos()?;
    if handle.drag_started() {
        let taken = context.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        context.data_mut(|data| data.insert_temp(handle.id, (taken, value)));
    }
    let (taken, from) = context
        .data(|data| data.get_temp::<(Pos2, f64)>(handle.id))
        .filter(|_| handle.dragged() || handle.drag_stopped())?;
    Some(((pointer - taken).dot(way), from))
}

fn notches(context: &Context) -> f64 {
    let turned = |event: &egui::Event| match event {
        egui::Event::MouseWheel { unit: egui::MouseWheelUnit::Point, delta, .. } => delta.y / 40.0,
        egui::Event::MouseWheel { delta, .. } => delta.y,
        _ => 0.0,
    };
    context.input(|input| input.events.iter().map(turned).sum::<f32>()).into()
}
