//! Textures from files and images, and back.
//!
//! ```
//! use relume::{Color, Device, DeviceDesc, Format};
//! use relume_kit::texture::{self, FileFormat, Image, TextureOptions};
//!
//! let mut device = Device::new(&DeviceDesc::headless(8, 8))?;
//! let file = Image::flat(Format::L8, 2, 1, vec![0, 255])?.to_bytes(FileFormat::Png)?;
//!
//! let keyed = TextureOptions { color_key: Some(Color::BLACK), ..Default::default() };
//! let texture = texture::texture_from_bytes(&device, &file, &keyed)?;
//! assert_eq!(texture::image_of_texture(&mut device, &texture)?.texels(0)?, [[0.0; 4], [1.0; 4]]);
//! # Ok::<(), relume_kit::Error>(())
//! ```

mod create;
mod transfer;

pub use relume_assets::{FileFormat, Filter as ImageFilter, Image, ImageKind};

pub use self::create::{
    TextureOptions, TextureSize, texture_from_bytes, texture_from_file, texture_from_file_with, texture_from_image,
};
pub use self::transfer::{
    filter_texture, image_of_surface, image_of_texture, load_surface, save_surface, save_texture,
};
