//! Finding files by names that were written on Windows.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Finds the file that a mesh or an effect in `folder` calls `name`.
///
/// Letter case is ignored and backslashes separate folders. Exporters often write a path on the artist's machine, so
/// leading folders are dropped one by one until the rest is found under `folder`.
///
/// ```no_run
/// // Finds models/Maps/skin.DDS, or else models/skin.dds.
/// let texture = relume_assets::find_file("models", r"C:\art\maps\Skin.dds");
/// ```
#[must_use]
pub fn find_file(folder: impl AsRef<Path>, name: &str) -> Option<PathBuf> {
    let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !part.is_empty() && !part.ends_with(':')).collect();
    let tails = (parts.len().saturating_sub(MAX_FOLDERS)..parts.len()).map(|first| &parts[first..]);
    tails.filter_map(|tail| follow(folder.as_ref(), tail)).find(|path| path.is_file())
}

const MAX_FOLDERS: usize = 64;

fn follow(folder: &Path, parts: &[&str]) -> Option<PathBuf> {
    parts.iter().try_fold(folder.to_owned(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = part.to_lowercase();
        let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min().map(|name| folder.join(name))
    })
}

/// The path as it is spelled on this disk: `Media\TIGER.X` may be `media/tiger.x`. Unchanged if nothing matches.
#[must_use]
pub fn respell(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let search = || {
        let root = Path::new(if path.has_root() { "/" } else { "" });
        follow(root, &path.to_str()?.split(['/', '\\']).filter(|part| !part.is_empty()).collect::<Vec<_>>())
    };
    (!path.exists()).then(search).flatten().unwrap_or_else(|| path.to_owned())
}

/// Reads a file as Windows would find it, and names it in any error.
pub(crate) fn read_with<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(respell(path)).map_err(Error::from);
    bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.in_file(path))
}
