// Particles whose place, size and brightness are functions of their age.

float4x4 view_projection;
float3 eye;
float3 ring; // The middle of the ring.
float2 viewport;
float size_scale;
float time;
// For births on the GPU: the seconds between two, and the first one's number in 65536s and in ones.
float interval;
int first_high;
int first_low;

texture flame;
sampler flame_sampler = sampler_state {
    Texture = <flame>;
    MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; AddressU = Clamp; AddressV = Clamp;
};

static const float TAU = 6.2831855;
static const float3 RISE = { 0, 0.9, 0 };

struct Particle {
    float4 start : POSITION; // The start point and the size, in sixteenths.
    float4 motion : TEXCOORD0; // The velocity, and the mass less one.
    float2 times : TEXCOORD1; // The time of its birth, and its life.
};

struct Sprite {
    float4 clip : POSITION;
    float4 color : COLOR;
    float size : PSIZE; // In pixels.
};

float2 direction_at(float angle) {
    return float2(cos(angle), sin(angle));
}

Sprite fly(Particle particle) {
    float4 start = 16 * particle.start;
    float mass = 1 + particle.motion.w;
    float age = time - particle.times.x;

    float2 turn = direction_at(0.5 * mass * age);
    float3 turned = float3(start.x * turn.x - start.y * turn.y, start.x * turn.y + start.y * turn.x, start.z);
    float3 flight = float3(0, mass * sin(6 * age), 0) + particle.motion.xyz * age + 0.5 * RISE * age * age;
    float3 place = ring + turned + flight;

    Sprite result;
    result.clip = mul(float4(place, 1), view_projection);
    result.color = 1 - age / particle.times.y;
    result.size = viewport.y * (start.w + 8 * age * age) / (1 + 8 * distance(place, eye)) * size_scale;
    return result;
}

// With point sprites on, the device supplies the texture coordinates.
float4 glow(float4 color : COLOR, float2 texcoord : TEXCOORD) : COLOR {
    return color * tex2D(flame_sampler, texcoord);
}

technique PointSprites {
    pass {
        VertexShader = compile vs_2_0 fly();
        PixelShader = compile ps_2_0 glow();
        PointSpriteEnable = true;
        AlphaBlendEnable = true;
        SrcBlend = One;
        DestBlend = One;
        ZWriteEnable = false;
    }
}

// The same fire wholly on the GPU. Two passes stream the living to a buffer, and a third draws that buffer.

float between(inout uint seed, float low, float high) {
    uint state = seed * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    seed = (word >> 22) ^ word;
    return low + (high - low) * ((seed >> 8) / 16777216.0);
}

Particle give_birth(uint index : SV_VertexID) {
    int low = first_low + (int)index;
    int2 number = int2(first_high + (low >> 16), low & 0xFFFF);
    uint seed = (number.x << 16) | number.y;

    Particle result;
    result.start.xy = direction_at(between(seed, 0, TAU));
    result.start.xy *= between(seed, 10, 14);
    result.start.z = between(seed, -1, 1);
    result.start.w = between(seed, 10, 15);
    result.start /= 16;
    result.motion.z = between(seed, -1, 1);
    result.motion.xy = direction_at(between(seed, 0, TAU)) * sqrt(1 - result.motion.z * result.motion.z);
    result.motion.w = between(seed, 0, 1);
    result.times = float2((65536.0 * number.x + number.y) * interval, between(seed, 2, 4));
    return result;
}

Particle pass_on(Particle particle) {
    return particle;
}

[maxvertexcount(1)]
void keep_if_alive(point Particle particles[1], inout PointStream<Particle> living) {
    if (time - particles[0].times.x < particles[0].times.y) {
        living.Append(particles[0]);
    }
}

struct Corner {
    float4 clip : SV_Position;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD;
};

[maxvertexcount(4)]
void expand(point Particle particles[1], inout TriangleStream<Corner> corners) {
    Sprite sprite = fly(particles[0]);
    for (int index = 0; index < 4; index++) {
        Corner corner;
        corner.texcoord = float2(index % 2, index / 2);
        float2 offset = float2(2, -2) * (corner.texcoord - 0.5) * max(sprite.size, 1) / viewport;
        corner.clip = sprite.clip + float4(offset * sprite.clip.w, 0, 0);
        corner.color = sprite.color;
        corners.Append(corner);
    }
}

float4 glow_corner(Corner corner) : SV_Target {
    return glow(corner.color, corner.texcoord);
}

GeometryShader keep_living =
    ConstructGSWithSO(CompileShader(gs_4_0, keep_if_alive()), "POSITION.xyzw; TEXCOORD0.xyzw; TEXCOORD1.xy");
BlendState add { BlendEnable[0] = true; SrcBlend = ONE; DestBlend = ONE; };
DepthStencilState no_depth { DepthEnable = false; };
DepthStencilState read_depth { DepthWriteMask = ZERO; };

technique10 StreamOutput {
    pass Survive {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(keep_living);
        SetPixelShader(NULL);
        SetDepthStencilState(no_depth, 0);
    }
    pass BeBorn {
        SetVertexShader(CompileShader(vs_4_0, give_birth()));
        SetGeometryShader(keep_living);
        SetPixelShader(NULL);
        SetDepthStencilState(no_depth, 0);
    }
    pass Glow {
        SetVertexShader(CompileShader(vs_4_0, pass_on()));
        SetGeometryShader(CompileShader(gs_4_0, expand()));
        SetPixelShader(CompileShader(ps_4_0, glow_corner()));
        SetBlendState(add, float4(0, 0, 0, 0), 0xFFFFFFFF);
        SetDepthStencilState(read_depth, 0);
    }
}
