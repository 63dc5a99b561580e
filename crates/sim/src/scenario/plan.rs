//! The steps of a plan, as a scenario writes them.

use super::{Context, When, parse_instant};
use crate::order::check_action;
use serde::Deserialize;
use serde::de::IgnoredAny;
use worldline_input::quantity::{Angle, Length, Share, Speed};
use worldline_input::{Problem, Problems, Spanned, unknown};
use worldline_pilot::{Action, Orbit, Step, Trigger};
use worldline_planet::Departure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StepFile {
    at: Option<Spanned<When>>,
    #[serde(rename = "do")]
    verb: Spanned<String>,
    altitude: Option<Length>,
    inclination: Option<Angle>,
    departure: Option<Departure>,
    prograde: Option<Speed>,
    normal: Option<Speed>,
    radial: Option<Speed>,
    throttle: Option<Share>,
    /// Known only so that neither is taken for a misspelling of its opposite.
    retrograde: Option<IgnoredAny>,
    antinormal: Option<IgnoredAny>,
}

/// `departure` is the launch site's own.
pub(super) fn steps(
    plan: &[Spanned<StepFile>],
    departure: Departure,
    context: &Context,
) -> Result<Vec<Step>, Problems> {
    let (mut steps, mut problems, mut latest) = (Vec::new(), Problems::default(), context.start);
    for written in plan {
        let Some(step) = problems.keep(step(written, departure, context)) else { continue };
        if let Trigger::Time(time) = step.at {
            if time < latest {
                let cause = "this step's time is before an earlier step's; steps run in the order that they are listed";
                problems.push(context.document.problem(&written.get_ref().verb, cause));
            }
            latest = latest.max(time);
        }
        steps.push(step);
    }
    problems.or(steps)
}

fn step(step: &Spanned<StepFile>, departure: Departure, context: &Context) -> Result<Step, Problem> {
    let (file, document) = (step.get_ref(), context.document);
    let at = file.at.as_ref().map(|at| trigger(&at.get_ref().0, context).map_err(|cause| document.problem(at, cause)));
    let at = at.transpose()?.unwrap_or(Trigger::AfterPrevious);
    Ok(Step { at, action: file.action(departure).map_err(|cause| document.problem(&file.verb, cause))? })
}

fn trigger(text: &str, context: &Context) -> Result<Trigger, String> {
    match text.trim().to_lowercase().as_str() {
        "apoapsis" | "apogee" => Ok(Trigger::Apoapsis),
        "periapsis" | "perigee" => Ok(Trigger::Periapsis),
        word if !word.contains(|c: char| c.is_ascii_digit()) => {
            Err(unknown("time or event", text, ["apoapsis", "periapsis", "T+60 s"]))
        }
        _ => parse_instant(text, context.start, context.system).map(Trigger::Time),
    }
}

impl StepFile {
    fn action(&self, departure: Departure) -> Result<Action, String> {
        let verb = self.verb.get_ref().trim().to_lowercase();
        for (given, key, opposite) in
            [(self.retrograde, "retrograde", "prograde"), (self.antinormal, "antinormal", "normal")]
        {
            if given.is_some() {
                return Err(format!("there is no `{key}`; give a negative `{opposite}`"));
            }
        }
        let action = match verb.as_str() {
            "ascend" => Action::Ascend(Orbit {
                altitude: self.altitude.ok_or("`ascend` needs an `altitude`, such as \"200 km\"")?.0,
                inclination: self.inclination.map(|angle| angle.0),
                departure: self.departure.unwrap_or(departure),
            }),
            "burn" => match [self.prograde, self.normal, self.radial] {
                [None, None, None] => {
                    return Err("`burn` needs `prograde`, `normal` or `radial`, such as \"100 m/s\"".into());
                }
                parts => Action::Burn {
                    delta_v: parts.map(|part| part.unwrap_or_default().0),
                    throttle: self.throttle.map_or(1.0, |share| share.0),
                },
            },
            "circularise" | "circularize" => Action::Circularise,
            "stage" => Action::Stage,
            _ => return Err(unknown("action", &verb, ["ascend", "burn", "circularise", "stage"])),
        };
        let keys = [
            ("altitude", self.altitude.is_some(), "ascend"),
            ("inclination", self.inclination.is_some(), "ascend"),
            ("departure", self.departure.is_some(), "ascend"),
            ("prograde", self.prograde.is_some(), "burn"),
            ("normal", self.normal.is_some(), "burn"),
            ("radial", self.radial.is_some(), "burn"),
            ("throttle", self.throttle.is_some(), "burn"),
        ];
        if let Some((key, _, owner)) = keys.iter().find(|(_, given, owner)| *given && *owner != verb) {
            return Err(format!("the key \"{key}\" belongs to `{owner}`, not to `{verb}`"));
        }
        check_action(&action)?;
        Ok(action)
    }
}
