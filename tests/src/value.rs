//! The values that calls take.

use relume::{Rect, Sampler, ValueKind};
use serde::Deserialize;

use crate::Result;

/// Thirty-two bits, written in one of several ways.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a boolean, a number, a name, \"0x...\" or a list of those")]
pub(crate) enum Word {
    Bool(bool),
    Number(f64),
    /// A name, or hexadecimal digits after `0x`.
    Text(String),
    /// The bitwise or of its items.
    List(Vec<Word>),
}

impl Word {
    /// Its bits, with `named` giving those of a name.
    pub(crate) fn bits(&self, named: &impl Fn(&str) -> Option<u32>) -> Result<u32> {
        Ok(match self {
            Self::Bool(on) => (*on).into(),
            Self::Number(number) if number.fract() == 0.0 => *number as i64 as u32,
            Self::Number(number) => return Err(format!("{number} is not a whole number").into()),
            Self::Text(text) => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).map_err(|error| format!("`{text}`: {error}"))?,
                None => known(text, named)?,
            },
            Self::List(items) => items.iter().try_fold(0, |all, item| item.bits(named).map(|bits| all | bits))?,
        })
    }

    pub(crate) fn plain(&self) -> Result<u32> {
        self.bits(&|_| None)
    }

    /// The same, but a number is an `f32` if that is the `kind`.
    pub(crate) fn bits_of_kind(&self, kind: ValueKind, named: impl Fn(&str) -> Option<u32>) -> Result<u32> {
        match self {
            Self::Number(number) if kind == ValueKind::Float => Ok((*number as f32).to_bits()),
            _ => self.bits(&named),
        }
    }

    /// Whether it is this name, or a list with it.
    pub(crate) fn has(&self, name: &str) -> bool {
        match self {
            Self::Text(text) => text == name,
            Self::List(items) => items.iter().any(|item| item.has(name)),
            Self::Bool(_) | Self::Number(_) => false,
        }
    }

    pub(crate) fn sampler(&self) -> Result<Sampler> {
        match self {
            Self::Text(name) => known(name, |name| name.strip_prefix("VERTEX")?.parse().ok()).map(Sampler::Vertex),
            _ => self.plain().map(Sampler::Pixel),
        }
    }
}

impl Default for Word {
    fn default() -> Self {
        Self::Number(0.0)
    }
}

/// What a name stands for.
pub(crate) fn known<T>(name: &str, look_up: impl FnOnce(&str) -> Option<T>) -> Result<T> {
    look_up(name).ok_or_else(|| format!("unknown name `{name}`").into())
}

/// Vertices of equal length.
#[derive(Deserialize)]
#[serde(try_from = "Vec<Vec<Word>>")]
pub(crate) struct Vertices {
    pub(crate) words: Vec<u32>,
    pub(crate) stride: u32,
}

impl TryFrom<Vec<Vec<Word>>> for Vertices {
    type Error = crate::Error;

    fn try_from(vertices: Vec<Vec<Word>>) -> Result<Self> {
        let length = vertices.first().map_or(0, Vec::len);
        if vertices.iter().any(|vertex| vertex.len() != length) {
            return Err("the vertices are not all of one length".into());
        }
        let words = vertices.iter().flatten().map(|word| word.bits_of_kind(ValueKind::Float, |_| None));
        Ok(Self { words: words.collect::<Result<_>>()?, stride: 4 * length as u32 })
    }
}

#[derive(Deserialize)]
pub(crate) struct Texels(#[serde(with = "hex")] pub(crate) Vec<u8>);

pub(crate) fn rect([left, top, right, bottom]: [i32; 4]) -> Rect {
    Rect { left, top, right, bottom }
}
