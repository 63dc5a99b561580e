//! The keys, and two short lessons.

use super::Menu;
use crate::intent::Intent;
use crate::interface::theme::{AMBER, INK, text};
use crate::interface::widgets;
use bevy_egui::egui::{Label, Ui};

const TO_ORBIT: [&str; 6] = [
    "In the two-stage rocket, press Space. At 60 m/s tap W until the pitch reads 84°.",
    "When the green mark has come to the middle of the ball, press 2 to follow it.",
    "At burn-out press Space, then 1. Pitch to 30° until the apoapsis reads 190 km.",
    "Then keep the pitch at 0°, or at 10° while the vertical speed is negative.",
    "Above 110 km press Space to drop the fairing.",
    "At 7,400 m/s ease the throttle with Ctrl. Press X when the periapsis passes 140 km.",
];
const TO_THE_MOON: [&str; 6] = [
    "From a low orbit, open the map with M and the autopilot with Y. Make the Moon the target.",
    "Choose to go into orbit of it, and the route is drawn.",
    "Or plan it yourself: click your orbit, add a burn, and pull its green handle until the apoapsis reaches the Moon's orbit. Slide it along the orbit until the path meets the Moon, trim the periapsis to 100 km, then click that and circularise there.",
    "Press U to warp to each burn, and again to warp through it. The plan turns the craft and flies it.",
    "Press Tab to centre the map on the Moon. Click the ground near your orbit, and choose to land there.",
    "Press U until the last burn is nearly over, and M to watch the touchdown.",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Topic {
    #[default]
    Keys,
    Orbit,
    Moon,
}

impl Menu<'_, '_> {
    pub(super) fn help(&mut self, ui: &mut Ui, asked: &mut Vec<Intent>) {
        ui.set_min_height(540.0);
        asked.extend(widgets::title_bar(ui, "Help").then_some(Intent::ToggleHelp));
        let topics = [(Topic::Keys, "Keys"), (Topic::Orbit, "To orbit by hand"), (Topic::Moon, "To the Moon")];
        widgets::segments(ui, &mut self.visit.topic, &topics);
        ui.add_space(6.0);
        let steps = match self.visit.topic {
            Topic::Keys => return self.keys(ui),
            Topic::Orbit => TO_ORBIT,
            Topic::Moon => TO_THE_MOON,
        };
        for (number, step) in (1..).zip(steps) {
            ui.add_space(14.0);
            ui.horizontal_top(|ui| {
                ui.label(text(format!("{number}   "), 18.0, AMBER));
                ui.add(Label::new(text(step, 18.0, INK)).wrap());
            });
        }
    }
}
