//! Light in a body's air, as tables over altitude and the Sun's height that the shaders read.
//!
//! Light scattered more than once is taken to be the same in all directions (Hillaire, "A Scalable
//! and Production Ready Sky and Atmosphere Rendering Technique", 2020). Its table is iterated until
//! it settles, so that it holds for thick air too. The planet is a sphere here; the shaders stretch
//! space until it is one. All light is per unit of sunlight, times π if it is a radiance.

use super::look::Sky;
use bevy::math::{Vec2, Vec3};
use bevy::render::render_resource::ShaderType;
use std::f32::consts::PI;

/// Coefficients per metre at the datum. Mirrors `Optics` in `bindings.wgsl`.
#[derive(Debug, Clone, Default, ShaderType)]
pub struct Optics {
    pub gas_scattering: Vec3,
    pub gas_height: f32,
    pub gas_extinction: Vec3,
    pub haze_height: f32,
    pub haze_scattering: Vec3,
    pub ozone_altitude: f32,
    pub haze_extinction: Vec3,
    pub radius: f32,
    pub asymmetry: Vec3,
    /// The altitude above which the air is not drawn; zero where there is none.
    pub top: f32,
    pub ozone: Vec3,
    pub airglow: Vec3,
}

pub struct Table {
    pub width: usize,
    pub values: Vec<Vec3>,
}

pub struct AirLight {
    /// The share of sunlight that comes straight through.
    pub direct: Table,
    /// The mean radiance from all directions, but for the Sun's.
    pub diffuse: Table,
    /// The irradiance of level ground by the sky alone.
    pub skylight: Table,
}

impl Optics {
    pub fn new(sky: Option<&Sky>, radius: f32) -> Self {
        let Some(sky) = sky else { return Self { radius, ..Self::default() } };
        let (gas, haze) = (&sky.gas, sky.haze.clone().unwrap_or_default());
        Self {
            gas_scattering: gas.scattering_per_km.0 / 1e3,
            gas_height: gas.scale_height.0,
            gas_extinction: (gas.scattering_per_km.0 + gas.absorption_per_km.0) / 1e3,
            haze_height: haze.scale_height.0,
            haze_scattering: haze.scattering_per_km.0 / 1e3,
            ozone_altitude: sky.ozone.as_ref().map_or(1.0, |ozone| ozone.altitude.0),
            haze_extinction: (haze.scattering_per_km.0 + haze.absorption_per_km.0) / 1e3,
            radius,
            asymmetry: haze.asymmetry.0.min(Vec3::splat(0.95)),
            top: 11.5 * gas.scale_height.0.max(haze.scale_height.0),
            airglow: sky.airglow.0,
            ozone: sky.ozone.as_ref().map_or(Vec3::ZERO, |ozone| ozone.absorption_per_km.0 / 1e3),
        }
    }

    /// Scattering and extinction. Diffuse light hardly notices being scattered forward, so
    /// `forward` says how much of that part to leave out.
    fn at(&self, altitude: f32, forward: f32) -> (Vec3, Vec3) {
        let altitude = altitude.max(0.0);
        let (gas, haze) = ((-altitude / self.gas_height).exp(), (-altitude / self.haze_height).exp());
        let ozone = (1.0 - (altitude / self.ozone_altitude - 1.0).abs() / 0.6).max(0.0);
        let unseen = self.haze_scattering * self.asymmetry * (forward * haze);
        let scattering = self.gas_scattering * gas + self.haze_scattering * haze;
        (scattering - unseen, self.gas_extinction * gas + self.haze_extinction * haze + self.ozone * ozone - unseen)
    }

    /// The middles and lengths of steps along a ray that rises by `mu`, shortest where it is lowest,
    /// and whether it ends on the ground.
    fn steps(&self, altitude: f32, mu: f32, count: usize) -> (impl Iterator<Item = (f32, f32)> + use<>, bool) {
        let r = self.radius + altitude;
        let half_chord_squared = |up_to: f32| (r * mu).powi(2) + (up_to - altitude) * (r + self.radius + up_to);
        let (lowest, to_top) = (-r * mu, half_chord_squared(self.top).max(0.0).sqrt());
        let grounded = mu < 0.0 && half_chord_squared(0.0) > 0.0;
        let start = (lowest - to_top).max(0.0);
        let end = if grounded { lowest - half_chord_squared(0.0).sqrt() } else { lowest + to_top }.max(start);
        let lowest = lowest.clamp(start, end);
        let (first, last) = (-(lowest - start).sqrt(), (end - lowest).sqrt());
        let distance = move |step: f32| {
            let root = first + (last - first) * step / count as f32;
            lowest + root * root.abs()
        };
        let step = move |step: f32| (distance(step + 0.5), distance(step + 1.0) - distance(step));
        ((0..count).map(move |index| step(index as f32)), grounded)
    }

    fn altitude_along(&self, altitude: f32, mu: f32, distance: f32) -> f32 {
        let r = self.radius + altitude;
        (r * r + distance * (distance + 2.0 * r * mu)).sqrt() - self.radius
    }

    /// The share of light that passes between space and a point, along a ray that rises by `mu`.
    /// One that would meet the ground is taken to graze it.
    pub fn transmittance(&self, altitude: f32, mu: f32, forward: f32) -> Vec3 {
        if self.top == 0.0 {
            return Vec3::ONE;
        }
        let mu = mu.max(-0.9999 * self.dip(altitude));
        let depth = |(distance, length)| self.at(self.altitude_along(altitude, mu, distance), forward).1 * length;
        (-self.steps(altitude, mu, 24).0.map(depth).sum::<Vec3>()).exp()
    }

    /// The sine of the angle by which the horizon lies below level.
    fn dip(&self, altitude: f32) -> f32 {
        (altitude * (2.0 * self.radius + altitude)).sqrt() / (self.radius + altitude)
    }

    /// Columns crowd about sunset and rows about the ground. Mirrored by `table_place` in `air.wgsl`.
    fn table_place(&self, altitude: f32, mu: f32) -> Vec2 {
        let altitude = altitude.clamp(0.0, self.top);
        let above = (mu + self.dip(altitude)).clamp(-1.0, 1.0);
        Vec2::new(0.5 + 0.5 * above.abs().sqrt().copysign(above), (altitude / self.top).sqrt())
    }

    fn tabulate<T>(&self, width: usize, height: usize, value: impl Fn(f32, f32) -> T) -> Vec<T> {
        let cell = |index: usize| {
            let altitude = self.top * ((index / width) as f32 / (height - 1) as f32).powi(2);
            let root = 2.0 * (index % width) as f32 / (width - 1) as f32 - 1.0;
            value(altitude, (root * root.abs() - self.dip(altitude)).max(-1.0))
        };
        (0..width * height).map(cell).collect()
    }

    pub fn read(&self, table: &Table, altitude: f32, mu: f32) -> Vec3 {
        if self.top == 0.0 { table.values[0] } else { table.at(self.table_place(altitude, mu)) }
    }
}

impl Table {
    fn at(&self, place: Vec2) -> Vec3 {
        let last = Vec2::new(self.width as f32, (self.values.len() / self.width) as f32) - 1.0;
        let corner = (place * last).floor().min(last - 1.0);
        let (share, index) = (place * last - corner, corner.y as usize * self.width + corner.x as usize);
        let row = |index: usize| self.values[index].lerp(self.values[index + 1], share.x);
        row(index).lerp(row(index + self.width), share.y)
    }
}

/// Light that reaches a cell of the table from one place: its weights in the mean radiance and in
/// the skylight, to be multiplied by the radiance that the place scatters.
struct Source {
    place: Vec2,
    mean: Vec3,
    skylight: Vec3,
    /// For the ground, the Sun's height there.
    ground: Option<f32>,
}

impl AirLight {
    pub fn new(optics: &Optics, ground: Vec3) -> Self {
        const WIDTH: usize = 29;
        const HEIGHT: usize = 14;
        if optics.top == 0.0 {
            let [direct, diffuse, skylight] =
                [1.0, 0.0, 0.0].map(|all| Table { width: 1, values: vec![Vec3::splat(all)] });
            return Self { direct, diffuse, skylight };
        }
        let sunlight = |forward: f32| {
            let value = |altitude, mu: f32| {
                let risen = (0.5 + (mu + optics.dip(altitude)) / 0.012).clamp(0.0, 1.0);
                optics.transmittance(altitude, mu, forward) * risen
            };
            Table { width: 96, values: optics.tabulate(96, 40, value) }
        };
        // `beam` is the direct light together with the glow around the Sun.
        let (direct, beam) = (sunlight(0.0), sunlight(1.0));
        let sources = optics.tabulate(WIDTH, HEIGHT, |altitude, mu| sources(optics, altitude, mu));
        let [mut diffuse, mut skylight] =
            [(); 2].map(|()| Table { width: WIDTH, values: vec![Vec3::ZERO; WIDTH * HEIGHT] });
        for _ in 0..400 {
            let mut change = 0.0f32;
            for (cell, sources) in sources.iter().enumerate().rev() {
                let (mut mean, mut sky) = (Vec3::ZERO, Vec3::ZERO);
                for source in sources {
                    let radiance = match source.ground {
                        Some(mu) => ground * (beam.at(source.place) * mu.max(0.0) + skylight.at(source.place)),
                        None => beam.at(source.place) / 4.0 + diffuse.at(source.place),
                    };
                    (mean, sky) = (mean + source.mean * radiance, sky + source.skylight * radiance);
                }
                change = change.max(((mean - diffuse.values[cell]) / (mean + 0.02)).max_element());
                (diffuse.values[cell], skylight.values[cell]) = (mean, sky);
            }
            if change < 4e-4 {
                break;
            }
        }
        let glow =
            |altitude, mu: f32| (optics.read(&beam, altitude, mu) - optics.read(&direct, altitude, mu)) * mu.max(0.0);
        skylight.values.iter_mut().zip(optics.tabulate(WIDTH, HEIGHT, glow)).for_each(|(sky, glow)| *sky += glow);
        Self { direct, diffuse, skylight }
    }
}

fn sources(optics: &Optics, altitude: f32, sun_mu: f32) -> Vec<Source> {
    const RINGS: usize = 8;
    const TURNS: usize = 3;
    let sun = Vec3::new((1.0 - sun_mu * sun_mu).max(0.0).sqrt(), 0.0, sun_mu);
    let mut sources = Vec::new();
    for (ring, turn) in (0..RINGS).flat_map(|ring| (0..TURNS).map(move |turn| (ring as f32, turn as f32))) {
        let (mu, (sin, cos)) = (2.0 * (ring + 0.5) / RINGS as f32 - 1.0, (PI * (turn + 0.5) / TURNS as f32).sin_cos());
        let ray = (Vec2::new(cos, sin) * (1.0 - mu * mu).sqrt()).extend(mu);
        let mut add = |distance: f32, share: Vec3, is_ground: bool| {
            let point = Vec3::Z * (optics.radius + altitude) + ray * distance;
            let (sun_mu, mean) = (point.normalize().dot(sun), share / (RINGS * TURNS) as f32);
            let place = optics.table_place(point.length() - optics.radius, sun_mu);
            sources.push(Source {
                place,
                mean,
                skylight: mean * 4.0 * mu.max(0.0),
                ground: is_ground.then_some(sun_mu),
            });
        };
        let (steps, grounded) = optics.steps(altitude, mu, 8);
        let (mut through, mut end) = (Vec3::ONE, 0.0);
        for (distance, length) in steps {
            let (scattering, extinction) = optics.at(optics.altitude_along(altitude, mu, distance), 1.0);
            let beyond = through * (-extinction * length).exp();
            add(distance, (through - beyond) * scattering / (extinction + 1e-20), false);
            (through, end) = (beyond, end + length);
        }
        if grounded {
            add(end, through, true);
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::super::look::{Particles, Rgb, Size};
    use super::*;

    /// Air that scatters but does not absorb, on a planet so big that it is nearly flat.
    fn clean(depths: Vec3) -> Optics {
        let gas = Particles { scattering_per_km: Rgb(depths / 8.0), scale_height: Size(8e3), ..Default::default() };
        Optics::new(Some(&Sky { gas, ..Default::default() }), 6371e3)
    }

    #[test]
    fn sunlight_crosses_one_air_mass_overhead_and_chapmans_at_the_horizon() {
        let air_mass = |mu| -clean(Vec3::splat(0.1)).transmittance(0.0, mu, 0.0).x.ln() / 0.1;
        assert!((air_mass(1.0) - 1.0).abs() < 0.01, "{}", air_mass(1.0));
        // √(πR / 2H)
        assert!((air_mass(0.0) - 35.4).abs() < 0.3, "{}", air_mass(0.0));
    }

    #[test]
    fn air_as_thick_as_venuss_lets_through_about_what_diffusion_would() {
        let (optics, depths) = (clean(Vec3::new(10.0, 16.0, 30.0)), Vec3::new(10.0, 16.0, 30.0));
        let skylight = optics.read(&AirLight::new(&optics, Vec3::ZERO).skylight, 0.0, 1.0);
        // Eddington's approximation, under an overhead Sun. A factor of two is one stop of exposure.
        let share = skylight / (5.0 / (4.0 + 3.0 * depths));
        assert!(share.min_element() > 0.5 && share.max_element() < 2.0, "{share}");
    }

    #[test]
    fn thin_air_sends_down_half_of_the_light_that_it_scatters() {
        let (optics, depths) = (clean(Vec3::new(0.05, 0.1, 0.2)), Vec3::new(0.05, 0.1, 0.2));
        let skylight = optics.read(&AirLight::new(&optics, Vec3::ZERO).skylight, 0.0, 1.0);
        let share = skylight / (1.0 - (-depths).exp());
        assert!((share - 0.5).abs().max_element() < 0.05, "{share}");
    }
}
