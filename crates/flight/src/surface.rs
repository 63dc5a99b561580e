//! Where a flying craft meets the ground or the water, found from the terrain function itself.

use crate::{Rigid, Situation, TICK_SECONDS};
use std::collections::BTreeSet;
use worldline_craft::Vehicle;
use worldline_orbit::{Fixed, Hull, Orientation, Vector};
use worldline_planet::{Body, Ground};

/// The steepest slope that is allowed for in ruling out a touch.
const STEEPEST: f64 = 1.5;
/// The slope at a point is measured over this many metres to each side.
const SLOPE_BASE: f64 = 0.02;
const LOWEST_FOOTHOLDS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Penetration {
    /// The deepest, by index.
    pub part: usize,
    pub depth: f64,
    pub water: bool,
    /// That of the deepest corner, over the surface.
    pub speed: f64,
}

/// No point of the craft moves faster over the ground than this.
pub fn greatest_speed(situation: &Situation, vehicle: &Vehicle) -> f64 {
    let spin = situation.rigid.spin - situation.rigid.attitude.inverse() * situation.local.body_spin;
    situation.surface_velocity().norm() + spin.norm() * vehicle.reach()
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
    clearance < 0.2 + STEEPEST * width + 2.0 * TICK_SECONDS * greatest_speed(situation, vehicle)
}

/// How far the craft is into the ground or water.
pub fn penetration(situation: &Situation, vehicle: &Vehicle) -> Option<Penetration> {
    let near =
        near_surface(situation.body, &situation.local.orientation(), &situation.rigid, vehicle, 0.0, Ground::surface);
    let deepest = near.into_iter().min_by(|a, b| a.clearance.total_cmp(&b.clearance))?;
    let speed = situation.local.surface_velocity(situation.rigid.shifted(deepest.arm).state).norm();
    Some(Penetration { part: deepest.part, depth: -deepest.clearance, water: deepest.water, speed })
}

/// A corner of the craft that is near the surface.
#[derive(Debug, Clone, Copy)]
struct Corner {
    part: usize,
    /// From the centre of mass.
    arm: Vector<Hull>,
    position: Vector<Fixed>,
    up: Vector<Fixed>,
    /// Measured along `up`.
    clearance: f64,
    water: bool,
}

/// A corner of the craft, and the ground's tangent plane under it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Foothold {
    pub part: usize,
    /// From the centre of mass.
    pub arm: Vector<Hull>,
    pub clearance: f64,
    pub ground: Vector<Fixed>,
    pub normal: Vector<Fixed>,
}

/// The corners that are less than `within` above the level that `level` picks.
fn near_surface(
    body: &Body,
    orientation: &Orientation,
    rigid: &Rigid,
    vehicle: &Vehicle,
    within: f64,
    level: fn(&Ground) -> f64,
) -> Vec<Corner> {
    let fixed_from_inertial = orientation.inertial_from_fixed.inverse();
    let (centre, turn) = (fixed_from_inertial * rigid.state.position, fixed_from_inertial * rigid.attitude);
    let sound = |part: usize, point: Vector<Hull>| {
        let arm = point - vehicle.mass().centre;
        let position = centre + turn * arm;
        let (altitude, up) = body.shape.altitude_and_up(position);
        let ground = body.terrain.at(up);
        Corner { part, arm, position, up, clearance: altitude - level(&ground), water: ground.water.is_some() }
    };
    let mut near = Vec::new();
    // Each sounding of the terrain rules out the corners that even the steepest slope could not reach.
    let mut last: Option<Corner> = None;
    let (structure, centre_of_mass) = (vehicle.structure(), vehicle.mass().centre);
    let mut up_in_hull = Vector::ZERO;
    for (part, (corners, &(middle, radius))) in structure.corners().iter().zip(structure.balls()).enumerate() {
        let least_clearance = |last: &Corner, up: Vector<Hull>, point: Vector<Hull>| {
            let step = point - centre_of_mass - last.arm;
            last.clearance + step.dot(up) - STEEPEST * step.across(up).norm()
        };
        if last.is_some_and(|last| least_clearance(&last, up_in_hull, middle) - (1.0 + STEEPEST) * radius > within) {
            continue;
        }
        for &corner in corners {
            if !last.is_some_and(|last| least_clearance(&last, up_in_hull, corner) > within) {
                let sounded = sound(part, corner);
                (last, up_in_hull) = (Some(sounded), turn.inverse() * sounded.up);
                near.extend(last.filter(|corner| corner.clearance < within));
            }
        }
    }
    near
}

/// A few of the corners that are less than `within` above solid ground: the lowest, and the outermost
/// in each direction, which between them bear the craft as all of them would.
pub(crate) fn footholds(
    body: &Body,
    orientation: &Orientation,
    rigid: &Rigid,
    vehicle: &Vehicle,
    within: f64,
) -> Vec<Foothold> {
    let mut near = near_surface(body, orientation, rigid, vehicle, within, |ground| ground.height);
    near.sort_by(|a, b| a.clearance.total_cmp(&b.clearance));
    let Some(&Corner { up, position: origin, .. }) = near.first() else { return Vec::new() };
    let (x, y) = (up.any_normal(), up.cross(up.any_normal()));
    let outermost = |way: Vector<Fixed>| {
        let score = |index: &usize| (near[*index].position - origin).dot(way) - 20.0 * near[*index].clearance;
        (0..near.len()).max_by(|a, b| score(a).total_cmp(&score(b)))
    };
    let ways = [x, y, x + y, x - y].into_iter().flat_map(|way| [way, -way, way * 1e3, way * -1e3]);
    let chosen: BTreeSet<usize> = (0..near.len().min(LOWEST_FOOTHOLDS)).chain(ways.filter_map(outermost)).collect();

    let foothold = |index: usize| {
        let Corner { part, arm, position, up, clearance, .. } = near[index];
        Foothold {
            part,
            arm,
            clearance,
            ground: position - up * clearance,
            normal: normal_at(body, position, up, SLOPE_BASE),
        }
    };
    chosen.into_iter().map(foothold).collect()
}

/// Of the ground below `position`, measured over `base` metres to each side.
pub(crate) fn normal_at(body: &Body, position: Vector<Fixed>, up: Vector<Fixed>, base: f64) -> Vector<Fixed> {
    let height = |way: Vector<Fixed>| body.terrain.at(body.shape.altitude_and_up(position + way * base).1).height;
    let slope = |way: Vector<Fixed>| way * ((height(way) - height(-way)) / (2.0 * base));
    let normal = up - slope(up.any_normal()) - slope(up.cross(up.any_normal()));
    normal / normal.norm()
}
