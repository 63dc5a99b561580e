// Where plants and rocks stand, and how they are lit. Each is one square that faces the eye, and its
// shadow another on the ground. `shapes.wgsl` says what is seen in them.

// As in `scatter.rs`.
const CELL_SIDE: u32 = 24u;

struct Spot {
    // About the cell's centre, and its height.
    @location(0) place: vec4f,
    // The ground's normal, and 1 if it is dry.
    @location(1) ground: vec4f,
    // Random numbers: whether something stands here, its size, its looks and its kind.
    @location(5) chances: vec4f,
}

struct Thing {
    // Of its foot, from the eye.
    offset: vec3f,
    up: vec3f,
    // Half its width. Zero where there is nothing.
    radius: f32,
    form: Form,
    albedo: vec3f,
    // The share of the Sun that hills leave to it.
    sunlit: f32,
}

// One of the `count` kinds from `first` on.
fn choose_kind(first: u32, count: u32, chance: f32) -> Kind {
    var at = first;
    var left = chance;
    for (; at + 1u < first + count && left > stack.kinds[at].share; at++) {
        left -= stack.kinds[at].share;
    }
    return stack.kinds[at];
}

fn thing_at(index: u32, spot: Spot, placing: Placing) -> Thing {
    var thing: Thing;
    thing.offset = placing.from_eye.xyz + spot.place.xyz;
    thing.up = vertical(placing.centre.xyz + spot.place.xyz);
    let in_noise = globe.noise_from_fixed * thing.offset;
    // Each shrinks away at a distance of its own, so that no ring shows.
    let near = saturate(5.0 * (1.0 - length(thing.offset) / (placing.from_eye.w * (0.5 + 0.5 * spot.chances.y))));
    if near * spot.ground.w == 0.0 || beyond_clearing(in_noise) < 0.0 {
        return thing;
    }
    let spacing = placing.corner.z;
    let site = vec4(spot.place.w, 57.3 * distance(spot.ground.xyz, thing.up), climate_at(thing.up, spot.place.w));
    let soil = soil_at(map_place(thing.up), in_noise, thing.up, site, 0.1 * spacing);
    let kind = choose_kind(u32(soil.scatter.z), u32(soil.scatter.w), spot.chances.w);
    let size = soil.scatter.y * kind.size;
    // The tier that suits a size has the most of them, the next coarser a few, and finer ones have seedlings and chips.
    let mismatch = log2(spacing / size);
    let lesser = select(0.3 * f32(kind.trunk < 0.5), 0.3 * f32(mismatch < 3.0), mismatch > 0.0);
    if spot.chances.x < soil.scatter.x * select(lesser, 1.0, abs(mismatch) < 1.0) {
        thing.radius = min(0.85 * spacing, 0.9 * size) * (0.35 + 0.65 * spot.chances.y * spot.chances.y) * near;
        let own = spot.chances.z;
        thing.form = Form(kind.shape, kind.tallness * (0.8 + 0.4 * own), 2.0 * kind.trunk * saturate(2.0 + mismatch), own);
        thing.albedo = soil.albedo * kind.tint * (0.8 + 0.4 * fract(7.0 * own));
        let in_cell = (vec2f(vec2(index / 4u % CELL_SIDE, index / 4u / CELL_SIDE)) + 0.5) / f32(CELL_SIDE);
        let in_patch = placing.corner.xy + placing.corner.w * in_cell;
        let skyline = read_skyline(skylines, in_patch, skyline_place(sun_on_grid(thing.up, vertical(placing.centre.xyz))));
        thing.sunlit = above_skyline(skyline, dot(thing.up, globe.sun));
    }
    return thing;
}

// A rock lies on the slope and a plant stands upright. Neither turns with the eye or the Sun.
fn thing_axes(thing: Thing, normal: vec3f) -> mat3x3f {
    let up = select(thing.up, normal, thing.form.shape == ROCK);
    let side = normalize(cross(up, sin(thing.form.own * vec3(91.0, 157.0, 229.0)) + 1e-3));
    return mat3x3f(side, cross(up, side), up);
}

fn thing_corner(index: u32) -> vec2f {
    return 2.0 * vec2(f32(index & 1u), f32((index >> 1u) & 1u)) - 1.0;
}

fn packed(form: Form) -> vec4f {
    return vec4(form.shape, form.tallness, form.trunk, form.own);
}

fn unpacked(form: vec4f) -> Form {
    return Form(form.x, form.y, form.z, form.w);
}

struct ThingVertex {
    @builtin(position) position: vec4f,
    // Lengths are in radii. A rock's axes are its own, and a plant's are the square's, with z toward the eye.
    @location(0) point: vec3f,
    @location(1) @interpolate(flat) form: vec4f,
    // It ends in the length of one pixel.
    @location(2) @interpolate(flat) sun: vec4f,
    // For a rock, where the eye is; for a plant, which way is up.
    @location(3) @interpolate(flat) bearing: vec3f,
    // As they reach the eye from it.
    @location(4) @interpolate(flat) direct: vec3f,
    @location(5) @interpolate(flat) skylight: vec3f,
    @location(6) @interpolate(flat) glow: vec3f,
}

@vertex
fn thing_vertex(@builtin(vertex_index) index: u32, spot: Spot, placing: Placing) -> ThingVertex {
    var out: ThingVertex;
    let thing = thing_at(index, spot, placing);
    let form = thing.form;
    if thing.radius == 0.0 {
        return out;
    }
    let own_axes = thing_axes(thing, spot.ground.xyz);
    let centre = thing.offset + own_axes[2] * thing.radius * middle_height(form);
    let reach = length(centre);
    let back = -centre / reach;
    let right = normalize(cross(own_axes[2], back) + 1e-6);
    let axes = mat3x3f(right, cross(back, right), back);
    let up = own_axes[2] * axes;
    let corner = thing_corner(index);
    let half_height = mix(form.tallness, 1.0, up.z * up.z);
    out.form = packed(form);
    // A square is brought toward the eye, so that the ground does not cut it.
    var across = vec3(corner.x, corner.y * half_height, 0.5);
    if form.shape == ROCK {
        across = vec3(across.xy * 1.1, 1.0);
        out.point = (axes * across) * own_axes;
        out.bearing = back * own_axes * reach / thing.radius;
        out.sun = vec4(globe.sun * own_axes, 0.0);
    } else {
        across.y = select(across.y, min(across.y, -up.y * middle_height(form)), corner.y < 0.0);
        out.point = vec3(across.x, across.y / half_height, 0.0);
        out.bearing = up;
        out.sun = vec4(globe.sun * axes, 0.0);
    }
    out.sun.w = reach * frame.pixel_angle / thing.radius;
    // It shrinks out of the way of an eye that would be inside it.
    out.position = globe.clip_from_fixed * vec4(centre + axes * across * thing.radius * saturate(reach / thing.radius - 1.5), 1.0);

    let point = (globe.eye + centre) * globe.rounding;
    let veil = veil_over(air_before(point, -back, reach, 1u), -back, thing.up);
    let light = light_on(centre, thing.up, spot.place.w, read_table(direct_table, table_place(point)), read_table(skylight_table, table_place(point)), 1.0);
    let albedo = thing.albedo * veil.through;
    out.direct = albedo * light.direct * thing.sunlit * (1.0 + 0.35 * globe.dust);
    out.skylight = albedo * (light.sky + 0.5 * lamplight(globe.world_from_fixed * centre, globe.world_from_fixed * back)
        + light.broad * (0.04 + thing.albedo));
    out.glow = veil.glow;
    return out;
}

@fragment
fn thing_fragment(in: ThingVertex) -> @location(0) vec4f {
    let form = unpacked(in.form);
    var seen: Seen;
    if form.shape == ROCK {
        seen = see_rock(form, in.point, normalize(in.point - in.bearing), in.sun.xyz, in.sun.w);
    } else {
        seen = see_plant(form, in.point.xy, in.bearing, in.sun.xyz, in.sun.w);
    }
    if !seen.hit {
        discard;
    }
    return vec4(seen.tint * (in.direct * seen.facing + in.skylight * seen.open) + in.glow, 1.0);
}

struct ShadowVertex {
    @builtin(position) position: vec4f,
    // From the thing's middle, in radii and in its own axes.
    @location(0) point: vec3f,
    @location(1) @interpolate(flat) form: vec4f,
    // It ends in the length of one pixel.
    @location(2) @interpolate(flat) sun: vec4f,
    @location(3) @interpolate(flat) darkness: f32,
}

@vertex
fn shadow_vertex(@builtin(vertex_index) index: u32, spot: Spot, placing: Placing) -> ShadowVertex {
    var out: ShadowVertex;
    let thing = thing_at(index, spot, placing);
    let normal = spot.ground.xyz;
    let rise = dot(normal, globe.sun);
    if thing.radius * thing.sunlit == 0.0 || rise <= 0.0 || thing.form.shape == TUFT {
        return out;
    }
    let side = normalize(cross(normal, globe.sun) + 1e-6);
    let slant = min(sqrt(1.0 - min(rise * rise, 1.0)) / rise, 7.0);
    let corner = thing_corner(index);
    let along = select(-1.0, slant * (middle_height(thing.form) + thing.form.tallness) + 1.0, corner.y > 0.0);
    let from_foot = side * corner.x + cross(normal, side) * along;
    let offset = thing.offset + from_foot * thing.radius;
    let axes = thing_axes(thing, normal);
    // Brought toward the eye to clear the ground, though less far than the thing itself.
    out.position = globe.clip_from_fixed * vec4(offset * (1.0 - min(0.4 * thing.radius / length(offset) + 0.006, 0.1)), 1.0);
    out.point = from_foot * axes - vec3(0.0, 0.0, middle_height(thing.form));
    out.form = packed(thing.form);
    out.sun = vec4(globe.sun * axes, length(thing.offset) * frame.pixel_angle / thing.radius);

    // It takes away the Sun's share of the light on the ground.
    let place = table_place((globe.eye + thing.offset) * globe.rounding);
    let direct = read_table(direct_table, place).g * rise * outside_craft_shadow(globe.world_from_fixed * thing.offset);
    out.darkness = 0.92 * thing.sunlit * direct / (direct + read_table(skylight_table, place).g + 1e-4) * saturate(14.0 * rise);
    return out;
}

@fragment
fn shadow_fragment(in: ShadowVertex) -> @location(0) vec4f {
    return vec4(0.0, 0.0, 0.0, in.darkness * shade_of(unpacked(in.form), in.point, in.sun.xyz, in.sun.w));
}
