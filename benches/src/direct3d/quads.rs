//! The workloads that draw quads as old interface code does, through the fixed-function pipeline.

use relume::{BufferDesc, Device, Fvf, Primitive, RenderState, Result, TextureOp, TextureStageState, WriteMode};

use super::{Frame, create_textures};
use crate::Workload;
use crate::workload::draws::{self, QuadVertex};

const STRIDE: u32 = size_of::<QuadVertex>() as u32;
/// The quads that fit in the dynamic buffer before it is discarded.
const CAPACITY: u32 = 4096;

pub fn up(device: &mut Device, count: u32) -> Result<Frame> {
    let textures = create_textures(device, Workload::Up)?;
    set_states(device);
    Ok(Box::new(move |device| {
        device.set_texture(0, &textures[0]);
        for i in 0..count {
            device.draw_primitive_up(Primitive::TriangleStrip, 2, &draws::quad(i))?;
        }
        Ok(())
    }))
}

pub fn dynamic(device: &mut Device, count: u32) -> Result<Frame> {
    let textures = create_textures(device, Workload::Dynamic)?;
    let buffer = device.create_empty_vertex_buffer(&BufferDesc::dynamic(CAPACITY * 4 * STRIDE))?;
    set_states(device);
    Ok(Box::new(move |device| {
        device.set_texture(0, &textures[0]);
        device.set_stream_source_at(0, &buffer, 0, STRIDE);
        for i in 0..count {
            let first_vertex = i % CAPACITY * 4;
            let mode = if first_vertex == 0 { WriteMode::Discard } else { WriteMode::NoOverwrite };
            device.write_vertex_buffer(&buffer, first_vertex * STRIDE, &draws::quad(i), mode)?;
            device.draw_primitive(Primitive::TriangleStrip, first_vertex, 2)?;
        }
        Ok(())
    }))
}

fn set_states(device: &mut Device) {
    device.set_fvf(Fvf::XYZ | Fvf::DIFFUSE | Fvf::TEX1);
    device.set_render_state(RenderState::Lighting(false));
    device.set_render_state(RenderState::AlphaBlendEnable(true));
    device.set_texture_stage_state(0, TextureStageState::AlphaOp(TextureOp::Modulate));
}
