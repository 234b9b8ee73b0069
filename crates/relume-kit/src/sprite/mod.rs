//! Batches of textured rectangles.

pub(crate) mod states;

use std::fmt;

use glam::{Mat3, Mat4, Vec2, Vec3, vec2};
use relume::{Color, Device, Rect, StateBlock, Texture, Transform};
use rustc_hash::FxHashMap;

use crate::{Error, Result};
use states::Vertex;

bitflags::bitflags! {
    /// How a batch of sprites is drawn.
    #[doc(alias = "D3DXSPRITE")]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SpriteFlags: u32 {
        /// `end` leaves the states as the batch set them.
        const DO_NOT_SAVE_STATE = 1;
        /// `begin` keeps the caller's shaders and render, stage and sampler states.
        const DO_NOT_MODIFY_RENDER_STATE = 2;
        /// Positions go through the device's world, view and projection transforms, instead of being pixels.
        const OBJECT_SPACE = 4;
        /// Each sprite turns about its centre to face the camera of the device's transforms.
        const BILLBOARD = 8;
        /// Blends by alpha, and skips the pixels whose alpha is zero.
        const ALPHA_BLEND = 16;
        /// Draws the sprites of each texture together. With a depth order, only among sprites of equal depth.
        const SORT_TEXTURE = 32;
        /// Draws the nearest sprites first.
        const SORT_DEPTH_FRONT_TO_BACK = 64;
        /// Draws the farthest sprites first.
        const SORT_DEPTH_BACK_TO_FRONT = 128;
    }
}

/// Which part of a texture a sprite shows, where, and in what tint. One texel is one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteDesc {
    /// The texels to show, or all of them.
    pub source: Option<Rect>,
    /// The point that lands on `position`, from the top left of `source`.
    pub center: Vec3,
    /// Where it goes, before the batch's transform.
    pub position: Vec3,
    /// Multiplies the texture.
    pub color: Color,
}

impl Default for SpriteDesc {
    fn default() -> Self {
        Self { source: None, center: Vec3::ZERO, position: Vec3::ZERO, color: Color::WHITE }
    }
}

impl SpriteDesc {
    /// A whole texture, with its top left corner here.
    pub fn at(x: f32, y: f32) -> Self {
        Self { position: Vec3::new(x, y, 0.0), ..Self::default() }
    }
}

struct Quad {
    /// Its place among the batch's textures.
    texture: usize,
    center: Vec3,
    corners: [Vertex; 4],
    depth: f32,
}

/// Collects textured rectangles, and draws each run of them that shares a texture with one call.
///
/// Between batches it holds nothing of the device, so a lost device needs no care.
///
/// ```
/// use relume::{Device, DeviceDesc, TextureDesc};
/// use relume_kit::{Sprite, SpriteDesc, SpriteFlags};
///
/// let mut device = Device::new(&DeviceDesc::headless(64, 64))?;
/// let dot = device.create_texture_with_data(&TextureDesc { size: [1, 1], ..Default::default() }, &[255; 4])?;
///
/// let mut sprite = Sprite::new();
/// sprite.begin(&mut device, SpriteFlags::ALPHA_BLEND)?;
/// sprite.draw(&dot, &SpriteDesc::at(3.0, 0.0))?;
/// sprite.end(&mut device)?;
/// assert_eq!(device.read_back_buffer()?.rgba[12..15], [255; 3]);
/// # Ok::<(), relume_kit::Error>(())
/// ```
#[doc(alias = "ID3DXSprite")]
#[derive(Default)]
pub struct Sprite {
    transform: Mat4,
    /// The flags of the open batch.
    open: Option<SpriteFlags>,
    undo: Option<StateBlock>,
    textures: Vec<Texture>,
    places: FxHashMap<Texture, usize>,
    quads: Vec<Quad>,
    vertices: Vec<Vertex>,
}

impl fmt::Debug for Sprite {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Sprite")
            .field("transform", &self.transform)
            .field("open", &self.open)
            .finish_non_exhaustive()
    }
}

impl Sprite {
    /// A batcher with the identity as its transform.
    #[doc(alias = "D3DXCreateSprite")]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the transform of the sprites that follow.
    #[doc(alias = "SetTransform")]
    pub fn set_transform(&mut self, transform: Mat4) {
        self.transform = transform;
    }

    /// The transform of the sprites that follow.
    #[doc(alias = "GetTransform")]
    pub fn get_transform(&self) -> Mat4 {
        self.transform
    }

    /// Opens a batch and sets the device's states for it. States set after this call apply to the sprites.
    #[doc(alias = "Begin")]
    pub fn begin(&mut self, device: &mut Device, flags: SpriteFlags) -> Result<()> {
        self.begin_with(device, flags, |_| ())
    }

    /// As `begin`, with more states to set and to restore.
    pub(crate) fn begin_with(
        &mut self,
        device: &mut Device,
        flags: SpriteFlags,
        set_more: impl Fn(&mut Device),
    ) -> Result<()> {
        if self.open.is_some() {
            return Err(Error::AlreadyBegun { what: "Sprite" });
        }
        let set_states = |device: &mut Device| {
            states::set_input(device);
            if !flags.contains(SpriteFlags::DO_NOT_MODIFY_RENDER_STATE) {
                states::set_shading(device, flags.contains(SpriteFlags::ALPHA_BLEND));
            }
            if !flags.contains(SpriteFlags::OBJECT_SPACE) {
                states::set_pixel_space(device);
            }
            set_more(device);
        };
        if flags.contains(SpriteFlags::DO_NOT_SAVE_STATE) {
            set_states(device);
        } else {
            self.undo = Some(states::set_undoably(device, set_states)?);
        }
        self.open = Some(flags);
        Ok(())
    }

    /// Adds a sprite to the open batch.
    #[doc(alias = "Draw")]
    pub fn draw(&mut self, texture: &Texture, desc: &SpriteDesc) -> Result<()> {
        self.flags()?;
        let size = texture.size();
        let source = desc.source.unwrap_or(Rect::of_size(size));
        let (near, far) =
            (vec2(source.left as f32, source.top as f32), vec2(source.right as f32, source.bottom as f32));
        let texel = vec2(size[0] as f32, size[1] as f32).recip();
        let corner = |at: Vec2| Vertex {
            position: self.transform.transform_point3((at - near).extend(0.0) - desc.center + desc.position),
            color: desc.color,
            uv: (at * texel).into(),
        };
        let corners = [near, vec2(far.x, near.y), far, vec2(near.x, far.y)].map(corner);
        let center = self.transform.transform_point3(desc.position);
        let texture = self.place_of(texture);
        self.quads.push(Quad { texture, center, corners, depth: 0.0 });
        Ok(())
    }

    /// The sprites that wait for the next [`flush`](Self::flush). Each is two triangles.
    pub fn waiting(&self) -> usize {
        self.quads.len()
    }

    /// Draws the sprites added so far, with the device's present states. The batch stays open.
    #[doc(alias = "Flush")]
    pub fn flush(&mut self, device: &mut Device) -> Result<()> {
        let flags = self.flags()?;
        self.arrange(device, flags);
        let drawn = self.quads.chunk_by(|a, b| a.texture == b.texture).try_for_each(|run| {
            self.vertices.clear();
            self.vertices.extend(run.iter().flat_map(|quad| states::triangles(quad.corners)));
            device.set_texture(0, &self.textures[run[0].texture]);
            states::draw_triangles(device, &self.vertices)
        });
        self.quads.clear();
        self.textures.clear();
        self.places.clear();
        Ok(drawn?)
    }

    /// Draws what is left, and restores the states that `begin` changed.
    #[doc(alias = "End")]
    pub fn end(&mut self, device: &mut Device) -> Result<()> {
        let drawn = self.flush(device);
        self.open = None;
        if let Some(undo) = self.undo.take() {
            device.apply_state_block(&undo);
        }
        drawn
    }

    fn flags(&self) -> Result<SpriteFlags> {
        self.open.ok_or(Error::NotBegun { what: "Sprite" })
    }

    fn place_of(&mut self, texture: &Texture) -> usize {
        match self.quads.last() {
            Some(last) if self.textures[last.texture] == *texture => last.texture,
            _ => *self.places.entry(texture.clone()).or_insert_with(|| {
                self.textures.push(texture.clone());
                self.textures.len() - 1
            }),
        }
    }

    /// Turns billboards and sorts. Sprites that the order does not tell apart stay in the order of their calls.
    fn arrange(&mut self, device: &Device, flags: SpriteFlags) {
        let world_view = device.get_transform(Transform::View) * device.get_transform(Transform::World);
        if flags.contains(SpriteFlags::BILLBOARD) {
            let (_, rotation, _) = world_view.to_scale_rotation_translation();
            let turn = Mat3::from_quat(rotation).transpose();
            for Quad { center, corners, .. } in &mut self.quads {
                corners.iter_mut().for_each(|corner| corner.position = *center + turn * (corner.position - *center));
            }
        }
        if flags.contains(SpriteFlags::SORT_TEXTURE) {
            self.quads.sort_by_key(|quad| quad.texture);
        }
        if flags.intersects(SpriteFlags::SORT_DEPTH_FRONT_TO_BACK | SpriteFlags::SORT_DEPTH_BACK_TO_FRONT) {
            // Clip-space z grows with distance in left-handed and right-handed scenes alike.
            let depth = (device.get_transform(Transform::Projection) * world_view).row(2);
            let depth = if flags.contains(SpriteFlags::SORT_DEPTH_BACK_TO_FRONT) { -depth } else { depth };
            self.quads.iter_mut().for_each(|quad| quad.depth = depth.dot(quad.center.extend(1.0)));
            self.quads.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        }
    }
}
