//! The workload whose cost is its pixels.

use glam::Vec4;
use relume::{Device, Primitive, RenderState, Result};

use super::{Frame, Shading, create_meshes, create_textures};
use crate::Workload;
use crate::workload::assets::CUBE_TRIANGLES;
use crate::workload::draws;

pub fn fill(device: &mut Device, count: u32) -> Result<Frame> {
    let workload = Workload::Fill;
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    let Shading { mut effect, matrix, .. } = Shading::new(device, workload, 0)?;
    let [light, color, ambient, tint] =
        ["light", "color", "ambient", "tint"].map(|name| effect.parameter::<Vec4>(name));
    let (light, color, ambient, tint) = (light?, color?, ambient?, tint?);
    let maps = (0..workload.textures_per_draw()).map(|n| effect.texture_parameter(&format!("map{n}")));
    let maps = maps.collect::<Result<Vec<_>>>()?;
    device.set_render_state(RenderState::AlphaBlendEnable(true));
    Ok(Box::new(move |device| {
        let view_projection = draws::view_projection();
        device.set_stream_source(0, &meshes[0].vertices);
        device.set_indices(&meshes[0].indices);
        effect.begin(device)?;
        effect.begin_pass(device, 0)?;
        for i in 0..count {
            let layer = draws::layer(i, view_projection);
            effect.set(matrix, layer.matrix);
            effect.set(light, layer.light);
            effect.set(color, layer.color);
            effect.set(ambient, layer.ambient);
            effect.set(tint, layer.tint);
            for (&map, texture) in maps.iter().zip(&textures[draws::layer_texture(i)..]) {
                effect.set_texture(map, texture);
            }
            effect.commit_changes(device);
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        effect.end_pass(device)?;
        effect.end(device)
    }))
}
