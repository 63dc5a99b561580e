//! Pictures: finding and decoding them, their smaller copies, and their way to the graphics card.

use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use half::f16;
use image::{DynamicImage, ImageReader};
use std::borrow::Cow;
use std::io::Cursor;
use worldline_input::{Files, Problem};

/// Lets any thread make textures and buffers.
#[derive(Resource, Clone)]
pub struct Gpu {
    pub device: RenderDevice,
    pub queue: RenderQueue,
}

/// A JPEG or PNG file whose header has been checked.
pub struct Picture {
    label: String,
    bytes: Cow<'static, [u8]>,
}

/// Bytes for one or four channels, row by row and slice by slice.
pub struct Texels {
    pub size: UVec3,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// `name.png` or else `name.jpg` in `folder`.
    pub fn find(files: &dyn Files, folder: &str, name: &str) -> Result<Option<Self>, Problem> {
        let listed = files.list(folder);
        let mut paths = ["png", "jpg"].into_iter().map(|ending| format!("{folder}/{name}.{ending}"));
        let Some(path) = paths.find(|path| listed.contains(path)) else { return Ok(None) };
        let picture = Self { label: files.label(&path), bytes: files.bytes(&path)? };
        picture.reader().into_dimensions().map_err(|error| Problem::in_file(&picture.label, error))?;
        Ok(Some(picture))
    }

    pub fn require(files: &dyn Files, folder: &str, name: &str) -> Result<Self, Problem> {
        Self::find(files, folder, name)?.ok_or_else(|| Problem::in_file(folder, format!("{name}.jpg is missing")))
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        ImageReader::new(Cursor::new(&*self.bytes)).with_guessed_format().expect("memory can be read")
    }

    pub fn decode(&self) -> Result<DynamicImage, Problem> {
        self.reader().decode().map_err(|error| Problem::in_file(&self.label, error))
    }
}

impl Texels {
    pub fn colour(image: DynamicImage) -> Self {
        Self { size: UVec3::new(image.width(), image.height(), 1), bytes: image.into_rgba8().into_raw() }
    }

    pub fn grey(image: DynamicImage) -> Self {
        Self { size: UVec3::new(image.width(), image.height(), 1), bytes: image.into_luma8().into_raw() }
    }

    pub fn plain(bytes: [u8; 4]) -> Self {
        Self { size: UVec3::ONE, bytes: bytes.into() }
    }

    fn channels(&self) -> usize {
        self.bytes.len() / self.size.element_product() as usize
    }

    fn format(&self) -> TextureFormat {
        if self.channels() == 1 { TextureFormat::R8Unorm } else { TextureFormat::Rgba8Unorm }
    }

    fn halved(&self) -> Self {
        let (size, channels) = ((self.size / 2).max(UVec3::ONE), self.channels());
        let [width, height, depth] = self.size.to_array().map(|side| side as usize);
        let row =
            |y: usize, z: usize| &self.bytes[(z.min(depth - 1) * height + y.min(height - 1)) * width * channels..];
        let mut bytes = Vec::with_capacity(size.element_product() as usize * channels);
        let mut sums = vec![0u16; width * channels];
        for (z, y) in (0..size.z as usize).flat_map(|z| (0..size.y as usize).map(move |y| (2 * z, 2 * y))) {
            sums.fill(0);
            for row in [row(y, z), row(y + 1, z), row(y, z + 1), row(y + 1, z + 1)] {
                sums.iter_mut().zip(row).for_each(|(sum, &byte)| *sum += u16::from(byte));
            }
            for pair in sums.chunks(2 * channels).take(size.x as usize) {
                let (left, right) = (&pair[..channels], &pair[pair.len() - channels..]);
                bytes.extend(left.iter().zip(right).map(|(left, right)| ((left + right + 3) / 8) as u8));
            }
        }
        Self { size, bytes }
    }
}

impl Gpu {
    /// With all its smaller copies, less any that are too big for the device.
    pub fn upload(&self, mut texels: Texels) -> TextureView {
        while texels.size.max_element() > self.device.limits().max_texture_dimension_2d {
            texels = texels.halved();
        }
        let levels = texels.size.max_element().ilog2() + 1;
        let texture = self.texture(texels.size, texels.format(), levels);
        for level in 0..levels {
            self.write(&texture, level, texels.size, &texels.bytes);
            texels = texels.halved();
        }
        texture.create_view(&default())
    }

    /// With no smaller copies.
    pub fn upload_sharp(&self, texels: &Texels) -> TextureView {
        let texture = self.texture(texels.size, texels.format(), 1);
        self.write(&texture, 0, texels.size, &texels.bytes);
        texture.create_view(&default())
    }

    /// A table of half-precision numbers.
    pub fn upload_table(&self, width: usize, values: impl IntoIterator<Item = Vec4>) -> TextureView {
        let bytes = half_floats(values);
        let size = UVec3::new(width as u32, (bytes.len() / 8 / width) as u32, 1);
        let texture = self.texture(size, TextureFormat::Rgba16Float, 1);
        self.write(&texture, 0, size, &bytes);
        texture.create_view(&default())
    }

    pub fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> Buffer {
        self.device.create_buffer_with_data(&BufferInitDescriptor { label: Some("scenery"), contents, usage })
    }

    fn texture(&self, size: UVec3, format: TextureFormat, mip_level_count: u32) -> Texture {
        self.device.create_texture(&TextureDescriptor {
            label: Some("scenery"),
            size: extent(size),
            mip_level_count,
            sample_count: 1,
            dimension: if size.z > 1 { TextureDimension::D3 } else { TextureDimension::D2 },
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    fn write(&self, texture: &Texture, mip_level: u32, size: UVec3, bytes: &[u8]) {
        let row = bytes.len() as u32 / (size.y * size.z);
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: Some(size.y) };
        let target = TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        self.queue.write_texture(target, bytes, layout, extent(size));
    }
}

pub fn extent(size: UVec3) -> Extent3d {
    Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

pub fn half_floats(values: impl IntoIterator<Item = Vec4>) -> Vec<u8> {
    values.into_iter().flat_map(|value| value.to_array()).flat_map(|value| f16::from_f32(value).to_le_bytes()).collect()
}
