// Light in the air, and the sky. `air.rs` makes the tables.
//
// The air is traced once for each vertex and not for each pixel, in space stretched so that the body
// is a sphere.

// Columns and rows of the mesh of the sky and of the clouds.
const DOME: vec2u = vec2(96u, 56u);

// What a stretch of air adds to the light from behind it, and lets through.
struct Veil {
    glow: vec3f,
    // The sunlight scattered once by haze, still to be multiplied by `haze_phase`.
    haze: vec3f,
    through: vec3f,
}

// The Sun's height at a point, as a place in the tables.
fn table_place(point: vec3f) -> vec2f {
    let r = length(point);
    let altitude = clamp(r - globe.air.radius, 0.0, globe.air.top);
    let dip = sqrt(altitude * (2.0 * globe.air.radius + altitude)) / (globe.air.radius + altitude);
    let above = clamp(dot(point, normalize(globe.sun * globe.rounding)) / r + dip, -1.0, 1.0);
    return vec2(0.5 + 0.5 * sign(above) * sqrt(abs(above)), sqrt(altitude / max(globe.air.top, 1.0)));
}

fn read_table(table: texture_2d<f32>, place: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(table));
    return textureSampleLevel(table, clamping, (place * (size - 1.0) + 0.5) / size, 0.0).rgb * globe.sunlight;
}

// Henyey and Greenstein's phase function, times π, with an even part for the light that haze throws back.
fn haze_phase(ray: vec3f) -> vec3f {
    let g = globe.air.asymmetry;
    let root = inverseSqrt(1.0 + g * g - 2.0 * g * dot(ray, globe.sun));
    return 0.19 * (1.0 - g * g) * root * root * root + 0.06;
}

// The air along a ray that comes to `end` after `reach`. Working back from the end keeps it exact
// however far away the eye is.
fn air_before(end: vec3f, ray: vec3f, reach: f32, most_steps: u32) -> Veil {
    var veil = Veil(vec3(0.0), vec3(0.0), vec3(1.0));
    let air = globe.air;
    if air.top == 0.0 {
        return veil;
    }
    let nearest = -dot(end, ray);
    let miss = length(end + ray * nearest);
    let outer = air.radius + air.top;
    let start = clamp(nearest - sqrt(max((outer - miss) * (outer + miss), 0.0)), -reach, 0.0);
    // Steps are shortest where the ray is lowest.
    let lowest = clamp(nearest, start, 0.0);
    let steps = min(2u + u32(-start / air.gas_height), most_steps);
    let first = -sqrt(lowest - start);
    let stride = (sqrt(-lowest) - first) / f32(steps);
    let cosine = dot(ray, globe.sun);
    let gas_phase = 0.1875 * (1.0 + cosine * cosine);
    for (var at = 0u; at < steps; at++) {
        let roots = first + stride * (f32(at) + vec3(0.0, 0.5, 1.0));
        let along = lowest + roots * abs(roots);
        let point = end + ray * along.y;
        let altitude = max(length(point) - air.radius, 0.0);
        let gas = exp(-altitude / air.gas_height);
        let haze = exp(-altitude / air.haze_height);
        let ozone = max(1.0 - abs(altitude / air.ozone_altitude - 1.0) / 0.6, 0.0);
        let extinction = air.gas_extinction * gas + air.haze_extinction * haze + air.ozone * ozone + 1e-20;
        let depth = extinction * (along.z - along.x);
        let passed = exp(-depth);
        let share = veil.through * select(1.0 - passed, depth, depth < vec3(1e-3)) / extinction;
        let place = table_place(point);
        let direct = read_table(direct_table, place);
        let diffuse = read_table(diffuse_table, place);
        veil.glow += share * (air.gas_scattering * gas * (direct * gas_phase + diffuse) + air.haze_scattering * haze * diffuse);
        veil.haze += share * air.haze_scattering * haze * direct;
        veil.through *= passed;
    }
    let lit = unshaded(end + ray * lowest, 0.02 * air.radius);
    return Veil(veil.glow * lit + 0.16 * globe.night_light * (1.0 - veil.through), veil.haze * lit, veil.through);
}

// A veil over ground or cloud, with its haze in its glow. Looking down, part of it is left out, as a
// photographer would print it.
fn veil_over(veil: Veil, ray: vec3f, up: vec3f) -> Veil {
    let kept = 1.0 - 0.45 * min(veil.through.g * 2.0, 1.0) * smoothstep(0.0, 0.28, abs(dot(ray, up)));
    return Veil((veil.glow + veil.haze * haze_phase(ray)) * kept, vec3(0.0), pow(veil.through + 1e-9, vec3(kept)));
}

// A ray from the eye, which passes the body's centre at `miss`.
struct Ray {
    direction: vec3f,
    miss: f32,
    // The point where it does so, and how far ahead that is.
    nearest: vec3f,
    ahead: f32,
}

// `angle` is from straight down. Columns crowd toward the Sun.
fn dome_ray(column: u32, angle: f32) -> Ray {
    let r = globe.air.radius + globe.eye_altitude;
    let up = normalize(globe.eye * globe.rounding);
    let side = normalize(cross(up, globe.sun) + cross(up, vec3(3e-5, 1e-5, 2e-5)));
    let turn = 2.0 * PI * f32(column % DOME.x) / f32(DOME.x);
    let bearing = turn - 0.3 * sin(turn);
    let level = cross(side, up) * cos(bearing) + side * sin(bearing);
    // A graphics card's sine can be too coarse for the angle that a far planet spans.
    let sine = select(sin(angle), angle - angle * angle * angle / 6.0, angle < 0.1);
    let cosine = cos(angle);
    return Ray(level * sine - up * cosine, r * sine, r * sine * (level * cosine + up * sine), r * cosine);
}

// From straight down to the edge of the sphere at an altitude; straight up if the eye is inside it.
fn limb_angle(altitude: f32) -> f32 {
    let rise = globe.eye_altitude - altitude;
    let radius = globe.air.radius + altitude;
    return select(atan2(radius, sqrt(max(rise * (2.0 * radius + rise), 1e-6))), PI, rise <= 0.0);
}

fn horizon_angle() -> f32 {
    return limb_angle(min(0.0, globe.eye_altitude - 1.0));
}

// Half the length of the ray that lies within the sphere at an altitude.
fn half_chord(ray: Ray, altitude: f32) -> f32 {
    let radius = globe.air.radius + altitude;
    return sqrt(max((radius - ray.miss) * (radius + ray.miss), 0.0));
}

struct SkyVertex {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    @location(1) glow: vec3f,
    @location(2) haze: vec3f,
    @location(3) through: f32,
}

// The mesh lies where rays leave the air, so the depth test puts ground and craft in front of it.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyVertex {
    let row = f32(index / (DOME.x + 1u));
    let horizon = horizon_angle();
    let rise = max(row - 2.0, 0.0) / f32(DOME.y - 2u);
    let angle = mix(horizon, limb_angle(globe.air.top), rise * mix(rise, 1.0, saturate(globe.eye_altitude / globe.air.top)));
    var ray = dome_ray(index % (DOME.x + 1u), angle);
    let leaving = half_chord(ray, globe.air.top);
    let veil = air_before(ray.nearest + ray.direction * leaving, ray.direction, ray.ahead + leaving, 2u * frame.air_steps);
    let top = globe.air.top;
    let in_band = (half_chord(ray, 0.97 * top) - half_chord(ray, 0.86 * top)) / sqrt(globe.air.radius * top);
    let aloft = saturate(globe.eye_altitude / top);
    let airglow = globe.air.airglow * 0.07 * in_band * frame.starlight * aloft * (1.0 - frame.sun_colour.g);
    // The lowest rows carry the horizon's colour down to ground that lies below the datum.
    if row < 2.0 {
        ray = dome_ray(index % (DOME.x + 1u), horizon * (0.9 + 0.05 * row));
    }
    let offset = ray.direction / globe.rounding * (ray.ahead + half_chord(ray, globe.air.top));
    let position = globe.clip_from_fixed * vec4(offset, 1.0);
    return SkyVertex(position, offset, veil.glow + airglow, veil.haze, max(veil.through.r, max(veil.through.g, veil.through.b)));
}

@fragment
fn sky_fragment(in: SkyVertex) -> @location(0) vec4f {
    let ray = normalize(in.offset);
    return vec4(max(in.glow + in.haze * haze_phase(ray), vec3(0.0)) + cirrus(ray), saturate(1.0 - in.through));
}
