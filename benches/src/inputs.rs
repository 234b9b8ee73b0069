//! Files of any size, for timing the translator and the readers.

/// An HLSL effect with that many techniques. Each has parameters and lit, textured shaders of its own.
pub fn hlsl_effect(techniques: u32) -> String {
    let shared = "
        #define LIGHTS 3
        struct Light { float3 direction; float4 color; };
        struct Varyings { float4 position : POSITION; float3 normal : TEXCOORD0; float2 uv : TEXCOORD1; };
        float4x4 world_view_proj : WORLDVIEWPROJECTION;
        float4x3 bones[26];
        Light lights[LIGHTS];
        texture diffuse;
        sampler2D diffuse_sampler = sampler_state { Texture = <diffuse>; MinFilter = Linear; MagFilter = Linear; };";
    let technique = |n| {
        format!(
            "
            float4 tint{n} <string UIName = \"Tint\";> = {{ 1, 1, 1, 1 }};
            Varyings skin{n}(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0,
                             float4 weights : BLENDWEIGHT, int4 indices : BLENDINDICES) {{
                float4x3 skin = 0;
                for (int i = 0; i < 4; i++) skin += bones[indices[i]] * weights[i];
                Varyings result;
                result.position = mul(float4(mul(position, skin), 1), world_view_proj);
                result.normal = mul(normal, (float3x3)skin);
                result.uv = uv + {n};
                return result;
            }}
            float4 shade{n}(float3 normal : TEXCOORD0, float2 uv : TEXCOORD1, uniform int count) : COLOR {{
                float4 sum = 0;
                for (int i = 0; i < count; i++)
                    sum += lights[i].color * saturate(dot(normalize(normal), -lights[i].direction));
                return tex2D(diffuse_sampler, uv) * sum * tint{n};
            }}
            technique Lit{n} {{
                pass {{ VertexShader = compile vs_3_0 skin{n}(); PixelShader = compile ps_3_0 shade{n}(LIGHTS); }}
            }}"
        )
    };
    (0..techniques).map(technique).fold(shared.to_owned(), |text, more| text + &more)
}

/// A text `.x` file with a hilly, textured grid of `side` by `side` vertices. `side` is at least 2.
pub fn x_grid(side: u32) -> String {
    let list = |items: Vec<String>| format!("{};\n{};\n", items.len(), items.join(",\n"));
    let points = || (0..side * side).map(|n| ((n % side) as f32 / side as f32, (n / side) as f32 / side as f32));
    let positions = list(points().map(|(x, z)| format!("{x:.6};{:.6};{z:.6};", (9.0 * x * z).sin())).collect());
    let normals = list(points().map(|(x, z)| format!("{:.6};0.900000;{:.6};", x / 4.0, z / 4.0)).collect());
    let coordinates = list(points().map(|(u, v)| format!("{u:.6};{v:.6};")).collect());
    let corners = (0..side * (side - 1)).filter(|n| n % side != side - 1);
    let triangles = corners.flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]]);
    let faces = list(triangles.map(|[a, b, c]| format!("3;{a},{b},{c};")).collect());
    format!(
        "xof 0303txt 0032\nMesh Grid {{\n{positions}{faces}\
         MeshNormals {{\n{normals}{faces}}}\nMeshTextureCoords {{\n{coordinates}}}\n}}\n"
    )
}

/// The bytes of a square picture of four bytes a texel, with gradients and fine detail.
pub fn texels(side: u32) -> Vec<u8> {
    let texel = move |n: u32| [n % side, n / side, (n % side) ^ (n / side), 255].map(|channel| channel as u8);
    (0..side * side).flat_map(texel).collect()
}
