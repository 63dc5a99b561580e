//! What is drawn agrees with what is flown.

use super::joint::{Joint, Pose};
use super::parts::{Kit, Setting, placement};
use super::pose::Bearing;
use crate::eye::wide;
use crate::session::tests::{open, wait};
use bevy::prelude::*;
use worldline_craft::{Device, Paint, Part, Vehicle};
use worldline_flight::{Ambient, Controls, control_load};
use worldline_orbit::Vector;

fn stock(name: &str) -> Vehicle {
    open("orbit", true).simulation.universe().design(name).unwrap().vehicle()
}

/// The corners of those pieces of a part that pass `wanted`, in the craft's axes.
fn drawn(parts: &[Part], index: usize, pose: Pose, wanted: impl Fn(Option<Joint>) -> bool) -> Vec<Vec3> {
    let kit = Kit::of(&parts[index], &Setting::all(parts).nth(index).unwrap());
    let corners = kit.pieces().filter(|(joint, _)| wanted(*joint)).flat_map(|(joint, model)| {
        let place = placement(&parts[index]) * joint.map_or(Transform::IDENTITY, |joint| joint.place(&pose));
        model.faces.0.into_iter().flatten().map(move |corner| place.transform_point(corner.position))
    });
    corners.collect()
}

#[test]
fn every_stock_part_is_drawn_where_it_is() {
    let session = open("orbit", true);
    let universe = session.simulation.universe();
    for name in universe.designs() {
        let structure = universe.design(&name).unwrap().structure;
        for (index, part) in structure.parts().iter().enumerate().filter(|(_, part)| part.number == part.entry) {
            let corners = drawn(structure.parts(), index, Pose::default(), |_| true);
            // Aerials, struts and an engine's shelter reach past the shape that the air meets.
            let room = 2.0 * part.shape.length().hypot(part.shape.radius()) as f32;
            let is_near = |corner: &Vec3| corner.distance(wide(part.centre()).as_vec3()) < room;
            assert!(!corners.is_empty() && corners.iter().all(is_near), "{} of {name}", part.id);
        }
    }
}

#[test]
fn legs_and_wheels_meet_the_ground_where_the_simulation_has_them() {
    for (name, down) in [("lunar-lander", Vec3::NEG_X), ("spaceplane", Vec3::Z), ("rover", Vec3::Z)] {
        let mut vehicle = stock(name);
        vehicle.switch("gear", true).ok();
        vehicle.move_gear(f64::INFINITY);
        assert!(vehicle.feet().count() >= 3);
        for foot in vehicle.feet() {
            let corners = drawn(vehicle.structure().parts(), foot.part, Pose { out: 1.0, ..default() }, |_| true);
            let lowest = corners.iter().map(|corner| corner.dot(down)).fold(f32::MIN, f32::max);
            let expected = wide(foot.centre).as_vec3().dot(down) + foot.gear.radius as f32;
            assert!((lowest - expected).abs() < 0.01, "{name}: drawn to {lowest}, and bears at {expected}");
        }
    }
}

#[test]
fn a_nozzle_points_against_the_thrust_that_it_gives() {
    let mut session = open("saturn-ascent", false);
    wait(&mut session, 1.0);
    let mut craft = session.craft().unwrap().clone();
    craft.controls = Controls { throttle: 1.0, steer: Vector::new(0.0, 0.8, -0.5), ..default() };
    let thrust = wide(control_load(&craft.vehicle, &craft.controls, Ambient::default()).force).as_vec3().normalize();
    let swivel = Bearing::of(&session, &craft).swivel(craft.vehicle.live_banks().next().unwrap(), Vec3::ZERO);
    assert!(thrust.x < 0.996 && (swivel * Vec3::X).distance(thrust) < 1e-3);
}

#[test]
fn elevons_rise_to_lift_the_nose() {
    let session = open("orbit", true);
    let mut craft = session.craft().unwrap().clone();
    (craft.vehicle, craft.controls.steer) = (stock("spaceplane"), Vector::Y);
    let (bearing, parts) = (Bearing::of(&session, &craft), craft.vehicle.structure().parts());
    let is_elevon = |part: &Part| {
        let is_aft = part.centre().0.x < craft.vehicle.mass().centre.0.x;
        is_aft
            && matches!(part.device, Some(Device::Wing(wing)) if wing.control > 0.0)
            && placement(part).up().y.abs() > 0.9
    };
    let elevons: Vec<usize> = (0..parts.len()).filter(|&index| is_elevon(&parts[index])).collect();
    assert_eq!(elevons.len(), 2);
    for index in elevons {
        let (pose, _) = bearing.follow(&session.simulation, index, Pose::default(), f32::INFINITY);
        let flap = drawn(parts, index, pose, |joint| joint.is_some());
        let trailing_edge = flap.iter().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
        assert!(trailing_edge.z < -0.1, "z is down, and the edge is at {trailing_edge}");
    }
}

#[test]
fn paint_replaces_a_finish_s_colour() {
    let mut parts = stock("two-stage").structure().parts().to_vec();
    let tank = parts.iter().position(|part| part.id == "first-stage").unwrap();
    let is_green = |part: &Part| {
        let (_, model) = Kit::of(part, &Setting::default()).pieces().next().unwrap();
        model.faces.0.iter().any(|face| face[0].colour.y > 10.0 * face[0].colour.x.max(face[0].colour.z))
    };
    assert!(!is_green(&parts[tank]));
    parts[tank].paint = Some(Paint([0, 255, 0]));
    assert!(is_green(&parts[tank]));
}
