//! Alarms that the player sets, and alerts from craft that are not being watched. A click on either goes to its craft.

use crate::clock::Clock;
use crate::frame::Phase;
use crate::intent::{Input, Intent};
use crate::interface::icons::Icon;
use crate::interface::theme::{AMBER, DIM, RED};
use crate::interface::widgets::{self, Button, HEIGHT};
use crate::interface::{fields, words};
use crate::screen::Screen;
use crate::session::{Opened, Session};
use bevy::prelude::*;
use bevy_egui::egui::{Ui, vec2};
use worldline_orbit::Instant;
use worldline_sim::{CraftId, Event, What};

/// Older alerts than these are dropped; the log still has them.
const MOST_ALERTS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Alarm {
    pub time: Instant,
    pub craft: Option<CraftId>,
    pub words: String,
}

#[derive(Resource, Default)]
pub struct Alarms {
    /// In order of time.
    set: Vec<Alarm>,
    /// What has rung or happened, and has not been answered.
    alerts: Vec<Alarm>,
    /// How many events have been looked at.
    seen: Option<usize>,
}

#[derive(Default)]
pub struct Form {
    when: String,
    words: String,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Alarms>();
    app.add_systems(Update, (obey.in_set(Input::Obey).after(crate::clock::obey), ring.in_set(Phase::Interface)));
}

fn obey(
    mut intents: MessageReader<Intent>,
    session: Res<Session>,
    mut alarms: ResMut<Alarms>,
    mut clock: ResMut<Clock>,
) {
    for intent in intents.read() {
        match intent {
            Intent::Alarm(alarm) => {
                alarms.set.push(alarm.clone());
                alarms.set.sort_by_key(|alarm| alarm.time);
            }
            Intent::Open(_) => alarms.set.clear(),
            _ => {}
        }
    }
    clock.alarm = alarms.set.first().map(|alarm| alarm.time.max(session.simulation.now()));
}

fn ring(
    mut opened: MessageReader<Opened>,
    session: Res<Session>,
    mut alarms: ResMut<Alarms>,
    mut clock: ResMut<Clock>,
    mut screen: ResMut<Screen>,
) {
    let (simulation, Alarms { set, alerts, seen }) = (&session.simulation, &mut *alarms);
    if opened.read().count() > 0 {
        (*seen, *alerts) = default();
    }
    let fresh = seen.replace(simulation.events().len()).and_then(|seen| simulation.events().get(seen..));
    let is_bad =
        |event: &&Event| matches!(event.what, What::Refused { .. } | What::PartLost { .. } | What::BatteryFlat);
    if let Some(event) = fresh.into_iter().flatten().filter(|event| Some(event.craft) == session.active).rfind(is_bad) {
        screen.notify(words::capitalised(&simulation.describe(event)));
    }
    let unwatched = fresh
        .into_iter()
        .flatten()
        .filter(|event| Some(event.craft) != session.active && crate::clock::matters(simulation, event));
    alerts.extend(unwatched.map(|event| Alarm {
        time: event.time,
        craft: Some(event.craft),
        words: simulation.describe(event),
    }));
    for alarm in set.extract_if(.., |alarm| alarm.time <= simulation.now()) {
        clock.stop_warp();
        alerts.push(alarm);
    }
    alerts.drain(..alerts.len().saturating_sub(MOST_ALERTS));
}

impl Alarm {
    /// A row with a button at its end. Returns whether the row was clicked, and whether the button was.
    fn show(&self, ui: &mut Ui, session: &Session, figure: &str, button: Button) -> [bool; 2] {
        let name = self.craft.and_then(|id| session.simulation.craft(id)).map_or("Alarm", |craft| &craft.name);
        let row = ui.horizontal(|ui| {
            let size = vec2(ui.available_width() - HEIGHT - 6.0, HEIGHT);
            let item =
                ui.allocate_ui(size, |ui| widgets::item(ui, name, figure, &words::capitalised(&self.words), true));
            [item.inner.on_hover_text(&self.words).clicked(), button.show(ui)]
        });
        row.inner
    }

    fn go_there(&self, session: &Session) -> Option<Intent> {
        self.craft.filter(|id| session.simulation.craft(*id).is_some()).map(Intent::Select)
    }
}

impl Alarms {
    pub fn count(&self) -> usize {
        self.set.len()
    }

    pub fn show_alerts(&mut self, ui: &mut Ui, session: &Session, asked: &mut Vec<Intent>) {
        self.alerts.retain(|alert| {
            let elsewhere = alert.go_there(session).filter(|_| alert.craft != session.active);
            let figure = if elsewhere.is_some() { "Go to it" } else { "" };
            let [answered, dismissed] =
                alert.show(ui, session, figure, Button::icon(Icon::Close, "Dismiss").lit(AMBER));
            asked.extend(elsewhere.filter(|_| answered));
            !answered && !dismissed
        });
    }
}

impl Form {
    /// Returns whether the list stays open.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, alarms: &mut Alarms, asked: &mut Vec<Intent>) -> bool {
        let simulation = &session.simulation;
        widgets::list(ui, "alarms", 200.0, |ui| {
            alarms.set.retain(|alarm| {
                let wait = format!("in {}", words::span(alarm.time.seconds_since(simulation.now())));
                let [clicked, deleted] = alarm.show(ui, session, &wait, Button::icon(Icon::Bin, "Delete"));
                asked.extend(alarm.go_there(session).filter(|_| clicked));
                !deleted
            });
        });
        let time = fields::read_moment(&self.when, simulation);
        ui.horizontal(|ui| {
            ui.allocate_ui(vec2(230.0, HEIGHT), |ui| fields::live(ui, &mut self.when, fields::MOMENTS));
            ui.allocate_ui(vec2(250.0, HEIGHT), |ui| fields::live(ui, &mut self.words, "What for"));
            if let (true, Ok(time)) =
                (Button::new("Set an alarm").wide().lit(AMBER).enabled(time.is_ok()).show(ui), &time)
            {
                let Self { words, .. } = std::mem::take(self);
                let words = if words.trim().is_empty() { "Alarm".into() } else { words };
                asked.push(Intent::Alarm(Alarm { time: *time, craft: session.active, words }));
            }
        });
        match time {
            Err(cause) if !self.when.trim().is_empty() => widgets::note(ui, cause, RED),
            _ => widgets::note(ui, "An alarm stops the warp. A click on a path in the map can set one too.", DIM),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::clock::Clock;
    use crate::harness::Harness;
    use crate::session::Session;
    use bevy::prelude::KeyCode::*;

    #[test]
    fn an_alarm_stops_the_warp_and_leads_back_to_its_craft() {
        let mut game = Harness::open(&["two-planets", "--at", "1h"]);
        game.click("Alarms");
        game.click("45 min or T+3 d");
        game.write("T+2 d");
        game.click("What for");
        game.write("look at the weather");
        game.click("Set an alarm");
        game.press(BracketRight);
        game.taps(&[Period; 11]);
        game.wait_for("Look at the weather");
        assert_eq!(game.get::<Clock>().rate(), 1.0);
        let late = game.simulation().now().seconds_since(game.simulation().start()) - 2.0 * 86_400.0;
        assert!((0.0..0.2).contains(&late), "{late} s late");
        game.click("Go to it");
        assert_eq!(game.get::<Session>().craft().unwrap().name, "Ranger");
    }
}
