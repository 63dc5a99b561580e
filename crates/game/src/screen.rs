//! What is on screen: the view, any card over it, and the latest notice.

use crate::intent::{Input, Intent};
use bevy::prelude::*;

/// A notice stays for this long, and longer if it is long.
const NOTICE_SECONDS: f32 = 3.5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Flight,
    Map,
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
    /// The text in the box that asks where to warp to, while that is open.
    pub date_box: Option<String>,
    /// With the seconds for which it is still to be shown.
    pub notice: Option<(String, f32)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (obey, age_notice).in_set(Input::Choose));
}

impl View {
    pub fn parse(name: &str) -> Result<Self, String> {
        match name {
            "flight" => Ok(Self::Flight),
            "map" => Ok(Self::Map),
            "timeline" | "shop" | "spaceport" => Err(format!("the {name} view does not exist yet; use flight or map")),
            _ => Err(worldline_input::unknown("view", name, ["flight", "map"])),
        }
    }
}

impl Screen {
    pub fn notify(&mut self, text: impl Into<String>) {
        let text = text.into();
        let seconds = NOTICE_SECONDS + text.len() as f32 / 20.0;
        self.notice = Some((text, seconds));
    }
}

fn obey(mut intents: MessageReader<Intent>, mut screen: ResMut<Screen>) {
    for intent in intents.read() {
        match intent {
            _ if screen.card == Some(Card::Welcome) => {}
            Intent::ToggleMap => screen.view = if screen.view == View::Map { View::Flight } else { View::Map },
            Intent::ToggleMenu => screen.card = screen.card.is_none().then_some(Card::Menu),
            Intent::ToggleHelp => screen.card = (screen.card != Some(Card::Help)).then_some(Card::Help),
            Intent::ToggleDateBox => {
                (screen.date_box, screen.bare) = (screen.date_box.is_none().then(String::new), false)
            }
            Intent::ToggleInterface => screen.bare ^= true,
            _ => {}
        }
    }
}

fn age_notice(time: Res<Time>, mut screen: ResMut<Screen>) {
    let aged = screen.notice.take().map(|(text, left)| (text, left - time.delta_secs()));
    screen.notice = aged.filter(|(_, left)| *left > 0.0);
}
