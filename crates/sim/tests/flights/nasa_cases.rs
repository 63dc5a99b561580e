//! NASA's six-degree-of-freedom check cases (NASA/TM-2015-218675), set up for the real loop.

use super::support::*;
use std::sync::{Arc, LazyLock};
use worldline_craft::{Design, Part, Structure};
use worldline_flight::Rigid;
use worldline_orbit::{BodyId, Rotation, State, Vector};
use worldline_planet::{Body, Oblateness, Terrain};
use worldline_sim::scenario::Origin;
use worldline_sim::{Simulation, Universe};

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
    Design { structure: Arc::new(Structure::new((0..6).map(weight).collect())), ..cannonball() }
}

/// Starts over latitude 0 and longitude 0, with a velocity up, east and north.
fn begin_case(design: Design, altitude: f64, velocity: [f64; 3], spin_deg_s: [f64; 3]) -> Simulation {
    let mut scenario =
        scenario(&EARTH, &format!("gravity = \"precise\"\n{}", moving("A", "probe", "earth", circular(7000.0), "")));
    let orientation = EARTH.system.body(BodyId::EARTH).spin.at(scenario.start);
    let state =
        orientation.to_inertial(State { position: Vector::X * (EARTH_RADIUS + altitude), velocity: velocity.into() });
    let attitude = orientation.inertial_from_fixed * Rotation::from_x_and_z(Vector::Z, -Vector::X);
    scenario.craft[0].origin =
        Origin::Moving(BodyId::EARTH, Rigid { state, attitude, spin: spin_deg_s.map(f64::to_radians).into() });
    scenario.craft[0].design = design;
    Simulation::new(EARTH.clone(), &scenario)
}

/// Each by the name of NASA's table.
pub fn spheres() -> [(&'static str, Simulation); 4] {
    let cases = [
        ("case01_dropped_sphere_no_drag", brick(), 9144.0, [0.0; 3]),
        ("case06_dropped_sphere_drag", cannonball(), 9144.0, [0.0; 3]),
        ("case09_cannonball_east", cannonball(), 0.0, [304.8, 304.8, 0.0]),
        ("case10_cannonball_north", cannonball(), 0.0, [304.8, 0.0, 304.8]),
    ];
    cases.map(|(case, design, altitude, velocity)| (case, begin_case(design, altitude, velocity, [0.0; 3])))
}

pub fn tumbling_brick() -> (&'static str, Simulation) {
    ("case02_tumbling_brick", begin_case(brick(), 9144.0, [0.0; 3], [10.0, 20.0, 30.0]))
}
