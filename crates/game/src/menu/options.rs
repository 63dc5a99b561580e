//! The page of settings. Each takes effect at once.

use super::Menu;
use crate::interface::theme::{DIM, caption};
use crate::interface::widgets::{self, Button, row};
use crate::interface::words;
use crate::scenery::{self, Quality};
use crate::settings::{Scale, Settings};
use bevy_egui::egui::Ui;
use std::ops::RangeInclusive;
use worldline_flight::Solver;

impl Menu<'_, '_> {
    pub(super) fn options(&mut self, ui: &mut Ui) {
        let mut chosen = Settings { graphics: self.graphics.clone(), ..self.settings.clone() };
        let before = chosen.clone();
        graphics(ui, &mut chosen.graphics);

        ui.label(caption("Physics"));
        let solvers = Solver::ALL.map(|solver| (solver, format!("{solver:?}")));
        row(ui, "Contact solver", |ui| widgets::segments(ui, &mut chosen.solver, &solvers));
        widgets::note(
            ui,
            format!("For new games. This flight keeps its own, which is {:?}.", self.session.simulation.solver()),
            DIM,
        );

        ui.label(caption("Interface"));
        row(ui, "Scale", |ui| {
            let sizes = [70, 85, 100, 115, 130, 150].map(|size| (Scale(f64::from(size) / 100.0), format!("{size}%")));
            widgets::segments(ui, &mut chosen.interface_scale, &sizes)
        });
        widgets::note(ui, "It grows no larger than fits the window.", DIM);
        row(ui, "Frame times", |ui| widgets::switch(ui, &mut chosen.frame_times));

        ui.add_space(4.0);
        if Button::new("Restore the defaults").show(ui) {
            chosen = Settings { keys: chosen.keys, ..Settings::default() };
        }
        if let Some(file) = self.folders.settings_file() {
            widgets::note(ui, format!("Kept in {}", file.display()), DIM);
        }
        if chosen != before {
            (*self.graphics, *self.settings, *self.unsaved) = (chosen.graphics.clone(), chosen, true);
        }
    }
}

fn graphics(ui: &mut Ui, settings: &mut scenery::Settings) {
    ui.label(caption("Graphics"));
    let presets = Quality::ALL.map(|quality| (Some(quality), words::capitalised(quality.name())));
    let presets: Vec<_> = [(None, "To suit the graphics card".into())].into_iter().chain(presets).collect();
    row(ui, "Quality", |ui| widgets::dropdown(ui, &mut settings.quality, &presets));
    let stops = format!("{:+.1} stops", settings.exposure_stops);
    tenths(ui, "Exposure", &mut settings.exposure_stops, scenery::Settings::STOPS, &stops);

    ui.label(caption("Stars"));
    // The bright few matter most, so they get most of the slider.
    let all = scenery::Settings::ALL_STARS as f64;
    let (mut reach, count) = ((settings.star_count as f64 / all).cbrt(), words::number(settings.star_count as f64, 0));
    if row(ui, "How many", |ui| widgets::slider(ui, &mut reach, 0.0..=1.0, &count)) {
        settings.star_count = (reach.powi(3) * all).round() as usize;
    }
    let times = format!("{:.1}×", settings.star_brightness);
    tenths(ui, "Brightness", &mut settings.star_brightness, scenery::Settings::STAR_BRIGHTNESS, &times);
    row(ui, "Names", |ui| widgets::switch(ui, &mut settings.star_names));
}

fn tenths(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>, shown: &str) {
    let (mut wide, range) = (f64::from(*value), f64::from(*range.start())..=f64::from(*range.end()));
    if row(ui, label, |ui| widgets::slider(ui, &mut wide, range, shown)) {
        *value = (10.0 * wide).round() as f32 / 10.0 + 0.0;
    }
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;
    use crate::scenery::{self, Quality};
    use crate::settings::Settings;
    use bevy_egui::egui::vec2;

    #[test]
    fn settings_take_effect_and_are_kept() {
        let mut game = Harness::open(&[]);
        game.click("Settings");
        game.click("To suit the graphics card");
        game.click("High");
        let end = game.find("118,216") - vec2(50.0, 0.0);
        game.drag(end, end - vec2(400.0, 0.0));
        let live = game.get::<scenery::Settings>().clone();
        assert_eq!((live.quality, live.star_count), (Some(Quality::High), 0));

        game.click("70%");
        // Text is found in the interface's own points, of which there are now more to the window.
        assert!(game.find("Quit").y > 620.0);
        let kept = Settings::load(game.get()).unwrap();
        assert_eq!((kept.graphics, kept.interface_scale.0), (live, 0.7));
    }
}
