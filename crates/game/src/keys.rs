//! Turns the keys that are pressed into intents, by the player's bindings.

use crate::bindings::{Does, Lever, When};
use crate::clock::frame_seconds;
use crate::intent::{Input, Intent};
use crate::screen::{Screen, View};
use crate::session::Session;
use crate::settings::Settings;
use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use worldline_sim::Craft;

/// A press that is over within one frame counts for this long, however slow the frame.
const TAP_SECONDS: f64 = 0.1;
/// How much of the throttle's travel a second of Shift or Ctrl covers.
const THROTTLE_RATE: f64 = 0.5;

/// How each [`Lever`] has been pushed over this frame.
#[derive(Resource, Debug, Default)]
pub struct Levers(Vec<(Lever, f64)>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Levers>();
    app.add_systems(Update, (read, work_levers).chain().in_set(Input::Read));
}

impl Levers {
    /// From −1 to 1.
    pub fn get(&self, lever: Lever) -> f64 {
        self.0.iter().filter(|(pushed, _)| *pushed == lever).fold(0.0, |sum, (_, by)| sum + by).clamp(-1.0, 1.0)
    }
}

impl Extend<(Lever, f64)> for Levers {
    fn extend<I: IntoIterator<Item = (Lever, f64)>>(&mut self, pushes: I) {
        self.0.extend(pushes);
    }
}

/// Knows which commands are listening.
#[derive(SystemParam)]
pub struct Ears<'w> {
    screen: Res<'w, Screen>,
    session: Res<'w, Session>,
}

impl Ears<'_> {
    pub fn listens(&self, when: When) -> bool {
        let (screen, craft) = (&self.screen, self.session.craft());
        match when {
            _ if screen.typing || screen.rebinding.is_some() => false,
            When::Always => true,
            _ if screen.card.is_some() => false,
            When::AnyView => true,
            When::Running => screen.view != View::Shop,
            When::Flying => screen.view.has_cockpit(),
            When::In(view) => screen.view == view,
            When::Sliding => screen.view == View::Flight && craft.is_some_and(Craft::can_translate),
            When::Grouped(number) => {
                screen.view.has_cockpit()
                    && craft.is_some_and(|craft| craft.action_groups().contains(&&*number.to_string()))
            }
        }
    }
}

pub fn read(
    mut events: MessageReader<KeyboardInput>,
    held: Res<ButtonInput<KeyCode>>,
    time: Res<Time<Real>>,
    ears: Ears,
    settings: Res<Settings>,
    mut levers: ResMut<Levers>,
    mut intents: MessageWriter<Intent>,
) {
    let presses = events.read().filter(|event| event.state.is_pressed() && !event.repeat);
    let presses: Vec<KeyCode> = presses.map(|event| event.key_code).collect();
    levers.0.clear();
    // Alt-Tab and its kin are meant for the desktop.
    if held.any_pressed([KeyCode::AltLeft, KeyCode::SuperLeft, KeyCode::SuperRight]) {
        return;
    }
    let meaning = |key: &KeyCode| settings.keys.meaning(*key, |when| ears.listens(when));
    let tap = (TAP_SECONDS / frame_seconds(&time).max(1e-4)).min(1.0);
    for does in presses.iter().filter_map(meaning) {
        match does {
            Does::Ask(intent) => drop(intents.write(intent.clone())),
            Does::Push(lever, way) => levers.0.push((*lever, way * tap)),
        }
    }
    for does in held.get_pressed().filter(|key| !presses.contains(key)).filter_map(meaning) {
        if let Does::Push(lever, way) = does {
            levers.0.push((*lever, *way));
        }
    }
}

pub fn work_levers(levers: Res<Levers>, time: Res<Time<Real>>, mut intents: MessageWriter<Intent>) {
    let throttle = levers.get(Lever::Throttle) * frame_seconds(&time);
    if throttle != 0.0 {
        intents.write(Intent::MoveThrottle(throttle * THROTTLE_RATE));
    }
    intents.write(Intent::Stick([Lever::Roll, Lever::Pitch, Lever::Yaw].map(|lever| levers.get(lever))));
    intents.write(Intent::Translate([Lever::Forward, Lever::Right, Lever::Down].map(|lever| levers.get(lever))));
}

#[cfg(test)]
mod tests {
    use crate::clock::Clock;
    use crate::harness::Harness;
    use bevy::prelude::KeyCode::*;
    use worldline_sim::Order;

    #[test]
    fn every_tap_within_a_slow_frame_counts() {
        let mut game = Harness::open(&["orbit", "--at", "20min"]);
        game.set_frame_seconds(0.4);
        game.taps(&[Period, Period, KeyW]);
        assert_eq!(game.get::<Clock>().warp, 2);
        assert_eq!(game.simulation().orders()[0].order, Order::Stick([0.0, -0.25, 0.0]));
    }

    #[test]
    fn typing_does_not_fly_the_rocket() {
        let mut game = Harness::open(&["orbit", "--hold"]);
        game.press(KeyJ);
        game.write("2 w");
        game.press(ShiftLeft);
        assert!(game.sees("Enter warps to 2027-03-15") && game.simulation().orders().is_empty());
    }
}
