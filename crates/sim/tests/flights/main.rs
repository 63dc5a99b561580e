//! Whole flights, checked against closed forms and conservation laws.

mod ascent;
mod burns;
mod contact;
mod nasa;
mod neighbours;
mod plans;
mod precise;
mod repeatability;
mod saves;
mod support;
mod warp;
