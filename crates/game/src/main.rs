//! `worldline-game`: the solar system and its craft, on screen.
//!
//! The only crate that knows Bevy and egui. Holds no rule of the game.

// Nothing computed here goes back into the simulation, so the platform's own trigonometry will do.
#![allow(clippy::disallowed_methods)]

mod bindings;
mod camera;
mod clock;
mod cue;
mod desk;
mod display;
mod eye;
mod frame;
mod gallery;
mod gamepad;
#[cfg(test)]
mod harness;
mod helm;
mod intent;
mod interface;
mod keys;
mod map;
mod menu;
mod play;
mod recovery;
mod rocket;
mod routes;
mod scenery;
mod screen;
mod screenshot;
mod session;
mod settings;
mod shop;
mod timeline;
mod window;

use bevy::prelude::*;
use clap::{CommandFactory, FromArgMatches, Parser};
use frame::{Cosmos, Now};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use worldline_content::Content;
use worldline_orbit::Instant;
use worldline_planet::System;

/// When a new game begins, and what `--camera` shows if it is given neither a scenario nor a date.
const DEFAULT_DATE: &str = "2027-03-01T14:30:00 UTC";
const BAD_INPUT: u8 = 2;

/// A rocket game in the real solar system.
#[derive(Parser)]
#[command(name = "worldline-game", version)]
struct Arguments {
    #[command(flatten)]
    play: play::Options,
    /// Show the solar system at this moment, with no craft and no interface
    #[arg(long, conflicts_with_all = ["scenario", "view", "look"])]
    date: Option<Instant>,
    /// A folder of planets, parts and sites that add to or replace the built-in ones
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// An SPK file that overrides and extends the built-in ephemeris; may be given more than once
    #[arg(long, value_name = "FILE.bsp")]
    ephemeris: Vec<PathBuf>,
    #[command(flatten)]
    window: window::Options,
    #[command(flatten)]
    eye: eye::Options,
    #[command(flatten)]
    scenery: scenery::Options,
    #[command(flatten)]
    screenshot: screenshot::Options,
    #[command(flatten)]
    gallery: gallery::Options,
}

fn main() -> ExitCode {
    let given = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    run(arguments, given.contains_id("camera")).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(BAD_INPUT)
    })
}

/// Checks all input before a window opens.
fn run(arguments: Arguments, free_camera: bool) -> anyhow::Result<ExitCode> {
    let content = Content::for_user(arguments.content)?.with_pictures();
    let cosmos = Cosmos { system: Arc::new(System::load_with_ephemerides(&content, &arguments.ephemeris)?), content };
    let eye = arguments.eye.plugin(&cosmos.system)?;
    let scenery = arguments.scenery.plugin(&cosmos)?;
    let screenshot = arguments.screenshot.plugin()?;
    let only_scenery = arguments.date.is_some() || free_camera && arguments.play.scenario.is_none();
    let gallery = arguments.gallery.open(&cosmos)?;
    let folders = settings::Folders::of_user();
    let settings = if gallery.is_some() { default() } else { settings::Settings::load(&folders)? };
    let play = match &gallery {
        Some(gallery) => Some(gallery.empty_stage(Instant::J2000, &cosmos)?),
        None => (!only_scenery).then(|| arguments.play.open(&cosmos)).transpose()?,
    };
    let now = match (&play, arguments.date) {
        (Some(play), _) => play.session.simulation.now(),
        (None, Some(date)) => date,
        (None, None) => DEFAULT_DATE.parse().map_err(anyhow::Error::msg)?,
    };
    cosmos.system.check_covers(now, now).map_err(anyhow::Error::msg)?;
    let _display = match display::check() {
        Ok(display) => display,
        Err(advice) => {
            eprintln!("error: {advice}");
            return Ok(ExitCode::FAILURE);
        }
    };

    recovery::watch_for_panics();
    let mut app = App::new();
    app.add_plugins(arguments.window.plugins()).insert_resource(cosmos).insert_resource(Now(now));
    settings.install(folders, &mut app);
    app.add_plugins((frame::plugin, eye, screenshot, scenery));
    if let Some(play) = play {
        play.add_to(&mut app);
        app.add_plugins((rocket::plugin, shop::picture_plugin));
        app.add_plugins(gamepad::plugin);
    } else {
        app.insert_resource(interface::Font::built_in()?).add_plugins(interface::theme_plugin);
    }
    if let Some(gallery) = gallery {
        gallery.add_to(&mut app);
    }
    Ok(match app.run() {
        AppExit::Success => ExitCode::SUCCESS,
        AppExit::Error(code) => ExitCode::from(code.get()),
    })
}
