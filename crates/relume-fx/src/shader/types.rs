//! What a module declares: parameters, textures and samplers.

/// The type of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// `f32`.
    Float,
    /// `i32`.
    Int,
    /// `u32`.
    Uint,
    /// `bool`, which only a port can have.
    Bool,
}

impl Scalar {
    /// The WGSL type of `components` of these.
    pub fn wgsl(self, components: u32) -> &'static str {
        let names = match self {
            Self::Float => ["f32", "vec2f", "vec3f", "vec4f"],
            Self::Int => ["i32", "vec2i", "vec3i", "vec4i"],
            Self::Uint => ["u32", "vec2u", "vec3u", "vec4u"],
            Self::Bool => ["bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"],
        };
        names[components.clamp(1, 4) as usize - 1]
    }
}

/// The swizzle that keeps the first `components` of a 4-vector.
pub fn leading(components: u32) -> &'static str {
    [".x", ".xy", ".xyz", ""][components.clamp(1, 4) as usize - 1]
}

/// The WGSL type of a parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A vector of so many components, or a scalar if that is 1.
    Vector(Scalar, u32),
    /// WGSL's `matCxR<f32>`, which is HLSL's `floatCxR`.
    Matrix {
        /// How many vectors it has.
        columns: u32,
        /// How many components each has.
        rows: u32,
    },
    /// An array and its length.
    Array(Box<Type>, u32),
    /// A struct.
    Struct {
        /// Its name in WGSL.
        name: String,
        /// Its members' names and types.
        members: Vec<(String, Type)>,
    },
}

impl Type {
    /// How many 16-byte registers hold a value, with its matrices transposed or as they are.
    pub fn rows(&self, transposed: bool) -> u32 {
        match self {
            Self::Vector(..) => 1,
            Self::Matrix { rows, .. } if transposed => *rows,
            Self::Matrix { columns, .. } => *columns,
            Self::Array(element, length) => element.rows(transposed) * length,
            Self::Struct { members, .. } => members.iter().map(|(_, ty)| ty.rows(transposed)).sum(),
        }
    }
}

/// A member of a `var<uniform>` struct, or any other `var<uniform>`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// Its name in WGSL.
    pub name: String,
    /// The variable that it is a member of.
    pub buffer: Option<String>,
    /// Its type.
    pub ty: Type,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// A row of texels. The device holds it as a 2D texture.
    D1,
    /// A rectangle.
    D2,
    /// Layers of rectangles.
    D2Array,
    /// A volume.
    D3,
    /// Six faces.
    Cube,
    /// Layers of cubes.
    CubeArray,
}

impl Dimension {
    /// How many coordinates address a texel, not counting the layer.
    pub fn coordinates(self) -> u32 {
        match self {
            Self::D1 => 1,
            Self::D2 | Self::D2Array => 2,
            Self::D3 | Self::Cube | Self::CubeArray => 3,
        }
    }

    /// How many numbers `textureDimensions` gives.
    pub fn extents(self) -> u32 {
        if matches!(self, Self::Cube | Self::CubeArray) { 2 } else { self.coordinates() }
    }

    /// Whether it has layers.
    pub fn is_array(self) -> bool {
        matches!(self, Self::D2Array | Self::CubeArray)
    }
}

/// What a shader takes a texture's texels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureKind {
    /// Four floats.
    Float,
    /// Four signed integers.
    Int,
    /// Four unsigned integers.
    Uint,
    /// One depth.
    Depth,
}

impl TextureKind {
    /// The type of a channel.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Float | Self::Depth => Scalar::Float,
            Self::Int => Scalar::Int,
            Self::Uint => Scalar::Uint,
        }
    }
}

/// A texture global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its name in WGSL.
    pub name: String,
    /// Its length, if it is a `binding_array`.
    pub count: Option<u32>,
    /// Its shape.
    pub dimension: Dimension,
    /// Its texels.
    pub kind: TextureKind,
    /// Whether a texel has several samples.
    pub multisampled: bool,
}

/// A sampler global.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Its name in WGSL.
    pub name: String,
    /// Its length, if it is a `binding_array`.
    pub count: Option<u32>,
    /// Whether it is a `sampler_comparison`.
    pub comparison: bool,
}
