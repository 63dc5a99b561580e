//! Still atmospheres, built the way the US Standard Atmosphere 1976 is: a hydrostatic gas whose
//! temperature is piecewise linear in geopotential height, and a table above that.

use libm::{exp, log, pow};
use serde::Deserialize;
use worldline_input::quantity::{Acceleration, Finite, Length, Pressure};

/// The value that the 1976 standard uses, in J/(mol K).
const GAS_CONSTANT: f64 = 8.314_32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Air {
    pub pressure: f64,
    pub density: f64,
    pub temperature: f64,
    pub sound_speed: f64,
}

impl Air {
    pub const VACUUM: Self = Self { pressure: 0.0, density: 0.0, temperature: 0.0, sound_speed: f64::INFINITY };
}

/// The `[air]` table of a body's file.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AirFile {
    top: Length,
    surface_pressure: Pressure,
    surface_gravity: Acceleration,
    geopotential_radius: Length,
    molar_mass_g_mol: Finite,
    heat_capacity_ratio: Finite,
    /// Geopotential height in km and temperature in K, from the datum up.
    temperatures: Vec<[Finite; 2]>,
    /// Altitude in km, temperature in K, pressure in Pa and density in kg/m³.
    #[serde(default)]
    upper: Vec<[Finite; 4]>,
}

#[derive(Debug, Clone)]
struct Layer {
    base: f64,
    temperature: f64,
    lapse_rate: f64,
    pressure: f64,
}

#[derive(Debug, Clone)]
struct UpperRow {
    altitude: f64,
    temperature: f64,
    log_pressure: f64,
    log_density: f64,
}

#[derive(Debug, Clone)]
pub struct Atmosphere {
    /// The altitude below which a craft flies in air. The thin air above is for precise gravity.
    pub top: f64,
    specific_gas_constant: f64,
    heat_capacity_ratio: f64,
    gravity: f64,
    radius: f64,
    layers: Vec<Layer>,
    upper: Vec<UpperRow>,
}

impl Atmosphere {
    pub fn new(file: &AirFile) -> Result<Self, &'static str> {
        let scalars = [file.top.0, file.surface_pressure.0, file.surface_gravity.0, file.geopotential_radius.0];
        let gas = [file.molar_mass_g_mol.0, file.heat_capacity_ratio.0];
        let rows = file.temperatures.iter().map(|row| row[1].0).chain(file.upper.iter().flatten().map(|value| value.0));
        if !scalars.into_iter().chain(gas).chain(rows).all(|value| value > 0.0) {
            return Err("every figure of the air must be above zero");
        }
        let rising = file.temperatures.is_sorted_by(|a, b| a[0] < b[0]) && file.upper.is_sorted_by(|a, b| a[0] < b[0]);
        if !rising || file.temperatures.first().is_none_or(|row| row[0].0 != 0.0) || file.upper.len() == 1 {
            return Err("`temperatures` must start at height 0, `upper` needs two rows or none, and heights must rise");
        }

        let upper_row = |&[altitude, temperature, pressure, density]: &[Finite; 4]| UpperRow {
            altitude: 1e3 * altitude.0,
            temperature: temperature.0,
            log_pressure: log(pressure.0),
            log_density: log(density.0),
        };
        let mut atmosphere = Self {
            top: file.top.0,
            specific_gas_constant: 1e3 * GAS_CONSTANT / file.molar_mass_g_mol.0,
            heat_capacity_ratio: file.heat_capacity_ratio.0,
            gravity: file.surface_gravity.0,
            radius: file.geopotential_radius.0,
            layers: Vec::new(),
            upper: file.upper.iter().map(upper_row).collect(),
        };
        for (index, &[Finite(height_km), Finite(temperature)]) in file.temperatures.iter().enumerate() {
            let base = 1e3 * height_km;
            let next = file.temperatures.get(index + 1);
            let lapse_rate = next.map_or(0.0, |next| (next[1].0 - temperature) / (1e3 * next[0].0 - base));
            let pressure =
                atmosphere.layers.last().map_or(file.surface_pressure.0, |below| atmosphere.within(below, base).0);
            atmosphere.layers.push(Layer { base, temperature, lapse_rate, pressure });
        }
        Ok(atmosphere)
    }

    /// The air at a geometric altitude. It goes on thinning above [`Self::top`].
    pub fn at(&self, altitude: f64) -> Air {
        let (pressure, temperature, density) = if self.upper.first().is_some_and(|row| altitude > row.altitude) {
            let next = self.upper.partition_point(|row| row.altitude < altitude).min(self.upper.len() - 1);
            let (low, high) = (&self.upper[next - 1], &self.upper[next]);
            let share = (altitude - low.altitude) / (high.altitude - low.altitude);
            let between = |low: f64, high: f64| low + share * (high - low);
            let temperature = low.temperature + share.min(1.0) * (high.temperature - low.temperature);
            (
                exp(between(low.log_pressure, high.log_pressure)),
                temperature,
                exp(between(low.log_density, high.log_density)),
            )
        } else {
            // No ground lies this deep; the limit only keeps the formulas finite.
            let altitude = altitude.max(-12e3);
            let height = self.radius * altitude / (self.radius + altitude);
            let layer = self.layers.iter().rfind(|layer| layer.base <= height).unwrap_or(&self.layers[0]);
            let (pressure, temperature) = self.within(layer, height);
            (pressure, temperature, pressure / (self.specific_gas_constant * temperature))
        };
        let sound_speed = (self.heat_capacity_ratio * self.specific_gas_constant * temperature).sqrt();
        Air { pressure, density, temperature, sound_speed }
    }

    /// Pressure and temperature at a geopotential height (equations 33a and 33b of the standard).
    fn within(&self, layer: &Layer, height: f64) -> (f64, f64) {
        let temperature = (layer.temperature + layer.lapse_rate * (height - layer.base)).max(1.0);
        let scale = self.gravity / self.specific_gas_constant;
        let ratio = if layer.lapse_rate == 0.0 {
            exp(-scale * (height - layer.base) / temperature)
        } else {
            pow(layer.temperature / temperature, scale / layer.lapse_rate)
        };
        (layer.pressure * ratio, temperature)
    }
}
