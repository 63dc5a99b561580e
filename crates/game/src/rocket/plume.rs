//! The glowing gas round a craft: a jet from each nozzle, one plume where a cluster's jets merge, the puffs
//! of its thrusters and the plasma of an entry.

use super::Hull;
use super::flame::{Burners, Flame, Gas};
use super::parts::engines::{Nozzle, is_electric, nozzles};
use super::parts::{fittings, placement};
use super::pose::Bearing;
use crate::eye::wide;
use crate::session::Session;
use bevy::math::vec3;
use bevy::prelude::*;
use std::f32::consts::PI;
use worldline_craft::{Bank, Device, SEA_LEVEL_PRESSURE, Structure};

/// The light that a flame gives in air, in lumens for each newton of thrust.
const LUMENS_PER_NEWTON: f32 = 22.0;
/// The flicker repeats after this many seconds.
const FLICKER_CYCLE: f64 = 256.0;
/// Air begins to glow at the first of these heat fluxes, in W/m², and is as bright as it is drawn at the second.
const PLASMA_FLUX: [f64; 2] = [6e4, 2.5e6];
/// And only above this speed, in m/s.
const PLASMA_SPEED: f32 = 1800.0;

/// What the brightest wake sheds on the craft.
const WAKE_LUX: f32 = 1.6e4;

/// A child of a [`Hull`]. Nozzles are in the craft's axes.
#[derive(Component, Clone, Copy)]
pub enum Exhaust {
    /// `pivot` is where its engine swings.
    Jet {
        bank: usize,
        nozzle: Nozzle,
        pivot: Vec3,
    },
    Plume {
        bank: usize,
        nozzle: Nozzle,
    },
    Glow {
        bank: usize,
    },
    Puff {
        set: usize,
        nozzle: Nozzle,
    },
    Plasma,
    PlasmaGlow,
}

/// What a propellant's flame looks like in air.
struct Fuel {
    core: Vec3,
    fringe: Vec3,
    /// Soot, or a solid's droplets of alumina, are what make a flame thick and bright.
    soot: f32,
}

pub fn fit(hull: &mut EntityCommands, burners: &mut Burners, structure: &Structure) {
    let placed =
        |index: usize, nozzle: Nozzle| Nozzle { lip: placement(&structure.parts()[index]) * nozzle.lip, ..nozzle };
    for (bank, engines) in structure.banks().iter().enumerate() {
        let each =
            |&index: &usize| nozzles(&structure.parts()[index]).into_iter().map(move |own| (index, placed(index, own)));
        let (all, flame): (Vec<_>, _) = (engines.parts.iter().flat_map(each).collect(), burners.unlit());
        for &(index, nozzle) in &all {
            let pivot = placement(&structure.parts()[index]).translation;
            hull.with_child((Exhaust::Jet { bank, nozzle, pivot }, flame.clone()));
        }
        let (first, flame) = (all[0].1, burners.unlit());
        let middle = all.iter().map(|(_, nozzle)| nozzle.lip.translation).sum::<Vec3>() / all.len() as f32;
        let spread = all.iter().fold(0.0, |spread, (_, nozzle)| nozzle.lip.translation.distance(middle).max(spread));
        let parallel = all.iter().all(|(_, nozzle)| nozzle.lip.right().dot(*first.lip.right()) > 0.98);
        let merged = Nozzle { lip: first.lip.with_translation(middle), radius: first.radius + spread };
        let together = parallel && spread < 4.0 * first.radius;
        for nozzle in if together { vec![merged] } else { all.iter().map(|(_, nozzle)| *nozzle).collect() } {
            hull.with_child((Exhaust::Plume { bank, nozzle }, flame.clone()));
        }
        let glow = Transform::from_translation(middle - wide(engines.axis).as_vec3() * 1.6 * merged.radius);
        let lamp = PointLight { intensity: 0.0, range: 600.0, radius: merged.radius, ..default() };
        hull.with_child((Exhaust::Glow { bank }, lamp, glow, Visibility::Hidden));
    }
    let mut vapour = None;
    for (index, part) in structure.parts().iter().enumerate() {
        for own in fittings::jets(part).into_iter().filter(|_| matches!(part.device, Some(Device::Thruster(_)))) {
            let puff = Exhaust::Puff { set: structure.set_of(index), nozzle: placed(index, own) };
            hull.with_child((puff, vapour.get_or_insert_with(|| burners.unlit()).clone()));
        }
    }
    hull.with_child((Exhaust::Plasma, burners.unlit()));
    hull.with_child((
        Exhaust::PlasmaGlow,
        PointLight { color: Color::linear_rgb(1.0, 0.36, 0.3), ..default() },
        Visibility::Hidden,
    ));
}

impl Fuel {
    fn of(bank: &Bank) -> Self {
        let burns = |name: &str| bank.engine.propellants.iter().any(|portion| portion.resource == name);
        let (core, fringe, soot) = match () {
            () if bank.engine.solid => (vec3(24.0, 17.0, 9.0), vec3(4.0, 1.5, 0.35), 1.0),
            () if burns("kerosene") => (vec3(16.0, 8.5, 3.0), vec3(2.6, 0.52, 0.07), 1.0),
            () if burns("methane") => (vec3(7.0, 4.5, 6.0), vec3(0.9, 0.4, 1.3), 0.4),
            () if burns("hydrogen") => (vec3(3.0, 4.0, 7.0), vec3(0.5, 0.6, 1.3), 0.12),
            () => (vec3(6.0, 3.8, 3.0), vec3(1.3, 0.6, 0.5), 0.25),
        };
        Self { core, fringe, soot }
    }
}

/// From 0 at sea level to 1 in vacuum.
fn thinness(bearing: &Bearing) -> f32 {
    1.0 - ((bearing.situation.air.pressure / SEA_LEVEL_PRESSURE) as f32).min(1.0).powf(0.25)
}

/// A flame `length` and `flare` times as long and as wide as its nozzle's radius.
fn from_nozzle(nozzle: Nozzle, length: f32, flare: f32, gas: Gas) -> (Transform, Gas) {
    (nozzle.lip.with_scale(vec3(length, flare, flare) * nozzle.radius), Gas { nozzle: 1.0 / flare, ..gas })
}

fn flame(bearing: &Bearing, bank: usize, nozzle: Nozzle, pivot: Option<Vec3>) -> Option<(Transform, Gas)> {
    let structure = bearing.craft.vehicle.structure();
    let bank = &structure.banks()[bank];
    let setting = Some(bearing.setting(bank)).filter(|setting| *setting > 0.0)?;
    let (thin, Fuel { core, fringe, soot }) = (thinness(bearing), Fuel::of(bank));
    let (about, lip) = (pivot.unwrap_or(nozzle.lip.translation), nozzle.lip);
    let mut nozzle = nozzle;
    nozzle.lip.rotate_around(about, bearing.swivel(bank, if pivot.is_some() { lip.translation } else { Vec3::ZERO }));
    if is_electric(&structure.parts()[bank.parts[0]]) {
        let ions = Gas {
            core: vec3(1.2, 3.5, 9.0),
            fringe: vec3(0.1, 0.4, 2.0),
            depth: 0.35 * setting,
            thin: 1.0,
            ..default()
        };
        return pivot.map(|_| from_nozzle(Nozzle { radius: 0.85 * nozzle.radius, ..nozzle }, 22.0, 4.0, ions));
    }
    // With no air to burn on in, the fringe cools to a blue-grey haze.
    let fringe = fringe.lerp(vec3(0.6, 0.55, 0.85), thin.powi(if bank.engine.solid { 400 } else { 40 }));
    let gas = Gas { core, fringe, soot: 0.9 * soot * (1.0 - thin.powi(3)), thin: thin.powi(3), ..default() };
    let stretch = (0.4 + 0.6 * setting) * if bank.engine.solid { 1.7 } else { 1.0 };
    // A clean flame in vacuum is all but invisible, and is drawn brighter so that a player can see it burn.
    let thickness = soot.max(0.45 * thin) * setting;
    Some(if pivot.is_some() {
        let diamonds = (1.0 - soot) * (1.0 - 2.5 * thin).max(0.0);
        let gas = Gas { depth: 4.0f32.lerp(0.4, thin.powi(3)) * thickness, ragged: 0.3, diamonds, ..gas };
        from_nozzle(nozzle, (17.0 - 8.0 * thin) * stretch, 1.2 + 2.6 * thin * thin, gas)
    } else {
        let gas = Gas {
            depth: 4.5f32.lerp(0.5, thin.powi(2)) * thickness * soot.sqrt(),
            ragged: 1.0 - 0.25 * thin,
            lead: 1.8 * (1.0 - thin * thin),
            ..gas
        };
        from_nozzle(
            nozzle,
            (29.0 + 12.0 * thin) * stretch,
            if bank.engine.solid { 4.6 } else { 3.3 } + 19.0 * thin.powi(3),
            gas,
        )
    })
}

/// A jet fires if its push helps with what the thrusters are asked for.
fn puff(bearing: &Bearing, set: usize, nozzle: Nozzle) -> Option<(Transform, Gas)> {
    bearing.craft.vehicle.live_jets().find(|jets| jets.set == set)?;
    let push = *nozzle.lip.right();
    let turn = (nozzle.lip.translation - bearing.centre).cross(push).normalize_or_zero();
    let share = wide(bearing.craft.controls.translate).as_vec3().dot(push) + bearing.jets.dot(turn);
    let gas = Gas {
        core: vec3(3.0, 2.7, 2.5),
        fringe: vec3(0.9, 0.95, 1.1),
        depth: 1.6,
        ragged: 0.5,
        thin: 1.0,
        soot: 0.3,
        ..default()
    };
    let (place, gas) = from_nozzle(nozzle, 42.0, 9.0, gas);
    (share > 0.05).then(|| (place.with_scale(place.scale * share.min(1.0).sqrt()), gas))
}

fn plasma(bearing: &Bearing) -> Option<(Transform, Gas)> {
    let (vehicle, situation) = (&bearing.craft.vehicle, &bearing.situation);
    let fast = Some((bearing.velocity.length() / PLASMA_SPEED - 1.0).min(1.0))
        .filter(|fast| *fast > 0.0 && situation.in_air())?;
    let [least, most] = PLASMA_FLUX;
    let glow =
        ((vehicle.heat_flux(&situation.wind(vehicle)) / least).ln() / (most / least).ln()).min(1.0) as f32 * fast;
    let ahead = Some(bearing.velocity.normalize()).filter(|_| glow > 0.0)?;
    let corners = vehicle.structure().corners().iter().flatten().map(|corner| wide(*corner).as_vec3() - bearing.centre);
    let (front, radius) = corners.fold((0.0f32, 0.05f32), |(front, radius), corner| {
        (front.max(corner.dot(ahead)), radius.max(corner.reject_from_normalized(ahead).length()))
    });
    let start = bearing.centre + ahead * (front + 0.22 * radius);
    let nozzle = Nozzle { lip: super::model::aimed(start, start + ahead), radius: 1.3 * radius };
    let gas = Gas {
        core: vec3(13.0, 7.0, 4.5),
        fringe: vec3(2.2, 0.55, 1.3),
        depth: 0.8 * glow * glow,
        soot: 0.35,
        ..default()
    };
    let (place, gas) = from_nozzle(nozzle, 9.0 + 9.0 * glow, 2.6, gas);
    Some((place, Gas { body: radius / place.scale.y, ..gas }))
}

fn shine(bearing: &Bearing, bank: usize, lamp: &mut PointLight) -> bool {
    let bank = &bearing.craft.vehicle.structure().banks()[bank];
    let Fuel { core, fringe, soot } = Fuel::of(bank);
    let thrust = bank.thrust(bearing.craft.controls.throttle, bearing.situation.air.pressure) as f32;
    lamp.color = LinearRgba::from_vec3((core + 3.0 * fringe) / (core + 3.0 * fringe).max_element()).into();
    lamp.intensity = LUMENS_PER_NEWTON * thrust * soot * (1.0 - 0.97 * thinness(bearing));
    bearing.setting(bank) > 0.0
}

type Looks<'a> = (&'a mut Transform, &'a mut Visibility, Option<&'a MeshMaterial3d<Flame>>, Option<&'a mut PointLight>);

pub fn burn(
    session: Res<Session>,
    hulls: Query<(&Hull, &Children)>,
    mut exhausts: Query<(&Exhaust, Looks)>,
    mut flames: ResMut<Assets<Flame>>,
) {
    let simulation = &session.simulation;
    let time = (simulation.now().seconds_since(simulation.start()) % FLICKER_CYCLE) as f32;
    for (hull, children) in &hulls {
        let Some(craft) = simulation.craft(hull.craft) else { continue };
        let (bearing, mut exhausts) = (Bearing::of(&session, craft), exhausts.iter_many_mut(children));
        while let Some((exhaust, (mut transform, mut visibility, material, lamp))) = exhausts.fetch_next() {
            let mut show = |found: Option<(Transform, Gas)>| {
                let Some((place, gas)) = found else { return false };
                *transform = place;
                if let Some(mut flame) = material.and_then(|material| flames.get_mut(&material.0)) {
                    flame.gas = Gas { time, ..gas };
                }
                true
            };
            let lit = match *exhaust {
                Exhaust::Jet { bank, nozzle, pivot } => show(flame(&bearing, bank, nozzle, Some(pivot))),
                Exhaust::Plume { bank, nozzle } => show(flame(&bearing, bank, nozzle, None)),
                Exhaust::Puff { set, nozzle } => show(puff(&bearing, set, nozzle)),
                Exhaust::Plasma => show(plasma(&bearing)),
                Exhaust::PlasmaGlow => plasma(&bearing).zip(lamp).is_some_and(|((wake, gas), mut lamp)| {
                    // It hangs in the wake, and lights the craft's back.
                    let behind = 5.0 * gas.body * wake.scale.y;
                    transform.translation = wake.translation - wake.right() * behind;
                    (lamp.intensity, lamp.range) = (WAKE_LUX * gas.depth * 4.0 * PI * behind * behind, 4.0 * behind);
                    true
                }),
                Exhaust::Glow { bank } => lamp.is_some_and(|mut lamp| shine(&bearing, bank, &mut lamp)),
            };
            visibility.set_if_neq(if lit { Visibility::Inherited } else { Visibility::Hidden });
        }
    }
}
