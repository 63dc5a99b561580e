//! `--gallery`: takes the pictures that `data/gallery.toml` lists, one after another in one window.

use crate::frame::Cosmos;
use crate::screen::{Screen, View};
use crate::screenshot::Still;
use crate::session::Opened;
use crate::{eye, play, scenery};
use anyhow::Context;
use bevy::prelude::*;
use clap::Parser;
use serde::Deserialize;
use std::collections::VecDeque;
use std::path::PathBuf;
use tempfile::TempDir;
use worldline_input::{Document, Files, Problem, Problems, Spanned, unknown};
use worldline_orbit::Instant;

const LIST: &str = "data/gallery.toml";

#[derive(clap::Args)]
#[group(id = "shots")]
pub struct Options {
    /// Write the gallery's pictures to this folder and exit: all of them, or those named
    #[arg(long, value_names = ["DIR", "NAME"], num_args = 1.., conflicts_with_all = ["play", "date", "eye", "still", "choices"])]
    gallery: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListFile {
    shot: Vec<ShotFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShotFile {
    name: Spanned<String>,
    options: Spanned<String>,
    /// The text of a scenario, for a shot whose options name neither one nor a date.
    scenario: Option<String>,
}

/// Those of the game's own options that choose a picture.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Shot {
    #[command(flatten)]
    play: play::Options,
    #[arg(long, conflicts_with = "scenario")]
    date: Option<Instant>,
    #[command(flatten)]
    eye: eye::Options,
    #[command(flatten)]
    choices: scenery::Choices,
}

#[derive(Resource)]
pub struct Gallery {
    folder: PathBuf,
    waiting: VecDeque<(String, Shot)>,
    /// Holds the shots' scenarios as files.
    scratch: TempDir,
    /// Whether the last shot has been cleared away.
    cleared: bool,
}

impl Options {
    pub fn open(&self, cosmos: &Cosmos) -> anyhow::Result<Option<Gallery>> {
        let Some((folder, wanted)) = self.gallery.split_first() else { return Ok(None) };
        let (document, mut problems) = (cosmos.content.document(LIST)?, Problems::default());
        let list: ListFile = document.parse()?;
        let names = || list.shot.iter().map(|shot| shot.name.get_ref());
        if let Some(stranger) = wanted.iter().find(|name| !names().any(|known| known == *name)) {
            anyhow::bail!("--gallery: {}", unknown("shot", stranger, names()));
        }
        let scratch = tempfile::tempdir().context("--gallery needs a temporary folder")?;
        let chosen = list.shot.iter().filter(|shot| wanted.is_empty() || wanted.contains(shot.name.get_ref()));
        let waiting = chosen.filter_map(|shot| problems.keep(shot.check(&document, cosmos, &scratch))).collect();
        let gallery = problems.or(Gallery { folder: folder.into(), waiting, scratch, cleared: true })?;
        anyhow::ensure!(!gallery.waiting.is_empty(), Problem::in_file(&document.file, "there is no shot"));
        std::fs::create_dir_all(folder).map_err(|error| Problem::in_file(folder, error))?;
        Ok(Some(gallery))
    }
}

impl ShotFile {
    fn check(&self, document: &Document, cosmos: &Cosmos, scratch: &TempDir) -> Result<(String, Shot), Problem> {
        let name = self.name.get_ref();
        if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter)) {
            return Err(document.problem(&self.name, "a shot's name is made of letters, digits and dashes"));
        }
        let problem = |cause: String| document.problem(&self.options, cause.trim_start_matches("error: "));
        let written = |text: &String| write_scenario(scratch, name, text).map_err(|error| problem(error.to_string()));
        let scenario = self.scenario.as_ref().map(written).transpose()?;
        let words = scenario.as_deref().into_iter().chain(self.options.get_ref().split_whitespace());
        let first_line = |error: clap::Error| problem(error.to_string().lines().next().unwrap_or_default().into());
        let shot = Shot::try_parse_from(words).map_err(first_line)?;
        shot.eye.free_camera(&cosmos.system).map_err(|error| problem(error.to_string()))?;
        match shot.date {
            Some(date) => cosmos.system.check_covers(date, date).map_err(problem)?,
            None if shot.play.scenario.is_none() => return Err(problem("a shot needs a scenario or a --date".into())),
            None => {}
        }
        Ok((name.clone(), shot))
    }
}

/// Returns its path.
fn write_scenario(scratch: &TempDir, name: &str, text: &str) -> std::io::Result<String> {
    let path = scratch.path().join(format!("{name}.toml"));
    std::fs::write(&path, text).map(|()| path.display().to_string())
}

impl Gallery {
    /// A flight with no craft in it.
    pub fn empty_stage(&self, date: Instant, cosmos: &Cosmos) -> anyhow::Result<play::Play> {
        let path = write_scenario(&self.scratch, ".empty", &format!("start = \"{date}\"\nduration = \"0 s\""))?;
        Shot::try_parse_from([&path, "--bare"])?.play.open(cosmos)
    }

    pub fn add_to(self, app: &mut App) {
        app.insert_resource(self).add_systems(First, go_on);
    }

    /// Clears the stage on one frame and sets it on the next, so that a shot opens as it would alone.
    fn step(&mut self, world: &mut World) -> anyhow::Result<()> {
        let cosmos = world.resource::<Cosmos>().clone();
        if !std::mem::replace(&mut self.cleared, true) {
            self.empty_stage(Instant::J2000, &cosmos)?.install(world);
            world.write_message(Opened { paused: true });
            return Ok(());
        }
        let Some((name, shot)) = self.waiting.pop_front() else { return Ok(()) };
        let play = shot.date.map_or_else(|| shot.play.open(&cosmos), |date| self.empty_stage(date, &cosmos));
        play.with_context(|| format!("the shot \"{name}\""))?.install(world);
        if shot.date.is_some() {
            // A flight with no craft opens on the map.
            world.resource_mut::<Screen>().view = View::Flight;
        }
        match shot.eye.free_camera(&cosmos.system)? {
            Some(free) => world.insert_resource(free),
            None => drop(world.remove_resource::<eye::FreeCamera>()),
        }
        let quality = world.resource::<scenery::Settings>().quality;
        world.insert_resource(shot.choices.over(scenery::Settings { quality, ..default() }));
        let file = self.folder.join(format!("{name}.png"));
        println!("{}", file.display());
        world.insert_resource(Still::in_series(file, self.waiting.is_empty()));
        self.cleared = false;
        Ok(())
    }
}

fn go_on(world: &mut World) {
    if world.get_resource::<Still>().is_some_and(|still| !still.is_written()) {
        return;
    }
    if let Err(error) = world.resource_scope(|world, mut gallery: Mut<Gallery>| gallery.step(world)) {
        eprintln!("error: {error:#}");
        world.write_message(AppExit::from_code(crate::BAD_INPUT));
    }
}
