//! Backends, adapters and what they can do.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// The graphics API beneath wgpu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Backend {
    /// Vulkan.
    Vulkan,
    /// Direct3D 12.
    Dx12,
    /// Metal.
    Metal,
    /// OpenGL 3.3 or later.
    Gl,
}

impl Backend {
    /// Every backend, in the order in which a device tries them.
    pub const ALL: [Self; 4] = [Self::Vulkan, Self::Dx12, Self::Metal, Self::Gl];
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Vulkan => "vulkan",
            Self::Dx12 => "dx12",
            Self::Metal => "metal",
            Self::Gl => "gl",
        })
    }
}

/// Takes the names that `WGPU_BACKEND` does, in any letter case.
impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_ascii_lowercase().as_str() {
            "vulkan" | "vk" => Ok(Self::Vulkan),
            "dx12" | "d3d12" => Ok(Self::Dx12),
            "metal" | "mtl" => Ok(Self::Metal),
            "gl" | "gles" | "opengl" => Ok(Self::Gl),
            _ => Err(Error::UnknownBackend(name.to_owned())),
        }
    }
}

/// How much may differ between draws that merge. Every tier draws the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tier {
    /// Parameters, through uniform arrays. OpenGL 3.3 is enough.
    Uniform,
    /// Parameters, through storage buffers, and meshes where there are indirect draws.
    Storage,
    /// Parameters, meshes, and textures through binding arrays.
    Bindless,
}

impl Tier {
    /// Every tier, from the lowest.
    pub const ALL: [Self; 3] = [Self::Uniform, Self::Storage, Self::Bindless];
}

impl fmt::Display for Tier {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Uniform => "uniform",
            Self::Storage => "storage",
            Self::Bindless => "bindless",
        })
    }
}

impl FromStr for Tier {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|tier| tier.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownTier(name.to_owned()))
    }
}

/// What does the drawing.
#[doc(alias = "D3DDEVTYPE")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AdapterKind {
    /// A GPU.
    #[doc(alias = "D3DDEVTYPE_HAL")]
    Hardware,
    /// The CPU.
    #[doc(alias = "D3DDEVTYPE_REF")]
    Software,
}

/// An adapter on one backend, and what it can do.
#[doc(alias = "D3DCAPS9", alias = "GetDeviceCaps", alias = "GetAdapterIdentifier")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caps {
    /// The adapter's name.
    pub adapter: String,
    /// The driver's name and version.
    pub driver: String,
    /// The backend through which it is seen.
    pub backend: Backend,
    /// Whether it is a GPU.
    pub kind: AdapterKind,
    /// Its best tier.
    pub tier: Tier,
    /// The longest side of a 2D or cube texture.
    pub max_texture_size: u32,
    /// The longest side of a volume.
    pub max_volume_size: u32,
    /// The most layers of a texture array.
    pub max_array_layers: u32,
    /// The most render targets of one draw.
    pub max_render_targets: u32,
    /// The most samples of anisotropic filtering.
    pub max_anisotropy: u32,
    /// The most samples in a pixel of a target with eight bits a channel.
    pub max_samples: u32,
    /// The most bytes in a vertex or index buffer.
    pub max_buffer_size: u64,
    /// Whether it has `Fill::Wireframe`.
    pub wireframe: bool,
    /// Whether DXT and BC textures stay compressed. If not, they are decoded as they are uploaded.
    pub block_compression: bool,
    /// Whether the GPU filters 32-bit floats. If not, shaders do, but read cubes and mips at the nearest texel.
    pub float32_filtering: bool,
    /// Whether targets of 32-bit floats can be blended.
    pub float32_blending: bool,
    /// Whether it has timestamp queries.
    pub timestamps: bool,
}

/// Every adapter of this machine, once for each backend that has it.
#[doc(alias = "GetAdapterCount")]
pub fn adapters() -> Vec<Caps> {
    crate::gpu::all_caps()
}
