//! Precise gravity: every force on a coasting point, about any body.
//!
//! ```
//! use worldline_orbit::integrator::Step;
//! use worldline_orbit::{BodyId, Instant, State};
//! use worldline_planet::{ForceModel, System};
//!
//! let system = System::load(&worldline_content::Content::built_in()).unwrap();
//! let model = ForceModel::for_flight(&system);
//! let forces = model.about(BodyId::EARTH, 0.01);
//! let start = State::from_km([6778.0, 0.0, 0.0, 0.0, 4.8, 6.0]);
//! let first = Step::first(&forces, Instant::J2000, start).unwrap();
//! let second = first.next(&forces).unwrap();
//! assert_eq!(second.at(first.end), first.at(first.end));
//! ```

use crate::{Body, Oblateness, System};
use std::f64::consts::PI;
use worldline_input::quantity::AU;
use worldline_orbit::harmonics::{HIGHEST_DEGREE, Harmonics};
use worldline_orbit::integrator::{Core, Forces};
use worldline_orbit::rotation::Spin;
use worldline_orbit::{BodyId, Instant, Orientation, State, Vector};

const LIGHT_SPEED: f64 = 299_792_458.0;
/// The IAU's nominal 1361 W/m² at 1 au.
const SOLAR_PRESSURE: f64 = 1361.0 / LIGHT_SPEED;
const FLIGHT_DEGREE: usize = 20;
const ORIGIN: BodyId = BodyId::SOLAR_SYSTEM_BARYCENTRE;

/// Which bodies pull, besides the centre.
#[derive(Debug, Clone, PartialEq)]
pub enum ThirdBodies {
    /// The Sun, the planets and the Moon. The centre's own planet and moons pull one by one, and its
    /// parent with its J₂; any other planet's moons pull with it, from their barycentre.
    All,
    /// These point masses. An id with no known GM is ignored.
    Only(Vec<BodyId>),
}

/// The shape of the centre's own gravity.
#[derive(Debug, Clone)]
pub enum Field {
    /// The body's harmonics up to this degree and order, or its J₂ if it has none. Below 2, a point mass.
    Degree(usize),
    /// This J₂ about this pole, whatever the body's own are.
    Given(Oblateness, Spin),
}

/// Free to build: it only borrows the system.
#[derive(Clone)]
pub struct ForceModel<'a> {
    pub system: &'a System,
    pub third_bodies: ThirdBodies,
    pub field: Field,
    /// The reflectivity coefficient times the sunlit area, over the mass, in m²/kg.
    pub radiation_area_per_mass: f64,
    /// The Schwarzschild term of the centre.
    pub relativity: bool,
}

impl<'a> ForceModel<'a> {
    /// What `gravity = "precise"` flies in.
    pub fn for_flight(system: &'a System) -> Self {
        let (third_bodies, field) = (ThirdBodies::All, Field::Degree(FLIGHT_DEGREE));
        Self { system, third_bodies, field, radiation_area_per_mass: 0.0, relativity: false }
    }

    /// The centre as a point mass, and nothing else.
    pub fn two_body(system: &'a System) -> Self {
        Self { third_bodies: ThirdBodies::Only(Vec::new()), field: Field::Degree(0), ..Self::for_flight(system) }
    }

    /// Every harmonic that the bodies have, and relativity.
    pub fn fullest(system: &'a System) -> Self {
        Self { field: Field::Degree(HIGHEST_DEGREE), relativity: true, ..Self::for_flight(system) }
    }

    /// The whole acceleration in ICRF axes about `center`, its own pull included.
    ///
    /// `drag_area_per_mass` is the drag coefficient times the area, over the mass, in m²/kg. The drag
    /// acts at any height, so a caller that has its own aerodynamics in thick air passes zero there.
    pub fn acceleration(&self, center: BodyId, instant: Instant, state: State, drag_area_per_mass: f64) -> Vector {
        let forces = self.about(center, drag_area_per_mass);
        forces.acceleration(&forces.setting(instant), state)
    }

    /// The forces on one craft, for [`worldline_orbit::integrator::Step`]. `center` is a body or a
    /// barycentre; about that of the solar system, everything is a third body.
    pub fn about(&self, center: BodyId, drag_area_per_mass: f64) -> CentredForces<'_> {
        let body = self.system.get(center);
        let (oblateness, harmonics, spin) = match (&self.field, body) {
            (Field::Given(oblateness, spin), _) => (Some(*oblateness), None, Some(spin)),
            (&Field::Degree(degree), Some(body)) => {
                let oblateness = body.oblateness.filter(|_| degree >= 2);
                let field = oblateness.and(body.field.as_ref());
                (oblateness, field.map(|field| (field.harmonics(), degree)), Some(&body.spin))
            }
            (_, None) => (None, None, None),
        };
        let parent = body.and_then(|body| self.system.get(body.parent.filter(|parent| *parent != BodyId::SUN)?));
        CentredForces {
            model: self,
            center,
            body,
            mu: self.system.gravitational_parameter(center).unwrap_or(0.0),
            bulge: oblateness.map_or(0.0, Oblateness::bulge),
            harmonics,
            spin,
            parent: parent.filter(|_| self.third_bodies == ThirdBodies::All),
            attractors: self.attractors(center),
            drag_area_per_mass,
        }
    }

    /// The forces about `center` other than drag, each in a few words.
    pub fn describe(&self, center: BodyId) -> Vec<String> {
        let (forces, name) = (self.about(center, 0.0), self.system.name_of(center));
        let field = match forces.harmonics {
            Some((harmonics, most)) => format!("{name} to degree and order {}", most.min(harmonics.degree())),
            None if forces.bulge != 0.0 => format!("{name} with J2"),
            None => format!("{name} as a point mass"),
        };
        let names: Vec<String> = forces.attractors.iter().map(|body| self.system.name_of(body.id)).collect();
        let third_bodies = match self.third_bodies {
            ThirdBodies::All => "the Sun, all planets and their moons".into(),
            _ if names.is_empty() => "no third bodies".into(),
            _ => format!("third bodies: {}", names.join(", ")),
        };
        let radiation = match self.radiation_area_per_mass {
            0.0 => "no radiation pressure".into(),
            area => format!("radiation pressure with shadow: {area:.3e} m²/kg"),
        };
        vec![field, third_bodies, if self.relativity { "relativity" } else { "no relativity" }.into(), radiation]
    }

    fn attractors(&self, center: BodyId) -> Vec<Attractor> {
        let system = self.system;
        if let ThirdBodies::Only(ids) = &self.third_bodies {
            let listed = |&id: &BodyId| Some(Attractor { id, mu: system.gravitational_parameter(id)?, near: true });
            return ids.iter().filter(|id| **id != center).filter_map(listed).collect();
        }
        let planet_of = |mut body: &'a Body| {
            while let Some(parent) = body.parent.filter(|parent| *parent != BodyId::SUN) {
                body = system.body(parent);
            }
            body
        };
        let home = system.get(center).map(|body| planet_of(body).id);
        let attractor = |body: &'a Body| {
            let planet = planet_of(body);
            let near = Some(planet.id) == home;
            match planet.barycentre.filter(|_| !near) {
                Some(whole) => (body.id == planet.id).then_some(Attractor { id: whole.id, mu: whole.mu, near }),
                None => Some(Attractor { id: body.id, mu: body.mu, near }),
            }
        };
        system.bodies().iter().filter_map(attractor).filter(|attractor| attractor.id != center).collect()
    }
}

struct Attractor {
    id: BodyId,
    mu: f64,
    /// Whether it is placed straight from the centre. By way of the origin is quicker, but rounds more.
    near: bool,
}

/// A [`ForceModel`] for one craft about one centre.
pub struct CentredForces<'a> {
    model: &'a ForceModel<'a>,
    center: BodyId,
    body: Option<&'a Body>,
    mu: f64,
    bulge: f64,
    harmonics: Option<(&'a Harmonics, usize)>,
    spin: Option<&'a Spin>,
    /// The planet of which the centre is a moon.
    parent: Option<&'a Body>,
    attractors: Vec<Attractor>,
    drag_area_per_mass: f64,
}

/// Where everything is at one instant, seen from the centre.
pub struct Surroundings {
    masses: Vec<(Core, Vector)>,
    /// How the masses accelerate the centre itself.
    fall: Vector,
    orientation: Option<Orientation>,
    /// The Sun's position and the parent's, if sunlight pushes.
    sunlight: Option<(Vector, Option<Vector>)>,
}

impl Forces for CentredForces<'_> {
    type Setting = Surroundings;

    fn setting(&self, instant: Instant) -> Surroundings {
        let system = self.model.system;
        let from_center = |id: BodyId| system.position(id, self.center, instant);
        let any_far = self.attractors.iter().any(|attractor| !attractor.near);
        let origin = if any_far { from_center(ORIGIN) } else { Vector::ZERO };
        let mass = |&Attractor { id, mu, near }: &Attractor| {
            let oblate = self.parent.filter(|parent| parent.id == id).and_then(|parent| {
                Some(Core { mu, bulge: parent.oblateness?.bulge(), pole: parent.spin.at(instant).north_pole() })
            });
            let position = if near { from_center(id) } else { system.position(id, ORIGIN, instant) + origin };
            (oblate.unwrap_or(Core { mu, ..Core::default() }), position)
        };
        let masses: Vec<_> = self.attractors.iter().map(mass).collect();
        let sunlit = self.model.radiation_area_per_mass != 0.0;
        Surroundings {
            fall: if self.center == ORIGIN { Vector::ZERO } else { pull(&masses, Vector::ZERO) },
            masses,
            orientation: self.spin.map(|spin| spin.at(instant)),
            sunlight: sunlit.then(|| (from_center(BodyId::SUN), self.parent.map(|parent| from_center(parent.id)))),
        }
    }

    fn acceleration(&self, around: &Surroundings, state: State) -> Vector {
        let (mut core, mut rest) = (self.core(around), pull(&around.masses, state.position) - around.fall);
        if let Some(orientation) = &around.orientation {
            let fixed = orientation.to_fixed(state);
            let mut in_fixed_axes = Vector::ZERO;
            if let Some((harmonics, degree)) = self.harmonics {
                core.bulge = 0.0;
                in_fixed_axes += harmonics.acceleration(fixed.position, degree);
            }
            let breathes = |body: &&Body| state.position.norm() < body.thin_air_radius();
            if let Some(body) = self.body.filter(|_| self.drag_area_per_mass != 0.0).filter(breathes)
                && let Some(atmosphere) = &body.atmosphere
            {
                let density = atmosphere.at(body.shape.altitude_and_up(fixed.position).0).density;
                in_fixed_axes -= fixed.velocity * (0.5 * density * self.drag_area_per_mass * fixed.velocity.norm());
            }
            rest += orientation.inertial_from_fixed * in_fixed_axes;
        }
        if let Some((sun, parent)) = around.sunlight {
            rest += self.radiation(state.position, sun, parent);
        }
        if self.mu == 0.0 {
            return rest;
        }
        if self.model.relativity {
            rest += schwarzschild(self.mu, state);
        }
        core.acceleration(state.position) + rest
    }

    fn core(&self, around: &Surroundings) -> Core {
        let pole = around.orientation.as_ref().map_or(Vector::Z, Orientation::north_pole);
        Core { mu: self.mu, bulge: self.bulge, pole }
    }
}

impl CentredForces<'_> {
    /// On a sphere, in the shadows of the centre and of its planet.
    fn radiation(&self, position: Vector, sun: Vector, parent: Option<Vector>) -> Vector {
        let (to_sun, sun_radius) = (sun - position, self.model.system.body(BodyId::SUN).shape.equatorial_radius());
        let screens = self.body.filter(|body| body.id != BodyId::SUN).zip(Some(Vector::ZERO)).into_iter();
        let lit = screens.chain(self.parent.zip(parent)).map(|(body, at)| {
            let apparent = |radius: f64, toward: Vector| libm::asin((radius / toward.norm()).min(1.0));
            let screen = apparent(body.shape.equatorial_radius(), at - position);
            visible_share(apparent(sun_radius, to_sun), screen, to_sun.angle_to(at - position))
        });
        let pressure = lit.product::<f64>() * SOLAR_PRESSURE * AU * AU / to_sun.norm_squared();
        to_sun * (-pressure * self.model.radiation_area_per_mass / to_sun.norm())
    }
}

fn pull(masses: &[(Core, Vector)], position: Vector) -> Vector {
    masses.iter().map(|(mass, at)| mass.acceleration(position - *at)).sum()
}

/// The share of a disc of radius `a` that shows behind one of radius `b`, `c` away (Montenbruck and Gill, §3.4.2).
fn visible_share(a: f64, b: f64, c: f64) -> f64 {
    if c >= a + b {
        return 1.0;
    }
    if c <= (a - b).abs() {
        return (1.0 - b * b / (a * a)).max(0.0);
    }
    let x = (c * c + a * a - b * b) / (2.0 * c);
    let sector = |radius: f64, chord: f64| radius * radius * libm::acos((chord / radius).clamp(-1.0, 1.0));
    1.0 - (sector(a, x) + sector(b, c - x) - c * (a * a - x * x).max(0.0).sqrt()) / (PI * a * a)
}

/// IERS Conventions 2010, eq. 10.12, first line.
fn schwarzschild(mu: f64, State { position, velocity }: State) -> Vector {
    let radius = position.norm();
    (position * (4.0 * mu / radius - velocity.norm_squared()) + velocity * (4.0 * position.dot(velocity)))
        * (mu / (LIGHT_SPEED * LIGHT_SPEED * radius * radius * radius))
}
