//! The docking autopilot.

use crate::support::*;
use worldline_orbit::{Rotation, Vector};
use worldline_sim::{Order, Simulation};

const DOCK: &str = r#"{ do = "dock", target = "B" }"#;

/// A starts `offset` metres from B, in a low orbit. B is turned about z, and spins about it.
fn pair(header: &str, designs: [&str; 2], plans: [&str; 2], offset: [f64; 3], turn_deg: f64, spin: f64) -> Simulation {
    let craft = moving("A", designs[0], "earth", circular(6778.0), plans[0])
        + &moving("B", designs[1], "earth", circular(6778.0), plans[1]);
    begin_with(&REAL, &format!("{header}\n{craft}"), |name, rigid| match name {
        "A" => rigid.state.position += offset.into(),
        _ => {
            let attitude = Rotation::by(Vector::Z * turn_deg.to_radians()) * Rotation::identity();
            (rigid.attitude, rigid.spin) = (attitude, Vector::Z * spin);
        }
    })
}

fn assert_docked(simulation: &Simulation, case: &str) {
    assert_eq!(simulation.failure(), None, "{case}");
    assert_eq!(simulation.named("A").docked_guests().count(), 1, "{case}");
    assert!(simulation.named("A").pilot.remaining().is_empty() && simulation.times("part_lost").is_empty(), "{case}");
}

#[test]
fn a_craft_goes_round_its_target_to_any_port_without_touching_it() {
    let side = r#"{ do = "dock", target = "B", port = "side-port" }"#;
    let nose = r#"{ do = "dock", target = "B", port = "port" }"#;
    let cases = [
        ("", nose, [0.0, -100.0, 0.0], 90.0, 0.0),
        ("", side, [20.0, -300.0, 40.0], 0.0, 0.0),
        ("gravity = \"precise\"", nose, [-30.0, 0.0, 0.0], 0.0, 0.0),
        ("", DOCK, [0.0, 60.0, -60.0], 200.0, 0.005),
    ];
    for (header, plan, offset, turn_deg, spin) in cases {
        let mut simulation = pair(header, ["ported-10t", "ported-30t"], [plan, ""], offset, turn_deg, spin);
        let (mut seconds, case) = (0.0, format!("{offset:?}"));
        while simulation.fleet().count() == 2 && seconds < 1800.0 {
            // Any touch would set the target turning.
            assert!((simulation.rigid("B").spin - Vector::Z * spin).norm() < 2e-3, "{case} at {seconds} s");
            seconds += 5.0;
            simulation.run_to(seconds);
        }
        assert_docked(&simulation, &case);
    }
}

#[test]
fn a_command_ship_turns_round_and_docks_with_the_lander_on_its_third_stage() {
    let plan = r#"{ do = "stage" }, { do = "stage" }, { do = "stage" }, { delay = "5 min", do = "stage" },
        { delay = "5 min", do = "stage" }, { do = "dock", target = "A third-stage" }"#;
    let mut simulation = begin(&REAL, &moving("A", "saturn-v", "earth", circular(20_000.0), plan));
    assert_docked(simulation.run_to(1500.0), "transposition");
}

#[test]
fn two_craft_that_both_dock_do_so_once_and_a_player_can_hand_back() {
    let plans = [DOCK, r#"{ do = "dock", target = "A" }"#];
    let mut both = pair("", ["lunar-lander", "ported-10t"], plans, [0.0, 50.0, 0.0], 0.0, 0.0);
    assert_docked(both.run_to(1200.0), "both");
    both.tell("A", Order::Operate(worldline_craft::Operation::Undock { craft: None }));
    assert!(both.run_to(1500.0).named("B").pilot.remaining().is_empty() && both.times("dock").len() == 2);

    let mut simulation = pair("", ["ported-10t", "ported-30t"], [DOCK, ""], [0.0, 50.0, 0.0], 0.0, 0.0);
    simulation.run_to(60.0).tell("A", Order::Translate([0.0, 1.0, 1.0]));
    simulation.run_to(65.0).tell("A", Order::HandBack);
    assert_docked(simulation.run_to(1200.0), "handed back");
}

#[test]
fn a_docking_that_cannot_succeed_says_why() {
    let cases = [
        (["ported-30t", "ported-10t"], 50.0, 0.0, "no thrusters"),
        (["ported-10t", "probe"], 50.0, 0.0, "B has no docking port"),
        (["ported-10t", "ported-30t"], 5e3, 0.0, "5.0 km away"),
        (["ported-10t", "ported-30t"], 50.0, 0.2, "tumbling"),
    ];
    for (designs, distance, spin, reason) in cases {
        let failure = pair("", designs, [DOCK, ""], [0.0, distance, 0.0], 0.0, spin).run_to(700.0).failure();
        assert!(failure.as_ref().is_some_and(|failure| failure.contains(reason)), "{failure:?}");
    }
}

#[test]
fn a_rendezvous_catches_up_afresh_with_a_target_that_has_moved() {
    let moves = r#"{ at = "T+3 h", do = "burn", prograde = "20 m/s" }"#;
    let [x, _, _, _, speed, _] = circular(6800.0);
    let craft = moving("A", "probe", "earth", circular(6700.0), r#"{ do = "rendezvous", target = "B" }"#)
        + &moving("B", "probe", "earth", [-x, 0.0, 0.0, 0.0, -speed, 0.0], moves);
    let mut simulation = begin(&SPHERES, &craft);
    assert_eq!(simulation.run_to(6.0 * 86_400.0).failure(), None);
    assert!(simulation.named("A").pilot.remaining().is_empty());
    // Rising to meet it costs 77 m/s, and the rest is phasing.
    assert!(simulation.delta_vs().iter().sum::<f64>() < 300.0);
}
