//! The panel of lanes, with its tools, its ruler and the playhead.

use super::axis::{Axis, Ruler};
use super::lane::{self, LEGEND, Lane};
use super::outlook::Seen;
use super::{Act, Timeline, launch, plot};
use crate::interface::icons::Icon;
use crate::interface::theme::{AMBER, DIM, GREEN, INK, NIGHT, RED, SKY, SMALL, WELL, faded, font, line, text};
use crate::interface::widgets::{self, Button};
use crate::interface::words;
use bevy_egui::egui::{Align, Align2, Color32, CursorIcon, Layout, Rangef, Rect, Sense, Ui, UiBuilder, pos2, vec2};
use worldline_orbit::Instant;
use worldline_sim::report::mission_time;
use worldline_sim::{Simulation, Verdict};

pub const NAME: &str = "lanes";
/// The width of the column of names.
const NAMES: f32 = 150.0;
const RULER: f32 = 24.0;
/// There is room for this many from the first, so that the buttons stay put while launches are added.
const FEWEST_LANES: usize = 4;
/// What the lanes leave of the window's height.
const ELSE: f32 = 515.0;
/// The playhead and the pointer find a mark within this many points.
const REACH: f32 = 5.0;

#[derive(Default)]
pub struct Board {
    pub axis: Axis,
    /// Whether the player has zoomed or panned. Until then the axis fits itself to the flights.
    moved: bool,
    /// How far the lanes are scrolled.
    scroll: f32,
    /// Where the playhead is being held.
    held: Option<Instant>,
}

impl Board {
    pub fn follow(&mut self, simulation: &Simulation, seen: &Seen) {
        if self.moved || self.held.is_some() {
            return;
        }
        let all = seen.lanes.iter().chain(seen.other.iter().flat_map(|(_, lanes)| lanes));
        let last = all.flat_map(|lane| &lane.marks).map(|mark| mark.time).fold(simulation.start(), Instant::max);
        // It widens by steps as the clock runs on past the last event, so that it is not always creeping.
        let mut axis = Axis::around(simulation.start(), last);
        while axis.to() < simulation.reached() {
            axis = axis.zoomed(1.5, simulation.start());
        }
        self.axis = axis;
    }

    fn shift(&mut self, axis: Axis, start: Instant) {
        self.moved |= axis != self.axis;
        self.axis = Axis { from: axis.from.max(start.plus_seconds(-0.1 * axis.seconds)), ..axis };
    }
}

pub fn colour(verdict: Verdict) -> Color32 {
    match verdict {
        Verdict::Done => GREEN,
        Verdict::Pending => SKY,
        Verdict::Held => AMBER,
        Verdict::Lost | Verdict::Failed => RED,
    }
}

pub fn show(ui: &mut Ui, timeline: &mut Timeline, simulation: &Simulation, acts: &mut Vec<Act>) {
    tools(ui, timeline, simulation, acts);
    let seen = timeline.outlook.seen().cloned();
    let lanes = seen.as_ref().map_or(&[][..], |seen| &seen.lanes);
    let (whole, room) = (lanes.len().max(FEWEST_LANES) as f32 * lane::HEIGHT, ui.ctx().viewport_rect().height() - ELSE);
    let height = whole.min(room.max(2.0 * lane::HEIGHT));
    let (all, _) = ui.allocate_exact_size(vec2(ui.available_width(), RULER + height + plot::HEIGHT), Sense::hover());
    let (names, chart) = all.split_left_right_at_x(all.left() + NAMES);
    let (strip, rows) =
        (chart.with_max_y(chart.top() + RULER), Rangef::new(all.top() + RULER, all.top() + RULER + height));
    let (board, start, now) = (&mut timeline.board, simulation.start(), simulation.now());

    let field = ui.interact(chart.with_min_y(rows.min), ui.id().with("field"), Sense::CLICK | Sense::DRAG);
    let (ruler, wheel) =
        (Ruler { axis: board.axis, across: chart.x_range() }, ui.input(|input| input.smooth_scroll_delta));
    if let Some(at) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(chart)) {
        board.shift(board.axis.zoomed(f64::from(-0.006 * wheel.y).exp(), ruler.time(at.x)), start);
    } else if ui.rect_contains_pointer(names) {
        board.scroll -= wheel.y;
    }
    let from = board.axis.from.plus_seconds(-f64::from(field.drag_delta().x) * ruler.seconds_a_point());
    board.shift(Axis { from, ..board.axis }, start);
    board.scroll = (board.scroll - field.drag_delta().y).clamp(0.0, whole - height);

    let (ruler, painter) = (Ruler { axis: board.axis, ..ruler }, ui.painter_at(chart));
    painter.rect_filled(strip, 4, WELL);
    ruler.paint(&painter, strip, all.bottom(), start);
    let caption = words::day(board.axis.from.max(start));
    ui.painter().text(pos2(names.left() + 7.0, strip.center().y), Align2::LEFT_CENTER, caption, font(SMALL), DIM);
    if lanes.is_empty() && !timeline.outlook.is_working() {
        let centre = pos2(chart.center().x, rows.center());
        painter.text(centre, Align2::CENTER_CENTER, "No flights yet: schedule a launch", font(13.0), DIM);
    }
    if whole > height {
        let top = rows.min + board.scroll / whole * height;
        let thumb = Rect::from_min_size(pos2(names.right() - 6.0, top), vec2(3.0, height * height / whole));
        ui.painter().rect_filled(thumb, 2, DIM);
    }

    let (clip, top) = (Rect::from_x_y_ranges(all.x_range(), rows), rows.min - board.scroll);
    for (index, lane) in lanes.iter().enumerate() {
        let row =
            Rect::from_min_size(pos2(all.left(), top + index as f32 * lane::HEIGHT), vec2(all.width(), lane::HEIGHT));
        if !row.intersects(clip) {
            continue;
        }
        let (place, selected) = (row.with_min_x(chart.left()), timeline.selected == Some(lane.id));
        let painter = ui.painter_at(place.intersect(clip));
        if selected {
            painter.rect_filled(place, 0, faded(SKY, 0.02));
        }
        lane.paint(&painter, ruler, place, now);
        let others = seen.iter().flat_map(|seen| &seen.other).flat_map(|(_, lanes)| lanes);
        for other in others.filter(|other| other.id == lane.id) {
            other.paint_spells(
                &painter,
                ruler,
                place.bottom() - 2.5,
                4.0,
                seen.as_ref().map_or(now, |seen| seen.run.flown.now()),
            );
        }
        let pointer = field.hover_pos().filter(|at| place.intersect(clip).contains(*at));
        if let Some(at) = pointer.filter(|_| !field.dragged()) {
            tell(&field, lane, ruler, at.x, start);
        }
        let named = name(ui, lane, row.with_max_x(names.right() - 9.0), clip, selected);
        if named || field.clicked() && pointer.is_some() {
            (timeline.selected, timeline.launch, timeline.editor) = (Some(lane.id), None, None);
        }
    }
    timeline.plot.show(ui, ruler, all.with_min_y(rows.max), now);
    playhead(ui, timeline, simulation, ruler, [strip, chart], acts);
}

fn tools(ui: &mut Ui, timeline: &mut Timeline, simulation: &Simulation, acts: &mut Vec<Act>) {
    ui.horizontal(|ui| {
        if Button::new("Schedule a launch").lit(timeline.launch.is_none().then_some(AMBER)).show(ui) {
            (timeline.launch, timeline.editor) = (Some(launch::Form::new(simulation)), None);
        }
        let export = Button::new("Export").hint("Write these flights and their plans as a scenario file");
        acts.extend(export.show(ui).then_some(Act::Export));
        let (verdict, colour) = match timeline.outlook.run() {
            _ if timeline.goal.is_some() => ("Flying ahead…".into(), SKY),
            None => ("Dry run under way…".into(), DIM),
            Some(run) => {
                match (run.flights.iter().filter(|flight| colour(flight.verdict) == RED).count(), run.conflicts.len()) {
                    (0, 0) => ("Dry run: no failures".into(), GREEN),
                    (0, 1) => ("Dry run: 1 conflict".into(), AMBER),
                    (0, count) => (format!("Dry run: {count} conflicts"), AMBER),
                    (1, _) => ("Dry run: 1 flight fails".into(), RED),
                    (count, _) => (format!("Dry run: {count} flights fail"), RED),
                }
            }
        };
        ui.label(text(verdict, 12.0, colour));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let board = &mut timeline.board;
            board.moved &= !Button::new("Fit").hint("Show every flight whole").show(ui);
            let in_view = (board.axis.from..board.axis.to()).contains(&simulation.now());
            let pivot = if in_view { simulation.now() } else { board.axis.from.plus_seconds(0.5 * board.axis.seconds) };
            for (icon, hint, factor) in [(Icon::Plus, "Zoom in (wheel)", 0.5), (Icon::Minus, "Zoom out (wheel)", 2.0)] {
                if Button::icon(icon, hint).show(ui) {
                    board.shift(board.axis.zoomed(factor, pivot), simulation.start());
                }
            }
            for (doing, colour) in LEGEND.into_iter().rev().filter(|_| ui.available_width() > 320.0).collect::<Vec<_>>()
            {
                ui.label(text(doing, SMALL, DIM));
                let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 4.0), Sense::hover());
                ui.painter().rect_filled(swatch.translate(vec2(2.0, 0.0)), 1, colour);
            }
        });
    });
}

/// Returns whether it was clicked.
fn name(ui: &mut Ui, lane: &Lane, place: Rect, clip: Rect, selected: bool) -> bool {
    let inner = Rect::from_center_size(place.center() + vec2(6.0, 0.0), vec2(place.width() - 12.0, widgets::HEIGHT));
    let mut cell = ui.new_child(UiBuilder::new().max_rect(inner).id_salt(lane.id));
    cell.set_clip_rect(clip);
    cell.painter().circle_filled(place.left_center() + vec2(4.0, 0.0), 3.5, colour(lane.verdict));
    widgets::item(&mut cell, &lane.name, "", "", selected).clicked()
}

/// Says what happens near the pointer.
fn tell(field: &bevy_egui::egui::Response, lane: &Lane, ruler: Ruler, x: f32, start: Instant) {
    let mut near: Vec<_> = lane.marks.iter().filter(|mark| (ruler.x(mark.time) - x).abs() < REACH).collect();
    near.sort_by_key(|mark| mark.time);
    if !near.is_empty() {
        field.clone().on_hover_ui_at_pointer(|ui| {
            for mark in near.iter().take(8) {
                widgets::note(ui, format!("{}  {}", mission_time(mark.time.seconds_since(start)), mark.told), INK);
            }
            if near.len() > 8 {
                widgets::note(ui, "Zoom in for more", DIM);
            }
        });
    }
}

/// Held, it rewinds as it moves. Beyond what has been flown, it waits to be let go.
fn playhead(
    ui: &Ui,
    timeline: &mut Timeline,
    simulation: &Simulation,
    ruler: Ruler,
    [strip, chart]: [Rect; 2],
    acts: &mut Vec<Act>,
) {
    let (now, start, painter) = (simulation.now(), simulation.start(), ui.painter_at(chart));
    let sense = Sense::CLICK | Sense::DRAG;
    let stem = Rect::from_x_y_ranges(Rangef::point(ruler.x(now)).expand(REACH), chart.y_range()).intersect(chart);
    let grip = ui.interact(strip, ui.id().with("ruler"), sense) | ui.interact(stem, ui.id().with("playhead"), sense);
    let grip = grip.on_hover_cursor(CursorIcon::ResizeHorizontal);
    let pointed = grip.interact_pointer_pos().map(|at| {
        // To the second, unless the axis shows less.
        let seconds = ruler.time(chart.x_range().clamp(at.x)).seconds_since(start).max(0.0);
        start.plus_seconds(if ruler.seconds_a_point() > 0.2 { seconds.round() } else { seconds })
    });
    let aimed = pointed.filter(|_| grip.is_pointer_button_down_on());
    match (std::mem::replace(&mut timeline.board.held, aimed), aimed) {
        (before, Some(time)) if before != aimed && time < simulation.reached() => acts.push(Act::GoTo(time)),
        (before, None) if before.is_some() || grip.clicked() || grip.drag_stopped() => {
            acts.extend(pointed.or(before).filter(|time| *time != now).map(Act::GoTo))
        }
        _ => {}
    }

    let flown =
        Rect::from_x_y_ranges(ruler.x(start)..=ruler.x(simulation.reached()), strip.bottom() - 2.0..=strip.bottom());
    painter.rect_filled(flown, 0, DIM);
    let flag = |time: Instant, words: String, colour: Color32| {
        let galley = painter.layout_no_wrap(words, font(SMALL), NIGHT);
        let half = 0.5 * galley.size().x + 6.0;
        let centre = pos2(ruler.x(time).clamp(chart.left() + half, chart.right() - half), strip.center().y);
        painter.vline(ruler.x(time), chart.y_range(), line(1.5, colour));
        painter.rect_filled(Rect::from_center_size(centre, vec2(2.0 * half, RULER - 6.0)), 4, colour);
        painter.galley(centre - 0.5 * galley.size(), galley, NIGHT);
    };
    let side = if now < ruler.axis.from {
        "‹ Now"
    } else if now > ruler.axis.to() {
        "Now ›"
    } else {
        "Now"
    };
    flag(now, side.into(), INK);
    if let Some(time) = aimed.or(timeline.goal) {
        let verb = if time < simulation.reached() { "Rewind" } else { "Warp" };
        flag(time, format!("{verb} to {}", mission_time(time.seconds_since(start))), AMBER);
    }
}
