//! The `relume bench` command.
//!
//! Each adapter is measured in a process of its own, so that one driver cannot slow another down or end the
//! run. That process is the same program with the same arguments, and a hidden `--worker` after them.

mod plan;
mod worker;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use relume::{Backend, DeviceDesc, Tier};

use self::plan::Plan;
use self::worker::Outcome;
use crate::{Demo, Error, Result, report};

/// Which adapters to measure on.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct AdapterOptions {
    /// Only this backend: vulkan, dx12, metal or gl
    #[arg(long)]
    pub backend: Option<Backend>,
    /// Only adapters whose name contains this text
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    /// Run relume on this tier, and not on the best: bindless, storage or uniform
    #[arg(long)]
    pub tier: Option<Tier>,
}

impl AdapterOptions {
    /// A description of a device on the first adapter that fits.
    pub fn first(&self) -> Result<DeviceDesc> {
        let caps = self.matching()?.swap_remove(0);
        Ok(DeviceDesc {
            backend: Some(caps.backend),
            adapter: Some(caps.adapter),
            tier: self.tier,
            ..Default::default()
        })
    }
}

/// Compare relume with hand-written wgpu, on every backend and adapter
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    #[command(flatten)]
    adapters: AdapterOptions,
    /// Only these workloads or demos
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    workload: Vec<String>,
    /// Draws in a frame, or objects in a demo; fill stops at 50 and scene at 5000 [default: small and large]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    draws: Vec<u32>,
    /// Time for each workload at each size [default: what makes the run last about a minute]
    #[arg(long, value_parser = seconds)]
    seconds: Option<Duration>,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a chart
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
    /// Compare with a JSON file of an earlier run or another machine
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Write every implementation's picture into this folder
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    #[arg(long, hide = true)]
    worker: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, Box<dyn std::error::Error + Send + Sync>> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

/// Measures the workloads and `demos`, prints the table, and writes the files that `options` asks for.
pub fn run(options: &Options, demos: &[Demo]) -> Result<()> {
    if let Some(job) = &options.worker {
        return worker::serve(job, options, demos);
    }
    let plan = Plan::new(options, demos)?;
    let earlier = options.compare.as_deref().map(report::read_json).transpose()?;
    check_outputs(options)?;
    if cfg!(debug_assertions) {
        eprintln!("warning: this build is not optimised, so its times mean little; build with --release");
    }

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    let progress = ProgressBar::new(plan.case_count() as u64).with_style(style.expect("the template is valid"));
    let (mut rows, mut failures) = (Vec::new(), Vec::new());
    for job in &plan.jobs {
        worker::spawn(job, &progress, |outcome| match outcome {
            Outcome::Measured(more) => rows.extend(more),
            Outcome::Failed(why) => failures.push(format!("  {} on {}: {why}", job.adapter, job.backend)),
        })?;
    }
    progress.finish_and_clear();

    // A reader that has gone, as with `| head`, must not cost the files.
    let _ = write!(std::io::stdout(), "{}", report::table(&rows, earlier.as_deref()));
    if !rows.is_empty() {
        options.json.iter().try_for_each(|path| report::write_json(path, &rows))?;
        if let Some(path) = &options.chart {
            std::fs::write(path, report::chart(&rows)).map_err(|cause| Error::file(path, cause))?;
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(Error::Failed(failures)) }
}

/// Finds a wrong path before the run and not after it.
fn check_outputs(options: &Options) -> Result<()> {
    if let Some(folder) = &options.pictures {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file(folder, cause))?;
    }
    for path in options.json.iter().chain(&options.chart) {
        if path.is_dir() {
            return Err(Error::file(path, "this is a folder; name a file"));
        }
        if path.parent().is_some_and(|folder| !folder.is_empty() && !folder.is_dir()) {
            return Err(Error::file(path, "its folder does not exist"));
        }
    }
    Ok(())
}
