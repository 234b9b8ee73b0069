// A sky that is read from a cube map, and a mesh that reflects it.

struct Params {
    // From clip space to directions in the world.
    inverse_sky: mat4x4f,
    world: mat4x4f,
    view_projection: mat4x4f,
    eye: vec3f,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var environment_map: texture_cube<f32>;
@group(0) @binding(2) var environment_sampler: sampler;
@group(0) @binding(3) var diffuse_map: texture_2d<f32>;
@group(0) @binding(4) var diffuse_sampler: sampler;

struct Sky {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn look_out(@location(0) position: vec3f, @location(1) texcoord0: vec3f) -> Sky {
    return Sky(vec4f(position, 1.0), (params.inverse_sky * vec4f(texcoord0, 1.0)).xyz);
}

@fragment
fn sky(v: Sky) -> @location(0) vec4f {
    return textureSample(environment_map, environment_sampler, v.direction);
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) normal: vec3f,
    @location(2) from_eye: vec3f,
}

@vertex
fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) texcoord0: vec2f) -> Surface {
    let point = params.world * vec4f(position, 1.0);
    let turned = (params.world * vec4f(normal, 0.0)).xyz;
    return Surface(params.view_projection * point, texcoord0, turned, point.xyz - params.eye);
}

@fragment
fn mirror(v: Surface) -> @location(0) vec4f {
    let reflected = textureSample(environment_map, environment_sampler, reflect(v.from_eye, normalize(v.normal)));
    return reflected * textureSample(diffuse_map, diffuse_sampler, v.uv);
}

/*fx
sampler environment_sampler = sampler_state {
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; AddressU = Clamp; AddressV = Clamp;
};
sampler diffuse_sampler = sampler_state { MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };

technique envmapped {
    pass { VertexShader = place; PixelShader = mirror; }
}

technique environment {
    pass { VertexShader = look_out; PixelShader = sky; ZWriteEnable = false; }
}
*/
