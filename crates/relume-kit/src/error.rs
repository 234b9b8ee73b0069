//! The kit's error type.

use relume::{DeclarationError, Semantic};

/// The result of a call to the kit.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call to the kit failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device refused a call.
    #[error(transparent)]
    Device(#[from] relume::Error),
    /// A mesh or an image could not be read or written.
    #[error(transparent)]
    Asset(#[from] relume_assets::Error),
    /// Vertex elements do not make a declaration.
    #[error(transparent)]
    Declaration(#[from] DeclarationError),
    /// The operation reads an element that the mesh's vertices lack.
    #[error("the mesh has no {0} element; add one with `MeshData::clone_as` and fill it with `MeshData::write`")]
    MissingElement(Semantic),
    /// The bytes given as a font are not one.
    #[error("the data is not a usable .ttf, .otf or .ttc font")]
    BadFontData,
    /// A batch or a scene was begun twice.
    #[error("this `{what}` has begun already; end it first")]
    AlreadyBegun {
        /// The type that was called.
        what: &'static str,
    },
    /// A call belongs between the beginning and the end of a batch or a scene.
    #[error("this `{what}` has not begun")]
    NotBegun {
        /// The type that was called.
        what: &'static str,
    },
    /// The arguments do not fit together, or are past a limit.
    #[error("{0}")]
    InvalidCall(String),
}

/// Fails with [`Error::InvalidCall`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::InvalidCall(format!($($message)+)));
        }
    };
}

pub(crate) use require;
