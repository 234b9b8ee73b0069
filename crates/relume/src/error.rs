//! What can go wrong.

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something that relume cannot do.
    #[error("{what} is not supported")]
    Unsupported {
        /// What that is.
        what: String,
    },
}
