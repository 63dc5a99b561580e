// What lies beyond the air: the Milky Way, stars and far bodies, the Sun, and rings.

const RING_SIDES: u32 = 64u;
// The rows are the galactic axes in the ICRF (the Hipparcos catalogue, volume 1, section 1.5.3).
const GALACTIC: mat3x3f = mat3x3f(
    vec3(-0.0548756, 0.4941094, -0.8676661),
    vec3(-0.8734371, -0.4448296, -0.1980764),
    vec3(-0.4838350, 0.7469822, 0.4559838),
);

struct Sighted {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
}

// Two triangles of a square from 0 to 1.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(vec2((0x16u >> index) & 1u, (0x34u >> index) & 1u));
}

@vertex
fn milky_way_vertex(@builtin(vertex_index) index: u32) -> Sighted {
    let corner = 4.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0;
    let ray = frame.world_from_lens * vec3(0.5 * corner * frame.viewport * frame.pixel_angle, -1.0);
    return Sighted(vec4(corner, 0.0, 1.0), GALACTIC * ray);
}

@fragment
fn milky_way_fragment(in: Sighted) -> @location(0) vec4f {
    let place = map_place(in.offset);
    let tinted = textureSampleLevel(milky_way, wrapping, vec2(1.0 - place.x, place.y), 0.0).rgb;
    let stored = mix(tinted.ggg * vec3(0.98, 1.0, 1.06), tinted, 0.6);
    // Less the picture's grey floor.
    return vec4(pow(max(stored - 0.12, vec3(0.0)), vec3(1.8)) * 0.13 * frame.starlight * min(frame.starlight, 1.0), 1.0);
}

struct PointVertex {
    @builtin(position) position: vec4f,
    // From its centre, in widths of its core.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat) colour: vec3f,
}

// One triangle for each point.
@vertex
fn point_vertex(@builtin(vertex_index) index: u32) -> PointVertex {
    let point = points[index / 3u];
    // A screen cannot span the stars' range, so five magnitudes make a factor of 16 and not 100.
    let above = frame.faintest - max(point.magnitude, -5.0);
    let peak = 0.022 * max(exp2(0.8 * above) - 1.0, 0.0);
    let core = 0.62 + 0.09 * clamp(above - 4.0, 0.0, 6.0);
    let turn = 2.0 * PI / 3.0 * f32(index % 3u);
    let offset = vec2(cos(turn), sin(turn)) * 2.0 * (2.4 + 0.45 * max(above - 3.0, 0.0));
    let centre = frame.clip_from_world * vec4(point.position, point.finite);
    let position = vec4(centre.xy / centre.w + 2.0 * core * offset / frame.viewport, point.finite * centre.z / centre.w, 1.0);
    return PointVertex(select(vec4(2.0, 2.0, 0.0, 1.0), position, centre.w > 0.0), offset, point.colour * sqrt(point.colour) * peak);
}

@fragment
fn point_fragment(in: PointVertex) -> @location(0) vec4f {
    let squared = dot(in.offset, in.offset);
    return vec4(in.colour * (exp(-0.5 * squared) + 0.03 * exp(-0.13 * squared)), 0.0);
}

// How far the Sun's glare reaches, in radians.
fn glare_angle() -> f32 {
    return min(2.5 * frame.sun_angle + 170.0 * frame.pixel_angle * min(20.0 * sqrt(frame.sun_angle), 1.0), 1.4);
}

@vertex
fn sun_vertex(@builtin(vertex_index) index: u32) -> Sighted {
    let toward = normalize(frame.sun);
    let side = normalize(cross(toward, select(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), abs(toward.z) > 0.9)));
    let corner = (2.0 * quad_corner(index) - 1.0) * tan(glare_angle());
    let offset = toward + side * corner.x + cross(toward, side) * corner.y;
    let position = frame.clip_from_world * vec4(offset, 1.0 / (length(frame.sun) * cos(frame.sun_angle)));
    return Sighted(position, vec3(corner, 1.0));
}

@fragment
fn sun_fragment(in: Sighted) -> @location(0) vec4f {
    let angle = atan(length(in.offset.xy));
    let radius = max(frame.sun_angle, 1.5 * frame.pixel_angle);
    let disc = saturate((radius - angle) / frame.pixel_angle + 0.5);
    let out = max(angle - radius, 0.0) / (glare_angle() - radius);
    let fade = saturate(1.0 - out);
    // A lens draws rays from a Sun that is small and undimmed.
    let turn = atan2(in.offset.y, in.offset.x + 1e-9);
    let spokes = exp(-abs(sin(4.0 * turn + 0.5)) * (4.0 + 22.0 * out)) * (1.0 + 0.4 * cos(2.0 * turn)) + 0.06 * sin(29.0 * turn) * sin(11.0 * turn);
    let rays = spokes * frame.sun_colour.b * saturate(2.0 - frame.sun_angle / 0.02) * 2.0 * exp(-6.5 * out);
    let glare = max(6.0 * exp(-30.0 * out) + 0.55 / (1.0 + 22.0 * out) + rays, 0.0) * fade * fade;
    return vec4(frame.sun_colour * vec3(1.0, 0.94, 0.84) * (60.0 * disc + glare), disc);
}

@vertex
fn ring_vertex(@builtin(vertex_index) index: u32) -> Sighted {
    let corner = quad_corner(index % 6u);
    let turn = 2.0 * PI * f32((index / 6u + u32(corner.x)) % RING_SIDES) / f32(RING_SIDES);
    let point = vec3(cos(turn), sin(turn), 0.0) * mix(globe.rings.x, 1.01 * globe.rings.y, corner.y);
    return Sighted(globe.clip_from_fixed * vec4(point - globe.eye, 1.0), point);
}

@fragment
fn ring_fragment(in: Sighted) -> @location(0) vec4f {
    let radius = length(in.offset);
    let footprint = fwidth(radius);
    // Ringlets finer than the map.
    let across = radius / globe.rings.y * 5.0;
    let level = log2(max(footprint / globe.rings.y * 5.0 * NOISE_SIDE, 1.0));
    let ringlets = (textureSampleLevel(lumps, tiling, across * vec3(1.0, 0.13, 0.07), level) - 0.5) / NOISE_SPREAD;
    let ring = ring_at(radius, footprint) * vec4(vec3(1.0 + 0.09 * ringlets.x) * vec3(0.95, 0.9, 0.8), 1.0);
    // Light scattered once by a thin slab, with the depth that its opacity implies.
    let depth = -log(1.0 - ring.a);
    let seen = abs(normalize(globe.eye - in.offset).z) + 0.02;
    let lit = abs(globe.sun.z) + 0.04;
    var shine = 3.0 * lit / (lit + seen) * (1.0 - exp(-depth / seen - depth / lit));
    if globe.eye.z * globe.sun.z < 0.0 {
        shine = (0.04 + 0.8 * exp(-0.5 * depth / lit)) * (1.0 - exp(-depth / seen)) * 0.9;
    }
    let shadow = past_sphere(-in.offset * globe.rounding, globe.air.radius, normalize(globe.sun * globe.rounding));
    return vec4(ring.rgb * (globe.sunlight * shine * shadow + 0.1 * globe.night_light * ring.a), 1.0 - exp(-depth / seen));
}
