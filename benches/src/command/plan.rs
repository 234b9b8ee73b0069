//! What a run measures on each adapter, and for how long.

use std::time::Duration;

use relume::{AdapterKind, Caps};
use serde::{Deserialize, Serialize};

use super::{AdapterOptions, Options};
use crate::baseline::gpu::backends;
use crate::{Demo, Error, Result, Workload};

/// The time that a plain run spends measuring. Making resources and warming up take about as long again.
const WHOLE_RUN: Duration = Duration::from_secs(30);
const LONGEST_CASE: Duration = Duration::from_secs(2);

/// A workload or a demo, at one size.
#[derive(Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub count: u32,
}

/// The work of one process.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub backend: String,
    pub adapter: String,
    pub cases: Vec<Case>,
    /// The time for each case.
    pub budget: Duration,
}

pub struct Plan {
    pub jobs: Vec<Job>,
}

impl Plan {
    pub fn new(options: &Options, demos: &[Demo]) -> Result<Self> {
        let names: Vec<_> = Workload::ALL
            .into_iter()
            .map(|workload| -> &str { workload.name() })
            .chain(demos.iter().map(|demo| &*demo.name))
            .collect();
        if let Some(name) = options.workload.iter().find(|name| !names.contains(&name.as_str())) {
            return Err(Error::UnknownWorkload { name: name.clone(), choices: names.join(", ") });
        }
        let job = |caps: Caps| Job {
            backend: caps.backend.to_string(),
            cases: cases(options, demos, caps.kind),
            adapter: caps.adapter,
            budget: Duration::ZERO,
        };
        let mut plan = Self { jobs: options.adapters.matching()?.into_iter().map(job).collect() };
        let budget = options.seconds.unwrap_or((WHOLE_RUN / plan.case_count() as u32).min(LONGEST_CASE));
        plan.jobs.iter_mut().for_each(|job| job.budget = budget);
        Ok(plan)
    }

    pub fn case_count(&self) -> usize {
        self.jobs.iter().map(|job| job.cases.len()).sum()
    }
}

impl AdapterOptions {
    /// The adapters that fit these options, or else wgpu's environment variables. Real GPUs come first.
    pub(super) fn matching(&self) -> Result<Vec<Caps>> {
        let allowed = self.backend.map(backends).or_else(wgpu::Backends::from_env).unwrap_or(wgpu::Backends::all());
        let text = self.adapter.clone().or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok()).unwrap_or_default();
        let mut found: Vec<Caps> = Vec::new();
        for caps in relume::adapters() {
            let fits = allowed.contains(backends(caps.backend))
                && caps.adapter.to_lowercase().contains(&text.to_lowercase())
                && self.tier.is_none_or(|tier| tier <= caps.tier);
            // An adapter is chosen by name, so of two identical cards only the first can be measured.
            if fits && !found.iter().any(|other| other.backend == caps.backend && other.adapter == caps.adapter) {
                found.push(caps);
            }
        }
        found.sort_by_key(|caps| caps.kind == AdapterKind::Software);
        if found.is_empty() { Err(Error::NoAdapter) } else { Ok(found) }
    }
}

fn cases(options: &Options, demos: &[Demo], adapter: AdapterKind) -> Vec<Case> {
    let asked_or = |usual: &[u32]| if options.draws.is_empty() { usual.to_vec() } else { options.draws.clone() };
    let is_wanted = |name: &str, is_optional: bool| match options.workload.as_slice() {
        [] => !is_optional,
        named => named.iter().any(|wanted| wanted == name),
    };
    let workloads = Workload::ALL.into_iter().filter(|workload| is_wanted(workload.name(), false)).map(|workload| {
        let counts = asked_or(workload.sizes(adapter)).into_iter().map(|count| workload.limit(count));
        (workload.name(), counts.collect::<Vec<_>>())
    });
    let demos = demos.iter().filter(|demo| is_wanted(&demo.name, demo.is_optional)).map(|demo| {
        (demo.name.as_str(), asked_or(if adapter == AdapterKind::Software { &demo.counts[..1] } else { &demo.counts }))
    });
    let mut cases = Vec::new();
    for (name, mut counts) in workloads.chain(demos) {
        counts.sort_unstable();
        counts.dedup();
        cases.extend(counts.into_iter().map(|count| Case { name: name.to_owned(), count }));
    }
    cases
}
