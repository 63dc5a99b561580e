//! A right click on a part of the craft: what the part holds, and what can be done with it.

use super::theme::{self, AMBER, DIM, INK, SKY, line};
use super::widgets::{self, Button};
use super::{outline, words};
use crate::eye::Eye;
use crate::intent::Intent;
use crate::map::{self, sight::Sight};
use crate::screen::{Screen, View};
use crate::session::Session;
use bevy::prelude::*;
use bevy_egui::egui::{self, Area, Id, LayerId, Pos2, Ui, vec2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use worldline_craft::{Condition, Device, Operation, Part, Shape};
use worldline_orbit::{BodyId, Hull, Vector};
use worldline_sim::{Craft, CraftId, Order, Status};

const WIDTH: f32 = 240.0;
/// How finely a line of sight is tried against a part's shape.
const PROBES: u32 = 200;

struct Menu {
    craft: CraftId,
    /// The part's number, which it keeps when the craft comes apart.
    part: u32,
    at: Pos2,
    /// How much of a tank one click moves.
    share: f64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw);
}

/// How far along a line of sight it meets the part, in the craft's axes.
fn reach(part: &Part, eye: Vector<Hull>, along: Vector<Hull>) -> Option<f64> {
    let corners = part.corners();
    let middle = corners.iter().copied().sum::<Vector<Hull>>() / corners.len() as f64;
    let radius = corners.iter().map(|corner| (*corner - middle).norm()).fold(0.0, f64::max);
    let (nearest, miss) = ((middle - eye).dot(along), (middle - eye).across(along).norm());
    if let Shape::Fin { .. } = part.shape {
        return (miss < 0.6 * radius).then_some(nearest);
    }
    let mut probes = (0..=PROBES).map(|probe| nearest + radius * (2.0 * f64::from(probe) / f64::from(PROBES) - 1.0));
    let inside = |reach: &f64| part.shape.encloses(part.turn.inverse() * (eye + along * *reach - part.position));
    (miss < radius).then(|| probes.find(inside)).flatten()
}

fn draw(
    mut contexts: EguiContexts,
    (session, screen, eye): (Res<Session>, Res<Screen>, Res<Eye>),
    mut menu: Local<Option<Menu>>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    let (context, simulation) = (&*contexts.ctx_mut()?, &session.simulation);
    let craft = session.craft().filter(|craft| screen.view == View::Flight && screen.has_panels() && !craft.is_gone());
    let click = map::pointer(context).filter(|_| context.input(|input| input.pointer.any_click()));
    let Some(craft) = craft.filter(|craft| click.is_some() || menu.as_ref().is_some_and(|menu| menu.craft == craft.id))
    else {
        *menu = None;
        return Ok(());
    };
    let (system, now, structure) = (simulation.system(), simulation.now(), craft.vehicle.structure());
    let sight = Sight::new(context.layer_painter(LayerId::background()), context.viewport_rect(), &eye, system, now);
    let origin = eye.offset(system, now, craft.center(), session.locate(craft, Vector::ZERO));
    let attitude = session.situation(craft).rigid.attitude;
    if let Some(at) = click {
        let (from, along) = (attitude.inverse() * -origin, attitude.inverse() * sight.ray(at));
        let hits = structure.parts().iter().filter_map(|part| Some((reach(part, from, along)?, part.number)));
        let hit = hits
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|_| context.input(|input| input.pointer.secondary_clicked()));
        *menu = hit.map(|(_, part)| Menu { craft: craft.id, part, at, share: 1.0 });
    }
    let mut operations = Vec::new();
    menu.take_if(|menu| {
        let Some(index) = structure.index_of(menu.part) else { return true };
        let corners = structure.corners()[index]
            .iter()
            .filter_map(|corner| sight.place(origin + attitude * *corner, Some(craft.center())));
        sight
            .painter
            .add(egui::Shape::closed_line(outline::around(corners.map(|(at, _)| at).collect()), line(1.5, AMBER)));
        let area = Area::new(Id::new("part"))
            .order(egui::Order::Foreground)
            .fixed_pos(menu.at + vec2(40.0, -20.0))
            .fade_in(false);
        let mut closed = false;
        area.show(context, |ui| {
            theme::glass(ui, WIDTH, 10, |ui| {
                closed = widgets::title_bar(ui, &words::title(&structure.parts()[index].id));
                contents(ui, craft, index);
                ui.add_enabled_ui(craft.is_controllable(), |ui| {
                    actions(ui, craft, index, &mut operations);
                    transfers(ui, craft, index, &mut menu.share, &mut operations);
                });
            })
        });
        closed
    });
    intents.write_batch(operations.into_iter().map(|operation| Intent::OrderFor(craft.id, Order::Operate(operation))));
    Ok(())
}

/// Each resource of the part, with what it holds and what it could. Tanks that are joined drain evenly.
fn held(craft: &Craft, index: usize) -> impl Iterator<Item = (&str, f64, f64)> {
    let pools = craft.vehicle.structure().pools().iter().zip(craft.vehicle.amounts());
    pools.filter_map(move |(pool, amount)| {
        let (_, capacity) = pool.tanks.iter().find(|(tank, _)| *tank == index)?;
        Some((pool.resource.as_str(), amount * capacity / pool.capacity, *capacity))
    })
}

fn contents(ui: &mut Ui, craft: &Craft, index: usize) {
    let (part, condition) = (&craft.vehicle.structure().parts()[index], craft.vehicle.condition_of(index));
    let stage = part.stage.map(|stage| format!(", in stage {}", stage + 1)).unwrap_or_default();
    widgets::note(ui, words::title(&part.kind) + &stage, DIM);
    theme::reading(
        ui,
        "Skin",
        format!("{:.0} K of {:.0} K", Condition::COLD + condition.warmth, part.limits.temperature),
        INK,
    );
    for (resource, amount, capacity) in held(craft, index) {
        theme::reading(ui, &words::title(resource), format!("{} kg", words::number(amount, 0)), INK);
        theme::gauge(ui, amount / capacity, AMBER);
    }
    if let Some(cabin) = craft.vehicle.cabin(index) {
        theme::reading(ui, "Crew, samples", format!("{}, {}", cabin.crew, cabin.samples.len()), INK);
    }
}

fn actions(ui: &mut Ui, craft: &Craft, index: usize, operations: &mut Vec<Operation>) {
    let (part, condition) = (&craft.vehicle.structure().parts()[index], craft.vehicle.condition_of(index));
    let mut offer = |label: &str, operation| operations.extend(Button::new(label).wide().show(ui).then_some(operation));
    let on = craft.is_switched(&part.id);
    let switch = match part.device {
        _ if !part.is_switchable() || condition.lost => None,
        _ if part.decoupler.is_some() => (!on).then_some("Release"),
        _ if let Some(engine) = &part.engine => {
            if on {
                (!engine.solid).then_some("Shut down")
            } else {
                Some("Light")
            }
        }
        Some(Device::Parachute(_)) if on => Some(if condition.travel > 0.0 { "Cut away" } else { "Disarm" }),
        Some(Device::Thruster(_)) => Some(if on { "Switch off" } else { "Switch on" }),
        _ => Some(if on { "Stow" } else { "Deploy" }),
    };
    if let Some(label) = switch {
        offer(label, Operation::switch(&part.id, !on));
    }
    if part.command || matches!(part.device, Some(Device::Port(_))) {
        for guest in craft.docked_guests() {
            offer(&format!("Undock from {}", guest.name), Operation::Undock { craft: Some(guest.name.clone()) });
        }
    }
    for (label, operation) in on_the_ground(craft).filter(|_| part.command || part.has_cabin()) {
        offer(label, operation);
    }
}

/// What a craft that has landed can do.
pub fn on_the_ground(craft: &Craft) -> impl Iterator<Item = (&'static str, Operation)> {
    let landed = craft.status() == Status::Resting && !craft.is_clamped();
    let has_hands = craft.vehicle.crew() > 0
        || craft.vehicle.structure().parts().iter().any(|part| part.device == Some(Device::Sampler));
    let offers = [
        (has_hands, "Take a sample", Operation::Sample),
        (craft.center() == BodyId::EARTH, "Recover", Operation::Recover),
    ];
    offers.into_iter().filter(move |(can, ..)| landed && *can).map(|(_, label, operation)| (label, operation))
}

/// Between the craft that the part belongs to and each other that is docked.
fn transfers(ui: &mut Ui, craft: &Craft, index: usize, share: &mut f64, operations: &mut Vec<Operation>) {
    let structure = craft.vehicle.structure();
    let names: Vec<&String> = craft.docked_guests().map(|guest| &guest.name).chain([&craft.name]).collect();
    let Some(own) = names.iter().find(|name| craft.module_called(name) == Some(structure.module_of(index))) else {
        return;
    };
    let part = &structure.parts()[index];
    let heads = [("crew", part.seats > 0), ("samples", part.has_cabin())]
        .into_iter()
        .filter(|(_, has)| *has)
        .map(|(what, _)| (what, 1.0));
    let movable: Vec<_> =
        held(craft, index).map(|(resource, _, capacity)| (resource, capacity * *share)).chain(heads).collect();
    for other in names.iter().filter(|other| *other != own && !movable.is_empty()) {
        ui.separator();
        widgets::note(ui, format!("Move between {own} and {other}"), SKY);
        for &(what, amount) in &movable {
            ui.horizontal(|ui| {
                for (label, from, to) in [("Give", own, other), ("Take", other, own)] {
                    let moved = || Operation::Transfer {
                        what: what.into(),
                        amount: Some(amount),
                        from: (*from).clone(),
                        to: (*to).clone(),
                    };
                    operations
                        .extend(Button::new(&format!("{label} {what}")).width(0.5 * WIDTH - 3.0).show(ui).then(moved));
                }
            });
        }
    }
    if names.len() > 1 && held(craft, index).next().is_some() {
        widgets::segments(ui, share, &[(0.01, "1%"), (0.1, "10%"), (1.0, "A tankful")]);
    }
}
