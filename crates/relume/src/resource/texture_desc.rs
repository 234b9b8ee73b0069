//! The shape of a texture: what users ask for, and what that comes to.

use std::ops::Range;

use relume_types::Format;

use super::{Name, Pool};
use crate::error::{invalid, unsupported};
use crate::gpu::Formats;
use crate::{Caps, Result};

/// How a texture's images are arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureKind {
    /// One image.
    #[default]
    D2,
    /// Six square faces.
    Cube,
    /// This many slices, which are filtered together and shrink with each level.
    Volume(u32),
    /// This many separate layers.
    Array(u32),
    /// This many cubes.
    CubeArray(u32),
}

impl TextureKind {
    /// The faces or layers. A volume has one.
    pub const fn layers(self) -> u32 {
        match self {
            Self::D2 | Self::Volume(_) => 1,
            Self::Cube => 6,
            Self::Array(layers) => layers,
            Self::CubeArray(cubes) => cubes.saturating_mul(6),
        }
    }

    /// The slices of a volume's top level. Other kinds have one.
    pub const fn depth(self) -> u32 {
        if let Self::Volume(depth) = self { depth } else { 1 }
    }
}

/// A texture's levels of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mips {
    /// The top level alone.
    #[default]
    One,
    /// Every level, down to one texel.
    Full,
    /// This many levels.
    Levels(u32),
    /// Every level, with the lower ones made by the GPU whenever the top one changes.
    #[doc(alias = "D3DUSAGE_AUTOGENMIPMAP")]
    Generated,
}

/// What writes a texture. All but `Static` textures lie in the default pool.
#[doc(alias = "D3DUSAGE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureUsage {
    /// The program, now and then.
    #[default]
    Static,
    /// The program, often.
    Dynamic,
    /// Draws, as a render target.
    RenderTarget,
    /// Draws, as a depth-stencil surface.
    DepthStencil,
}

/// A texture to be created.
#[derive(Clone, Copy, Debug)]
pub struct TextureDesc<'a> {
    /// Names it in errors and in graphics debuggers.
    pub label: &'a str,
    /// The top level's width and height.
    pub size: [u32; 2],
    /// How its images are arranged.
    pub kind: TextureKind,
    /// The format of its texels.
    pub format: Format,
    /// Its levels of detail.
    pub mips: Mips,
    /// What writes it.
    pub usage: TextureUsage,
    /// Where it lives, if it is static.
    pub pool: Pool,
    /// The samples in a pixel. Only a 2D target with one level has more than one.
    pub samples: u32,
}

impl Default for TextureDesc<'_> {
    fn default() -> Self {
        let (kind, mips, usage, pool) = Default::default();
        Self { label: "", size: [1, 1], kind, format: Format::A8R8G8B8, mips, usage, pool, samples: 1 }
    }
}

/// A description that has been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureInfo {
    pub(crate) size: [u32; 2],
    pub(crate) kind: TextureKind,
    pub(crate) format: Format,
    /// The levels on the GPU, the generated ones included.
    pub(crate) gpu_levels: u32,
    pub(crate) generates_mips: bool,
    pub(crate) usage: TextureUsage,
    pub(crate) pool: Pool,
    pub(crate) samples: u32,
}

impl TextureInfo {
    pub(crate) fn new(desc: &TextureDesc, name: &Name, caps: &Caps, formats: &Formats) -> Result<Self> {
        let &TextureDesc { size, kind, format, usage, samples, .. } = desc;
        let all_levels = size[0].max(size[1]).max(kind.depth()).max(1).bit_width();
        let gpu_levels = match desc.mips {
            Mips::One => 1,
            Mips::Full | Mips::Generated => all_levels,
            Mips::Levels(levels) if (1..=all_levels).contains(&levels) => levels,
            Mips::Levels(levels) => return Err(invalid!("{name} can have 1 to {all_levels} levels, not {levels}")),
        };
        let pool = if usage == TextureUsage::Static { desc.pool } else { Pool::Default };
        let info =
            Self { size, kind, format, gpu_levels, generates_mips: desc.mips == Mips::Generated, usage, pool, samples };
        if let Some(fault) = info.fault() {
            return Err(invalid!("{name} {fault}"));
        }
        info.check_support(name, caps, formats)?;
        Ok(info)
    }

    fn fault(&self) -> Option<&'static str> {
        let [width, height] = self.size;
        let volume = matches!(self.kind, TextureKind::Volume(_));
        Some(if [width, height, self.kind.depth(), self.kind.layers()].contains(&0) {
            "is empty"
        } else if width != height && matches!(self.kind, TextureKind::Cube | TextureKind::CubeArray(_)) {
            "is a cube, so its faces must be square"
        } else if self.format.is_depth() != (self.usage == TextureUsage::DepthStencil) {
            "needs both a depth format and `TextureUsage::DepthStencil`, or neither"
        } else if volume && (self.is_target() || self.generates_mips) {
            "is a volume, which the GPU cannot draw to"
        } else if self.generates_mips && (self.format.is_depth() || self.format.is_integer()) {
            "has a format from which no mips can be generated"
        } else if self.samples != 1 && !(self.is_target() && self.kind == TextureKind::D2 && self.gpu_levels == 1) {
            "is not a 2D target with one level, so it has one sample"
        } else {
            return None;
        })
    }

    pub(crate) fn check_support(&self, name: &Name, caps: &Caps, formats: &Formats) -> Result<()> {
        let limit = if let TextureKind::Volume(_) = self.kind { caps.max_volume_size } else { caps.max_texture_size };
        if self.size[0].max(self.size[1]).max(self.kind.depth()) > limit {
            Err(unsupported!("{name}, with a side of more than {limit},"))
        } else if self.kind.layers() > caps.max_array_layers {
            Err(unsupported!("{name}, with more than {} layers,", caps.max_array_layers))
        } else {
            formats.storage(self).map(drop)
        }
    }

    /// Whether draws write it, so that only the GPU has its contents.
    pub(crate) fn is_target(&self) -> bool {
        matches!(self.usage, TextureUsage::RenderTarget | TextureUsage::DepthStencil)
    }

    /// The levels that the program can reach.
    pub(crate) fn levels(&self) -> u32 {
        if self.generates_mips { 1 } else { self.gpu_levels }
    }

    pub(crate) fn level_size(&self, level: u32) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    pub(crate) fn level_depth(&self, level: u32) -> u32 {
        (self.kind.depth() >> level).max(1)
    }

    fn level_bytes(&self, level: u32) -> usize {
        let [width, height] = self.level_size(level);
        self.format.byte_size(width, height) * self.level_depth(level) as usize
    }

    fn bytes_before(&self, level: u32) -> usize {
        (0..level).map(|level| self.level_bytes(level)).sum()
    }

    /// Where a level of a layer lies among all the bytes, which are ordered as in a `.dds` file.
    pub(crate) fn bytes_of(&self, level: u32, layer: u32) -> Range<usize> {
        let start = layer as usize * self.bytes_before(self.levels()) + self.bytes_before(level);
        start..start + self.level_bytes(level)
    }

    pub(crate) fn byte_size(&self) -> usize {
        self.bytes_of(0, self.kind.layers()).start
    }

    /// Each level and layer that the program can reach.
    pub(crate) fn images(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let levels = self.levels();
        (0..self.kind.layers()).flat_map(move |layer| (0..levels).map(move |level| (level, layer)))
    }
}
