//! The bar at the top of every view, which leads to the others and to the menu.

use super::theme::{self, MARGIN, SKY};
use super::widgets::{self, Button};
use super::words;
use crate::intent::Intent;
use crate::screen::View;
use bevy_egui::egui::{Align2, Context, vec2};

pub const WIDTH: f32 = 452.0;
/// From the top of the window to the first free point under the bar.
pub const BOTTOM: f32 = MARGIN + widgets::HEIGHT + 14.0;

pub fn show(context: &Context, current: View, asked: &mut Vec<Intent>) {
    theme::area("tabs", Align2::CENTER_TOP, vec2(0.0, MARGIN)).show(context, |ui| {
        theme::glass(ui, WIDTH - 8.0, 4, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let width = widgets::share_of_row(ui, View::ALL.len() + 2);
                for view in View::ALL {
                    // The key of the view that is on leads back to the flight.
                    let toggle = Intent::ToggleView(if view == View::Flight { current } else { view });
                    let key = if view == current { String::new() } else { widgets::key_for(context, &toggle) };
                    let (label, width) =
                        (words::capitalised(view.name()), width + [0.0, -5.0, 10.0, -5.0][view as usize]);
                    let tab = Button::new(&label).key(key).width(width).lit((view == current).then_some(SKY));
                    asked.extend(tab.show(ui).then_some(Intent::Show(view)));
                }
                Button::new("Help").width(width - 4.0).ask(ui, Intent::ToggleHelp, asked);
                Button::new("Menu").key(widgets::key_for(context, &Intent::Escape)).wide().ask(
                    ui,
                    Intent::ToggleMenu,
                    asked,
                );
            });
        })
    });
}
