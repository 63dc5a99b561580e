use crate::support::*;
use worldline_flight::Gravity;
use worldline_orbit::conic::Crossing;
use worldline_orbit::{BodyId, Conic, Duration, Instant, State};
use worldline_sim::{PatchEnd, Simulation, Status, Stop, Target};
use worldline_testing::assert_near;

const DAY: f64 = 86_400.0;

/// From 66,000 km, falling at 1 km/s towards the given periapsis radius.
pub fn towards_the_moon(periapsis_km: f64) -> [f64; 6] {
    let (mu, radius) = (MOON_MU / 1e9, 66_000.0);
    let across = periapsis_km * (1.0 + 2.0 * mu * (1.0 / periapsis_km - 1.0 / radius)).sqrt() / radius;
    [0.0, 0.0, radius, across, 0.0, -(1.0 - across * across).sqrt()]
}

/// A path about Earth that reaches, after two days, a point 20,000 km from the Moon.
pub fn translunar(simulation: &Simulation) -> [f64; 6] {
    let moon = simulation.system().state(BodyId::MOON, BodyId::EARTH, simulation.at(2.0 * DAY));
    let [ahead, _, outward] = moon.orbital_axes();
    let arrival = State { position: moon.position + ahead * 2e7, velocity: outward * 800.0 + ahead * 200.0 };
    Conic::new(EARTH_MU, simulation.at(2.0 * DAY), arrival).at(simulation.start()).to_km()
}

#[test]
fn a_lunar_encounter_is_found_at_the_same_time_from_anywhere_on_the_way() {
    let mut scenario = scenario(&SPHERES, &moving("A", "probe", "earth", translunar(&begin(&SPHERES, "")), ""));
    let mut simulation = Simulation::new(SPHERES.clone(), &scenario);
    let first_patch = |simulation: &Simulation| {
        simulation.forecast(simulation.named("A"), Gravity::Conics, simulation.at(9.0 * DAY))[0]
    };
    let expected = first_patch(&simulation);
    assert_eq!(expected.end, PatchEnd::Encounter(BodyId::MOON));
    for point in 0..100 {
        simulation.run_to(expected.until.seconds_since(simulation.start()) * f64::from(point) / 100.0);
        (scenario.start, scenario.craft[0].origin) =
            (simulation.now(), worldline_sim::scenario::Origin::Moving(BodyId::EARTH, simulation.rigid("A")));
        let found = first_patch(&Simulation::new(SPHERES.clone(), &scenario));
        assert_eq!(found.end, expected.end);
        assert_near(found.until.seconds_since(expected.until), 0.0, 1e-4);
    }
}

#[test]
fn the_flight_meets_each_boundary_exactly_when_it_was_forecast() {
    for (header, gravity) in [("", Gravity::Conics), ("gravity = \"precise\"\n", Gravity::Precise)] {
        let mut simulation =
            begin(&REAL, &(header.to_owned() + &moving("A", "probe", "earth", translunar(&begin(&REAL, "")), "")));
        let (craft, horizon) = (simulation.named("A"), simulation.at(60.0 * DAY));
        let patches = simulation.forecast(craft, gravity, horizon);
        let nearest = simulation.closest_approach(craft, Target::Body(BodyId::MOON), simulation.at(4.0 * DAY)).unwrap();
        assert_eq!(
            [patches[0].end, patches[1].end],
            [PatchEnd::Encounter(BodyId::MOON), PatchEnd::Escape(BodyId::EARTH)]
        );

        simulation.advance(nearest.time);
        let state = simulation.rigid("A").state;
        assert_near(state.position.norm(), nearest.distance, 1e-3);
        assert_near(state.position.angle_to(state.velocity), std::f64::consts::FRAC_PI_2, 1e-6);

        simulation.advance(horizon);
        let crossings =
            patches.iter().filter(|patch| matches!(patch.end, PatchEnd::Encounter(_) | PatchEnd::Escape(_)));
        let happened: Vec<Instant> = simulation.all("soi").iter().map(|(_, event)| event.time).collect();
        assert_eq!(happened, crossings.map(|patch| patch.until).collect::<Vec<_>>());
    }
}

#[test]
fn a_graze_of_a_few_seconds_through_the_sphere_of_phobos_is_not_skipped() {
    let (empty, phobos) = (begin(&REAL, ""), REAL.system.find("phobos").unwrap());
    let (mars, meeting) = (REAL.system.find("mars").unwrap(), empty.at(3.0 * DAY));
    let there = REAL.system.state(phobos.id, mars.id, meeting);
    let [_, normal, outward] = there.orbital_axes();
    let passing =
        State { position: there.position + outward * (0.99 * phobos.soi), velocity: there.velocity + normal * 1500.0 };
    let mut simulation = begin(
        &REAL,
        &moving("A", "probe", "mars", Conic::new(mars.mu, meeting, passing).at(empty.start()).to_km(), ""),
    );
    let crossings = simulation.run_to(3.1 * DAY).times("soi");
    let half_chord = phobos.soi * (1.0_f64 - 0.99 * 0.99).sqrt() / 1500.0;
    assert_near(crossings[0], 3.0 * DAY - half_chord, 0.05);
    assert_near(crossings[1], 3.0 * DAY + half_chord, 0.05);
}

#[test]
fn an_unwatched_fall_hits_the_moon_on_time() {
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "moon", towards_the_moon(1000.0), ""));
    let patches = simulation.forecast(simulation.named("A"), Gravity::Conics, simulation.at(2.0 * DAY));
    assert_eq!((patches.len(), patches[0].end), (1, PatchEnd::Impact));
    let time = simulation.run_to(2.0 * DAY).times("destroyed")[0];
    assert_near(time, 57_742.0, 0.5);
    assert_near(patches[0].until.seconds_since(simulation.start()), time, 0.005);
}

#[test]
fn a_year_in_one_call_does_not_jump_over_the_air() {
    let (apogee, perigee) = (EARTH_RADIUS + 35_786e3, EARTH_RADIUS + 50e3);
    let speed = (2.0 * EARTH_MU * perigee / (apogee * (apogee + perigee))).sqrt();
    let mut simulation =
        begin(&SPHERES, &moving("A", "probe", "earth", [apogee / 1e3, 0.0, 0.0, 0.0, speed / 1e3, 0.0], ""));
    let forecast = simulation.forecast(simulation.named("A"), Gravity::Conics, simulation.at(DAY))[0];
    assert_eq!(forecast.end, PatchEnd::AtmosphereEntry);
    assert_near(forecast.until.seconds_since(simulation.start()), 18_714.1, 0.05);
    assert_near(simulation.run_to(365.25 * DAY).times("atmosphere_entry")[0], 18_714.1, 0.05);
    assert_eq!(simulation.named("A").status(), Status::Destroyed);
}

#[test]
fn a_boundary_is_crossed_without_a_jump_coasting_or_under_thrust() {
    let about_earth = |simulation: &Simulation| {
        let situation = simulation.snapshot(simulation.named("A")).situation;
        (
            situation.body.id,
            situation.rigid.state + simulation.system().state(situation.body.id, BodyId::EARTH, simulation.now()),
        )
    };
    for plan in ["", r#"{ do = "burn", prograde = "500 m/s" }"#] {
        let mut simulation = begin(&SPHERES, &moving("A", "probe", "moon", [66_150.0, 0.0, 0.0, 1.0, 0.1, 0.0], plan));
        let crossing = simulation.clone().run_to(100.0).all("soi")[0].1.time;
        let [before, after] = [crossing - Duration::from_nanos(1), crossing].map(|instant| {
            simulation.advance(instant);
            about_earth(&simulation)
        });
        assert_eq!((before.0, after.0), (BodyId::MOON, BodyId::EARTH));
        assert!(
            (after.1 - before.1).position.norm() < 1e-3 && (after.1 - before.1).velocity.norm() < 1e-6,
            "{:?}",
            after.1 - before.1
        );
    }
}

#[test]
fn a_craft_that_escapes_is_handed_to_the_sun() {
    let start = [7000.0, 0.0, 0.0, 0.0, 3.0, 11.5];
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "earth", start, ""));
    let soi = simulation.system().body(BodyId::EARTH).soi;
    let expected = Conic::new(EARTH_MU, simulation.start(), State::from_km(start))
        .time_to_radius(soi, Crossing::Outbound)
        .unwrap();
    assert_near(simulation.run_to(30.0 * DAY).times("soi")[0], expected, 1e-3);
    assert_eq!(simulation.named("A").center(), BodyId::SUN);
}

#[test]
fn warp_can_be_stopped_by_what_matters_and_stops_at_the_end_of_the_ephemeris() {
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "moon", towards_the_moon(5000.0), ""));
    let (far, expected) =
        (simulation.at(100.0 * 365.25 * DAY), simulation.next_event(simulation.named("A"), simulation.at(9.0 * DAY)));
    assert_eq!(
        simulation.advance_while(far, |_, events| !events.iter().any(|event| event.what.matters())),
        Stop::Interrupted
    );
    assert_eq!((Some(simulation.now()), simulation.times("soi").len()), (expected, 1));

    let mut simulation = begin(&REAL, &moving("A", "probe", "earth", circular(7000.0), ""));
    assert_eq!(simulation.advance(far), Stop::EndOfEphemeris);
    assert_eq!(simulation.now(), simulation.system().span().1);
}
