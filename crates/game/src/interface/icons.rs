//! Icons, and the marks for directions of flight, drawn as lines so that they are sharp at any size.

use super::theme::{AMBER, GREEN, PINK, SKY, VIOLET, line};
use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Vec2};
use worldline_flight::Aim;
use worldline_pilot::{Bearing, Hold};

pub fn colour(aim: Aim) -> Color32 {
    match aim {
        Aim::Normal | Aim::Antinormal => VIOLET,
        Aim::RadialOut | Aim::RadialIn => SKY,
        _ => GREEN,
    }
}

/// `size` is the radius of the mark's middle part.
pub fn aim(painter: &Painter, aim: Aim, centre: Pos2, size: f32, width: f32, colour: Color32) {
    let stroke = line(width, colour);
    let at = |degrees: f32, reach: f32| centre + Vec2::angled(degrees.to_radians()) * size * reach;
    let spokes = |angles: &[f32], from: f32, to: f32| {
        painter.extend(angles.iter().map(|&angle| Shape::line_segment([at(angle, from), at(angle, to)], stroke)));
    };
    let triangle = |tip: f32| Shape::closed_line([0.0, 120.0, 240.0].map(|by| at(tip + by, 1.4)).into(), stroke);
    let diagonals = [45.0, 135.0, 225.0, 315.0];
    painter.add(match aim {
        Aim::Normal => triangle(-90.0),
        Aim::Antinormal => triangle(90.0),
        _ => Shape::circle_stroke(centre, size, stroke),
    });
    match aim {
        Aim::Prograde | Aim::SurfacePrograde => spokes(&[0.0, 180.0, 270.0], 1.0, 1.8),
        Aim::Retrograde | Aim::SurfaceRetrograde => {
            spokes(&diagonals, 0.0, 1.0);
            spokes(&[30.0, 150.0, 270.0], 1.0, 1.8);
        }
        Aim::Normal => {}
        Aim::Antinormal => spokes(&[30.0, 150.0, 270.0], 0.7, 1.5),
        Aim::RadialOut => spokes(&diagonals, 1.0, 1.7),
        Aim::RadialIn => spokes(&diagonals, 0.4, 1.0),
    }
    if matches!(aim, Aim::Prograde | Aim::SurfacePrograde | Aim::Normal | Aim::RadialOut) {
        painter.circle_filled(centre, 0.7 * width, colour);
    }
}

/// A broken ring for the way to the target, and three spokes for the way from it.
pub fn target(painter: &Painter, toward: bool, centre: Pos2, size: f32, width: f32, colour: Color32) {
    let at = |degrees: f32, reach: f32| centre + Vec2::angled(degrees.to_radians()) * size * reach;
    let arc = |from: f32| {
        Shape::line((0..=4u8).map(|step| at(from + 15.0 * f32::from(step), 1.3)).collect(), line(width, colour))
    };
    let spoke = |angle: f32| Shape::line_segment([at(angle, 0.6), at(angle, 1.6)], line(width, colour));
    painter.extend(if toward {
        [15.0, 105.0, 195.0, 285.0].map(arc).to_vec()
    } else {
        [30.0, 150.0, 270.0].map(spoke).to_vec()
    });
    painter.circle_filled(centre, 0.7 * width, colour);
}

pub fn hold_colour(hold: Hold) -> Color32 {
    match hold {
        Hold::Aim(aim) => colour(aim),
        Hold::Target(_) => PINK,
        _ => AMBER,
    }
}

/// The mark for the direction that a hold follows.
pub fn hold(painter: &Painter, hold: Hold, centre: Pos2, size: f32, width: f32, colour: Color32) {
    match hold {
        Hold::Aim(way) => aim(painter, way, centre, size, width, colour),
        Hold::Target(Bearing::Prograde) => aim(painter, Aim::Prograde, centre, size, width, colour),
        Hold::Target(Bearing::Retrograde) => aim(painter, Aim::Retrograde, centre, size, width, colour),
        Hold::Target(Bearing::Port) => {
            painter.extend([0.6, 1.4].map(|reach| Shape::circle_stroke(centre, reach * size, line(width, colour))))
        }
        Hold::Target(way) => target(painter, way == Bearing::Toward, centre, size, width, colour),
        Hold::Along(_) => {
            target(painter, false, centre, 1.1 * size, width, colour);
            let bars = [30f32, 150.0, 270.0].map(|angle| Vec2::angled(angle.to_radians()) * size);
            let bar = |out: Vec2| {
                Shape::line_segment(
                    [-0.5, 0.5].map(|side| centre + 1.76 * out + side * out.rot90()),
                    line(width, colour),
                )
            };
            painter.extend(bars.map(bar));
        }
        Hold::Attitude | Hold::Off => nose(painter, centre, 1.8 * size, width, colour),
    }
}

/// The craft's own nose: wings and a notch.
pub fn nose(painter: &Painter, centre: Pos2, size: f32, width: f32, colour: Color32) {
    let points = [(-1.0, 0.0), (-0.36, 0.0), (0.0, 0.36), (0.36, 0.0), (1.0, 0.0)];
    painter.line(points.map(|(x, y)| centre + Vec2::new(x, y) * size).into(), line(width, colour));
    painter.circle_filled(centre, 0.7 * width, colour);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Close,
    Plus,
    Minus,
    Left,
    Right,
    Up,
    Down,
    Bin,
}

/// `size` is half its width.
pub fn paint(painter: &Painter, icon: Icon, centre: Pos2, size: f32, colour: Color32) {
    let strokes: &[&[(f32, f32)]] = match icon {
        Icon::Close => &[&[(-0.8, -0.8), (0.8, 0.8)], &[(-0.8, 0.8), (0.8, -0.8)]],
        Icon::Plus => &[&[(-1.0, 0.0), (1.0, 0.0)], &[(0.0, -1.0), (0.0, 1.0)]],
        Icon::Minus => &[&[(-1.0, 0.0), (1.0, 0.0)]],
        Icon::Left => &[&[(0.5, -1.0), (-0.5, 0.0), (0.5, 1.0)]],
        Icon::Right => &[&[(-0.5, -1.0), (0.5, 0.0), (-0.5, 1.0)]],
        Icon::Up => &[&[(-1.0, 0.5), (0.0, -0.5), (1.0, 0.5)]],
        Icon::Down => &[&[(-1.0, -0.5), (0.0, 0.5), (1.0, -0.5)]],
        Icon::Bin => &[
            &[(-1.1, -0.7), (1.1, -0.7)],
            &[(-0.4, -1.15), (0.4, -1.15)],
            &[(-0.8, -0.7), (-0.6, 1.1), (0.6, 1.1), (0.8, -0.7)],
        ],
    };
    for stroke in strokes {
        painter.line(stroke.iter().map(|&(x, y)| centre + Vec2::new(x, y) * size).collect(), line(1.5, colour));
    }
}
