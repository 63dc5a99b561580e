//! The pieces of a part that move, and where each is for a given pose.

use super::model::aimed;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::FRAC_PI_2;

/// How a part stands, in its own axes.
#[derive(Component, Debug, Clone, Copy, Default, PartialEq)]
pub struct Pose {
    /// How far a leg, a wheel or a solar panel is out, from 0 to 1.
    pub out: f32,
    /// How far the ground has pushed its foot.
    pub squeeze: Vec3,
    /// Of a nozzle on its gimbal, or of a wheel that is steered.
    pub swivel: Quat,
    /// Of a control surface, from −1 to 1. Above zero it pushes the craft along z.
    pub deflection: f32,
    /// The angle of a wheel about its axle, or of a solar panel about y.
    pub spin: f32,
}

/// A leg, from where it hangs to its foot when that is up and down.
#[derive(Debug, Clone, Copy)]
pub struct Limb {
    pub hip: Vec3,
    pub up: Vec3,
    pub down: Vec3,
}

#[derive(Component, Debug, Clone, Copy)]
pub enum Joint {
    Gimbal {
        pivot: Vec3,
    },
    /// Hinged along y, through up to `most` radians.
    Flap {
        pivot: Vec3,
        most: f32,
    },
    /// Its mesh runs `length` along x, and is stretched from `from` to `share` of the way down the limb.
    Strut {
        limb: Limb,
        from: Vec3,
        share: f32,
        length: f32,
    },
    Foot(Limb),
    /// Its mesh is turned about x.
    Wheel {
        limb: Limb,
        axle: Vec3,
    },
    /// Its mesh runs `length` along y and faces z. The yoke is the first, and is half as long.
    Leaf {
        root: Vec3,
        index: f32,
        length: f32,
        thickness: f32,
    },
}

impl Limb {
    fn foot(&self, pose: &Pose) -> Vec3 {
        self.up.lerp(self.down, pose.out) + pose.squeeze
    }
}

fn about(pivot: Vec3, turn: Quat) -> Transform {
    Transform::from_translation(pivot - turn * pivot).with_rotation(turn)
}

impl Joint {
    pub fn place(&self, pose: &Pose) -> Transform {
        match *self {
            Self::Gimbal { pivot } => about(pivot, pose.swivel),
            Self::Flap { pivot, most } => about(pivot, Quat::from_rotation_y(-most * pose.deflection)),
            Self::Strut { limb, from, share, length } => {
                let to = limb.hip.lerp(limb.foot(pose), share);
                // Turned from straight down, so that its sides keep their places.
                let turn = aimed(to, from).rotation * Quat::from_rotation_z(2.0 * FRAC_PI_2);
                Transform { translation: from, rotation: turn, scale: vec3(from.distance(to) / length, 1.0, 1.0) }
            }
            Self::Foot(limb) => Transform::from_translation(limb.foot(pose)),
            Self::Wheel { limb, axle } => {
                let turn =
                    pose.swivel * Quat::from_rotation_arc(Vec3::X, axle.normalize()) * Quat::from_rotation_x(pose.spin);
                Transform::from_translation(limb.foot(pose)).with_rotation(turn)
            }
            Self::Leaf { root, index, length, thickness } => {
                // Folded, the leaves zigzag across the hull, each half to either side of the root.
                let (fold, side) = ((1.0 - pose.out) * FRAC_PI_2, if index % 2.0 == 0.0 { 1.0 } else { -1.0 });
                let (reach, aside) = ((length * fold.cos()).max(thickness), -0.5 * side * length * fold.sin());
                let hinge = if index == 0.0 { Vec3::ZERO } else { vec3(0.0, (index - 0.5) * reach, aside) };
                let facing = Quat::from_rotation_y(pose.spin * pose.out.powi(4));
                Transform::from_translation(root + facing * hinge)
                    .with_rotation(facing * Quat::from_rotation_x(side * fold))
            }
        }
    }
}

pub fn articulate(poses: Query<(&Pose, &Children), Changed<Pose>>, mut joints: Query<(&Joint, &mut Transform)>) {
    for (pose, pieces) in &poses {
        let mut pieces = joints.iter_many_mut(pieces);
        while let Some((joint, mut transform)) = pieces.fetch_next() {
            *transform = joint.place(pose);
        }
    }
}
