//! The stretch of time on show, and its ruler.

use crate::interface::theme::{DIM, EDGE, SMALL, font, line};
use bevy_egui::egui::{Align2, Painter, Rangef, Rect, pos2};
use worldline_orbit::Instant;
use worldline_orbit::time::DAY;

/// In seconds.
const SPANS: (f64, f64) = (5.0, 73_000.0 * DAY);
/// The least room between two labels.
const LABEL_ROOM: f64 = 78.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    pub from: Instant,
    pub seconds: f64,
}

/// An axis laid across part of the screen.
#[derive(Clone, Copy)]
pub struct Ruler {
    pub axis: Axis,
    pub across: Rangef,
}

impl Default for Axis {
    fn default() -> Self {
        Self { from: Instant::J2000, seconds: 3600.0 }
    }
}

impl Axis {
    /// With a little room at each end.
    pub fn around(from: Instant, to: Instant) -> Self {
        let seconds = to.seconds_since(from).max(600.0);
        Self { from: from.plus_seconds(-0.02 * seconds), seconds: 1.1 * seconds }
    }

    pub fn to(self) -> Instant {
        self.from.plus_seconds(self.seconds)
    }

    /// `factor` times as wide, with `pivot` staying where it is.
    pub fn zoomed(self, factor: f64, pivot: Instant) -> Self {
        let seconds = (self.seconds * factor).clamp(SPANS.0, SPANS.1);
        Self { from: pivot.plus_seconds(self.from.seconds_since(pivot) * seconds / self.seconds), seconds }
    }
}

impl Ruler {
    /// Far enough outside is as good as any farther.
    pub fn x(self, time: Instant) -> f32 {
        self.across.min
            + (time.seconds_since(self.axis.from) / self.axis.seconds).clamp(-1.0, 2.0) as f32 * self.across.span()
    }

    pub fn time(self, x: f32) -> Instant {
        self.axis.from.plus_seconds(f64::from(x - self.across.min) * self.seconds_a_point())
    }

    pub fn seconds_a_point(self) -> f64 {
        self.axis.seconds / f64::from(self.across.span())
    }

    /// Labels in `strip`, with a line from each down to `bottom`. They count from `start`.
    pub fn paint(self, painter: &Painter, strip: Rect, bottom: f32, start: Instant) {
        let clock = [1.0, 2.0, 5.0, 10.0, 15.0, 30.0];
        let days = (0..6).flat_map(|power| [1.0, 2.0, 5.0].map(|days| days * 10f64.powi(power) * DAY));
        let hours = [1.0, 2.0, 3.0, 6.0, 12.0].map(|hours| hours * 3600.0);
        let mut steps = clock.into_iter().chain(clock.map(|minutes| 60.0 * minutes)).chain(hours).chain(days);
        let room = if self.axis.to().seconds_since(start) > DAY { 1.3 * LABEL_ROOM } else { LABEL_ROOM };
        let Some(step) = steps.find(|step| *step >= room * self.seconds_a_point()) else { return };
        let [first, last] = [self.axis.from, self.axis.to()].map(|end| end.seconds_since(start) / step);
        for count in first.floor().max(0.0) as u64..=last.max(0.0) as u64 {
            let x = self.x(start.plus_seconds(count as f64 * step));
            painter.vline(x, strip.top() + 4.0..=bottom, line(1.0, EDGE));
            painter.text(
                pos2(x + 5.0, strip.center().y),
                Align2::LEFT_CENTER,
                label(count * step as u64),
                font(SMALL),
                DIM,
            );
        }
    }
}

/// With no unit that is zero, such as `T+2 h 30 min`.
fn label(seconds: u64) -> String {
    let parts = [(seconds / 86_400, "d"), (seconds / 3600 % 24, "h"), (seconds / 60 % 60, "min"), (seconds % 60, "s")];
    let parts: Vec<_> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count} {unit}")).collect();
    format!("T+{}", if parts.is_empty() { "0".into() } else { parts.join(" ") })
}
