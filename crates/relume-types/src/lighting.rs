//! The fixed-function pipeline's lights and material.

use glam::{Vec3, Vec4};

named_enum! {
    /// The shape of a light.
    #[doc(alias = "D3DLIGHTTYPE")]
    LightType "D3DLIGHT_" {
        Point = 1 "POINT",
        Spot = 2 "SPOT",
        Directional = 3 "DIRECTIONAL",
    }
}

/// A light, in world space. The default is Direct3D's: white, and shining along +z.
#[doc(alias = "D3DLIGHT9")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// The light's shape.
    pub light_type: LightType,
    /// The colour that it gives to surfaces that face it.
    pub diffuse: Vec4,
    /// The colour of its highlights.
    pub specular: Vec4,
    /// The colour that it gives to every surface in range.
    pub ambient: Vec4,
    /// Where a point or spot light stands.
    pub position: Vec3,
    /// Where a directional or spot light points.
    pub direction: Vec3,
    /// The distance beyond which a point or spot light has no effect.
    pub range: f32,
    /// The exponent of a spot light's fading, from its inner cone to its outer one.
    pub falloff: f32,
    /// The constant, linear and quadratic terms of the divisor that grows with distance.
    pub attenuation: [f32; 3],
    /// The full angle of a spot light's inner cone, in radians.
    pub theta: f32,
    /// The full angle of its outer cone.
    pub phi: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            light_type: LightType::Directional,
            diffuse: Vec4::new(1.0, 1.0, 1.0, 0.0),
            specular: Vec4::ZERO,
            ambient: Vec4::ZERO,
            position: Vec3::ZERO,
            direction: Vec3::Z,
            range: 0.0,
            falloff: 0.0,
            attenuation: [0.0; 3],
            theta: 0.0,
            phi: 0.0,
        }
    }
}

/// How a surface reflects light. The default is Direct3D's: all zero.
#[doc(alias = "D3DMATERIAL9")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Material {
    /// Multiplies the lights' diffuse colours. Its alpha is the vertex's alpha.
    pub diffuse: Vec4,
    /// Multiplies ambient light.
    pub ambient: Vec4,
    /// Multiplies the lights' specular colours.
    pub specular: Vec4,
    /// The colour that the surface has without any light.
    pub emissive: Vec4,
    /// The exponent of highlights: the larger, the sharper.
    pub power: f32,
}
