//! The timed work of a baseline: a range of draws, uploaded and encoded as one submission.

use std::ops::Range;

use bytemuck::{Pod, bytes_of};
use glam::Mat4;
use wgpu::BufferUsages;

use super::assets::{Assets, Target};
use super::pipelines::Pipelines;
use super::{Draw, Method, Script};
use crate::workload::assets::CUBE_TRIANGLES;
use crate::workload::draws::view_projection;
use crate::{Error, Result};

/// The draws' records: where the CPU writes them, and where the shaders read them.
struct Records {
    staging: wgpu::Buffer,
    buffer: wgpu::Buffer,
}

pub struct Chunk {
    draws: Range<u32>,
    records: Option<Records>,
    lasting: wgpu::BindGroup,
    /// Group 1 for each texture that the chunk uses.
    changing: Vec<Option<wgpu::BindGroup>>,
}

impl Chunk {
    pub fn new(assets: &Assets, pipelines: &Pipelines, draws: Range<u32>, draw: &dyn Fn(u32) -> Draw) -> Self {
        let usage = match pipelines.method {
            Method::Offsets => Some(BufferUsages::UNIFORM),
            Method::Storage => Some(BufferUsages::STORAGE),
            Method::Vertices => Some(BufferUsages::VERTEX),
            Method::Immediates => None,
        };
        let size = (draws.len() * pipelines.stride) as u64;
        let records = usage.map(|usage| Records {
            staging: assets.gpu.buffer(size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC),
            buffer: assets.gpu.buffer(size, usage | BufferUsages::COPY_DST),
        });
        let group = |index, texture| pipelines.bind_group(assets, index, records.as_ref().map(|r| &r.buffer), texture);
        let mut changing = vec![None; assets.textures.len()];
        for Draw { texture, .. } in draws.clone().map(draw) {
            changing[texture] = changing[texture].take().or_else(|| match pipelines.method {
                Method::Offsets => Some(group(1, texture)),
                _ => pipelines.texture_groups.get(texture).cloned(),
            });
        }
        Self { draws, lasting: group(0, 0), changing, records }
    }

    /// The chunk's last submission must be complete, which also maps its staging buffer again.
    pub fn encode<T: Pod>(
        &self,
        assets: &Assets,
        pipelines: &Pipelines,
        script: &Script<impl Fn(u32) -> Draw, impl Fn(u32, Mat4) -> T>,
        timestamps: Option<&wgpu::QuerySet>,
    ) -> Result<wgpu::CommandBuffer> {
        let mut encoder = assets.gpu.device.create_command_encoder(&Default::default());
        if let Some(Records { staging, buffer }) = &self.records {
            self.write_records(staging, pipelines.stride, &script.record)?;
            staging.unmap();
            encoder.copy_buffer_to_buffer(staging, 0, buffer, 0, buffer.size());
            encoder.map_buffer_on_submit(staging, wgpu::MapMode::Write, .., drop);
        }
        for target in &assets.targets {
            let draws = self.draws.start.max(target.draws.start)..self.draws.end.min(target.draws.end);
            // A target without draws is still cleared.
            if draws.is_empty() && !self.draws.contains(&target.draws.start) {
                continue;
            }
            let timestamp_writes = timestamps.and_then(|set| frame_edges(set, &draws, assets.draws));
            let mut pass = begin_pass(&mut encoder, target, draws.start == target.draws.start, timestamp_writes);
            pass.set_bind_group(0, &self.lasting, &[]);
            match &self.records {
                Some(records) if pipelines.method == Method::Vertices => {
                    pass.set_pipeline(&pipelines.all[0]);
                    pass.set_vertex_buffer(0, records.buffer.slice(..));
                    (0..draws.len() as u32).for_each(|quad| pass.draw(4 * quad..4 * quad + 4, 0..1));
                }
                _ => self.draw_cubes(&mut pass, assets, pipelines, script, draws),
            }
        }
        Ok(encoder.finish())
    }

    fn write_records<T: Pod>(
        &self,
        staging: &wgpu::Buffer,
        stride: usize,
        record: impl Fn(u32, Mat4) -> T,
    ) -> Result<()> {
        let mut view = staging.get_mapped_range_mut(..).map_err(Error::baseline)?;
        let (mut bytes, view_projection) = (view.slice(..), view_projection());
        for (nth, i) in self.draws.clone().enumerate() {
            let start = nth * stride;
            bytes.slice(start..start + size_of::<T>()).copy_from_slice(bytes_of(&record(i, view_projection)));
        }
        Ok(())
    }

    fn draw_cubes<T: Pod>(
        &self,
        pass: &mut wgpu::RenderPass,
        assets: &Assets,
        pipelines: &Pipelines,
        script: &Script<impl Fn(u32) -> Draw, impl Fn(u32, Mat4) -> T>,
        draws: Range<u32>,
    ) {
        let (method, view_projection) = (pipelines.method, view_projection());
        let mut bound = Draw { pipeline: usize::MAX, mesh: usize::MAX, texture: usize::MAX };
        for i in draws {
            let (draw, nth) = ((script.draw)(i), i - self.draws.start);
            if draw.pipeline != bound.pipeline {
                pass.set_pipeline(&pipelines.all[draw.pipeline]);
            }
            if draw.mesh != bound.mesh {
                let mesh = &assets.meshes[draw.mesh];
                pass.set_vertex_buffer(0, mesh.vertices.slice(..));
                pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint16);
            }
            match &self.changing[draw.texture] {
                Some(group) if method == Method::Offsets => {
                    pass.set_bind_group(1, group, &[nth * pipelines.stride as u32]);
                }
                Some(group) if draw.texture != bound.texture => pass.set_bind_group(1, group, &[]),
                _ => {}
            }
            if method == Method::Immediates {
                pass.set_immediates(0, bytes_of(&(script.record)(i, view_projection)));
            }
            let instance = if method == Method::Storage { nth } else { 0 };
            pass.draw_indexed(0..3 * CUBE_TRIANGLES, 0, instance..instance + 1);
            bound = draw;
        }
    }
}

/// Timestamps before the frame's first draw and after its last, if the pass has either.
fn frame_edges<'a>(
    query_set: &'a wgpu::QuerySet,
    draws: &Range<u32>,
    total: u32,
) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
    let (first, last) = (draws.contains(&0), draws.contains(&(total - 1)));
    (first || last).then_some(wgpu::RenderPassTimestampWrites {
        query_set,
        beginning_of_pass_write_index: first.then_some(0),
        end_of_pass_write_index: last.then_some(1),
    })
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &Target,
    clears: bool,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    fn operations<V>(clears: bool, value: V) -> wgpu::Operations<V> {
        let load = if clears { wgpu::LoadOp::Clear(value) } else { wgpu::LoadOp::Load };
        wgpu::Operations { load, store: wgpu::StoreOp::Store }
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.color,
            depth_slice: None,
            resolve_target: None,
            ops: operations(clears, wgpu::Color::BLACK),
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &target.depth,
            depth_ops: Some(operations(clears, 1.0)),
            stencil_ops: Some(operations(clears, 0)),
        }),
        timestamp_writes,
        ..Default::default()
    })
}
