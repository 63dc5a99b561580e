//! `worldline eclipses` and `worldline passes`.

use super::Stretch;
use crate::astro::numbers;
use crate::{Outcome, Setup};
use anyhow::{anyhow, ensure};
use worldline_exchange::harmless_cell;
use worldline_input::quantity::Angle;
use worldline_input::unknown;
use worldline_orbit::calendar::Scale;
use worldline_orbit::{BodyId, Instant};
use worldline_planet::{Place, System};
use worldline_sim::{Simulation, Spell, Watch};

#[derive(clap::Args)]
pub struct Eclipses {
    #[command(flatten)]
    stretch: Stretch,
    /// Only this craft; may be given more than once [default: all with a command part]
    #[arg(long, value_name = "NAME")]
    craft: Vec<String>,
}

#[derive(clap::Args)]
pub struct Passes {
    #[command(flatten)]
    search: Eclipses,
    /// A launch site, or a place on the ground in degrees, such as earth,51.5,-0.1
    #[arg(long, value_name = "NAME | BODY,LAT,LON")]
    site: String,
    /// The least elevation that counts
    #[arg(long, value_name = "ANGLE", default_value = "0 deg", allow_hyphen_values = true)]
    above: Angle,
}

impl Eclipses {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let (simulation, end) = self.stretch.open_to_review(setup)?;
        let body = |spell: &Spell| vec![harmless_cell(&simulation.system().body(spell.center).name)];
        self.print(&simulation, Watch::Eclipse, end, &["body"], body)
    }

    fn print(
        &self,
        simulation: &Simulation,
        watch: Watch,
        end: Instant,
        heads: &[&str],
        more: impl Fn(&Spell) -> Vec<String>,
    ) -> anyhow::Result<Outcome> {
        let (flown, spells) = simulation.spells(watch, end, |craft| match self.craft[..] {
            [] => craft.is_controllable(),
            _ => self.craft.contains(&craft.name),
        });
        for name in &self.craft {
            flown.find_flight(name).map_err(|cause| anyhow!("--craft: {cause}"))?;
        }
        let mut table = csv::Writer::from_writer(std::io::stdout().lock());
        table.write_record(
            ["craft", "begin_t_s", "end_t_s", "duration_s", "begin_utc", "end_utc"].iter().chain(heads),
        )?;
        for spell in &spells {
            let [begin, end] = [spell.begin, spell.end].map(|time| time.seconds_since(simulation.start()));
            let seconds = [begin, end, end - begin].map(|seconds| format!("{seconds:.2}"));
            let dates = [spell.begin, spell.end].map(|time| time.iso(Scale::Utc, 1));
            let name = harmless_cell(flown.name(spell.craft));
            table.write_record([name].into_iter().chain(seconds).chain(dates).chain(more(spell)))?;
        }
        table.flush()?;
        Ok(if flown.any_plan_failed() { Outcome::Failed } else { Outcome::Done })
    }
}

impl Passes {
    pub fn run(self, setup: &Setup) -> anyhow::Result<Outcome> {
        let ((simulation, end), mask) = (self.search.stretch.open_to_review(setup)?, self.above.0);
        ensure!(mask.to_degrees().abs() < 90.0, "--above: an elevation lies between −90 deg and 90 deg");
        let (body, place) = self.place(simulation.system()).map_err(|cause| anyhow!("--site: {cause}"))?;
        let peak = |Spell { peak: (time, angle), .. }: &Spell| {
            vec![
                format!("{:.1}", time.seconds_since(simulation.start())),
                format!("{:.2}", (angle + mask).to_degrees()),
            ]
        };
        self.search.print(
            &simulation,
            Watch::Pass { body, place, mask },
            end,
            &["peak_t_s", "peak_elevation_deg"],
            peak,
        )
    }

    fn place(&self, system: &System) -> Result<(BodyId, Place), String> {
        let Some((body, degrees)) = self.site.split_once(',') else {
            let site = system.sites().get(&self.site.trim().to_lowercase());
            return site
                .map(|site| (site.body, site.place))
                .ok_or_else(|| unknown("site", &self.site, system.sites().keys()));
        };
        let (body, [latitude, longitude]) = (system.find(body)?, numbers(degrees)?);
        if latitude.abs() > 90.0 {
            return Err("a latitude lies between −90 and 90".into());
        }
        let place = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 };
        Ok((body.id, Place { altitude: body.terrain.at(place.up()).surface(), ..place }))
    }
}
