//! The big built-in files, embedded apart from the text ones so that editing a TOML file does not
//! embed them again.
//!
//! Knows nothing of what is in them.

/// Embedded files as path and bytes, sorted by path.
pub type Table = &'static [(&'static str, &'static [u8])];

/// What the simulation reads.
pub static TABLES: Table = include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// What only the game reads. A program that never names this is linked without it.
pub static PICTURES: Table = include!(concat!(env!("OUT_DIR"), "/pictures.rs"));
