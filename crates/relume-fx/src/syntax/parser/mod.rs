//! A recursive-descent parser. After an error it skips to the next statement or item and goes on.

mod declarations;
mod effects;
mod expressions;
mod statements;

use rustc_hash::FxHashSet;

use super::{Expr, Ident, Token, TokenKind, Trivia, Unit};
use crate::source::{Diagnostic, Sources, Span};

/// The most brackets, blocks and prefix operators that may lie inside one another.
const MAX_NESTING: usize = 64;
/// The parser gives up after this many errors.
const MAX_ERRORS: usize = 20;

/// Errors are boxed to keep the frames of the recursion small.
type Parsed<T> = Result<T, Box<Diagnostic>>;

/// Parses tokens, such as those that the preprocessor gives.
pub fn parse_tokens(sources: &Sources, tokens: &[Token]) -> Result<Unit, Vec<Diagnostic>> {
    let mut parser = Parser::new(sources, tokens);
    let items = parser.items("");
    match items {
        Ok(items) if parser.errors.is_empty() => return Ok(Unit { items }),
        Ok(_) => {}
        Err(error) => parser.errors.push(*error),
    }
    Err(parser.errors)
}

/// Parses tokens that are one expression, such as the condition of an `#if`.
pub(crate) fn parse_expression(sources: &Sources, tokens: &[Token]) -> Parsed<Expr> {
    let mut parser = Parser::new(sources, tokens);
    let expression = parser.expression()?;
    if parser.at("") { Ok(expression) } else { Err(parser.expected("the end of the line")) }
}

#[derive(Clone, Copy)]
struct Lexeme<'a> {
    kind: TokenKind,
    /// Empty at the end of the input.
    text: &'a str,
    span: Span,
    breaks: u8,
    row_major_by_default: bool,
}

struct Parser<'a> {
    /// Without comments, and with one more for the end.
    lexemes: Vec<Lexeme<'a>>,
    position: usize,
    /// Each comment not yet in the tree, with the position of the lexeme after it; the last comes first.
    comments: Vec<(usize, Token)>,
    /// Whether `(a) - b` is a cast depends on what `a` names.
    type_names: FxHashSet<&'a str>,
    nesting: usize,
    /// The height of the tallest expression parsed since this was cleared.
    height: usize,
    errors: Vec<Diagnostic>,
    gave_up: bool,
}

impl<'a> Parser<'a> {
    fn new(sources: &'a Sources, tokens: &[Token]) -> Self {
        let mut lexemes = Vec::with_capacity(tokens.len() + 1);
        let mut comments = Vec::new();
        let mut row_major_by_default = false;
        for &token @ Token { kind, span, spelling, breaks, .. } in tokens {
            match kind {
                TokenKind::Comment => comments.push((lexemes.len(), token)),
                TokenKind::PackMatrix => row_major_by_default = sources.text(spelling) == "row_major",
                _ => lexemes.push(Lexeme { kind, text: sources.text(spelling), span, breaks, row_major_by_default }),
            }
        }
        comments.reverse();
        let span = lexemes.last().map_or(Span::default(), |last| last.span);
        lexemes.push(Lexeme { kind: TokenKind::Invalid, text: "", span, breaks: 0, row_major_by_default });
        let (type_names, errors) = Default::default();
        Self { lexemes, position: 0, comments, type_names, nesting: 0, height: 0, errors, gave_up: false }
    }

    fn ahead(&self, count: usize) -> Lexeme<'a> {
        self.lexemes[(self.position + count).min(self.lexemes.len() - 1)]
    }

    fn peek(&self) -> Lexeme<'a> {
        self.ahead(0)
    }

    fn advance(&mut self) -> Lexeme<'a> {
        let lexeme = self.peek();
        self.position = (self.position + 1).min(self.lexemes.len() - 1);
        lexeme
    }

    fn at(&self, text: &str) -> bool {
        self.lexemes[self.position].text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes a `>`, even from the front of `>=` or `>>`.
    fn eat_closing_angle(&mut self) -> bool {
        match self.peek().text.strip_prefix('>') {
            Some("") => self.eat(">"),
            Some(rest) => {
                self.lexemes[self.position].text = rest;
                true
            }
            None => false,
        }
    }

    fn expect_closing_angle(&mut self) -> Parsed<()> {
        if self.eat_closing_angle() { Ok(()) } else { Err(self.expected("`>`")) }
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let Lexeme { kind, text, span, .. } = self.peek();
        let message = match kind {
            _ if text.is_empty() => format!("expected {what}, found the end of the file"),
            TokenKind::Invalid if text.starts_with("/*") => "this comment has no `*/`".to_owned(),
            TokenKind::Invalid if text.starts_with('"') => "this string has no closing quote".to_owned(),
            _ => format!(
                "expected {what}, found `{}`",
                text[..text.floor_char_boundary(40)].replace(char::is_control, "?")
            ),
        };
        Box::new(Diagnostic::error(message, span))
    }

    fn ident(&mut self) -> Parsed<Ident> {
        self.optional_ident().ok_or_else(|| self.expected("a name"))
    }

    fn optional_ident(&mut self) -> Option<Ident> {
        let word = (self.peek().kind == TokenKind::Word).then(|| self.advance())?;
        Some(Ident { name: word.text.into(), span: word.span })
    }

    /// `a::b::c`, as one name.
    fn path(&mut self) -> Parsed<Ident> {
        let first = self.ident()?;
        if !self.at("::") {
            return Ok(first);
        }
        let mut name = first.name.to_string();
        while self.eat("::") {
            name = name + "::" + &self.ident()?.name;
        }
        Ok(Ident { name: name.into(), span: self.since(first.span) })
    }

    /// From `start` to the last lexeme taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.lexemes[self.position.saturating_sub(1)].span)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.give_up(format!("nesting is more than {MAX_NESTING} levels deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn give_up(&mut self, message: String) -> Box<Diagnostic> {
        self.gave_up = true;
        Box::new(Diagnostic::error(message, self.peek().span))
    }

    /// Parses one member of a list with its comments. After an error it skips the member and gives `None`.
    fn member<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<(T, Span, Trivia)>> {
        let (start, span) = (self.position, self.peek().span);
        let mut trivia = self.leading_trivia();
        match parse(self) {
            Ok(parsed) => {
                let on_this_line = |&(next, comment): &(usize, Token)| {
                    next < self.position || (next == self.position && comment.breaks == 0)
                };
                while let Some((_, comment)) = self.comments.pop_if(|comment| on_this_line(comment)) {
                    trivia.trailing.push(comment.spelling);
                }
                Ok(Some((parsed, self.since(span), trivia)))
            }
            Err(error) if self.gave_up || self.at("") || self.errors.len() >= MAX_ERRORS => Err(error),
            Err(error) => {
                self.errors.push(*error);
                self.skip_member(start);
                Ok(None)
            }
        }
    }

    fn leading_trivia(&mut self) -> Trivia {
        let mut leading = Vec::new();
        while let Some((_, comment)) = self.comments.pop_if(|(next, _)| *next <= self.position) {
            leading.push((comment.spelling, comment.breaks > 1));
        }
        Trivia { leading, blank_line: self.peek().breaks > 1, trailing: Vec::new() }
    }

    /// Skips past the error, to the end of the member that began at `start`.
    fn skip_member(&mut self, start: usize) {
        let error = std::mem::replace(&mut self.position, start);
        let mut depth = 0;
        while !(self.at("") || (self.at("}") && depth == 0 && self.position > start)) {
            let text = self.advance().text;
            depth += i32::from(text == "{") - i32::from(text == "}");
            if depth <= 0 && self.position > error && matches!(text, ";" | "}") {
                return;
            }
        }
    }
}
