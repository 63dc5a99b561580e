//! Docking, undocking, and what can be moved in between.

use crate::support::*;
use worldline_craft::Operation;
use worldline_orbit::{Rotation, State, Vector};
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::assert_near;

/// A of 10 t closes along x on B of 30 t, which is turned by `turn` about z from facing the same way.
fn approach(speed: f64, aside: f64, turn_deg: f64, plans: [&str; 2]) -> Simulation {
    let craft = moving("A", "ported-10t", "sun", in_empty_space([-9.0, aside, 0.0], [speed, 0.0, 0.0]), plans[0])
        + &moving("B", "ported-30t", "sun", in_empty_space([0.0; 3], [0.0; 3]), plans[1]);
    let station = REAL.design("ported-30t").unwrap().vehicle();
    begin_with(&REAL, &craft, |name, rigid| {
        let turn = Rotation::by(Vector::Z * if name == "B" { turn_deg.to_radians() } else { 0.0 });
        (rigid.attitude, rigid.spin) = (turn * Rotation::identity(), Vector::ZERO);
        if name == "B" {
            // Whichever of its ports faces A is put on the x axis.
            let faces = worldline_flight::capture::faces(rigid, &station);
            let port = faces.min_by(|a, b| a.axis.0.x.total_cmp(&b.axis.0.x)).unwrap().state.position;
            rigid.state.position -= (port - rigid.state.position).across(Vector::X);
        }
    })
}

/// Of all the craft together: momentum, and angular momentum about their centre of mass. The Sun pulls along z.
fn momenta(simulation: &Simulation) -> [Vector; 2] {
    let all: Vec<_> = simulation.fleet().map(|craft| simulation.snapshot(craft)).collect();
    let first = all[0].situation.rigid.state;
    let weighted = all.iter().fold(State::ZERO, |sum, one| sum + (one.situation.rigid.state - first) * one.mass.mass);
    let total: f64 = all.iter().map(|one| one.mass.mass).sum();
    let turning = all.iter().map(|one| {
        let (rigid, own) = (one.situation.rigid, one.situation.rigid.state - first - weighted * (1.0 / total));
        own.position.cross(own.velocity) * one.mass.mass + rigid.attitude * one.mass.angular_momentum(rigid.spin)
    });
    [(first.velocity * total + weighted.velocity).across(Vector::Z), turning.sum()]
}

fn operate(simulation: &mut Simulation, name: &str, operation: Operation) {
    simulation.tell(name, Order::Operate(operation));
    simulation.advance(simulation.now().plus_seconds(0.1));
}

#[test]
fn ten_tonnes_dock_with_thirty_and_undock_keeping_momentum() {
    for (aside, turn_deg) in [(0.0, 180.0), (0.15, 175.0), (-0.1, 93.0)] {
        let mut simulation = approach(0.2, aside, turn_deg, ["", ""]);
        let before = momenta(&simulation);
        let conserved = |simulation: &Simulation| {
            let after = momenta(simulation);
            assert!(
                (after[0] - before[0]).norm() < 1e-3 && (after[1] - before[1]).norm() < 0.5,
                "{before:?} {after:?}"
            );
        };
        simulation.run_to(40.0);
        assert_eq!((simulation.fleet().count(), simulation.times("dock").len()), (1, 2), "{turn_deg}");
        assert_near(simulation.named("B").vehicle.mass().mass, 40e3, 1e-6);
        assert_near(simulation.rigid("B").state.velocity.0.x, 0.05, 1e-7);
        assert_eq!(simulation.named("B").status(), Status::Coasting);
        conserved(&simulation);

        operate(&mut simulation, "B", Operation::Undock { craft: None });
        conserved(&simulation);
        assert_near(simulation.named("A").vehicle.mass().mass, 10e3, 1e-6);
        // It has its own axes again, with its port at its nose.
        let root = simulation.named("A").vehicle.structure().root();
        assert!(root.id == "cabin" && root.axis().angle_to(Vector::X) < 1e-9);
        assert_eq!(simulation.run_to(400.0).times("dock").len(), 2);
        assert!((simulation.rigid("A").state - simulation.rigid("B").state).position.norm() > 40.0);
    }
}

#[test]
fn ports_do_not_latch_too_fast_too_far_aside_or_askew() {
    for (speed, aside, turn_deg) in [(1.0, 0.0, 180.0), (0.2, 0.5, 180.0), (0.2, 0.0, 160.0)] {
        let mut simulation = approach(speed, aside, turn_deg, ["", ""]);
        assert_eq!(simulation.run_to(40.0).times("dock"), [0.0; 0], "{speed} {aside} {turn_deg}");
        assert!(simulation.times("destroyed").is_empty());
        assert!(simulation.rigid("B").state.velocity.0.x > 0.01, "they bump");
    }
}

#[test]
fn a_plan_moves_crew_and_propellant_and_the_other_plan_goes_on_after_undocking() {
    let visitor = r#"{ at = "dock", do = "move", what = "crew", count = 1, from = "A", to = "B" },
        { do = "move", what = "hydrazine", mass = "100 kg", from = "A", to = "B" },
        { delay = "10 min", do = "undock" }"#;
    let mut simulation = approach(0.2, 0.0, 180.0, [visitor, ""]);
    simulation.run_to(300.0);
    let report = simulation.report();
    assert_eq!((report.craft[1].name.as_str(), report.craft[1].docked_to.as_deref()), ("B", Some("A")));

    let mut resumed = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
    assert_eq!(resumed.run_to(900.0).hash(), simulation.run_to(900.0).hash());
    assert_eq!(simulation.failure(), None);
    for (name, mass) in [("A", 9_900.0), ("B", 30_100.0)] {
        assert_eq!(simulation.named(name).vehicle.crew(), 1);
        assert_near(simulation.named(name).vehicle.mass().mass, mass, 1e-6);
    }

    let waiting = r#"{ at = "undock", do = "translate", forward = "-100 %" }"#;
    let mut both = approach(0.2, 0.0, 180.0, [waiting, r#"{ at = "dock", delay = "1 min", do = "undock" }"#]);
    assert!(both.run_to(120.0).rigid("A").state.velocity.0.x < -2.0);
}

#[test]
fn what_cannot_be_moved_is_refused_with_the_reason_and_changes_nothing() {
    let mut simulation = approach(0.2, 0.0, 180.0, ["", ""]);
    let moving =
        |what: &str, to: &str| Operation::Transfer { what: what.into(), amount: None, from: "B".into(), to: to.into() };
    let masses = simulation.run_to(40.0).named("B").vehicle.amounts().to_vec();
    let cases = [("crew", "A", "B has no crew"), ("hydrazin", "A", "\"hydrazine\""), ("crew", "C", "C is not docked")];
    for (what, to, reason) in cases {
        operate(&mut simulation, "B", moving(what, to));
        assert!(simulation.describe(simulation.events().last().unwrap()).contains(reason), "{reason}");
    }
    assert_eq!(simulation.named("B").vehicle.amounts(), masses);
}
