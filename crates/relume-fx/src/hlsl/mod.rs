//! Translates HLSL effects and shaders to relume's WGSL effect format.
//!
//! The stages are: preprocess, parse, `check` (resolve names and types), `usage` (follow the calls from
//! each shader), `write` (the WGSL) and `block` (the `/*fx ... */` comment).
//!
//! ```
//! use relume_fx::hlsl::{Input, Options, translate};
//!
//! let text = "float4 tint;
//!     float4 shade() : COLOR { return saturate(tint * 2); }
//!     technique Flat { pass { PixelShader = compile ps_2_0 shade(); } }";
//! let effect = translate(Input::Text { name: "flat.fx", text }, &Options::default())?;
//! assert!(effect.wgsl.contains("return saturate(params.tint * 2.0);"));
//! # Ok::<(), relume_fx::Error>(())
//! ```

mod block;
mod check;
mod comments;
mod fold;
mod intrinsics;
mod ir;
#[cfg(test)]
mod tests;
mod ty;
mod usage;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use crate::preprocess::Resolver;
use crate::preprocess::{MacroUses, preprocess, read_file};
use crate::source::{Diagnostic, Error, Report, Sources, Span, decode};
use crate::syntax::{self, Compile, Ident, Unit};

/// The most warnings that are kept.
const MAX_WARNINGS: usize = 100;

/// The HLSL to translate.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// A file, read from the disk or through the [`Resolver`].
    File(&'a Path),
    /// Text in memory.
    Text {
        /// What messages call it. Includes are sought beside this path.
        name: &'a str,
        /// The HLSL.
        text: &'a str,
    },
}

/// What the preprocessor is given.
#[derive(Clone, Default)]
pub struct Options {
    /// Macros that are defined before the first line: names and values.
    #[doc(alias = "D3DXMACRO", alias = "D3D_SHADER_MACRO")]
    pub defines: Vec<(String, String)>,
    /// Where an include is sought if it is beside neither the file that includes it nor the first file.
    pub include_dirs: Vec<PathBuf>,
    /// Reads all files, in place of the disk.
    pub resolver: Option<Arc<dyn Resolver>>,
}

impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("defines", &self.defines)
            .field("include_dirs", &self.include_dirs)
            .finish_non_exhaustive()
    }
}

/// An effect in WGSL.
#[derive(Clone, Debug)]
pub struct Translation {
    /// The text, with its `/*fx ... */` block.
    pub wgsl: String,
    /// What did not stop the translation, such as a shader that cannot run.
    pub warnings: Vec<Report>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
}

/// Translates an effect of any profile from `fx_2_0` to `fx_5_0`.
///
/// A shader that uses what relume cannot run, such as assembly or tessellation, gives a warning and makes
/// its techniques invalid. The other techniques still work.
#[doc(alias = "D3DXCreateEffectCompiler", alias = "D3DX11CompileEffectFromFile")]
pub fn translate(input: Input<'_>, options: &Options) -> Result<Translation, Error> {
    Parsed::new(input, options)?.translate(None)
}

/// Translates the function `entry` for a profile such as `vs_3_0`, as an effect with one pass that holds it.
///
/// In shader models 1 to 3, a constant without a `register` gets one, in the order that Microsoft's compiler uses.
#[doc(alias = "D3DXCompileShader", alias = "D3DCompile")]
pub fn translate_shader(input: Input<'_>, entry: &str, profile: &str, options: &Options) -> Result<Translation, Error> {
    let mut parsed = Parsed::new(input, options)?;
    let mut ident = |what: &str, name: &str| Ident { name: name.into(), span: parsed.sources.add(what, name, None) };
    let compile = Compile {
        profile: ident("<profile>", profile),
        function: ident("<entry point>", entry),
        arguments: Vec::new(),
    };
    parsed.translate(Some(&compile))
}

/// A file that has been preprocessed and parsed.
pub(crate) struct Parsed {
    pub sources: Sources,
    pub unit: Unit,
    root: Span,
    /// The comments at the top of the file.
    heading: String,
    macro_uses: MacroUses,
    warnings: Vec<Diagnostic>,
    files: Vec<PathBuf>,
}

impl Parsed {
    pub fn new(input: Input<'_>, options: &Options) -> Result<Self, Error> {
        let (path, text) = match input {
            Input::Text { name, text } => (PathBuf::from(name), text.to_owned()),
            Input::File(path) => read_source(path, options)?,
        };
        let mut sources = Sources::default();
        let root = sources.add(path.display().to_string(), text, None);
        let preprocessed = preprocess(&mut sources, root, &path, options).map_err(|error| sources.error([*error]))?;
        let mut unit = syntax::parse_tokens(&sources, &preprocessed.tokens).map_err(|errors| sources.error(errors))?;
        let heading =
            unit.items.first_mut().map_or_default(|first| comments::take_heading(&mut first.trivia, &sources));
        let files = matches!(input, Input::File(_)).then_some(path).into_iter().chain(preprocessed.includes).collect();
        Ok(Self {
            sources,
            unit,
            root,
            heading,
            macro_uses: preprocessed.macro_uses,
            warnings: preprocessed.warnings,
            files,
        })
    }

    /// Translates the file as an effect, or only the `lone` shader.
    pub fn translate(&self, lone: Option<&Compile>) -> Result<Translation, Error> {
        let sources = &self.sources;
        let fail = |error: Diagnostic| sources.error([error]);
        let (program, compiled, doubts) =
            check::check(&self.unit, &self.macro_uses, lone).map_err(|errors| sources.error(errors))?;
        let is_own = |span: Span| lone.is_none() && span.start <= self.root.end;
        let usage = usage::analyze(&program, is_own).map_err(fail)?;
        let written = write::write(&program, &usage, sources, compiled.has_other_stages).map_err(fail)?;
        let block = block::Block { sources, program: &program, compiled: &compiled, usage: &usage, written: &written };
        if let Some(Err((what, span))) = lone.map(|compile| block.shader(compile)) {
            return Err(fail(Diagnostic::error(format!("{what} is not supported"), span)));
        }
        let (block, refusals) = block.write(&self.unit, lone);
        let parts: Vec<_> = [&self.heading, &written.text, &block]
            .into_iter()
            .map(String::as_str)
            .filter(|part| !part.is_empty())
            .collect();
        let warnings = self
            .warnings
            .iter()
            .cloned()
            .chain(doubts)
            .chain(refusals)
            .take(MAX_WARNINGS)
            .map(|warning| sources.report(warning))
            .collect();
        Ok(Translation { wgsl: parts.join("\n"), warnings, files: self.files.clone() })
    }
}

pub(crate) fn read_source(path: &Path, options: &Options) -> Result<(PathBuf, String), Error> {
    let refuse = |why: &dyn std::fmt::Display| Error::message(format!("cannot read `{}`: {why}", path.display()));
    let (found, bytes) = read_file(path, options.resolver.as_deref()).map_err(|cause| refuse(&cause))?;
    // The version tags of fx_2_0, of XNA's wrapper around it, of fx_5_0 and of a shader, and two containers.
    if matches!(bytes[..], [_, _, 0xFF, 0xFE, ..] | [0xCF, 0x0B, 0xF0, 0xBC, ..] | [_, 1..=3, 0xFE | 0xFF, 0xFF, ..])
        || bytes.starts_with(b"DXBC")
        || bytes.starts_with(b"MGFX")
    {
        return Err(refuse(&"it is a compiled effect or shader, which is not supported; load its HLSL source"));
    }
    Ok((found, decode(&bytes)))
}
