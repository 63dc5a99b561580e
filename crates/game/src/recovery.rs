//! Not losing a flight: an autosave every two minutes, and after a panic one file that replays up to it.

use crate::menu::{AUTOSAVE, is_worth_saving};
use crate::screen::Screen;
use crate::screenshot::Still;
use crate::session::Session;
use crate::settings::Folders;
use bevy::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;
use worldline_input::Problem;
use worldline_orbit::Instant;

const INTERVAL: Duration = Duration::from_secs(120);
const CRASH: &str = "crash";

/// Whether the renderer's thread has panicked, which ends the game without unwinding its own.
static PANICKED: AtomicBool = AtomicBool::new(false);

#[derive(Resource, Default)]
pub struct Autosave {
    /// On the real clock.
    last: Duration,
    /// The moment and the number of orders that were last saved.
    saved: Option<(Instant, usize)>,
    writing: Option<JoinHandle<Result<(), Problem>>>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Autosave>().add_systems(First, name_the_crash_file);
    app.add_systems(Last, autosave.run_if(not(resource_exists::<Still>)));
}

/// For the whole process, so only `main` calls it.
pub fn watch_for_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        PANICKED.store(true, Ordering::Relaxed);
        report(panic);
    }));
}

impl Autosave {
    /// Waits for the one being written, so that it cannot land on top of a newer one.
    pub fn finish(&mut self) -> Result<(), Problem> {
        self.writing.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish().ok();
    }
}

fn autosave(
    time: Res<Time<Real>>,
    (session, folders): (Res<Session>, Res<Folders>),
    mut autosave: ResMut<Autosave>,
    mut screen: ResMut<Screen>,
) {
    if autosave.writing.as_ref().is_some_and(JoinHandle::is_finished)
        && let Err(problem) = autosave.finish()
    {
        screen.notify(problem.to_string());
    }
    let simulation = &session.simulation;
    let moment = Some((simulation.now(), simulation.orders().len()));
    let due = time.elapsed() >= autosave.last + INTERVAL && autosave.writing.is_none() && autosave.saved != moment;
    if let Some(file) = folders.save_file(AUTOSAVE).filter(|_| due && is_worth_saving(simulation)) {
        let copy = simulation.clone();
        (autosave.last, autosave.saved) = (time.elapsed(), moment);
        autosave.writing = Some(std::thread::spawn(move || copy.save(&file)));
    }
}

fn name_the_crash_file(mut session: ResMut<Session>, folders: Res<Folders>) {
    session.bypass_change_detection().crash_file = folders.save_file(CRASH);
}

/// A panic unwinds through the whole app, and so drops the session, in whatever state the panic left it.
impl Drop for Session {
    fn drop(&mut self) {
        let panicked = std::thread::panicking() | PANICKED.swap(false, Ordering::Relaxed);
        let Some(file) = self.crash_file.take().filter(|_| panicked) else { return };
        let salvage = AssertUnwindSafe(|| {
            self.simulation.salvage();
            self.simulation.save(&file)
        });
        match catch_unwind(salvage) {
            Ok(Ok(())) => eprintln!(
                "The flight up to this fault is in {}; open it to go on, or send it with a report.",
                file.display()
            ),
            Ok(Err(problem)) => eprintln!("error: {problem}"),
            Err(_) => eprintln!("error: the flight could not be flown again; the autosave has it as it was earlier"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::Harness;
    use worldline_sim::Simulation;

    fn flying(folder: &tempfile::TempDir) -> Harness {
        let mut game = Harness::open(&["orbit", "--at", "40s"]);
        game.app.insert_resource(Folders { config: None, saves: Some(folder.path().into()) });
        game.press(KeyCode::KeyX);
        game
    }

    #[test]
    fn a_panic_leaves_one_file_that_replays_up_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let mut game = flying(&folder);
        let (universe, hash) = (game.simulation().universe().clone(), game.simulation().hash());
        game.app.add_systems(PreUpdate, || -> Result { panic!("a fault for the test") });
        assert!(catch_unwind(AssertUnwindSafe(move || game.frames(1))).is_err());

        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
        let mut opened =
            Simulation::open(universe, folder.path().join("crash.save").to_str().unwrap()).unwrap().simulation;
        let fault = opened.now();
        assert_eq!(opened.hash(), hash);
        opened.rewind(opened.start());
        opened.advance(fault);
        assert_eq!(opened.hash(), hash);
    }

    #[test]
    fn a_flight_is_saved_every_two_minutes_and_the_one_before_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let (mut game, file) = (flying(&folder), folder.path().join("autosave.save"));
        assert!(!file.exists());
        game.set_frame_seconds(INTERVAL.as_secs_f64());
        game.until(|_| worldline_sim::previous_save(&file).exists());
        assert!(Simulation::open(game.simulation().universe().clone(), file.to_str().unwrap()).is_ok());
    }
}
