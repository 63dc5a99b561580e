//! What a pilot watches and works: speed, altitude, throttle, the navball, its hold modes, and the craft's switches.

use super::theme::{self, AMBER, DIM, INK, NIGHT, RED, SKY, SMALL, WELL, caption, font, text};
use super::widgets::{self, Button};
use super::{gauges, icons, navball, words};
use crate::bindings::HOLDS;
use crate::cue::Burn;
use crate::desk::Matter;
use crate::helm::Reference;
use crate::intent::Intent;
use bevy_egui::egui::{Align2, Context, Rect, Sense, Ui, vec2};
use worldline_flight::Situation;
use worldline_orbit::State;
use worldline_pilot::{Bearing, Hold};
use worldline_sim::{Craft, Gauges, Target};

const WIDTH: f32 = 276.0;
const BALL: f32 = 156.0;
/// Below this height over the ground, that is shown in place of the altitude.
const RADAR_RANGE: f64 = 3000.0;
const TARGET_HOLDS: [(Bearing, &str); 3] = [
    (Bearing::Toward, "Point at the target"),
    (Bearing::Away, "Point away from the target"),
    (Bearing::Port, "Hold the docking port square to the target's"),
];
const SWITCHES: [(&str, &str); 5] =
    [("rcs", "RCS"), ("gear", "Gear"), ("brakes", "Brakes"), ("panels", "Panels"), ("parachutes", "Chutes")];

pub fn show(
    context: &Context,
    matter: Matter,
    reference: Reference,
    cue: Option<&Burn>,
    strains: &Gauges,
    asked: &mut Vec<Intent>,
) {
    let Matter { simulation, craft, .. } = matter;
    let (situation, target) =
        (simulation.snapshot(craft).situation, matter.target.and_then(|target| simulation.bearing(craft, target)));
    theme::panel(context, "cockpit", Align2::LEFT_BOTTOM, WIDTH, |ui| {
        // Rows that come and go are at the top, so that the rest stays where it is.
        if craft.is_controllable() {
            switches(ui, craft, asked);
            other_holds(ui, matter, cue, asked);
        }
        gauges::show(ui, simulation, craft, strains);
        motion(ui, craft, &situation, reference, target, asked);
        ui.horizontal(|ui| {
            throttle(ui, craft.throttle_lever(), asked);
            let (rect, _) = ui.allocate_exact_size(vec2(BALL, BALL), Sense::hover());
            let marks = navball::marks(&situation, reference, target, cue.map(|burn| burn.direction));
            navball::paint(ui.painter(), rect.center(), BALL / 2.0, &situation, &marks);
            ui.add_space(4.0);
            ui.vertical(|ui| figures(ui, &situation));
        });
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let on = craft.is_controllable() && !craft.follows_plan() && craft.hold() != Hold::Off;
            Button::new("Hold").width(59.0).lit(on.then_some(SKY)).ask(ui, Intent::ToggleHold, asked);
            for (mode, name) in HOLDS {
                hold(ui, craft, reference.adapt(mode), name, Intent::Hold(mode), asked);
            }
        });
    });
}

fn motion(
    ui: &mut Ui,
    craft: &Craft,
    situation: &Situation,
    reference: Reference,
    target: Option<State>,
    asked: &mut Vec<Intent>,
) {
    let (name, speed) = match (reference, target) {
        (Reference::Surface, _) => ("Surface speed", situation.surface_velocity().norm()),
        (Reference::Target, Some(target)) => ("Target speed", target.velocity.norm()),
        _ => ("Orbital speed", situation.rigid.state.velocity.norm()),
    };
    let (altitude, body) = (situation.local.altitude, situation.body);
    let clearance = (altitude < body.terrain.highest() + RADAR_RANGE).then(|| {
        let down = situation.rigid.attitude.inverse() * -situation.local.up;
        (altitude - situation.ground().surface() - craft.vehicle.reach_along(down)).max(0.0)
    });
    let (level, height) = clearance
        .filter(|height| *height < RADAR_RANGE)
        .map_or(("Altitude", altitude), |height| ("Above ground", height));
    let figures = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::spread(ui, caption(name), caption(level));
        theme::spread(ui, text(words::speed(speed), 22.0, INK), text(words::distance(height), 22.0, INK));
    });
    let switch = ui.interact(figures.response.rect, ui.id().with("reference"), Sense::CLICK);
    asked.extend(
        switch
            .on_hover_text("Click for speed over the ground, in orbit or from the target")
            .clicked()
            .then_some(Intent::ToggleReference),
    );
}

fn throttle(ui: &mut Ui, lever: f64, asked: &mut Vec<Intent>) {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, BALL), Sense::CLICK | Sense::DRAG);
    let track = Rect::from_center_size(rect.center(), vec2(12.0, BALL - 34.0));
    let painter = ui.painter();
    painter.rect_filled(track, 3, WELL);
    painter.rect_filled(track.with_min_y(track.bottom() - track.height() * lever as f32), 3, AMBER);
    painter.text(rect.center_top(), Align2::CENTER_TOP, "THR", font(10.0), DIM);
    painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, format!("{:.0}%", 100.0 * lever), font(SMALL), INK);
    let grip = response.interact_pointer_pos().map(|at| ((track.bottom() - at.y) / track.height()).clamp(0.0, 1.0));
    asked.extend(grip.map(|share| Intent::Throttle(share.into())));
}

fn figures(ui: &mut Ui, situation: &Situation) {
    let ((heading, pitch), velocity) = (navball::heading_and_pitch(situation), situation.surface_velocity());
    ui.spacing_mut().item_spacing.y = 0.0;
    let figures = [
        ("Pitch", format!("{}°", words::number(pitch, 0))),
        ("Heading", format!("{heading:03.0}°")),
        ("Vertical", words::speed(velocity.dot(situation.local.up))),
        ("Across", words::speed(velocity.across(situation.local.up).norm())),
    ];
    for (name, value) in
        figures.into_iter().chain(situation.in_air().then(|| ("Mach", format!("{:.2}", situation.mach()))))
    {
        ui.label(caption(name));
        ui.label(text(value, 14.0, INK));
        ui.add_space(1.0);
    }
}

fn hold(ui: &mut Ui, craft: &Craft, mode: Hold, name: &str, intent: Intent, asked: &mut Vec<Intent>) {
    let held = mode == craft.hold() || matches!((mode, craft.hold()), (Hold::Along(_), Hold::Along(_)));
    let (lit, colour) = (held && craft.is_controllable() && !craft.follows_plan(), icons::hold_colour(mode));
    let response = widgets::face(ui, vec2(28.0, widgets::HEIGHT), lit.then_some(colour));
    icons::hold(ui.painter(), mode, response.rect.center(), 5.0, 1.4, if lit { NIGHT } else { colour });
    let key = widgets::key_for(ui.ctx(), &intent);
    let hint = if key.is_empty() { name.into() } else { format!("{name} ({key})") };
    asked.extend(response.on_hover_text(hint).clicked().then_some(intent));
}

/// Those that follow the next burn or the target.
fn other_holds(ui: &mut Ui, matter: Matter, cue: Option<&Burn>, asked: &mut Vec<Intent>) {
    let can_dock =
        matches!(matter.target, Some(Target::Craft(other)) if matter.simulation.docking(matter.craft, other).is_some());
    let bearings = TARGET_HOLDS
        .into_iter()
        .filter(|(bearing, _)| matter.target.is_some() && (*bearing != Bearing::Port || can_dock));
    let bearings = bearings.map(|(bearing, name)| (Hold::Target(bearing), name, Intent::Hold(Hold::Target(bearing))));
    let burn =
        cue.map(|burn| (Hold::Along(burn.direction), "Point along the next burn, to fly it by hand", Intent::HoldBurn));
    let holds: Vec<_> = burn.into_iter().chain(bearings).collect();
    if !holds.is_empty() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.add_sized(vec2(59.0, widgets::HEIGHT), bevy_egui::egui::Label::new(caption("Point")));
            holds.into_iter().for_each(|(mode, name, intent)| hold(ui, matter.craft, mode, name, intent, asked));
        });
    }
}

/// Only those that the craft has.
fn switches(ui: &mut Ui, craft: &Craft, asked: &mut Vec<Intent>) {
    let groups = craft.action_groups();
    let named = groups
        .iter()
        .filter(|group| **group != "abort")
        .map(|group| (*group, if group.len() == 1 { format!("Group {group}") } else { words::title(group) }));
    let classes = SWITCHES
        .into_iter()
        .filter(|(class, _)| craft.can_switch(class))
        .map(|(class, label)| (class, label.to_owned()));
    let all: Vec<_> = classes.chain(named).collect();
    if all.is_empty() && groups.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for (name, label) in all {
            Button::new(&label).lit(craft.is_switched(name).then_some(SKY)).ask(ui, Intent::Switch(name.into()), asked);
        }
        if groups.contains(&"abort") {
            // Its key is not named, since on the map that key has another use.
            asked.extend(Button::new("Abort").ink(RED).show(ui).then_some(Intent::Abort));
        }
    });
}
