//! The `relume` program. Each command is a module with its `Args` and its `run`.

mod bench;
mod caps;
mod check;
mod completions;
mod demo;
mod effect_args;
mod info;
mod port;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Direct3D 9, 10 and their effects on DX12, Vulkan, Metal and OpenGL.
///
/// Without a command it shows the waves.
#[derive(Parser)]
#[command(name = "relume", version)]
#[command(after_help = "Exit status: 0 for success, 1 for a bad file or a failed run, 2 for a wrong call.")]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show a demo in a window, or without a display draw it to a PNG file
    Demo(demo::Args),
    /// Compile effects, as far as validated shaders for every pass
    Check(check::Args),
    /// Write a .fx file as a WGSL effect
    Port(port::Args),
    /// Show an effect, a mesh or a texture, and load it again when it is saved
    View(view::Args),
    /// Describe an effect, a mesh or a texture
    Info(info::Args),
    /// List the adapters, with their tiers and capabilities
    Caps(caps::Args),
    /// Compare the backends, and relume with hand-written wgpu
    Bench(bench::Args),
    /// Print a script that completes relume's commands in a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let command = CommandLine::parse().command;
    relume_app::report(|| match command.unwrap_or_else(|| Command::Demo(demo::Args::default())) {
        Command::Demo(args) => demo::run(args),
        Command::Check(args) => check::run(args),
        Command::Port(args) => port::run(args),
        Command::View(args) => view::run(args),
        Command::Info(args) => info::run(args),
        Command::Caps(args) => caps::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Bench(args) => bench::run(args),
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_options_do_not_clash() {
        super::CommandLine::command().debug_assert();
    }
}
