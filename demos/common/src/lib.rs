//! What relume's demos share: their settings, and the tools with which they generate scenery.

mod demo;
mod height_map;
pub mod noise;
mod techniques;

pub use demo::{Demo, Settings};
pub use height_map::HeightMap;
pub use techniques::Techniques;
