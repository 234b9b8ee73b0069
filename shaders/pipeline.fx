// Direct3D 10's stages, one to a pass: the rasteriser, the geometry shader, and the output merger.

cbuffer Scene {
    float4x4 view_projection;
    float4x4 world;
    float time;
};

static const float3 SUN = { -0.42, 0.65, -0.63 };

struct Vertex {
    float4 clip : SV_Position;
    float4 color : COLOR;
};

Vertex project(float3 position : POSITION, float4 color : COLOR) {
    Vertex result = { mul(mul(float4(position, 1), world), view_projection), color };
    return result;
}

// The rasteriser has mixed the colours of the three corners.
float4 paint(Vertex v) : SV_Target {
    return v.color;
}

struct Corner {
    float3 place : PLACE;
};

Corner place_in_world(float3 position : POSITION) {
    Corner result = { mul(float4(position, 1), world).xyz };
    return result;
}

// Drops every seventh triangle, lifts those that a wave is passing, and gives each lifted one a smaller twin.
[maxvertexcount(6)]
void shatter(triangle Corner corners[3], uint id : SV_PrimitiveID, inout TriangleStream<Vertex> shards) {
    if (id % 7 == 0) return;

    float3 center = (corners[0].place + corners[1].place + corners[2].place) / 3;
    float3 normal = normalize(cross(corners[1].place - corners[0].place, corners[2].place - corners[0].place));
    float lift = smoothstep(0.3, 1, sin(1.6 * center.y - 1.5 * time + 2.6));
    float light = 0.3 + 0.7 * saturate(dot(normal, SUN));

    for (float copy = 1; copy <= (lift > 0 ? 2 : 1); copy++) {
        float3 color = light * lerp(float3(0.35, 0.65, 1), float3(1, 0.3 + 0.3 * copy, 0.2), lift);
        for (int index = 0; index < 3; index++) {
            float3 place = lerp(center, corners[index].place, 0.94 / copy) + 0.45 * copy * lift * normal;
            Vertex v = { mul(float4(place, 1), view_projection), float4(color, 1) };
            shards.Append(v);
        }
        shards.RestartStrip();
    }
}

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
        SetGeometryShader(CompileShader(gs_4_0, shatter()));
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
