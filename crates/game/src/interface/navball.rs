//! The navball: the sky and ground as seen along the craft's nose, which is at its middle.

use super::icons;
use super::theme::{AMBER, EDGE, INK, NIGHT, faded, font, line};
use crate::helm::Reference;
use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Pos2, Shape, Vec2, vec2};
use std::f32::consts::{PI, TAU};
use worldline_flight::{Aim, Situation};
use worldline_orbit::{Hull, State, Vector};
use worldline_pilot::{Bearing, Hold};

const SKY: Color32 = Color32::from_rgb(44, 125, 196);
const GROUND: Color32 = Color32::from_rgb(150, 96, 52);
const STEPS: u32 = 72;

/// North, east and up, in the craft's own axes.
struct Horizon([Vector<Hull>; 3]);

impl Horizon {
    fn of(situation: &Situation) -> Self {
        let up = situation.local.up;
        let north = situation.north_pole().across(up).direction().unwrap_or_else(|| up.any_normal());
        Self([north, north.cross(up), up].map(|axis| situation.rigid.attitude.inverse() * axis))
    }

    fn direction(&self, heading_deg: f64, pitch_deg: f64) -> Vector<Hull> {
        let ([north, east, up], heading, pitch) = (self.0, heading_deg.to_radians(), pitch_deg.to_radians());
        (north * heading.cos() + east * heading.sin()) * pitch.cos() + up * pitch.sin()
    }
}

/// Of the nose, in degrees. Pointing straight up or down, the heading is that which pitching over would give.
pub fn heading_and_pitch(situation: &Situation) -> (f64, f64) {
    let [north, east, up] = Horizon::of(situation).0.map(|axis| axis.0);
    let heading = if up.x.abs() > 0.999_99 { east.z.atan2(north.z) } else { east.x.atan2(north.x) };
    (heading.to_degrees().round().rem_euclid(360.0), up.x.clamp(-1.0, 1.0).asin().to_degrees())
}

struct Ball<'a> {
    painter: &'a Painter,
    centre: Pos2,
    radius: f32,
}

impl Ball<'_> {
    fn place(&self, direction: Vector<Hull>) -> Pos2 {
        self.centre + vec2(direction.0.y as f32, direction.0.z as f32) * self.radius
    }

    /// The near side of a curve whose parameter runs from 0 to 1.
    fn curve(&self, width: f32, colour: Color32, along: impl Fn(f64) -> Vector<Hull>) {
        let points: Vec<_> = (0..=STEPS).map(|step| along(f64::from(step) / f64::from(STEPS))).collect();
        for run in points.split(|point| point.0.x < 0.0).filter(|run| run.len() > 1) {
            self.painter.line(run.iter().map(|point| self.place(*point)).collect(), line(width, colour));
        }
    }

    fn label(&self, direction: Vector<Hull>, text: &str, size: f32) {
        let facing = ((direction.0.x as f32 - 0.4) * 4.0).clamp(0.0, 1.0);
        self.painter.text(self.place(direction), Align2::CENTER_CENTER, text, font(size), faded(INK, facing));
    }

    /// The ground lies between the rim and the near half of the horizon, which is half an ellipse.
    fn fill(&self, up: Vector<Hull>) {
        self.painter.circle_filled(self.centre, self.radius, SKY);
        let upward = Vec2::angled((up.0.z as f32).atan2(up.0.y as f32)) * self.radius;
        let mut ground = Mesh::default();
        for step in 0..=STEPS {
            let (sin, cos) = (PI * step as f32 / STEPS as f32).sin_cos();
            for rise in [-sin, -sin * up.0.x as f32] {
                ground.colored_vertex(self.centre + upward.rot90() * cos + upward * rise, GROUND);
            }
        }
        self.painter.add(strip(ground));
    }

    /// Darkens toward the rim, so that the disc looks round.
    fn shade(&self) {
        for [inner, outer] in [[(0.45, 0), (0.85, 70)], [(0.85, 70), (1.0, 190)]] {
            let mut ring = Mesh::default();
            for step in 0..=STEPS {
                for (reach, dark) in [inner, outer] {
                    let out = Vec2::angled(TAU * step as f32 / STEPS as f32) * self.radius * reach;
                    ring.colored_vertex(self.centre + out, Color32::from_black_alpha(dark));
                }
            }
            self.painter.add(strip(ring));
        }
        self.painter.circle_stroke(self.centre, self.radius - 1.0, line(3.0, EDGE));
    }
}

fn strip(mut mesh: Mesh) -> Shape {
    mesh.indices = (2..mesh.vertices.len() as u32).flat_map(|last| [last - 2, last - 1, last]).collect();
    Shape::mesh(mesh)
}

/// What is marked on the ball, with its direction. `target` is where that is from the craft, and how it moves.
pub fn marks(
    situation: &Situation,
    reference: Reference,
    target: Option<State>,
    burn: Option<Vector>,
) -> Vec<(Hold, Vector)> {
    let orbital = [Aim::Prograde, Aim::Retrograde, Aim::Normal, Aim::Antinormal, Aim::RadialOut, Aim::RadialIn];
    let shown = match reference {
        Reference::Orbit => &orbital[..],
        Reference::Surface if situation.surface_velocity().norm() <= 1.0 => &[],
        Reference::Surface | Reference::Target => &orbital[..2],
    };
    let holds = shown.iter().map(|aim| reference.adapt(Hold::Aim(*aim)));
    let holds = holds.chain([Bearing::Toward, Bearing::Away].map(Hold::Target)).chain(burn.map(Hold::Along));
    let direction = |hold: Hold| match hold {
        Hold::Aim(aim) => Some(aim.direction(situation.rigid.state, situation.local.body_spin)),
        Hold::Target(bearing) => bearing.direction(target?),
        _ => burn,
    };
    holds.filter_map(|hold| Some((hold, direction(hold)?))).collect()
}

pub fn paint(painter: &Painter, centre: Pos2, radius: f32, situation: &Situation, marks: &[(Hold, Vector)]) {
    let (ball, horizon) = (Ball { painter, centre, radius }, Horizon::of(situation));
    ball.fill(horizon.0[2]);
    for pitch in (-80..=80i32).step_by(10) {
        let (width, strength) =
            [(1.0, 0.08), (1.0, 0.3), (1.6, 1.0)][usize::from(pitch % 30 == 0) + usize::from(pitch == 0)];
        ball.curve(width, faded(INK, strength), |share| horizon.direction(360.0 * share, f64::from(pitch)));
    }
    for (point, name) in (0..).zip(["N", "45", "E", "135", "S", "225", "W", "315"]) {
        let (heading, cardinal) = (45.0 * f64::from(point), point % 2 == 0);
        let colour = faded(INK, if cardinal { 0.3 } else { 0.08 });
        ball.curve(1.0, colour, |share| horizon.direction(heading, 160.0 * share - 80.0));
        ball.label(horizon.direction(heading, 7.0), name, if cardinal { 13.0 } else { 10.0 });
        if cardinal {
            for pitch in [-60i32, -30, 30, 60] {
                let beside = 7.0 / f64::from(pitch).to_radians().cos();
                ball.label(horizon.direction(heading + beside, f64::from(pitch)), &pitch.abs().to_string(), 10.0);
            }
            ball.label(horizon.direction(heading, 45.0), name, 11.0);
        }
    }
    ball.shade();

    for &(hold, direction) in marks {
        let mut direction = situation.rigid.attitude.inverse() * direction;
        let mut facing = (6.0 * direction.0.x as f32 - 2.0).clamp(0.0, 1.0);
        // A burn that is out of sight waits at the rim, on the side to turn toward.
        if matches!(hold, Hold::Along(_)) && facing < 1.0 {
            (direction, facing) = (direction.across(Vector::X).direction().unwrap_or(Vector::Y) * 0.866, 0.6);
        }
        for (width, colour) in [(3.6, faded(NIGHT, 0.7)), (1.8, icons::hold_colour(hold))] {
            icons::hold(painter, hold, ball.place(direction), 7.0, width, faded(colour, facing));
        }
    }
    icons::nose(painter, centre, 24.0, 4.2, NIGHT);
    icons::nose(painter, centre, 23.0, 2.2, AMBER);
}
