//! The steps of a plan, as a scenario writes them.

use super::Context;
use std::collections::BTreeMap;
use worldline_input::{Problem, Problems, Spanned, unknown};
use worldline_pilot::form::{self, StepText};
use worldline_pilot::{Action, Step, Trigger};
use worldline_planet::Departure;

pub(super) type StepFile = Spanned<BTreeMap<Spanned<String>, toml::Value>>;

/// `departure` is the launch site's own.
pub(super) fn steps(plan: &[StepFile], departure: Departure, context: &Context) -> Result<Vec<Step>, Problems> {
    let (mut steps, mut problems, mut latest) = (Vec::new(), Problems::default(), context.start);
    for written in plan {
        let text: StepText = written.get_ref().iter().map(|(key, value)| (key.get_ref().as_str(), value)).collect();
        let read = text.read(form::Context { system: context.system, start: context.start });
        let read = read.map_err(|mistake| problem(written, &mistake.key, &mistake.cause, context));
        let Some(mut step) = problems.keep(read) else { continue };
        if let Trigger::Time(time) = step.at {
            if time < latest {
                let cause = "this step's time is before an earlier step's; steps run in the order that they are listed";
                problems.push(problem(written, "at", cause, context));
            }
            latest = latest.max(time);
        }
        if let Action::Ascend(orbit) = &mut step.action {
            orbit.leave_by_default(departure);
        }
        steps.push(step);
    }
    problems.or(steps)
}

fn problem(step: &StepFile, key: &str, cause: &str, context: &Context) -> Problem {
    let written = step.get_ref().keys().find(|own| own.get_ref() == key);
    context.document.problem_in(written.map_or(step.span(), Spanned::span), cause)
}

/// One craft's or payload's plan, as it was written and as it was read.
pub(super) struct Flight<'a> {
    pub name: &'a str,
    pub written: &'a [StepFile],
    pub steps: &'a [Step],
}

/// Refuses a step that names a craft or a step that the scenario does not have, since it would wait for ever.
pub(super) fn check_names(flights: &[Flight], context: &Context, problems: &mut Problems) {
    for flight in flights {
        for (written, step) in flight.written.iter().zip(flight.steps) {
            if let Err(cause) = check_step(step, flight, flights) {
                problems.push(problem(written, "do", &cause, context));
            }
        }
    }
}

fn check_step(step: &Step, own: &Flight, flights: &[Flight]) -> Result<(), String> {
    let named = |name: &str| flights.iter().find(|flight| flight.name == name);
    let mut others = Vec::new();
    step.visit_others(&mut |name| others.push(name));
    if let Some(name) =
        others.iter().find(|name| !flights.iter().any(|flight| crate::fleet::is_piece_of(name, flight.name)))
    {
        return Err(unknown("craft", name, flights.iter().map(|flight| flight.name)));
    }
    if step.action.target() == Some(own.name) {
        return Err("a craft cannot be its own target".into());
    }
    if let Some((name, flight)) = step.at.step().zip(step.at.craft().map_or(Some(own), named)) {
        let all = flight.steps.iter().flat_map(|step| step.fallback().iter().chain([step]));
        let names: Vec<&str> = all.filter_map(|step| step.name.as_deref()).collect();
        if !names.contains(&name) {
            return Err(unknown(&format!("step of {}", flight.name), name, names));
        }
    }
    step.fallback().iter().try_for_each(|step| check_step(step, own, flights))
}
