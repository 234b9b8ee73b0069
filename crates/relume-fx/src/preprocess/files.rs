//! Finding and reading files as Windows would.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Outcome, error};
use crate::source::{Diagnostic, Span, decode};

/// The most bytes in one file, and in all includes together, counted each time that they are included.
const MAX_TEXT: usize = 16 << 20;
/// The most `#include` lines that may be carried out.
const MAX_INCLUDES: usize = 10_000;

/// Reads files in place of the disk, such as from an archive. Any closure from a path to bytes is one.
///
/// It is asked for each place where an include may be, in order. Paths have `/` for `\` and no `.` or `..`
/// in the middle, and keep the letter case in which they were written.
#[doc(alias = "ID3DXInclude", alias = "ID3DInclude")]
pub trait Resolver: Send + Sync {
    /// The bytes of the file at `path`, or `None` if there is none.
    fn read(&self, path: &Path) -> Option<Vec<u8>>;
}

impl<F: Fn(&Path) -> Option<Vec<u8>> + Send + Sync> Resolver for F {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        self(path)
    }
}

/// The bytes of a file, and its path as the disk spells it.
pub(crate) fn read_file(path: &Path, resolver: Option<&dyn Resolver>) -> io::Result<(PathBuf, Vec<u8>)> {
    let within_limit = |size: u64| match size <= MAX_TEXT as u64 {
        true => Ok(()),
        false => Err(io::Error::other(format!("it is larger than {} MiB", MAX_TEXT >> 20))),
    };
    if let Some(resolver) = resolver {
        let bytes = resolver.read(path).ok_or(io::ErrorKind::NotFound)?;
        return within_limit(bytes.len() as u64).map(|()| (path.to_owned(), bytes));
    }
    let path = if path.exists() { path.to_owned() } else { in_any_case(path).ok_or(io::ErrorKind::NotFound)? };
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::NotFound, "it is not a file"));
    }
    within_limit(metadata.len())?;
    std::fs::read(&path).map(|bytes| (path, bytes))
}

fn in_any_case(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |folder, part| {
        let exact = folder.join(part);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = part.as_os_str().to_string_lossy().to_lowercase();
        let names = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min().map(|name| folder.join(name))
    })
}

/// `name` from `folder`, with `..` resolved in the text as Windows does.
fn join(folder: &Path, name: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in folder.join(name.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}

/// The includes read so far.
#[derive(Default)]
pub(super) struct Includes {
    pub paths: Vec<PathBuf>,
    sought: FxHashMap<PathBuf, Option<(PathBuf, Arc<str>)>>,
    included: usize,
    bytes: usize,
}

impl Includes {
    /// The path and the text of `name`, from the first of `folders` that has it.
    pub fn find(
        &mut self,
        name: &str,
        folders: &[&Path],
        resolver: Option<&dyn Resolver>,
        span: Span,
    ) -> Outcome<(PathBuf, Arc<str>)> {
        let mut places: Vec<_> = folders.iter().map(|folder| join(folder, name)).collect();
        places.dedup();
        for place in &places {
            if !self.sought.contains_key(place) {
                let found = match read_file(place, resolver) {
                    Ok((path, bytes)) => Some((path, decode(&bytes).into())),
                    Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
                    Err(cause) => return error(format!("cannot read `{}`: {cause}", place.display()), span),
                };
                self.paths.extend(found.clone().map(|(path, _)| path).filter(|path| !self.paths.contains(path)));
                self.sought.insert(place.clone(), found);
            }
            if let Some(found) = &self.sought[place] {
                return Ok(found.clone());
            }
        }
        let mut diagnostic = Diagnostic::error(format!("cannot find the include `{name}`"), span);
        diagnostic.notes.extend(places.iter().map(|place| format!("looked for {}", place.display())));
        Err(Box::new(diagnostic))
    }

    /// Counts one inclusion of `text` against the limits.
    pub fn count(&mut self, text: &str, span: Span) -> Outcome<()> {
        self.included += 1;
        self.bytes += text.len();
        if self.included > MAX_INCLUDES || self.bytes > MAX_TEXT {
            return error(format!("includes add up to more than {MAX_INCLUDES} files or {} MiB", MAX_TEXT >> 20), span);
        }
        Ok(())
    }
}
