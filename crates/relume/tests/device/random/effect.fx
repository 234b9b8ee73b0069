// Passes that between them read every kind of texture, in both stages, and write several targets and depth.

float4 tint = 1;
int blend = 1;
texture flat;
texture cube;
texture solid;
sampler2D flat_map = sampler_state { Texture = <flat>; };
samplerCUBE cube_map = sampler_state { Texture = <cube>; MagFilter = Linear; };
sampler3D solid_map = sampler_state { Texture = <solid>; };

struct Corner { float4 position : POSITION; float3 uv : TEXCOORD0; };

Corner place(Corner corner) { corner.position *= tint; return corner; }

Corner displace(Corner corner) { corner.position += tex2Dlod(flat_map, tint); return corner; }

float4 plain(float3 uv : TEXCOORD0) : COLOR { return tint * tex2D(flat_map, uv.xy); }

float4 deep(float3 uv : TEXCOORD0) : COLOR { return texCUBE(cube_map, uv) + tex3D(solid_map, uv); }

float4 several(float2 pixel : VPOS, out float4 second : COLOR1, out float depth : DEPTH) : COLOR0
{
    second = pixel.xyxy;
    depth = tint.z;
    return tex2Dproj(flat_map, tint);
}

technique Mixed
{
    pass { VertexShader = compile vs_2_0 place(); PixelShader = compile ps_2_0 plain(); SrcBlend = <blend>; }
    pass { VertexShader = NULL; PixelShader = compile ps_2_0 deep(); AlphaBlendEnable = true; }
    pass { VertexShader = compile vs_3_0 displace(); PixelShader = compile ps_3_0 several(); }
    pass { VertexShader = compile vs_2_0 place(); PixelShader = NULL; FillMode = (blend); }
}

struct Point { float4 position : SV_Position; float3 uv : TEXCOORD0; };

Point keep(Corner corner) { Point result = { corner.position, corner.uv }; return result; }

[maxvertexcount(4)]
void scatter(triangle Point corners[3], inout TriangleStream<Point> strip)
{
    for (int i = 0; i < 3 + tint.x; i++) strip.Append(corners[i % 3]);
}

float4 flat_tint() : SV_Target { return tint; }

technique10 Geometry
{
    pass {
        SetVertexShader(CompileShader(vs_4_0, keep()));
        SetGeometryShader(CompileShader(gs_4_0, scatter()));
        SetPixelShader(CompileShader(ps_4_0, flat_tint()));
    }
    pass {
        SetVertexShader(CompileShader(vs_4_0, keep()));
        SetGeometryShader(ConstructGSWithSO(CompileShader(gs_4_0, scatter()), "SV_Position; TEXCOORD0"));
        SetPixelShader(NULL);
    }
}
