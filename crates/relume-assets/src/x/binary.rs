//! Tokens of the binary encoding, as Microsoft's "X File Format Reference" numbers them.

use super::parser::{Lexer, Token};
use crate::error::Position;

const NAME: u16 = 1;
const STRING: u16 = 2;
const INTEGER: u16 = 3;
const GUID: u16 = 5;
const INTEGER_LIST: u16 = 6;
const FLOAT_LIST: u16 = 7;
const OPEN_BRACE: u16 = 10;
const CLOSE_BRACE: u16 = 11;
const COMMA: u16 = 19;
const SEMICOLON: u16 = 20;
const TEMPLATE: u16 = 31;

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Integer,
    Float,
    Double,
}

#[derive(Clone)]
pub(super) struct BinaryLexer<'a> {
    rest: &'a [u8],
    length: usize,
    token_start: usize,
    float: Element,
    /// What the open list holds, and how many of them are left. A list can run on from one member into the next.
    list: (Element, u32),
}

impl<'a> BinaryLexer<'a> {
    pub fn new(file: &'a [u8], at: usize, float_bytes: usize) -> Self {
        let float = if float_bytes == 8 { Element::Double } else { Element::Float };
        Self { rest: &file[at..], length: file.len(), token_start: at, float, list: (Element::Integer, 0) }
    }

    #[inline]
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*bytes)
    }

    fn counted_bytes(&mut self) -> Option<&'a [u8]> {
        let count = u32::from_le_bytes(self.take()?);
        let bytes = self.rest.split_off(..count as usize)?;
        // Some writers count a terminating NUL.
        bytes.split(|&byte| byte == 0).next()
    }

    #[inline]
    fn list_element(&mut self) -> Option<f64> {
        self.token_start = self.length - self.rest.len();
        self.list.1 -= 1;
        Some(match self.list.0 {
            Element::Integer => u32::from_le_bytes(self.take()?).into(),
            Element::Float => f32::from_le_bytes(self.take()?).into(),
            Element::Double => f64::from_le_bytes(self.take()?),
        })
    }

    /// The next `N` elements of the open list, if it has that many of this kind.
    #[inline(always)]
    fn list_words<const N: usize>(&mut self, kind: Element) -> Option<[[u8; 4]; N]> {
        let left = self.list.1.checked_sub(N as u32).filter(|_| self.list.0 == kind)?;
        let words = *self.rest.as_chunks().0.first_chunk()?;
        (self.list.1, self.rest) = (left, &self.rest[4 * N..]);
        self.token_start = self.length - self.rest.len() - 4;
        Some(words)
    }

    /// `None` if the file ends inside the token.
    fn token(&mut self) -> Option<Token<'a>> {
        while self.list.1 == 0 {
            self.token_start = self.length - self.rest.len();
            if matches!(self.rest, [] | [0]) {
                return Some(Token::End);
            }
            match u16::from_le_bytes(self.take()?) {
                NAME => return self.counted_bytes().map(Token::Name),
                STRING => return self.counted_bytes().map(Token::String),
                INTEGER => self.list = (Element::Integer, 1),
                GUID => return self.take::<16>().map(|_| Token::Guid),
                INTEGER_LIST => self.list = (Element::Integer, u32::from_le_bytes(self.take()?)),
                FLOAT_LIST => self.list = (self.float, u32::from_le_bytes(self.take()?)),
                OPEN_BRACE => return Some(Token::Open),
                CLOSE_BRACE => return Some(Token::Close),
                TEMPLATE => return Some(Token::Name(b"template")),
                // The reference gives a string's terminator four bytes, and writers give it two.
                0 | COMMA | SEMICOLON => {}
                12..=18 | 40..=52 => return Some(Token::Other("a part of a template")),
                _ => return Some(Token::Invalid("an unknown token")),
            }
        }
        self.list_element().map(Token::Number)
    }
}

impl<'a> Lexer<'a> for BinaryLexer<'a> {
    #[inline]
    fn next(&mut self) -> Token<'a> {
        let token = if self.list.1 > 0 { self.list_element().map(Token::Number) } else { self.token() };
        token.unwrap_or(Token::Invalid("the end of the file"))
    }

    #[inline(always)]
    fn ready_floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        Some(self.list_words(Element::Float)?.map(f32::from_le_bytes))
    }

    #[inline(always)]
    fn ready_integer(&mut self) -> Option<u32> {
        self.list_words(Element::Integer).map(|[word]| u32::from_le_bytes(word))
    }

    fn name(&mut self) -> &'a [u8] {
        let mut ahead = self.clone();
        let Token::Name(name) = ahead.next() else { return b"" };
        *self = ahead;
        name
    }

    fn offset(&self) -> usize {
        self.token_start
    }

    fn remaining(&self) -> usize {
        self.rest.len()
    }

    fn position(&self, offset: usize) -> Position {
        Position::Byte(offset)
    }
}
