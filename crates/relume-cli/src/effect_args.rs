//! The options of every command that reads an effect.

use std::path::{Path, PathBuf};

use relume::EffectOptions;
use relume::fx::effect::Description;
use relume::fx::hlsl::{self, Input};

#[derive(clap::Args)]
pub struct EffectArgs {
    /// A folder in which to look for an effect's includes
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// A macro to define before an effect's first line; its value is 1 unless given
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = define)]
    defines: Vec<(String, String)>,
}

impl EffectArgs {
    pub fn options(&self) -> EffectOptions {
        EffectOptions { defines: self.defines.clone(), include_dirs: self.include_dirs.clone(), ..Default::default() }
    }

    /// Loads an effect without a device.
    pub fn load(&self, file: &Path) -> Result<Description, relume::fx::Error> {
        let EffectOptions { defines, include_dirs, resolver, .. } = self.options();
        Description::load(Input::File(file), &hlsl::Options { defines, include_dirs, resolver })
    }
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    if !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return Err("a macro's name starts with a letter or `_`");
    }
    Ok((name.to_owned(), value.to_owned()))
}
