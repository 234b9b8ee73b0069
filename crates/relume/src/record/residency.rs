//! Bringing the GPU's copy of a resource up to date, in order with the draws that read it.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec4;
use relume_types::{Rect, texel};

use super::Recorder;
use super::passes::with_default_channels;
use crate::Result;
use crate::gpu::{ColorTarget, GpuTexture, Pass, Spot, Step, Storage, Transfer, extent};
use crate::resource::{BufferData, Id, Ready, Resources, SurfaceId, TextureData, TextureInfo};

/// More bytes than this go straight to wgpu's queue if they can, which saves a copy but waits for the encoders.
const LARGE_UPLOAD: usize = 1 << 20;
const WORD: u32 = wgpu::COPY_BUFFER_ALIGNMENT as u32;

impl Recorder {
    /// Gives a buffer a place that starts on an element of `stride` bytes, if it has none, and fills it.
    #[inline]
    pub(super) fn upload_buffer(&mut self, buffer: &mut BufferData, stride: u32) -> Result<()> {
        if !buffer.stale.is_empty() {
            self.send_buffer(buffer, stride)?;
        }
        (buffer.last_chunk, buffer.ready) = (self.tape.number, buffer.home.as_ref().map_or(Ready::NOT, Ready::at));
        Ok(())
    }

    fn send_buffer(&mut self, buffer: &mut BufferData, stride: u32) -> Result<()> {
        let home = match &mut buffer.home {
            Some(home) => home,
            none => none.insert(self.arenas.allocate(&self.gpu, buffer.info.size, stride)?),
        };
        let Range { start, end } = std::mem::take(&mut buffer.stale);
        let (start, end) = (start / WORD * WORD, end.next_multiple_of(WORD));
        let (to, offset) = (self.arenas.buffer(home.block).clone(), u64::from(home.offset + start));
        let (bytes, is_in_use) = (&buffer.bytes[start as usize..end as usize], buffer.last_chunk == self.tape.number);
        if bytes.len() > LARGE_UPLOAD && !is_in_use {
            self.await_submissions();
            self.gpu.queue.write_buffer(&to, offset, bytes);
        } else {
            let from = self.stage(bytes.len(), |staged| staged.extend_from_slice(bytes));
            self.order(Transfer::WriteBuffer { from: from..from + bytes.len() as u64, to, offset }, is_in_use);
        }
        Ok(())
    }

    /// Creates a texture on the GPU if it is not there, and sends what has been written.
    #[inline]
    pub(crate) fn upload_texture(&mut self, resources: &mut Resources, id: Id) -> Result<()> {
        let texture = &mut resources.textures[id];
        if !texture.stale.is_empty() && self.takes_only_queued(texture.on_gpu().texture.format()) {
            // Earlier draws keep the old texture, and later ones get a new one.
            texture.evict();
            self.bindings.forget(|freed| freed == id);
            self.tape.bound.textures = None;
        }
        if texture.gpu.is_none() {
            self.create_texture(resources, id)?;
        } else if !texture.stale.is_empty() {
            self.send_rectangles(&mut resources.textures[id], id)?;
        }
        resources.textures[id].last_chunk = self.tape.number;
        Ok(())
    }

    #[cold]
    fn create_texture(&mut self, resources: &mut Resources, id: Id) -> Result<()> {
        let mut created = GpuTexture::new(&self.gpu, &resources.textures[id].info, resources.textures.name(id))?;
        let texture = &mut resources.textures[id];
        let info = texture.info;
        for (level, layer) in info.images() {
            if !texture.bytes.is_empty() {
                let (size, slices) = (info.level_size(level), info.level_depth(level));
                let images = texture.bytes[info.bytes_of(level, layer)].chunks(info.format.byte_size(size[0], size[1]));
                for (layer, image) in (layer..layer + slices).zip(images) {
                    let to = created.spot(SurfaceId::new(id, level, layer), [0, 0])?;
                    self.queue_texels(&to, &Texels::new(&info, &created.storage, image, size)?);
                }
            } else if created.storage.texels != info.format && !created.storage.is_depth() {
                let clear = Some(with_default_channels(&info, Vec4::ZERO));
                let colors =
                    [Some(ColorTarget { view: created.attached(level, layer, false), clear })].into_iter().collect();
                self.end_pass(super::Break::Target);
                self.tape.chunk.steps.push(Step::Pass(Pass { colors, depth: None, commands: 0..0 }));
            }
        }
        if info.is_target() {
            texture.bytes = Vec::new();
        }
        texture.gpu = Some(created);
        Ok(())
    }

    fn send_rectangles(&mut self, texture: &mut TextureData, id: Id) -> Result<()> {
        let (storage, is_in_use) = (texture.on_gpu().storage, texture.last_chunk == self.tape.number);
        let mut stale = std::mem::take(&mut texture.stale);
        for ((level, layer), rect) in stale.drain() {
            let to = texture.on_gpu().spot(SurfaceId::new(id, level, layer), [rect.left, rect.top])?;
            let image = texture.read(level, layer, rect);
            self.send_texels(to, &Texels::new(&texture.info, &storage, &image, rect.size())?, is_in_use);
        }
        texture.stale = stale;
        Ok(())
    }

    /// Writes to a texture of which the CPU has no copy.
    pub(crate) fn write_target(
        &mut self,
        resources: &mut Resources,
        surface: SurfaceId,
        rect: Rect,
        image: &[u8],
    ) -> Result<()> {
        self.upload_texture(resources, surface.texture)?;
        let texture = &mut resources.textures[surface.texture];
        texture.changed();
        let (storage, to) = (texture.on_gpu().storage, texture.on_gpu().spot(surface, [rect.left, rect.top])?);
        self.send_image(to, &texture.info, &storage, image, rect.size())
    }

    /// Writes an image that earlier draws may have read.
    pub(super) fn send_image(
        &mut self,
        to: Spot,
        info: &TextureInfo,
        storage: &Storage,
        image: &[u8],
        size: [u32; 2],
    ) -> Result<()> {
        self.send_texels(to, &Texels::new(info, storage, image, size)?, true);
        Ok(())
    }

    fn send_texels(&mut self, to: Spot, texels: &Texels, is_in_use: bool) {
        if texels.bytes.len() > LARGE_UPLOAD && !is_in_use || self.takes_only_queued(to.texture.format()) {
            self.await_submissions();
            return self.queue_texels(&to, texels);
        }
        let pitch = texels.pitch.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let rows = texels.bytes.chunks(texels.pitch as usize);
        let from = self.stage(rows.len() * pitch as usize, |staged| {
            for row in rows {
                let end = staged.len() + pitch as usize;
                staged.extend_from_slice(row);
                staged.resize(end, 0);
            }
        });
        self.order(Transfer::WriteTexture { from, pitch, to, size: texels.size }, is_in_use);
    }

    /// wgpu's OpenGL backend hands a buffer's padded rows of blocks to the driver as if they were packed.
    fn takes_only_queued(&self, format: wgpu::TextureFormat) -> bool {
        self.gpu.is_opengl() && format.is_compressed()
    }

    fn queue_texels(&self, to: &Spot, texels: &Texels) {
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(texels.pitch), rows_per_image: None };
        self.gpu.queue.write_texture(to.info(), &texels.bytes, layout, extent(texels.size));
    }

    /// Adds bytes to the chunk's uploads, and tells where they start.
    fn stage(&mut self, length: usize, write: impl FnOnce(&mut Vec<u8>)) -> u64 {
        const LARGEST_BLOCK: usize = 16;
        let uploads = &mut self.tape.chunk.uploads;
        let start = uploads.len().next_multiple_of(LARGEST_BLOCK);
        uploads.reserve(LARGEST_BLOCK + length);
        uploads.resize(start, 0);
        write(uploads);
        start as u64
    }

    fn order(&mut self, write: Transfer, is_in_use: bool) {
        if is_in_use { self.transfer(write) } else { self.tape.chunk.prologue.push(write) }
    }
}

/// An image in the format that the GPU keeps.
struct Texels<'a> {
    bytes: Cow<'a, [u8]>,
    pitch: u32,
    /// In whole blocks.
    size: [u32; 2],
}

impl<'a> Texels<'a> {
    fn new(info: &TextureInfo, storage: &Storage, image: &'a [u8], [width, height]: [u32; 2]) -> Result<Self> {
        let format = storage.texels;
        let bytes = if format == info.format {
            image.into()
        } else {
            texel::convert(info.format, image, format, width, height)?.into()
        };
        Ok(Self {
            bytes,
            pitch: format.row_pitch(width),
            size: [width, height].map(|side| side.next_multiple_of(format.block_size())),
        })
    }
}
