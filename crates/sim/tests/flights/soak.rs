//! Random orders, given to whatever craft there are at busy moments of real missions.
//!
//! `WORLDLINE_SOAK=2500` tries that many cases of 40 orders, rather than a few.

use crate::support::*;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use worldline_craft::Operation;
use worldline_flight::Aim;
use worldline_pilot::Hold;
use worldline_sim::{Craft, Order, Simulation};
use worldline_testing::seeded;

/// Each shortly before or after an event.
static MOMENTS: LazyLock<Vec<Simulation>> = LazyLock::new(|| {
    let mut moments = Vec::new();
    let apollo =
        [("liftoff", 0, -2.0), ("dock", 0, -8.0), ("undock", 0, -5.0), ("touchdown", 0, -6.0), ("dock", 2, 1.0)];
    for (example, events) in
        [("apollo-11", &apollo[..]), ("stardust", &[("peak_heating", 0, -5.0), ("touchdown", 0, -20.0)])]
    {
        let mut simulation = Simulation::open(REAL.clone(), example).unwrap().simulation;
        simulation.advance(simulation.end());
        moments.extend(events.iter().map(|(kind, nth, seconds)| {
            simulation.replayed_to(simulation.all(kind)[*nth].1.time.plus_seconds(*seconds))
        }));
    }
    let pads =
        ["crew-launcher", "sounding-rocket", "spaceplane", "rover"].map(|design| on_pad(design, design, "kourou", ""));
    moments.push(begin(&REAL, &pads.concat()));
    moments.push(begin(
        &REAL,
        &format!("gravity = \"precise\"\n{}", moving("A", "ion-probe", "earth", circular(6600.0), "")),
    ));
    moments
});

/// An order, once it is known which craft gets it.
fn order(craft: &Craft, kind: usize, pick: usize, axes: [f64; 3]) -> Order {
    let parts = craft.vehicle.structure().parts();
    let other = craft.docked_guests().next().map_or_else(|| "nobody".to_owned(), |guest| guest.name.clone());
    let what = ["crew", "samples", "propellant", "hydrazine"][pick % 4].to_owned();
    match kind {
        0 | 1 => Order::Throttle(axes[0].max(0.0)),
        2 => Order::Stick(axes),
        3 => Order::Translate(axes),
        4 => [Order::Stick([0.0; 3]), Order::Translate([0.0; 3]), Order::TakeOver, Order::HandBack][pick % 4].clone(),
        5 => Order::Hold([Hold::Off, Hold::Attitude, Hold::Aim(Aim::Retrograde)][pick % 3]),
        6 => Order::Stage,
        7 | 8 => switch(&parts[pick % parts.len()].id, axes[0] > -0.5),
        9 => switch(Operation::CLASSES[pick % Operation::CLASSES.len()], axes[0] > -0.5),
        10 => Order::Operate(Operation::Transfer { what, amount: None, from: craft.name.clone(), to: other }),
        _ => Order::Operate(
            [Operation::Abort, Operation::Undock { craft: None }, Operation::Sample, Operation::Recover][pick % 4]
                .clone(),
        ),
    }
}

fn parts_in(simulation: &Simulation) -> usize {
    simulation.fleet().map(|craft| craft.vehicle.structure().parts().len()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        max_shrink_iters: 0,
        ..seeded(std::env::var("WORLDLINE_SOAK").map_or(12, |cases| cases.parse().unwrap()))
    })]

    #[test]
    fn random_orders_saves_and_rewinds_lose_no_part_and_change_no_bit(
        moment in 0..MOMENTS.len(),
        orders in prop::collection::vec((0.0..1.0_f64, 0..99_usize, 0..12_usize, 0..999_usize, prop::array::uniform3(-1.0..1.0)), 40),
    ) {
        let mut simulation = MOMENTS[moment].clone();
        let (start, parts) = (simulation.now(), parts_in(&simulation));

        for (step, (wait, which, kind, pick, axes)) in orders.into_iter().enumerate() {
            let able: Vec<&Craft> = simulation.fleet().filter(|craft| craft.is_controllable()).collect();
            let Some(craft) = able.get(which % able.len().max(1)) else { break };
            let (id, order) = (craft.id, order(craft, kind, pick, axes));
            prop_assert_eq!(simulation.order(id, order), Ok(()));
            simulation.advance(simulation.now().plus_seconds(0.01 + 8.0 * wait * wait * wait));
            if step % 13 == 12 {

                simulation = Simulation::from_bytes(REAL.clone(), &simulation.to_bytes()).unwrap().simulation;
            }
            prop_assert_eq!(parts_in(&simulation), parts);
            let ids: BTreeSet<_> = simulation.fleet().map(|craft| craft.id).collect();
            prop_assert_eq!(ids.len(), simulation.fleet().count());
            for craft in simulation.fleet() {
                prop_assert!(simulation.snapshot(craft).situation.rigid.is_finite(), "{}", craft.name);
                prop_assert!(simulation.gauges(craft).heat.share.is_finite(), "{}", craft.name);
            }
        }
        let lost = simulation.events().iter().any(|event| simulation.describe(event).contains("could not be followed"));
        prop_assert!(!lost);
        let (end, hash) = (simulation.now(), simulation.hash());
        simulation.rewind(start);
        simulation.advance(end);
        prop_assert_eq!(simulation.hash(), hash);
    }
}
