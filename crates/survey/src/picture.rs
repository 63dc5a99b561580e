//! Greyscale PNG files, which say nothing of where they lie or what their values mean.

use crate::raster::check_size;
use crate::{Cause, Raster, Sample};
use png::{BitDepth, ColorType, Decoder, Transformations};
use std::fs::File;
use std::io::BufReader;

pub(crate) fn open(file: File) -> Result<Raster, Cause> {
    let mut decoder = Decoder::new(BufReader::new(file));
    if (decoder.read_header_info()?.bit_depth as u8) < 8 {
        // Spreads the few values over 0 to 255.
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut reader = decoder.read_info()?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    check_size(width, height)?;
    if reader.info().interlaced {
        return Err("an interlaced PNG cannot be read row by row; save it without interlacing".into());
    }
    let sample = match reader.output_color_type() {
        (ColorType::Grayscale, BitDepth::Sixteen) => "u16be",
        (ColorType::Grayscale, _) => "u8",
        _ => return Err("this PNG has colour or transparency; save it as plain greyscale".into()),
    };
    let sample: Sample = sample.parse()?;
    // A transparent grey is how a PNG marks gaps.
    let transparent = reader.info().trns.as_deref().filter(|bytes| bytes.len() == sample.bytes());
    let no_data = transparent.map(|bytes| bytes.iter().fold(0.0, |value, &byte| 256.0 * value + f32::from(byte)));
    let rows = move |row: &mut [f32]| {
        sample.decode(reader.next_row()?.ok_or("the picture is cut short")?.data(), row);
        Ok(())
    };
    Ok(Raster { no_data, ..Raster::new(width, height, Box::new(rows)) })
}
