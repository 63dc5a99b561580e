use crate::support::*;
use proptest::prelude::*;
use std::sync::LazyLock;
use worldline_orbit::BodyId;
use worldline_planet::{Body, Ellipsoid};
use worldline_sim::{Order, Simulation, Status};
use worldline_testing::seeded;

const BURNS: &str = r#"{ at = "T+200 s", do = "burn", normal = "40 m/s" }, { at = "apoapsis", do = "circularise" }"#;

fn two_flights() -> Simulation {
    let launch = on_pad("A", "two-stage", "cape-canaveral", &ascend(200.0, 28.6));
    begin(&REAL, &(launch + &moving("B", "probe", "mars", [4000.0, 0.0, 0.0, 0.0, 3.4, 0.0], BURNS)))
}

fn probes() -> Simulation {
    let probe = |name, radius| moving(name, "probe", "earth", circular(radius), "");
    begin(&SPHERES, &(probe("A", 7000.0) + &probe("B", 8000.0)))
}

/// A second of full throttle.
fn blip(simulation: &mut Simulation, name: &str, at: f64) {
    simulation.run_to(at).tell(name, Order::Stage);
    simulation.tell(name, Order::Throttle(1.0));
    simulation.run_to(at + 1.0).tell(name, Order::Throttle(0.0));
}

fn names(simulation: &Simulation) -> Vec<&str> {
    simulation.branches().map(|branch| branch.name).collect()
}

static FLOWN: LazyLock<Simulation> = LazyLock::new(|| two_flights().run_to(6000.0).clone());

#[test]
fn fresh_from_a_save_and_after_a_rewind_there_is_one_hash() {
    let mut fresh = two_flights();
    let mut saved = resumed(two_flights().run_to(60.0));
    let mut rewound = two_flights();
    rewound.run_to(300.0);
    rewound.rewind(rewound.at(60.0));
    assert_eq!((rewound.hash(), rewound.events()), (saved.hash(), saved.events()));
    for other in [&mut saved, &mut rewound] {
        assert_same(other.run_to(600.0), fresh.run_to(600.0));
        assert_eq!(names(other), ["main"]);
    }
}

#[test]
fn there_is_a_checkpoint_in_every_minute_of_flight() {
    let times: Vec<f64> = FLOWN.checkpoints().map(|time| time.seconds_since(FLOWN.start())).collect();
    let in_orbit = FLOWN.times("orbit")[0];
    assert!(times.windows(2).all(|pair| pair[0] > in_orbit || pair[1] - pair[0] <= 60.0), "{times:?}");
}

#[test]
fn a_save_does_not_grow_with_time_coasted() {
    for (gravity, days) in [("conics", 3650.0), ("precise", 30.0)] {
        let probe = moving("A", "probe", "earth", circular(9000.0), "");
        let mut simulation = begin(&REAL, &format!("gravity = \"{gravity}\"\n{probe}"));
        let early = simulation.run_to(3600.0).to_bytes().len();
        let late = simulation.run_to(days * 86_400.0).to_bytes().len();
        assert!(late < early + 200, "{gravity}: {early} bytes became {late}");

        let (end, mut twin) = (simulation.hash(), simulation.replayed_to(simulation.start()));
        simulation.rewind(simulation.at(0.9 * days * 86_400.0));
        assert_eq!(simulation.hash(), twin.run_to(0.9 * days * 86_400.0).hash());
        assert_eq!(simulation.run_to(days * 86_400.0).hash(), end);
    }
}

#[test]
fn going_forward_again_follows_the_recorded_orders() {
    let mut simulation = probes();
    blip(&mut simulation, "A", 100.005);
    let first = simulation.run_to(500.0).clone();
    simulation.rewind(simulation.at(100.005));
    assert_eq!((simulation.orders().len(), simulation.orders_ahead().len()), (0, 3));

    // The same order at the same moment is nothing different.
    simulation.tell("A", Order::Stage);
    let mut simulation = resumed(&simulation);
    assert!(simulation.is_rewound() && simulation.reached() == first.now());
    assert_same(simulation.run_to(500.0), &first);
    assert!(!simulation.is_rewound() && names(&simulation) == ["main"]);
}

#[test]
fn a_different_order_branches_and_other_craft_keep_to_their_orders() {
    let mut simulation = probes();
    blip(&mut simulation, "A", 100.0);
    blip(&mut simulation, "B", 200.0);
    let first = simulation.run_to(500.0).clone();
    simulation.rewind(simulation.at(50.0));
    simulation.tell("A", Order::TakeOver);
    let second = simulation.run_to(400.0).clone();
    assert_eq!(second.times("burn_start"), [200.02]);
    assert_eq!(second.rigid("B"), first.replayed_to(first.at(400.0)).rigid("B"));

    let mut simulation = resumed(&simulation);
    assert_eq!(names(&simulation), ["main", "branch 2"]);
    simulation.switch_branch("main").unwrap();
    assert_same(&simulation, &first);
    simulation.rename_branch("branch 2", "idle").unwrap();
    simulation.switch_branch("idle").unwrap();
    assert!(
        simulation.delete_branch("idle").is_err() && simulation.switch_branch("mian").unwrap_err().contains("main")
    );
    simulation.delete_branch("main").unwrap();
    assert_same(&resumed(&simulation), &second);
}

#[test]
fn a_fresh_branch_follows_no_recorded_order() {
    let mut simulation = probes();
    blip(&mut simulation, "A", 100.0);
    simulation.rewind(simulation.at(50.0));
    simulation.start_branch();
    assert_same(simulation.run_to(500.0), probes().run_to(500.0));
}

#[test]
fn a_rewind_under_other_planets_flies_the_orders_again_on_a_branch() {
    let mut saved = probes();
    blip(&mut saved, "A", 100.0);
    saved.run_to(500.0);
    let other = universe(|body| match body.id {
        BodyId::EARTH => Body { shape: Ellipsoid::sphere(6e6), ..body },
        _ => body,
    });
    let mut simulation = Simulation::from_bytes(other, &saved.to_bytes()).unwrap().simulation;
    let loaded = simulation.clone();
    for seconds in [300.0, 90.0, 20.0] {
        simulation.rewind(simulation.at(seconds));
    }
    assert_eq!(names(&simulation), ["main", "branch 2"]);
    assert_eq!(simulation.run_to(500.0).times("burn_start"), [100.02]);
    assert_eq!(simulation.named("A").status(), Status::Coasting);
    simulation.switch_branch("main").unwrap();
    assert_eq!(simulation.events(), loaded.events());
}

#[test]
fn after_a_panic_the_flight_is_salvaged_up_to_it() {
    let mut simulation = probes();
    blip(&mut simulation, "A", 100.0);
    let mut twin = simulation.clone();
    let fly = || simulation.advance_while(twin.at(500.0), |_, events| events.is_empty() || panic!("a fault"));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(fly)).is_err());
    simulation.salvage();
    twin.advance(simulation.now());
    assert_same(&resumed(&simulation), &twin);
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn checkpoints_and_rewinds_do_not_depend_on_slices(mut cuts in prop::collection::vec(0.0..1.0_f64, 200)) {
        let unsorted: Vec<f64> = cuts.iter().map(|cut| 6000.0 * cut * cut * cut).collect();
        cuts.clone_from(&unsorted);
        cuts.sort_by(f64::total_cmp);
        let mut simulation = two_flights();
        let hashes: Vec<_> = cuts.iter().map(|&cut| (simulation.run_to(cut).hash(), simulation.events().len())).collect();
        prop_assert!(simulation.run_to(6000.0).checkpoints().eq(FLOWN.checkpoints()));

        let mut simulation = resumed(&simulation);
        for cut in &unsorted[..30] {
            simulation.rewind(simulation.at(*cut));
            let found = (simulation.hash(), simulation.events().len());
            prop_assert_eq!(&found, &hashes[cuts.partition_point(|other| other < cut)]);
        }
        assert_same(simulation.run_to(6000.0), &FLOWN);
        prop_assert!(simulation.checkpoints().eq(FLOWN.checkpoints()));
    }
}
