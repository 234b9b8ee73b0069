//! A whole program: its options, its choice between a window and a file, its messages and its exit status.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use relume::Device;
use winit::event_loop::EventLoop;

use crate::{Application, Options, Picture, Result, headless, window};

/// A mistake on the command line that its parser cannot see. [`report`] gives it the exit status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

/// Reads [`Options`] from the command line and runs an application: all that a program's `main` has to do.
pub fn main<A: Application>(title: &str, create: impl FnOnce(&mut Device) -> Result<A>) -> ExitCode {
    #[derive(Parser)]
    struct CommandLine {
        #[command(flatten)]
        options: Options,
    }
    report(|| run(title, &CommandLine::parse().options, create))
}

/// Runs an application in a window. Without a display, or if the options say so, it saves a picture instead and
/// prints the file's path.
///
/// winit allows one window loop in a process, and wants it on the main thread.
pub fn run<A: Application>(title: &str, options: &Options, create: impl FnOnce(&mut Device) -> Result<A>) -> Result {
    let path = options.out.clone().unwrap_or_else(|| default_path(title));
    if !options.headless {
        match EventLoop::new() {
            Ok(event_loop) => {
                return window::run(event_loop, title, options, create)?.map_or(Ok(()), |last| save(&last, &path));
            }
            Err(winit::error::EventLoopError::RecreationAttempt) => {
                return Err("a process can run only one application in a window".into());
            }
            Err(error) => {
                log::debug!("{error}");
                log::info!("there is no display, so the picture goes to a file");
            }
        }
    }
    save(&headless::run(options, create)?, &path)
}

/// Does a program's work with relume's log on standard error, and prints the error, if any, there too.
///
/// The exit status is 0 for success, 2 for a [`WrongCall`], and 1 for any other error. `RUST_LOG` filters the log.
pub fn report(work: impl FnOnce() -> Result) -> ExitCode {
    let filter = env_logger::Env::default().default_filter_or("relume=warn,relume_app=info");
    // A program that has a logger of its own keeps it.
    let _ = env_logger::Builder::from_env(filter)
        .format(|out, record| writeln!(out, "{}: {}", record.level().as_str().to_lowercase(), record.args()))
        .try_init();

    let Err(error) = work() else { return ExitCode::SUCCESS };
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) {
        // The reader, such as `head`, has all that it wants.
        return ExitCode::SUCCESS;
    }
    let message = error.to_string();
    // An effect's diagnostics start with the word themselves.
    eprintln!("error: {}", message.trim_prefix("error: ").trim_end());
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}

/// The title as a file's name. A dot goes too, so that a viewer titled `a.png` does not write over that file.
fn default_path(title: &str) -> PathBuf {
    format!("{}.png", title.replace(|character: char| !character.is_alphanumeric(), "-")).into()
}

fn save(picture: &Picture, path: &Path) -> Result {
    picture.save(path)?;
    Ok(writeln!(std::io::stdout(), "{}", std::path::absolute(path)?.display())?)
}
