// The courtyard at sunset. Colours are amounts of light, and may pass 1.

float4x4 gWorld;
float4 gColor; // In alpha, how metallic it is.

float4x4 gViewProj;
float4x4 gClipToRay; // From clip space to a direction from the eye.
float3 gEye;
float gTime;

float3 gSun;
float4x4 gSunViewProj;
float gShadowSide;
float3 gLanterns[4];

texture gShadowMap;
texture gNoise;

sampler ShadowS = sampler_state {
    Texture = <gShadowMap>;
    MinFilter = Point; MagFilter = Point; AddressU = Border; AddressV = Border; BorderColor = 0xFFFFFFFF;
};
sampler NoiseS = sampler_state { Texture = <gNoise>; MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };

static const float3 SUNLIGHT = { 3.6, 1.6, 0.55 };
static const float3 LAMPLIGHT = { 3.2, 1.6, 0.5 };

// The sky

float3 ClearSky(float3 ray) {
    float toward = 0.5 + 0.5 * dot(ray, gSun);
    float3 horizon = lerp(float3(0.2, 0.12, 0.2), float3(0.95, 0.34, 0.1), pow(toward, 7));
    float3 above = lerp(float3(0.008, 0.03, 0.13), float3(0.03, 0.08, 0.22), pow(toward, 8));
    return lerp(above, horizon, exp(-10 * saturate(ray.y))) + SUNLIGHT * 0.3 * pow(toward, 300);
}

float4 SkyVS(float3 position : POSITION, out float3 direction : TEXCOORD0) : POSITION {
    direction = mul(float4(position, 1), gClipToRay).xyz;
    return float4(position, 1);
}

float4 SkyPS(float3 direction : TEXCOORD0) : COLOR {
    float3 ray = normalize(direction);
    float glare = saturate(dot(ray, gSun));
    float3 sky = ClearSky(ray) + 3 * SUNLIGHT * smoothstep(0.9995, 0.9997, glare);

    float2 overhead = float2(0.09, 0.2) * ray.xz / (saturate(ray.y) + 0.1) + float2(0.002 * gTime, 0.55);
    float cloud = smoothstep(0.48, 0.75, tex2D(NoiseS, overhead).r) * smoothstep(0.03, 0.2, ray.y);
    sky = lerp(sky, lerp(float3(0.22, 0.1, 0.16), float3(1.0, 0.4, 0.2), pow(glare, 7)), 0.85 * cloud);

    float ridge = 0.2 * tex2Dlod(NoiseS, float4(0.45 * normalize(ray.xz), 0, 0)).r - 0.05;
    float3 hills = ClearSky(float3(ray.x, 0, ray.z)) * lerp(0.55, float3(0.16, 0.22, 0.5), smoothstep(0, 0.05, ray.y));
    return float4(lerp(hills, sky, smoothstep(ridge - 0.001, ridge + 0.001, ray.y)), 1);
}

// The shadow map

float4 DepthVS(float4 position : POSITION, out float depth : TEXCOORD0) : POSITION {
    float4 projected = mul(mul(position, gWorld), gSunViewProj);
    depth = projected.z;
    return projected;
}

float4 DepthPS(float depth : TEXCOORD0) : COLOR {
    return depth;
}

// The share of three by three texels that let the sun through, with those at the edges counting in part.
float Sunniness(float3 place, float3 normal) {
    float3 projected = mul(float4(place + 0.07 * normal, 1), gSunViewProj).xyz;
    float2 texel = (float2(0.5, -0.5) * projected.xy + 0.5) * gShadowSide + 0.5;
    float sum = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float2 tap = floor(texel) + float2(x, y) + 0.5;
            float2 weight = saturate(1.5 - abs(tap - texel));
            sum += weight.x * weight.y * (tex2D(ShadowS, tap / gShadowSide).r >= min(projected.z, 1) - 0.0005);
        }
    }
    return sum / 4;
}

// Surfaces

struct Surface {
    float3 place : TEXCOORD0;
    float3 normal : TEXCOORD1;
};

float4 PlaceVS(float4 position : POSITION, float3 normal : NORMAL, out Surface surface) : POSITION {
    surface.place = mul(position, gWorld).xyz;
    surface.normal = mul(normal, (float3x3)gWorld);
    return mul(float4(surface.place, 1), gViewProj);
}

float3 Shade(float3 place, float3 normal, float3 color, float metal) {
    float3 toEye = normalize(gEye - place);
    float3 bounce = reflect(-toEye, normal);
    float3 sun = SUNLIGHT * Sunniness(place, normal);

    float3 diffuse = lerp(float3(0.05, 0.035, 0.045), float3(0.05, 0.085, 0.2), 0.5 + 0.5 * normal.y);
    diffuse += sun * saturate(dot(normal, gSun));
    float3 mirrored = lerp(float3(0.1, 0.06, 0.05), 3.5 * ClearSky(bounce) + 0.15, smoothstep(-0.12, 0.02, bounce.y));
    mirrored += 2 * sun * pow(saturate(dot(bounce, gSun)), 24);
    for (int i = 0; i < 4; i++) {
        float3 toLamp = gLanterns[i] - place;
        diffuse += LAMPLIGHT * saturate(dot(normal, normalize(toLamp))) / (1 + dot(toLamp, toLamp));
        mirrored += LAMPLIGHT * 0.9 * pow(saturate(dot(bounce, normalize(toLamp))), 60);
    }

    float3 haze = 0.55 * ClearSky(normalize(float3(-toEye.x, 0, -toEye.z)));
    return lerp(haze, color * lerp(diffuse, mirrored, metal), exp(-distance(gEye, place) / 420));
}

float4 SolidPS(Surface v) : COLOR {
    float weathering = tex2D(NoiseS, float2(0.21 * (v.place.x + v.place.z), 0.07 * v.place.y + 0.05 * v.place.z)).r;
    float3 color = gColor.rgb * lerp(0.55 + 0.9 * weathering, 1, gColor.a);
    return float4(Shade(v.place, normalize(v.normal), color, gColor.a), 1);
}

// Flagstones, each of its own shade.
float4 FloorPS(Surface v) : COLOR {
    float2 tiles = v.place.xz / 2.2;
    float2 toJoint = abs(frac(tiles + 0.5) - 0.5);
    float2 joint = saturate(0.025 / fwidth(tiles)) * saturate(1 - (toJoint - 0.012) / fwidth(tiles));
    float shade = tex2Dlod(NoiseS, float4(0.137 * floor(tiles), 0, 0)).g + tex2D(NoiseS, 0.11 * v.place.xz).r;
    float3 color = gColor.rgb * (0.15 + 0.55 * shade) * (1 - 0.7 * max(joint.x, joint.y));
    return float4(Shade(v.place, float3(0, 1, 0), color, 0), 1);
}

// The derivatives of the place give each facet one normal.
float4 GemPS(Surface v) : COLOR {
    float3 facet = normalize(cross(ddx(v.place), ddy(v.place)));
    float facing = abs(dot(facet, normalize(gEye - v.place + float3(9, 14, 0))));
    return float4(gColor.rgb * (0.5 + 5 * pow(facing, 3)), 1);
}

// Tints the mirror image, which shows more the flatter the eye looks.
float4 WaterPS(Surface v) : COLOR {
    float ripples = 0.035 * sin(5 * length(v.place.xz) - 1.5 * gTime + 9 * tex2D(NoiseS, 0.03 * v.place.xz).g);
    float mirror = 0.25 + 0.75 * pow(1 - normalize(gEye - v.place).y, 2);
    return float4(0.004, 0.03, 0.04, mirror + ripples);
}

#define SHADERS(vertex, pixel) VertexShader = compile vs_3_0 vertex(); PixelShader = compile ps_3_0 pixel()

technique Depth { pass { SHADERS(DepthVS, DepthPS); } }
technique Solid { pass { SHADERS(PlaceVS, SolidPS); } }
technique Floor { pass { SHADERS(PlaceVS, FloorPS); } }
technique Gem { pass { SHADERS(PlaceVS, GemPS); } }
technique Sky { pass { SHADERS(SkyVS, SkyPS); } }

// Also pushes the depth back to the far plane, so that the mirror image has room.
technique SkyOverEverything { pass { SHADERS(SkyVS, SkyPS); ZFunc = Always; } }

technique MarkPool {
    pass {
        SHADERS(PlaceVS, WaterPS);
        ColorWriteEnable = 0;
        StencilEnable = true;
        StencilFunc = Always;
        StencilRef = 1;
        StencilPass = Replace;
    }
}

technique Water {
    pass {
        SHADERS(PlaceVS, WaterPS);
        ZFunc = Always;
        AlphaBlendEnable = true;
        SrcBlend = One;
        DestBlend = SrcAlpha;
    }
}
