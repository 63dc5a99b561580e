//! The game with no window and no graphics, for tests. It is sent the very events that a window would send, and
//! is read as a player reads it: by the words on screen.

use crate::Arguments;
use crate::eye::Eye;
use crate::frame::{self, Cosmos, Now};
use crate::map::sight::Sight;
use crate::session::Session;
use crate::settings::{Folders, Settings};
use bevy::camera::RenderTargetInfo;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::{PrimaryWindow, WindowEvent};
use bevy_egui::egui::{LayerId, Painter, Pos2, Rect, Shape};
use bevy_egui::{EguiFullOutput, EguiGlobalSettings, EguiPostUpdateSet};
use clap::Parser;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use worldline_content::Content;
use worldline_orbit::{BodyId, Vector};
use worldline_planet::System;
use worldline_sim::Simulation;

/// Enough frames for a click to become an intent, and for the panels to take their new size.
const SETTLING: u32 = 3;

pub struct Harness {
    pub app: App,
    window: Entity,
    pointer: Pos2,
    /// Stands for the player's folders.
    _home: tempfile::TempDir,
}

/// Each piece of text of the last frame, from back to front.
#[derive(Resource, Default)]
struct Words(Vec<(String, Rect)>);

impl Harness {
    /// As `worldline-game` opens with these arguments, in a window of 1280 × 720.
    pub fn open(arguments: &[&str]) -> Self {
        static SYSTEM: LazyLock<Arc<System>> = LazyLock::new(|| Arc::new(System::load(&Content::built_in()).unwrap()));
        let arguments = Arguments::parse_from(["worldline-game"].iter().chain(arguments));
        let cosmos = Cosmos { system: SYSTEM.clone(), content: Content::built_in().with_pictures() };
        let play = arguments.play.open(&cosmos).unwrap();

        let mut app = App::new();
        app.add_plugins((MinimalPlugins, InputPlugin, WindowPlugin::default(), AssetPlugin::default()));
        app.init_asset::<Shader>().init_asset::<Image>().init_asset::<Mesh>().init_asset::<StandardMaterial>();
        let (eye, loading) = (arguments.eye.plugin(&SYSTEM).unwrap(), arguments.screenshot.plugin().unwrap());
        app.add_plugins((frame::plugin, eye, loading));
        app.insert_resource(cosmos).insert_resource(Now(play.session.simulation.now())).init_resource::<Words>();
        app.insert_resource(EguiGlobalSettings { enable_ime: false, ..default() });
        let home = tempfile::tempdir().unwrap();
        let folders = Folders { config: Some(home.path().into()), saves: Some(home.path().join("saves")) };
        Settings::default().install(folders, &mut app);
        play.add_to(&mut app);
        let read = read_words.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput);
        app.add_systems(Startup, fill_the_window).add_systems(PostUpdate, read);

        let world = app.world_mut();
        let window = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap();
        let mut game = Self { app, window, pointer: Pos2::ZERO, _home: home };
        game.set_frame_seconds(0.02);
        game.frames(2 * SETTLING);
        game
    }

    /// A scenario on 1 March 2027 of craft called Alpha, Beta and Gamma, each given by the rest of its keys.
    pub fn with_craft(craft: &[&str], arguments: &[&str]) -> Self {
        let tables = ["Alpha", "Beta", "Gamma"]
            .iter()
            .zip(craft)
            .map(|(name, keys)| format!("[[craft]]\nname = '{name}'\n{keys}\n"));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("start = '2027-03-01 12:00'\nduration = '1 h'\n{}", tables.collect::<String>()))
            .unwrap();
        Self::open(&[&[file.path().to_str().unwrap()], arguments].concat())
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn simulation(&self) -> &Simulation {
        &self.get::<Session>().simulation
    }

    pub fn set_frame_seconds(&mut self, seconds: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    }

    pub fn frames(&mut self, count: u32) {
        (0..count).for_each(|_| self.app.update());
    }

    /// All the text on screen.
    pub fn words(&self) -> Vec<&str> {
        self.get::<Words>().0.iter().map(|(words, _)| words.as_str()).collect()
    }

    pub fn sees(&self, part: &str) -> bool {
        self.words().iter().any(|words| words.contains(part))
    }

    /// Runs frames until `done`, as for a flight or for what another thread works out.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            if done(self) {
                return;
            }
            self.frames(1);
        }
        panic!("that never came about; the screen has {:?}", self.words());
    }

    #[track_caller]
    pub fn wait_for(&mut self, part: &str) {
        self.until(|game| game.sees(part));
    }

    /// The middle of the frontmost text that is `label`, or else that contains it.
    #[track_caller]
    pub fn find(&self, label: &str) -> Pos2 {
        let all = || self.get::<Words>().0.iter().rev();
        let found = all().find(|(words, _)| words == label).or_else(|| all().find(|(words, _)| words.contains(label)));
        found.unwrap_or_else(|| panic!("\"{label}\" is not on screen, which has {:?}", self.words())).1.center()
    }

    /// Where a point about a body is on screen.
    pub fn place(&self, center: BodyId, position: Vector) -> Pos2 {
        let (window, eye) = (Rect::from_x_y_ranges(0.0..=1280.0, 0.0..=720.0), self.get::<Eye>());
        let (system, now) = (self.simulation().system(), self.simulation().now());
        let sight = Sight::new(Painter::new(default(), LayerId::background(), window), window, eye, system, now);
        sight.place(eye.offset(system, now, center, position), None).expect("a point in the window").0
    }

    fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, message: M) {
        self.app.world_mut().write_message(message.clone());
        self.app.world_mut().write_message::<WindowEvent>(message.into());
    }

    pub fn point_at(&mut self, to: Pos2) {
        let (position, moved) = (Vec2::new(to.x, to.y), to - std::mem::replace(&mut self.pointer, to));
        self.app.world_mut().get_mut::<Window>(self.window).unwrap().set_cursor_position(Some(position));
        self.send(CursorMoved { window: self.window, position, delta: Some(Vec2::new(moved.x, moved.y)) });
        self.frames(2);
    }

    pub fn button(&mut self, button: MouseButton, state: ButtonState) {
        self.send(MouseButtonInput { button, state, window: self.window });
        self.frames(if state.is_pressed() { 1 } else { SETTLING });
    }

    pub fn click_at(&mut self, at: Pos2, button: MouseButton) {
        self.point_at(at);
        self.button(button, ButtonState::Pressed);
        self.button(button, ButtonState::Released);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.find(label), MouseButton::Left);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.point_at(from);
        self.button(MouseButton::Left, ButtonState::Pressed);
        (1..=4u8).for_each(|step| self.point_at(from.lerp(to, f32::from(step) / 4.0)));
        self.button(MouseButton::Left, ButtonState::Released);
    }

    /// Away from the player, where the pointer is.
    pub fn scroll(&mut self, lines: f32) {
        let (unit, phase) = (MouseScrollUnit::Line, TouchPhase::Moved);
        self.send(MouseWheel { unit, x: 0.0, y: lines, window: self.window, phase });
        self.frames(4 * SETTLING);
    }

    /// Takes effect on the next frame.
    pub fn key(&mut self, key_code: KeyCode, state: ButtonState) {
        let logical_key = match key_code {
            KeyCode::Enter => Key::Enter,
            KeyCode::Escape => Key::Escape,
            KeyCode::Tab => Key::Tab,
            KeyCode::Backspace => Key::Backspace,
            KeyCode::Delete => Key::Delete,
            KeyCode::ShiftLeft => Key::Shift,
            KeyCode::ControlLeft => Key::Control,
            _ => Key::Dead(None),
        };
        self.send(KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window: self.window });
    }

    /// Each in turn, all within one frame.
    pub fn taps(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.key(key, ButtonState::Pressed);
            self.key(key, ButtonState::Released);
        }
        self.frames(SETTLING);
    }

    pub fn press(&mut self, key: KeyCode) {
        self.taps(&[key]);
    }

    /// Types into whatever has the keyboard. Every letter comes from the space bar, so that a leak would stage.
    pub fn write(&mut self, text: &str) {
        for letter in text.chars().map(String::from) {
            let (key_code, logical_key, repeat) = (KeyCode::Space, Key::Character(letter.as_str().into()), false);
            let (state, text, window) = (ButtonState::Pressed, Some(letter.as_str().into()), self.window);
            self.send(KeyboardInput { key_code, logical_key, state, text, repeat, window });
            self.key(key_code, ButtonState::Released);
        }
        self.frames(SETTLING);
    }

    /// Types over the field in the row of a form that has this label, and presses Enter.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        let at = self.find(label);
        let beside = |rect: &&Rect| (rect.center().y - at.y).abs() < 6.0 && rect.left() > at.x;
        let fields = self.get::<Words>().0.iter().map(|(_, rect)| rect).filter(beside);
        let field = fields.min_by(|a, b| a.left().total_cmp(&b.left())).expect("a field beside the label");
        self.click_at(field.center(), MouseButton::Left);
        self.write(text);
        self.press(KeyCode::Enter);
    }
}

/// The renderer would do this.
fn fill_the_window(mut camera: Single<&mut Camera>, window: Single<&Window>) {
    camera.computed.target_info = Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: 1.0 });
}

fn read_words(output: Single<&EguiFullOutput>, mut words: ResMut<Words>) {
    fn gather(shape: &Shape, clip: Rect, words: &mut Words) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| gather(shape, clip, words)),
            Shape::Text(text) if clip.contains(text.visual_bounding_rect().center()) => {
                words.0.push((text.galley.text().into(), text.visual_bounding_rect()))
            }
            _ => {}
        }
    }
    words.0.clear();
    let shapes = output.0.iter().flat_map(|output| &output.shapes);
    shapes.for_each(|clipped| gather(&clipped.shape, clipped.clip_rect, &mut words));
}
