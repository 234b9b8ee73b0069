//! The effects of relume's demos. Each is written twice: in WGSL, and as a `.fx` file that draws the same picture.
//!
//! ```
//! assert!(relume_shaders::WAVES.wgsl.contains("technique Wireframe"));
//! ```

/// One effect in both languages.
#[derive(Clone, Copy, Debug)]
pub struct EffectFiles {
    /// The files' name, without an extension.
    pub name: &'static str,
    /// The effect in relume's WGSL format.
    pub wgsl: &'static str,
    /// The effect in HLSL.
    pub fx: &'static str,
}

macro_rules! effects {
    ($($(#[$doc:meta])* $constant:ident = $name:literal;)*) => {
        $(
            $(#[$doc])*
            pub const $constant: EffectFiles = EffectFiles {
                name: $name,
                wgsl: include_str!(concat!("../", $name, ".wgsl")),
                fx: include_str!(concat!("../", $name, ".fx")),
            };
        )*

        /// Every effect.
        pub const ALL: &[EffectFiles] = &[$($constant),*];
    };
}

effects! {
    /// A grid moved by two waves, and coloured by its height.
    WAVES = "waves";
    /// Meshes in black wireframe, or lit.
    MESHES = "meshes";
    /// Billboard trees, with their ground and sky.
    TREES = "trees";
    /// Three texture layers mixed by a blend map.
    TERRAIN = "terrain";
    /// Particles whose motion is a function of their age.
    FIRE = "fire";
    /// A sky from a cube map, and a mesh that reflects it.
    ENVMAP = "envmap";
    /// Meshes that a palette of bones moves, and their shadows.
    SKINNING = "skinning";
    /// Direct3D 10's stages, one to a pass.
    PIPELINE = "pipeline";
}
