//! Features that move texels and vertices.

use relume::{Device, Filter, Format, Mips, Pool, Surface, TextureDesc, TextureUsage, texel};
use relume_bench::inputs;

use super::{Feature, Work, whole};
use crate::{Result, triangle};

const fn by_texel(name: &'static str, prepare: fn(&mut Device, u32) -> Result<Work>) -> Feature {
    Feature { name, unit: "texel", sizes: [256 * 256, 2048 * 2048], prepare }
}

pub const FEATURES: &[Feature] = &[
    by_texel("(floor: copying four bytes)", |_, texels| {
        let (from, mut to) = (inputs::texels(texels.isqrt()), Vec::new());
        whole(move |_| {
            std::hint::black_box(&mut to).clone_from(&from);
            Result::Ok(())
        })
    }),
    by_texel("create texture, A8R8G8B8", |_, texels| create(texels, Format::A8R8G8B8, Mips::One)),
    by_texel("create texture, X8R8G8B8", |_, texels| create(texels, Format::X8R8G8B8, Mips::One)),
    by_texel("create texture, R5G6B5", |_, texels| create(texels, Format::R5G6B5, Mips::One)),
    by_texel("create texture, L8", |_, texels| create(texels, Format::L8, Mips::One)),
    by_texel("create texture, DXT1", |_, texels| create(texels, Format::Dxt1, Mips::One)),
    by_texel("create texture, generated mips", |_, texels| create(texels, Format::A8R8G8B8, Mips::Generated)),
    by_texel("write a dynamic texture", |device, texels| {
        let (side, usage) = (texels.isqrt(), TextureUsage::Dynamic);
        let desc = TextureDesc { size: [side; 2], format: Format::A8R8G8B8, usage, ..Default::default() };
        let (texture, bytes) = (device.create_texture(&desc)?, inputs::texels(side));
        device.set_texture(0, &texture);
        whole(move |device| {
            device.write_surface(&texture.surface(0)?, None, &bytes)?;
            triangle::draw(device)
        })
    }),
    by_texel("read_surface", |device, texels| {
        let surface = target(device, texels)?;
        whole(move |device| device.read_surface(&surface))
    }),
    by_texel("read_pixels", |device, texels| {
        let surface = target(device, texels)?;
        whole(move |device| device.read_pixels(&surface))
    }),
    by_texel("stretch_rect", |device, texels| {
        let (from, to) = (target(device, texels)?, target(device, texels / 4)?);
        whole(move |device| device.stretch_rect(&from, None, &to, None, Filter::Linear))
    }),
    by_texel("convert A8R8G8B8 to R5G6B5", |_, texels| convert(texels, Format::A8R8G8B8, Format::R5G6B5)),
    by_texel("convert A8R8G8B8 to halves", |_, texels| convert(texels, Format::A8R8G8B8, Format::A16B16G16R16F)),
    by_texel("convert DXT5 to A8B8G8R8", |_, texels| convert(texels, Format::Dxt5, Format::A8B8G8R8)),
    Feature {
        name: "create vertex buffer",
        unit: "triangle",
        sizes: [1000, 300_000],
        prepare: |_, triangles| {
            let vertices = triangle::VERTICES.repeat(triangles as usize);
            whole(move |device| {
                device.set_stream_source(0, &device.create_vertex_buffer(&vertices, Pool::Managed)?);
                triangle::draw(device)
            })
        },
    },
];

fn bytes(side: u32, format: Format) -> Vec<u8> {
    inputs::texels(side)[..format.byte_size(side, side)].to_vec()
}

fn create(texels: u32, format: Format, mips: Mips) -> Result<Work> {
    let side = texels.isqrt();
    let bytes = bytes(side, format);
    whole(move |device| {
        let desc = TextureDesc { size: [side; 2], format, mips, ..Default::default() };
        device.set_texture(0, &device.create_texture_with_data(&desc, &bytes)?);
        triangle::draw(device)
    })
}

fn convert(texels: u32, from: Format, to: Format) -> Result<Work> {
    let side = texels.isqrt();
    let bytes = bytes(side, from);
    whole(move |_| texel::convert(from, &bytes, to, side, side))
}

fn target(device: &mut Device, texels: u32) -> Result<Surface> {
    let surface = device.create_render_target([texels.isqrt(); 2], Format::A8R8G8B8, 1)?;
    device.color_fill(&surface, None, relume::Color::RED)?;
    Ok(surface)
}
