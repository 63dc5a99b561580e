//! The speed of the ephemeris, the solvers and precise gravity, on one thread.

use divan::{Bencher, black_box};
use std::f64::consts::TAU;
use std::sync::LazyLock;
use worldline_content::Content;
use worldline_orbit::anomaly::eccentric_anomalies;
use worldline_orbit::integrator::{Core, propagate};
use worldline_orbit::lambert::{Lambert, Revolutions};
use worldline_orbit::time::DAY;
use worldline_orbit::{BodyId, Instant, State, Vector, kepler};
use worldline_planet::{ForceModel, System};

const CASES: usize = 100_000;
/// The start of the case `leo_j2_only`, in km and km/s.
const LOW_ORBIT: [f64; 6] = [
    5186.398856654716,
    -4232.006863565817,
    -1035.8868672547044,
    3.753540900769802,
    3.157181493684234,
    5.893256394352367,
];

static SYSTEM: LazyLock<System> = LazyLock::new(load);

fn main() {
    divan::main();
}

/// Numbers from 0 to 1 in no order, the same on every run.
fn scattered(seed: u64) -> impl Iterator<Item = f64> {
    (0_u64..)
        .map(move |index| xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), seed) as f64 / u64::MAX as f64)
}

/// The 2020 window, on a grid of 316 × 316.
fn earth_to_mars() -> Vec<Lambert> {
    let (first, side): (Instant, _) = ("2020-05-01".parse().unwrap(), CASES.isqrt());
    let cell = |index: usize| {
        let departure = first.plus_seconds(153.0 * DAY * (index / side) as f64 / side as f64);
        let flight = (120.0 + 280.0 * (index % side) as f64 / side as f64) * DAY;
        let from = SYSTEM.position(BodyId::EARTH, BodyId::SUN, departure);
        let to = SYSTEM.position(BodyId(4), BodyId::SUN, departure.plus_seconds(flight));
        Lambert::new(SYSTEM.body(BodyId::SUN).mu, from, to, flight)
    };
    (0..CASES).map(cell).collect()
}

#[divan::bench]
fn load() -> System {
    System::load(&Content::built_in()).unwrap()
}

#[divan::bench(args = ["moon", "mars", "titan"], sample_count = 30)]
fn state_from_earth_on_random_dates(bencher: Bencher, name: &str) {
    let (body, (start, end)) = (SYSTEM.find(name).unwrap().id, SYSTEM.span());
    let dates: Vec<_> =
        scattered(1).take(CASES).map(|share| start.plus_seconds(share * end.seconds_since(start))).collect();
    bencher
        .counter(CASES)
        .bench(|| dates.iter().for_each(|&date| _ = black_box(SYSTEM.state(body, BodyId::EARTH, date))));
}

#[divan::bench(sample_count = 30)]
fn lambert_alone(bencher: Bencher) {
    let problems = earth_to_mars();
    bencher
        .counter(CASES)
        .bench(|| problems.iter().for_each(|problem| _ = black_box(problem.solve(Revolutions::None))));
}

#[divan::bench(sample_count = 30)]
fn lambert_in_batches(bencher: Bencher) {
    let problems = earth_to_mars();
    bencher.counter(CASES).bench(|| problems.chunks(1000).for_each(|batch| _ = black_box(Lambert::solve_all(batch))));
}

#[divan::bench(sample_count = 30)]
fn keplers_equation_in_a_batch(bencher: Bencher) {
    let means: Vec<f64> = scattered(2).take(10 * CASES).map(|share| TAU * share).collect();
    let eccentricities: Vec<f64> = scattered(3).take(10 * CASES).collect();
    bencher.counter(means.len()).bench(|| eccentric_anomalies(&means, &eccentricities));
}

#[divan::bench]
fn two_body_state() -> State {
    kepler::propagate(3.986e14, State::from_km(black_box(LOW_ORBIT)), black_box(2000.0)).unwrap()
}

#[divan::bench(sample_count = 20)]
fn thirty_days_of_low_orbit_with_j2() -> State {
    let earth =
        Core { mu: 398_600.435_507_022_6e9, bulge: 1.082_625_39e-3 * 6_378_136.6 * 6_378_136.6, pole: Vector::Z };
    propagate(&earth, Instant::J2000, State::from_km(LOW_ORBIT), Instant::from_tdb_seconds(30.0 * DAY)).unwrap()
}

#[divan::bench(args = ["flight", "fullest"], sample_count = 10)]
fn a_day_of_low_orbit(name: &str) -> State {
    let model = if name == "flight" { ForceModel::for_flight(&SYSTEM) } else { ForceModel::fullest(&SYSTEM) };
    let (forces, end) = (model.about(BodyId::EARTH, 0.01), Instant::from_tdb_seconds(DAY));
    propagate(&forces, Instant::J2000, State::from_km(LOW_ORBIT), end).unwrap()
}

#[divan::bench(sample_count = 1000)]
fn acceleration_in_powered_flight() -> Vector {
    ForceModel::for_flight(&SYSTEM).acceleration(
        BodyId::EARTH,
        black_box(Instant::J2000),
        State::from_km(LOW_ORBIT),
        0.01,
    )
}
