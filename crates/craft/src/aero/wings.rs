//! Wings, which stall, and the control surfaces on them.

use super::Load;
use crate::Wing;
use nalgebra::{Matrix3, Matrix6, Matrix6x3, Vector6};
use worldline_orbit::{Hull, Vector};

/// Past the stall, attached lift falls over this many radians to this share. Cross-flow drag remains.
const STALL_WIDTH: f64 = 0.12;
const STALLED_LIFT: f64 = 0.35;

/// All the wings that lie nearer to one plane than to the other. They stall together.
#[derive(Debug, Clone, Default)]
pub(super) struct Wings {
    lift: Matrix6<f64>,
    /// The sum of lift slope times area, and of that times the stall angle.
    slope_area: f64,
    stall_moment: f64,
}

/// One movable surface.
#[derive(Debug, Clone, Copy)]
pub(super) struct Flap {
    pub centre: Vector<Hull>,
    pub normal: Vector<Hull>,
    /// Its force at full deflection, for each pascal of dynamic pressure.
    pub area: f64,
}

/// The force, and the moment about the origin, of full roll, pitch and yaw for each pascal.
#[derive(Debug, Clone, Default)]
pub struct ControlSurfaces(Option<Matrix6x3<f64>>);

impl Wings {
    pub fn add(&mut self, wing: Wing, response: Matrix6<f64>, slope_area: f64) {
        self.lift += response;
        self.slope_area += slope_area;
        self.stall_moment += slope_area * wing.stall;
    }

    /// As the other lift tables give it: to be multiplied by the speed along the axis.
    pub fn wrench(&self, twist: &Vector6<f64>, axial_speed: f64) -> Vector6<f64> {
        if self.slope_area == 0.0 {
            return Vector6::zeros();
        }
        let attached = self.lift * twist;
        let angle_of_attack = libm::atan2((twist.dot(&attached).max(0.0) / self.slope_area).sqrt(), axial_speed.abs());
        let stalled = ((angle_of_attack - self.stall_moment / self.slope_area) / STALL_WIDTH).clamp(0.0, 1.0);
        attached * (1.0 - (1.0 - STALLED_LIFT) * stalled * stalled * (3.0 - 2.0 * stalled))
    }
}

impl ControlSurfaces {
    /// Mixes the flaps so that, about `centre`, each axis of steering turns the craft about that axis alone.
    pub(super) fn new(flaps: &[Flap], centre: Vector<Hull>) -> Self {
        let (mut wrenches, mut torques) = (Matrix6x3::zeros(), Matrix3::zeros());
        for flap in flaps {
            let (force, lever) = (flap.normal * flap.area, (flap.centre - centre).cross(flap.normal).0);
            let mix = lever.map(|arm| if arm.abs() > 0.05 * lever.norm() { arm.signum() } else { 0.0 }).transpose();
            wrenches += super::screw(force, flap.centre) * mix;
            torques += lever * flap.area * mix;
        }
        let own = Matrix3::from_diagonal(&torques.diagonal());
        let well_posed = torques.determinant() > 0.2 * own.determinant();
        let unmix = torques.try_inverse().filter(|_| well_posed).map_or(Matrix3::identity(), |inverse| inverse * own);
        Self((!flaps.is_empty()).then(|| wrenches * unmix))
    }

    /// The torque about `centre` of full steering on each axis, for each pascal.
    pub fn authority(&self, centre: Vector<Hull>) -> Vector<Hull> {
        self.signed_authority(centre).0.abs().into()
    }

    /// For each pascal, about `centre`.
    pub fn load(&self, steer: Vector<Hull>, centre: Vector<Hull>) -> Load {
        let Some(wrenches) = &self.0 else { return Load::default() };
        let signs = self.signed_authority(centre).0.map(f64::signum);
        Load::of(wrenches * steer.0.component_mul(&signs), centre)
    }

    fn signed_authority(&self, centre: Vector<Hull>) -> Vector<Hull> {
        let about =
            |wrenches: &Matrix6x3<f64>, axis: usize| Load::of(wrenches.column(axis).into(), centre).torque.0[axis];
        self.0.as_ref().map_or(Vector::ZERO, |wrenches| [0, 1, 2].map(|axis| about(wrenches, axis)).into())
    }
}
