//! Boosters and spaceplanes that come back to a site, and the examples that land or dock.

use crate::support::*;
use worldline_orbit::time::DAY;
use worldline_orbit::{BodyId, Rotation, State, Vector};
use worldline_planet::Place;
use worldline_sim::scenario::Origin;
use worldline_sim::{Order, Scenario, Simulation, Status, What};
use worldline_testing::assert_near;

fn example(name: &str, changes: &[(&str, &str)]) -> Simulation {
    let scenario = Scenario::open_with(&REAL, name, changes).unwrap();
    let mut simulation = Simulation::new(REAL.clone(), &scenario);
    simulation.advance(scenario.start + scenario.duration);
    simulation
}

fn degrees(place: Place) -> [f64; 2] {
    [place.latitude, place.longitude].map(f64::to_degrees)
}

#[test]
fn a_booster_lands_within_50_m_of_its_pad_while_the_upper_stage_goes_on_to_orbit() {
    for (site, inclination, gravity) in [("cape-canaveral", "51.6 deg", "conics"), ("vandenberg", "97 deg", "precise")]
    {
        let simulation =
            example("booster-landing", &[("site", site), ("inclination", inclination), ("gravity", gravity)]);
        simulation.assert_landed("Booster", Some((degrees(REAL.system.sites()[site].place), 50.0)));
        assert!(simulation.situation("Courier").conic().periapsis() > EARTH_RADIUS + 220e3);
    }
}

#[test]
fn mars_2020_leaves_and_arrives_on_its_dates_and_lands_intact() {
    let simulation = example("mars-2020", &[]);
    simulation.assert_landed("Perseverance", None);
    let date =
        |kind: &str| simulation.all(kind)[0].1.time.iso(worldline_orbit::calendar::Scale::Utc, 0)[..10].to_owned();
    assert_eq!([date("liftoff"), date("touchdown")], ["2020-07-30", "2021-02-18"]);
    assert_eq!(simulation.situation("Perseverance").body.name, "mars");

    let own = simulation.named("Perseverance").id;
    let leaving = simulation.all("soi").into_iter().find(|(_, event)| event.craft == own).unwrap().0;
    let mut earlier = simulation.clone();
    earlier.rewind(earlier.at(leaving - 1.0));
    assert_near(earlier.rigid("Perseverance").state.velocity.norm_squared() / 1e6, 14.5, 0.02 * 14.5);
}

#[test]
fn mars_2020_still_lands_when_it_starts_weeks_earlier_or_later() {
    for (start, gravity) in [("2020-07-09T00:00:00", "conics"), ("2020-08-15T12:00:00", "precise")] {
        example("mars-2020", &[("start", start), ("duration", "230 d"), ("gravity", gravity)])
            .assert_landed("Perseverance", None);
    }
}

#[test]
fn apollo_clears_the_apennines_on_its_way_to_hadley() {
    let changes = [("latitude", "26.13 deg"), ("longitude", "3.63 deg")];
    let simulation = example("apollo-11", &changes);
    assert_eq!(simulation.failure(), None);
    assert_near(simulation.all("touchdown")[0].1.place.latitude.to_degrees(), 26.13, 0.003);
}

#[test]
fn two_launches_meet_and_dock_on_any_date() {
    for changes in [&[][..], &[("start", "2027-04-11T03:00:00"), ("gravity", "precise")]] {
        let simulation = example("docking", changes);
        assert_eq!((simulation.failure(), simulation.named("Visitor").docked_guests().count()), (None, 1));
    }
}

/// In level flight, `out` metres from the middle of a site's runway on that bearing.
fn gliding(
    design: &str,
    site: &str,
    (bearing_deg, out): (f64, f64),
    altitude: f64,
    (heading_deg, speed): (f64, f64),
) -> Simulation {
    let mut scenario =
        scenario(&REAL, &on_pad("A", design, "kourou", &format!("{{ do = \"glide\", site = \"{site}\" }}")));
    let (earth, middle) = (REAL.system.body(BodyId::EARTH), REAL.system.sites()[site].runway.unwrap().middle);
    let way = |place: Place, degrees: f64| {
        place.north() * libm::cos(degrees.to_radians()) + place.east() * libm::sin(degrees.to_radians())
    };
    let place = Place { altitude, ..earth.shape.place(earth.shape.position(middle) + way(middle, bearing_deg) * out) };
    let (orientation, ahead) = (earth.spin.at(scenario.start), way(place, heading_deg));
    let state = orientation.to_inertial(State { position: earth.shape.position(place), velocity: ahead * speed });
    let attitude = orientation.inertial_from_fixed * Rotation::from_x_and_z(ahead, -place.up());
    scenario.craft[0].origin =
        Origin::Moving(BodyId::EARTH, worldline_flight::Rigid { state, attitude, spin: Vector::ZERO });
    Simulation::new(REAL.clone(), &scenario)
}

fn assert_on_runway(simulation: &Simulation, name: &str, site: &str) {
    simulation.assert_landed(name, None);
    let (situation, runway) = (simulation.situation(name), REAL.system.sites()[site].runway.unwrap());
    let [first, second] = runway.ends(&situation.body.shape);
    let touchdown = simulation.all("touchdown")[0].1.place;
    for place in [touchdown, situation.place()] {
        let (way, along) = (
            situation.body.shape.position(Place { altitude: runway.middle.altitude, ..place }) - first,
            (second - first) / runway.length,
        );
        assert!((0.0..runway.length).contains(&way.dot(along)) && way.across(along).norm() < 10.0, "{way:?}");
    }
}

#[test]
fn a_spaceplane_glides_to_a_runway_from_any_side_and_stops_on_its_wheels() {
    let cases = [
        ("cape-canaveral", (270.0, 60e3), 20e3, (90.0, 400.0)),
        ("cape-canaveral", (150.0, 65e3), 25e3, (330.0, 750.0)),
        ("vandenberg", (240.0, 15e3), 20e3, (200.0, 250.0)),
        ("baikonur", (10.0, 2e3), 9e3, (100.0, 150.0)),
        ("baikonur", (250.0, 30e3), 12e3, (70.0, 200.0)),
    ];
    for (site, from, altitude, motion) in cases {
        let mut simulation = gliding("spaceplane", site, from, altitude, motion);
        assert_on_runway(simulation.run_to(1200.0), "A", site);
    }
    let mut glider = gliding("glider", "cape-canaveral", (100.0, 60e3), 12e3, (300.0, 200.0));
    assert_on_runway(glider.run_to(3000.0), "A", "cape-canaveral");
}

#[test]
fn a_spaceplane_lands_from_orbit() {
    assert_on_runway(&example("spaceplane", &[]), "Skua", "cape-canaveral");
    assert_on_runway(&example("spaceplane", &[("site", "vandenberg"), ("gravity", "precise")]), "Skua", "vandenberg");
}

#[test]
fn a_glide_goes_on_when_handed_back_and_says_why_it_cannot_succeed() {
    let start = |design, out| gliding(design, "cape-canaveral", (270.0, out), 15e3, (90.0, 250.0));
    let mut simulation = start("spaceplane", 30e3);
    let touchdown = simulation.clone().run_to(900.0).times("touchdown")[0];
    for early in [150.0, 30.0] {
        simulation.run_to(touchdown - early).tell("A", Order::TakeOver);
        simulation.run_to(touchdown - early + 2.0).tell("A", Order::HandBack);
    }
    assert_on_runway(simulation.run_to(900.0), "A", "cape-canaveral");

    assert!(start("probe", 30e3).run_to(1.0).failure().unwrap().contains("needs wings"));
    let mut far = start("spaceplane", 150e3);
    assert!(far.run_to(0.1 * DAY).failure().is_some());
    assert!(
        far.events()
            .iter()
            .any(|event| matches!(&event.what, What::Planned { summary } if summary.contains("out of reach")))
    );
    assert_ne!(far.named("A").status(), Status::Flying);
}

#[test]
fn every_runway_is_dry_and_level_from_end_to_end() {
    let runways: Vec<_> =
        REAL.system.sites().values().filter_map(|site| Some((REAL.system.body(site.body), site.runway?))).collect();
    assert_eq!(runways.len(), 3);
    for (body, runway) in runways {
        let [first, second] = runway.ends(&body.shape);
        assert_near((second - first).norm(), runway.length, 0.1);
        let aside = (second - first).cross(runway.middle.up()) * (0.5 * runway.width / runway.length);
        for (step, side) in (0..=100).flat_map(|step| [(step, -1.0), (step, 1.0)]) {
            let point = first + (second - first) * (f64::from(step) / 100.0) + aside * side;
            let ground = body.terrain.at(body.shape.altitude_and_up(point).1);
            assert!(ground.water.is_none() && (ground.height - runway.middle.altitude).abs() < 1e-3, "{ground:?}");
        }
    }
}

#[test]
fn a_booster_that_may_land_anywhere_comes_down_where_it_is_falling() {
    let mut scenario = worldline_sim::Scenario::open(&REAL, "booster-landing").unwrap();
    scenario.craft[0].payloads[0].plan =
        self::scenario(&REAL, &on_pad("A", "probe", "kourou", "{ do = \"land\" }")).craft.remove(0).plan;
    let mut simulation = worldline_sim::Simulation::new(REAL.clone(), &scenario);
    assert_eq!((simulation.run_to(700.0).failure(), simulation.times("splashdown").len()), (None, 1));
}
