//! The map: orbits, bodies and craft drawn over the scenery, in the screen's own units.

mod chart;
mod course;
mod handles;
mod marks;
mod picks;
pub mod sight;
#[cfg(test)]
mod tests;

use crate::camera::Rig;
use crate::desk::{Desk, Matter, Tool};
use crate::eye::Eye;
use crate::helm::Helm;
use crate::intent::Intent;
use crate::interface::theme;
use crate::routes::Routes;
use crate::screen::{Screen, View};
use crate::session::Session;
use bevy::prelude::*;
use bevy_egui::egui::{Context, CursorIcon, LayerId, PointerButton, Pos2};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use chart::Chart;
use picks::Pick;
use sight::Sight;
use worldline_sim::route::Foreseen;

/// In points: how near to a path a click must be.
const NEAR: f32 = 9.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw);
}

/// Where the mouse is, unless that is over a panel or it is dragging.
pub fn pointer(context: &Context) -> Option<Pos2> {
    let at = context.input(|input| input.pointer.interact_pos().filter(|_| !input.pointer.is_decidedly_dragging()))?;
    context.layer_id_at(at).is_none_or(|layer| layer == LayerId::background()).then_some(at)
}

fn draw(
    mut contexts: EguiContexts,
    (session, routes, helm): (Res<Session>, Res<Routes>, Res<Helm>),
    (screen, eye, rig): (Res<Screen>, Res<Eye>, Res<Rig>),
    mut desk: ResMut<Desk>,
    mut menu: Local<Option<(Pos2, Pick)>>,
    mut intents: MessageWriter<Intent>,
) -> Result {
    if screen.view != View::Map {
        *menu = None;
        return Ok(());
    }
    let (context, simulation, mut asked) = (&*contexts.ctx_mut()?, &session.simulation, Vec::new());
    let (painter, matter) = (context.layer_painter(LayerId::background()), Matter::of(&session, &routes, &helm));
    let sight = Sight::new(painter, context.viewport_rect(), &eye, simulation.system(), simulation.now());
    let pointer = pointer(context).filter(|_| screen.has_panels());

    let mut chart = Chart::new(&session, &eye, &sight, helm.target(&session));
    simulation.system().bodies().iter().for_each(|body| chart.body(body, rig.map_center(&session)));
    chart.others(&routes);
    if let Some(matter) = matter {
        if desk.ground_track {
            chart.ground_track(matter);
        }
        let edited = if let Some(Tool::Burn(draft)) = &desk.tool { Some(draft.index) } else { None };
        chart.own(matter, edited, pointer);
    }
    let edited = match (matter, &mut desk.tool) {
        (Some(matter), Some(Tool::Burn(draft))) if screen.has_panels() => {
            matter.route().and_then(|route| route.step(draft.index)).map(|burn| (matter, draft, burn))
        }
        _ => None,
    };
    let marks = std::mem::take(&mut chart.marks);
    let unburnt = |burn: &Foreseen, time| chart.locate(burn.center, time, burn.orbit.at(time).position);
    let middle = edited.as_ref().and_then(|(.., burn)| sight.place(unburnt(burn, burn.orbit.epoch), None));
    let on_mark = marks.paint(
        &sight,
        pointer,
        middle.map(|(at, _)| handles::room(at)).into_iter().chain(theme::panel_rects(context)).collect(),
    );
    let on_path = chart.on_path.filter(|(distance, ..)| *distance < NEAR && on_mark.is_none());
    if let Some((at, _)) = on_path.and_then(|(_, _, place)| sight.place(place, None)) {
        marks::hover(&sight.painter, at);
    }
    let picked = on_mark.or(on_path.map(|(_, time, _)| Pick::Path { time, trigger: None }));
    if picked.is_some() {
        context.set_cursor_icon(CursorIcon::PointingHand);
    }
    if let Some((matter, draft, burn)) = edited {
        handles::show(context, &sight, matter, draft, burn, |time| unburnt(burn, time));
    }

    let (pressed, clicked, twice) = context.input(|input| {
        let mouse = &input.pointer;
        (mouse.any_pressed(), mouse.any_click(), mouse.button_double_clicked(PointerButton::Primary))
    });
    let on_menu = |at| context.layer_id_at(at).is_some_and(|layer| layer.id == bevy_egui::egui::Id::new("pick"));
    let was_open = menu.is_some();
    menu.take_if(|_| {
        !screen.has_panels()
            || (clicked || pressed && pointer.is_none()) && !context.pointer_interact_pos().is_some_and(on_menu)
    });
    if let Some(at) = pointer.filter(|_| clicked) {
        let on_ground = || {
            sight
                .ground(at)
                .map(|(body, point)| Pick::Body(body, Some(simulation.system().body(body).shape.place(point))))
        };
        match picked.or_else(|| on_ground().filter(|_| !was_open || twice)) {
            Some(pick) if twice || matches!(pick, Pick::Step(_)) => asked.extend(pick.at_once()),
            pick => *menu = pick.map(|pick| (at, pick)),
        }
    }
    menu.take_if(|(at, pick)| !pick.menu(context, *at, &session, matter, &mut asked));
    intents.write_batch(asked);
    Ok(())
}
