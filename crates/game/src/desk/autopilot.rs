//! Telling the autopilot what to do: the errands that suit the moment, and the form that makes one a step.

use super::{Matter, Wanted, burn};
use crate::intent::Intent;
use crate::interface::theme::{AMBER, DIM};
use crate::interface::widgets::{self, Button};
use crate::interface::{step_form, target, words};
use bevy_egui::egui::Ui;
use worldline_craft::Part;
use worldline_orbit::{BodyId, Conic};
use worldline_pilot::Action;
use worldline_pilot::form::{self, StepText};
use worldline_planet::{Body, Place};
use worldline_sim::route::{Route, Stretch};
use worldline_sim::{CraftId, Passage, Status, Target};

/// In metres: from further off than this, docking begins with a rendezvous.
const DOCKING_RANGE: f64 = 1500.0;
/// Of a larger fleet, the rest are made the target from its list.
const MOST_OFFERED: usize = 30;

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

/// Adds these steps to the plan. Their other keys can be set afterwards, by a click on the step.
fn adding(matter: Matter, steps: &[&[(&str, &str)]]) -> Option<Intent> {
    let steps = steps.iter().map(|keys| text(keys).read(matter.simulation.step_context()).ok());
    let steps = matter.craft.pilot.remaining().iter().cloned().map(Some).chain(steps).collect::<Option<_>>()?;
    matter.craft.is_controllable().then_some(Intent::Replan { steps, hand_over: true })
}

fn errand(matter: Matter, label: impl Into<String>, steps: &[&[(&str, &str)]]) -> Option<(String, Intent)> {
    Some((label.into(), adding(matter, steps)?))
}

/// Where the craft will be once its plan is done.
fn destination<'a>(matter: Matter<'a>) -> (&'a Body, Option<Conic>) {
    let now = matter.simulation.now();
    let after = |route: &'a Route| {
        route.stretch_at(route.steps.last().map_or(now, |last| last.ends.plus_seconds(1.0).max(now)))
    };
    let stretch = matter.route().and_then(after);
    (
        matter.simulation.system().body(stretch.map_or(matter.craft.center(), |stretch| stretch.center)),
        stretch.and_then(Stretch::conic),
    )
}

/// A craft with a heat shield comes down on that, and any other on its engines.
fn landing(matter: Matter, body: &Body) -> &'static str {
    let has = |test: fn(&Part) -> bool| matter.craft.vehicle.structure().parts().iter().any(test);
    let floats_down = body.air(0.0).pressure > 1e4 && has(|part| part.parachute().is_some());
    if floats_down { "enter" } else { "land" }
}

pub fn errands_for(matter: Matter, subject: Subject) -> Vec<(String, Intent)> {
    let (simulation, (end, _)) = (matter.simulation, destination(matter));
    let errands = match subject {
        Subject::Craft(id) => {
            let name = simulation.craft(id).map_or("", |craft| &craft.name);
            let (meet, dock): (&[_], &[_]) =
                (&[("do", "rendezvous"), ("target", name)], &[("do", "dock"), ("target", name)]);
            let near = simulation
                .bearing(matter.craft, Target::Craft(id))
                .is_some_and(|other| other.position.norm() < DOCKING_RANGE);
            let docking = errand(matter, format!("Dock with {name}"), &[meet, dock][usize::from(near)..]);
            vec![
                errand(matter, format!("Meet {name}"), &[meet]),
                docking.filter(|_| simulation.docking(matter.craft, id).is_some()),
            ]
        }
        Subject::Body(id, place) if id == end.id => {
            let [latitude, longitude] = place
                .map_or([0.0; 2], |place| [place.latitude, place.longitude])
                .map(|angle| format!("{:.3} deg", angle.to_degrees()));
            let here = errand(
                matter,
                "Land here",
                &[&[("do", landing(matter, end)), ("latitude", &latitude), ("longitude", &longitude)]],
            );
            vec![here.filter(|_| place.is_some() && end.solid)]
        }
        Subject::Body(id, _) => {
            let body = simulation.system().body(id);
            let transfer: &[_] = &[("do", "transfer"), ("to", body.name.as_str())];
            let windows = simulation.windows(matter.craft, id).filter(|_| matter.craft.is_controllable());
            let ways = [
                errand(matter, format!("Go into orbit of {}", body.title), &[transfer, &[("do", "capture")]]),
                errand(matter, format!("Transfer to {}", body.title), &[transfer]),
                windows.map(|_| ("Choose when to leave".into(), Intent::Tool(Wanted::Porkchop(id)))),
            ];
            ways.into_iter().filter(|_| body.parent.is_some()).collect()
        }
    };
    errands.into_iter().flatten().collect()
}

/// Adds the steps for a cell of the porkchop plot.
pub fn passage(matter: Matter, to: BodyId, passage: &Passage, to_orbit: bool) -> Option<Intent> {
    let [leave, arrive] = [0.0, passage.flight].map(|after| words::date(passage.departure.plus_seconds(after)));
    let transfer = [
        ("do", "transfer"),
        ("to", &matter.simulation.system().body(to).name),
        ("depart", &leave),
        ("arrive", &arrive),
    ];
    adding(matter, &[&transfer[..], &[("do", "capture")]][..1 + usize::from(to_orbit)])
}

/// Those that need no target.
fn own_errands(matter: Matter) -> Vec<(String, Intent)> {
    let (body, orbit) = destination(matter);
    if orbit.is_none() && matter.craft.status() == Status::Resting {
        let clear = body.outer_radius() - body.shape.equatorial_radius();
        let altitude = format!("{:.0}0 km", ((clear + 0.014 * body.shape.equatorial_radius()) / 1e4).ceil().min(5e3));
        return vec![(
            "Fly to orbit".into(),
            Intent::Tool(Wanted::NewStep(text(&[("do", "ascend"), ("altitude", &altitude)]))),
        )];
    }
    let circularise =
        |apsis| errand(matter, format!("Circularise at {apsis}"), &[&[("do", "circularise"), ("at", apsis)]]);
    let rounding = match orbit {
        Some(orbit) if orbit.apoapsis().is_none_or(|top| top > body.soi) => {
            [errand(matter, "Brake into orbit", &[&[("do", "capture")]]), None]
        }
        _ => ["apoapsis", "periapsis"].map(circularise),
    };
    let landing =
        errand(matter, format!("Land on {}", body.title), &[&[("do", landing(matter, body))]]).filter(|_| body.solid);
    rounding.into_iter().chain([landing]).flatten().collect()
}

fn buttons(ui: &mut Ui, errands: Vec<(String, Intent)>, asked: &mut Vec<Intent>) {
    ui.horizontal(|ui| {
        let width = widgets::share_of_row(ui, 3);
        errands.into_iter().for_each(|(label, intent)| Button::new(&label).width(width).ask(ui, intent, asked));
    });
}

/// Returns whether the list stays open.
pub fn errands(ui: &mut Ui, matter: Matter, asked: &mut Vec<Intent>) -> bool {
    let simulation = matter.simulation;
    buttons(ui, own_errands(matter), asked);
    ui.separator();
    let others =
        simulation.fleet().filter(|craft| craft.is_controllable() && craft.id != matter.craft.id).take(MOST_OFFERED);
    let bodies =
        simulation.system().bodies().iter().filter(|body| body.parent.is_some() && body.id != matter.craft.center());
    let mut bodies: Vec<_> = bodies.collect();
    bodies.sort_by_key(|body| (body.parent != Some(matter.craft.center()), body.parent != Some(BodyId::SUN)));
    let targets = others.map(|craft| Target::Craft(craft.id)).chain(bodies.iter().map(|body| Target::Body(body.id)));
    let (targets, mut chosen): (Vec<_>, _) =
        (targets.map(|choice| (Some(choice), target::name(simulation, choice))).collect(), matter.target);
    if widgets::row(ui, "Target", |ui| widgets::dropdown(ui, &mut chosen, &targets)) {
        asked.push(Intent::Target(chosen));
    }
    let subject = matter.target.map(|target| match target {
        Target::Craft(id) => Subject::Craft(id),
        Target::Body(id) => Subject::Body(id, None),
    });
    subject.into_iter().for_each(|subject| buttons(ui, errands_for(matter, subject), asked));
    ui.separator();
    ui.horizontal(|ui| {
        let button = Button::new("Any other step…").response(ui);
        widgets::drop_list(&button, 460.0, |ui| {
            for verb in form::verbs(simulation.step_context()) {
                let clicked = widgets::item(ui, &words::title(verb.verb), "", verb.help, false).clicked();
                asked.extend(clicked.then(|| Intent::Tool(Wanted::NewStep(text(&[("do", verb.verb)])))));
            }
        });
        widgets::note(ui, "Each is added to the plan, where a click on it shows its details.", DIM);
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
        if let Action::Ascend(orbit) = &mut step.action {
            orbit.leave_by_default(matter.simulation.departure(matter.craft.id));
        }
        let mut steps = pilot.remaining().to_vec();
        steps.splice(at.map_or(steps.len()..steps.len(), |at| at..at + 1), [step]);
        asked.push(Intent::Replan { steps, hand_over: at.is_none() });
        false
    }
}
