//! Lines of constant width. They are projected in `f64` and split until the eye cannot tell them
//! from the true curve, so they are smooth and steady at any zoom, and they stop at a body's limb.

use crate::eye::{Eye, wide, wide_turn};
use bevy::math::{DMat3, DQuat, DVec2, DVec3};
use bevy_egui::egui::{Painter, Pos2, Rect, Stroke, Vec2, vec2};
use std::ops::Range;
use worldline_orbit::{BodyId, Fixed, Instant, Vector};
use worldline_planet::System;

/// How far, in points, a chord may stray from its curve, and a line's end from the limb that hides it.
const TOLERANCE: f64 = 0.1;
/// A line is tested for being hidden at least this often, in points.
const STRIDE: f32 = 12.0;
const FIRST_CHORDS: u32 = 12;
const DEEPEST: u32 = 30;
/// Nothing is drawn nearer to the eye than this.
const NEAR: f64 = 1.0;

/// A body that can hide things, in axes where it is the unit sphere.
struct Screen {
    body: BodyId,
    from_lens: DMat3,
    eye: DVec3,
    radii: DVec3,
}

pub struct Sight {
    pub painter: Painter,
    window: Rect,
    lens_from_world: DQuat,
    /// In points.
    focal_length: f64,
    screens: Vec<Screen>,
}

/// A point in the lens's axes, with where it falls and whether it can be seen.
#[derive(Clone, Copy)]
struct Spot {
    lens: DVec3,
    at: Pos2,
    seen: bool,
}

impl Screen {
    fn hides(&self, lens: DVec3) -> bool {
        let along = self.from_lens * lens;
        let nearest = (-self.eye.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        // A little is spared, so that what stands on the ground is not hidden by it.
        (self.eye + along * nearest).length() < 0.9995
    }
}

impl Sight {
    pub fn new(painter: Painter, window: Rect, eye: &Eye, system: &System, now: Instant) -> Self {
        let (world_from_lens, focal_length) =
            (wide_turn(eye.orientation), f64::from(window.height()) / 2.0 / (eye.field_of_view / 2.0).tan());
        let screens = system.bodies().iter().filter_map(|body| {
            let centre = wide(eye.offset(system, now, body.id, Vector::ZERO));
            (body.shape.radii.max() * focal_length > 2.0 * centre.length()).then(|| {
                let squeeze = DMat3::from_diagonal(DVec3::from_array(body.shape.radii.into()).recip());
                let from_world = squeeze * DMat3::from_quat(wide_turn(body.spin.at(now).inertial_from_fixed).inverse());
                Screen {
                    body: body.id,
                    from_lens: from_world * DMat3::from_quat(world_from_lens),
                    eye: from_world * -centre,
                    radii: DVec3::from_array(body.shape.radii.into()),
                }
            })
        });
        Self { painter, window, lens_from_world: world_from_lens.inverse(), focal_length, screens: screens.collect() }
    }

    /// How many points a length spans at `offset` from the eye.
    pub fn points_across(&self, length: f64, offset: Vector) -> f32 {
        (length * self.focal_length / offset.norm()) as f32
    }

    /// Where `offset` from the eye falls, if that is in the window, and whether a body other than `itself` hides it.
    pub fn place(&self, offset: Vector, itself: Option<BodyId>) -> Option<(Pos2, bool)> {
        let lens = self.lens_from_world * wide(offset);
        let hidden = self.screens.iter().any(|screen| Some(screen.body) != itself && screen.hides(lens));
        Some((self.spot(lens).at, hidden)).filter(|(at, _)| lens.z < -NEAR && self.window.contains(*at))
    }

    fn spot(&self, lens: DVec3) -> Spot {
        let across = lens.truncate() * self.focal_length / -lens.z;
        let at = self.window.center() + vec2(across.x as f32, -across.y as f32);
        Spot { lens, at, seen: !self.screens.iter().any(|screen| screen.hides(lens)) }
    }

    /// `path` gives the offset from the eye at each of `times`.
    pub fn curve(&self, path: impl Fn(f64) -> Vector, times: Range<f64>, stroke: Stroke) {
        for run in self.trace(path, times) {
            self.painter.line(run, stroke);
        }
    }

    /// The point of a curve that is seen nearest to `pointer`: how many points away, and its time.
    pub fn nearest(&self, path: impl Fn(f64) -> Vector, times: Range<f64>, pointer: Pos2) -> Option<(f32, f64)> {
        let (flat, mut best) = (|at: Pos2| DVec3::new(at.x.into(), at.y.into(), 0.0), None::<(f64, [f64; 2])>);
        self.chords(&path, times, |seconds, [a, b]| {
            let distance = distance_to_chord(flat(pointer), flat(a.at), flat(b.at));
            if (a.seen || b.seen) && best.is_none_or(|(least, _)| distance < least) {
                best = Some((distance, seconds));
            }
        });
        let (_, [mut early, mut late]) = best?;
        let off = |seconds: f64| self.spot(self.lens_from_world * wide(path(seconds))).at.distance(pointer);
        for _ in 0..40 {
            let [first, second] = [0.382, 0.618].map(|share| early + share * (late - early));
            if off(first) < off(second) { late = second } else { early = first }
        }
        Some((off(early), early))
    }

    /// Where on screen a small step from `offset` along `direction` goes, as a share of one across the line of sight.
    pub fn across(&self, offset: Vector, direction: Vector) -> Vec2 {
        let across = self.lens_from_world * wide(direction.across(offset / offset.norm()));
        vec2(across.x as f32, -across.y as f32)
    }

    /// The direction that is seen at `pointer`.
    pub fn ray(&self, pointer: Pos2) -> Vector {
        let from_middle = pointer - self.window.center();
        let ray = DVec3::new(from_middle.x.into(), (-from_middle.y).into(), -self.focal_length);
        (self.lens_from_world.inverse() * ray.normalize()).to_array().into()
    }

    /// The point of a body's datum that is seen at `pointer`.
    pub fn ground(&self, pointer: Pos2) -> Option<(BodyId, Vector<Fixed>)> {
        let ray = self.lens_from_world * wide(self.ray(pointer));
        let hits = self.screens.iter().filter_map(|screen| {
            let along = screen.from_lens * ray;
            let nearest = -screen.eye.dot(along) / along.length_squared();
            let reach =
                nearest - ((1.0 - (screen.eye + along * nearest).length_squared()) / along.length_squared()).sqrt();
            (reach > 0.0).then(|| (reach, screen.body, ((screen.eye + along * reach) * screen.radii).to_array().into()))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, body, point)| (body, point))
    }

    fn trace(&self, path: impl Fn(f64) -> Vector, times: Range<f64>) -> Vec<Vec<Pos2>> {
        let mut runs = Vec::new();
        self.chords(&path, times, |_, [a, b]| self.reveal(a, b, DEEPEST, &mut runs));
        runs
    }

    /// Calls `each` with the times and the ends of every chord that is in the window.
    fn chords(
        &self,
        path: &impl Fn(f64) -> Vector,
        Range { start: from, end: to }: Range<f64>,
        mut each: impl FnMut([f64; 2], [Spot; 2]),
    ) {
        let point = |seconds: f64| (seconds, self.lens_from_world * wide(path(seconds)));
        let at_step = |step: u32| point(from + (to - from) * f64::from(step) / f64::from(FIRST_CHORDS));
        let mut last = at_step(0);
        let mut ahead: Vec<_> = (1..=FIRST_CHORDS).rev().map(|step| (at_step(step), 0)).collect();
        while let Some((next, depth)) = ahead.pop() {
            let middle = point(0.5 * (last.0 + next.0));
            let nearest = distance_to_chord(DVec3::ZERO, last.1, next.1);
            if depth < DEEPEST && distance_to_chord(middle.1, last.1, next.1) * self.focal_length > TOLERANCE * nearest
            {
                ahead.extend([(next, depth + 1), (middle, depth + 1)]);
                continue;
            }
            if let Some(ends) = self.clip(last.1, next.1) {
                each([last.0, next.0], ends.map(|end| self.spot(end)));
            }
            last = next;
        }
    }

    /// The part of a chord that is in front of the eye and within the window, or nearly.
    fn clip(&self, a: DVec3, b: DVec3) -> Option<[DVec3; 2]> {
        let slope =
            (DVec2::new(self.window.width().into(), self.window.height().into()) / 2.0 + 8.0) / self.focal_length;
        let room = |p: DVec3| {
            let reach = slope * -p.z;
            [-p.z - NEAR, reach.x - p.x, reach.x + p.x, reach.y - p.y, reach.y + p.y]
        };
        let (mut from, mut to) = (0.0f64, 1.0f64);
        for (at_a, at_b) in room(a).into_iter().zip(room(b)) {
            match (at_a < 0.0, at_b < 0.0) {
                (true, true) => return None,
                (true, false) => from = from.max(at_a / (at_a - at_b)),
                (false, true) => to = to.min(at_a / (at_a - at_b)),
                (false, false) => {}
            }
        }
        (from < to).then(|| [a.lerp(b, from), a.lerp(b, to)])
    }

    /// Adds what can be seen of a chord to `runs`.
    fn reveal(&self, a: Spot, b: Spot, depth: u32, runs: &mut Vec<Vec<Pos2>>) {
        let longest = if a.seen == b.seen { STRIDE } else { TOLERANCE as f32 };
        if depth > 0 && a.at.distance(b.at) > longest && !self.screens.is_empty() {
            // This share of the chord is halfway across the screen.
            let middle = self.spot(a.lens.lerp(b.lens, a.lens.z / (a.lens.z + b.lens.z)));
            self.reveal(a, middle, depth - 1, runs);
            self.reveal(middle, b, depth - 1, runs);
        } else if a.seen && b.seen {
            match runs.last_mut().filter(|run| run.last().is_some_and(|end| end.distance(a.at) < 0.5)) {
                Some(run) if run[run.len() - 1].distance(b.at) < 0.02 => {}
                Some(run) => run.push(b.at),
                None => runs.push(vec![a.at, b.at]),
            }
        }
    }
}

fn distance_to_chord(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let share = ((point - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    point.distance(a.lerp(b, share))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy_egui::egui::{Context, LayerId};
    use worldline_orbit::{Conic, State};

    #[test]
    fn an_orbit_is_round_and_ends_at_the_limb() {
        let system = System::load(&worldline_content::Content::built_in()).unwrap();
        let (moon, now, distance) = (system.body(BodyId::MOON), Instant::J2000, 2e7);
        let (radius, window) = (3e6, Rect::from_center_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        let velocity = Vector::Y * (moon.mu / radius).sqrt();
        let orbit = Conic::new(moon.mu, now, State { position: Vector::X * radius, velocity });
        let trace_from = |side: Vector| {
            let eye = Eye::looking(moon.id, side * distance, -side, Vector::Y);
            let painter = Painter::new(Context::default(), LayerId::background(), window);
            let sight = Sight::new(painter, window, &eye, &system, now);
            (
                sight.trace(|seconds| orbit.after(seconds).position - eye.position, 0.0..orbit.period().unwrap()),
                sight.focal_length,
            )
        };

        let (runs, focal) = trace_from(Vector::Z);
        let off = |pair: &[Pos2]| f64::from(pair[0].lerp(pair[1], 0.5).to_vec2().length()) - focal * radius / distance;
        assert!(runs.len() == 1 && runs[0].windows(2).all(|pair| off(pair).abs() <= TOLERANCE + 1e-3));

        // Edge on, the far side goes behind the Moon at the angle that its radius spans.
        let (runs, focal) = trace_from(Vector::X);
        let limb = focal * (moon.shape.radii.mean() / distance).asin().tan();
        assert_eq!(runs.len(), 2);
        for end in [runs[0][runs[0].len() - 1], runs[1][0]] {
            assert!((f64::from(end.to_vec2().length()) - limb).abs() < 0.2, "{end} against {limb}");
        }
    }
}
