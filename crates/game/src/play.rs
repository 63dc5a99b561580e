//! The game proper, as opposed to a bare view of the solar system: its options, and its plugins.

use crate::camera::{Look, Rig};
use crate::clock::Clock;
use crate::frame::Cosmos;
use crate::screen::{Card, Screen, View};
use crate::session::{Opening, Session};
use crate::shop::{self, Shop};
use crate::{camera, clock, cue, desk, helm, intent, interface, keys, map, menu, routes, screen, session};
use anyhow::{anyhow, ensure};
use bevy::prelude::*;
use std::sync::Arc;
use worldline_sim::Universe;
use worldline_sim::scenario::parse_instant;

#[derive(clap::Args)]
#[group(id = "play")]
pub struct Options {
    /// A scenario file, a save, or the name of a built-in example [default: open the menu]
    pub scenario: Option<String>,
    /// Wait for the player: a rocket stays on its pad until it is launched by hand or by its plan
    #[arg(long, requires = "scenario")]
    hold: bool,
    /// First run to this time from the start (70s), or to this date
    #[arg(long, value_name = "TIME", requires = "scenario", allow_hyphen_values = true)]
    at: Option<String>,
    /// The view to open with: flight, map, timeline or shop
    #[arg(long, default_value = "flight", value_parser = View::parse)]
    view: View,
    /// Look at the view's subject this way. Angles are in degrees, and a distance of 1 frames it
    #[arg(long, value_name = "HEADING,PITCH,DISTANCE", value_parser = Look::parse, allow_hyphen_values = true)]
    look: Option<Look>,
    /// A design file, or the name of a design, to put in the shop
    #[arg(long)]
    design: Option<String>,
    /// Open with the interface hidden
    #[arg(long)]
    bare: bool,
}

/// A flight that is ready to be shown.
pub struct Play {
    pub session: Session,
    screen: Screen,
    clock: Clock,
    rig: Rig,
    shop: Shop,
    font: interface::Font,
}

impl Options {
    pub fn open(self, cosmos: &Cosmos) -> anyhow::Result<Play> {
        let universe = Arc::new(Universe::new(cosmos.system.clone(), cosmos.content.clone())?);
        let card = (self.scenario.is_none() && self.view == View::Flight).then_some(Card::Welcome);
        let mut screen = Screen { view: self.view, card, bare: self.bare, ..default() };
        let opening = self.scenario.map_or(Opening::first_flight(true), |name| Opening::named(name, self.hold));
        let clock = Clock::new(opening.hold);
        let mut session = Session::open(universe, opening, &mut screen)?;
        if let Some(text) = &self.at {
            let simulation = &mut session.simulation;
            let at = parse_instant(text, simulation.start(), &cosmos.system).map_err(|why| anyhow!("--at: {why}"))?;
            if at < simulation.now() {
                simulation.rewind(at);
            }
            let end = cosmos.system.span().1;
            ensure!(at <= end, "--at: the ephemeris ends at {end}; --ephemeris FILE.bsp extends it");
            simulation.advance(at);
        }
        if session.craft().is_none() && screen.view == View::Flight {
            screen.view = View::Map;
        }
        let rig = Rig::new(screen.view, self.look, session.active);
        let (universe, look) = (session.simulation.universe().clone(), self.look.filter(|_| self.view == View::Shop));
        let shop = Shop::open(universe, cosmos, self.design.as_deref(), look)?;
        Ok(Play { session, screen, clock, rig, shop, font: interface::Font::built_in()? })
    }
}

impl Play {
    /// Puts it on screen, in place of any other.
    pub fn install(self, world: &mut World) {
        let Self { session, screen, clock, rig, shop, font } = self;
        world.insert_resource(session);
        world.insert_resource(screen);
        world.insert_resource(clock);
        world.insert_resource(rig);
        world.insert_resource(shop);
        world.insert_resource(font);
    }

    /// All that works without graphics, and so in tests. What needs the renderer is added by `main`.
    pub fn add_to(self, app: &mut App) {
        self.install(app.world_mut());
        app.add_plugins((intent::plugin, screen::plugin, session::plugin, clock::plugin, helm::plugin, keys::plugin));
        app.add_plugins((
            camera::plugin,
            interface::plugin,
            map::plugin,
            menu::plugin,
            desk::plugin,
            routes::plugin,
            cue::plugin,
            crate::timeline::plugin,
            crate::recovery::plugin,
        ));
        app.add_plugins(shop::plugin);
    }
}
