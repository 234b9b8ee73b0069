//! `relume info`.

mod assets;
mod effect;

use std::io::{Write, stdout};
use std::path::PathBuf;

use relume_app::Result;
use relume_assets::FileFormat;

use crate::caps::in_words;
use crate::effect_args::EffectArgs;

#[derive(clap::Args)]
pub struct Args {
    /// An effect (.fx, .wgsl), a mesh (.x) or a texture (.dds, .png, .jpg, .bmp, .tga)
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    effect: EffectArgs,
}

pub fn run(args: Args) -> Result {
    let mut out = stdout().lock();
    let facts = if args.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("x")) {
        assets::mesh(&args.file)?
    } else if FileFormat::from_path(&args.file).is_some() {
        assets::texture(&args.file)?
    } else if args.json {
        effect::json(&args.effect.load(&args.file)?)
    } else {
        return Ok(effect::write_text(&args.effect.load(&args.file)?, &mut out)?);
    };
    if args.json {
        return Ok(writeln!(out, "{facts:#}")?);
    }
    for (name, value) in facts.as_object().into_iter().flatten() {
        writeln!(out, "{:<17}{}", name.replace('_', " "), in_words(value))?;
    }
    Ok(())
}
