//! Flying by hand, with attitude hold.

use crate::attitude::{Steering, Target, steer_to_rate};
use crate::{Bearing, Decision, Quarry, Sense};
use serde::{Deserialize, Serialize};
use worldline_flight::cruise::is_gentle;
use worldline_flight::{Aim, Controls, Steady};
use worldline_orbit::{Hull, Inertial, Rotation, Vector};

/// With attitude hold on, the stick asks for these rates of roll, pitch and yaw, in rad/s.
const STICK_RATES: Vector<Hull> = Vector::new(0.3, 0.09, 0.09);
/// Once the stick is let go, the attitude is caught when the craft turns slower than this.
const CATCH_RATE: f64 = 2e-3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// The stick works the gimbals and wheels directly.
    #[default]
    Off,
    /// Keeps whatever attitude the craft was left in.
    Attitude,
    Aim(Aim),
    /// A direction that is fixed in space, as a burn's is.
    Along(Vector),
    /// Follows the pilot's [`Quarry`], or keeps the attitude if there is none.
    Target(Bearing),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Manual {
    pub throttle: f64,
    /// Roll right, pitch up and yaw right, each from −1 to 1.
    pub stick: Vector<Hull>,
    /// Forward, right and down, each from −1 to 1.
    #[serde(default)]
    pub translate: Vector<Hull>,
    pub hold: Hold,
    pub(crate) caught: Option<Rotation<Inertial, Hull>>,
}

impl Manual {
    pub(crate) fn decide(&mut self, sense: &Sense, quarry: Option<&Quarry>) -> Decision {
        let (hands_off, gentle) = (self.stick == Vector::ZERO, is_gentle(sense.vehicle, self.throttle));
        let powerless = !sense.grounded && crate::attitude::accelerations(sense, self.throttle) == Vector::ZERO;
        let (Steering { steer, held }, steady) = match self.hold {
            _ if sense.grounded || powerless || self.hold == Hold::Off => {
                self.caught = None;
                (Steering { steer: self.stick, held: hands_off || powerless }, Steady::Free)
            }
            _ if !hands_off => {
                self.caught = None;
                let wanted = self.stick.0.component_mul(&STICK_RATES.0).into();
                (Steering { held: false, ..steer_to_rate(sense, self.throttle, wanted) }, Steady::Free)
            }
            Hold::Aim(aim) => {
                let (state, situation) = (sense.situation.rigid.state, sense.situation);
                // Thrust and air turn the velocity too, in ways that this rate would only get wrong.
                let falling_freely = (self.throttle == 0.0 || gentle) && !situation.in_air();
                let rate = if falling_freely {
                    aim.turn_rate(state, situation.body.mu, situation.local.body_spin)
                } else {
                    Vector::ZERO
                };
                let target = Target { rate, ..Target::along(aim.direction(state, situation.local.body_spin)) };
                (target.steering(sense, self.throttle), Steady::Tracking(aim))
            }
            Hold::Along(direction) => (Target::along(direction).steering(sense, self.throttle), Steady::Still),
            Hold::Target(bearing)
                if let Some(direction) = quarry.and_then(|quarry| quarry.direction(bearing, sense)) =>
            {
                self.caught = None;
                // A target moves in ways that a coast knows nothing of, so the craft stays in flight.
                (Steering { held: false, ..Target::along(direction).steering(sense, self.throttle) }, Steady::Still)
            }
            Hold::Attitude | Hold::Off | Hold::Target(_) => (self.keep_attitude(sense), Steady::Still),
        };
        let controls = Controls { throttle: self.throttle, steer, translate: self.translate, cut_off_after: None };
        // With nothing to hold its attitude, even a gentle engine may turn the craft.
        let cruises = gentle && steady != Steady::Free && self.translate == Vector::ZERO;
        Decision {
            steady: (held && (cruises || !controls.propels(sense.vehicle))).then_some(steady),
            ..Decision::flying(controls)
        }
    }

    fn keep_attitude(&mut self, sense: &Sense) -> Steering {
        let rigid = sense.situation.rigid;
        if self.caught.is_none() && rigid.spin.norm() < CATCH_RATE {
            self.caught = Some(rigid.attitude);
        }
        match self.caught {
            Some(caught) => Target { belly: Some(caught * Vector::Z), ..Target::along(caught * Vector::X) }
                .steering(sense, self.throttle),
            None => steer_to_rate(sense, self.throttle, Vector::ZERO),
        }
    }
}
