// Meshes in black wireframe, or lit by a sun and a sky.

struct Params {
    view_projection: mat4x4f,
    eye: vec3f,
    // These two change from draw to draw. The device finds that out by itself.
    world: mat4x4f,
    color: vec3f,
}
@group(0) @binding(0) var<uniform> params: Params;

const SUN = vec3f(-0.64, 0.76, 0.11);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) to_eye: vec3f,
}

@vertex
fn place(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return params.view_projection * (params.world * vec4f(position, 1.0));
}

@fragment
fn black() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}

@vertex
fn place_with_normal(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
    let point = params.world * vec4f(position, 1.0);
    return Varyings(params.view_projection * point, (params.world * vec4f(normal, 0.0)).xyz, params.eye - point.xyz);
}

@fragment
fn light(v: Varyings) -> @location(0) vec4f {
    let normal = normalize(v.normal);
    let diffuse = 0.3 + 0.1 * normal.y + 0.7 * saturate(dot(normal, SUN));
    let specular = pow(saturate(dot(normal, normalize(SUN + normalize(v.to_eye)))), 48.0);
    return vec4f(params.color * diffuse + 0.5 * specular, 1.0);
}

/*fx
technique Wireframe {
    pass { VertexShader = place; PixelShader = black; FillMode = Wireframe; }
}

technique Lit {
    pass { VertexShader = place_with_normal; PixelShader = light; }
}
*/
