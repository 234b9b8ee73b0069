//! The workloads that draw a lattice of cubes.

use glam::Vec4Swizzles;
use relume::{Cull, Device, Fvf, Light, Material, Primitive, RenderState, Result, Transform};

use super::{Frame, Shading, create_meshes, create_textures};
use crate::Workload;
use crate::workload::assets::{self, CUBE_TRIANGLES, STAGE};
use crate::workload::draws;

/// `same` and `fat`, which differ only in their effect.
pub fn same(device: &mut Device, workload: Workload, count: u32) -> Result<Frame> {
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    let Shading { mut effect, matrix, map } = Shading::new(device, workload, 0)?;
    if workload == Workload::Fat {
        effect.set_floats("table", bytemuck::cast_slice(&assets::table()))?;
    }
    Ok(Box::new(move |device| {
        let view_projection = draws::view_projection();
        device.set_stream_source(0, &meshes[0].vertices);
        device.set_indices(&meshes[0].indices);
        effect.set_texture(map, &textures[0]);
        effect.begin(device)?;
        effect.begin_pass(device, 0)?;
        for i in 0..count {
            effect.set(matrix, view_projection * draws::world(i));
            effect.commit_changes(device);
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        effect.end_pass(device)?;
        effect.end(device)
    }))
}

pub fn meshes(device: &mut Device, count: u32) -> Result<Frame> {
    let workload = Workload::Meshes;
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    let Shading { mut effect, matrix, map } = Shading::new(device, workload, 0)?;
    Ok(Box::new(move |device| {
        let view_projection = draws::view_projection();
        effect.set_texture(map, &textures[0]);
        effect.begin(device)?;
        effect.begin_pass(device, 0)?;
        for i in 0..count {
            let mesh = &meshes[draws::mesh(i)];
            device.set_stream_source(0, &mesh.vertices);
            device.set_indices(&mesh.indices);
            effect.set(matrix, view_projection * draws::world(i));
            effect.commit_changes(device);
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        effect.end_pass(device)?;
        effect.end(device)
    }))
}

pub fn materials(device: &mut Device, count: u32) -> Result<Frame> {
    textured(device, count, |_, _| {})
}

pub fn states(device: &mut Device, count: u32) -> Result<Frame> {
    textured(device, count, |device, i| {
        if i.is_multiple_of(draws::STATE_RUN) {
            let state = draws::STATES[draws::state(i)];
            let cull = if state.culls { Cull::CounterClockwise } else { Cull::None };
            device.set_render_state(RenderState::AlphaBlendEnable(state.blends));
            device.set_render_state(RenderState::CullMode(cull));
        }
    })
}

fn textured(device: &mut Device, count: u32, set_states: impl Fn(&mut Device, u32) + 'static) -> Result<Frame> {
    let workload = Workload::Materials;
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    let Shading { mut effect, matrix, map } = Shading::new(device, workload, 0)?;
    Ok(Box::new(move |device| {
        let view_projection = draws::view_projection();
        effect.begin(device)?;
        effect.begin_pass(device, 0)?;
        for i in 0..count {
            set_states(device, i);
            let mesh = &meshes[draws::mesh(i)];
            device.set_stream_source(0, &mesh.vertices);
            device.set_indices(&mesh.indices);
            effect.set(matrix, view_projection * draws::world(i));
            effect.set_texture(map, &textures[draws::texture(i)]);
            effect.commit_changes(device);
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        effect.end_pass(device)?;
        effect.end(device)
    }))
}

pub fn thrash(device: &mut Device, count: u32) -> Result<Frame> {
    let workload = Workload::Thrash;
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    let mut effects = Shading::all(device, workload)?;
    Ok(Box::new(move |device| {
        let view_projection = draws::view_projection();
        for i in 0..count {
            let mesh = &meshes[draws::mesh(i)];
            device.set_stream_source(0, &mesh.vertices);
            device.set_indices(&mesh.indices);
            let Shading { effect, matrix, map } = &mut effects[draws::effect(i)];
            effect.set(*matrix, view_projection * draws::world(i));
            effect.set_texture(*map, &textures[draws::texture(i)]);
            effect.begin_unsaved(device)?;
            effect.begin_pass(device, 0)?;
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
            effect.end_pass(device)?;
            effect.end(device)?;
        }
        Ok(())
    }))
}

pub fn fixed(device: &mut Device, count: u32) -> Result<Frame> {
    let workload = Workload::Fixed;
    let (meshes, textures) = (create_meshes(device, workload)?, create_textures(device, workload)?);
    device.set_fvf(Fvf::XYZ | Fvf::NORMAL | Fvf::TEX1);
    device.set_render_state(RenderState::Lighting(true));
    device.set_render_state(RenderState::NormalizeNormals(true));
    device.set_material(&Material { diffuse: STAGE.material, ambient: STAGE.material, ..Default::default() });
    let direction = -STAGE.to_light.xyz();
    device.set_light(0, &Light { direction, diffuse: STAGE.diffuse, ambient: STAGE.ambient, ..Default::default() });
    device.light_enable(0, true);
    Ok(Box::new(move |device| {
        device.set_transform(Transform::View, STAGE.view);
        device.set_transform(Transform::Projection, STAGE.projection);
        for i in 0..count {
            let mesh = &meshes[draws::mesh(i)];
            device.set_stream_source(0, &mesh.vertices);
            device.set_indices(&mesh.indices);
            device.set_texture(0, &textures[draws::texture(i)]);
            device.set_transform(Transform::World, draws::world(i));
            device.draw_indexed_primitive(Primitive::TriangleList, 0, 0, CUBE_TRIANGLES)?;
        }
        Ok(())
    }))
}
