//! The values of number and string tokens.

/// A constant as it was written.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number without a suffix. It is never negative. Past `i32::MAX` it wraps once it is an `int`.
    Int(i64),
    /// A whole number with the suffix `u`, or one in hexadecimal that is past `i32::MAX`.
    Uint(u32),
    /// A number with a point, an exponent or the suffix `f` or `h`, or a whole one that needs more than 32 bits.
    Float(f64),
    /// Adjacent strings joined, with their escapes replaced.
    String(String),
}

impl Literal {
    /// The value of a number token, or `None` if it is malformed.
    pub fn number(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let whole = if let Some(hexadecimal) = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
            u64::from_str_radix(hexadecimal, 16).ok()?
        } else if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let octal = digits.starts_with('0').then(|| u64::from_str_radix(digits, 8).ok()).flatten();
            octal.or_else(|| digits.parse().ok())?
        } else if text.contains(".#INF") {
            return Some(Self::Float(f64::INFINITY));
        } else {
            return text.trim_suffix(['f', 'F', 'h', 'H', 'l', 'L']).parse().ok().map(Self::Float);
        };
        let is_unsigned = text[digits.len()..].contains(['u', 'U']) || (text.contains(['x', 'X']) && whole >> 31 != 0);
        Some(match u32::try_from(whole) {
            Ok(whole) if is_unsigned => Self::Uint(whole),
            Ok(whole) => Self::Int(whole.into()),
            Err(_) => Self::Float(whole as f64),
        })
    }
}

/// The text between the quotes of a string or character token, with C's escapes replaced.
pub(super) fn unescape(token: &str) -> String {
    let mut text = String::new();
    let mut rest = &token[1..token.len() - 1];
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        let mut characters = escape.chars();
        let first = characters.next().unwrap_or('\\');
        rest = characters.as_str();
        let coded = match first {
            'x' => code(rest, 16, 2),
            _ => code(escape, 8, 3),
        };
        match (coded, first) {
            (Some((character, after)), _) => {
                text.push(character);
                rest = after;
            }
            (_, '\r' | '\n') => rest = rest.trim_prefix('\n'),
            _ => text.push("abfnrtv".find(first).map_or(first, |at| b"\x07\x08\x0C\n\r\t\x0B"[at].into())),
        }
    }
    text + rest
}

/// The character whose code `text` starts with, and what follows the code.
fn code(text: &str, radix: u32, most_digits: usize) -> Option<(char, &str)> {
    let (digits, rest) = text.split_at(text.chars().take(most_digits).take_while(|c| c.is_digit(radix)).count());
    Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, rest))
}
