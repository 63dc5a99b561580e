//! The table of keys, where a click rebinds one.

use super::Menu;
use crate::bindings::{Bindings, key_name};
use crate::intent::Input;
use crate::interface::theme::{AMBER, DIM, INK, WELL, caption, font};
use crate::interface::widgets::{self, Button};
use crate::screen::Screen;
use crate::settings::{Folders, Settings};
use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use bevy_egui::egui::{Align2, CursorIcon, Sense, Ui, vec2};

pub const WIDTH: f32 = 856.0;
const COLUMNS: usize = 4;

pub fn plugin(app: &mut App) {
    // After the keys have been read, so that this press does nothing else.
    app.add_systems(Update, rebind.in_set(Input::Obey));
}

fn rebind(
    mut events: MessageReader<KeyboardInput>,
    mut screen: ResMut<Screen>,
    mut settings: ResMut<Settings>,
    folders: Res<Folders>,
) {
    let named = |key: &KeyCode| !matches!(key, KeyCode::Unidentified(_));
    let pressed =
        events.read().filter(|event| event.state.is_pressed()).map(|event| event.key_code).filter(named).last();
    let Some(key) = pressed else { return };
    let Some(command) = screen.rebinding.take().filter(|_| key != KeyCode::Escape) else { return };
    let losers = settings.keys.rebind(command, (key != KeyCode::Delete).then_some(key));
    if !losers.is_empty() {
        screen.notify(format!("{} was taken from: {}", key_name(key), losers.join(", ")));
    }
    settings.store(&folders).unwrap_or_else(|cause| screen.notify(cause));
}

impl Menu<'_, '_> {
    pub(super) fn keys(&mut self, ui: &mut Ui) {
        let commands: Vec<_> = self.settings.keys.0.iter().cloned().enumerate().collect();
        let sections = commands.chunk_by(|(_, a), (_, b)| a.section == b.section);
        ui.columns(COLUMNS, |columns| {
            for section in sections {
                let Some(ui) = columns.iter_mut().min_by_key(|ui| ui.cursor().top() as i32) else { return };
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(caption(section[0].1.section));
                for (index, command) in section {
                    let keys = match command.keys.first() {
                        _ if self.screen.rebinding == Some(*index) => "Press a key".into(),
                        Some(key) => key_name(*key),
                        None => "none".into(),
                    };
                    if binding(ui, &command.title, &keys) {
                        self.screen.rebinding = Some(*index);
                    }
                }
                ui.add_space(10.0);
            }
        });
        ui.horizontal(|ui| {
            if Button::new("Restore the defaults").enabled(self.settings.keys != Bindings::default()).show(ui) {
                (self.settings.keys, *self.unsaved) = (Bindings::default(), true);
            }
            let advice = match self.screen.rebinding {
                Some(_) => "Esc leaves it as it is, and Delete leaves it with no key.",
                None => "Click one to change it. Keys go by their place on a US keyboard. Drag to turn the camera; the wheel zooms.",
            };
            widgets::note(ui, advice, DIM);
        });
    }
}

/// Returns whether it was clicked.
fn binding(ui: &mut Ui, title: &str, keys: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 14.0, 18.0), Sense::CLICK);
    if response.hovered() {
        ui.painter().rect_filled(rect.expand2(vec2(4.0, 0.0)), 4, WELL);
    }
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, title, font(12.0), INK);
    ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, keys, font(12.0), AMBER);
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}

#[cfg(test)]
mod tests {
    use crate::harness::Harness;
    use crate::settings::Settings;
    use bevy::prelude::KeyCode::*;

    #[test]
    fn a_rebound_key_works_is_named_on_its_button_and_is_kept() {
        let mut game = Harness::open(&["orbit", "--hold"]);
        game.press(F1);
        game.click("Next stage");
        game.press(KeyP);
        assert!(game.sees("P was taken from: Pause"));
        game.press(Escape);
        game.press(Space);
        assert!(game.simulation().orders().is_empty() && !game.sees("Space"));
        game.press(KeyP);
        assert_eq!(game.simulation().fleet().next().unwrap().vehicle.stages_fired(), 1);

        let kept = Settings::load(game.get()).unwrap();
        assert!(kept == *game.get::<Settings>() && kept != Settings::default());
    }
}
