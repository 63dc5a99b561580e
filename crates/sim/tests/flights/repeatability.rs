use crate::support::*;
use proptest::prelude::*;
use std::sync::LazyLock;
use worldline_flight::Aim;
use worldline_pilot::Hold;
use worldline_sim::{Order, Simulation};
use worldline_testing::seeded;

const END: f64 = 2500.0;

/// Two launches side by side, a burn at Mars, a flypast, a collision and a landing, all at once.
fn busy_day(gravity: &str) -> Simulation {
    let burn =
        r#"{ at = "T+200 s", do = "burn", normal = "40 m/s" }, { at = "periapsis", do = "burn", prograde = "5 m/s" }"#;
    let craft = [
        on_pad("A", "two-stage", "cape-canaveral", &ascend(300.0, 40.0)),
        on_pad("B", "side-boosters", "cape-canaveral", &ascend(200.0, 28.6).replace('{', "{ at = \"T+20.5 s\",")),
        moving("C", "probe", "mars", [4000.0, 0.0, 0.0, -0.1, 3.272, 0.0], burn),
        moving("D", "probe", "mars", [4000.0, -9.0, 0.0, -0.1, 3.3, 0.0], ""),
        moving("E", "tug", "moon", [66_100.0, 0.0, 0.0, 0.5, 0.0, 0.0], ""),
        moving("F", "barrel", "sun", in_empty_space([0.0; 3], [0.0; 3]), ""),
        moving("G", "barrel", "sun", in_empty_space([7000.0, 0.5, 0.0], [-5.0, 0.0, 0.0]), ""),
        moving("H", "barrel", "deimos", [0.0, 0.0, 9.0, 0.0, 0.0, -0.003], ""),
    ];
    begin(&REAL, &format!("gravity = \"{gravity}\"\n{}", craft.concat()))
}

static IN_ONE_CALL: LazyLock<Simulation> = LazyLock::new(|| busy_day("conics").run_to(END).clone());

#[test]
fn the_busy_day_is_busy() {
    for kind in ["liftoff", "stage", "merge", "split", "soi", "burn_end", "destroyed", "touchdown", "orbit"] {
        assert!(!IN_ONE_CALL.times(kind).is_empty(), "no {kind}");
    }
    assert_eq!(IN_ONE_CALL.failure(), None);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_same(&pool.install(|| busy_day("conics").run_to(END).clone()), &IN_ONE_CALL);
    }
}

#[test]
fn a_thousand_changes_of_warp_with_uneven_frames_change_nothing() {
    let coast = || begin(&SPHERES, &moving("A", "probe", "earth", crate::warp::translunar(&begin(&SPHERES, "")), ""));
    let (mut warped, mut seconds) = (coast(), 0.0);
    for frame in 0..2000 {
        seconds += (0.011 + 0.003 * f64::from(frame % 7)) * if frame % 2 == 0 { 1.0 } else { 1e5 };
        warped.run_to(seconds).rigid("A");
    }
    assert!(warped.times("soi").len() >= 2);
    assert_same(&warped, coast().run_to(seconds));
}

#[test]
fn precise_gravity_is_as_repeatable() {
    let mut sliced = busy_day("precise");
    for slice in 1..=7 {
        sliced = resumed(sliced.run_to(f64::from(slice * slice) * 12.345));
    }
    assert_same(sliced.run_to(700.0), busy_day("precise").run_to(700.0));
}

#[test]
fn a_far_away_craft_changes_nothing_in_another() {
    let mut alone = begin(&REAL, &moving("E", "tug", "moon", [66_100.0, 0.0, 0.0, 0.5, 0.0, 0.0], ""));
    assert_eq!(alone.run_to(END).rigid("E"), IN_ONE_CALL.rigid("E"));
}

fn orders() -> impl Strategy<Value = Order> {
    prop_oneof![
        (0.0..=1.0).prop_map(Order::Throttle),
        prop::array::uniform3(-1.0..=1.0).prop_map(Order::Stick),
        Just(Order::Stick([0.0; 3])),
        prop::sample::select(vec![Hold::Off, Hold::Attitude, Hold::Aim(Aim::Retrograde)]).prop_map(Order::Hold),
        prop::sample::select(vec![Order::Stage, Order::TakeOver, Order::HandBack]),
    ]
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn slices_and_saves_at_any_instants_change_nothing(mut cuts in prop::collection::vec(0.0..1.0_f64, 300)) {
        cuts.sort_by(f64::total_cmp);
        let mut simulation = busy_day("conics");
        for (index, cut) in cuts.into_iter().enumerate() {
            simulation.run_to(END * cut * cut);
            if index % 15 == 0 {
                simulation = resumed(&simulation);
            }
        }
        assert_same(simulation.run_to(END), &IN_ONE_CALL);
    }

    #[test]
    fn any_orders_replay_to_the_same_flight(orders in prop::collection::vec((0.0..12.0, 0..8_usize, orders()), 40)) {
        let mut simulation = busy_day("conics");
        for (wait, craft, order) in orders {
            simulation.advance(simulation.now().plus_seconds(wait));
            let id = worldline_sim::CraftId { launch: craft as u32, piece: 0 };
            simulation.order(id, order).ok();
            simulation = resumed(&simulation);
        }
        simulation.run_to(500.0);
        assert_same(simulation.replayed_to(simulation.start()).run_to(500.0), &simulation);
    }
}
