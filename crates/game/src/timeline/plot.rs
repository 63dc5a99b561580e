//! One figure of the selected flight against the time axis, sampled on another thread.

use super::axis::{Axis, Ruler};
use super::job::Job;
use super::outlook::Seen;
use crate::interface::theme::{DIM, EDGE, INK, PINK, SKY, SMALL, faded, font, line};
use crate::interface::{widgets, words};
use bevy_egui::egui::{Align2, Color32, Rect, Ui, UiBuilder, pos2, remap, vec2};
use std::sync::Arc;
use worldline_orbit::Instant;
use worldline_sim::CraftId;
use worldline_sim::telemetry::Sample;

pub const HEIGHT: f32 = 116.0;
const SAMPLES: u32 = 400;
/// Each by its name in the telemetry, with its label and unit.
const FIGURES: [(&str, &str, &str); 10] = [
    ("altitude_km", "Altitude", "km"),
    ("speed_m_s", "Speed", "m/s"),
    ("surface_speed_m_s", "Surface speed", "m/s"),
    ("mass_kg", "Mass", "kg"),
    ("thrust_kn", "Thrust", "kN"),
    ("dynamic_pressure_kpa", "Dynamic pressure", "kPa"),
    ("pitch_deg", "Pitch", "deg"),
    ("periapsis_altitude_km", "Periapsis", "km"),
    ("apoapsis_altitude_km", "Apoapsis", "km"),
    ("inclination_deg", "Inclination", "deg"),
];

#[derive(Default)]
pub struct Plot {
    /// The place in [`FIGURES`].
    figure: usize,
    /// Of the present branch, and of the one that it is compared with.
    traces: [Vec<Sample>; 2],
    asked: Option<(Arc<Seen>, CraftId, Axis)>,
    job: Option<Job<[Vec<Sample>; 2]>>,
}

impl Plot {
    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub fn refresh(&mut self, seen: &Arc<Seen>, craft: Option<CraftId>, axis: Axis) {
        if let Some(traces) = Job::collect(&mut self.job) {
            self.traces = traces;
        }
        if self.asked.as_ref().map(|asked| asked.1) != craft {
            (self.traces, self.asked, self.job) = Default::default();
        }
        let is_asked = |(of, _, over): &(Arc<Seen>, _, Axis)| Arc::ptr_eq(of, seen) && *over == axis;
        let Some(craft) = craft.filter(|_| !self.asked.as_ref().is_some_and(is_asked)) else { return };
        let seen = self.asked.insert((seen.clone(), craft, axis)).0.clone();
        self.job = Some(Job::start(move |wanted| {
            let branches = [Some(&seen.run.flown), seen.other.as_ref().map(|(flown, _)| flown)];
            let span = [axis.from, axis.to().min(seen.run.flown.now())];
            branches
                .map(|flown| flown.map_or_else(Vec::new, |flown| flown.trace(craft, span, SAMPLES, || wanted.still())))
        }));
    }

    /// `place` is as wide as the panel, and its left end has the choice of figure.
    pub fn show(&mut self, ui: &mut Ui, ruler: Ruler, place: Rect, now: Instant) {
        ui.painter().hline(place.x_range(), place.top() + 2.0, line(1.0, EDGE));
        let side = Rect::from_x_y_ranges(place.left()..=ruler.across.min - 9.0, place.top() + 10.0..=place.bottom());
        let choices: Vec<_> = FIGURES.iter().map(|(_, label, _)| label).enumerate().collect();
        widgets::dropdown(&mut ui.new_child(UiBuilder::new().max_rect(side)), &mut self.figure, &choices);

        let (name, _, unit) = FIGURES[self.figure];
        let chart = Rect::from_x_y_ranges(ruler.across, place.top() + 12.0..=place.bottom() - 4.0);
        let shown =
            self.traces.iter().flatten().filter(|sample| ruler.across.expand(1.0).contains(ruler.x(sample.time)));
        let values = shown.map(|sample| sample.figure(name)).filter(|value| value.is_finite());
        let Some([low, high]) = values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return;
        };
        // A flat line is given some height, so that its rounding errors do not fill the plot.
        let spare = (0.5 * (1e-3 * high.abs()).max(0.1) - 0.5 * (high - low)).max(0.0);
        let (low, high) = (low - spare, high + spare);
        let written = |value: f64| {
            format!(
                "{} {unit}",
                words::number(
                    value,
                    [(high - low < 100.0), (high - low < 1.0)].into_iter().filter(|fine| *fine).count()
                )
            )
        };

        let painter = ui.painter_at(chart.expand2(vec2(0.0, 4.0)));
        let point = |sample: &Sample| {
            pos2(
                ruler.x(sample.time),
                remap(sample.figure(name), low..=high, chart.bottom().into()..=chart.top().into()) as f32,
            )
        };
        let curve = |samples: &[Sample], colour: Color32| {
            // Altitude and speed mean something else about another body.
            for run in samples
                .chunk_by(|a, b| a.center == b.center)
                .flat_map(|run| run.split(|one| !one.figure(name).is_finite()))
            {
                painter.line(run.iter().map(point).collect(), line(1.5, colour));
            }
        };
        let [own, other] = &self.traces;
        let past = own.partition_point(|sample| sample.time <= now);
        curve(other, PINK);
        curve(&own[past.saturating_sub(1)..], faded(SKY, 0.35));
        curve(&own[..past], SKY);
        painter.text(chart.right_top() + vec2(-2.0, 3.0), Align2::RIGHT_TOP, written(high), font(SMALL), DIM);
        painter.text(chart.right_bottom() - vec2(2.0, 3.0), Align2::RIGHT_BOTTOM, written(low), font(SMALL), DIM);

        // The reading is at the pointer, or else at the playhead.
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(chart));
        let x = pointer.map_or(ruler.x(now), |at| at.x);
        for (row, (trace, colour)) in [(own, INK), (other, PINK)].into_iter().enumerate() {
            let off = |sample: &Sample| (ruler.x(sample.time) - x).abs();
            let nearest = trace.iter().min_by(|a, b| off(a).total_cmp(&off(b)));
            if let Some(sample) = nearest.filter(|sample| off(sample) < 4.0 && sample.figure(name).is_finite()) {
                painter.circle_filled(point(sample), 3.0, colour);
                let at = side.left_top() + vec2(7.0, 36.0 + 24.0 * row as f32);
                ui.painter().text(at, Align2::LEFT_TOP, written(sample.figure(name)), font(16.0), colour);
            }
        }
    }
}
