//! The crate's one error type.

use std::fmt;
use std::path::{Path, PathBuf};

use relume_types::texel::TexelError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// In text. Both numbers start at 1.
    #[allow(missing_docs)]
    Text { line: usize, column: usize },
    /// In binary data. In a compressed `.x` file, bytes are counted after inflation.
    Byte(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { line, column } => write!(f, "line {line}, column {column}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
        }
    }
}

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The data is damaged, or is of another kind.
    #[error("{0}")]
    Malformed(String),
    /// The data is valid, and uses something that relume lacks.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// The data is past one of the limits in the manual.
    #[error("{0}")]
    TooLarge(String),
    /// The call's arguments do not fit together.
    #[error("{0}")]
    InvalidCall(String),
    /// Texels could not be converted.
    #[error(transparent)]
    Texel(#[from] TexelError),
}

impl ErrorKind {
    pub(crate) fn at(self, position: Position) -> Error {
        Error(Box::new(Details { kind: self, file: None, position: Some(position) }))
    }
}

/// A failure, with the file and the place in it where they are known.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    position: Option<Position>,
}

impl Error {
    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The file, if the data came from one.
    #[must_use]
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in the data reading stopped.
    #[must_use]
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// Names the file that the data came from.
    #[must_use]
    pub fn in_file(mut self, path: &Path) -> Self {
        self.0.file = Some(path.to_owned());
        self
    }

    pub(crate) fn malformed(offset: usize, message: impl Into<String>) -> Self {
        ErrorKind::Malformed(message.into()).at(Position::Byte(offset))
    }

    pub(crate) fn invalid_call(message: impl Into<String>) -> Self {
        ErrorKind::InvalidCall(message.into()).into()
    }
}

impl<K: Into<ErrorKind>> From<K> for Error {
    fn from(kind: K) -> Self {
        Self(Box::new(Details { kind: kind.into(), file: None, position: None }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        self.kind().fmt(f)
    }
}

impl std::error::Error for Error {}
