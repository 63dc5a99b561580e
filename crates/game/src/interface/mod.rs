//! The flight readouts and the cards over them. Each panel is a plain egui function that reads the
//! simulation and says what was asked for as [`Intent`]s.

mod cards;
mod cockpit;
pub mod fields;
pub mod icons;
pub mod mission;
pub mod navball;
mod stages;
pub mod tabs;
pub mod theme;
mod time;
pub mod widgets;
pub mod words;

use crate::bindings::Bindings;
use crate::clock::Clock;
use crate::helm::Helm;
use crate::intent::Intent;
use crate::screen::{Card, Screen, View};
use crate::session::Session;
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiInput, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet, EguiPrimaryContextPass, egui,
};
use std::borrow::Cow;
use worldline_content::Content;
use worldline_input::{Files, Problem};
use worldline_sim::Status;

const FONT: &str = "data/fonts/Roboto-Medium.ttf";

#[derive(Resource)]
pub struct Font(Cow<'static, [u8]>);

pub fn plugin(app: &mut App) {
    app.add_plugins(theme_plugin).add_systems(EguiPrimaryContextPass, draw);
    app.add_systems(PreUpdate, keep_tab.after(EguiPreUpdateSet::ProcessInput));
    app.add_systems(PostUpdate, note_typing.after(EguiPostUpdateSet::EndPass));
}

/// egui in the game's look, with no panels.
pub fn theme_plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default()).init_resource::<Bindings>();
    let ready = dress.after(EguiPreUpdateSet::InitContexts).before(EguiPreUpdateSet::ProcessInput);
    app.add_systems(PreUpdate, ready);
}

impl Font {
    /// Never a user's copy: egui panics on a font that it cannot read.
    pub fn built_in() -> Result<Self, Problem> {
        Content::built_in().with_pictures().bytes(FONT).map(Self)
    }
}

fn dress(
    mut contexts: EguiContexts,
    font: Res<Font>,
    bindings: Res<Bindings>,
    window: Single<&Window>,
    mut dressed: Local<bool>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    if !std::mem::replace(&mut *dressed, true) {
        theme::apply(context, font.0.clone());
    }
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, bindings.clone()));
    // The layout is made for 1280 × 720. A smaller window shrinks it, and a larger one gives most of its room to the view.
    let room = (window.size() / Vec2::new(1280.0, 720.0)).min_element();
    context.set_zoom_factor(if room < 1.0 { room.max(0.2) } else { 1.0 + 0.6 * (room - 1.0) });
}

/// Tab moves between fields only once one of them is being typed in. Until then it is a key of the game.
fn keep_tab(screen: Res<Screen>, mut input: Single<&mut EguiInput>) {
    input.events.retain(|event| screen.typing || !matches!(event, egui::Event::Key { key: egui::Key::Tab, .. }));
}

fn note_typing(mut contexts: EguiContexts, mut screen: ResMut<Screen>) {
    screen.typing = contexts.ctx_mut().is_ok_and(|context| context.text_edit_focused() || context.any_popup_open());
}

fn draw(
    mut contexts: EguiContexts,
    session: Res<Session>,
    clock: Res<Clock>,
    helm: Res<Helm>,
    mut screen: ResMut<Screen>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let (context, simulation, mut asked) = (&*contexts.ctx_mut()?, &session.simulation, Vec::new());
    if screen.has_panels() {
        tabs::show(context, screen.view, &mut asked);
    }
    if screen.has_panels() && screen.view != View::Shop {
        time::show(context, simulation, &clock, &mut screen, &mut asked);
    }
    if screen.has_panels() && screen.view.has_cockpit() {
        mission::log(context, simulation);
        match session.craft() {
            Some(craft) if craft.status() == Status::Destroyed => cards::loss(context, simulation, craft, &mut asked),
            Some(craft) => {
                let reference = helm.reference(craft, &session.situation(craft));
                cockpit::show(context, simulation, craft, reference, &mut asked);
                mission::show(context, simulation, craft, &mut asked);
                stages::show(context, simulation, craft, &mut asked);
                if clock.paused && craft.awaits_launch() {
                    cards::launch(context, craft, &mut asked);
                }
            }
            _ => {}
        }
    }
    match screen.card {
        Some(Card::Help) => cards::help(context, &mut asked),
        Some(card) => cards::menu(context, simulation.universe(), card, &mut asked),
        None => {}
    }
    let waiting = clock.paused
        && screen.has_panels()
        && screen.view.has_cockpit()
        && !session.craft().is_some_and(|craft| craft.awaits_launch());
    let paused = || format!("Paused. Press {} to go on", widgets::key_for(context, &Intent::TogglePause));
    if let Some(text) = &screen.notice.clone().map(|(text, _)| text).or_else(|| waiting.then(paused)) {
        cards::notice(context, text);
    }
    intents.write_batch(asked);
    Ok(())
}
