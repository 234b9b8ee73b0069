// What the fixed-function pipeline does with one directional light and one texture.
struct Params { world: mat4x4f }
struct Constants { view: mat4x4f, projection: mat4x4f, to_light: vec4f, diffuse: vec4f, ambient: vec4f, material: vec4f }
struct Vertex { @location(0) position: vec3f, @location(1) normal: vec3f, @location(2) texcoord0: vec2f }
struct Varyings { @builtin(position) clip: vec4f, @location(0) texcoord0: vec2f, @location(1) color0: vec3f }

@vertex fn transform(v: Vertex) -> Varyings {
    let m = constants.view * params.world;
    let cofactors = mat3x3f(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    let facing = max(dot(normalize(cofactors * v.normal), constants.to_light.xyz), 0.0);
    let color = saturate(constants.material * (constants.ambient + constants.diffuse * facing));
    return Varyings(constants.projection * (m * vec4f(v.position, 1.0)), v.texcoord0, color.rgb);
}

@fragment fn shade(v: Varyings) -> @location(0) vec4f {
    return textureSample(map0, smooth_wrap, v.texcoord0) * vec4f(v.color0, 1.0);
}
