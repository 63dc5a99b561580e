//! What is on screen: the view, any card over it, and the latest notice.
//!
//! A view is one plugin, listed in [`Play::add_to`](crate::play::Play::add_to). It draws in `EguiPrimaryContextPass`
//! under `run_if(panels_of(view))`, and may write the eye in `Phase::Aim` under `run_if(showing(view))`.

use crate::intent::{Input, Intent};
use crate::scenery;
use bevy::prelude::*;

/// A notice stays for this long, and longer if it is long.
const NOTICE_SECONDS: f32 = 3.5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    #[default]
    Flight,
    Map,
    /// Has the map's camera behind it.
    Timeline,
    /// The clock stands, the keys for flying and warping are free, and the camera is the view's own.
    Shop,
}

/// The clock stands while one is open.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Card {
    /// The menu that the game opens with, which has no flight behind it to go back to.
    Welcome,
    Menu,
    Help,
}

#[derive(Resource, Debug, Clone, Default)]
pub struct Screen {
    pub view: View,
    pub card: Option<Card>,
    /// Whether the interface is hidden.
    pub bare: bool,
    /// Whether a text field or an open list has the keyboard.
    pub typing: bool,
    /// The place in the table of the command that is waiting for its new key.
    pub rebinding: Option<usize>,
    /// Whether a tool is open, which Esc closes before it opens the menu.
    pub has_tool: bool,
    /// The text in the box that asks where to warp to, while that is open.
    pub date_box: Option<String>,
    /// With the seconds for which it is still to be shown.
    pub notice: Option<(String, f32)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (obey, age_notice).in_set(Input::Choose));
}

/// A run condition: the view is on.
pub fn showing(view: View) -> impl Fn(Res<Screen>) -> bool + Clone {
    move |screen| screen.view == view
}

/// A run condition: the view is on, and its panels are neither hidden nor under a card.
pub fn panels_of(view: View) -> impl Fn(Res<Screen>) -> bool + Clone {
    move |screen| screen.view == view && screen.has_panels()
}

impl View {
    pub const ALL: [Self; 4] = [Self::Flight, Self::Map, Self::Timeline, Self::Shop];

    pub fn name(self) -> &'static str {
        ["flight", "map", "timeline", "shop"][self as usize]
    }

    pub fn parse(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|view| view.name() == name);
        found.ok_or_else(|| match name {
            "spaceport" => "the spaceport view does not exist yet; use flight, map, timeline or shop".into(),
            _ => worldline_input::unknown("view", name, Self::ALL.map(Self::name)),
        })
    }

    /// Whether a craft can be flown from it.
    pub fn has_cockpit(self) -> bool {
        matches!(self, Self::Flight | Self::Map)
    }
}

impl Screen {
    pub fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = NOTICE_SECONDS + text.len() as f32 / 20.0;
        self.notice = Some((text, seconds));
    }

    pub fn has_panels(&self) -> bool {
        !self.bare && self.card.is_none()
    }

    pub fn stops_the_clock(&self) -> bool {
        self.card.is_some() || self.view == View::Shop
    }
}

fn obey(mut intents: MessageReader<Intent>, mut screen: ResMut<Screen>, mut scenery: ResMut<scenery::Settings>) {
    for intent in intents.read() {
        match *intent {
            Intent::Show(view) => (screen.view, screen.card) = (view, None),
            _ if screen.card == Some(Card::Welcome) => {}
            Intent::ToggleView(view) => screen.view = if screen.view == view { View::Flight } else { view },
            Intent::Escape if screen.has_tool => {}
            Intent::ToggleMenu | Intent::Escape => screen.card = screen.card.is_none().then_some(Card::Menu),
            Intent::ToggleHelp => screen.card = (screen.card != Some(Card::Help)).then_some(Card::Help),
            Intent::ToggleDateBox => {
                (screen.date_box, screen.bare) = (screen.date_box.is_none().then(String::new), false)
            }
            Intent::ToggleStarNames => scenery.star_names ^= true,
            Intent::ToggleInspector => scenery.inspector ^= true,
            Intent::ToggleInterface => screen.bare ^= true,
            _ => {}
        }
    }
}

fn age_notice(time: Res<Time>, mut screen: ResMut<Screen>) {
    let aged = screen.notice.take().map(|(text, left)| (text, left - time.delta_secs()));
    screen.notice = aged.filter(|(_, left)| *left > 0.0);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::Harness;

    #[test]
    fn tabs_and_keys_move_between_the_views() {
        let mut game = Harness::open(&["orbit", "--at", "20min"]);
        game.click("Map");
        assert!(game.get::<Screen>().view == View::Map && game.sees("Ap 200"));
        game.press(KeyCode::F3);
        assert_eq!(game.get::<Screen>().view, View::Timeline);

        game.click("Shop");
        let entered = game.simulation().now();
        game.press(KeyCode::Space);
        assert!(game.simulation().now() == entered && game.simulation().orders().is_empty());
        game.press(KeyCode::F4);
        assert!(game.sees("ORBITAL SPEED") && game.simulation().now() > entered);
    }
}
