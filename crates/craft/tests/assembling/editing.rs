use super::*;
use proptest::prelude::*;
use worldline_craft::shop::{PointKind, Slot};
use worldline_craft::{Design, Dimension};
use worldline_orbit::Vector;
use worldline_testing::{assert_near, seeded};

const TWO_STAGES: [&str; 6] = ["capsule", "tank", "merlin-vacuum", "interstage", "tank", "rd-180"];

#[test]
fn every_stock_design_is_written_as_it_was_read() {
    for (name, path) in FILES.toml_files("examples/designs") {
        let (shop, original) = (Shop::stock(&name), Design::read(&FILES.document(&path).unwrap(), &CATALOGUE).unwrap());
        assert_eq!(&Blueprint::read(&shop.saved(), &CATALOGUE).unwrap(), shop.blueprint());
        assert_eq!(shop.build().assembly().parts, original.structure.parts());
    }
}

#[test]
fn deleting_one_of_a_symmetric_set_then_undoing_saving_and_loading_gives_the_same_design() {
    let mut shop = Shop::stock("crossfed");
    let before = Design::read(&shop.saved(), &CATALOGUE).unwrap();
    let loaded = |shop: &Shop| Design::read(&shop.saved(), &CATALOGUE).unwrap().structure;

    shop.edit(Edit::Delete("strut".into()));
    assert_eq!((loaded(&shop).parts().len(), shop.stages()), (3, vec!["engine".to_owned()]));
    shop.0.undo(&CATALOGUE);
    assert_eq!(loaded(&shop).parts(), before.structure.parts());

    // To lose just one of them, they are unlinked first.
    shop.edit(Edit::Unlink("strut".into()));
    assert_near(shop.review(&earth()).stages[0].vacuum.delta_v, 1_161.1, 0.06);
    shop.edit(Edit::Delete("strut-2".into()));
    assert_eq!(loaded(&shop).parts().len(), 6);
    (0..2).for_each(|_| shop.0.undo(&CATALOGUE));
    assert_eq!(loaded(&shop).parts(), before.structure.parts());
    (0..2).for_each(|_| shop.0.redo(&CATALOGUE));
    assert_eq!(loaded(&shop).parts().len(), 6);
}

#[test]
fn a_stack_built_from_nothing_fits_together_and_stages_itself() {
    let mut shop = Shop::stack(&TWO_STAGES);
    assert_eq!(shop.stages(), ["rd-180", "interstage merlin-vacuum"]);
    assert_eq!(["tank", "interstage", "tank-2"].map(|id| shop.part(id).shape.radius()), [1.95; 3]);
    assert_near(shop.part("interstage").shape.length(), 4.6 + 0.1, 1e-9);

    shop.configure("tank", |tank| tank.choices.size.extend([(Dimension::Diameter, 5.0)]));
    assert_eq!(["capsule", "interstage", "tank-2"].map(|id| shop.part(id).shape.radius()), [1.95, 2.5, 2.5]);
    let open = Shop::stack(&["capsule", "tank", "merlin-vacuum", "decoupler", "tank", "rd-180"]);
    assert_eq!(open.stages(), ["rd-180", "decoupler merlin-vacuum"]);
    assert_eq!(Shop::stack(&["probe-core", "tank", "tank", "rl10"]).part("tank").contents[0].resource, "hydrogen");
}

#[test]
fn the_shop_would_stage_the_stock_rockets_as_their_files_do() {
    for name in ["two-stage", "boosted", "crossfed", "three-stage", "lunar-lander", "probe"] {
        assert!(Shop::stock(name).build().is_staged_automatically(), "{name}");
    }
    let mut shop = Shop::stock("crew-launcher");
    shop.edit(Edit::Stage("thrusters".into(), Slot::Unstaged));
    assert!(shop.build().is_staged_automatically());
}

#[test]
fn boosters_that_feed_others_go_first() {
    let mut shop = Shop::stack(&["capsule", "tank", "rd-180"]);
    shop.put(fresh("side-decoupler"), Joint::Beside, "tank", 2);
    shop.put(fresh("tank"), Joint::Beside, "side-decoupler", 1);
    shop.put(fresh("rd-180"), Joint::Below, "tank-2", 1);
    shop.configure("tank-2", |tank| tank.feeds = Some("tank".into()));
    shop.put(shop.build().copy("side-decoupler", &CATALOGUE).unwrap(), Joint::Beside, "tank", 2);
    assert_eq!(shop.stages()[1..], ["side-decoupler side-decoupler-2"]);
    shop.configure("tank-3", |tank| tank.feeds = Some("tank-2".into()));
    assert_eq!(shop.stages()[1..], ["side-decoupler-2", "side-decoupler"]);
    assert_eq!(shop.review(&earth()).stages.len(), 3);
}

#[test]
fn stages_that_were_rearranged_stay_so() {
    let mut shop = Shop::stack(&TWO_STAGES);
    shop.edit(Edit::Stage("merlin-vacuum".into(), Slot::Before(2)));
    shop.put(fresh("parachute"), Joint::Above, "capsule", 1);
    shop.put(fresh("solid-booster"), Joint::Beside, "tank-2", 2);
    assert_eq!(shop.stages(), ["rd-180 solid-booster", "interstage", "merlin-vacuum", "parachute"]);
    shop.edit(Edit::StageAutomatically);
    assert_eq!(shop.stages()[1..], ["interstage merlin-vacuum", "parachute"]);
}

#[test]
fn a_part_goes_into_the_middle_of_a_stack_and_deleting_it_closes_the_gap() {
    let mut shop = Shop::stack(&TWO_STAGES);
    let (before, tail) = (shop.blueprint().clone(), shop.part("rd-180").position);
    let points = shop.build().points(&fresh("attitude-ring"), 1, &CATALOGUE);
    let joint = points.into_iter().find(|point| point.kind == PointKind::Between).unwrap();
    shop.edit(Edit::Attach(fresh("attitude-ring").into(), Some(joint.placement)));
    assert_near((tail - shop.part("rd-180").position).0.x, 0.5, 1e-9);
    shop.edit(Edit::Delete("attitude-ring".into()));
    assert_eq!(shop.blueprint(), &before);

    shop.edit(Edit::Delete("capsule".into()));
    assert_eq!((shop.blueprint().entries.len(), shop.part("tank").position), (5, Vector::ZERO));
}

#[test]
fn a_moved_stage_keeps_its_parts_and_cannot_be_put_on_itself() {
    let mut shop = Shop::stack(&TWO_STAGES);
    let (before, lifted) = (shop.blueprint().clone(), shop.build().lift("tank-2", &CATALOGUE).unwrap());
    let onto_itself = Placement { mount: Mount::new("rd-180", Joint::Below), between: false };
    assert!(shop.0.apply(&Edit::Attach(lifted.clone().into(), Some(onto_itself)), &CATALOGUE).is_err());
    assert_eq!(shop.blueprint(), &before);

    shop.put(lifted, Joint::Beside, "tank", 3);
    assert_eq!(shop.build().assembly().parts.iter().filter(|part| part.is_called("rd-180")).count(), 3);
    assert_near(shop.part("rd-180").position.across(Vector::X).norm(), 3.9, 1e-9);
}

#[test]
fn a_docking_port_faces_away_from_what_it_is_put_on() {
    for (joint, way) in [(Joint::Above, Vector::X), (Joint::Below, -Vector::X), (Joint::Beside, Vector::Y)] {
        let mut shop = Shop::stack(&["tank"]);
        shop.put(fresh("docking-port"), joint, "tank", 1);
        assert!((shop.part("docking-port").axis() - way).norm() < 1e-9);
    }
}

#[test]
fn clustered_engines_do_not_overlap() {
    for count in [2, 3, 4, 6, 8] {
        let mut shop = Shop::stack(&["tank", "merlin"]);
        let ring = shop.build().points(&fresh("merlin"), count, &CATALOGUE).pop().unwrap();
        shop.edit(Edit::Attach(fresh("merlin").into(), Some(ring.placement)));
        let engines = &shop.build().assembly().parts[1..];
        let gaps = engines
            .iter()
            .enumerate()
            .flat_map(|(at, a)| engines[..at].iter().map(|b| (a.position - b.position).norm()));
        assert_eq!(engines.len(), count + 1);
        assert_near(gaps.fold(f64::MAX, f64::min), 0.94, 0.02);
    }
}

#[test]
fn a_ray_finds_the_skin_and_a_fin_lands_where_it_points() {
    let mut shop = Shop::stack(&["capsule", "tank"]);
    let hit = |from, along| shop.build().assembly().hit(from, along, |_| true);
    // Half way down a cone from 0.45 m to 1.95 m.
    assert_near(hit(Vector::new(-1.6, 9.0, 0.0), -Vector::Y).unwrap().position.0.y, 1.2, 1e-9);
    assert!(hit(Vector::new(-5.0, 9.0, 2.0), -Vector::Y).is_none());
    let skin = hit(Vector::new(-11.2, 0.05, 9.0), -Vector::Z).unwrap();
    let placement = shop.build().on_skin(skin, &fresh("fin"), 3, &CATALOGUE);
    assert!(shop.build().on_skin(skin, &fresh("nose-cone"), 3, &CATALOGUE).is_none());
    shop.edit(Edit::Attach(fresh("fin").into(), placement));
    assert!((shop.part("fin.1").centre() - Vector::new(-11.2, 0.0, 1.95)).norm() < 1e-9);
    assert!(shop.saved().text().contains("count = 3\noffset = \"-3 m\"\nangle = \"90 deg\""));
}

/// Some edit that the screen could ask for, chosen by three numbers.
fn some_edit(build: &Build, [what, which, place]: [usize; 3]) -> Option<Edit> {
    let (entries, kinds) = (&build.blueprint().entries, CATALOGUE.search(""));
    let new = fresh(kinds[which % kinds.len()].name);
    let Some(entry) = entries.get(which % entries.len().max(1)) else { return Some(Edit::Attach(new.into(), None)) };
    let attach = |branch: Branch, onto: &Build| {
        let points = onto.points(&branch, 1 + place % 3, &CATALOGUE);
        let hit = onto.assembly().hit(Vector::new(-0.1 * (place % 90) as f64, 50.0, 0.0), -Vector::Y, |_| true);
        let skin = hit.and_then(|hit| onto.on_skin(hit, &branch, 1 + place % 3, &CATALOGUE));
        let placement = points.get(place % (points.len() + 1)).map(|point| point.placement.clone()).or(skin)?;
        Some(Edit::Attach(branch.into(), Some(placement)))
    };
    let id = entry.id.clone();
    match what % 11 {
        0 => Some(Edit::Delete(id)),
        1 => Some(Edit::Unlink(id)),
        2 => Some(Edit::Stage(id, Slot::Before(place % 4))),
        3 => attach(build.copy(&id, &CATALOGUE)?, build),
        4 => attach(build.lift(&id, &CATALOGUE)?, &build.edited(&Edit::Remove(id), &CATALOGUE).unwrap()),
        5 => Some(Edit::Group("a \"group\"\n".into(), id, true)),
        _ => attach(new, build),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_built_can_be_reviewed_saved_loaded_and_undone(choices in proptest::collection::vec([0..9999usize, 0..9999, 0..9999], 25)) {
        let mut shop = Shop::with(Blueprint::default());
        for edit in choices {
            let Some(edit) = some_edit(shop.build(), edit) else { continue };
            if let Err(cause) = shop.0.apply(&edit, &CATALOGUE) {
                prop_assert!(["nothing to light", "fairing needs", "room for"].iter().any(|fair| cause.contains(fair)), "{cause}");
            }
        }
        let loaded = Shop::with(Blueprint::read(&shop.saved(), &CATALOGUE).unwrap());
        prop_assert_eq!(loaded.blueprint(), shop.blueprint());
        prop_assert_eq!(&loaded.build().assembly().parts, &shop.build().assembly().parts);
        if !shop.blueprint().entries.is_empty() && shop.review(&earth()).can_launch() {
            prop_assert!(Design::read(&shop.saved(), &CATALOGUE).is_ok());
        }
        while shop.0.can_undo() {
            shop.0.undo(&CATALOGUE);
        }
        prop_assert_eq!(shop.blueprint(), &Blueprint::default());
    }
}
