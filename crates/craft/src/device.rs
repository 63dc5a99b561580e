//! What a part does besides holding, thrusting or letting go.

use serde::{Deserialize, Serialize};
use worldline_orbit::{Hull, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    Thruster(Thruster),
    Gear(Gear),
    Parachute(Parachute),
    Wing(Wing),
    /// Its contents are ablator, which boils away instead of letting it heat further.
    Shield,
    Port(Port),
    /// Turns to face the Sun, and gives this many watts at 1 au.
    Panel {
        power: f64,
    },
    /// Takes and keeps surface samples without a crew.
    Sampler,
}

/// A block of jets that can push either way along each axis. It burns [`crate::MONOPROPELLANT`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thruster {
    pub thrust: f64,
    pub exhaust_speed: f64,
}

/// A landing leg or a wheel.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gear {
    /// The centre of the foot or wheel when it is down and unloaded, in the part's own axes.
    pub foot: Vector<Hull>,
    pub radius: f64,
    pub stroke: f64,
    /// In N/m.
    pub stiffness: f64,
    pub retracts: bool,
    pub wheel: Option<Wheel>,
}

/// Rolls along the craft's x axis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wheel {
    /// The greatest angle, at walking pace.
    pub steering: f64,
    /// Forces at the rim.
    pub brake: f64,
    pub motor: f64,
    /// The speed at which the motor's pull has fallen to nothing.
    pub top_speed: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Parachute {
    /// The drag coefficient times the area, when fully open.
    pub drag_area: f64,
    /// The share of that to which it is held for the first `reefed_for` seconds.
    pub reefed: f64,
    pub reefed_for: f64,
    /// It tears above either of these.
    pub max_pressure: f64,
    pub max_mach: f64,
    /// A drogue is cut away when a main opens.
    pub drogue: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wing {
    /// The angle of attack at which the flow lets go.
    pub stall: f64,
    /// The change in its angle of attack that full steering is worth; zero without a control surface.
    pub control: f64,
}

/// Its face is the top of the part, and it mates with a port of the same diameter.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Port {
    /// Whether it is latched to its parent, which is another craft's port.
    pub mated: bool,
}

/// What a part can bear, other than a blow.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Of its skin, in kelvin.
    pub temperature: f64,
    /// Of the deceleration that the air causes.
    pub acceleration: f64,
    /// Of the dynamic pressure, while it is out in the wind.
    pub pressure: Option<f64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { temperature: 1100.0, acceleration: 60.0 * worldline_orbit::G0, pressure: None }
    }
}

/// In joules and watts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Electrics {
    pub capacity: f64,
    /// From a fuel cell or a radioisotope generator.
    pub supply: f64,
    /// A part that draws power works only while there is charge. An engine or a motor draws only as it runs.
    pub draw: f64,
}

impl Parachute {
    /// Seconds in which the canopy fills to its reefed size, and then to its full size.
    const FILLING: [f64; 2] = [1.0, 5.0];

    /// The drag area `seconds` after it began to open.
    pub fn drag_area_after(&self, seconds: f64) -> f64 {
        let [first, second] =
            [seconds / Self::FILLING[0], (seconds - self.reefed_for) / Self::FILLING[1]].map(|t| t.clamp(0.0, 1.0));
        self.drag_area * (self.reefed * first * first + (1.0 - self.reefed) * second * second)
    }

    pub fn time_to_fill(&self) -> f64 {
        Self::FILLING[0].max(self.reefed_for + Self::FILLING[1])
    }
}
