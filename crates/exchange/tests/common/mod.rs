//! Files to test with, written from the tables of right answers.

use std::sync::LazyLock;
use worldline_content::Content;
use worldline_exchange::Trajectory;
use worldline_input::Problem;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{Instant, State};
use worldline_planet::System;
use worldline_testing::table;

pub static SYSTEM: LazyLock<System> = LazyLock::new(|| System::load(&Content::built_in()).unwrap());

pub type States = Vec<(Instant, State)>;

pub fn parse(text: &str) -> Result<Trajectory, Problem> {
    Trajectory::parse("test", text, &SYSTEM).map(|mut all| all.remove(0))
}

/// The rows of a table whose columns have these values, in order of time.
pub fn states(name: &str, wanted: &[(&str, &str)]) -> States {
    let rows = table(name).into_iter().filter(|row| wanted.iter().all(|(column, value)| row.text(column) == *value));
    let mut states: States =
        rows.map(|row| (Instant::from_tdb_seconds(row.number("tdb_s")), State::from_km(row.state_km()))).collect();
    states.sort_by_key(|state| state.0);
    states
}

/// An OEM about Earth in ICRF and TDB. Its first state is on line 8.
pub fn oem(name: &str, segments: &[&[(Instant, State)]]) -> String {
    let mut text = "CCSDS_OEM_VERS = 2.0\n".to_owned();
    for states in segments {
        text += &format!(
            "META_START\nOBJECT_NAME = {name}\nCENTER_NAME = EARTH\nREF_FRAME = ICRF\nTIME_SYSTEM = TDB\nMETA_STOP\n"
        );
        for (instant, state) in *states {
            text +=
                &format!("{} {}\n", instant.iso(Scale::Tdb, 9), state.to_km().map(|value| value.to_string()).join(" "));
        }
    }
    text
}
