//! The controls that every screen is made of: buttons, choices, lists and the rows of a form.
//!
//! None takes the keyboard's focus, which would make Space press it. Typed input is in [`fields`](super::fields).

use super::icons::{self, Icon};
use super::theme::{self, BODY, DIM, EDGE, INK, NIGHT, SKY, SMALL, WELL, faded, font, text};
use crate::bindings::{Bindings, Does};
use crate::intent::Intent;
use bevy_egui::egui::{
    self, Align, Align2, Color32, Context, CursorIcon, Id, Label, Layout, Popup, Rect, Response, ScrollArea, Sense, Ui,
    Vec2, pos2, vec2,
};
use std::ops::RangeInclusive;

/// Of a button, a field or a row of a form.
pub const HEIGHT: f32 = 24.0;
/// The share of a form's width that its labels take.
const LABEL_SHARE: f32 = 0.38;

/// The name of the key that asks for this, or nothing.
pub fn key_for(context: &Context, intent: &Intent) -> String {
    let bindings = context.data(|data| data.get_temp::<Bindings>(Id::NULL));
    bindings.map(|bindings| bindings.hint(&Does::Ask(intent.clone()))).unwrap_or_default()
}

/// A control's ground, for drawing on.
pub fn face(ui: &mut Ui, size: Vec2, lit: Option<Color32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let fill = match (lit, response.hovered()) {
        (Some(colour), true) => colour.lerp_to_gamma(INK, 0.3),
        (Some(colour), false) => colour,
        (None, true) => EDGE,
        (None, false) => WELL,
    };
    ui.painter().rect_filled(rect, 5, fill);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// One line, cut short with an ellipsis if it is wider than `place`.
fn line_in(ui: &Ui, place: Rect, align: Align2, words: &str, size: f32, colour: Color32) -> f32 {
    let mut job = egui::text::LayoutJob::simple_singleline(words.into(), font(size), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(place.width() + 1.0);
    let galley = ui.painter().layout_job(job);
    let rect = align.align_size_within_rect(galley.size(), place);
    ui.painter().galley(rect.min, galley, colour);
    rect.width()
}

/// As wide as its label, unless told otherwise.
#[derive(Default)]
#[must_use]
pub struct Button<'a> {
    label: &'a str,
    icon: Option<Icon>,
    key: String,
    hint: &'a str,
    lit: Option<Color32>,
    ink: Option<Color32>,
    width: Option<f32>,
    large: bool,
    disabled: bool,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        Self { label, ..Self::default() }
    }

    /// A square one, whose `hint` says what it does.
    pub fn icon(icon: Icon, hint: &'a str) -> Self {
        Self { icon: Some(icon), hint, width: Some(HEIGHT), ..Self::default() }
    }

    /// Names the key that does the same, or gives any other short note, at its right end.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// A tooltip.
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Amber is for the one thing to do next, and sky blue for what is on.
    pub fn lit(self, colour: impl Into<Option<Color32>>) -> Self {
        Self { lit: colour.into(), ..self }
    }

    /// The colour of its label while it is not lit.
    pub fn ink(self, colour: Color32) -> Self {
        Self { ink: Some(colour), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Takes all the width that is left.
    pub fn wide(self) -> Self {
        self.width(f32::INFINITY)
    }

    /// Wide and tall, for a card.
    pub fn large(self) -> Self {
        Self { large: true, ..self.wide() }
    }

    pub fn enabled(self, enabled: bool) -> Self {
        Self { disabled: !enabled, ..self }
    }

    /// Whether it was clicked.
    pub fn show(self, ui: &mut Ui) -> bool {
        let enabled = !self.disabled;
        self.response(ui).clicked() && enabled
    }

    /// Asks for `intent` when clicked, and names the key that is bound to it.
    pub fn ask(self, ui: &mut Ui, intent: Intent, asked: &mut Vec<Intent>) {
        let key = if self.key.is_empty() { key_for(ui.ctx(), &intent) } else { self.key.clone() };
        asked.extend(self.key(key).show(ui).then_some(intent));
    }

    pub fn response(self, ui: &mut Ui) -> Response {
        let (height, padding, size, small) =
            if self.large { (34.0, 12.0, 15.0, BODY) } else { (HEIGHT, 7.0, 12.0, 10.0) };
        let measure = |words: &str, size| ui.painter().layout_no_wrap(words.into(), font(size), INK).size().x;
        let key_width = if self.key.is_empty() || self.icon.is_some() { 0.0 } else { measure(&self.key, small) + 5.0 };
        let width = match self.width {
            Some(f32::INFINITY) => ui.available_width(),
            width => width.unwrap_or_else(|| measure(self.label, size) + key_width + 2.0 * padding + 4.0),
        };
        let lit = self.lit.filter(|_| !self.disabled);
        let response = face(ui, vec2(width, height), lit);
        let (ink, dim) = match lit {
            Some(_) => (NIGHT, WELL),
            None if self.disabled => (faded(DIM, 0.4), faded(DIM, 0.3)),
            None => (self.ink.unwrap_or(INK), DIM),
        };
        let inner = response.rect.shrink2(vec2(padding.min(width / 8.0), 0.0));
        if let Some(icon) = self.icon {
            icons::paint(ui.painter(), icon, inner.center(), 5.0, ink);
        } else {
            let align = if key_width > 0.0 || self.large { Align2::LEFT_CENTER } else { Align2::CENTER_CENTER };
            line_in(ui, inner.with_max_x(inner.right() - key_width), align, self.label, size, ink);
            line_in(ui, inner, Align2::RIGHT_CENTER, &self.key, small, dim);
        }
        match self.hint {
            "" => response,
            hint if self.icon.is_some() && !self.key.is_empty() => {
                response.on_hover_text(format!("{hint} ({})", self.key))
            }
            hint => response.on_hover_text(hint),
        }
    }
}

/// The width of each of `count` controls that share what is left of a row.
pub fn share_of_row(ui: &Ui, count: usize) -> f32 {
    (ui.available_width() - ui.spacing().item_spacing.x * (count.max(1) - 1) as f32) / count.max(1) as f32
}

/// A row of a form: its label, and then whatever is added.
pub fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let width = LABEL_SHARE * ui.available_width();
    let row = ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(width, HEIGHT), Sense::hover());
        line_in(ui, rect, Align2::LEFT_CENTER, label, 12.0, DIM);
        ui.push_id(label, contents).inner
    });
    row.inner
}

/// A panel's title, with a cross at its end. Returns whether that was clicked.
pub fn title_bar(ui: &mut Ui, title: &str) -> bool {
    let bar =
        ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), Layout::right_to_left(Align::Center), |ui| {
            let closed = Button::icon(Icon::Close, "Close").show(ui);
            line_in(ui, ui.available_rect_before_wrap(), Align2::LEFT_CENTER, title, 16.0, INK);
            ui.allocate_space(vec2(ui.available_width(), 0.0));
            closed
        });
    bar.inner
}

/// Small print that wraps.
pub fn note(ui: &mut Ui, words: impl Into<String>, colour: Color32) {
    ui.add(Label::new(text(words, SMALL, colour)).wrap());
}

/// A few choices side by side. Returns whether `value` changed, as all that follow do.
pub fn segments<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, choices: &[(T, impl AsRef<str>)]) -> bool {
    let before = value.clone();
    ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), Layout::left_to_right(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let width = share_of_row(ui, choices.len());
        for (choice, label) in choices {
            if Button::new(label.as_ref()).width(width).lit((*choice == before).then_some(SKY)).show(ui) {
                *value = choice.clone();
            }
        }
    });
    *value != before
}

pub fn switch(ui: &mut Ui, on: &mut bool) -> bool {
    segments(ui, on, &[(false, "Off"), (true, "On")])
}

/// Many choices, in a list that drops down.
pub fn dropdown<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, choices: &[(T, impl AsRef<str>)]) -> bool {
    let (before, response) = (value.clone(), face(ui, vec2(ui.available_width(), HEIGHT), None));
    let chosen = choices.iter().find(|(choice, _)| *choice == before).map_or("Choose…", |(_, label)| label.as_ref());
    let inner = response.rect.shrink2(vec2(7.0, 0.0));
    line_in(ui, inner.with_max_x(inner.right() - 14.0), Align2::LEFT_CENTER, chosen, 12.0, INK);
    icons::paint(ui.painter(), Icon::Down, inner.right_center() - vec2(4.0, 0.0), 4.0, DIM);
    drop_list(&response, inner.width().max(140.0), |ui| {
        for (choice, label) in choices {
            if item(ui, label.as_ref(), "", "", *choice == before).clicked() {
                *value = choice.clone();
            }
        }
    });
    *value != before
}

/// A list that a click on `button` drops down, and any other click puts away.
pub fn drop_list(button: &Response, width: f32, items: impl FnOnce(&mut Ui)) {
    Popup::menu(button).gap(2.0).show(|ui| {
        ui.set_width(width);
        list(ui, "choices", 280.0, items);
    });
}

/// With `shown`, the value in words, at its right.
pub fn slider(ui: &mut Ui, value: &mut f64, range: RangeInclusive<f64>, shown: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::CLICK | Sense::DRAG);
    let track =
        Rect::from_x_y_ranges(rect.left() + 6.0..=rect.right() - 62.0, rect.center().y - 2.0..=rect.center().y + 2.0);
    let (before, ends) = (*value, f64::from(track.left())..=f64::from(track.right()));
    if let Some(at) = response.interact_pointer_pos() {
        *value = egui::remap_clamp(f64::from(at.x), ends.clone(), range.clone());
    }
    let knob = pos2(egui::remap_clamp(*value, range, ends) as f32, track.center().y);
    ui.painter().rect_filled(track, 2, EDGE);
    ui.painter().rect_filled(track.with_max_x(knob.x), 2, SKY);
    ui.painter().circle_filled(knob, if response.hovered() { 7.0 } else { 6.0 }, INK);
    line_in(ui, rect, Align2::RIGHT_CENTER, shown, 12.0, INK);
    *value != before
}

/// Scrolls once its items are taller than `height`.
pub fn list(ui: &mut Ui, name: &str, height: f32, items: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        items(ui);
    });
}

/// An entry of a list, with a `figure` at its right and a line of `detail` below; either may be empty.
pub fn item(ui: &mut Ui, title: &str, figure: &str, detail: &str, selected: bool) -> Response {
    let height = if detail.is_empty() { HEIGHT } else { HEIGHT + 14.0 };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK | Sense::DRAG);
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 5, WELL);
    }
    let (first, second) = rect.shrink2(vec2(7.0, 0.0)).split_top_bottom_at_y(rect.top() + HEIGHT - 3.0);
    let taken = line_in(ui, first, Align2::RIGHT_BOTTOM, figure, 12.0, DIM);
    let ink = if selected { SKY } else { INK };
    line_in(ui, first.with_max_x(first.right() - taken - 4.0), Align2::LEFT_BOTTOM, title, BODY, ink);
    line_in(ui, second, Align2::LEFT_TOP, detail, SMALL, DIM);
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// A card, which lies over the panels.
pub fn card(context: &Context, name: &str, anchor: Align2, inset: Vec2, width: f32, contents: impl FnOnce(&mut Ui)) {
    theme::area(name, anchor, inset).order(egui::Order::Foreground).show(context, |ui| {
        ui.spacing_mut().item_spacing.y = 6.0;
        theme::glass(ui, width, 20, contents)
    });
}
