// A flat grid, moved by two waves that run out from the origin, and coloured by its height.

float4x4 view_projection;
float time;

struct Varyings {
    float4 clip : POSITION;
    float4 color : COLOR;
};

float3 color_of(float height) {
    if (height <= 0.2) return float3(0, 0, 0);
    if (height <= 0.5) return float3(0, 0, 1);
    if (height <= 0.8) return float3(0, 1, 0);
    if (height <= 1.0) return float3(1, 0, 0);
    return float3(1, 1, 0);
}

Varyings wave(float3 position : POSITION) {
    float phase = length(position.xz) - time;
    position.y = 0.8 * sin(phase) + 0.2 * sin(8 * phase + 1);

    Varyings result;
    result.clip = mul(float4(position, 1), view_projection);
    result.color = float4(color_of(abs(position.y)), 1);
    return result;
}

float4 shade(float4 color : COLOR) : COLOR {
    return color;
}

technique Wireframe {
    pass {
        VertexShader = compile vs_2_0 wave();
        PixelShader = compile ps_2_0 shade();
        FillMode = Wireframe;
    }
}

technique Solid {
    pass {
        VertexShader = compile vs_2_0 wave();
        PixelShader = compile ps_2_0 shade();
    }
}
