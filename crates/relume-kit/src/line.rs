//! Lines with a width and a pattern, drawn as triangles.

use std::fmt;

use glam::{Mat4, Vec2, Vec3, Vec4, vec3};
use relume::*;

use crate::error::require;
use crate::sprite::states::{self, Vertex};
use crate::{Error, Result};

/// The look of a [`Line`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineDesc {
    /// In pixels.
    pub width: f32,
    /// The dashes, from the lowest bit on. A set bit is drawn, and the 32 bits repeat.
    pub pattern: u32,
    /// The length of a bit of the pattern, in pixels.
    pub pattern_scale: f32,
    /// Fades the line's sides over one pixel.
    pub antialias: bool,
}

impl Default for LineDesc {
    fn default() -> Self {
        Self { width: 1.0, pattern: u32::MAX, pattern_scale: 1.0, antialias: false }
    }
}

/// Draws strips of line segments, blended by their colour's alpha. A lost device needs no care.
///
/// ```
/// use relume::{Color, Device, DeviceDesc, glam::vec2};
/// use relume_kit::{Line, LineDesc};
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let mut dashed = Line::new(&device, &LineDesc { width: 3.0, pattern: 0x0F0F_0F0F, ..Default::default() })?;
/// dashed.draw(&mut device, &[vec2(4.0, 4.0), vec2(60.0, 4.0), vec2(60.0, 60.0)], Color::YELLOW)?;
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[doc(alias = "ID3DXLine")]
pub struct Line {
    desc: LineDesc,
    pattern: Texture,
    undo: Option<StateBlock>,
    vertices: Vec<Vertex>,
}

impl fmt::Debug for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Line").field("desc", &self.desc).finish_non_exhaustive()
    }
}

impl Line {
    /// A pen for lines of one look.
    #[doc(alias = "D3DXCreateLine", alias = "SetWidth", alias = "SetPattern", alias = "SetAntialias")]
    pub fn new(factory: &Factory, desc: &LineDesc) -> Result<Self> {
        require!(desc.width > 0.0 && desc.pattern_scale > 0.0, "a line needs a width and a pattern scale above 0");
        let texels: [Color; 32] =
            std::array::from_fn(|bit| Color::rgba(255, 255, 255, (desc.pattern >> bit & 1) as u8 * 255));
        let texture =
            TextureDesc { label: "line pattern", size: [32, 1], format: Format::A8R8G8B8, ..Default::default() };
        let pattern = factory.create_texture_with_data(&texture, bytemuck::cast_slice(&texels))?;
        Ok(Self { desc: *desc, pattern, undo: None, vertices: Vec::new() })
    }

    /// Its look.
    pub fn desc(&self) -> &LineDesc {
        &self.desc
    }

    /// Sets the device's states once for many draws. A draw outside `begin` and `end` does both itself.
    #[doc(alias = "Begin")]
    pub fn begin(&mut self, device: &mut Device) -> Result<()> {
        if self.undo.is_some() {
            return Err(Error::AlreadyBegun { what: "Line" });
        }
        self.undo = Some(states::set_undoably(device, |device| {
            states::set_input(device);
            states::set_shading(device, true);
            states::set_pixel_space(device);
            device.set_texture(0, &self.pattern);
            device.set_sampler_state(0, SamplerState::AddressU(Address::Wrap));
            device.set_sampler_state(0, SamplerState::MagFilter(Filter::Point));
        })?);
        Ok(())
    }

    /// Restores the states that `begin` changed.
    #[doc(alias = "End")]
    pub fn end(&mut self, device: &mut Device) -> Result<()> {
        device.apply_state_block(&self.undo.take().ok_or(Error::NotBegun { what: "Line" })?);
        Ok(())
    }

    /// Joins points on the render target, at the nearest depth. Whole coordinates are the centres of pixels.
    #[doc(alias = "Draw")]
    pub fn draw(&mut self, device: &mut Device, points: &[Vec2], color: Color) -> Result<()> {
        let depth = device.get_viewport().min_z;
        let segments = points.windows(2).map(|ends| [ends[0], ends[1]].map(|end| (end + 0.5).extend(depth)));
        self.draw_segments(device, segments, color)
    }

    /// Joins points that `transform` takes to clip space. Width and pattern stay in pixels.
    #[doc(alias = "DrawTransform")]
    pub fn draw_transform(
        &mut self,
        device: &mut Device,
        points: &[Vec3],
        transform: Mat4,
        color: Color,
    ) -> Result<()> {
        let Viewport { x, y, width, height, min_z, max_z } = device.get_viewport();
        let half_pixel = if device.desc().conventions == Conventions::Direct3D9 { 0.5 } else { 0.0 };
        let scale = vec3(width as f32 / 2.0, height as f32 / -2.0, max_z - min_z);
        let middle = vec3(x as f32 + half_pixel + scale.x, y as f32 + half_pixel - scale.y, min_z);
        let segments = points
            .windows(2)
            .filter_map(|ends| beyond_near_plane([ends[0], ends[1]].map(|end| transform * end.extend(1.0))))
            .map(|ends| ends.map(|end| middle + end.truncate() / end.w * scale));
        self.draw_segments(device, segments, color)
    }

    fn draw_segments(
        &mut self,
        device: &mut Device,
        segments: impl Iterator<Item = [Vec3; 2]>,
        color: Color,
    ) -> Result<()> {
        self.vertices.clear();
        // Half a pixel in, so that no pixel's centre lies between two bits of the pattern.
        segments.fold(0.5, |travelled, ends| self.add_segment(ends, travelled, color));
        if self.undo.is_some() {
            return Ok(states::draw_triangles(device, &self.vertices)?);
        }
        self.begin(device)?;
        let drawn = states::draw_triangles(device, &self.vertices);
        self.end(device)?;
        Ok(drawn?)
    }

    /// Adds a segment that starts `travelled` pixels into the pattern, and returns where the next starts.
    fn add_segment(&mut self, [from, to]: [Vec3; 2], travelled: f32, color: Color) -> f32 {
        let along = (to - from).truncate();
        let Some(direction) = along.try_normalize() else { return travelled };
        let (period, arrived) = (32.0 * self.desc.pattern_scale, travelled + along.length());
        let vertex = |end: Vec3, distance: f32, (offset, opacity): (f32, f32)| Vertex {
            position: end + (direction.perp() * offset).extend(0.0),
            color: (Vec4::from(color) * Vec3::ONE.extend(opacity)).into(),
            uv: [distance / period, 0.5],
        };
        // The line's cross-section: offsets from its middle, each with its opacity.
        let half = self.desc.width / 2.0;
        let (core, peak) = ((half - 0.5).abs(), self.desc.width.min(1.0));
        let soft = [(-half - 0.5, 0.0), (-core, peak), (core, peak), (half + 0.5, 0.0)];
        let section = if self.desc.antialias { &soft[..] } else { &[(-half, 1.0), (half, 1.0)] };
        for band in section.windows(2) {
            let start = |side: usize| vertex(from, travelled, band[side]);
            let end = |side: usize| vertex(to, arrived, band[side]);
            self.vertices.extend(states::triangles([start(0), end(0), end(1), start(1)]));
        }
        arrived % period
    }
}

/// The part of a clip-space segment that the near plane leaves.
fn beyond_near_plane([from, to]: [Vec4; 2]) -> Option<[Vec4; 2]> {
    let cut = || from.lerp(to, from.z / (from.z - to.z));
    match (from.z >= 0.0, to.z >= 0.0) {
        (true, true) => Some([from, to]),
        (true, false) => Some([from, cut()]),
        (false, true) => Some([cut(), to]),
        (false, false) => None,
    }
}
