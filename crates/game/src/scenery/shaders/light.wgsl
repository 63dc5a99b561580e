// Shadows, and the light of lamps.

// The share of a disc left in sight by another that is `apart` from it.
fn uncovered(radius: f32, other: f32, apart: f32) -> f32 {
    let overlap = saturate((radius + other - apart) / (2.0 * min(radius, other)));
    let most = min(other / radius, 1.0);
    return 1.0 - overlap * overlap * (3.0 - 2.0 * overlap) * most * most;
}

// The share of the Sun that a sphere leaves in sight. `centre` is from the point that is lit.
fn past_sphere(centre: vec3f, radius: f32, sun: vec3f) -> f32 {
    let along = dot(centre, sun);
    return select(1.0, uncovered(along * globe.sun_angle, radius, length(centre - sun * along)), along > 0.0);
}

// The colour and opacity of the rings, seen squarely.
fn ring_at(radius: f32, footprint: f32) -> vec4f {
    let width = globe.rings.y - globe.rings.x;
    let across = (radius - globe.rings.x) / width;
    let level = log2(max(footprint / width * f32(textureDimensions(ring_map).x), 1.0));
    let ring = textureSampleLevel(ring_map, clamping, vec2(across, 0.5), level);
    return vec4(mix(vec3(1.1, 0.98, 0.8) * ring.g * ring.g, ring.rgb * ring.rgb, 0.6 * ring.a * ring.a), select(0.0, min(ring.a, 0.98), abs(across - 0.5) < 0.5));
}

// The share of the Sun that other bodies and the rings leave to a point.
fn unshaded(point: vec3f, footprint: f32) -> f32 {
    var share = 1.0;
    for (var at = 0u; at < globe.eclipser_count; at++) {
        share *= past_sphere(globe.eclipsers[at].xyz - point, globe.eclipsers[at].w, globe.sun);
    }
    if globe.rings.y > 0.0 && point.z * globe.sun.z < 0.0 {
        let crossing = point.xy - globe.sun.xy * point.z / globe.sun.z;
        share *= 0.04 + 0.96 * pow(1.0 - ring_at(length(crossing), footprint).a, 0.5 / abs(globe.sun.z));
    }
    return share;
}

// Toward the Sun, along the grid of the cube's face that `middle` lies on. See `Key::up`.
fn sun_on_grid(up: vec3f, middle: vec3f) -> vec2f {
    let size = abs(middle);
    var point = up;
    var sun = globe.sun;
    if size.y > max(size.x, size.z) {
        point = up.yzx;
        sun = sun.yzx;
    } else if size.z > size.x {
        point = up.zxy;
        sun = sun.zxy;
    }
    let along = (sun.yz * point.x - point.yz * sun.x) / (point.x * point.x + point.yz * point.yz);
    return select(along, -along.yx, point.x < 0.0);
}

// The slice of `horizon.rs` for a direction on the grid.
fn skyline_place(toward: vec2f) -> f32 {
    let square = toward / (max(abs(toward.x), abs(toward.y)) + 1e-20);
    let half_turn = select(4.0 - 2.0 * square.x, 4.0 - sign(square.x) * (4.0 - 2.0 * abs(square.y)), abs(square.x) > abs(square.y));
    return select(half_turn, 16.0 - half_turn, square.y < 0.0);
}

// The slice that holds the share of the sky's light that hills do not shut out.
const OPEN_SKY: f32 = 17.0;

// `grid` runs from 0 to 1 across the patch.
fn read_skyline(map: texture_3d<f32>, grid: vec2f, slice: f32) -> f32 {
    let size = vec3f(textureDimensions(map));
    return textureSampleLevel(map, clamping, (vec3(grid * (size.xy - 1.0), slice) + 0.5) / size, 0.0).r;
}

// The share of the Sun that stands above a skyline.
fn above_skyline(skyline: f32, sun_height: f32) -> f32 {
    let height = skyline * skyline;
    let blur = 0.012 + 0.07 * height;
    return smoothstep(-2.0 * blur, 0.0, max(sun_height, 0.0) - height);
}

// The share of the Sun that craft and buildings leave to a point, which is given from the eye.
fn outside_craft_shadow(world: vec3f) -> f32 {
    let depth = -dot(world, frame.world_from_lens[2]);
    for (var at = 0u; at < frame.cascade_count; at++) {
        if depth < frame.cascade_ends[at] {
            // The ground casts no shadow of its own, so it needs hardly any bias.
            let place = (frame.cascades[at] * vec4(world, 1.0)).xyz;
            let texel = 0.7 / f32(textureDimensions(shadow_maps).x);
            var lit = 0.0;
            for (var corner = 0u; corner < 4u; corner++) {
                let shift = (vec2(f32(corner & 1u), f32(corner >> 1u)) - 0.5) * texel;
                lit += textureSampleCompareLevel(shadow_maps, comparing, place.xy * vec2(0.5, -0.5) + 0.5 + shift, at, place.z + 1e-5);
            }
            return mix(0.25 * lit, 1.0, smoothstep(0.8, 1.0, depth / frame.cascade_ends[frame.cascade_count - 1u]));
        }
    }
    return 1.0;
}

fn lamplight(world: vec3f, normal: vec3f) -> vec3f {
    var light = vec3(0.0);
    for (var at = 0u; at < frame.lamp_count; at++) {
        let to_lamp = frame.lamp_places[at].xyz - world;
        let squared = dot(to_lamp, to_lamp) + 1.0;
        let out_of_range = squared / (frame.lamp_places[at].w * frame.lamp_places[at].w);
        let reach = saturate(1.0 - out_of_range * out_of_range);
        light += frame.lamp_colours[at].rgb * max(dot(normal, to_lamp), 0.0) * inverseSqrt(squared) / squared * reach * reach;
    }
    return light;
}
