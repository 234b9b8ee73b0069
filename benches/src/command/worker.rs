//! The process that measures one adapter. It takes a job as JSON, and prints a line of JSON for each case.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use indicatif::ProgressBar;
use relume::DeviceDesc;
use serde::{Deserialize, Serialize};

use super::Options;
use super::plan::{Case, Job};
use crate::{Bench, Demo, Error, Result, Row, Workload};

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Measured(Vec<Row>),
    Failed(String),
}

/// Runs a job in a new process, and hands over the outcome of each case.
pub fn spawn(job: &Job, progress: &ProgressBar, mut receive: impl FnMut(Outcome)) -> Result<()> {
    let mut child = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .args(["--worker", &serde_json::to_string(job).map_err(std::io::Error::from)?])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()?;
    let lines = child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(b'\n'));
    // Drivers print too.
    let mut outcomes = lines.map_while(Result::ok).filter_map(|line| serde_json::from_slice(&line).ok());
    for (done, Case { name, count }) in job.cases.iter().enumerate() {
        progress.set_message(format!("{name} {count}, {} on {}", job.adapter, job.backend));
        let Some(outcome) = outcomes.next() else {
            receive(Outcome::Failed(format!("the process ended during {name} at {count} ({})", child.wait()?)));
            progress.inc((job.cases.len() - done) as u64);
            break;
        };
        receive(outcome);
        progress.inc(1);
    }
    child.wait()?;
    Ok(())
}

/// The other side of [`spawn`].
pub fn serve(job: &str, options: &Options, demos: &[Demo]) -> Result<()> {
    let job: Job = serde_json::from_str(job).map_err(std::io::Error::from)?;
    let desc = DeviceDesc {
        backend: Some(job.backend.parse()?),
        adapter: Some(job.adapter.clone()),
        tier: options.adapters.tier,
        ..DeviceDesc::default()
    };
    let open = || {
        let mut bench = Bench::new(desc.clone())?;
        options.pictures.iter().for_each(|folder| bench.save_pictures_in(folder.clone()));
        Ok::<_, Error>(bench)
    };
    let mut bench = open()?;
    for Case { name, count } in &job.cases {
        let workload = Workload::ALL.into_iter().find(|workload| workload.name() == name);
        let rows = match (workload, demos.iter().find(|demo| demo.name == *name)) {
            (Some(workload), _) => bench.measure_workload(workload, *count, job.budget),
            (None, Some(demo)) => bench.measure_demo(demo, *count, job.budget),
            (None, None) => Ok(Vec::new()),
        };
        let outcome = rows.map_or_else(|why| Outcome::Failed(format!("{name} at {count}: {why}")), Outcome::Measured);
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&outcome).map_err(std::io::Error::from)?)?;
        // A frame that failed half way may have left a pass open or a target set.
        if matches!(outcome, Outcome::Failed(_)) {
            bench = open()?;
        }
    }
    Ok(())
}
