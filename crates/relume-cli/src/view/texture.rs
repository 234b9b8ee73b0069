//! A texture's faces, layers or slices side by side, above its mip levels.

use std::path::{Path, PathBuf};

use relume::glam::{Mat4, UVec2, Vec2, uvec2, vec2};
use relume::{Color, Device, Factory, Filter, Format, Rect, SamplerState, Texture, TextureDesc, bytemuck};
use relume_app::{Frame, Result};
use relume_assets::{Image, ImageKind};
use relume_kit::{Sprite, SpriteDesc, SpriteFlags};

use super::{Controls, Subject};

/// The column and row of each face when a cube is unfolded.
const CROSS: [[u32; 2]; 6] = [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]];
const MARGIN: f32 = 8.0;
/// The side of a square of the checks.
const SQUARE: f32 = 12.0;
/// The squares along a side of their texture, which is enough for any window.
const CHECKS: u32 = 512;

pub struct TextureView {
    /// The pictures of each level.
    levels: Vec<Vec<Texture>>,
    is_cube: bool,
    /// Shows through where a picture is transparent.
    checks: Texture,
    sprite: Sprite,
}

impl TextureView {
    pub fn load(factory: &Factory, path: &Path) -> Result<Self> {
        let image = Image::from_file(path)?;
        let levels = (0..image.levels().len() as u32).map(|level| pictures(factory, &image, level));
        let is_cube = image.kind() == ImageKind::Cube && image.size()[2] == 6;
        let greys: Vec<u8> =
            (0..CHECKS * CHECKS).map(|at| if (at + at / CHECKS).is_multiple_of(2) { 90 } else { 120 }).collect();
        let desc = TextureDesc { size: [CHECKS; 2], format: Format::L8, ..Default::default() };
        let checks = factory.create_texture_with_data(&desc, &greys)?;
        Ok(Self { levels: levels.collect::<Result<_>>()?, is_cube, checks, sprite: Sprite::new() })
    }

    /// The proportions that pictures are shown in. A thin one, such as a 1D texture, is widened.
    fn shape(&self) -> Vec2 {
        let size = UVec2::from(self.levels[0][0].size()).as_vec2();
        size.max(Vec2::splat(size.max_element() / 16.0))
    }

    /// Adds a level's pictures, as large as fits `room`.
    fn add_level(&mut self, level: usize, room: Vec2) -> Result {
        let count = self.levels[level].len() as u32;
        let columns = if self.is_cube { 4 } else { (count as f32).sqrt().ceil() as u32 };
        let grid = uvec2(columns, if self.is_cube { 3 } else { count.div_ceil(columns) }).as_vec2();
        let shape = self.shape();
        let cell = shape * (room / (grid * shape)).min_element();
        let corner = MARGIN + (room - grid * cell) / 2.0;
        for index in 0..count {
            let place =
                if self.is_cube { CROSS[index as usize].into() } else { uvec2(index % columns, index / columns) };
            self.add(level, index as usize, corner + place.as_vec2() * cell, cell)?;
        }
        Ok(())
    }

    /// Adds a row with the first picture of each level.
    fn add_chain(&mut self, corner: Vec2, room: Vec2) -> Result {
        let shape = self.shape();
        let slot = vec2(room.x / self.levels.len() as f32, room.y);
        let cell = shape * (slot * vec2(0.9, 1.0) / shape).min_element();
        (0..self.levels.len()).try_for_each(|level| {
            self.add(level, 0, corner + Vec2::X * slot * level as f32 + (slot - cell) / 2.0, cell)
        })
    }

    fn add(&mut self, level: usize, index: usize, corner: Vec2, size: Vec2) -> Result {
        let squares = Rect::of_size((size / SQUARE).ceil().max(Vec2::ONE).as_uvec2().into());
        let picture = &self.levels[level][index];
        for (texture, source) in [(&self.checks, squares), (picture, Rect::of_size(picture.size()))] {
            let scale = size / UVec2::from(source.size()).as_vec2();
            self.sprite.set_transform(Mat4::from_translation(corner.extend(0.0)) * Mat4::from_scale(scale.extend(1.0)));
            self.sprite.draw(texture, &SpriteDesc { source: Some(source), ..Default::default() })?;
        }
        Ok(())
    }
}

impl Subject for TextureView {
    fn choices(&self) -> (&'static str, Vec<String>) {
        ("level", (0..self.levels.len()).map(|level| level.to_string()).collect())
    }

    fn mode_help(&self) -> &'static str {
        "alpha on or off"
    }

    fn other_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn draw(&mut self, device: &mut Device, frame: &Frame, controls: &Controls) -> Result {
        let room = (UVec2::from(frame.size).as_vec2() - 2.0 * MARGIN).max(Vec2::ONE);
        let chain_height = if self.levels.len() > 1 { room.y / 7.0 } else { 0.0 };
        self.sprite.begin(
            device,
            if controls.mode.is_multiple_of(2) { SpriteFlags::ALPHA_BLEND } else { SpriteFlags::empty() },
        )?;
        device.set_sampler_state(0, SamplerState::MagFilter(Filter::Point));
        self.add_level(controls.choice, room - Vec2::Y * 1.1 * chain_height)?;
        self.add_chain(vec2(MARGIN, MARGIN + room.y - chain_height), vec2(room.x, chain_height))?;
        Ok(self.sprite.end(device)?)
    }
}

/// A level's pictures in eight bits. Signed values are shown with zero as grey.
fn pictures(factory: &Factory, image: &Image, level: u32) -> Result<Vec<Texture>> {
    let ([width, height, _], format) = (image.level_size(level), image.format());
    let signed = format.is_signed() && !format.is_float();
    let color = |texel: &[f32; 4]| {
        let value = relume::glam::Vec4::from(*texel);
        Color::from(if signed { value * 0.5 + 0.5 } else { value })
    };
    let texels: Vec<Color> = image.texels(level)?.iter().map(color).collect();
    let desc = TextureDesc {
        size: [width, height],
        format: Format::A8R8G8B8,
        mips: relume::Mips::Generated,
        ..Default::default()
    };
    let upload = |picture: &[Color]| Ok(factory.create_texture_with_data(&desc, bytemuck::cast_slice(picture))?);
    texels.chunks((width * height) as usize).map(upload).collect()
}
