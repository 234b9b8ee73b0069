//! Why a benchmark could not run.

use std::path::{Path, PathBuf};

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a benchmark could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// relume refused a call.
    #[error(transparent)]
    Relume(#[from] relume::Error),
    /// wgpu refused a call of a baseline.
    #[error("a wgpu baseline failed: {0}")]
    Baseline(Cause),
    /// A demo failed.
    #[error(transparent)]
    Demo(Cause),
    /// The command line names a workload that does not exist.
    #[error("there is no workload or demo `{name}`; the choices are {choices}")]
    UnknownWorkload {
        /// The name that was given.
        name: String,
        /// The names that exist.
        choices: String,
    },
    /// The options leave no adapter to measure.
    #[error("no adapter fits the options; `relume caps` lists the adapters and their tiers")]
    NoAdapter,
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Cause,
    },
    /// A process could not be started or heard.
    #[error("cannot run a measuring process: {0}")]
    Process(#[from] std::io::Error),
    /// Some measurements failed. The others are in the reports.
    #[error("some measurements failed:\n{}", .0.join("\n"))]
    Failed(Vec<String>),
}

impl Error {
    /// The exit status of a program that ends with this error: 2 for a wrong call, otherwise 1.
    pub fn exit_status(&self) -> u8 {
        if matches!(self, Self::UnknownWorkload { .. }) { 2 } else { 1 }
    }

    pub(crate) fn baseline(cause: impl Into<Cause>) -> Self {
        Self::Baseline(cause.into())
    }

    pub(crate) fn file(path: &Path, cause: impl Into<Cause>) -> Self {
        Self::File { path: path.to_owned(), cause: cause.into() }
    }
}
