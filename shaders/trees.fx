// Billboard trees, with their ground and sky.

float4x4 view_projection;
float4x4 clip_to_ray; // From clip space to a direction from the eye.
float3 eye;
float3 sun;
float time;
float shade_extent;

texture colors; // Four trees side by side.
texture normals;
texture shade; // The sunlight on the ground about the origin.
texture noise_map;

#define SMOOTH MinFilter = Linear; MagFilter = Linear; MipFilter = Linear
#define CLAMPED AddressU = Clamp; AddressV = Clamp
sampler color_sampler = sampler_state { Texture = <colors>; SMOOTH; CLAMPED; };
sampler normal_sampler = sampler_state { Texture = <normals>; SMOOTH; CLAMPED; };
sampler shade_sampler = sampler_state { Texture = <shade>; SMOOTH; CLAMPED; };
sampler noise_sampler = sampler_state { Texture = <noise_map>; SMOOTH; };

static const float3 SUNLIGHT = { 1.0, 0.86, 0.62 };
static const float3 SKYLIGHT = { 0.46, 0.54, 0.64 };
static const float3 HAZE = { 0.72, 0.8, 0.88 };
// The alpha below which a tree is clear, of 255.
#define CUTOFF 96

float3 through_haze(float3 color, float range) {
    return lerp(HAZE, color, exp(-range / 1700));
}

// The trees

struct Tree {
    float3 foot : TEXCOORD1;
    float4 traits : TEXCOORD2; // Its height, kind, tint and phase in the wind, each from 0 to 1.
};

struct Leaf {
    float4 clip : SV_Position;
    float2 texcoord : TEXCOORD0;
    float4 facing : TEXCOORD1; // The direction to the eye in x and z, the distance, and the tint.
};

// Each tree turns about y by itself, to face the eye.
Leaf place_corner(float2 corner : POSITION, Tree tree) {
    float3 to_eye = eye - tree.foot;
    float2 facing = normalize(to_eye.xz);
    float sway = 0.012 * corner.y * sin(1.3 * time + 6.28 * tree.traits.w);
    float across = 0.75 * (corner.x - 0.5) + sway;
    float3 placed = tree.foot + 16 * tree.traits.x * float3(-facing.y * across, corner.y, facing.x * across);

    Leaf result;
    result.clip = mul(float4(placed, 1), view_projection);
    result.texcoord = float2((round(255 * tree.traits.y) + corner.x) / 4, 1 - corner.y);
    result.facing = float4(facing, length(to_eye), tree.traits.z);
    return result;
}

Tree pass_on(Tree tree) {
    return tree;
}

[maxvertexcount(4)]
void expand(point Tree trees[1], inout TriangleStream<Leaf> corners) {
    for (int corner = 0; corner < 4; corner++) {
        corners.Append(place_corner(float2(corner / 2, corner % 2), trees[0]));
    }
}

float4 shade_leaf(float2 texcoord : TEXCOORD0, float4 facing : TEXCOORD1) : COLOR {
    float4 color = tex2D(color_sampler, texcoord);
    float3 bump = 2 * tex2D(normal_sampler, texcoord).xyz - 1;
    float3 front = float3(facing.x, 0, facing.y);
    float3 normal = normalize(bump.x * float3(-front.z, 0, front.x) + float3(0, bump.y, 0) + bump.z * front);

    // Leaves let some light through, so it wraps a little past the side that faces the sun.
    float diffuse = saturate(0.75 * dot(normal, sun) + 0.25);
    float specular = pow(saturate(dot(normal, normalize(sun + front))), 24);
    float3 tint = lerp(float3(0.8, 0.86, 0.9), float3(1.2, 1.12, 1.0), facing.w);
    float3 lit = color.rgb * tint * (SKYLIGHT * (0.9 + 0.2 * normal.y) + SUNLIGHT * diffuse) + 0.08 * SUNLIGHT * specular;
    return float4(through_haze(lit, facing.z), color.a);
}

// Direct3D 10 has no alpha test.
float4 shade_and_cut_leaf(Leaf v) : SV_Target {
    float4 color = shade_leaf(v.texcoord, v.facing);
    clip(255 * color.a - (CUTOFF - 0.5));
    return color;
}

// The ground

void place_ground(float3 position : POSITION, float3 normal : NORMAL,
                  out float4 projected : POSITION, out float3 place : TEXCOORD0, out float3 up : TEXCOORD1) {
    projected = mul(float4(position, 1), view_projection);
    place = position;
    up = normal;
}

float4 shade_ground(float3 place : TEXCOORD0, float3 normal : TEXCOORD1) : COLOR {
    float fields = tex2D(noise_sampler, place.xz / 900).r;
    float patches = tex2D(noise_sampler, place.xz / 47).g;
    float blades = tex2D(noise_sampler, place.xz / float2(4.3, 9.7)).b;
    float3 grass = lerp(float3(0.2, 0.34, 0.11), float3(0.5, 0.52, 0.2), 0.5 * (fields + patches)) * (0.7 + 0.6 * blades);
    float rocky = smoothstep(230, 330, place.y + 260 * (fields - 0.5));
    float3 color = lerp(grass, float3(0.5, 0.48, 0.47), rocky);

    float2 on_map = place.xz / shade_extent;
    float past_map = smoothstep(0.42, 0.5, max(abs(on_map.x), abs(on_map.y)));
    float sunny = max(tex2D(shade_sampler, on_map + 0.5).r, past_map);
    float3 lit = color * (SKYLIGHT + 1.35 * SUNLIGHT * sunny * saturate(dot(normalize(normal), sun)));
    return float4(through_haze(lit, distance(place, eye)), 1);
}

// The sky

float4 place_sky(float3 position : POSITION, out float3 direction : TEXCOORD0) : POSITION {
    direction = mul(float4(position, 1), clip_to_ray).xyz;
    return float4(position, 1);
}

float4 shade_sky(float3 direction : TEXCOORD0) : COLOR {
    float3 ray = normalize(direction);
    float up = saturate(ray.y);
    float glare = saturate(dot(ray, normalize(sun)));
    float3 clear = lerp(float3(0.2, 0.42, 0.8), HAZE, exp(-4 * up)) + SUNLIGHT * (0.2 * pow(glare, 12) + pow(glare, 900));

    // A flat layer of cloud. It is brighter where it thins towards the sun.
    float2 overhead = 0.17 * ray.xz / (up + 0.12) + float2(0.002 * time, 0.3);
    float cloud = tex2D(noise_sampler, overhead).r;
    float sunward = tex2D(noise_sampler, overhead + 0.012 * sun.xz).r;
    float3 cloud_color = lerp(float3(0.76, 0.79, 0.86), float3(1.0, 0.98, 0.94), saturate(0.7 + 7 * (cloud - sunward)));
    return float4(lerp(clear, cloud_color, smoothstep(0.5, 0.72, cloud) * smoothstep(0.02, 0.2, up)), 1);
}

technique Instanced {
    pass {
        VertexShader = compile vs_3_0 place_corner();
        PixelShader = compile ps_3_0 shade_leaf();
        AlphaTestEnable = true;
        AlphaFunc = GreaterEqual;
        AlphaRef = CUTOFF;
    }
}

technique10 Expanded {
    pass {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(CompileShader(gs_4_0, expand()));
        SetPixelShader(CompileShader(ps_4_0, shade_and_cut_leaf()));
    }
}

technique Ground {
    pass {
        VertexShader = compile vs_3_0 place_ground();
        PixelShader = compile ps_3_0 shade_ground();
    }
}

technique Sky {
    pass {
        VertexShader = compile vs_3_0 place_sky();
        PixelShader = compile ps_3_0 shade_sky();
        ZWriteEnable = false;
    }
}
