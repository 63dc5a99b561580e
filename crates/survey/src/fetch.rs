//! Downloading a body's full-resolution map from its producer.

use crate::import::pack;
use crate::packer::scratch_near;
use crate::{Cause, Layout, Progress, Raster, Recipe, Sample};
use serde::Deserialize;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use ureq::http::Uri;
use ureq::tls::TlsConfig;
use worldline_input::quantity::{Angle, Length};
use worldline_input::{Files, Problem};
use worldline_planet::Body;
use worldline_planet::terrain::settings_file;
use worldline_planet::terrain::tiles::{Edges, Header};

/// How long a server may say nothing.
const PATIENCE: Duration = Duration::from_secs(60);
/// How far the lowest and highest points may be from those expected, as a share of the range between them.
const RANGE_TOLERANCE: f64 = 0.15;

/// The `[original]` table of a body's `terrain.toml`: a global map, and how to know it.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Original {
    pub url: String,
    size: [usize; 2],
    /// Only for a file of bare numbers.
    sample: Option<Sample>,
    /// The height of one stored unit.
    unit: Length,
    west: Angle,
    lowest: Length,
    highest: Length,
}

#[derive(Deserialize)]
struct TerrainFile {
    original: Option<Original>,
}

impl Original {
    pub fn of(body: &Body, files: &dyn Files) -> Result<Self, Problem> {
        let path = settings_file(&body.name);
        let file: Option<TerrainFile> = files.document(&path).ok().map(|document| document.parse()).transpose()?;
        let cause = format!("no published map of {} is known; `terrain import` takes one of your own", body.title);
        file.and_then(|file| file.original).ok_or_else(|| Problem::in_file(files.label(&path), cause))
    }

    /// Downloads the map and writes the tile file `out`. If anything fails, nothing on disk has changed.
    pub fn fetch(
        &self,
        body: &Body,
        out: &Path,
        downloading: Progress,
        importing: Progress,
    ) -> Result<Header, Problem> {
        let wrong = |cause: String| Problem::in_file(&self.url, cause);
        let unwritable = |error| Problem::in_file(out.display(), error);
        let mut file = scratch_near(out).map_err(unwritable)?;
        self.download(&mut file, downloading).map_err(|cause| wrong(format!("the download failed: {cause}")))?;

        let [width, height] = self.size;
        let raster = Raster::read(file, self.url.clone(), self.sample.map(|sample| Layout { width, height, sample }));
        let raster = raster.map_err(|problem| wrong(format!("this is not the map expected ({})", problem.cause)))?;
        if [raster.width, raster.height] != self.size {
            return Err(wrong(format!(
                "this map is {} by {} cells, not {width} by {height}",
                raster.width, raster.height
            )));
        }
        let west = self.west.0.to_degrees();
        let edges = Some(Edges { west, east: west + 360.0, ..Edges::GLOBE });
        let recipe = Recipe { edges, scale: Some(self.unit.0), offset: Some(0.0), ..Recipe::default() };
        let packer = pack(raster, &recipe, body, out, importing)?;

        let ([low, high], lowest, highest) = (packer.range(), self.lowest.0, self.highest.0);
        if (low - lowest).abs().max((high - highest).abs()) > RANGE_TOLERANCE * (highest - lowest) {
            let expected = format!("those of {} run from about {lowest:.0} m to {highest:.0} m", body.title);
            return Err(wrong(format!("its heights run from {low:.0} m to {high:.0} m, but {expected}")));
        }
        packer.finish().map_err(unwritable)
    }

    fn download(&self, file: &mut File, progress: Progress) -> Result<(), Cause> {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let local = matches!(self.url.parse::<Uri>()?.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let agent = ureq::Agent::config_builder()
            .proxy(ureq::Proxy::try_from_env().filter(|_| !local))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .timeout_resolve(Some(PATIENCE))
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .build()
            .new_agent();
        let body = agent.get(&self.url).call()?.into_body();
        // Eight bytes a cell, and room for a TIFF's tags and overviews.
        let most = (self.size[0] as u64).saturating_mul(self.size[1] as u64).saturating_mul(8).max(1 << 20);
        let (length, mut done) = (body.content_length(), 0);
        let (mut reader, mut buffer) = (body.into_with_config().limit(most).reader(), vec![0; 1 << 20]);
        loop {
            match reader.read(&mut buffer)? {
                0 => return Ok(()),
                count => {
                    file.write_all(&buffer[..count])?;
                    done += count as u64;
                    progress(done, length);
                }
            }
        }
    }
}
