// What the fixed-function pipeline does without lighting, when it modulates colour and alpha.
struct Vertex { @location(0) position: vec3f, @location(1) color0: vec4f, @location(2) texcoord0: vec2f }
struct Varyings { @builtin(position) clip: vec4f, @location(0) texcoord0: vec2f, @location(1) color0: vec4f }

@vertex fn transform(v: Vertex) -> Varyings {
    return Varyings(vec4f(v.position, 1.0), v.texcoord0, v.color0.bgra);
}

@fragment fn shade(v: Varyings) -> @location(0) vec4f {
    return textureSample(map0, smooth_wrap, v.texcoord0) * v.color0;
}
