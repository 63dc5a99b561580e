//! Raw actions, which do what a player's hands would and no more.

use crate::ascent::Compass;
use crate::decision::{Outcome, Progress};
use crate::plan::Verb;
use crate::plan::field::{Field, Words};
use crate::plan::form::Kind;
use crate::task::{Autopilot, Task};
use crate::{Decision, Hold, Manual, Note, Sense};
use libm::sincos;
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_PI_2;
use std::fmt;
use worldline_flight::Aim;
use worldline_orbit::{Instant, Rotation, Vector};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Throttle {
    pub to: f64,
}

/// Either `hold`, or `pitch` and `heading`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Attitude {
    pub hold: Option<Hold>,
    pub pitch: Option<f64>,
    pub heading: Option<f64>,
}

pub(crate) struct Stage;
pub(crate) struct Wait;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Staging {
    asked: bool,
}

impl Verb for Throttle {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let to = Field::new("to", Kind::Share, &mut self.to, "The setting, such as \"100 %\".");
        vec![to.required().within(0.0..=1.0, "lie from 0 % to 100 %")]
    }

    fn set(&self, manual: &mut Manual, _: &Sense) {
        manual.throttle = self.to;
    }
}

impl Words for Hold {
    const WORDS: &[(&str, Self)] = &[
        ("prograde", Self::Aim(Aim::Prograde)),
        ("retrograde", Self::Aim(Aim::Retrograde)),
        ("normal", Self::Aim(Aim::Normal)),
        ("antinormal", Self::Aim(Aim::Antinormal)),
        ("radial-out", Self::Aim(Aim::RadialOut)),
        ("radial-in", Self::Aim(Aim::RadialIn)),
        ("surface-prograde", Self::Aim(Aim::SurfacePrograde)),
        ("surface-retrograde", Self::Aim(Aim::SurfaceRetrograde)),
        ("still", Self::Attitude),
        ("off", Self::Off),
    ];
}

impl Verb for Attitude {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("hold", Hold::kind(), &mut self.hold, "A direction that follows the motion."),
            Field::new("pitch", Kind::Angle, &mut self.pitch, "Or one fixed in space, this far above the horizon now.")
                .within(-FRAC_PI_2..=FRAC_PI_2, "lie from −90 deg to 90 deg"),
            Field::new("heading", Kind::Angle, &mut self.heading, "With `pitch`, clockwise from north; else east."),
        ]
    }

    fn check(&self) -> Result<(), String> {
        match (self.hold, self.pitch, self.heading) {
            (Some(_), None, None) | (None, Some(_), _) => Ok(()),
            _ => Err("`attitude` needs either `hold`, or `pitch` and perhaps `heading`".into()),
        }
    }

    fn set(&self, manual: &mut Manual, sense: &Sense) {
        let fixed = |pitch: f64| {
            let (compass, (rise, run)) = (Compass::at(sense.situation), sincos(pitch));
            let (east, north) = sincos(self.heading.unwrap_or(FRAC_PI_2));
            let nose = compass.up * rise + (compass.north * north + compass.east * east) * run;
            Rotation::from_x_and_z(nose, sense.situation.rigid.attitude * Vector::Z)
        };
        (manual.hold, manual.caught) = (self.hold.unwrap_or(Hold::Attitude), self.pitch.map(fixed));
    }
}

impl Verb for Stage {
    fn begin(&self, _: Instant, sense: &Sense) -> Result<Task, String> {
        sense.vehicle.next_stage().ok_or("every stage has been fired")?;
        Ok(Staging { asked: false }.into())
    }
}

impl Verb for Wait {}

impl Autopilot for Staging {
    fn fly(&mut self, _: &Sense, _: &mut Vec<Note>) -> Outcome {
        Ok(if std::mem::replace(&mut self.asked, true) { Progress::Done } else { Decision::STAGE })
    }

    fn activity(&self) -> (String, Option<Instant>) {
        ("staging".into(), None)
    }

    fn takes_controls(&self) -> bool {
        false
    }
}

impl fmt::Display for Throttle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "throttle to {:.0} %", 100.0 * self.to)
    }
}

impl fmt::Display for Attitude {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.hold, self.pitch) {
            (_, Some(pitch)) => write!(f, "pitch to {:.0}°", pitch.to_degrees()),
            (Some(Hold::Off) | None, _) => f.write_str("let the attitude drift"),
            (Some(hold), _) => write!(f, "hold {}", hold.word()),
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("stage")
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("wait")
    }
}
