//! The flight readouts and the cards over them. Each panel is a plain egui function that reads the
//! simulation and says what was asked for as [`Intent`]s.

mod cards;
mod cockpit;
mod docking;
pub mod fields;
mod frame_times;
mod gauges;
pub mod icons;
pub mod launch_form;
pub mod mission;
pub mod navball;
mod outline;
mod parts;
mod stages;
pub mod step_form;
mod steps;
pub mod tabs;
pub mod target;
#[cfg(test)]
mod tests;
pub mod theme;
mod time;
pub mod widgets;
pub mod words;

use crate::camera::Rig;
use crate::clock::Clock;
use crate::cue::Cue;
use crate::desk::alarms::Alarms;
use crate::desk::{Desk, Matter};
use crate::helm::Helm;
use crate::intent::Intent;
use crate::routes::Routes;
use crate::screen::{Screen, View};
use crate::session::{Session, quick_save};
use crate::settings::{Folders, Settings};
use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiInput, EguiPlugin, EguiPostUpdateSet, EguiPreUpdateSet, EguiPrimaryContextPass, egui,
};
use std::borrow::Cow;
use widgets::Button;
use worldline_content::Content;
use worldline_input::{Files, Problem};
use worldline_sim::Target;

const FONT: &str = "data/fonts/Roboto-Medium.ttf";

#[derive(Resource)]
pub struct Font(Cow<'static, [u8]>);

pub fn plugin(app: &mut App) {
    app.add_plugins((theme_plugin, frame_times::plugin, parts::plugin)).add_systems(EguiPrimaryContextPass, draw);
    app.add_systems(PreUpdate, keep_tab.after(EguiPreUpdateSet::ProcessInput));
    app.add_systems(PostUpdate, note_typing.after(EguiPostUpdateSet::EndPass));
}

/// egui in the game's look, with no panels.
pub fn theme_plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default());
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
    settings: Res<Settings>,
    window: Single<&Window>,
    mut dressed: Local<bool>,
) {
    let Ok(context) = contexts.ctx_mut() else { return };
    if !std::mem::replace(&mut *dressed, true) {
        theme::apply(context, font.0.clone());
    }
    context.data_mut(|data| data.insert_temp(egui::Id::NULL, settings.keys.clone()));
    // The layout is made for 1280 × 720. A smaller window shrinks it, and a larger one gives most of its room to the view.
    let room = (window.size() / Vec2::new(1280.0, 720.0)).min_element();
    let wanted = room.min(1.0 + 0.6 * (room - 1.0)) * settings.interface_scale.0 as f32;
    context.set_zoom_factor(wanted.min(room).max(0.2));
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
    (session, routes, helm, cue): (Res<Session>, Res<Routes>, Res<Helm>, Res<Cue>),
    (clock, desk, folders, rig): (Res<Clock>, Res<Desk>, Res<Folders>, Res<Rig>),
    mut answered: Local<Option<worldline_orbit::Instant>>,
    mut screen: ResMut<Screen>,
    mut alarms: ResMut<Alarms>,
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
        let own = match screen.view {
            View::Map => {
                (Button::new("Ground track").lit(desk.ground_track.then_some(theme::SKY)), Intent::ToggleGroundTrack)
            }
            _ => (Button::new(rig.mode.label()), Intent::NextCamera),
        };
        mission::log(context, &session, &mut alarms, own, &mut asked);
        match Matter::of(&session, &routes, &helm) {
            Some(Matter { craft, .. }) if craft.is_gone() => {
                cards::loss(context, simulation, craft, quick_save(&folders).is_some(), &mut asked)
            }
            Some(matter @ Matter { craft, .. }) => {
                let (reference, strains) = (helm.reference(&session, craft), simulation.gauges(craft));
                cockpit::show(context, matter, reference, cue.0.as_ref(), &strains, &mut asked);
                stages::show(context, simulation, craft, &strains, &mut asked);
                gauges::warn(context, craft, &strains);
                cards::failed_plan(context, simulation, craft, &mut answered, &mut asked);
                if let Some(Target::Craft(other)) =
                    matter.target.filter(|_| screen.view == View::Flight && !screen.has_tool)
                    && let Some(docking) =
                        simulation.docking(craft, other).filter(|docking| docking.offset.norm() < docking::RANGE)
                {
                    docking::show(context, &docking);
                }
                mission::show(context, matter, cue.0.as_ref(), &mut asked);
                if clock.paused && craft.awaits_launch() && !screen.has_tool {
                    cards::launch(context, craft, &mut asked);
                }
            }
            None => {}
        }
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
