//! The kit, through its public API.

mod animation;
mod canvas;
mod font;
mod line;
mod math;
mod mesh;
mod model;
mod render_to_surface;
mod shapes;
mod skin;
mod sprite;
mod texture;
