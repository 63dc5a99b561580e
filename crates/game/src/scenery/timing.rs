//! `--frame-times`: prints how long the first picture takes, and then how long frames do.

use crate::screenshot::Loading;
use bevy::prelude::*;
use bevy::render::renderer::RenderQueue;
use std::time::{Duration, Instant};

const FRAMES: usize = 20;

#[derive(Resource)]
struct Times {
    start: Instant,
    /// Each whole frame, and the part of it that the main schedule took.
    frames: Vec<[Duration; 2]>,
}

/// `launched` is about when the program began.
pub fn plugin(app: &mut App, launched: Instant) {
    let mut told = false;
    app.add_systems(First, move |loading: Res<Loading>, queue: Res<RenderQueue>| {
        // By now the first complete frame has been handed to the driver.
        if loading.quiet_frames() == 2 && !std::mem::replace(&mut told, true) {
            queue.on_submitted_work_done(move || {
                eprintln!("first picture after {:.2} s", launched.elapsed().as_secs_f64())
            });
        }
    });
    app.insert_resource(Times { start: Instant::now(), frames: Vec::new() });
    app.add_systems(First, |mut times: ResMut<Times>| times.start = Instant::now()).add_systems(Last, report);
}

fn report(mut times: ResMut<Times>, time: Res<Time<Real>>, loading: Res<Loading>) {
    let main = times.start.elapsed();
    times.frames.extend(loading.is_done().then_some([time.delta(), main]));
    if times.frames.len() == FRAMES {
        let [whole, main] = [0, 1].map(|part| {
            times.frames.sort_by_key(|frame| frame[part]);
            1e3 * times.frames[FRAMES / 2][part].as_secs_f64()
        });
        eprintln!("median of {FRAMES} frames: {whole:.1} ms, of which {main:.1} ms before drawing");
        times.frames.clear();
    }
}
