//! The WGSL that the GPU runs: two shaders, linked, with the states that wgpu lacks built in.
//!
//! A [`Shader`]'s text never changes. A variant appends the hooks that it calls and an entry point.

mod attributes;
mod check;
pub(crate) mod geometry;
mod hooks;
mod key;
mod link;
mod pixel;
mod quads;
mod sampling;
#[cfg(test)]
mod tests;
mod vertex;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use relume_fx::shader::{Port, Scalar, Shader, Stage, leading};
use relume_types::Compare;

#[cfg(test)]
pub(crate) use check::check_shaders;
pub use check::check_technique;
pub(crate) use key::*;

use crate::{Error, Result};
use hooks::Placed;
use link::Link;

/// The vertex and the pixel module of a variant.
pub(crate) fn build(vertex: &Shader, pixel: &Shader, layout: &Layout, key: &VariantKey) -> Result<[naga::Module; 2]> {
    let [vertex_text, pixel_text] = write(vertex, pixel, layout, key)?;
    Ok([compile(&vertex_text, vertex)?, compile(&pixel_text, pixel)?])
}

fn write(vertex: &Shader, pixel: &Shader, layout: &Layout, key: &VariantKey) -> Result<[String; 2]> {
    let vertex = Placed::first(vertex, layout, key);
    let pixel = vertex.then(pixel);
    let link = Link::new(vertex.shader, &pixel)?;
    Ok([vertex::write(&vertex, &link), pixel::write(&pixel, &link)])
}

/// Parses and validates generated text. wgpu checks it again, against what the adapter can do.
fn compile(text: &str, shader: &Shader) -> Result<naga::Module> {
    let text = &with_explicit_zeros(text);
    log::trace!("{text}");
    let refuse =
        |why: String| Error::Unsupported { what: format!("the shader `{}` at this stage:\n{why}", shader.entry.name) };
    let mut module = naga::front::wgsl::parse_str(text).map_err(|error| refuse(error.emit_to_string(text)))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(&module).map_err(|error| refuse(error.emit_to_string(text)))?;
    if shader.entry.stage == Stage::Pixel && quads::keep_together(&mut module) {
        validator.validate(&module).map_err(|error| refuse(error.emit_to_string(text)))?;
    }
    Ok(module)
}

/// naga 31 writes invalid SPIR-V for a constant such as `vec4f(vec3f(), 1)`, but not for `vec4f(vec3f(0), 1)`.
fn with_explicit_zeros(text: &str) -> String {
    let zeros =
        [("f", "0"), ("i", "0"), ("u", "0"), ("<f32>", "0"), ("<i32>", "0"), ("<u32>", "0"), ("<bool>", "false")];
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive("()") {
        let name = piece.strip_suffix("()").and_then(|call| call.rsplit_once("vec"));
        let name = name.filter(|(before, _)| !before.ends_with(|last: char| last.is_alphanumeric() || last == '_'));
        let scalar = name.and_then(|(_, rest)| rest.strip_prefix(['2', '3']));
        out += piece;
        if let Some((_, zero)) = zeros.iter().find(|(suffix, _)| scalar == Some(suffix)) {
            out.insert_str(out.len() - 1, zero);
        }
    }
    out
}

/// Appends a formatted line to a `String`.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use put;

/// The type in which a value passes between stages, which cannot be `bool`.
fn carrier(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Uint } else { scalar }
}

/// A port's value as four of `scalar`'s carrier, completed from (0, 0, 0, 1).
fn widened(value: &str, port: &Port, scalar: Scalar) -> String {
    let scalar = carrier(scalar);
    completed(scalar.wgsl(4), &format!("{}({value})", scalar.wgsl(port.components)), port.components)
}

/// A 4-vector of type `ty` that starts with so many components, and ends as (0, 0, 0, 1) does.
fn completed(ty: &str, start: &str, components: u32) -> String {
    format!("{ty}({start}{})", [", 0, 0, 1", ", 0, 1", ", 1", ""][components as usize - 1])
}

/// A 4-vector of any type as a port's value.
fn narrowed(value: &str, port: &Port) -> String {
    format!("{}(({value}){})", port.wgsl_type(), leading(port.components))
}

/// The condition under which `new` passes a test against `stored`. Both are `components` floats.
fn comparison(test: Compare, new: &str, stored: &str, components: u32) -> String {
    let operator = match test {
        Compare::Never => return format!("{}(false)", Scalar::Bool.wgsl(components)),
        Compare::Always => return format!("{}(true)", Scalar::Bool.wgsl(components)),
        Compare::Less => "<",
        Compare::Equal => "==",
        Compare::LessEqual => "<=",
        Compare::Greater => ">",
        Compare::NotEqual => "!=",
        Compare::GreaterEqual => ">=",
    };
    format!("(({new}) {operator} ({stored}))")
}

/// The place of a port with that semantic's name and index.
fn find_port(ports: &[Port], name: &str, index: u32) -> Option<usize> {
    ports.iter().position(|port| port.semantic.name() == name && port.semantic.index() == index)
}
