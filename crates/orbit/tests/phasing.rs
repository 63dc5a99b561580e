use proptest::prelude::*;
use worldline_orbit::phasing::time_out_of_phase;
use worldline_orbit::{Conic, Instant, Rotation, State, Vector};
use worldline_testing::seeded;

const MU: f64 = 398_600.441_8e9;

fn circular_speed(radius: f64) -> f64 {
    (MU / radius).sqrt()
}

#[test]
fn satellites_spaced_round_one_orbit_never_meet() {
    let lead =
        Conic::new(MU, Instant::J2000, State { position: Vector::X * 7e6, velocity: Vector::Y * circular_speed(7e6) });
    assert!(time_out_of_phase([lead, Conic { start: lead.after(100.0), ..lead }], 6e3) > 1e12);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn it_never_promises_time_past_a_real_meeting(
        tilt in prop_oneof![Just(0.0), Just(std::f64::consts::PI), -3.2..3.2, -1e-3..1e-3],
        kicks in prop::array::uniform2(prop::array::uniform3(-1.0..1.0)),
        log_kick in -2.0..3.0,
        miss in prop::array::uniform3(-3.4e3..3.4e3),
        ahead in 1.0..3e6_f64,
    ) {
        // Two orbits that pass within 6 km, wound back to an earlier time.
        let level = Vector::Y * circular_speed(7e6);
        let kick = |index: usize| Vector::from(kicks[index]) * libm::exp10(log_kick);
        let meeting = [
            State { position: Vector::X * 7e6, velocity: level + kick(0) },
            State { position: Vector::X * 7e6 + miss.into(), velocity: Rotation::by(Vector::X * tilt) * level + kick(1) },
        ];
        let earlier = meeting.map(|state| Conic::new(MU, Instant::J2000, Conic::new(MU, Instant::J2000, state).after(-ahead)));
        prop_assert!(time_out_of_phase(earlier, 6e3) <= ahead);
    }
}
