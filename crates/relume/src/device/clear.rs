//! Clearing the targets.

use glam::Vec4;
use relume_types::Rect;
use smallvec::SmallVec;

use crate::resource::SurfaceId;
use crate::variant::MAX_TARGETS;
use crate::{Device, Result};

/// What a clear writes. It leaves alone what is `None`, and passes over what the targets do not have.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clear {
    /// The red, green, blue and alpha of every render target.
    #[doc(alias = "D3DCLEAR_TARGET")]
    pub color: Option<Vec4>,
    /// The depth, which is clamped to 0..1.
    #[doc(alias = "D3DCLEAR_ZBUFFER")]
    pub depth: Option<f32>,
    /// The stencil value, of which the low eight bits count.
    #[doc(alias = "D3DCLEAR_STENCIL")]
    pub stencil: Option<u32>,
}

impl Clear {
    pub(crate) const NOTHING: Self = Self { color: None, depth: None, stencil: None };

    /// The colour, with a depth of 1 and a stencil value of 0.
    pub fn all(color: impl Into<Vec4>) -> Self {
        Self { color: Some(color.into()), depth: Some(1.0), stencil: Some(0) }
    }

    /// The colour alone.
    pub fn target(color: impl Into<Vec4>) -> Self {
        Self { color: Some(color.into()), ..Self::NOTHING }
    }

    /// The depth alone.
    pub fn depth(depth: f32) -> Self {
        Self { depth: Some(depth), ..Self::NOTHING }
    }

    /// The stencil value alone.
    pub fn stencil(stencil: u32) -> Self {
        Self { stencil: Some(stencil), ..Self::NOTHING }
    }
}

impl Device {
    /// Clears the viewport, within the scissor rectangle if that is enabled. With Direct3D 10's conventions it clears
    /// the whole of each target.
    ///
    /// # Errors
    /// If the render targets do not fit together, or a setter before it was wrong.
    #[doc(alias = "Clear", alias = "ClearRenderTargetView", alias = "ClearDepthStencilView")]
    pub fn clear(&mut self, clear: Clear) -> Result<()> {
        self.clear_rects(clear, &[EVERYWHERE])
    }

    /// As [`Self::clear`], within these rectangles.
    ///
    /// # Errors
    /// As for [`Self::clear`].
    pub fn clear_rects(&mut self, clear: Clear, rects: &[Rect]) -> Result<()> {
        self.record(|device| {
            let state = &device.state;
            let (colors, depth) = (state.targets, state.depth);
            let info = |surface: SurfaceId| &device.resources.textures[surface.texture].info;
            let shape = |surface: SurfaceId| (info(surface).level_size(surface.level), info(surface).samples);
            let (color_shape, depth_shape) = (colors.iter().flatten().copied().map(shape).next(), depth.map(shape));
            let clear = Clear {
                color: clear.color.filter(|_| color_shape.is_some()),
                depth: clear
                    .depth
                    .filter(|_| depth.is_some())
                    .map(|depth| if depth > 0.0 { depth.min(1.0) } else { 0.0 }),
                stencil: clear
                    .stencil
                    .filter(|_| depth.is_some_and(|depth| info(depth).format.has_stencil()))
                    .map(|value| value & 0xFF),
            };
            if color_shape == depth_shape {
                return device.clear_surfaces((colors, depth), color_shape, clear, rects);
            }
            device.clear_surfaces(
                (colors, None),
                color_shape,
                Clear { color: clear.color, ..Clear::NOTHING },
                rects,
            )?;
            device.clear_surfaces(([None; MAX_TARGETS], depth), depth_shape, Clear { color: None, ..clear }, rects)
        })
    }

    fn clear_surfaces(
        &mut self,
        surfaces: ([Option<SurfaceId>; MAX_TARGETS], Option<SurfaceId>),
        shape: Option<([u32; 2], u32)>,
        clear: Clear,
        rects: &[Rect],
    ) -> Result<()> {
        let Some((size, _)) = shape.filter(|_| clear != Clear::NOTHING) else { return Ok(()) };
        let drawable = match self.state.conventions {
            crate::Conventions::Direct3D9 => self.state.drawable_rect(),
            crate::Conventions::Direct3D10 => EVERYWHERE,
        };
        let bounds = drawable.intersection(Rect::of_size(size));
        let rects: SmallVec<_, 4> =
            rects.iter().map(|rect| rect.intersection(bounds)).filter(|rect| !rect.is_empty()).collect();
        let (colors, depth) = surfaces;
        for layer in 0..colors.iter().chain([&depth]).flatten().map(|surface| surface.layers).max().unwrap_or(0) {
            let nth = |surface: Option<SurfaceId>| surface?.nth(layer);
            let srgb = self.state.render.srgb_write_enable;
            self.recorder.clear(&mut self.resources, (colors.map(nth), nth(depth)), srgb, &clear, &rects)?;
        }
        Ok(())
    }
}

const EVERYWHERE: Rect = Rect::of_size([u32::MAX; 2]);
