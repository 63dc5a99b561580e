//! Fields to type in. While one has the keyboard, no key reaches the craft.
//!
//! A click selects all that a field holds. Enter, Tab or a click elsewhere takes what was typed and Esc drops it.
//! What cannot be read changes nothing, and the cause is shown under the field.

use super::theme::{DIM, RED, font, text};
use super::widgets::{self, HEIGHT};
use super::words;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{Align, Id, Key, Response, TextEdit, Ui, vec2};
use worldline_input::quantity::{Angle, Dimension, Length, Speed, Time};
use worldline_orbit::Instant;
use worldline_planet::System;
use worldline_sim::Simulation;
use worldline_sim::scenario::parse_instant;

const MOST_LETTERS: usize = 200;

/// How a quantity is shown. Any unit of its kind may be typed, and a bare number is in this one.
pub struct Unit {
    pub dimension: &'static Dimension,
    pub name: &'static str,
    pub decimals: usize,
}

pub const KILOMETRES: Unit = Unit { dimension: &Length::DIMENSION, name: "km", decimals: 3 };
pub const METRES_A_SECOND: Unit = Unit { dimension: &Speed::DIMENSION, name: "m/s", decimals: 2 };
pub const DEGREES: Unit = Unit { dimension: &Angle::DIMENSION, name: "deg", decimals: 3 };
/// The ways to write a moment that is to come.
pub const MOMENTS: &str = "2027-06-01 12:00, 45 min or T+3 d";

impl Unit {
    /// As a file would have it, with no needless zeros.
    pub fn write(&self, value: f64) -> String {
        let (size, steps) = (self.read("1").unwrap_or(1.0), 10f64.powi(self.decimals as i32));
        format!("{} {}", (value / size * steps).round() / steps + 0.0, self.name)
    }

    pub fn read(&self, typed: &str) -> Result<f64, String> {
        self.dimension
            .parse(typed)
            .or_else(|cause| self.dimension.parse(&format!("{typed} {}", self.name)).or(Err(cause)))
    }
}

/// What has been typed but not taken, and why it was refused if it was.
#[derive(Clone, Default)]
struct Draft {
    typed: String,
    /// What the field showed when it was entered.
    before: String,
    refusal: Option<String>,
}

/// A field whose every letter counts at once, such as a search.
pub fn live(ui: &mut Ui, typed: &mut String, hint: &str) -> Response {
    let id = ui.next_auto_id();
    edit(ui, id, typed, hint)
}

fn edit(ui: &mut Ui, id: Id, typed: &mut String, hint: &str) -> Response {
    let edit =
        TextEdit::singleline(typed).id(id).hint_text(text(hint, 12.0, DIM)).font(font(12.0)).margin(vec2(7.0, 2.0));
    let edit = edit.char_limit(MOST_LETTERS).vertical_align(Align::Center);
    let response = ui.add_sized(vec2(ui.available_width(), HEIGHT), edit);
    if response.gained_focus()
        && let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
    {
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(MOST_LETTERS))));
        state.store(ui.ctx(), id);
    }
    response
}

/// A field that shows `shown`. Returns what `read` made of the text, on the frame when that is taken.
pub fn parsed<T>(ui: &mut Ui, shown: &str, hint: &str, read: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
    let field = ui.vertical(|ui| {
        let id = ui.next_auto_id();
        let draft = ui.data_mut(|data| data.remove_temp::<Draft>(id));
        let (mut edited, mut draft) = (
            draft.is_some(),
            draft.unwrap_or_else(|| Draft { typed: shown.into(), before: shown.into(), refusal: None }),
        );
        let response = edit(ui, id, &mut draft.typed, hint);
        // What is shown may be ticking, and must hold still under the player's hands.
        edited |= response.has_focus();
        if !edited
            || !response.has_focus() && draft.typed == draft.before
            || response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape))
        {
            return None;
        }
        if response.has_focus() {
            draft.refusal = None;
        } else if draft.refusal.is_none() {
            match read(draft.typed.trim()) {
                Ok(value) => return Some(value),
                Err(cause) => draft.refusal = Some(cause),
            }
        }
        if let Some(cause) = &draft.refusal {
            widgets::note(ui, cause, RED);
        }
        ui.data_mut(|data| data.insert_temp(id, draft));
        None
    });
    field.inner
}

/// `value` is in SI units. Returns whether a new one was taken, as those below do.
pub fn quantity(ui: &mut Ui, value: &mut f64, unit: &Unit) -> bool {
    parsed(ui, &unit.write(*value), "", |typed| unit.read(typed)).map(|new| *value = new).is_some()
}

/// A date that the ephemeris covers.
pub fn date(ui: &mut Ui, value: &mut Instant, system: &System) -> bool {
    let read = |typed: &str| typed.parse().and_then(|date| system.check_covers(date, typed).map(|()| date));
    parsed(ui, &words::date(*value), "", read).map(|new| *value = new).is_some()
}

/// A bare span counts from now, since that is what a pilot means by it; `T+` counts from the start.
pub fn read_moment(typed: &str, simulation: &Simulation) -> Result<Instant, String> {
    let moment = match typed.parse::<Time>() {
        Ok(span) => simulation.now().plus_seconds(span.0),
        Err(_) => parse_instant(typed, simulation.start(), simulation.system())?,
    };
    let last = simulation.system().span().1.plus_seconds(1.0);
    if moment > simulation.now() { Ok(moment.min(last)) } else { Err("that moment has passed".into()) }
}

/// Takes a moment that is to come.
pub fn moment(ui: &mut Ui, shown: &str, simulation: &Simulation) -> Option<Instant> {
    parsed(ui, shown, MOMENTS, |typed| read_moment(typed, simulation))
}

/// A line of text that is not empty.
pub fn name(ui: &mut Ui, value: &mut String) -> bool {
    let read = |typed: &str| if typed.is_empty() { Err("give a name".into()) } else { Ok(typed.to_owned()) };
    parsed(ui, value, "Name", read).map(|new| *value = new).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_number_is_in_the_unit_shown() {
        assert_eq!([KILOMETRES.read("200"), KILOMETRES.read("100 nmi")], [Ok(200e3), Ok(185_200.0)]);
        assert!(KILOMETRES.read("3 kg").unwrap_err().contains("unknown unit of length \"kg\""));
        assert_eq!([KILOMETRES.write(1500.0), METRES_A_SECOND.write(-0.001)], ["1.5 km", "0 m/s"]);
    }
}
