// Direct3D 10's stages, one to a pass: the rasteriser, the geometry shader, and the output merger.

struct Scene {
    view_projection: mat4x4f,
    world: mat4x4f,
    time: f32,
}
@group(0) @binding(0) var<uniform> scene: Scene;

const SUN = vec3f(-0.42, 0.65, -0.63);

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn project(@location(0) position: vec3f, @location(1) color: vec4f) -> Vertex {
    return Vertex(scene.view_projection * (scene.world * vec4f(position, 1.0)), color);
}

// The rasteriser has mixed the colours of the three corners.
@fragment
fn paint(v: Vertex) -> @location(0) vec4f {
    return v.color;
}

struct Corner {
    place: vec3f,
}

fn place_in_world(position: vec3f) -> Corner {
    return Corner((scene.world * vec4f(position, 1.0)).xyz);
}

// The device supplies the bodies.
fn emit(v: Vertex) {}
fn restart_strip() {}

// Drops every seventh triangle, lifts those that a wave is passing, and gives each lifted one a smaller twin.
fn shatter(corners: array<Corner, 3>, sv_primitiveid: u32) {
    if sv_primitiveid % 7u == 0u { return; }

    let center = (corners[0].place + corners[1].place + corners[2].place) / 3.0;
    let normal = normalize(cross(corners[1].place - corners[0].place, corners[2].place - corners[0].place));
    let lift = smoothstep(0.3, 1.0, sin(1.6 * center.y - 1.5 * scene.time + 2.6));
    let light = 0.3 + 0.7 * saturate(dot(normal, SUN));

    for (var copy = 1.0; copy <= select(1.0, 2.0, lift > 0.0); copy += 1.0) {
        let color = light * mix(vec3f(0.35, 0.65, 1.0), vec3f(1.0, 0.3 + 0.3 * copy, 0.2), lift);
        for (var index = 0; index < 3; index++) {
            let place = mix(center, corners[index].place, 0.94 / copy) + 0.45 * copy * lift * normal;
            emit(Vertex(scene.view_projection * vec4f(place, 1.0), vec4f(color, 1.0)));
        }
        restart_strip();
    }
}

/*fx
BlendState translucent { BlendEnable[0] = true; SrcBlend = SRC_ALPHA; DestBlend = INV_SRC_ALPHA; };
DepthStencilState read_depth { DepthWriteMask = ZERO; };
RasterizerState two_sided { CullMode = NONE; };

// Nothing is restored after a pass, so the first sets all that the others change.
technique10 Stages {
    pass Interpolate {
        SetVertexShader(CompileShader(vs_4_0, project()));
        SetGeometryShader(NULL);
        SetPixelShader(CompileShader(ps_4_0, paint()));
        SetBlendState(NULL, float4(0, 0, 0, 0), 0xFFFFFFFF);
        SetDepthStencilState(NULL, 0);
        SetRasterizerState(two_sided);
    }
    pass Shatter {
        SetVertexShader(CompileShader(vs_4_0, place_in_world()));
        SetGeometryShader(CompileShader(gs_4_0, shatter(TriangleStream, 6)));
        SetPixelShader(CompileShader(ps_4_0, paint()));
    }
    pass Blend {
        SetVertexShader(CompileShader(vs_4_0, project()));
        SetGeometryShader(NULL);
        SetPixelShader(CompileShader(ps_4_0, paint()));
        SetBlendState(translucent, float4(0, 0, 0, 0), 0xFFFFFFFF);
        SetDepthStencilState(read_depth, 0);
    }
}
*/
