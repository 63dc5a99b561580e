//! What a click on the map lands on, and the short menu of what can be done with it.

use crate::desk::alarms::Alarm;
use crate::desk::autopilot::{self, Subject};
use crate::desk::{Matter, Wanted};
use crate::intent::Intent;
use crate::interface::theme::{self, BODY, INK, text};
use crate::interface::{target, widgets, words};
use crate::session::Session;
use bevy_egui::egui::{Area, Context, Id, Label, Order, Pos2, vec2};
use worldline_orbit::{BodyId, Instant};
use worldline_pilot::{Action, Step, Trigger};
use worldline_planet::Place;
use worldline_sim::{CraftId, Simulation, Target};

const WIDTH: f32 = 210.0;
/// An alarm that is set on a path rings this many seconds early.
const WARNING: f64 = 60.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Pick {
    /// With the place on it, if it was near enough to choose one.
    Body(BodyId, Option<Place>),
    Craft(CraftId),
    /// By its place in the whole plan.
    Step(usize),
    /// On the player's own route, perhaps at an apsis.
    Path {
        time: Instant,
        trigger: Option<Trigger>,
    },
}

impl Pick {
    /// What a double click asks for.
    pub fn at_once(&self) -> Option<Intent> {
        match *self {
            Self::Body(body, _) => Some(Intent::Focus(Some(body))),
            Self::Craft(craft) => Some(Intent::Select(craft)),
            Self::Step(index) => Some(Intent::Tool(Wanted::Step(index))),
            Self::Path { .. } => None,
        }
    }

    fn title(&self, simulation: &Simulation) -> String {
        match self {
            Self::Body(body, None) => target::name(simulation, Target::Body(*body)),
            Self::Body(body, Some(place)) => {
                format!("{}, {}", target::name(simulation, Target::Body(*body)), words::place(*place))
            }
            Self::Craft(craft) => target::name(simulation, Target::Craft(*craft)),
            Self::Step(_) => String::new(),
            Self::Path { time, trigger } => {
                let wait = format!("in {}", words::span(time.seconds_since(simulation.now())));
                words::capitalised(&trigger.as_ref().map_or(wait.clone(), |trigger| format!("{trigger} {wait}")))
            }
        }
    }

    fn choices(&self, matter: Option<Matter>) -> Vec<(String, Intent)> {
        let (first, target, subject) = match (self, matter) {
            (Self::Path { time, trigger }, Some(matter)) => return on_path(matter, *time, trigger.as_ref()),
            (Self::Craft(id), Some(matter)) if *id == matter.craft.id => {
                return vec![("Centre the map here".into(), Intent::Focus(None))];
            }
            (Self::Body(body, place), _) => ("Centre the map here", Target::Body(*body), Subject::Body(*body, *place)),
            (Self::Craft(craft), _) => ("Go to this craft", Target::Craft(*craft), Subject::Craft(*craft)),
            _ => return Vec::new(),
        };
        let mut choices: Vec<_> = self.at_once().map(|intent| (first.to_owned(), intent)).into_iter().collect();
        if let Some(matter) = matter {
            if matter.target == Some(target) {
                choices.push(("No longer the target".into(), Intent::Target(None)));
            } else if target != Target::Body(matter.craft.center()) {
                choices.push(("Make it the target".into(), Intent::Target(Some(target))));
            }
            choices.extend(autopilot::errands_for(matter, subject));
        }
        choices
    }

    /// Returns whether the menu stays open.
    pub fn menu(
        &self,
        context: &Context,
        at: Pos2,
        session: &Session,
        matter: Option<Matter>,
        asked: &mut Vec<Intent>,
    ) -> bool {
        let (choices, before) = (self.choices(matter), asked.len());
        let area = Area::new(Id::new("pick")).order(Order::Foreground).fixed_pos(at + vec2(10.0, 10.0)).fade_in(false);
        area.show(context, |ui| {
            theme::glass(ui, WIDTH, 6, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.horizontal(|ui| {
                    ui.add_space(7.0);
                    ui.add(Label::new(text(self.title(&session.simulation), BODY, theme::AMBER)).truncate());
                });
                ui.add_space(4.0);
                for (label, intent) in &choices {
                    asked.extend(widgets::item(ui, label, "", "", false).clicked().then(|| intent.clone()));
                }
            })
        });
        context.layer_painter(bevy_egui::egui::LayerId::background()).circle_stroke(at, 5.0, theme::line(1.5, INK));
        asked.len() == before && !choices.is_empty()
    }
}

fn on_path(matter: Matter, time: Instant, apsis: Option<&Trigger>) -> Vec<(String, Intent)> {
    let (simulation, craft) = (matter.simulation, matter.craft);
    let mut choices = Vec::new();
    if let Some(route) = matter.route().filter(|_| craft.is_controllable()) {
        let index = route.place_for(time).clamp(craft.pilot.steps_done(), craft.pilot.plan().len());
        // A step that waits for the apsis itself stays on it when earlier burns change.
        let finds_it = |apsis: &&Trigger| {
            let sketched = simulation.resketch(route, index, &[Step::new((*apsis).clone(), Action::Wait)]);
            sketched.is_some_and(|route| {
                route.step(index).is_some_and(|step| step.orbit.epoch.seconds_since(time).abs() < 10.0)
            })
        };
        let at = apsis.filter(finds_it).cloned().unwrap_or(Trigger::Time(time));
        let mut steps = craft.pilot.remaining().to_vec();
        steps.insert(index - craft.pilot.steps_done(), Step::new(at.clone(), Action::Circularise));
        choices.push(("Add a burn here".into(), Intent::Tool(Wanted::NewBurn(index, at))));
        choices.push(("Circularise here".into(), Intent::Replan { steps, hand_over: true }));
    }
    let words = apsis.map_or("the point marked on its path".into(), Trigger::to_string);
    let alarm =
        Alarm { time: time.plus_seconds(-WARNING), craft: Some(craft.id), words: format!("{WARNING} s to {words}") };
    choices.push(("Warp here".into(), Intent::WarpTo(time)));
    choices.push(("Set an alarm".into(), Intent::Alarm(alarm)));
    choices
}
