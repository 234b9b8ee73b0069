//! The types that HLSL has built in, and their names.

/// The type of one component. `dword` and the `min16` family are read as their 32-bit kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names are HLSL's")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
}

const SCALARS: &[(&str, Scalar)] = &[
    ("float", Scalar::Float),
    ("half", Scalar::Half),
    ("int", Scalar::Int),
    ("uint", Scalar::Uint),
    ("bool", Scalar::Bool),
    ("double", Scalar::Double),
    ("dword", Scalar::Uint),
    ("min10float", Scalar::Half),
    ("min16float", Scalar::Half),
    ("min12int", Scalar::Int),
    ("min16int", Scalar::Int),
    ("min16uint", Scalar::Uint),
];

impl Scalar {
    /// Its name in HLSL.
    pub fn name(self) -> &'static str {
        SCALARS.iter().find(|(_, scalar)| *scalar == self).map_or("", |(name, _)| name)
    }
}

/// How the components of a numeric type are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// `float`.
    Scalar,
    /// `float1` to `float4`.
    Vector(u8),
    /// `floatRxC`: rows, then columns.
    Matrix(u8, u8),
}

impl Shape {
    /// The number of components.
    pub fn components(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Vector(size) => size.into(),
            Self::Matrix(rows, columns) => (rows * columns).into(),
        }
    }
}

/// The numeric type that a word such as `half3x4` names.
pub(super) fn numeric_type(word: &str) -> Option<(Scalar, Shape)> {
    let exact = SCALARS.iter().find_map(|&(name, scalar)| {
        let shape = match *word.strip_prefix(name)?.as_bytes() {
            [] => Shape::Scalar,
            [size @ b'1'..=b'4'] => Shape::Vector(size - b'0'),
            [rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => Shape::Matrix(rows - b'0', columns - b'0'),
            _ => return None,
        };
        Some((scalar, shape))
    });
    // Direct3D 8's effects had these in any letter case.
    let old = [
        ("float", Scalar::Float, Shape::Scalar),
        ("dword", Scalar::Uint, Shape::Scalar),
        ("vector", Scalar::Float, Shape::Vector(4)),
        ("matrix", Scalar::Float, Shape::Matrix(4, 4)),
    ];
    exact.or_else(|| old.iter().find(|(name, ..)| name.eq_ignore_ascii_case(word)).map(|&(_, of, shape)| (of, shape)))
}

/// The layout of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are HLSL's")]
pub enum Dimension {
    D1,
    D1Array,
    D2,
    D2Array,
    D2Multisampled,
    D2MultisampledArray,
    D3,
    Cube,
    CubeArray,
}

impl Dimension {
    /// The coordinates that pick a point in one layer.
    pub fn axes(self) -> usize {
        match self {
            Self::D1 | Self::D1Array => 1,
            Self::D2 | Self::D2Array | Self::D2Multisampled | Self::D2MultisampledArray => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// Whether it has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D1Array | Self::D2Array | Self::D2MultisampledArray | Self::CubeArray)
    }

    /// Whether it has several samples in a texel.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::D2Multisampled | Self::D2MultisampledArray)
    }
}

/// A built-in type that is not made of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names are HLSL's")]
pub enum Object {
    String,
    /// `texture` has no dimension.
    Texture(Option<Dimension>),
    /// `sampler` and `SamplerState` have no dimension.
    Sampler(Option<Dimension>),
    ComparisonSampler,
    Buffer,
    StructuredBuffer,
    ByteAddressBuffer,
    VertexShader,
    PixelShader,
    GeometryShader,
    HullShader,
    DomainShader,
    ComputeShader,
    BlendState,
    DepthStencilState,
    RasterizerState,
    RenderTargetView,
    DepthStencilView,
    PointStream,
    LineStream,
    TriangleStream,
    /// A type that only tessellation, compute shaders or fragment linking use, by name.
    Other(&'static str),
}

const OBJECTS: &[(&str, Object)] = &[
    ("string", Object::String),
    ("texture", Object::Texture(None)),
    ("Texture1D", Object::Texture(Some(Dimension::D1))),
    ("Texture1DArray", Object::Texture(Some(Dimension::D1Array))),
    ("Texture2D", Object::Texture(Some(Dimension::D2))),
    ("Texture2DArray", Object::Texture(Some(Dimension::D2Array))),
    ("Texture2DMS", Object::Texture(Some(Dimension::D2Multisampled))),
    ("Texture2DMSArray", Object::Texture(Some(Dimension::D2MultisampledArray))),
    ("Texture3D", Object::Texture(Some(Dimension::D3))),
    ("TextureCube", Object::Texture(Some(Dimension::Cube))),
    ("TextureCubeArray", Object::Texture(Some(Dimension::CubeArray))),
    ("sampler", Object::Sampler(None)),
    ("SamplerState", Object::Sampler(None)),
    ("sampler1D", Object::Sampler(Some(Dimension::D1))),
    ("sampler2D", Object::Sampler(Some(Dimension::D2))),
    ("sampler3D", Object::Sampler(Some(Dimension::D3))),
    ("samplerCUBE", Object::Sampler(Some(Dimension::Cube))),
    ("SamplerComparisonState", Object::ComparisonSampler),
    ("Buffer", Object::Buffer),
    ("StructuredBuffer", Object::StructuredBuffer),
    ("ByteAddressBuffer", Object::ByteAddressBuffer),
    ("VertexShader", Object::VertexShader),
    ("PixelShader", Object::PixelShader),
    ("GeometryShader", Object::GeometryShader),
    ("HullShader", Object::HullShader),
    ("DomainShader", Object::DomainShader),
    ("ComputeShader", Object::ComputeShader),
    ("BlendState", Object::BlendState),
    ("DepthStencilState", Object::DepthStencilState),
    ("RasterizerState", Object::RasterizerState),
    ("RenderTargetView", Object::RenderTargetView),
    ("DepthStencilView", Object::DepthStencilView),
    ("PointStream", Object::PointStream),
    ("LineStream", Object::LineStream),
    ("TriangleStream", Object::TriangleStream),
];

const OTHER_OBJECTS: &[&str] = &[
    "InputPatch",
    "OutputPatch",
    "RWBuffer",
    "RWByteAddressBuffer",
    "RWStructuredBuffer",
    "RWTexture1D",
    "RWTexture1DArray",
    "RWTexture2D",
    "RWTexture2DArray",
    "RWTexture3D",
    "RasterizerOrderedBuffer",
    "RasterizerOrderedByteAddressBuffer",
    "RasterizerOrderedStructuredBuffer",
    "RasterizerOrderedTexture1D",
    "RasterizerOrderedTexture1DArray",
    "RasterizerOrderedTexture2D",
    "RasterizerOrderedTexture2DArray",
    "RasterizerOrderedTexture3D",
    "AppendStructuredBuffer",
    "ConsumeStructuredBuffer",
    "vertexfragment",
    "pixelfragment",
];

impl Object {
    /// The type that `word` names, in any letter case.
    pub(super) fn named(word: &str) -> Option<Self> {
        let common = OBJECTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, object)| object);
        common.or_else(|| OTHER_OBJECTS.iter().find(|name| **name == word).map(|name| Self::Other(name)))
    }

    /// Whether a program sets it to a texture. A buffer that a shader reads is a texture one texel high.
    pub fn is_texture(self) -> bool {
        matches!(self, Self::Texture(_) | Self::Buffer | Self::StructuredBuffer | Self::ByteAddressBuffer)
    }

    /// Its name in HLSL.
    pub fn name(self) -> &'static str {
        match self {
            Self::Other(name) => name,
            _ => OBJECTS.iter().find(|(_, object)| *object == self).map_or("sampler", |(name, _)| name),
        }
    }
}
