//! The vertices that a geometry shader is given, read from what it streams out.

use relume::*;

use super::*;

/// Streams out the numbers of each primitive's vertices, as the hexadecimal digits of one word.
fn list_primitives(device: &mut Device, primitive: Primitive) {
    let count = primitive.vertex_count(1);
    let kind = ["point", "line", "triangle", "lineadj", "", "triangleadj"][count as usize - 1];
    let source = format!(
        "struct Number {{ uint digits : DIGITS; }};
        Number number(Number v) {{ return v; }}
        [maxvertexcount(1)]
        void list({kind} Number v[{count}], inout PointStream<Number> words) {{
            Number all = {{ 0 }};
            for (int corner = 0; corner < {count}; corner++) all.digits = 16 * all.digits + v[corner].digits;
            words.Append(all);
        }}
        technique10 T {{ STREAM(number, GS(list), \"DIGITS.x\") }}"
    );
    apply(device, &source);
    device.set_primitive_topology(primitive);
    set_layout(device, [element(0, 0, DeclType::UInt1, "DIGITS")]);
    bind(device, 0, &std::array::from_fn::<u32, 16, _>(|number| number as u32));
}

fn listed(device: &mut Device, draw: impl FnOnce(&mut Device) -> Result<()>) -> Vec<u32> {
    let buffer = stream_to(device, 0, 16);
    draw(device).unwrap();
    words(device, &buffer).into_iter().filter(|&word| word != UNWRITTEN).collect()
}

/// The order is that of the figure in Microsoft's "Primitive Topologies", with each leading vertex first.
#[test]
fn every_topology_gives_its_vertices_in_order() {
    let cases: [(_, _, &[u32]); 10] = [
        (Primitive::PointList, 2, &[0x0, 0x1]),
        (Primitive::LineList, 5, &[0x01, 0x23]),
        (Primitive::LineStrip, 3, &[0x01, 0x12]),
        (Primitive::TriangleList, 6, &[0x012, 0x345]),
        (Primitive::TriangleStrip, 5, &[0x012, 0x132, 0x234]),
        (Primitive::LineListAdj, 8, &[0x0123, 0x4567]),
        (Primitive::LineStripAdj, 5, &[0x0123, 0x1234]),
        (Primitive::TriangleListAdj, 12, &[0x012345, 0x6789AB]),
        (Primitive::TriangleStripAdj, 6, &[0x012543]),
        (Primitive::TriangleStripAdj, 10, &[0x012643, 0x256840, 0x426987]),
    ];
    on_each_backend(|device| {
        for (primitive, vertices, expected) in cases {
            list_primitives(device, primitive);
            assert_eq!(listed(device, |device| device.draw(vertices, 0)), expected, "{primitive:?}");
        }
    });
}

#[test]
fn starts_bases_offsets_and_both_widths_of_index_count() {
    on_each_backend(|device| {
        list_primitives(device, Primitive::LineList);
        assert_eq!(listed(device, |device| device.draw(2, 5)), [0x56]);
        bind_indices(device, &[0u16, 7, 3, 4, 9]);
        assert_eq!(listed(device, |device| device.draw_indexed(4, 1, 2)), [0x95, 0x6B]);
        bind_indices(device, &[0u32, 70007, 70003]);
        assert_eq!(listed(device, |device| device.draw_indexed(2, 1, -70000)), [0x73]);

        let (numbers, ..) = device.get_stream_source(0).unwrap();
        device.set_stream_source_at(0, &numbers, 4, 12);
        assert_eq!(listed(device, |device| device.draw(2, 1)), [0x47]);
        device.set_stream_source_at(0, &numbers, 8, 0);
        assert_eq!(listed(device, |device| device.draw(2, 1)), [0x22]);
        let unaligned =
            device.create_vertex_buffer(&[0u8, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 0, 0, 0], Pool::Managed).unwrap();
        device.set_stream_source_at(0, &unaligned, 1, 5);
        assert_eq!(listed(device, |device| device.draw(2, 1)), [0x23]);
    });
}

#[test]
fn the_largest_index_cuts_a_strip() {
    on_each_backend(|device| {
        list_primitives(device, Primitive::TriangleStrip);
        bind_indices(device, &[1, 2, 3, u16::MAX, 0, 0, u16::MAX, 4, 5, 6, 7]);
        assert_eq!(listed(device, |device| device.draw_indexed(11, 0, 1)), [0x234, 0x567, 0x687]);
        list_primitives(device, Primitive::TriangleStripAdj);
        bind_indices(device, &[0, 1, 2, 3, 4, 5, u32::MAX, 6, 7, 8, 9, 10, 11]);
        assert_eq!(listed(device, |device| device.draw_indexed(13, 0, 0)), [0x012543, 0x678BA9]);
    });
}

#[test]
fn instance_data_steps_at_its_rate_and_ids_count_from_zero() {
    let source = "
        uint gather(uint a : A, uint b : B, uint c : C, uint vertex : SV_VertexID, uint instance : SV_InstanceID) : DIGITS {
            return a << 16 | b << 12 | c << 8 | instance << 4 | vertex;
        }
        technique10 T { STREAM(gather, CompileShader(vs_4_0, gather()), \"DIGITS.x\") }";
    on_each_backend(|device| {
        apply(device, source);
        let [a, b, c] = [(0, "A"), (1, "B"), (2, "C")].map(|(stream, name)| element(stream, 0, DeclType::UInt1, name));
        set_layout(device, [a, b.per_instance(2), c.per_instance(0)]);
        (0..3).for_each(|stream| bind(device, stream, &[1u32, 2, 3, 4]));
        let expected = [0x32200, 0x42201, 0x32210, 0x42211, 0x33220, 0x43221];
        assert_eq!(listed(device, |device| device.draw_instanced(2, 3, 2, 1)), expected);
    });
}

#[test]
fn every_type_of_element_reads_as_it_does_without_a_geometry_shader() {
    let source = "
        Shaded centre(float4 value : VALUE) { return place(0.5, value); }
        [maxvertexcount(1)] void copy(point Shaded v[1], inout PointStream<Shaded> points) { points.Append(v[0]); }
        uint4 bits(Shaded v) : SV_Target { return asuint(v.color); }
        technique10 T { PASS(centre, NULL, bits) PASS(centre, GS(copy), bits) }";
    on_each_backend(|device| {
        let mut effect = load(device, source);
        let target = target_for_bits(device);
        bind(device, 0, &[[0xC1A2_3B44_u32, 0x4205_B9F0, 0x3F40_0000, 0xBF00_0000]]);
        for &decl_type in DeclType::ALL {
            set_layout(device, [element(0, 0, decl_type, "VALUE")]);
            let [fetched, unpacked] = [0, 1].map(|pass| {
                wipe(device);
                effect.apply(device, pass).unwrap();
                device.draw(1, 0).unwrap();
                first_pixel(device, &target)
            });
            assert!(fetched.x != 0.0 && fetched.abs_diff_eq(unpacked, 1e-6), "{decl_type:?}: {fetched} and {unpacked}");
        }
    });
}

/// A seeded property test. Primitives blend in order, so a vertex that is lost, moved or reordered shows.
#[test]
fn a_shader_that_passes_triangles_on_changes_no_picture() {
    let source = "
        Shaded shifted(Given v, float shift : SHIFT) { return place(v.at + shift, v.color); }
        [maxvertexcount(MOST)]
        void copy(triangle Shaded v[3], inout TriangleStream<Shaded> strip) {
            for (int corner = 0; corner < 3; corner++) strip.Append(v[corner]);
        }
        technique10 T { PASS(shifted, NULL, paint) PASS(shifted, GS(copy), paint) }";
    on_each_route(&[3, 4, 64], source, |device, effect| {
        let mut rng = fastrand::Rng::with_seed(7);
        device.set_render_state(RenderState::AlphaBlendEnable(true));
        device.set_render_state(RenderState::SrcBlend(Blend::SrcAlpha));
        device.set_render_state(RenderState::DestBlend(Blend::InvSrcAlpha));
        let (at, color) = (element(0, 0, DeclType::Float2, "PLACE"), element(0, 8, DeclType::Float4, "COLOR"));
        set_layout(device, [at, color, element(1, 0, DeclType::Float1, "SHIFT").per_instance(2)]);
        bind(device, 1, &[0.0_f32, 1.0, -1.0, 0.5]);
        for round in 0..30 {
            let mut vertex =
                || Given { at: [(); 2].map(|()| f32::from(rng.i8(-2..7))), color: [(); 4].map(|()| rng.f32()) };
            let vertices: [_; 16] = std::array::from_fn(|_| vertex());
            let buffer = device
                .create_empty_vertex_buffer(&BufferDesc { size: 400, dynamic: rng.bool(), ..Default::default() })
                .unwrap();
            let offset = rng.u32(..5);
            device.write_vertex_buffer(&buffer, offset, &vertices, WriteMode::Plain).unwrap();
            device.set_stream_source_at(0, &buffer, offset, 24);
            let is_strip = rng.bool();
            device.set_primitive_topology(if is_strip { Primitive::TriangleStrip } else { Primitive::TriangleList });
            bind_indices(
                device,
                &[(); 16].map(|()| if is_strip && rng.u8(..12) == 0 { u16::MAX } else { rng.u16(2..14) }),
            );
            let [count, instances, start, start_instance] = [13, 5, 4, 3].map(|end| rng.u32(..end));
            let base = rng.bool().then(|| rng.i32(-2..3));
            let [plain, passed_on] = [0, 1].map(|pass| {
                wipe(device);
                effect.apply(device, pass).unwrap();
                match base {
                    Some(base) => device.draw_indexed_instanced(count, instances, start, base, start_instance).unwrap(),
                    None => device.draw_instanced(count, instances, start, start_instance).unwrap(),
                }
                device.read_back_buffer().unwrap().rgba
            });
            assert!(
                plain.iter().zip(&passed_on).all(|(a, b)| a.abs_diff(*b) <= 1),
                "round {round}: {plain:?} and {passed_on:?}"
            );
        }
    });
}
