//! All the bodies, and where they are.

use crate::{Body, Site, file, terrain};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use worldline_input::{Files, Problem, Problems, unknown};
use worldline_orbit::calendar::Scale;
use worldline_orbit::spk::Kernel;
use worldline_orbit::{BodyId, Duration, Ephemeris, EphemerisError, Instant, State, Vector};
use xxhash_rust::xxh3::Xxh3;

const BUILT_IN_EPHEMERIS: &str = "data/ephemeris/de440_1950_2100.bsp";
/// A moon that moves its planet by less than this many metres is not counted in the planet's place.
const LEAST_RECOIL: f64 = 1e3;
const PLACED: &str = "every body is placed over the whole span";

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
        Self::load_with_ephemerides(files, &[])
    }

    /// The same with a user's SPK files. Each overrides what came before it for the bodies and dates
    /// that it has, and the span grows as far as they place every body.
    pub fn load_with_ephemerides(files: &dyn Files, spk_files: &[PathBuf]) -> Result<Self, Problems> {
        let mut ephemeris = Ephemeris::default();
        let kernel = Kernel::new(files.bytes(BUILT_IN_EPHEMERIS)?);
        ephemeris.add_kernel(kernel.map_err(|cause| Problem::in_file(files.label(BUILT_IN_EPHEMERIS), cause))?);
        for path in spk_files {
            ephemeris.add_kernel(read_kernel(path)?);
        }
        let bodies = file::read_bodies(files, |body| ephemeris.has(body))?;
        for (path, kernel) in spk_files.iter().zip(&ephemeris.kernels()[1..]) {
            let needed = |id: BodyId| bodies.iter().flat_map(Body::ephemeris_ids).any(|own| own == id);
            if let Some((_, cause)) = kernel.unreadable().iter().find(|(target, _)| needed(*target)) {
                return Err(Problem::in_file(path.display(), cause).into());
            }
        }
        let culprit = spk_files.last().map_or("planets".into(), |path| path.display().to_string());
        let mut system = Self::new(bodies, ephemeris).map_err(|cause| Problem::in_file(culprit, cause))?;
        system.sites = Site::load_all(files, &system)?;
        terrain::attach(files, &mut system.bodies, &mut system.sites)?;
        Ok(system)
    }

    /// Fails unless the kernels and the bodies' own elements place every body for as long as the
    /// first kernel places the Sun.
    pub fn new(mut bodies: Vec<Body>, mut ephemeris: Ephemeris) -> Result<Self, String> {
        bodies.sort_by_key(|body| body.id);
        for body in &bodies {
            if let Some((parent, elements)) = body.parent.zip(body.elements.clone()) {
                ephemeris.add_orbit(body.id, parent, elements);
            } else if let Some(barycentre) = body.barycentre {
                let moons = || bodies.iter().filter(|moon| moon.parent == Some(body.id));
                let total = body.mu + moons().map(|moon| moon.mu).sum::<f64>();
                let shares = moons().filter_map(|moon| Some((moon.mu / total, moon.elements.clone()?)));
                let felt = shares.filter(|(share, orbit)| share * orbit.semi_major_axis >= LEAST_RECOIL);
                ephemeris.add_planet(body.id, barycentre.id, felt.collect());
            }
        }
        let span = common_span(&bodies, &ephemeris)?;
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

    /// Refuses an instant outside [`Self::span`], calling it `name`.
    pub fn check_covers(&self, instant: Instant, name: impl std::fmt::Display) -> Result<(), String> {
        if (self.span.0..=self.span.1).contains(&instant) {
            return Ok(());
        }
        let [first, last] = [self.span.0, self.span.1].map(|end| end.iso(Scale::Tdb, 0)[..16].replace('T', " "));
        Err(format!(
            "{name} lies outside the ephemeris, which runs from {first} to {last} TDB; --ephemeris FILE.bsp extends it"
        ))
    }

    /// The state of one of these bodies about another. Outside [`Self::span`] it stays at the end's value.
    pub fn state(&self, body: BodyId, center: BodyId, instant: Instant) -> State {
        self.ephemeris.state(body, center, instant.clamp(self.span.0, self.span.1)).expect(PLACED)
    }

    /// The same position as [`Self::state`] gives, sooner.
    pub fn position(&self, body: BodyId, center: BodyId, instant: Instant) -> Vector {
        self.ephemeris.position(body, center, instant.clamp(self.span.0, self.span.1)).expect(PLACED)
    }

    /// The body with the smallest sphere of influence that holds a point, and the point's state about
    /// it. `center` may be anything in the ephemeris, such as a barycentre.
    pub fn recentre(&self, center: BodyId, instant: Instant, state: State) -> Result<(BodyId, State), EphemerisError> {
        self.ephemeris.check(BodyId::SUN, center, instant)?;
        let holds = |body: &Body| {
            self.ephemeris.position(center, body.id, instant).is_ok_and(|at| (at + state.position).norm() < body.soi)
        };
        let mut home = self.get(center).filter(|body| holds(body)).map_or(BodyId::SUN, |body| body.id);
        while let Some(child) = self.children(home).find(|child| holds(child)) {
            home = child.id;
        }
        Ok((home, state + self.ephemeris.state(center, home, instant)?))
    }

    /// Changes when the ephemeris or a body's constants do, so that a save can tell. It samples the
    /// kernels, and leaves out the terrain, which has a digest of its own.
    pub fn digest(&self) -> u64 {
        let mut hash = Xxh3::new();
        for kernel in self.ephemeris.kernels() {
            hash.update(&kernel.fingerprint());
        }
        for body in &self.bodies {
            let orbit = (body.id, body.parent, body.soi, body.orbit_range, &body.elements, body.barycentre);
            let globe = (body.mu, body.shape, body.solid, &body.spin, body.oblateness, &body.atmosphere);
            hash.update(format!("{orbit:?}{globe:?}").as_bytes());
            hash.update(body.field.as_ref().map_or(&[], |field| field.bytes()));
        }
        hash.digest()
    }
}

fn read_kernel(path: &Path) -> Result<Kernel, Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::in_file(path.display(), error))?;
    Kernel::new(bytes.into()).map_err(|cause| Problem::in_file(path.display(), cause))
}

/// The first kernel's span for the Sun, and as much more on each side as has every body placed.
fn common_span(bodies: &[Body], ephemeris: &Ephemeris) -> Result<(Instant, Instant), String> {
    let kernels = ephemeris.kernels();
    let sun = kernels.iter().take(1).flat_map(Kernel::segments).filter(|segment| segment.target == BodyId::SUN);
    let sun = sun.map(|segment| (segment.start, segment.end)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (start, end) = sun.ok_or("the ephemeris does not have the Sun")?;

    // Nothing changes between one segment's edge and the next.
    let edges = kernels.iter().flat_map(Kernel::segments).flat_map(|segment| [segment.start, segment.end]);
    let mut probes: Vec<Instant> = edges.flat_map(|edge| [edge, edge + Duration::from_nanos(1)]).collect();
    probes.sort_unstable();
    probes.dedup();
    let place_all = |instant: Instant| {
        let mut ids = bodies.iter().flat_map(Body::ephemeris_ids);
        ids.try_for_each(|id| ephemeris.check(id, BodyId::SOLAR_SYSTEM_BARYCENTRE, instant))
    };
    let mut within = probes.iter().copied().filter(|probe| (start..=end).contains(probe));
    within.try_for_each(place_all).map_err(|error| error.to_string())?;
    let placed = |probe: &&Instant| place_all(**probe).is_ok();
    let first = probes.iter().rev().filter(|probe| **probe < start).take_while(placed).last();
    let last = probes.iter().filter(|probe| **probe > end).take_while(placed).last();
    Ok((first.copied().unwrap_or(start), last.copied().unwrap_or(end)))
}
