use worldline_content::Content;
use worldline_craft::aero::Flow;
use worldline_craft::{Catalogue, Design, SEA_LEVEL_PRESSURE, Vehicle};
use worldline_input::{Document, Files};
use worldline_orbit::{G0, Hull, Vector};
use worldline_testing::{assert_near, content, seeded};

fn files() -> Content {
    Content::for_user(Some(content())).unwrap()
}

fn read(document: &Document) -> Result<Design, String> {
    Design::read(document, &Catalogue::load(&files()).unwrap()).map_err(|problems| problems.to_string())
}

fn stock(name: &str) -> Vehicle {
    read(&files().document(&format!("examples/designs/{name}.toml")).unwrap()).unwrap().vehicle()
}

fn typed(stages: &str, parts: &[&str]) -> Result<Vehicle, String> {
    let parts: String = parts.iter().map(|part| format!("{{ {part} }},\n")).collect();
    read(&Document::new("my.toml", format!("title = \"Mine\"\nstages = {stages}\npart = [\n{parts}]")))
        .map(|design| design.vehicle())
}

fn delta_vs(vehicle: &Vehicle) -> Vec<f64> {
    vehicle.stage_summaries(0.0).iter().map(|stage| stage.delta_v).collect()
}

fn flow(vehicle: &Vehicle, velocity: [f64; 3], spin: [f64; 3]) -> Flow {
    Flow {
        centre: vehicle.mass().centre,
        velocity: velocity.into(),
        spin: spin.into(),
        density: 1.0,
        sound_speed: 340.0,
    }
}

#[test]
fn boosters_give_what_the_rocket_equation_says_with_and_without_crossfeed() {
    for (name, expected) in [("boosted", [1_976.0, 4_668.8]), ("crossfed", [1_161.1, 5_531.9])] {
        let found = delta_vs(&stock(name));
        assert_eq!(found.len(), 2);
        found.iter().zip(expected).for_each(|(found, expected)| assert_near(*found, expected, 0.06));
    }
}

#[test]
fn a_stage_with_no_engine_hides_no_other() {
    let found = delta_vs(&stock("idle-middle"));
    assert_eq!(found.len(), 2);
    assert!(found[0] > 2_000.0);
    assert_near(found[1], 320.0 * G0 * libm::log(20.0 / 11.0), 1e-6);
}

#[test]
fn thrust_and_impulse_follow_the_air_pressure() {
    let mut vehicle = stock("short");
    vehicle.fire_stage();
    let isp = |pressure| vehicle.thrust(1.0, pressure) / (G0 * vehicle.mass_flow(1.0));
    // The Merlin's published figures.
    assert_near(isp(0.0), 311.0, 1e-9);
    assert_near(isp(SEA_LEVEL_PRESSURE), 282.0, 1e-9);
}

#[test]
fn the_stock_probe_is_as_promised() {
    let stages = stock("probe").stage_summaries(0.0);
    assert!(stages[0].delta_v >= 1_500.0 && stages[0].thrust / stages[0].start_mass >= 1.0);
}

#[test]
fn draining_a_tank_takes_a_solid_cylinder_out_of_the_mass_and_inertia() {
    let mut vehicle = stock("tug");
    vehicle.fire_stage();
    let full = *vehicle.mass();
    vehicle.burn(1.0, vehicle.time_to_dry(1.0));
    let empty = *vehicle.mass();
    // 9 t, 1 m in radius and 9 m long, centred 6.5 m below the top.
    assert_near(full.mass - empty.mass, 9e3, 1e-6);
    assert_near(full.mass * full.centre.0.x - empty.mass * empty.centre.0.x, -6.5 * 9e3, 1e-3);
    assert_near(full.inertia.m11 - empty.inertia.m11, 0.5 * 9e3, 1e-3);
    let about_top = |mass: worldline_craft::MassProperties| mass.inertia.m22 + mass.mass * mass.centre.norm_squared();
    assert_near(about_top(full) - about_top(empty), 9e3 * ((3.0 + 81.0) / 12.0 + 6.5 * 6.5), 1e-3);
    assert!(!vehicle.can_thrust());
}

#[test]
fn a_closed_shell_has_the_inertia_of_its_wall_and_ends() {
    // Two-thirds of the 10 t is in the wall, at 1 m, and one third in the two discs.
    assert_near(stock("barrel").mass().inertia.m11 / (10e3 * (2.0 / 3.0 + 0.5 / 3.0)), 1.0, 2e-3);
}

#[test]
fn a_flat_faced_cylinder_has_about_the_drag_that_wind_tunnels_measure() {
    // Hoerner, Fluid-Dynamic Drag: about 0.9 in slow axial flow, and 1.7 to 1.9 well above Mach 2.
    let vehicle = stock("barrel");
    let coefficient = |mach| vehicle.structure().aerodynamics().drag_area(mach) / std::f64::consts::PI;
    assert_near(coefficient(0.1), 0.9, 0.12);
    assert_near(coefficient(4.0), 1.8, 0.1);
}

#[test]
fn an_open_interstage_drags_like_a_flat_face() {
    let mut rocket = stock("two-stage");
    rocket.fire_stage();
    let spent = rocket.fire_stage().remove(0).vehicle;
    assert_near(spent.structure().aerodynamics().drag_area(4.0) / (std::f64::consts::PI * 1.85 * 1.85), 1.9, 0.15);
}

#[test]
fn fins_turn_the_nose_into_the_wind_and_a_bare_rocket_turns_away() {
    let body = [
        r#"id = "nose", type = "nose-cone""#,
        r#"id = "tank", type = "tank", below = "nose", diameter = "2 m", length = "20 m""#,
    ];
    let fins = r#"id = "fins", type = "fin", beside = "tank", count = 4, offset = "-8.5 m""#;
    let yaw = |vehicle: Vehicle| {
        vehicle.structure().aerodynamics().load(&flow(&vehicle, [200.0, 5.0, 0.0], [0.0; 3])).torque.0.z
    };
    assert!(yaw(typed("[]", &body).unwrap()) < 0.0);
    assert!(yaw(typed("[]", &[body[0], body[1], fins]).unwrap()) > 0.0);
}

#[test]
fn fins_inside_a_fairing_feel_nothing_until_it_goes() {
    let rolling_torque = |vehicle: &Vehicle| {
        vehicle.structure().aerodynamics().load(&flow(vehicle, [300.0, 0.0, 0.0], [1.0, 0.0, 0.0])).torque.0.x
    };
    let mut vehicle = stock("finned-payload");
    let covered = vehicle.structure().aerodynamics().drag_area(3.0);
    assert_near(rolling_torque(&vehicle), 0.0, 1e-6);
    assert_eq!(vehicle.fire_stage().len(), 2);
    assert!(rolling_torque(&vehicle) < -100.0);
    assert!(vehicle.structure().aerodynamics().drag_area(3.0) > 2.0 * covered);
}

#[test]
fn the_command_part_keeps_its_stage_whichever_end_the_design_starts_from() {
    let mut vehicle = stock("three-stage");
    vehicle.fire_stage();
    let dropped = vehicle.fire_stage();
    let ids = |vehicle: &Vehicle| vehicle.structure().parts().iter().map(|part| part.id.clone()).collect::<Vec<_>>();
    assert!(ids(&vehicle).contains(&"capsule".into()) && ids(&dropped[0].vehicle).contains(&"lower-joint".into()));
    assert!(dropped[0].push.0.x < 0.0);
}

#[test]
fn every_problem_in_a_design_is_reported_with_its_line() {
    let parts = [
        r#"id = "core", type = "probe-core""#,
        r#"id = "a", type = "tnak", below = "core""#,
        r#"id = "b", type = "tank", below = "core", length = "90 m""#,
        r#"id = "c", type = "merlin", below = "core", length = "1 m""#,
        r#"id = "d", type = "fin", beside = "kore""#,
    ];
    let message = typed("[]", &parts).unwrap_err();
    let expected = [
        "my.toml:5: unknown part \"tnak\"; did you mean \"tank\"?",
        "my.toml:6: the length of a tank lies from 0.3 m to 60 m",
        "my.toml:7: the length of a merlin cannot be chosen",
        "my.toml:8: unknown part id \"kore\"; did you mean \"core\"?",
    ];
    assert_eq!(message, expected.join("\n"));

    let parts =
        [r#"id = "tank", type = "tank", contents = "kerosene""#, r#"id = "main", type = "merlin", below = "tank""#];
    assert!(
        typed(r#"[["main"]]"#, &parts)
            .unwrap_err()
            .starts_with("my.toml:5: engine \"main\" burns oxygen, but no tank feeds it")
    );
    assert!(typed("[]", &parts).unwrap_err().contains("is in no stage"));
}

proptest::proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn still_air_never_adds_energy(velocity in proptest::array::uniform3(-2e3..2e3), spin in proptest::array::uniform3(-3.0..3.0)) {
        static VEHICLE: std::sync::LazyLock<Vehicle> = std::sync::LazyLock::new(|| stock("two-stage"));
        let load = VEHICLE.structure().aerodynamics().load(&flow(&VEHICLE, velocity, spin));
        let power = load.force.dot(Vector::<Hull>::from(velocity)) + load.torque.dot(spin.into());
        proptest::prop_assert!(power < 0.0);
    }
}

#[test]
fn a_wing_lifts_as_lifting_line_theory_says_and_then_stalls() {
    let body = r#"id = "body", type = "girder", length = "1 m", diameter = "0.1 m""#;
    let wings = r#"id = "wings", type = "wing", beside = "body", count = 2, span = "7 m", length = "2.5 m""#;
    let plane = typed("[]", &[body, wings]).unwrap();
    // Each panel tapers to 0.4 of its root, which makes the aspect ratio 8.
    let lift_coefficient = |degrees: f64| {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        let flow = flow(&plane, [50.0 * cosine, 0.0, 50.0 * sine], [0.0; 3]);
        plane.air_load(&flow).force.dot(Vector::new(sine, 0.0, -cosine)) / (0.5 * flow.density * 2500.0 * 24.5)
    };
    let prandtl = std::f64::consts::TAU / (1.0 + 2.0 / 8.0);
    assert_near(lift_coefficient(2.0) / 2.0_f64.to_radians(), prandtl, 0.03 * prandtl);
    assert!(lift_coefficient(28.0) < 0.6 * lift_coefficient(20.0));
}

#[test]
fn control_surfaces_turn_a_spaceplane_about_each_axis_with_little_about_the_others() {
    let plane = stock("spaceplane");
    let (surfaces, centre) = (&plane.structure().aerodynamics().control_surfaces, plane.mass().centre);
    for axis in [Vector::X, Vector::Y, Vector::Z] {
        assert!(surfaces.load(axis, centre).torque.angle_to(axis) < 0.25, "{axis:?}");
    }
}
