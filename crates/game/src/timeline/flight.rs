//! The selected flight: what the dry run makes of it, its margins and its plan.

use super::plan::{self, Plan};
use super::{Act, Timeline, board, launch};
use crate::intent::Intent;
use crate::interface::theme::{self, AMBER, DIM, INK, RED, caption, text};
use crate::interface::widgets::{self, Button};
use crate::interface::words;
use crate::screen::View;
use bevy_egui::egui::{Label, Ui};
use worldline_orbit::Instant;
use worldline_pilot::Standing;
use worldline_sim::report::mission_time;
use worldline_sim::{CraftId, DryRun, Margins, Order, Simulation, Start};

/// In seconds: how far before a launch or a step its button rewinds to.
const BEFORE: f64 = 10.0;

pub fn show(
    ui: &mut Ui,
    timeline: &mut Timeline,
    simulation: &Simulation,
    acts: &mut Vec<Act>,
    asked: &mut Vec<Intent>,
) {
    let Some(id) = timeline.selected else { return };
    let (pilot, launch) = (simulation.pilot(id), simulation.launch(id));
    let done = pilot.map_or(0, |pilot| pilot.plan().len() - pilot.remaining().len());
    let plan = Plan { steps: simulation.steps_to_come(id), done, departure: simulation.departure(id) };
    if timeline.editor.is_some() {
        return acts.extend(plan.edit(ui, simulation, &mut timeline.editor).map(|steps| Act::Replan(id, steps)));
    }
    let (seen, run) = (timeline.outlook.seen(), timeline.outlook.run());
    let lane = seen.and_then(|seen| seen.lanes.iter().find(|lane| lane.id == id));
    let time = |instant: Instant| mission_time(instant.seconds_since(simulation.start()));
    ui.add(Label::new(text(lane.map_or(simulation.name(id), |lane| &lane.name), 16.0, INK)).truncate());

    if let Some(launch) = launch {
        let place = match &launch.start {
            Start::Site(name) => simulation.system().sites().get(name).map_or(name.clone(), |site| site.title.clone()),
            Start::Ground { body, .. } => format!("the ground of {}", simulation.system().body(*body).title),
            Start::Orbit { body, .. } => format!("an orbit of {}", simulation.system().body(*body).title),
        };
        widgets::note(ui, format!("{}, from {place}\n{}", launch.design.title, words::date(launch.date)), DIM);
    }
    ui.horizontal(|ui| {
        let width = widgets::share_of_row(ui, 2);
        if let Some(launch) = launch {
            if Button::new("Change the launch").width(width).show(ui) {
                timeline.launch = Some(launch::Form::of(id, launch));
            }
            return acts
                .extend(Button::new("Call it off").width(width).show(ui).then_some(Act::Order(id, Order::Remove)));
        }
        let present = simulation.craft(id).or(simulation.host_of(id).map(|(host, _)| host));
        if Button::new("Go to it").width(width).enabled(present.is_some()).show(ui) {
            asked.extend(present.into_iter().flat_map(|craft| [Intent::Select(craft.id), Intent::Show(View::Flight)]));
        }
        let began = lane.and_then(|lane| lane.begins()).filter(|began| *began < simulation.now());
        let back = Button::new("Rewind to its start").width(width).enabled(began.is_some()).show(ui);
        acts.extend(began.filter(|_| back).map(|began| Act::GoTo(began.plus_seconds(-BEFORE))));
    });

    ui.label(caption("Plan"));
    for (index, step) in pilot.iter().flat_map(|pilot| &pilot.plan()[..done]).enumerate() {
        let standing = pilot.map(|pilot| pilot.standing(index));
        let line = widgets::item(ui, &plan::title(index, step), &outcome(standing, time), "", false);
        // It began when the one before it ended.
        let before = index.checked_sub(1).zip(pilot).map(|(before, pilot)| pilot.standing(before));
        let began = match before {
            Some(Standing::Done(end) | Standing::Failed(end)) => Some(end),
            _ => lane.and_then(|lane| lane.begins()),
        };
        let rewind =
            line.on_hover_text("This step is over. Click to rewind to before it, and change it there.").clicked();
        acts.extend(began.filter(|_| rewind).map(|began| Act::GoTo(began.plus_seconds(-1.0))));
    }
    if launch.is_some() || pilot.is_some() && simulation.craft(id).is_none_or(|craft| craft.is_controllable()) {
        let foreseen = |index| outcome(run.and_then(|run| Some(run.flown.pilot(id)?.standing(index))), time);
        acts.extend(plan.list(ui, simulation, &mut timeline.editor, foreseen).map(|steps| Act::Replan(id, steps)));
    }
    if simulation.craft(id).is_some_and(|craft| !craft.follows_plan()) && !plan.steps.is_empty() {
        widgets::note(ui, "You have the controls, so these steps wait.", AMBER);
        acts.extend(Button::new("Let it fly").wide().show(ui).then_some(Act::Order(id, Order::HandBack)));
    }

    ui.add_space(4.0);
    ui.label(caption("Dry run"));
    match run.and_then(|run| Some((run, run.flight(id)?))) {
        Some((run, margins)) => verdict(ui, run, id, margins),
        None => widgets::note(ui, "Flying ahead on a copy…", DIM),
    }
}

fn outcome(standing: Option<Standing>, time: impl Fn(Instant) -> String) -> String {
    match standing {
        Some(Standing::Done(end)) => format!("ends {}", time(end)),
        Some(Standing::Failed(end)) => format!("fails {}", time(end)),
        Some(Standing::Dropped) => "never flown".into(),
        Some(Standing::Held) => "held".into(),
        _ => String::new(),
    }
}

fn verdict(ui: &mut Ui, run: &DryRun, id: CraftId, margins: &Margins) {
    ui.add(Label::new(text(words::capitalised(&margins.to_string()), 12.0, board::colour(margins.verdict))).wrap());
    for conflict in run.conflicts.iter().filter(|conflict| conflict.id == id) {
        widgets::note(ui, format!("{}: {}", mission_time(conflict.t_s), conflict.cause), AMBER);
    }
    let orbit = margins.periapsis_altitude_km.map(|low| match margins.apoapsis_altitude_km {
        Some(high) => format!("{} × {} km", words::number(low, 0), words::number(high, 0)),
        None => "escaping".into(),
    });
    let about =
        margins.center.as_deref().map(|center| format!("Ends about {}", words::title(center))).unwrap_or_default();
    for (name, value) in [
        (about.as_str(), orbit),
        ("Delta-v used", Some(words::speed(margins.delta_v_used_m_s))),
        ("Delta-v left", margins.delta_v_left_m_s.map(words::speed)),
        ("Max-Q", margins.max_q_kpa.map(|kpa| format!("{kpa:.1} kPa"))),
        ("Hardest landing", margins.hardest_landing_m_s.map(words::speed)),
    ] {
        value.into_iter().for_each(|value| theme::reading(ui, name, value, INK));
    }
    for (name, share) in [("Heat to come", margins.heat_share), ("Load to come", margins.load_share)] {
        if share > 0.0 {
            theme::reading(
                ui,
                name,
                format!("{:.0}% of its limit", 100.0 * share),
                if share > 0.9 { RED } else { INK },
            );
        }
    }
}
