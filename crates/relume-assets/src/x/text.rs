//! Tokens of the text encoding.
//!
//! Exporters disagree about where commas and semicolons go, and every array has a count, so both are read as space.

use super::parser::{Lexer, Token};
use crate::error::Position;

#[derive(Clone)]
pub(super) struct TextLexer<'a> {
    text: &'a [u8],
    at: usize,
    token_start: usize,
}

/// NUL and Ctrl-Z, which old tools leave at the end, count as space too.
#[inline]
fn is_space(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b';'
}

#[inline]
fn ends_word(byte: u8) -> bool {
    is_space(byte) || matches!(byte, b'{' | b'}' | b'"' | b'/' | b'<')
}

impl<'a> TextLexer<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at, token_start: at }
    }

    fn take_until(&mut self, is_end: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.iter().position(|&byte| is_end(byte)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    #[inline]
    fn skip_space(&mut self) {
        while let Some(&byte) = self.text.get(self.at) {
            if is_space(byte) {
                self.at += 1;
            } else if byte == b'#' || (byte == b'/' && self.text.get(self.at + 1) == Some(&b'/')) {
                self.take_until(|byte| byte == b'\n' || byte == b'\r');
            } else {
                break;
            }
        }
        self.token_start = self.at;
    }

    /// Reads `[-]digits[.digits]` of up to 15 digits, which is nearly every number. One division rounds those exactly.
    #[inline]
    fn plain_number(&mut self) -> Option<f64> {
        const POWERS: [f64; 16] =
            [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
        let is_negative = *self.text.get(self.at)? == b'-';
        let (mut at, mut digits) = (self.at + usize::from(is_negative), 0_i64);
        let mut read_digits = |at: &mut usize| {
            let start = *at;
            while let Some(digit @ 0..10) = self.text.get(*at).map(|byte| byte.wrapping_sub(b'0')) {
                digits = digits.wrapping_mul(10).wrapping_add(digit.into());
                *at += 1;
            }
            *at - start
        };
        let whole = read_digits(&mut at);
        let has_point = self.text.get(at) == Some(&b'.');
        at += usize::from(has_point);
        let decimals = if has_point { read_digits(&mut at) } else { 0 };
        if !(1..POWERS.len()).contains(&(whole + decimals)) || !ends_word(*self.text.get(at)?) {
            return None;
        }
        self.at = at;
        let value = if has_point { digits as f64 / POWERS[decimals] } else { digits as f64 };
        Some(if is_negative { -value } else { value })
    }

    fn other_token(&mut self) -> Token<'a> {
        let Some(&first) = self.text.get(self.at) else { return Token::End };
        self.at += 1;
        match first {
            b'{' => Token::Open,
            b'}' => Token::Close,
            b'"' => self.enclosed(b'"').map_or(Token::Invalid("a string with no closing quote"), Token::String),
            b'<' => self.enclosed(b'>').map_or(Token::Invalid("a `<` with no `>`"), |_| Token::Guid),
            _ => {
                self.take_until(ends_word);
                let word = &self.text[self.token_start..self.at];
                any_number(word).map_or(Token::Name(word), Token::Number)
            }
        }
    }

    fn enclosed(&mut self, end: u8) -> Option<&'a [u8]> {
        let inside = self.take_until(|byte| byte == end);
        self.text.get(self.at)?;
        self.at += 1;
        Some(inside)
    }
}

fn any_number(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?;
    // Exporters print an undefined normal as their C library does: `-1.#IND00`, `1.#QNAN0`, `-nan(ind)`.
    let unsigned = word.trim_prefix('-');
    if ["1.#", "nan("].iter().any(|prefix| unsigned.starts_with(prefix)) {
        return Some(0.0);
    }
    word.parse().ok().map(|number: f64| if number.is_finite() { number } else { 0.0 })
}

impl<'a> Lexer<'a> for TextLexer<'a> {
    #[inline]
    fn next(&mut self) -> Token<'a> {
        self.skip_space();
        self.plain_number().map_or_else(|| self.other_token(), Token::Number)
    }

    // Exporters copy names from the scene as they are, so a name may start with a digit or hold spaces and signs.
    fn name(&mut self) -> &'a [u8] {
        self.skip_space();
        let rest = &self.text[self.at..];
        let is_end = |&at: &usize| {
            let is_guid = rest[at] == b'<' && rest.get(at + 9) == Some(&b'-');
            is_guid
                || matches!(rest[at..], [b'{' | b'}' | b';' | b'\n' | b'\r', ..] | [b'/', b'/', ..] | [b'#', b' ', ..])
        };
        let length = (0..rest.len()).find(is_end).unwrap_or(rest.len());
        self.at += length;
        match rest[..length].trim_ascii_end() {
            [b'"', name @ .., b'"'] | name => name,
        }
    }

    fn offset(&self) -> usize {
        self.token_start
    }

    fn remaining(&self) -> usize {
        self.text.len() - self.at
    }

    fn position(&self, offset: usize) -> Position {
        let before = &self.text[..offset];
        let ends_line =
            |&at: &usize| before[at] == b'\n' || (before[at] == b'\r' && self.text.get(at + 1) != Some(&b'\n'));
        let (count, start) = (0..offset).filter(ends_line).fold((0, 0), |(count, _), at| (count + 1, at + 1));
        Position::Text { line: count + 1, column: offset - start + 1 }
    }
}
