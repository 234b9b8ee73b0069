//! Small devices, a quad to draw on them, and ways to read the result.

use relume::bytemuck::{self, Pod, Zeroable};
use relume::*;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: [f32; 4],
    pub color: Color,
    pub uv: [f32; 2],
}

pub const CORNER: Fvf = Fvf::XYZRHW.union(Fvf::DIFFUSE).union(Fvf::TEX1);

/// The backends that have an adapter here, of those that `WGPU_BACKEND` allows. There must be one.
pub fn backends() -> Vec<Backend> {
    let allowed = std::env::var("WGPU_BACKEND").ok();
    let mut adapters = adapters();
    adapters.retain(|caps| {
        allowed.as_ref().is_none_or(|names| names.split(',').any(|name| name.parse().ok() == Some(caps.backend)))
    });
    assert!(!adapters.is_empty(), "the render tests need an adapter");
    Backend::ALL.iter().copied().filter(|&backend| adapters.iter().any(|caps| caps.backend == backend)).collect()
}

/// Runs a test on a black device of 4x4 pixels, on each backend.
pub fn on_each_backend(test: impl Fn(&mut Device)) {
    for backend in backends() {
        println!("on {backend}");
        let mut device = Device::new(&DeviceDesc { backend: Some(backend), ..DeviceDesc::headless(4, 4) }).unwrap();
        device.clear(Clear::all(Color::BLACK)).unwrap();
        test(&mut device);
    }
}

/// A strip over the pixels of `rect`, with the whole of a texture.
pub fn quad(rect: Rect, z: f32, color: Color) -> [Corner; 4] {
    [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[u, v]| {
        let (x, y) = ([rect.left, rect.right][u], [rect.top, rect.bottom][v]);
        Corner { position: [x as f32 - 0.5, y as f32 - 0.5, z, 1.0], color, uv: [u as f32, v as f32] }
    })
}

pub const WHOLE: Rect = Rect::of_size([4, 4]);

pub fn draw_quad(device: &mut Device, corners: &[Corner; 4]) {
    device.set_fvf(CORNER);
    device.draw_primitive_up(Primitive::TriangleStrip, 2, corners).unwrap();
}

pub fn draw_buffer(device: &mut Device, buffer: &VertexBuffer, start_vertex: u32) {
    device.set_fvf(CORNER);
    device.set_stream_source(0, buffer);
    device.draw_primitive(Primitive::TriangleStrip, start_vertex, 2).unwrap();
}

pub fn draw_texture(device: &mut Device, texture: &Texture, rect: Rect) {
    device.set_texture(0, texture);
    draw_quad(device, &quad(rect, 0.0, Color::WHITE));
    device.set_texture(0, None);
}

pub fn texture_desc(size: [u32; 2], pool: Pool) -> TextureDesc<'static> {
    TextureDesc { size, pool, format: Format::A8R8G8B8, ..Default::default() }
}

pub fn filled(device: &Factory, size: [u32; 2], pool: Pool, color: Color) -> Texture {
    let texels = vec![color; (size[0] * size[1]) as usize];
    device.create_texture_with_data(&texture_desc(size, pool), bytemuck::cast_slice(&texels)).unwrap()
}

/// A surface's rows joined by spaces, with a letter for each pure colour, `.` for black and `+` for any other.
pub fn sketch(device: &mut Device, surface: &Surface) -> String {
    let letter = |pixel: &[u8]| match pixel[..3] {
        [0, 0, 0] => '.',
        [255, 0, 0] => 'R',
        [0, 255, 0] => 'G',
        [0, 0, 255] => 'B',
        [255, 255, 255] => 'W',
        _ => '+',
    };
    let pixels = device.read_pixels(surface).unwrap();
    let rows = pixels.rgba.chunks(4 * pixels.width as usize).map(|row| row.chunks(4).map(letter).collect());
    rows.collect::<Vec<String>>().join(" ")
}

pub fn screen(device: &mut Device) -> String {
    sketch(device, &device.back_buffer())
}

pub fn reset(device: &mut Device) -> Result<()> {
    device.reset(&device.desc().clone())
}

/// A number from the environment, with which a property test can be made longer.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}
