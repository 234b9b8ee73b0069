//! Splits text into tokens. It never fails: text that an `#if` skips may hold anything.

use logos::{Lexer, Logos};

use crate::source::{Sources, Span};

/// The classes of token. Keywords are words: most of HLSL's may also be names, so the parser decides.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\x00\x0B\x0C\x1A\u{A0}\u{3000}\u{FEFF}]+|\\[ \t]*\r?\n")]
pub enum TokenKind {
    /// A name or a keyword.
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    /// Anything that starts like a number.
    #[regex(r"\.?[0-9]", rest_of_number)]
    Number,
    /// A string with its quotes.
    #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n)*""#)]
    String,
    /// A character in single quotes.
    #[regex(r"'([^'\\\n]|\\[^\n][0-9a-fA-F]*)'")]
    Character,
    /// An operator or a bracket.
    #[regex(r"[-+*/%&|^!=<>]=?|<<=?|>>=?|\+\+|--|&&|\|\||::|##|[~?:;,.#(){}\[\]]")]
    Punctuation,
    /// A comment with its delimiters.
    #[token("//", rest_of_line_comment)]
    #[token("/*", rest_of_block_comment)]
    Comment,
    /// What the preprocessor leaves of `#pragma pack_matrix`: its text is `row_major` or `column_major`.
    PackMatrix,
    /// Text that is no token.
    Invalid,
}

/// A token and the white space before it.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its class.
    pub kind: TokenKind,
    /// Where messages point. For the output of a macro, that is where the macro was used.
    pub span: Span,
    /// Where its text is.
    pub spelling: Span,
    /// The line breaks since the token before: 0, 1, or 2 for more. A file starts with one.
    pub breaks: u8,
    /// Whether white space comes before it.
    pub spaced: bool,
}

/// The tokens of the text at `span`, comments included.
pub fn lex(sources: &Sources, span: Span) -> Vec<Token> {
    let text = sources.text(span);
    let mut tokens = Vec::with_capacity(text.len() / 6);
    let mut previous_end = 0;
    for (kind, range) in TokenKind::lexer(text).spanned() {
        let gap = &text.as_bytes()[previous_end..range.start];
        let breaks = if tokens.is_empty() { 1 } else { line_breaks(gap) };
        previous_end = range.end;
        let span = span.slice(range);
        let kind = kind.unwrap_or(TokenKind::Invalid);
        tokens.push(Token { kind, span, spelling: span, breaks, spaced: !gap.is_empty() });
    }
    tokens
}

/// Counts the line breaks in white space, but for those that a backslash joins.
fn line_breaks(gap: &[u8]) -> u8 {
    let breaks = gap.iter().enumerate().map(|(at, byte)| match byte {
        b'\n' => 1,
        b'\r' if gap.get(at + 1) != Some(&b'\n') => 1,
        b'\\' => -1,
        _ => 0,
    });
    breaks.sum::<i32>().clamp(0, 2) as u8
}

fn rest_of_number(lexer: &mut Lexer<TokenKind>) {
    let rest = lexer.remainder().as_bytes();
    let hexadecimal = lexer.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X'));
    let mut has_point = lexer.slice().starts_with('.');
    let mut length = 0;
    while let Some(&byte) = rest.get(length) {
        let previous = length.checked_sub(1).map_or(b'0', |before| rest[before]);
        match byte {
            // `1.xxx` is a swizzle of 1.
            b'.' if has_point || rest.get(length + 1).is_some_and(|next| b"xr".contains(next)) => break,
            b'.' => has_point = true,
            b'#' if previous == b'.' => {}
            b'+' | b'-' if matches!(previous, b'e' | b'E') && !hexadecimal => {}
            _ if byte.is_ascii_alphanumeric() || byte == b'_' => {}
            _ => break,
        }
        length += 1;
    }
    lexer.bump(length);
}

fn rest_of_line_comment(lexer: &mut Lexer<TokenKind>) {
    loop {
        let rest = lexer.remainder();
        let line = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        lexer.bump(line.len());
        // The second byte of a Shift-JIS or Big5 character can be a backslash, which joins no lines.
        if !line.ends_with('\\') || line.ends_with("\u{FFFD}\\") || line.len() == rest.len() {
            return;
        }
        lexer.bump(if lexer.remainder().starts_with("\r\n") { 2 } else { 1 });
    }
}

fn rest_of_block_comment(lexer: &mut Lexer<TokenKind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}
