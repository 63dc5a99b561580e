//! The options that every command shares: which content and which ephemeris.

use std::path::PathBuf;
use std::sync::Arc;
use worldline_content::Content;
use worldline_planet::System;
use worldline_sim::Universe;

#[derive(clap::Args)]
pub struct Setup {
    /// A folder of planets, parts and sites that add to or replace the built-in ones
    #[arg(long, global = true, value_name = "DIR")]
    content: Option<PathBuf>,
    /// An SPK file that overrides and extends the built-in ephemeris; may be given more than once
    #[arg(long, global = true, value_name = "FILE.bsp")]
    ephemeris: Vec<PathBuf>,
}

impl Setup {
    pub fn content(&self) -> anyhow::Result<Content> {
        Ok(Content::for_user(self.content.clone())?)
    }

    pub fn universe(&self) -> anyhow::Result<Arc<Universe>> {
        Ok(Arc::new(Universe::new(self.system()?, self.content()?)?))
    }

    pub fn system(&self) -> anyhow::Result<System> {
        Ok(System::load_with_ephemerides(&self.content()?, &self.ephemeris)?)
    }
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use; the result never changes [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn set(&self) -> anyhow::Result<()> {
        let build = |threads: u16| rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        Ok(self.threads.map_or(Ok(()), build)?)
    }
}
