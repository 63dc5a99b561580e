//! A craft's compound collider, and questions about a pair of them.

use crate::{Rigid, TICK_SECONDS};
use nalgebra::UnitQuaternion;
use rapier3d_f64::math as rapier;
use rapier3d_f64::parry::query::{self, ShapeCastOptions};
use rapier3d_f64::prelude::{Cuboid, SharedShape};
use std::f64::consts::FRAC_PI_2;
use std::sync::{Arc, OnceLock};
use worldline_craft::shape::Shell;
use worldline_craft::{Part, Shape, Vehicle};
use worldline_orbit::{Hull, Rotation, Vector};

/// A convex shape or a few for each part, built when first needed. Make a new one when the craft's shape changes.
#[derive(Clone, Default)]
pub struct Collider(Arc<OnceLock<Compound>>);

struct Compound {
    shape: SharedShape,
    /// For each of its pieces, the index of the part.
    parts: Vec<usize>,
}

/// A craft as a thing that can be hit.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub vehicle: &'a Vehicle,
    pub collider: &'a Collider,
    pub rigid: Rigid,
}

impl std::fmt::Debug for Collider {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Collider")
    }
}

impl Collider {
    /// In the craft's own axes, about its own origin.
    pub(crate) fn shape(&self, vehicle: &Vehicle) -> &SharedShape {
        &self.compound(vehicle).shape
    }

    /// The index of the part that one piece of [`Self::shape`] stands for.
    pub(crate) fn part_at(&self, vehicle: &Vehicle, piece: u32) -> usize {
        self.compound(vehicle).parts[piece as usize]
    }

    fn compound(&self, vehicle: &Vehicle) -> &Compound {
        self.0.get_or_init(|| {
            let (all, mut parts, mut pieces) = (vehicle.structure().parts(), Vec::new(), Vec::new());
            let mut index = 0;
            for run in all.chunk_by(continues_cylinder) {
                let length = run.iter().map(|part| part.shape.length()).sum();
                let own = if is_cylinder(&run[0]) {
                    vec![cylinder(&run[0], 0.0, length, run[0].shape.radius())]
                } else {
                    hull_and_ends(&run[0])
                };
                // A blow anywhere on a run counts against its weakest part.
                let weakest =
                    (index..index + run.len()).min_by(|a, b| all[*a].crash_speed.total_cmp(&all[*b].crash_speed));
                parts.extend(own.iter().filter_map(|_| weakest));
                pieces.extend(own);
                index += run.len();
            }
            Compound { shape: SharedShape::compound(pieces), parts }
        })
    }
}

fn is_cylinder(part: &Part) -> bool {
    let radius = part.shape.radius();
    matches!(&part.shape, Shape::Lathe { outline, shell: Shell::Closed | Shell::Open } if outline.iter().all(|[_, own]| *own == radius))
}

/// Whether `below` hangs squarely under `above`, so that one cylinder can stand for both.
fn continues_cylinder(above: &Part, below: &Part) -> bool {
    is_cylinder(above)
        && is_cylinder(below)
        && above.shape.radius() == below.shape.radius()
        && (above.point(Vector::X * -above.shape.length()) - below.position).norm()
            + above.axis().angle_to(below.axis())
            < 1e-6
}

/// On the part's axis, from `top` down.
fn cylinder(part: &Part, top: f64, length: f64, radius: f64) -> (rapier::Pose, SharedShape) {
    let along_y = part.turn * Rotation::<Hull, Hull>::by(Vector::Z * FRAC_PI_2);
    (pose(part.point(Vector::X * (top - 0.5 * length)), along_y.0), SharedShape::cylinder(0.5 * length, radius))
}

/// Rapier takes only four corners of a hull's face, which leaves a round end standing on a sliver. So flat ends are discs.
fn hull_and_ends(part: &Part) -> Vec<(rapier::Pose, SharedShape)> {
    let (length, radius, mut pieces) = (part.shape.length(), part.shape.radius(), Vec::new());
    if let Shape::Lathe { outline, shell: Shell::Closed | Shell::Open } = &part.shape {
        let thickness = 0.1 * length;
        let ends = [(0.0, outline[0][1]), (thickness - length, outline[outline.len() - 1][1])];
        pieces.extend(
            ends.into_iter()
                .filter(|(_, end)| *end > 0.2 * radius)
                .map(|(top, end)| cylinder(part, top, thickness, 0.9 * end)),
        );
    }
    let corners: Vec<_> = part.corners().into_iter().map(to_rapier).collect();
    let hull = SharedShape::convex_hull(&corners).map(|hull| (rapier::Pose::IDENTITY, hull));
    pieces.push(hull.unwrap_or_else(|| cylinder(part, 0.0, length, radius)));
    pieces
}

impl Solid<'_> {
    fn pose_from(&self, origin: Vector) -> rapier::Pose {
        let position = self.rigid.state.position - origin - self.rigid.attitude * self.vehicle.mass().centre;
        pose(position, self.rigid.attitude.0)
    }

    /// Whether the gap between the two is less than `margin`, now or as they drift for `seconds`.
    fn comes_within(&self, other: &Solid, margin: f64, seconds: f64) -> bool {
        let (origin, drift) = (self.rigid.state.position, other.rigid.state.velocity - self.rigid.state.velocity);
        let apart = (other.rigid.state.position - origin).norm();
        if apart > self.vehicle.reach() + other.vehicle.reach() + margin + drift.norm() * seconds {
            return false;
        }
        let options = ShapeCastOptions {
            max_time_of_impact: seconds,
            target_distance: margin,
            stop_at_penetration: true,
            ..Default::default()
        };
        let [mine, theirs] = [self, other].map(|solid| solid.collider.shape(solid.vehicle).as_ref());
        let poses = [self.pose_from(origin), other.pose_from(origin)];
        // A cast finds nothing between shapes that do not move.
        let near = || query::distance(&poses[0], mine, &poses[1], theirs).map(|gap| gap.distance <= margin);
        let hit =
            query::cast_shapes(&poses[0], rapier::Vector::ZERO, mine, &poses[1], to_rapier(drift), theirs, options);
        hit.and_then(|hit| Ok(hit.is_some() || near()?)).expect("compounds of convex shapes can be compared")
    }

    /// Whether pieces that overlapped when they parted have drawn clear.
    pub fn is_clear_of(&self, other: &Solid) -> bool {
        !self.comes_within(other, 0.2, 2.0 * TICK_SECONDS)
    }

    /// Whether they meet in the coming tick. Rapier would let fast ones pass through each other.
    pub fn hits(&self, other: &Solid) -> bool {
        self.comes_within(other, 0.0, TICK_SECONDS)
    }

    /// Whether they could touch in the coming tick, turning as well as drifting.
    pub fn may_touch(&self, other: &Solid) -> bool {
        let sweep = |solid: &Solid| solid.rigid.spin.norm() * solid.vehicle.reach() * TICK_SECONDS;
        let drift = (other.rigid.state.velocity - self.rigid.state.velocity).norm() * TICK_SECONDS;
        let margin = 0.05 + sweep(self) + sweep(other) + drift;
        if (other.rigid.state.position - self.rigid.state.position).norm()
            > self.vehicle.reach() + other.vehicle.reach() + margin
        {
            return false;
        }
        // Rapier looks at the parts themselves, so the boxes round them are enough here.
        let [(one, mine), (two, theirs)] = [self, other].map(|solid| {
            let [low, high] = solid.vehicle.structure().bounds;
            let middle = rapier::Pose::from_translation(to_rapier((low + high) * 0.5));
            (
                solid.pose_from(self.rigid.state.position) * middle,
                Cuboid::new(to_rapier((high - low) * 0.5) + 0.5 * margin),
            )
        });
        query::details::intersection_test_cuboid_cuboid(&one.inv_mul(&two), &mine, &theirs)
    }
}

pub(crate) fn to_rapier<F: Copy>(vector: Vector<F>) -> rapier::Vector {
    vector.to_array().into()
}

pub(crate) fn pose<F: Copy>(position: Vector<F>, turn: UnitQuaternion<f64>) -> rapier::Pose {
    rapier::Pose::from_parts(to_rapier(position), rapier::Rotation::from_array(turn.coords.into()))
}
