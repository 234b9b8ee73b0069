//! Resolving and reading what the GPU has drawn.

use relume_types::{Format, Rect};

use super::{Blit, Recorder};
use crate::error::unsupported;
use crate::gpu::Transfer;
use crate::resource::{Resources, SurfaceId, TextureKind};
use crate::{Error, Result};

impl Recorder {
    /// The surface itself, or if it is multisampled, one of the recorder's with its samples averaged.
    pub(crate) fn resolved(&mut self, resources: &mut Resources, surface: SurfaceId) -> Result<SurfaceId> {
        self.upload_texture(resources, surface.texture)?;
        let info = resources.textures[surface.texture].info;
        if info.samples == 1 {
            return Ok(surface);
        }
        let resolved = self.scratch_surface(resources, info.size, info.format, 0)?;
        self.resolve(resources, surface, resolved)?;
        Ok(resolved)
    }

    pub(super) fn resolve(&mut self, resources: &mut Resources, from: SurfaceId, to: SurfaceId) -> Result<()> {
        self.upload_texture(resources, to.texture)?;
        resources.textures[to.texture].changed();
        let [from, to] = [from, to]
            .map(|surface| resources.textures[surface.texture].on_gpu().attached(surface.level, surface.layer, false));
        self.transfer(Transfer::Resolve { from, to });
        Ok(())
    }

    /// Waits for a rectangle of a target, and gives its texels with the format that they are in.
    pub(crate) fn read_target(
        &mut self,
        resources: &mut Resources,
        surface: SurfaceId,
        rect: Rect,
    ) -> Result<(Format, Vec<u8>)> {
        let info = resources.textures[surface.texture].info;
        let copies_depth =
            self.gpu.downlevel.contains(wgpu::DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES) && !self.gpu.is_opengl();
        let is_whole = rect.size() == info.level_size(surface.level) && info.samples == 1;
        if info.format.is_depth()
            && !(copies_depth && is_whole && matches!(info.format, Format::D16Lockable | Format::D32F))
        {
            return Err(unsupported!(
                "reading {rect:?} of {}, on {},",
                resources.textures.name(surface.texture),
                self.gpu.caps.backend
            ));
        }
        let mut source = Blit { surface: self.resolved(resources, surface)?, rect };
        // wgpu's OpenGL backend copies a cube's face to a texture, but not to a buffer.
        if self.gpu.is_opengl() && matches!(info.kind, TextureKind::Cube | TextureKind::CubeArray(_)) {
            source = self.set_apart(resources, source)?;
        }
        let Blit { surface, rect } = source;
        let texture = resources.textures[surface.texture].on_gpu();
        let (format, from, size) = (texture.storage.texels, texture.spot(surface, [rect.left, rect.top])?, rect.size());
        let row = format.row_pitch(size[0]);
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(pitch) * u64::from(size[1]);
        if bytes > self.gpu.limits.max_buffer_size {
            return Err(unsupported!("reading {bytes} bytes at once, on this adapter,"));
        }
        let view = self.read_back(resources, bytes, |to| Transfer::ReadTexture { from, to, pitch, size })?;
        Ok((format, view.chunks(pitch as usize).map(|padded| &padded[..row as usize]).collect::<Vec<_>>().concat()))
    }

    /// Waits for a copy to a buffer of so many bytes, and gives them.
    pub(super) fn read_back(
        &mut self,
        resources: &mut Resources,
        bytes: u64,
        copy: impl FnOnce(wgpu::Buffer) -> Transfer,
    ) -> Result<wgpu::BufferView> {
        let usages = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.gpu.allocate("the data to read", |_| self.gpu.buffer("data to read", bytes, usages))?;
        self.transfer(copy(buffer.clone()));
        self.flush(resources);
        self.await_submissions();

        // Another thread's poll may be the one that runs the callback.
        let (mapped, outcome) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = mapped.send(outcome));
        self.await_idle();
        self.gpu.health.check()?;
        let view = outcome.recv().ok().and_then(Result::ok).and_then(|()| buffer.get_mapped_range(..).ok());
        view.ok_or(Error::DeviceLost)
    }
}
