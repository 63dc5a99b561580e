//! The one look: its colours, its type, and the panels and readouts that have no controls.

use bevy_egui::egui::{self, Align, Align2, Color32, Context, FontId, Layout, Rect, RichText, Sense, Stroke, Ui, vec2};
use std::borrow::Cow;

pub const GLASS: Color32 = Color32::from_rgba_premultiplied(11, 17, 27, 253);
pub const WELL: Color32 = Color32::from_rgb(32, 43, 58);
pub const EDGE: Color32 = Color32::from_rgb(56, 71, 91);
pub const INK: Color32 = Color32::from_rgb(236, 241, 247);
pub const DIM: Color32 = Color32::from_rgb(148, 163, 184);
pub const NIGHT: Color32 = Color32::from_rgb(9, 14, 22);
pub const SKY: Color32 = Color32::from_rgb(92, 200, 255);
pub const AMBER: Color32 = Color32::from_rgb(255, 184, 77);
pub const GREEN: Color32 = Color32::from_rgb(126, 231, 135);
pub const RED: Color32 = Color32::from_rgb(255, 112, 102);
/// For the target.
pub const PINK: Color32 = Color32::from_rgb(255, 138, 196);
pub const VIOLET: Color32 = Color32::from_rgb(214, 150, 255);

/// Between a panel and the edge of the window.
pub const MARGIN: f32 = 12.0;
/// Between two panels.
pub const GAP: f32 = 6.0;
pub const SMALL: f32 = 11.0;
pub const BODY: f32 = 13.0;

pub fn apply(context: &Context, font: Cow<'static, [u8]>) {
    let mut fonts = egui::FontDefinitions::default();
    fonts.font_data.insert("text".into(), egui::FontData { font, index: 0, tweak: Default::default() }.into());
    fonts.families.values_mut().for_each(|family| family.insert(0, "text".into()));
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles.values_mut().for_each(|font| font.size = BODY);
        (style.spacing.item_spacing, style.spacing.interact_size.y) = (vec2(6.0, 4.0), 14.0);
        (style.animation_time, style.interaction.selectable_labels) = (0.0, false);
        (style.interaction.tooltip_delay, style.spacing.tooltip_width) = (0.3, 280.0);
        style.spacing.scroll =
            egui::style::ScrollStyle { bar_width: 5.0, foreground_color: true, ..egui::style::ScrollStyle::solid() };
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color, visuals.selection.stroke.color) = (NIGHT, WELL, SKY);
        (visuals.override_text_color, visuals.widgets.noninteractive.bg_stroke.color) = (Some(INK), EDGE);
        (visuals.window_stroke, visuals.selection.bg_fill) = (line(1.0, EDGE), Color32::from_rgb(24, 78, 116));
        (visuals.popup_shadow, visuals.text_cursor.stroke.color) = (egui::Shadow::NONE, SKY);
        let widgets = &mut visuals.widgets;
        for (look, fill, ink) in
            [(&mut widgets.inactive, WELL, DIM), (&mut widgets.hovered, EDGE, INK), (&mut widgets.active, EDGE, INK)]
        {
            (look.bg_fill, look.weak_bg_fill, look.fg_stroke.color) = (fill, fill, ink);
            (look.corner_radius, look.bg_stroke, look.expansion) = (5.into(), line(1.0, EDGE), 0.0);
        }
    });
}

pub fn font(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn text(words: impl Into<String>, size: f32, colour: Color32) -> RichText {
    RichText::new(words).size(size).color(colour)
}

pub fn caption(words: &str) -> RichText {
    text(words.to_uppercase(), 10.0, DIM).extra_letter_spacing(0.9)
}

/// A place on screen, `inset` from the window's edges at `anchor`.
pub fn area(name: &str, anchor: Align2, inset: egui::Vec2) -> egui::Area {
    egui::Area::new(egui::Id::new(name)).anchor(anchor, -anchor.to_sign() * inset).fade_in(false)
}

pub fn glass(ui: &mut Ui, width: f32, padding: i8, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().fill(GLASS).corner_radius(8).inner_margin(padding).show(ui, |ui| {
        ui.set_width(width);
        contents(ui);
    });
}

/// A panel in a corner of the window.
pub fn panel(context: &Context, name: &str, anchor: Align2, width: f32, contents: impl FnOnce(&mut Ui)) {
    area(name, anchor, vec2(MARGIN, MARGIN)).show(context, |ui| glass(ui, width, 10, contents));
}

/// A panel under the one called `above`, against the same side of the window.
pub fn panel_under(
    context: &Context,
    name: &str,
    above: &str,
    side: Align2,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) {
    let top =
        context.memory(|memory| memory.area_rect(egui::Id::new(above))).map_or(MARGIN, |above| above.bottom() + GAP);
    area(name, side, vec2(MARGIN, top)).show(context, |ui| glass(ui, width, 10, contents));
}

/// The height that is left between what has been added to `ui` and the panel called `below`.
pub fn room_above(ui: &Ui, below: &str) -> f32 {
    let below = ui.memory(|memory| memory.area_rect(egui::Id::new(below)));
    below.map_or(ui.ctx().viewport_rect().bottom(), |below| below.top()) - ui.cursor().top()
}

/// Where the panels of the flight view and the map were on the last frame.
pub fn panel_rects(context: &Context) -> Vec<Rect> {
    let shown = context.memory(|memory| memory.areas().visible_layer_ids());
    let panels = ["tabs", "time", "log", "cockpit", "mission", "stages", "desk"].map(egui::Id::new);
    let panels = panels.into_iter().filter(|panel| shown.iter().any(|layer| layer.id == *panel));
    panels.filter_map(|panel| context.memory(|memory| memory.area_rect(panel))).collect()
}

/// One line with something at each end.
pub fn spread(ui: &mut Ui, left: RichText, right: RichText) {
    ui.horizontal(|ui| {
        ui.label(left);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(right));
    });
}

pub fn reading(ui: &mut Ui, name: &str, value: String, colour: Color32) {
    spread(ui, text(name, 12.0, DIM), text(value, BODY, colour));
}

/// A bar as wide as the panel, filled by `share`.
pub fn gauge(ui: &mut Ui, share: f64, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 5.0), Sense::hover());
    ui.painter().rect_filled(rect, 2, WELL);
    let filled = Rect::from_min_size(rect.min, vec2(rect.width() * share.clamp(0.0, 1.0) as f32, rect.height()));
    ui.painter().rect_filled(filled, 2, colour);
}

/// `colour` with this opacity. egui's own fading is for blending in sRGB, and comes out dark in linear light.
pub fn faded(colour: Color32, opacity: f32) -> Color32 {
    let [red, green, blue, _] = colour.gamma_multiply(opacity.powf(1.0 / 2.2)).to_array();
    Color32::from_rgba_premultiplied(red, green, blue, (f32::from(colour.a()) * opacity).round() as u8)
}

pub fn line(width: f32, colour: Color32) -> Stroke {
    Stroke::new(width, colour)
}
