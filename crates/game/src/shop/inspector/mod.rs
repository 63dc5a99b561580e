//! The selected part's options, changed in place.

mod controls;

use super::Shop;
use super::catalogue::{self, figures};
use crate::interface::theme::{self, DIM, GAP, INK, MARGIN, SKY, caption, text};
use crate::interface::widgets::{self, Button, row};
use crate::interface::words::mass;
use crate::interface::{tabs, words};
use bevy_egui::egui::{Align2, Context, Ui, vec2};
use controls::{Form, Scale};
use std::f64::consts::PI;
use worldline_craft::shop::{Build, Edit, Slot};
use worldline_craft::{Category, Choices, Dimension, Entry, Finish, Joint, Listing, Mount, Part};

const WIDTH: f32 = 276.0;
const GROUPS: [&str; 10] = ["abort", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

pub fn show(context: &Context, shop: &mut Shop) {
    let (universe, build) = (shop.universe.clone(), shop.shown().clone());
    let Some(index) = shop.selected.as_ref().and_then(|id| build.blueprint().index_of(id)) else {
        return shop.selected = None;
    };
    let (before, part) = (&build.blueprint().entries[index], build.assembly().sample_of(index));
    let Some(listing) = universe.catalogue.listing(&before.kind) else { return };
    let (mut entry, mut form) = (before.clone(), Form::default());
    let inset = vec2(MARGIN + catalogue::WIDTH + 20.0 + GAP, tabs::BOTTOM);
    let panel = theme::area("shop inspector", Align2::LEFT_TOP, inset).show(context, |ui| {
        theme::glass(ui, WIDTH, 10, |ui| {
            if widgets::title_bar(ui, &shop.title_of(before)) {
                shop.selected = None;
            }
            widgets::note(ui, listing.description(), DIM);
            theme::spread(ui, text(figures(listing, part), 12.0, INK), text(mass(part.dry_mass), 12.0, DIM));
            let height = theme::room_above(ui, "shop tools") - widgets::HEIGHT - 22.0;
            widgets::list(ui, &before.id, height, |ui| {
                size(ui, &mut form, &mut entry, listing);
                load(ui, &mut form, &mut entry, listing, part, shop);
                place(ui, &mut form, &mut entry, part, &build);
                switches(ui, shop, &before.id, part);
                look(ui, shop, &mut entry, part);
            });
            actions(ui, shop, before);
        })
    });
    shop.configuring = context.pointer_latest_pos().is_some_and(|at| panel.response.rect.contains(at));
    if let Some(cause) = form.mistake {
        shop.tell(&cause);
    }
    if entry != *before {
        // Each position of a slider is tried on the design as it was, and only the last becomes an edit.
        match shop.bench.build().edited(&Edit::Configure(entry), shop.catalogue()) {
            Ok(trial) => shop.trial = Some(trial),
            Err(cause) => shop.tell(&cause),
        }
    }
}

fn heading(ui: &mut Ui, words: &str) {
    ui.add_space(5.0);
    ui.label(caption(words));
}

fn size(ui: &mut Ui, form: &mut Form, entry: &mut Entry, listing: Listing) {
    for (dimension, limits) in listing.sizes() {
        let label =
            if dimension == Dimension::TopDiameter { "Top diameter".into() } else { words::title(dimension.key()) };
        if let Some(metres) = form.amount(ui, &label, listing.size(dimension, &entry.choices), limits, Scale::Size) {
            entry.choices.size.insert(dimension, metres);
        }
    }
    if listing.most_side_points() > 0 {
        let mut points = entry.choices.side_points.unwrap_or(0);
        if controls::count(ui, "Side points", &mut points, 0..=listing.most_side_points()) {
            entry.choices.side_points = Some(points);
        }
    }
}

fn load(ui: &mut Ui, form: &mut Form, entry: &mut Entry, listing: Listing, part: &Part, shop: &Shop) {
    if let Some(held) = listing.contents(&entry.choices).map(String::from) {
        heading(ui, "Contents");
        let all = shop.catalogue().propellants();
        // Oxygen is in several mixtures, so it counts as part of one that is burnt here.
        let is_burnt = |name: &str| {
            let mut engines =
                shop.shown().blueprint().entries.iter().filter_map(|of| shop.catalogue().listing(&of.kind));
            engines.any(|engine| engine.burns() == Some(name))
        };
        let families = all.iter().filter(|of| [Some(of.name), of.fuel, of.oxidiser].contains(&Some(held.as_str())));
        let usual = Choices::default();
        let family = families.max_by_key(|of| (is_burnt(of.name), listing.contents(&usual) == Some(of.name)));
        let mut name = family.map_or(held.as_str(), |family| family.name);
        let names: Vec<_> = all.iter().map(|of| (of.name, words::title(of.name))).collect();
        let mut changed = row(ui, "Propellant", |ui| widgets::dropdown(ui, &mut name, &names));
        if let Some((fuel, oxidiser)) = family.and_then(|family| family.fuel.zip(family.oxidiser)).filter(|_| !changed)
        {
            let shares = [(name, "Both"), (fuel, "Fuel"), (oxidiser, "Oxidiser")];
            name = &held;
            changed = widgets::segments(ui, &mut name, &shares);
        }
        if changed {
            entry.choices.contents = Some(name.into());
        }
        let tanks = shop.shown().blueprint().entries.iter().filter(|other| {
            other.id != entry.id
                && shop.catalogue().listing(&other.kind).is_some_and(|of| of.category() == Category::Tanks)
        });
        let tanks = tanks.map(|tank| (Some(tank.id.clone()), shop.title_of(tank)));
        let tanks: Vec<_> = [(None, "Nothing".to_owned())].into_iter().chain(tanks).collect();
        if tanks.len() > 1 {
            row(ui, "Fuel line to", |ui| widgets::dropdown(ui, &mut entry.feeds, &tanks));
        }
    }
    let choices = &mut entry.choices;
    if !part.contents.is_empty() {
        choices.fill = form.amount(ui, "Filled", part.fill, 0.0..=1.0, Scale::Share).or(choices.fill);
    }
    if let Some(least) = listing.least_thrust_limit() {
        let limit = form.amount(ui, "Thrust limit", choices.thrust_limit.unwrap_or(1.0), least..=1.0, Scale::Share);
        choices.thrust_limit = limit.or(choices.thrust_limit);
    }
    let mut crew = part.crew as usize;
    if part.seats > 0 && controls::count(ui, "Crew", &mut crew, 0..=part.seats as usize) {
        choices.crew = Some(crew as u32);
    }
    let mut deployed = part.starts_on;
    if listing.stows()
        && row(ui, "Starts", |ui| widgets::segments(ui, &mut deployed, &[(false, "Folded"), (true, "Out")]))
    {
        choices.deployed = Some(deployed);
    }
}

fn place(ui: &mut Ui, form: &mut Form, entry: &mut Entry, part: &Part, build: &Build) {
    let Some(mount) = &mut entry.mount else { return };
    let Some(parent) = build.blueprint().index_of(&mount.parent).map(|parent| build.assembly().sample_of(parent))
    else {
        return;
    };
    heading(ui, "Place");
    let is_stacked = mount.is_in_line();
    if !part.is_fairing() && (!is_stacked || part.engine.is_some()) {
        controls::count(ui, "Copies", &mut mount.count, 1..=Mount::MOST_COPIES);
    }
    // A slider spans what is sensible, and any distance can be typed.
    let along = if mount.joint == Joint::Beside {
        0.5 * (parent.shape.length() + part.shape.length())
    } else {
        part.shape.length()
    };
    let out = parent.shape.radius() + part.shape.radius();
    let rows = [
        ("Up or down", &mut mount.offset, along, Scale::Shift, true),
        ("In or out", &mut mount.radius, out, Scale::Shift, !is_stacked),
        ("Round", &mut mount.angle, PI, Scale::Angle, !is_stacked),
        ("Tilt", &mut mount.tilt, PI, Scale::Angle, !is_stacked || part.device.is_some() || part.engine.is_some()),
    ];
    for (label, value, reach, scale, _) in rows.into_iter().filter(|row| row.4) {
        *value = form.amount(ui, label, *value, -reach..=reach, scale).unwrap_or(*value);
    }
}

fn switches(ui: &mut Ui, shop: &mut Shop, id: &str, part: &Part) {
    if !part.is_switchable() {
        return;
    }
    heading(ui, "Stage and action groups");
    let count = shop.shown().blueprint().stages.len();
    let stages = (0..count).map(|stage| (Slot::In(stage), format!("Stage {}", stage + 1)));
    let ends = [(Slot::Before(count), "A new last stage".to_owned()), (Slot::Unstaged, "In no stage".to_owned())];
    let mut slot = part.stage.map_or(Slot::Unstaged, Slot::In);
    if widgets::dropdown(ui, &mut slot, &stages.chain(ends).collect::<Vec<_>>()) {
        shop.edit(&Edit::Stage(id.into(), slot));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let digit = (ui.available_width() - 46.0) / 9.0 - 2.0;
        for group in GROUPS {
            let (label, is_in) = (words::capitalised(group), part.groups.iter().any(|own| own == group));
            let button = Button::new(&label).hint("This action group switches it in flight").lit(is_in.then_some(SKY));
            if button.width(if group == "abort" { 46.0 } else { digit }).show(ui) {
                shop.edit(&Edit::Group(group.into(), id.into(), !is_in));
            }
        }
    });
}

fn look(ui: &mut Ui, shop: &mut Shop, entry: &mut Entry, part: &Part) {
    heading(ui, "Finish and paint");
    let finishes = [
        (Finish::White, "White"),
        (Finish::Black, "Black"),
        (Finish::Metal, "Metal"),
        (Finish::Foam, "Foam"),
        (Finish::Foil, "Foil"),
    ];
    let mut finish = part.finish;
    if widgets::segments(ui, &mut finish, &finishes) {
        (entry.choices.finish, entry.choices.paint) = (Some(finish), None);
    }
    controls::paints(ui, &mut entry.choices.paint);
    if part.paint.is_some() && Button::new("Paint the whole craft like this").wide().show(ui) {
        shop.edit(&Edit::PaintAll(part.paint));
    }
}

fn actions(ui: &mut Ui, shop: &mut Shop, entry: &Entry) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let has_copies = entry.mount.as_ref().is_some_and(|mount| mount.count > 1);
        let width = widgets::share_of_row(ui, 2 + usize::from(has_copies));
        if Button::new("Copy").hint("With all that hangs from it (Ctrl+C)").width(width).show(ui) {
            shop.copy_selected();
        }
        if has_copies && Button::new("Unlink").hint("Make each symmetric copy a part of its own").width(width).show(ui)
        {
            shop.edit(&Edit::Unlink(entry.id.clone()));
        }
        if Button::new("Delete").hint("The stack closes up (Delete)").width(width).show(ui) {
            shop.delete();
        }
    });
}
