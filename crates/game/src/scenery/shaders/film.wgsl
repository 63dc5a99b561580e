// From light to the picture.

@group(0) @binding(0) var light: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

// Makes up for the colour that the shoulder takes away.
const SATURATION: f32 = 1.1;

fn tone(exposed: vec3f, pixel: vec2f) -> vec4f {
    // Very bright colours spill into the other channels, so that a flame's core is white.
    let held = clamp(mix(vec3(dot(exposed, vec3(0.25, 0.6, 0.15))), exposed, SATURATION), vec3(0.0), vec3(1e3));
    let spilt = held + 0.08 * max(max(held.r, max(held.g, held.b)) - 1.0, 0.0);
    // A toe that gives contrast without losing the shadows, and a shoulder that never clips.
    let lifted = spilt * (spilt + 0.045) / (spilt + 0.16) * 1.35;
    let toned = lifted * inverseSqrt(lifted * lifted + 0.3 * lifted + 0.85);
    // Less than one step of grain keeps bands out of the sky.
    let grain = fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(toned + grain * 0.007 * sqrt(toned), 1.0);
}

@fragment
fn develop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return tone(textureLoad(light, vec2i(pixel.xy), 0).rgb, pixel.xy);
}

fn brightness(pixel: vec2i) -> f32 {
    let last = vec2i(textureDimensions(light)) - 1;
    return sqrt(saturate(textureLoad(light, clamp(pixel, vec2(0), last), 0).g));
}

// Blurs along each edge, whose direction the four corners give.
@fragment
fn smooth_and_develop(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    var colour = textureLoad(light, at, 0).rgb;
    let falling = brightness(at + vec2(1, 1)) - brightness(at - vec2(1, 1));
    let rising = brightness(at + vec2(1, -1)) - brightness(at - vec2(1, -1));
    let across = vec2(falling + rising, falling - rising);
    let strength = length(across);
    if strength > 0.12 {
        let size = vec2f(textureDimensions(light));
        let along = vec2(across.y, -across.x) / strength * 1.4;
        let ahead = textureSampleLevel(light, smoothly, (pixel.xy + along) / size, 0.0).rgb;
        let behind = textureSampleLevel(light, smoothly, (pixel.xy - along) / size, 0.0).rgb;
        colour = mix(colour, 0.5 * (min(ahead, colour + 1.0) + min(behind, colour + 1.0)), 0.67 * saturate(8.0 * (strength - 0.12)));
    }
    return tone(colour, pixel.xy);
}
