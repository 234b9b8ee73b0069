// Meshes in black wireframe, or lit by a sun and a sky.

float4x4 view_projection;
float3 eye;
float4x4 world;
float3 color;

static const float3 SUN = { -0.64, 0.76, 0.11 };

struct Varyings {
    float4 clip : POSITION;
    float3 normal : TEXCOORD0;
    float3 to_eye : TEXCOORD1;
};

float4 place(float3 position : POSITION) : POSITION {
    return mul(mul(float4(position, 1), world), view_projection);
}

float4 black() : COLOR {
    return float4(0, 0, 0, 1);
}

Varyings place_with_normal(float3 position : POSITION, float3 normal : NORMAL) {
    float4 placed = mul(float4(position, 1), world);

    Varyings result;
    result.clip = mul(placed, view_projection);
    result.normal = mul(normal, (float3x3)world);
    result.to_eye = eye - placed.xyz;
    return result;
}

float4 light(Varyings v) : COLOR {
    float3 normal = normalize(v.normal);
    float diffuse = 0.3 + 0.1 * normal.y + 0.7 * saturate(dot(normal, SUN));
    float specular = pow(saturate(dot(normal, normalize(SUN + normalize(v.to_eye)))), 48);
    return float4(color * diffuse + 0.5 * specular, 1);
}

technique Wireframe {
    pass {
        VertexShader = compile vs_2_0 place();
        PixelShader = compile ps_2_0 black();
        FillMode = Wireframe;
    }
}

technique Lit {
    pass {
        VertexShader = compile vs_2_0 place_with_normal();
        PixelShader = compile ps_2_0 light();
    }
}
