//! The tools for planning, which open one at a time in the middle of the flight view or the map.

pub mod alarms;
pub mod autopilot;
pub mod burn;
mod fleet;
mod porkchop;

use crate::helm::Helm;
use crate::intent::{Input, Intent};
use crate::interface::theme::{self, MARGIN};
use crate::interface::widgets;
use crate::routes::Routes;
use crate::screen::{Screen, View};
use crate::session::{Opened, Session};
use bevy::prelude::*;
use bevy_egui::egui::{Align2, Ui, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use burn::Draft;
use worldline_orbit::BodyId;
use worldline_pilot::form::StepText;
use worldline_pilot::{Action, Step};
use worldline_sim::route::Route;
use worldline_sim::{Craft, CraftId, Order, Simulation, Status, Target};

/// What fits between the cockpit and the stages.
pub const WIDTH: f32 = 600.0;

#[derive(Resource, Default)]
pub struct Desk {
    pub tool: Option<Tool>,
    pub ground_track: bool,
    /// The craft that the tool was opened for.
    craft: Option<CraftId>,
}

pub enum Tool {
    Burn(Box<Draft>),
    Errands,
    Form(autopilot::Form),
    Porkchop(Box<porkchop::Plot>),
    Fleet(fleet::List),
    Alarms(alarms::Form),
}

/// A tool, as it is asked for.
#[derive(Debug, Clone, PartialEq)]
pub enum Wanted {
    /// The step at this place in the whole plan.
    Step(usize),
    /// A burn of nothing yet, to go at this place in the whole plan.
    NewBurn(usize, worldline_pilot::Trigger),
    NewStep(StepText),
    Errands,
    Porkchop(BodyId),
    Fleet,
    Alarms,
}

/// What a tool looks at.
#[derive(Clone, Copy)]
pub struct Matter<'a> {
    pub simulation: &'a Simulation,
    pub craft: &'a Craft,
    pub routes: &'a Routes,
    pub target: Option<Target>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Desk>().add_plugins(alarms::plugin).add_systems(Update, obey.in_set(Input::Obey));
    app.add_systems(
        EguiPrimaryContextPass,
        draw.run_if(|screen: Res<Screen>| screen.has_panels() && screen.view.has_cockpit()),
    );
}

impl<'a> Matter<'a> {
    pub fn of(session: &'a Session, routes: &'a Routes, helm: &Helm) -> Option<Self> {
        Some(Self { simulation: &session.simulation, craft: session.craft()?, routes, target: helm.target(session) })
    }

    pub fn route(&self) -> Option<&'a Route> {
        self.routes.of(self.craft.id)
    }
}

impl Desk {
    /// What is left of the craft's plan, with the burn that is being edited as it now stands.
    pub fn steps(&self, craft: &Craft) -> Vec<Step> {
        match &self.tool {
            Some(Tool::Burn(draft)) if self.craft == Some(craft.id) => draft.in_plan(craft),
            _ => craft.pilot.remaining().into(),
        }
    }

    pub fn lists_the_fleet(&self) -> bool {
        matches!(self.tool, Some(Tool::Fleet(_)))
    }

    fn open(&mut self, wanted: &Wanted, session: &Session) {
        let simulation = &session.simulation;
        self.tool = match (wanted, &self.tool, session.craft().filter(|craft| craft.is_controllable())) {
            (Wanted::Fleet, Some(Tool::Fleet(_)), _)
            | (Wanted::Alarms, Some(Tool::Alarms(_)), _)
            | (Wanted::Errands, Some(Tool::Errands), _) => None,
            (Wanted::Fleet, ..) => Some(Tool::Fleet(fleet::List::new(session.active))),
            (Wanted::Alarms, ..) => Some(Tool::Alarms(default())),
            (_, _, None) => None,
            (Wanted::Errands, ..) => Some(Tool::Errands),
            (Wanted::NewBurn(index, at), ..) => Some(Tool::Burn(Draft::new(*index, at.clone()).into())),
            (Wanted::NewStep(text), ..) => Some(Tool::Form(autopilot::Form { index: None, text: text.clone() })),
            (Wanted::Porkchop(to), _, Some(craft)) => {
                porkchop::Plot::new(simulation, craft, *to).map(|plot| Tool::Porkchop(plot.into()))
            }
            (Wanted::Step(index), _, Some(craft)) => craft.pilot.plan().get(*index).map(|step| match step.action {
                Action::Burn(_) => Tool::Burn(Draft::of(*index, step).into()),
                _ => Tool::Form(autopilot::Form { index: Some(*index), text: step.text(simulation.step_context()) }),
            }),
        };
    }
}

/// Replaces what is left of the active craft's plan. Returns how many steps were dropped from its head.
///
/// A plan that had nothing to do is given the controls, so that what is added to it is flown.
fn replan(session: &mut Session, mut steps: Vec<Step>, hand_over: bool) -> Result<usize, String> {
    let craft = session.craft().ok_or("there is no craft to fly")?;
    // The player has flown this ascent by hand, and is now planning what follows it.
    let flown = !craft.follows_plan() && craft.status() != Status::Resting;
    let is_flown = |step: &Step| {
        flown && matches!(step.action, Action::Ascend(_)) && Some(step) == craft.pilot.remaining().first()
    };
    let stale = steps.iter().position(is_flown).filter(|_| steps.len() > craft.pilot.remaining().len());
    let idle = craft.pilot.remaining().len() == usize::from(stale.is_some());
    stale.map(|at| steps.remove(at));
    session.order(Order::Replan(steps))?;
    if (hand_over || idle) && session.craft().is_some_and(|craft| !craft.follows_plan()) {
        session.order(Order::HandBack)?;
    }
    Ok(usize::from(stale == Some(0)))
}

fn obey(
    mut intents: MessageReader<Intent>,
    mut opened: MessageReader<Opened>,
    mut session: ResMut<Session>,
    mut screen: ResMut<Screen>,
    mut desk: ResMut<Desk>,
) {
    let switched = std::mem::replace(&mut desk.craft, session.active) != session.active;
    if opened.read().count() > 0 || switched {
        desk.tool = None;
    }
    for intent in intents.read() {
        let outcome = match intent {
            Intent::Replan { steps, hand_over } => replan(&mut session, steps.clone(), *hand_over).map(drop),
            Intent::OrderFor(craft, order) => session.simulation.order(*craft, order.clone()),
            Intent::ClearDebris => {
                let count = session.simulation.clear_debris();
                screen.notify(format!("{count} {} of debris cleared", if count == 1 { "piece" } else { "pieces" }));
                Ok(())
            }
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|refusal| screen.notify(refusal));
        match intent {
            Intent::Tool(wanted) => {
                desk.open(wanted, &session);
                screen.bare = false;
                if matches!(desk.tool, Some(Tool::Burn(_))) {
                    screen.view = View::Map;
                }
            }
            Intent::Replan { hand_over: true, .. } if matches!(desk.tool, Some(Tool::Errands)) => desk.tool = None,
            Intent::Escape if screen.has_tool => desk.tool = None,
            Intent::ToggleGroundTrack => desk.ground_track ^= true,
            _ => {}
        }
    }
    if let Some(Tool::Burn(draft)) = &mut desk.tool
        && !draft.settle(&mut session, &mut screen)
    {
        desk.tool = None;
    }
    screen.has_tool = desk.tool.is_some() && screen.has_panels() && screen.view.has_cockpit();
}

fn draw(
    mut contexts: EguiContexts,
    (session, routes, helm): (Res<Session>, Res<Routes>, Res<Helm>),
    mut alarms: ResMut<alarms::Alarms>,
    mut desk: ResMut<Desk>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let (context, mut asked, mut stays) = (&*contexts.ctx_mut()?, Vec::new(), true);
    let (Some(tool), matter) = (&mut desk.tool, Matter::of(&session, &routes, &helm)) else { return Ok(()) };
    let mut show = |ui: &mut Ui| {
        let title = match tool {
            Tool::Burn(_) => "Burn".into(),
            Tool::Errands => "Autopilot".into(),
            Tool::Form(form) => form.title(),
            Tool::Porkchop(plot) => plot.title(&session.simulation),
            Tool::Fleet(_) => "Fleet".into(),
            Tool::Alarms(_) => "Alarms".into(),
        };
        stays = !widgets::title_bar(ui, &title);
        stays &= match (&mut *tool, matter) {
            (Tool::Fleet(list), _) => list.show(ui, &session, &routes, &mut asked),
            (Tool::Alarms(form), _) => form.show(ui, &session, &mut alarms, &mut asked),
            (_, None) => false,
            (Tool::Burn(draft), Some(matter)) => draft.show(ui, matter, &mut asked),
            (Tool::Errands, Some(matter)) => autopilot::errands(ui, matter, &mut asked),
            (Tool::Form(form), Some(matter)) => form.show(ui, matter, &mut asked),
            (Tool::Porkchop(plot), Some(matter)) => plot.show(ui, matter, &mut asked),
        };
    };
    theme::area("desk", Align2::CENTER_BOTTOM, vec2(0.0, MARGIN))
        .show(context, |ui| theme::glass(ui, WIDTH, 10, &mut show));
    desk.tool.take_if(|_| !stays);
    intents.write_batch(asked);
    Ok(())
}
