//! The case runner's command line.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use relume::{Backend, DeviceDesc, Tier};
use relume_conformance::{Error, Options, find_cases, run};

/// Plays every case under the paths, and compares its picture with the one beside it.
#[derive(Parser)]
struct Arguments {
    /// vulkan, dx12, metal or gl
    #[arg(long)]
    backend: Option<Backend>,
    /// bindless, storage or uniform [default: the adapter's best]
    #[arg(long)]
    tier: Option<Tier>,
    /// A part of the adapter's name
    #[arg(long)]
    adapter: Option<String>,
    /// Send each draw to the GPU on its own
    #[arg(long)]
    no_merging: bool,
    /// Where the pictures of failed cases go
    #[arg(long, value_name = "FOLDER", default_value = "target/conformance")]
    out: PathBuf,
    /// Cases, or folders of them. `corpus:` paths in a case start at the folder that CORPUS names
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

fn play(arguments: Arguments) -> Result<usize, Error> {
    let Arguments { backend, tier, adapter, no_merging, out, paths } = arguments;
    let device = DeviceDesc { backend, tier, adapter, merging: !no_merging, ..DeviceDesc::default() };
    let options = Options { device, corpus: std::env::var_os("CORPUS").map(PathBuf::from), out, ..Options::default() };
    let cases = find_cases(&paths)?;
    let failed = run(&cases, &options, |failure| println!("{failure}"))?;
    println!("{} passed, {failed} failed", cases.len() - failed);
    Ok(failed)
}

fn main() -> ExitCode {
    env_logger::init();
    match play(Arguments::parse()) {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
