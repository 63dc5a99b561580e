//! The textures of the scenery, made in the background: those of one body, and those that all share.

use super::air::{AirLight, Optics};
use super::look::Look;
use super::noise;
use super::stars::{Catalogue, Named};
use super::texture::{Gpu, Picture, Texels};
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferUsages, TextureView};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use image::imageops::FilterType;
use std::sync::Arc;
use worldline_input::{Files, Problem};

/// Something that is made on another thread once it is first asked for.
pub struct Lazy<T> {
    task: Option<Task<Result<T, Problem>>>,
    value: Option<Arc<T>>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { task: None, value: None }
    }
}

impl<T: Send + 'static> Lazy<T> {
    pub fn ready(&self) -> Option<&T> {
        self.value.as_deref()
    }

    /// `start` is called once, and returns the work to do.
    pub fn get<F>(&mut self, start: impl FnOnce() -> F) -> Result<Option<Arc<T>>, Problem>
    where
        F: FnOnce() -> Result<T, Problem> + Send + 'static,
    {
        if self.value.is_none() {
            let task = self.task.get_or_insert_with(|| {
                let work = start();
                IoTaskPool::get().spawn(async move { work() })
            });
            if let Some(result) = check_ready(task) {
                self.task = None;
                self.value = Some(Arc::new(result?));
            }
        }
        Ok(self.value.clone())
    }
}

/// The files in a body's `maps` folder. Each may be absent.
pub struct BodyPictures {
    colour: Option<Picture>,
    sea: Option<Picture>,
    clouds: Option<Picture>,
    lights: Option<Picture>,
    pub climate: Option<Picture>,
    rings: Option<Picture>,
}

pub struct BodyMaps {
    /// In the order of their bindings.
    pub textures: [TextureView; 9],
    pub air: AirLight,
    /// What brings the colour map to the body's mean colour.
    pub gain: Vec3,
    pub colour_width: u32,
}

impl BodyPictures {
    pub fn find(files: &dyn Files, body: &str) -> Result<Self, Problem> {
        let find = |name| Picture::find(files, &format!("planets/{body}/maps"), name);
        Ok(Self {
            colour: find("colour")?,
            sea: find("sea")?,
            clouds: find("clouds")?,
            lights: find("lights")?,
            climate: find("climate")?,
            rings: find("rings")?,
        })
    }
}

impl BodyMaps {
    pub fn new(pictures: &BodyPictures, look: &Look, optics: &Optics, gpu: &Gpu) -> Result<Self, Problem> {
        let read = |picture: &Option<Picture>, convert: fn(_) -> Texels, otherwise: [u8; 4]| {
            picture.as_ref().map_or(Ok(Texels::plain(otherwise)), |picture| picture.decode().map(convert))
        };
        let colour = read(&pictures.colour, Texels::colour, [128; 4])?;
        let to_mean = || look.ground_colour() / mean_colour(&colour, look.ground.gamma.0);
        let (gain, colour_width) = (look.ground.gain.map_or_else(to_mean, |gain| gain.0), colour.size.x);
        let air = AirLight::new(optics, look.ground_colour().min(Vec3::splat(0.9)));
        let table = |table: &super::air::Table| {
            gpu.upload_table(table.width, table.values.iter().map(|value| value.extend(0.0)))
        };
        let textures = [
            gpu.upload(colour),
            gpu.upload(read(&pictures.sea, Texels::colour, [0; 4])?),
            gpu.upload(read(&pictures.clouds, Texels::grey, [0; 4])?),
            gpu.upload(read(&pictures.lights, Texels::grey, [0; 4])?),
            gpu.upload(read(&pictures.climate, Texels::colour, [0; 4])?),
            gpu.upload(read(&pictures.rings, Texels::colour, [180; 4])?),
            table(&air.direct),
            table(&air.diffuse),
            table(&air.skylight),
        ];
        Ok(Self { textures, air, gain, colour_width })
    }
}

/// Over the sphere, from points spread evenly on it.
fn mean_colour(map: &Texels, gamma: f32) -> Vec3 {
    const POINTS: usize = 4000;
    let colour = |point: usize| {
        let v = (1.0 - 2.0 * (point as f64 + 0.5) / POINTS as f64).acos() / std::f64::consts::PI;
        let u = (point as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        let at =
            4 * ((v * f64::from(map.size.y)) as usize * map.size.x as usize + (u * f64::from(map.size.x)) as usize);
        Vec3::from([0, 1, 2].map(|channel| (f32::from(map.bytes[at + channel]) / 255.0).powf(gamma)))
    };
    ((0..POINTS).map(colour).sum::<Vec3>() / POINTS as f32).max(Vec3::splat(1e-4))
}

pub struct SharedMaps {
    pub patterns: TextureView,
    pub lumps: TextureView,
    pub craters: TextureView,
    pub materials: TextureView,
    pub milky_way: TextureView,
    pub stars: Buffer,
    /// Of the stars, in the same order.
    pub magnitudes: Vec<f32>,
    pub named: Vec<Named>,
}

impl SharedMaps {
    pub fn new(files: &dyn Files, gpu: &Gpu) -> Result<Self, Problem> {
        let Catalogue { points: mut stars, named } = Catalogue::load(files)?;
        let magnitudes = stars.iter().map(|star| star.magnitude).collect();
        // A buffer may not be empty.
        stars.push(default());
        Ok(Self {
            patterns: gpu.upload(noise::patterns()),
            lumps: gpu.upload(noise::lumps()),
            craters: gpu.upload(noise::craters()),
            materials: gpu.upload(materials(files)?),
            milky_way: gpu.upload(Texels::colour(Picture::require(files, "data/sky", "milky_way")?.decode()?)),
            stars: gpu.buffer(BufferUsages::STORAGE, bytemuck::cast_slice(&stars)),
            magnitudes,
            named,
        })
    }
}

/// The brightness of three photographs of ground, one to a channel, each about a mean of one half.
fn materials(files: &dyn Files) -> Result<Texels, Problem> {
    const SIDE: u32 = 512;
    let mut bytes = vec![128; (4 * SIDE * SIDE) as usize];
    for (channel, name) in ["grass", "dirt", "gravel"].into_iter().enumerate() {
        let grey = Picture::require(files, "data/ground", name)?.decode()?.into_luma8();
        let grey = image::imageops::resize(&grey, SIDE, SIDE, FilterType::Triangle);
        let mean = grey.iter().map(|&value| f32::from(value)).sum::<f32>() / grey.len() as f32;
        for (texel, &value) in bytes.chunks_mut(4).zip(grey.iter()) {
            texel[channel] = (128.0 * f32::from(value) / mean) as u8;
        }
    }
    Ok(Texels { size: UVec3::new(SIDE, SIDE, 1), bytes })
}
