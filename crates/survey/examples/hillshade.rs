//! Draws a body's terrain from above, lit from the north-west, to judge a map or a `terrain.toml` by eye:
//! `cargo run --release -p worldline-survey --example hillshade -- out.png earth,27.99,86.93,60000`.

use anyhow::Context;
use clap::Parser;
use std::fs::File;
use std::path::PathBuf;
use worldline_content::Content;
use worldline_planet::{Ground, Place, System};

#[derive(Parser)]
struct Arguments {
    out: PathBuf,
    /// Each is BODY,LATITUDE,LONGITUDE,WIDTH in degrees and metres
    #[arg(required = true)]
    views: Vec<String>,
    /// Pixels along the side of a view
    #[arg(long, default_value_t = 600)]
    size: usize,
    /// Views in a row
    #[arg(long, default_value_t = 3)]
    columns: usize,
    #[arg(long)]
    content: Option<PathBuf>,
}

fn main() -> anyhow::Result<()> {
    let Arguments { out, views, size, columns, content } = Arguments::parse();
    let system = System::load(&Content::for_user(content)?)?;
    let columns = columns.clamp(1, views.len());
    let (width, height) = (columns * size, views.len().div_ceil(columns) * size);
    let mut pixels = vec![[0; 3]; width * height];
    for (index, view) in views.iter().enumerate() {
        let corner = (index / columns * width + index % columns) * size;
        for (at, colour) in draw(&system, view, size)?.into_iter().enumerate() {
            pixels[corner + at / size * width + at % size] = colour;
        }
    }
    let mut encoder = png::Encoder::new(File::create(out)?, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(pixels.as_flattened())?)
}

fn draw(system: &System, view: &str, size: usize) -> anyhow::Result<Vec<[u8; 3]>> {
    let (name, numbers) = view.split_once(',').unwrap_or((view, ""));
    let numbers = numbers.split(',').map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let [latitude, longitude, width] = numbers.try_into().ok().context("a view is BODY,LATITUDE,LONGITUDE,WIDTH")?;
    let body = system.find(name).map_err(anyhow::Error::msg)?;
    let place = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 };
    let (spacing, stride) = (width / size as f64, size + 1);
    let (up, east, south) = (place.up(), place.east(), -place.north());
    let ground = |at: usize| {
        let along = |pixel: usize| (pixel as f64 - 0.5 * size as f64) * spacing / body.shape.radii.mean();
        let direction = up + east * along(at % stride) + south * along(at / stride);
        body.terrain.at_scale(direction / direction.norm(), spacing)
    };
    let grounds: Vec<Ground> = (0..stride * stride).map(ground).collect();
    let pixel = |at: usize| {
        let at = at / size * stride + at % size;
        let Ground { height, water } = grounds[at];
        let [east, south] = [at + 1, at + stride].map(|next| (grounds[next].height - height) / spacing);
        let light = ((0.42 + 0.64 * (east + south)) / (1.0 + east * east + south * south).sqrt()).max(0.0);
        let tint = match water {
            Some(level) => [0.25, 0.5, 0.8].map(|part| part * (0.5 + 0.7 / (1.0 + (level - height) / 40.0))),
            None if body.terrain.has_coast() => [0.65 + height / 9e3, 0.8 + height / 2e4, 0.5 + height / 9e3],
            None => [0.9; 3],
        };
        tint.map(|part| (255.0 * part.min(1.0) * (0.1 + 1.35 * light)) as u8)
    };
    Ok((0..size * size).map(pixel).collect())
}
