//! Features of the translator and of the kit: files, meshes, fonts and sprites.

use glam::Vec3;
use relume::{Color, Device, Effect, Format, Rect, TextureDesc};
use relume_assets::{Filter, Image};
use relume_bench::inputs;
use relume_fx::hlsl;
use relume_kit::math::Ray;
use relume_kit::mesh::Smoothing;
use relume_kit::{Font, FontDesc, MeshData, Sprite, SpriteDesc, SpriteFlags, TextFormat, shapes};

use super::{Feature, Work, whole};
use crate::Result;

type Prepare = fn(&mut Device, u32) -> Result<Work>;

const fn by_technique(name: &'static str, prepare: Prepare) -> Feature {
    Feature { name, unit: "technique", sizes: [4, 200], prepare }
}

const fn by_vertex(name: &'static str, prepare: Prepare) -> Feature {
    Feature { name, unit: "vertex", sizes: [32 * 32, 320 * 320], prepare }
}

const fn by_texel(name: &'static str, prepare: Prepare) -> Feature {
    Feature { name, unit: "texel", sizes: [64 * 64, 1024 * 1024], prepare }
}

pub const FEATURES: &[Feature] = &[
    by_technique("port", |_, techniques| {
        let text = inputs::hlsl_effect(techniques);
        whole(move |_| hlsl::translate(hlsl::Input::Text { name: "lit.fx", text: &text }, &Default::default()))
    }),
    by_technique("load an effect", |_, techniques| {
        let text = inputs::hlsl_effect(techniques);
        whole(move |device| Effect::from_source(device, &text))
    }),
    by_vertex("read a .x file", |_, vertices| {
        let text = inputs::x_grid(vertices.isqrt());
        whole(move |_| relume_assets::x::Scene::from_bytes(text.as_bytes()))
    }),
    by_vertex("picking", |_, vertices| {
        with_grid(vertices, |mesh| Ok(mesh.intersect(Ray { origin: Vec3::Y, direction: Vec3::NEG_Y })))
    }),
    by_vertex("normals", |_, vertices| {
        with_grid(vertices, |mesh| Ok(mesh.clone().compute_normals(Smoothing::default())?))
    }),
    by_vertex("adjacency", |_, vertices| with_grid(vertices, |mesh| Ok(mesh.adjacency(1e-4)))),
    by_vertex("weld", |_, vertices| with_grid(vertices, |mesh| Ok(mesh.clone().weld(&Default::default())))),
    by_vertex("optimize", |_, vertices| with_grid(vertices, |mesh| Ok(mesh.clone().optimize()))),
    by_texel("image mips", |_, texels| {
        let image = image(texels)?;
        whole(move |_| image.clone().with_mips(None, Filter::default()))
    }),
    by_texel("compress to DXT1", |_, texels| {
        let image = image(texels)?;
        whole(move |_| image.clone().converted(Format::Dxt1))
    }),
    Feature { name: "sprites", unit: "sprite", sizes: [100, 10_000], prepare: sprites },
    Feature {
        name: "one text",
        unit: "glyph",
        sizes: [100, 10_000],
        prepare: |device, count| text(device, count, count),
    },
    Feature {
        name: "many labels",
        unit: "glyph",
        sizes: [100, 10_000],
        prepare: |device, count| text(device, count, 10),
    },
];

fn with_grid<T: 'static>(vertices: u32, work: fn(&MeshData) -> Result<T>) -> Result<Work> {
    let mesh = shapes::grid(vertices.isqrt(), vertices.isqrt(), 1.0)?;
    whole(move |_| work(&mesh))
}

fn image(texels: u32) -> Result<Image> {
    let side = texels.isqrt();
    Ok(Image::flat(Format::A8R8G8B8, side, side, inputs::texels(side))?)
}

fn sprites(device: &mut Device, count: u32) -> Result<Work> {
    let texture = device.create_texture(&TextureDesc { size: [2; 2], ..Default::default() })?;
    let mut sprite = Sprite::new();
    whole(move |device| {
        sprite.begin(device, SpriteFlags::ALPHA_BLEND)?;
        (0..count).try_for_each(|i| sprite.draw(&texture, &SpriteDesc::at((i % 64) as f32, (i / 64 % 64) as f32)))?;
        sprite.end(device)
    })
}

/// Draws `glyphs` characters in texts of `length`.
fn text(device: &mut Device, glyphs: u32, length: u32) -> Result<Work> {
    let mut font = Font::new(device, &FontDesc::default())?;
    let words: String = (0..glyphs / 10).map(|n| format!("word{n:05} ")).collect();
    let format = TextFormat::WORD_BREAK | TextFormat::NO_CLIP;
    whole(move |device| {
        (0..words.len()).step_by(length as usize).try_for_each(|start| {
            let text = &words[start..start + length as usize];
            font.draw_text(device, text, Rect::new(0, 0, 800, 600), format, Color::WHITE).map(drop)
        })
    })
}
