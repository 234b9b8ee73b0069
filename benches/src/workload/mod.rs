//! The workloads: what every implementation must draw.

pub(crate) mod assets;
pub(crate) mod draws;
pub(crate) mod scene;
pub(crate) mod shaders;

use relume::AdapterKind;

/// The size of the picture.
pub(crate) const SIZE: [u32; 2] = [1280, 720];

/// A scene that is timed. Unless it says otherwise, draw `i` is a small cube in cell `i` of a lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    /// Only the matrix changes between draws.
    Same,
    /// The matrix changes, and the vertex and index buffers: one pair of 64.
    Meshes,
    /// As `Meshes`, and the texture changes: one of 64.
    Materials,
    /// As `Materials`, and blending or culling changes every 16 draws.
    States,
    /// As `Materials`, with another of 16 effects for every draw, so that nothing can merge.
    Thrash,
    /// As `Same`, in an effect that reads 2 KB of parameters.
    Fat,
    /// As `Materials`, through the lit fixed-function pipeline.
    Fixed,
    /// A textured, blended quad from user memory for each draw.
    Up,
    /// The same quads, each appended to a dynamic vertex buffer.
    Dynamic,
    /// Full-screen layers of a lit pixel shader with four textures: what merging costs the GPU.
    Fill,
    /// A game's frame: 1,000 meshes, 4,000 textures and 30 effects, over 8 targets that later draws sample.
    Scene,
}

impl Workload {
    /// Every workload.
    pub const ALL: [Self; 11] = [
        Self::Same,
        Self::Meshes,
        Self::Materials,
        Self::States,
        Self::Thrash,
        Self::Fat,
        Self::Fixed,
        Self::Up,
        Self::Dynamic,
        Self::Fill,
        Self::Scene,
    ];

    /// The name on the command line and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Meshes => "meshes",
            Self::Materials => "materials",
            Self::States => "states",
            Self::Thrash => "thrash",
            Self::Fat => "fat",
            Self::Fixed => "fixed",
            Self::Up => "up",
            Self::Dynamic => "dynamic",
            Self::Fill => "fill",
            Self::Scene => "scene",
        }
    }

    /// The draws in a frame of a plain run, smallest first. A software adapter gets less work.
    pub const fn sizes(self, adapter: AdapterKind) -> &'static [u32] {
        match (self, adapter) {
            (Self::Fill, AdapterKind::Hardware) => &[50],
            (Self::Fill, AdapterKind::Software) => &[1],
            (Self::Scene, AdapterKind::Hardware) => &[5000],
            (Self::Scene, AdapterKind::Software) => &[200],
            (_, AdapterKind::Hardware) => &[2000, 100_000],
            (_, AdapterKind::Software) => &[200, 1000],
        }
    }

    /// The draws in a frame when `wanted` are asked for. `Fill` and `Scene` do not grow past their usual size.
    pub fn limit(self, wanted: u32) -> u32 {
        match self {
            Self::Fill | Self::Scene => wanted.min(self.sizes(AdapterKind::Hardware)[0]),
            _ => wanted,
        }
    }

    pub(crate) const fn draws_quads(self) -> bool {
        matches!(self, Self::Up | Self::Dynamic)
    }

    pub(crate) const fn mesh_count(self) -> u32 {
        match self {
            Self::Up | Self::Dynamic => 0,
            Self::Same | Self::Fat | Self::Fill => 1,
            Self::Meshes | Self::Materials | Self::States | Self::Thrash | Self::Fixed => draws::CHOICES,
            Self::Scene => scene::MESHES,
        }
    }

    pub(crate) const fn texture_count(self) -> u32 {
        match self {
            Self::Same | Self::Meshes | Self::Fat | Self::Up | Self::Dynamic => 1,
            Self::Materials | Self::States | Self::Thrash | Self::Fixed | Self::Fill => draws::CHOICES,
            Self::Scene => scene::TEXTURES,
        }
    }

    pub(crate) const fn textures_per_draw(self) -> u32 {
        if matches!(self, Self::Fill) { 4 } else { 1 }
    }

    /// The side of each texture, in texels.
    pub(crate) const fn texture_side(self) -> u32 {
        if matches!(self, Self::Scene) { 32 } else { 64 }
    }

    pub(crate) const fn effect_count(self) -> u32 {
        match self {
            Self::Thrash => draws::THRASH_EFFECTS,
            Self::Scene => scene::EFFECTS,
            _ => 1,
        }
    }
}
