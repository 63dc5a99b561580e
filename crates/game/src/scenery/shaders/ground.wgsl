// A patch of a body's surface, wet or dry.

// As in `patch.rs`.
const QUADS: u32 = 32u;
const TILE: f32 = 129.0;

struct Placing {
    // The patch's centre from the eye, and the distance at which it has wholly become its parent.
    @location(2) from_eye: vec4f,
    // Its centre from the body's, and how far it has become its parent even close by.
    @location(3) centre: vec4f,
    // Where it lies in its parent's tile, for scatter the distance between places, and how much of that tile it spans.
    @location(4) corner: vec4f,
}

struct GroundVertex {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    // From 0 to 1 across the patch, and across its parent.
    @location(1) @interpolate(perspective, centroid) grid: vec4f,
    // Height, temperature, humidity, and how far it has become its parent.
    @location(2) @interpolate(perspective, centroid) site: vec4f,
    @location(3) @interpolate(perspective, centroid) glow: vec3f,
    @location(4) @interpolate(perspective, centroid) through: vec3f,
    @location(5) @interpolate(perspective, centroid) direct: vec3f,
    @location(6) @interpolate(perspective, centroid) skylight: vec3f,
    @location(7) @interpolate(perspective, centroid) low_sky: vec3f,
    @location(8) sun_on_grid: vec2f,
}

fn read_tile(map: texture_2d<f32>, grid: vec2f) -> vec4f {
    return textureSampleLevel(map, clamping, (grid * (TILE - 1.0) + 0.5) / TILE, 0.0);
}

// From 0 to 1 across the patch. The vertices of the skirts follow those of the grid.
fn grid_place(index: u32) -> vec2f {
    let line = index / (QUADS + 1u);
    var place = vec2(index % (QUADS + 1u), line);
    if line > QUADS {
        let skirt = line - QUADS - 1u;
        place.y = skirt % 3u * QUADS / 2u;
        place = select(place, place.yx, skirt >= 3u);
    }
    return vec2f(place) / f32(QUADS);
}

fn vertical(point: vec3f) -> vec3f {
    return normalize(point / globe.air.radius * globe.rounding * globe.rounding);
}

// Temperature and humidity.
fn climate_at(up: vec3f, height: f32) -> vec2f {
    var climate: vec2f;
    if globe.has_climate_map != 0u {
        climate = read_map(climate_map, map_place(up), 0.0).rg * vec2(102.0, 1.0) - vec2(60.0, 0.0);
    } else {
        // Wet at the equator and at 60°, dry at 30°, at the poles and on heights.
        let regions = (textureSampleLevel(patterns, tiling, 0.3 * up, 1.0).rg - 0.5) / NOISE_SPREAD;
        let wetness = 1.0 + 0.35 * cos(6.0 * asin(clamp(up.z, -1.0, 1.0))) + 0.25 * regions.g - height / 25e3;
        climate = vec2(mix(globe.climate.x, globe.climate.y, up.z * up.z) + 2.0 * regions.r, saturate(globe.climate.w * wetness));
    }
    return climate - vec2(globe.climate.z * height, 0.0);
}

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32, @location(0) fine: vec4f, @location(1) coarse: vec4f, placing: Placing) -> GroundVertex {
    let morph = max(smoothstep(0.7, 0.98, length(placing.from_eye.xyz + fine.xyz) / placing.from_eye.w), placing.centre.w);
    let local = mix(fine, coarse, morph);
    let point = placing.centre.xyz + local.xyz;
    let up = vertical(point);
    let climate = climate_at(up, local.w);
    let grid = grid_place(index);
    let shore = read_tile(tile, grid).w;
    var offset = placing.from_eye.xyz + local.xyz;
    if shore < 0.0 && length(offset) < 800.0 {
        // The mesh is fine enough for waves about a twentieth as long as they are far off.
        let shortest = 0.05 * length(offset) + 0.1;
        let swell = swell_at(globe.noise_from_fixed * offset, shortest).w * sea_state(shore * shore, climate.x);
        // An eye just above the water must stay above it.
        offset += up * (swell + ripples_at(offset, 0.8, 0.0).height) * smoothstep(0.0, 6.0, length(offset));
    }
    let stretched = offset * globe.rounding;
    let veil = veil_over(air_before(point * globe.rounding, normalize(stretched), length(stretched), frame.air_steps), normalize(offset), up);
    let place = table_place(point * globe.rounding);

    var out: GroundVertex;
    out.position = globe.clip_from_fixed * vec4(offset, 1.0);
    out.offset = offset;
    out.grid = vec4(grid, placing.corner.xy + placing.corner.w * grid);
    out.site = vec4(local.w, climate, morph);
    out.sun_on_grid = sun_on_grid(up, vertical(placing.centre.xyz));
    out.glow = veil.glow;
    out.through = veil.through;
    out.direct = read_table(direct_table, place);
    out.skylight = read_table(skylight_table, place);
    out.low_sky = out.skylight * (0.75 + 1.3 * pow(1.0 - abs(dot(normalize(offset), up)) * 0.99, 3.0));
    let near = 1.0 - smoothstep(5e4, 1e5, length(offset));
    if shore < 0.0 && near > 0.0 {
        out.low_sky = mix(out.low_sky, mirrored_sky(point * globe.rounding, up, normalize(offset)), near);
    }
    return out;
}

// Towns, broken into districts and lamps as the eye comes near.
fn night_lights(place: vec2f, offset: vec3f, footprint: f32) -> vec3f {
    let towns = noise(patterns, offset, 131072.0, footprint);
    let mapped = read_map(light_map, place + towns.rg * vec2(0.5e-4, 1e-4), footprint).r;
    if mapped < 0.03 {
        return vec3(0.0);
    }
    let districts = noise(patterns, offset, 32768.0, 0.5 * footprint);
    let lamps = noise(lumps, offset, 4096.0, 0.5 * footprint);
    let villages = noise(lumps, offset, 131072.0, 0.35 * footprint);
    // Where the map is dim, few places are lit; not every place dimly.
    let unseen = smoothstep(2500.0, 9000.0, footprint);
    let roads = exp(-14.0 * abs(towns.g)) + exp(-14.0 * abs(villages.w));
    let built_up = 0.25 * towns.b + 0.35 * (districts.r + lamps.r + roads) + 0.15 * districts.a + 0.45 * villages.x + 0.3 * villages.y;
    let close = mapped * mapped * min(0.12 * exp(1.9 * built_up + 1.8 * mapped), 2.5);
    let brightness = mix(close, 0.9 * mapped * mapped * mapped + 0.1 * mapped * mapped, unseen) * smoothstep(0.03, 0.15, mapped);
    return mix(vec3(1.0, 0.52, 0.18), vec3(1.0, 0.8, 0.55), saturate(0.6 * brightness)) * brightness * smoothstep(2e3, 25e3, length(offset));
}

struct Light {
    direct: vec3f,
    sky: vec3f,
    // What level ground round about receives, whatever the small shadows.
    broad: vec3f,
    // From 0 by day to 1 after dusk.
    night: f32,
}

// On a point given from the eye, from what the air lets through.
fn light_on(offset: vec3f, up: vec3f, height: f32, direct: vec3f, skylight: vec3f, footprint: f32) -> Light {
    let sun_height = dot(up, globe.sun);
    let eclipse = mix(globe.umbra, vec3(1.0), unshaded(globe.eye + offset, footprint));
    // Nothing on the night side is lit, however it slopes.
    let sunlight = direct * smoothstep(-0.03, 0.0, sun_height) * eclipse;
    let shadow = outside_cloud_shadow(offset, up, height, footprint) * outside_craft_shadow(globe.world_from_fixed * offset);
    let night = 1.0 - smoothstep(-0.12, -0.01, sun_height);
    return Light(sunlight * shadow, skylight * eclipse + globe.night_light, sunlight * max(sun_height, 0.0), night);
}

@fragment
fn ground_fragment(in: GroundVertex) -> @location(0) vec4f {
    let sunward = skyline_place(in.sun_on_grid);
    var texel = read_tile(tile, in.grid.xy);
    // The skyline toward the Sun, and how open the sky is.
    var hills = vec2(read_skyline(skylines, in.grid.xy, sunward), read_skyline(skylines, in.grid.xy, OPEN_SKY));
    if in.site.w > 0.0 {
        texel = mix(texel, read_tile(parent_tile, in.grid.zw), in.site.w);
        hills = mix(hills, vec2(read_skyline(parent_skylines, in.grid.zw, sunward), read_skyline(parent_skylines, in.grid.zw, OPEN_SKY)), in.site.w);
    }
    let wet = saturate(0.5 - texel.w / (fwidth(texel.w) + 1e-4));
    let reach = length(in.offset);
    let ray = in.offset / reach;
    let point = globe.eye + in.offset;
    let up = vertical(point);
    // Coarse samples miss the steep slopes, so from afar the gentle ones are made steeper.
    var normal = normalize(up + texel.xyz * (1.0 + (1.9 - 1.9 * globe.dust) * smoothstep(4.0, 11.0, log2(reach * frame.pixel_angle))));
    let footprint = reach * frame.pixel_angle * pow(abs(dot(ray, normal)) + 0.01, -0.55);
    let place = map_place(up);
    let offset = globe.noise_from_fixed * in.offset;
    let world = globe.world_from_fixed * in.offset;

    var light = light_on(in.offset, up, in.site.x, in.direct, in.skylight, footprint);
    light.direct *= above_skyline(hills.x, dot(up, globe.sun));

    var colour = vec3(0.0);
    if wet < 1.0 {
        // Near the water the tile knows the height better than the mesh does, until a beach is too narrow for it.
        let height = select(in.site.x, max(texel.w * texel.w, min(footprint / 40.0, 10.0)), in.site.x >= 0.0 && in.site.x < 20.0);
        var fine = vec4(0.0);
        if globe.bumps > 0.0 {
            fine = fine_relief(offset, footprint);
        }
        // A mountainside has ribs and gullies that are too fine for the tile.
        let steep = length(texel.xyz);
        let crags = smoothstep(0.15, 0.6, steep) * smoothstep(0.5, 8.0, footprint) * (1.0 - globe.dust);
        let slope = 57.3 * mix(steep, distance(normal, up), 0.6) + 6.0 * crags * dot(fine.xyz, texel.xyz) / (steep + 1e-3);
        let soil = soil_at(place, offset, up, vec4(height, slope, in.site.yz), footprint);
        let rough = mix(soil.bumps, globe.far_bumps, smoothstep(0.0, 6.0, log2(footprint)));
        normal = normalize(normal - 0.35 * globe.bumps * max(rough, 0.9 * crags) * (fine.xyz - normal * dot(fine.xyz, normal)));
        // A slope that leans away from the eye would be hidden by the one in front.
        normal = normalize(normal - ray * max(dot(normal, ray) - 0.4 * dot(up, ray) * globe.dust, 0.0));
        let albedo = soil.albedo * max(1.0 + 0.25 * globe.mottle * fine.w * rough, 0.2);
        // Dust is as bright at the limb as in the middle (the Lommel-Seeliger law), and brightest with the Sun behind the eye.
        let facing = max(dot(normal, globe.sun), 0.0);
        let shine = facing * mix(1.0, 2.0 / (facing + max(-dot(ray, normal), 0.0) + 0.25), globe.dust * 0.55)
            * (1.0 + globe.dust * 0.2 * pow(max(-dot(ray, globe.sun), 0.0), 16.0));
        let openness = (0.5 + 0.5 * dot(normal, up)) * hills.y;
        let bounced = light.broad * albedo * (1.1 - openness);
        colour = albedo * (light.direct * shine + light.sky * openness + bounced + lamplight(world, globe.world_from_fixed * normal));
        if light.night > 0.0 {
            colour += light.night * night_lights(place, offset, footprint);
        }
    }
    if wet > 0.0 {
        let sea = sea_at(place, in.offset, up, texel.w * texel.w, in.site.y, footprint);
        colour = mix(colour, sea_light(sea, up, ray, light.direct, light.sky - 0.6 * globe.night_light, in.low_sky + 0.5 * globe.night_light), wet);
    }
    return vec4(max(colour * in.through + in.glow, vec3(0.0)), 1.0);
}
