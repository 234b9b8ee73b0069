//! Arguments: mostly sensible ones, and the rest at the edges.

use relume::glam::{Mat4, Vec4};
use relume::*;

use super::Monkey;

const MOST_HELD: usize = 6;

/// Adds to a list, and drops the oldest of a full one.
pub(super) fn keep<T>(list: &mut Vec<T>, item: T) {
    list.push(item);
    list.drain(..list.len().saturating_sub(MOST_HELD));
}

impl Monkey {
    pub(super) fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.random.usize(..values.len())]
    }

    pub(super) fn usually(&mut self) -> bool {
        self.random.u32(..8) > 0
    }

    /// Usually below `end`.
    pub(super) fn number(&mut self, end: u32) -> u32 {
        match self.usually() {
            true => self.random.u32(..end),
            false => self.pick(&[end, 255, 4096, 0xFFFF, 0x1_0000, 1 << 31, u32::MAX - 3, u32::MAX]),
        }
    }

    pub(super) fn float(&mut self) -> f32 {
        match self.usually() {
            true => self.random.f32(),
            false => self.pick(&[0.0, -1.0, 2.0, 100.0, f32::MAX, f32::NEG_INFINITY, f32::NAN]),
        }
    }

    pub(super) fn vector(&mut self) -> Vec4 {
        [(); 4].map(|()| self.float()).into()
    }

    pub(super) fn matrix(&mut self) -> Mat4 {
        Mat4::from_diagonal(self.vector())
    }

    /// The bits of a state's value.
    pub(super) fn raw(&mut self) -> u32 {
        match self.random.u32(..4) {
            0 => self.float().to_bits(),
            1 => self.number(28),
            _ => self.random.u32(..5),
        }
    }

    pub(super) fn bytes(&mut self, length: usize) -> Vec<u8> {
        let length = if self.usually() { length.min(1 << 16) } else { self.random.usize(..64) };
        (0..length).map(|_| self.pick(&[0, 0, 0, 0, 0, 1, 0x3F, 0xFF])).collect()
    }

    pub(super) fn size(&mut self) -> [u32; 2] {
        match self.random.u32(..10) {
            0 => [(); 2].map(|()| self.pick(&[0, 1, 70_000, u32::MAX])),
            1..4 => [(); 2].map(|()| self.random.u32(1..24)),
            _ => [self.pick(&[4, 16, 16]); 2],
        }
    }

    pub(super) fn rect(&mut self) -> Rect {
        let [left, top, width, height] = [3, 3, 5, 5].map(|end| self.number(end) as i32);
        Rect::new(left, top, left.wrapping_add(width), top.wrapping_add(height))
    }

    pub(super) fn part(&mut self) -> Option<Rect> {
        self.random.bool().then(|| self.rect())
    }

    pub(super) fn format(&mut self) -> Format {
        if self.random.bool() { Format::A8R8G8B8 } else { self.pick(Format::ALL) }
    }

    pub(super) fn samples(&mut self) -> u32 {
        if self.usually() { 1 } else { self.pick(&[0, 2, 3, 4, 4, 4, 64]) }
    }

    pub(super) fn pool(&mut self) -> Pool {
        self.pick(&[Pool::Default, Pool::Default, Pool::Managed, Pool::Managed, Pool::SystemMem])
    }

    pub(super) fn sampler(&mut self) -> Sampler {
        if self.usually() { Sampler::Pixel(self.number(3)) } else { Sampler::Vertex(self.number(1)) }
    }

    pub(super) fn vertices(&mut self) -> Option<VertexBuffer> {
        self.random.choice(&self.held.vertices).cloned().filter(|_| self.usually())
    }

    pub(super) fn indices(&mut self) -> Option<IndexBuffer> {
        self.random.choice(&self.held.indices).cloned().filter(|_| self.usually())
    }

    pub(super) fn texture(&mut self) -> Option<Texture> {
        match self.random.u32(..4) {
            0 => self.surface().map(|surface| surface.texture().clone()),
            _ => self.random.choice(&self.held.textures).cloned().filter(|_| self.usually()),
        }
    }

    pub(super) fn surface(&mut self) -> Option<Surface> {
        match self.random.u32(..10) {
            0 => Some(self.device.back_buffer()),
            1 => self.device.get_depth_stencil_surface(),
            2..6 => self.random.choice(&self.held.surfaces).cloned(),
            _ => self.random.choice(&self.held.textures)?.clone().layer(self.number(6) / 4, self.number(4) / 2).ok(),
        }
    }
}
