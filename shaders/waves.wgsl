// A flat grid, moved by two waves that run out from the origin, and coloured by its height.

struct Params {
    view_projection: mat4x4f,
    time: f32,
}
@group(0) @binding(0) var<uniform> params: Params;

// The name of an input or an output is its semantic.
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

fn color_of(height: f32) -> vec3f {
    if height <= 0.2 { return vec3f(0.0, 0.0, 0.0); }
    if height <= 0.5 { return vec3f(0.0, 0.0, 1.0); }
    if height <= 0.8 { return vec3f(0.0, 1.0, 0.0); }
    if height <= 1.0 { return vec3f(1.0, 0.0, 0.0); }
    return vec3f(1.0, 1.0, 0.0);
}

@vertex
fn wave(@location(0) position: vec3f) -> Varyings {
    let phase = length(position.xz) - params.time;
    let y = 0.8 * sin(phase) + 0.2 * sin(8.0 * phase + 1.0);
    return Varyings(params.view_projection * vec4f(position.x, y, position.z, 1.0), vec4f(color_of(abs(y)), 1.0));
}

@fragment
fn shade(@location(0) color: vec4f) -> @location(0) vec4f {
    return color;
}

/*fx
technique Wireframe {
    pass { VertexShader = wave; PixelShader = shade; FillMode = Wireframe; }
}

technique Solid {
    pass { VertexShader = wave; PixelShader = shade; }
}
*/
