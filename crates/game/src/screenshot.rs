//! `--screenshot`: waits until the view has loaded, writes it and exits.

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp};
use std::path::PathBuf;
use std::time::Duration;
use worldline_input::Problem;

/// Frames in a row without a hold before the picture is taken: a new mesh asks for its pipeline a frame or two late.
const QUIET_FRAMES: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(300);

/// Whether the picture is complete. Any plugin calls [`Loading::hold`] on each frame in which its part is not.
#[derive(Resource, Default)]
pub struct Loading {
    waiting_for: Option<&'static str>,
    quiet_frames: u32,
}

impl Loading {
    /// `what` completes "still waiting for …".
    pub fn hold(&mut self, what: &'static str) {
        self.waiting_for = Some(what);
    }

    /// How many frames in a row have been complete.
    pub fn quiet_frames(&self) -> u32 {
        self.quiet_frames
    }

    pub fn is_done(&self) -> bool {
        self.quiet_frames >= QUIET_FRAMES
    }
}

/// Exists when the run is for one still picture, so that fades can be skipped and the clock stopped.
#[derive(Resource, Clone)]
pub struct Still {
    file: PathBuf,
    /// Whether the game ends once it is written.
    last: bool,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// Since this real time, from its second frame on.
    Loading(Option<Duration>),
    Taken,
    Written,
}

#[derive(clap::Args)]
#[group(id = "still")]
pub struct Options {
    /// Wait until the view has loaded, write it and exit
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
}

impl Options {
    pub fn plugin(&self) -> Result<impl Plugin + use<>, Problem> {
        let still = self.screenshot.clone().map(Still::new).transpose()?;
        Ok(move |app: &mut App| {
            let shoot = shoot_when_loaded.run_if(resource_exists::<Still>);
            app.init_resource::<Loading>().add_systems(Last, (shoot, count_quiet_frames).chain());
            if let Some(still) = &still {
                app.insert_resource(still.clone());
            }
            if let Some(render) = app.get_sub_app_mut(RenderApp) {
                render.add_systems(ExtractSchedule, hold_for_pipelines);
            }
        })
    }
}

impl Still {
    fn new(file: PathBuf) -> Result<Self, Problem> {
        let problem = |cause| Err(Problem::in_file(file.display(), cause));
        if !matches!(image::ImageFormat::from_path(&file), Ok(image::ImageFormat::Png | image::ImageFormat::Jpeg)) {
            return problem("a screenshot's name must end in .png or .jpg");
        }
        if file.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return problem("no such folder");
        }
        Ok(Self::in_series(file, true))
    }

    pub fn in_series(file: PathBuf, last: bool) -> Self {
        Self { file, last, progress: Progress::Loading(None) }
    }

    /// Whether the frames are still needed. Drawing any more would only keep the next picture waiting.
    pub fn is_loading(&self) -> bool {
        matches!(self.progress, Progress::Loading(_))
    }

    pub fn is_written(&self) -> bool {
        self.progress == Progress::Written
    }
}

fn hold_for_pipelines(pipelines: Res<PipelineCache>, mut main: ResMut<MainWorld>) {
    if pipelines.waiting_pipelines().next().is_some() {
        main.resource_mut::<Loading>().hold("shaders");
    }
}

fn count_quiet_frames(mut loading: ResMut<Loading>) {
    let held = loading.waiting_for.take().is_some();
    loading.quiet_frames = if held { 0 } else { loading.quiet_frames.saturating_add(1) };
}

fn shoot_when_loaded(
    mut commands: Commands,
    mut loading: ResMut<Loading>,
    mut still: ResMut<Still>,
    time: Res<Time<Real>>,
    mut exit: MessageWriter<AppExit>,
) {
    let Progress::Loading(since) = still.progress else { return };
    let Some(since) = since else {
        still.progress = Progress::Loading(Some(time.elapsed()));
        return loading.hold("its first frame");
    };
    if loading.is_done() && loading.waiting_for.is_none() {
        still.progress = Progress::Taken;
        commands.spawn(Screenshot::primary_window()).observe(write);
    } else if let Some(what) = loading.waiting_for.filter(|_| time.elapsed() > since + PATIENCE) {
        eprintln!("error: no screenshot: still waiting for {what} after {} s", PATIENCE.as_secs());
        exit.write(AppExit::error());
    }
}

fn write(captured: On<ScreenshotCaptured>, mut still: ResMut<Still>, mut exit: MessageWriter<AppExit>) {
    let picture = captured.image.clone().try_into_dynamic().map_err(anyhow::Error::from);
    match picture.and_then(|picture| Ok(picture.to_rgb8().save(&still.file)?)) {
        Ok(()) if !still.last => still.progress = Progress::Written,
        Ok(()) => _ = exit.write(AppExit::Success),
        Err(error) => {
            eprintln!("error: {}", Problem::in_file(still.file.display(), error));
            exit.write(AppExit::from_code(2));
        }
    }
}
