//! `worldline`: flies scenarios and checks orbits from the command line.
//!
//! Knows no rule of the simulation, and builds without Bevy or any system library.

mod astro;
mod craft;
mod plot;
mod run;
mod setup;
mod terrain;
mod timeline;

use clap::{Parser, Subcommand};
use setup::Setup;
use std::process::ExitCode;

/// A rocket and orbit simulator in the real solar system.
#[derive(Parser)]
#[command(name = "worldline", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Subcommand)]
enum Command {
    /// Fly a scenario, and print its flight log
    Run(run::Command),
    #[command(flatten)]
    Timeline(timeline::Command),
    /// Show a design's mass, thrust-to-weight, burn time and delta-v by stage
    Craft(craft::Command),
    /// List the parts that a design can use
    Parts,
    #[command(flatten)]
    Astro(astro::Command),
    /// Query, import or fetch a body's heights
    #[command(subcommand)]
    Terrain(terrain::Command),
}

/// How a command ended when its input was good. Any error is bad input, with status 2.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Done,
    /// A check or a plan step failed.
    Failed,
}

fn main() -> ExitCode {
    let Arguments { command, setup } = Arguments::parse();
    let result = match command {
        Command::Run(command) => command.run(&setup),
        Command::Timeline(command) => command.run(&setup),
        Command::Craft(command) => command.run(&setup),
        Command::Parts => craft::list_parts(&setup),
        Command::Astro(command) => command.run(&setup),
        Command::Terrain(command) => command.run(&setup),
    };
    match result {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Whether standard output was a pipe whose reader, such as `head`, has had enough.
fn reader_left(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    causes.any(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}
