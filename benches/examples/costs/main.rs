//! What things other than steady frames cost: `cargo run --release -p relume-bench --example costs -- --help`.

mod memory;
mod recovery;
mod startup;
mod stutter;
mod triangle;
mod width;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::{Parser, Subcommand};
use relume::{Backend, DeviceDesc};
use relume_bench::Summary;
use relume_bench::command::AdapterOptions;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measure what things other than steady frames cost
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    adapters: AdapterOptions,
    #[command(subcommand)]
    measurement: Measurement,
}

#[derive(Subcommand)]
enum Measurement {
    /// A whole run of one frame of the waves, against a bare wgpu triangle
    Startup {
        /// The relume program
        #[arg(default_value = "target/release/relume")]
        relume: PathBuf,
    },
    /// Recovery from a lost device, against a new wgpu device and the same uploads
    Recovery,
    /// The first frame of 200 different passes, with and without preparing
    Stutter,
    /// Resident memory over many losses, and over many frames that create and drop resources
    Memory {
        #[arg(long, default_value_t = 1000)]
        losses: u32,
        #[arg(long, default_value_t = 100_000)]
        frames: u32,
    },
    /// Each public feature at a small and a large size
    Width {
        /// Only features whose name contains this text
        #[arg(default_value = "")]
        filter: String,
    },
    /// The process that `startup` compares with
    #[command(hide = true)]
    Triangle { backend: Backend, adapter: String, out: PathBuf },
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { adapters, measurement }: Arguments) -> Result {
    let desc = || -> Result<_> {
        let desc = DeviceDesc { size: triangle::SIZE, ..adapters.first()? };
        let (backend, adapter) = adapter_of(&desc);
        println!("{backend}: {adapter}");
        Ok(desc)
    };
    match measurement {
        Measurement::Startup { relume } => startup::measure(&desc()?, &relume),
        Measurement::Recovery => recovery::measure(&desc()?),
        Measurement::Stutter => stutter::measure(&desc()?),
        Measurement::Memory { losses, frames } => memory::measure(&desc()?, losses, frames),
        Measurement::Width { filter } => width::measure(&desc()?, &filter),
        Measurement::Triangle { backend, adapter, out } => startup::triangle(backend, &adapter, &out),
    }
}

fn adapter_of(desc: &DeviceDesc) -> (Backend, &str) {
    desc.backend.zip(desc.adapter.as_deref()).expect("the options pick an adapter")
}

fn milliseconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// Runs relume's way and its floor in turns, and prints the medians of the milliseconds that they return.
fn compare(names: [&str; 2], mut ours: impl FnMut() -> Result<f64>, mut floor: impl FnMut() -> Result<f64>) -> Result {
    const RUNS: usize = 7;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..=RUNS {
        times[0].push(ours()?);
        times[1].push(floor()?);
    }
    // The first run warms the caches.
    let summaries = times.map(|times| Summary::of(&times[1..]).unwrap_or_default());
    for (name, Summary { median, spread, .. }) in names.iter().zip(summaries) {
        println!("{median:8.1} ms ± {:5.1}  {name}", spread / 2.0);
    }
    println!("{:8.2} ×", summaries[0].median / summaries[1].median);
    Ok(())
}
