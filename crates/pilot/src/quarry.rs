//! Holding an attitude that follows a target, for a player who is flying by hand.

use crate::Sense;
use serde::{Deserialize, Serialize};
use worldline_flight::capture;
use worldline_orbit::{BodyId, Rotation, State, Vector};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quarry {
    Body(BodyId),
    Craft(String),
}

/// A direction that depends on the target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bearing {
    Toward,
    Away,
    /// Along the craft's velocity from the target.
    Prograde,
    Retrograde,
    /// With the craft's own port square to the target's.
    Port,
}

impl Bearing {
    /// Given where the target is from the craft, and how it moves from it. That does not settle [`Self::Port`].
    pub fn direction(self, target: State) -> Option<Vector> {
        match self {
            Self::Toward => target.position.direction(),
            Self::Away => (-target.position).direction(),
            Self::Prograde => (-target.velocity).direction(),
            Self::Retrograde => target.velocity.direction(),
            Self::Port => None,
        }
    }
}

impl Quarry {
    /// Where the nose should point; `None` if the target is gone.
    pub(crate) fn direction(&self, bearing: Bearing, sense: &Sense) -> Option<Vector> {
        let (own, system) = (sense.situation, sense.space.system);
        let (center, state) = match self {
            Self::Body(body) => (system.get(*body)?.id, State::ZERO),
            Self::Craft(name) => {
                let other = sense.fleet.find(name).ok()?;
                if bearing == Bearing::Port {
                    let [mine, theirs] =
                        capture::nearest_pair([(&own.rigid, sense.vehicle), (&other.situation.rigid, other.vehicle)])?;
                    let axis = mine.axis.cross(-theirs.axis).direction().unwrap_or_else(|| mine.axis.any_normal());
                    return Some(Rotation::by(axis * mine.axis.angle_to(-theirs.axis)) * own.rigid.nose());
                }
                (other.situation.body.id, other.situation.rigid.state)
            }
        };
        bearing.direction(system.state(center, own.body.id, own.now) + state - own.rigid.state)
    }
}
