//! Keys and commands by name, on screen and in the settings file, which lists only what the player has changed.

use super::{Bindings, Command};
use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use worldline_input::unknown;

pub(super) type Changes = BTreeMap<CommandName, Vec<Key>>;

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct CommandName(String);

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Key(KeyCode);

/// As it is printed on a US keyboard.
pub fn key_name(key: KeyCode) -> String {
    use KeyCode::*;
    let printed = match key {
        Escape => "Esc",
        ShiftLeft => "Shift",
        ShiftRight => "Right Shift",
        ControlLeft => "Ctrl",
        ControlRight => "Right Ctrl",
        BracketLeft => "[",
        BracketRight => "]",
        _ => {
            let name = format!("{key:?}").replace("Numpad", "Num ");
            return ["Key", "Digit", "Arrow"].iter().fold(name, |name, kind| name.replace(kind, ""));
        }
    };
    printed.into()
}

impl CommandName {
    fn of(command: &Command) -> Self {
        Self(command.title.to_lowercase().replace(' ', "-"))
    }
}

impl TryFrom<String> for CommandName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known: Vec<String> = Bindings::default().0.iter().map(|command| Self::of(command).0).collect();
        if known.contains(&name) { Ok(Self(name)) } else { Err(unknown("command", &name, known)) }
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let variants = KeyCode::type_info().as_enum().into_iter().flat_map(|info| info.variant_names());
        let named = |variant: &&str| KeyCode::from_reflect(&DynamicEnum::new(*variant, DynamicVariant::Unit));
        let keys: Vec<KeyCode> = variants.filter(|variant| **variant != "Unidentified").filter_map(named).collect();
        let found = keys.iter().find(|key| key_name(**key).eq_ignore_ascii_case(&name));
        found.map(|key| Self(*key)).ok_or_else(|| unknown("key", &name, keys.iter().map(|key| key_name(*key))))
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key_name(key.0)
    }
}

impl From<Changes> for Bindings {
    fn from(mut changes: Changes) -> Self {
        let mut bindings = Self::default();
        for command in Arc::make_mut(&mut bindings.0) {
            if let Some(keys) = changes.remove(&CommandName::of(command)) {
                command.keys = keys.into_iter().map(|key| key.0).collect();
            }
        }
        bindings
    }
}

impl From<Bindings> for Changes {
    fn from(bindings: Bindings) -> Self {
        let usual = Bindings::default();
        let changed = bindings.0.iter().zip(&*usual.0).filter(|(command, usual)| command.keys != usual.keys);
        changed
            .map(|(command, _)| (CommandName::of(command), command.keys.iter().copied().map(Key).collect()))
            .collect()
    }
}
