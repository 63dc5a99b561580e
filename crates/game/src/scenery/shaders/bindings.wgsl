// What the scenery's shaders are given. `uniforms.rs` mirrors the structs.
//
// "World" is ICRF axes about the eye, and "fixed" a body's own axes. Light is already exposed: the
// value of a white matt surface that it falls on squarely.

struct Frame {
    clip_from_world: mat4x4f,
    world_from_lens: mat3x3f,
    viewport: vec2f,
    pixel_angle: f32,
    // Simulated time, wrapped.
    seconds: f32,
    // From the eye to the Sun, the angle of its radius, and its tint.
    sun: vec3f,
    sun_angle: f32,
    sun_colour: vec3f,
    // How well the stars show; 1 in a dark sky.
    starlight: f32,
    // The magnitude at which a point vanishes.
    faintest: f32,
    air_steps: u32,
    cloud_steps: u32,
    // The shadow maps that Bevy draws for the craft.
    cascade_count: u32,
    cascade_ends: vec4f,
    cascade_texels: vec4f,
    cascades: array<mat4x4f, 4>,
    // Each lamp's place and range, and its light at one metre.
    lamp_count: u32,
    lamp_places: array<vec4f, 2>,
    lamp_colours: array<vec4f, 2>,
}

struct Optics {
    gas_scattering: vec3f,
    gas_height: f32,
    gas_extinction: vec3f,
    haze_height: f32,
    haze_scattering: vec3f,
    ozone_altitude: f32,
    haze_extinction: vec3f,
    radius: f32,
    asymmetry: vec3f,
    top: f32,
    ozone: vec3f,
    airglow: vec3f,
}

struct Globe {
    // These three take an offset from the eye.
    clip_from_fixed: mat4x4f,
    world_from_fixed: mat3x3f,
    noise_from_fixed: mat3x3f,
    air: Optics,
    eye: vec3f,
    eye_altitude: f32,
    // The eye in the noise's axes, wrapped, as whole metres and the rest.
    noise_eye_coarse: vec3f,
    map_texel: f32,
    noise_eye_fine: vec3f,
    map_gamma: f32,
    map_gain: vec3f,
    saturation: f32,
    mean_colour: vec3f,
    mottle: f32,
    // Stretches the body into a sphere of `air.radius`.
    rounding: vec3f,
    bumps: f32,
    sun: vec3f,
    sun_angle: f32,
    sunlight: vec3f,
    // How far the ground reflects like the Moon's dust and not like paper.
    dust: f32,
    night_light: vec3f,
    // Stands in for the layers' bumps from afar.
    far_bumps: f32,
    // From the eye to the nearest launch site, in the noise's axes.
    clearing: vec3f,
    // The same to the ends of its runway, each with half its width.
    runway: array<vec4f, 2>,
    // The share of sunlight that is left in a total eclipse.
    umbra: vec3f,
    // Temperature at the equator and the poles, cooling a metre, and humidity.
    climate: vec4f,
    cloud_drift: vec3f,
    cloud_base: f32,
    cloud_thickness: f32,
    least_cover: f32,
    // Inner and outer radius.
    rings: vec2f,
    layer_count: u32,
    has_climate_map: u32,
    // The centre and radius of each body whose shadow falls on this one.
    eclipser_count: u32,
    eclipsers: array<vec4f, 2>,
    // From the eye to each place where something has fallen into the water, and how long ago.
    splash_count: u32,
    splashes: array<vec4f, 2>,
}

struct Layer {
    // Curves over height, slope, temperature and humidity.
    start: vec4f,
    rise: vec4f,
    end: vec4f,
    fall: vec4f,
    // Weights of the four sizes of noise, of its four patterns, and of the grains in `Grain`.
    bands: vec4f,
    pattern: vec4f,
    photographed: vec4f,
    generated: vec4f,
    tint: vec3f,
    weight: f32,
    opacity: f32,
    softness: f32,
    multiply: f32,
    veins: f32,
    bumps: f32,
    // The density and size of what stands on it, and the first and the number of its kinds.
    scatter: vec4f,
}

// A row of a table in `scatter/`.
struct Kind {
    tint: vec3f,
    shape: f32,
    share: f32,
    size: f32,
    tallness: f32,
    trunk: f32,
}

struct Stack {
    layers: array<Layer, 64>,
    kinds: array<Kind, 128>,
}

struct Point {
    position: vec3f,
    magnitude: f32,
    colour: vec3f,
    finite: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var tiling: sampler;
@group(0) @binding(2) var wrapping: sampler;
@group(0) @binding(3) var clamping: sampler;
@group(0) @binding(4) var patterns: texture_3d<f32>;
@group(0) @binding(5) var lumps: texture_3d<f32>;
@group(0) @binding(6) var materials: texture_2d<f32>;
@group(0) @binding(7) var milky_way: texture_2d<f32>;
@group(0) @binding(8) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(9) var comparing: sampler_comparison;
@group(0) @binding(10) var<storage> points: array<Point>;

@group(1) @binding(0) var<uniform> globe: Globe;
@group(1) @binding(1) var<uniform> stack: Stack;
@group(1) @binding(2) var relief: texture_3d<f32>;
@group(1) @binding(3) var colour_map: texture_2d<f32>;
@group(1) @binding(4) var sea_map: texture_2d<f32>;
@group(1) @binding(5) var cloud_map: texture_2d<f32>;
@group(1) @binding(6) var light_map: texture_2d<f32>;
@group(1) @binding(7) var climate_map: texture_2d<f32>;
@group(1) @binding(8) var ring_map: texture_2d<f32>;
@group(1) @binding(9) var direct_table: texture_2d<f32>;
@group(1) @binding(10) var diffuse_table: texture_2d<f32>;
@group(1) @binding(11) var skylight_table: texture_2d<f32>;

@group(2) @binding(0) var tile: texture_2d<f32>;
@group(2) @binding(1) var skylines: texture_3d<f32>;
@group(3) @binding(0) var parent_tile: texture_2d<f32>;
@group(3) @binding(1) var parent_skylines: texture_3d<f32>;

const PI: f32 = 3.14159265;
const NOISE_SIDE: f32 = 128.0;
const NOISE_SPREAD: f32 = 40.0 / 255.0;

// Where a direction lies on an equirectangular map.
fn map_place(up: vec3f) -> vec2f {
    return vec2(0.5 + atan2(up.y, up.x + 1e-20) / (2.0 * PI), 0.5 - atan2(up.z, length(up.xy) + 1e-20) / PI);
}

// `footprint` is, here and everywhere, the length of surface that one pixel covers.
fn read_map(map: texture_2d<f32>, place: vec2f, footprint: f32) -> vec4f {
    let texels = footprint * f32(textureDimensions(map).x) / (2.0 * PI * globe.air.radius);
    return textureSampleLevel(map, wrapping, place, log2(max(texels, 1.0)));
}

// Noise with a standard deviation of one, in shapes about an eighth of `period`, which is a power
// of two. `offset` is from the eye, in the noise's axes.
fn noise(cube: texture_3d<f32>, offset: vec3f, period: f32, footprint: f32) -> vec4f {
    let place = fract(globe.noise_eye_coarse / period) + (globe.noise_eye_fine + offset) / period;
    let level = log2(max(footprint * NOISE_SIDE / period, 1.0));
    return (textureSampleLevel(cube, tiling, place, level) - 0.5) / NOISE_SPREAD;
}

// The share of such noise that is not too fine to see.
fn resolved(period: f32, footprint: f32) -> f32 {
    return saturate(1.25 - 10.0 * footprint / period);
}

// Turns such noise into numbers spread about evenly from 0 to 1.
fn evened(value: f32) -> f32 {
    return 0.5 + 0.56 * value * inverseSqrt(value * value + 1.7);
}
