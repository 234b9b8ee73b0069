//! The texture that holds a font's glyphs.

use cosmic_text::{CacheKey, SwashCache, SwashContent, SwashImage};
use etagere::{BucketedAtlasAllocator, size2};
use glam::{IVec2, ivec2};
use relume::{Color, Device, Factory, Format, Rect, Texture, TextureDesc};
use rustc_hash::FxHashMap;

use super::faces::Faces;
use crate::Result;

const LARGEST_SIDE: u32 = 4096;
/// White, so that filtering does not darken the edges of scaled text.
const CLEAR: Color = Color::rgba(255, 255, 255, 0);

/// Where a glyph's picture is, with a clear border of one texel.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) source: Rect,
    /// From the pen position to the picture's top left.
    pub(super) offset: IVec2,
    /// Whether it has colours of its own, as an emoji does.
    pub(super) colored: bool,
}

/// When the texture is full, a new one takes over: twice as wide, up to a limit. Sprites that wait to be drawn
/// keep the old one alive, and nothing that they show is ever overwritten.
pub(super) struct Atlas {
    pub(super) texture: Texture,
    space: BucketedAtlasAllocator,
    /// `None` for a glyph that draws nothing.
    cells: FxHashMap<CacheKey, Option<Cell>>,
    rasterizer: SwashCache,
}

impl Atlas {
    pub(super) fn new(factory: &Factory, side: u32) -> Result<Self> {
        let side = side.next_power_of_two().min(largest_side(factory));
        let desc = TextureDesc { label: "glyphs", size: [side; 2], format: Format::A8R8G8B8, ..Default::default() };
        Ok(Self {
            texture: factory.create_texture(&desc)?,
            space: BucketedAtlasAllocator::new(size2(side as i32, side as i32)),
            cells: FxHashMap::default(),
            rasterizer: SwashCache::new(),
        })
    }

    /// The glyph's cell in the present texture.
    pub(super) fn cell(&mut self, device: &mut Device, faces: &mut Faces, key: CacheKey) -> Result<Option<Cell>> {
        if let Some(&cell) = self.cells.get(&key) {
            return Ok(cell);
        }
        let cell = match self.rasterizer.get_image_uncached(&mut faces.system, key) {
            Some(image) if !image.data.is_empty() => self.insert(device, &image, faces.embolden)?,
            _ => None,
        };
        self.cells.insert(key, cell);
        Ok(cell)
    }

    fn insert(&mut self, device: &mut Device, image: &SwashImage, embolden: u32) -> Result<Option<Cell>> {
        let place = image.placement;
        let size = size2((place.width + embolden + 2) as i32, (place.height + 2) as i32);
        let mut fresh = false;
        let corner = loop {
            let side = self.texture.size()[0];
            match self.space.allocate(size) {
                Some(allocation) => break allocation.rectangle.min,
                None if fresh && side == largest_side(device) => {
                    log::warn!("a glyph of {}x{} pixels fits no texture, and is left out", place.width, place.height);
                    return Ok(None);
                }
                None => (*self, fresh) = (Self::new(device, 2 * side)?, true),
            }
        };
        let source = Rect::new(corner.x, corner.y, corner.x + size.width, corner.y + size.height);
        let texels = bordered(image, embolden as usize);
        device.write_surface(&self.texture.surface(0)?, Some(source), bytemuck::cast_slice(&texels))?;
        let colored = image.content == SwashContent::Color;
        Ok(Some(Cell { source, offset: ivec2(place.left - 1, -place.top - 1), colored }))
    }
}

fn largest_side(factory: &Factory) -> u32 {
    LARGEST_SIDE.min(factory.caps().max_texture_size)
}

/// The glyph's texels inside a clear border. It is struck `embolden` more times, each a pixel to the right.
fn bordered(image: &SwashImage, embolden: usize) -> Vec<Color> {
    let (width, height) = (image.placement.width as usize, image.placement.height as usize);
    let pitch = width + embolden + 2;
    let mut texels = vec![CLEAR; pitch * (height + 2)];
    let bytes = if image.content == SwashContent::Mask { 1 } else { 4 };
    for (index, texel) in image.data.chunks_exact(bytes).enumerate() {
        let at = (index / width + 1) * pitch + index % width + 1;
        match *texel {
            [red, green, blue, alpha] => texels[at] = Color::rgba(red, green, blue, alpha),
            _ => {
                let ink = Color::rgba(255, 255, 255, texel[0]);
                texels[at..=at + embolden].iter_mut().for_each(|struck| struck.0 = struck.0.max(ink.0));
            }
        }
    }
    texels
}
