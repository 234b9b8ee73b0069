//! Calls that set and get states.

use relume::*;

use super::Monkey;
use super::values::keep;
use crate::rig::CORNER;

impl Monkey {
    pub(super) fn set_state(&mut self) -> Result<()> {
        let (raw, index, sampler) = (self.raw(), self.number(3), self.sampler());
        let (render, filter) = (self.pick(RenderStateType::ALL), self.pick(SamplerStateType::ALL));
        let stage = self.pick(TextureStageStateType::ALL);
        let device = &mut self.device;
        match self.random.u32(..10) {
            0..4 => {
                device.set_render_state(RenderState::from_raw(render, raw).unwrap_or(device.get_render_state(render)))
            }
            4 | 5 => {
                let state = SamplerState::from_raw(filter, raw).unwrap_or(device.get_sampler_state(sampler, filter));
                device.set_sampler_state(sampler, state);
            }
            6 | 7 => {
                let state =
                    TextureStageState::from_raw(stage, raw).unwrap_or(device.get_texture_stage_state(index, stage));
                device.set_texture_stage_state(index, state);
            }
            _ => self.set_value(index),
        }
        Ok(())
    }

    fn set_value(&mut self, index: u32) {
        use Transform::*;
        let (vector, matrix, rect) = (self.vector(), self.matrix(), self.rect());
        let transform = self.pick(&[World, WorldMatrix(index as u8), View, Projection, Texture(index as u8)]);
        let light =
            Light { light_type: self.pick(LightType::ALL), range: vector.x, diffuse: vector, ..Light::default() };
        let [x, y, width, height] = [2, 2, 16, 16].map(|end| self.number(end));
        let device = &mut self.device;
        match self.random.u32(..11) {
            0 => device.set_transform(transform, matrix * device.get_transform(transform)),
            1 => device.set_material(&Material { diffuse: vector, power: vector.w, ..device.get_material() }),
            2 => device.set_light(index, &light),
            3 => device.light_enable(index, !device.get_light_enable(index)),
            4 => device.set_clip_plane(index, vector + device.get_clip_plane(index)),
            5 => device.set_viewport(Viewport { x, y, width, height, min_z: vector.x, max_z: vector.y }),
            6 => device.set_scissor_rect(rect),
            7 => device.set_vertex_shader_constant_f(index, &[vector; 5]),
            8 => device.set_pixel_shader_constant_f(index, &[vector, device.get_pixel_shader_constant_f(index)]),
            9 => device.set_vertex_shader_constant_i(index, &[vector.as_ivec4(); 2]),
            _ => device.set_pixel_shader_constant_b(index, &[true, false]),
        }
    }

    pub(super) fn bind(&mut self) -> Result<()> {
        use StreamFrequency::*;
        let (slot, sampler, count) = (self.number(4) / 3, self.sampler(), self.random.u32(..4));
        let (vertices, indices, texture, surface) = (self.vertices(), self.indices(), self.texture(), self.surface());
        let (offset, stride) =
            (self.pick(&[0, 0, 2, 4, 64, 5000, u32::MAX]), self.pick(&[0, 3, 4, 28, 28, 64, 4096, u32::MAX]));
        let (frequency, fvf) = (self.pick(&[PerVertex, IndexedData(count), InstanceData(count)]), self.fvf());
        match self.random.u32(..14) {
            0..4 => self.device.set_texture(sampler, texture.as_ref()),
            4 => self.device.set_stream_source(slot, vertices.as_ref()),
            5 => self.device.set_stream_source_at(slot, vertices.as_ref(), offset, stride),
            6 => self.device.set_stream_source_freq(slot, frequency),
            7 => self.device.set_indices(indices.as_ref()),
            8 => self.device.set_fvf(fvf),
            9 => self.declaration().iter().for_each(|declaration| self.device.set_vertex_declaration(declaration)),
            10 => self.device.set_depth_stencil_surface(surface.as_ref())?,
            11 => {
                let start = if count == 0 { StreamOffset::Append } else { StreamOffset::At(offset) };
                self.device.set_stream_output_target(slot, vertices.as_ref(), start)?;
            }
            _ => self.device.set_render_target(slot, surface.as_ref())?,
        }
        Ok(())
    }

    fn fvf(&mut self) -> Fvf {
        let any = Fvf(self.random.u32(..));
        self.pick(&[CORNER, Fvf::XYZ, Fvf::XYZ | Fvf::NORMAL | Fvf::PSIZE, Fvf::XYZB2 | Fvf::LASTBETA_UBYTE4, any])
    }

    fn declaration(&mut self) -> Option<VertexDeclaration> {
        let usages = [DeclUsage::Position, self.pick(DeclUsage::ALL), self.pick(DeclUsage::ALL)];
        let elements = usages.map(|usage| {
            let element = VertexElement::new(
                self.random.u32(..5) / 4,
                4 * self.random.u32(..4),
                self.pick(DeclType::ALL),
                usage,
                0,
            );
            if element.stream == 1 && self.random.bool() { element.per_instance(self.number(3)) } else { element }
        });
        VertexDeclaration::new(elements).ok()
    }

    pub(super) fn use_block(&mut self) -> Result<()> {
        let block_type = self.pick(&[StateBlockType::All, StateBlockType::Pixel, StateBlockType::Vertex]);
        match (self.random.u32(..10), self.random.choice(&mut self.held.blocks)) {
            (0, _) => self.device.begin_state_block()?,
            (1, _) => keep(&mut self.held.blocks, self.device.create_state_block(block_type)),
            (2, Some(block)) => self.device.capture_state_block(block),
            (3 | 4, Some(block)) => self.device.apply_state_block(block),
            _ => keep(&mut self.held.blocks, self.device.end_state_block()?),
        }
        Ok(())
    }

    pub(super) fn use_effect(&mut self) -> Result<()> {
        let (index, vector, texture) = (self.number(4), self.vector(), self.texture());
        let map = self.pick(&["flat", "cube", "solid"]);
        let Self { effect, device, random, .. } = self;
        match random.u32(..15) {
            0 => drop(effect.begin(device)?),
            1 => effect.end(device)?,
            2 | 3 => effect.end_pass(device)?,
            4..7 => effect.begin_pass(device, index)?,
            7 => effect.apply(device, index)?,
            8 => effect.commit_changes(device),
            9 => effect.set_value("tint", vector)?,
            10 => effect.set_ints("blend", &[index as i32])?,
            11 => *effect = effect.clone(),
            12 => effect.set_technique_index(index as usize / 3)?,
            _ => effect.set_texture(effect.texture_parameter(map)?, texture.as_ref()),
        }
        Ok(())
    }
}
