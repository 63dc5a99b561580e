//! What is laid over the view for a while: the menu, the keys, the launch prompt, a loss, a notice.

use super::theme::{self, AMBER, BODY, DIM, INK, RED, SKY, caption, text};
use super::widgets::{Button, card};
use super::{tabs, words};
use crate::intent::Intent;
use crate::screen::Card;
use crate::session::{Opening, REWIND_SECONDS, quick_save};
use bevy_egui::egui::{Align2, Color32, Context, Grid, Order, ScrollArea, Ui, Vec2, vec2};
use worldline_sim::report::mission_time;
use worldline_sim::{Craft, Simulation, Status, Universe, What};

const FLYING: [(&str, &str); 10] = [
    ("Space", "Fire the next stage"),
    ("Shift, Ctrl", "Throttle up, down"),
    ("Z, X", "Full throttle, cut off"),
    ("W, S", "Pitch down, up"),
    ("A, D", "Yaw left, right"),
    ("Q, E", "Roll left, right"),
    ("T", "Attitude hold on or off"),
    ("1 to 7", "Hold attitude, prograde, …"),
    ("O", "Surface or orbital speed"),
    ("Enter", "Let the plan fly, or take over"),
];
const WATCHING: [(&str, &str); 10] = [
    ("Period, comma", "Warp faster, slower; / stops it"),
    ("N, J", "Warp to next event, to a date"),
    ("P", "Pause"),
    ("M", "Map"),
    ("Tab, Backspace", "Map: next body, back to craft"),
    ("[  ]", "Switch craft"),
    ("Drag, arrows", "Turn the camera"),
    ("Wheel, −  =", "Zoom"),
    ("F5, F9", "Quick save, quick load"),
    ("F2, Esc", "Hide the interface, menu"),
];
const TO_ORBIT: [&str; 6] = [
    "Press Space. At 60 m/s tap W until the pitch reads 84°.",
    "When the green mark has come to the middle of the ball, press 2 to follow it.",
    "At burn-out press Space, then 1. Pitch to 30° until the apoapsis reads 190 km.",
    "Then keep the pitch at 0°, or at 10° while the vertical speed is negative.",
    "Above 110 km press Space to drop the fairing.",
    "At 7,400 m/s ease the throttle with Ctrl. Press X when the periapsis passes 140 km.",
];

fn choice(ui: &mut Ui, label: &str, key: &str, lit: Option<Color32>) -> bool {
    Button::new(label).key(key).lit(lit).large().show(ui)
}

pub fn menu(context: &Context, universe: &Universe, kind: Card, asked: &mut Vec<Intent>) {
    let (anchor, inset) =
        if kind == Card::Welcome { (Align2::LEFT_CENTER, 110.0) } else { (Align2::CENTER_CENTER, 0.0) };
    card(context, "menu", anchor, vec2(inset, 0.0), 300.0, |ui| {
        ui.label(text("WORLDLINE", 32.0, INK).extra_letter_spacing(5.0));
        ui.label(text("Rockets, in the real solar system", BODY, DIM));
        ui.add_space(10.0);
        let mut offer = |ui: &mut Ui, label: &str, key: &str, lit, intent| {
            asked.extend(choice(ui, label, key, lit).then_some(intent))
        };
        if kind == Card::Menu {
            offer(ui, "Go on", "Esc", Some(SKY), Intent::ToggleMenu);
            offer(ui, "Start this flight again", "", None, Intent::Restart);
            offer(ui, "Quick save", "F5", None, Intent::QuickSave);
        }
        let by_hand = Opening::first_flight(true);
        offer(ui, "Fly to orbit by hand", "", (kind == Card::Welcome).then_some(AMBER), Intent::Open(by_hand.clone()));
        offer(ui, "Watch the plan fly it", "", None, Intent::Open(Opening::first_flight(false)));
        if let Some(save) = quick_save() {
            offer(ui, "Continue the quick save", "F9", None, Intent::Open(save));
        }
        ui.add_space(6.0);
        ui.label(caption("Other examples"));
        ScrollArea::vertical().max_height(200.0).show(ui, |ui| {
            for name in universe.examples().into_iter().filter(|name| *name != by_hand.name) {
                let label = words::capitalised(&name.replace('-', " "));
                offer(ui, &label, "", None, Intent::Open(Opening { name, hold: false }));
            }
        });
        ui.add_space(6.0);
        offer(ui, "Quit", "", None, Intent::Quit);
    });
}

pub fn help(context: &Context, asked: &mut Vec<Intent>) {
    card(context, "help", Align2::CENTER_CENTER, Vec2::ZERO, 600.0, |ui| {
        ui.label(text("Keys", 22.0, INK));
        Grid::new("keys").spacing(vec2(18.0, 6.0)).show(ui, |ui| {
            for pair in FLYING.iter().zip(&WATCHING) {
                for (keys, meaning) in [pair.0, pair.1] {
                    ui.label(text(*keys, BODY, AMBER));
                    ui.label(text(*meaning, BODY, INK));
                }
                ui.end_row();
            }
        });
        ui.separator();
        ui.label(caption("To orbit in the two-stage rocket"));
        for (number, step) in (1..).zip(TO_ORBIT) {
            ui.label(text(format!("{number}.  {step}"), BODY, INK));
        }
        ui.add_space(6.0);
        asked.extend(choice(ui, "Close", "H", None).then_some(Intent::ToggleHelp));
    });
}

pub fn launch(context: &Context, craft: &Craft, asked: &mut Vec<Intent>) {
    card(context, "launch", Align2::RIGHT_CENTER, vec2(theme::MARGIN, 0.0), 300.0, |ui| {
        ui.label(text("Ready to launch", 22.0, INK));
        ui.label(text("The clock waits for you.", BODY, DIM));
        ui.add_space(4.0);
        asked.extend(choice(ui, "Launch by hand", "Space", Some(AMBER)).then_some(Intent::Stage));
        if !craft.pilot.remaining().is_empty() {
            asked.extend(choice(ui, "Let the plan fly", "Enter", None).then_some(Intent::TogglePlan));
        }
        asked.extend(choice(ui, "Keys, and how to reach orbit", "H", None).then_some(Intent::ToggleHelp));
    });
}

pub fn loss(context: &Context, simulation: &Simulation, craft: &Craft, asked: &mut Vec<Intent>) {
    let own = || simulation.events().iter().rev().filter(|event| event.craft == craft.id);
    card(context, "loss", Align2::RIGHT_CENTER, vec2(60.0, 0.0), 340.0, |ui| {
        ui.label(text(format!("{} is lost", craft.name), 22.0, RED));
        if let Some(end) = own().find(|event| matches!(event.what, What::Destroyed { .. })) {
            ui.label(text(words::capitalised(&simulation.describe(end)), 14.0, INK));
            ui.separator();
            theme::reading(ui, "Time", mission_time(end.time.seconds_since(simulation.start())), INK);
            theme::reading(ui, "Speed over the ground", words::speed(end.surface_speed), INK);
            theme::reading(ui, "Delta-v unspent", words::speed(craft.vehicle.delta_v()), INK);
        }
        ui.add_space(6.0);
        let survivors = simulation.fleet().any(|other| other.status() != Status::Destroyed);
        let choices = [
            Some(("Start again".into(), "", Intent::Restart)),
            Some((format!("Go back to {REWIND_SECONDS} s before"), "", Intent::Rewind)),
            quick_save().map(|_| ("Load the quick save".into(), "F9", Intent::QuickLoad)),
            survivors.then(|| ("Watch another craft".into(), "]", Intent::SwitchCraft(1))),
        ];
        for (label, key, intent) in choices.into_iter().flatten() {
            let lit = (intent == Intent::Restart).then_some(AMBER);
            asked.extend(choice(ui, &label, key, lit).then_some(intent));
        }
    });
}

pub fn notice(context: &Context, words: &str) {
    let galley = context.fonts_mut(|fonts| fonts.layout(words.into(), theme::font(14.0), INK, 520.0));
    let area = theme::area("notice", Align2::CENTER_TOP, vec2(0.0, tabs::BOTTOM)).order(Order::Tooltip);
    area.interactable(false).show(context, |ui| theme::glass(ui, galley.size().x, 10, |ui| drop(ui.label(galley))));
}
