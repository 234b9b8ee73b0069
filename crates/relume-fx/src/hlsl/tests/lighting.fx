// Lights a textured mesh with up to three lamps.

#define MAX_LAMPS 3

struct Lamp {
    float3 position;
    float3 colour; // linear, may be above one
    bool on;
};

float4x4 world : WORLD;
float4x4 viewProjection : VIEWPROJECTION;
Lamp lamps[MAX_LAMPS];
float filter <string UIName = "Tint strength";> = 0.5; // a word that WGSL reserves
string title = "maps/*.dds";

static const float PI = 3.14159265;
static const float SPREAD = PI / 4;
static float4x4 toClip = mul(world, viewProjection);

texture diffuseMap;
sampler diffuse = sampler_state {
    Texture = <diffuseMap>;
    MinFilter = Linear; // no mipmaps
};

struct Varyings {
    float4 clip : POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 place : TEXCOORD2;
};

/* Lambert's law, fading
   with distance. */
float3 shine(Lamp lamp, float3 place, float3 normal, out float range) {
    float3 toLamp = lamp.position - place;
    range = length(toLamp);
    return lamp.on ? lamp.colour * saturate(dot(normal, toLamp / range)) : 0;
}

Varyings transform(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    Varyings result = (Varyings)0;
    result.clip = mul(position, toClip);
    result.uv = uv;
    result.normal = mul(normal, (float3x3)world); // no scaling
    result.place = mul(position, world);
    return result;
}

float4 shade(Varyings v, uniform int count) : COLOR {
    float4 colour = tex2D(diffuse, v.uv);
    clip(colour.a - 0.1);

    // Add up the lamps.
    float3 light = 0;
    for (int i = 0; i < count; i++) {
        float range;
        light += shine(lamps[i], v.place, normalize(v.normal), range) * cos(SPREAD);
    }
    colour.rgb *= lerp(1, light, filter);
    return colour;
}

// The usual way.
technique Lit {
    pass {
        VertexShader = compile vs_2_0 transform();
        PixelShader = compile ps_2_0 shade(MAX_LAMPS);
        CullMode = None;
        AlphaRef = (filter * 255 / SPREAD);
    }
}
