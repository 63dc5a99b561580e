use crate::{Outcome, Setup};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _setup: &Setup) -> anyhow::Result<Outcome> {
        match self {}
    }
}
