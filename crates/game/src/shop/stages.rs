//! The design's figures for a chosen body, and its stages, whose parts can be dragged from one to another.

use super::Shop;
use crate::interface::theme::{self, AMBER, BODY, DIM, GREEN, INK, RED, SKY, SMALL, WELL, caption, line, text};
use crate::interface::widgets::{self, Button};
use crate::interface::words;
use crate::interface::words::mass;
use bevy_egui::egui::{
    Align, Align2, Color32, Context, CursorIcon, Frame, Id, LayerId, Layout, Order, Rect, Sense, Ui, vec2,
};
use worldline_craft::shop::{Edit, Slot};
use worldline_craft::{Part, Review, StageFigures, Surface};
use worldline_sim::Universe;

pub const WIDTH: f32 = 256.0;
/// Within this many points of a stage's edge, a part that is dropped gets a stage of its own.
const EDGE_ZONE: f32 = 6.0;

pub fn show(context: &Context, shop: &mut Shop) {
    let (universe, review) = (shop.universe.clone(), shop.reviewer.review());
    theme::panel(context, "shop stages", Align2::RIGHT_TOP, WIDTH, |ui| {
        let bodies = universe.system.bodies().iter().filter(|body| body.solid);
        let bodies: Vec<_> = bodies.map(|body| (body.id, words::body(body))).collect();
        widgets::row(ui, "Figures for", |ui| widgets::dropdown(ui, &mut shop.body, &bodies));
        let Some((review, body)) = review.as_deref().zip(universe.system.get(shop.body)) else { return };
        totals(ui, review, &Universe::surface_of(body), shop.shown().assembly().parts.len());
        if shop.shown().blueprint().stages.is_empty() && shop.shown().is_staged_automatically() {
            return;
        }
        ui.separator();
        ui.allocate_ui_with_layout(vec2(WIDTH, widgets::HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.label(caption("Stages"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if shop.shown().is_staged_automatically() {
                    ui.label(text("Automatic. Drag to rearrange", SMALL, DIM));
                } else if Button::new("Stage automatically").show(ui) {
                    shop.edit(&Edit::StageAutomatically);
                }
            });
        });
        let (height, mut places) = (theme::room_above(ui, super::launch::NAME) - 16.0, Vec::new());
        let list = bevy_egui::egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .stick_to_bottom(true);
        list.show(ui, |ui| {
            ui.add_space(EDGE_ZONE);
            for (stage, ids) in shop.shown().blueprint().stages.clone().iter().enumerate().rev() {
                let frame = Frame::new().fill(WELL).corner_radius(5).inner_margin(6);
                places.push((stage, frame.show(ui, |ui| one_stage(ui, shop, review, stage, ids)).response.rect));
            }
            ui.add_space(EDGE_ZONE - 4.0);
        });
        carry(ui, shop, &places);
    });
}

fn totals(ui: &mut Ui, review: &Review, surface: &Surface, parts: usize) {
    let needed = surface.delta_v_to_orbit();
    theme::spread(ui, caption("Delta-v in vacuum"), text(words::speed(review.delta_v), 16.0, INK));
    theme::gauge(ui, review.delta_v / needed, if review.delta_v >= needed { GREEN } else { AMBER });
    widgets::note(
        ui,
        format!("Reaching orbit takes about {} m/s", words::number((needed / 50.0).round() * 50.0, 0)),
        DIM,
    );
    let size =
        format!("{} · {:.1} m · {parts} part{}", mass(review.mass), review.height, if parts == 1 { "" } else { "s" });
    theme::spread(ui, text(size, 12.0, INK), text(format!("Cost {}", money(review.cost)), 12.0, INK));
}

fn money(cost: f64) -> String {
    match cost {
        ..1e6 => words::number(cost, 0),
        _ => format!("{} M", words::number(cost / 1e6, 1)),
    }
}

fn one_stage(ui: &mut Ui, shop: &mut Shop, review: &Review, stage: usize, ids: &[String]) {
    ui.set_width(ui.available_width());
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    let figures = review.stages.iter().position(|figures| figures.vacuum.stage == stage);
    let delta_v = figures.map(|at| words::speed(review.stages[at].vacuum.delta_v)).unwrap_or_default();
    theme::spread(ui, text(format!("Stage {}", stage + 1), BODY, INK), text(delta_v, BODY, INK));
    if let Some(at) = figures {
        // Only the first to burn does so at the surface.
        let StageFigures { vacuum, surface, thrust_to_weight, surface_thrust_to_weight } = review.stages[at];
        let ratio = if at == 0 { surface_thrust_to_weight } else { thrust_to_weight };
        let ratio =
            text(format!("Thrust to weight {ratio:.2}"), SMALL, if at == 0 && ratio <= 1.0 { RED } else { DIM });
        let both = format!(
            "At the surface: {}, thrust to weight {surface_thrust_to_weight:.2}\nIn vacuum: {}, thrust to weight {thrust_to_weight:.2}\nFrom {} to {}",
            words::speed(surface.delta_v),
            words::speed(vacuum.delta_v),
            mass(vacuum.start_mass),
            mass(vacuum.end_mass),
        );
        ui.scope(|ui| theme::spread(ui, ratio, text(words::span(vacuum.burn_time), SMALL, DIM)))
            .response
            .on_hover_text(both);
    }
    ui.horizontal_wrapped(|ui| ids.iter().for_each(|id| chip(ui, shop, id).unwrap_or_default()));
}

fn colour_of(part: &Part) -> Color32 {
    match (&part.engine, part.decoupler) {
        (Some(_), _) => AMBER,
        (None, Some(_)) => SKY,
        (None, None) => GREEN,
    }
}

fn chip(ui: &mut Ui, shop: &mut Shop, id: &str) -> Option<()> {
    let (build, index) = (shop.shown(), shop.shown().blueprint().index_of(id)?);
    let (part, title) = (build.assembly().sample_of(index), shop.title_of(shop.entry(id)?));
    let copies = build.assembly().copies[index].len() / if part.is_fairing() { 2 } else { 1 };
    let label = if copies > 1 { format!("{title} ×{copies}") } else { title };
    let galley = ui.painter().layout(label, theme::font(SMALL), colour_of(part), WIDTH - 40.0);
    let (place, _) = ui.allocate_exact_size(galley.size() + vec2(10.0, 6.0), Sense::hover());
    let response =
        ui.interact(place, Id::new(("chip", id)), Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    let draw = |painter: &bevy_egui::egui::Painter, place: Rect| {
        painter.rect_filled(place, 4, if response.hovered() { theme::EDGE } else { theme::NIGHT });
        painter.galley(place.min + vec2(5.0, 3.0), galley.clone(), INK);
    };
    match ui.input(|input| input.pointer.latest_pos()).filter(|_| shop.restaging.as_deref() == Some(id)) {
        Some(at) => draw(
            &ui.ctx().layer_painter(LayerId::new(Order::Tooltip, response.id)),
            Rect::from_center_size(at, place.size()),
        ),
        None => draw(ui.painter(), place),
    }
    if response.hovered() {
        shop.hovered = Some(id.into());
    }
    if response.clicked() {
        shop.selected = Some(id.into());
    }
    if response.drag_started() {
        shop.restaging = Some(id.into());
    }
    Some(())
}

/// Shows where the part that is being dragged would go, and puts it there on release. `places` run from the last stage down.
fn carry(ui: &Ui, shop: &mut Shop, places: &[(usize, Rect)]) {
    let (pointer, down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
    let pointer = pointer.filter(|at| shop.restaging.is_some() && ui.min_rect().expand(30.0).contains(*at));
    let slot = pointer.and_then(|at| {
        let under = places.iter().find(|(_, place)| at.y < place.bottom() - EDGE_ZONE);
        let (slot, place, y) = match under {
            Some(&(stage, place)) if at.y > place.top() + EDGE_ZONE => (Slot::In(stage), place, None),
            Some(&(stage, place)) => (Slot::Before(stage + 1), place, Some(place.top() - 2.0)),
            None => (Slot::Before(0), places.last()?.1, Some(places.last()?.1.bottom() + 2.0)),
        };
        match y {
            Some(y) => ui.painter().hline(place.x_range(), y, line(3.0, SKY)),
            None => ui.painter().rect_stroke(place, 5, line(1.5, SKY), bevy_egui::egui::StrokeKind::Inside),
        };
        Some(slot)
    });
    if let Some((id, slot)) = shop.restaging.take_if(|_| !down).zip(slot) {
        shop.edit(&Edit::Stage(id, slot));
    }
}
