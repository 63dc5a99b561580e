//! A list of steps that can be changed, and the form for one of them.

use crate::interface::icons::Icon;
use crate::interface::theme::{AMBER, DIM};
use crate::interface::widgets::{self, Button, HEIGHT};
use crate::interface::{step_form, words};
use bevy_egui::egui::{Ui, vec2};
use worldline_pilot::form::{self, StepText};
use worldline_pilot::{Action, Step};
use worldline_planet::Departure;
use worldline_sim::Simulation;

/// A step being written.
pub struct Editor {
    /// The step that it replaces, with its place in the whole plan.
    replaces: Option<(usize, Step)>,
    text: StepText,
}

/// The steps that are still to come.
pub struct Plan<'a> {
    pub steps: &'a [Step],
    /// How many went before them.
    pub done: usize,
    pub departure: Departure,
}

impl Plan<'_> {
    /// `outcome` says what the dry run makes of a step, by its place in the whole plan. Returns the steps if they are changed.
    pub fn list(
        &self,
        ui: &mut Ui,
        simulation: &Simulation,
        editor: &mut Option<Editor>,
        outcome: impl Fn(usize) -> String,
    ) -> Option<Vec<Step>> {
        let (context, mut changed) = (simulation.step_context(), None);
        for (at, step) in self.steps.iter().enumerate() {
            let (index, text) = (self.done + at, step.text(context));
            let when =
                text.get("at").map_or(if index == 0 { "at once" } else { "next" }.into(), |at| format!("at {at}"));
            let when = text.get("delay").map_or(when.clone(), |delay| format!("{when}, delay {delay}"));
            let detail =
                [when, outcome(index)].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ");
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    let size = vec2(ui.available_width() - 2.0 * (HEIGHT + 2.0), HEIGHT);
                    if ui
                        .allocate_ui(size, |ui| widgets::item(ui, &title(index, step), "", &detail, false))
                        .inner
                        .clicked()
                    {
                        *editor = Some(Editor { replaces: Some((index, step.clone())), text });
                    }
                    if Button::icon(Icon::Up, "Move this step up").enabled(at > 0).show(ui) {
                        changed.insert(self.steps.to_vec()).swap(at - 1, at);
                    }
                    if Button::icon(Icon::Bin, "Delete this step").show(ui) {
                        changed.insert(self.steps.to_vec()).remove(at);
                    }
                })
            });
        }
        let button = Button::new("Add a step").wide().response(ui);
        widgets::drop_list(&button, 420.0, |ui| {
            for verb in form::verbs(context) {
                if widgets::item(ui, &words::title(verb.verb), "", verb.help, false).clicked() {
                    let text = StepText { keys: vec![("do".into(), verb.verb.into())], ..StepText::default() };
                    *editor = Some(Editor { replaces: None, text });
                }
            }
        });
        changed
    }

    /// Returns the steps once the form is accepted. It closes then, or if its step is no longer to come.
    pub fn edit(&self, ui: &mut Ui, simulation: &Simulation, slot: &mut Option<Editor>) -> Option<Vec<Step>> {
        let Editor { replaces, text } = slot.as_mut()?;
        let at = replaces.as_ref().map(|(index, step)| (index.wrapping_sub(self.done), step));
        let verb = form::verbs(simulation.step_context()).into_iter().find(|verb| text.get("do") == Some(verb.verb))?;
        let number = self.done + 1 + at.map_or(self.steps.len(), |(at, _)| at.min(self.steps.len()));
        if at.is_some_and(|(at, step)| self.steps.get(at) != Some(step))
            || widgets::title_bar(ui, &format!("Step {number}: {}", verb.verb))
        {
            *slot = None;
            return None;
        }
        widgets::note(ui, verb.help, DIM);
        let step = step_form::show(ui, text, simulation, true);
        let label = if at.is_some() { "Change the step" } else { "Add to the plan" };
        let accepted = Button::new(label).wide().lit(AMBER).enabled(step.is_ok()).show(ui);
        let mut steps = self.steps.to_vec();
        steps.splice(at.map_or(steps.len()..steps.len(), |(at, _)| at..at + 1), [step.ok().filter(|_| accepted)?]);
        *slot = None;
        Some(self.leaving(steps))
    }

    /// With each ascent heading the way that the site does, unless it says otherwise.
    pub fn leaving(&self, mut steps: Vec<Step>) -> Vec<Step> {
        for step in &mut steps {
            if let Action::Ascend(orbit) = &mut step.action {
                orbit.leave_by_default(self.departure);
            }
        }
        steps
    }
}

pub fn title(index: usize, step: &Step) -> String {
    format!("{}. {}", index + 1, words::capitalised(&step.action.to_string()))
}
