//! The shop, worked with the mouse and the keyboard.

use super::library::Library;
use super::*;
use crate::eye::Eye;
use crate::harness::Harness;
use crate::session::Session;
use bevy::input::ButtonState::{Pressed, Released};
use bevy_egui::egui::{Pos2, pos2, vec2};
use std::path::Path;
use worldline_content::Content;
use worldline_craft::Part;
use worldline_orbit::{Hull, Vector};
use worldline_sim::Status;

const MIDDLE: Pos2 = pos2(700.0, 360.0);

impl Harness {
    fn shop(design: &str) -> Self {
        Self::open(&["--view", "shop", "--design", design])
    }

    /// As the game would start with this content folder.
    fn shop_in(folder: &Path) -> Self {
        let mut game = Self::open(&["--view", "shop"]);
        let library = Library::new(Content::for_user(Some(folder.into())).unwrap());
        game.app.insert_resource(Shop::with(game.get::<Shop>().universe.clone(), library, None, None).unwrap());
        game.frames(4);
        game
    }

    fn blueprint(&self) -> Blueprint {
        self.get::<Shop>().bench.build().blueprint().clone()
    }

    #[track_caller]
    fn part(&self, id: &str) -> Part {
        let parts = &self.get::<Shop>().bench.build().assembly().parts;
        parts
            .iter()
            .find(|part| part.is_called(id))
            .unwrap_or_else(|| panic!("no {id} in\n{}", self.blueprint()))
            .clone()
    }

    /// Where a point of the craft is on screen, once the camera has settled.
    fn spot(&mut self, point: Vector<Hull>) -> Pos2 {
        self.frames(50);
        let eye = self.get::<Eye>();
        self.place(eye.center, eye.position + self.get::<Shop>().viewpoint.offset(point))
    }

    fn middle_of(&mut self, id: &str) -> Pos2 {
        self.spot(self.part(id).centre())
    }

    fn foot_of(&mut self, id: &str) -> Pos2 {
        self.spot(self.part(id).point(Vector::X * -self.part(id).shape.length()))
    }

    fn select(&mut self, id: &str) {
        let at = self.middle_of(id);
        self.click_at(at, MouseButton::Left);
    }

    fn fetch(&mut self, category: &str, title: &str, to: Pos2) {
        self.click(category);
        self.drag(self.find(title), to);
    }

    fn stack(&mut self, category: &str, title: &str, under: &str) {
        let foot = self.foot_of(under);
        self.fetch(category, title, foot + vec2(2.0, 5.0));
    }

    fn with_control(&mut self, act: impl FnOnce(&mut Self)) {
        self.key(KeyCode::ControlLeft, Pressed);
        act(self);
        self.key(KeyCode::ControlLeft, Released);
        self.frames(3);
    }

    fn rename(&mut self, title: &str) {
        self.click_at(pos2(140.0, 34.0), MouseButton::Left);
        self.write(title);
        self.press(KeyCode::Enter);
    }
}

#[test]
fn a_rocket_built_from_nothing_goes_to_the_pad_and_lifts_off() {
    let mut game = Harness::shop("probe");
    game.click("New");
    game.click("Probe core");
    game.stack("Tanks", "Propellant tank", "probe-core");
    game.fill("Diameter", "3.7");
    game.stack("Engines", "Merlin 1D Vacuum", "tank");
    game.stack("Coupling", "Interstage", "tank");
    game.stack("Tanks", "Propellant tank", "interstage");
    game.fill("Length", "30 m");
    game.stack("Engines", "Merlin 1D", "tank-2");
    assert!(game.sees("Too little thrust"), "{:?}", game.words());
    game.click("6×");
    game.stack("Engines", "Merlin 1D", "tank-2");
    assert!(!game.sees("Too little thrust") && game.sees("Merlin 1D (2) ×6"), "{:?}", game.words());
    assert_eq!(game.blueprint().stages, [["merlin", "merlin-2"], ["interstage", "merlin-vacuum"]]);

    let promised = game.get::<Shop>().reviewer.review().unwrap().delta_v;
    game.click("Cape Canaveral");
    game.click("Kourou");
    game.click("Roll out to the pad");
    assert!(game.get::<Screen>().view == View::Flight && game.sees("Ready to launch"));
    let (session, fleet) = (game.get::<Session>(), game.simulation().fleet().count());
    let craft = session.craft().unwrap();
    assert_eq!((craft.name.as_str(), craft.vehicle.delta_v(), fleet), ("New rocket", promised, 1));
    assert!((session.situation(craft).place().latitude.to_degrees() - 5.2).abs() < 0.1);
    assert!(game.sees(&words::speed(promised)));
    game.press(KeyCode::Space);
    game.frames(50);
    assert_eq!(game.get::<Session>().craft().unwrap().status(), Status::Flying);
}

#[test]
fn a_symmetric_set_that_is_deleted_undone_saved_and_loaded_is_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Harness::shop_in(folder.path());
    game.rename("../Mine");
    let before = game.blueprint();
    game.click("Outer engines ×6");
    game.press(KeyCode::Delete);
    assert!(!game.sees("Outer engines") && game.sees("Too little thrust"));
    game.with_control(|game| game.write("z"));
    game.click("Save");
    game.click("New");
    assert!(game.blueprint().entries.is_empty());
    game.click("Open");
    game.click("../Mine");
    assert_eq!(game.blueprint(), before);
    assert!(folder.path().join("examples/designs/mine.toml").is_file());
}

#[test]
fn unsaved_work_outlives_the_game_and_nothing_is_replaced_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Harness::shop_in(folder.path());
    game.rename("First");
    game.click("Save");
    game.click("New");
    game.click("Crew capsule");
    game.rename("first");
    game.app.world_mut().write_message(AppExit::Success);
    game.frames(1);

    let (draft, mut game) = (game.blueprint(), Harness::shop_in(folder.path()));
    assert_eq!(game.blueprint(), draft);
    game.click("Open");
    game.click("Saturn V");
    game.click("Save it");
    assert!(game.sees("Replace it?"));
    game.click("Cancel");
    let saved = std::fs::read_to_string(folder.path().join("examples/designs/first.toml")).unwrap();
    assert!(game.blueprint() == draft && saved.contains("merlin"));

    std::fs::write(folder.path().join("shop/draft.toml"), "title = ").unwrap();
    assert!(Harness::shop_in(folder.path()).sees("cannot be opened"));
    assert!(folder.path().join("shop/unreadable-1.toml").is_file());
}

#[test]
fn a_booster_is_hung_on_side_points_and_can_be_moved_copied_and_thrown_away() {
    let mut game = Harness::shop("two-stage");
    game.click("2×");
    let side = game.middle_of("first-stage") + vec2(0.0, 40.0);
    game.fetch("Coupling", "Side decoupler", side);
    assert_eq!(game.part("first-stage").side_points.count, 2);
    let face = game.middle_of("side-decoupler.1");
    game.fetch("Solids", "Solid booster", face);
    assert!(game.sees("Solid booster ×2") && game.blueprint().stages[1] == ["side-decoupler"], "{}", game.blueprint());

    let (with_boosters, booster) = (game.blueprint(), game.middle_of("solid-booster.1") - vec2(0.0, 25.0));
    game.drag(booster, pos2(900.0, 300.0));
    assert!(!game.sees("Solid booster ×2"));
    game.press(KeyCode::Escape);
    assert!(game.blueprint() == with_boosters && game.get::<Screen>().card.is_none());
    game.drag(booster, pos2(140.0, 300.0));
    assert!(game.blueprint().index_of("solid-booster").is_none());
    game.click("Undo");

    let (booster, upper) = (game.middle_of("solid-booster.1"), game.middle_of("second-stage"));
    game.with_control(|game| game.drag(booster, upper));
    assert_eq!(game.part("solid-booster-2").parent, Some(game.part("second-stage").number));
    game.click("Undo");
    assert_eq!(game.blueprint(), with_boosters);
}

#[test]
fn a_tank_is_changed_in_place_and_the_figures_follow() {
    let mut game = Harness::shop("two-stage");
    game.select("first-stage");
    let (before, length) = (game.blueprint(), game.find("Length"));
    game.drag(pos2(480.0, length.y), pos2(440.0, length.y));
    assert!(game.part("first-stage").shape.length() < 20.0);
    game.click("Undo");
    assert_eq!(game.blueprint(), before, "a whole drag is one edit");

    game.fill("Length", "90");
    assert!(game.sees("lies from 0.3 m to 60 m") && game.blueprint() == before);
    game.click("Fuel");
    assert!(game.sees("Engine has no oxidiser"));
    game.click("Roll out to the pad");
    assert_eq!(game.get::<Screen>().view, View::Shop);
    game.click("Both");
    assert!(game.sees("Nothing looks wrong"));
}

#[test]
fn the_figures_are_for_the_chosen_body() {
    let mut game = Harness::shop("lunar-lander");
    assert!(game.sees("Too little thrust"));
    game.click("Earth");
    game.click("Moon");
    let mass = game.get::<Shop>().reviewer.review().unwrap().mass;
    assert!(
        game.sees(&format!("Thrust to weight {:.2}", 46_710.0 / (mass * 1.624))) && game.sees("Nothing looks wrong")
    );
}

#[test]
fn a_part_is_dragged_to_another_stage_or_to_one_of_its_own() {
    let mut game = Harness::shop("two-stage");
    game.drag(game.find("Payload fairing"), game.find("Stage 2"));
    assert_eq!(game.blueprint().stages[1], ["interstage", "upper-engine", "fairing"]);
    game.drag(game.find("Upper engine"), game.find("Stage 2") - vec2(0.0, 14.0));
    assert_eq!(game.blueprint().stages[2], ["upper-engine"]);
    game.click("Stage automatically");
    assert_eq!(game.blueprint().stages[2], ["fairing"]);
}

#[test]
fn a_search_finds_parts_and_its_letters_are_not_commands() {
    let mut game = Harness::shop("probe");
    game.click("Search the parts");
    game.write("xenon engine");
    assert!(game.sees("Ion engine") && !game.sees("Crew capsule"));
    assert!(game.get::<Shop>().symmetry == 1 && !game.get::<Shop>().see_inside);
    game.click("Ion engine");
    game.write("x");
    assert_eq!(game.get::<Shop>().symmetry, 2, "picking a part up ends the search");
    game.click_at(MIDDLE + vec2(200.0, 0.0), MouseButton::Right);
    assert!(
        game.get::<Shop>().hand.is_none() && !game.get::<Shop>().bench.build().blueprint().to_string().contains("ion-")
    );
}
