// Passes that differ in which stage reads what, so that each kind of parameter can end up in a draw's record.

float4x4 world;
float4 shift;
float4 tint = 1;
float4 palette[3];
texture base;
texture detail;
sampler base_map = sampler_state { Texture = <base>; };
sampler detail_map = sampler_state { Texture = <detail>; MagFilter = Linear; };

struct Corner { float4 position : POSITION; float4 color : COLOR0; float2 uv : TEXCOORD0; };

Corner place(Corner corner) { corner.position = mul(corner.position, world); return corner; }

Corner paint(Corner corner)
{
    corner.color *= palette[corner.uv.x * 2];
    corner.uv += shift.xy;
    return place(corner);
}

float4 textured(float4 color : COLOR0, float2 uv : TEXCOORD0) : COLOR { return color * tex2D(base_map, uv); }

float4 layered(float2 uv : TEXCOORD0) : COLOR { return lerp(tex2D(base_map, uv), tex2D(detail_map, uv), tint); }

float4 tinted(float4 color : COLOR0) : COLOR { return color * tint + palette[1] * 0.25; }

technique Mixed
{
    pass { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 textured(); }
    pass { VertexShader = compile vs_2_0 paint(); PixelShader = compile ps_2_0 layered(); }
    pass { VertexShader = compile vs_2_0 paint(); PixelShader = compile ps_2_0 tinted(); }
    pass { VertexShader = NULL; PixelShader = NULL; }
}
