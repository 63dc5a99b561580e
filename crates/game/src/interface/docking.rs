//! The docking aid: the target's port as it lies from the craft's own, and the figures that decide a capture.

use super::theme::{self, AMBER, EDGE, GREEN, MARGIN, NIGHT, PINK, caption, line};
use super::{icons, words};
use bevy_egui::egui::{Align2, Context, Sense, Ui, Vec2, vec2};
use worldline_flight::Aim;
use worldline_flight::capture::{FASTEST, MISALIGNMENT, REACH};
use worldline_orbit::{Hull, Vector};
use worldline_sim::Docking;

/// In metres: from further off than this the aid is not shown.
pub const RANGE: f64 = 300.0;
const RADIUS: f32 = 62.0;

pub fn show(context: &Context, docking: &Docking) {
    theme::area("docking", Align2::CENTER_BOTTOM, vec2(0.0, MARGIN)).show(context, |ui| {
        theme::glass(ui, 330.0, 10, |ui| {
            ui.horizontal(|ui| {
                sight(ui, docking);
                ui.vertical(|ui| figures(ui, docking));
            });
        })
    });
}

/// Right and down are the port's. The scale is finest at the middle, and the inner ring is `unit` away.
fn spread_out(vector: Vector<Hull>, unit: f64) -> Vec2 {
    let across = vec2(vector.0.y as f32, vector.0.z as f32);
    across.normalized() * (0.22 * (f64::from(across.length()) / unit + 1.0).log2() as f32).min(0.92) * RADIUS
}

fn sight(ui: &mut Ui, docking: &Docking) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(2.0 * RADIUS), Sense::hover());
    let (painter, middle) = (ui.painter(), rect.center());
    painter.circle(middle, RADIUS, NIGHT, line(1.5, EDGE));
    painter.hline(rect.x_range(), middle.y, line(1.0, EDGE));
    painter.vline(middle.x, rect.y_range(), line(1.0, EDGE));
    painter.circle_stroke(middle, 0.22 * RADIUS, line(1.0, EDGE));
    icons::aim(painter, Aim::Prograde, middle + spread_out(docking.velocity, 0.05), 4.5, 1.4, GREEN);
    icons::target(painter, true, middle + spread_out(docking.offset, REACH[1]), 8.0, 2.0, PINK);
}

fn figures(ui: &mut Ui, docking: &Docking) {
    let (gap, off_axis, closing) = (docking.offset.0.x, docking.offset.across(Vector::X).norm(), docking.velocity.0.x);
    let metres = |length: f64| format!("{} m", words::number(length, if length.abs() < 10.0 { 2 } else { 1 }));
    ui.label(caption("Docking"));
    for (name, value, good) in [
        ("Gap", metres(gap), gap > 0.0),
        ("Closing", format!("{} m/s", words::number(closing, 2)), closing > 0.0 && docking.velocity.norm() < FASTEST),
        ("Off the axis", metres(off_axis), off_axis < REACH[1]),
        ("Angle", format!("{:.1}°", docking.misalignment.to_degrees()), docking.misalignment < MISALIGNMENT),
    ] {
        theme::reading(ui, name, value, if good { GREEN } else { AMBER });
    }
    super::widgets::note(ui, "Slide the green mark onto the pink.", theme::DIM);
}
