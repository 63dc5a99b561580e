//! `worldline porkchop`: the cost of a transfer on a grid of departures and times of flight.

use super::batch::progress_bar;
use super::options::{Answer, body, explained, positive_time};
use super::porkchop_plot;
use anyhow::{Context, anyhow, ensure};
use rayon::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};
use worldline_orbit::Instant;
use worldline_orbit::porkchop::{Cost, Route};
use worldline_orbit::time::DAY;
use worldline_planet::{Body, System};

pub const EXAMPLES: &str = "\
Examples:
  worldline porkchop earth mars --depart 2020-05-01..2020-10-01 --flight 120d..400d --size 500
  worldline porkchop earth venus --depart 2028-01-01..2028-08-01 --flight 80d..250d --png venus.png";

#[derive(clap::Args)]
pub struct Arguments {
    /// The body to leave
    from: String,
    /// The body to reach, which orbits the same one
    to: String,
    /// The first and last dates of departure
    #[arg(long, value_name = "DATE..DATE", value_parser = |text: &str| range(text, str::parse::<Instant>))]
    depart: (Instant, Instant),
    /// The shortest and longest times of flight
    #[arg(long, value_name = "TIME..TIME", value_parser = |text: &str| range(text, positive_time))]
    flight: (f64, f64),
    /// The cells along each side of the grid, both ends included
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u16).range(2..=5000))]
    size: u16,
    /// Write every cell
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the grid
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn range<T: PartialOrd>(text: &str, end: impl Fn(&str) -> Result<T, String>) -> Result<(T, T), String> {
    let (first, last) = text.split_once("..").ok_or("expected two values with .. between them")?;
    let (first, last) = (end(first)?, end(last)?);
    if first <= last { Ok((first, last)) } else { Err("the first must not be after the second".into()) }
}

pub struct Grid {
    pub departures: Vec<Instant>,
    pub flights: Vec<f64>,
    /// By departure, then by time of flight. Empty unless a file needs them.
    pub costs: Vec<Vec<Option<Cost>>>,
}

/// The transfer with the lowest C3.
pub struct Best {
    pub departure: Instant,
    pub flight: f64,
    pub cost: Cost,
}

impl Arguments {
    pub fn run(self, system: &System) -> anyhow::Result<()> {
        let (from, to) = (end_of_route(system, &self.from)?, end_of_route(system, &self.to)?);
        ensure!(from.id != to.id, "give two different bodies");
        let center = from.parent.filter(|_| from.parent == to.parent);
        let center = center.with_context(|| format!("{} and {} do not orbit the same body", from.title, to.title))?;
        // A planet's swing about its barycentre is no part of a transfer's cost.
        let [from_id, to_id] = [from, to].map(|body| body.barycentre.map_or(body.id, |barycentre| barycentre.id));
        let route = Route { from: from_id, to: to_id, center, mu: system.body(center).mu };

        let shares = (0..self.size).map(|index| f64::from(index) / f64::from(self.size - 1));
        let ((first, last), (shortest, longest)) = (self.depart, self.flight);
        let departures: Vec<_> =
            shares.clone().map(|share| first.plus_seconds(share * last.seconds_since(first))).collect();
        let flights: Vec<_> = shares.map(|share| shortest + share * (longest - shortest)).collect();
        let (bar, keeps_cells) = (progress_bar(departures.len()), self.csv.is_some() || self.png.is_some());
        let cheaper = |a: &Best, b: &Best| a.cost.c3.total_cmp(&b.cost.c3);
        let row = |&departure: &Instant| {
            let costs = route
                .costs(system.ephemeris(), departure, &flights)
                .map_err(|error| anyhow!(explained(system, error)))?;
            let cells = costs
                .iter()
                .zip(&flights)
                .filter_map(|(cost, &flight)| Some(Best { departure, flight, cost: (*cost)? }));
            bar.inc(1);
            Ok((cells.min_by(cheaper), if keeps_cells { costs } else { Vec::new() }))
        };
        let (bests, costs): (Vec<_>, _) = departures.par_iter().map(row).collect::<anyhow::Result<(_, _)>>()?;
        bar.finish_and_clear();
        let best = bests.into_iter().flatten().min_by(cheaper).context("no cell of the grid has a transfer")?;

        let grid = Grid { departures, flights, costs };
        if let Some(path) = &self.csv {
            grid.write_csv(path).with_context(|| path.display().to_string())?;
        }
        if let Some(path) = &self.png {
            porkchop_plot::draw(path, &format!("From {} to {}", from.title, to.title), &grid, &best)?;
        }
        let at_edge = (first < last && [first, last].contains(&best.departure))
            || (shortest < longest && [grid.flights[0], grid.flights[grid.flights.len() - 1]].contains(&best.flight));
        let rounded = |value: f64, scale: f64| if self.json { value } else { (value * scale).round() / scale };
        Answer::default()
            .with("from", from.name.as_str())
            .with("to", to.name.as_str())
            .with("depart", best.departure.to_string())
            .with("arrive", best.departure.plus_seconds(best.flight).to_string())
            .with("flight_days", rounded(best.flight / DAY, 1e2))
            .with("c3_km2_s2", rounded(best.cost.c3 / 1e6, 1e4))
            .with("departure_vinf_km_s", rounded(best.cost.c3.sqrt() / 1e3, 1e4))
            .with("arrival_vinf_km_s", rounded(best.cost.arrival_speed / 1e3, 1e4))
            .with("note", at_edge.then_some("the best cell is on the grid's edge; a wider grid may have a better one"))
            .print(self.json)
    }
}

/// A barycentre stands for its planet.
fn end_of_route<'a>(system: &'a System, name: &str) -> anyhow::Result<&'a Body> {
    let id = body(system, name)?;
    let found =
        system.bodies().iter().find(|body| body.id == id || body.barycentre.is_some_and(|whole| whole.id == id));
    found.with_context(|| format!("{name} is not a planet or a moon"))
}

impl Grid {
    fn write_csv(&self, path: &Path) -> anyhow::Result<()> {
        let mut file = std::io::BufWriter::new(std::fs::File::create(path)?);
        writeln!(file, "depart_tdb_s,tof_s,c3_km2_s2,arrival_vinf_km_s")?;
        let mut csv = csv::Writer::from_writer(file);
        for (departure, row) in self.departures.iter().zip(&self.costs) {
            for (flight, cost) in self.flights.iter().zip(row) {
                let (c3, arrival) = cost.map(|cost| (cost.c3 / 1e6, cost.arrival_speed / 1e3)).unzip();
                csv.serialize((departure.tdb_seconds(), flight, c3, arrival))?;
            }
        }
        Ok(csv.flush()?)
    }
}
