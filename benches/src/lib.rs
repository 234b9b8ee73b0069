//! relume's workloads, their hand-written wgpu baselines, and reports.
