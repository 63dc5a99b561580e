//! Scheduling a launch, or changing one whose date has not come.

use super::Act;
use super::plan::{Editor, Plan};
use crate::interface::launch_form::LaunchForm;
use crate::interface::theme::{AMBER, DIM, RED, caption};
use crate::interface::widgets::{self, Button, row};
use crate::interface::{fields, words};
use bevy_egui::egui::Ui;
use worldline_orbit::Instant;
use worldline_pilot::form::StepText;
use worldline_pilot::{Action, Step};
use worldline_sim::report::mission_time;
use worldline_sim::{CraftId, Launch, Order, Simulation};

/// In seconds: a new launch is offered this long after the last, or after now.
const INTERVAL: f64 = 1800.0;
const FIRST_STEP: &str = r#"{ do = "ascend", altitude = "200 km" }"#;

pub struct Form {
    changes: Option<CraftId>,
    craft: LaunchForm,
    date: Instant,
    steps: Vec<Step>,
    refusal: Option<String>,
}

impl Form {
    pub fn new(simulation: &Simulation) -> Self {
        let ahead = simulation.orders_ahead().iter().map(|later| later.craft);
        let launches = simulation.flights().into_iter().chain(ahead).filter_map(|id| simulation.launch(id));
        let last = launches.map(|launch| launch.date).fold(simulation.now(), Instant::max);
        let minutes = ((last.seconds_since(simulation.start()) + INTERVAL) / 60.0).floor();
        let mut names = (1..).map(|number| format!("Flight {number}"));
        let mut craft = LaunchForm::default();
        craft.name = names.find(|name| simulation.find_flight(name).is_err()).unwrap_or_default();
        let ascent = FIRST_STEP.parse::<StepText>().ok().and_then(|text| text.read(simulation.step_context()).ok());
        let date = simulation.start().plus_seconds(60.0 * minutes);
        Self { changes: None, craft, date, steps: ascent.into_iter().collect(), refusal: None }
    }

    pub fn of(id: CraftId, launch: &Launch) -> Self {
        Self {
            changes: Some(id),
            craft: LaunchForm::of(launch),
            date: launch.date,
            steps: launch.plan.clone(),
            refusal: None,
        }
    }

    /// Returns whether the form stays open.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        simulation: &Simulation,
        editor: &mut Option<Editor>,
        acts: &mut Vec<Act>,
    ) -> bool {
        if editor.is_some() {
            let plan =
                Plan { steps: &self.steps, done: 0, departure: self.craft.start().departure(simulation.system()) };
            self.steps = plan.edit(ui, simulation, editor).unwrap_or_else(|| self.steps.clone());
            return true;
        }
        let (closed, before) = (
            widgets::title_bar(ui, if self.changes.is_some() { "Change the launch" } else { "New launch" }),
            self.craft.clone(),
        );
        self.craft.show(ui, simulation.universe());
        self.refusal.take_if(|_| before != self.craft);
        if matches!(self.craft.start(), worldline_sim::Start::Orbit { .. }) && before.start() != self.craft.start() {
            self.steps.retain(|step| !matches!(step.action, Action::Ascend(_)));
        }
        row(ui, "Date", |ui| {
            ui.vertical(|ui| {
                let read = |typed: &str| {
                    if typed == "now" { Ok(simulation.now()) } else { fields::read_moment(typed, simulation) }
                };
                self.date = fields::parsed(ui, &words::date(self.date), fields::MOMENTS, read).unwrap_or(self.date);
                let (wait, time) =
                    (self.date.seconds_since(simulation.now()), self.date.seconds_since(simulation.start()));
                let when = if wait > 0.0 {
                    format!("{}, in {}", mission_time(time), words::span(wait))
                } else {
                    "At once".into()
                };
                widgets::note(ui, format!("{when}. Type a date, 45 min, T+3 d or now."), DIM);
            })
        });
        ui.label(caption("Plan"));
        let plan = Plan { steps: &self.steps, done: 0, departure: self.craft.start().departure(simulation.system()) };
        let changed = plan.list(ui, simulation, editor, |_| String::new());

        ui.add_space(4.0);
        let label = if self.changes.is_some() { "Keep these changes" } else { "Schedule it" };
        if Button::new(label).wide().lit(AMBER).show(ui) {
            match self.act(simulation, plan.leaving(self.steps.clone())) {
                Ok(act) => {
                    acts.push(act);
                    return false;
                }
                Err(refusal) => self.refusal = Some(words::capitalised(&refusal)),
            }
        }
        if let Some(refusal) = &self.refusal {
            widgets::note(ui, refusal, RED);
        }
        self.steps = changed.unwrap_or_else(|| std::mem::take(&mut self.steps));
        !closed
    }

    /// Tried on a copy, so that a refusal leaves the form open.
    fn act(&self, simulation: &Simulation, plan: Vec<Step>) -> Result<Act, String> {
        let launch = self.craft.launch(simulation.universe(), self.date).map_err(|problems| problems.to_string())?;
        let (launch, mut trial) = (Launch { plan, ..launch }, simulation.clone());
        match self.changes {
            Some(id) => {
                let order = Order::Schedule(launch.into());
                trial.order(id, order.clone()).map(|()| Act::Order(id, order))
            }
            None => trial.schedule(launch.clone()).map(|_| Act::Schedule(launch)),
        }
    }
}
