//! A part's meshes: the shape that gives it its mass and drag, with the detail that tells what it is.
//!
//! Everything is chosen from what a [`Part`] says that it does, never from its name, so a new part needs no code here.

mod cabins;
pub mod engines;
pub mod fittings;
mod gear;
mod hulls;
mod livery;
mod wings;

use super::joint::Joint;
use super::model::{Coat, Model, Surface};
use crate::eye::{wide, wide_turn};
use bevy::math::vec3;
use bevy::prelude::*;
use worldline_craft::shape::Shell;
use worldline_craft::{Device, Finish, Paint, Part, Shape};

pub const WHITE: Coat = Coat(Surface::Paint, vec3(0.74, 0.74, 0.73));
pub const BLACK: Coat = Coat(Surface::Paint, vec3(0.018, 0.019, 0.022));
pub const STEEL: Coat = Coat(Surface::Metal, vec3(0.5, 0.5, 0.52));
pub const GLASS: Coat = Coat(Surface::Glass, vec3(0.004, 0.007, 0.012));
const GOLD: Coat = Coat(Surface::Foil, vec3(0.7, 0.36, 0.085));
const BLANKET: Coat = Coat(Surface::Foil, vec3(0.035, 0.033, 0.034));
const SOOT: Coat = Coat(Surface::Matt, vec3(0.012, 0.012, 0.012));
const TILES: Coat = Coat(Surface::Tiles, vec3(0.028, 0.028, 0.031));

/// What a part's look takes from the craft round it.
#[derive(Debug, Default)]
pub struct Setting {
    /// The radius of its parent, and how far it is from its parent's axis.
    host_radius: f32,
    off_axis: f32,
    /// The craft's right and down, in the part's own axes.
    right: Vec3,
    down: Vec3,
    /// Whether the craft has wings, and so a belly to glide on.
    winged: bool,
    /// Whether it is the first of its copies on a craft with seats.
    boarded: bool,
}

/// One mesh for each piece that moves by itself.
#[derive(Default)]
pub struct Kit {
    body: Model,
    movers: Vec<(Joint, Model)>,
}

/// A turned part's outline and colour.
struct Form<'a> {
    part: &'a Part,
    setting: &'a Setting,
    outline: Vec<Vec2>,
    top: Vec2,
    bottom: Vec2,
    length: f32,
    coat: Coat,
}

impl Setting {
    /// Of each part.
    pub fn all(parts: &[Part]) -> impl Iterator<Item = Self> {
        let winged = parts.iter().any(|part| matches!(part.device, Some(Device::Wing(wing)) if wing.control == 0.0));
        let seated = parts.iter().any(|part| part.seats > 0);
        // Rounded, so that symmetric copies share their meshes.
        let rounded = |value: f32| (value * 1e3).round() / 1e3 + 0.0;
        parts.iter().map(move |part| {
            let host = parts.binary_search_by_key(&part.parent, |other| Some(other.number)).ok().map(|at| &parts[at]);
            let off_axis = |host: &Part| (part.position - host.position).across(host.axis()).norm() as f32;
            let matters = winged || part.gear().is_some_and(|gear| gear.wheel.is_some());
            let own = |way: Vec3| if matters { (turn_of(part).inverse() * way).map(rounded) } else { way };
            Self {
                host_radius: host.map_or(0.0, |host| host.shape.radius() as f32),
                off_axis: rounded(host.map_or(0.0, off_axis)),
                right: own(Vec3::Y),
                down: own(Vec3::Z),
                winged,
                boarded: seated && part.gear().is_some() && part.number == part.entry,
            }
        })
    }
}

fn turn_of(part: &Part) -> Quat {
    wide_turn(part.turn).as_quat()
}

/// The craft's axes from the part's.
pub fn placement(part: &Part) -> Transform {
    Transform::from_translation(wide(part.position).as_vec3()).with_rotation(turn_of(part))
}

fn coat_of(part: &Part) -> Coat {
    let bare = match part.finish {
        Finish::White => WHITE.of(Surface::Panels),
        Finish::Black => BLACK.of(Surface::Panels),
        Finish::Metal => Coat(Surface::Plates, vec3(0.62, 0.62, 0.63)),
        Finish::Foam => Coat(Surface::Foam, vec3(0.46, 0.155, 0.04)),
        Finish::Foil => GOLD,
    };
    let painted = |Paint([red, green, blue])| Color::srgb_u8(red, green, blue).to_linear().to_vec3();
    // No paint is as bright as the whitest colour that a file can name.
    part.paint.map_or(bare, |paint| Coat(bare.0, (painted(paint) * WHITE.1).max(0.6 * BLACK.1)))
}

impl Kit {
    pub fn of(part: &Part, setting: &Setting) -> Self {
        let (mut kit, coat) = (Self::default(), coat_of(part));
        match &part.shape {
            &Shape::Fin { chord, span } => wings::fin(&mut kit, part, setting, coat, [chord as f32, span as f32]),
            Shape::Lathe { outline, shell } => {
                let outline: Vec<Vec2> =
                    outline.iter().map(|&[x, radius]| Vec2::new(x as f32, radius as f32)).collect();
                if let [top, .., bottom] = outline[..] {
                    kit.turned(&Form { part, setting, outline, top, bottom, length: top.x - bottom.x, coat }, *shell);
                }
            }
        }
        for place in part.side_point_places().map(|place| wide(place).as_vec3()) {
            fittings::lug(&mut kit.body, place);
        }
        kit
    }

    fn turned(&mut self, form: &Form, shell: Shell) {
        let (part, model) = (form.part, &mut self.body);
        match (&part.engine, part.device, shell) {
            (Some(_), ..) => engines::engine(self, form),
            (_, _, Shell::Open) => hulls::tube(model, form),
            (_, _, Shell::Half) => hulls::fairing(model, form),
            (_, Some(Device::Gear(gear)), _) => gear::gear(self, form, gear),
            (_, Some(Device::Panel { power }), _) => fittings::solar_panel(self, form, power as f32),
            (_, Some(Device::Thruster(_)), _) => fittings::thruster_block(model, form),
            (_, Some(Device::Port(_)), _) => fittings::port(model, form),
            (_, Some(Device::Parachute(_)), _) => fittings::canister(model, form),
            (_, Some(Device::Shield), _) => fittings::shield(model, form),
            (_, Some(Device::Sampler), _) if !part.command => fittings::sampler(model, form),
            _ if part.seats > 0 => cabins::cabin(model, form),
            _ if form.bottom.y == 0.0 => fittings::dish(model, form),
            _ if part.electrics.supply > 0.0 && part.contents.is_empty() => fittings::generator(model, form),
            _ => hulls::solid(model, form),
        }
    }

    fn add(&mut self, joint: Joint, build: impl FnOnce(&mut Model)) {
        self.movers.push((joint, Model::of(build)));
    }

    pub fn pieces(self) -> impl Iterator<Item = (Option<Joint>, Model)> {
        let movers = self.movers.into_iter().map(|(joint, model)| (Some(joint), model));
        [(None, self.body)].into_iter().chain(movers).filter(|(_, model)| !model.faces.0.is_empty())
    }
}

impl Form<'_> {
    /// The point of the outline that is `share` of the way down.
    fn at(&self, share: f32) -> Vec2 {
        let x = self.top.x - share * self.length;
        Vec2::new(x, self.part.shape.radius_at(x.into()).map_or(self.bottom.y, |radius| radius as f32))
    }

    /// The point of the skin that is `share` of the way down and `angle` round, and the way out from it.
    fn skin(&self, share: f32, angle: f32) -> (Vec3, Vec3) {
        let (at, normal) =
            (self.at(share), (self.at((share - 0.02).max(0.0)) - self.at((share + 0.02).min(1.0))).perp());
        (super::model::around(at.x, at.y, angle), super::model::around(normal.x, normal.y, angle).normalize_or(Vec3::Y))
    }

    /// A patch that lies `layer` coats of paint above the skin, between four corners given as for [`Self::skin`].
    fn inlay(&self, model: &mut Model, coat: Coat, corners: [(f32, f32); 4], layer: f32) {
        let [a, b, c, d] = corners.map(Vec2::from);
        let (across, down) =
            (((b.y - a.y).abs() / 0.08).ceil().max(2.0), if self.outline.len() > 2 { 8.0 } else { 1.0 });
        for (column, row) in (0..across as u32).flat_map(|column| (0..down as u32).map(move |row| (column, row))) {
            let corner = |(right, lower): (u32, u32)| {
                let (u, v) = ((column + right) as f32 / across, (row + lower) as f32 / down);
                let at = a.lerp(b, u).lerp(d.lerp(c, u), v);
                let (point, normal) = self.skin(at.x, at.y);
                (point + normal * 0.004 * layer * self.bottom.y, normal)
            };
            model.face(coat, [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner));
        }
    }

    /// An [`Self::inlay`] from `from` to `to` of the way down, and `half` either side of `angle`.
    fn patch(&self, model: &mut Model, coat: Coat, [from, to]: [f32; 2], [angle, half]: [f32; 2], layer: f32) {
        let (left, right) = (angle - half, angle + half);
        self.inlay(model, coat, [(from, left), (from, right), (to, right), (to, left)], layer);
    }

    /// The wall and both ends.
    fn closed(&self, model: &mut Model, wall: Coat, ends: Coat) {
        model.turn(wall, &self.outline, super::model::ROUND);
        model.lathe(ends, &[(self.top.x, 0.0), self.top.into()]);
        model.lathe(ends, &[self.bottom.into(), (self.bottom.x, 0.0)]);
    }
}

/// A raised band, `width` either side of a point on an outline.
fn hoop(model: &mut Model, coat: Coat, at: Vec2, width: f32) {
    let section = [(1.0, -0.02), (0.7, 0.012), (-0.7, 0.012), (-1.0, -0.02)];
    model.lathe(coat, &section.map(|(along, out)| (at.x + along * width, at.y * (1.0 + out))));
}

/// The inner face of a wall.
fn lining(outline: &[Vec2]) -> Vec<Vec2> {
    outline.iter().rev().map(|point| *point * Vec2::new(1.0, 0.98)).collect()
}
