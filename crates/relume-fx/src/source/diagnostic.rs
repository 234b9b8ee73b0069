//! Messages about source text, printed in rustc's style.

use std::fmt;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;

use super::{Sources, Span};

/// An [`Error`] keeps this many messages; later ones mostly follow from the first.
const MAX_REPORTS: usize = 20;
/// A longer line is not quoted.
const MAX_QUOTED_LINE: usize = 400;

/// Whether a message stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// The file can be used, but part of it may not do what its author meant.
    Warning,
}

/// A message about a span. [`Sources::report`] finds its file and line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong: one line, in lower case.
    pub message: String,
    /// Where it is wrong.
    pub span: Option<Span>,
    /// Lines under the quoted source, such as what to do about it.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// An error at `span`, which may be `None`.
    pub fn error(message: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { severity: Severity::Error, message: message.into(), span: span.into(), notes: Vec::new() }
    }

    /// A warning at `span`, which may be `None`.
    pub fn warning(message: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message, span) }
    }

    /// Adds a line under the quoted source.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

/// A message with its place worked out. It displays with the source line and the include chain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Error or warning.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The file's name; empty if the message is about no place.
    pub file: String,
    /// The line, from 1; 0 if the message is about no place.
    pub line: usize,
    /// The column in characters, from 1; 0 if the message is about no place.
    pub column: usize,
    rendered: String,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rendered.trim_end())
    }
}

/// Why an effect or a shader could not be compiled: one or more [`Report`]s.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    reports: Vec<Report>,
}

impl Error {
    /// An error about no place in a text, such as a file that cannot be read.
    pub fn message(message: impl Into<String>) -> Self {
        Sources::default().error([Diagnostic::error(message, None)])
    }

    /// The messages, in the order in which they were found.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, report) in self.reports.iter().enumerate() {
            write!(f, "{}{report}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

/// As `Display`, so that `unwrap` and an error returned from `main` show the source lines.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl Sources {
    /// Gathers diagnostics about these files into an error.
    pub fn error(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Error {
        Error { reports: diagnostics.into_iter().take(MAX_REPORTS).map(|each| self.report(each)).collect() }
    }

    /// Works out the file, the line and the include chain of a diagnostic.
    pub fn report(&self, diagnostic: Diagnostic) -> Report {
        let Diagnostic { severity, message, span, mut notes } = diagnostic;
        let mut shown = match severity {
            Severity::Error => codespan::Diagnostic::error(),
            Severity::Warning => codespan::Diagnostic::warning(),
        };
        let (mut name, mut text, mut line, mut column) = ("", "", 0, 0);
        if let Some((span, file)) = span.and_then(|span| Some((span, self.file(span)?))) {
            (name, text, line) = (&file.name, &file.text, self.line(span));
            let range = file.range(span);
            let line_start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
            let line_end = text[range.start..].find(['\r', '\n']).map_or(text.len(), |length| range.start + length);
            column = text[line_start..range.start].chars().count() + 1;
            if line_end - line_start <= MAX_QUOTED_LINE {
                shown.labels.push(codespan::Label::primary((), range.start..range.end.min(line_end)));
            } else {
                notes.insert(0, format!("at {name}:{line}:{column}"));
            }
            let chain = std::iter::successors(file.included_from, |&from| self.file(from)?.included_from);
            let mut chain: Vec<_> =
                chain.map(|from| format!("included from {}:{}", self.name(from), self.line(from))).collect();
            chain.dedup();
            notes.append(&mut chain);
        }
        let shown = shown.with_message(&message).with_notes(notes);
        let config = term::Config { chars: term::Chars::ascii(), ..term::Config::default() };
        let rendered = term::emit_into_string(&config, &SimpleFile::new(name, text), &shown)
            .unwrap_or_else(|_| format!("{name}:{line}:{column}: {message}"));
        Report { severity, message, file: name.to_owned(), line, column, rendered }
    }
}
