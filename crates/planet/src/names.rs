//! Bodies and barycentres by the names that SPICE, Horizons and CCSDS files use.

use crate::System;
use worldline_orbit::BodyId;

/// By NAIF id.
const BARYCENTRES: [&str; 10] =
    ["solar system", "mercury", "venus", "earth", "mars", "jupiter", "saturn", "uranus", "neptune", "pluto"];

impl System {
    /// A body or a barycentre, by name or NAIF id: `Mars`, `mars barycenter`, `ssb`, `emb` or `499`.
    pub fn identify(&self, name: &str) -> Result<BodyId, String> {
        if let Ok(id) = name.trim().parse() {
            return Ok(BodyId(id));
        }
        let spaced = name.trim().to_lowercase().replace(['_', '-'], " ");
        let system = match spaced.as_str() {
            "ssb" => Some("solar system"),
            "emb" => Some("earth"),
            full => full.strip_suffix(" barycenter").or(full.strip_suffix(" barycentre")),
        };
        let system = system.map(|system| system.trim_end_matches(" moon"));
        match BARYCENTRES.iter().position(|known| Some(*known) == system) {
            Some(id) => Ok(BodyId(id as i32)),
            None => Ok(self.find(name)?.id),
        }
    }

    /// A name that [`Self::identify`] reads back, in lower case. Anything unknown goes by its number.
    pub fn name_of(&self, id: BodyId) -> String {
        let barycentre = || Some(format!("{} barycenter", BARYCENTRES.get(usize::try_from(id.0).ok()?)?));
        self.get(id).map(|body| body.name.clone()).or_else(barycentre).unwrap_or_else(|| id.to_string())
    }

    /// The GM of a body, or of all the bodies about a planetary barycentre.
    pub fn gravitational_parameter(&self, id: BodyId) -> Option<f64> {
        if !(1..10).contains(&id.0) {
            return self.get(id).map(|body| body.mu);
        }
        let planet = self.get(BodyId(100 * id.0 + 99))?;
        let with_moons = || planet.mu + self.children(planet.id).map(|moon| moon.mu).sum::<f64>();
        Some(planet.barycentre.map_or_else(with_moons, |barycentre| barycentre.mu))
    }
}
