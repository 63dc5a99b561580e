//! `worldline-game`: the solar system and its craft, on screen.
//!
//! The only crate that knows Bevy and egui. Holds no rule of the game.

// Nothing computed here goes back into the simulation, so the platform's own trigonometry will do.
#![allow(clippy::disallowed_methods)]

mod eye;
mod frame;
mod scenery;
mod screenshot;
mod window;

use bevy::prelude::*;
use clap::Parser;
use frame::{Cosmos, Now};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use worldline_content::Content;
use worldline_orbit::Instant;
use worldline_planet::System;

/// A rocket game in the real solar system.
#[derive(Parser)]
#[command(name = "worldline-game", version)]
struct Arguments {
    /// A folder of planets, parts and sites that add to or replace the built-in ones
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// The moment to show
    #[arg(long, default_value = "2027-03-01T14:30:00 UTC")]
    date: Instant,
    #[command(flatten)]
    window: window::Options,
    #[command(flatten)]
    eye: eye::Options,
    #[command(flatten)]
    scenery: scenery::Options,
    #[command(flatten)]
    screenshot: screenshot::Options,
}

fn main() -> ExitCode {
    match build(Arguments::parse()).map(|mut app| app.run()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(code)) => ExitCode::from(code.get()),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Checks all input before a window opens.
fn build(arguments: Arguments) -> anyhow::Result<App> {
    let content = Content::for_user(arguments.content)?.with_pictures();
    let cosmos = Cosmos { system: Arc::new(System::load(&content)?), content };
    let eye = arguments.eye.plugin(&cosmos.system)?;
    let scenery = arguments.scenery.plugin(&cosmos)?;
    let screenshot = arguments.screenshot.plugin()?;

    let mut app = App::new();
    app.add_plugins(arguments.window.plugins()).insert_resource(cosmos).insert_resource(Now(arguments.date));
    app.add_plugins((frame::plugin, eye, screenshot, scenery));
    Ok(app)
}
