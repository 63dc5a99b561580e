//! Heat, air loads and parachutes.

use crate::support::*;
use worldline_flight::Rigid;
use worldline_orbit::{BodyId, G0, Rotation, Vector};
use worldline_sim::{Order, Scenario, Simulation, Status, What};
use worldline_testing::assert_near;

fn stardust(change: impl FnOnce(&mut Scenario)) -> Simulation {
    let mut scenario = Scenario::open(&REAL, "stardust").unwrap();
    change(&mut scenario);
    Simulation::new(REAL.clone(), &scenario).run_to(1800.0).clone()
}

fn with_capsule(edit: impl FnOnce(String) -> String) -> Simulation {
    let text = std::fs::read_to_string(worldline_testing::repository().join("examples/designs/sample-capsule.toml"));
    stardust(|scenario| scenario.craft[0].design = typed_design(&edit(text.unwrap())))
}

fn story(simulation: &Simulation) -> String {
    simulation.events().iter().map(|event| simulation.describe(event) + "\n").collect()
}

#[test]
fn stardust_is_heated_and_slowed_as_it_was_in_flight_and_lands() {
    let simulation = stardust(|_| ());
    let (time, heating) = simulation.all("peak_heating").remove(0);
    assert_near(time, 52.0, 3.0);
    assert_near(heating.place.altitude, 61e3, 3e3);
    let What::PeakDeceleration { g } = simulation.all("peak_deceleration")[0].1.what else { unreachable!() };
    assert_near(g, 33.0, 3.0);
    assert_eq!((simulation.failure(), simulation.named("Stardust").status()), (None, Status::Recovered));
    // Its shield is the lighter for it.
    assert!((1.0..4.0).contains(&(45.8 - simulation.named("Stardust").vehicle.mass().mass)));
}

#[test]
fn a_capsule_burns_up_once_its_ablator_is_gone() {
    let simulation = with_capsule(|text| text.replace("24 %", "2 %"));
    assert!(story(&simulation).contains("lost shield, which burnt up"), "{}", story(&simulation));
    assert_eq!(simulation.named("Stardust").status(), Status::Destroyed);
}

#[test]
fn a_probe_with_no_shield_burns_up_on_falling_from_orbit() {
    let mut simulation = begin(&SPHERES, &moving("A", "probe", "earth", [6500.0, 0.0, 0.0, -0.15, 7.75, 0.0], ""));
    assert_eq!(simulation.run_to(1500.0).named("A").status(), Status::Destroyed);
    let (_, end) = simulation.all("destroyed").into_iter().find(|(_, event)| event.craft.piece == 0).unwrap();
    // Where satellites are seen to break up.
    assert!(simulation.describe(&end).contains("burnt up") && (55e3..90e3).contains(&end.place.altitude), "{end:?}");
}

#[test]
fn a_capsule_that_enters_askew_turns_its_shield_to_the_wind() {
    let simulation = stardust(|scenario| {
        if let worldline_sim::scenario::Origin::Moving(_, rigid) = &mut scenario.craft[0].origin {
            rigid.attitude = rigid.attitude * Rotation::by(Vector::Y * 0.8);
        }
    });
    assert_eq!(simulation.named("Stardust").status(), Status::Recovered, "{}", story(&simulation));
}

fn falling(speed: f64, height: f64) -> Simulation {
    let fall = |rigid: &mut Rigid| rigid.state.velocity -= rigid.nose() * speed;
    drop(&SPHERES, "sample-capsule", BodyId::EARTH, [0.0, 0.0], height, fall)
}

#[test]
fn a_parachute_opens_in_two_steps_and_lands_at_its_terminal_speed() {
    let mut simulation = falling(40.0, 1000.0);
    simulation.tell("A", switch("mains", true));
    let area = |simulation: &mut Simulation, at: f64| simulation.run_to(at).named("A").vehicle.canopies()[0].drag_area;
    let (reefed, full) = (area(&mut simulation, 5.0), area(&mut simulation, 20.0));
    assert_near(reefed / full, 0.08, 1e-9);
    let (_, touchdown) = simulation.run_to(300.0).all("touchdown").remove(0);
    // The capsule's own drag coefficient is about 0.8 on its 0.515 m².
    assert_near(touchdown.surface_speed, (2.0 * 45.8 * G0 / (1.225 * (full + 0.4))).sqrt(), 0.03);
    let craft = simulation.named("A");
    assert!(craft.status() == Status::Resting && craft.vehicle.canopies().is_empty());
}

#[test]
fn a_parachute_that_is_opened_too_fast_tears() {
    let mut simulation = falling(150.0, 2000.0);
    simulation.tell("A", switch("mains", true));
    assert_eq!(simulation.run_to(200.0).named("A").status(), Status::Destroyed);
    assert!(story(&simulation).contains("lost main, which tore at 10.8 kPa"), "{}", story(&simulation));
}

#[test]
fn a_rocket_that_turns_broadside_at_max_q_breaks_up_and_one_without_fins_flips() {
    let mut simulation = begin(&REAL, &on_pad("A", "two-stage", "kourou", &ascend(200.0, 28.6)));
    simulation.run_to(65.0);
    assert!(simulation.gauges(simulation.named("A")).load.share < 0.2);
    simulation.tell("A", Order::Hold(worldline_pilot::Hold::Off));
    simulation.tell("A", Order::Stick([0.0, 1.0, 0.0]));
    assert!(story(simulation.run_to(80.0)).contains("snapped off"));

    let text =
        std::fs::read_to_string(worldline_testing::repository().join("examples/designs/sounding-rocket.toml")).unwrap();
    let worst_angle = |design: &str| {
        let mut scenario = dropping(&SPHERES, "barrel", BodyId::EARTH, [0.0, 0.0], 5e3, |rigid| {
            rigid.state.velocity += rigid.nose() * 150.0;
            rigid.spin.0.y = 0.05;
        });
        scenario.craft[0].design = typed_design(design);
        let mut simulation = Simulation::new(SPHERES.clone(), &scenario);
        let angle = |step: u32| {
            let situation = simulation.run_to(0.1 * f64::from(step)).situation("A");
            situation.rigid.nose().angle_to(situation.surface_velocity()).to_degrees()
        };
        (1..80).map(angle).fold(0.0, f64::max)
    };
    assert!(worst_angle(&text) < 3.0);
    assert!(worst_angle(&text.replace("offset = \"-2.1 m\"", "offset = \"2.1 m\"")) > 90.0);
}

#[test]
fn the_wind_tears_off_an_open_panel_but_not_a_stowed_one() {
    for open in [false, true] {
        let mut simulation = drop(&SPHERES, "sunbather", BodyId::EARTH, [0.0, 0.0], 3000.0, |_| ());
        simulation.tell("A", switch("panels", open));
        assert_eq!(story(simulation.run_to(15.0)).contains("lost panel, which tore off"), open);
    }
}
