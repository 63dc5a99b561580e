//! The stages that are left, with their propellant and delta-v, and what the next one will do.

use super::theme::{self, AMBER, BODY, DIM, GREEN, INK, RED, SMALL, caption, text};
use super::widgets::Button;
use super::words;
use crate::intent::Intent;
use bevy_egui::egui::{Align2, Context, Ui};
use worldline_craft::{MONOPROPELLANT, Part, StageSummary, Vehicle};
use worldline_sim::{Craft, Gauges, Simulation};

const WIDTH: f32 = 250.0;
/// Later stages than these are only counted in the total.
const MOST_LISTED: usize = 3;

pub fn show(context: &Context, simulation: &Simulation, craft: &Craft, gauges: &Gauges, asked: &mut Vec<Intent>) {
    let (vehicle, situation) = (&craft.vehicle, simulation.snapshot(craft).situation);
    let (summaries, full) =
        (vehicle.stage_summaries(0.0), Vehicle::new(vehicle.structure().clone()).stage_summaries(0.0));
    theme::panel(context, "stages", Align2::RIGHT_BOTTOM, WIDTH, |ui| {
        let total: f64 = summaries.iter().map(|summary| summary.delta_v).sum();
        theme::spread(ui, caption("Delta-v in vacuum"), text(words::speed(total), 16.0, INK));
        for summary in summaries.iter().take(MOST_LISTED).rev() {
            let (lit, left) = (summary.stage < vehicle.stages_fired(), propellant_left(&full, summary));
            let propellant = format!(
                "{} t, {}",
                words::number((summary.start_mass - summary.end_mass) / 1e3, 1),
                words::span(summary.burn_time)
            );
            let colour = if lit { AMBER } else { DIM };
            theme::spread(
                ui,
                text(format!("Stage {}   {propellant}", summary.stage + 1), 12.0, colour),
                text(words::speed(summary.delta_v), BODY, INK),
            );
            theme::gauge(ui, left, if left < 0.1 { RED } else { colour });
        }
        supplies(ui, vehicle, gauges);
        ui.separator();
        let mass = vehicle.mass().mass;
        let weight = situation.weight(mass);
        let thrust = vehicle.thrust(craft.controls.throttle, situation.air.pressure);
        theme::reading(ui, "Mass", words::mass(mass), INK);
        theme::reading(ui, "Thrust to weight", words::number(thrust / weight, 2), INK);
        if let Some(next) = vehicle.next_stage().filter(|_| craft.is_controllable()) {
            let due = !craft.follows_plan() && vehicle.stage_is_due(!situation.in_air());
            Button::new(&effect(vehicle, next)).wide().lit(due.then_some(GREEN)).ask(ui, Intent::Stage, asked);
        }
    });
}

/// Charge and the thrusters' propellant, if the craft has them.
fn supplies(ui: &mut Ui, vehicle: &Vehicle, gauges: &Gauges) {
    let jets =
        vehicle.structure().pools().iter().zip(vehicle.amounts()).filter(|(pool, _)| pool.resource == MONOPROPELLANT);
    let (held, room) = jets.fold((0.0, 0.0), |(held, room), (pool, amount)| (held + amount, room + pool.capacity));
    let lasts = (gauges.power < 0.0).then(|| words::rough_span(gauges.charge / -gauges.power));
    let charge = lasts.unwrap_or_else(|| format!("{:.0}%", 100.0 * gauges.charge / gauges.capacity));
    let supplies = [
        ("Charge", charge, gauges.charge / gauges.capacity),
        ("RCS", format!("{} kg", words::number(held, 0)), held / room),
    ];
    let supplies: Vec<_> = supplies.into_iter().filter(|(.., share)| share.is_finite()).collect();
    if !supplies.is_empty() {
        ui.columns(supplies.len(), |columns| {
            for (ui, (name, value, share)) in columns.iter_mut().zip(supplies) {
                theme::spread(ui, text(name, 12.0, DIM), text(value, SMALL, INK));
                theme::gauge(ui, share, if share < 0.1 { RED } else { theme::SKY });
            }
        });
    }
}

/// What the stage has left to burn, as a share of what it would have with its tanks as they were loaded.
fn propellant_left(full: &[StageSummary], summary: &StageSummary) -> f64 {
    let burnt = |summary: &StageSummary| summary.start_mass - summary.end_mass;
    full.iter().find(|full| full.stage == summary.stage).map_or(1.0, |full| burnt(summary) / burnt(full))
}

fn effect(vehicle: &Vehicle, stage: usize) -> String {
    let parts = || vehicle.structure().parts().iter().filter(move |part| part.stage == Some(stage));
    let released = parts().filter(|part| part.decoupler.is_some()).collect::<Vec<&Part>>();
    let effect = match (parts().any(|part| part.engine.is_some()), &released[..]) {
        (true, []) => "light engines",
        (true, _) => "separate and light",
        (false, []) if parts().any(|part| part.parachute().is_some()) => "arm the parachutes",
        (false, []) => "deploy",
        (false, parts) if parts.iter().all(|part| part.is_fairing()) => "drop the fairing",
        (false, _) => "separate",
    };
    format!("Stage {}: {effect}", stage + 1)
}
