//! Symbols on the map, with labels that give way to each other.

use super::picks::Pick;
use super::sight::Sight;
use crate::interface::theme::{DIM, GLASS, INK, NIGHT, SMALL, faded, font, line};
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Vec2, vec2};
use worldline_orbit::{BodyId, Vector};

#[derive(Clone, Copy)]
pub enum Symbol {
    Craft,
    /// With its radius in points.
    Body(BodyId, f32),
    /// A body where it will be.
    Ghost(f32),
    Apsis,
    /// Ascending or not.
    Node(bool),
    Burn,
    Crossing,
    Impact,
}

pub struct Mark {
    /// From the eye.
    pub at: Vector,
    pub symbol: Symbol,
    pub colour: Color32,
    pub title: String,
    pub note: Option<String>,
    /// Where labels would overlap, the lowest is kept.
    pub rank: u8,
}

#[derive(Default)]
pub struct Marks(Vec<(Mark, Option<Pick>)>);

impl Marks {
    pub fn add(&mut self, mark: Mark, on_click: Option<Pick>) {
        self.0.push((mark, on_click));
    }

    /// Returns what is under `pointer`. No label is put on `kept_clear`.
    pub fn paint(mut self, sight: &Sight, pointer: Option<Pos2>, kept_clear: Vec<Rect>) -> Option<Pick> {
        self.0.sort_by_key(|(mark, _)| mark.rank);
        let (mut taken, mut drawn, mut under) = (kept_clear, Vec::new(), Vec::new());
        for (mark, pick) in self.0 {
            let itself = if let Symbol::Body(body, _) = mark.symbol { Some(body) } else { None };
            let Some((at, hidden)) = sight.place(mark.at, itself) else { continue };
            if hidden && mark.rank > 0 {
                continue;
            }
            // The player's own craft is never lost from sight: behind a body it is only dimmed.
            let mark =
                if hidden { Mark { colour: faded(DIM, 0.7), note: Some("behind".into()), ..mark } } else { mark };
            // A piece that has barely left its craft would only hide it, and a burn may leave an apsis where it was.
            let repeats = |(place, title): &(Pos2, String)| {
                place.distance(at) < 7.0 && (matches!(mark.symbol, Symbol::Craft) || *title == mark.title)
            };
            if drawn.iter().any(repeats) {
                continue;
            }
            drawn.push((at, mark.title.clone()));
            let reach = mark.symbol.paint(&sight.painter, at, mark.colour);
            let label = mark.label(&sight.painter, at, reach, &taken);
            // A symbol is preferred to a label, and the nearer of two symbols.
            let on_symbol = pointer.map(|pointer| pointer.distance(at)).filter(|distance| *distance < reach + 5.0);
            let on_label = label.zip(pointer).filter(|(label, pointer)| label.contains(*pointer)).map(|_| f32::MAX);
            under.extend(on_symbol.or(on_label).zip(pick));
            taken.extend(label);
            taken.push(Rect::from_center_size(at, Vec2::splat(8.0)));
        }
        under.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, pick)| pick)
    }
}

/// The point of a path that a click would choose.
pub fn hover(painter: &Painter, at: Pos2) {
    painter.circle(at, 4.5, INK, line(1.5, NIGHT));
}

impl Mark {
    /// At the eye, with no note.
    pub fn new(symbol: Symbol, colour: Color32, title: String, rank: u8) -> Self {
        Self { at: Vector::ZERO, symbol, colour, title, note: None, rank }
    }

    /// On the first side of the symbol where there is room.
    fn label(&self, painter: &Painter, at: Pos2, reach: f32, taken: &[Rect]) -> Option<Rect> {
        let title = painter.layout_no_wrap(
            Some(self.title.clone()).filter(|title| !title.is_empty())?,
            font(12.0),
            self.colour,
        );
        let note = self.note.clone().map(|note| painter.layout_no_wrap(note, font(SMALL), DIM));
        let under = note.as_ref().map_or(Vec2::ZERO, |note| note.size());
        let (padding, size) = (vec2(5.0, 2.0), vec2(title.size().x.max(under.x), title.size().y + under.y));
        let sides = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        let places =
            sides.map(|side| side.anchor_size(at - side.to_sign() * (0.7 * reach + 3.0), size + 2.0 * padding));
        let rect = places.into_iter().find(|rect| !taken.iter().any(|other| other.intersects(*rect)))?;
        painter.rect_filled(rect, 4, faded(GLASS, 0.96));
        if let Some(note) = note {
            painter.galley(rect.min + padding + vec2(0.0, title.size().y), note, DIM);
        }
        painter.galley(rect.min + padding, title, self.colour);
        Some(rect)
    }
}

impl Symbol {
    /// Returns its radius.
    fn paint(self, painter: &Painter, at: Pos2, colour: Color32) -> f32 {
        let diamond = |size: f32| [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| at + way * size).into();
        let cross = |way: Vec2| Shape::line_segment([at - way, at + way], line(2.0, colour));
        let ring = |radius: f32, width: f32| Shape::circle_stroke(at, radius, line(width, colour));
        let (shapes, radius) = match self {
            Self::Craft => {
                (vec![Shape::circle_filled(at, 7.0, NIGHT), Shape::circle_filled(at, 3.0, colour), ring(5.5, 1.2)], 7.0)
            }
            Self::Body(_, radius) if radius < 2.5 => (vec![Shape::circle_filled(at, 2.5, colour)], 3.0),
            Self::Body(_, radius) if radius < 8.0 => (vec![ring(radius + 1.5, 1.0)], radius + 2.0),
            Self::Body(_, radius) => (Vec::new(), radius),
            Self::Ghost(radius) => (vec![ring(radius.max(3.0), 1.0)], radius),
            Self::Apsis => (vec![Shape::convex_polygon(diamond(5.5), colour, line(1.0, NIGHT))], 5.0),
            Self::Node(ascending) => {
                let corners = [vec2(0.0, -5.0), vec2(4.5, 3.0), vec2(-4.5, 3.0)]
                    .map(|corner| at + if ascending { corner } else { -corner });
                (vec![Shape::convex_polygon(corners.into(), colour, line(1.0, NIGHT))], 5.0)
            }
            Self::Burn => (vec![Shape::circle_filled(at, 7.0, NIGHT), ring(6.0, 2.5)], 7.0),
            Self::Crossing => (vec![Shape::circle_filled(at, 4.0, NIGHT), ring(4.0, 1.6)], 5.0),
            Self::Impact => (vec![cross(vec2(4.0, 4.0)), cross(vec2(4.0, -4.0))], 5.0),
        };
        painter.extend(shapes);
        radius
    }
}
