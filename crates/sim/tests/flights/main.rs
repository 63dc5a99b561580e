//! Whole flights, checked against closed forms and conservation laws.

mod apollo;
mod ascent;
mod burns;
mod closing;
mod contact;
mod descents;
mod docking;
mod entry;
mod gear;
mod history;
mod nasa;
mod nasa_cases;
mod neighbours;
mod orbits;
mod plans;
mod precise;
mod repeatability;
mod routes;
mod saturn;
mod saves;
mod scheduling;
mod support;
mod systems;
mod templates;
mod transfers;
mod warp;
