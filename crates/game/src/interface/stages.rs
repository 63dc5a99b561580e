//! The stages that are left, with their propellant and delta-v, and what the next one will do.

use super::theme::{self, AMBER, BODY, DIM, GREEN, INK, RED, SMALL, caption, text};
use super::widgets::Button;
use super::words;
use crate::intent::Intent;
use bevy_egui::egui::{Align2, Context};
use worldline_craft::{Part, StageSummary, Vehicle};
use worldline_sim::{Craft, Simulation};

const WIDTH: f32 = 230.0;
/// Later stages than these are only counted in the total.
const MOST_LISTED: usize = 4;

pub fn show(context: &Context, simulation: &Simulation, craft: &Craft, asked: &mut Vec<Intent>) {
    let (vehicle, situation) = (&craft.vehicle, simulation.snapshot(craft).situation);
    let summaries = vehicle.stage_summaries(0.0);
    theme::panel(context, "stages", Align2::RIGHT_BOTTOM, WIDTH, |ui| {
        let total: f64 = summaries.iter().map(|summary| summary.delta_v).sum();
        theme::spread(ui, caption("Delta-v in vacuum"), text(words::speed(total), 16.0, INK));
        for summary in summaries.iter().take(MOST_LISTED).rev() {
            let (lit, left) = (summary.stage < vehicle.stages_fired(), propellant_left(vehicle, summary));
            let name = text(format!("Stage {}", summary.stage + 1), BODY, if lit { AMBER } else { INK });
            ui.add_space(2.0);
            theme::spread(ui, name, text(words::speed(summary.delta_v), BODY, INK));
            theme::gauge(
                ui,
                left,
                if left < 0.1 {
                    RED
                } else if lit {
                    AMBER
                } else {
                    DIM
                },
            );
            let propellant = format!("{} t", words::number((summary.start_mass - summary.end_mass) / 1e3, 1));
            theme::spread(ui, text(propellant, SMALL, DIM), text(words::span(summary.burn_time), SMALL, DIM));
        }
        ui.separator();
        let mass = vehicle.mass().mass;
        let weight = situation.weight(mass);
        let thrust = vehicle.thrust(craft.controls.throttle, situation.air.pressure);
        theme::reading(ui, "Mass", format!("{} t", words::number(mass / 1e3, 1)), INK);
        theme::reading(ui, "Thrust to weight", words::number(thrust / weight, 2), INK);
        if let Some(next) = vehicle.next_stage().filter(|_| craft.is_controllable()) {
            let due = !craft.follows_plan() && vehicle.stage_is_due(!situation.in_air());
            Button::new(&effect(vehicle, next)).wide().lit(due.then_some(GREEN)).ask(ui, Intent::Stage, asked);
        }
    });
}

/// What the stage has left to burn, as a share of what it would have with its tanks as they were loaded.
fn propellant_left(vehicle: &Vehicle, summary: &StageSummary) -> f64 {
    let full = Vehicle::new(vehicle.structure().clone()).stage_summaries(0.0);
    let burnt = |summary: &StageSummary| summary.start_mass - summary.end_mass;
    full.iter().find(|full| full.stage == summary.stage).map_or(1.0, |full| burnt(summary) / burnt(full))
}

fn effect(vehicle: &Vehicle, stage: usize) -> String {
    let parts = || vehicle.structure().parts().iter().filter(move |part| part.stage == Some(stage));
    let released = parts().filter(|part| part.decoupler.is_some()).collect::<Vec<&Part>>();
    let effect = match (parts().any(|part| part.engine.is_some()), &released[..]) {
        (true, []) => "light engines",
        (true, _) => "separate and light",
        (false, parts) if parts.iter().all(|part| part.is_fairing()) => "drop the fairing",
        (false, _) => "separate",
    };
    format!("Stage {}: {effect}", stage + 1)
}
