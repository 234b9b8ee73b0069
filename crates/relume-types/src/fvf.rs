//! Flexible vertex formats: a vertex declaration in 32 bits.

use std::ops::BitOr;

use crate::{DeclType, DeclUsage, DeclarationError, VertexDeclaration, VertexElement};

/// A flexible vertex format, with Direct3D's bits.
///
/// ```
/// use relume_types::Fvf;
///
/// let sky = Fvf::XYZ | Fvf::TEX1 | Fvf::texcoord_size(0, 3);
/// assert_eq!(sky.declaration()?.vertex_size(0), 24);
/// # Ok::<(), relume_types::DeclarationError>(())
/// ```
#[doc(alias = "D3DFVF")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fvf(pub u32);

macro_rules! flags {
    ($($name:ident = $bits:literal,)*) => {
        impl Fvf {
            $(#[doc = concat!("`D3DFVF_", stringify!($name), "`.")] pub const $name: Self = Self($bits);)*

            const NAMES: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),*];
        }
    };
}

flags! {
    XYZ = 0x2, XYZRHW = 0x4, XYZW = 0x4002,
    XYZB1 = 0x6, XYZB2 = 0x8, XYZB3 = 0xA, XYZB4 = 0xC, XYZB5 = 0xE,
    NORMAL = 0x10, PSIZE = 0x20, DIFFUSE = 0x40, SPECULAR = 0x80,
    TEX0 = 0, TEX1 = 0x100, TEX2 = 0x200, TEX3 = 0x300, TEX4 = 0x400,
    TEX5 = 0x500, TEX6 = 0x600, TEX7 = 0x700, TEX8 = 0x800,
    LASTBETA_UBYTE4 = 0x1000, LASTBETA_D3DCOLOR = 0x8000,
}

const POSITION_MASK: u32 = 0x400E;
const FLOATS: [DeclType; 4] = [DeclType::Float1, DeclType::Float2, DeclType::Float3, DeclType::Float4];

impl Fvf {
    /// Gives texture coordinate set `set` (0 to 7) `size` floats (1 to 4) in place of two.
    #[doc(alias = "D3DFVF_TEXCOORDSIZE3")]
    pub const fn texcoord_size(set: u32, size: u32) -> Self {
        Self((size.wrapping_sub(2) & 3) << (16 + 2 * (set & 7)))
    }

    /// The bits of both, where `|` cannot be used: in a constant.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// A flag from Direct3D's name without its prefix, such as `XYZ` or `TEXCOORDSIZE3(0)`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        match name.strip_prefix("TEXCOORDSIZE").map(str::as_bytes) {
            Some(&[size @ b'1'..=b'4', b'(', set @ b'0'..=b'7', b')']) => {
                Some(Self::texcoord_size((set - b'0').into(), (size - b'0').into()))
            }
            _ => Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, flag)| flag),
        }
    }

    /// The same layout as a declaration.
    #[doc(alias = "D3DXDeclaratorFromFVF")]
    pub fn declaration(self) -> Result<VertexDeclaration, DeclarationError> {
        let sets = self.0 >> 8 & 0xF;
        let mut fields = self.position_fields().filter(|_| sets <= 8).ok_or(DeclarationError::BadFvf(self.0))?;
        let optional = [
            (Self::NORMAL, (DeclType::Float3, DeclUsage::Normal, 0)),
            (Self::PSIZE, (DeclType::Float1, DeclUsage::PointSize, 0)),
            (Self::DIFFUSE, (DeclType::Color, DeclUsage::Color, 0)),
            (Self::SPECULAR, (DeclType::Color, DeclUsage::Color, 1)),
        ];
        fields.extend(optional.into_iter().filter(|&(flag, _)| self.has(flag)).map(|(_, field)| field));
        fields.extend((0..sets).map(|set| {
            let code = self.0 >> (16 + 2 * set);
            (FLOATS[(code + 1) as usize & 3], DeclUsage::TexCoord, set)
        }));
        let mut offset = 0;
        let place = |(decl_type, usage, index)| {
            let element = VertexElement::new(0, offset, decl_type, usage, index);
            offset = element.end();
            element
        };
        VertexDeclaration::new(fields.into_iter().map(place).collect::<Vec<_>>())
    }

    const fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    /// The position, and the blend weights and indices that follow it.
    fn position_fields(self) -> Option<Vec<(DeclType, DeclUsage, u32)>> {
        let betas = match Self(self.0 & POSITION_MASK) {
            Self(0) => return Some(Vec::new()),
            Self::XYZRHW => return Some(vec![(DeclType::Float4, DeclUsage::PositionT, 0)]),
            Self::XYZW => return Some(vec![(DeclType::Float4, DeclUsage::Position, 0)]),
            Self::XYZ => 0,
            Self(bits @ 0x6..=0xE) => bits as usize / 2 - 2,
            _ => return None,
        };
        let indices = match betas {
            0 => None,
            _ if self.has(Self::LASTBETA_UBYTE4) => Some(DeclType::UByte4),
            _ if self.has(Self::LASTBETA_D3DCOLOR) => Some(DeclType::Color),
            5 => Some(DeclType::Float1),
            _ => None,
        };
        let weights = betas - usize::from(indices.is_some());
        let mut fields = vec![(DeclType::Float3, DeclUsage::Position, 0)];
        fields.extend(weights.checked_sub(1).map(|last| (FLOATS[last], DeclUsage::BlendWeight, 0)));
        fields.extend(indices.map(|decl_type| (decl_type, DeclUsage::BlendIndices, 0)));
        Some(fields)
    }
}

impl BitOr for Fvf {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(fvf: Fvf) -> Vec<String> {
        let describe =
            |element: &VertexElement| format!("{} {:?} {}", element.semantic, element.decl_type, element.offset);
        fvf.declaration().unwrap().elements().iter().map(describe).collect()
    }

    #[test]
    fn the_last_beta_may_hold_indices() {
        let expected = ["POSITION0 Float3 0", "BLENDWEIGHT0 Float2 12", "BLENDINDICES0 UByte4 20", "NORMAL0 Float3 24"];
        assert_eq!(layout(Fvf::NORMAL | Fvf::XYZB3 | Fvf::LASTBETA_UBYTE4), expected);
    }

    #[test]
    fn each_coordinate_set_has_its_own_size() {
        let fvf = Fvf::TEX3 | Fvf::texcoord_size(0, 1) | Fvf::from_name("TexCoordSize4(2)").unwrap();
        assert_eq!(layout(fvf), ["TEXCOORD0 Float1 0", "TEXCOORD1 Float2 4", "TEXCOORD2 Float4 12"]);
    }

    #[test]
    fn nine_coordinate_sets_are_refused() {
        assert_eq!(Fvf(0x902).declaration(), Err(DeclarationError::BadFvf(0x902)));
    }
}
