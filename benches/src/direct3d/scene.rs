//! A game's frame: several render targets, and in each the objects sorted by effect.

use relume::{Clear, Color, Device, Format, Primitive, Result, Texture, TextureDesc, TextureUsage, Viewport};

use super::{Frame, Mesh, Shading, create_meshes, create_textures};
use crate::Workload;
use crate::workload::assets::CUBE_TRIANGLES;
use crate::workload::draws;
use crate::workload::scene::{self, Object, TARGET_SIZE, TARGETS};

struct Assets {
    effects: Vec<Shading>,
    meshes: Vec<Mesh>,
    textures: Vec<Texture>,
}

pub fn scene(device: &mut Device, count: u32) -> Result<Frame> {
    let mut assets = Assets {
        effects: Shading::all(device, Workload::Scene)?,
        meshes: create_meshes(device, Workload::Scene)?,
        textures: create_textures(device, Workload::Scene)?,
    };
    let depth = device.create_depth_stencil_surface(TARGET_SIZE, Format::D24S8, 1)?;
    let usage = TextureUsage::RenderTarget;
    let desc = TextureDesc { size: TARGET_SIZE, format: Format::A8B8G8R8, usage, ..Default::default() };
    let mut targets = Vec::new();
    for _ in 0..TARGETS {
        let texture = device.create_texture(&desc)?;
        targets.push((texture.surface(0)?, Some(depth.clone())));
        assets.textures.push(texture);
    }
    targets.push((device.back_buffer(), device.get_depth_stencil_surface()));

    let (passes, objects) = (scene::passes(count), scene::objects(count));
    Ok(Box::new(move |device| {
        for ((color, depth), pass) in targets.iter().zip(&passes) {
            device.set_render_target(0, color)?;
            device.set_viewport(Viewport::of_size(color.size()));
            device.set_depth_stencil_surface(depth.as_ref())?;
            device.clear(Clear::all(Color::BLACK))?;
            for group in objects[pass.start as usize..pass.end as usize].chunk_by(|a, b| a.effect == b.effect) {
                assets.draw(device, group)?;
            }
        }
        Ok(())
    }))
}

impl Assets {
    /// Draws objects that share an effect.
    fn draw(&mut self, device: &mut Device, objects: &[Object]) -> Result<()> {
        let view_projection = draws::view_projection();
        let Shading { effect, matrix, map } = &mut self.effects[objects[0].effect];
        effect.begin(device)?;
        effect.begin_pass(device, 0)?;
        for object in objects {
            let mesh = &self.meshes[object.mesh];
            device.set_stream_source(0, &mesh.vertices);
            device.set_indices(&mesh.indices);
            effect.set(*matrix, view_projection * object.world());
            effect.set_texture(*map, &self.textures[object.texture]);
            effect.commit_changes(device);
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        effect.end_pass(device)?;
        effect.end(device)
    }
}
