//! Test patterns for the textures that an effect reads and does not name.

use std::f32::consts::TAU;

use relume::fx::shader::{Dimension, Sampling, TextureKind as Texels};
use relume::glam::{UVec3, Vec3, vec3};
use relume::{Color, Factory, Format, Mips, Texture, TextureDesc, TextureKind, bytemuck};

pub struct Patterns {
    pub flat: Texture,
    normals: Texture,
    array: Texture,
    cube: Texture,
    volume: Texture,
}

impl Patterns {
    pub fn new(factory: &Factory) -> relume::Result<Self> {
        Ok(Self {
            flat: paint(factory, TextureKind::D2, 256, checks)?,
            normals: paint(factory, TextureKind::D2, 128, dimples)?,
            array: paint(factory, TextureKind::Array(4), 64, checks)?,
            cube: paint(factory, TextureKind::Cube, 64, checks)?,
            volume: paint(factory, TextureKind::Volume(16), 16, checks)?,
        })
    }

    /// The pattern that suits a sampling. There is none for depths, integers, samples and arrays of cubes.
    pub fn suiting(&self, sampling: &Sampling) -> Option<&Texture> {
        let name = sampling.texture.name.to_ascii_lowercase();
        match sampling.dimension {
            _ if sampling.kind != Texels::Float || sampling.multisampled => None,
            Dimension::D2 if name.contains("normal") || name.contains("bump") => Some(&self.normals),
            Dimension::D1 | Dimension::D2 => Some(&self.flat),
            Dimension::D2Array => Some(&self.array),
            Dimension::Cube => Some(&self.cube),
            Dimension::D3 => Some(&self.volume),
            Dimension::CubeArray => None,
        }
    }
}

/// Eight checks a side, redder along u, greener along v, and less blue from layer to layer.
fn checks(at: Vec3) -> Vec3 {
    let dark = (at * 8.0).as_uvec3().element_sum() % 2 == 1;
    (0.35 + 0.65 * at.with_z(0.9 - at.z)) * if dark { 0.55 } else { 1.0 }
}

/// A normal map.
fn dimples(at: Vec3) -> Vec3 {
    let wave = at * 8.0 * TAU;
    0.5 + 0.5 * vec3(0.35 * wave.x.sin(), 0.35 * wave.y.sin(), 1.0).normalize()
}

fn paint(factory: &Factory, kind: TextureKind, side: u32, color: fn(Vec3) -> Vec3) -> relume::Result<Texture> {
    let size = UVec3::new(side, side, kind.layers() * kind.depth());
    let place =
        |index: u32| UVec3::new(index % side, index / side % side, index / (side * side)).as_vec3() / size.as_vec3();
    let texels: Vec<Color> = (0..size.element_product()).map(|index| color(place(index)).extend(1.0).into()).collect();
    let mips = if kind == TextureKind::D2 { Mips::Generated } else { Mips::One };
    let desc = TextureDesc {
        label: "test pattern",
        size: [side; 2],
        kind,
        format: Format::A8R8G8B8,
        mips,
        ..Default::default()
    };
    factory.create_texture_with_data(&desc, bytemuck::cast_slice(&texels))
}
