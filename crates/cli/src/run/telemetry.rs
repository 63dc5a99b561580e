//! `run --out`: samples of each craft, written as CSV, OEM and plots.

use crate::plot::{Panel, Series, line_chart};
use anyhow::Context;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use worldline_exchange::{Leg, STATE_COLUMNS, Trajectory, harmless_cell, write_oem};
use worldline_orbit::Instant;
use worldline_sim::telemetry::{FIGURES, Sample};
use worldline_sim::{Craft, CraftId, Simulation, Status, What};

/// Craft on rails are sampled more sparsely if there would be more rows than this.
const MOST_ROWS: f64 = 1e6;
const MOST_PLOTS: usize = 24;

pub struct Telemetry {
    end: Instant,
    /// In seconds, for craft on rails.
    shortest_interval: f64,
    next: Instant,
    tracks: BTreeMap<CraftId, Track>,
}

#[derive(Default)]
struct Track {
    samples: Vec<Sample>,
    next: Instant,
}

impl Telemetry {
    pub fn new(simulation: &Simulation, end: Instant) -> Self {
        let end = end.min(simulation.system().span().1);
        let shortest_interval =
            (end.seconds_since(simulation.now()) * simulation.fleet().count() as f64 / MOST_ROWS).max(1.0);
        Self { end, shortest_interval, next: simulation.now(), tracks: BTreeMap::new() }
    }

    /// Samples the craft that are due, and returns when to be called next. A flying craft is sampled
    /// each second, and one on rails about a hundred times an orbit.
    pub fn sample(&mut self, simulation: &Simulation) -> Instant {
        let now = simulation.now();
        if now < self.next && now < self.end {
            return self.next;
        }
        self.next = self.end;
        for craft in simulation.fleet() {
            let track = self.tracks.entry(craft.id).or_default();
            let last = track.samples.last().map(|last| (last.status, last.center));
            if last.is_some_and(|(status, _)| matches!(status, Status::Destroyed | Status::Recovered)) {
                continue;
            }
            if now >= track.next.min(self.end) || last != Some((craft.status(), craft.center())) {
                let sample = Sample::of(simulation, craft);
                let (radius, mu) = (sample.state.position.norm(), simulation.system().body(sample.center).mu);
                let turn = 0.06 * radius / sample.state.velocity.norm().max((mu / radius).sqrt());
                track.next =
                    now.plus_seconds(if craft.is_ticking() { 1.0 } else { turn.max(self.shortest_interval).floor() });
                track.samples.pop_if(|last| last.time >= sample.time);
                track.samples.push(sample);
            }
            self.next = simulation.next_change(craft).into_iter().fold(self.next.min(track.next), Instant::min);
        }
        self.next
    }

    pub fn write(mut self, simulation: &Simulation, folder: &Path) -> anyhow::Result<()> {
        self.end = simulation.now();
        self.sample(simulation);
        let (mut taken, mut plotted) = (BTreeSet::new(), 0);
        for craft in simulation.fleet() {
            let (samples, stem) = (&self.tracks[&craft.id].samples, file_stem(&craft.name, &mut taken));
            let write = |extension: &str, write: &dyn Fn(&mut dyn Write) -> std::io::Result<()>| {
                let path = folder.join(format!("{stem}.{extension}"));
                let written = File::create(&path)
                    .map(BufWriter::new)
                    .and_then(|mut file| write(&mut file).and_then(|()| file.flush()));
                written.with_context(|| path.display().to_string())
            };
            write("csv", &|out| write_table(out, simulation, craft, samples))?;
            write("oem", &|out| {
                write_oem(out, &Trajectory::of_craft(&craft.name, legs(samples), simulation.system()))
            })?;
            if craft.vehicle.structure().has_command && plotted < MOST_PLOTS {
                plotted += 1;
                plot(&folder.join(format!("{stem}.png")), &craft.name, simulation.start(), samples)?;
                if let Some(ascent) = ascent(simulation, craft, samples) {
                    plot(
                        &folder.join(format!("{stem}.ascent.png")),
                        &format!("{}: ascent", craft.name),
                        simulation.start(),
                        ascent,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// A name that is safe in any folder and differs from those `taken`, in any letter case.
fn file_stem(name: &str, taken: &mut BTreeSet<String>) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let plain: String = if words.is_empty() { "craft".into() } else { words.join("-").chars().take(50).collect() };
    let stems = (1..).map(|copy| if copy == 1 { plain.clone() } else { format!("{plain}_{copy}") });
    stems.into_iter().find(|stem| taken.insert(stem.to_lowercase())).expect("the copies never run out")
}

fn write_table(out: &mut dyn Write, simulation: &Simulation, craft: &Craft, samples: &[Sample]) -> std::io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table
        .write_record(["t_s", "tdb_s", "craft", "status", "center"].into_iter().chain(STATE_COLUMNS).chain(FIGURES))?;
    for sample in samples {
        let times = [sample.time.seconds_since(simulation.start()), sample.time.tdb_seconds()]
            .map(|seconds| seconds.to_string());
        let status = format!("{:?}", sample.status).to_lowercase();
        let names =
            [&craft.name, &status, &simulation.system().body(sample.center).name].map(|name| harmless_cell(name));
        let numbers = sample.state.to_km().into_iter().chain(sample.figures);
        let numbers = numbers.map(|number| if number.is_nan() { String::new() } else { number.to_string() });
        table.write_record(times.into_iter().chain(names).chain(numbers))?;
    }
    table.flush()
}

/// A new leg starts with each regime, so that no reader interpolates from a coast into a burn.
fn legs(samples: &[Sample]) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    for run in samples.chunk_by(|a, b| (a.status, a.center) == (b.status, b.center)) {
        let states: Vec<_> = run.iter().map(|sample| (sample.time, sample.state)).collect();
        let before = legs.last_mut().filter(|leg| leg.center == run[0].center);
        let joined = before.map(|leg| leg.states.push(states[0])).is_some();
        if !(joined && states.len() == 1) {
            legs.push(Leg { center: run[0].center, states });
        }
    }
    legs
}

/// The samples from lift-off to the first cut-off.
fn ascent<'a>(simulation: &Simulation, craft: &Craft, samples: &'a [Sample]) -> Option<&'a [Sample]> {
    let mut own = simulation.events().iter().filter(|event| event.craft == craft.id);
    let liftoff = own.find(|event| event.what == What::Liftoff)?.time;
    let cut_off = own.find(|event| matches!(event.what, What::BurnEnd { .. }))?.time.plus_seconds(5.0);
    let [from, to] = [liftoff, cut_off].map(|time| samples.partition_point(|sample| sample.time < time));
    Some(&samples[from..to]).filter(|ascent| ascent.len() > 1)
}

fn plot(path: &Path, title: &str, start: Instant, samples: &[Sample]) -> anyhow::Result<()> {
    let last = samples.last().map_or(0.0, |last| last.time.seconds_since(start));
    let (unit, size) =
        [("d", 86_400.0), ("min", 60.0)].into_iter().find(|(_, size)| last > 20.0 * size).unwrap_or(("s", 1.0));
    let panel = |label: &str, figures: &[(&str, &str)]| {
        let series = figures.iter().map(|&(name, figure)| {
            Series::new(
                name,
                samples.iter().map(|sample| (sample.time.seconds_since(start) / size, sample.figure(figure))),
            )
        });
        Panel::new(format!("time from the start ({unit})"), label, series)
    };
    let mut panels = vec![
        panel("altitude (km)", &[("", "altitude_km")]),
        panel("speed (m/s)", &[("inertial", "speed_m_s"), ("over the ground", "surface_speed_m_s")]),
        panel("pitch (°)", &[("", "pitch_deg")]),
        panel("thrust (kN)", &[("", "thrust_kn")]),
    ];
    if samples.iter().any(|sample| sample.figure("dynamic_pressure_kpa") > 0.0) {
        panels.push(panel("dynamic pressure (kPa)", &[("", "dynamic_pressure_kpa")]));
    }
    line_chart(path, title, &panels)
}
