//! The overlay that shows how long frames take, and where that time goes.

use super::tabs;
use super::theme::{self, AMBER, DIM, EDGE, GREEN, INK, SKY, SMALL, caption, line, text};
use crate::frame::Phase;
use crate::intent::{Input, Intent};
use crate::settings::Settings;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Rect, Sense, Ui, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use std::collections::VecDeque;
use std::time::Instant;

const FRAMES: usize = 120;
const SIXTY_HERTZ: f32 = 1e3 / 60.0;
const PARTS: [&str; 3] = ["Simulation", "Main thread", "Whole frame"];

#[derive(Resource)]
struct Times {
    /// When this frame began, and when its simulation did.
    began: [Instant; 2],
    simulating: f32,
    /// In milliseconds, in the order of [`PARTS`], each of which includes the one before.
    frames: VecDeque<[f32; 3]>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Times { began: [Instant::now(); 2], simulating: 0.0, frames: VecDeque::new() });
    let begin = |part: usize| move |mut times: ResMut<Times>| times.began[part] = Instant::now();
    let simulated = |mut times: ResMut<Times>| times.simulating = 1e3 * times.began[1].elapsed().as_secs_f32();
    app.add_systems(First, begin(0)).add_systems(Last, record);
    app.add_systems(Update, begin(1).after(Phase::Input).before(Phase::Simulate));
    app.add_systems(Update, (simulated.after(Phase::Simulate).before(Phase::Aim), toggle.in_set(Input::Obey)));
    app.add_systems(EguiPrimaryContextPass, draw.run_if(|settings: Res<Settings>| settings.frame_times));
}

fn toggle(mut intents: MessageReader<Intent>, mut settings: ResMut<Settings>) {
    for _ in intents.read().filter(|intent| **intent == Intent::ToggleFrameTimes) {
        settings.frame_times ^= true;
    }
}

fn record(mut times: ResMut<Times>, time: Res<Time<Real>>) {
    let frame = [times.simulating, 1e3 * times.began[0].elapsed().as_secs_f32(), 1e3 * time.delta_secs()];
    times.frames.push_front(frame);
    times.frames.truncate(FRAMES);
}

fn draw(mut contexts: EguiContexts, times: Res<Times>) -> Result {
    let area = theme::area("frame times", Align2::CENTER_TOP, vec2(0.0, tabs::BOTTOM + 44.0)).interactable(false);
    area.show(contexts.ctx_mut()?, |ui| {
        theme::glass(ui, 2.0 * FRAMES as f32, 10, |ui| {
            theme::spread(ui, caption("Frame times"), text("median, worst", SMALL, DIM));
            for (part, colour) in [(2, INK), (1, SKY), (0, AMBER)] {
                let mut sorted: Vec<f32> = times.frames.iter().map(|frame| frame[part]).collect();
                sorted.sort_by(f32::total_cmp);
                if let (Some(median), Some(worst)) = (sorted.get(sorted.len() / 2), sorted.last()) {
                    theme::reading(ui, PARTS[part], format!("{median:.1} ms, {worst:.1} ms"), colour);
                }
            }
            graph(ui, &times.frames);
        })
    });
    Ok(())
}

/// The newest frame is at the right. The line is at sixty frames a second.
fn graph(ui: &mut Ui, frames: &VecDeque<[f32; 3]>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 40.0), Sense::hover());
    let top = frames.iter().flatten().fold(2.0 * SIXTY_HERTZ, |top, time| top.max(*time));
    let level = |time: f32| rect.bottom() - rect.height() * time / top;
    for (age, frame) in frames.iter().enumerate() {
        let right = rect.right() - 2.0 * age as f32;
        for (time, colour) in frame.iter().zip([AMBER, SKY, EDGE]).rev() {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(right - 2.0..=right, level(*time)..=rect.bottom()),
                0,
                colour,
            );
        }
    }
    ui.painter().hline(rect.x_range(), level(SIXTY_HERTZ), line(1.0, GREEN));
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;

    #[test]
    fn the_overlay_shows_the_length_of_a_frame() {
        let mut game = Harness::open(&["orbit", "--hold"]);
        game.set_frame_seconds(0.05);
        game.press(bevy::prelude::KeyCode::F10);
        assert!(game.sees("20.0 ms, 50.0 ms"), "{:?}", game.words());
    }
}
