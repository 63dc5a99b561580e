//! Whether a flying craft has met the ground or the water.

use crate::{Situation, TICK_SECONDS};
use worldline_craft::Vehicle;

/// The steepest slope under a craft that [`may_touch`] allows for.
const STEEPEST: f64 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Penetration {
    pub depth: f64,
    pub water: bool,
}

/// The greatest speed over the ground of any of the craft's points, to a fair approximation.
pub fn touching_speed(situation: &Situation, vehicle: &Vehicle) -> f64 {
    situation.surface_velocity().norm() + 0.5 * situation.rigid.spin.norm() * vehicle.reach()
}

/// A quick test that is true at least whenever the craft is within a tick of the surface.
pub fn may_touch(situation: &Situation, vehicle: &Vehicle) -> bool {
    let (local, reach) = (&situation.local, vehicle.reach());
    if !situation.body.solid || local.altitude > situation.body.terrain.highest() + 3.0 * reach + 200.0 {
        return false;
    }
    let along = |direction| vehicle.reach_along(situation.rigid.attitude.inverse() * direction);
    let (x, z) = (local.up.any_normal(), local.up.any_normal().cross(local.up));
    let width = [x, -x, z, -z].map(along).into_iter().fold(0.0, f64::max);
    let clearance = local.altitude - along(-local.up) - situation.ground().surface();
    clearance < 0.2 + STEEPEST * width + 2.0 * TICK_SECONDS * touching_speed(situation, vehicle)
}

/// How far the craft is into the ground or water, judged at each part's lowest corner.
pub fn penetration(situation: &Situation, vehicle: &Vehicle) -> Option<Penetration> {
    let Situation { body, rigid, local, .. } = situation;
    let up = rigid.attitude.inverse() * local.up;
    let of_part = |part: &worldline_craft::Part| {
        let lowest = part.corners().into_iter().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)))?;
        let position = rigid.shifted(lowest - vehicle.mass().centre).state.position;
        let (altitude, normal) = body.shape.altitude_and_up(local.inertial_from_fixed.inverse() * position);
        let ground = body.terrain.at(normal);
        Some(Penetration { depth: ground.surface() - altitude, water: ground.water.is_some() })
    };
    let each = vehicle.structure().parts().iter().filter_map(of_part);
    each.max_by(|a, b| a.depth.total_cmp(&b.depth)).filter(|deepest| deepest.depth > 0.0)
}
