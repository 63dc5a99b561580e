//! `[[launch]]`: a craft that appears on a date, in a scenario or in a file of changes.

use super::origin::{self, GroundFile};
use super::plan::{self, Flight, StepFile};
use super::{Context, Origin, When, parse_instant};
use crate::{Launch, Start, Universe};
use serde::Deserialize;
use worldline_input::quantity::{Angle, Length};
use worldline_input::{Problem, Problems, Spanned};
use worldline_planet::Place;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LaunchFile {
    pub name: Spanned<String>,
    design: Spanned<String>,
    date: Option<Spanned<When>>,
    site: Option<String>,
    ground: Option<Spanned<GroundFile>>,
    orbit: Option<OrbitFile>,
    #[serde(default)]
    pub plan: Vec<StepFile>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OrbitFile {
    body: Spanned<String>,
    periapsis: Length,
    apoapsis: Option<Length>,
    #[serde(default)]
    inclination: Angle,
}

impl LaunchFile {
    pub fn read(&self, universe: &Universe, context: &Context) -> Result<Launch, Problems> {
        let (system, document) = (context.system, context.document);
        let date = self.date.as_ref().map(|date| {
            parse_instant(&date.get_ref().0, context.start, system).map_err(|cause| document.problem(date, cause))
        });
        let start = self.start(context)?;
        let launch = Launch {
            name: self.name.get_ref().trim().into(),
            design: context.design(universe, &self.design)?,
            date: date.transpose()?.unwrap_or(context.start),
            plan: plan::steps(&self.plan, start.departure(system), context)?,
            start,
        };
        launch.check(system).map_err(|cause| document.problem(&self.name, cause))?;
        Ok(launch)
    }

    pub fn flight<'a>(&'a self, launch: &'a Launch) -> Flight<'a> {
        Flight { name: &launch.name, written: &self.plan, steps: &launch.plan }
    }

    fn start(&self, context: &Context) -> Result<Start, Problem> {
        let body = |name: &Spanned<String>| {
            context
                .system
                .find(name.get_ref())
                .map(|body| body.id)
                .map_err(|cause| context.document.problem(name, cause))
        };
        Ok(match (&self.site, &self.ground, &self.orbit) {
            (Some(site), None, None) => Start::Site(site.trim().to_lowercase()),
            (None, Some(ground), None) => match origin::standing(ground, context)? {
                Origin::Ground(body, Place { latitude, longitude, .. }, heading) => {
                    Start::Ground { body, latitude, longitude, heading }
                }
                _ => unreachable!("a craft that stands is on the ground"),
            },
            (None, None, Some(OrbitFile { body: name, periapsis, apoapsis, inclination })) => Start::Orbit {
                body: body(name)?,
                periapsis: periapsis.0,
                apoapsis: apoapsis.unwrap_or(*periapsis).0,
                inclination: inclination.0,
            },
            _ => {
                return Err(context.document.problem(&self.name, "a launch needs one of `site`, `ground` and `orbit`"));
            }
        })
    }
}
