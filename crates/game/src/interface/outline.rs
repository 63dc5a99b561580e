//! Parts as flat outlines: around one in the view, and as a drawing of a whole craft.

use super::theme::{DIM, EDGE, NIGHT, RED, line};
use bevy_egui::egui::{Pos2, Rect, Sense, Shape, Ui, Vec2, emath::RectTransform, pos2};
use worldline_craft::{Part, Structure};
use worldline_orbit::Vector;

/// The convex hull, by Andrew's monotone chain.
pub fn around(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<Pos2> = Vec::new();
    for _ in ["lower", "upper"] {
        let first = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[first..]
                && (b - a).rot90().dot(point - a) >= -0.01
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

/// The craft from the side, nose up, with the part of this id in red and turned toward the right.
pub fn drawing(ui: &mut Ui, size: Vec2, structure: &Structure, marked: Option<&str>) {
    let is_marked = |part: &&Part| Some(part.id.as_str()) == marked;
    let right = structure
        .parts()
        .iter()
        .find(is_marked)
        .and_then(|part| part.centre().across(Vector::X).direction())
        .unwrap_or(Vector::Y);
    let flat = |part: &Part| -> Vec<Pos2> {
        part.corners().into_iter().map(|corner| pos2(corner.dot(right) as f32, -corner.0.x as f32)).collect()
    };
    let whole = Rect::from_points(&structure.parts().iter().flat_map(flat).collect::<Vec<_>>());
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let fitted = RectTransform::from_to(
        whole,
        Rect::from_center_size(rect.center(), whole.size() * (size / whole.size()).min_elem()),
    );

    let mut parts: Vec<&Part> = structure.parts().iter().collect();
    parts.sort_by_key(is_marked);
    for part in parts {
        let hull = around(flat(part).into_iter().map(|point| fitted * point).collect());
        if is_marked(&part) {
            let bounds = Rect::from_points(&hull);
            ui.painter().circle_stroke(bounds.center(), (0.5 * bounds.size().length() + 5.0).min(30.0), line(1.0, RED));
        }
        let (fill, edge) = if is_marked(&part) { (RED, NIGHT) } else { (EDGE, DIM) };
        ui.painter().add(Shape::convex_polygon(hull, fill, line(0.6, edge)));
    }
}
