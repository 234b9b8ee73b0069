//! Calls that create, write, copy and read resources.

use relume::*;

use super::Monkey;
use super::values::keep;

const LOCKS: [LockMode; 5] =
    [LockMode::Read, LockMode::Write, LockMode::ReadWrite, LockMode::Discard, LockMode::NoOverwrite];
const WRITES: [WriteMode; 3] = [WriteMode::Plain, WriteMode::Discard, WriteMode::NoOverwrite];

impl Monkey {
    pub(super) fn create(&mut self) -> Result<()> {
        let (size, format, samples, pool) = (self.size(), self.format(), self.samples(), self.pool());
        let bytes = self.pick(&[0, 1, 6, 64, 510, 1024, 1024, 4096]);
        let buffer = if self.random.bool() {
            BufferDesc::dynamic(bytes)
        } else {
            BufferDesc { size: bytes, pool, ..Default::default() }
        };
        let (data, factory) = (self.bytes(bytes as usize), self.device.factory().clone());
        let indices: Vec<u32> = (0..bytes / 16).map(|_| self.number(8)).collect();
        let index_format = self.pick(&[IndexFormat::U16, IndexFormat::U32]);
        let depth = self.pick(&[Format::D16, Format::D24S8, Format::D24S8, format]);
        match self.random.u32(..14) {
            0 => keep(&mut self.held.vertices, factory.create_vertex_buffer(&data, pool)?),
            1 => keep(&mut self.held.vertices, factory.create_empty_vertex_buffer(&buffer)?),
            2 => keep(&mut self.held.indices, factory.create_index_buffer(&indices, pool)?),
            3 => {
                let narrow: Vec<u16> = indices.iter().map(|&index| index as u16).collect();
                keep(&mut self.held.indices, factory.create_index_buffer(&narrow, pool)?);
            }
            4 => keep(&mut self.held.indices, factory.create_empty_index_buffer(&buffer, index_format)?),
            5 | 6 => keep(&mut self.held.surfaces, factory.create_render_target(size, format, samples)?),
            7 => keep(&mut self.held.surfaces, factory.create_depth_stencil_surface(size, depth, samples)?),
            8 => keep(&mut self.held.surfaces, factory.create_offscreen_plain_surface(size, format, pool)?),
            _ => self.create_texture(TextureDesc { size, format, samples, pool, ..Default::default() }, depth)?,
        }
        Ok(())
    }

    fn create_texture(&mut self, desc: TextureDesc, depth: Format) -> Result<()> {
        use {TextureKind::*, TextureUsage::*};
        let count = self.pick(&[0, 1, 2, 3, 4, 6, u32::MAX]);
        let usage = self.pick(&[Static, Static, Static, Dynamic, RenderTarget, RenderTarget, DepthStencil]);
        let desc = TextureDesc {
            kind: self.pick(&[D2, D2, D2, D2, Cube, Cube, Volume(count), Array(count), CubeArray(count)]),
            mips: self.pick(&[Mips::One, Mips::One, Mips::Full, Mips::Levels(count), Mips::Generated]),
            format: if usage == DepthStencil { depth } else { desc.format },
            usage,
            ..desc
        };
        let texture = match self.random.bool() {
            true => self.device.create_texture(&desc)?,
            false => {
                let data = self.texels(desc.format, desc.size);
                self.device.create_texture_with_data(&desc, &data).or_else(|_| self.device.create_texture(&desc))?
            }
        };
        keep(&mut self.held.textures, texture);
        Ok(())
    }

    fn texels(&mut self, format: Format, [width, height]: [u32; 2]) -> Vec<u8> {
        self.bytes(format.byte_size(width.min(64), height.min(64)))
    }

    pub(super) fn transfer(&mut self) -> Result<()> {
        let (offset, length, lock, write) = (self.number(64), self.number(64), self.pick(&LOCKS), self.pick(&WRITES));
        let (data, range) = (self.bytes(length as usize), offset..offset.wrapping_add(length));
        match (self.random.u32(..16), self.vertices(), self.indices(), self.texture(), self.texture()) {
            (0, Some(buffer), ..) => self.device.write_vertex_buffer(&buffer, offset, &data, write),
            (1, Some(buffer), ..) => {
                self.device.lock_vertex_buffer(&buffer, range, lock).map(|mut bytes| bytes.fill(0))
            }
            (2, _, Some(buffer), ..) => self.device.write_index_buffer(&buffer, offset, &data, write),
            (3, _, Some(buffer), ..) => {
                self.device.lock_index_buffer(&buffer, range, lock).map(|mut bytes| bytes.fill(0))
            }
            (4, .., Some(source), Some(target)) => self.device.update_texture(&source, &target),
            (5, .., Some(texture)) => self.device.preload(&texture),
            (6, .., Some(texture)) => {
                let slices = self.texels(texture.format(), texture.size()).repeat(self.random.usize(1..5));
                self.device.write_volume(&texture, offset / 32, &slices)
            }
            _ => self.transfer_surface(lock),
        }
    }

    fn transfer_surface(&mut self, lock: LockMode) -> Result<()> {
        let (Some(surface), Some(other)) = (self.surface(), self.surface()) else { return Ok(()) };
        let (part, other_part, point, filter) =
            (self.part(), self.part(), [self.number(2), self.number(2)], self.pick(Filter::ALL));
        let texels = self.texels(surface.format(), part.map_or(surface.size(), Rect::size));
        match self.random.u32(..9) {
            0 | 1 => self.device.write_surface(&surface, part, &texels),
            2 => self.device.lock_rect(&surface, part, lock).map(|mut bytes| bytes.fill(0x3F)),
            3 => self.device.read_surface(&surface).map(drop),
            4 => self.device.read_pixels(&surface).map(drop),
            5 => self.device.update_surface(&surface, part, &other, point),
            6 => self.device.color_fill(&surface, part, Color(self.random.u32(..))),
            _ => self.device.stretch_rect(&surface, part, &other, other_part, filter),
        }
    }

    pub(super) fn use_query(&mut self) -> Result<()> {
        let query_type =
            self.pick(&[QueryType::Event, QueryType::Occlusion, QueryType::Occlusion, QueryType::Timestamp]);
        match (self.random.u32(..8), self.random.choice(&self.held.queries)) {
            (0 | 1, Some(query)) => self.device.begin_query(query),
            (2..5, Some(query)) => self.device.end_query(query),
            (5 | 6, Some(query)) => self.device.query_data(query, self.random.bool()).map(drop),
            _ => self.device.create_query(query_type).map(|query| keep(&mut self.held.queries, query)),
        }
    }
}
