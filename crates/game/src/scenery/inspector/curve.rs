//! A layer's curve, drawn with four handles to drag.

use crate::interface::theme::{self, AMBER, DIM, INK, SKY, WELL};
use crate::scenery::look::Curve;
use bevy_egui::egui::{CursorIcon, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use std::ops::RangeInclusive;

/// What a curve is over.
pub struct Axis {
    pub key: &'static str,
    pub title: &'static str,
    /// A handle at either end leaves that end open.
    pub range: RangeInclusive<f32>,
    /// How many steps a handle has in one unit.
    pub steps: f32,
}

impl Axis {
    /// `curve` with one point put `share` of the way along. It pushes the others ahead of it.
    fn dragged(&self, Curve(mut points): Curve, handle: usize, share: f32) -> Curve {
        let value = self.range.start() + share.clamp(0.0, 1.0) * (self.range.end() - self.range.start());
        let value = match handle {
            0 | 1 if share <= 0.0 => -Curve::FAR,
            2 | 3 if share >= 1.0 => Curve::FAR,
            _ => (value * self.steps).round() / self.steps,
        };
        for (at, point) in points.iter_mut().enumerate() {
            *point = [point.min(value), value, point.max(value)][(at.cmp(&handle) as isize + 1) as usize];
        }
        Curve(points)
    }

    /// Returns the new curve while a handle is being dragged. `here` is the value on the ground below the eye.
    pub fn show(&self, ui: &mut Ui, curve: Curve, here: Option<f32>) -> Option<Curve> {
        theme::spread(ui, theme::caption(self.title), theme::text(curve.to_string(), theme::SMALL, DIM));
        let (well, _) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::hover());
        let (plot, (least, most)) = (well.shrink2(vec2(9.0, 8.0)), self.range.clone().into_inner());
        let along = |value: f32| plot.left() + plot.width() * ((value - least) / (most - least)).clamp(0.0, 1.0);
        let heights = [plot.bottom(), plot.top(), plot.top(), plot.bottom()];
        let corners: [_; 4] = std::array::from_fn(|at| pos2(along(curve.0[at]), heights[at]));

        let painter = ui.painter().clone();
        painter.rect_filled(well, 5, WELL);
        painter.add(Shape::convex_polygon(corners.into(), theme::faded(SKY, 0.12), Stroke::NONE));
        let outline = [&[plot.left_bottom()][..], &corners, &[plot.right_bottom()]].concat();
        for pair in outline.windows(2) {
            painter.line_segment([pair[0], pair[1]], theme::line(1.5, SKY));
        }
        if let Some(here) = here {
            painter.vline(along(here), well.y_range(), theme::line(1.0, AMBER));
        }
        let mut changed = None;
        for (handle, corner) in corners.into_iter().enumerate() {
            let grip = Rect::from_center_size(corner, vec2(16.0, 20.0));
            let response = ui.interact(grip, ui.id().with((self.key, handle)), Sense::DRAG);
            painter.circle_filled(corner, if response.hovered() { 5.5 } else { 4.0 }, INK);
            if let Some(pointer) = response.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
                changed = Some(self.dragged(curve, handle, (pointer.x - plot.left()) / plot.width()));
            }
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_pushes_the_others_and_opens_an_end() {
        let slope = Axis { key: "", title: "", range: 0.0..=90.0, steps: 2.0 };
        let drag = |handle, share| slope.dragged(Curve([10.0, 20.0, 30.0, 60.0]), handle, share).to_string();
        assert_eq!(drag(0, 0.5), "[45, 45, 45, 60]");
        assert_eq!(drag(1, -0.1), "[-inf, -inf, 30, 60]");
        assert_eq!(drag(2, 1.0), "[10, 20, inf, inf]");
        assert_eq!(drag(3, 0.139), "[10, 12.5, 12.5, 12.5]");
    }
}
