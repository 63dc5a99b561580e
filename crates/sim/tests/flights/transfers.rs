//! Going to other bodies, and the orbital halves of Apollo 11 and Mars 2020.

use crate::orbits::leaning;
use crate::support::*;
use std::path::Path;
use worldline_input::Document;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::Place;
use worldline_sim::{Order, Scenario, Simulation};
use worldline_testing::assert_near;

const DAY: f64 = 86_400.0;

fn from(start: &str, gravity: &str, craft: &str) -> Simulation {
    let text = format!("start = \"{start}\"\nduration = \"1 d\"\ngravity = \"{gravity}\"\n{craft}");
    Simulation::new(REAL.clone(), &Scenario::read(&REAL, &Document::new("test.toml", text), Path::new("")).unwrap())
}

fn parked(plan: &str) -> String {
    moving("A", "cruiser", "earth", leaning(6900.0, 28.5, 0.0), plan)
}

/// Runs until just after the first event of that kind, by that craft, that is still to come.
fn run_until(simulation: &mut Simulation, name: &str, kind: &str) {
    let id = simulation.named(name).id;
    let comes =
        |event: &worldline_sim::Event| event.craft == id && [kind, "plan_failed"].contains(&&*event.what.kind());
    simulation.advance_while(simulation.at(4000.0 * DAY), |_, events| !events.iter().any(comes));
    assert_eq!(simulation.failure(), None);
}

#[track_caller]
fn assert_orbit(simulation: &Simulation, name: &str, center: &str, apsides_km: [f64; 2], within_km: f64) {
    let report = simulation.craft_report(simulation.named(name));
    assert_eq!((simulation.failure(), &*report.center), (None, center));
    assert_near(report.elements.periapsis_altitude_km, apsides_km[0], within_km);
    assert_near(report.elements.apoapsis_altitude_km.unwrap(), apsides_km[1], within_km);
}

const APOLLO: &str = r#"
[[craft]]
name = "Columbia"
design = "deep-space"
site = "cape-canaveral"
plan = [
    { do = "ascend", altitude = "185 km", toward = "moon", flight = "73 h" },
    { do = "transfer", to = "moon", periapsis = "110 km", flight = "73 h", latitude = "0.674 deg", longitude = "23.473 deg", after = "6 h", inclination = "180 deg" },
    { do = "capture", name = "arrival" },
    { at = "Eagle: done", delay = "2 h", do = "transfer", to = "earth", periapsis = "40 km", flight = "60 h", longitude = "-169 deg" },
]

[[craft]]
name = "Eagle"
design = "lunar-lander"
ground = { body = "moon", latitude = "0.674 deg", longitude = "23.473 deg" }
plan = [
    { do = "stage" },
    { at = "Columbia: step arrival", delay = "20 h", do = "ascend", altitude = "40 km", target = "Columbia", stage = true },
    { do = "rendezvous", target = "Columbia" },
]
"#;

#[test]
fn apollo_11_goes_from_its_pad_to_lunar_orbit_and_rendezvous_and_home() {
    for (start, gravity) in [
        ("1969-07-16T13:32", "conics"),
        ("1969-07-16T13:32", "precise"),
        ("1969-08-06", "conics"),
        ("1969-06-26", "conics"),
    ] {
        let mut simulation = from(start, gravity, APOLLO);
        (0..3).for_each(|_| run_until(&mut simulation, "Columbia", "step_done"));
        assert_orbit(&simulation, "Columbia", "moon", [110.0; 2], 4.0);
        // Apollo 11's injection was 3,182 m/s, and its two burns into a circular lunar orbit 937 m/s.
        let burns = simulation.delta_vs();
        let capture = burns[2..].iter().copied().fold(0.0, f64::max);
        assert!((3130.0..3230.0).contains(&burns[1]) && (800.0..1000.0).contains(&capture), "{start}: {burns:?}");

        let (moon, conic) = (REAL.system.body(BodyId::MOON), simulation.conic("Columbia"));
        let base = Place { latitude: 0.674_f64.to_radians(), longitude: 23.473_f64.to_radians(), altitude: 0.0 };
        let turned = moon.spin.at(simulation.now().plus_seconds(5.0 * 3600.0));
        let aside = conic.start.orbital_axes()[1].dot(turned.inertial_from_fixed * moon.shape.position(base));
        assert!(aside.abs() < 10e3 && conic.inclination(turned.north_pole()) > 2.0, "{start}: {aside} m aside");

        assert_eq!(simulation.finish("Eagle").failure(), None, "{start}");
        assert_near(
            (simulation.rigid("Eagle").state - simulation.rigid("Columbia").state).position.norm(),
            100.0,
            20.0,
        );

        run_until(&mut simulation, "Columbia", "atmosphere_entry");
        let situation = simulation.snapshot(simulation.named("Columbia")).situation;
        // Apollo 11 entered at 11.03 km/s. The corridor is some 30 km deep.
        assert_near(situation.rigid.state.velocity.norm(), 11_030.0, 40.0);
        assert_near(situation.conic().periapsis() - EARTH_RADIUS, 40e3, 1.5e3);
        let perigee = situation.now.plus_seconds(situation.conic().time_to_periapsis().unwrap());
        assert_near(
            situation.body.place(situation.conic().at(perigee).position, perigee).longitude.to_degrees(),
            -169.0,
            0.5,
        );
    }
}

fn mars_2020(start: &str, gravity: &str) -> Simulation {
    let plan = r#"{ do = "ascend", altitude = "185 km", toward = "mars", arrive = "2021-02-18T20:55" },
        { do = "transfer", to = "mars", periapsis = "-100 km", arrive = "2021-02-18T20:55", latitude = "18.44 deg", longitude = "77.45 deg" }"#;
    from(start, gravity, &on_pad("A", "deep-space", "cape-canaveral", plan))
}

#[test]
fn mars_2020_leaves_and_arrives_as_the_real_one_did() {
    let midnight = |date: &str| date.parse::<Instant>().unwrap();
    for (start, gravity) in [
        ("2020-07-30T11:50", "conics"),
        ("2020-07-30T11:50", "precise"),
        ("2020-07-05", "conics"),
        ("2020-08-20", "conics"),
    ] {
        let mut simulation = mars_2020(start, gravity);
        run_until(&mut simulation, "A", "soi");
        if (start, gravity) == ("2020-07-30T11:50", "conics") {
            assert!(simulation.all("burn_end")[1].1.time < midnight("2020-07-31"));
            let speed = (simulation.rigid("A").state - REAL.system.state(BodyId::EARTH, BodyId::SUN, simulation.now()))
                .velocity
                .norm();
            assert_near(speed * speed, 14.5e6, 0.02 * 14.5e6);
        }
        run_until(&mut simulation, "A", "atmosphere_entry");
        assert!(
            (0.0..DAY).contains(&simulation.now().seconds_since(midnight("2021-02-18"))),
            "{start}: {}",
            simulation.now()
        );
        // With no air, the path would meet the datum at Jezero.
        let (mars, conic) = (REAL.system.find("mars").unwrap(), simulation.conic("A"));
        let impact =
            conic.time_to_radius(mars.shape.equatorial_radius(), worldline_orbit::conic::Crossing::Inbound).unwrap();
        let place = mars.place(conic.after(impact).position, simulation.now().plus_seconds(impact));
        assert_near(place.latitude.to_degrees(), 18.44, 0.5);
        assert_near(place.longitude.to_degrees(), 77.45, 0.5);
    }
}

#[test]
fn the_same_steps_reach_other_planets_and_their_moons() {
    for (to, height_km, within_km) in [("venus", 500.0, 5.0), ("phobos", 4.0, 0.5), ("deimos", 5.0, 0.5)] {
        let plan = format!(r#"{{ do = "transfer", to = "{to}", periapsis = "{height_km} km" }}, {{ do = "capture" }}"#);
        assert_orbit(from("2020-06-01", "conics", &parked(&plan)).finish("A"), "A", to, [height_km; 2], within_km);
    }
}

#[test]
fn an_arrival_takes_the_inclination_asked_for_under_either_gravity() {
    let plan = r#"{ do = "transfer", to = "mars", periapsis = "300 km", inclination = "93 deg" }, { do = "capture", apoapsis = "20000 km" }"#;
    for (gravity, within_km) in [("conics", 0.5), ("precise", 15.0)] {
        let mut simulation = from("2020-07-10", gravity, &parked(plan));
        simulation.finish("A");
        // Near the periapsis, the bulge of Mars shifts the osculating apoapsis by hundreds of kilometres.
        simulation.advance(simulation.now().plus_seconds(6.0 * 3600.0));
        assert_orbit(&simulation, "A", "mars", [300.0, 20_000.0], within_km);
        assert_near(simulation.craft_report(simulation.named("A")).elements.inclination_deg, 93.0, 0.2);
    }
}

#[test]
fn jupiter_sends_a_craft_of_1977_on_to_saturn_as_it_did_the_voyagers() {
    let plan = r#"{ do = "flyby", to = "jupiter", then = "saturn", periapsis = "100000 km" }, { do = "flyby", to = "saturn", periapsis = "100000 km" }"#;
    let mut simulation = from("1977-07-01", "conics", &parked(plan));
    assert_eq!(simulation.finish("A").failure(), None);
    // They left on 20 August and 5 September, and spent about 100 m/s on the way.
    let (left, burns) = (simulation.times("burn_start")[0] / DAY, simulation.delta_vs());
    assert!((45.0..75.0).contains(&left) && burns[1..].iter().sum::<f64>() < 150.0, "day {left}: {burns:?}");
    assert_eq!(simulation.times("soi").len(), 5);
}

#[test]
fn a_transfer_is_corrected_after_the_player_has_spoilt_it_and_flies_the_same_from_a_save() {
    let plan = r#"{ do = "transfer", to = "moon", periapsis = "100 km", flight = "3 d" }, { do = "capture" }"#;
    let mut simulation = from("2027-03-01", "conics", &parked(plan));
    run_until(&mut simulation, "A", "burn_end");
    simulation.advance(simulation.now().plus_seconds(DAY));
    simulation.tell("A", Order::Throttle(1.0));
    simulation.advance(simulation.now().plus_seconds(2.0));
    simulation.tell("A", Order::HandBack);
    let mut resumed = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
    assert_orbit(simulation.finish("A"), "A", "moon", [100.0; 2], 2.0);
    resumed.advance(simulation.now());
    assert_eq!(resumed.hash(), simulation.hash());
}

#[test]
fn a_transfer_that_cannot_be_flown_is_explained_and_never_lit() {
    for (design, keys, reason) in [
        ("probe", r#"to = "jupiter""#, "m/s short"),
        ("cruiser", r#"to = "earth""#, "at Earth already"),
        ("cruiser", r#"to = "moon", periapsis = "1e6 km""#, "a periapsis at the Moon lies between"),
        ("cruiser", r#"to = "mars", arrive = "T+1 s""#, "no transfer fits those dates"),
    ] {
        let mut simulation =
            begin(&REAL, &moving("A", design, "earth", circular(7000.0), &format!(r#"{{ do = "transfer", {keys} }}"#)));
        assert!(
            simulation.finish("A").failure().is_some_and(|found| found.contains(reason)),
            "{:?}",
            simulation.failure()
        );
        assert!(simulation.delta_vs().is_empty());
    }
}
