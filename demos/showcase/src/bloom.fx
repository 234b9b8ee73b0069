// Bloom. The quads come transformed already, so the passes have no vertex shader.

texture gSource;
texture gGlow;
float2 gStep; // From one tap to the next.

#define SMOOTH MinFilter = Linear; MagFilter = Linear; AddressU = Clamp; AddressV = Clamp
sampler SourceS = sampler_state { Texture = <gSource>; SMOOTH; };
sampler GlowS = sampler_state { Texture = <gGlow>; SMOOTH; };

static const float THRESHOLD = 0.55;
static const float WEIGHTS[5] = { 0.204, 0.18, 0.124, 0.066, 0.028 };

float4 BrightPS(float2 uv : TEXCOORD0) : COLOR {
    float3 sum = 0;
    for (float y = -0.25; y < 0.5; y += 0.5)
        for (float x = -0.25; x < 0.5; x += 0.5)
            sum += clamp(tex2D(SourceS, uv + float2(x, y) * gStep).rgb - THRESHOLD, 0, 8);
    return float4(sum / 4, 1);
}

float4 BlurPS(float2 uv : TEXCOORD0) : COLOR {
    float4 sum = WEIGHTS[0] * tex2D(SourceS, uv);
    for (int tap = 1; tap < 5; tap++)
        sum += WEIGHTS[tap] * (tex2D(SourceS, uv + tap * gStep) + tex2D(SourceS, uv - tap * gStep));
    return sum;
}

// Adds the glow, darkens the corners, and brings any amount of light between 0 and 1.
float4 CombinePS(float2 uv : TEXCOORD0) : COLOR {
    float3 light = tex2D(SourceS, uv).rgb + 1.3 * tex2D(GlowS, uv).rgb;
    light *= 1 - 0.7 * dot(uv - 0.5, uv - 0.5);
    return float4(pow(1 - exp(-1.5 * light), 0.68), 1);
}

technique Bright { pass { PixelShader = compile ps_2_0 BrightPS(); } }
technique Blur { pass { PixelShader = compile ps_2_0 BlurPS(); } }
technique Combine { pass { PixelShader = compile ps_2_0 CombinePS(); } }
