//! The commands that check and compute orbits without flying a craft.

mod batch;
mod convert;
mod ephem;
mod forces;
mod kepler;
mod lambert;
mod options;
mod porkchop;
mod porkchop_plot;
mod propagate;
mod validate;
mod verdict;

pub use batch::progress_bar;
pub use options::{numbers, positive_time};

use crate::{Outcome, Setup};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check a trajectory file against JPL's ephemeris, a precise propagation or another file
    #[command(after_help = validate::EXAMPLES)]
    Validate(validate::Arguments),
    /// Turn a Horizons table, an OEM, an SPK file or TLEs into CSV or OEM
    #[command(after_help = convert::EXAMPLES)]
    Convert(convert::Arguments),
    /// Give a body's position and velocity
    #[command(after_help = ephem::EXAMPLES)]
    Ephem(ephem::Arguments),
    /// Follow a two-body orbit, and turn states into elements and back
    #[command(after_help = kepler::EXAMPLES)]
    Kepler(kepler::Arguments),
    /// Find the orbit that joins two positions in a given time
    #[command(after_help = lambert::EXAMPLES)]
    Lambert(lambert::Arguments),
    /// Follow an orbit under the pull of every body
    #[command(after_help = propagate::EXAMPLES)]
    Propagate(propagate::Arguments),
    /// Find the cheapest transfer between two bodies over a range of dates
    #[command(after_help = porkchop::EXAMPLES)]
    Porkchop(porkchop::Arguments),
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        match self {
            Self::Validate(arguments) => return arguments.run(&setup.system()?),
            Self::Convert(arguments) => arguments.run(&setup.system()?),
            Self::Ephem(arguments) => arguments.run(&setup.system()?),
            Self::Kepler(arguments) => arguments.run(setup),
            Self::Lambert(arguments) => arguments.run(setup),
            Self::Propagate(arguments) => arguments.run(&setup.system()?),
            Self::Porkchop(arguments) => arguments.run(&setup.system()?),
        }?;
        Ok(Outcome::Done)
    }
}
