//! `relume bench` without the demos, so that it builds without a window system.

use std::process::ExitCode;

use clap::Parser;
use relume_bench::command;

/// Compare relume with hand-written wgpu, on every backend and adapter
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: command::Options,
}

fn main() -> ExitCode {
    match command::run(&Arguments::parse().options, &[]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            error.exit_status().into()
        }
    }
}
