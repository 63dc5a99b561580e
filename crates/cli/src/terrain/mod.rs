//! `worldline terrain`: a body's height at a point, and finer maps for it.

mod import;

use crate::{Outcome, Setup};
use anyhow::{anyhow, ensure};
use worldline_planet::{Body, Place, System};

#[derive(clap::Subcommand)]
pub enum Command {
    /// The solid surface in metres above the datum, negative under the sea
    #[command(allow_negative_numbers = true)]
    Height {
        body: String,
        /// Degrees north
        #[arg(long, value_name = "DEG", value_parser = finite)]
        lat: f64,
        /// Degrees east
        #[arg(long, value_name = "DEG", value_parser = finite)]
        lon: f64,
    },
    /// Lay your own GeoTIFF, PDS3, raw or 16-bit PNG height map over a body's
    Import(import::Import),
    /// Download a body's full-resolution heights from their producer, and import them
    Fetch(import::Fetch),
}

impl Command {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let system = setup.system()?;
        let report = match self {
            Self::Height { body, lat, lon } => height(solid(&system, &body)?, lat, lon)?,
            Self::Import(import) => import.run(&system, &setup.content()?)?,
            Self::Fetch(fetch) => fetch.run(&system, &setup.content()?)?,
        };
        std::io::Write::write_all(&mut std::io::stdout(), format!("{report}\n").as_bytes())?;
        Ok(Outcome::Done)
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("this is not a number")
}

fn solid<'a>(system: &'a System, name: &str) -> anyhow::Result<&'a Body> {
    let body = system.find(name).map_err(|cause| anyhow!(cause))?;
    ensure!(body.solid, "{} has no solid surface", body.title);
    Ok(body)
}

fn height(body: &Body, latitude: f64, longitude: f64) -> anyhow::Result<String> {
    ensure!(latitude.abs() <= 90.0, "--lat {latitude}: a latitude lies between -90 and 90");
    ensure!(longitude.abs() <= 360.0, "--lon {longitude}: a longitude lies between -360 and 360");
    let up = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 }.up();
    let (ground, datum) = (body.terrain.at(up), body.terrain.datum(up));
    if let Some(fault) = body.terrain.fault() {
        return Err(fault.clone().into());
    }
    let reference = if body.terrain.has_coast() { "sea level" } else { "the datum" };
    let remark = match ground.water {
        Some(level) => format!(", under {:.2} m of water", level - ground.height),
        None if datum != 0.0 => format!(", {:.2} m above the ellipsoid", ground.height),
        None => String::new(),
    };
    Ok(format!("{:.2} m above {reference}{remark}", ground.height - datum))
}
