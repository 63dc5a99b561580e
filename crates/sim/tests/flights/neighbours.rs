use crate::support::*;
use worldline_orbit::{Conic, State};
use worldline_pilot::Hold;
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::assert_near;

/// B starts `distance` metres along x from A, and closes at `speed`.
fn pair(distance: f64, aside: f64, speed: f64) -> Simulation {
    let a = moving("A", "probe", "sun", in_empty_space([0.0; 3], [0.0; 3]), "");
    begin(&REAL, &(a + &moving("B", "probe", "sun", in_empty_space([distance, aside, 0.0], [-speed, 0.0, 0.0]), "")))
}

fn keep_active(simulation: &mut Simulation, name: &str) {
    simulation.tell(name, Order::Hold(Hold::Attitude));
    simulation.tell(name, Order::Stick([0.1, 0.0, 0.0]));
}

#[test]
fn drifting_past_merges_and_splits_once_and_on_rails_unless_one_is_active() {
    for active in [false, true] {
        let mut simulation = pair(5000.0, 5000.0, 10.0);
        if active {
            keep_active(&mut simulation, "A");
        }
        assert_eq!(simulation.run_to(100.0).named("B").status(), Status::Coasting);
        assert_eq!(
            simulation.run_to(500.0).named("B").status(),
            if active { Status::Flying } else { Status::Coasting }
        );
        assert_eq!(simulation.run_to(2000.0).named("B").status(), Status::Coasting);
        let when = |distance: f64, side: f64| (5000.0 + side * (distance * distance - 25e6_f64).sqrt()) / 10.0;
        assert_eq!((simulation.times("merge").len(), simulation.times("split").len()), (1, 1));
        assert_near(simulation.times("merge")[0], when(6000.0, -1.0), 0.021);
        assert_near(simulation.times("split")[0], when(6200.0, 1.0), 0.021);
    }
}

#[test]
fn being_drawn_into_a_world_and_out_again_moves_a_craft_by_under_a_millimetre() {
    let (lead, chaser) =
        (circular(7000.0), State::from_km(circular(7000.0)) + State::from_km([0.0, -7.0, 0.0, 0.0, 0.01, 0.0]));
    let mut simulation = begin(
        &SPHERES,
        &(moving("A", "probe", "earth", lead, "") + &moving("B", "probe", "earth", chaser.to_km(), "")),
    );
    keep_active(&mut simulation, "A");
    simulation.run_to(2000.0);
    assert_eq!((simulation.times("merge").len(), simulation.times("split").len()), (1, 1));
    assert!(
        (simulation.rigid("B").state - Conic::new(EARTH_MU, simulation.start(), chaser).at(simulation.now()))
            .position
            .norm()
            < 1e-3
    );
}

#[test]
fn hovering_at_six_kilometres_does_not_chatter() {
    // A slightly eccentric twin swings 50 m either side of 6 km, orbit after orbit.
    let behind = Conic::new(EARTH_MU, Default::default(), State::from_km(circular(7000.0))).after(-6000.0 / 7546.05);
    let swinging =
        State { position: behind.position * (1.0 + 25.0 / 7e6), velocity: behind.velocity * (1.0 - 25.0 / 7e6) };
    let mut simulation = begin(
        &SPHERES,
        &(moving("A", "probe", "earth", circular(7000.0), "") + &moving("B", "probe", "earth", swinging.to_km(), "")),
    );
    simulation.run_to(86_400.0);
    assert_eq!((simulation.times("merge").len(), simulation.times("split").len()), (1, 0));
}

#[test]
fn craft_that_meet_head_on_are_both_destroyed_at_any_speed() {
    for speed in [20.0, 1000.0, 15_000.0] {
        let mut simulation = pair(speed * 1234.567, 0.0, speed);
        assert!(
            simulation.run_to(3000.0).fleet().all(|craft| craft.status() == Status::Destroyed),
            "{speed}: {:?}",
            simulation.events().iter().map(|event| &event.what).collect::<Vec<_>>()
        );
        assert_near(simulation.times("destroyed")[0], 1234.567, 0.021 + 3.0 / speed);
    }
    let mut near_miss = pair(1.5e7, 5.0, 15_000.0);
    assert!(near_miss.run_to(3000.0).fleet().all(|craft| craft.status() == Status::Coasting));
}

#[test]
fn opposite_orbits_collide_half_a_turn_later() {
    let one = Conic::new(EARTH_MU, Default::default(), State::from_km(circular(7000.0)));
    let other = Conic { start: State { velocity: -one.start.velocity, ..one.start }, ..one };
    let both =
        [("A", one), ("B", other)].map(|(name, conic)| moving(name, "probe", "earth", conic.after(10.0).to_km(), ""));
    assert_near(begin(&SPHERES, &both.concat()).run_to(86_400.0).times("destroyed")[0], 5_828.517 / 2.0 - 10.0, 0.021);
}

#[test]
fn a_gentle_bump_keeps_momentum_and_adds_no_energy() {
    let a = moving("A", "barrel", "sun", in_empty_space([0.0; 3], [0.0; 3]), "");
    let mut simulation =
        begin(&REAL, &(a + &moving("B", "tug", "sun", in_empty_space([30.0, 0.0, 0.0], [-0.6, 0.0, 0.0]), "")));
    simulation.run_to(120.0);
    let [a, b] = ["A", "B"].map(|name| simulation.rigid(name).state.velocity.0.x);
    assert_near(10e3 * a + 20e3 * b, -0.6 * 20e3, 1e-3);
    assert!(a < -0.1 && 10e3 * a * a + 20e3 * b * b < 20e3 * 0.36, "{a}, {b}");
    assert!(simulation.times("destroyed").is_empty());
}

#[test]
fn staging_while_tumbling_keeps_momentum_and_angular_momentum() {
    let craft = moving(
        "A",
        "boosted",
        "sun",
        in_empty_space([0.0; 3], [10.0, 0.0, 0.0]),
        r#"{ do = "stage" }, { at = "T+1 s", do = "stage" }"#,
    );
    let mut simulation = begin_with(&REAL, &craft, |_, rigid| rigid.spin = [0.2, 0.03, -0.01].into());
    let totals = |simulation: &Simulation| {
        let pieces: Vec<_> = simulation.fleet().map(|craft| simulation.snapshot(craft)).collect();
        let mass: f64 = pieces.iter().map(|piece| piece.mass.mass).sum();
        let origin = pieces[0].situation.rigid.state;
        let centre = pieces
            .iter()
            .fold(State::ZERO, |sum, piece| sum + (piece.situation.rigid.state - origin) * (piece.mass.mass / mass));
        let spin = pieces.iter().map(|piece| {
            let (rigid, about) = (piece.situation.rigid, piece.situation.rigid.state - origin - centre);
            rigid.attitude * piece.mass.angular_momentum(rigid.spin)
                + about.position.cross(about.velocity) * piece.mass.mass
        });
        (mass, (origin + centre).velocity, spin.sum::<worldline_orbit::Vector>())
    };
    let (before, after) = (totals(simulation.run_to(0.999_999)), totals(simulation.run_to(1.0)));
    assert_eq!(simulation.fleet().count(), 3);
    assert_near(after.0, before.0, 1e-6);
    assert!((after.1 - before.1).norm() < 1e-9);
    // Positions this far from the Sun are rounded to a quarter of a millimetre.
    assert!((after.2 - before.2).norm() < 1e-4 * before.2.norm());
}

#[test]
fn a_spinning_craft_keeps_its_orbit_and_spin_through_a_hundred_changes_of_regime() {
    let craft = moving("A", "tug", "earth", circular(7000.0), "");
    let neighbour = moving(
        "B",
        "probe",
        "earth",
        Conic::new(EARTH_MU, Default::default(), State::from_km(circular(7000.0))).after(0.3).to_km(),
        "",
    );
    let mut simulation = begin_with(&SPHERES, &(craft + &neighbour), |name, rigid| {
        rigid.spin = if name == "A" { [0.6, 0.8, 0.0] } else { [0.0; 3] }.into()
    });
    let momentum = |simulation: &Simulation| {
        let snapshot = simulation.snapshot(simulation.named("A"));
        snapshot.situation.rigid.attitude * snapshot.mass.angular_momentum(snapshot.situation.rigid.spin)
    };
    let before = momentum(&simulation);
    for round in (0..100).map(f64::from) {
        simulation.tell("B", Order::Stick([0.001, 0.0, 0.0]));
        assert_eq!(simulation.run_to(10.0 * round + 5.0).named("A").status(), Status::Flying);
        simulation.tell("B", Order::Stick([0.0; 3]));
        assert_eq!(simulation.run_to(10.0 * round + 10.0).named("A").status(), Status::Coasting);
    }
    let truth = Conic::new(EARTH_MU, simulation.start(), State::from_km(circular(7000.0))).at(simulation.now());
    assert!((simulation.rigid("A").state - truth).velocity.norm() < 1e-6);
    assert!((momentum(&simulation) - before).norm() < 1e-6 * before.norm());
}

#[test]
fn the_closest_approach_of_two_craft_is_forecast() {
    let simulation = pair(50_000.0, 700.0, 10.0);
    let target = worldline_sim::Target::Craft(simulation.named("B").id);
    let approach = simulation.closest_approach(simulation.named("A"), target, simulation.at(86_400.0)).unwrap();
    assert_near(approach.time.seconds_since(simulation.start()), 5000.0, 1e-3);
    assert_near(approach.distance, 700.0, 1e-3);
    assert_near(approach.speed, 10.0, 1e-6);
}

#[test]
fn craft_that_start_inside_each_other_coast_on_undisturbed() {
    let twins = ["A", "B"].map(|name| moving(name, "probe", "earth", circular(7000.0), ""));
    let mut simulation = begin(&SPHERES, &twins.concat());
    assert!(simulation.run_to(86_400.0).fleet().all(|craft| craft.status() == Status::Coasting));
    assert_eq!(simulation.rigid("A"), simulation.rigid("B"));
}
