//! `relume check`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use relume_app::Result;

use crate::effect_args::EffectArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Effects: .fx or .wgsl
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    effect: EffectArgs,
}

pub fn run(args: Args) -> Result {
    let mut failed = 0;
    for file in &args.files {
        match check(file, &args.effect) {
            Ok(summary) => writeln!(stdout(), "{}: {summary}", file.display())?,
            Err(errors) => {
                eprintln!("{errors}\n");
                failed += 1;
            }
        }
    }
    match (failed, &args.files[..]) {
        (0, _) => Ok(()),
        (_, [only]) => Err(format!("{} did not pass", only.display()).into()),
        (_, all) => Err(format!("{failed} of {} effects did not pass", all.len()).into()),
    }
}

/// What a sound effect holds. One with a technique that cannot run is not sound.
fn check(file: &Path, args: &EffectArgs) -> Result<String> {
    let effect = args.load(file)?;
    effect.warnings().iter().for_each(|warning| eprintln!("{warning}\n"));
    let techniques = effect.techniques();
    let errors: Vec<_> = (techniques.iter())
        .filter_map(|technique| relume::check_technique(&effect, technique).err())
        .map(|error| format!("error: {error}"))
        .collect();
    if !errors.is_empty() {
        return Err(errors.join("\n").into());
    }
    let passes = techniques.iter().map(|technique| technique.passes.len()).sum();
    Ok(format!("ok, {}, {}", count(techniques.len(), "technique", "s"), count(passes, "pass", "es")))
}

fn count(number: usize, noun: &str, plural: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}
