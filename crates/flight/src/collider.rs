//! A craft's compound collider, and questions about a pair of them.

use crate::{Rigid, TICK_SECONDS};
use nalgebra::UnitQuaternion;
use rapier3d_f64::math as rapier;
use rapier3d_f64::parry::query::{self, ShapeCastOptions};
use rapier3d_f64::prelude::SharedShape;
use std::sync::{Arc, OnceLock};
use worldline_craft::Vehicle;
use worldline_orbit::Vector;

/// One convex hull for each part, built when first needed. Make a new one when the craft's shape changes.
#[derive(Clone, Default)]
pub struct Collider(Arc<OnceLock<SharedShape>>);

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
        self.0.get_or_init(|| {
            let hull = |part: &worldline_craft::Part| {
                let corners: Vec<_> = part.corners().into_iter().map(to_rapier).collect();
                let ball = || {
                    (rapier::Pose::from_translation(to_rapier(part.centre())), SharedShape::ball(part.shape.radius()))
                };
                SharedShape::convex_hull(&corners).map_or_else(ball, |hull| (rapier::Pose::IDENTITY, hull))
            };
            SharedShape::compound(vehicle.structure().parts().iter().map(hull).collect())
        })
    }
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
        self.comes_within(other, 0.05 + sweep(self) + sweep(other), TICK_SECONDS)
    }
}

pub(crate) fn to_rapier<F: Copy>(vector: Vector<F>) -> rapier::Vector {
    vector.to_array().into()
}

pub(crate) fn pose<F: Copy>(position: Vector<F>, turn: UnitQuaternion<f64>) -> rapier::Pose {
    rapier::Pose::from_parts(to_rapier(position), rapier::Rotation::from_array(turn.coords.into()))
}
