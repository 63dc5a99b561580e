//! Work on another thread, which gives up once nobody waits for it.

use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

pub struct Job<T> {
    thread: JoinHandle<T>,
    _wanted: Arc<()>,
}

/// What the work looks at, to know whether to go on.
pub struct Wanted(Weak<()>);

impl Wanted {
    pub fn still(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(Wanted) -> T + Send + 'static) -> Self {
        let token = Arc::new(());
        let wanted = Wanted(Arc::downgrade(&token));
        Self { thread: std::thread::spawn(move || work(wanted)), _wanted: token }
    }

    /// Empties the slot if its work has ended, and gives the result unless that was by a panic.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|job| job.thread.is_finished())?.thread.join().ok()
    }
}
