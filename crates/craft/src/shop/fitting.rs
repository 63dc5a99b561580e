//! The small adjustments that spare the player a trip to a part's options: a new part takes the width of its stack, an
//! interstage clears its engines, a tank holds what its engine burns, and a booster gets its side points.

use crate::{
    Blueprint, Catalogue, Category, Device, Dimension, Entry, Joint, Listing, Mount, Part, Shape, shape::Shell,
};
use std::f64::consts::PI;

/// Between an engine and what is under or beside it, in metres.
const CLEARANCE: f64 = 0.1;

/// Of a part's top if `joint` is above, and otherwise of its bottom. A fin has none.
pub(super) fn end_radius(part: &Part, joint: Joint) -> f64 {
    let Shape::Lathe { outline, .. } = &part.shape else { return 0.0 };
    (if joint == Joint::Above { outline.first() } else { outline.last() }).map_or(0.0, |[_, radius]| *radius)
}

/// Whether it has a bell, rather than a casing to stack on.
pub(super) fn is_liquid_engine(part: &Part) -> bool {
    part.engine.as_ref().is_some_and(|engine| !engine.solid)
}

/// The radius of the smallest ring in which `count` of these parts clear each other and one in the middle.
pub(super) fn ring_radius(part: &Part, count: usize, middle: Option<&Part>) -> f64 {
    let radius = part.shape.radius() + 0.1 * CLEARANCE;
    let round_middle = middle.map_or(0.0, |middle| middle.shape.radius() + radius);
    to_centimetres((radius / libm::sin(PI / count as f64)).max(round_middle))
}

fn to_centimetres(metres: f64) -> f64 {
    (100.0 * metres - 1e-6).ceil() / 100.0
}

/// Whether painting the whole craft paints it.
pub(super) fn takes_livery(entry: &Entry, catalogue: &Catalogue) -> bool {
    let is_body =
        |category| matches!(category, Category::Tanks | Category::Solids | Category::Structure | Category::Aero);
    catalogue.listing(&entry.kind).is_some_and(|listing| is_body(listing.category()))
}

fn resolve<'a>(entry: &Entry, catalogue: &'a Catalogue) -> Option<(Listing<'a>, Part)> {
    Some((catalogue.listing(&entry.kind)?, catalogue.resolve(&entry.kind, &entry.choices).ok()?))
}

/// As near to `metres` as the part allows, if that size can be chosen.
fn set_size(entry: &mut Entry, listing: Listing, dimension: Dimension, metres: f64) {
    let Some((_, limits)) = listing.sizes().find(|(other, _)| *other == dimension) else { return };
    let metres = metres.clamp(*limits.start(), *limits.end());
    entry.choices.size.remove(&dimension);
    if listing.size(dimension, &entry.choices) != metres {
        entry.choices.size.insert(dimension, metres);
    }
}

/// Makes the end of a part that meets its parent this wide. The other end follows unless the part tapers.
fn set_width(entry: &mut Entry, listing: Listing, joint: Joint, metres: f64) {
    let [top, bottom] = [Dimension::TopDiameter, Dimension::Diameter].map(|end| listing.size(end, &entry.choices));
    if top == bottom || joint == Joint::Above {
        set_size(entry, listing, Dimension::Diameter, metres);
    }
    if top == bottom || joint == Joint::Below {
        set_size(entry, listing, Dimension::TopDiameter, metres);
    }
}

/// For a part that is new from the catalogue.
pub(super) fn fit_to_place(blueprint: &mut Blueprint, index: usize, catalogue: &Catalogue) -> Option<()> {
    let mount = blueprint.entries[index].mount.clone()?;
    let parent = blueprint.index_of(&mount.parent)?;
    let ((listing, part), (_, under)) =
        (resolve(&blueprint.entries[index], catalogue)?, resolve(&blueprint.entries[parent], catalogue)?);
    let entry = &mut blueprint.entries[index];
    let spans_the_stack = !matches!(listing.category(), Category::Power | Category::Payload | Category::Landing)
        || part.device == Some(Device::Shield);
    if mount.is_in_line() && spans_the_stack {
        let width = 2.0 * end_radius(&under, mount.joint);
        set_width(entry, listing, mount.joint, width);
        // A nose keeps its outline, and a shield its depth.
        if end_radius(&part, mount.joint) == 0.0 {
            let growth = listing.size(Dimension::Diameter, &entry.choices) / (2.0 * part.shape.radius());
            set_size(entry, listing, Dimension::Length, to_centimetres(growth * part.shape.length()));
        }
    }
    // A port faces away from what it is on.
    if matches!(part.device, Some(Device::Port(_))) {
        entry.mount = Some(Mount { tilt: [0.0, PI, 0.5 * PI][mount.joint as usize], ..mount.clone() });
    }
    if part.shape.shell() == Shell::Open {
        clear_engines(blueprint, index, catalogue, true);
    }
    let has_other_engine = blueprint.children(&mount.parent).any(|(other, _)| {
        other != index && catalogue.listing(&blueprint.entries[other].kind).is_some_and(|other| other.burns().is_some())
    });
    match listing.burns() {
        Some(propellant) if !has_other_engine => fill_stage(blueprint, parent, propellant, catalogue),
        _ => Some(()),
    }
}

/// Gives the tanks stacked on an engine, as far as the next decoupler, what it burns. Those that were filled by choice keep it.
fn fill_stage(blueprint: &mut Blueprint, mut index: usize, propellant: &str, catalogue: &Catalogue) -> Option<()> {
    loop {
        let entry = &mut blueprint.entries[index];
        let (listing, _) = resolve(entry, catalogue).filter(|(_, part)| part.decoupler.is_none())?;
        let is_free = listing.category() == Category::Tanks && entry.choices.contents.is_none();
        if is_free && listing.contents(&entry.choices).is_some_and(|usual| usual != propellant) {
            entry.choices.contents = Some(propellant.into());
        }
        let parent = entry.mount.clone().filter(Mount::is_in_line)?.parent;
        index = blueprint.index_of(&parent)?;
    }
}

/// Makes an interstage as long as the engines that hang inside it. Only a new one is made shorter.
fn clear_engines(blueprint: &mut Blueprint, tube: usize, catalogue: &Catalogue, may_shorten: bool) -> Option<()> {
    let mount = blueprint.entries[tube].mount.clone().filter(|mount| mount.joint == Joint::Below)?;
    let inside = blueprint.children(&mount.parent).filter(|&(other, of)| other != tube && of.joint == Joint::Below);
    let depths = inside.filter_map(|(other, of)| {
        Some(resolve(&blueprint.entries[other], catalogue)?.1.shape.length() - of.offset + mount.offset)
    });
    let needed = to_centimetres(depths.reduce(f64::max)? + CLEARANCE);
    let (listing, part) = resolve(&blueprint.entries[tube], catalogue)?;
    if may_shorten || needed > part.shape.length() + CLEARANCE {
        set_size(&mut blueprint.entries[tube], listing, Dimension::Length, needed);
    }
    Some(())
}

/// After something has been put on `parent`, or changed there.
pub(super) fn make_room(blueprint: &mut Blueprint, parent: usize, catalogue: &Catalogue) {
    let id = blueprint.entries[parent].id.clone();
    for child in blueprint.children(&id).map(|(child, _)| child).collect::<Vec<_>>() {
        let entry = &blueprint.entries[child];
        let hangs_below = entry.mount.as_ref().is_some_and(|mount| mount.joint == Joint::Below);
        if hangs_below && resolve(entry, catalogue).is_some_and(|(_, part)| part.shape.shell() == Shell::Open) {
            clear_engines(blueprint, child, catalogue, false);
        }
    }
    let needed = blueprint.side_points_needed(catalogue).get(id.as_str()).copied().unwrap_or(0);
    let entry = &mut blueprint.entries[parent];
    let has_them = catalogue.listing(&entry.kind).is_some_and(|listing| listing.most_side_points() > 0);
    if has_them && needed > entry.choices.side_points.unwrap_or(0) {
        entry.choices.side_points = Some(needed);
    }
}

pub(super) fn configure(blueprint: &mut Blueprint, index: usize, mut entry: Entry, catalogue: &Catalogue) {
    let before = blueprint.entries[index].clone();
    let counts = [&before, &entry].map(|entry| entry.mount.as_ref().map(|mount| mount.count));
    if let Some(((_, part), mount)) = resolve(&entry, catalogue).zip(entry.mount.as_mut())
        && counts[0] != counts[1]
        && mount.joint != Joint::Beside
    {
        let shares_end = |&(other, of): &(usize, &Mount)| other != index && of.joint == mount.joint && of.is_in_line();
        let others = blueprint.children(&mount.parent).filter(shares_end);
        let mut others = others.filter_map(|(other, _)| Some(resolve(&blueprint.entries[other], catalogue)?.1));
        let middle = others.find(|other| other.shape.shell() == Shell::Closed);
        mount.radius = if mount.count > 1 { ring_radius(&part, mount.count, middle.as_ref()) } else { 0.0 };
    }
    let parent =
        entry.mount.as_ref().filter(|_| entry.mount != before.mount).and_then(|of| blueprint.index_of(&of.parent));
    blueprint.entries[index] = entry;
    parent.into_iter().for_each(|parent| make_room(blueprint, parent, catalogue));

    // Each part that was as wide as the one that it is stacked on stays so.
    let mut changed = vec![(index, before)];
    while let Some((index, before)) = changed.pop() {
        let Some(((_, old), (_, new))) = resolve(&before, catalogue).zip(resolve(&blueprint.entries[index], catalogue))
        else {
            continue;
        };
        let stacked = blueprint.children(&before.id).filter(|(_, mount)| mount.is_in_line());
        for (child, joint) in stacked.map(|(child, mount)| (child, mount.joint)).collect::<Vec<_>>() {
            let (was, is) = (end_radius(&old, joint), end_radius(&new, joint));
            if let Some((listing, part)) = resolve(&blueprint.entries[child], catalogue).filter(|_| was != is)
                && end_radius(&part, joint.reversed()) == was
            {
                changed.push((child, blueprint.entries[child].clone()));
                set_width(&mut blueprint.entries[child], listing, joint, 2.0 * is);
            }
        }
    }
}
