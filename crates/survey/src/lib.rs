//! Turns published height maps and masks into tile files, a few rows at a time, and downloads them.
//!
//! Knows nothing of seeded detail or of craft. The simulation never needs it.

mod fetch;
mod geotiff;
mod import;
mod lakes;
mod mend;
mod packer;
mod pds;
mod picture;
mod raster;
mod raw;

pub use fetch::Original;
pub use import::{Meaning, Recipe, import};
pub use packer::Packer;
pub use raster::Raster;
pub use raw::{Layout, Sample};

/// Is told how much is done, and of how much if that is known.
pub type Progress<'a> = &'a dyn Fn(u64, Option<u64>);

/// Why a step failed. The caller knows the file, and makes a `Problem` of it.
type Cause = Box<dyn std::error::Error + Send + Sync>;
