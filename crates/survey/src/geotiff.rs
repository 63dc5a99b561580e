//! GeoTIFF files with one band, on a latitude-longitude grid or an equirectangular projection.

use crate::raster::check_size;
use crate::raw::Number;
use crate::{Cause, Layout, Raster, Sample};
use std::fs::File;
use std::io::BufReader;
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag};
use worldline_planet::terrain::tiles::Edges;

type Tiff = Decoder<BufReader<File>>;

const GDAL_METADATA: Tag = Tag::Unknown(42_112);
/// The most cells that are unpacked at once.
const LARGEST_BAND: usize = 64 << 20;

// Keys and codes of OGC GeoTIFF 1.1.
const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const SEMI_MAJOR_AXIS: u16 = 2057;
const PROJECTION_METHOD: u16 = 3075;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LONGITUDE: u16 = 3080;
const FALSE_EASTING: u16 = 3082;
const FALSE_NORTHING: u16 = 3083;
const CENTRE_LONGITUDE: u16 = 3088;
const CENTRE_LATITUDE: u16 = 3089;
const VERTICAL_UNITS: u16 = 4099;
const PROJECTED: f64 = 1.0;
const PIXEL_IS_POINT: f64 = 2.0;
const EQUIRECTANGULAR: f64 = 17.0;
const FEET: [f64; 2] = [9002.0, 9003.0];

pub(crate) fn open(file: File) -> Result<Raster, Cause> {
    let mut tiff = Decoder::new(BufReader::new(file.try_clone()?))?;
    let (width, height) = tiff.dimensions().map(|(width, height)| (width as usize, height as usize))?;
    check_size(width, height)?;
    if first(&mut tiff, Tag::SamplesPerPixel)? != 1 {
        return Err("it has several bands, as a colour picture does; a height map has one".into());
    }
    let keys = Keys::read(&mut tiff)?;
    let edges = edges(&mut tiff, &keys, width as f64, height as f64);
    let no_data = tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    let metadata = tiff.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let unit = if keys.get(VERTICAL_UNITS).is_some_and(|code| FEET.contains(&code)) { 0.3048 } else { 1.0 };
    let [scale, offset] =
        [("scale", 1.0), ("offset", 0.0)].map(|(role, none)| unit * item(&metadata, role).unwrap_or(none));

    let number = match first(&mut tiff, Tag::SampleFormat)? {
        2 => Number::Signed,
        3 => Number::Float,
        _ => Number::Unsigned,
    };
    let bits = first(&mut tiff, Tag::BitsPerSample)?;
    let plain = first(&mut tiff, Tag::Compression)? == 1 && first(&mut tiff, Tag::Predictor)? == 1;
    let raster = if plain && tiff.get_chunk_type() == ChunkType::Strip {
        // Many writers put the whole image in one strip, so these are read by the row.
        let sample = Sample::new(number, bits, tiff.byte_order() == ByteOrder::BigEndian)?;
        let layout = Layout { width, height, sample };
        let (strips, rows) = (tiff.get_tag_u64_vec(Tag::StripOffsets)?, tiff.chunk_dimensions().1.max(1) as usize);
        layout.open(file, move |row| {
            strips.get(row / rows).map_or(u64::MAX, |at| at.saturating_add((row % rows) as u64 * layout.row_bytes()))
        })?
    } else {
        by_bands(tiff, Layout { width, height, sample: Sample::new(number, bits, cfg!(target_endian = "big"))? })?
    };
    Ok(Raster { edges, scale, offset, no_data, ..raster })
}

/// A tag's first value. Each of the tags read so is 1 when absent.
fn first(tiff: &mut Tiff, tag: Tag) -> Result<usize, Cause> {
    Ok(tiff.find_tag_unsigned_vec::<u16>(tag)?.and_then(|values| values.first().copied()).unwrap_or(1).into())
}

/// Unpacks one strip, or one row of tiles, at a time.
fn by_bands(mut tiff: Tiff, Layout { width, height, sample }: Layout) -> Result<Raster, Cause> {
    let (wide, tall) = tiff.chunk_dimensions();
    let (wide, tall) = (wide as usize, (tall as usize).min(height));
    if !(1..=LARGEST_BAND).contains(&(width.max(wide) * tall)) || wide == 0 {
        return Err("it is compressed in pieces too large to unpack; save it in tiles, or uncompressed".into());
    }
    let (mut band, mut next) = (vec![0.0; width * tall], 0);
    let rows = move |row: &mut [f32]| {
        if next % tall == 0 {
            for (column, left) in (0..width).step_by(wide).enumerate() {
                let mut chunk = tiff.read_chunk((next / tall * width.div_ceil(wide) + column) as u32)?;
                let (chunk, used) = (chunk.as_buffer(0), wide.min(width - left));
                for (bytes, row) in chunk.as_bytes().chunks(used * sample.bytes()).zip(band.chunks_mut(width)) {
                    sample.decode(bytes, &mut row[left..left + used]);
                }
            }
        }
        row.copy_from_slice(&band[next % tall * width..][..width]);
        next += 1;
        Ok(())
    };
    Ok(Raster::new(width, height, Box::new(rows)))
}

/// GDAL keeps a band's scale and offset in a scrap of XML.
fn item(metadata: &str, role: &str) -> Option<f64> {
    let document = roxmltree::Document::parse(metadata).ok()?;
    document.descendants().find(|node| node.attribute("role") == Some(role))?.text()?.trim().parse().ok()
}

fn reals(tiff: &mut Tiff, tag: Tag) -> Result<Vec<f64>, Cause> {
    Ok(tiff.find_tag(tag)?.map(|value| value.into_f64_vec()).transpose()?.unwrap_or_default())
}

struct Keys {
    directory: Vec<u16>,
    reals: Vec<f64>,
}

impl Keys {
    fn read(tiff: &mut Tiff) -> Result<Self, Cause> {
        let directory = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        Ok(Self { directory, reals: reals(tiff, Tag::GeoDoubleParamsTag)? })
    }

    fn get(&self, key: u16) -> Option<f64> {
        let [_, place, _, value] = *self.directory.as_chunks().0.iter().skip(1).find(|entry| entry[0] == key)?;
        if place == 0 { Some(value.into()) } else { self.reals.get(usize::from(value)).copied() }
    }
}

fn edges(tiff: &mut Tiff, keys: &Keys, width: f64, height: f64) -> Result<Option<Edges>, Cause> {
    let (tie, scale) = (reals(tiff, Tag::ModelTiepointTag)?, reals(tiff, Tag::ModelPixelScaleTag)?);
    let (x, y, dx, dy) = match (&tie[..], &scale[..], &reals(tiff, Tag::ModelTransformationTag)?[..]) {
        (&[column, row, _, x, y, ..], &[dx, dy, ..], _) => (x - column * dx, y + row * dy, dx, dy),
        (_, _, &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => (x, y, dx, -dy),
        ([], [], []) => return Ok(None),
        _ => return Err(reproject("its grid is turned or warped")),
    };
    if !(dx > 0.0 && dy > 0.0) {
        return Err(reproject("its first cell is not the north-western one"));
    }
    let corner = if keys.get(RASTER_TYPE) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    let (west, north) = (x - corner * dx, y + corner * dy);
    let (east, south) = (west + width * dx, north - height * dy);
    if keys.get(MODEL_TYPE) != Some(PROJECTED) {
        return Ok(Some(Edges { west, east, south, north }));
    }
    let (Some(EQUIRECTANGULAR), Some(radius)) = (keys.get(PROJECTION_METHOD), keys.get(SEMI_MAJOR_AXIS)) else {
        return Err(reproject("its projection is not equirectangular"));
    };
    let or_zero = |key| keys.get(key).unwrap_or(0.0);
    let parallel = radius * libm::cos(or_zero(STANDARD_PARALLEL).to_radians());
    let centre = keys.get(CENTRE_LONGITUDE).unwrap_or(or_zero(ORIGIN_LONGITUDE));
    let [west, east] = [west, east].map(|x| centre + ((x - or_zero(FALSE_EASTING)) / parallel).to_degrees());
    let [south, north] =
        [south, north].map(|y| or_zero(CENTRE_LATITUDE) + ((y - or_zero(FALSE_NORTHING)) / radius).to_degrees());
    Ok(Some(Edges { west, east, south, north }))
}

fn reproject(cause: &str) -> Cause {
    format!("{cause}; resample it onto latitude and longitude first, as `gdalwarp` does").into()
}
