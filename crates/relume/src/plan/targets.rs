//! The surfaces that a render pass draws to.

use relume_fx::shader::Scalar;
use relume_types::StencilOp;
use wgpu::{ColorWrites, TextureFormat, TextureFormatFeatureFlags};

use super::sampling::scalar;
use crate::error::{invalid, unsupported};
use crate::gpu::{Gpu, Storage};
use crate::resource::{Resources, SurfaceId, TextureInfo};
use crate::state::State;
use crate::variant::{Encoding, MAX_TARGETS};
use crate::{Error, Result};

/// Draws with equal attachments share a pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attachments {
    /// Each target, and whether it is written as sRGB.
    pub(crate) colors: [Option<(SurfaceId, bool)>; MAX_TARGETS],
    pub(crate) depth: Option<SurfaceId>,
    pub(crate) depth_read_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ColorFormat {
    pub(crate) format: TextureFormat,
    pub(crate) scalar: Scalar,
    pub(crate) encoding: Encoding,
    pub(crate) blendable: bool,
    /// The channels that Direct3D's format has. The others keep their defaults.
    pub(crate) channels: ColorWrites,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Targets {
    pub(crate) attachments: Attachments,
    /// Changes when the attachments do.
    pub(crate) serial: u64,
    pub(crate) colors: [Option<ColorFormat>; MAX_TARGETS],
    pub(crate) depth_format: Option<TextureFormat>,
    /// The pixels that can be drawn to.
    pub(crate) size: [u32; 2],
    /// The size of every attachment, which is larger if the depth buffer is.
    pub(crate) pass_size: [u32; 2],
    pub(crate) samples: u32,
}

impl Targets {
    pub(super) fn new(gpu: &Gpu, state: &State, resources: &Resources, samples_depth: bool) -> Result<Self> {
        let mut targets = Self::default();
        for (index, surface) in state.targets.iter().enumerate() {
            if let &Some(surface) = surface {
                targets.add_color(gpu, resources, index, surface, state.render.srgb_write_enable)?;
            }
        }
        let formats = targets.colors.iter().flatten().map(|color| color.format);
        let bytes = formats.fold(0, |bytes: u32, format| {
            bytes.next_multiple_of(format.target_component_alignment().unwrap_or(1))
                + format.target_pixel_byte_cost().unwrap_or(0)
        });
        if bytes > gpu.limits.max_color_attachment_bytes_per_sample {
            return Err(unsupported!("drawing to targets with {bytes} bytes a pixel in all, on this adapter,"));
        }
        if let Some(surface) = state.depth {
            targets.add_depth(gpu, state, resources, surface, samples_depth)?;
        }
        match targets.samples {
            0 if !state.streams_out() => {
                Err(Error::NotBound { what: "render target".to_owned(), setter: "set_render_target" })
            }
            _ => Ok(targets),
        }
    }

    /// How many layers a geometry shader can choose from.
    pub(crate) fn layers(&self) -> u32 {
        let colors = self.attachments.colors.iter().flatten().map(|&(surface, _)| surface);
        colors.chain(self.attachments.depth).map(|surface| surface.layers).min().unwrap_or(1)
    }

    /// Moves on to a layer of the `whole` targets.
    pub(crate) fn turn_to_layer(&mut self, whole: &Attachments, layer: u32) {
        let mut attachments = *whole;
        let colors = attachments.colors.iter_mut().flatten().map(|(surface, _)| surface);
        colors.chain(&mut attachments.depth).for_each(|surface| surface.layer += layer);
        self.serial += u64::from(std::mem::replace(&mut self.attachments, attachments) != attachments);
    }

    fn add_color(
        &mut self,
        gpu: &Gpu,
        resources: &Resources,
        index: usize,
        surface: SurfaceId,
        srgb: bool,
    ) -> Result<()> {
        let (info, name) = (&resources.textures[surface.texture].info, resources.textures.name(surface.texture));
        let (size, storage) = (info.level_size(surface.level), gpu.formats.storage(info)?);
        if self.samples != 0 && (self.size, self.samples) != (size, info.samples) {
            return Err(invalid!("{name} differs from the other render targets in its size or its samples"));
        } else if self.attachments.colors.iter().flatten().any(|&(other, _)| other == surface) {
            return Err(invalid!("{name} is set as two render targets"));
        }
        let format = if srgb { storage.format.add_srgb_suffix() } else { storage.format };
        if format != storage.format && info.samples > 1 && !gpu.formats.has_srgb_views() {
            return Err(unsupported!("`SrgbWriteEnable` with a multisampled target, on {},", gpu.caps.backend));
        }
        (self.size, self.pass_size, self.samples) = (size, size, info.samples);
        self.attachments.colors[index] = Some((surface, format != storage.format));
        self.colors[index] = Some(ColorFormat {
            format,
            scalar: scalar(info.format),
            encoding: storage.encoding(info.format),
            blendable: storage.flags.contains(TextureFormatFeatureFlags::BLENDABLE),
            channels: channels(info, &storage),
        });
        Ok(())
    }

    fn add_depth(
        &mut self,
        gpu: &Gpu,
        state: &State,
        resources: &Resources,
        surface: SurfaceId,
        is_sampled: bool,
    ) -> Result<()> {
        let (info, name) = (&resources.textures[surface.texture].info, resources.textures.name(surface.texture));
        let (size, render) = (info.level_size(surface.level), &state.render);
        let tests_stencil = render.stencil_enable && info.format.has_stencil();
        if self.samples == 0 {
            (self.size, self.samples) = (size, info.samples);
        }
        // One that fits stays attached while it is not in use, so that turning the test off does not end the pass.
        let fits = (size, info.samples) == (self.size, self.samples);
        if !(render.z_enable || tests_stencil) && (!fits || is_sampled) && self.colors.iter().any(Option::is_some) {
            return Ok(());
        }
        if info.samples != self.samples {
            return Err(invalid!(
                "{name} has {} samples a pixel, and the render target {}",
                info.samples,
                self.samples
            ));
        } else if size[0] < self.size[0] || size[1] < self.size[1] {
            return Err(invalid!("{name} is smaller than the render target"));
        } else if !fits && self.samples > 1 {
            return Err(unsupported!("{name}, which is larger than its multisampled render target,"));
        }
        if is_sampled {
            let front = [render.stencil_fail, render.stencil_z_fail, render.stencil_pass];
            let back = [render.ccw_stencil_fail, render.ccw_stencil_z_fail, render.ccw_stencil_pass];
            let keeps = front == [StencilOp::Keep; 3] && (!render.two_sided_stencil_mode || back == front);
            let writes = render.z_enable && render.z_write_enable
                || tests_stencil && !keeps && render.stencil_write_mask & 0xFF != 0;
            if writes || !gpu.downlevel.contains(wgpu::DownlevelFlags::READ_ONLY_DEPTH_STENCIL) {
                let slot = state.textures.iter().position(|&texture| texture == surface.texture).unwrap_or_default();
                return Err(Error::target_is_sampled(name, slot as u8));
            }
        }
        (self.attachments.depth, self.attachments.depth_read_only) = (Some(surface), is_sampled);
        (self.depth_format, self.pass_size) = (Some(gpu.formats.storage(info)?.format), size);
        Ok(())
    }
}

fn channels(info: &TextureInfo, storage: &Storage) -> ColorWrites {
    let stored = info.format.stored_components().map(|stored| stored || storage.texels == info.format);
    (0..4).filter(|&channel| stored[channel]).map(|channel| ColorWrites::from_bits_truncate(1 << channel)).collect()
}
