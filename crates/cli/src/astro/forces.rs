//! The options that set the force model of `validate` and `propagate`.

use super::options::{body, size};
use anyhow::{Context, ensure};
use worldline_exchange::Build;
use worldline_exchange::validate::{Drag, Validator};
use worldline_input::quantity::{Area, Mass};
use worldline_planet::System;
use worldline_planet::forces::{Field, ThirdBodies};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Gravity {
    /// Every force
    Precise,
    /// The centre as a point mass, and nothing else
    TwoBody,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Force model")]
pub struct ForceOptions {
    /// The model that the options below change
    #[arg(long, default_value = "precise")]
    gravity: Gravity,
    /// The highest degree and order of the centre's gravity field; 0 is a point mass [default: all]
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// The other bodies that pull, such as sun,moon; or none [default: all]
    #[arg(long, value_name = "BODIES", value_delimiter = ',')]
    third_bodies: Option<Vec<String>>,
    /// The craft's mass, such as 420t
    #[arg(long, value_parser = |text: &str| size(&Mass::DIMENSION, text))]
    mass: Option<f64>,
    /// The area that meets the air, such as 20m2
    #[arg(long, value_name = "AREA", value_parser = area)]
    drag_area: Option<f64>,
    /// [default: 2.2]
    #[arg(long, value_name = "CD")]
    drag_coefficient: Option<f64>,
    /// The area that meets the sunlight
    #[arg(long, value_name = "AREA", value_parser = area)]
    sunlit_area: Option<f64>,
    /// The coefficient of radiation pressure [default: 1.3]
    #[arg(long, value_name = "CR")]
    reflectivity: Option<f64>,
    /// Leave out drag
    #[arg(long)]
    no_drag: bool,
    /// Leave out radiation pressure
    #[arg(long)]
    no_radiation: bool,
    /// Leave out relativity
    #[arg(long)]
    no_relativity: bool,
}

fn area(text: &str) -> Result<f64, String> {
    size(&Area::DIMENSION, text)
}

impl ForceOptions {
    /// `from_file` is what the trajectory file says of the craft, if there is one.
    pub fn validator<'a>(&self, system: &'a System, from_file: Build) -> anyhow::Result<Validator<'a>> {
        let Self { mass, drag_area, drag_coefficient, sunlit_area, reflectivity, .. } = *self;
        let build = Build { mass, drag_area, drag_coefficient, sunlit_area, reflectivity };
        let sensible = |coefficient: &f64| (0.0..=1e3).contains(coefficient);
        ensure!(
            [drag_coefficient, reflectivity].iter().flatten().all(sensible),
            "a coefficient must be from 0 to 1000"
        );
        let known = build.or(from_file);
        let (sets_drag, sets_light) =
            (drag_area.or(drag_coefficient).is_some(), sunlit_area.or(reflectivity).is_some());
        ensure!(!sets_drag || known.drag_area_per_mass().is_some(), "drag needs both --mass and --drag-area");
        ensure!(
            !sets_light || known.radiation_area_per_mass().is_some(),
            "radiation pressure needs both --mass and --sunlit-area"
        );

        let mut validator =
            if self.gravity == Gravity::Precise { Validator::new(system) } else { Validator::two_body(system) };
        validator.build = build;
        validator.radiation = (validator.radiation || sets_light) && !self.no_radiation;
        validator.forces.relativity &= !self.no_relativity;
        if self.no_drag || sets_drag {
            validator.drag = if self.no_drag { Drag::Off } else { Drag::AsGiven };
        }
        if let Some(degree) = self.degree {
            validator.forces.field = Field::Degree(degree);
        }
        if let Some(names) = &self.third_bodies {
            validator.forces.third_bodies = match names.concat().to_lowercase().as_str() {
                "all" => ThirdBodies::All,
                "none" => ThirdBodies::Only(Vec::new()),
                _ => third_bodies(system, names.iter().map(String::as_str))?,
            };
        }
        Ok(validator)
    }
}

/// Point masses, by name or NAIF id.
pub fn third_bodies<'a>(system: &System, names: impl Iterator<Item = &'a str>) -> anyhow::Result<ThirdBodies> {
    let mut ids = Vec::new();
    for name in names {
        let id = body(system, name)?;
        system.gravitational_parameter(id).with_context(|| format!("the GM of body {name} is not known"))?;
        ensure!(!ids.contains(&id), "body {name} is listed twice");
        ids.push(id);
    }
    Ok(ThirdBodies::Only(ids))
}
