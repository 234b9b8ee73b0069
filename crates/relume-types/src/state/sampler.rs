//! Samplers and their states. Numbers from 1000 on are for what Direct3D 10 added.

use glam::Vec4;

use super::Compare;

/// The number of samplers that each shader stage has.
pub const SAMPLERS_PER_STAGE: u32 = 16;

/// A slot that holds a texture and sampler states. A plain number converts to a pixel sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampler {
    /// One of the pixel stage's. The first eight also serve the fixed-function texture stages.
    Pixel(u32),
    /// One of the vertex stage's.
    #[doc(alias = "D3DVERTEXTEXTURESAMPLER0")]
    Vertex(u32),
}

impl From<u32> for Sampler {
    #[inline]
    fn from(slot: u32) -> Self {
        Self::Pixel(slot)
    }
}

named_enum! {
    /// What lies outside a texture.
    #[doc(alias = "D3DTEXTUREADDRESS")]
    Address "D3DTADDRESS_" {
        Wrap = 1 "WRAP",
        Mirror = 2 "MIRROR",
        Clamp = 3 "CLAMP",
        Border = 4 "BORDER",
        MirrorOnce = 5 "MIRRORONCE",
    }
}

named_enum! {
    /// How texels are combined.
    #[doc(alias = "D3DTEXTUREFILTERTYPE")]
    Filter "D3DTEXF_" {
        /// Between levels, the top level alone. Within one, the same as `Point`.
        None = 0 "NONE",
        Point = 1 "POINT",
        Linear = 2 "LINEAR",
        Anisotropic = 3 "ANISOTROPIC",
        /// Drivers filter it as `Linear`.
        PyramidalQuad = 6 "PYRAMIDALQUAD",
        /// Drivers filter it as `Linear`.
        GaussianQuad = 7 "GAUSSIANQUAD",
    }
}

impl Filter {
    /// Whether it mixes texels.
    pub const fn is_smooth(self) -> bool {
        !matches!(self, Self::None | Self::Point)
    }
}

impl SamplerStates {
    /// Whether it filters anisotropically, with more than one sample.
    #[inline]
    pub fn is_anisotropic(&self) -> bool {
        self.max_anisotropy > 1 && [self.mag_filter, self.min_filter].contains(&Filter::Anisotropic)
    }

    /// The least and the greatest level of detail that may be read. Without a mip filter, Direct3D 9 ignores
    /// `MaxMipLevel` (Wine's `maxmip_test`).
    pub fn level_range(&self) -> [f32; 2] {
        let least = self.min_lod.max(0.0);
        if self.mip_filter == Filter::None {
            return [least; 2];
        }
        let least = least.max(self.max_mip_level as f32);
        [least, self.max_lod.max(least)]
    }
}

state_table! {
    /// A sampler state with a value.
    SamplerState,
    /// The name of a sampler state.
    #[doc(alias = "D3DSAMPLERSTATETYPE")]
    SamplerStateType "D3DSAMP_",
    /// The values of all of a sampler's states.
    SamplerStates {
        /// What lies left and right of the texture.
        AddressU address_u: Address = Address::Wrap, 1 "ADDRESSU";
        /// What lies above and below it.
        AddressV address_v: Address = Address::Wrap, 2 "ADDRESSV";
        /// What lies before and behind a volume.
        AddressW address_w: Address = Address::Wrap, 3 "ADDRESSW";
        /// The colour of `Address::Border`. A `Color` converts with `into`.
        BorderColor border_color: Vec4 = Vec4::ZERO, 4 "BORDERCOLOR";
        /// Applies where texels are larger than pixels.
        MagFilter mag_filter: Filter = Filter::Point, 5 "MAGFILTER";
        /// Applies where they are smaller.
        MinFilter min_filter: Filter = Filter::Point, 6 "MINFILTER";
        /// Applies between levels.
        MipFilter mip_filter: Filter = Filter::None, 7 "MIPFILTER";
        /// Added to the level of detail.
        MipMapLodBias mip_map_lod_bias: f32 = 0.0, 8 "MIPMAPLODBIAS";
        /// The most detailed level that may be read.
        MaxMipLevel max_mip_level: u32 = 0, 9 "MAXMIPLEVEL";
        /// The most samples that `Filter::Anisotropic` takes.
        MaxAnisotropy max_anisotropy: u32 = 1, 10 "MAXANISOTROPY";
        /// Decodes the texture's colours from sRGB.
        SrgbTexture srgb_texture: bool = false, 11 "SRGBTEXTURE";
        /// Picks from a multi-element texture. No effect, as there are none.
        ElementIndex element_index: u32 = 0, 12 "ELEMENTINDEX";
        /// Offsets the displacement map of patches. No effect, as there are none.
        DmapOffset dmap_offset: u32 = 0, 13 "DMAPOFFSET";
        /// Direct3D 10: the test that reads of a depth texture make.
        ComparisonFunc comparison_func: Compare = Compare::LessEqual, 1000 "COMPARISONFUNC";
        /// Direct3D 10: the least level of detail.
        MinLod min_lod: f32 = 0.0, 1001 "MINLOD";
        /// Direct3D 10: the greatest level of detail.
        MaxLod max_lod: f32 = f32::MAX, 1002 "MAXLOD";
    }
}
