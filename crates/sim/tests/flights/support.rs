use std::path::Path;
use std::sync::{Arc, LazyLock};
use worldline_content::Content;
use worldline_craft::{Design, Operation};
use worldline_flight::{Rigid, Situation};
use worldline_input::Document;
use worldline_orbit::{BodyId, Instant, Rotation, State, Vector};
use worldline_planet::{Body, Ellipsoid, Place, System, Terrain};
use worldline_sim::scenario::Origin;
use worldline_sim::{Craft, Event, Order, Scenario, Simulation, Universe, What};

pub const EARTH_MU: f64 = 398_600.441_8e9;
pub const EARTH_RADIUS: f64 = 6_378_137.0;
pub const MOON_MU: f64 = 4_902.8e9;
pub const MOON_RADIUS: f64 = 1_737_400.0;

pub fn universe(change: impl FnMut(Body) -> Body) -> Arc<Universe> {
    let content = Content::for_user(Some(worldline_testing::content())).unwrap();
    Arc::new(Universe::new(System::load(&content).unwrap().map_bodies(change), content).unwrap())
}

pub static REAL: LazyLock<Arc<Universe>> = LazyLock::new(|| universe(|body| body));

/// Earth and the Moon as smooth spheres with textbook constants.
pub static SPHERES: LazyLock<Arc<Universe>> = LazyLock::new(|| {
    universe(|body| {
        let (mu, radius) = match body.id {
            BodyId::EARTH => (EARTH_MU, EARTH_RADIUS),
            BodyId::MOON => (MOON_MU, MOON_RADIUS),
            _ => return body,
        };
        Body { mu, shape: Ellipsoid::sphere(radius), terrain: Terrain::default(), ..body }
    })
});

/// `rest` is all of a scenario file but its start and duration.
pub fn scenario(universe: &Universe, rest: &str) -> Scenario {
    let text = format!("start = \"2027-03-01T12:00:00\"\nduration = \"1 h\"\n{rest}");
    Scenario::read(universe, &Document::new("test.toml", text), Path::new("")).unwrap()
}

pub fn begin(universe: &Arc<Universe>, rest: &str) -> Simulation {
    Simulation::new(universe.clone(), &scenario(universe, rest))
}

/// As [`begin`], with each craft's starting motion changed.
pub fn begin_with(universe: &Arc<Universe>, rest: &str, mut change: impl FnMut(&str, &mut Rigid)) -> Simulation {
    let mut scenario = scenario(universe, rest);
    for entry in &mut scenario.craft {
        if let Origin::Moving(_, rigid) = &mut entry.origin {
            change(&entry.name, rigid);
        }
    }
    Simulation::new(universe.clone(), &scenario)
}

pub fn moving(name: &str, design: &str, center: &str, km: [f64; 6], plan: &str) -> String {
    let (position, velocity) = km.split_at(3);
    let state = format!("{{ center = \"{center}\", position_km = {position:?}, velocity_km_s = {velocity:?} }}");
    format!("[[craft]]\nname = \"{name}\"\ndesign = \"{design}\"\nstate = {state}\nplan = [{plan}]\n")
}

pub fn on_pad(name: &str, design: &str, site: &str, plan: &str) -> String {
    format!("[[craft]]\nname = \"{name}\"\ndesign = \"{design}\"\nsite = \"{site}\"\nplan = [{plan}]\n")
}

pub fn ascend(altitude_km: f64, inclination_deg: f64) -> String {
    format!("{{ do = \"ascend\", altitude = \"{altitude_km} km\", inclination = \"{inclination_deg} deg\" }}")
}

/// In the equator's plane, about the spherical Earth.
pub fn circular(radius_km: f64) -> [f64; 6] {
    [radius_km, 0.0, 0.0, 0.0, (EARTH_MU / 1e9 / radius_km).sqrt(), 0.0]
}

/// So far from the Sun that nothing bends a path.
pub fn in_empty_space(offset_m: [f64; 3], velocity_m_s: [f64; 3]) -> [f64; 6] {
    let state = State::<worldline_orbit::Inertial> { position: offset_m.into(), velocity: velocity_m_s.into() };
    (State::from_km([0.0, 0.0, 2e9, 0.0, 0.0, 0.0]) + state).to_km()
}

/// Lets a craft go upright, at rest over the ground, with its centre of mass `height` above it.
pub fn drop(
    universe: &Arc<Universe>,
    design: &str,
    body: BodyId,
    at: [f64; 2],
    height: f64,
    change: impl Fn(&mut Rigid),
) -> Simulation {
    Simulation::new(universe.clone(), &dropping(universe, design, body, at, height, change))
}

pub fn typed_design(text: &str) -> Design {
    Design::read(&Document::new("typed.toml", text), &REAL.catalogue).unwrap()
}

/// The scenario that [`drop`] flies.
pub fn dropping(
    universe: &Universe,
    design: &str,
    body: BodyId,
    [latitude, longitude]: [f64; 2],
    height: f64,
    change: impl Fn(&mut Rigid),
) -> Scenario {
    let mut scenario = scenario(universe, &on_pad("A", design, "kourou", ""));
    let (planet, place) = (
        universe.system.body(body),
        Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), altitude: 0.0 },
    );
    let (orientation, altitude) = (planet.spin.at(scenario.start), planet.terrain.at(place.up()).surface() + height);
    let state = orientation
        .to_inertial(State { position: planet.shape.position(Place { altitude, ..place }), velocity: Vector::ZERO });
    let mut rigid = Rigid {
        state,
        attitude: orientation.inertial_from_fixed * Rotation::from_x_and_z(place.up(), place.east()),
        spin: Vector::ZERO,
    };
    change(&mut rigid);
    scenario.craft[0].origin = Origin::Moving(body, rigid);
    scenario
}

/// Where craft A is, in the axes of its body.
pub fn place(simulation: &Simulation) -> Vector<worldline_orbit::Fixed> {
    let situation = simulation.snapshot(simulation.named("A")).situation;
    situation.local.orientation().to_fixed(situation.rigid.state).position
}

/// Of craft A's motion over the ground and its height, in J/kg.
pub fn energy_per_kg(simulation: &Simulation) -> f64 {
    simulation.energy_of(simulation.named("A")) / simulation.named("A").vehicle.mass().mass
}

pub fn switch(parts: &str, on: bool) -> Order {
    Order::Operate(Operation::switch(parts, on))
}

#[track_caller]
pub fn assert_same(found: &Simulation, expected: &Simulation) {
    assert_eq!(found.events(), expected.events());
    assert_eq!(found.hash(), expected.hash());
}

/// Saved and loaded.
pub fn resumed(simulation: &Simulation) -> Simulation {
    Simulation::from_bytes(simulation.universe().clone(), &simulation.to_bytes()).unwrap().simulation
}

/// Shorthand for driving and reading a simulation.
pub trait Flown {
    fn at(&self, seconds: f64) -> Instant;
    fn run_to(&mut self, seconds: f64) -> &mut Self;
    /// Until that craft's plan is over, or for twenty years.
    fn finish(&mut self, name: &str) -> &mut Self;
    fn conic(&self, name: &str) -> worldline_orbit::Conic;
    fn named(&self, name: &str) -> &Craft;
    fn rigid(&self, name: &str) -> Rigid;
    fn situation(&self, name: &str) -> Situation<'_>;
    fn tell(&mut self, name: &str, order: Order);
    /// Events of the kind that the report gives, with their times from the start.
    fn all(&self, kind: &str) -> Vec<(f64, Event)>;
    fn times(&self, kind: &str) -> Vec<f64>;
    fn delta_vs(&self) -> Vec<f64>;
    fn failure(&self) -> Option<String>;
    /// Over the ground, from a latitude and a longitude in degrees.
    fn distance(&self, name: &str, place: [f64; 2]) -> f64;
    /// At rest and whole, with its plan done, and within that many metres of the place if there is one.
    fn assert_landed(&self, name: &str, near: Option<([f64; 2], f64)>);
    /// Of its motion over the ground and its height.
    fn energy_of(&self, craft: &Craft) -> f64;
}

impl Flown for Simulation {
    fn at(&self, seconds: f64) -> Instant {
        self.start().plus_seconds(seconds)
    }

    fn run_to(&mut self, seconds: f64) -> &mut Self {
        self.advance(self.at(seconds));
        self
    }

    fn finish(&mut self, name: &str) -> &mut Self {
        let goes_on = |simulation: &Self| !simulation.named(name).pilot.remaining().is_empty();
        if goes_on(self) {
            self.advance_while(self.at(6.3e8), |simulation, _| goes_on(simulation));
        }
        self
    }

    fn conic(&self, name: &str) -> worldline_orbit::Conic {
        self.snapshot(self.named(name)).situation.conic()
    }

    fn named(&self, name: &str) -> &Craft {
        self.fleet().find(|craft| craft.name == name).unwrap_or_else(|| panic!("no craft {name}"))
    }

    fn rigid(&self, name: &str) -> Rigid {
        self.situation(name).rigid
    }

    fn situation(&self, name: &str) -> Situation<'_> {
        self.snapshot(self.named(name)).situation
    }

    fn tell(&mut self, name: &str, order: Order) {
        self.order(self.named(name).id, order).unwrap();
    }

    fn all(&self, kind: &str) -> Vec<(f64, Event)> {
        let of_kind = self
            .events_by_time()
            .into_iter()
            .filter(|event| serde_json::to_value(&event.what).unwrap()["kind"] == kind);
        of_kind.map(|event| (event.time.seconds_since(self.start()), event.clone())).collect()
    }

    fn times(&self, kind: &str) -> Vec<f64> {
        self.all(kind).into_iter().map(|(time, _)| time).collect()
    }

    fn delta_vs(&self) -> Vec<f64> {
        let delta_v =
            |event: &Event| if let What::BurnEnd { delta_v_m_s } = event.what { Some(delta_v_m_s) } else { None };
        self.events().iter().filter_map(delta_v).collect()
    }

    fn energy_of(&self, craft: &Craft) -> f64 {
        let worldline_sim::Snapshot { situation, mass } = self.snapshot(craft);
        let turning = situation.rigid.spin.dot(mass.angular_momentum(situation.rigid.spin));
        0.5 * (mass.mass * situation.surface_velocity().norm_squared() + turning)
            - mass.mass * situation.body.mu / situation.rigid.state.position.norm()
    }

    fn distance(&self, name: &str, [latitude, longitude]: [f64; 2]) -> f64 {
        let (situation, here) = (self.situation(name), self.situation(name).place());
        let there = Place { latitude: latitude.to_radians(), longitude: longitude.to_radians(), ..here };
        (situation.body.shape.position(there) - situation.body.shape.position(here)).norm()
    }

    fn assert_landed(&self, name: &str, near: Option<([f64; 2], f64)>) {
        let (craft, log) =
            (self.named(name), self.events().iter().map(|event| self.describe(event)).collect::<Vec<_>>());
        let log = log[log.len().saturating_sub(12)..].join("\n");
        let lost = self.all("part_lost").iter().any(|(_, event)| event.craft == craft.id);
        let whole = craft.status() == worldline_sim::Status::Resting && !lost;
        assert!(whole && self.failure().is_none() && craft.pilot.remaining().is_empty(), "{log}");
        if let Some((place, within)) = near {
            assert!(self.distance(name, place) < within, "{} m off\n{log}", self.distance(name, place));
        }
    }

    fn failure(&self) -> Option<String> {
        self.events()
            .iter()
            .find_map(|event| if let What::PlanFailed { reason } = &event.what { Some(reason.clone()) } else { None })
    }
}
