// Billboard trees, with their ground and sky.

struct Params {
    view_projection: mat4x4f,
    // From clip space to a direction from the eye.
    clip_to_ray: mat4x4f,
    eye: vec3f,
    sun: vec3f,
    time: f32,
    shade_extent: f32,
}
@group(0) @binding(0) var<uniform> params: Params;
// Four trees side by side.
@group(0) @binding(1) var colors: texture_2d<f32>;
@group(0) @binding(2) var normals: texture_2d<f32>;
// The sunlight on the ground about the origin.
@group(0) @binding(3) var shade: texture_2d<f32>;
@group(0) @binding(4) var noise_map: texture_2d<f32>;
@group(0) @binding(5) var clamped: sampler;
@group(0) @binding(6) var tiled: sampler;

const SUNLIGHT = vec3f(1.0, 0.86, 0.62);
const SKYLIGHT = vec3f(0.46, 0.54, 0.64);
const HAZE = vec3f(0.72, 0.8, 0.88);
// The alpha below which a tree is clear, of 255.
const CUTOFF = 96.0;

fn through_haze(color: vec3f, distance: f32) -> vec3f {
    return mix(HAZE, color, exp(-distance / 1700.0));
}

// The trees

struct Tree {
    // Its foot.
    @location(1) texcoord1: vec3f,
    // Its height, kind, tint and phase in the wind, each from 0 to 1.
    @location(2) texcoord2: vec4f,
}

struct Leaf {
    @builtin(position) clip: vec4f,
    @location(0) texcoord: vec2f,
    // The direction to the eye in x and z, the distance, and the tint.
    @location(1) facing: vec4f,
}

// Each tree turns about y by itself, to face the eye.
fn tree_corner(foot: vec3f, traits: vec4f, corner: vec2f) -> Leaf {
    let to_eye = params.eye - foot;
    let facing = normalize(to_eye.xz);
    let sway = 0.012 * corner.y * sin(1.3 * params.time + 6.28 * traits.w);
    let across = 0.75 * (corner.x - 0.5) + sway;
    let point = foot + 16.0 * traits.x * vec3f(-facing.y * across, corner.y, facing.x * across);
    let texcoord = vec2f((round(255.0 * traits.y) + corner.x) / 4.0, 1.0 - corner.y);
    return Leaf(params.view_projection * vec4f(point, 1.0), texcoord, vec4f(facing, length(to_eye), traits.z));
}

@vertex
fn place_corner(@location(0) position: vec2f, tree: Tree) -> Leaf {
    return tree_corner(tree.texcoord1, tree.texcoord2, position);
}

fn pass_on(tree: Tree) -> Tree {
    return tree;
}

// The device supplies the body.
fn emit(corner: Leaf) {}

fn expand(trees: array<Tree, 1>) {
    for (var corner = 0; corner < 4; corner++) {
        emit(tree_corner(trees[0].texcoord1, trees[0].texcoord2, vec2f(f32(corner / 2), f32(corner % 2))));
    }
}

fn leaf_color(v: Leaf) -> vec4f {
    let color = textureSample(colors, clamped, v.texcoord);
    let bump = 2.0 * textureSample(normals, clamped, v.texcoord).xyz - 1.0;
    let front = vec3f(v.facing.x, 0.0, v.facing.y);
    let normal = normalize(bump.x * vec3f(-front.z, 0.0, front.x) + vec3f(0.0, bump.y, 0.0) + bump.z * front);

    // Leaves let some light through, so it wraps a little past the side that faces the sun.
    let diffuse = saturate(0.75 * dot(normal, params.sun) + 0.25);
    let specular = pow(saturate(dot(normal, normalize(params.sun + front))), 24.0);
    let tint = mix(vec3f(0.8, 0.86, 0.9), vec3f(1.2, 1.12, 1.0), v.facing.w);
    let lit = color.rgb * tint * (SKYLIGHT * (0.9 + 0.2 * normal.y) + SUNLIGHT * diffuse) + 0.08 * SUNLIGHT * specular;
    return vec4f(through_haze(lit, v.facing.z), color.a);
}

@fragment
fn shade_leaf(v: Leaf) -> @location(0) vec4f {
    return leaf_color(v);
}

// Direct3D 10 has no alpha test.
@fragment
fn shade_and_cut_leaf(v: Leaf) -> @location(0) vec4f {
    let color = leaf_color(v);
    if 255.0 * color.a < CUTOFF - 0.5 { discard; }
    return color;
}

// The ground

struct Soil {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    @location(1) normal: vec3f,
}

@vertex
fn place_ground(@location(0) position: vec3f, @location(1) normal: vec3f) -> Soil {
    return Soil(params.view_projection * vec4f(position, 1.0), position, normal);
}

@fragment
fn shade_ground(v: Soil) -> @location(0) vec4f {
    let fields = textureSample(noise_map, tiled, v.point.xz / 900.0).r;
    let patches = textureSample(noise_map, tiled, v.point.xz / 47.0).g;
    let blades = textureSample(noise_map, tiled, v.point.xz / vec2f(4.3, 9.7)).b;
    let grass = mix(vec3f(0.2, 0.34, 0.11), vec3f(0.5, 0.52, 0.2), 0.5 * (fields + patches)) * (0.7 + 0.6 * blades);
    let rocky = smoothstep(230.0, 330.0, v.point.y + 260.0 * (fields - 0.5));
    let color = mix(grass, vec3f(0.5, 0.48, 0.47), rocky);

    let on_map = v.point.xz / params.shade_extent;
    let past_map = smoothstep(0.42, 0.5, max(abs(on_map.x), abs(on_map.y)));
    let sunny = max(textureSample(shade, clamped, on_map + 0.5).r, past_map);
    let lit = color * (SKYLIGHT + 1.35 * SUNLIGHT * sunny * saturate(dot(normalize(v.normal), params.sun)));
    return vec4f(through_haze(lit, distance(v.point, params.eye)), 1.0);
}

// The sky

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn place_sky(@location(0) position: vec3f) -> Ray {
    return Ray(vec4f(position, 1.0), (params.clip_to_ray * vec4f(position, 1.0)).xyz);
}

@fragment
fn shade_sky(v: Ray) -> @location(0) vec4f {
    let ray = normalize(v.direction);
    let up = saturate(ray.y);
    let glare = saturate(dot(ray, normalize(params.sun)));
    let clear = mix(vec3f(0.2, 0.42, 0.8), HAZE, exp(-4.0 * up)) + SUNLIGHT * (0.2 * pow(glare, 12.0) + pow(glare, 900.0));

    // A flat layer of cloud. It is brighter where it thins towards the sun.
    let overhead = 0.17 * ray.xz / (up + 0.12) + vec2f(0.002 * params.time, 0.3);
    let cloud = textureSample(noise_map, tiled, overhead).r;
    let sunward = textureSample(noise_map, tiled, overhead + 0.012 * params.sun.xz).r;
    let cloud_color = mix(vec3f(0.76, 0.79, 0.86), vec3f(1.0, 0.98, 0.94), saturate(0.7 + 7.0 * (cloud - sunward)));
    return vec4f(mix(clear, cloud_color, smoothstep(0.5, 0.72, cloud) * smoothstep(0.02, 0.2, up)), 1.0);
}

/*fx
sampler clamped = sampler_state {
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; AddressU = Clamp; AddressV = Clamp;
};
sampler tiled = sampler_state { MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };

technique Instanced {
    pass {
        VertexShader = place_corner;
        PixelShader = shade_leaf;
        AlphaTestEnable = true;
        AlphaFunc = GreaterEqual;
        AlphaRef = 96;
    }
}

technique10 Expanded {
    pass {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(CompileShader(gs_4_0, expand(TriangleStream, 4)));
        SetPixelShader(CompileShader(ps_4_0, shade_and_cut_leaf()));
    }
}

technique Ground {
    pass { VertexShader = place_ground; PixelShader = shade_ground; }
}

technique Sky {
    pass { VertexShader = place_sky; PixelShader = shade_sky; ZWriteEnable = false; }
}
*/
