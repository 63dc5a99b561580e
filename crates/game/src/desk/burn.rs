//! The burn that is being edited. The map redraws it on every frame, and it becomes an order when the mouse lets go.

use super::{Matter, replan};
use crate::intent::Intent;
use crate::interface::icons::{self, Icon};
use crate::interface::theme::{self, AMBER, DIM, GREEN, INK, RED, SKY, text};
use crate::interface::widgets::{self, Button, HEIGHT};
use crate::interface::{fields, target, words};
use crate::screen::Screen;
use crate::session::Session;
use bevy_egui::egui::{Align2, Color32, Sense, Ui, vec2};
use worldline_flight::Aim;
use worldline_orbit::Instant;
use worldline_pilot::{Action, Impulse, Step, Trigger};
use worldline_sim::route::Foreseen;
use worldline_sim::{Craft, PatchEnd};

/// Each axis, with the marks for more of it and for less.
pub const AXES: [(&str, [Aim; 2]); 3] = [
    ("Prograde", [Aim::Prograde, Aim::Retrograde]),
    ("Normal", [Aim::Normal, Aim::Antinormal]),
    ("Radial", [Aim::RadialOut, Aim::RadialIn]),
];
/// What a click on + or − is worth, in m/s and in seconds.
const NUDGES: [(f64, &str); 5] = [(0.01, "0.01"), (0.1, "0.1"), (1.0, "1"), (10.0, "10"), (100.0, "100")];

pub struct Draft {
    /// Its place in the whole plan.
    pub index: usize,
    step: Step,
    /// As the plan has it; `None` while it is not in the plan, as a burn of nothing cannot be.
    planned: Option<Step>,
    /// Whether the mouse is still on a handle.
    pub held: bool,
    pub nudge: f64,
}

impl Draft {
    pub fn new(index: usize, at: Trigger) -> Self {
        Self { index, step: Step::new(at, Action::Burn(Impulse::default())), planned: None, held: false, nudge: 1.0 }
    }

    pub fn of(index: usize, step: &Step) -> Self {
        Self { step: step.clone(), planned: Some(step.clone()), ..Self::new(index, Trigger::AfterPrevious) }
    }

    pub fn delta_v(&self) -> [f64; 3] {
        if let Action::Burn(impulse) = self.step.action { impulse.delta_v } else { [0.0; 3] }
    }

    /// To the millimetre a second, so that it reads well in a file.
    pub fn set(&mut self, axis: usize, delta_v: f64) {
        if let Action::Burn(impulse) = &mut self.step.action {
            impulse.delta_v[axis] = (1e3 * delta_v.clamp(-1e6, 1e6)).round() / 1e3 + 0.0;
        }
    }

    /// No sooner than the step before it ends.
    pub fn move_to(&mut self, time: Instant, matter: Matter) {
        (self.step.at, self.step.delay) = (Trigger::Time(time.max(self.earliest(matter))), 0.0);
    }

    pub fn earliest(&self, matter: Matter) -> Instant {
        let before = matter.route().and_then(|route| route.step(self.index.checked_sub(1)?));
        before.map_or(matter.simulation.now(), |step| step.ends.max(matter.simulation.now()))
    }

    /// What is left of the plan, with this in it.
    pub(super) fn in_plan(&self, craft: &Craft) -> Vec<Step> {
        self.spliced(craft, Some(&self.step))
    }

    fn spliced(&self, craft: &Craft, step: Option<&Step>) -> Vec<Step> {
        let (mut steps, at) = (craft.pilot.remaining().to_vec(), self.index.checked_sub(craft.pilot.steps_done()));
        let replaced = at.map(|at| at..at + usize::from(self.planned.is_some()));
        if let Some(replaced) = replaced.filter(|replaced| replaced.end <= steps.len()) {
            steps.splice(replaced, step.cloned());
        }
        steps
    }

    /// Orders any change that the mouse has let go of. Returns whether there is still a burn to edit.
    pub(super) fn settle(&mut self, session: &mut Session, screen: &mut Screen) -> bool {
        let in_step = |craft: &&Craft| {
            let plan = craft.pilot.plan();
            (craft.pilot.steps_done()..=plan.len()).contains(&self.index)
                && self.planned.as_ref().is_none_or(|planned| plan.get(self.index) == Some(planned))
        };
        let Some(craft) = session.craft().filter(in_step) else { return false };
        let wanted = (self.delta_v() != [0.0; 3]).then(|| self.step.clone());
        if std::mem::take(&mut self.held) || wanted == self.planned {
            return true;
        }
        let steps = self.spliced(craft, wanted.as_ref());
        replan(session, steps, false)
            .map(|dropped| (self.index, self.planned) = (self.index - dropped, wanted))
            .map_err(|refusal| screen.notify(refusal))
            .is_ok()
    }

    /// Returns whether the editor stays open.
    pub(super) fn show(&mut self, ui: &mut Ui, matter: Matter, asked: &mut Vec<Intent>) -> bool {
        let foreseen = matter.route().and_then(|route| route.step(self.index));
        let mut stays = true;
        ui.columns(2, |columns| {
            self.controls(&mut columns[0], matter, foreseen);
            let ui = &mut columns[1];
            let top = ui.cursor().top();
            ui.indent("outcome", |ui| outcome(ui, matter, self.index, foreseen));
            ui.add_space((top + 4.0 * (HEIGHT + 4.0) - ui.cursor().top()).max(0.0));
            ui.horizontal(|ui| {
                ui.add_space(ui.spacing().indent);
                let width = widgets::share_of_row(ui, 2);
                if Button::new("Warp to it").width(width).enabled(self.planned.is_some()).show(ui) {
                    asked.extend(foreseen.map(|burn| Intent::WarpTo(burn.ignition.plus_seconds(-30.0))));
                }
                if Button::new("Delete").width(width).show(ui) {
                    let steps = self.planned.is_some().then(|| self.spliced(matter.craft, None));
                    asked.extend(steps.map(|steps| Intent::Replan { steps, hand_over: false }));
                    stays = false;
                }
            });
        });
        stays
    }

    fn controls(&mut self, ui: &mut Ui, matter: Matter, foreseen: Option<&Foreseen>) {
        for (axis, (name, [aim, _])) in AXES.into_iter().enumerate() {
            let mut value = self.delta_v()[axis];
            let (typed, by) =
                nudged(ui, name, icons::colour(aim), |ui| fields::quantity(ui, &mut value, &fields::METRES_A_SECOND));
            if typed || by != 0.0 {
                self.set(axis, value + by * self.nudge);
            }
        }
        let (simulation, time) = (matter.simulation, foreseen.map(|burn| burn.orbit.epoch));
        let shown = time.map_or_else(
            || self.step.at.write(simulation.step_context()),
            |time| words::span(time.seconds_since(simulation.now())),
        );
        let (typed, by) = nudged(ui, "In", DIM, |ui| fields::moment(ui, &shown, simulation));
        if let Some(time) = typed.or(time.filter(|_| by != 0.0).map(|time| time.plus_seconds(by * self.nudge))) {
            self.move_to(time, matter);
        }
        ui.horizontal(|ui| {
            let period = foreseen.and_then(|burn| Some((burn.orbit.epoch, burn.orbit.period()?)));
            for (icon, hint, turns) in [(Icon::Left, "An orbit earlier", -1.0), (Icon::Right, "An orbit later", 1.0)] {
                let time = period
                    .map(|(time, period)| time.plus_seconds(turns * period))
                    .filter(|time| *time > self.earliest(matter));
                if let (true, Some(time)) = (Button::icon(icon, hint).enabled(time.is_some()).show(ui), time) {
                    self.move_to(time, matter);
                }
                if icon == Icon::Left {
                    ui.label(text("Orbit", 12.0, DIM));
                }
            }
            ui.label(text("  ±", 12.0, DIM))
                .on_hover_text("What + and − and the wheel on a handle are worth, in m/s or seconds");
            widgets::segments(ui, &mut self.nudge, &NUDGES);
        });
    }
}

/// A row with − and + before its field. Returns what the field does, and −1, 0 or 1.
fn nudged<R>(ui: &mut Ui, name: &str, colour: Color32, field: impl FnOnce(&mut Ui) -> R) -> (R, f64) {
    let row = ui.horizontal_top(|ui| {
        let (label, _) = ui.allocate_exact_size(vec2(62.0, HEIGHT), Sense::hover());
        ui.painter().text(label.left_center(), Align2::LEFT_CENTER, name, theme::font(12.0), colour);
        let [less, more] = [Icon::Minus, Icon::Plus].map(|icon| i8::from(Button::icon(icon, "").show(ui)));
        (field(ui), f64::from(more - less))
    });
    row.inner
}

/// What the step at this place in the plan costs, and where it leads.
pub(super) fn outcome(ui: &mut Ui, matter: Matter, index: usize, foreseen: Option<&Foreseen>) {
    let (Some(route), Some(burn)) = (matter.route(), foreseen) else {
        let why = if matter.routes.is_rehearsing() {
            "Working it out…"
        } else {
            "The craft's path does not get as far as this step."
        };
        return widgets::note(ui, why, AMBER);
    };
    let system = matter.simulation.system();
    let length = words::span(burn.ends.seconds_since(burn.ignition));
    theme::reading(ui, "Delta-v", format!("{} in {length}", words::speed(burn.delta_v)), INK);
    if let Some((coast, conic)) = route.coasts_after(index).find_map(|coast| Some((coast, coast.conic()?))) {
        let body = system.body(coast.center);
        let height = |radius: f64| words::distance(radius - body.shape.equatorial_radius());
        let apsides = format!("{} × {}", height(conic.periapsis()), conic.apoapsis().map_or("unbound".into(), height));
        let falls = matches!(coast.end, Some(PatchEnd::Impact | PatchEnd::AtmosphereEntry));
        theme::reading(ui, "Orbit", apsides, if falls { AMBER } else { SKY });
        theme::reading(
            ui,
            "Inclination",
            format!("{:.2}°", conic.inclination(body.spin.at(conic.epoch).north_pole()).to_degrees()),
            INK,
        );
    }
    if let Some((name, value, met)) = target::prospect(matter, Some(index)) {
        theme::reading(ui, &name, value, if met { GREEN } else { INK });
    }
    if let Some(failure) = &burn.failure {
        widgets::note(ui, words::capitalised(failure), RED);
    }
}
