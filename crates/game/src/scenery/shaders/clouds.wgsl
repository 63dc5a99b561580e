// One deck of heaped clouds: a map says how much of the sky they cover, and noise gives them shape.

// Clouds lie where the sum of noise at three sizes passes a level that the map sets.
const PERIODS: vec3f = vec3(524288.0, 65536.0, 16384.0);
const STRENGTHS: vec3f = vec3(0.5, 0.62, 0.6);
const TUFT_PERIOD: f32 = 2048.0;

struct Weather {
    // How far the map and the largest size of noise are above that level.
    excess: f32,
    // The spread of the noise that is too fine to see.
    blur: f32,
    mapped: f32,
}

fn cloud_noise(offset: vec3f, period: f32, footprint: f32) -> f32 {
    let shapes = noise(patterns, offset + globe.cloud_drift, period, 0.7 * footprint);
    return (0.8 * shapes.b + 0.6 * shapes.r) * resolved(period, 1.4 * footprint);
}

// `offset` is from the eye, in the noise's axes.
fn weather_at(place: vec2f, offset: vec3f, footprint: f32) -> Weather {
    let mapped = read_map(cloud_map, place, footprint).r;
    // Small clouds are left out from afar, where they would only grey the picture.
    let small = (globe.least_cover + 0.15 * mapped) * (1.0 - smoothstep(1500.0, 9000.0, footprint));
    let cover = min(small + mapped * (0.05 + mapped), 0.995);
    // About the inverse of the normal distribution, so that the clouds fill `cover` of the sky.
    var excess = 0.6 * log((cover + 1e-3) / (1.0 - cover));
    if resolved(PERIODS.x, 2.0 * footprint) > 0.0 {
        excess += STRENGTHS.x * cloud_noise(offset, PERIODS.x, footprint) * resolved(PERIODS.x, 8.0 * footprint);
    }
    let lost = saturate(vec3(80.0, 14.0, 14.0) * footprint / PERIODS - 0.15);
    return Weather(excess, length(STRENGTHS * lost), mapped);
}

// Above zero in the footprint of a cloud.
fn heap(weather: Weather, offset: vec3f, footprint: f32) -> f32 {
    var excess = weather.excess;
    if resolved(PERIODS.y, 1.4 * footprint) > 0.0 {
        excess += STRENGTHS.y * cloud_noise(offset, PERIODS.y, footprint);
    }
    if resolved(PERIODS.z, 1.4 * footprint) > 0.0 && excess > -1.15 {
        excess += STRENGTHS.z * cloud_noise(offset, PERIODS.z, footprint) * saturate(4.6 + 4.0 * excess);
    }
    return excess;
}

// The opacity of the deck, were it flat.
fn flat_cover(weather: Weather, excess: f32) -> f32 {
    return 1.0 / (1.0 + exp(-1.7 * (excess - 0.06) / (weather.blur + 0.05)));
}

// Above zero inside a cloud, whose sides are steep and whose top is round. `level` is 0 at the deck's base and 1 at its top.
fn depth_in_cloud(excess: f32, level: f32) -> f32 {
    return excess / (1.0 + 0.9 * max(excess, 0.0)) - 1.1 * level * level;
}

// The share of the Sun that the clouds leave to a point of the ground, which is given from the eye.
fn outside_cloud_shadow(offset: vec3f, up: vec3f, height: f32, footprint: f32) -> f32 {
    let below = globe.cloud_base + 0.2 * globe.cloud_thickness - height;
    // Craft are lit without regard to clouds, so the ground about them must be too.
    let strength = 0.85 * smoothstep(500.0, 1500.0, length(offset)) * saturate(below / 300.0) * saturate(2.0 - footprint / 4e3);
    let rise = dot(up, globe.sun);
    if globe.cloud_thickness == 0.0 || strength * rise <= 0.0 {
        return 1.0;
    }
    let to_cloud = globe.sun * below / max(rise, 0.1);
    let there = globe.noise_from_fixed * (offset + to_cloud);
    let weather = weather_at(map_place(up + to_cloud / globe.air.radius), there, footprint);
    return 1.0 - strength * flat_cover(weather, heap(weather, there, footprint));
}

// The light of wisps of ice far above the deck. They are too thin to show against the ground, so they are
// drawn only from below.
fn cirrus(ray: vec3f) -> vec3f {
    let altitude = 3.5 * (globe.cloud_base + globe.cloud_thickness);
    let above = altitude - globe.eye_altitude;
    let strength = smoothstep(0.1, 0.6, above / max(altitude, 1.0)) * f32(altitude > 0.0);
    let rise = dot(ray, vertical(globe.eye));
    if strength == 0.0 || rise <= 0.0 {
        return vec3(0.0);
    }
    let reach = 2.0 * above / (rise + sqrt(rise * rise + 2.0 * above / globe.air.radius));
    let footprint = reach * frame.pixel_angle * inverseSqrt(rise + 0.03);
    let offset = globe.noise_from_fixed * ray * reach + globe.cloud_drift;
    let sheets = noise(patterns, offset, 262144.0, footprint);
    if sheets.g < -0.3 {
        return vec3(0.0);
    }
    // The wind draws them out along one of the noise's axes.
    let period = vec3(131072.0, 16384.0, 32768.0);
    let place = fract(globe.noise_eye_coarse / period) + (globe.noise_eye_fine + offset + 900.0 * sheets.ggr) / period;
    let streaks = (textureSampleLevel(patterns, tiling, place, log2(max(footprint / 200.0, 1.0))).r - 0.5) / NOISE_SPREAD;
    let depth = max(0.5 * sheets.g + 0.32 * streaks - 0.15, 0.0) * smoothstep(-0.3, 0.6, sheets.g);
    let sunlight = read_table(direct_table, table_place((globe.eye + ray * reach) * globe.rounding)) * unshaded(globe.eye, 1e4);
    let through = exp(-(globe.air.gas_extinction * globe.air.gas_height * 0.5 + globe.air.haze_extinction * globe.air.haze_height) * reach / altitude);
    return sunlight * through * strength * depth * depth / (0.4 + depth) * (0.1 + 0.2 * haze_phase(ray).g / (1.0 + 0.3 * haze_phase(ray).g));
}

struct CloudVertex {
    @builtin(position) position: vec4f,
    @location(0) offset: vec3f,
    @location(1) glow: vec3f,
    @location(2) through: vec3f,
    @location(3) direct: vec3f,
    @location(4) skylight: vec3f,
}

// The mesh lies where rays enter the deck.
@vertex
fn cloud_vertex(@builtin(vertex_index) index: u32) -> CloudVertex {
    let top = globe.cloud_base + globe.cloud_thickness;
    let share = f32(index / (DOME.x + 1u)) / f32(DOME.y);
    let fall = (1.0 - share) * (1.0 - share);
    var angle = limb_angle(top) * (1.0 - fall);
    if globe.eye_altitude <= globe.cloud_base {
        angle = mix(PI, horizon_angle(), fall);
    } else if globe.eye_altitude <= top {
        angle = 0.5 * PI * (1.0 + (2.0 * share - 1.0) * abs(2.0 * share - 1.0));
    }
    let ray = dome_ray(index % (DOME.x + 1u), angle);
    // Inside the deck, what is seen lies mostly a short way off, and the craft nearer still.
    var entry = 2.0 * globe.cloud_thickness;
    if globe.eye_altitude <= globe.cloud_base {
        entry = half_chord(ray, globe.cloud_base);
    } else if globe.eye_altitude > top {
        entry = -half_chord(ray, top);
    } else {
        entry -= ray.ahead;
    }
    let reach = max(ray.ahead + entry, 400.0);
    let point = ray.nearest + ray.direction * entry;
    let veil = veil_over(air_before(point, ray.direction, reach, frame.air_steps), ray.direction, normalize(point));
    let place = table_place(normalize(point) * (globe.air.radius + top));
    let lit = unshaded(point, 1e4);
    let offset = ray.direction / globe.rounding * reach;
    // The flat faces between the vertices would sink into the ground, were they not brought nearer.
    let position = globe.clip_from_fixed * vec4(offset * (1.0 - 0.04 * smoothstep(2e4, 2e5, reach)), 1.0);
    return CloudVertex(position, offset, veil.glow, veil.through, read_table(direct_table, place) * lit, read_table(skylight_table, place) * lit);
}

// How far along a ray it meets the sphere at an altitude, first and last. `ahead` and `miss` are as in `Ray`.
fn crossings(ahead: f32, miss: f32, altitude: f32) -> vec2f {
    let radius = globe.air.radius + altitude;
    let rise = globe.eye_altitude - altitude;
    let product = rise * (2.0 * radius + rise);
    // The first form is exact from afar, and the second from near.
    let squared = select((radius - miss) * (radius + miss), ahead * ahead - product, rise < radius);
    let far = ahead + select(-1.0, 1.0, ahead > 0.0) * sqrt(max(squared, 0.0));
    return select(vec2(min(far, product / far), max(far, product / far)), vec2(ahead), squared <= 0.0);
}

// What a ray sees of the clouds: how much, how far off, how high in the deck, and the noise there.
struct Sight {
    opacity: f32,
    reach: f32,
    level: f32,
    excess: f32,
    tuft: f32,
}

// `rise` is the sine of the ray's climb at `start`.
fn trace_clouds(weather: Weather, heading: vec3f, start: f32, end: f32, rise: f32, footprint: f32) -> Sight {
    let first = saturate((globe.eye_altitude - globe.cloud_base) / globe.cloud_thickness);
    let tufts = saturate(2.0 * resolved(TUFT_PERIOD, footprint));
    // Samples lie on shells about the eye, so that neighbouring rays cut a far cloud in the same upright slices.
    let gap = max(max(globe.cloud_base - globe.eye_altitude, globe.eye_altitude - globe.cloud_base - globe.cloud_thickness), 0.0);
    let across_deck = log(1.0 + globe.cloud_thickness / (gap + 60.0));
    let wanted = min(across_deck * mix(1.6, 2.6, smoothstep(2e3, 8e3, gap)), 1.7) / f32(frame.cloud_steps) + 2.0 * frame.pixel_angle;
    // As the spacing grows, every other shell slides into its neighbour, so that no cloud flickers.
    let spacing = exp2(floor(log2(wanted)));
    let slide = fract(log2(wanted));
    let steps = 2.5 * f32(frame.cloud_steps);
    var shell = floor(log(max(start, 1000.0)) / spacing);
    var through = 1.0;
    var gone = 0.0;
    // Distance, level, excess and tuft: summed by how much is seen of each step, and at the last step.
    var seen = vec4(0.0);
    var last = vec4(0.0);
    var last_depth = 0.0;
    for (var at = 0.0; at <= steps && through > 0.02; at += 1.0) {
        let level = first + gone * (rise + 0.5 * gone / globe.air.radius) / globe.cloud_thickness;
        var here = vec4(start + gone, level, heap(weather, heading * (start + gone), footprint), 0.0);
        // Seen edge on, a flat base would show as a thin plate around the cloud.
        var depth = depth_in_cloud(here.z, level) - 0.4 * saturate(1.0 - level / 0.08) * saturate(1.0 - 7.0 * abs(rise));
        if abs(depth) < 0.4 && tufts > 0.0 {
            here.w = cloud_noise(heading * here.x, TUFT_PERIOD, footprint) * tufts;
            depth += 0.085 * here.w * saturate(3.0 - 7.5 * abs(depth));
        }
        let deepest = max(depth, last_depth);
        if at > 0.0 && deepest > 0.0 {
            // The depth changes evenly over a step, and only part of the step may be inside.
            let inside = min(deepest / (abs(depth - last_depth) + 1e-6), 1.0);
            let fog = 0.025 * (max(depth, 0.0) + max(last_depth, 0.0)) * inside * (here.x - last.x) * saturate(here.x / 600.0 - 0.2);
            let stopped = through * (1.0 - exp(-fog));
            seen += stopped * mix(last, here, select(0.0, 1.0 - inside, last_depth < 0.0) + 0.5 * inside / (1.0 + 0.5 * fog));
            through -= stopped;
        }
        last = here;
        last_depth = depth;
        if gone >= end - start {
            break;
        }
        shell += 1.0;
        let ahead = exp((shell - slide * (shell % 2.0)) * spacing);
        gone = select(clamp(ahead, start, end), end, at + 2.0 > steps) - start;
    }
    seen /= 1.0 - through + 1e-6;
    // The air is known only as far as the deck, so beyond that clouds are faded into it.
    return Sight(saturate((1.0 - through) / 0.98) * exp(min(start + 4e3 - seen.x, 0.0) / 3.5e4), seen.x, seen.y, seen.z, seen.w);
}

@fragment
fn cloud_fragment(in: CloudVertex) -> @location(0) vec4f {
    let ray = normalize(in.offset * globe.rounding);
    let eye = globe.eye * globe.rounding;
    let ahead = -dot(eye, ray);
    let miss = length(eye + ray * ahead);
    let base = crossings(ahead, miss, globe.cloud_base);
    let top = crossings(ahead, miss, globe.cloud_base + globe.cloud_thickness);
    let under = globe.eye_altitude <= globe.cloud_base;
    let start = max(select(top.x, base.y, under), 0.0);
    let end = clamp(select(top.y, base.x, !under && base.x > 0.0 && base.x < base.y), start, start + 4e4);
    let direction = ray / globe.rounding;
    let middle = start + min(0.5 * (end - start), 1500.0 + 0.3 * start);
    let up = normalize((globe.eye + direction * middle) * globe.rounding * globe.rounding);
    let steepness = abs(dot(up, ray));
    let footprint = max(middle, 100.0) * frame.pixel_angle * pow(steepness + 0.02, -0.35);
    let heading = globe.noise_from_fixed * direction;
    let weather = weather_at(map_place(up), heading * middle, footprint);
    let sun_height = max(dot(up, globe.sun), 0.0);

    // From afar the deck is flat, and from near it is traced.
    let flat = smoothstep(250.0, 600.0, footprint);
    var sight = Sight(0.0, middle, 0.0, 0.0, 0.0);
    // A short ray whose middle is far from any cloud meets none.
    let sideways = (end - start) * sqrt(max(1.0 - steepness * steepness, 0.0));
    var excess = 0.0;
    if flat > 0.0 || sideways < 4e3 {
        excess = heap(weather, heading * middle, footprint);
    }
    let clear = excess < -0.25 - sideways / 2500.0;
    if flat < 1.0 && !clear {
        sight = trace_clouds(weather, heading, start, end, dot(normalize(eye + ray * start), ray), footprint);
    }
    if flat > 0.0 {
        let top = Sight(flat_cover(weather, excess) * saturate(0.68 + 0.35 * excess + 0.25 * weather.blur), middle, sqrt(max(depth_in_cloud(excess, 0.0), 0.0) / 1.1), excess, 0.0);
        let share = flat * top.opacity / (mix(sight.opacity, top.opacity, flat) + 1e-6);
        sight = Sight(mix(sight.opacity, top.opacity, flat), mix(sight.reach, middle, share), mix(sight.level, top.level, share), mix(sight.excess, excess, share), sight.tuft * (1.0 - share));
    }

    var shine = 0.12 + 0.72 * sun_height;
    if sight.opacity > 0.01 && footprint < 2000.0 {
        // Light falls off with the cloud that lies toward the Sun, and with the cloud overhead.
        let step = 0.3 * globe.cloud_thickness;
        let toward_sun = heading * sight.reach + globe.noise_from_fixed * globe.sun * max(step, footprint);
        let sunward = depth_in_cloud(heap(weather, toward_sun, footprint), sight.level + 0.3 * sun_height);
        let overhead = max(depth_in_cloud(sight.excess, sight.level), 0.0);
        let shade = exp(-2.6 * max(sunward + 0.22 - 0.05 * sight.tuft, 0.0) - 3.0 * overhead);
        let forward = pow(max(dot(ray, globe.sun), 0.0), 12.0) * exp(-8.0 * overhead);
        let shaped = shade * (0.5 + 0.5 * sun_height) * (0.72 + 0.3 * sight.level + 0.09 * sight.tuft) + (0.2 + 0.2 * sight.level) * sun_height * (1.0 + 0.1 * sight.tuft) + 0.6 * forward;
        shine = mix(shaped, shine, smoothstep(500.0, 2000.0, footprint));
    }
    // Seen from far above, a thick cloud is brighter than a thin one.
    shine *= mix(1.0, 0.72 + 0.2 * clamp(sight.excess, 0.0, 2.0) + 0.2 * weather.blur, flat);
    // The map's faint streaks are thin cloud, which shows only from high above.
    let thin = weather.mapped * weather.mapped * (0.3 * smoothstep(1e4, 1e5, globe.eye_altitude) + 0.45 * smoothstep(2e3, 1.2e4, footprint));
    // Edges and tops see more of the sky, which gives a cloud its shape at dusk.
    let open = mix(0.62 + 0.55 * exp(-5.0 * max(depth_in_cloud(sight.excess, sight.level), 0.0)) + 0.07 * sight.tuft, 1.0, flat);
    let colour = in.direct * shine * (1.05 + 0.2 * weather.mapped) + in.skylight * open + 0.4 * globe.night_light;
    return vec4(max(colour * in.through + in.glow, vec3(0.0)), 1.0) * mix(thin, 1.0, sight.opacity);
}
