//! Surface formats: one table gives each its names, its size and the layout of its bits.

use std::fmt;

/// What a run of bits in a texel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    R,
    G,
    B,
    A,
    /// Luminance, read as red, green and blue.
    L,
    /// Depth, read as red, green and blue.
    D,
    /// Stencil, which no sampler reads.
    S,
    /// Unused bits.
    X,
    /// Signed red.
    U,
    /// Signed green.
    V,
    /// Signed blue.
    W,
    /// Signed alpha.
    Q,
}

impl Channel {
    pub(crate) const fn is_signed(self) -> bool {
        matches!(self, Self::U | Self::V | Self::W | Self::Q)
    }

    /// The components of an RGBA colour that this channel fills.
    pub(crate) const fn components(self) -> std::ops::Range<usize> {
        match self {
            Self::R | Self::U => 0..1,
            Self::G | Self::V => 1..2,
            Self::B | Self::W => 2..3,
            Self::A | Self::Q => 3..4,
            Self::L | Self::D => 0..3,
            Self::S | Self::X => 0..0,
        }
    }
}

/// How the bits of a channel become a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    /// 0 to 1, or -1 to 1 in a signed channel.
    Norm,
    /// Like `Norm`, with the sRGB curve applied by the sampler.
    Srgb,
    Int,
    Float,
}

/// How texels are grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Plain,
    /// Three mantissas, then the exponent that they share.
    SharedExponent,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc6,
    Bc7,
}

/// A row of the table.
pub(crate) struct Layout {
    d3d9_name: Option<&'static str>,
    dxgi: Option<(u32, &'static str)>,
    pub(crate) packing: Packing,
    pub(crate) number: Number,
    /// Channels and their widths, lowest bits first. A compressed format lists its channels with no width.
    pub(crate) fields: &'static [(Channel, u32)],
}

macro_rules! optional {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

macro_rules! formats {
    ($($variant:ident $($d3d9:literal)? $(= $code:literal $dxgi:literal)?,
       $packing:ident $number:ident [$($channel:ident $bits:literal),*];)*) => {
        /// The format of a texture or surface: `D3DFORMAT`, and the `DXGI_FORMAT`s that it lacks.
        ///
        /// Direct3D 9's names list channels from the highest bits down and DXGI's from the lowest up, so
        /// [`A8B8G8R8`](Self::A8B8G8R8) is `DXGI_FORMAT_R8G8B8A8_UNORM`. Such twins are one variant.
        ///
        /// ```
        /// use relume_types::Format;
        ///
        /// assert_eq!(Format::from_name("dxt1"), Some(Format::Dxt1));
        /// assert_eq!(Format::Dxt1.byte_size(10, 10), 3 * 3 * 8);
        /// ```
        #[doc(alias = "D3DFORMAT", alias = "DXGI_FORMAT")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Format {
            $(
                $(#[doc = concat!("`D3DFMT_", $d3d9, "`")])?
                $(#[doc = concat!("`DXGI_FORMAT_", $dxgi, "`")])?
                $variant,
            )*
        }

        impl Format {
            /// Every format.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            pub(crate) const fn layout(self) -> &'static Layout {
                match self {
                    $(Self::$variant => &Layout {
                        d3d9_name: optional!($($d3d9)?),
                        dxgi: optional!($(($code, $dxgi))?),
                        packing: Packing::$packing,
                        number: Number::$number,
                        fields: &[$((Channel::$channel, $bits)),*],
                    },)*
                }
            }
        }
    };
}

formats! {
    A8R8G8B8 "A8R8G8B8" = 87 "B8G8R8A8_UNORM",                Plain Norm [B 8, G 8, R 8, A 8];
    X8R8G8B8 "X8R8G8B8" = 88 "B8G8R8X8_UNORM",                Plain Norm [B 8, G 8, R 8, X 8];
    A8B8G8R8 "A8B8G8R8" = 28 "R8G8B8A8_UNORM",                Plain Norm [R 8, G 8, B 8, A 8];
    X8B8G8R8 "X8B8G8R8",                                      Plain Norm [R 8, G 8, B 8, X 8];
    R8G8B8 "R8G8B8",                                          Plain Norm [B 8, G 8, R 8];
    R5G6B5 "R5G6B5" = 85 "B5G6R5_UNORM",                      Plain Norm [B 5, G 6, R 5];
    X1R5G5B5 "X1R5G5B5",                                      Plain Norm [B 5, G 5, R 5, X 1];
    A1R5G5B5 "A1R5G5B5" = 86 "B5G5R5A1_UNORM",                Plain Norm [B 5, G 5, R 5, A 1];
    A4R4G4B4 "A4R4G4B4" = 115 "B4G4R4A4_UNORM",               Plain Norm [B 4, G 4, R 4, A 4];
    X4R4G4B4 "X4R4G4B4",                                      Plain Norm [B 4, G 4, R 4, X 4];
    R3G3B2 "R3G3B2",                                          Plain Norm [B 2, G 3, R 3];
    A8R3G3B2 "A8R3G3B2",                                      Plain Norm [B 2, G 3, R 3, A 8];
    A8 "A8" = 65 "A8_UNORM",                                  Plain Norm [A 8];
    A2R10G10B10 "A2R10G10B10",                                Plain Norm [B 10, G 10, R 10, A 2];
    A2B10G10R10 "A2B10G10R10" = 24 "R10G10B10A2_UNORM",       Plain Norm [R 10, G 10, B 10, A 2];
    G16R16 "G16R16" = 35 "R16G16_UNORM",                      Plain Norm [R 16, G 16];
    A16B16G16R16 "A16B16G16R16" = 11 "R16G16B16A16_UNORM",    Plain Norm [R 16, G 16, B 16, A 16];

    L8 "L8",                                                  Plain Norm [L 8];
    A8L8 "A8L8",                                              Plain Norm [L 8, A 8];
    A4L4 "A4L4",                                              Plain Norm [L 4, A 4];
    L16 "L16",                                                Plain Norm [L 16];

    V8U8 "V8U8" = 51 "R8G8_SNORM",                            Plain Norm [U 8, V 8];
    L6V5U5 "L6V5U5",                                          Plain Norm [U 5, V 5, B 6];
    X8L8V8U8 "X8L8V8U8",                                      Plain Norm [U 8, V 8, B 8, X 8];
    Q8W8V8U8 "Q8W8V8U8" = 31 "R8G8B8A8_SNORM",                Plain Norm [U 8, V 8, W 8, Q 8];
    V16U16 "V16U16" = 37 "R16G16_SNORM",                      Plain Norm [U 16, V 16];
    A2W10V10U10 "A2W10V10U10",                                Plain Norm [U 10, V 10, W 10, A 2];
    Q16W16V16U16 "Q16W16V16U16" = 13 "R16G16B16A16_SNORM",    Plain Norm [U 16, V 16, W 16, Q 16];

    R16F "R16F" = 54 "R16_FLOAT",                             Plain Float [R 16];
    G16R16F "G16R16F" = 34 "R16G16_FLOAT",                    Plain Float [R 16, G 16];
    A16B16G16R16F "A16B16G16R16F" = 10 "R16G16B16A16_FLOAT",  Plain Float [R 16, G 16, B 16, A 16];
    R32F "R32F" = 41 "R32_FLOAT",                             Plain Float [R 32];
    G32R32F "G32R32F" = 16 "R32G32_FLOAT",                    Plain Float [R 32, G 32];
    A32B32G32R32F "A32B32G32R32F" = 2 "R32G32B32A32_FLOAT",   Plain Float [R 32, G 32, B 32, A 32];

    Dxt1 "DXT1" = 71 "BC1_UNORM",                             Bc1 Norm [R 0, G 0, B 0, A 0];
    Dxt2 "DXT2",                                              Bc2 Norm [R 0, G 0, B 0, A 0];
    Dxt3 "DXT3" = 74 "BC2_UNORM",                             Bc2 Norm [R 0, G 0, B 0, A 0];
    Dxt4 "DXT4",                                              Bc3 Norm [R 0, G 0, B 0, A 0];
    Dxt5 "DXT5" = 77 "BC3_UNORM",                             Bc3 Norm [R 0, G 0, B 0, A 0];

    D16 "D16" = 55 "D16_UNORM",                               Plain Norm [D 16];
    D16Lockable "D16_LOCKABLE",                               Plain Norm [D 16];
    D15S1 "D15S1",                                            Plain Norm [S 1, D 15];
    D24S8 "D24S8" = 45 "D24_UNORM_S8_UINT",                   Plain Norm [S 8, D 24];
    D24X8 "D24X8",                                            Plain Norm [X 8, D 24];
    D24X4S4 "D24X4S4",                                        Plain Norm [S 4, X 4, D 24];
    D32 "D32",                                                Plain Norm [D 32];
    D32F "D32F_LOCKABLE" = 40 "D32_FLOAT",                    Plain Float [D 32];
    D32FS8 = 20 "D32_FLOAT_S8X24_UINT",                       Plain Float [D 32, S 8, X 24];
    Intz "INTZ",                                              Plain Norm [S 8, D 24];

    R8 = 61 "R8_UNORM",                                       Plain Norm [R 8];
    R8G8 = 49 "R8G8_UNORM",                                   Plain Norm [R 8, G 8];
    R16 = 56 "R16_UNORM",                                     Plain Norm [R 16];
    R8Snorm = 63 "R8_SNORM",                                  Plain Norm [U 8];
    R16Snorm = 58 "R16_SNORM",                                Plain Norm [U 16];
    R11G11B10F = 26 "R11G11B10_FLOAT",                        Plain Float [R 11, G 11, B 10];
    R32G32B32F = 6 "R32G32B32_FLOAT",                         Plain Float [R 32, G 32, B 32];
    R9G9B9E5 = 67 "R9G9B9E5_SHAREDEXP",                       SharedExponent Float [R 9, G 9, B 9, X 5];

    A8R8G8B8Srgb = 91 "B8G8R8A8_UNORM_SRGB",                  Plain Srgb [B 8, G 8, R 8, A 8];
    X8R8G8B8Srgb = 93 "B8G8R8X8_UNORM_SRGB",                  Plain Srgb [B 8, G 8, R 8, X 8];
    A8B8G8R8Srgb = 29 "R8G8B8A8_UNORM_SRGB",                  Plain Srgb [R 8, G 8, B 8, A 8];
    Dxt1Srgb = 72 "BC1_UNORM_SRGB",                           Bc1 Srgb [R 0, G 0, B 0, A 0];
    Dxt3Srgb = 75 "BC2_UNORM_SRGB",                           Bc2 Srgb [R 0, G 0, B 0, A 0];
    Dxt5Srgb = 78 "BC3_UNORM_SRGB",                           Bc3 Srgb [R 0, G 0, B 0, A 0];

    R8Uint = 62 "R8_UINT",                                    Plain Int [R 8];
    R8Sint = 64 "R8_SINT",                                    Plain Int [U 8];
    R8G8Uint = 50 "R8G8_UINT",                                Plain Int [R 8, G 8];
    R8G8Sint = 52 "R8G8_SINT",                                Plain Int [U 8, V 8];
    R8G8B8A8Uint = 30 "R8G8B8A8_UINT",                        Plain Int [R 8, G 8, B 8, A 8];
    R8G8B8A8Sint = 32 "R8G8B8A8_SINT",                        Plain Int [U 8, V 8, W 8, Q 8];
    R10G10B10A2Uint = 25 "R10G10B10A2_UINT",                  Plain Int [R 10, G 10, B 10, A 2];
    R16Uint = 57 "R16_UINT",                                  Plain Int [R 16];
    R16Sint = 59 "R16_SINT",                                  Plain Int [U 16];
    R16G16Uint = 36 "R16G16_UINT",                            Plain Int [R 16, G 16];
    R16G16Sint = 38 "R16G16_SINT",                            Plain Int [U 16, V 16];
    R16G16B16A16Uint = 12 "R16G16B16A16_UINT",                Plain Int [R 16, G 16, B 16, A 16];
    R16G16B16A16Sint = 14 "R16G16B16A16_SINT",                Plain Int [U 16, V 16, W 16, Q 16];
    R32Uint = 42 "R32_UINT",                                  Plain Int [R 32];
    R32Sint = 43 "R32_SINT",                                  Plain Int [U 32];
    R32G32Uint = 17 "R32G32_UINT",                            Plain Int [R 32, G 32];
    R32G32Sint = 18 "R32G32_SINT",                            Plain Int [U 32, V 32];
    R32G32B32A32Uint = 3 "R32G32B32A32_UINT",                 Plain Int [R 32, G 32, B 32, A 32];
    R32G32B32A32Sint = 4 "R32G32B32A32_SINT",                 Plain Int [U 32, V 32, W 32, Q 32];

    Bc4 = 80 "BC4_UNORM",                                     Bc4 Norm [R 0];
    Bc4Snorm = 81 "BC4_SNORM",                                Bc4 Norm [U 0];
    Bc5 = 83 "BC5_UNORM",                                     Bc5 Norm [R 0, G 0];
    Bc5Snorm = 84 "BC5_SNORM",                                Bc5 Norm [U 0, V 0];
    Bc6h = 95 "BC6H_UF16",                                    Bc6 Float [R 0, G 0, B 0];
    Bc6hSigned = 96 "BC6H_SF16",                              Bc6 Float [U 0, V 0, W 0];
    Bc7 = 98 "BC7_UNORM",                                     Bc7 Norm [R 0, G 0, B 0, A 0];
    Bc7Srgb = 99 "BC7_UNORM_SRGB",                            Bc7 Srgb [R 0, G 0, B 0, A 0];
}

impl Format {
    /// Direct3D 9's name without `D3DFMT_`, or else DXGI's without `DXGI_FORMAT_`.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.layout().d3d9_name.or(self.dxgi_name()).unwrap_or_default()
    }

    /// DXGI's name without `DXGI_FORMAT_`, if DXGI has this format.
    #[must_use]
    pub fn dxgi_name(self) -> Option<&'static str> {
        self.layout().dxgi.map(|(_, name)| name)
    }

    /// The `DXGI_FORMAT` value, if DXGI has this format.
    #[must_use]
    pub fn to_dxgi(self) -> Option<u32> {
        self.layout().dxgi.map(|(code, _)| code)
    }

    /// Finds a format by either API's name, with or without its prefix, in any letter case.
    #[must_use]
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        let bare = ["D3DFMT_", "DXGI_FORMAT_", "DXGI_"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let name = bare.unwrap_or(&name);
        Self::ALL.iter().copied().find(|format| format.name() == name || format.dxgi_name() == Some(name))
    }

    /// Finds a format by its `DXGI_FORMAT` value. A typeless format gives the first typed one of its family.
    #[must_use]
    pub fn from_dxgi(code: u32) -> Option<Self> {
        const TYPELESS: [u32; 19] = [1, 5, 9, 15, 19, 23, 27, 33, 44, 48, 53, 60, 70, 73, 76, 79, 82, 94, 97];
        let code = match code {
            39 => 41,
            90 => 87,
            92 => 88,
            _ if TYPELESS.contains(&code) => code + 1,
            _ => code,
        };
        Self::ALL.iter().copied().find(|format| format.to_dxgi() == Some(code))
    }

    /// The side of a block in texels: 4 if the format is compressed, otherwise 1.
    #[must_use]
    pub const fn block_size(self) -> u32 {
        if self.is_compressed() { 4 } else { 1 }
    }

    /// The bytes in one block, which is one texel unless the format is compressed.
    #[must_use]
    pub fn block_bytes(self) -> u32 {
        let layout = self.layout();
        match layout.packing {
            Packing::Plain | Packing::SharedExponent => layout.fields.iter().map(|(_, bits)| bits).sum::<u32>() / 8,
            Packing::Bc1 | Packing::Bc4 => 8,
            Packing::Bc2 | Packing::Bc3 | Packing::Bc5 | Packing::Bc6 | Packing::Bc7 => 16,
        }
    }

    /// The bytes in one row of blocks, without padding.
    #[must_use]
    pub fn row_pitch(self, width: u32) -> u32 {
        width.div_ceil(self.block_size()).saturating_mul(self.block_bytes())
    }

    /// The rows of blocks in an image.
    #[must_use]
    pub const fn rows(self, height: u32) -> u32 {
        height.div_ceil(self.block_size())
    }

    /// The bytes in an image, without padding.
    #[must_use]
    pub fn byte_size(self, width: u32, height: u32) -> usize {
        (self.row_pitch(width) as usize).saturating_mul(self.rows(height) as usize)
    }

    /// Whether Direct3D 9 has this format.
    #[must_use]
    pub const fn is_direct3d9(self) -> bool {
        self.layout().d3d9_name.is_some()
    }

    /// Whether this is a format for depth surfaces.
    #[must_use]
    pub fn is_depth(self) -> bool {
        self.has(|channel| channel == Channel::D)
    }

    /// Whether the format stores stencil bits.
    #[must_use]
    pub fn has_stencil(self) -> bool {
        self.has(|channel| channel == Channel::S)
    }

    /// Whether the format stores alpha.
    #[must_use]
    pub fn has_alpha(self) -> bool {
        self.stored_components()[3]
    }

    /// Whether one stored value is read as red, green and blue.
    #[must_use]
    pub fn is_luminance(self) -> bool {
        self.has(|channel| channel == Channel::L)
    }

    /// Whether the format stores 4×4 blocks.
    #[must_use]
    pub const fn is_compressed(self) -> bool {
        !matches!(self.layout().packing, Packing::Plain | Packing::SharedExponent)
    }

    /// Whether sampling always applies the sRGB curve.
    #[must_use]
    pub const fn is_srgb(self) -> bool {
        matches!(self.layout().number, Number::Srgb)
    }

    /// Whether shaders read the format as integers.
    #[must_use]
    pub const fn is_integer(self) -> bool {
        matches!(self.layout().number, Number::Int)
    }

    /// Whether the format stores floating-point numbers.
    #[must_use]
    pub const fn is_float(self) -> bool {
        matches!(self.layout().number, Number::Float)
    }

    /// Whether this is a bump, `SNORM`, `SINT` or signed BC6H format. Plain float formats are not counted.
    #[must_use]
    pub fn is_signed(self) -> bool {
        self.has(Channel::is_signed)
    }

    /// Which of red, green, blue and alpha come from stored bits. The others read as [`Self::default_texel`].
    #[must_use]
    pub fn stored_components(self) -> [bool; 4] {
        std::array::from_fn(|component| self.has(|channel| channel.components().contains(&component)))
    }

    /// The bits of red, green, blue and alpha. What the format lacks, or compresses, has none.
    #[must_use]
    pub fn channel_bits(self) -> [u32; 4] {
        let holder = |component| self.layout().fields.iter().find(|field| field.0.components().contains(&component));
        std::array::from_fn(|component| holder(component).map_or(0, |&(_, bits)| bits))
    }

    /// What a sampler reads in the components that the format does not store.
    #[must_use]
    pub const fn default_texel(self) -> [f32; 4] {
        // Microsoft's page on D3DFORMAT: undefined channels default to 1, except that A8's colour is 0.
        if self.is_direct3d9() && !matches!(self, Self::A8) { [1.0; 4] } else { [0.0, 0.0, 0.0, 1.0] }
    }

    fn has(self, wanted: impl Fn(Channel) -> bool) -> bool {
        self.layout().fields.iter().any(|&(channel, _)| wanted(channel))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
