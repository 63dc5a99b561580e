//! An SPK file's segments, as trajectories.

use crate::segment::Source;
use crate::{Format, Frame, Object, Segment, Trajectory};
use std::sync::Arc;
use worldline_input::Problem;
use worldline_orbit::calendar::Scale;
use worldline_orbit::spk::{self, Kernel};
use worldline_planet::System;

/// One piece for each segment.
pub fn read(file: &str, bytes: Vec<u8>, system: &System) -> Result<Vec<Trajectory>, Problem> {
    let kernel = Arc::new(Kernel::new(bytes.into()).map_err(|cause| Problem::in_file(file, cause))?);
    let piece = |(index, stored): (usize, &spk::Segment)| {
        let segment = Segment {
            center: Object::body(system, stored.center),
            frame: if stored.ecliptic { Frame::Ecliptic } else { Frame::Icrf },
            scale: Scale::Tdb,
            has_velocity: true,
            span: (stored.start, stored.end),
            source: Source::Kernel(kernel.clone(), index),
        };
        Trajectory::new(file, Format::Spk, Object::body(system, stored.target), vec![segment])
    };
    let mut pieces: Vec<Trajectory> = kernel.segments().iter().enumerate().map(piece).collect();
    for (target, cause) in kernel.unreadable() {
        let owner = pieces.iter().position(|piece| piece.target.id == Some(*target)).unwrap_or(0);
        pieces[owner].warnings.push(format!("a segment was left out: {cause}"));
    }
    Ok(pieces)
}
