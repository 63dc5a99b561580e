//! Launch windows, and the autopilots that stay about one body.

use crate::support::*;
use std::f64::consts::TAU;
use worldline_orbit::{Conic, State, Vector};
use worldline_planet::Place;
use worldline_sim::scenario::Origin;
use worldline_sim::{Order, Simulation, What};
use worldline_testing::assert_near;

/// A circular orbit of Earth, leaning to the ICRF equator about x, that many degrees past its node.
pub fn leaning(radius_km: f64, inclination_deg: f64, past_deg: f64) -> [f64; 6] {
    let [(rise, run), (sine, cosine)] = [inclination_deg, past_deg].map(|angle| libm::sincos(angle.to_radians()));
    let (r, v) = (radius_km, (EARTH_MU / 1e9 / radius_km).sqrt());
    [r * cosine, r * sine * run, r * sine * rise, -v * sine, v * cosine * run, v * cosine * rise]
}

fn apart(simulation: &Simulation, one: &str, other: &str) -> State {
    simulation.rigid(one).state - simulation.rigid(other).state
}

fn right_ascension_of_node(conic: &Conic, pole: Vector) -> f64 {
    let node = pole.cross(conic.angular_momentum());
    libm::atan2(node.dot(pole.cross(Vector::X)), node.dot(Vector::X.across(pole))).to_degrees()
}

#[test]
fn a_plane_of_51_6_degrees_has_two_windows_a_day_from_28_6_north() {
    let launch = |keys: &str| {
        let plan = format!(r#"{{ do = "ascend", altitude = "200 km", node = "40 deg", {keys} }}"#);
        let mut scenario = scenario(&SPHERES, &on_pad("A", "two-stage", "cape-canaveral", &plan));
        if let Origin::Pad(_, place) = &mut scenario.craft[0].origin {
            *place = Place { latitude: 28.6_f64.to_radians(), altitude: 0.0, ..*place };
        }
        let mut simulation = Simulation::new(SPHERES.clone(), &scenario);
        simulation.finish("A");
        simulation
    };
    let lift_offs = [("north", "45.03°"), ("south", "134.97°")].map(|(departure, azimuth)| {
        let simulation = launch(&format!(r#"inclination = "51.6 deg", departure = "{departure}""#));
        let What::Planned { summary } = &simulation.all("planned")[0].1.what else { unreachable!() };
        let (conic, pole) = (simulation.conic("A"), simulation.snapshot(simulation.named("A")).situation.north_pole());
        assert!(summary.ends_with(azimuth) && simulation.failure().is_none(), "{summary}");
        assert_near(conic.inclination(pole).to_degrees(), 51.6, 0.02);
        assert_near(right_ascension_of_node(&conic, pole), 40.0, 0.02);
        simulation.times("liftoff")[0]
    });
    // The site is under the plane at asin(tan 28.6° / tan 51.6°) = 25.60° from each node.
    assert_near((lift_offs[1] - lift_offs[0]).rem_euclid(86_164.1), (180.0 - 2.0 * 25.60) / 360.0 * 86_164.1, 3.0);
    let either = launch(r#"inclination = "51.6 deg""#);
    assert_near(either.times("liftoff")[0], lift_offs[0].min(lift_offs[1]), 0.1);
    assert!(launch(r#"inclination = "10 deg""#).failure().unwrap().contains("between 28.6° and 151.4°"));
}

#[test]
fn apsides_and_planes_change_for_what_the_textbook_says() {
    let plan = r#"{ do = "change-apsis", periapsis = "1621.863 km", apoapsis = "1621.863 km" }, { do = "change-plane", target = "B" }"#;
    let craft = moving("A", "probe", "earth", leaning(7000.0, 30.0, 0.0), plan)
        + &moving("B", "probe", "earth", leaning(9000.0, 32.0, 0.0), "");
    let mut simulation = begin(&SPHERES, &craft);
    let conic = simulation.finish("A").conic("A");
    // Hohmann's two burns from 7,000 km to 8,000 km, then 2 v sin(1°). Burning for a minute costs a little more.
    simulation
        .delta_vs()
        .into_iter()
        .zip([247.5, 239.3, 246.4])
        .for_each(|(found, least)| assert_near(found, least + 0.1, 0.2));
    [conic.periapsis(), conic.apoapsis().unwrap()].into_iter().for_each(|apsis| assert_near(apsis, 8e6, 100.0));
    assert!(
        conic.angular_momentum().angle_to(simulation.conic("B").angular_momentum()) < 1e-4
            && simulation.delta_vs().len() == 3
    );
}

#[test]
fn a_satellite_reaches_its_geostationary_slot_and_keeps_it() {
    let plan = r#"{ do = "change-apsis", apoapsis = "35786 km" }, { do = "change-plane", inclination = "0 deg" },
        { do = "change-apsis", periapsis = "35786 km" }, { do = "phase", longitude = "30 deg", orbits = 5 },
        { do = "keep-station", longitude = "30 deg", tolerance = "0.1 deg" }"#;
    let mut simulation = begin(
        &REAL,
        &format!("gravity = \"precise\"\n{}", moving("A", "cruiser", "earth", leaning(6678.0, 28.5, 0.0), plan)),
    );
    let burns = simulation.run_to(10.0 * 86_400.0).delta_vs().len();
    // Left alone, Earth's oval equator would carry it 0.0018°/day² east: 3° in these 60 days.
    for day in 10..70 {
        simulation.run_to(f64::from(day) * 86_400.0);
        assert_near(simulation.craft_report(simulation.named("A")).longitude_deg, 30.0, 0.13);
    }
    let upkeep: f64 = simulation.delta_vs()[burns..].iter().sum();
    assert!((0.2..0.6).contains(&upkeep), "{upkeep} m/s, where 1.8 m/s a year is usual there");
}

#[test]
fn a_rendezvous_ends_at_rest_100_m_from_the_target() {
    // Below and behind; ahead in the same orbit, on thrusters alone; from an oval in another plane, with an engine far too big.
    let oval = {
        let mut state = leaning(6900.0, 49.0, 200.0);
        state[3..].iter_mut().for_each(|part| *part *= 1.05);
        state
    };
    for gravity in ["conics", "precise"] {
        for (design, start) in
            [("probe", leaning(6700.0, 51.6, 0.0)), ("puffer", leaning(6790.0, 51.6, 70.0)), ("cruiser", oval)]
        {
            let chaser = moving("A", design, "earth", start, r#"{ do = "rendezvous", target = "B" }"#);
            let target = moving("B", "probe", "earth", leaning(6790.0, 51.6, 60.0), "");
            let mut simulation = begin(&REAL, &format!("gravity = \"{gravity}\"\n{chaser}{target}"));
            assert_eq!(simulation.finish("A").failure(), None, "{design}, {gravity}");
            for _ in 0..2 {
                // Going round together, they turn about each other at 0.11 m/s.
                assert_near(apart(&simulation, "A", "B").position.norm(), 100.0, 20.0);
                assert_near(apart(&simulation, "A", "B").velocity.norm(), 0.11, 0.04);
                simulation.advance(simulation.now().plus_seconds(300.0));
            }
            if (design, gravity) == ("probe", "conics") {
                // Hohmann's transfer takes 51.3 m/s, and catching up need add nothing to that.
                assert_near(simulation.delta_vs().iter().sum(), 51.3 + 1.5, 1.5);
            }
        }
    }
}

#[test]
fn a_launch_waits_for_its_target_to_fly_and_then_meets_it() {
    let chaser = r#"{ do = "ascend", altitude = "200 km", target = "Depot" }, { do = "rendezvous", target = "Depot" },
        { do = "keep-station", target = "Depot", distance = "200 m", for = "6 h" }"#;
    let craft =
        on_pad("A", "two-stage", "baikonur", chaser) + &on_pad("Depot", "two-stage", "kourou", &ascend(400.0, 51.6));
    let mut simulation = begin(&REAL, &craft);
    assert_eq!(simulation.finish("A").failure(), None);
    assert_near(apart(&simulation, "A", "Depot").position.norm(), 200.0, 80.0);
}

#[test]
fn a_rendezvous_goes_on_from_wherever_the_player_leaves_it() {
    let craft = moving("A", "probe", "earth", leaning(6700.0, 51.6, 0.0), r#"{ do = "rendezvous", target = "B" }"#);
    let mut simulation = begin(&REAL, &(craft + &moving("B", "probe", "earth", leaning(6790.0, 51.6, 30.0), "")));
    for from in [1000.0, 9000.0, 20_000.0] {
        simulation.run_to(from).tell("A", Order::Throttle(1.0));
        simulation.run_to(from + 2.0).tell("A", Order::HandBack);
    }
    assert_eq!(simulation.finish("A").failure(), None);
    assert_near(apart(&simulation, "A", "B").position.norm(), 100.0, 20.0);
}

#[test]
fn one_template_makes_an_evenly_phased_constellation() {
    let mut simulation = Simulation::open(REAL.clone(), "constellation").unwrap().simulation;
    simulation.advance(simulation.end());
    assert_eq!(simulation.failure(), None);
    let pole = simulation.snapshot(simulation.named("Walker 1-1")).situation.north_pole();
    let place = |plane: u32, slot: u32| {
        let conic = simulation.conic(&format!("Walker {}-{}", plane + 1, slot + 1));
        let (normal, position) = (conic.start.orbital_axes()[1], conic.start.position);
        let argument = libm::atan2(normal.dot(pole.cross(normal).cross(position)), pole.cross(normal).dot(position));
        assert_near(conic.inclination(pole).to_degrees(), 55.0, 0.05);
        (right_ascension_of_node(&conic, pole), argument / TAU * 360.0)
    };
    for (plane, slot) in (0..24).map(|index| (index / 4, index % 4)) {
        let (node, argument) = place(plane, slot);
        // The promise is 1°.
        assert_near(libm::remainder(node - 60.0 * f64::from(plane), 360.0), 0.0, 0.05);
        assert_near(libm::remainder(argument - place(0, 0).1 - f64::from(90 * slot + 15 * plane), 360.0), 0.0, 0.05);
    }
}
