//! Noticing that files have been saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(300);

/// A file's time and length, if it exists.
type Stamp = Option<(SystemTime, u64)>;

/// Looks at a few files by name, so it does not matter whether an editor writes a file or replaces it.
pub struct Watch {
    /// The main file comes first.
    files: Vec<(PathBuf, Stamp)>,
    looked: Instant,
}

impl Watch {
    pub fn new(main: &Path, others: Vec<PathBuf>) -> Self {
        let mut watch = Self { files: vec![(main.to_owned(), stamp(main))], looked: Instant::now() };
        watch.set_other_files(others);
        watch
    }

    pub fn set_other_files(&mut self, others: Vec<PathBuf>) {
        self.files.truncate(1);
        self.files.extend(others.iter().map(|path| (path.clone(), stamp(path))));
    }

    /// Whether it is time for another look.
    pub fn is_due(&self) -> bool {
        self.looked.elapsed() >= INTERVAL
    }

    /// Whether any file differs from the last look.
    pub fn has_changed(&mut self) -> bool {
        self.looked = Instant::now();
        let mut changed = false;
        for (path, seen) in &mut self.files {
            changed |= std::mem::replace(seen, stamp(path)) != *seen;
        }
        changed
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_save_of_any_file_is_noticed_once() {
        let folder = tempfile::tempdir().unwrap();
        let [main, include] = ["a.fx", "b.fxh"].map(|name| folder.path().join(name));
        std::fs::write(&main, "1").unwrap();
        let mut watch = Watch::new(&main, vec![include.clone()]);
        assert!(!watch.has_changed());
        for path in [&main, &include] {
            std::fs::write(path, "22").unwrap();
            assert_eq!([watch.has_changed(), watch.has_changed()], [true, false]);
        }
    }
}
