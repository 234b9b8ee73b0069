//! The lines that start with `#`.

use super::{OpenFile, Outcome, Preprocessor, error};
use crate::source::{Diagnostic, Span};
use crate::syntax::{Token, TokenKind};

/// The most includes that may be open at once.
const MAX_INCLUDE_DEPTH: usize = 64;
/// The most `#if`s of one file that may lie inside one another.
const MAX_CONDITIONAL_DEPTH: usize = 256;

/// An `#if` whose `#endif` has not come yet.
pub(super) struct Conditional {
    pub span: Span,
    /// Whether the current branch is being read.
    pub active: bool,
    /// Whether no later branch may be read.
    done: bool,
}

impl Preprocessor<'_> {
    /// Carries out a directive. `line` is what follows its `#`. It may leave a token for the parser.
    pub(super) fn directive(&mut self, line: &[Token]) -> Outcome<Option<Token>> {
        let [keyword, rest @ ..] = line else { return Ok(None) };
        let span = keyword.span.to(line[line.len() - 1].span);
        let skipping = self.open.last().is_some_and(OpenFile::is_skipping);
        match self.text(*keyword).to_owned().as_str() {
            name @ ("if" | "ifdef" | "ifndef") => {
                if self.open.last().is_some_and(|file| file.conditionals.len() == MAX_CONDITIONAL_DEPTH) {
                    return error(
                        format!("conditional nesting is more than {MAX_CONDITIONAL_DEPTH} levels deep"),
                        span,
                    );
                }
                let active = !skipping && self.test(name, rest, span)?;
                self.push_conditional(Conditional { span, active, done: active || skipping });
            }
            name @ ("elif" | "else" | "endif") => self.next_branch(name, rest, span)?,
            _ if skipping => {}
            "define" => self.define(rest, span)?,
            "undef" => {
                let name = self.macro_name(rest, span)?;
                self.macros.remove(self.sources.text(name.spelling));
            }
            "include" => self.include(rest, span)?,
            "pragma" => return Ok(self.pragma(rest, span)),
            "error" => return error(format!("#{}", self.sources.text(span)), span),
            // Messages name the line that is really in the file.
            "line" => {}
            _ if keyword.kind == TokenKind::Number => {}
            name => return error(format!("unknown directive `#{name}`"), keyword.span),
        }
        Ok(None)
    }

    fn push_conditional(&mut self, conditional: Conditional) {
        if let Some(file) = self.open.last_mut() {
            file.conditionals.push(conditional);
        }
    }

    fn next_branch(&mut self, name: &str, rest: &[Token], span: Span) -> Outcome<()> {
        let Some(previous) = self.open.last_mut().and_then(|file| file.conditionals.pop()) else {
            return error(format!("`#{name}` has no `#if`"), span);
        };
        if name != "endif" {
            let active = !previous.done && (name == "else" || self.test(name, rest, span)?);
            self.push_conditional(Conditional { active, done: active || previous.done, ..previous });
        }
        Ok(())
    }

    fn test(&mut self, name: &str, rest: &[Token], span: Span) -> Outcome<bool> {
        match name {
            "ifdef" | "ifndef" => Ok(self.is_defined(self.macro_name(rest, span)?) == (name == "ifdef")),
            _ => self.condition(rest, span),
        }
    }

    fn include(&mut self, rest: &[Token], span: Span) -> Outcome<()> {
        let by_macro = rest.first().is_some_and(|first| first.kind == TokenKind::Word);
        let tokens = if by_macro { self.expand_line(rest)? } else { rest.to_vec() };
        let written = self.spell(&tokens);
        let quoted = |open, close| Some(written.strip_prefix(open)?.split_once(close)?.0);
        let Some(name) = quoted('"', '"').or_else(|| quoted('<', '>')) else {
            return error("expected a file name in quotes or angle brackets", span);
        };
        if self.open.len() > MAX_INCLUDE_DEPTH {
            let message = format!("includes are nested more than {MAX_INCLUDE_DEPTH} deep");
            let note = format!("a recursive include of `{name}` needs `#pragma once` or an `#ifndef` guard");
            return Err(Box::new(Diagnostic::error(message, span).with_note(note)));
        }
        let beside = [self.open.last(), self.open.first()].into_iter().filter_map(|file| file?.path.parent());
        let folders: Vec<_> = beside.chain(self.options.include_dirs.iter().map(AsRef::as_ref)).collect();
        let (path, text) = self.includes.find(name, &folders, self.options.resolver.as_deref(), span)?;
        if !self.once.contains(&path) {
            self.includes.count(&text, span)?;
            let whole = self.sources.add(path.display().to_string(), text, Some(span));
            self.open.push(OpenFile::new(self.sources, whole, path));
        }
        Ok(())
    }

    fn pragma(&mut self, rest: &[Token], span: Span) -> Option<Token> {
        match rest.iter().map(|&token| self.text(token)).collect::<Vec<_>>()[..] {
            ["once", ..] => self.once.extend(self.open.last().map(|file| file.path.clone())),
            ["pack_matrix", "(", "row_major" | "column_major", ..] => {
                return Some(Token { kind: TokenKind::PackMatrix, ..rest[2] });
            }
            // These only steer Microsoft's compiler's messages and optimiser.
            ["warning" | "message" | "ruledisable" | "def", ..] => {}
            _ => self.warnings.push(Diagnostic::warning("unknown `#pragma` ignored", span)),
        }
        None
    }
}
