// The shapes of plants and rocks. Lengths are in half their widths, from their middles.

// As in `sets.rs`.
const CONE: f32 = 1.0;
const PALM: f32 = 2.0;
const TUFT: f32 = 3.0;
const ROCK: f32 = 4.0;

const FACETS: u32 = 14u;

struct Form {
    shape: f32,
    tallness: f32,
    trunk: f32,
    // A random number.
    own: f32,
}

struct Seen {
    hit: bool,
    tint: vec3f,
    // Its shares of the Sun's light and of the sky's.
    facing: f32,
    open: f32,
}

// Above the ground. A rock is partly buried.
fn middle_height(form: Form) -> f32 {
    return select(select(0.6, 0.95, form.shape == TUFT) * form.tallness + form.trunk, 0.25 * form.tallness, form.shape == ROCK);
}

fn thing_noise(form: Form, place: vec3f, scale: f32, pixel: f32) -> vec4f {
    let level = log2(max(0.7 * pixel * scale * NOISE_SIDE, 1.0));
    return (textureSampleLevel(lumps, tiling, form.own * vec3(17.3, 31.7, 7.9) + place * scale, level) - 0.5) / NOISE_SPREAD;
}

struct Chord {
    // How far along the ray it enters and leaves; it misses if the second is the less.
    ends: vec2f,
    normal: vec3f,
}

// A rock is a ball with flat faces broken from it.
fn through_rock(form: Form, origin: vec3f, ray: vec3f) -> Chord {
    let squeeze = vec3(1.0, 1.0 + 0.5 * fract(13.0 * form.own), 1.0 / form.tallness);
    let start = origin * squeeze;
    let way = ray * squeeze;
    let nearest = -dot(start, way) / dot(way, way);
    let miss = start + way * nearest;
    let inside = 1.0 - dot(miss, miss);
    if inside <= 0.0 {
        return Chord(vec2(1.0, 0.0), ray);
    }
    var ends = nearest + vec2(-1.0, 1.0) * sqrt(inside / dot(way, way));
    var normal = start + way * ends.x;
    for (var at = 0u; at < FACETS; at++) {
        // Spread evenly, then shaken.
        let even = fract(f32(at) * vec3(0.8191725, 0.6710436, 0.5497005) + form.own * vec3(37.0, 59.0, 83.0));
        let facet = normalize(even - vec3(0.5, 0.5, 0.36));
        let room = 0.5 + 0.3 * fract(31.0 * (even.x + even.y * even.z)) - dot(start, facet);
        let closing = dot(way, facet);
        let crossing = room / closing;
        if closing < 0.0 {
            // Edges are a little worn.
            normal = mix(normal, facet, saturate(0.5 - 6.0 * (crossing - ends.x) * closing));
            ends.x = max(ends.x, crossing);
        } else {
            ends.y = min(ends.y, crossing);
        }
    }
    return Chord(ends, normalize(normal * squeeze));
}

fn see_rock(form: Form, origin: vec3f, ray: vec3f, sun: vec3f, pixel: f32) -> Seen {
    let chord = through_rock(form, origin, ray);
    let point = origin + ray * chord.ends.x;
    let rough = thing_noise(form, point, 0.11, pixel);
    let pits = thing_noise(form, point, 0.6, pixel);
    let height = point.z + middle_height(form);
    let normal = normalize(chord.normal - 0.13 * rough.xyz - 0.13 * pits.xyz);
    let hit = chord.ends.y - chord.ends.x > 0.1 + 0.07 * rough.w && height > 0.02 * rough.w;
    let tint = vec3(1.0 + 0.07 * rough.w + 0.09 * pits.w);
    return Seen(hit, tint, max(dot(normal, sun), 0.0) * saturate(4.0 * dot(chord.normal, sun) + 0.8), (0.75 + 0.2 * normal.z) * saturate(0.5 + 2.0 * height));
}

// Fronds that spring from the middle and droop. `level` is 1 seen from the side and 0 from above.
fn see_fronds(form: Form, corner: vec2f, level: f32, sun: vec3f, pixel: f32) -> Seen {
    let lifted = vec2(corner.x, corner.y + 0.45 * level * corner.x * corner.x);
    let reach = length(lifted);
    let around = 19.0 * (atan2(lifted.x, lifted.y) / (2.0 * PI) + form.own);
    let own = fract(floor(around) * 0.618 + 11.0 * form.own);
    let long = (0.62 + 0.36 * own) * (1.0 - 0.45 * level * saturate(-lifted.y / reach));
    let aside = abs(2.0 * fract(around) - 1.0);
    let leaflets = abs(2.0 * fract(22.0 * reach - 1.5 * aside) - 1.0) * saturate(1.5 - 20.0 * pixel);
    let hit = reach < long && aside + 0.5 * leaflets < 2.4 * (1.0 - reach / long) + 2.0 * pixel;
    let normal = normalize(vec3(lifted, 0.3 + 0.5 * own));
    let open = saturate(0.25 + 0.8 * reach + 0.3 * level * lifted.y) * (0.6 + 0.4 * own);
    return Seen(hit, vec3(1.0), open * (0.3 + 0.7 * abs(dot(normal, sun))), 0.25 + 0.75 * open);
}

// Blades that fan out from the ground.
fn see_blades(form: Form, corner: vec2f, up: vec3f, sun: vec3f, pixel: f32) -> Seen {
    let height = 0.5 + 0.5 * corner.y;
    let across = 9.0 * corner.x / (0.45 + 0.55 * height * height) + 9.0 * form.own;
    let own = fract(sin(floor(across) * 2.4 + 50.0 * form.own) * 37.0);
    let long = (0.4 + 0.6 * own) * (1.0 - 0.6 * corner.x * corner.x);
    let hit = abs(across - 9.0 * form.own) < 9.0 && abs(2.0 * fract(across) - 1.0) < (1.0 + 10.0 * pixel) * (1.0 - height / long);
    let open = (0.55 + 0.6 * height) * (0.75 + 0.5 * fract(7.0 * own));
    return Seen(hit, vec3(1.0), open * (0.15 + 0.75 * max(dot(up, sun), 0.0)), open);
}

fn see_foliage(form: Form, corner: vec2f, up: vec3f, sun: vec3f, pixel: f32) -> Seen {
    // A cone's outline narrows upward in tiers, unless it is seen from above.
    let tiers = 0.1 * fract(4.5 * corner.y + form.own) * saturate(1.5 - 12.0 * pixel);
    let taper = 1.0 - f32(form.shape == CONE) * up.y * min(0.36 + 0.62 * corner.y + tiers, 0.93);
    let flat = vec2(corner.x / taper, corner.y);
    let squared = dot(flat, flat);
    if squared > 1.0 {
        return Seen();
    }
    let ball = vec3(flat, sqrt(1.0 - squared));
    let lobes = thing_noise(form, vec3(corner, 0.5 * ball.z), 0.13, pixel);
    var leaves = thing_noise(form, vec3(corner, 0.3 * ball.z), 0.55, pixel);
    if pixel < 0.08 {
        leaves = mix(leaves, 0.6 * leaves + thing_noise(form, vec3(corner, 0.0), 2.3, pixel), saturate(2.0 - pixel / 0.04));
    }
    let normal = normalize(ball - 0.35 * lobes.xyz - 0.45 * leaves.xyz);
    // The hollows and the underside see less of the sky, and leaves let some sunlight through.
    let open = saturate(0.55 + 0.5 * dot(ball, up) + 0.14 * lobes.w + 0.26 * leaves.w);
    let hit = sqrt(squared) < 0.72 + 0.11 * lobes.w + 0.1 * leaves.w;
    return Seen(hit, vec3(1.0), saturate(mix(dot(normal, sun), 1.0, 0.2)) * open, 0.25 + 0.75 * open);
}

// `corner` runs from −1 to 1 across the crown, and the trunk lies below that.
fn see_plant(form: Form, corner: vec2f, up: vec3f, sun: vec3f, pixel: f32) -> Seen {
    var seen: Seen;
    if form.shape == TUFT {
        seen = see_blades(form, corner, up, sun, pixel);
    } else if form.shape == PALM {
        seen = see_fronds(form, corner, up.y, sun, pixel);
    } else {
        seen = see_foliage(form, corner, up, sun, pixel);
    }
    let aside = (corner.x - 0.04 * sin(1.1 * corner.y + 40.0 * form.own) * corner.y) / max(0.055, 0.4 * pixel);
    if !seen.hit && form.trunk > 0.0 && corner.y < 0.0 && abs(aside) < 1.0 && up.y > 0.5 {
        seen = Seen(true, vec3(1.7, 0.95, 1.5), saturate(0.5 * aside * sun.x + 0.4 * sun.z + 0.1) * saturate(-corner.y - 0.6), 0.6);
    }
    return seen;
}

// How much of the Sun a thing hides from a point of the ground.
fn shade_of(form: Form, point: vec3f, sun: vec3f, pixel: f32) -> f32 {
    if form.shape == ROCK {
        let ends = through_rock(form, point, sun).ends;
        return saturate((ends.y - max(ends.x, -0.2) - 0.05) / (0.15 + 2.0 * pixel));
    }
    let squeeze = vec3(1.0, 1.0, 1.0 / form.tallness);
    let way = normalize(sun * squeeze);
    let miss = point * squeeze - way * dot(point * squeeze, way);
    let width = select(0.72, 0.5 - 0.3 * miss.z, form.shape == CONE) + 0.13 * thing_noise(form, miss, 0.22, 2.0 * pixel).w;
    let trunk = f32(form.trunk > 0.0 && miss.z < 0.0 && dot(point.xy, sun.xy) < 0.0) * saturate(2.0 - abs(cross(sun, point).z) / 0.04);
    return max(saturate((width - length(miss)) / (0.2 + pixel) + 0.5), 0.6 * trunk * saturate(1.5 - 10.0 * pixel));
}
