//! NASA's six-degree-of-freedom check cases (NASA/TM-2015-218675), flown through the real loop.

use crate::support::*;
use std::sync::{Arc, LazyLock};
use worldline_craft::{Design, Part, Structure};
use worldline_flight::Rigid;
use worldline_orbit::{BodyId, Rotation, State, Vector};
use worldline_planet::{Body, Oblateness, Place, Terrain};
use worldline_sim::scenario::Origin;
use worldline_sim::{Simulation, Universe};
use worldline_testing::{Row, reference, rows};

/// WGS-84 with J₂ alone, and nothing to hit. The Sun and Moon move these flights by under a millimetre.
static EARTH: LazyLock<Arc<Universe>> = LazyLock::new(|| {
    let oblateness = Some(Oblateness { j2: 1.082_629_82e-3, radius: EARTH_RADIUS });
    universe(|body| match body.id {
        BodyId::EARTH => {
            Body { mu: EARTH_MU, oblateness, field: None, solid: false, terrain: Terrain::default(), ..body }
        }
        _ => body,
    })
});

fn cannonball() -> Design {
    EARTH.design("cannonball").unwrap()
}

/// Six weights with no drag, whose principal inertias are in the brick's proportions.
fn brick() -> Design {
    let inertias = [0.002_568_22, 0.008_421_01, 0.009_754_66];
    let (ball, half_sum) = (cannonball().structure.parts()[0].clone(), 0.5 * inertias.iter().sum::<f64>());
    let weight = |number: u32| {
        let (axis, side) = (number as usize / 2, if number.is_multiple_of(2) { 1e3 } else { -1e3 });
        let position = [Vector::X, Vector::Y, Vector::Z][axis] * (side * (half_sum - inertias[axis]).sqrt());
        Part {
            number,
            entry: number,
            parent: (number > 0).then_some(0),
            position,
            drag_area: Some(0.0),
            ..ball.clone()
        }
    };
    Design { title: "Brick".into(), structure: Arc::new(Structure::new((0..6).map(weight).collect())) }
}

/// Starts over latitude 0 and longitude 0, with a velocity up, east and north, and flies for 30 s.
fn fly(design: Design, altitude: f64, velocity: [f64; 3], spin_deg_s: [f64; 3]) -> Simulation {
    let mut scenario =
        scenario(&EARTH, &format!("gravity = \"precise\"\n{}", moving("A", "probe", "earth", circular(7000.0), "")));
    let orientation = EARTH.system.body(BodyId::EARTH).spin.at(scenario.start);
    let state =
        orientation.to_inertial(State { position: Vector::X * (EARTH_RADIUS + altitude), velocity: velocity.into() });
    let attitude = orientation.inertial_from_fixed * Rotation::from_x_and_z(Vector::Z, -Vector::X);
    scenario.craft[0].origin =
        Origin::Moving(BodyId::EARTH, Rigid { state, attitude, spin: spin_deg_s.map(f64::to_radians).into() });
    scenario.craft[0].design = design;
    Simulation::new(EARTH.clone(), &scenario).run_to(30.0).clone()
}

/// What each of NASA's simulators had at 30 s.
fn results(case: &str) -> Option<Vec<Row>> {
    Some(rows(&reference(&format!("nesc/{case}.csv"))?).into_iter().filter(|row| row.number("t_s") == 30.0).collect())
}

#[track_caller]
fn assert_among(found: f64, results: &[Row], column: &str, margin: f64) {
    let values = || results.iter().map(|row| row.number(column));
    let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max));
    assert!((least - margin..=most + margin).contains(&found), "{column}: {found}, against {least} to {most}");
}

#[test]
fn spheres_fall_and_fly_as_in_nasas_simulators() {
    let cases = [
        ("case01_dropped_sphere_no_drag", brick(), 9144.0, [0.0; 3]),
        ("case06_dropped_sphere_drag", cannonball(), 9144.0, [0.0; 3]),
        ("case09_cannonball_east", cannonball(), 0.0, [304.8, 304.8, 0.0]),
        ("case10_cannonball_north", cannonball(), 0.0, [304.8, 0.0, 304.8]),
    ];
    for (case, design, altitude, velocity) in cases {
        let Some(mut results) = results(case) else { return };
        let simulation = fly(design, altitude, velocity, [0.0; 3]);
        let Place { latitude, longitude, altitude } =
            EARTH.system.body(BodyId::EARTH).place(simulation.rigid("A").state.position, simulation.now());
        let half_a_metre_deg = (0.5 / EARTH_RADIUS).to_degrees();
        assert_among(altitude, &results, "altitude_m", 0.5);
        assert_among(longitude.to_degrees(), &results, "longitude_deg", half_a_metre_deg);
        // Simulator 2 gives a geocentric latitude, which would only widen the range.
        results.retain(|row| row.text("sim") != "02");
        assert_among(latitude.to_degrees(), &results, "latitude_deg", half_a_metre_deg);
    }
}

#[test]
fn a_brick_tumbles_as_in_nasas_simulators() {
    let Some(results) = results("case02_tumbling_brick") else { return };
    let spin = fly(brick(), 9144.0, [0.0; 3], [10.0, 20.0, 30.0]).rigid("A").spin;
    for (rate, column) in spin.to_array().into_iter().zip(["roll_rate_deg_s", "pitch_rate_deg_s", "yaw_rate_deg_s"]) {
        assert_among(rate.to_degrees(), &results, column, 0.01);
    }
}
