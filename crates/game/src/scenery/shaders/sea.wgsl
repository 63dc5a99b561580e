// Water: its own colour, the sky and Sun mirrored in its waves, and surf.

struct Sea {
    // What comes up from within it, and from foam and ice on it.
    albedo: vec3f,
    normal: vec3f,
    // The mean square slope of the waves that are too small to see.
    roughness: f32,
    // The share of it that mirrors.
    clear: f32,
}

// The slopes of waves at one size and how high they stand. They change as the noise moves past.
fn waves(offset: vec3f, period: f32, speed: f32, footprint: f32) -> vec4f {
    let seen = resolved(period, 2.0 * footprint);
    if seen == 0.0 {
        return vec4(0.0);
    }
    return noise(lumps, offset + vec3(0.5, 1.0, -0.75) * speed * frame.seconds, period, footprint) * seen;
}

fn sea_at(place: vec2f, from_eye: vec3f, up: vec3f, depth: f32, temperature: f32, footprint: f32) -> Sea {
    let offset = globe.noise_from_fixed * from_eye;
    // Gusts and slicks make some stretches rougher than others.
    let broad = noise(patterns, offset, 262144.0, 0.7 * footprint) * resolved(262144.0, 3.0 * footprint);
    var gusts = vec4(0.0);
    if footprint < 400.0 {
        gusts = noise(patterns, offset, 4096.0, footprint) * resolved(4096.0, footprint);
    }
    let wind = saturate(0.6 + 0.15 * depth) * (1.0 + 0.13 * gusts.g + 0.07 * gusts.r + 0.1 * broad.r);
    let swell = waves(offset, 256.0, 2.0, footprint);
    let chop = waves(offset, 32.0, -1.0, footprint);
    let ripple = waves(offset, 4.0, 0.25, footprint);
    let broken = swell.w + 0.7 * chop.w + 0.5 * ripple.w;
    let rings = ripples_at(from_eye, footprint, 0.7 * chop.w + 0.8 * ripple.w);
    var crests = vec4(0.0);
    if footprint < 10.0 {
        crests = swell_at(offset, 3.5 * footprint) + trains(CHOP, offset, swell + 0.25 * chop, 0.05, 3.5 * footprint);
        crests *= sea_state(depth, temperature) * (1.0 + 0.15 * gusts.g);
    }
    let slope = ((0.025 * swell.xyz + 0.045 * chop.xyz + 0.075 * ripple.xyz) * wind + crests.xyz) * globe.noise_from_fixed + rings.slope;
    let lost = 1.0 - saturate(1.25 - 20.0 * footprint / vec3(256.0, 32.0, 4.0));
    let roughness = 0.0004 + wind * wind * (0.0006 + dot(lost, vec3(0.009, 0.014, 0.012)));

    // Light from the bottom comes up through the water, which takes the red first.
    let bottom = vec3(0.3, 0.27, 0.17) * exp(-depth * vec3(1.5, 0.85, 0.75) * (1.0 + 0.12 * gusts.g))
        + vec3(0.01, 0.052, 0.042) * (1.0 + 0.15 * gusts.r) / (1.0 + depth * vec3(0.2, 0.09, 0.05)) * saturate(1.0 - depth / 150.0);
    // The map's shallows are blurred, where real banks have a winding edge and streaks of sand.
    var mapped = read_map(sea_map, place + broad.rg * vec2(0.7e-4, 1.4e-4), footprint).rgb;
    let banks = smoothstep(0.15, 0.2, mapped.g * (1.0 + 0.1 * broad.b)) * (1.0 + 0.1 * broad.g - 0.06 * abs(broad.r));
    mapped *= mix(0.62 + 0.48 * banks, 1.0, smoothstep(2e3, 8e3, footprint));
    var albedo = vec3(0.001, 0.012, 0.032) + vec3(0.7, 0.8, 0.95) * mapped * mapped + bottom * (1.0 - smoothstep(100.0, 1500.0, footprint));

    // Lines of surf run in to the beach.
    let breaker = fract(1.4 * sqrt(depth) + 0.9 * depth * depth + 0.125 * frame.seconds + 0.3 * gusts.r + 0.06 * swell.w);
    var lace = 0.0;
    if depth < 2.5 {
        lace = 0.8 - abs(noise(lumps, offset, 64.0, 0.4 * footprint).w) * 1.2;
    }
    let behind = 1.0 - breaker;
    let surf = mix((0.75 * behind * behind * behind + 0.4 * behind) * saturate(14.0 * breaker), 0.3, smoothstep(1.0, 8.0, footprint));
    let breaking = saturate(2.1 - 1.0 * depth + 0.15 * swell.w + 0.2 * gusts.b) * saturate(5.0 - 2.0 * depth);
    let foam = smoothstep(0.2, 0.8, surf * breaking * (0.95 + 0.3 * broken + 0.3 * lace) + 0.5 * saturate(1.0 - 6.0 * depth)) * (1.0 - smoothstep(15.0, 80.0, footprint));
    let ice = smoothstep(-7.0, -10.0, temperature + 0.3 * gusts.b + 0.6 * broad.r);
    let whitecaps = smoothstep(1.15, 1.4, crests.w + 0.16 * chop.w + 0.12 * ripple.w) * saturate(0.5 + 0.5 * ripple.w);
    let white = max(max(foam, ice), max(whitecaps, smoothstep(0.3, 1.0, rings.foam)));
    // Each wave is a lens, and its side toward the Sun is the brighter.
    albedo *= max(1.0 - 1.6 * dot(slope, globe.sun) + 0.035 * (swell.w + chop.w), 0.3);
    // Light comes through a crest, and through churned water, green.
    albedo += vec3(0.002, 0.014, 0.014) * (max(crests.w, 0.0) + 9.0 * rings.foam);
    return Sea(mix(albedo, vec3(0.75, 0.78, 0.8), white), normalize(up - slope + up * dot(slope, up)), roughness, 1.0 - white);
}

fn fresnel(cosine: f32) -> f32 {
    let grazing = 1.0 - saturate(cosine);
    return 0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing;
}

// The low sky that water mirrors along a ray from the eye.
fn mirrored_sky(point: vec3f, up: vec3f, ray: vec3f) -> vec3f {
    let rebound = normalize(reflect(ray, up) + 0.1 * up);
    let radius = globe.air.radius;
    let rise = radius * dot(rebound, up);
    let reach = sqrt(rise * rise + globe.air.top * (2.0 * radius + globe.air.top)) - rise;
    let veil = air_before(point + rebound * reach, rebound, reach, 4u);
    return veil.glow + min(veil.haze * haze_phase(rebound), 0.5 * veil.haze);
}

fn sea_light(sea: Sea, up: vec3f, ray: vec3f, direct: vec3f, skylight: vec3f, low_sky: vec3f) -> vec3f {
    // Toward the horizon only the faces of waves that lean to the eye are seen.
    let facing = max(-dot(ray, sea.normal), 0.0) + 0.9 * sqrt(sea.roughness) * (1.0 + dot(ray, up));
    let mirrored = fresnel(facing) * sea.clear;
    let sky = mix(low_sky, 0.8 * skylight, saturate(0.15 + 2.0 * (facing + dot(ray, up))));
    // Slopes are normally distributed (Cox and Munk, 1954).
    let halfway = normalize(globe.sun - ray);
    let lean = max(dot(halfway, sea.normal), 0.05);
    let facets = exp((1.0 - 1.0 / (lean * lean)) / sea.roughness) / (sea.roughness * lean * lean * lean * lean);
    let glint = min(facets * fresnel(dot(halfway, globe.sun)) / (4.0 * facing + 0.05), 12.0) * sea.clear;
    let within = sea.albedo * (direct * max(dot(up, globe.sun), 0.0) + skylight);
    return mix(within, sky, mirrored) + direct * glint;
}
