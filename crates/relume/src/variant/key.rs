//! What decides the WGSL of a variant, and how that WGSL meets the rest of the device.
//!
//! | group | binding | holds |
//! |---|---|---|
//! | 0 | 0 | the shared block: `var<uniform>`, `array<vec4u, Layout::shared_rows>` |
//! | 0 | 1 | the records: `array<vec4u>`, as [`Records`] says. Declared only if `Layout::record_rows` is not 0 |
//! | 1 | 2n | the texture of sampling n, unless it is missing or paged |
//! | 1 | 2n + 1 | the sampler of sampling n, unless the texture is missing or the sampling has no sampler |
//! | 2 | 0 | the page: `binding_array<texture_2d<f32>, PAGE_SIZE>`, if a sampling is paged |
//!
//! Samplings are numbered through the vertex shader's, then the pixel shader's. A draw's record starts at row
//! `draw * record_rows`, where `draw` is a `u32` vertex attribute at [`VariantKey::draw_location`].
//! The entry points are named `vertex` and `pixel`.

use relume_fx::shader::{Scalar, TextureKind};
use relume_types::{Compare, Cull, DeclType, FogMode, Format, Wrap};
use smallvec::SmallVec;

/// The textures in a page. An index into it is a byte.
pub(crate) const PAGE_SIZE: u32 = 256;
/// The most samplings of a draw that are paged. Their indices fill one row.
pub(crate) const MOST_PAGED: usize = 16;
/// The number of render targets.
pub(crate) const MAX_TARGETS: usize = 8;

/// The rows that every shared block starts with. All hold `f32`s.
pub(crate) mod system {
    /// The size of half a pixel in clip space (1 / width, 1 / height), then what to add to x / w and y / w for
    /// Direct3D 9's pixel centres (zeros with Direct3D 10's).
    pub(crate) const VIEWPORT: u32 = 0;
    /// `PointSize`, `PointSizeMin`, `PointSizeMax`, and `DepthBias` divided by the viewport's range of depths.
    pub(crate) const POINT_AND_BIAS: u32 = 1;
    /// The fog's red, green and blue, then `AlphaRef` from 0 to 255.
    pub(crate) const FOG_COLOR_AND_ALPHA_REF: u32 = 2;
    /// `FogStart`, `FogEnd` and `FogDensity`.
    pub(crate) const FOG: u32 = 3;
    /// The six clip planes, in clip space or for fixed function in camera space, with the enabled ones first.
    pub(crate) const CLIP_PLANES: u32 = 4;
    /// Two rows for each sampling follow: its border colour, then its level-of-detail bias in x.
    pub(crate) const SAMPLINGS: u32 = 10;
}

/// How the records are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Records {
    /// As `var<storage>`, of any length.
    Storage,
    /// As `var<uniform>`, of this many rows.
    Uniform(u32),
}

/// The first row of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// In the block that a batch's draws share.
    Shared(u32),
    /// In each draw's record.
    Record(u32),
}

/// Where a pair of shaders finds its constants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    /// A place for each constant of the vertex shader, then for each of the pixel shader.
    pub(crate) constants: Vec<Place>,
    /// For each sampling that may be paged, the byte of the record's last row that has its index in the page.
    pub(crate) page_bytes: Vec<Option<u8>>,
    pub(crate) shared_rows: u32,
    pub(crate) record_rows: u32,
}

/// What a sampling reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// No texture: reads give (0, 0, 0, 1), or zeros from shader model 4 on.
    #[default]
    Missing,
    /// A texture of the type that the shader declares; for a depth type, with a comparison sampler.
    Declared,
    /// The same, through a sampler that does not filter. A depth texture that is read as numbers is bound so.
    Unfilterable,
    /// A depth texture and a comparison sampler, where the shader declares a float texture: Direct3D 9's shadow
    /// maps, which compare with the coordinate's z and give the result in every channel.
    ComparedDepth,
    /// A texture of integers that are the bits of this many floats, through a sampler that does not filter.
    FloatBits(u8),
}

impl Source {
    /// What the GPU's texture holds, where a shader declares this kind.
    pub(crate) fn scalar(self, kind: TextureKind) -> Scalar {
        if let Self::FloatBits(_) = self { Scalar::Uint } else { kind.scalar() }
    }
}

/// A sampler's filters and levels, for a shader that must know how far they reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Filtering {
    /// Whether magnification, minification and the choice of level are smooth.
    pub(crate) smooth: [bool; 3],
    pub(crate) anisotropic: bool,
    /// The first and the last level that may be read.
    pub(crate) levels: [u8; 2],
}

impl Filtering {
    /// Whether the level of detail makes a difference.
    pub(crate) fn varies(self) -> bool {
        self.smooth[0] != self.smooth[1] || self.levels[0] != self.levels[1]
    }
}

/// How what wgpu samples becomes what Direct3D 9 gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Channels {
    #[default]
    Rgba,
    R111,
    Rg11,
    Rrrr,
}

/// An address mode that the shader carries out. The sampler then clamps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Addressing {
    #[default]
    BySampler,
    Border,
    MirrorOnce,
}

/// What is bound to one sampling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SamplingKey {
    pub(crate) source: Source,
    pub(crate) channels: Channels,
    pub(crate) addressing: [Addressing; 3],
    /// The texture's format, whose channels the border has too. None without a border.
    pub(crate) border_format: Option<Format>,
    /// Only for a border, a smooth Direct3D 9 cube, or a smooth filter that the GPU does not have for the texture.
    pub(crate) filtering: Option<Filtering>,
    pub(crate) lod_bias: bool,
    /// The sampler's test, where the shader makes it: against a border, or with a texture that is not a depth
    /// texture. `None` is `LessEqual`.
    pub(crate) comparison: Option<Compare>,
    /// Whether the texture comes from the page. Only a pixel shader's filterable 2D textures do.
    pub(crate) paged: bool,
}

/// What the pixel stage's fog factor comes from. Shaders from model 3 on get none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Fog {
    #[default]
    Off,
    /// The vertex shader's `FOG` output.
    Vertex,
    /// The fragment's depth.
    TableByDepth(FogMode),
    /// The fragment's w.
    TableByW(FogMode),
}

/// How points are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Points {
    /// The draw has none, or they are single pixels.
    #[default]
    Plain,
    /// Each is an instance of a strip of four vertices, and every attribute steps by instance. Its size is the
    /// `PSIZE` output or else `PointSize`, clamped to the least and greatest.
    Squares,
    /// The same, with every texture coordinate running from 0 to 1.
    Sprites,
}

/// How a target that wgpu keeps in another format gets its colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    #[default]
    Plain,
    /// Rounded to what this format, with less than eight bits a channel, can hold.
    Rounded(Format),
    /// As the bits of floats.
    FloatBits,
}

/// The states that shaders carry out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Features {
    /// Never `Always`.
    pub(crate) alpha_test: Option<Compare>,
    pub(crate) fog: Fog,
    /// How many clip planes apply.
    pub(crate) clip_planes: u8,
    /// Whether `COLOR` varyings are flat. The device orders indices so that `flat, either` is right on OpenGL.
    pub(crate) flat: bool,
    pub(crate) depth_bias: bool,
    /// Whether there is no depth buffer, so that the pixel shader's depth output is dropped.
    pub(crate) no_depth_buffer: bool,
    /// Whether depth is clamped to 0..1 in the vertex stage, for pre-transformed vertices without a depth test.
    pub(crate) unclipped_depth: bool,
    /// The scalar type of each render target. Outputs to the others are dropped.
    pub(crate) targets: [Option<Scalar>; MAX_TARGETS],
    pub(crate) encodings: [Encoding; MAX_TARGETS],
    /// The winding whose corners `Fill::Point` drops. Each point then has the attributes of the next corner of its
    /// triangle and those of the one after, as a second and a third set.
    pub(crate) point_cull: Option<Cull>,
    /// `WRAPn` for each `TEXCOORDn` output. If any is set, the draw is a list in which each vertex has a second set
    /// of attributes, from [`VariantKey::attribute_count`] on: those of its primitive's first vertex.
    pub(crate) wraps: [Wrap; 16],
}

/// A vertex element that feeds an input of the vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Attribute {
    pub(crate) location: u32,
    /// The wgpu format is the one with the same bytes and meaning, except that `Color` is `Unorm8x4` (so the shader
    /// swaps red and blue), and `UDec3` and `Dec3N` are `Uint32`.
    pub(crate) decl_type: DeclType,
}

/// With two shaders and a layout, all that a variant depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VariantKey {
    /// One for each input of the vertex shader: none for system values, and for what the declaration lacks.
    pub(crate) attributes: SmallVec<Option<Attribute>, 8>,
    pub(crate) samplings: SmallVec<SamplingKey, 4>,
    pub(crate) features: Features,
    pub(crate) points: Points,
    pub(crate) records: Records,
    /// Whether naga's GLSL writer will get the variant.
    pub(crate) opengl: bool,
}

impl VariantKey {
    /// The attributes of one vertex, whose locations count from 0.
    pub(crate) fn attribute_count(&self) -> u32 {
        self.attributes.iter().flatten().count() as u32
    }

    /// The location of the draw's index. A draw that wraps has no record.
    pub(crate) fn draw_location(&self) -> u32 {
        self.attribute_count()
    }
}
