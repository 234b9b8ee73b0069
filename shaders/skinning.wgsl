// Meshes that a palette of bones moves, with their shadows on the floor.

struct Params {
    view_projection: mat4x4f,
    // Flattens the world onto the floor, away from the sun.
    shadow: mat4x4f,
    sun: vec3f,
    color: vec4f,
    // From the mesh's space to the world's.
    palette: array<mat4x4f, 32>,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var diffuse_map: texture_2d<f32>;
@group(0) @binding(2) var diffuse_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) blendweight: vec3f,
    @location(2) blendindices: vec4f,
    @location(3) normal: vec3f,
    @location(4) texcoord0: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) normal: vec3f,
}

fn blend_bones(v: Vertex) -> mat4x4f {
    let bones = vec4u(v.blendindices);
    let weights = vec4f(v.blendweight, 1.0 - dot(v.blendweight, vec3f(1.0)));
    return params.palette[bones.x] * weights.x + params.palette[bones.y] * weights.y
        + params.palette[bones.z] * weights.z + params.palette[bones.w] * weights.w;
}

@vertex
fn flatten(v: Vertex) -> @builtin(position) vec4f {
    return params.view_projection * (params.shadow * (blend_bones(v) * vec4f(v.position, 1.0)));
}

@fragment
fn shade() -> @location(0) vec4f {
    return vec4f(0.5, 0.55, 0.63, 1.0);
}

@vertex
fn skin(v: Vertex) -> Varyings {
    let world = blend_bones(v);
    let clip = params.view_projection * (world * vec4f(v.position, 1.0));
    return Varyings(clip, v.texcoord0, (world * vec4f(v.normal, 0.0)).xyz);
}

@fragment
fn light(v: Varyings) -> @location(0) vec4f {
    let normal = normalize(v.normal);
    let brightness = 0.45 + 0.1 * normal.y + 0.6 * saturate(dot(normal, params.sun));
    return params.color * textureSample(diffuse_map, diffuse_sampler, v.uv) * vec4f(vec3f(brightness), 1.0);
}

/*fx
sampler diffuse_sampler = sampler_state { MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };

technique Skinned {
    pass Shadow { VertexShader = flatten; PixelShader = shade; ZEnable = false; CullMode = None; }
    pass Body { VertexShader = skin; PixelShader = light; }
}
*/
