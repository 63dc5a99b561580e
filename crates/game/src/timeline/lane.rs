//! One flight along the time axis: what it is doing, and what happens to it.

use super::axis::Ruler;
use crate::interface::theme::{AMBER, DIM, GREEN, INK, NIGHT, PINK, RED, SKY, SMALL, VIOLET, faded, font, line};
use crate::interface::words;
use bevy_egui::egui::{Color32, Painter, Rect, Shape, pos2, vec2};
use worldline_orbit::Instant;
use worldline_sim::{CraftId, DryRun, Event, Simulation, Status, Verdict, What};

pub const HEIGHT: f32 = 34.0;
/// The colour of each thing that a craft can be doing.
pub const LEGEND: [(&str, Color32); 5] =
    [("landed", GREEN), ("burning", AMBER), ("in air", VIOLET), ("coasting", SKY), ("docked", PINK)];

/// Steps whose ends are better told by what happens then.
const TOLD_BY_EVENTS: [&str; 6] = ["ascend", "transfer", "enter", "land", "dock", "undock"];

pub struct Lane {
    pub id: CraftId,
    pub name: String,
    pub verdict: Verdict,
    /// When each spell begins, and its place in [`LEGEND`]; `None` once the craft is gone.
    spells: Vec<(Instant, Option<usize>)>,
    pub marks: Vec<Mark>,
    /// Where the dry run stopped.
    end: Instant,
}

pub struct Mark {
    pub time: Instant,
    /// A word or two for the lane, if it is worth that.
    label: Option<String>,
    pub told: String,
    /// Red for a failure and amber for a conflict.
    alarm: Option<Color32>,
}

impl Lane {
    pub fn all(run: &DryRun) -> Vec<Self> {
        let (flown, opening) = (&run.flown, run.flown.replayed_to(run.flown.start()));
        let events = flown.events_by_time();
        let lane = |flight: &worldline_sim::Margins| {
            let own: Vec<&Event> = events.iter().copied().filter(|event| event.craft == flight.id).collect();
            let conflicts = run.conflicts.iter().filter(|conflict| conflict.id == flight.id).map(|conflict| Mark {
                time: flown.start().plus_seconds(conflict.t_s),
                label: None,
                told: conflict.cause.clone(),
                alarm: Some(AMBER),
            });
            let news =
                own.iter().filter(|event| flown.is_news(event) || label(flown, event).is_some()).map(|event| Mark {
                    time: event.time,
                    label: label(flown, event),
                    told: flown.describe(event),
                    alarm: matches!(event.what, What::PlanFailed { .. } | What::Destroyed { .. }).then_some(RED),
                });
            let (spells, marks) = (spells(&opening, flight.id, &own), news.chain(conflicts).collect());
            Self { id: flight.id, name: flight.craft.clone(), verdict: flight.verdict, spells, marks, end: flown.now() }
        };
        run.flights.iter().map(lane).collect()
    }

    /// When the craft appears.
    pub fn begins(&self) -> Option<Instant> {
        self.spells.first().map(|(time, _)| *time)
    }

    /// The spells alone, `thickness` high about `y`. What lies after `now` is fainter.
    pub fn paint_spells(&self, painter: &Painter, ruler: Ruler, y: f32, thickness: f32, now: Instant) {
        let ends = self.spells.iter().skip(1).map(|(time, _)| *time).chain([self.end]);
        let spells: Vec<_> =
            self.spells.iter().zip(ends).filter_map(|(&(from, doing), to)| Some((from, to, doing?))).collect();
        // Burns go on top, since most are narrower than a point.
        for burning in [false, true] {
            for &(from, to, doing) in spells.iter().filter(|spell| (LEGEND[spell.2].1 == AMBER) == burning) {
                let (colour, half) = (LEGEND[doing].1, thickness * if burning { 0.5 } else { 0.25 });
                for (from, to, colour) in [(from.max(now), to, faded(colour, 0.3)), (from, to.min(now), colour)] {
                    let (left, right) = (ruler.x(from), ruler.x(to).max(ruler.x(from) + 2.0));
                    if from < to {
                        painter.rect_filled(Rect::from_x_y_ranges(left..=right, y - half..=y + half), 1, colour);
                    }
                }
            }
        }
    }

    pub fn paint(&self, painter: &Painter, ruler: Ruler, place: Rect, now: Instant) {
        let y = place.top() + 23.0;
        self.paint_spells(painter, ruler, y, 8.0, now);
        let mut labelled: Vec<Rect> = Vec::new();
        let alarms_first = self
            .marks
            .iter()
            .filter(|mark| mark.alarm.is_some())
            .chain(self.marks.iter().filter(|mark| mark.alarm.is_none()));
        let marks: Vec<_> = alarms_first.filter(|mark| ruler.across.contains(ruler.x(mark.time))).collect();
        for mark in &marks {
            let Some(label) = &mark.label else { continue };
            let at = pos2(ruler.x(mark.time) + 3.0, place.top() + 3.0);
            if labelled.iter().any(|taken| taken.contains(at + vec2(0.0, 2.0))) {
                continue;
            }
            let colour = mark.alarm.unwrap_or(if mark.time <= now { INK } else { DIM });
            let galley = painter.layout_no_wrap(label.clone(), font(SMALL), colour);
            let rect =
                Rect::from_min_size(at - vec2((at.x + galley.size().x - place.right()).max(0.0), 0.0), galley.size());
            if !labelled.iter().any(|taken| taken.intersects(rect)) {
                painter.galley(rect.min, galley, colour);
                labelled.push(rect.expand2(vec2(6.0, 0.0)));
            }
        }
        for mark in marks.iter().rev().filter(|mark| mark.label.is_some() || mark.alarm.is_some()) {
            let (centre, size) = (pos2(ruler.x(mark.time), y), if mark.alarm.is_some() { 6.5 } else { 4.5 });
            let corners = [vec2(0.0, -size), vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0)];
            let colour = mark.alarm.unwrap_or(if mark.time <= now { INK } else { DIM });
            painter.add(Shape::convex_polygon(corners.map(|corner| centre + corner).into(), colour, line(1.0, NIGHT)));
        }
    }
}

fn label(simulation: &Simulation, event: &Event) -> Option<String> {
    Some(match &event.what {
        What::Liftoff => "Lift-off".into(),
        What::Orbit { .. } => "In orbit".into(),
        What::StepDone { action, name, .. } if !TOLD_BY_EVENTS.iter().any(|verb| action.starts_with(verb)) => {
            words::capitalised(name.as_deref().or(action.split(' ').next())?)
        }
        What::Soi { to, .. } => words::body(simulation.system().find(to).ok()?),
        What::AtmosphereEntry => "Entry".into(),
        What::PlanFailed { .. } => "Fails".into(),
        What::Touchdown | What::Splashdown | What::Destroyed { .. } | What::Dock { .. } | What::Undock { .. } => {
            words::title(&event.what.kind())
        }
        _ => return None,
    })
}

/// `opening` is the simulation at its start.
fn spells(opening: &Simulation, id: CraftId, events: &[&Event]) -> Vec<(Instant, Option<usize>)> {
    let is_low = |center, place: worldline_planet::Place| {
        place.altitude - opening.system().body(center).terrain.at(place.up()).surface() < 100.0
    };
    let first = opening.craft(id).map(|craft| (craft, opening.snapshot(craft).situation));
    let mut landed =
        first.is_some_and(|(craft, at)| craft.status() == Status::Resting || is_low(at.body.id, at.place()));
    let (mut in_air, mut burning, mut docked) = (first.is_some_and(|(_, at)| at.in_air()), false, 0_u32);
    let doing =
        |flags: [bool; 4]| Some([1, 0, 4, 2].into_iter().zip(flags).find(|(_, on)| *on).map_or(3, |(doing, _)| doing));
    let mut spells: Vec<_> =
        first.map(|_| (opening.start(), doing([false, landed, false, in_air]))).into_iter().collect();
    for event in events {
        match event.what {
            What::Rollout { .. } | What::Release { .. } => {
                landed = is_low(event.center, event.place);
                in_air = event.place.altitude < opening.system().body(event.center).air_top();
            }
            What::Liftoff | What::Touchdown | What::Splashdown => landed = event.what != What::Liftoff,
            What::AtmosphereEntry | What::AtmosphereExit => in_air = event.what == What::AtmosphereEntry,
            What::BurnStart | What::BurnEnd { .. } => burning = event.what == What::BurnStart,
            What::Dock { .. } => docked += 1,
            What::Undock { .. } => docked = docked.saturating_sub(1),
            What::Destroyed { .. } | What::Recovered { .. } => {
                spells.push((event.time, None));
                break;
            }
            _ => continue,
        }
        spells.push((event.time, doing([burning, landed, docked > 0, in_air])));
    }
    spells
}
