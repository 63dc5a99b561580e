//! The branches: which there are, and switching, comparing, naming and deleting them.

use super::{Act, board};
use crate::interface::fields;
use crate::interface::icons::Icon;
use crate::interface::theme::{self, DIM, PINK, caption};
use crate::interface::widgets::{self, Button, HEIGHT};
use bevy_egui::egui::{Align2, Context, Id, Ui, vec2};
use worldline_sim::report::mission_time;
use worldline_sim::{Branch, Simulation};

const WIDTH: f32 = 276.0;

pub fn show(context: &Context, simulation: &Simulation, compared: &mut Option<String>, acts: &mut Vec<Act>) {
    theme::panel_under(context, "branches", "time", Align2::LEFT_TOP, WIDTH, |ui| {
        ui.label(caption("Branches"));
        let ahead = simulation.orders_ahead().len();
        let room = theme::room_above(ui, board::NAME) - 20.0 - if ahead > 0 { HEIGHT + 4.0 } else { 0.0 };
        widgets::list(ui, "branches", room.max(HEIGHT), |ui| {
            simulation.branches().for_each(|branch| entry(ui, simulation, branch, compared, acts));
            if simulation.branches().count() == 1 {
                widgets::note(
                    ui,
                    "Drag the playhead back and change something: this one is kept beside the new one.",
                    DIM,
                );
            }
        });
        let label =
            format!("Branch without the {ahead} recorded {} ahead", if ahead == 1 { "order" } else { "orders" });
        acts.extend((ahead > 0 && Button::new(&label).wide().show(ui)).then_some(Act::StartBranch));
    });
}

fn entry(ui: &mut Ui, simulation: &Simulation, branch: Branch, compared: &mut Option<String>, acts: &mut Vec<Act>) {
    let time = |instant: worldline_orbit::Instant| mission_time(instant.seconds_since(simulation.start()));
    let detail = match branch.fork {
        Some(fork) => format!("from {} at {}", fork.from, time(fork.time)),
        None => format!("flown to {}", time(branch.reached)),
    };
    ui.push_id(branch.name, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let (size, naming) = (vec2(ui.available_width() - 94.0, HEIGHT), Id::new(("naming", branch.name)));
            if branch.is_current && ui.data(|data| data.get_temp::<()>(naming).is_some()) {
                let mut name = branch.name.to_owned();
                let named = ui.allocate_ui(size, |ui| fields::name(ui, &mut name)).inner;
                if named | Button::new("Done").wide().show(ui) {
                    ui.data_mut(|data| data.remove::<()>(naming));
                }
                return acts.extend(named.then_some(Act::RenameBranch(name)));
            }
            let item = ui.allocate_ui(size, |ui| widgets::item(ui, branch.name, "", &detail, branch.is_current)).inner;
            if branch.is_current {
                if Button::new("Rename").wide().show(ui) {
                    ui.data_mut(|data| data.insert_temp(naming, ()));
                }
                return;
            }
            acts.extend(item.on_hover_text("Switch to it").clicked().then(|| Act::Switch(branch.name.into())));
            let shown = compared.as_deref() == Some(branch.name);
            if Button::new("Compare").width(66.0).lit(shown.then_some(PINK)).show(ui) {
                *compared = (!shown).then(|| branch.name.into());
            }
            // Nothing brings a branch back, so it takes two clicks.
            widgets::drop_list(&Button::icon(Icon::Bin, "Delete this branch").response(ui), 180.0, |ui| {
                let sure = widgets::item(ui, &format!("Delete {} for good", branch.name), "", "", false).clicked();
                acts.extend(sure.then(|| Act::DeleteBranch(branch.name.into())));
            });
        })
    });
}
