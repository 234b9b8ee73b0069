// Three texture layers mixed by a blend map, lit by the last daylight and by a fire.

float4x4 view_projection;
float3 eye;
float3 sun;
float3 haze;
float3 fire;
float flicker;

#define LAYER(name) \
    texture name; \
    sampler name##_sampler = sampler_state { Texture = <name>; MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; }

LAYER(grass);
LAYER(earth);
LAYER(rock);
// The weights of the three layers, and in alpha the daylight that reaches the place.
LAYER(blend);

struct Surface {
    float3 place : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 texcoord : TEXCOORD2;
};

float4 place(float3 position : POSITION, float3 normal : NORMAL, float2 texcoord : TEXCOORD, out Surface v) : POSITION {
    v.place = position;
    v.normal = normal;
    v.texcoord = texcoord;
    return mul(float4(position, 1), view_projection);
}

float4 shade(Surface v) : COLOR {
    float4 weights = tex2D(blend_sampler, v.texcoord);
    float3 color = weights.r * tex2D(grass_sampler, 19 * v.texcoord).rgb
        + weights.g * tex2D(earth_sampler, 23 * v.texcoord).rgb
        + weights.b * tex2D(rock_sampler, 9 * v.texcoord).rgb;

    float3 normal = normalize(v.normal);
    float3 daylight = float3(0.1, 0.13, 0.2) * (1 + 0.6 * normal.y)
        + float3(0.5, 0.48, 0.5) * weights.a * saturate(dot(normal, sun));
    float3 to_fire = fire - v.place;
    float glow = flicker * 2200 / (dot(to_fire, to_fire) + 300) * saturate(dot(normal, normalize(to_fire)));
    float3 lit = color * (daylight + float3(1.5, 0.55, 0.16) * glow);

    float depth = distance(v.place, eye) / 420;
    return float4(lerp(haze, lit, exp(-depth * depth)), 1);
}

technique Terrain {
    pass {
        VertexShader = compile vs_2_0 place();
        PixelShader = compile ps_2_0 shade();
    }
}
