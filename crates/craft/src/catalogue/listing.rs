//! The catalogue as someone choosing from it sees it: what each part is, and what can be chosen for it.

use super::definition::Definition;
use super::{Catalogue, Choices, Dimension, choices};
use crate::Part;
use serde::Deserialize;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Command,
    Tanks,
    Engines,
    Solids,
    Coupling,
    #[default]
    Structure,
    Aero,
    Control,
    Landing,
    Power,
    Payload,
}

/// Where the shop lets a part go. A design file may put it anywhere.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mounting {
    /// Above or below another.
    Stack,
    /// Against another's skin.
    Side,
    #[default]
    Either,
}

/// One kind of part.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub name: &'a str,
    definition: &'a Definition,
}

/// Something that a tank can be given.
#[derive(Debug, Clone, PartialEq)]
pub struct Propellant<'a> {
    pub name: &'a str,
    /// Those of a mixture, which a tank can also hold alone.
    pub fuel: Option<&'a str>,
    pub oxidiser: Option<&'a str>,
}

impl Category {
    pub const ALL: [(Self, &'static str); 11] = [
        (Self::Command, "Command"),
        (Self::Tanks, "Tanks"),
        (Self::Engines, "Engines"),
        (Self::Solids, "Solids"),
        (Self::Coupling, "Coupling"),
        (Self::Structure, "Structure"),
        (Self::Aero, "Aero"),
        (Self::Control, "Control"),
        (Self::Landing, "Landing"),
        (Self::Power, "Power"),
        (Self::Payload, "Payload"),
    ];

    pub fn title(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Catalogue {
    pub fn listing(&self, name: &str) -> Option<Listing<'_>> {
        self.definitions.get_key_value(name).map(|(name, definition)| Listing { name, definition })
    }

    /// The parts that every one of these words describes, by category. Those that have the words in their title lead,
    /// then those that come in any size, and the stronger engines.
    pub fn search(&self, words: &str) -> Vec<Listing<'_>> {
        let words = words.to_lowercase();
        let all_in = |text: &str| words.split_whitespace().all(|word| text.contains(word));
        let rank = |listing: Listing| {
            let Definition { title, description, category, engine, .. } = listing.definition;
            let burns = engine.as_ref().map_or("", |engine| &engine.get_ref().propellant);
            let about = format!("{} {title} {description} {} {burns}", listing.name, category.title());
            let thrust = engine.as_ref().map_or(0, |engine| engine.get_ref().vacuum_thrust.0 as u64);
            let within = (listing.definition.options.is_empty(), std::cmp::Reverse(thrust), title.clone());
            all_in(&about.to_lowercase()).then(|| (!all_in(&title.to_lowercase()), *category, within))
        };
        let listings = self.definitions.iter().map(|(name, definition)| Listing { name, definition });
        let mut found: Vec<_> = listings.filter_map(|listing| Some((rank(listing)?, listing))).collect();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found.into_iter().map(|(_, listing)| listing).collect()
    }

    /// A part with nothing chosen for it.
    pub fn sample(&self, listing: Listing) -> Part {
        self.resolve(listing.name, &Choices::default()).expect("checked on loading")
    }

    /// The mixtures, and then the resources that are in none of them and are not a solid motor's.
    pub fn propellants(&self) -> Vec<Propellant<'_>> {
        let mixtures = &self.propellants.mixtures;
        let mixed = mixtures.iter().map(|(name, shares)| {
            let find = |wanted| shares.get_ref().keys().map(String::as_str).find(|of| self.is_oxidiser(of) == wanted);
            Propellant { name, fuel: find(false), oxidiser: find(true) }
        });
        let grains = || self.definitions.values().filter(|part| part.is_solid()).filter_map(|part| part.tank.as_ref());
        let plain = self.propellants.resources.keys().filter(|name| {
            !mixtures.values().any(|shares| shares.get_ref().contains_key(*name))
                && !grains().any(|grain| grain.get_ref().contents == **name)
        });
        mixed.chain(plain.map(|name| Propellant { name, fuel: None, oxidiser: None })).collect()
    }

    pub fn is_oxidiser(&self, resource: &str) -> bool {
        self.propellants.oxidisers.iter().any(|oxidiser| oxidiser == resource)
    }
}

impl<'a> Listing<'a> {
    pub fn title(self) -> &'a str {
        &self.definition.title
    }

    pub fn description(self) -> &'a str {
        &self.definition.description
    }

    pub fn category(self) -> Category {
        self.definition.category
    }

    pub fn mounting(self) -> Mounting {
        self.definition.mounting
    }

    /// The sizes that can be chosen, with their limits.
    pub fn sizes(self) -> impl Iterator<Item = (Dimension, RangeInclusive<f64>)> + 'a {
        self.definition.options.iter().map(|(&dimension, [least, most])| (dimension, least.0..=most.0))
    }

    /// A size as it stands after these choices.
    pub fn size(self, dimension: Dimension, choices: &Choices) -> f64 {
        let usual = || self.definition.size.get_ref().get(&dimension).map(|length| length.0);
        match choices.size.get(&dimension).copied().or_else(usual) {
            None if dimension == Dimension::TopDiameter => self.size(Dimension::Diameter, choices),
            size => size.unwrap_or(0.0),
        }
    }

    pub fn most_side_points(self) -> usize {
        self.definition.side_points.map_or(0, |points| points.most)
    }

    /// Whether, beside another part, it takes one of that part's side points.
    pub fn needs_side_point(self) -> bool {
        self.definition.separation_speed.is_some()
            || matches!(self.category(), Category::Tanks | Category::Engines | Category::Solids)
    }

    /// What it holds after these choices, if it is a tank that can be given something else.
    pub fn contents<'b>(self, choices: &'b Choices) -> Option<&'b str>
    where
        'a: 'b,
    {
        let tank = self.definition.tank.as_ref().filter(|_| !self.definition.is_solid() && !self.is_thruster())?;
        Some(choices.contents.as_deref().unwrap_or(&tank.get_ref().contents))
    }

    fn is_thruster(self) -> bool {
        matches!(self.definition.device(1.0, 1.0), Some(crate::Device::Thruster(_)))
    }

    /// What it burns from other parts' tanks.
    pub fn burns(self) -> Option<&'a str> {
        let engine = self.definition.engine.as_ref()?.get_ref();
        (!engine.solid).then_some(&engine.propellant)
    }

    /// `None` unless it is an engine whose thrust can be limited.
    pub fn least_thrust_limit(self) -> Option<f64> {
        let engine = self.definition.engine.as_ref()?.get_ref();
        Some(choices::least_thrust_limit(engine.solid, engine.min_throttle.0)).filter(|least| *least < 1.0)
    }

    /// Whether it can start either folded or deployed.
    pub fn stows(self) -> bool {
        self.definition.stows()
    }
}
