//! Plays Direct3D 9 programs written as JSON on relume, and compares the pictures.
//!
//! `docs/conformance.md` describes a case. Only relume's public API is used.
//!
//! ```no_run
//! use relume_conformance::{Options, find_cases, run};
//!
//! let cases = find_cases(&["cases/core"])?;
//! let failures = run(&cases, &Options::default(), |failure| println!("{failure}"))?;
//! assert_eq!(failures, 0);
//! # Ok::<(), relume_conformance::Error>(())
//! ```

mod case;
#[cfg(doctest)]
mod manual;
mod picture;
mod player;
mod runner;
mod value;

pub use runner::{Failure, Options, find_cases, run};

/// Why a case could not be played, or how its picture is wrong.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

type Result<T, E = Error> = std::result::Result<T, E>;
