//! The fixed-function pipeline's texture stages.

use super::{StateValue, ValueKind};
use crate::Color;

/// The number of texture stages.
pub const TEXTURE_STAGES: usize = 8;

named_enum! {
    /// What a texture stage does with its arguments.
    #[doc(alias = "D3DTEXTUREOP")]
    TextureOp "D3DTOP_" {
        Disable = 1 "DISABLE",
        SelectArg1 = 2 "SELECTARG1",
        SelectArg2 = 3 "SELECTARG2",
        Modulate = 4 "MODULATE",
        Modulate2X = 5 "MODULATE2X",
        Modulate4X = 6 "MODULATE4X",
        Add = 7 "ADD",
        AddSigned = 8 "ADDSIGNED",
        AddSigned2X = 9 "ADDSIGNED2X",
        Subtract = 10 "SUBTRACT",
        AddSmooth = 11 "ADDSMOOTH",
        BlendDiffuseAlpha = 12 "BLENDDIFFUSEALPHA",
        BlendTextureAlpha = 13 "BLENDTEXTUREALPHA",
        BlendFactorAlpha = 14 "BLENDFACTORALPHA",
        BlendTextureAlphaPm = 15 "BLENDTEXTUREALPHAPM",
        BlendCurrentAlpha = 16 "BLENDCURRENTALPHA",
        Premodulate = 17 "PREMODULATE",
        ModulateAlphaAddColor = 18 "MODULATEALPHA_ADDCOLOR",
        ModulateColorAddAlpha = 19 "MODULATECOLOR_ADDALPHA",
        ModulateInvAlphaAddColor = 20 "MODULATEINVALPHA_ADDCOLOR",
        ModulateInvColorAddAlpha = 21 "MODULATEINVCOLOR_ADDALPHA",
        BumpEnvMap = 22 "BUMPENVMAP",
        BumpEnvMapLuminance = 23 "BUMPENVMAPLUMINANCE",
        DotProduct3 = 24 "DOTPRODUCT3",
        MultiplyAdd = 25 "MULTIPLYADD",
        Lerp = 26 "LERP",
    }
}

named_enum! {
    /// A colour that a texture stage can read.
    ArgSource "D3DTA_" {
        Diffuse = 0 "DIFFUSE",
        Current = 1 "CURRENT",
        Texture = 2 "TEXTURE",
        TFactor = 3 "TFACTOR",
        Specular = 4 "SPECULAR",
        Temp = 5 "TEMP",
        Constant = 6 "CONSTANT",
    }
}

/// An argument of a texture stage, such as `TextureArg::TEXTURE.complement()`.
#[doc(alias = "D3DTA")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureArg {
    /// The colour that is read.
    pub source: ArgSource,
    /// Takes one minus it.
    pub complement: bool,
    /// Puts its alpha in every channel.
    pub alpha_replicate: bool,
}

impl TextureArg {
    /// The interpolated diffuse colour.
    pub const DIFFUSE: Self = Self::new(ArgSource::Diffuse);
    /// The result of the stage before.
    pub const CURRENT: Self = Self::new(ArgSource::Current);
    /// This stage's texture.
    pub const TEXTURE: Self = Self::new(ArgSource::Texture);
    /// The `TextureFactor` render state.
    pub const TFACTOR: Self = Self::new(ArgSource::TFactor);
    /// The interpolated specular colour.
    pub const SPECULAR: Self = Self::new(ArgSource::Specular);
    /// The temporary register.
    pub const TEMP: Self = Self::new(ArgSource::Temp);
    /// This stage's `Constant` state.
    pub const CONSTANT: Self = Self::new(ArgSource::Constant);

    const COMPLEMENT: u32 = 0x10;
    const ALPHA_REPLICATE: u32 = 0x20;

    const fn new(source: ArgSource) -> Self {
        Self { source, complement: false, alpha_replicate: false }
    }

    /// One minus this argument.
    #[must_use]
    pub const fn complement(self) -> Self {
        Self { complement: !self.complement, ..self }
    }

    /// This argument's alpha, in every channel.
    #[must_use]
    pub const fn alpha_replicate(self) -> Self {
        Self { alpha_replicate: true, ..self }
    }
}

impl StateValue for TextureArg {
    const KIND: ValueKind = ValueKind::Integer;

    fn from_raw(raw: u32) -> Option<Self> {
        let source = ArgSource::from_raw(raw & !(Self::COMPLEMENT | Self::ALPHA_REPLICATE))?;
        Some(Self {
            source,
            complement: raw & Self::COMPLEMENT != 0,
            alpha_replicate: raw & Self::ALPHA_REPLICATE != 0,
        })
    }

    fn to_raw(self) -> u32 {
        let complement = u32::from(self.complement) * Self::COMPLEMENT;
        self.source.to_raw() | complement | (u32::from(self.alpha_replicate) * Self::ALPHA_REPLICATE)
    }

    fn named(name: &str) -> Option<u32> {
        match name.to_ascii_uppercase().as_str() {
            "COMPLEMENT" => Some(Self::COMPLEMENT),
            "ALPHAREPLICATE" => Some(Self::ALPHA_REPLICATE),
            _ => ArgSource::named(name),
        }
    }
}

named_enum! {
    /// Where a stage's texture coordinates come from.
    TexGen "D3DTSS_TCI_" {
        PassThru = 0 "PASSTHRU",
        CameraSpaceNormal = 0x10000 "CAMERASPACENORMAL",
        CameraSpacePosition = 0x20000 "CAMERASPACEPOSITION",
        CameraSpaceReflectionVector = 0x30000 "CAMERASPACEREFLECTIONVECTOR",
        SphereMap = 0x40000 "SPHEREMAP",
    }
}

/// The texture coordinates of a stage. A plain number converts to that set of the vertex's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexCoordIndex {
    /// The set of the vertex's coordinates. For generated ones, it only picks the `Wrap` state.
    pub set: u16,
    /// How coordinates are generated.
    pub generate: TexGen,
}

impl From<u16> for TexCoordIndex {
    fn from(set: u16) -> Self {
        Self { set, generate: TexGen::PassThru }
    }
}

impl From<TexGen> for TexCoordIndex {
    fn from(generate: TexGen) -> Self {
        Self { set: 0, generate }
    }
}

impl StateValue for TexCoordIndex {
    const KIND: ValueKind = ValueKind::Integer;

    fn from_raw(raw: u32) -> Option<Self> {
        Some(Self { set: raw as u16, generate: TexGen::from_raw(raw & 0xFFFF_0000)? })
    }

    fn to_raw(self) -> u32 {
        self.generate.to_raw() | u32::from(self.set)
    }

    fn named(name: &str) -> Option<u32> {
        TexGen::named(name.to_ascii_uppercase().trim_start_matches("TCI_"))
    }
}

/// How a stage's texture matrix applies. The default leaves coordinates as they are.
#[doc(alias = "D3DTEXTURETRANSFORMFLAGS")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureTransform {
    /// The components of the product that are kept, up to 4. With 0, the matrix does not apply.
    pub count: u8,
    /// Divides the others by the last of them.
    pub projected: bool,
}

impl TextureTransform {
    const PROJECTED: u32 = 0x100;
}

impl StateValue for TextureTransform {
    const KIND: ValueKind = ValueKind::Integer;

    fn from_raw(raw: u32) -> Option<Self> {
        let count = raw & !Self::PROJECTED;
        (count <= 4).then_some(Self { count: count as u8, projected: raw != count })
    }

    fn to_raw(self) -> u32 {
        u32::from(self.count) | (u32::from(self.projected) * Self::PROJECTED)
    }

    fn named(name: &str) -> Option<u32> {
        let names = (0..).zip(["DISABLE", "COUNT1", "COUNT2", "COUNT3", "COUNT4"]);
        names
            .chain([(Self::PROJECTED, "PROJECTED")])
            .find(|(_, known)| known.eq_ignore_ascii_case(name))
            .map(|(raw, _)| raw)
    }
}

state_table! {
    /// A texture-stage state with a value. [`TextureStageStates::of_stage`] tells where stages start differently.
    TextureStageState,
    /// The name of a texture-stage state.
    #[doc(alias = "D3DTEXTURESTAGESTATETYPE")]
    TextureStageStateType "D3DTSS_",
    /// The values of all of a texture stage's states.
    TextureStageStates {
        /// Computes the colour. `Disable` ends the stages here.
        ColorOp color_op: TextureOp = TextureOp::Disable, 1 "COLOROP";
        /// The colour's first argument.
        ColorArg1 color_arg1: TextureArg = TextureArg::TEXTURE, 2 "COLORARG1";
        /// The colour's second argument.
        ColorArg2 color_arg2: TextureArg = TextureArg::CURRENT, 3 "COLORARG2";
        /// Computes the alpha.
        AlphaOp alpha_op: TextureOp = TextureOp::Disable, 4 "ALPHAOP";
        /// The alpha's first argument.
        AlphaArg1 alpha_arg1: TextureArg = TextureArg::TEXTURE, 5 "ALPHAARG1";
        /// The alpha's second argument.
        AlphaArg2 alpha_arg2: TextureArg = TextureArg::CURRENT, 6 "ALPHAARG2";
        /// How du moves the next stage's u.
        BumpEnvMat00 bump_env_mat00: f32 = 0.0, 7 "BUMPENVMAT00";
        /// How du moves its v.
        BumpEnvMat01 bump_env_mat01: f32 = 0.0, 8 "BUMPENVMAT01";
        /// How dv moves its u.
        BumpEnvMat10 bump_env_mat10: f32 = 0.0, 9 "BUMPENVMAT10";
        /// How dv moves its v.
        BumpEnvMat11 bump_env_mat11: f32 = 0.0, 10 "BUMPENVMAT11";
        /// The stage's texture coordinates.
        TexCoordIndex tex_coord_index: TexCoordIndex = 0.into(), 11 "TEXCOORDINDEX";
        /// Multiplies a bump map's luminance.
        BumpEnvLScale bump_env_l_scale: f32 = 0.0, 22 "BUMPENVLSCALE";
        /// Added to a bump map's luminance.
        BumpEnvLOffset bump_env_l_offset: f32 = 0.0, 23 "BUMPENVLOFFSET";
        /// How the texture matrix applies.
        TextureTransformFlags texture_transform_flags: TextureTransform = TextureTransform::default(), 24 "TEXTURETRANSFORMFLAGS";
        /// The colour's third argument.
        ColorArg0 color_arg0: TextureArg = TextureArg::CURRENT, 26 "COLORARG0";
        /// The alpha's third argument.
        AlphaArg0 alpha_arg0: TextureArg = TextureArg::CURRENT, 27 "ALPHAARG0";
        /// Where the result goes: `CURRENT` or `TEMP`.
        ResultArg result_arg: TextureArg = TextureArg::CURRENT, 28 "RESULTARG";
        /// The colour that the stage reads as `CONSTANT`.
        Constant constant: Color = Color::TRANSPARENT, 32 "CONSTANT";
    }
}

impl TextureStageStates {
    /// The states that a stage starts with: each reads its own set of coordinates, and the first modulates.
    pub fn of_stage(stage: usize) -> Self {
        let states = Self { tex_coord_index: (stage as u16).into(), ..Self::default() };
        if stage == 0 {
            Self { color_op: TextureOp::Modulate, alpha_op: TextureOp::SelectArg1, ..states }
        } else {
            states
        }
    }
}
