//! A form for any step of a plan, made from the keys that the step itself declares.

use super::theme::RED;
use super::widgets::{self, row};
use super::{fields, words};
use bevy_egui::egui::Ui;
use worldline_pilot::form::{self, Key, Kind, Mistake, StepText};
use worldline_pilot::{Step, Trigger};
use worldline_sim::Simulation;

/// The form is in two columns if it has this much width.
const WIDE: f32 = 480.0;

/// Shows the keys of the step's verb and its trigger, and says what is wrong with them. With `all`, it also shows
/// the keys that any step may have and few do.
pub fn show(ui: &mut Ui, text: &mut StepText, simulation: &Simulation, all: bool) -> Result<Step, Mistake> {
    let context = simulation.step_context();
    let own =
        form::verbs(context).into_iter().filter(|verb| text.get("do") == Some(verb.verb)).flat_map(|verb| verb.keys);
    let common = form::common_keys().into_iter().filter(|key| all || key.name == "at" || text.get(key.name).is_some());
    let keys: Vec<Key> = own.chain(common).collect();
    let count = if ui.available_width() < WIDE { 1 } else { 2 };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        ui.columns(count, |columns| {
            for (ui, keys) in columns.iter_mut().zip(keys.chunks(keys.len().div_ceil(count).max(1))) {
                ui.spacing_mut().item_spacing.x = 4.0;
                keys.iter().for_each(|key| field(ui, key, text, simulation));
            }
        });
    });

    // A bare number is in the usual unit, except for a time, which has none.
    let mut completed = text.clone();
    for (name, typed) in completed.keys.iter_mut().filter(|(_, typed)| typed.trim().parse::<f64>().is_ok()) {
        let key = keys.iter().find(|key| key.name == name && key.kind != Kind::Time);
        typed.extend(key.and_then(|key| key.kind.units().first()).map(|unit| format!(" {unit}")));
    }
    completed.read(context).inspect_err(|mistake| widgets::note(ui, words::capitalised(&mistake.cause), RED))
}

fn field(ui: &mut Ui, key: &Key, text: &mut StepText, simulation: &Simulation) {
    let at = text.keys.iter().position(|(name, _)| name == key.name).unwrap_or_else(|| {
        text.keys.push((key.name.into(), String::new()));
        text.keys.len() - 1
    });
    let typed = &mut text.keys[at].1;
    let choices: Vec<(String, String)> = match &key.kind {
        Kind::Choice(choices) => choices.iter().map(|word| (word.to_string(), words::title(word))).collect(),
        Kind::Body => simulation.system().bodies().iter().map(|body| (body.name.clone(), words::body(body))).collect(),
        Kind::Site => {
            simulation.system().sites().iter().map(|(name, site)| (name.clone(), site.title.clone())).collect()
        }
        _ => Vec::new(),
    };
    let unset = match (&key.default, &key.kind) {
        (Some(default), _) => default.clone(),
        (None, Kind::Trigger) => "after the step before".into(),
        (None, kind) if key.required => kind.units().first().copied().unwrap_or("required").into(),
        (None, _) => "optional".into(),
    };
    let shown = ui.scope(|ui| {
        row(ui, &words::title(key.name), |ui| match key.kind {
            Kind::Trigger => suggesting(ui, typed, &unset, Trigger::FORMS.iter().copied()),
            Kind::Craft => {
                let fleet = simulation.fleet().filter(|craft| craft.is_controllable());
                suggesting(ui, typed, &unset, fleet.map(|craft| (craft.name.as_str(), "")))
            }
            _ if choices.is_empty() => drop(fields::live(ui, typed, &unset)),
            _ => {
                let none = (!key.required).then(|| (String::new(), words::title(&unset)));
                widgets::dropdown(ui, typed, &none.into_iter().chain(choices).collect::<Vec<_>>());
            }
        })
    });
    let label = shown.response.rect.with_max_x(shown.response.rect.left() + 0.35 * shown.response.rect.width());
    ui.interact(label, ui.id().with(key.name), bevy_egui::egui::Sense::hover()).on_hover_text(key.help);
}

/// A field with a list of things that could be typed in it, each with what it means.
fn suggesting<'a>(ui: &mut Ui, typed: &mut String, hint: &str, suggestions: impl Iterator<Item = (&'a str, &'a str)>) {
    let size = bevy_egui::egui::vec2(ui.available_width() - widgets::HEIGHT - 4.0, widgets::HEIGHT);
    ui.allocate_ui(size, |ui| fields::live(ui, typed, hint));
    let button = widgets::Button::icon(super::icons::Icon::Down, "").response(ui);
    widgets::drop_list(&button, 300.0, |ui| {
        for (suggestion, meaning) in suggestions {
            if widgets::item(ui, suggestion, "", meaning, false).clicked() {
                *typed = suggestion.into();
            }
        }
    });
}
