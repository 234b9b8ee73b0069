//! The fixed-function pipeline, as generated WGSL.
//!
//! A key holds what decides a stage's code and nothing else, so that states which draw alike share one shader.
//! That shader then takes the path of any other: `variant` adds fog, the alpha test, clip planes and points.

mod constants;
mod pixel;
mod pixel_key;
#[cfg(test)]
mod tests;
mod vertex;
mod vertex_key;

use relume_fx::shader::{Shader, Stage};

pub(crate) use constants::write_constants;
pub(crate) use pixel_key::PixelKey;
pub(crate) use vertex_key::VertexKey;

use crate::{Error, Result};

/// Colours are clamped between the stages and fog follows the second, as in this shader model.
const MODEL: u32 = 2;

/// Makes a shader of the function `main` in `code`, which reads `constants` and names its samplers `sampler{slot}`.
fn compile(code: &str, stage: Stage) -> Result<Shader> {
    let text = format!("{}{code}", include_str!("constants.wgsl"));
    Shader::from_wgsl(&text, "main", stage, MODEL, constants::register, |sampler| split_index(sampler).1)
        .map_err(|error| Error::Unsupported { what: format!("this fixed-function state ({error})") })
}

/// Splits `light3` into `light` and 3. A name without a number has 0.
fn split_index(name: &str) -> (&str, u32) {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem, name[stem.len()..].parse().unwrap_or(0))
}
