//! Direct3D 10's draws, layouts, textures and defaults, without a geometry shader.

use relume::*;

use super::*;
use crate::rig::screen;

const PLAIN: &str = "technique10 T { PASS(project, NULL, paint) }";

/// One triangle over the whole target, whose pixel shader is `show`.
fn cover(device: &mut Device, show: &str, prepare: impl FnOnce(&mut Effect)) {
    let mut effect = load(device, &format!("{show} technique10 T {{ PASS(project, NULL, show) }}"));
    prepare(&mut effect);
    effect.apply(device, 0).unwrap();
    device.set_primitive_topology(Primitive::TriangleList);
    draw(device, &[given(0.0, 0.0, Color::WHITE), given(8.0, 0.0, Color::WHITE), given(0.0, 8.0, Color::WHITE)]);
}

#[test]
fn the_four_draws_take_their_starts_bases_and_step_rates() {
    let source = "
        Shaded spread(float column : My_Column7, float row : ROW, float4 color : TINT) {
            return place(float2(column, row) + 0.5, color);
        }
        technique10 T { PASS(spread, NULL, paint) }";
    on_each_backend(|device| {
        apply(device, source);
        let (row, tint) = (element(1, 0, DeclType::Float1, "row"), element(5, 0, DeclType::Color, "Tint"));
        set_layout(device, [element(0, 0, DeclType::Float1, "MY_COLUMN7"), row.per_instance(1), tint.per_instance(2)]);
        (0..2).for_each(|stream| bind(device, stream, &[0.0_f32, 1.0, 2.0, 3.0]));
        bind(device, 5, &[Color::RED, Color::GREEN, Color::BLUE]);
        bind_indices(device, &[9u16, 4, 1]);

        device.draw(1, 1).unwrap();
        device.draw_indexed(1, 1, -1).unwrap();
        device.draw_instanced(1, 3, 0, 1).unwrap();
        device.draw_indexed_instanced(1, 2, 2, 1, 2).unwrap();
        assert_eq!(screen(device), ".R.R G... G.B. B.B.");
    });
}

#[test]
fn vertex_and_instance_ids_leave_out_the_starts_and_the_base() {
    let source = "
        Shaded spread(Given v, uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
            return place(float2(vertex, instance) + 0.5, v.color);
        }
        technique10 T { PASS(spread, NULL, paint) }";
    on_each_backend(|device| {
        apply(device, source);
        bind(
            device,
            0,
            &[Color::WHITE, Color::RED, Color::GREEN, Color::WHITE, Color::BLUE].map(|color| given(0.0, 0.0, color)),
        );
        device.draw_instanced(2, 2, 1, 1).unwrap();
        bind_indices(device, &[0u32, 3]);
        device.draw_indexed_instanced(1, 3, 1, 1, 1).unwrap();
        assert_eq!(screen(device), "RG.B RG.B ...B ....");
    });
}

#[test]
fn the_pixel_shader_counts_the_primitives_of_each_draw() {
    on_each_backend(|device| {
        let show =
            "float4 show(Shaded v, uint id : SV_PrimitiveID) : SV_Target { return float4(id == uint3(0, 1, 2), 1); }";
        apply(device, &format!("{show} technique10 T {{ PASS(project, NULL, show) }}"));
        bind(device, 0, &[0.5, 1.5, 2.5, 3.5].map(|x| given(x, 0.5, Color::WHITE)));
        device.draw(3, 0).unwrap();
        device.draw(1, 3).unwrap();
        assert_eq!(screen(device), "RGBR .... .... ....");
    });
}

#[test]
fn adjacent_vertices_are_left_out_and_the_largest_index_cuts_strips() {
    // The corners of the two left columns and of the right one, and a vertex that must not show.
    let corners = [[0.0, 0.0], [2.0, 0.0], [0.0, 4.0], [2.0, 4.0], [3.0, 0.0], [4.0, 0.0], [3.0, 4.0], [4.0, 4.0]];
    let ends = [[0.0, 1.5], [2.0, 1.5], [4.0, 1.5]];
    let vertices: Vec<_> = corners.iter().chain(&ends).map(|&[x, y]| given(x, y, Color::RED)).collect();
    const A: u16 = 7;
    let cases: [(_, &[u16], _); 5] = [
        (Primitive::TriangleStrip, &[0, 1, 2, 3, u16::MAX, 4, 5, 6, 7], "RR.R RR.R RR.R RR.R"),
        (Primitive::TriangleListAdj, &[0, A, 1, A, 2, A, 1, A, 3, A, 2, A], "RR.. RR.. RR.. RR.."),
        (Primitive::TriangleStripAdj, &[0, A, 1, A, 2, A, 3, A], "RR.. RR.. RR.. RR.."),
        (Primitive::LineListAdj, &[A, 9, 10, A], ".... ..RR .... ...."),
        (Primitive::LineStripAdj, &[A, 8, 9, 10, A], ".... RRRR .... ...."),
    ];
    on_each_backend(|device| {
        apply(device, PLAIN);
        bind(device, 0, &vertices);
        for (primitive, indices, expected) in cases {
            wipe(device);
            bind_indices(device, indices);
            device.set_primitive_topology(primitive);
            device.draw_indexed(indices.len() as u32, 0, 0).unwrap();
            assert_eq!(screen(device), expected, "{primitive:?}");
        }
    });
}

#[test]
fn pixel_centres_lie_on_halves() {
    on_each_backend(|device| {
        cover(device, "float4 show(Shaded v) : SV_Target { return float4(v.position.xy * 32 / 255, 0, 1); }", |_| {});
        assert_eq!(device.read_back_buffer().unwrap().pixel(1, 2)[..2], [48, 80]);

        // Direct3D 9 would cover the centres at 1 and 2, which are the second and third columns.
        wipe(device);
        apply(device, PLAIN);
        device.set_primitive_topology(Primitive::TriangleStrip);
        draw(device, &[[0.25, 0.25], [2.25, 0.25], [0.25, 1.25], [2.25, 1.25]].map(|[x, y]| given(x, y, Color::RED)));
        assert_eq!(screen(device), "RR.. .... .... ....");
    });
}

#[test]
fn corners_of_3_6_and_15_give_8_at_the_centre() {
    on_each_backend(|device| {
        let target = device.create_render_target([4, 4], Format::R16F, 1).unwrap();
        device.set_render_target(0, &target).unwrap();
        apply(device, PLAIN);
        device.set_primitive_topology(Primitive::TriangleList);
        draw(
            device,
            &[([0.5, 0.5], 3.0), ([3.5, 0.5], 6.0), ([0.5, 3.5], 15.0)]
                .map(|(at, value)| Given { at, color: [value; 4] }),
        );
        const HALF_OF_8: u16 = 0x4800;
        let values: Vec<u16> = bytemuck::pod_collect_to_vec(&device.read_surface(&target).unwrap());
        assert!(values[5].abs_diff(HALF_OF_8) <= 1, "{values:x?}");
    });
}

#[test]
fn by_default_the_first_of_equal_depths_stays_and_back_faces_are_culled() {
    for backend in backends() {
        let device = &mut Device::new(&DeviceDesc { depth_format: None, ..desc(backend) }).unwrap();
        ready(device);
        let depth = device.create_depth_stencil_surface([4, 4], Format::D24S8, 1).unwrap();
        device.set_depth_stencil_surface(&depth).unwrap();
        wipe(device);
        apply(device, PLAIN);
        device.set_primitive_topology(Primitive::TriangleList);
        let triangle = |color| [given(0.0, 0.0, color), given(8.0, 0.0, color), given(0.0, 8.0, color)];
        let mut back = triangle(Color::BLUE);
        back.reverse();
        draw(device, &[back, triangle(Color::RED), triangle(Color::GREEN)].concat());
        assert_eq!(screen(device), "RRRR RRRR RRRR RRRR");
    }
}

#[test]
fn a_new_target_keeps_the_viewport_and_a_clear_ignores_it() {
    on_each_backend(|device| {
        device.set_viewport(Viewport { x: 2, ..Viewport::of_size([2, 2]) });
        device.set_render_target(0, &device.back_buffer()).unwrap();
        device.clear(Clear::target(Color::BLUE)).unwrap();
        cover(device, "float4 show(Shaded v) : SV_Target { return v.color; }", |_| {});
        assert_eq!(screen(device), "BBWW BBWW BBBB BBBB");
    });
}

#[test]
fn an_array_is_sampled_at_the_nearest_layer_that_it_has() {
    let show = "Texture2DArray layers; SamplerState smooth;
        float4 show(Shaded v) : SV_Target { return layers.Sample(smooth, float3(0.5, 0.5, v.position.x - 0.9)); }";
    on_each_backend(|device| {
        let desc = TextureDesc { kind: TextureKind::Array(3), ..Default::default() };
        let texels = [Color::RED, Color::GREEN, Color::BLUE];
        let layers = device.create_texture_with_data(&desc, bytemuck::cast_slice(&texels)).unwrap();
        cover(device, show, |effect| effect.set_texture(effect.texture_parameter("layers").unwrap(), &layers));
        assert_eq!(screen(device), "RGBB RGBB RGBB RGBB");
    });
}

/// Channels that a format lacks read as (0, 0, 0, 1), also where its Direct3D 9 twin gives ones.
#[test]
fn the_common_dxgi_formats_are_read_with_their_values() {
    let cases: [(_, _, &[u8], [f32; 4]); 15] = [
        ("R8G8B8A8_UNORM", "float4", &[255, 0, 51, 102], [1.0, 0.0, 0.2, 0.4]),
        ("B8G8R8A8_UNORM", "float4", &[255, 0, 51, 102], [0.2, 0.0, 1.0, 0.4]),
        ("R8G8B8A8_UNORM_SRGB", "float4", &[188, 0, 255, 51], [0.503, 0.0, 1.0, 0.2]),
        ("R8G8_SNORM", "float4", &[127, 129], [1.0, -1.0, 0.0, 1.0]),
        ("R8_UNORM", "float4", &[51], [0.2, 0.0, 0.0, 1.0]),
        ("A8_UNORM", "float4", &[51], [0.0, 0.0, 0.0, 0.2]),
        ("R16G16_UNORM", "float4", &[0x33, 0x33, 0xFF, 0xFF], [0.2, 1.0, 0.0, 1.0]),
        ("R10G10B10A2_UNORM", "float4", &[0xFF, 0x03, 0xF0, 0x7F], [1.0, 0.0, 1.0, 0.333]),
        ("R11G11B10_FLOAT", "float4", &[0xC0, 0x03, 0x20, 0x70], [1.0, 2.0, 0.5, 1.0]),
        ("R16_FLOAT", "float4", &[0x00, 0xC1], [-2.5, 0.0, 0.0, 1.0]),
        ("R32G32_FLOAT", "float4", &[0, 0, 0x40, 0x40, 0, 0, 0x80, 0xBF], [3.0, -1.0, 0.0, 1.0]),
        ("R32G32B32_FLOAT", "float4", &[0, 0, 0x40, 0x40, 0, 0, 0, 0, 0, 0, 0, 0x40], [3.0, 0.0, 2.0, 1.0]),
        ("R8G8B8A8_UINT", "uint4", &[1, 2, 3, 200], [1.0, 2.0, 3.0, 200.0]),
        ("R32_UINT", "uint4", &[0, 0, 1, 0], [65536.0, 0.0, 0.0, 1.0]),
        ("R16G16_SINT", "int4", &[0xFE, 0xFF, 0, 1], [-2.0, 256.0, 0.0, 1.0]),
    ];
    on_each_backend(|device| {
        let target = target_for_bits(device);
        for (name, texel, bytes, expected) in cases {
            let desc = TextureDesc { format: Format::from_name(name).unwrap(), ..Default::default() };
            let texture = device.create_texture_with_data(&desc, bytes).unwrap();
            let show = format!(
                "Texture2D<{texel}> image; uint4 show() : SV_Target {{ return asuint((float4)image.Load(0)); }}"
            );
            cover(device, &show, |effect| effect.set_texture(effect.texture_parameter("image").unwrap(), &texture));
            let read = first_pixel(device, &target);
            assert!(read.abs_diff_eq(expected.into(), 0.002), "{name}: {read}");
        }
    });
}
