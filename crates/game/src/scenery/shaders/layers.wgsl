// The colour of dry ground: the body's colour map, under a stack of layers like an image editor's.

// The periods of the four sizes of noise that break layers into patches.
const BANDS: vec4f = vec4(32768.0, 2048.0, 128.0, 8.0);
// The edge of one photograph of ground.
const GRAIN_SIZE: f32 = 4.0;

// The edge of a block of fields.
const SECTION: f32 = 1024.0;

// Nothing stands this near to a launch site, or to the edge of a runway.
const CLEARING_RADIUS: f32 = 365.0;
const VERGE: f32 = 90.0;

// How far a point lies outside the ground that is kept clear.
fn beyond_clearing(offset: vec3f) -> f32 {
    let along = globe.runway[1].xyz - globe.runway[0].xyz;
    let from_end = offset - globe.runway[0].xyz;
    let aside = distance(from_end, along * saturate(dot(from_end, along) / (dot(along, along) + 1.0)));
    return min(distance(offset, globe.clearing) - CLEARING_RADIUS, aside - globe.runway[0].w - VERGE);
}

struct Soil {
    albedo: vec3f,
    bumps: f32,
    // As in `Layer`.
    scatter: vec4f,
}

// Each column holds the four patterns at one size.
fn sample_bands(offset: vec3f, footprint: f32) -> mat4x4f {
    var bands = mat4x4f();
    if resolved(BANDS.x, footprint) > 0.0 {
        bands[0] = noise(patterns, offset, BANDS.x, footprint) * resolved(BANDS.x, 0.5 * footprint);
    }
    if resolved(BANDS.y, footprint) > 0.0 {
        bands[1] = noise(patterns, offset, BANDS.y, footprint) * saturate(3.0 * resolved(BANDS.y, footprint));
    }
    if resolved(BANDS.z, footprint) > 0.0 {
        bands[2] = noise(patterns, offset, BANDS.z, footprint) * saturate(3.0 * resolved(BANDS.z, footprint));
    }
    if resolved(BANDS.w, footprint) > 0.0 {
        bands[3] = noise(patterns, offset, BANDS.w, footprint) * saturate(3.0 * resolved(BANDS.w, footprint));
    }
    return bands;
}

// A place in the noise, less whichever of its axes is nearest to upright.
fn laid_flat(place: vec3f, up: vec3f) -> vec2f {
    let lean = abs(globe.noise_from_fixed * up);
    return select(select(place.xy, place.xz, lean.y > lean.z), place.yz, lean.x > max(lean.y, lean.z));
}

fn chances_of(cell: vec2f) -> vec3f {
    let whole = vec2u(cell) & vec2(1023u);
    var bits = (whole.x * 0x9e3779b9u) ^ (whole.y * 0x85ebca6bu + 0x27d4eb2fu);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    return vec3f(vec3(bits >> 22u, bits >> 12u, bits >> 2u) & vec3(1023u)) / 1023.0;
}

struct Parcel {
    // Both are like noise: whether it is farmed, and how pale its crop is.
    farmed: f32,
    crop: f32,
    road: f32,
}

// Square sections, each cut into a few fields with straight edges.
fn parcel_at(offset: vec3f, up: vec3f, bend: vec2f, footprint: f32) -> Parcel {
    let period = 256.0 * SECTION;
    let place = 256.0 * (1.0 + fract(globe.noise_eye_coarse / period)) + (globe.noise_eye_fine + offset) / SECTION;
    let flat = (laid_flat(place, up) + 0.035 * bend) % 256.0;
    let section = chances_of(floor(flat));
    let field = chances_of(floor(flat) * 4.0 + floor(fract(flat) * floor(1.0 + 3.9 * section.xy)));
    let to_edge = (0.5 - abs(fract(flat) - 0.5)) * SECTION;
    let paved = vec2(chances_of(vec2(round(flat.x), floor(flat.y / 8.0))).x, chances_of(vec2(floor(flat.x / 8.0), round(flat.y))).y);
    let roads = saturate(1.0 - to_edge / (5.0 + footprint)) * step(paved, vec2(0.35)) * 9.0 / (5.0 + footprint);
    let seen = resolved(BANDS.y, 0.6 * footprint);
    return Parcel(3.4 * (0.6 * field.x + 0.8 * section.z - 0.7) * seen, 3.4 * (field.y - 0.5) * seen, saturate(max(roads.x, roads.y)) * seen);
}

// The brightness of each material from close by, about zero.
struct Grain {
    // Grass, dirt and gravel, and plain noise.
    photographed: vec4f,
    // Cracked rock, rippled sand, wind-carved snow and cloddy regolith.
    generated: vec4f,
}

fn sample_grain(offset: vec3f, up: vec3f, finest: vec4f, footprint: f32) -> Grain {
    if footprint > GRAIN_SIZE / 32.0 {
        return Grain(vec4(0.0, 0.0, 0.0, 0.15 * finest.r), vec4(0.0));
    }
    let place = fract(globe.noise_eye_coarse / GRAIN_SIZE) + (globe.noise_eye_fine + offset) / GRAIN_SIZE + 0.01 * finest.grb;
    let flat = laid_flat(place, up);
    let level = log2(max(footprint / GRAIN_SIZE * f32(textureDimensions(materials).x), 1.0));
    let photographs = 2.0 * textureSampleLevel(materials, tiling, flat, level).rgb - 1.0;
    let seen = 1.0 - footprint * 32.0 / GRAIN_SIZE;
    let specks = noise(patterns, offset, 1.0, footprint);
    let cracks = 0.12 - 0.6 * exp(-9.0 * abs(finest.g + 0.15 * specks.r));
    let crests = dot(place, vec3(19.0, 23.0, -11.0)) + 0.12 * finest.g;
    let ripples = (0.13 + 0.05 * finest.b) * sin(2.0 * PI * crests) * saturate(1.5 - footprint / 0.03);
    let carved = 0.05 * (0.8 - abs(finest.r)) + 0.03 * specks.g;
    let generated = vec4(cracks + 0.12 * specks.r, ripples + 0.03 * specks.r, carved, 0.1 * specks.b + 0.06 * specks.r);
    return Grain(vec4(2.0 * photographs * seen, 0.15 * finest.r), generated * seen);
}

fn mapped_albedo(place: vec2f, footprint: f32) -> vec3f {
    let colour = pow(read_map(colour_map, place, footprint).rgb + 1e-5, vec3(globe.map_gamma)) * globe.map_gain;
    let plain = globe.mean_colour * dot(colour, vec3(1.0)) / dot(globe.mean_colour, vec3(1.0));
    return clamp(mix(plain, colour, globe.saturation), vec3(0.0), vec3(0.92));
}

// `site` is height, slope in degrees, temperature and humidity.
fn soil_at(place: vec2f, offset: vec3f, up: vec3f, site: vec4f, footprint: f32) -> Soil {
    var bands = sample_bands(offset, footprint);
    // Wandering by part of a texel hides the map's grid.
    let wander = (bands[0].rg + 0.3 * bands[1].gr) * min(0.3 * globe.map_texel, 2500.0) / (PI * globe.air.radius);
    let mapped = mapped_albedo(place + wander * vec2(0.5, 1.0), footprint);
    var soil = Soil(mapped, 1.0, vec4(0.0, 1.0, 0.0, 0.0));
    let near = 1.0 - smoothstep(600.0, 3000.0, footprint);
    if near == 0.0 {
        return soil;
    }
    let grain = sample_grain(offset, up, bands[3], footprint);
    var parcel = Parcel();
    if resolved(BANDS.y, 0.6 * footprint) > 0.0 {
        parcel = parcel_at(offset, up, bands[0].gr, footprint);
    }
    // Fields have clean edges.
    bands[1].a = parcel.farmed;
    bands[2].a = 0.0;
    bands[3].a = 0.0;
    var farmland = 0.0;
    let lost = 1.0 - saturate(1.25 - 10.0 * footprint / BANDS);
    let rough_site = site + vec4(0.0, 1.5 * bands[2].g, 0.7 * bands[0].g + 0.3 * bands[1].r, 0.025 * bands[0].r);
    let wild = saturate(beyond_clearing(offset) / 30.0);
    var texture = dot(grain.photographed, vec4(0.1, 0.5, 0.1, 0.3)) * f32(globe.bumps > 0.0);
    for (var at = 0u; at < globe.layer_count; at++) {
        let curves = saturate(min((rough_site - stack.layers[at].start) * stack.layers[at].rise, (stack.layers[at].end - rough_site) * stack.layers[at].fall));
        let cover = curves.x * curves.y * curves.z * curves.w * stack.layers[at].weight * select(1.0, wild, stack.layers[at].scatter.y > 1.0);
        if cover > 0.0 {
            let layer = stack.layers[at];
            let even = evened(dot(bands * layer.bands, layer.pattern));
            let value = mix(even, 1.0 - abs(2.0 * even - 1.0), layer.veins);
            let crop = 1.0 + layer.pattern.a * parcel.crop * vec3(0.27, 0.18, 0.25);
            farmland = max(farmland, layer.pattern.a * cover / layer.weight);
            // Patches too small to see blend evenly, so that the layer's share of the ground stays the same.
            let softness = min(layer.softness + dot(lost * layer.bands, layer.bands), 1.0);
            let share = saturate(cover / softness - saturate(1.0 - value) * (1.0 / softness - 1.0)) * layer.opacity * near;
            soil.albedo = mix(soil.albedo, crop * layer.tint * mix(vec3(1.0), soil.albedo, layer.multiply), share);
            soil.bumps = mix(soil.bumps, layer.bumps, share);
            if share > 0.5 * layer.opacity && (layer.scatter.x > 0.0 || layer.multiply == 0.0) {
                soil.scatter = layer.scatter;
            }
            texture = mix(texture, dot(grain.photographed, layer.photographed) + dot(grain.generated, layer.generated), share);
        }
    }
    // Detail just finer than the map's own.
    var wide = 0.0;
    if footprint > 30.0 {
        let shapes = noise(patterns, offset, 262144.0, 0.5 * footprint);
        wide = (0.9 * shapes.r - 0.8 * abs(shapes.g) + 0.6) * smoothstep(30.0, 200.0, footprint);
        soil.albedo *= 1.0 + globe.mottle * near * vec3(0.3, 0.05, 0.1) * clamp(shapes.r + shapes.b, -2.0, 2.0) * smoothstep(30.0, 200.0, footprint) * saturate(1.0 - 4.0 * mapped.g) * (1.0 - globe.dust);
    }
    // As the layers' patches blur, the map's own colours take over.
    soil.albedo = mix(soil.albedo, mapped, 0.4 * smoothstep(15.0, 300.0, footprint));
    soil.albedo = mix(soil.albedo, vec3(0.3, 0.29, 0.26), parcel.road * farmland * wild * smoothstep(0.6, 2.5, footprint));
    // By day, the map of lights shows where towns are.
    if footprint > 40.0 {
        let town = read_map(light_map, place + 2.0 * wander * vec2(0.5, 1.0), footprint).r + 0.14 * bands[0].r + 0.1 * parcel.crop;
        soil.albedo = mix(soil.albedo, vec3(0.25, 0.25, 0.2), 0.45 * smoothstep(0.8, 1.1, town) * smoothstep(40.0, 300.0, footprint) * near);
    }
    let mottle = dot(vec4(1.2 * bands[0].r + 0.25 * bands[0].a + wide, bands[1].g, bands[2].r, bands[3].g), vec4(0.4, 0.45, 0.35, 0.3)) * near * globe.mottle;
    soil.albedo *= max(1.0 + texture, 0.1) * max(1.0 + mottle * min(soil.bumps + 0.2, 1.0), 0.1);
    return soil;
}

// Slopes and brightness a few pixels across, which is finer than any tile: two sizes of the relief
// at a time, one fading in as the other fades out.
fn fine_relief(offset: vec3f, footprint: f32) -> vec4f {
    let size = 0.5 * log2(clamp(footprint * 64.0, 1.0, 2e6));
    let period = exp2(2.0 * floor(size));
    let share = fract(size);
    let fine = noise(relief, offset, period, 0.0) * (1.0 - share) + noise(relief, offset, 4.0 * period, 0.0) * share;
    let both = fine * inverseSqrt(1.0 - 2.0 * share * (1.0 - share));
    return vec4(both.xyz * globe.noise_from_fixed, both.w);
}
