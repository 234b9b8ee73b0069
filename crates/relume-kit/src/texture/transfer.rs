//! Between images and textures that exist.

use std::path::Path;

use relume::{Color, Device, Rect, Surface, Texture, TextureKind};

use super::{Image, ImageFilter, ImageKind};
use crate::error::{Result, require};

/// Reads a surface back, in its own format.
///
/// # Errors
/// Those of [`Device::read_surface`].
pub fn image_of_surface(device: &mut Device, surface: &Surface) -> Result<Image> {
    let [width, height] = surface.size();
    Ok(Image::flat(surface.format(), width, height, device.read_surface(surface)?)?)
}

/// Reads a texture back, with all its faces, slices or layers and its levels.
///
/// # Errors
/// Those of [`Device::read_surface`].
pub fn image_of_texture(device: &mut Device, texture: &Texture) -> Result<Image> {
    read_levels(device, texture, texture.levels())
}

/// Writes a surface to a file of the kind that the path's extension names.
///
/// # Errors
/// Those of [`image_of_surface`] and [`Image::save`].
#[doc(alias = "D3DXSaveSurfaceToFile")]
pub fn save_surface(device: &mut Device, surface: &Surface, path: impl AsRef<Path>) -> Result<()> {
    Ok(image_of_surface(device, surface)?.save(path)?)
}

/// Writes a texture to a file of the kind that the path's extension names. Only a `.dds` file keeps all of it.
///
/// # Errors
/// Those of [`image_of_texture`] and [`Image::save`].
#[doc(alias = "D3DXSaveTextureToFile")]
pub fn save_texture(device: &mut Device, texture: &Texture, path: impl AsRef<Path>) -> Result<()> {
    Ok(image_of_texture(device, texture)?.save(path)?)
}

/// Stretches a flat image over a surface, or over a rectangle of it, and converts it to the surface's format.
///
/// # Errors
/// If the image is not flat, and those of [`Device::write_surface`].
#[doc(alias = "D3DXLoadSurfaceFromFile", alias = "D3DXLoadSurfaceFromMemory", alias = "D3DXLoadSurfaceFromSurface")]
pub fn load_surface(
    device: &mut Device,
    surface: &Surface,
    rect: Option<Rect>,
    image: Image,
    filter: ImageFilter,
    color_key: Option<Color>,
) -> Result<()> {
    require!(image.kind() == ImageKind::Flat, "a surface takes a flat image, and not {image:?}");
    let [width, height] = rect.map_or(surface.size(), |rect| rect.size());
    let image = match color_key {
        Some(key) => image.with_color_key(key)?,
        None => image,
    };
    let image = image.with_mips(Some(1), filter)?.resized([width, height, 1], filter)?.converted(surface.format())?;
    Ok(device.write_surface(surface, rect, &image.levels()[0])?)
}

/// Makes a texture's lower levels anew from its top one.
///
/// # Errors
/// If relume cannot write the texture's format, as with BC7.
#[doc(alias = "D3DXFilterTexture")]
pub fn filter_texture(device: &mut Device, texture: &Texture, filter: ImageFilter) -> Result<()> {
    let image = read_levels(device, texture, 1)?.with_mips(Some(texture.levels()), filter)?;
    let image = image.converted(texture.format())?;
    for level in 1..texture.levels() {
        for (layer, texels) in (0..).map_while(|layer| Some((layer, image.surface(level, layer)?))) {
            device.write_surface(&texture.layer(layer, level)?, None, texels)?;
        }
    }
    Ok(())
}

fn read_levels(device: &mut Device, texture: &Texture, count: u32) -> Result<Image> {
    let kind = match texture.kind() {
        TextureKind::D2 => ImageKind::Flat,
        TextureKind::Cube | TextureKind::CubeArray(_) => ImageKind::Cube,
        TextureKind::Volume(_) => ImageKind::Volume,
        TextureKind::Array(_) => ImageKind::Array,
    };
    let pictures = |level: u32| texture.kind().layers() * (texture.kind().depth() >> level).max(1);
    let mut levels = vec![Vec::new(); count as usize];
    for (level, bytes) in (0..).zip(&mut levels) {
        for layer in 0..pictures(level) {
            bytes.append(&mut device.read_surface(&texture.layer(layer, level)?)?);
        }
    }
    let [width, height] = texture.size();
    Ok(Image::new(kind, texture.format(), [width, height, pictures(0)], levels)?)
}
