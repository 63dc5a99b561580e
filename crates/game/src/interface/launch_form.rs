//! The rows of a form that say which craft is launched, and from where.

use super::widgets::{self, row};
use super::{fields, words};
use bevy_egui::egui::Ui;
use worldline_craft::Design;
use worldline_input::Problems;
use worldline_orbit::{BodyId, Instant};
use worldline_sim::{Launch, Start, Universe};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Setting {
    Pad,
    Ground,
    Orbit,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LaunchForm {
    pub name: String,
    /// A stock design's name, or `None` for the one that is kept.
    design: Option<String>,
    /// That of a launch that is being changed, which may be in no file.
    kept: Option<Design>,
    setting: Setting,
    site: String,
    body: BodyId,
    /// Latitude and longitude.
    place: [f64; 2],
    /// The lower first or not, as they were typed.
    apsides: [f64; 2],
    inclination: f64,
}

impl Default for LaunchForm {
    fn default() -> Self {
        Self {
            name: "Pathfinder".into(),
            design: Some("two-stage".into()),
            kept: None,
            setting: Setting::Pad,
            site: "cape-canaveral".into(),
            body: BodyId::EARTH,
            place: [0.0, 23.5_f64.to_radians()],
            apsides: [200e3; 2],
            inclination: 28.6_f64.to_radians(),
        }
    }
}

impl LaunchForm {
    pub fn of(launch: &Launch) -> Self {
        let form =
            Self { name: launch.name.clone(), design: None, kept: Some(launch.design.clone()), ..Self::default() };
        match launch.start.clone() {
            Start::Site(site) => Self { site, ..form },
            Start::Ground { body, latitude, longitude, .. } => {
                Self { setting: Setting::Ground, body, place: [latitude, longitude], ..form }
            }
            Start::Orbit { body, periapsis, apoapsis, inclination } => {
                Self { setting: Setting::Orbit, body, apsides: [periapsis, apoapsis], inclination, ..form }
            }
        }
    }

    pub fn is_on_a_pad(&self) -> bool {
        self.setting == Setting::Pad
    }

    pub fn start(&self) -> Start {
        let Self { body, place: [latitude, longitude], apsides: [one, other], inclination, .. } = *self;
        match self.setting {
            Setting::Pad => Start::Site(self.site.clone()),
            Setting::Ground => Start::Ground { body, latitude, longitude, heading: std::f64::consts::FRAC_PI_2 },
            Setting::Orbit => Start::Orbit { body, periapsis: one.min(other), apoapsis: one.max(other), inclination },
        }
    }

    /// With no plan.
    pub fn launch(&self, universe: &Universe, date: Instant) -> Result<Launch, Problems> {
        let design = match (&self.design, &self.kept) {
            (None, Some(kept)) => kept.clone(),
            (name, _) => universe.design(name.as_deref().unwrap_or_default())?,
        };
        Ok(Launch { name: self.name.clone(), design, start: self.start(), date, plan: Vec::new() })
    }

    pub fn show(&mut self, ui: &mut Ui, universe: &Universe) {
        row(ui, "Name", |ui| fields::name(ui, &mut self.name));
        let stock = universe.designs().into_iter().map(|name| (Some(name.clone()), words::title(&name)));
        let designs: Vec<_> = self.kept.iter().map(|kept| (None, kept.title.clone())).chain(stock).collect();
        row(ui, "Design", |ui| widgets::dropdown(ui, &mut self.design, &designs));
        let labels = match ui.available_width() {
            ..400.0 => ["Pad", "Ground", "Orbit"],
            _ => ["On a pad", "On the ground", "In orbit"],
        };
        let settings: Vec<_> = [Setting::Pad, Setting::Ground, Setting::Orbit].into_iter().zip(labels).collect();
        row(ui, "Starts", |ui| widgets::segments(ui, &mut self.setting, &settings));
        if self.is_on_a_pad() {
            let sites: Vec<_> =
                universe.system.sites().iter().map(|(name, site)| (name.clone(), &site.title)).collect();
            row(ui, "Site", |ui| widgets::dropdown(ui, &mut self.site, &sites));
            return;
        }
        let bodies = universe.system.bodies().iter().filter(|body| body.solid || self.setting == Setting::Orbit);
        let bodies: Vec<_> = bodies.map(|body| (body.id, words::body(body))).collect();
        row(ui, "Body", |ui| widgets::dropdown(ui, &mut self.body, &bodies));
        let ([latitude, longitude], [periapsis, apoapsis]) = (&mut self.place, &mut self.apsides);
        let (degrees, kilometres) = (&fields::DEGREES, &fields::KILOMETRES);
        let quantities = match self.setting {
            Setting::Orbit => vec![
                ("Periapsis", periapsis, kilometres),
                ("Apoapsis", apoapsis, kilometres),
                ("Inclination", &mut self.inclination, degrees),
            ],
            _ => vec![("Latitude", latitude, degrees), ("Longitude", longitude, degrees)],
        };
        for (label, value, unit) in quantities {
            row(ui, label, |ui| fields::quantity(ui, value, unit));
        }
    }
}
