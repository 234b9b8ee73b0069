// A sky that is read from a cube map, and a mesh that reflects it.

// From clip space to directions in the world.
float4x4 inverse_sky;
float4x4 world;
float4x4 view_projection;
float3 eye;
texture environment_map;
texture diffuse_map;

samplerCUBE environment_sampler = sampler_state {
    Texture = <environment_map>;
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; AddressU = Clamp; AddressV = Clamp;
};

sampler2D diffuse_sampler = sampler_state {
    Texture = <diffuse_map>;
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear;
};

struct Sky {
    float4 clip : POSITION;
    float3 direction : TEXCOORD0;
};

Sky look_out(float3 position : POSITION, float3 corner : TEXCOORD0) {
    Sky result;
    result.clip = float4(position, 1);
    result.direction = mul(float4(corner, 1), inverse_sky).xyz;
    return result;
}

float4 sky(Sky v) : COLOR {
    return texCUBE(environment_sampler, v.direction);
}

struct Surface {
    float4 clip : POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 from_eye : TEXCOORD2;
};

Surface place(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    float4 placed = mul(float4(position, 1), world);

    Surface result;
    result.clip = mul(placed, view_projection);
    result.uv = uv;
    result.normal = mul(normal, (float3x3)world);
    result.from_eye = placed.xyz - eye;
    return result;
}

float4 mirror(Surface v) : COLOR {
    float4 reflected = texCUBE(environment_sampler, reflect(v.from_eye, normalize(v.normal)));
    return reflected * tex2D(diffuse_sampler, v.uv);
}

technique envmapped {
    pass {
        VertexShader = compile vs_2_0 place();
        PixelShader = compile ps_2_0 mirror();
    }
}

technique environment {
    pass {
        VertexShader = compile vs_2_0 look_out();
        PixelShader = compile ps_2_0 sky();
        ZWriteEnable = false;
    }
}
