//! The catalogue's Saturn V, flown to Apollo 11's own times, against that flight.

use crate::support::*;
use worldline_sim::{Simulation, What};
use worldline_testing::{assert_near, reference, rows};

fn ascent() -> Simulation {
    Simulation::open(REAL.clone(), "saturn-ascent").unwrap().simulation
}

#[test]
fn it_has_apollo_11s_speed_at_each_cut_off() {
    let (Some(table), mut simulation) = (reference("missions/apollo11_cutoffs.csv"), ascent()) else { return };
    for row in rows(&table) {
        let speed = simulation.run_to(row.number("t_s")).rigid("Apollo 11").state.velocity.norm();
        assert_near(speed / row.number("v_inertial_m_s"), 1.0, 0.02);
    }
}

#[test]
fn its_max_q_and_its_loss_to_drag_are_apollo_11s() {
    let (mut simulation, mut loss) = (ascent(), 0.0);
    for second in 1..250 {
        let craft = simulation.run_to(f64::from(second)).named("Apollo 11").clone();
        let situation = simulation.snapshot(&craft).situation;
        let wind = situation.wind(&craft.vehicle);
        loss -= wind.velocity.direction().map_or(0.0, |way| wind.force.dot(way)) / craft.vehicle.mass().mass;
    }
    assert_near(loss, 40.0, 20.0);
    let (time, peak) = simulation.all("max_q").remove(0);
    let What::MaxQ { dynamic_pressure_kpa, .. } = peak.what else { unreachable!() };
    assert_near(dynamic_pressure_kpa, 31.8, 3.18);
    assert_near(time, 80.0, 8.0);
    assert_eq!(simulation.failure(), None);
}
