//! Times effects from their files to validated WGSL: `load_times FILE...`. Each counts with its best of five runs.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use relume_fx::Error;
use relume_fx::effect::Description;
use relume_fx::hlsl::{Input, Options};

const RUNS: usize = 5;

fn best_time(input: Input) -> Result<Duration, Error> {
    (0..RUNS).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        Description::load(input, &Options::default()).map(|_| best.min(start.elapsed()))
    })
}

fn main() -> ExitCode {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let mut times: Vec<_> = files.iter().filter_map(|file| Some((best_time(Input::File(file)).ok()?, file))).collect();
    times.sort();
    println!("{} of {} effects loaded", times.len(), files.len());
    let Some(last) = times.len().checked_sub(1) else { return ExitCode::FAILURE };
    for (name, percent) in [("median", 50), ("90th percentile", 90), ("slowest", 100)] {
        let (time, file) = times[last * percent / 100];
        println!("{name:<16}{:>9.2} ms  {}", time.as_secs_f64() * 1e3, file.display());
    }
    ExitCode::SUCCESS
}
