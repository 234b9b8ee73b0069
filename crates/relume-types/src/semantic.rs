//! The names by which vertex data and shader stages find each other.

use std::borrow::Cow;
use std::fmt;

named_enum! {
    /// The semantics that Direct3D 9 allows in a vertex declaration.
    #[doc(alias = "D3DDECLUSAGE")]
    DeclUsage "D3DDECLUSAGE_" {
        Position = 0 "POSITION",
        BlendWeight = 1 "BLENDWEIGHT",
        BlendIndices = 2 "BLENDINDICES",
        Normal = 3 "NORMAL",
        PointSize = 4 "PSIZE",
        TexCoord = 5 "TEXCOORD",
        Tangent = 6 "TANGENT",
        Binormal = 7 "BINORMAL",
        TessFactor = 8 "TESSFACTOR",
        /// A position in pixels, which skips the vertex stage.
        PositionT = 9 "POSITIONT",
        Color = 10 "COLOR",
        Fog = 11 "FOG",
        Depth = 12 "DEPTH",
        Sample = 13 "SAMPLE",
    }
}

/// A name and an index, such as `TEXCOORD1`. Letter case does not matter.
///
/// ```
/// use relume_types::{DeclUsage, Semantic};
///
/// assert_eq!(Semantic::parse("texcoord1"), Semantic::new(DeclUsage::TexCoord, 1));
/// assert_eq!(Semantic::parse("World").to_string(), "WORLD0");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Semantic {
    name: Cow<'static, str>,
    index: u32,
}

impl Semantic {
    /// One of Direct3D 9's semantics.
    pub const fn new(usage: DeclUsage, index: u32) -> Self {
        Self { name: Cow::Borrowed(usage.name()), index }
    }

    /// A semantic of any name, as Direct3D 10 allows.
    pub fn named(name: &str, index: u32) -> Self {
        Self { name: name.to_ascii_uppercase().into(), index }
    }

    /// Splits the index from the end of `text`. A missing index is 0.
    pub fn parse(text: &str) -> Self {
        let name = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
        text[name.len()..].parse().map_or_else(|_| Self::named(text, 0), |index| Self::named(name, index))
    }

    /// The name in capitals, without the index.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The index.
    pub const fn index(&self) -> u32 {
        self.index
    }

    /// The Direct3D 9 usage with this name, if there is one.
    pub fn usage(&self) -> Option<DeclUsage> {
        DeclUsage::ALL.iter().copied().find(|usage| usage.name() == self.name)
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.name, self.index)
    }
}
