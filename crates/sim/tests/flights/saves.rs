use crate::support::*;
use std::path::Path;
use worldline_orbit::BodyId;
use worldline_planet::{Body, Ellipsoid};
use worldline_sim::{Order, Simulation, Status, previous_save};
use worldline_testing::{assert_near, repository};

#[test]
fn a_save_of_format_1_opens_whole_and_flies_on() {
    // Made by `worldline run orbit --until 170s --save FILE`, just after staging.
    let path = repository().join("tests/saves/format-1.save");
    let mut simulation = Simulation::open(REAL.clone(), path.to_str().unwrap()).unwrap().simulation;
    assert_eq!(
        (simulation.now(), simulation.fleet().count(), simulation.times("stage").len()),
        (simulation.at(170.0), 2, 2)
    );
    simulation.run_to(600.0);
    assert_near(simulation.craft_report(simulation.named("Pathfinder")).elements.periapsis_altitude_km, 200.0, 1.0);
    simulation.rewind(simulation.at(30.0));
    assert_eq!((simulation.fleet().count(), simulation.times("liftoff").len()), (1, 1));
}

#[test]
fn a_save_of_format_2_opens_whole_and_flies_on() {
    // Made by `worldline run apollo-11 --until 3.3h --save FILE`: the ships have docked, and the third stage is still on.
    let path = repository().join("tests/saves/format-2.save");
    let mut simulation = Simulation::open(REAL.clone(), path.to_str().unwrap()).unwrap().simulation;
    assert_eq!(
        simulation.named("Columbia").docked_guests().map(|guest| &guest.name[..]).collect::<Vec<_>>(),
        ["Eagle"]
    );
    assert!(
        simulation
            .order(simulation.named("Columbia").id, Order::Rename("Ship".into()))
            .unwrap_err()
            .contains("still calls it")
    );
    simulation.advance(simulation.end());
    assert_eq!((simulation.failure(), simulation.times("splashdown").len()), (None, 1));
    simulation.rewind(simulation.at(30.0));
    assert_eq!(simulation.fleet().count(), 1);
}

#[test]
fn a_save_that_is_cut_short_or_damaged_is_refused() {
    let bytes = begin(&REAL, &on_pad("A", "two-stage", "kourou", "")).to_bytes();
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 4;
    for broken in [&bytes[..bytes.len() - 1], &bytes[..bytes.len() / 2], &bytes[..2], &flipped] {
        assert!(Simulation::from_bytes(REAL.clone(), broken).err().unwrap().contains("cut short or damaged"));
    }
}

#[test]
fn a_state_that_is_not_finite_never_replaces_a_good_save() {
    let (folder, craft) = (tempfile::tempdir().unwrap(), moving("A", "probe", "earth", circular(7000.0), ""));
    let path = folder.path().join("game.save");
    let good = begin(&REAL, &craft);
    good.save(&path).unwrap();
    let refusal = begin_with(&REAL, &craft, |_, rigid| rigid.spin.0.x = f64::NAN).save(&path).unwrap_err();
    assert!(refusal.cause.contains("earlier save is untouched"));
    assert_eq!(Simulation::open(REAL.clone(), path.to_str().unwrap()).unwrap().simulation.hash(), good.hash());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn under_other_planets_a_save_says_so_and_sets_resting_craft_on_the_ground() {
    let mut saved = begin(
        &REAL,
        &(on_pad("A", "two-stage", "baikonur", "") + &moving("B", "probe", "earth", circular(7000.0), "")),
    );
    saved.run_to(100.01);
    let swollen = universe(|body| match body.id {
        BodyId::EARTH => Body { shape: Ellipsoid { radii: body.shape.radii.add_scalar(30.0) }, ..body },
        _ => body,
    });
    let worldline_sim::Loaded { mut simulation, notice } = Simulation::from_bytes(swollen, &saved.to_bytes()).unwrap();
    assert!(notice.unwrap().contains("other physics, planets or terrain"));
    assert_near((simulation.rigid("A").state - saved.rigid("A").state).position.norm(), 30.0, 0.01);
    assert_eq!(simulation.run_to(200.0).named("B").status(), Status::Coasting);
    assert!((simulation.rigid("B").state - saved.run_to(200.0).rigid("B").state).position.norm() < 1e-3);
}

#[test]
fn the_previous_save_is_kept_and_named_when_the_last_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let (path, open) =
        (folder.path().join("game.save"), |path: &Path| Simulation::open(REAL.clone(), path.to_str().unwrap()));
    let mut simulation = begin(&REAL, &moving("A", "probe", "earth", circular(7000.0), ""));
    for seconds in [10.0, 20.0] {
        simulation.run_to(seconds).save(&path).unwrap();
    }
    let whole = std::fs::read(&path).unwrap();
    for length in [whole.len() / 2, 1, 0] {
        std::fs::write(&path, &whole[..length]).unwrap();
        let message = open(&path).err().unwrap().to_string();
        assert!(message.contains("cut short") && message.contains("last good save survives"), "{message}");
    }
    // The stump does not push the good one out.
    simulation.run_to(30.0).save(&path).unwrap();
    assert_eq!(open(&previous_save(&path)).unwrap().simulation.now(), simulation.at(10.0));
}
