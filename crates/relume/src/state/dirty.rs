//! What each change of state makes stale.

use relume_types::{RenderStateType, TextureStageStateType};

bitflags::bitflags! {
    /// What must be derived again before the next draw.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Dirty: u32 {
        /// Which shaders run.
        const SHADERS = 1 << 0;
        /// The keys of the fixed-function shaders.
        const FIXED_KEYS = 1 << 1;
        /// The fixed-function constants that come from the material.
        const MATERIAL = 1 << 2;
        /// Those that come from the lights, or from the view matrix.
        const LIGHTS = 1 << 3;
        /// The rest of them, but for the world matrices, which are written as they are set.
        const FIXED_CONSTANTS = 1 << 4;
        /// The declaration, and the streams' strides and frequencies.
        const INPUT = 1 << 5;
        /// The states that variants carry out.
        const FEATURES = 1 << 6;
        /// The constants that they read for it.
        const SYSTEM_CONSTANTS = 1 << 7;
        /// The states that a pipeline holds: rasterising, depth, stencil and blending.
        const OUTPUT = 1 << 8;
        /// Sampler states, or the contents of a texture.
        const SAMPLERS = 1 << 9;
        /// The attachments.
        const TARGETS = 1 << 10;
        /// The viewport, scissor rectangle, stencil reference and blend factor.
        const DYNAMIC = 1 << 11;
        /// Something outside the state needs the next draw's attention.
        const DEVICE = 1 << 12;
    }
}

impl Dirty {
    pub(crate) const ALL_FIXED_CONSTANTS: Self = Self::MATERIAL.union(Self::LIGHTS).union(Self::FIXED_CONSTANTS);

    #[inline(always)]
    pub(crate) const fn after_render_state(state: RenderStateType) -> Self {
        use RenderStateType::*;
        match state {
            ZEnable => Self::OUTPUT.union(Self::TARGETS).union(Self::FEATURES),
            StencilEnable | ZWriteEnable | SrgbWriteEnable => Self::OUTPUT.union(Self::TARGETS),
            FillMode | CullMode | FrontCounterClockwise | DepthClipEnable | ZFunc => Self::OUTPUT,
            SlopeScaleDepthBias | DepthBiasUnits | DepthBiasClamp => Self::OUTPUT,
            MultisampleMask | AlphaToCoverageEnable => Self::OUTPUT,
            AlphaBlendEnable | BlendTargets | SrcBlend | DestBlend | BlendOp => Self::OUTPUT,
            SeparateAlphaBlendEnable | SrcBlendAlpha | DestBlendAlpha | BlendOpAlpha => Self::OUTPUT,
            StencilFail | StencilZFail | StencilPass | StencilFunc | StencilMask | StencilWriteMask => Self::OUTPUT,
            TwoSidedStencilMode | CcwStencilFail | CcwStencilZFail | CcwStencilPass | CcwStencilFunc => Self::OUTPUT,
            ColorWriteEnable | ColorWriteEnable1 | ColorWriteEnable2 | ColorWriteEnable3 => Self::OUTPUT,
            ColorWriteEnable4 | ColorWriteEnable5 | ColorWriteEnable6 | ColorWriteEnable7 => Self::OUTPUT,

            ScissorTestEnable | StencilRef | BlendFactor => Self::DYNAMIC,

            ShadeMode | AlphaTestEnable | AlphaFunc | PointSpriteEnable => Self::FEATURES,
            Wrap0 | Wrap1 | Wrap2 | Wrap3 | Wrap4 | Wrap5 | Wrap6 | Wrap7 => Self::FEATURES,
            Wrap8 | Wrap9 | Wrap10 | Wrap11 | Wrap12 | Wrap13 | Wrap14 | Wrap15 => Self::FEATURES,
            AlphaRef | FogColor | PointSizeMin | PointSizeMax => Self::SYSTEM_CONSTANTS,
            DepthBias => Self::FEATURES.union(Self::SYSTEM_CONSTANTS),
            ClipPlaneEnable => Self::FEATURES.union(Self::SYSTEM_CONSTANTS).union(Self::FIXED_KEYS),
            FogStart | FogEnd | FogDensity | PointSize => Self::SYSTEM_CONSTANTS.union(Self::FIXED_CONSTANTS),
            FogEnable | FogTableMode => Self::FEATURES.union(Self::FIXED_KEYS),

            TextureFactor | Ambient | TweenFactor | PointScaleA | PointScaleB | PointScaleC => Self::FIXED_CONSTANTS,
            Lighting | SpecularEnable | ColorVertex | LocalViewer | NormalizeNormals => Self::FIXED_KEYS,
            DiffuseMaterialSource | SpecularMaterialSource => Self::FIXED_KEYS,
            AmbientMaterialSource | EmissiveMaterialSource => Self::FIXED_KEYS,
            FogVertexMode | RangeFogEnable | PointScaleEnable => Self::FIXED_KEYS,
            VertexBlend | IndexedVertexBlendEnable => Self::FIXED_KEYS,

            // The manual lists these as having no effect.
            LastPixel | DitherEnable | Clipping | MultisampleAntialias | AntialiasedLineEnable => Self::empty(),
            DebugMonitorToken | PatchEdgeStyle | PositionDegree | NormalDegree => Self::empty(),
            MinTessellationLevel | MaxTessellationLevel | EnableAdaptiveTessellation => Self::empty(),
            AdaptiveTessX | AdaptiveTessY | AdaptiveTessZ | AdaptiveTessW => Self::empty(),
        }
    }

    #[inline(always)]
    pub(crate) const fn after_stage_state(state: TextureStageStateType) -> Self {
        use TextureStageStateType::*;
        match state {
            ColorOp | ColorArg0 | ColorArg1 | ColorArg2 | ResultArg => Self::FIXED_KEYS,
            AlphaOp | AlphaArg0 | AlphaArg1 | AlphaArg2 | TextureTransformFlags => Self::FIXED_KEYS,
            TexCoordIndex => Self::FIXED_KEYS.union(Self::FEATURES),
            BumpEnvMat00 | BumpEnvMat01 | BumpEnvMat10 | BumpEnvMat11 => Self::FIXED_CONSTANTS,
            BumpEnvLScale | BumpEnvLOffset | Constant => Self::FIXED_CONSTANTS,
        }
    }
}
