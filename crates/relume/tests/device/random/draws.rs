//! Calls that draw and clear.

use relume::*;

use super::Monkey;
use crate::rig::{CORNER, WHOLE, quad};

impl Monkey {
    pub(super) fn draw(&mut self) -> Result<()> {
        let primitive = if self.usually() { self.pick(&Primitive::ALL[..6]) } else { self.pick(Primitive::ALL) };
        let (count, start, base) = (self.number(3), self.number(2), self.number(2) as i32);
        // Without indices or with instances, no buffer need bound the work, and a huge draw would be valid but slow.
        let (bounded, instances) = (count.min(300), self.random.u32(..4));
        let corners = [quad(WHOLE, self.float(), Color::WHITE); 2];
        let (corners, stride) = (corners.as_flattened(), self.pick(&[0, 6, 28, 28, 56, u32::MAX]));
        let indices = [(); 8].map(|()| if self.usually() { 1 } else { self.number(8) });
        let (device, vertex_count) = (&mut self.device, primitive.vertex_count(count));
        device.set_primitive_topology(primitive);
        match self.random.u32(..13) {
            0 | 1 => device.draw_primitive(primitive, start, bounded),
            2 | 3 => device.draw_indexed_primitive(primitive, base, start, count),
            4 => device.draw_primitive_up(primitive, count, corners),
            5 => device.draw_primitive_up_bytes(primitive, bounded, bytemuck::cast_slice(corners), stride),
            6 => device.draw_indexed_primitive_up(primitive, count, &indices, corners),
            7 => device.draw_indexed_primitive_up(primitive, count, &indices.map(|index| index as u16), corners),
            8 => device.draw(vertex_count.min(300), start),
            9 => device.draw_indexed(vertex_count, start, base),
            10 => device.draw_instanced(vertex_count.min(300), instances, start, base as u32),
            11 => device.draw_auto(),
            _ => device.draw_indexed_instanced(vertex_count, instances, start, base, start),
        }?;
        self.draws_accepted += u64::from(count > 0 && device.test_cooperative_level() == CooperativeLevel::Operational);
        Ok(())
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        let clear = Clear {
            color: self.usually().then(|| self.vector()),
            depth: self.random.bool().then(|| self.float()),
            stencil: self.random.bool().then(|| self.number(256)),
        };
        let rects = [self.rect(), self.rect()];
        match self.random.usize(..6) {
            count @ 0..3 => self.device.clear_rects(clear, &rects[..count]),
            _ => self.device.clear(clear),
        }
    }

    /// Binds what a draw needs. Random states alone would soon have every draw refused.
    pub(super) fn tidy(&mut self) -> Result<()> {
        let device = &mut self.device;
        let corners = [quad(WHOLE, 0.5, Color::WHITE); 4];
        device.end_state_block().ok();
        device.set_fvf(CORNER);
        for stream in 0..2 {
            device.set_stream_source(stream, &device.create_vertex_buffer(corners.as_flattened(), Pool::Managed)?);
            device.set_stream_source_freq(stream, StreamFrequency::PerVertex);
        }
        device.set_indices(&device.create_index_buffer(&[0u16, 1, 2, 3, 4, 5, 6, 7], Pool::Managed)?);
        if self.random.bool() {
            (0..3).for_each(|slot| device.set_texture(slot, None));
            device.set_render_target(1, None)?;
            device.set_render_target(0, &device.back_buffer())?;
        }
        device.present()
    }
}
