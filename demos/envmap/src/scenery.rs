//! The generated sky and model.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec3};
use relume::{Color, CubeFace, DeclType, DeclUsage, Device, Format, Mips, Texture, TextureDesc, TextureKind, bytemuck};
use relume_app::Result;
use relume_demo_common::noise::{self, smoothstep};
use relume_kit::{MeshData, cube_face_view, shapes};

const SKY_SIDE: u32 = 512;
const SUN: Vec3 = vec3(0.48, 0.16, 0.86);

/// An evening over a lake, with mountains all round.
pub fn sky(device: &Device) -> relume::Result<Texture> {
    let mut texels = Vec::new();
    for &face in CubeFace::ALL {
        let to_world = cube_face_view(face, Vec3::ZERO).transpose();
        texels.extend((0..SKY_SIDE * SKY_SIDE).map(|index| {
            let at = (vec2((index % SKY_SIDE) as f32, (index / SKY_SIDE) as f32) + 0.5) / SKY_SIDE as f32 * 2.0 - 1.0;
            Color::from(seen_along(to_world.transform_vector3(vec3(at.x, -at.y, 1.0)).normalize()).extend(1.0))
        }));
    }
    let desc = TextureDesc {
        label: "sky",
        size: [SKY_SIDE; 2],
        kind: TextureKind::Cube,
        format: Format::X8R8G8B8,
        mips: Mips::Generated,
        ..Default::default()
    };
    device.create_texture_with_data(&desc, bytemuck::cast_slice(&texels))
}

fn seen_along(direction: Vec3) -> Vec3 {
    if direction.y >= 0.0 {
        return above_water(direction);
    }
    let ripple = noise::noise(direction.xz() / (0.1 - direction.y) * 0.1, 32, 3);
    let mirrored = above_water(direction.with_y(-direction.y * (1.0 + 0.08 * ripple)));
    mirrored.lerp(vec3(0.04, 0.13, 0.2), 0.2 + 0.7 * smoothstep(0.0, 0.7, -direction.y))
}

fn above_water(direction: Vec3) -> Vec3 {
    let glow = direction.dot(SUN).max(0.0);
    let horizon = vec3(0.85, 0.68, 0.66).lerp(vec3(1.0, 0.7, 0.38), glow * glow);
    let clear = horizon.lerp(vec3(0.16, 0.36, 0.75), direction.y.sqrt()) + vec3(1.0, 0.8, 0.5) * glow.powi(400);
    let cloud = 0.5 + noise::fractal(direction.xz() / (direction.y + 0.15) * 0.1, 8, 4, 1);
    let sky = clear.lerp(vec3(1.0, 0.92, 0.86), 0.85 * smoothstep(0.5, 0.75, cloud));
    if direction.y > 0.2 {
        return sky;
    }
    let ridge = 0.17 * noise::ridges(0.5 + 0.3 * direction.xz().normalize(), 4, 6, 2).powi(2);
    let mountain = horizon.lerp(vec3(0.13, 0.15, 0.27), 0.6 + 3.0 * direction.y);
    mountain.lerp(sky, smoothstep(ridge - 0.005, ridge + 0.005, direction.y))
}

/// A teapot whose texture runs from its foot to its lid.
pub fn teapot() -> Result<MeshData> {
    let mut teapot = shapes::teapot()?;
    let heights: Vec<Vec4> = teapot.positions().map(|position| Vec4::Y * (0.5 - position.y / 2.0)).collect();
    teapot.add_element(DeclType::Float2, DeclUsage::TexCoord, 0)?;
    teapot.write(DeclUsage::TexCoord, 0, &heights)?;
    Ok(teapot)
}

/// Silver, with bands of gold.
pub fn glaze(device: &Device) -> relume::Result<Texture> {
    noise::paint(device, "glaze", 256, |uv: Vec2| {
        let from_band = (uv.y - 0.3).abs().min((uv.y - 0.62).abs());
        vec3(1.0, 0.72, 0.25).lerp(Vec3::splat(0.95), smoothstep(0.022, 0.028, from_band)).extend(1.0)
    })
}
