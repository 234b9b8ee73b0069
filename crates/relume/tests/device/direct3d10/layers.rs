//! `SV_RenderTargetArrayIndex`.

use relume::*;

use super::*;
use crate::rig::{screen, sketch};

/// A square of one pixel in the layer that its alpha gives, at a depth that falls with its blue.
const LAYERED: &str = "
    struct Layered { float4 position : SV_Position; float4 color : COLOR; uint layer : SV_RenderTargetArrayIndex; };
    [maxvertexcount(MOST)]
    void expand(point Given v[1], inout TriangleStream<Layered> strip) {
        for (int corner = 0; corner < 4; corner++) {
            float4 position = place(v[0].at + float2(corner % 2, corner / 2), 0).position;
            position.z -= v[0].color.b / 4;
            // Only the leading vertices of the two triangles count.
            Layered result = { position, v[0].color, corner < 2 ? (uint)v[0].color.a : 1 };
            strip.Append(result);
        }
    }
    technique10 T { PASS(pass_on, GS(expand), paint) }";

fn in_layer(layer: u8, x: f32, color: Color) -> Given {
    let mut point = given(x, 0.0, color);
    point.color[3] = layer.into();
    point
}

fn target(device: &Device, kind: TextureKind, format: Format) -> Texture {
    let usage = if format.is_depth() { TextureUsage::DepthStencil } else { TextureUsage::RenderTarget };
    device.create_texture(&TextureDesc { size: [4, 4], kind, format, usage, ..Default::default() }).unwrap()
}

fn top_rows(device: &mut Device, texture: &Texture) -> String {
    let top_row = |layer| sketch(device, &texture.layer(layer, 0).unwrap())[..4].to_owned();
    (0..texture.kind().layers()).map(top_row).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_primitive_goes_to_its_face_and_is_tested_against_that_depth() {
    on_each_route(&[4, 64], LAYERED, |device, _| {
        let cube = target(device, TextureKind::Cube, Format::A8B8G8R8);
        let depth = target(device, TextureKind::Array(6), Format::D32F);
        device.set_render_target(0, &cube.layers(0..6, 0).unwrap()).unwrap();
        device.set_depth_stencil_surface(&depth.layers(0..6, 0).unwrap()).unwrap();
        wipe(device);
        let near = in_layer(5, 0.0, Color::BLUE);
        draw(
            device,
            &[near, in_layer(5, 0.0, Color::RED), in_layer(0, 0.0, Color::RED), in_layer(2, 3.0, Color::GREEN)],
        );
        assert_eq!(top_rows(device, &cube), "R... .... ...G .... .... B...");
    });
}

#[test]
fn layers_count_from_the_first_that_is_bound_and_one_past_the_last_is_the_first() {
    on_each_route(&[4, 64], LAYERED, |device, _| {
        let array = target(device, TextureKind::Array(4), Format::A8B8G8R8);
        let middle = array.layers(1..3, 0).unwrap();
        device.set_render_target(0, &middle).unwrap();
        assert_eq!(device.get_render_target(0), Some(middle));
        device.clear(Clear::target(Color::WHITE)).unwrap();
        draw(device, &[in_layer(0, 0.0, Color::RED), in_layer(1, 1.0, Color::GREEN), in_layer(2, 2.0, Color::BLUE)]);
        assert_eq!(top_rows(device, &array), ".... RWBW WGWW ....");

        device.set_render_target(0, &device.back_buffer()).unwrap();
        draw(device, &[in_layer(3, 1.0, Color::RED)]);
        assert_eq!(screen(device), ".R.. .... .... ....");
        assert!(array.layers(2..5, 0).is_err() && array.layers(1..1, 0).is_err());
    });
}

#[test]
fn a_vertex_shader_may_pick_the_layer() {
    on_each_backend(|device| {
        let source = "
            Shaded pick(Given v, out uint layer : SV_RenderTargetArrayIndex) { layer = v.color.a; return project(v); }
            technique11 T { PASS(pick, NULL, paint) }";
        apply(device, source);
        let array = target(device, TextureKind::Array(2), Format::A8B8G8R8);
        device.set_render_target(0, &array.layers(0..2, 0).unwrap()).unwrap();
        let centred = |point: Given| Given { at: point.at.map(|at| at + 0.5), ..point };
        draw(device, &[in_layer(1, 0.0, Color::RED), in_layer(0, 1.0, Color::GREEN)].map(centred));
        assert_eq!(top_rows(device, &array), ".G.. R...");
    });
}
