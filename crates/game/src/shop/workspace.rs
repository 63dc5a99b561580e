//! The pointer in the hall: selecting, lifting, snapping and putting down, and the marks that guide it.

use super::hand::Hand;
use super::viewpoint::Viewpoint;
use super::{SYMMETRIES, Shop};
use crate::eye::Eye;
use crate::frame::Now;
use crate::interface::theme::{self, AMBER, DIM, GREEN, INK, MARGIN, NIGHT, PINK, RED, SKY, SMALL, VIOLET, line, text};
use crate::interface::widgets::{self, Button};
use crate::map::sight::Sight;
use crate::screenshot::Loading;
use bevy::prelude::{Res, ResMut, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    Align2, Color32, Context, CursorIcon, Event, LayerId, PointerButton, Pos2, Rect, Shape, Vec2, vec2,
};
use worldline_craft::shape::Shell;
use worldline_craft::shop::{Build, Hit, Placement, Point, PointKind};
use worldline_craft::{Category, Centres, Mounting, Part};
use worldline_orbit::{Hull, Vector};

/// In points: how far the pointer moves before a press is a drag, and from how far a part snaps to a point when it could
/// go on the skin instead, and when it could not.
const SLACK: f32 = 6.0;
const NEAR: f32 = 12.0;
const FAR: f32 = 90.0;

/// The press on the hall that has not been let go yet.
#[derive(Default)]
pub struct Grip(Option<(PointerButton, Pos2)>);

/// The hall as it is seen.
pub struct Glass<'a> {
    pub sight: &'a Sight,
    pub viewpoint: &'a Viewpoint,
}

/// Whether other parts can be inside it.
pub fn is_hollow(part: &Part) -> bool {
    part.shape.shell() != Shell::Closed
}

impl Glass<'_> {
    pub fn place(&self, point: Vector<Hull>) -> Option<Pos2> {
        self.sight.place(self.viewpoint.offset(point), None).map(|(at, _)| at)
    }

    fn ray(&self, pointer: Pos2) -> Vector<Hull> {
        self.sight.ray(pointer).0.into()
    }

    fn hit(&self, build: &Build, pointer: Pos2, see_inside: bool) -> Option<Hit> {
        let hit = |through: bool| {
            build.assembly().hit(self.viewpoint.eye, self.ray(pointer), |part| !through || !is_hollow(part))
        };
        hit(see_inside).or_else(|| hit(false))
    }

    /// The nearest point, if it is near enough; or else the skin under the pointer.
    fn placement(&self, hand: &Hand, pointer: Pos2, shop: &Shop) -> Option<Placement> {
        let (catalogue, head) = (shop.catalogue(), &hand.branch.parts()[0]);
        let hit = self.hit(&hand.base, pointer, shop.see_inside);
        let skin = hit.and_then(|hit| hand.base.on_skin(hit, &hand.branch, shop.symmetry, catalogue));
        // The pointer is as good as on a free end when it is anywhere that the part would then lie.
        let distance = |point: &Point| {
            let reach = if point.kind == PointKind::End { head.shape.length() } else { 0.0 };
            let from = self.place(point.position)?;
            let offset = self.viewpoint.offset(point.position);
            let along = self.sight.across(offset, point.outward.0.into()) * self.sight.points_across(reach, offset);
            let share = ((pointer - from).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            // Of two in one line of sight, the nearer.
            let depth = point.outward.dot(self.ray(pointer)).max(0.0) as f32;
            Some(
                pointer.distance(from + along * share)
                    + depth
                    + if point.kind == PointKind::Between { 3.0 } else { 0.0 },
            )
        };
        let reach = if skin.is_some() { NEAR } else { FAR };
        let near = hand.points().iter().filter_map(|point| Some((distance(point).filter(|by| *by < reach)?, point)));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point.placement.clone()).or(skin)
    }

    /// Under the pointer, as far away as the craft's axis.
    fn beside_craft(&self, pointer: Pos2) -> Vector<Hull> {
        let (ahead, ray) = (self.viewpoint.target - self.viewpoint.eye, self.ray(pointer));
        self.viewpoint.eye + ray * (ahead.norm_squared() / ahead.dot(ray))
    }

    fn mark_points(&self, hand: &Hand) {
        for point in hand.points() {
            let Some(at) = self.place(point.position) else { continue };
            let is_taken = hand.snapped.as_ref().is_some_and(|(placement, _)| *placement == point.placement);
            let size = if point.kind == PointKind::Between { 3.0 } else { 5.0 };
            self.sight.painter.circle(at, size, if is_taken { GREEN } else { SKY }, line(1.5, NIGHT));
        }
    }

    fn mark_centres(&self, centres: &Centres) {
        let marks = [
            ("Mass", AMBER, Some(centres.mass), -1.0),
            ("Pressure", PINK, centres.pressure, 1.0),
            ("Thrust", VIOLET, centres.thrust.map(|(at, _)| at), -1.0),
        ];
        let painter = &self.sight.painter;
        let clear =
            self.sight.points_across(self.viewpoint.stand() * 0.8, self.viewpoint.offset(centres.mass)).min(70.0);
        for (name, colour, centre, side) in marks {
            let Some(at) = centre.and_then(|centre| self.place(centre)) else { continue };
            let end = at + vec2(side * (clear + 8.0), 0.0);
            painter.line_segment([at, end], line(1.0, colour));
            let diamond = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * 6.0);
            painter.add(Shape::convex_polygon(diamond.into(), colour, line(1.0, NIGHT)));
            self.tag(end, side, name, colour);
        }
        if let Some((at, along)) = centres.thrust
            && let Some(from) = self.place(at)
        {
            painter.arrow(from, self.sight.across(self.viewpoint.offset(at), along.0.into()) * 28.0, line(2.0, VIOLET));
        }
    }

    /// A word on a dark ground, to one side of a place.
    fn tag(&self, at: Pos2, side: f32, words: &str, colour: Color32) {
        let painter = &self.sight.painter;
        let galley = painter.layout(words.into(), theme::font(SMALL), colour, 240.0);
        let size = galley.size() + vec2(10.0, 4.0);
        let ground = Rect::from_center_size(at + vec2(0.5 * side * size.x, 0.0), size);
        painter.rect_filled(ground, 4, theme::GLASS);
        painter.galley(ground.min + vec2(5.0, 2.0), galley, colour);
    }
}

impl Shop {
    /// `None` is over a panel, or outside the window.
    fn point_at(&mut self, sight: &Sight, pointer: Option<Pos2>) {
        let mut hand = self.hand.take();
        let glass = Glass { sight, viewpoint: &self.viewpoint };
        if let Some(hand) = &mut hand {
            hand.set_symmetry(self.symmetry, self.catalogue());
            let placement = pointer.and_then(|pointer| glass.placement(hand, pointer, self));
            hand.snap(placement, self.bench.build(), self.catalogue());
            hand.floating = pointer.filter(|_| hand.result().is_none()).map(|pointer| glass.beside_craft(pointer));
        } else if self.grip.0.is_none() {
            let build = self.bench.build();
            let hit = pointer.and_then(|pointer| glass.hit(build, pointer, self.see_inside));
            self.hovered = hit.map(|hit| build.blueprint().entries[build.assembly().entry_of(hit.part)].id.clone());
        }
        self.hand = hand;
    }

    /// Lifts the part that was pressed, once the pointer has left the place.
    fn drag_to(&mut self, pointer: Pos2, copying: bool) {
        if let (Some((PointerButton::Primary, from)), Some(id), None) = (self.grip.0, &self.hovered, &self.hand)
            && from.distance(pointer) > SLACK
        {
            let (build, catalogue) = (self.bench.build(), self.catalogue());
            match if copying { build.copy(id, catalogue) } else { build.lift(id, catalogue) } {
                Some(branch) => self.pick_up(branch, true),
                // The first part stays where it is, so the drag turns the view.
                None => self.hovered = None,
            }
        }
    }

    fn release(&mut self, button: PointerButton, at: Pos2, over: Option<LayerId>) {
        let grip = self.grip.0.take().filter(|(pressed, _)| *pressed == button);
        let is_click = grip.is_some_and(|(_, from)| from.distance(at) <= SLACK);
        let dragged = self.hand.as_ref().map(|hand| hand.dragged);
        match (button, dragged, over) {
            (PointerButton::Primary, Some(_), Some(panel)) if panel.id == super::catalogue::id() => self.delete(),
            (PointerButton::Primary, Some(true), Some(_)) => self.hand = None,
            (PointerButton::Primary, Some(dragged), None) if dragged || grip.is_some() => self.put_down(),
            (PointerButton::Secondary, Some(_), None) if is_click => self.hand = None,
            (_, None, None) if is_click => self.selected = self.hovered.clone(),
            _ => {}
        }
    }
}

pub fn work(
    mut contexts: EguiContexts,
    eye: Res<Eye>,
    now: Res<Now>,
    mut loading: ResMut<Loading>,
    mut shop: ResMut<Shop>,
) -> Result {
    let (context, shop) = (&*contexts.ctx_mut()?, &mut *shop);
    let painter = context.layer_painter(LayerId::background());
    let sight = Sight::new(painter, context.viewport_rect(), &eye, &shop.universe.system, now.0);
    let panel_at = |at: Pos2| context.layer_id_at(at).filter(|layer| *layer != LayerId::background());
    let (events, pointer, copying) =
        context.input(|input| (input.events.clone(), input.pointer.latest_pos(), input.modifiers.command));
    // One by one, since a whole drag can fall within a slow frame.
    for event in &events {
        let Event::PointerButton { pos, button, pressed, .. } = *event else { continue };
        if shop.dialog.is_some() {
            break;
        }
        shop.drag_to(pos, copying);
        shop.point_at(&sight, panel_at(pos).is_none().then_some(pos));
        if pressed {
            shop.grip.0 = panel_at(pos).is_none().then_some((button, pos));
        } else {
            shop.release(button, pos, panel_at(pos));
        }
    }
    pointer.into_iter().for_each(|pointer| shop.drag_to(pointer, copying));
    let pointer = pointer.filter(|at| panel_at(*at).is_none() && shop.dialog.is_none());
    shop.point_at(&sight, pointer);

    let glass = Glass { sight: &sight, viewpoint: &shop.viewpoint };
    if let Some(review) = shop.reviewer.review().filter(|review| shop.show_centres && !review.stages.is_empty()) {
        glass.mark_centres(&review.centres);
    }
    shop.hand.iter().for_each(|hand| glass.mark_points(hand));
    let label = match (&shop.hand, &shop.hovered) {
        (Some(Hand { snapped: Some((_, Err(cause))), .. }), _) => {
            Some((crate::interface::words::capitalised(cause), RED))
        }
        (None, Some(id)) if shop.selected != shop.hovered => shop.entry(id).map(|entry| (shop.title_of(entry), INK)),
        _ => None,
    };
    if let Some(((words, colour), at)) = label.zip(pointer) {
        glass.tag(at + vec2(16.0, 14.0), 1.0, &words, colour);
    }
    if shop.hand.is_some() {
        context.set_cursor_icon(CursorIcon::Grabbing);
    }
    if shop.reviewer.is_busy() {
        loading.hold("the design's figures");
    }
    Ok(())
}

fn advice(shop: &Shop) -> &'static str {
    let kinds = shop.shown().blueprint().entries.iter().filter_map(|entry| shop.catalogue().listing(&entry.kind));
    let has = |category| kinds.clone().any(|listing| listing.category() == category);
    let Some(hand) = &shop.hand else {
        return match shop.shown().blueprint().entries.len() {
            0 => "Start with a capsule or a probe core: click one in the list",
            _ if !has(Category::Engines) && !has(Category::Solids) && !has(Category::Landing) => {
                match has(Category::Tanks) {
                    true => "Now an engine: drag one from Engines to the foot of the tank",
                    false => "Now a tank: drag one from Tanks to the foot of the craft",
                }
            }
            ..=4 if !has(Category::Coupling) => {
                "For another stage, add an Interstage from Coupling, and then a tank and engines"
            }
            _ => "Click a part to change it. Drag to move it, with Ctrl to copy it. Drag the hall to turn",
        };
    };
    match shop.catalogue().listing(&hand.branch.head().kind).map(|listing| listing.mounting()) {
        _ if hand.base.blueprint().entries.is_empty() => "Put it anywhere in the hall",
        Some(Mounting::Side) => "Put it on the side of a part. Esc puts it back",
        Some(Mounting::Stack) if hand.points().is_empty() => "There is no free end that this fits. Esc puts it back",
        Some(Mounting::Stack) => "Put it on a blue point. Esc puts it back",
        _ => "Put it on a blue point, or on the side of a part. Esc puts it back",
    }
}

/// The bar under the craft.
pub fn tools(context: &Context, shop: &mut Shop) {
    theme::area("shop tools", Align2::CENTER_BOTTOM, vec2(0.0, MARGIN)).show(context, |ui| {
        theme::glass(ui, 470.0, 6, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                ui.add_sized(vec2(66.0, widgets::HEIGHT), bevy_egui::egui::Label::new(text("Symmetry", 12.0, DIM)));
                for count in SYMMETRIES {
                    let label = format!("{count}×");
                    let button = Button::new(&label).hint("Copies round the axis, for the next part (X)").width(30.0);
                    if button.lit((count == shop.symmetry).then_some(SKY)).show(ui) {
                        shop.symmetry = count;
                    }
                }
                ui.add_space(8.0);
                let switches = [
                    ("See inside", "I", "Look and reach through fairings and interstages", &mut shop.see_inside),
                    (
                        "Centres",
                        "C",
                        "A rocket is stable when its centre of pressure is behind its centre of mass",
                        &mut shop.show_centres,
                    ),
                ];
                let width = widgets::share_of_row(ui, switches.len());
                for (label, key, hint, on) in switches {
                    *on ^= Button::new(label).key(key).hint(hint).width(width).lit(on.then_some(SKY)).show(ui);
                }
            });
            let colour = if shop.hand.is_some() || shop.shown().blueprint().entries.len() < 4 { AMBER } else { DIM };
            ui.vertical_centered(|ui| ui.label(text(advice(shop), SMALL, colour)));
        })
    });
}
