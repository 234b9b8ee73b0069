//! relume's workloads, their hand-written wgpu baselines, and reports.
//!
//! A [`Workload`] is one scene, drawn by several [`Renderer`]s: through relume as a Direct3D programmer
//! would write it, and in plain wgpu with one call for each draw. A [`Bench`] times them in turns and
//! gives a [`Row`] for each. [`command`] is the `relume bench` command line.
//!
//! ```
//! use relume::DeviceDesc;
//! use relume_bench::{Bench, Workload};
//! use std::time::Duration;
//!
//! let mut bench = Bench::new(DeviceDesc::default())?;
//! let rows = bench.measure_workload(Workload::Meshes, 100, Duration::ZERO)?;
//! assert!(rows.iter().all(|row| row.picture == rows[0].picture));
//! # Ok::<(), relume_bench::Error>(())
//! ```

mod baseline;
mod bench;
pub mod command;
mod direct3d;
mod error;
pub mod inputs;
mod measure;
pub mod report;
mod scene;
mod workload;

pub use baseline::gpu::Gpu;
pub use bench::Bench;
pub use error::{Error, Result};
pub use measure::Renderer;
pub use report::{Row, Summary};
pub use scene::{Demo, Scene};
pub use workload::Workload;
