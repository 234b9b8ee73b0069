//! `relume port`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use relume_app::{Result, WrongCall};

use crate::effect_args::EffectArgs;

#[derive(clap::Args)]
pub struct Args {
    /// A .fx file
    file: PathBuf,
    /// The .wgsl file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    effect: EffectArgs,
}

pub fn run(args: Args) -> Result {
    let effect = args.effect.load(&args.file)?;
    effect.warnings().iter().for_each(|warning| eprintln!("{warning}\n"));
    if effect.wgsl().contains(char::REPLACEMENT_CHARACTER) {
        eprintln!(
            "warning: the source is not UTF-8, so its comments lose some characters; save it as UTF-8 to keep them"
        );
    }
    let Some(out) = &args.out else { return Ok(stdout().write_all(effect.wgsl().as_bytes())?) };
    if let Ok(existing) = out.canonicalize()
        && effect.files().iter().any(|source| source.canonicalize().is_ok_and(|source| source == existing))
    {
        return Err(WrongCall(format!("{} is a source of this effect; name another file", out.display())).into());
    }
    Ok(std::fs::write(out, effect.wgsl()).map_err(|cause| format!("cannot write {}: {cause}", out.display()))?)
}
