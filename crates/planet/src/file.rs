//! A body's TOML file.

use crate::air::AirFile;
use crate::elements_file::ElementsFile;
use crate::{Atmosphere, Barycentre, Body, Ellipsoid, GravityField, Oblateness, Terrain};
use serde::Deserialize;
use std::sync::Arc;
use worldline_input::quantity::{Finite, Length};
use worldline_input::{Document, Files, Problem, Problems, Spanned, unknown};
use worldline_orbit::BodyId;
use worldline_orbit::rotation::{IauModel, Spin};

/// A kernel may put a body a little outside the range of its elements. This share covers that.
const RANGE_MARGIN: f64 = 0.005;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BodyFile {
    title: String,
    naif_id: Spanned<i32>,
    gm_km3_s2: Spanned<Finite>,
    radii_km: Spanned<[Finite; 3]>,
    solid: bool,
    /// Left out only by the Sun.
    orbit: Option<Spanned<OrbitFile>>,
    /// Left out only by Earth, which has a model of its own.
    spin: Option<IauModel>,
    gravity: Option<GravityFile>,
    air: Option<Spanned<AirFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OrbitFile {
    parent: Spanned<String>,
    soi: Length,
    /// Elements imply these two.
    nearest: Option<Length>,
    farthest: Option<Length>,
    /// For a planet of which the ephemeris has only the system's barycentre.
    barycentre_naif_id: Option<i32>,
    /// Of the planet with all its moons.
    barycentre_gm_km3_s2: Option<Finite>,
    /// For a body that the ephemeris does not have.
    elements: Option<Spanned<ElementsFile>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GravityFile {
    j2: Finite,
    radius: Length,
    /// The content path of a table of harmonics with the same reference radius.
    field: Option<String>,
}

struct Entry {
    name: String,
    file: BodyFile,
    document: Document,
}

/// Reads each `planets/NAME/NAME.toml`. `in_kernels` says which bodies need no elements.
pub fn read_bodies(files: &dyn Files, in_kernels: impl Fn(BodyId) -> bool) -> Result<Vec<Body>, Problems> {
    let mut problems = Problems::default();
    let read = |(name, path): (String, String)| {
        let document = problems.keep(files.document(&path))?;
        Some(Entry { name, file: problems.keep(document.parse())?, document })
    };
    let (own, others): (Vec<_>, Vec<_>) = files
        .toml_files("planets")
        .into_iter()
        .partition(|(name, path)| *path == format!("planets/{name}/{name}.toml"));
    let mut entries: Vec<Entry> = own.into_iter().filter_map(read).collect();
    // Of two files that clash, the user's own is blamed.
    entries.sort_by_key(|entry| files.on_disk(&format!("planets/{0}/{0}.toml", entry.name)).is_some());
    for (name, path) in others.iter().filter(|(name, _)| !["terrain", "look"].contains(&name.as_str())) {
        problems.push(Problem::in_file(files.label(path), format!("a body's file must be planets/{name}/{name}.toml")));
    }
    let mut bodies: Vec<Body> = entries.iter().filter_map(|entry| problems.keep(entry.alone(files))).collect();
    let mut problems = problems.or(Problems::default())?;

    for (index, entry) in entries.iter().enumerate() {
        if let Some(twin) = bodies[..index].iter().find(|other| other.id == bodies[index].id) {
            problems.push(entry.document.problem(&entry.file.naif_id, format!("{} has this NAIF id too", twin.title)));
        }
        problems.keep(entry.put_in_orbit(&mut bodies, index, &in_kernels));
    }
    let mut problems = problems.or(Problems::default())?;
    for (entry, body) in entries.iter().zip(&bodies) {
        let parent = bodies.iter().find(|parent| Some(parent.id) == body.parent);
        if let Some((orbit, parent)) = entry.file.orbit.as_ref().zip(parent)
            && let Some(cause) = misfit(body, parent)
        {
            problems.push(entry.document.problem(orbit, cause));
        }
    }
    problems.or(bodies)
}

/// Why the body's sphere of influence does not nest within its parent's, if it does not.
fn misfit(body: &Body, parent: &Body) -> Option<String> {
    let (nearest, farthest) = body.orbit_range;
    if body.soi <= body.outer_radius() {
        Some("`soi` must clear the surface and the air".into())
    } else if nearest > farthest {
        Some("`farthest` must be no less than `nearest`".into())
    } else if nearest - body.soi <= parent.outer_radius() {
        Some(format!("at its nearest, the sphere of influence reaches {}", parent.title))
    } else {
        (farthest + body.soi >= parent.soi)
            .then(|| format!("the orbit leaves the sphere of influence of {}", parent.title))
    }
}

impl Entry {
    /// The body without its orbit.
    fn alone(&self, files: &dyn Files) -> Result<Body, Problem> {
        let Self { name, file, document } = self;
        let id = BodyId(*file.naif_id.get_ref());
        if (0..10).contains(&id.0) {
            let cause = "NAIF ids 0 to 9 are barycentres; an asteroid's is 2000000 plus its number";
            return Err(document.problem(&file.naif_id, cause));
        }
        let mu = 1e9 * file.gm_km3_s2.get_ref().0;
        if mu <= 0.0 {
            return Err(document.problem(&file.gm_km3_s2, "the GM must be above zero"));
        }
        let shape = Ellipsoid { radii: file.radii_km.get_ref().map(|radius| 1e3 * radius.0).into() };
        if shape.radii.min() <= 0.0 {
            return Err(document.problem(&file.radii_km, "every radius must be above zero"));
        }
        let spin = match (&file.spin, id) {
            (Some(model), _) => Spin::Iau(model.clone()),
            (None, BodyId::EARTH) => Spin::Earth,
            (None, _) => return Err(Problem::in_file(&document.file, "the table [spin] is missing")),
        };
        let read_air =
            |air: &Spanned<AirFile>| Atmosphere::new(air.get_ref()).map_err(|cause| document.problem(air, cause));
        let open_field =
            |gravity: &GravityFile| Some(GravityField::open(files, gravity.field.as_ref()?, mu, gravity.radius.0));
        Ok(Body {
            id,
            name: name.clone(),
            title: file.title.clone(),
            parent: None,
            mu,
            shape,
            solid: file.solid,
            soi: f64::INFINITY,
            orbit_range: (0.0, 0.0),
            elements: None,
            barycentre: None,
            spin,
            oblateness: file.gravity.as_ref().map(|gravity| Oblateness { j2: gravity.j2.0, radius: gravity.radius.0 }),
            field: file.gravity.as_ref().and_then(open_field).transpose()?.map(Arc::new),
            atmosphere: file.air.as_ref().map(read_air).transpose()?,
            terrain: Terrain::default(),
        })
    }

    fn put_in_orbit(
        &self,
        bodies: &mut [Body],
        index: usize,
        in_kernels: impl Fn(BodyId) -> bool,
    ) -> Result<(), Problem> {
        let (document, body) = (&self.document, &bodies[index]);
        let Some(table) = &self.file.orbit else {
            let missing = || Problem::in_file(&document.file, "the table [orbit] is missing");
            return (body.id == BodyId::SUN).then_some(()).ok_or_else(missing);
        };
        let (orbit, name) = (table.get_ref(), table.get_ref().parent.get_ref());
        let others = || bodies.iter().filter(|other| other.name != body.name);
        let parent = others().find(|other| other.name.eq_ignore_ascii_case(name));
        let parent =
            parent.ok_or_else(|| document.problem(&orbit.parent, unknown("body", name, others().map(|b| &b.name))))?;

        let resolve = |elements: &Spanned<ElementsFile>| {
            elements
                .get_ref()
                .resolve(body.mu + parent.mu, &parent.spin)
                .map_err(|cause| document.problem(elements, cause))
        };
        let elements = orbit.elements.as_ref().map(resolve).transpose()?;
        let barycentre = orbit
            .barycentre_naif_id
            .map(|id| Barycentre { id: BodyId(id), mu: orbit.barycentre_gm_km3_s2.map_or(body.mu, |gm| 1e9 * gm.0) });
        if elements.is_none() && !in_kernels(barycentre.map_or(body.id, |barycentre| barycentre.id)) {
            let cause =
                format!("no ephemeris has body {}; add [orbit.elements], or give an SPK file that has it", body.id);
            return Err(document.problem(table, cause));
        }
        let orbit_range = match (elements.as_ref().map(|elements| elements.range()), orbit.nearest.zip(orbit.farthest))
        {
            (None, None) => return Err(document.problem(table, "`nearest` and `farthest` are needed without elements")),
            (None, Some((nearest, farthest))) => (nearest.0, farthest.0),
            (Some((nearest, farthest)), _) => (
                (nearest * (1.0 - RANGE_MARGIN)).min(orbit.nearest.map_or(f64::INFINITY, |given| given.0)),
                (farthest * (1.0 + RANGE_MARGIN)).max(orbit.farthest.map_or(0.0, |given| given.0)),
            ),
        };
        let (parent, elements) = (Some(parent.id), elements.map(Arc::new));
        let body = &mut bodies[index];
        (body.parent, body.soi, body.orbit_range) = (parent, orbit.soi.0, orbit_range);
        (body.elements, body.barycentre) = (elements, barycentre);
        Ok(())
    }
}
