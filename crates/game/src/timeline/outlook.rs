//! The dry run, kept up to date on another thread.

use super::job::Job;
use super::lane::Lane;
use std::sync::Arc;
use std::time::Duration;
use worldline_orbit::Instant;
use worldline_orbit::time::DAY;
use worldline_sim::{DryRun, Simulation, Stop, Verdict};

/// In seconds: the least and the most that is looked ahead.
const NEAREST: f64 = 3.0 * 3600.0;
const FARTHEST: f64 = 3650.0 * DAY;
/// While steps are still to come the run is made this many times as long, unless it was already slow.
const GROWTH: f64 = 12.0;
const SLOW: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Outlook {
    seen: Option<Arc<Seen>>,
    /// What the latest run was started from, and the branch that it is compared with.
    basis: Option<(Simulation, Option<String>)>,
    job: Option<Job<Seen>>,
    /// Whether `seen` is of that basis.
    fresh: bool,
}

pub struct Seen {
    pub run: DryRun,
    pub lanes: Vec<Lane>,
    /// The compared branch, flown as far.
    pub other: Option<(Simulation, Vec<Lane>)>,
    took: Duration,
}

impl Outlook {
    /// It may be of orders that have changed since, until the next is ready.
    pub fn seen(&self) -> Option<&Arc<Seen>> {
        self.seen.as_ref()
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// The dry run, if it is of the orders as they now stand.
    pub fn run(&self) -> Option<&DryRun> {
        self.seen.as_ref().filter(|_| self.fresh).map(|seen| &seen.run)
    }

    /// For while the screen is away.
    pub fn rest(&mut self) {
        if self.job.take().is_some() {
            self.basis = None;
        }
    }

    pub fn refresh(&mut self, simulation: &Simulation, compared: Option<&str>) {
        let now = simulation.now();
        let same = |(basis, other): &(Simulation, Option<String>)| {
            basis.is_on_line_with(simulation) && other.as_deref() == compared
        };
        let overtaken = |seen: &Arc<Seen>| seen.run.stop == Stop::Arrived && seen.run.flown.now() < now;
        if !self.basis.as_ref().is_some_and(same)
            || self.job.is_none() && self.fresh && self.seen.as_ref().is_some_and(overtaken)
        {
            self.seen.take_if(|seen| seen.run.flown.start() != simulation.start());
            (self.basis, self.fresh) = (Some((simulation.clone(), compared.map(String::from))), false);
            let dates =
                simulation.flights().into_iter().chain(simulation.orders_ahead().iter().map(|later| later.craft));
            let last =
                dates.filter_map(|id| Some(simulation.launch(id)?.date)).fold(simulation.reached(), Instant::max);
            return self.start(last.plus_seconds(NEAREST).max(simulation.end()));
        }
        let Some(seen) = Job::collect(&mut self.job) else { return };
        let length = seen.run.flown.now().seconds_since(now).max(NEAREST);
        let pending = seen.run.flights.iter().any(|flight| flight.verdict == Verdict::Pending);
        if pending && seen.run.stop == Stop::Arrived && length < FARTHEST && seen.took < SLOW {
            self.start(now.plus_seconds(GROWTH * length));
        }
        (self.seen, self.fresh) = (Some(Arc::new(seen)), true);
    }

    fn start(&mut self, until: Instant) {
        let Some((basis, compared)) = self.basis.clone() else { return };
        self.job = Some(Job::start(move |wanted| {
            let began = std::time::Instant::now();
            let run = basis.dry_run(until, |_| wanted.still());
            let other = compared.and_then(|name| {
                let mut copy = basis.clone();
                copy.switch_branch(&name).ok()?;
                let run = copy.dry_run(until, |_| wanted.still());
                let lanes = Lane::all(&run);
                Some((run.flown, lanes))
            });
            Seen { lanes: Lane::all(&run), run, other, took: began.elapsed() }
        }));
    }
}
