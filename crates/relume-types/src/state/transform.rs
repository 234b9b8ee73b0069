/// One of the fixed-function pipeline's matrices.
#[doc(alias = "D3DTRANSFORMSTATETYPE")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    /// From object space to world space: the same matrix as `WorldMatrix(0)`.
    World,
    /// One of the world matrices that vertex blending mixes.
    WorldMatrix(u8),
    /// From world space to camera space.
    View,
    /// From camera space to clip space.
    Projection,
    /// The matrix of a texture stage, 0 to 7.
    Texture(u8),
}

impl Transform {
    /// The matrix with Direct3D's name without its prefix, such as `WORLD`, `WORLD1` or `TEXTURE0`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.to_ascii_uppercase().as_str() {
            "WORLD" => Some(Self::World),
            "VIEW" => Some(Self::View),
            "PROJECTION" => Some(Self::Projection),
            name => match name.strip_prefix("WORLD") {
                Some(index) => index.parse().ok().map(Self::WorldMatrix),
                None => name.strip_prefix("TEXTURE")?.parse().ok().filter(|&stage| stage < 8).map(Self::Texture),
            },
        }
    }
}
