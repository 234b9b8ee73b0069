//! The textures that a mesh's materials name.

use std::path::{Path, PathBuf};

use relume::{Factory, Texture};
use relume_assets::{find_file, respell};
use rustc_hash::FxHashMap;

use crate::texture::texture_from_file;

/// Loads each of a folder's textures once, however many materials name it.
pub(crate) struct TextureFolder<'a> {
    factory: &'a Factory,
    folder: PathBuf,
    by_name: FxHashMap<String, Option<Texture>>,
}

impl<'a> TextureFolder<'a> {
    pub(crate) fn new(factory: &'a Factory, folder: &Path) -> Self {
        Self { factory, folder: respell(folder), by_name: FxHashMap::default() }
    }

    /// The folder that a file lies in.
    pub(crate) fn beside(factory: &'a Factory, file: &Path) -> Self {
        Self::new(factory, respell(file).parent().unwrap_or(Path::new("")))
    }

    /// Meshes often name textures that were never shipped with them, and Direct3D programs then draw without.
    pub(crate) fn load(&mut self, name: &str) -> Option<Texture> {
        let load = || {
            let Some(file) = find_file(&self.folder, name) else {
                log::warn!("the texture `{name}` is not in `{}`; drawing without it", self.folder.join("").display());
                return None;
            };
            texture_from_file(self.factory, file).inspect_err(|error| log::warn!("{error}; drawing without it")).ok()
        };
        self.by_name.entry(name.to_owned()).or_insert_with(load).clone()
    }
}
