//! The files of one compilation, places in them, and messages about those places.

mod diagnostic;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use diagnostic::{Diagnostic, Error, Report, Severity};

/// Turns a file's bytes into text. A byte-order mark selects UTF-16; bytes that are not UTF-8 become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A range of bytes in [`Sources`], whose files lie one after another. The first file starts at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// From the start of `self` to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.end) }
    }

    /// The part of `self` at `range`, which counts from its start.
    #[must_use]
    pub fn slice(self, range: Range<usize>) -> Span {
        Span { start: self.start + range.start as u32, end: self.start + range.end as u32 }
    }
}

#[derive(Clone, Debug)]
struct File {
    name: String,
    text: Arc<str>,
    start: u32,
    included_from: Option<Span>,
    /// Where each line ends, found when a line is first asked for.
    line_ends: OnceLock<Vec<usize>>,
}

impl File {
    /// `span` within this file, cut off at its end.
    fn range(&self, span: Span) -> Range<usize> {
        let offset = |position: u32| self.text.floor_char_boundary(position.saturating_sub(self.start) as usize);
        offset(span.start)..offset(span.end.max(span.start))
    }
}

/// The files that spans point into.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    /// Adds a file and returns the span of its whole text. `included_from` is its `#include` line.
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>, included_from: Option<Span>) -> Span {
        // The gap of one byte keeps the end of a file from being the start of the next.
        let start = self.files.last().map_or(0, |last| last.start + last.text.len() as u32 + 1);
        let text = text.into();
        let span = Span { start, end: start + text.len() as u32 };
        self.files.push(File { name: name.into(), text, start, included_from, line_ends: OnceLock::new() });
        span
    }

    /// The text at `span`.
    pub fn text(&self, span: Span) -> &str {
        self.file(span).map_or("", |file| &file.text[file.range(span)])
    }

    /// The name of the file in which `span` starts.
    pub fn name(&self, span: Span) -> &str {
        self.file(span).map_or("", |file| &file.name)
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let Some(file) = self.file(span) else { return 0 };
        let line_ends = file.line_ends.get_or_init(|| file.text.match_indices('\n').map(|(at, _)| at).collect());
        let start = file.range(span).start;
        line_ends.partition_point(|&end| end < start) + 1
    }

    fn file(&self, span: Span) -> Option<&File> {
        let after = self.files.partition_point(|file| file.start <= span.start);
        self.files.get(after.checked_sub(1)?)
    }
}
