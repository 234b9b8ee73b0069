//! `cargo bench -p relume-bench`: the workloads with their baselines, recording, translation and the file readers.
//!
//! `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` pick the adapter.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use relume::{DeviceDesc, Format};
use relume_assets::{FileFormat, Filter, Image, x};
use relume_bench::{Bench, Renderer, Workload, inputs};
use relume_fx::effect::Description;
use relume_fx::hlsl::{self, Input};

/// Whole frames, GPU included, through each implementation.
fn workloads(criterion: &mut Criterion) {
    let mut bench = Bench::new(DeviceDesc::default()).unwrap();
    for workload in Workload::ALL {
        let mut group = criterion.benchmark_group(workload.name());
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        for &draws in workload.sizes(bench.caps().kind) {
            group.throughput(Throughput::Elements(draws.into()));
            for mut renderer in bench.renderers(workload, draws).unwrap() {
                let id = BenchmarkId::new(renderer.name(), draws);
                // Only a benchmark that the filter picks is tuned.
                let mut renderer = LazyCell::new(|| {
                    renderer.tune(Duration::from_millis(300)).unwrap();
                    renderer
                });
                group.bench_function(id, |bencher| {
                    let renderer = LazyCell::force_mut(&mut renderer);
                    bencher.iter_custom(|frames| {
                        let start = Instant::now();
                        (0..frames).try_for_each(|_| renderer.frame().map(drop)).unwrap();
                        renderer.finish().unwrap();
                        start.elapsed()
                    });
                });
            }
        }
    }
}

/// The calling thread's share of a frame, which is recording and planning, with and without merging.
fn recording(criterion: &mut Criterion) {
    const DRAWS: u32 = 2000;
    let mut group = criterion.benchmark_group("recording");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).throughput(Throughput::Elements(DRAWS.into()));
    for (name, merging) in [("merged", true), ("unmerged", false)] {
        let mut bench = Bench::new(DeviceDesc { merging, ..DeviceDesc::default() }).unwrap();
        for workload in [Workload::Same, Workload::Materials, Workload::States, Workload::Fixed, Workload::Up] {
            let mut relume = bench.relume(workload, DRAWS).unwrap();
            group.bench_function(BenchmarkId::new(name, workload.name()), |bencher| {
                bencher.iter_custom(|frames| (0..frames).map(|_| relume.frame().unwrap()).sum());
            });
        }
    }
}

fn translation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("translation");
    for techniques in [1, 50] {
        let text = inputs::hlsl_effect(techniques);
        let translate = || hlsl::translate(Input::Text { name: "lit.fx", text: &text }, &Default::default()).unwrap();
        let wgsl = translate().wgsl;
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(BenchmarkId::new("hlsl to wgsl", techniques), |bencher| bencher.iter(translate));
        group.bench_function(BenchmarkId::new("wgsl to effect", techniques), |bencher| {
            bencher.iter(|| Description::from_wgsl("lit.wgsl", &wgsl).unwrap());
        });
    }
}

fn readers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("readers");
    for side in [16, 256] {
        let file = inputs::x_grid(side);
        group.throughput(Throughput::Bytes(file.len() as u64));
        group.bench_function(BenchmarkId::new("x", side), |bencher| {
            bencher.iter(|| x::Scene::from_bytes(file.as_bytes()).unwrap());
        });
    }
    for side in [64, 1024] {
        let image = Image::flat(Format::A8R8G8B8, side, side, inputs::texels(side)).unwrap();
        let image = image.with_mips(None, Filter::default()).unwrap();
        for (name, format) in [("dds", FileFormat::Dds), ("png", FileFormat::Png)] {
            let file = image.to_bytes(format).unwrap();
            group.throughput(Throughput::Bytes(file.len() as u64));
            group.bench_function(BenchmarkId::new(name, side), |bencher| {
                bencher.iter(|| Image::from_bytes(&file).unwrap());
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = workloads, recording, translation, readers
}
criterion_main!(benches);
