// Three texture layers mixed by a blend map, lit by the last daylight and by a fire.

struct Params {
    view_projection: mat4x4f,
    eye: vec3f,
    sun: vec3f,
    haze: vec3f,
    fire: vec3f,
    flicker: f32,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var grass: texture_2d<f32>;
@group(0) @binding(2) var earth: texture_2d<f32>;
@group(0) @binding(3) var rock: texture_2d<f32>;
// The weights of the three layers, and in alpha the daylight that reaches the place.
@group(0) @binding(4) var blend: texture_2d<f32>;
@group(0) @binding(5) var tiled: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
    @location(2) texcoord: vec2f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) texcoord: vec2f) -> Varyings {
    return Varyings(params.view_projection * vec4f(position, 1.0), position, normal, texcoord);
}

@fragment
fn shade(v: Varyings) -> @location(0) vec4f {
    let weights = textureSample(blend, tiled, v.texcoord);
    let color = weights.r * textureSample(grass, tiled, 19.0 * v.texcoord).rgb
        + weights.g * textureSample(earth, tiled, 23.0 * v.texcoord).rgb
        + weights.b * textureSample(rock, tiled, 9.0 * v.texcoord).rgb;

    let normal = normalize(v.normal);
    let daylight = vec3f(0.1, 0.13, 0.2) * (1.0 + 0.6 * normal.y)
        + vec3f(0.5, 0.48, 0.5) * weights.a * saturate(dot(normal, params.sun));
    let to_fire = params.fire - v.point;
    let glow = params.flicker * 2200.0 / (dot(to_fire, to_fire) + 300.0) * saturate(dot(normal, normalize(to_fire)));
    let lit = color * (daylight + vec3f(1.5, 0.55, 0.16) * glow);

    let depth = distance(v.point, params.eye) / 420.0;
    return vec4f(mix(params.haze, lit, exp(-depth * depth)), 1.0);
}

/*fx
sampler tiled = sampler_state { MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };

technique Terrain {
    pass { VertexShader = place; PixelShader = shade; }
}
*/
