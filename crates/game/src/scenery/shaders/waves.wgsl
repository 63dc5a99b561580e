// The shape of the water: wind waves, and the rings that spread from a splash.

// As in `splash.rs`.
const SPLASH_SECONDS: f32 = 40.0;
// Every wave repeats over this length, and over the time at which `frame.seconds` wraps.
const WAVE_PERIOD: f32 = 1024.0;
const WAVE_CYCLE: f32 = 4096.0;

// Each column is how many crests one train of waves has in that length, along each of the noise's axes.
const SWELL: mat4x3f = mat4x3f(vec3(21.0, 14.0, -11.0), vec3(17.0, 38.0, 13.0), vec3(58.0, -9.0, -31.0), vec3(44.0, 71.0, -67.0));
const CHOP: mat4x3f = mat4x3f(vec3(139.0, 61.0, 72.0), vec3(83.0, 223.0, -101.0), vec3(331.0, -97.0, -199.0), vec3(389.0, 463.0, 173.0));

// The slope, in the noise's axes, and the height of four trains. Those shorter than `shortest` are left out.
// `groups` is noise that bends their crests and gathers them into sets, so that no pattern repeats.
fn trains(crests: mat4x3f, offset: vec3f, groups: vec4f, steepness: f32, shortest: f32) -> vec4f {
    let place = fract(globe.noise_eye_coarse / WAVE_PERIOD) + (globe.noise_eye_fine + offset) / WAVE_PERIOD;
    let lengths = WAVE_PERIOD / vec4(length(crests[0]), length(crests[1]), length(crests[2]), length(crests[3]));
    // In deep water a wave's frequency is √(g / 2πλ).
    let cycles = round(WAVE_CYCLE * 1.25 * inverseSqrt(lengths));
    let phase = 2.0 * PI * fract(place * crests - fract(cycles * (frame.seconds / WAVE_CYCLE)) + 0.3 * groups);
    let height = steepness * lengths / (2.0 * PI) * saturate(lengths / shortest - 1.0) * max(1.0 + 0.45 * groups.yzwx, vec4(0.0));
    // Crests are sharp and troughs broad.
    let shape = exp(sin(phase) - 1.0);
    return vec4(crests * (2.0 * height * shape * cos(phase)) * (2.0 * PI / WAVE_PERIOD), dot(2.0 * height, shape - 0.466));
}

fn swell_at(offset: vec3f, shortest: f32) -> vec4f {
    return trains(SWELL, offset, noise(lumps, offset, 1024.0, 12.0), 0.05, shortest);
}

// Waves die down toward the shore, and under ice.
fn sea_state(depth: f32, temperature: f32) -> f32 {
    return saturate(0.45 * depth) * smoothstep(-8.0, -5.0, temperature);
}

struct Ripples {
    // In the body's own axes.
    slope: vec3f,
    height: f32,
    foam: f32,
}

// `offset` is from the eye. `ragged` is noise.
fn ripples_at(offset: vec3f, footprint: f32, ragged: f32) -> Ripples {
    var ripples: Ripples;
    for (var at = 0u; at < globe.splash_count; at++) {
        let away = offset - globe.splashes[at].xyz;
        let age = globe.splashes[at].w + 0.6;
        let reach = length(away) + 0.5;
        // The wave that has had just time enough to come so far (Cauchy and Poisson): long ones lead.
        let phase = 9.81 * age * age / (4.0 * reach);
        let number = phase / reach;
        let band = number * number * exp(2.0 - 1.6 * number) * saturate(2.0 - 2.0 * number * footprint);
        let steep = 0.55 * band * saturate(1.0 - age / SPLASH_SECONDS) / (1.0 + reach / 14.0);
        ripples.slope += away / reach * steep * sin(phase);
        ripples.height += steep / max(number, 0.3) * cos(phase);
        let spread = 2.5 + 2.6 * sqrt(age);
        ripples.foam += saturate(1.2 - reach / spread + 0.14 * ragged) * saturate(1.15 - sqrt(age / SPLASH_SECONDS) * 1.2 + 0.16 * ragged) * 1.5 * f32(reach < 2.0 * spread);
    }
    return ripples;
}
