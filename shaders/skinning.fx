// Meshes that a palette of bones moves, with their shadows on the floor.

float4x4 view_projection;
// Flattens the world onto the floor, away from the sun.
float4x4 shadow;
float3 sun;
float4 color;
// From the mesh's space to the world's.
float4x4 palette[32];
texture diffuse_map;

sampler2D diffuse_sampler = sampler_state {
    Texture = <diffuse_map>;
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear;
};

struct Vertex {
    float3 position : POSITION;
    float3 weights : BLENDWEIGHT;
    int4 bones : BLENDINDICES;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};

struct Varyings {
    float4 clip : POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

float4x4 blend_bones(Vertex v) {
    float4 weights = float4(v.weights, 1 - dot(v.weights, 1));
    return palette[v.bones.x] * weights.x + palette[v.bones.y] * weights.y
        + palette[v.bones.z] * weights.z + palette[v.bones.w] * weights.w;
}

float4 flatten(Vertex v) : POSITION {
    return mul(mul(mul(float4(v.position, 1), blend_bones(v)), shadow), view_projection);
}

float4 shade() : COLOR {
    return float4(0.5, 0.55, 0.63, 1);
}

Varyings skin(Vertex v) {
    float4x4 world = blend_bones(v);

    Varyings result;
    result.clip = mul(mul(float4(v.position, 1), world), view_projection);
    result.uv = v.uv;
    result.normal = mul(v.normal, (float3x3)world);
    return result;
}

float4 light(Varyings v) : COLOR {
    float3 normal = normalize(v.normal);
    float brightness = 0.45 + 0.1 * normal.y + 0.6 * saturate(dot(normal, sun));
    return color * tex2D(diffuse_sampler, v.uv) * float4(brightness.xxx, 1);
}

technique Skinned {
    pass Shadow {
        VertexShader = compile vs_2_0 flatten();
        PixelShader = compile ps_2_0 shade();
        ZEnable = false;
        CullMode = None;
    }
    pass Body {
        VertexShader = compile vs_2_0 skin();
        PixelShader = compile ps_2_0 light();
    }
}
