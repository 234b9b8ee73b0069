//! Direct3D 10's calls, geometry shaders and stream output. Every expected value is worked out by hand.

mod assembly;
mod draws;
mod geometry;
mod layers;
mod stream_output;

use relume::bytemuck::{self, Pod, Zeroable};
use relume::glam::Vec4;
use relume::*;

use crate::rig::backends;

/// As `Given` in `common.fx`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Given {
    at: [f32; 2],
    color: [f32; 4],
}

fn given(x: f32, y: f32, color: Color) -> Given {
    Given { at: [x, y], color: Vec4::from(color).into() }
}

const EMPTY: &str = ".... .... .... ....";

fn desc(backend: Backend) -> DeviceDesc {
    DeviceDesc { backend: Some(backend), conventions: Conventions::Direct3D10, ..DeviceDesc::headless(4, 4) }
}

/// Runs a test on each backend, on a device of 4x4 pixels that has been readied.
fn on_each_backend(test: impl Fn(&mut Device)) {
    for backend in backends() {
        println!("on {backend}");
        let mut device = Device::new(&desc(backend)).unwrap();
        if device.tier() == Tier::Uniform {
            // OpenGL 3.3 has no geometry stage, so another backend must run the test.
            assert!(backend == Backend::Gl && backends().len() > 1, "these tests need the storage tier");
            continue;
        }
        ready(&mut device);
        test(&mut device);
        device.wait_idle().unwrap();
    }
}

/// Leaves a black target without a depth buffer, on which draws make points of [`Given`].
fn ready(device: &mut Device) {
    device.set_depth_stencil_surface(None).unwrap();
    device.set_primitive_topology(Primitive::PointList);
    let (at, color) = (element(0, 0, DeclType::Float2, "PLACE"), element(0, 8, DeclType::Float4, "COLOR"));
    set_layout(device, [at, color]);
    wipe(device);
}

fn wipe(device: &mut Device) {
    device.clear(Clear::all(Color::BLACK)).unwrap();
}

fn element(stream: u32, offset: u32, decl_type: DeclType, semantic: &str) -> VertexElement {
    VertexElement::named(stream, offset, decl_type, semantic)
}

fn set_layout<const N: usize>(device: &mut Device, elements: [VertexElement; N]) {
    device.set_vertex_declaration(&VertexDeclaration::new(elements).unwrap());
}

fn bind<V: Pod>(device: &mut Device, stream: u32, vertices: &[V]) {
    let buffer = device.create_vertex_buffer(vertices, Pool::Managed).unwrap();
    device.set_stream_source(stream, &buffer);
}

fn bind_indices<I: Index>(device: &mut Device, indices: &[I]) {
    let buffer = device.create_index_buffer(indices, Pool::Managed).unwrap();
    device.set_indices(&buffer);
}

fn draw(device: &mut Device, vertices: &[Given]) {
    bind(device, 0, vertices);
    device.draw(vertices.len() as u32, 0).unwrap();
}

fn load(device: &Device, source: &str) -> Effect {
    Effect::from_source(device, &format!("{}{source}", include_str!("common.fx")))
        .unwrap_or_else(|error| panic!("{error}"))
}

/// Loads an effect, and applies its first pass.
fn apply(device: &mut Device, source: &str) -> Effect {
    let mut effect = load(device, source);
    effect.apply(device, 0).unwrap();
    effect
}

/// Runs a test on each backend with each of these as `MOST`, the geometry shader's `maxvertexcount`. In a small draw,
/// four vertices of a triangle strip are drawn as a strip, up to 12 as a list, and 64 through the scratch buffer.
fn on_each_route(most: &[u32], source: &str, test: impl Fn(&mut Device, &mut Effect)) {
    on_each_backend(|device| {
        for most in most {
            println!("with at most {most} vertices");
            ready(device);
            let mut effect = apply(device, &format!("#define MOST {most}\n{source}"));
            test(device, &mut effect);
        }
    });
}

/// Sets a target for the bits of four floats. Not every OpenGL driver draws to 32-bit floats.
fn target_for_bits(device: &mut Device) -> Surface {
    let target = device.create_render_target([4, 4], Format::R32G32B32A32Uint, 1).unwrap();
    device.set_render_target(0, &target).unwrap();
    target
}

fn first_pixel(device: &mut Device, target: &Surface) -> Vec4 {
    bytemuck::pod_read_unaligned(&device.read_surface(target).unwrap()[..16])
}

/// What a buffer holds where nothing has been streamed out.
const UNWRITTEN: u32 = 99;

/// Sets a new buffer of so many words as a target of stream output.
fn stream_to(device: &mut Device, slot: u32, words: usize) -> VertexBuffer {
    let buffer = device.create_vertex_buffer(&vec![UNWRITTEN; words], Pool::Default).unwrap();
    device.set_stream_output_target(slot, &buffer, StreamOffset::At(0)).unwrap();
    buffer
}

fn words(device: &mut Device, buffer: &VertexBuffer) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(&device.lock_vertex_buffer(buffer, 0..buffer.size(), LockMode::Read).unwrap())
}
