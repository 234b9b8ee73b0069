struct Params { world_view_proj: mat4x4f, light: vec4f, color: vec4f, ambient: vec4f, tint: vec4f }
struct Vertex { @location(0) position: vec3f, @location(1) texcoord0: vec2f }
struct Varyings { @builtin(position) clip: vec4f, @location(0) texcoord0: vec2f }

@vertex fn transform(v: Vertex) -> Varyings {
    return Varyings(params.world_view_proj * vec4f(v.position, 1.0), v.texcoord0);
}

@fragment fn shade(v: Varyings) -> @location(0) vec4f {
    let base = textureSample(map0, smooth_wrap, v.texcoord0);
    let normal = normalize(textureSample(map1, smooth_wrap, v.texcoord0 * 2.0).xyz * 2.0 - 1.0);
    let detail = textureSample(map2, smooth_wrap, v.texcoord0 * 3.0);
    let gloss = textureSample(map3, smooth_wrap, v.texcoord0 * 4.0);

    let halfway = normalize(params.light.xyz + vec3f(0.0, 0.0, 1.0));
    let diffuse = params.color * saturate(dot(normal, params.light.xyz)) + params.ambient;
    let specular = gloss * pow(saturate(dot(normal, halfway)), params.light.w) * params.color;
    return vec4f(((base * detail * diffuse + specular) * params.tint).rgb, params.tint.a);
}
