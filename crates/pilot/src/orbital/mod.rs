//! Autopilots that stay about one body: changing an apsis or the plane, phasing, keeping station and rendezvous.

pub(crate) mod apsis;
pub(crate) mod ellipse;
pub(crate) mod phase;
pub(crate) mod plane;
pub(crate) mod rendezvous;
pub(crate) mod station;

use crate::burn::Burn;
use crate::{Other, Sense};
use worldline_flight::boundary::floor;

/// The other craft, if it is in orbit about the same body.
pub(crate) fn in_orbit<'a>(name: &str, sense: &Sense<'a>) -> Result<Other<'a>, String> {
    let (other, body) = (sense.fleet.find(name)?, sense.situation.body);
    let conic = other.situation.conic();
    let orbits = other.situation.body.id == body.id && conic.periapsis() > floor(body) && conic.period().is_some();
    if orbits { Ok(other) } else { Err(format!("{name} is not in orbit about {}", body.title)) }
}

/// Whether a step with this target can start: it waits for one that is still to launch, but not for one that is
/// in orbit, even about the wrong body.
pub(crate) fn is_ready(target: Option<&str>, sense: &Sense) -> bool {
    let flown = |name| sense.fleet.marks(name).is_some_and(|marks| marks.get("orbit").is_some());
    let debris = |name| sense.fleet.find(name).is_ok_and(|other| !other.vehicle.structure().has_command);
    target.is_none_or(|name| flown(name) || debris(name))
}

/// Early enough for a burn of any size, since its size is not known before it is planned.
pub(crate) fn longest_lead(sense: &Sense) -> f64 {
    Burn::lead(1.2 * Burn::reach(sense).min(sense.situation.rigid.state.velocity.norm()), 1.0, sense) + 2.0
}

/// A height in km, for a message.
pub(crate) fn km(metres: f64) -> String {
    format!("{:.0} km", metres / 1e3)
}
