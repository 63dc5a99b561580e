// The surfaces of craft and buildings, worked out for each pixel from a place on them in metres.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_view_bindings::{lights, view},
    pbr_fragment::pbr_input_from_vertex_output,
    pbr_functions::apply_pbr_lighting,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> opacity: vec4f;

// As `Surface` lists them.
const PANELS = 1;
const RIBS = 2;
const MATT = 3;
const METAL = 4;
const PLATES = 5;
const FOIL = 6;
const FOAM = 7;
const TILES = 8;
const SOLAR_CELLS = 9;
const GLASS = 10;
const CONCRETE = 11;
const CLOTH = 12;
const TUBES = 13;
const FURNACE = 14;
const LAMP = 15;

const PANEL = 2.4;
const TAU = 6.2831853;

// Three numbers from 0 to 1.
fn chance(cell: vec2f) -> vec3f {
    let seed = bitcast<vec2u>(vec2i(cell));
    var mixed = seed.x * 0x9e3779b9u ^ seed.y * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return vec3f((vec3(mixed ^ (mixed >> 13u)) >> vec3(2u, 12u, 22u)) & vec3(1023u)) / 1023.0;
}

// The same, changing smoothly from cell to cell, from -0.5 to 0.5.
fn mottle(at: vec2f) -> vec3f {
    let cell = floor(at);
    let ease = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    let low = mix(chance(cell), chance(cell + vec2(1.0, 0.0)), ease.x);
    return mix(low, mix(chance(cell + vec2(0.0, 1.0)), chance(cell + 1.0), ease.x), ease.y) - 0.5;
}

// How much of a pixel is covered by a grid of lines of that width.
fn lines(at: vec2f, spacing: vec2f, width: f32, pixel: vec2f) -> f32 {
    let away = abs(fract(at / spacing + 0.5) - 0.5) * spacing;
    let blurred = min(max(vec2(width), pixel), spacing);
    let cover = saturate(1.0 - away / blurred) * width / blurred;
    return max(cover.x, cover.y);
}

// From 1 for detail of that size that spans several pixels, to 0 for detail that would shimmer.
fn resolved(size: f32, pixel: f32) -> f32 {
    return saturate(0.5 * size / pixel - 0.7);
}

// The tilt of the flat facet of crumpled foil that a point lies on.
fn crumple(at: vec2f) -> vec3f {
    let skewed = vec2(at.x + 0.6 * at.y, 0.8 * at.y - 0.3 * at.x);
    let within = fract(skewed);
    let split = chance(floor(skewed));
    let side = step(dot(within - split.xy, vec2(split.z - 0.5, split.x - 0.5)), 0.0);
    return chance(floor(skewed) + 57.0 * side + 11.0) - 0.5;
}

// From a dull red at 0, through orange at 0.5, to yellow-white.
fn incandescence(heat: f32) -> vec3f {
    let square = heat * heat;
    return square * vec3(5.0, 0.25 + 1.9 * square, 0.55 * square * heat + 0.03);
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var surface = pbr_input_from_vertex_output(in, is_front, false);
    let kind = i32(round(in.color.a));
    let tag = get_tag(in.instance_index);
    let at = in.uv;
    let pixel = fwidth(at) + 1e-6;
    let coarsest = max(pixel.x, pixel.y);
    // The directions on the surface in which the two coordinates grow.
    let rightward = cross(dpdy(in.world_position.xyz), surface.N);
    let upward = cross(surface.N, dpdx(in.world_position.xyz));
    let across = normalize(rightward * dpdx(at.x) + upward * dpdy(at.x) + 1e-18);
    let along = cross(surface.N, across);

    var colour = in.color.rgb;
    var roughness = 0.42;
    var metallic = 0.0;
    var reflectance = 0.45;
    var tilt = vec2(0.0);
    var glow = vec3(0.0);
    // Every kind takes its variety from one broad pattern, which is streaked down walls.
    var scale = vec2(2.5, 0.22);
    if kind == CONCRETE { scale = vec2(0.11); } else if kind == FOIL || kind == FOAM { scale = vec2(3.1, 2.3); }
    let broad = mottle(at * scale);

    switch kind {
        case PANELS, PLATES: {
            let sheet = chance(floor(at / PANEL)) - 0.5;
            let rivets = lines(at + 0.06, vec2(PANEL), 0.012, pixel) * mix(0.5, step(0.5, fract(14.0 * (at.x + at.y))), resolved(0.07, coarsest));
            colour *= (1.0 - 0.6 * lines(at, vec2(PANEL), 0.016, pixel) - 0.4 * rivets) * (0.97 + 0.05 * sheet.x + 0.07 * broad.x);
            roughness += 0.1 * sheet.y + 0.08 * broad.y;
            tilt = 0.025 * broad.yz;
            if kind == PLATES { metallic = 0.75; roughness -= 0.05; }
        }
        case RIBS, TUBES: {
            let spacing = select(0.3, 0.06, kind == TUBES);
            let wave = TAU * at.x / spacing;
            let sharp = resolved(spacing, pixel.x);
            tilt.x = 0.5 * sharp * sin(wave) * (0.6 - 0.4 * cos(wave));
            colour *= 0.87 + 0.12 * sharp * cos(wave) + 0.08 * broad.x;
            metallic = select(0.0, 0.8, kind == TUBES);
        }
        case METAL: {
            metallic = 0.8;
            roughness += 0.15 * broad.x;
        }
        case FOIL: {
            let warped = at + 0.16 * broad.xy;
            let facets = crumple(warped * vec2(5.0, 3.0)) * resolved(0.25, coarsest) + 0.8 * crumple(warped.yx * vec2(9.0, 17.0)) * resolved(0.08, coarsest);
            tilt = 0.6 * facets.xy + 0.5 * broad.yz;
            colour *= 0.9 + 0.2 * facets.z;
            metallic = 0.85;
            roughness = 0.36;
        }
        case MATT, FOAM: {
            roughness = 0.9;
            reflectance = 0.2;
            colour *= 1.0 + 0.18 * broad.x;
            tilt = select(0.0, 0.12, kind == FOAM) * broad.yz;
        }
        case TILES: {
            let square = vec2(at.x + at.y, at.x - at.y);
            colour *= 1.0 + 0.7 * (chance(floor(square / 0.24)).x - 0.5) * resolved(0.2, coarsest) + 0.5 * broad.x;
            colour += 0.05 * lines(square, vec2(0.24), 0.01, vec2(coarsest));
            roughness = 0.7;
            reflectance = 0.3;
        }
        case SOLAR_CELLS: {
            let cell = vec2(0.09, 0.15);
            colour *= 1.0 + 0.6 * (chance(floor(at / cell)).x - 0.5) * resolved(0.1, coarsest);
            colour = mix(colour, vec3(0.3, 0.3, 0.34), 0.8 * lines(at, cell, 0.006, pixel));
            roughness = 0.17;
            reflectance = 0.45;
        }
        case GLASS: {
            roughness = 0.12;
            reflectance = 0.9;
        }
        case CONCRETE: {
            let stains = 0.4 * broad.x + 0.22 * mottle(at * 0.9).x * resolved(1.5, coarsest) + 0.14 * (chance(floor(at / 8.0)).x - 0.5);
            colour *= (1.0 + stains) * (1.0 - 0.6 * lines(at, vec2(8.0), 0.1, pixel));
            roughness = 0.95;
            reflectance = 0.1;
        }
        case CLOTH: {
            // The Sun shines through it.
            let sun = lights.directional_lights[0];
            glow = 0.13 * colour * sun.color.rgb * view.exposure * saturate(0.15 - dot(surface.N, sun.direction_to_light));
            colour *= 0.75;
            roughness = 0.8;
            reflectance = 0.2;
        }
        case FURNACE: {
            // Its red is how hot it runs, its green how pale it is, and its blue how brightly ions light it.
            let burn = f32((tag >> 10u) & 15u) / 15.0;
            glow = incandescence(colour.r * sqrt(burn) * (1.0 + 0.25 * broad.x)) + colour.b * burn * vec3(0.8, 2.6, 7.0);
            colour = colour.ggg * vec3(1.0, 0.97, 1.02);
            metallic = 0.6;
            roughness = 0.5;
        }
        case LAMP: {
            glow = 6.0 * colour;
        }
        default: {}
    }

    let heat = f32((tag >> 2u) & 255u) / 255.0;
    if heat > 0.0 {
        let windward = vec3f((vec3(tag) >> vec3(14u, 20u, 26u)) & vec3(63u)) / 31.5 - 1.0;
        let facing = smoothstep(-0.5, 0.9, dot(surface.N, windward));
        glow += incandescence(heat * (0.3 + 1.15 * facing) * (1.0 + 0.2 * broad.y));
    }
    let rim = 1.0 - saturate(dot(surface.N, surface.V));
    let tint = tag & 3u;
    if tint > 0u {
        let hue = select(select(vec3(0.1, 0.4, 0.8), vec3(1.0, 0.45, 0.06), tint == 2u), vec3(1.0, 0.04, 0.03), tint == 3u);
        colour *= 0.45 + 0.4 * hue;
        glow += hue * (0.1 + 0.8 * rim * rim);
    }

    surface.N = normalize(surface.N + tilt.x * across + tilt.y * along);
    surface.material.base_color = vec4(colour, 1.0);
    surface.material.perceptual_roughness = roughness;
    surface.material.metallic = metallic;
    surface.material.reflectance = vec3(reflectance);
    return vec4(apply_pbr_lighting(surface).rgb + glow, opacity.x);
}
