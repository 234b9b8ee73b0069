//! The C preprocessor as Microsoft's HLSL compiler has it: tokens in, tokens out. Comments pass through.

mod condition;
mod directives;
mod files;
mod macros;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use files::Resolver;
pub(crate) use files::read_file;

use crate::hlsl::Options;
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::{Ident, Token, TokenKind, Trivia, lex};

/// An error ends preprocessing: what follows a missing include would only mislead.
type Outcome<T> = Result<T, Box<Diagnostic>>;

fn error<T>(message: impl Into<String>, span: Span) -> Outcome<T> {
    Err(Box::new(Diagnostic::error(message, span)))
}

/// The text of a whole effect, with its includes in place and its macros expanded.
pub(crate) struct Preprocessed {
    pub tokens: Vec<Token>,
    pub warnings: Vec<Diagnostic>,
    /// The path of each include, once.
    pub includes: Vec<PathBuf>,
    pub macro_uses: MacroUses,
}

/// The places where a macro without parameters stands for one operand, such as a number.
pub(crate) type MacroUses = FxHashMap<Span, Rc<Definition>>;

/// What a reader of the translation is told of a macro.
pub(crate) struct Definition {
    pub name: Ident,
    /// The comments on its line.
    pub trivia: Trivia,
}

/// Preprocesses the file at `root`, whose path is `path`.
pub(crate) fn preprocess(sources: &mut Sources, root: Span, path: &Path, options: &Options) -> Outcome<Preprocessed> {
    let mut preprocessor = Preprocessor {
        open: vec![OpenFile::new(sources, root, path.to_owned())],
        sources,
        options,
        macros: FxHashMap::default(),
        includes: files::Includes::default(),
        once: FxHashSet::default(),
        macro_tokens: 0,
        macro_uses: MacroUses::default(),
        warnings: Vec::new(),
    };
    for (name, value) in &options.defines {
        let span = preprocessor.sources.add("<define>", format!("{name} {value}"), None);
        let mut line = lex(preprocessor.sources, span);
        line.retain(|token| token.kind != TokenKind::Comment);
        preprocessor.define(&line, span)?;
    }
    let tokens = preprocessor.expand_files()?;
    let is_garbled =
        |token: &&Token| token.kind == TokenKind::String && preprocessor.text(**token).contains('\u{FFFD}');
    let garbled = tokens.iter().find(is_garbled).map(|string| {
        Diagnostic::warning("this string is not UTF-8, so some of its characters are lost", string.span)
            .with_note("save the file as UTF-8")
    });
    let Preprocessor { mut warnings, includes, macro_uses, .. } = preprocessor;
    warnings.extend(garbled);
    Ok(Preprocessed { tokens, warnings, includes: includes.paths, macro_uses })
}

struct Preprocessor<'a> {
    sources: &'a mut Sources,
    options: &'a Options,
    /// The root file, and the includes that are being read.
    open: Vec<OpenFile>,
    macros: FxHashMap<Box<str>, Rc<macros::Macro>>,
    includes: files::Includes,
    /// Files that said `#pragma once`.
    once: FxHashSet<PathBuf>,
    /// The tokens that macros have made or moved so far.
    macro_tokens: usize,
    macro_uses: MacroUses,
    warnings: Vec<Diagnostic>,
}

struct OpenFile {
    path: PathBuf,
    tokens: Vec<Token>,
    position: usize,
    /// Whether only comments have come since the last line break.
    at_line_start: bool,
    conditionals: Vec<directives::Conditional>,
}

impl OpenFile {
    fn new(sources: &Sources, span: Span, path: PathBuf) -> Self {
        Self { path, tokens: lex(sources, span), position: 0, at_line_start: true, conditionals: Vec::new() }
    }

    fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| !conditional.active)
    }

    /// The comment that ends the line just taken.
    fn last_comment(&self) -> Option<Span> {
        self.tokens[..self.position].last().filter(|token| token.kind == TokenKind::Comment).map(|token| token.spelling)
    }

    /// Takes the rest of the line, without its comments.
    fn rest_of_line(&mut self) -> Vec<Token> {
        let rest = &self.tokens[self.position..];
        let line = &rest[..rest.iter().position(|token| token.breaks > 0).unwrap_or(rest.len())];
        self.position += line.len();
        let mut after_comment = false;
        let code = line.iter().filter_map(|&token| {
            let spaced = std::mem::replace(&mut after_comment, token.kind == TokenKind::Comment) || token.spaced;
            (!after_comment).then_some(Token { spaced, ..token })
        });
        code.collect()
    }
}

impl Preprocessor<'_> {
    fn text(&self, token: Token) -> &str {
        self.sources.text(token.spelling)
    }

    fn is(&self, token: Token, punctuation: &str) -> bool {
        token.kind == TokenKind::Punctuation && self.text(token) == punctuation
    }

    /// The next token of the open files that no `#if` skips. Directives on the way are carried out.
    fn next_from_files(&mut self) -> Outcome<Option<Token>> {
        while let Some(file) = self.open.last_mut() {
            let Some(&token) = file.tokens.get(file.position) else {
                if let Some(unclosed) = file.conditionals.last() {
                    return error("this conditional has no `#endif`", unclosed.span);
                }
                self.open.pop();
                continue;
            };
            file.position += 1;
            let first_on_line = file.at_line_start || token.breaks > 0;
            file.at_line_start = first_on_line && token.kind == TokenKind::Comment;
            if first_on_line && self.sources.text(token.spelling) == "#" {
                let line = file.rest_of_line();
                if let Some(marker) = self.directive(&line)? {
                    return Ok(Some(marker));
                }
            } else if !file.is_skipping() {
                return Ok(Some(token));
            }
        }
        Ok(None)
    }
}
