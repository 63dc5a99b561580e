// Glowing gas, summed along each line of sight through the cone that bounds it.
// In its own units it runs from x = 0 to x = -1, where its radius is 1.

#import bevy_pbr::{mesh_functions::get_world_from_local, view_transformations::position_world_to_clip}

// As `flame.rs` describes it.
struct Gas {
    core: vec3f,
    depth: f32,
    fringe: vec3f,
    ragged: f32,
    nozzle: f32,
    time: f32,
    diamonds: f32,
    soot: f32,
    thin: f32,
    lead: f32,
    body: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> gas: Gas;

const STEPS = 12;

struct Bound {
    @builtin(position) clip: vec4f,
    @location(0) place: vec3f,
    @location(1) @interpolate(flat) eye: vec3f,
    // The length, and the radius at the tail, in metres.
    @location(2) @interpolate(flat) size: vec2f,
}

// The cone starts wider than the nozzle, since the flame bulges.
fn neck() -> f32 {
    return mix(gas.nozzle, 1.0, 0.17);
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) position: vec3f) -> Bound {
    let world = get_world_from_local(instance);
    let place = vec3(position.x, position.yz * mix(neck(), 1.0, -position.x));
    let size = vec2(length(world[0].xyz), length(world[1].xyz));
    // The eye is the world's origin.
    let eye = -(world[3] * world).xyz / (size.xyy * size.xyy);
    return Bound(position_world_to_clip((world * vec4(place, 1.0)).xyz), place, eye, size);
}

// From -1 to 1.
fn eddies(at: vec3f) -> f32 {
    let bent = at + 0.7 * sin(1.3 * at.yzx + 1.7 * at.zxy);
    let waves = sin(bent) * cos(1.21 * bent.zxy);
    return 0.6 * (waves.x + waves.y + waves.z);
}

// The colour at a point, and the optical depth across the flame's radius at the tail.
fn exhaust(at: vec3f, slenderness: f32) -> vec4f {
    let down = clamp(-at.x, 1e-5, 1.0);
    let width = mix(gas.nozzle, 1.0, pow(down, 0.75));
    let out = at.yz / width;
    let packed = gas.nozzle / width;
    // In air the flow rolls up into eddies. Without it, it leaves in straight rays.
    let flow = vec3(mix(30.0, 4.0, gas.thin) * sqrt(down) - 60.0 * gas.time, 2.6 * out);
    let churn = gas.ragged * (0.75 * eddies(flow) + 0.55 * eddies(flow * vec3(2.9, 2.7, 2.7) + 3.0));
    let left = saturate(1.0 - down * (1.1 + 0.35 * churn));
    let edge = dot(out, out) * (1.0 + 2.4 * sqrt(down) * max(0.55 + 0.9 * churn, 0.0));
    let body = saturate(left * (2.0 - left) - edge);
    let begun = smoothstep(0.0, 1.0, down * slenderness / (gas.nozzle * gas.lead + 1e-5));

    let cell = down * slenderness / (2.6 * gas.nozzle);
    let diamond = gas.diamonds * left * saturate(1.0 - 2.2 * abs(fract(cell) - 0.6) - 1.5 * length(at.yz) / gas.nozzle);
    let heat = saturate(1.5 * body * left * sqrt(packed) * (1.0 + 0.45 * churn) * (1.0 - 0.45 * gas.diamonds) + 3.0 * diamond);
    let colour = mix(gas.fringe * (0.5 + 1.5 * heat) * vec3(1.0, 1.0 + 0.6 * heat, 1.0), gas.core, heat * heat * heat);
    let density = mix(body * left * sqrt(packed), body * left * left * (0.1 + packed) * saturate(0.8 + 0.9 * churn), gas.thin);
    return vec4(colour, gas.depth * (density * begun + 9.0 * diamond) / width);
}

fn plasma(at: vec3f, slenderness: f32) -> vec4f {
    // In the body's radii.
    let behind = max(-at.x, 1e-5) * slenderness / gas.body;
    let off_axis = length(at.yz) / gas.body;
    let shock = min(sqrt(2.4 * behind), 1.3 + 0.1 * behind);
    let within = off_axis / shock;
    let streaks = eddies(vec3(0.7 * behind - 45.0 * gas.time, 7.0 * at.yz / (gas.body * shock)));
    let cap = exp(-1.9 * behind) * smoothstep(1.0, 0.75, within);
    let sheath = exp(-0.3 * behind - 22.0 * (within - 0.72) * (within - 0.72)) * saturate(0.45 + 0.7 * streaks);
    let wake = exp(-2.5 * off_axis * off_axis) * (0.2 + 0.08 * streaks) * smoothstep(1.5, 5.0, behind);
    let heat = saturate(2.2 * cap + 0.4 * sheath);
    let colour = mix(mix(gas.fringe, gas.fringe.rbg * vec3(1.2, 0.8, 0.4), saturate(6.0 * wake + 2.0 * heat)), gas.core, heat * heat);
    return vec4(colour, gas.depth * (3.0 * cap + sheath + wake) * (1.0 + at.x) * (1.0 + at.x) / gas.body);
}

@fragment
fn fragment(bound: Bound) -> @location(0) vec4f {
    // A metre toward the eye, and how many of them lie inside the cone.
    let to_eye = length((bound.eye - bound.place) * bound.size.xyy);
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
    let slenderness = bound.size.x / bound.size.y;
    var light = vec4(0.0);
    for (var step = 0; step < STEPS; step++) {
        let at = bound.place + way * stride * (f32(step) + 0.2 + 0.6 * dither);
        var here: vec4f;
        if gas.body > 0.0 { here = plasma(at, slenderness); } else { here = exhaust(at, slenderness); }
        light = mix(light, vec4(here.rgb, gas.soot), 1.0 - exp(-here.a * stride / bound.size.y));
    }
    return light;
}
