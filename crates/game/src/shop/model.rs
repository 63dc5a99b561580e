//! The design on its stand, and whatever is in hand beside it.

use super::Shop;
use super::workspace::is_hollow;
use crate::eye::wide;
use crate::rocket::{PartModel, Tint, Workshop};
use crate::screen::{Screen, View};
use bevy::prelude::*;
use std::sync::Arc;
use worldline_craft::{Assembly, Part};
use worldline_orbit::Vector;

/// The models that are in the hall, with what each was made from.
#[derive(Default)]
pub struct Shown {
    craft: Option<(Arc<Assembly>, Entity)>,
    held: Option<(Vec<Part>, Entity)>,
}

#[derive(Component)]
pub struct OnStand;

pub fn place(
    mut commands: Commands,
    (shop, screen): (Res<Shop>, Res<Screen>),
    mut workshop: Workshop,
    mut shown: Local<Shown>,
) {
    let shop = Some(&*shop).filter(|_| screen.view == View::Shop);
    let (craft, hand) = (shop.map(|shop| shop.shown().assembly()), shop.and_then(|shop| shop.hand.as_ref()));
    let stale = [
        shown.craft.take_if(|(made, _)| craft.is_none_or(|craft| !Arc::ptr_eq(craft, made))).map(|(_, model)| model),
        shown
            .held
            .take_if(|(made, _)| hand.is_none_or(|hand| hand.branch.parts() != &made[..]))
            .map(|(_, model)| model),
    ];
    stale.into_iter().flatten().for_each(|model| commands.entity(model).despawn());
    let Some((shop, craft)) = shop.zip(craft) else { return };
    let at = |point| Transform::from_translation(wide(shop.viewpoint.offset(point)).as_vec3());

    let model = shown.craft.get_or_insert_with(|| (craft.clone(), workshop.parts(&mut commands, &craft.parts).id())).1;
    commands.entity(model).insert((OnStand, at(Vector::ZERO)));

    let Some(hand) = hand else { return };
    let held = hand.branch.parts();
    let model = shown.held.get_or_insert_with(|| (held.to_vec(), workshop.parts(&mut commands, held).id())).1;
    let visibility = if hand.floating.is_some() { Visibility::Inherited } else { Visibility::Hidden };
    let tint = if hand.snapped.is_some() { Tint::Refused } else { Tint::Ghost };
    commands.entity(model).insert((at(hand.floating.unwrap_or(Vector::ZERO) - held[0].centre()), visibility, tint));
}

pub fn tint(shop: Res<Shop>, model: Single<&Children, With<OnStand>>, mut parts: Query<(&PartModel, &mut Tint)>) {
    let (tints, mut parts) = (tints(&shop), parts.iter_many_mut(*model));
    while let Some((part, mut tint)) = parts.fetch_next() {
        tint.set_if_neq(tints[shop.shown().assembly().entry_of(part.index)]);
    }
}

/// Of each entry.
fn tints(shop: &Shop) -> Vec<Tint> {
    let build = shop.shown();
    let tint = |(index, id): (usize, &String)| match &shop.hand {
        _ if shop.see_inside && is_hollow(build.assembly().sample_of(index)) => Tint::Ghost,
        Some(hand) if hand.base.blueprint().index_of(id).is_none() => Tint::Hovered,
        None if shop.selected.as_ref() == Some(id) && !shop.configuring => Tint::Selected,
        None if shop.hovered.as_ref() == Some(id) => Tint::Hovered,
        _ => Tint::Plain,
    };
    build.blueprint().entries.iter().map(|entry| &entry.id).enumerate().map(tint).collect()
}
