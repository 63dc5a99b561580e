//! What would go wrong, in plain words, each with its remedy.

use super::{Balance, StageFigures, Surface};
use crate::shape::Shell;
use crate::tree::{groups, parent_of};
use crate::{Catalogue, Device, Electrics, Part, Structure};
use serde::Serialize;
use std::collections::BTreeSet;

/// A rocket that lifts off with less than this share of its weight to spare wastes most of its thrust.
const SLUGGISH: f64 = 1.15;
/// Skin that bears this many kelvin comes back from orbit without a shield.
const TILES: f64 = 1900.0;
/// Reaction wheels are too weak for a stage if they give less than its thrust would on an arm of this many metres.
const FEEBLE_ARM: f64 = 1e-3;
/// Batteries that last for fewer seconds than this are worth a word.
const SHORT_LIFE: f64 = 6.0 * 3600.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It cannot be launched.
    Grounded,
    /// It can be launched, but the flight is likely to fail.
    Danger,
    Advice,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Warning {
    pub severity: Severity,
    /// In a few words, and then why and what to do.
    pub title: String,
    pub advice: String,
    /// The id of the entry at fault.
    pub part: Option<String>,
}

struct Inspection<'a> {
    structure: &'a Structure,
    surface: &'a Surface,
    catalogue: &'a Catalogue,
    found: Vec<Warning>,
}

pub(super) fn all(
    structure: &Structure,
    stages: &[StageFigures],
    balance: &Balance,
    surface: &Surface,
    catalogue: &Catalogue,
) -> Vec<Warning> {
    let mut inspection = Inspection { structure, surface, catalogue, found: Vec::new() };
    inspection.command();
    inspection.engines();
    inspection.staging(stages);
    inspection.climb(stages, balance);
    inspection.steering();
    inspection.crew();
    inspection.found.sort_by_key(|warning| warning.severity);
    inspection.found
}

fn is_shield(part: &Part) -> bool {
    part.device == Some(Device::Shield)
}

impl Inspection<'_> {
    fn warn(&mut self, severity: Severity, title: &str, advice: impl Into<String>, part: Option<&Part>) {
        let part = part.map(|part| part.entry_name().to_owned());
        let warning = Warning { severity, title: title.into(), advice: advice.into(), part };
        if !self.found.contains(&warning) {
            self.found.push(warning);
        }
    }

    fn any(&self, test: impl Fn(&Part) -> bool) -> bool {
        self.structure.parts().iter().any(test)
    }

    fn title(&self, part: &Part) -> String {
        self.catalogue.listing(&part.kind).map_or(part.kind.as_str(), |listing| listing.title()).into()
    }

    fn command(&mut self) {
        if !self.structure.has_command {
            self.warn(
                Severity::Grounded,
                "No command part",
                "Nothing can fly it. Add a capsule or a probe core.",
                None,
            );
        }
        let total =
            |of: fn(Electrics) -> f64| self.structure.parts().iter().map(|part| of(part.electrics)).sum::<f64>();
        let makes_power =
            |part: &Part| part.electrics.supply > 0.0 || matches!(part.device, Some(Device::Panel { .. }));
        if let Some(part) = self.structure.parts().iter().find(|part| part.electrics.draw > 0.0)
            && !self.any(makes_power)
            && total(|of| of.capacity) < SHORT_LIFE * total(|of| of.draw)
        {
            let advice =
                format!("{} stops when the charge is gone. Add a solar panel or a generator.", self.title(part));
            self.warn(Severity::Advice, "Nothing makes power", advice, Some(part));
        }
    }

    fn engines(&mut self) {
        let parts = self.structure.parts();
        for bank in self.structure.banks() {
            let (part, pools) = (&parts[bank.parts[0]], self.structure.pools());
            let name = self.title(part);
            if part.is_never_lit() {
                self.warn(
                    Severity::Grounded,
                    "Engine is in no stage",
                    format!("{name} would never be lit."),
                    Some(part),
                );
            }
            let feeds = || bank.engine.propellants.iter().zip(&bank.sources);
            let lacking = feeds().filter(|(_, tiers)| !tiers.iter().flatten().any(|&pool| pools[pool].load > 0.0));
            let lacking: Vec<_> = lacking.map(|(portion, _)| portion.resource.as_str()).collect();
            let what = match lacking[..] {
                [] => continue,
                [resource] if self.catalogue.is_oxidiser(resource) => "oxidiser",
                [_] => "fuel",
                _ => "propellant",
            };
            let (severity, remedy) = match self.structure.plumbing.missing_for(bank.parts[0]) {
                Some(_) => (Severity::Grounded, "Add a tank to its stage, or change what one holds"),
                None => (Severity::Danger, "Its tanks are empty"),
            };
            let advice = format!("{name} needs {}. {remedy}.", lacking.join(" and "));
            self.warn(severity, &format!("Engine has no {what}"), advice, Some(part));
        }
        for engine in parts.iter().filter(|part| part.engine.is_some()) {
            let lip = engine.point(worldline_orbit::Vector::X * -engine.shape.length());
            let cuts = |wall: &&Part| {
                let own = wall.turn.inverse() * (lip - wall.position);
                let out = own.0.yz().norm();
                wall.shape
                    .radius_at(own.0.x)
                    .is_some_and(|radius| out < radius && out + engine.shape.radius() > radius + 0.05)
            };
            if parts.iter().filter(|wall| wall.shape.shell() == Shell::Open).any(|wall| cuts(&wall)) {
                let advice = format!("{} is wider than its interstage. Widen the stage.", self.title(engine));
                self.warn(Severity::Advice, "Engine sticks out", advice, Some(engine));
            }
        }
    }

    fn staging(&mut self, stages: &[StageFigures]) {
        let parts = self.structure.parts();
        let sections = groups(parts, |index| parts[index].decoupler.is_some());
        let holder = |section: &usize| Some(sections[parent_of(parts, &parts[*section])?]);
        // Those that, if they were let go, would take a command part with them.
        let cabins = parts.iter().zip(&sections).filter(|(part, _)| part.command);
        let commanded: BTreeSet<_> =
            cabins.flat_map(|(_, &section)| std::iter::successors(Some(section), holder)).collect();
        for bank in self.structure.banks().iter().filter(|bank| bank.stage != usize::MAX) {
            let (part, section) = (&parts[bank.parts[0]], sections[bank.parts[0]]);

            let mut joints =
                std::iter::successors(Some(section), holder).take_while(|section| !commanded.contains(section));
            // A tower or a separation motor is meant to be lit as it goes.
            let last = if bank.engine.solid && bank.stage > 0 { bank.stage - 1 } else { bank.stage };
            let is_cut = |joint: usize| {
                parts[joint].decoupler.is_some() && parts[joint].stage.is_some_and(|stage| stage <= last)
            };
            if self.structure.has_command && joints.any(is_cut) {
                let advice =
                    format!("{} falls away before it can burn. Put its decoupler in a later stage.", self.title(part));
                self.warn(Severity::Danger, "Engine is dropped too soon", advice, Some(part));
            }
        }
        // A lander behind a shield lights its engines after its parachute.
        let last_burn = stages.last().map(|stage| stage.vacuum.stage).filter(|_| !self.any(is_shield));
        let lights = |stage: usize| self.structure.banks().iter().any(|bank| bank.stage == stage);
        let is_early = |part: &&Part| {
            part.parachute().is_some() && part.stage.is_some_and(|stage| lights(stage) || Some(stage) < last_burn)
        };
        if let Some(part) = parts.iter().find(is_early) {
            let advice = "It is staged with or before an engine. Move it to the last stage.";
            self.warn(Severity::Danger, "Parachute opens too soon", advice, Some(part));
        }
    }

    fn climb(&mut self, stages: &[StageFigures], balance: &Balance) {
        let (body, ratio) = (&self.surface.title, stages.first().map(|stage| stage.surface_thrust_to_weight));
        match ratio {
            None if self.structure.banks().is_empty() && !self.any(|part| part.gear().is_some()) => {
                self.warn(Severity::Advice, "No engine", "It can only coast. Put an engine under a tank.", None);
            }
            Some(..=0.0) => {
                let advice = format!("Its engine does not work in the air of {body}. Put a stage under it.");
                self.warn(Severity::Danger, "Too little thrust", advice, None);
            }
            Some(ratio @ ..=1.0) => {
                let advice = format!(
                    "On {body} it lifts {:.0} % of its weight. Add engines, shorten a tank or put a stage under it.",
                    (100.0 * ratio).floor()
                );
                self.warn(Severity::Danger, "Too little thrust", advice, None);
            }
            Some(..SLUGGISH) => {
                let advice = "It will waste fuel hovering. Aim for a thrust-to-weight of 1.3.";
                self.warn(Severity::Advice, "Barely lifts off", advice, None);
            }
            _ => {}
        }
        let Balance { lopsided, upsetting, steering, surfaces, .. } = *balance;
        let climbs_in_air = self.surface.has_air() && ratio.is_some_and(|ratio| ratio > 1.0);
        let is_straight = stages.first().is_none_or(|stage| lopsided <= 1e-3 * stage.vacuum.thrust);
        if !is_straight && lopsided > steering {
            let advice = "Its thrust misses the centre of mass by more than it can steer. Make it symmetric.";
            self.warn(Severity::Danger, "Will flip", advice, None);
        } else if climbs_in_air && upsetting > steering + surfaces - lopsided && upsetting > 0.0 {
            let advice = "The wind pushes ahead of the centre of mass, harder than it can steer. Add fins at the tail.";
            self.warn(Severity::Danger, "Will flip", advice, None);
        }
    }

    fn steering(&mut self) {
        let (banks, parts) = (self.structure.banks(), self.structure.parts());
        let wheels: f64 = parts.iter().map(|part| part.torque).sum();
        for bank in banks.iter().filter(|bank| !bank.engine.solid && self.structure.jets().is_empty()) {
            let has_gimbal = banks.iter().any(|other| other.stage == bank.stage && other.gimbal_sine > 0.0);
            if !has_gimbal && wheels < FEEBLE_ARM * bank.engine.vacuum_thrust {
                let part = &parts[bank.parts[0]];
                let advice =
                    format!("{} does not swivel. Add thrusters or an attitude-control ring.", self.title(part));
                self.warn(Severity::Advice, "Stage can hardly steer", advice, Some(part));
            }
        }
    }

    fn crew(&mut self) {
        let Some(cabin) = self.structure.parts().iter().find(|part| part.crew > 0) else { return };
        if !self.surface.has_air() {
            return;
        }
        if !self.any(|part| part.parachute().is_some() || part.gear().is_some_and(|gear| gear.wheel.is_some())) {
            self.warn(
                Severity::Danger,
                "No parachute",
                "The crew has no way to land. Add one to the capsule.",
                Some(cabin),
            );
        }
        if cabin.limits.temperature < TILES && !self.any(is_shield) {
            let advice = "The crew would burn coming back from orbit. Put one under the capsule.";
            self.warn(Severity::Advice, "No heat shield", advice, Some(cabin));
        }
    }
}
