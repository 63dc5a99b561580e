// Plants and rocks, each one square that faces the eye, and the shadow of each as another on the ground.

// As in `look.rs`.
const CONE: f32 = 1.0;
const ROCK: f32 = 2.0;

struct Thing {
    // Of its foot, from the eye.
    offset: vec3f,
    up: vec3f,
    // Half its width, and half its height. Zero where there is nothing.
    size: vec2f,
    shape: f32,
    albedo: vec3f,
}

// `traits` is the slope and three random numbers.
fn thing_at(place: vec4f, traits: vec4f, placing: Placing) -> Thing {
    let offset = placing.from_eye.xyz + place.xyz;
    let up = vertical(placing.centre.xyz + place.xyz);
    var thing = Thing(offset, up, vec2(0.0), 0.0, vec3(0.0));
    // Each shrinks away at a distance of its own, so that no ring shows.
    let near = saturate(5.0 * (1.0 - length(offset) / (placing.from_eye.w * (0.5 + 0.5 * traits.z))));
    if near == 0.0 || traits.y > 1.0 {
        return thing;
    }
    let spacing = placing.corner.z;
    let site = vec4(place.w, traits.x, climate_at(up, place.w));
    let soil = soil_at(map_place(up), globe.noise_from_fixed * offset, up, site, 0.1 * spacing);
    // The tier that suits a layer's size has the most of them, and the others have smaller or larger ones.
    let mismatch = abs(log2(spacing / soil.scatter.y));
    let chance = soil.scatter.x * select(select(0.0, 0.3, mismatch < 3.0 || spacing < soil.scatter.y), 1.0, mismatch < 1.0);
    if traits.y < chance {
        let radius = min(0.85 * spacing, 0.9 * soil.scatter.y) * (0.35 + 0.65 * traits.z * traits.z) * near;
        let tall = select(0.5 + 0.4 * traits.w, 1.7, soil.scatter.z == CONE);
        thing = Thing(offset, up, radius * vec2(1.0, tall), soil.scatter.z, soil.albedo);
    }
    return thing;
}

fn thing_corner(index: u32) -> vec2f {
    return 2.0 * vec2(f32(index & 1u), f32((index >> 1u) & 1u)) - 1.0;
}

struct ThingVertex {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    // These two are in the square's own axes, with z toward the eye. They end in its shape and a random number.
    @location(1) @interpolate(flat) sun: vec4f,
    @location(2) @interpolate(flat) up: vec4f,
    // As they reach the eye from it.
    @location(3) @interpolate(flat) direct: vec3f,
    @location(4) @interpolate(flat) skylight: vec3f,
    @location(5) @interpolate(flat) glow: vec3f,
    // The length of one pixel, in radii.
    @location(6) @interpolate(flat) pixel: f32,
}

@vertex
fn thing_vertex(@builtin(vertex_index) index: u32, @location(0) place: vec4f, @location(1) traits: vec4f, placing: Placing) -> ThingVertex {
    var out: ThingVertex;
    let thing = thing_at(place, traits, placing);
    if thing.size.x == 0.0 {
        return out;
    }
    let centre = thing.offset + thing.up * thing.size.y * select(0.6, 0.25, thing.shape == ROCK);
    let reach = length(centre);
    let back = -centre / reach;
    let right = normalize(cross(thing.up, back) + 1e-6);
    let axes = mat3x3f(right, cross(back, right), back);
    let steep = dot(back, thing.up);
    out.corner = thing_corner(index);
    let across = out.corner * vec2(thing.size.x, mix(thing.size.y, thing.size.x, steep * steep));
    // It shrinks out of the way of an eye that would be inside it.
    let drawn = centre + axes * vec3(across, 0.5 * thing.size.x) * saturate(reach / thing.size.x - 1.5);
    out.position = globe.clip_from_fixed * vec4(drawn, 1.0);
    out.sun = vec4(globe.sun * axes, thing.shape);
    out.up = vec4(thing.up * axes, traits.w);
    out.pixel = reach * frame.pixel_angle / thing.size.x;

    let point = (globe.eye + centre) * globe.rounding;
    let veil = air_before(point, -back, reach, 1u);
    let light = light_on(centre, thing.up, place.w, read_table(direct_table, table_place(point)), read_table(skylight_table, table_place(point)), 1.0);
    let hue = select(mix(vec3(1.15, 1.2, 1.3), vec3(1.9, 1.6, 1.5), fract(7.0 * traits.w)), vec3(1.15), thing.shape == ROCK);
    let albedo = thing.albedo * hue * veil.through;
    out.direct = albedo * light.direct;
    out.skylight = albedo * (light.sky + 0.5 * lamplight(globe.world_from_fixed * centre, globe.world_from_fixed * back)
        + light.direct * (0.04 + thing.albedo) * max(dot(thing.up, globe.sun), 0.0));
    out.glow = glow_over(veil, -back, thing.up);
    return out;
}

fn thing_noise(own: vec3f, place: vec3f, scale: f32, pixel: f32) -> vec4f {
    let level = log2(max(0.7 * pixel * scale * NOISE_SIDE, 1.0));
    return (textureSampleLevel(lumps, tiling, own + place * scale, level) - 0.5) / NOISE_SPREAD;
}

@fragment
fn thing_fragment(in: ThingVertex) -> @location(0) vec4f {
    let leafy = f32(in.sun.w != ROCK);
    // A cone's outline narrows upward, unless it is seen from above.
    let taper = 1.0 - f32(in.sun.w == CONE) * in.up.y * (0.38 + 0.42 * in.corner.y);
    let flat = vec2(in.corner.x / taper, in.corner.y);
    let squared = dot(flat, flat);
    let ball = vec3(flat, sqrt(max(1.0 - squared, 0.0)));
    let own = in.up.w * vec3(17.3, 31.7, 7.9);
    let lobes = thing_noise(own, vec3(in.corner, 0.5 * ball.z), mix(0.08, 0.13, leafy), in.pixel);
    var leaves = thing_noise(own, vec3(in.corner, 0.3 * ball.z), 0.55, in.pixel);
    if in.pixel < 0.08 {
        leaves = mix(leaves, 0.6 * leaves + thing_noise(own, vec3(in.corner, 0.0), 2.3, in.pixel), saturate(2.0 - in.pixel / 0.04));
    }
    if sqrt(squared) > min(0.72 + 0.11 * lobes.w + 0.1 * leafy * leaves.w, 1.0) {
        discard;
    }
    let normal = normalize(ball - 0.35 * lobes.xyz - (0.15 + 0.3 * leafy) * leaves.xyz);
    // The hollows and the underside see less of the sky, and leaves let some sunlight through.
    let open = saturate(0.55 + 0.5 * dot(ball, in.up.xyz) + leafy * (0.14 * lobes.w + 0.26 * leaves.w));
    let facing = saturate(mix(dot(normal, in.sun.xyz), 1.0, 0.2 * leafy)) * mix(1.0, open, leafy);
    return vec4(in.direct * facing + in.skylight * (0.25 + 0.75 * open) + in.glow, 1.0);
}

struct ShadowVertex {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat) darkness: f32,
}

@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32, @location(0) place: vec4f, @location(1) traits: vec4f, placing: Placing) -> ShadowVertex {
    let thing = thing_at(place, traits, placing);
    let rise = dot(thing.up, globe.sun);
    let side = normalize(cross(thing.up, globe.sun) + 1e-6);
    let stretch = 0.5 * thing.size.y * select(1.4, 1.0, thing.shape == ROCK) * min(sqrt(1.0 - min(rise * rise, 1.0)) / max(rise, 0.01), 5.0);
    let corner = thing_corner(index);
    let offset = thing.offset + side * corner.x * thing.size.x + cross(thing.up, side) * (stretch + corner.y * (stretch + 0.8 * thing.size.x));
    // Brought toward the eye to clear the ground, and left out where that is too steep.
    let position = globe.clip_from_fixed * vec4(offset * (1.0 - min(0.6 * thing.size.x / length(offset) + 0.005, 0.1)), 1.0);
    let darkness = mix(0.55, 0.92, globe.dust) * saturate(10.0 * rise) * saturate(2.0 - traits.x / 8.0);
    return ShadowVertex(position, corner, darkness);
}

@fragment
fn shadow_fragment(in: ShadowVertex) -> @location(0) vec4f {
    return vec4(0.0, 0.0, 0.0, in.darkness * (1.0 - smoothstep(0.55, 0.95, length(in.corner))));
}
