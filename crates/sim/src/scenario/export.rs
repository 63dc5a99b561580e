//! Writing the present branch out as a scenario: its craft, its launches and their plans as they now stand.

use crate::{Craft, CraftId, Order, Recorded, Simulation, Start};
use std::collections::BTreeMap;
use std::path::Path;
use worldline_input::{Problem, Problems, write_whole};
use worldline_orbit::calendar::Scale;
use worldline_orbit::{Instant, Vector};
use worldline_pilot::form::{Context, Kind, write_instant};
use worldline_pilot::{Action, Otherwise, Standing, Step, Trigger};
use worldline_planet::Place;

/// A scenario being written, with the design files that must stand beside it.
struct Writer<'a> {
    /// After its last order.
    simulation: &'a Simulation,
    stem: String,
    /// By file name.
    designs: BTreeMap<String, &'a str>,
}

fn quoted(text: impl ToString) -> String {
    toml::Value::from(text.to_string()).to_string()
}

impl Simulation {
    /// Writes a scenario file, and beside it any design that is not a stock one. Says how many orders were left
    /// out, since a scenario holds plans but no flying by hand.
    pub fn export(&self, path: &Path) -> Result<usize, Problems> {
        if crate::is_save(path) {
            return Err(
                Problem::in_file(path.display(), "this is a save, and is not replaced; choose another name").into()
            );
        }
        let mut last = self.clone();
        last.catch_up();
        if let Some(time) = last.orders_ahead().last().map(|recorded| recorded.time) {
            last.advance(time + worldline_flight::TICK);
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut writer = Writer { simulation: &last, stem, designs: BTreeMap::new() };
        let scenario = writer.scenario().map_err(|cause| Problem::in_file(path.display(), cause))?;
        let designs = writer.designs.iter().map(|(name, text)| (path.with_file_name(name), *text));
        for (path, text) in designs.chain([(path.to_owned(), scenario.as_str())]) {
            write_whole(&path, |file| std::io::Write::write_all(file, text.as_bytes()))
                .map_err(|error| Problem::in_file(path.display(), error))?;
        }
        super::Scenario::open(&self.universe, &path.to_string_lossy())?;
        let is_planning = |order: &Order| {
            matches!(
                order,
                Order::AddStep(_) | Order::Replan(_) | Order::Schedule(_) | Order::Rename(_) | Order::Remove
            )
        };
        // A plan cannot say that one step cuts another short.
        let interrupts = |recorded: &Recorded| {
            let Order::Replan(steps) = &recorded.order else { return false };
            last.replayed_to(recorded.time).pilot(recorded.craft).is_some_and(|pilot| {
                let present = pilot.plan().len() - pilot.remaining().len();
                pilot.standing(present) == Standing::UnderWay && steps.first() != pilot.remaining().first()
            })
        };
        Ok(last.orders().iter().filter(|recorded| !is_planning(&recorded.order) || interrupts(recorded)).count())
    }
}

impl<'a> Writer<'a> {
    fn context(&self) -> Context<'a> {
        self.simulation.step_context()
    }

    fn scenario(&mut self) -> Result<String, String> {
        let (simulation, flights) = (self.simulation, self.simulation.flights());
        let (start, latest) = (simulation.start(), simulation.launches().map(|(_, due)| due.date.plus_seconds(3600.0)));
        let end = latest.fold(simulation.end().max(simulation.now()), Instant::max);
        let utc = format!("{} UTC", start.iso(Scale::Utc, 0));
        let date = if utc.parse() == Ok(start) { utc } else { format!("{} TDB", start.iso(Scale::Tdb, 9)) };
        let word = |setting: serde_json::Result<serde_json::Value>| setting.unwrap_or_default().to_string();
        let mut text = format!(
            "start = {}\nduration = {}\ngravity = {}\nsolver = {}\n",
            quoted(date),
            quoted(Kind::Time.write_number(end.seconds_since(start).ceil())),
            word(serde_json::to_value(simulation.gravity())),
            word(serde_json::to_value(simulation.solver())),
        );
        let written = simulation.history.line().checkpoints[0].rest.launches.iter();
        let mut launches: BTreeMap<_, _> = written.map(|(number, launch)| (*number, (&**launch, start))).collect();
        for recorded in simulation.orders().iter().filter(|recorded| recorded.refused.is_none()) {
            if let Order::Schedule(launch) = &recorded.order {
                launches.insert(recorded.craft.launch, (launch, recorded.time));
            }
        }
        for craft in simulation.history.origin().filter(|craft| craft.id.piece == 0 && flights.contains(&craft.id)) {
            let design = simulation.history.designs.iter().find(|(_, launches)| launches.contains(&craft.id.launch));

            text += &self.table("craft", craft.id, design.map_or("", |(text, _)| text), &self.origin(craft))?;
            for guest in craft.guests.iter().filter(|guest| flights.contains(&guest.id)) {
                let part = craft.vehicle.structure().parts().iter().find(|part| part.number == guest.root);
                let [name, part] = [simulation.name(guest.id), part.map_or("", |part| &part.id)].map(quoted);
                text += &format!("\n[[craft.payload]]\nname = {name}\npart = {part}\n{}", self.written_plan(guest.id));
            }
        }
        for (launch, (due, ordered)) in launches {
            let (id, date) =
                (CraftId { launch, piece: 0 }, quoted(write_instant(due.date.max(ordered), self.context())));
            if flights.contains(&id) {
                text += &self.table(
                    "launch",
                    id,
                    &due.design.text,
                    &format!("date = {date}\n{}", self.start(&due.start)),
                )?;
            }
        }
        Ok(text)
    }

    fn table(&mut self, kind: &str, id: CraftId, design: &'a str, start: &str) -> Result<String, String> {
        let (name, plan) = (self.simulation.name(id), self.written_plan(id));
        if design.is_empty() {
            return Err(format!("the design of {name} was not kept, since the save is older than that"));
        }
        Ok(format!("\n[[{kind}]]\nname = {}\ndesign = {}\n{start}\n{plan}", quoted(name), quoted(self.design(design))))
    }

    fn written_plan(&self, id: CraftId) -> String {
        let steps: String = self.plan(id).iter().map(|step| format!("    {},\n", step.text(self.context()))).collect();
        if steps.is_empty() { steps } else { format!("plan = [\n{steps}]\n") }
    }

    /// A stock design's name, or else that of a file.
    fn design(&mut self, text: &'a str) -> String {
        let universe = &self.simulation.universe;
        let same = |name: &String| matches!(universe.design_source(name, Path::new("")), Ok(Ok(source)) if source.document.text() == text);
        let written = self.designs.iter().find(|(_, known)| **known == text).map(|(name, _)| name.clone());
        written.or_else(|| universe.designs().into_iter().find(same)).unwrap_or_else(|| {
            let name = format!("{}.design-{}.toml", self.stem, self.designs.len() + 1);
            self.designs.insert(name.clone(), text);
            name
        })
    }

    /// With a wait wherever a step was put in that would otherwise have started before it was thought of.
    fn plan(&self, id: CraftId) -> Vec<Step> {
        let simulation = self.simulation;
        let mut steps = simulation.pilot(id).map_or(simulation.steps_to_come(id), |pilot| pilot.plan()).to_vec();
        let mut waits: BTreeMap<usize, Instant> = BTreeMap::new();
        for recorded in simulation.orders().iter().filter(|recorded| recorded.craft == id && recorded.refused.is_none())
        {
            let (Order::AddStep(_) | Order::Replan(_)) = recorded.order else { continue };
            let then = simulation.replayed_to(recorded.time);
            let Some(pilot) = then.pilot(id).filter(|_| recorded.time > simulation.start()) else { continue };
            let index = pilot.plan().len() - pilot.remaining().len();
            if steps.get(index).is_some_and(|step| pilot.remaining().first() != Some(step)) {
                waits.insert(index, recorded.time);
            }
        }
        // What a failure ended and new steps then followed is no longer the plan.
        let stopped = |index: &usize| match simulation.pilot(id).map(|pilot| pilot.standing(*index)) {
            Some(Standing::Failed(_)) => steps[*index].otherwise != Otherwise::Skip,
            standing => standing == Some(Standing::Dropped),
        };
        let last_kept = (0..steps.len()).rfind(|index| !stopped(index)).unwrap_or(0);
        let superseded: Vec<usize> = (0..last_kept).filter(stopped).collect();
        superseded.into_iter().for_each(|index| steps[index] = Step::new(Trigger::AfterPrevious, Action::Wait));
        for (index, time) in waits.into_iter().rev() {
            if !matches!(steps[index].at, Trigger::Time(own) if own >= time) {
                if let Trigger::Time(_) = steps[index].at {
                    steps[index].at = Trigger::AfterPrevious;
                }
                steps.insert(index, Step::new(Trigger::Time(time), Action::Wait));
            }
        }
        steps
    }

    fn origin(&self, craft: &Craft) -> String {
        let (simulation, start) = (self.simulation, self.simulation.start());
        let situation = craft.situation(simulation.system(), start);
        let on_pad = simulation.pads().iter().find(|(body, pad)| {
            let off_axis = pad.up().angle_to(situation.place().up()) * situation.body.shape.equatorial_radius();
            *body == craft.center() && off_axis < 20.0 && situation.place().altitude - pad.altitude < 200.0
        });
        if let Some((name, _)) = on_pad.and_then(|(body, pad)| crate::launch::site_at(simulation.system(), *body, *pad))
        {
            return self.start(&Start::Site(name.clone()));
        }
        if craft.journal.landed {
            // It faces along its nose if it is on wheels, and else along its belly.
            let (place, turn) =
                (situation.place(), situation.local.inertial_from_fixed.inverse() * situation.rigid.attitude);
            let ahead = turn * if (turn * Vector::X).dot(place.up()) > 0.5 { Vector::Z } else { Vector::X };
            let (Place { latitude, longitude, .. }, heading) =
                (place, libm::atan2(ahead.dot(place.east()), ahead.dot(place.north())));
            return self.start(&Start::Ground { body: craft.center(), latitude, longitude, heading });
        }
        let (state, center) = (situation.rigid.state.to_km(), quoted(&situation.body.name));
        let spin = situation.rigid.spin.to_array().map(|rate| format!("{rate:e} rad/s"));
        let spin = if situation.rigid.spin.norm() > 1e-9 { format!(", spin = {spin:?}") } else { String::new() };
        let (position, velocity) = state.split_at(3);
        format!("state = {{ center = {center}, position_km = {position:?}, velocity_km_s = {velocity:?}{spin} }}")
    }

    fn start(&self, start: &Start) -> String {
        let name = |body| quoted(&self.simulation.system().body(body).name);
        let [angle, length] = [Kind::Angle, Kind::Length].map(|kind| move |number| quoted(kind.write_number(number)));
        match *start {
            Start::Site(ref site) => format!("site = {}", quoted(site)),
            Start::Ground { body, latitude, longitude, heading } => {
                format!(
                    "ground = {{ body = {}, latitude = {}, longitude = {}, heading = {} }}",
                    name(body),
                    angle(latitude),
                    angle(longitude),
                    angle(heading)
                )
            }
            Start::Orbit { body, periapsis, apoapsis, inclination } => format!(
                "orbit = {{ body = {}, periapsis = {}, apoapsis = {}, inclination = {} }}",
                name(body),
                length(periapsis),
                length(apoapsis),
                angle(inclination)
            ),
        }
    }
}
