// Shaders that use every kind of port, parameter and texture call.
enable wgpu_binding_array;

struct Light { direction: vec3f, on: u32 }
struct Params { transform: mat4x4f, bones: array<mat4x3f, 4>, lights: array<Light, 2>, tint: vec4f, pick: i32 }
@group(0) @binding(0) var<uniform> params: Params;

@group(1) @binding(0) var plain: sampler;
@group(1) @binding(1) var compares: sampler_comparison;
@group(1) @binding(2) var heights: texture_2d<f32>;
@group(1) @binding(3) var diffuse: texture_2d<f32>;
@group(1) @binding(4) var maps: binding_array<texture_2d<f32>, 2>;
@group(1) @binding(5) var ramp: texture_1d<f32>;
@group(1) @binding(6) var volume: texture_3d<f32>;
@group(1) @binding(7) var sky: texture_cube<f32>;
@group(1) @binding(8) var layers: texture_2d_array<f32>;
@group(1) @binding(9) var shadow: texture_depth_2d;
@group(1) @binding(10) var cascades: texture_depth_2d_array;
@group(1) @binding(11) var ids: texture_2d<u32>;
@group(1) @binding(12) var samples: texture_multisampled_2d<f32>;
@group(1) @binding(13) var cube_shadow: texture_depth_cube;

var<private> calls: array<i32, 2>;
var<private> scale = 2.0;

struct Lit {
    @builtin(position) clip: vec4f,
    @location(0) color0: vec3f,
    @location(1) texcoord0: vec2f,
    @location(2) texcoord1: f32,
    @location(3) fog: f32,
    @location(4) psize: f32,
}

@vertex
fn lit(@location(0) position: vec4f, @location(1) blendindices: vec4i, @location(2) texcoord0: vec2f) -> Lit {
    calls[0]++;
    let lights = params.lights;
    let height = textureSampleLevel(heights, plain, texcoord0, 0.0).x * scale;
    let moved = params.bones[blendindices.x] * position;
    return Lit(params.transform * vec4f(moved, 1.0), lights[1].direction, texcoord0, height, 0.5, 4.0);
}

fn with_depth(p: vec3f) -> vec2f { return p.xy; }

struct Targets { @location(0) first: vec4f, @location(2) third: vec2f, @builtin(frag_depth) depth: f32 }

@fragment
fn textured(
    @builtin(position) vpos: vec4f,
    @builtin(front_facing) front: bool,
    @location(0) color0: vec4f,
    @location(1) color1: vec4f,
    @location(2) @interpolate(perspective, centroid) texcoord0: vec3f,
    @location(3) texcoord1: f32,
) -> Targets {
    let uv = texcoord0.xy;
    var sum = color0 + color1 + params.tint + textureSample(diffuse, plain, with_depth(texcoord0));
    sum += textureSampleBias(diffuse, plain, uv, 1.0) + textureSampleGrad(maps[params.pick], plain, uv, uv, uv);
    sum += textureSample(ramp, plain, texcoord1) + textureSample(volume, plain, texcoord0);
    sum += textureSampleLevel(sky, plain, texcoord0, 2.0);
    return Targets(sum, vpos.xy, f32(front));
}

struct Generated {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) index: vec2u,
    @location(1) sv_clipdistance0: vec3f,
    @location(2) sv_culldistance0: vec2f,
}

@vertex
fn generated(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Generated {
    return Generated(textureLoad(ramp, vertex, 0), vec2u(instance, textureDimensions(ramp)), vec3f(), vec2f());
}

@fragment
fn objects(@location(0) @interpolate(flat) index: vec2i) -> @location(0) vec4u {
    const step = vec2i(1, -1);
    let uv = vec2f(index);
    var sum = textureSample(layers, plain, uv, index.x, step) + textureLoad(layers, index, 1u, 0);
    sum += textureGather(2, diffuse, plain, uv, step) + textureSampleBaseClampToEdge(diffuse, plain, uv);
    sum += textureGatherCompare(shadow, compares, uv, 0.5) + textureSampleCompare(shadow, compares, uv, 0.5, step);
    sum += textureSampleCompareLevel(cascades, compares, uv, 1, 0.5) + textureSampleCompare(cube_shadow, compares, uv.xyy, 0.5);
    sum += textureSampleLevel(shadow, plain, uv, 0) + textureLoad(shadow, index, 0) + textureGather(shadow, plain, uv);
    sum += textureLoad(samples, index, 1) + textureLoad(volume, index.xyy, 0);
    let sizes = textureDimensions(sky, 1) + textureDimensions(samples) + textureNumLayers(layers);
    return vec4u(sum) + textureLoad(ids, sizes, 0);
}

@fragment
fn nothing() {}

struct Seed { size: f32 }

fn unplaced(size: f32) -> Seed { return Seed(size); }

struct Corner { sv_position: vec4f, absent: vec2i }
struct Layered { sv_position: vec4f, color0: vec3f, sv_rendertargetarrayindex: u32, sv_isfrontface: bool }

fn emit(vertex: Layered) {}
fn restart_strip() {}

fn layered(corners: array<Corner, 3>, sv_gsinstanceid: u32) {
    for (var i = 0; i < 3; i++) {
        let color = textureSampleLevel(diffuse, plain, corners[i].sv_position.xy, 0.0) * params.tint * scale;
        emit(Layered(corners[i].sv_position, color.rgb, sv_gsinstanceid, true));
    }
    restart_strip();
}
