use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// A colour packed as `0xAARRGGBB`. Colours of four floats are [`Vec4`]s, and each converts to the other.
///
/// ```
/// use relume_types::Color;
///
/// assert_eq!(Color::rgb(0, 40, 100), Color(0xFF00_2864));
/// assert_eq!(glam::Vec4::from(Color::RED), glam::vec4(1.0, 0.0, 0.0, 1.0));
/// ```
#[doc(alias = "D3DCOLOR")]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Color(pub u32);

impl Color {
    /// Black with an alpha of zero.
    pub const TRANSPARENT: Self = Self(0);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque red.
    pub const RED: Self = Self::rgb(255, 0, 0);
    /// Opaque green.
    pub const GREEN: Self = Self::rgb(0, 255, 0);
    /// Opaque blue.
    pub const BLUE: Self = Self::rgb(0, 0, 255);
    /// Opaque yellow.
    pub const YELLOW: Self = Self::rgb(255, 255, 0);

    /// An opaque colour.
    #[doc(alias = "D3DCOLOR_XRGB")]
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, 255)
    }

    /// A colour with an alpha.
    #[doc(alias = "D3DCOLOR_RGBA", alias = "D3DCOLOR_ARGB")]
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self(u32::from_be_bytes([alpha, red, green, blue]))
    }

    /// Red, green, blue and alpha.
    pub const fn to_rgba(self) -> [u8; 4] {
        self.0.rotate_left(8).to_be_bytes()
    }
}

impl std::fmt::Debug for Color {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Color({:#010X})", self.0)
    }
}

impl From<Color> for Vec4 {
    fn from(color: Color) -> Self {
        Self::from_array(color.to_rgba().map(f32::from)) / 255.0
    }
}

/// Clamps each channel to 0..=1, and rounds it.
impl From<Vec4> for Color {
    fn from(color: Vec4) -> Self {
        let [red, green, blue, alpha] = (color * 255.0).round().to_array().map(|channel| channel as u8);
        Self::rgba(red, green, blue, alpha)
    }
}
