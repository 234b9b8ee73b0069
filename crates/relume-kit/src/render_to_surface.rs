//! Drawing into a surface or a cube map, and coming back.

use std::fmt;

use glam::{Mat3, Mat4, Vec3};
use relume::*;

use crate::{Error, Result};

/// What the device drew into before `begin_scene`.
struct Outer {
    targets: Vec<Option<Surface>>,
    depth: Option<Surface>,
    viewport: Viewport,
    scissor: Rect,
    /// The surface that gets a copy of the picture, when it cannot be drawn into.
    copy_to: Option<Surface>,
}

/// Redirects drawing into any 2D surface, with a depth buffer that fits it.
///
/// It keeps its depth buffer from one scene to the next: call [`on_lost_device`](Self::on_lost_device), or drop it,
/// before a reset.
///
/// ```
/// use relume::{Clear, Color, Device, DeviceDesc, Format};
/// use relume_kit::RenderToSurface;
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let minimap = device.create_render_target([16, 16], Format::A8R8G8B8, 1)?;
///
/// let mut offscreen = RenderToSurface::new(Some(Format::D24S8));
/// offscreen.begin_scene(&mut device, &minimap)?;
/// device.clear(Clear::all(Color::GREEN))?;
/// offscreen.end_scene(&mut device)?;
/// assert_eq!(device.read_pixels(&minimap)?.rgba[..4], [0, 255, 0, 255]);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[doc(alias = "ID3DXRenderToSurface", alias = "ID3DXRenderToEnvMap")]
pub struct RenderToSurface {
    depth_format: Option<Format>,
    depth: Option<Surface>,
    stand_in: Option<Surface>,
    outer: Option<Outer>,
}

impl fmt::Debug for RenderToSurface {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RenderToSurface").field("depth_format", &self.depth_format).finish_non_exhaustive()
    }
}

impl RenderToSurface {
    /// Scenes get a depth buffer of this format, or none.
    #[doc(alias = "D3DXCreateRenderToSurface", alias = "D3DXCreateRenderToEnvMap")]
    pub fn new(depth_format: Option<Format>) -> Self {
        Self { depth_format, depth: None, stand_in: None, outer: None }
    }

    /// Makes `surface` the only render target, with a viewport that covers it.
    ///
    /// A surface that is no render target, such as a managed texture's, gets the picture through a read-back at
    /// `end_scene`. That is slow, and suits pictures that are drawn once.
    #[doc(alias = "BeginScene")]
    pub fn begin_scene(&mut self, device: &mut Device, surface: &Surface) -> Result<()> {
        if self.outer.is_some() {
            return Err(Error::AlreadyBegun { what: "RenderToSurface" });
        }
        let (size, format, samples) = (surface.size(), surface.format(), surface.texture().samples());
        let direct = surface.texture().usage() == TextureUsage::RenderTarget;
        let fits = |kept: &Surface| kept.size() == size && kept.texture().samples() == samples;
        self.depth = match (self.depth.take().filter(fits), self.depth_format) {
            (None, Some(format)) => Some(device.create_depth_stencil_surface(size, format, samples)?),
            (kept, _) => kept,
        };
        self.stand_in = match self.stand_in.take().filter(|kept| !direct && fits(kept) && kept.format() == format) {
            None if !direct => Some(device.create_render_target(size, format, 1)?),
            kept => kept,
        };
        let outer = Outer {
            targets: (0..device.caps().max_render_targets).map(|index| device.get_render_target(index)).collect(),
            depth: device.get_depth_stencil_surface(),
            viewport: device.get_viewport(),
            scissor: device.get_scissor_rect(),
            copy_to: (!direct).then(|| surface.clone()),
        };
        device.set_render_target(0, self.stand_in.as_ref().unwrap_or(surface))?;
        device.set_viewport(Viewport::of_size(size));
        device.set_scissor_rect(Rect::of_size(size));
        self.outer = Some(outer);
        (1..device.caps().max_render_targets).try_for_each(|index| device.set_render_target(index, None))?;
        Ok(device.set_depth_stencil_surface(self.depth.as_ref())?)
    }

    /// Puts back the render targets, the depth buffer, the viewport and the scissor rectangle.
    #[doc(alias = "EndScene")]
    pub fn end_scene(&mut self, device: &mut Device) -> Result<()> {
        let outer = self.outer.take().ok_or(Error::NotBegun { what: "RenderToSurface" })?;
        (0..).zip(&outer.targets).try_for_each(|(index, target)| device.set_render_target(index, target.as_ref()))?;
        device.set_depth_stencil_surface(outer.depth.as_ref())?;
        device.set_viewport(outer.viewport);
        device.set_scissor_rect(outer.scissor);
        if let (Some(surface), Some(stand_in)) = (&outer.copy_to, &self.stand_in) {
            let picture = device.read_surface(stand_in)?;
            device.write_surface(surface, None, &picture)?;
        }
        Ok(())
    }

    /// Calls `draw` for each face of a cube texture, with that face as the render target.
    /// [`cube_face_view`] gives the face's camera.
    #[doc(alias = "BeginCube", alias = "Face")]
    pub fn draw_cube<E: From<Error>>(
        &mut self,
        device: &mut Device,
        cube: &Texture,
        mut draw: impl FnMut(&mut Device, CubeFace) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        CubeFace::ALL.iter().try_for_each(|&face| {
            self.begin_scene(device, &cube.face(face, 0).map_err(Error::from)?)?;
            let drawn = draw(device, face);
            self.end_scene(device)?;
            drawn
        })
    }

    /// Releases its default-pool surfaces. The next scene makes them again.
    #[doc(alias = "OnLostDevice")]
    pub fn on_lost_device(&mut self) {
        *self = Self::new(self.depth_format);
    }
}

/// The left-handed view from `eye` through a face of a cube map. Use it with a square projection of 90°.
pub fn cube_face_view(face: CubeFace, eye: Vec3) -> Mat4 {
    let (forward, up) = match face {
        CubeFace::PositiveX => (Vec3::X, Vec3::Y),
        CubeFace::NegativeX => (Vec3::NEG_X, Vec3::Y),
        CubeFace::PositiveY => (Vec3::Y, Vec3::NEG_Z),
        CubeFace::NegativeY => (Vec3::NEG_Y, Vec3::Z),
        CubeFace::PositiveZ => (Vec3::Z, Vec3::Y),
        CubeFace::NegativeZ => (Vec3::NEG_Z, Vec3::Y),
    };
    Mat4::from_mat3(Mat3::from_cols(up.cross(forward), up, forward).transpose()) * Mat4::from_translation(-eye)
}
