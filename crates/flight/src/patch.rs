//! A piece of terrain as a rapier heightfield, in axes fixed to the ground.
//!
//! The axes and the lattice snap to a coarse grid, so the surface does not swim under a moving craft.

use crate::collider::pose;
use nalgebra::UnitQuaternion;
use rapier3d_f64::math::Pose;
use rapier3d_f64::parry::shape::HeightFieldFlags;
use rapier3d_f64::parry::utils::Array2;
use rapier3d_f64::prelude::SharedShape;
use worldline_orbit::{Fixed, Rotation, Vector};
use worldline_planet::Body;

/// How far apart the points are at which the axes may be anchored, in metres.
const ANCHOR_SPACING: f64 = 256.0;
const MOST_CELLS: f64 = 128.0;

/// The axes of one physics world. On the ground, y is up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct World;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Anchor {
    pub origin: Vector<Fixed>,
    pub fixed_from_world: Rotation<Fixed, World>,
}

#[derive(Clone)]
pub(crate) struct Patch {
    extent: Extent,
    pub shape: SharedShape,
    pub pose: Pose,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    anchor: Anchor,
    spacing: f64,
    /// The first and last lattice lines along x, and along z.
    lines: [[f64; 2]; 2],
}

impl Anchor {
    pub fn near(body: &Body, position: Vector<Fixed>) -> Self {
        let snapped =
            Vector::from(position.0.map(|coordinate| libm::round(coordinate / ANCHOR_SPACING) * ANCHOR_SPACING));
        let (altitude, up) = body.shape.altitude_and_up(snapped);
        let x = up.any_normal();
        Self {
            origin: snapped + up * (body.terrain.at(up).height - altitude),
            fixed_from_world: Rotation::from_x_and_z(x, x.cross(up)),
        }
    }
}

impl Extent {
    /// Covers a box in the anchor's axes, finely enough for a craft of the given reach.
    pub fn covering(anchor: Anchor, [low, high]: [Vector<World>; 2], reach: f64) -> Self {
        let wanted = (reach / 8.0).max((high - low).0.xz().max() / MOST_CELLS).max(0.5);
        let spacing = libm::exp2(libm::log2(wanted).ceil());
        let lines = [0, 2]
            .map(|axis| [4.0 * (low.0[axis] / spacing / 4.0).floor(), 4.0 * (high.0[axis] / spacing / 4.0).ceil()]);
        Self { anchor, spacing, lines }
    }
}

impl Patch {
    /// `kept` is the patch from the tick before, which is used again if it is the same.
    pub fn of(body: &Body, extent: Extent, kept: Option<Self>) -> Self {
        kept.filter(|patch| patch.extent == extent).unwrap_or_else(|| Self::sample(body, extent))
    }

    fn sample(body: &Body, extent: Extent) -> Self {
        let Extent { anchor, spacing, lines: [[x0, x1], [z0, z1]] } = extent;
        let heights = Array2::from_fn((z1 - z0) as usize + 1, (x1 - x0) as usize + 1, |row, column| {
            let level = Vector::new(x0 + column as f64, 0.0, z0 + row as f64) * spacing;
            let (altitude, up) = body.shape.altitude_and_up(anchor.origin + anchor.fixed_from_world * level);
            body.terrain.at(up).height - altitude
        });
        let size = [(x1 - x0) * spacing, 1.0, (z1 - z0) * spacing].into();
        let middle = Vector::<World>::new(x0 + x1, 0.0, z0 + z1) * (0.5 * spacing);
        let shape = SharedShape::heightfield_with_flags(heights, size, HeightFieldFlags::FIX_INTERNAL_EDGES);
        Self { extent, shape, pose: pose(middle, UnitQuaternion::identity()) }
    }
}
