// A flame, summed along each line of sight through the cone that bounds it.
// In its own units it runs from the nozzle at x = 0 to x = -1, where its radius is 1.

#import bevy_pbr::{mesh_functions::get_world_from_local, view_transformations::position_world_to_clip}

struct Flame {
    // The hottest colour, and the optical depth across the nozzle.
    core: vec4f,
    // The coolest colour, and how ragged the edge is.
    fringe: vec4f,
    // The length, the radii at the tail and at the nozzle, and the time.
    size: vec4f,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> flame: Flame;

const STEPS = 10;

struct Bound {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(flat) eye: vec3f,
}

fn nozzle() -> f32 {
    return flame.size.z / flame.size.y;
}

// The cone starts wider than the nozzle, since the flame bulges.
fn neck() -> f32 {
    return mix(nozzle(), 1.0, 0.17);
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) position: vec3f) -> Bound {
    let world = get_world_from_local(instance);
    let place = vec3(position.x, position.yz * mix(neck(), 1.0, -position.x));
    // The eye is the world's origin.
    let eye = -(world[3] * world).xyz / (flame.size.xyy * flame.size.xyy);
    return Bound(position_world_to_clip((world * vec4(place, 1.0)).xyz), place, eye);
}

// From -1 to 1.
fn eddies(at: vec3f) -> f32 {
    let bent = at + 0.7 * sin(1.3 * at.yzx + 1.7 * at.zxy);
    let waves = sin(bent) * cos(1.21 * bent.zxy);
    return 0.6 * (waves.x + waves.y + waves.z);
}

@fragment
fn fragment(bound: Bound) -> @location(0) vec4f {
    // A metre toward the eye, and how many of them lie inside the cone.
    let to_eye = length((bound.eye - bound.place) * flame.size.xyy);
    let way = (bound.eye - bound.place) / to_eye;
    let slope = neck() - 1.0;
    let radius = neck() + slope * bound.place.x;
    let a = dot(way.yz, way.yz) - slope * slope * way.x * way.x;
    let b = dot(bound.place.yz, way.yz) - radius * slope * way.x;
    let square = b * b - a * (dot(bound.place.yz, bound.place.yz) - radius * radius);
    let side = (sqrt(max(square, 0.0)) - b) / a;
    let end = select(1.0 + bound.place.x, -bound.place.x, way.x > 0.0) / max(abs(way.x), 1e-9);
    let inside = min(min(end, to_eye), select(end, side, square > 0.0 && side > 0.0));

    let stride = inside / f32(STEPS);
    let dither = fract(dot(bound.clip.xy, vec2(0.7548777, 0.5698403)));
    var light = vec4(0.0);
    for (var step = 0; step < STEPS; step++) {
        let at = bound.place + way * stride * (f32(step) + 0.25 + 0.5 * dither);
        let down = clamp(-at.x, 1e-5, 1.0);
        let width = mix(nozzle(), 1.0, pow(down, 0.75));
        let out = at.yz / width;
        let churn = flame.fringe.w * eddies(vec3(26.0 * down - 60.0 * flame.size.w, 3.4 * out));
        let left = saturate(1.0 - down * (1.12 + 0.22 * churn));
        let body = saturate(left * (2.0 - left) - dot(out, out) * (1.0 + 2.2 * sqrt(down) * (0.35 + 0.35 * churn)));
        let packed = nozzle() / width;
        let heat = saturate(1.5 * body * left * sqrt(packed));
        let depth = flame.core.w * body * left * sqrt(packed) * stride / (width * flame.size.y);
        light = mix(light, vec4(mix(flame.fringe.rgb, flame.core.rgb, heat * heat * heat), 0.9), 1.0 - exp(-depth));
    }
    return light;
}
