// Expands each point to a quad, and shades it from a texture array.

cbuffer PerFrame {
    float4x4 viewProjection;
    float2 halfSize; // in clip space
};

Texture2DArray pictures;
SamplerState smooth { Filter = MIN_MAG_MIP_LINEAR; };
BlendState add { BlendEnable[0] = true; DestBlend = ONE; };

struct Seed {
    float3 place : POSITION;
    uint flags : FLAGS;
};

struct Corner {
    float4 clip : SV_Position;
    noperspective float2 uv : TEXCOORD;
    uint layer : LAYER;
};

Seed forward(Seed seed) { return seed; }

[maxvertexcount(4)]
void expand(point Seed seeds[1], uint id : SV_PrimitiveID, inout TriangleStream<Corner> stream) {
    Corner corner;
    corner.layer = id % 4;
    switch (seeds[0].flags >> 4 & 3) {
        case 0: return; // hidden
        case 1:
        case 2: corner.layer = 0; break;
    }
    [unroll] for (uint n = 0; n < 4; ++n) {
        corner.uv = float2(n & 1, n / 2);
        corner.clip = mul(float4(seeds[0].place, 1), viewProjection);
        corner.clip.xy += (corner.uv * 2 - 1) * halfSize;
        stream.Append(corner);
    }
    stream.RestartStrip();
}

float4 shade(Corner corner) : SV_Target {
    return pictures.Sample(smooth, float3(corner.uv, corner.layer));
}

technique10 Sprites {
    pass {
        SetVertexShader(CompileShader(vs_4_0, forward()));
        SetGeometryShader(CompileShader(gs_4_0, expand()));
        SetPixelShader(CompileShader(ps_4_0, shade()));
        SetBlendState(add, float4(0, 0, 0, 0), 0xFFFFFFFF);
    }
}
