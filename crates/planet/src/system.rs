//! All the bodies, and where they are.

use crate::file::BodyFile;
use crate::{Body, Site, terrain};
use std::collections::BTreeMap;
use worldline_input::{Document, Files, Problem, Problems, unknown};
use worldline_orbit::spk::Kernel;
use worldline_orbit::{BodyId, Ephemeris, Instant, State};

const BUILT_IN_EPHEMERIS: &str = "data/ephemeris/de440_1950_2100.bsp";

pub struct System {
    /// Sorted by id.
    bodies: Vec<Body>,
    sites: BTreeMap<String, Site>,
    ephemeris: Ephemeris,
    span: (Instant, Instant),
}

impl System {
    /// Reads each `planets/NAME/NAME.toml`, the launch sites, the terrain and the built-in ephemeris.
    pub fn load(files: &dyn Files) -> Result<Self, Problems> {
        let mut ephemeris = Ephemeris::default();
        let kernel = Kernel::new(files.bytes(BUILT_IN_EPHEMERIS)?);
        ephemeris.add_kernel(kernel.map_err(|cause| Problem::in_file(files.label(BUILT_IN_EPHEMERIS), cause))?);

        let mut problems = Problems::default();
        let read = |(name, path): (String, String)| {
            let document = problems.keep(files.document(&path))?;
            Some((name, problems.keep(document.parse())?, document))
        };
        let own = files
            .toml_files("planets")
            .into_iter()
            .filter(|(name, path)| *path == format!("planets/{name}/{name}.toml"));
        let read: Vec<(String, BodyFile, Document)> = own.filter_map(read).collect();

        let mut bodies: Vec<Body> = Vec::new();
        for (name, file, document) in &read {
            let orbit = file.orbit.as_ref().map(|orbit| orbit.get_ref());
            let parent = orbit.map(|orbit| {
                let found = read.iter().find(|(name, ..)| name == orbit.parent.get_ref());
                let cause = || unknown("body", orbit.parent.get_ref(), read.iter().map(|(name, ..)| name));
                found
                    .map(|(_, file, _)| BodyId(*file.naif_id.get_ref()))
                    .ok_or_else(|| document.problem(&orbit.parent, cause()))
            });
            let Some(body) = problems.keep(parent.transpose().and_then(|parent| file.resolve(name, parent, document)))
            else {
                continue;
            };
            if let Some(twin) = bodies.iter().find(|other| other.id == body.id) {
                problems.push(document.problem(&file.naif_id, format!("{} has this NAIF id too", twin.title)));
            }
            if let Some(barycentre) = orbit.and_then(|orbit| orbit.barycentre_naif_id) {
                ephemeris.add_at_barycentre(body.id, BodyId(barycentre));
            }
            bodies.push(body);
        }
        problems.or(())?;
        let mut system = Self::new(bodies, ephemeris).map_err(|cause| Problem::in_file("planets", cause))?;
        system.sites = Site::load_all(files, &system)?;
        terrain::attach(files, &mut system.bodies, &mut system.sites)?;
        Ok(system)
    }

    /// Fails unless the ephemeris places every body.
    pub fn new(mut bodies: Vec<Body>, ephemeris: Ephemeris) -> Result<Self, String> {
        bodies.sort_by_key(|body| body.id);
        let span = ephemeris.span().ok_or("the ephemeris does not have the Sun")?;
        for (body, instant) in bodies.iter().flat_map(|body| [(body, span.0), (body, span.1)]) {
            ephemeris.state(body.id, BodyId::SUN, instant).map_err(|error| format!("{}: {error}", body.name))?;
        }
        Ok(Self { bodies, sites: BTreeMap::new(), ephemeris, span })
    }

    /// The same system with its bodies changed, say into plain spheres for a test.
    pub fn map_bodies(self, change: impl FnMut(Body) -> Body) -> Self {
        Self { bodies: self.bodies.into_iter().map(change).collect(), ..self }
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The launch sites, by name.
    pub fn sites(&self) -> &BTreeMap<String, Site> {
        &self.sites
    }

    pub fn get(&self, id: BodyId) -> Option<&Body> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &self.bodies[index])
    }

    /// # Panics
    /// If the id is not one of this system's.
    pub fn body(&self, id: BodyId) -> &Body {
        self.get(id).expect("ids are checked on loading")
    }

    /// By name, in any letter case.
    pub fn find(&self, name: &str) -> Result<&Body, String> {
        let found = self.bodies.iter().find(|body| body.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| unknown("body", name, self.bodies.iter().map(|body| &body.name)))
    }

    pub fn children(&self, parent: BodyId) -> impl Iterator<Item = &Body> {
        self.bodies.iter().filter(move |body| body.parent == Some(parent))
    }

    pub fn ephemeris(&self) -> &Ephemeris {
        &self.ephemeris
    }

    /// The first and last instants at which every body's place is known.
    pub fn span(&self) -> (Instant, Instant) {
        self.span
    }

    /// The state of one of these bodies about another. Outside [`Self::span`] it stays at the end's value.
    pub fn state(&self, body: BodyId, center: BodyId, instant: Instant) -> State {
        let instant = instant.clamp(self.span.0, self.span.1);
        self.ephemeris.state(body, center, instant).expect("every body is placed over the whole span")
    }
}
