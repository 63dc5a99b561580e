use super::*;
use worldline_craft::Dimension;
use worldline_craft::shop::Slot;
use worldline_orbit::Vector;
use worldline_testing::assert_near;

#[test]
fn the_stock_launchers_draw_no_warning() {
    for name in ["two-stage", "crew-launcher", "saturn-v", "sounding-rocket", "mars-launcher"] {
        assert_eq!(Shop::stock(name).warnings(), [""; 0], "{name}");
    }
}

#[test]
fn a_half_built_design_is_told_what_it_lacks() {
    let mut shop = Shop::stack(&["merlin"]);
    assert_eq!(shop.warnings(), ["No command part", "Engine has no propellant"]);
    shop.put(fresh("tank"), Joint::Above, "merlin", 1);
    shop.put(fresh("capsule"), Joint::Above, "tank", 1);
    assert_eq!(shop.warnings(), ["No parachute", "No heat shield"]);
    for (contents, warning) in [("kerosene", "Engine has no oxidiser"), ("oxygen", "Engine has no fuel")] {
        shop.configure("tank", |tank| tank.choices.contents = Some(contents.into()));
        assert!(shop.warnings()[0] == warning && !shop.review(&earth()).can_launch());
    }
}

#[test]
fn an_engine_that_does_not_swivel_needs_other_steering() {
    let mut shop = Shop::stack(&["probe-core", "tank", "raptor-vacuum"]);
    assert!(shop.warnings().contains(&"Stage can hardly steer".into()));
    shop.put(fresh("attitude-ring"), Joint::Above, "probe-core", 1);
    assert!(!shop.warnings().contains(&"Stage can hardly steer".into()));
}

#[test]
fn dropping_an_escape_tower_takes_no_credit_for_the_second_stage() {
    let stages = Shop::stock("saturn-v").review(&earth()).stages;
    assert_eq!([0, 1, 2].map(|place| stages[place].vacuum.stage), [0, 1, 3]);
}

#[test]
fn thrust_is_judged_for_the_chosen_body() {
    let shop = Shop::stock("lunar-lander");
    let moon = Surface { title: "Moon".into(), gravity: 1.624, pressure: 0.0, radius: 1_737_400.0 };
    assert!(shop.warnings().contains(&"Too little thrust".into()));
    let review = shop.review(&moon);
    assert_eq!(review.warnings, []);
    assert_near(review.stages[0].surface_thrust_to_weight, 46_710.0 / (review.mass * 1.624), 1e-9);
}

#[test]
fn stages_in_a_ruinous_order_are_pointed_out() {
    let mut shop = Shop::stock("crew-launcher");
    shop.edit(Edit::Stage("interstage".into(), Slot::In(0)));
    shop.edit(Edit::Stage("mains".into(), Slot::In(0)));
    shop.edit(Edit::Stage("upper-engine".into(), Slot::Unstaged));
    for warning in ["Engine is in no stage", "Engine is dropped too soon", "Parachute opens too soon"] {
        assert!(shop.warnings().contains(&warning.into()), "{warning}");
    }
}

#[test]
fn a_rocket_that_cannot_steer_will_flip_until_fins_bring_its_centre_of_pressure_back() {
    let mut shop = Shop::stack(&["nose-cone", "small-core", "sounding-motor"]);
    shop.configure("nose-cone", |nose| {
        nose.choices.size = [(Dimension::Diameter, 0.5), (Dimension::Length, 0.7)].into()
    });
    let margin = |shop: &Shop| {
        let centres = shop.review(&earth()).centres;
        (centres.mass - centres.pressure.unwrap()).0.x
    };
    assert!(shop.warnings().contains(&"Will flip".into()) && margin(&shop) < 0.0);
    shop.put(fresh("fin"), Joint::Beside, "sounding-motor", 4);
    shop.configure("fin", |fin| {
        fin.choices.size = [(Dimension::Span, 0.5), (Dimension::Length, 0.8)].into();
        fin.mount.as_mut().unwrap().offset = -2.2;
    });
    assert!(!shop.warnings().contains(&"Will flip".into()) && margin(&shop) > 0.0);
}

#[test]
fn a_cones_centre_of_pressure_lies_two_thirds_of_the_way_back() {
    // Barrowman's result for a slender cone. This one is cut off where it is 6 % as wide, 0.6 m behind its apex.
    let mut shop = Shop::stack(&["adapter"]);
    let size = [(Dimension::TopDiameter, 0.3), (Dimension::Diameter, 5.0), (Dimension::Length, 9.4)];
    shop.configure("adapter", |cone| cone.choices.size = size.into());
    // Pressure acts along the normal, which meets the axis further back by 1/cos² of the half angle.
    let expected = 10.0 * 2.0 / 3.0 * (1.0 + 0.25 * 0.25) - 0.6;
    assert_near(-shop.review(&earth()).centres.pressure.unwrap().0.x, expected, 0.1);
}

#[test]
fn one_booster_pulls_the_centre_of_thrust_aside() {
    let mut shop = Shop::stack(&["probe-core", "tank", "merlin"]);
    shop.put(fresh("side-decoupler"), Joint::Beside, "tank", 1);
    shop.put(fresh("solid-booster"), Joint::Beside, "side-decoupler", 1);
    let (at, along) = shop.review(&earth()).centres.thrust.unwrap();
    assert_near(at.0.y, (0.6 + 0.4 + 0.8) * 1270.0 / (1270.0 + 914.22), 1e-9);
    assert!((along - Vector::X).norm() < 1e-9);
    assert!(Shop::stock("lopsided").warnings().contains(&"Will flip".into()));
}
