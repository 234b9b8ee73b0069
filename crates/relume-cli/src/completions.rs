//! `relume completions`.

use std::io::{Write, stdout};

use clap::CommandFactory;
use relume_app::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(relume completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result {
    // clap_complete panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::CommandLine::command(), "relume", &mut script);
    Ok(stdout().write_all(&script)?)
}
