//! A body's `look.toml`: its colour, sky, clouds, rings and layers of ground.

use super::sets::Sets;
use bevy::math::Vec3;
use serde::{Deserialize, Deserializer, de::Error};
use worldline_input::quantity::{Finite, Length};
use worldline_input::{Document, Files, Problem, Spanned};
use worldline_planet::Body;

pub const MOST_LAYERS: usize = 64;

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Look {
    /// The geometric albedo, which sets the colour and brightness of the body as a point.
    pub albedo: Rgb,
    pub ground: GroundLook,
    pub climate: Climate,
    pub sky: Option<Sky>,
    pub clouds: Option<Clouds>,
    pub rings: Option<Rings>,
    #[serde(rename = "layer")]
    pub layers: Vec<Spanned<Layer>>,
    /// Those that the layers name.
    #[serde(skip)]
    pub sets: Sets,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GroundLook {
    /// The colour map is scaled to this mean, or else to the albedo.
    pub mean: Option<Rgb>,
    /// Scales the colour map by this instead, for one whose mean is not the ground's.
    pub gain: Option<Rgb>,
    /// Of the colour map about its mean.
    pub saturation: Amount,
    /// The colour map's stored values are raised to this power to give reflectance.
    pub gamma: Amount,
    /// How strongly made-up detail varies the brightness and the slope.
    pub mottle: Amount,
    pub bumps: Amount,
    pub relief: Relief,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Relief {
    Lumps,
    Craters,
}

/// At the datum. A `climate` map takes the place of all but the lapse rate.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Climate {
    pub equator_c: Finite,
    pub pole_c: Finite,
    pub cooling_per_km: Finite,
    pub humidity: Amount,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    pub gas: Particles,
    pub haze: Option<Particles>,
    pub ozone: Option<Ozone>,
    /// The colour of the thin band that shines above the limb at night.
    #[serde(default)]
    pub airglow: Rgb,
}

/// Something in the air that thins exponentially with height. Coefficients are at the datum.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Particles {
    pub scattering_per_km: Rgb,
    #[serde(default)]
    pub absorption_per_km: Rgb,
    pub scale_height: Size,
    /// The mean cosine of the scattering angle. The gas ignores it.
    #[serde(default)]
    pub asymmetry: Rgb,
}

/// A layer that only absorbs.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ozone {
    pub absorption_per_km: Rgb,
    pub altitude: Size,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clouds {
    pub base: Size,
    pub thickness: Size,
    /// The share of the sky that small clouds fill where the map is clear.
    pub least_cover: Amount,
}

/// From the centre to the left and right edges of the `rings` map.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rings {
    pub inner: Size,
    pub outer: Size,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Layer {
    pub name: String,
    pub tint: Rgb,
    pub blend: Blend,
    pub material: Material,
    pub height_m: Curve,
    pub slope_deg: Curve,
    pub temperature_c: Curve,
    pub humidity: Curve,
    /// The share of the ground that it covers where every curve is at one.
    pub weight: Amount,
    pub opacity: Amount,
    /// 1 blends evenly; more breaks it into patches with ever sharper edges.
    pub contrast: Amount,
    pub pattern: Pattern,
    pub patch_size: Size,
    /// Scales the ground's `bumps`.
    pub bumps: Amount,
    /// What stands on it. A layer with none clears the ground, unless it multiplies.
    pub scatter: Option<Things>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Things {
    /// The name of a table in `scatter/`.
    #[serde(alias = "shape")]
    pub set: Spanned<String>,
    pub size: Size,
    /// 1 packs them about their own size apart.
    pub density: Amount,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    Normal,
    Multiply,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Material {
    Grass,
    Dirt,
    Gravel,
    Rock,
    Sand,
    Snow,
    Regolith,
}

/// The first four are in the order of the channels of [`super::noise::patterns`].
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pattern {
    Blotches,
    Drifts,
    Clumps,
    Fields,
    /// Winding lines: the contours of drifts.
    Veins,
}

/// Where a curve starts to rise from zero, reaches one, starts to fall and is zero again.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "[f32; 4]")]
pub struct Curve(pub [f32; 4]);

/// A number that is not negative.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f32")]
pub struct Amount(pub f32);

/// Linear red, green and blue.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(from = "[Amount; 3]")]
pub struct Rgb(pub Vec3);

/// A length above zero.
#[derive(Debug, Clone, Copy)]
pub struct Size(pub f32);

impl Look {
    /// A body with no file is grey, and has the sky that its air suggests.
    pub fn load(files: &dyn Files, body: &Body) -> Result<Self, Problem> {
        let look = Self::read(&Self::document(files, &body.name)?, files)?;
        Ok(Self { sky: look.sky.or_else(|| Sky::of_clean_air(body)), ..look })
    }

    pub fn path(body: &str) -> String {
        format!("planets/{body}/look.toml")
    }

    /// Empty if there is no such file.
    pub fn document(files: &dyn Files, body: &str) -> Result<Document, Problem> {
        let path = Self::path(body);
        if files.list(&format!("planets/{body}")).contains(&path) {
            files.document(&path)
        } else {
            Ok(Document::new(path, ""))
        }
    }

    pub fn read(document: &Document, files: &dyn Files) -> Result<Self, Problem> {
        let mut look: Self = document.parse()?;
        if let Some(extra) = look.layers.get(MOST_LAYERS) {
            return Err(document.problem(extra, format!("a body has at most {MOST_LAYERS} layers")));
        }
        if look.rings.as_ref().is_some_and(|rings| rings.inner.0 >= rings.outer.0) {
            return Err(Problem::in_file(&document.file, "the rings' `outer` must exceed their `inner`"));
        }
        for things in look.layers.iter().filter_map(|layer| layer.get_ref().scatter.as_ref()) {
            look.sets.add(files, document, &things.set)?;
        }
        Ok(look)
    }

    pub fn ground_colour(&self) -> Vec3 {
        self.ground.mean.unwrap_or(self.albedo).0
    }
}

impl Sky {
    /// Rayleigh scattering in proportion to density, as in Earth's air.
    fn of_clean_air(body: &Body) -> Option<Self> {
        let air = body.atmosphere.as_ref()?.at(0.0);
        let gravity = body.mu / body.shape.equatorial_radius().powi(2);
        let scale_height = (air.pressure / (air.density * gravity)) as f32;
        // Beyond a few times Earth's column the ground would be lost in the glow.
        let density = (air.density as f32 / 1.225).min(3e4 / scale_height);
        let scattering_per_km = Rgb(Vec3::new(0.0058, 0.0136, 0.0331) * density);
        Some(Self {
            gas: Particles { scattering_per_km, scale_height: Size(scale_height), ..Default::default() },
            ..Self::default()
        })
    }
}

impl Default for Look {
    fn default() -> Self {
        let (ground, climate) = Default::default();
        Self {
            albedo: Rgb(Vec3::splat(0.3)),
            ground,
            climate,
            sky: None,
            clouds: None,
            rings: None,
            layers: Vec::new(),
            sets: Sets::default(),
        }
    }
}

impl Default for GroundLook {
    fn default() -> Self {
        let [saturation, gamma, mottle, bumps] = [1.0, 2.2, 0.25, 0.35].map(Amount);
        Self { mean: None, gain: None, saturation, gamma, mottle, bumps, relief: Relief::Craters }
    }
}

impl Default for Climate {
    fn default() -> Self {
        Self { equator_c: Finite(25.0), pole_c: Finite(-25.0), cooling_per_km: Finite(0.0), humidity: Amount(0.5) }
    }
}

impl Default for Particles {
    fn default() -> Self {
        let none = Rgb::default();
        Self { scattering_per_km: none, absorption_per_km: none, scale_height: Size(1.0), asymmetry: none }
    }
}

impl Default for Layer {
    fn default() -> Self {
        let everywhere = Curve([-Curve::FAR, -Curve::FAR, Curve::FAR, Curve::FAR]);
        Self {
            name: String::new(),
            tint: Rgb(Vec3::ONE),
            blend: Blend::Normal,
            material: Material::Dirt,
            height_m: everywhere,
            slope_deg: everywhere,
            temperature_c: everywhere,
            humidity: everywhere,
            weight: Amount(1.0),
            opacity: Amount(1.0),
            contrast: Amount(4.0),
            pattern: Pattern::Blotches,
            patch_size: Size(300.0),
            bumps: Amount(1.0),
            scatter: None,
        }
    }
}

impl Curve {
    /// Stands for `inf`.
    pub const FAR: f32 = 1e9;
}

/// As it is written in the file.
impl std::fmt::Display for Curve {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [a, b, c, d] = self.0.map(|point| if point.abs() < Self::FAR { point } else { point * f32::INFINITY });
        write!(f, "[{a}, {b}, {c}, {d}]")
    }
}

impl TryFrom<[f32; 4]> for Curve {
    type Error = &'static str;
    fn try_from(points: [f32; 4]) -> Result<Self, Self::Error> {
        let curve = Self(points.map(|point| point.clamp(-Self::FAR, Self::FAR)));
        points.is_sorted().then_some(curve).ok_or("a curve is four numbers, each no less than the one before")
    }
}

impl TryFrom<f32> for Amount {
    type Error = String;
    fn try_from(number: f32) -> Result<Self, String> {
        (0.0..=1e3).contains(&number).then_some(Self(number)).ok_or(format!("{number} is not from 0 to 1000"))
    }
}

impl From<[Amount; 3]> for Rgb {
    fn from(channels: [Amount; 3]) -> Self {
        Self(channels.map(|channel| channel.0).into())
    }
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Length(metres) = Length::deserialize(deserializer)?;
        let size = (1e-3..=1e10).contains(&metres).then_some(Self(metres as f32));
        size.ok_or_else(|| D::Error::custom("this length must lie between 1 mm and 10 million km"))
    }
}
