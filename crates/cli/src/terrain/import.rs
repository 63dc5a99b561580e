//! `worldline terrain import` and `worldline terrain fetch`.

use super::{finite, solid};
use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::cell::LazyCell;
use std::path::PathBuf;
use worldline_content::Content;
use worldline_planet::terrain::imported_folder;
use worldline_planet::terrain::tiles::{Edges, Header, Kind};
use worldline_planet::{Body, System};
use worldline_survey::{Layout, Meaning, Original, Raster, Recipe, Sample};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Import {
    body: String,
    /// The map, north up. A PDS3 image is found from its label, and the other way round
    file: PathBuf,
    /// The outer edges in degrees, if the file does not say [default: the globe, from 180° W]
    #[arg(long, value_name = "WEST,EAST,SOUTH,NORTH", value_parser = edges, allow_hyphen_values = true)]
    edges: Option<Edges>,
    /// Metres are the stored value times this, plus --offset [default: as the file says, or 1]
    #[arg(long, value_parser = finite)]
    scale: Option<f64>,
    /// [default: as the file says, or 0]
    #[arg(long, value_name = "METRES", value_parser = finite)]
    offset: Option<f64>,
    /// The stored value that marks a gap
    #[arg(long, value_name = "VALUE")]
    no_data: Option<f32>,
    /// The size of a file of bare numbers
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, requires = "sample")]
    size: Option<(usize, usize)>,
    /// Their type: u8, or i16, u16, i32, f32 or f64 followed by le or be
    #[arg(long, value_name = "TYPE", requires = "size")]
    sample: Option<Sample>,
    /// Round heights to this [default: a thousandth of a cell, up to 1 m]
    #[arg(long, value_name = "METRES", value_parser = |text: &str| between(text, 0.001, 1000.0))]
    step: Option<f64>,
    /// Widen the step by this share of each height
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = |text: &str| between(text, 0.0, 0.1))]
    growth: f64,
    /// Smooth the terraces of a source that was rounded to about this share of each height
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = |text: &str| between(text, 0.0, 0.1))]
    smooth: f64,
    /// Cut anything higher down to this, as for a map of the sea floor alone
    #[arg(long, value_name = "METRES", value_parser = |text: &str| between(text, -50e3, 50e3))]
    ceiling: Option<f64>,
    /// Make something other than heights, for a terrain.toml to name
    #[arg(long = "as", value_name = "KIND", requires = "out")]
    other: Option<Other>,
    /// Write the tile file here instead of installing it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Other {
    /// The surface that heights count from
    Datum,
    /// A mask in which 255 is land and anything less is sea
    Coast,
    /// A mask in which 255 is land, 0 is sea and anything between is lake
    Lakes,
}

#[derive(clap::Args)]
pub struct Fetch {
    body: String,
    /// Another address for the same file
    #[arg(long)]
    url: Option<String>,
}

/// Where an imported map is found from then on.
fn destination(content: &Content, body: &Body, name: &str) -> anyhow::Result<PathBuf> {
    let folder = content.folder().context("you have no data folder; give --content DIR")?;
    Ok(folder.join(imported_folder(&body.name)).join(format!("{name}.tiles")))
}

impl Import {
    pub fn run(self, system: &System, content: &Content) -> anyhow::Result<String> {
        let body = solid(system, &self.body)?;
        let layout = self.size.zip(self.sample).map(|((width, height), sample)| Layout { width, height, sample });
        let raster = Raster::open(&self.file, layout)?;
        let name = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let out = self.out.map_or_else(|| destination(content, body, &name), Ok)?;
        ensure!(
            out.extension().is_some_and(|end| end == "tiles"),
            "--out {}: the name must end in .tiles",
            out.display()
        );
        let meaning = match self.other {
            None => Meaning::Heights,
            Some(Other::Datum) => Meaning::Datum,
            Some(Other::Coast) => Meaning::Coast,
            Some(Other::Lakes) => Meaning::Lakes,
        };
        let Self { edges, scale, offset, no_data, step, growth, smooth, ceiling, .. } = self;
        let recipe = Recipe { meaning, edges, scale, offset, no_data, step, growth, smooth, ceiling };
        let header = worldline_survey::import(raster, &recipe, body, &out, &bar(IMPORTING))?;
        let folder = out.parent().filter(|folder| folder.ends_with(imported_folder(&body.name)));
        if folder.and_then(|folder| folder.read_dir().ok()).is_some_and(|files| files.count() > 1) {
            eprintln!("note: {} has other imported maps; where they overlap, the finest is used", body.title);
        }
        Ok(summary(&header, out))
    }
}

impl Fetch {
    pub fn run(self, system: &System, content: &Content) -> anyhow::Result<String> {
        let body = solid(system, &self.body)?;
        let mut original = Original::of(body, content)?;
        original.url = self.url.unwrap_or(original.url);
        let out = destination(content, body, "original")?;
        eprintln!("downloading {}", original.url);
        let header = original.fetch(body, &out, &bar(DOWNLOADING), &bar(IMPORTING));
        Ok(summary(&header.map_err(|problem| anyhow::anyhow!("{problem}; nothing was changed"))?, out))
    }
}

const DOWNLOADING: &str = "downloading {wide_bar} {bytes} of {total_bytes}, {eta} left";
const IMPORTING: &str = "importing {wide_bar} row {pos} of {len}, {eta} left";

/// A progress bar on standard error, from its first use on.
fn bar(template: &'static str) -> impl Fn(u64, Option<u64>) {
    let bar = LazyCell::new(move || {
        let style = ProgressStyle::with_template(template).expect("a valid template");
        ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
    });
    move |done, total| {
        bar.set_length(total.unwrap_or(done));
        bar.set_position(done);
        if total == Some(done) {
            bar.finish_and_clear();
        }
    }
}

fn summary(header: &Header, out: PathBuf) -> String {
    let Header { width, height, lowest, highest, edges: Edges { west, east, south, north }, .. } = header;
    let range =
        if header.kind == Kind::Heights { format!(", heights {lowest:.0} to {highest:.0} m") } else { String::new() };
    let place = format!("longitude {west:.2} to {east:.2}, latitude {south:.2} to {north:.2}");
    format!("wrote {}: {width} by {height} cells, {place}{range}", out.display())
}

fn between(text: &str, least: f64, most: f64) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|number| (least..=most).contains(number))
        .ok_or(format!("it must lie between {least} and {most}"))
}

fn edges(text: &str) -> Result<Edges, &'static str> {
    match text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?[..] {
        [west, east, south, north] => Ok(Edges { west, east, south, north }),
        _ => Err("give four numbers, such as 0,360,-90,90"),
    }
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or("write it like 23040x11520")
}
