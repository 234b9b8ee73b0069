//! The tables that tie a Rust type to Direct3D's names and numbers.

/// An enumeration of Direct3D's. Each row is `Variant = number "NAME"`.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident $prefix:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $raw:literal $text:literal,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $prefix, $text, "`.")] $(#[$variant_meta])* $variant,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Direct3D's name, without its prefix.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            /// Direct3D's number.
            pub const fn to_raw(self) -> u32 {
                match self { $(Self::$variant => $raw,)* }
            }

            /// The value with Direct3D's number.
            pub const fn from_raw(raw: u32) -> Option<Self> {
                match raw {
                    $($raw => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The value with Direct3D's name, without its prefix. Letter case and underscores are ignored.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| $crate::macros::same_name(value.name(), name))
            }
        }

        impl $crate::state::StateValue for $name {
            const KIND: $crate::state::ValueKind = $crate::state::ValueKind::Integer;

            fn from_raw(raw: u32) -> Option<Self> {
                Self::from_raw(raw)
            }

            fn to_raw(self) -> u32 {
                Self::to_raw(self)
            }

            fn named(name: &str) -> Option<u32> {
                Self::from_name(name).map(Self::to_raw)
            }
        }
    };
}

/// A family of states: an enumeration that names them, one that carries their values, and a struct that holds them
/// all. Each row is `Variant field: Type = default, number "NAME";`, with `["VALUE" = number]` before the `;` for a
/// name that the type lacks.
macro_rules! state_table {
    ($(#[$state_meta:meta])* $state:ident, $(#[$type_meta:meta])* $state_type:ident $prefix:literal,
     $(#[$set_meta:meta])* $set:ident {
        $($(#[$meta:meta])* $variant:ident $field:ident: $value:ty = $default:expr, $raw:literal $text:literal
          $([$value_name:literal = $value_raw:literal])?;)*
    }) => {
        named_enum! { $(#[$type_meta])* $state_type $prefix { $($variant = $raw $text,)* } }

        $(#[$state_meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $state {
            $($(#[$meta])* #[doc = concat!("\n\nStarts as `", stringify!($default), "`.")] $variant($value),)*
        }

        $(#[$set_meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $set {
            $($(#[$meta])* pub $field: $value,)*
        }

        impl $state_type {
            /// How this state's 32 bits are to be read.
            pub const fn value_kind(self) -> $crate::state::ValueKind {
                match self { $(Self::$variant => <$value as $crate::state::StateValue>::KIND,)* }
            }

            /// The number of a value or flag that this state takes, from Direct3D's name without its prefix.
            pub fn value_named(self, name: &str) -> Option<u32> {
                match self { $(
                        $(Self::$variant if name.eq_ignore_ascii_case($value_name) => Some($value_raw),)?
                        Self::$variant => <$value as $crate::state::StateValue>::named(name),
                    )* }
            }
        }

        impl $state {
            /// A state from Direct3D's 32 bits, if they are a value that it takes.
            pub fn from_raw(state: $state_type, raw: u32) -> Option<Self> {
                match state { $($state_type::$variant => $crate::state::StateValue::from_raw(raw).map(Self::$variant),)* }
            }

            /// The value as Direct3D's 32 bits.
            #[inline]
            pub fn to_raw(self) -> u32 {
                match self { $(Self::$variant(value) => $crate::state::StateValue::to_raw(value),)* }
            }

            /// Which state this is.
            #[inline(always)]
            pub const fn state_type(self) -> $state_type {
                match self { $(Self::$variant(_) => $state_type::$variant,)* }
            }
        }

        impl $set {
            /// One state with its value.
            #[inline]
            pub const fn get(&self, state: $state_type) -> $state {
                match state { $($state_type::$variant => $state::$variant(self.$field),)* }
            }

            /// Changes one state, and returns what it was if that differs.
            #[inline(always)]
            pub fn set(&mut self, state: $state) -> Option<$state> {
                match state { $($state::$variant(value) => {
                    let old = std::mem::replace(&mut self.$field, value);
                    (old != value).then_some($state::$variant(old))
                })* }
            }

            /// Every state with its value.
            pub fn iter(&self) -> impl Iterator<Item = $state> + '_ {
                $state_type::ALL.iter().map(|&state| self.get(state))
            }
        }

        impl Default for $set {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_uppercase())
    }
    letters(a).eq(letters(b))
}
