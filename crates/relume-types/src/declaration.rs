//! Vertex declarations: where each of a vertex's values lies, and what it means.

use std::sync::Arc;

use crate::{DeclUsage, Semantic};

/// The number of vertex streams.
pub const MAX_STREAMS: usize = 16;
/// Direct3D's `MAXD3DDECLLENGTH`.
const MAX_ELEMENTS: usize = 64;
/// The largest stride that every wgpu backend allows.
const MAX_VERTEX_SIZE: u32 = 2048;

named_enum! {
    /// How an element is stored. The types from [`DeclType::UInt1`] on are Direct3D 10's, and have no Direct3D 9 number.
    #[doc(alias = "D3DDECLTYPE")]
    DeclType "D3DDECLTYPE_" {
        Float1 = 0 "FLOAT1",
        Float2 = 1 "FLOAT2",
        Float3 = 2 "FLOAT3",
        Float4 = 3 "FLOAT4",
        /// A [`Color`](crate::Color), read as red, green, blue and alpha from 0 to 1.
        Color = 4 "D3DCOLOR",
        UByte4 = 5 "UBYTE4",
        Short2 = 6 "SHORT2",
        Short4 = 7 "SHORT4",
        UByte4N = 8 "UBYTE4N",
        Short2N = 9 "SHORT2N",
        Short4N = 10 "SHORT4N",
        UShort2N = 11 "USHORT2N",
        UShort4N = 12 "USHORT4N",
        UDec3 = 13 "UDEC3",
        Dec3N = 14 "DEC3N",
        Half2 = 15 "FLOAT16_2",
        Half4 = 16 "FLOAT16_4",
        UInt1 = 101 "UINT1",
        UInt2 = 102 "UINT2",
        UInt3 = 103 "UINT3",
        UInt4 = 104 "UINT4",
        Int1 = 105 "INT1",
        Int2 = 106 "INT2",
        Int3 = 107 "INT3",
        Int4 = 108 "INT4",
        UShort2 = 109 "USHORT2",
        UShort4 = 110 "USHORT4",
        Byte4 = 111 "BYTE4",
        Byte4N = 112 "BYTE4N",
        /// `DXGI_FORMAT_R10G10B10A2_UNORM`.
        UDec4N = 113 "UDEC4N",
    }
}

impl DeclType {
    /// The bytes that an element takes.
    pub const fn size(self) -> u32 {
        use DeclType::*;
        match self {
            Float1 | UInt1 | Int1 | Color | UByte4 | UByte4N | Byte4 | Byte4N | UDec3 | Dec3N | UDec4N => 4,
            Short2 | Short2N | UShort2 | UShort2N | Half2 => 4,
            Float2 | UInt2 | Int2 | Short4 | Short4N | UShort4 | UShort4N | Half4 => 8,
            Float3 | UInt3 | Int3 => 12,
            Float4 | UInt4 | Int4 => 16,
        }
    }

    /// The components that an element stores. A shader reads the others as those of (0, 0, 0, 1).
    pub const fn components(self) -> u32 {
        use DeclType::*;
        match self {
            Float1 | UInt1 | Int1 => 1,
            Float2 | UInt2 | Int2 | Short2 | Short2N | UShort2 | UShort2N | Half2 => 2,
            Float3 | UInt3 | Int3 | UDec3 | Dec3N => 3,
            Float4 | UInt4 | Int4 | Color | UByte4 | UByte4N | Byte4 | Byte4N | UDec4N => 4,
            Short4 | Short4N | UShort4 | UShort4N | Half4 => 4,
        }
    }
}

/// One value of a vertex.
#[doc(alias = "D3DVERTEXELEMENT9", alias = "D3D10_INPUT_ELEMENT_DESC")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexElement {
    /// The stream that holds it.
    pub stream: u32,
    /// Its first byte in the vertex.
    pub offset: u32,
    /// How it is stored.
    pub decl_type: DeclType,
    /// The shader input that reads it.
    pub semantic: Semantic,
    /// Direct3D 10's per-instance data: how many instances share one value. With 0, they all do.
    pub step_rate: Option<u32>,
}

impl VertexElement {
    /// An element with one of Direct3D 9's usages.
    pub const fn new(stream: u32, offset: u32, decl_type: DeclType, usage: DeclUsage, usage_index: u32) -> Self {
        Self { stream, offset, decl_type, semantic: Semantic::new(usage, usage_index), step_rate: None }
    }

    /// An element with a semantic of any name, such as `"WORLD1"`.
    pub fn named(stream: u32, offset: u32, decl_type: DeclType, semantic: &str) -> Self {
        Self { stream, offset, decl_type, semantic: Semantic::parse(semantic), step_rate: None }
    }

    /// Makes the element step once in `step_rate` instances.
    #[must_use]
    pub const fn per_instance(mut self, step_rate: u32) -> Self {
        self.step_rate = Some(step_rate);
        self
    }

    /// The byte after its last.
    pub const fn end(&self) -> u32 {
        self.offset.saturating_add(self.decl_type.size())
    }
}

/// Why a list of elements is not a vertex declaration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeclarationError {
    /// There are more than 64 elements.
    #[error("a vertex declaration has at most {MAX_ELEMENTS} elements, and this one has {0}")]
    TooManyElements(usize),
    /// An element's stream does not exist.
    #[error("vertex element {0} is in a stream past the last, which is {last}", last = MAX_STREAMS - 1)]
    NoSuchStream(Semantic),
    /// An element is misaligned, or too far into the vertex.
    #[error("vertex element {0} needs an offset that is a multiple of 4, within the first {MAX_VERTEX_SIZE} bytes")]
    BadOffset(Semantic),
    /// Two elements have one semantic.
    #[error("vertex element {0} is declared twice")]
    Duplicate(Semantic),
    /// Elements of one stream step differently.
    #[error("vertex element {0} has another step rate than the elements before it in its stream")]
    MixedStepRates(Semantic),
    /// The bits of a flexible vertex format contradict each other.
    #[error("{0:#x} is not a flexible vertex format")]
    BadFvf(u32),
}

/// The layout of a vertex, over all its streams. It belongs to no device, and is cheap to clone.
///
/// ```
/// use relume_types::{DeclType, DeclUsage, VertexDeclaration, VertexElement};
///
/// let declaration = VertexDeclaration::new([
///     VertexElement::new(0, 0, DeclType::Float3, DeclUsage::Position, 0),
///     VertexElement::new(0, 12, DeclType::Float2, DeclUsage::TexCoord, 0),
/// ])?;
/// assert_eq!(declaration.vertex_size(0), 20);
/// # Ok::<(), relume_types::DeclarationError>(())
/// ```
#[doc(alias = "IDirect3DVertexDeclaration9", alias = "CreateVertexDeclaration", alias = "ID3D10InputLayout")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VertexDeclaration(Arc<[VertexElement]>);

impl VertexDeclaration {
    /// Checks the elements, which need no end marker.
    pub fn new(elements: impl Into<Vec<VertexElement>>) -> Result<Self, DeclarationError> {
        let elements = elements.into();
        if elements.len() > MAX_ELEMENTS {
            return Err(DeclarationError::TooManyElements(elements.len()));
        }
        for (index, element) in elements.iter().enumerate() {
            let earlier = &elements[..index];
            let fault = if element.stream as usize >= MAX_STREAMS {
                DeclarationError::NoSuchStream
            } else if !element.offset.is_multiple_of(4) || element.end() > MAX_VERTEX_SIZE {
                DeclarationError::BadOffset
            } else if earlier.iter().any(|other| other.semantic == element.semantic) {
                DeclarationError::Duplicate
            } else if earlier.iter().any(|other| other.stream == element.stream && other.step_rate != element.step_rate)
            {
                DeclarationError::MixedStepRates
            } else {
                continue;
            };
            return Err(fault(element.semantic.clone()));
        }
        Ok(Self(elements.into()))
    }

    /// The elements, in the order given.
    pub fn elements(&self) -> &[VertexElement] {
        &self.0
    }

    /// The element with a semantic.
    pub fn find(&self, semantic: &Semantic) -> Option<&VertexElement> {
        self.0.iter().find(|element| element.semantic == *semantic)
    }

    /// The element with one of Direct3D 9's usages.
    pub fn element(&self, usage: DeclUsage, usage_index: u32) -> Option<&VertexElement> {
        self.find(&Semantic::new(usage, usage_index))
    }

    /// The bytes that a vertex takes in a stream.
    #[doc(alias = "D3DXGetDeclVertexSize")]
    pub fn vertex_size(&self, stream: u32) -> u32 {
        self.0.iter().filter(|element| element.stream == stream).map(VertexElement::end).max().unwrap_or(0)
    }

    /// Whether positions are in pixels already, and so skip the vertex stage.
    pub fn is_pretransformed(&self) -> bool {
        self.element(DeclUsage::PositionT, 0).is_some()
    }

    /// Whether one is a clone of the other: a quick way to tell that they are equal.
    #[inline]
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
