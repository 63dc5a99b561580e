//! The shop's own keys. Letters go by what is printed on them, as they do in any editor.

use super::{SYMMETRIES, Shop};
use crate::intent::Intent;
use crate::screen::{Screen, View};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

const CONTROL: [KeyCode; 4] = [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];

pub fn read(
    mut events: MessageReader<KeyboardInput>,
    mut intents: MessageReader<Intent>,
    keys: Res<ButtonInput<KeyCode>>,
    mut screen: ResMut<Screen>,
    mut shop: ResMut<Shop>,
) {
    let escaped = intents.read().filter(|intent| **intent == Intent::Escape).count() > 0;
    if screen.view != View::Shop || !screen.has_panels() || screen.typing {
        return events.clear();
    }
    // Esc puts away one thing at a time, and opens the menu only when none is left.
    screen.has_tool = shop.dialog.is_some() || shop.hand.is_some() || shop.selected.is_some();
    if escaped && shop.dialog.take().is_none() && shop.hand.take().is_none() {
        shop.selected = None;
    }
    // A chord may be over within one slow frame.
    let held = |chord: &[KeyCode]| chord.iter().any(|key| keys.pressed(*key) || keys.just_released(*key));
    let (control, shift) = (held(&CONTROL), held(&SHIFT));
    for event in events.read().filter(|event| event.state.is_pressed()) {
        let letter =
            if let Key::Character(letter) = &event.logical_key { letter.to_lowercase() } else { String::new() };
        match (control, letter.as_str()) {
            _ if shop.dialog.is_some() => {}
            (true, "z") if shift => shop.redo(),
            (true, "z") => shop.undo(),
            (true, "y") => shop.redo(),
            (true, "s") if !shop.bench.build().blueprint().entries.is_empty() => shop.ask_to_save(None),
            (true, "c" | "d") => shop.copy_selected(),
            (true, "f") | (false, "/") => shop.browser.wants_keyboard = true,
            (false, "x") => {
                let next = SYMMETRIES.into_iter().find(|count| *count > shop.symmetry).unwrap_or(1);
                let previous = SYMMETRIES.into_iter().rfind(|count| *count < shop.symmetry).unwrap_or(1);
                shop.symmetry = if shift { previous } else { next };
            }
            (false, "i") => shop.see_inside ^= true,
            (false, "c") => shop.show_centres ^= true,
            (false, "f") => shop.viewpoint.frame_all(),
            _ if matches!(event.key_code, KeyCode::Delete | KeyCode::Backspace) => shop.delete(),
            _ => {}
        }
    }
}
