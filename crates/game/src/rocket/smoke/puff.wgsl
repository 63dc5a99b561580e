// A billow of smoke, lit as the lumpy ball that its picture describes.

#import bevy_pbr::view_transformations::position_world_to_clip

// White that faces the Sun, the sky and the ground.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> light: array<vec4f, 3>;
// The normal's x and y, how open to the sky a point is, and how thick the billow is there.
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var billows: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var smoothly: sampler;

// Directions are in the picture's axes.
struct Corner {
    @location(0) position: vec3f,
    @location(1) glow: vec3f,
    @location(2) uv: vec2f,
    @location(3) up: vec2f,
    // The way to the Sun, shortened by the cloud's own shade, and the height above the ground in radii.
    @location(4) sun: vec4f,
    @location(5) colour: vec4f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(1) glow: vec3f,
    @location(2) uv: vec2f,
    @location(3) up: vec2f,
    @location(4) sun: vec4f,
    @location(5) colour: vec4f,
}

@vertex
fn vertex(corner: Corner) -> Point {
    return Point(position_world_to_clip(corner.position), corner.glow, corner.uv, corner.up, corner.sun, corner.colour);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let billow = textureSample(billows, smoothly, point.uv);
    // Thick smoke has a firm edge and deep creases. Thin smoke has neither.
    let firm = point.colour.a;
    let cover = firm * smoothstep(0.0, mix(1.0, 0.5, firm), billow.a) * smoothstep(0.0, 0.3, point.sun.w);
    let slope = (2.0 * billow.xy - 1.0) * mix(0.35, 1.0, firm);
    let normal = vec3(slope, sqrt(saturate(1.0 - dot(slope, slope))));
    let open = mix(1.0, billow.z, firm);

    // Light wraps round a cloud, and shines through its edges when it is behind.
    let shade = length(point.sun.xyz);
    let wrapped = saturate(0.68 * dot(normal, point.sun.xyz) + 0.3 * shade) * shade;
    let through = saturate(-point.sun.z) * (1.0 - firm * billow.a);
    let sun = light[0].rgb * (0.8 * wrapped * mix(0.55, 1.0, open) + 0.6 * through * through + 0.05);
    let ambient = mix(light[2].rgb, light[1].rgb, 0.62 + 0.38 * dot(slope, point.up)) * mix(0.55, 1.1, open);
    let fire = point.glow * pow(vec3(1.35 - 0.95 * open + 0.45 * billow.a), vec3(1.7, 2.3, 2.9));
    return vec4(point.colour.rgb * (sun + ambient) + fire, 1.0) * cover;
}
