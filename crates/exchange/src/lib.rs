//! Trajectory files: reading Horizons tables, CCSDS OEM, SPK and TLE, writing OEM and CSV, and
//! checking a file against the ephemeris, a propagation or another file.
//!
//! Knows no craft. Whatever the file's own units, axes and time scale, what comes out is in metres,
//! seconds, ICRF axes and TDB.
//!
//! ```
//! use worldline_exchange::{Trajectory, validate::Validator};
//! use worldline_planet::System;
//!
//! let system = System::load(&worldline_content::Content::built_in())?;
//! let table = "\
//! CCSDS_OEM_VERS = 2.0
//! META_START
//! OBJECT_NAME = MOON
//! CENTER_NAME = EARTH
//! REF_FRAME = ICRF
//! TIME_SYSTEM = TDB
//! META_STOP
//! 1970-01-01T00:00:00 -384373.066 -63032.035 -44389.492 0.254951 -0.851939 -0.452800
//! ";
//! let moon = &Trajectory::parse("moon.oem", table, &system)?[0];
//! let report = Validator::new(&system).check(moon)?;
//! assert!(report.max_error() < 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod frame;
mod horizons;
mod oem;
mod read;
mod segment;
mod spk;
mod tle;
mod trajectory;
pub mod validate;
mod write;

pub use frame::Frame;
pub use read::{start_state, with_line_feeds};
pub use segment::{Record, Segment};
pub use trajectory::{Build, Format, Leg, Object, Trajectory};
pub use write::{STATE_COLUMNS, harmless_cell, write_csv, write_oem};
