//! Plays the project's cases, and tests the runner itself.

mod cases;
mod limits;
mod porting;
mod runner;
mod writers;

use std::path::{Path, PathBuf};

use relume::Backend;

const BACKENDS: &[Backend] = if cfg!(windows) {
    &[Backend::Dx12]
} else if cfg!(target_vendor = "apple") {
    &[Backend::Metal]
} else {
    &[Backend::Vulkan, Backend::Gl]
};

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn failed_pictures(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}
