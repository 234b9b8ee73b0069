//! The textures that an entry point reads, and the calls that read them.

use super::{Dimension, Scalar, TextureKind};

/// A texture or sampler global, or one element of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    /// The global's name in WGSL.
    pub name: String,
    /// The element, if the global is a `binding_array`.
    pub element: Option<u32>,
}

/// A texture together with a sampler that reads it. Each takes one of the stage's sampler slots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// The texture.
    pub texture: Object,
    /// The sampler, or `None` for a texture that is only loaded from or measured.
    pub sampler: Option<Object>,
    /// The shape that the shader expects.
    pub dimension: Dimension,
    /// The texels that it expects.
    pub kind: TextureKind,
    /// Whether it expects several samples in a texel.
    pub multisampled: bool,
    /// Whether the sampler is a `sampler_comparison`.
    pub comparison: bool,
}

/// One of WGSL's texture functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the function of that name")]
pub enum TextureFunction {
    Sample,
    SampleBias,
    SampleLevel,
    SampleGrad,
    SampleBaseClampToEdge,
    SampleCompare,
    SampleCompareLevel,
    Gather,
    GatherCompare,
    Load,
    Dimensions,
    NumLevels,
    NumLayers,
    NumSamples,
}

impl TextureFunction {
    pub(super) fn from_wgsl(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("texture")? {
            "Sample" => Self::Sample,
            "SampleBias" => Self::SampleBias,
            "SampleLevel" => Self::SampleLevel,
            "SampleGrad" => Self::SampleGrad,
            "SampleBaseClampToEdge" => Self::SampleBaseClampToEdge,
            "SampleCompare" => Self::SampleCompare,
            "SampleCompareLevel" => Self::SampleCompareLevel,
            "Gather" => Self::Gather,
            "GatherCompare" => Self::GatherCompare,
            "Load" => Self::Load,
            "Dimensions" => Self::Dimensions,
            "NumLevels" => Self::NumLevels,
            "NumLayers" => Self::NumLayers,
            "NumSamples" => Self::NumSamples,
            _ => return None,
        })
    }

    /// Whether it takes a sampler.
    pub fn samples(self) -> bool {
        !matches!(self, Self::Load | Self::Dimensions | Self::NumLevels | Self::NumLayers | Self::NumSamples)
    }
}

/// One way in which a sampling is read. The linker supplies a hook function for each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextureCall {
    /// Which of the entry point's samplings it reads.
    pub sampling: usize,
    /// The function that the author called.
    pub function: TextureFunction,
    /// Whether `coords` has a third component, with which Direct3D 9 compares a depth texture.
    pub with_depth: bool,
    /// The offset in texels, as a constant expression.
    pub offset: Option<String>,
    /// The channel to gather, as a constant expression.
    pub channel: Option<String>,
}

impl TextureCall {
    /// The names and types of the hook's arguments, which are the call's own that may vary.
    pub fn arguments(&self, sampling: &Sampling) -> Vec<(&'static str, &'static str)> {
        use TextureFunction::*;
        let coordinates = sampling.dimension.coordinates();
        let gradient = Scalar::Float.wgsl(coordinates);
        let rest: &[_] = match self.function {
            NumLevels | NumLayers | NumSamples => return Vec::new(),
            Dimensions => return vec![("level", "i32")],
            Sample | SampleBaseClampToEdge | Gather => &[],
            SampleBias => &[("bias", "f32")],
            SampleLevel => &[("level", "f32")],
            SampleGrad => &[("ddx", gradient), ("ddy", gradient)],
            SampleCompare | SampleCompareLevel | GatherCompare => &[("reference", "f32")],
            // In a multisampled texture this is the sample.
            Load => &[("level", "i32")],
        };
        let scalar = if self.function == Load { Scalar::Int } else { Scalar::Float };
        let mut arguments = vec![("coords", scalar.wgsl(coordinates + u32::from(self.with_depth)))];
        arguments.extend(sampling.dimension.is_array().then_some(("layer", "i32")));
        arguments.extend(rest);
        arguments
    }

    /// The type that the hook returns.
    pub fn result(&self, sampling: &Sampling) -> &'static str {
        use TextureFunction::*;
        match self.function {
            NumLevels | NumLayers | NumSamples => "u32",
            Dimensions => Scalar::Uint.wgsl(sampling.dimension.extents()),
            Gather | GatherCompare => sampling.kind.scalar().wgsl(4),
            _ if sampling.kind == TextureKind::Depth => "f32",
            _ => sampling.kind.scalar().wgsl(4),
        }
    }

    /// The hook's arguments as WGSL declares them.
    pub fn declared_arguments(&self, sampling: &Sampling) -> String {
        self.arguments(sampling).iter().map(|(name, ty)| format!("{name}: {ty}, ")).collect()
    }
}
