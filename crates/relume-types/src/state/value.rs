//! A state's value as the 32 bits that Direct3D stores.

use glam::Vec4;

use crate::Color;

/// How a state's 32 bits are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Zero is off, and anything else is on.
    Bool,
    /// A number, a named value, or flags.
    Integer,
    /// The bits of an `f32`.
    Float,
    /// A [`Color`].
    Color,
}

pub(crate) trait StateValue: Copy {
    const KIND: ValueKind;

    fn from_raw(raw: u32) -> Option<Self>;

    fn to_raw(self) -> u32;

    fn named(_name: &str) -> Option<u32> {
        None
    }
}

macro_rules! plain_values {
    ($($value:ty: $kind:ident, $from_raw:expr, $to_raw:expr;)*) => {$(
        impl StateValue for $value {
            const KIND: ValueKind = ValueKind::$kind;

            fn from_raw(raw: u32) -> Option<Self> {
                Some($from_raw(raw))
            }

            fn to_raw(self) -> u32 {
                $to_raw(self)
            }
        }
    )*};
}

plain_values! {
    u32: Integer, u32::from, u32::from;
    i32: Integer, u32::cast_signed, i32::cast_unsigned;
    f32: Float, f32::from_bits, f32::to_bits;
    Color: Color, Color, |color: Color| color.0;
    Vec4: Color, |raw| Color(raw).into(), |color| Color::from(color).0;
}

impl StateValue for bool {
    const KIND: ValueKind = ValueKind::Bool;

    fn from_raw(raw: u32) -> Option<Self> {
        Some(raw != 0)
    }

    fn to_raw(self) -> u32 {
        self.into()
    }

    fn named(name: &str) -> Option<u32> {
        (0..).zip(["FALSE", "TRUE"]).find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(raw, _)| raw)
    }
}
