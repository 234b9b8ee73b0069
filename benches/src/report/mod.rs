//! The results of a run, as rows, a table, a JSON file and a chart.

mod chart;
mod table;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::chart::chart;
pub use self::table::{columns, table};
use crate::{Error, Result};

/// The `implementation` of the rows that relume draws.
pub const RELUME: &str = "relume";

/// One implementation of one workload, at one size, on one adapter.
///
/// A JSON file is a list of these. Later releases may add fields, and never change or require more than
/// the first eight, so any release reads the files of any other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The workload or demo.
    pub workload: String,
    /// `vulkan`, `dx12`, `metal` or `gl`.
    pub backend: String,
    /// The adapter's name.
    pub adapter: String,
    /// `relume`, or `wgpu-` and the baseline's name.
    pub implementation: String,
    /// The draws that a frame makes.
    pub draws: u64,
    /// The median wall time of a frame, GPU included, divided by its draws.
    pub frame_ns_per_draw: f64,
    /// The median time of a frame on the calling thread, without waits for the GPU, divided by its draws.
    pub cpu_ns_per_draw: f64,
    /// The 64-bit FNV-1a hash of the picture's RGBA bytes, in hexadecimal.
    pub picture: String,
    /// The picture differs from that of the other implementations, so the times mean nothing.
    #[serde(default)]
    pub void: bool,
    /// The adapter draws on the CPU.
    #[serde(default)]
    pub software: bool,
    /// The driver's name and version.
    #[serde(default)]
    pub driver: String,
    /// The tier that relume ran on.
    #[serde(default)]
    pub tier: String,
    /// The size that was asked for: a workload's draws, or a demo's objects.
    pub count: Option<u32>,
    /// The draws that a frame sends to wgpu.
    pub draws_sent: Option<u64>,
    /// Wall time. The median and the spread are over rounds of many frames, the percentile over single frames.
    pub frame_ms: Option<Summary>,
    /// Time on the calling thread, over single frames.
    pub cpu_ms: Option<Summary>,
    /// Time between timestamps around a frame, where the adapter has them.
    pub gpu_ms: Option<Summary>,
}

impl Row {
    /// The size that was asked for.
    pub fn size(&self) -> u64 {
        self.count.map_or(self.draws, u64::from)
    }

    fn shares_adapter(&self, other: &Self) -> bool {
        self.backend == other.backend && self.adapter == other.adapter
    }

    fn shares_scene(&self, other: &Self) -> bool {
        self.workload == other.workload && self.size() == other.size()
    }

    fn adapter_title(&self) -> String {
        format!("{}: {}{}", self.backend, self.adapter, if self.software { " (software)" } else { "" })
    }

    /// The least `time` among the valid baselines of this row's scene and adapter. A void row has none.
    fn fastest_baseline(&self, rows: &[Self], time: fn(&Self) -> f64) -> Option<f64> {
        let rivals = rows.iter().filter(|row| row.shares_adapter(self) && row.shares_scene(self) && !self.void);
        rivals.filter(|row| row.implementation != RELUME && !row.void).map(time).reduce(f64::min)
    }
}

/// What a set of times was like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The middle time.
    pub median: f64,
    /// The distance between the quartiles.
    pub spread: f64,
    /// The 99th percentile, which is the longest time when there are fewer than a hundred.
    pub p99: f64,
}

impl Summary {
    /// Summarises times, unless there are none. Percentiles are by nearest rank.
    pub fn of(times: &[f64]) -> Option<Self> {
        let mut sorted = times.to_vec();
        sorted.sort_by(f64::total_cmp);
        let percentile = |percent: usize| sorted.get((sorted.len() * percent).div_ceil(100).checked_sub(1)?);
        Some(Self { median: *percentile(50)?, spread: percentile(75)? - percentile(25)?, p99: *percentile(99)? })
    }
}

/// Voids the rows of one scene whose picture is not the most common one. In a tie the last, a baseline's, counts.
pub(crate) fn mark_void(rows: &mut [Row]) {
    let votes = |picture: &&String| rows.iter().filter(|row| row.picture == **picture).count();
    let agreed = rows.iter().map(|row| &row.picture).max_by_key(votes).cloned().unwrap_or_default();
    rows.iter_mut().for_each(|row| row.void = row.picture != agreed);
}

/// Reads a JSON file of this or any other release.
pub fn read_json(path: &Path) -> Result<Vec<Row>> {
    let bytes = std::fs::read(path).map_err(|cause| Error::file(path, cause))?;
    // Windows shells and editors save text with a byte order mark, or as UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    serde_json::from_str(&text)
        .map_err(|cause| Error::file(path, format!("not a file of `relume bench --json`: {cause}")))
}

/// Writes rows as a JSON file.
pub fn write_json(path: &Path, rows: &[Row]) -> Result<()> {
    let text = serde_json::to_string_pretty(rows).map_err(|cause| Error::file(path, cause))?;
    std::fs::write(path, text + "\n").map_err(|cause| Error::file(path, cause))
}

/// A number with three significant digits, or all the digits before its point.
pub fn rounded(value: f64) -> String {
    let decimals = if value == 0.0 { 0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize };
    format!("{value:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn voided(pictures: &[&str]) -> Vec<bool> {
        let mut rows: Vec<_> = pictures.iter().map(|&hash| Row { picture: hash.into(), ..Row::default() }).collect();
        mark_void(&mut rows);
        rows.iter().map(|row| row.void).collect()
    }

    #[test]
    fn the_odd_picture_is_void_and_relume_loses_a_tie() {
        assert_eq!(voided(&["a", "a", "b"]), [false, false, true]);
        assert_eq!(voided(&["a", "b"]), [true, false]);
        assert_eq!(voided(&["a"]), [false]);
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let times: Vec<_> = (1..=200).rev().map(f64::from).collect();
        assert_eq!(Summary::of(&times), Some(Summary { median: 100.0, spread: 100.0, p99: 198.0 }));
        assert_eq!(Summary::of(&[]), None);
    }
}
