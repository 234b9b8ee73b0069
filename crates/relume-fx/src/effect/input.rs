//! Loads files and text in either language. HLSL is translated first, so that there is one way to run.

use std::path::{Path, PathBuf};

use super::load::Loader;
use super::{Description, Program, ShaderKind, block};
use crate::hlsl::{self, Input, Options, Parsed, Translation};
use crate::{Error, Report};

/// A source that has been read.
struct Text {
    name: String,
    text: String,
    file: Option<PathBuf>,
}

impl Text {
    fn read(input: Input, options: &Options) -> Result<Self, Error> {
        Ok(match input {
            Input::Text { name, text } => Self { name: name.to_owned(), text: text.to_owned(), file: None },
            Input::File(path) => {
                let (file, text) = hlsl::read_source(path, options)?;
                Self { name: file.display().to_string(), text, file: Some(file) }
            }
        })
    }

    fn is_wgsl(&self) -> bool {
        let ends_in = |wanted| Path::new(&self.name).extension().is_some_and(|end| end.eq_ignore_ascii_case(wanted));
        ends_in("wgsl") || (!ends_in("fx") && !block::blocks(&self.text).is_empty())
    }

    fn input(&self) -> Input<'_> {
        Input::Text { name: &self.name, text: &self.text }
    }

    /// Loads the translation of this text. Its lines are not the file's, so it has a name of its own.
    fn load(&self, translation: Translation, all_registers_known: bool) -> Result<Description, Error> {
        let Translation { wgsl, warnings, files } = translation;
        let loaded = Description::from_block(&format!("{} (as WGSL)", self.name), &wgsl, all_registers_known)?;
        Ok(Description { name: self.name.clone(), warnings, files, ..loaded })
    }

    fn finish(self, mut description: Description) -> Description {
        description.files.splice(..0, self.file);
        description
    }
}

impl Description {
    /// Loads a `.fx` file or a WGSL effect. A source with any other name is WGSL if it has a `/*fx ... */` block.
    ///
    /// # Errors
    /// If it cannot be read or is wrong.
    pub fn load(input: Input, options: &Options) -> Result<Self, Error> {
        let source = Text::read(input, options)?;
        let description = if source.is_wgsl() {
            Self::from_wgsl(&source.name, &source.text)?
        } else {
            let parsed = Parsed::new(source.input(), options)?;
            source.load(parsed.translate(None)?, false).map_err(|error| in_hlsl(error, parsed))?
        };
        Ok(source.finish(description))
    }

    /// Loads the function `entry` as a shader without an effect. The source is WGSL if its name ends in `.wgsl`.
    ///
    /// # Errors
    /// If it cannot be read or is wrong, or if `profile` is not one of that kind of shader.
    pub fn load_shader(
        input: Input,
        kind: ShaderKind,
        entry: &str,
        profile: &str,
        options: &Options,
    ) -> Result<(Self, Program), Error> {
        let is_name = |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "_:".contains(letter));
        let state = kind.object_type().name();
        if !is_name(entry) || !is_name(profile) || !kind.has_profile(profile) {
            return Err(Error::message(format!("cannot compile `{entry}` for `{profile}` as a `{state}`")));
        }
        let source = Text::read(input, options)?;
        let description = if source.is_wgsl() {
            let block = format!("\n/*fx technique {{ pass {{ {state} = compile {profile} {entry}(); }} }} */");
            Self::from_block(&source.name, &(source.text.clone() + &block), true)?
        } else {
            source.load(hlsl::translate_shader(source.input(), entry, profile, options)?, true)?
        };
        let pass = description.techniques.last().and_then(|technique| technique.passes.first());
        let program = pass.and_then(|pass| description.program(*pass.shaders.first()?)).cloned().ok_or_else(|| {
            let why = pass.and_then(|pass| pass.unsupported.as_deref()).unwrap_or(entry);
            Error::message(format!("{}: {why} is not supported", source.name))
        })?;
        Ok((source.finish(description), program))
    }

    /// The effect in relume's format: the text that was loaded, or its translation.
    pub fn wgsl(&self) -> &str {
        self.sources.text(self.whole)
    }

    /// What did not stop the translation, such as a shader that cannot run.
    pub fn warnings(&self) -> &[Report] {
        &self.warnings
    }

    /// Every file that was read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

/// The same faults at their places in the HLSL, if they are in its states. Those are only checked after translation.
fn in_hlsl(error: Error, parsed: Parsed) -> Error {
    let Parsed { sources, unit, .. } = parsed;
    let first_message = |error: &Error| error.reports().first().map(|report| report.message.clone());
    match Loader::new("", sources, None).run(&unit) {
        Err(located) if first_message(&located) == first_message(&error) => located,
        _ => error,
    }
}
