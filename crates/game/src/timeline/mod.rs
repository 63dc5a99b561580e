//! The timeline screen: every flight on one time axis, past and predicted, with its plan, its branches and its telemetry.

mod axis;
mod board;
mod branches;
mod flight;
mod job;
mod lane;
mod launch;
mod outlook;
mod plan;
mod plot;
#[cfg(test)]
mod tests;

use crate::clock::Clock;
use crate::frame::Phase;
use crate::intent::{Input, Intent};
use crate::interface::theme::{self, GAP, MARGIN};
use crate::interface::{widgets, words};
use crate::screen::{self, Screen, View};
use crate::screenshot::Loading;
use crate::session::{Opened, Session};
use crate::settings::Folders;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use std::time::Duration;
use worldline_orbit::Instant;
use worldline_pilot::Step;
use worldline_sim::{CraftId, Event, Order, Simulation, What};

/// Of the panel at the right, within its padding.
const SIDE_WIDTH: f32 = 316.0;
const PADDING: i8 = 10;
/// The least and the most that a frame spends on the way to where the playhead was dropped.
const BUDGET: (Duration, Duration) = (Duration::from_millis(40), Duration::from_millis(400));

#[derive(Resource, Default)]
pub struct Timeline {
    board: board::Board,
    outlook: outlook::Outlook,
    plot: plot::Plot,
    selected: Option<CraftId>,
    launch: Option<launch::Form>,
    editor: Option<plan::Editor>,
    /// The branch that is shown beside the present one.
    compared: Option<String>,
    /// Where the playhead was dropped, while the clock is on its way there.
    goal: Option<Instant>,
}

/// What the panels ask of the simulation.
#[derive(Message, Debug, Clone)]
enum Act {
    /// Rewinds, or flies on as fast as can be.
    GoTo(Instant),
    Order(CraftId, Order),
    Replan(CraftId, Vec<Step>),
    Schedule(worldline_sim::Launch),
    Switch(String),
    StartBranch,
    RenameBranch(String),
    DeleteBranch(String),
    Export,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Timeline>().add_message::<Act>();
    app.add_systems(Update, obey.in_set(Input::Choose));
    app.add_systems(Update, (travel.after(Input::Obey).in_set(Phase::Input), look_ahead.in_set(Phase::Interface)));
    app.add_systems(EguiPrimaryContextPass, draw.run_if(screen::panels_of(View::Timeline)));
}

fn obey(
    mut acts: MessageReader<Act>,
    (mut session, mut timeline, mut screen): (ResMut<Session>, ResMut<Timeline>, ResMut<Screen>),
    folders: Res<Folders>,
    mut opened: MessageWriter<Opened>,
) {
    for act in acts.read().cloned() {
        let simulation = &mut session.simulation;
        let (branches, left) = (simulation.branches().count(), simulation.branch_name().to_owned());
        if matches!(act, Act::GoTo(_) | Act::Switch(_)) {
            timeline.goal = None;
            opened.write(Opened { paused: true });
        }
        let outcome = match act {
            Act::GoTo(goal) => {
                timeline.goal = (goal > simulation.reached()).then_some(goal);
                if goal >= simulation.reached() {
                    simulation.catch_up()
                } else {
                    simulation.rewind(goal)
                }
                Ok(())
            }
            Act::Order(id, order) => simulation.amend(id, order),
            Act::Replan(id, steps) => {
                // A plan that had nothing to do is given the controls, so that what is added to it is flown.
                let idle = simulation.steps_to_come(id).is_empty();
                simulation.amend(id, Order::Replan(steps)).and_then(|()| match simulation.craft(id) {
                    Some(craft) if idle && !craft.follows_plan() => simulation.order(id, Order::HandBack),
                    _ => Ok(()),
                })
            }
            Act::Schedule(launch) => simulation.schedule(launch).map(|id| timeline.selected = Some(id)),
            Act::Switch(name) => {
                timeline.compared =
                    timeline.compared.take().map(|other| if other == name { left.clone() } else { other });
                simulation.switch_branch(&name)
            }
            Act::StartBranch => {
                simulation.start_branch();
                Ok(())
            }
            Act::RenameBranch(to) => simulation.rename_branch(&left, &to),
            Act::DeleteBranch(name) => simulation.delete_branch(&name),
            Act::Export => export(simulation, &folders).map(|news| screen.notify(news)),
        };
        outcome.unwrap_or_else(|refusal| screen.notify(words::capitalised(&refusal)));
        if simulation.branches().count() > branches {
            screen.notify(format!("This is now {}; {left} is kept as it was", simulation.branch_name()));
        }
    }
}

/// Under a name that no file has yet.
fn export(simulation: &Simulation, folders: &Folders) -> Result<String, String> {
    let folder =
        folders.saves.as_ref().ok_or("this system has no data folder to write in")?.with_file_name("scenarios");
    let mut files = (1..).map(|number| folder.join(format!("{}-{number}.toml", words::day(simulation.start()))));
    let file = files.find(|file| !file.exists()).unwrap_or_default();
    let left_out = simulation.export(&file).map_err(|problems| problems.to_string())?;
    Ok(format!(
        "Written to {}{}",
        file.display(),
        if left_out > 0 { ", without what was flown by hand or cut short" } else { "" }
    ))
}

/// Flies on towards where the playhead was dropped, and stops early for a failure.
fn travel(
    mut session: ResMut<Session>,
    mut timeline: ResMut<Timeline>,
    (clock, time): (Res<Clock>, Res<Time<Real>>),
    mut screen: ResMut<Screen>,
) {
    let Some(goal) = timeline.goal.take().filter(|_| screen.view == View::Timeline && screen.card.is_none()) else {
        return;
    };
    let (began, budget, mut news) = (std::time::Instant::now(), (time.delta() / 2).clamp(BUDGET.0, BUDGET.1), None);
    let stop = session.simulation.advance_while(goal, |simulation, events| {
        let is_failure = |event: &&Event| matches!(event.what, What::PlanFailed { .. });
        news = events
            .iter()
            .find(is_failure)
            .map(|event| format!("{}: {}", simulation.name_of(event), simulation.describe(event)));
        news.is_none() && began.elapsed() < budget
    });
    match news {
        Some(news) => screen.notify(news),
        None => timeline.goal = (stop == worldline_sim::Stop::Interrupted && clock.paused).then_some(goal),
    }
}

fn look_ahead(
    session: Res<Session>,
    screen: Res<Screen>,
    mut timeline: ResMut<Timeline>,
    mut loading: ResMut<Loading>,
) {
    let (Timeline { board, outlook, plot, selected, compared, .. }, simulation) = (&mut *timeline, &session.simulation);
    if screen.view != View::Timeline {
        return outlook.rest();
    }
    compared.take_if(|name| !simulation.branches().any(|branch| branch.name == name && !branch.is_current));
    outlook.refresh(simulation, compared.as_deref());
    if let Some(seen) = outlook.seen() {
        let has = |id: &CraftId| seen.lanes.iter().any(|lane| lane.id == *id) || simulation.launch(*id).is_some();
        if selected.is_none() || !outlook.is_working() {
            *selected = selected.filter(has).or(session.active.filter(has)).or(seen.lanes.first().map(|lane| lane.id));
        }
        board.follow(simulation, seen);
        plot.refresh(seen, *selected, board.axis);
    }
    if outlook.is_working() || plot.is_working() {
        loading.hold("the dry run");
    }
}

fn draw(
    mut contexts: EguiContexts,
    session: Res<Session>,
    mut timeline: ResMut<Timeline>,
    mut writers: (MessageWriter<Act>, MessageWriter<Intent>),
) -> Result {
    let (context, simulation, timeline) = (&*contexts.ctx_mut()?, &session.simulation, &mut *timeline);
    let (mut acts, mut asked, window) = (Vec::new(), Vec::new(), context.viewport_rect());
    let padding = 2.0 * f32::from(PADDING);

    let width = window.width() - SIDE_WIDTH - 2.0 * (MARGIN + padding) - GAP;
    theme::area(board::NAME, Align2::LEFT_BOTTOM, vec2(MARGIN, MARGIN))
        .show(context, |ui| theme::glass(ui, width, PADDING, |ui| board::show(ui, timeline, simulation, &mut acts)));
    branches::show(context, simulation, &mut timeline.compared, &mut acts);
    if timeline.launch.is_some() || timeline.selected.is_some() {
        theme::panel(context, "flight", Align2::RIGHT_TOP, SIDE_WIDTH, |ui| {
            widgets::list(ui, "flight", window.height() - 2.0 * MARGIN - padding, |ui| {
                ui.spacing_mut().item_spacing.y = 4.0;
                match &mut timeline.launch {
                    Some(form) => {
                        if !form.show(ui, simulation, &mut timeline.editor, &mut acts) {
                            (timeline.launch, timeline.editor) = (None, None);
                        }
                    }
                    None => flight::show(ui, timeline, simulation, &mut acts, &mut asked),
                }
            })
        });
    }
    writers.0.write_batch(acts);
    writers.1.write_batch(asked);
    Ok(())
}
