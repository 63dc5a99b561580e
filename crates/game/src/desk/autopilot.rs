//! Telling the autopilot what to do: the errands that suit the moment, and the form that makes one a step.

use super::{Matter, Wanted, burn};
use crate::intent::Intent;
use crate::interface::theme::{AMBER, DIM};
use crate::interface::widgets::{self, Button};
use crate::interface::{step_form, words};
use bevy_egui::egui::Ui;
use worldline_orbit::BodyId;
use worldline_pilot::Action;
use worldline_pilot::form::{self, StepText};
use worldline_planet::Place;
use worldline_sim::{CraftId, Passage, Status, Target};

/// What an errand is about.
#[derive(Clone, Copy)]
pub enum Subject {
    Body(BodyId, Option<Place>),
    Craft(CraftId),
}

pub struct Form {
    /// Its place in the whole plan, if it is there already.
    pub index: Option<usize>,
    pub text: StepText,
}

fn text(keys: &[(&str, &str)]) -> StepText {
    StepText { keys: keys.iter().map(|&(key, text)| (key.into(), text.into())).collect(), ..StepText::default() }
}

/// Opens the form with these keys filled in, if there is such a verb.
fn errand(matter: Matter, label: impl Into<String>, keys: &[(&str, &str)]) -> Option<(String, Intent)> {
    let known = form::verbs(matter.simulation.step_context()).iter().any(|verb| verb.verb == keys[0].1);
    (known && matter.craft.is_controllable()).then(|| (label.into(), Intent::Tool(Wanted::NewStep(text(keys)))))
}

/// The body that the craft will be at once its plan is done.
fn destination(matter: Matter) -> BodyId {
    let last = matter.route().and_then(|route| route.steps.last());
    let arrival = matter.route().zip(last).and_then(|(route, last)| route.stretch_at(last.ends.plus_seconds(1.0)));
    arrival.map_or(matter.craft.center(), |stretch| stretch.center)
}

pub fn errands_for(matter: Matter, subject: Subject) -> Vec<(String, Intent)> {
    let simulation = matter.simulation;
    let errands = match subject {
        Subject::Craft(id) => {
            let name = simulation.craft(id).map_or("", |craft| &craft.name);
            vec![
                errand(matter, format!("Meet {name}"), &[("do", "rendezvous"), ("target", name)]),
                errand(matter, format!("Dock with {name}"), &[("do", "dock"), ("target", name)]),
            ]
        }
        Subject::Body(id, place) => {
            let (body, there) = (simulation.system().body(id), id == destination(matter));
            let landing = place.filter(|_| body.solid).and_then(|place| {
                let [latitude, longitude] =
                    [place.latitude, place.longitude].map(|angle| format!("{:.3} deg", angle.to_degrees()));
                errand(matter, "Land here", &[("do", "land"), ("latitude", &latitude), ("longitude", &longitude)])
            });
            let windows = simulation.windows(matter.craft, id).filter(|_| matter.craft.is_controllable());
            vec![
                errand(matter, format!("Transfer to {}", body.title), &[("do", "transfer"), ("to", &body.name)])
                    .filter(|_| !there && body.parent.is_some()),
                windows.map(|_| ("Choose when to leave".into(), Intent::Tool(Wanted::Porkchop(id)))),
                landing.filter(|_| there),
            ]
        }
    };
    errands.into_iter().flatten().collect()
}

/// Adds the steps for a cell of the porkchop plot.
pub fn passage(matter: Matter, to: BodyId, passage: &Passage, to_orbit: bool) -> Intent {
    let (context, name) = (matter.simulation.step_context(), &matter.simulation.system().body(to).name);
    let [leave, arrive] = [0.0, passage.flight].map(|after| words::date(passage.departure.plus_seconds(after)));
    let transfer = text(&[("do", "transfer"), ("to", name), ("depart", &leave), ("arrive", &arrive)]);
    let texts = [Some(transfer.clone()), to_orbit.then(|| text(&[("do", "capture")]))];
    match texts.iter().flatten().map(|text| text.read(context)).collect::<Result<Vec<_>, _>>() {
        Ok(steps) => Intent::Replan { steps: [matter.craft.pilot.remaining(), &steps].concat(), hand_over: true },
        Err(_) => Intent::Tool(Wanted::NewStep(transfer)),
    }
}

/// Returns whether the list stays open.
pub fn errands(ui: &mut Ui, matter: Matter, asked: &mut Vec<Intent>) -> bool {
    let (craft, system) = (matter.craft, matter.simulation.system());
    let body = system.body(destination(matter));
    let mut errands = if craft.status() == Status::Resting && craft.pilot.remaining().is_empty() {
        let altitude = if body.atmosphere.is_some() {
            body.air_top() + 90e3
        } else {
            body.terrain.highest().max(0.03 * body.shape.radii.mean()) * 2.0
        };
        vec![errand(
            matter,
            "Fly to orbit",
            &[("do", "ascend"), ("altitude", &format!("{:.0}0 km", (altitude / 1e4).max(1.0)))],
        )]
    } else {
        let circularise =
            |apsis| errand(matter, format!("Circularise at {apsis}"), &[("do", "circularise"), ("at", apsis)]);
        let landing = errand(matter, format!("Land on {}", body.title), &[("do", "land")]).filter(|_| body.solid);
        vec![circularise("apoapsis"), circularise("periapsis"), landing]
    };
    let subject = match matter.target {
        Some(Target::Craft(id)) => Some(Subject::Craft(id)),
        Some(Target::Body(id)) => Some(Subject::Body(id, None)),
        // With no target, its planet or its nearest moon is the likely one.
        None => body
            .parent
            .filter(|parent| *parent != BodyId::SUN)
            .or(system.children(body.id).next().map(|moon| moon.id))
            .map(|id| Subject::Body(id, None)),
    };
    errands.extend(subject.into_iter().flat_map(|subject| errands_for(matter, subject)).map(Some));
    let errands: Vec<_> = errands.into_iter().flatten().collect();
    for row in errands.chunks(3) {
        ui.horizontal(|ui| {
            let width = widgets::share_of_row(ui, 3);
            row.iter().for_each(|(label, intent)| Button::new(label).width(width).ask(ui, intent.clone(), asked));
        });
    }
    ui.separator();
    ui.horizontal(|ui| {
        let button = Button::new("Any other step…").response(ui);
        widgets::drop_list(&button, 420.0, |ui| {
            for verb in form::verbs(matter.simulation.step_context()) {
                let clicked = widgets::item(ui, &words::title(verb.verb), "", verb.help, false).clicked();
                asked.extend(clicked.then(|| Intent::Tool(Wanted::NewStep(text(&[("do", verb.verb)])))));
            }
        });
        widgets::note(ui, "On the map, click a body, a craft, a path or the ground for more.", DIM);
    });
    true
}

impl Form {
    pub fn title(&self) -> String {
        words::title(self.text.get("do").unwrap_or("step"))
    }

    /// Returns whether the form stays open.
    pub fn show(&mut self, ui: &mut Ui, matter: Matter, asked: &mut Vec<Intent>) -> bool {
        let pilot = &matter.craft.pilot;
        let at = self.index.map(|index| index.wrapping_sub(pilot.steps_done()));
        if at.is_some_and(|at| at >= pilot.remaining().len()) {
            return false;
        }
        let verbs = form::verbs(matter.simulation.step_context());
        widgets::note(
            ui,
            verbs.iter().find(|verb| self.text.get("do") == Some(verb.verb)).map_or("", |verb| verb.help),
            DIM,
        );
        let step = step_form::show(ui, &mut self.text, matter.simulation, false);
        if let Some(index) = self.index {
            ui.separator();
            ui.columns(2, |columns| {
                burn::outcome(&mut columns[0], matter, index, matter.route().and_then(|route| route.step(index)))
            });
        }
        let label = if at.is_some() { "Change the step" } else { "Add to the plan" };
        let (true, Ok(mut step)) = (Button::new(label).wide().lit(AMBER).enabled(step.is_ok()).show(ui), step) else {
            return true;
        };
        if let (Action::Ascend(orbit), Some(site)) = (&mut step.action, matter.simulation.site_of(matter.craft)) {
            orbit.leave_by_default(site.departure);
        }
        let mut steps = pilot.remaining().to_vec();
        steps.splice(at.map_or(steps.len()..steps.len(), |at| at..at + 1), [step]);
        asked.push(Intent::Replan { steps, hand_over: at.is_none() });
        false
    }
}
