use worldline_content::Content;
use worldline_orbit::{BodyId, Duration, Instant, State};
use worldline_planet::{Ellipsoid, Place, System};
use worldline_testing::{assert_near, reference, rows, table};

fn system() -> System {
    System::load(&Content::built_in()).unwrap()
}

#[test]
fn bodies_are_within_a_centimetre_of_de440() {
    let system = system();
    for row in table("de440_states") {
        let instant = Instant::after_j2000(Duration::parse_seconds(row.text("tdb_s")).unwrap());
        let [body, center] = row.numbers(["naif_id", "center_naif_id"]).map(|id| BodyId(id as i32));
        let error = system.ephemeris().state(body, center, instant).unwrap() - State::from_km(row.state_km());
        assert!(error.position.norm() < 0.01 && error.velocity.norm() < 1e-6, "{row:?}: {error:?}");
    }
}

#[test]
fn earths_air_is_the_1976_standard() {
    let system = system();
    let air = system.body(BodyId::EARTH).atmosphere.as_ref().unwrap();
    for row in table("ussa76_low") {
        let found = air.at(row.number("z_geometric_m"));
        assert_near(found.pressure / row.number("p_fluids_Pa"), 1.0, 1e-4);
        assert_near(found.density / row.number("rho_fluids_kg_m3"), 1.0, 1e-4);
        assert_near(found.sound_speed / row.number("sound_fluids_m_s"), 1.0, 1e-4);
    }
    for row in table("ussa76_high") {
        assert_near(air.at(row.number("z_geometric_m")).density / row.number("rho_pyatmos_kg_m3"), 1.0, 5e-3);
    }
}

#[test]
fn earths_upper_air_matches_the_printed_standard() {
    let Some(printed) = reference("tables/ussa76_printed.csv") else { return };
    let system = system();
    let air = system.body(BodyId::EARTH).atmosphere.as_ref().unwrap();
    for row in rows(&printed) {
        let found = air.at(row.number("z_geometric_m"));
        assert_near(found.density / row.number("rho_kg_m3"), 1.0, 5e-3);
        assert_near(found.pressure / row.number("p_Pa"), 1.0, 5e-3);
    }
}

#[test]
fn geodetic_coordinates_agree_with_sofa() {
    let earth = system().body(BodyId::EARTH).shape;
    let place = Place { latitude: -0.5, longitude: 3.1, altitude: 2500.0 };
    let truth = sofars::coords::gd2gc(1, place.longitude, place.latitude, place.altitude).unwrap();
    assert!((earth.position(place) - truth.into()).norm() < 1e-6);
}

#[test]
fn a_place_survives_the_round_trip_on_earth_and_on_a_potato() {
    let shapes = [system().body(BodyId::EARTH).shape, Ellipsoid { radii: [13e3, 11.4e3, 9.1e3].into() }];
    for shape in shapes {
        for latitude_deg in [-90.0, -33.0, 0.0, 1e-7, 45.0, 89.999_f64] {
            for altitude in [-900.0, 0.0, 12.5, 4e5, 4e8] {
                let place = Place { latitude: latitude_deg.to_radians(), longitude: -1.4, altitude };
                let found = shape.place(shape.position(place));
                assert_near(found.altitude, altitude, 1e-6);
                assert_near(found.latitude, place.latitude, 1e-12);
            }
        }
    }
}
