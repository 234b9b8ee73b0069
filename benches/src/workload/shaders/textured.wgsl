struct Params { world_view_proj: mat4x4f }
struct Vertex { @location(0) position: vec3f, @location(1) texcoord0: vec2f }
struct Varyings { @builtin(position) clip: vec4f, @location(0) texcoord0: vec2f }

@vertex fn transform(v: Vertex) -> Varyings {
    return Varyings(params.world_view_proj * vec4f(v.position, 1.0), v.texcoord0);
}

@fragment fn shade(v: Varyings) -> @location(0) vec4f {
    return textureSample(map0, smooth_wrap, v.texcoord0);
}
