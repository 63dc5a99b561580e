//! Reading what people write: TOML files, quantities with units, and problems that name the file,
//! the line and the cause.
//!
//! Knows nothing of orbits, planets or craft.

mod document;
mod files;
mod problem;
pub mod quantity;
mod write;

pub use document::Document;
pub use files::{Files, read_text};
pub use problem::{Problem, Problems, unknown};
pub use toml::Spanned;
pub use write::write_whole;
