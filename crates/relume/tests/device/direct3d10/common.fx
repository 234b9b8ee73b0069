// What the tests' shaders share. Places count the pixels of a 4x4 target from its top left corner.

struct Given { float2 at : PLACE; float4 color : COLOR; };
struct Shaded { float4 position : SV_Position; float4 color : COLOR; };

Shaded place(float2 at, float4 color) {
    Shaded result = { float4(at.x / 2 - 1, 1 - at.y / 2, 0.5, 1), color };
    return result;
}

// A clockwise strip of four vertices.
void square(inout TriangleStream<Shaded> strip, float2 at, float size, float4 color) {
    for (int corner = 0; corner < 4; corner++) {
        strip.Append(place(at + size * float2(corner % 2, corner / 2), color));
    }
}

Given pass_on(Given v) { return v; }
Shaded project(Given v) { return place(v.at, v.color); }
float4 paint(Shaded v) : SV_Target { return v.color; }

#define PASS(vs, gs, ps) pass { \
    SetVertexShader(CompileShader(vs_4_0, vs())); SetGeometryShader(gs); SetPixelShader(CompileShader(ps_4_0, ps())); }
#define GS(name) CompileShader(gs_4_0, name())
#define STREAM(vs, gs, layout) pass { \
    SetVertexShader(CompileShader(vs_4_0, vs())); SetGeometryShader(ConstructGSWithSO(gs, layout)); SetPixelShader(NULL); }
