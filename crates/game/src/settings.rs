//! The player's settings, and the folders that they and the saves are kept in.

use crate::bindings::Bindings;
use crate::scenery;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use worldline_flight::Solver;
use worldline_input::{Document, Problem, read_text, write_whole};

/// Either is `None` on a system that has no such folder.
#[derive(Resource, Debug, Clone)]
pub struct Folders {
    pub config: Option<PathBuf>,
    pub saves: Option<PathBuf>,
}

#[derive(Resource, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub interface_scale: Scale,
    /// Whether the time that frames take is shown.
    pub frame_times: bool,
    /// For a new game. A scenario or a save has its own.
    pub solver: Solver,
    /// As last chosen in the menu. The resource of that type is what is in force.
    pub graphics: scenery::Settings,
    pub keys: Bindings,
}

/// Of the size that suits the window.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Scale(pub f64);

impl Scale {
    pub const RANGE: RangeInclusive<f64> = 0.7..=1.5;
}

impl Default for Scale {
    fn default() -> Self {
        Self(1.0)
    }
}

impl TryFrom<f64> for Scale {
    type Error = String;

    fn try_from(scale: f64) -> Result<Self, String> {
        let refusal = || format!("the interface's scale lies from {} to {}", Self::RANGE.start(), Self::RANGE.end());
        Self::RANGE.contains(&scale).then_some(Self(scale)).ok_or_else(refusal)
    }
}

impl Folders {
    pub fn of_user() -> Self {
        let config = dirs::config_dir().map(|folder| folder.join("worldline"));
        Self { config, saves: worldline_content::data_folder().map(|folder| folder.join("saves")) }
    }

    pub fn settings_file(&self) -> Option<PathBuf> {
        Some(self.config.as_ref()?.join("settings.toml"))
    }

    pub fn save_file(&self, name: &str) -> Option<PathBuf> {
        Some(self.saves.as_ref()?.join(format!("{name}.save")))
    }
}

impl Settings {
    /// The defaults, until there is a file.
    pub fn load(folders: &Folders) -> Result<Self, Problem> {
        let Some(file) = folders.settings_file().filter(|file| file.exists()) else { return Ok(Self::default()) };
        Document::new(file.display(), read_text(&file)?).parse()
    }

    pub fn store(&self, folders: &Folders) -> Result<(), String> {
        let file = folders.settings_file().ok_or("this system has no folder to keep the settings in")?;
        let text = toml::to_string(self).map_err(|error| error.to_string())?;
        write_whole(&file, |file| file.write_all(text.as_bytes()))
            .map_err(|error| format!("{}: the settings were not kept: {error}", file.display()))
    }

    pub fn install(self, folders: Folders, app: &mut App) {
        app.insert_resource(self.graphics.clone()).insert_resource(self).insert_resource(folders);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_in_the_file_is_named_with_its_line() {
        let cases = [
            ("\ninterface_scale = nan", "settings.toml:2: the interface's scale lies from 0.7 to 1.5"),
            ("frame_time = true", "settings.toml:1: unknown key \"frame_time\"; did you mean \"frame_times\"?"),
            (
                "[keys]\npause = []\nnext-stag = [\"X\"]",
                "settings.toml:3: unknown command \"next-stag\"; did you mean \"next-stage\"?",
            ),
            ("[keys]\npause = [\"Spaec\"]", "settings.toml:2: unknown key \"Spaec\"; did you mean \"Space\"?"),
        ];
        for (text, expected) in cases {
            assert_eq!(Document::new("settings.toml", text).parse::<Settings>().unwrap_err().to_string(), expected);
        }
    }
}
