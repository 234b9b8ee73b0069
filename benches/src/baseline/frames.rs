//! A baseline's frame loop, with two frames in flight.

use std::rc::Rc;
use std::time::{Duration, Instant};

use bytemuck::Pod;
use glam::Mat4;
use relume::Pixels;
use wgpu::BufferUsages;

use super::assets::Assets;
use super::chunk::Chunk;
use super::pipelines::Pipelines;
use super::{Draw, Method, Script};
use crate::measure::Rounds;
use crate::{Renderer, Result};

/// The draws in a submission that tuning tries. The first is the default.
const CHUNK_SIZES: [u32; 3] = [8192, 2048, 131_072];

pub struct Baseline<'a, D, R> {
    assets: Rc<Assets<'a>>,
    pipelines: Pipelines,
    script: Script<D, R>,
    /// The chunks of the next frame, and those of the frame in flight.
    chunks: [Vec<Chunk>; 2],
    in_flight: Option<wgpu::SubmissionIndex>,
}

impl<'a, T: Pod, D: Fn(u32) -> Draw, R: Fn(u32, Mat4) -> T> Baseline<'a, D, R> {
    pub fn new(assets: Rc<Assets<'a>>, method: Method, script: Script<D, R>) -> Self {
        let pipelines = Pipelines::new(&assets, method, size_of::<T>());
        let mut baseline = Self { assets, pipelines, script, chunks: Default::default(), in_flight: None };
        baseline.split(CHUNK_SIZES[0]);
        baseline
    }

    fn split(&mut self, size: u32) {
        let total = self.assets.draws;
        let chunk =
            |first| Chunk::new(&self.assets, &self.pipelines, first..total.min(first + size), &self.script.draw);
        self.chunks = std::array::from_fn(|_| (0..total).step_by(size as usize).map(chunk).collect());
    }

    fn draw(&mut self, timestamps: Option<&wgpu::QuerySet>) -> Result<Duration> {
        let (gpu, start) = (self.assets.gpu, Instant::now());
        let mut last = None;
        for chunk in &self.chunks[0] {
            last = gpu.queue.submit([chunk.encode(&self.assets, &self.pipelines, &self.script, timestamps)?]);
        }
        let cpu = start.elapsed();
        self.chunks.swap(0, 1);
        if let Some(previous) = std::mem::replace(&mut self.in_flight, last) {
            gpu.wait(Some(previous))?;
        }
        Ok(cpu)
    }
}

impl<T: Pod, D: Fn(u32) -> Draw, R: Fn(u32, Mat4) -> T> Renderer for Baseline<'_, D, R> {
    fn name(&self) -> &'static str {
        self.pipelines.method.name()
    }

    fn tune(&mut self, budget: Duration) -> Result<()> {
        let mut sizes = CHUNK_SIZES.map(|size| size.min(self.assets.draws)).to_vec();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.len() == 1 {
            return Ok(());
        }
        let mut best = (f64::INFINITY, CHUNK_SIZES[0]);
        for &size in &sizes {
            self.split(size);
            // The first use of a buffer is slow, and each of the two frames in flight has its own.
            Rounds::default().run(self, Duration::ZERO)?;
            let time = Rounds::default().run(self, budget / sizes.len() as u32)?;
            if time < best.0 {
                best = (time, size);
            }
        }
        self.split(best.1);
        Ok(())
    }

    fn frame(&mut self) -> Result<Duration> {
        self.draw(None)
    }

    fn finish(&mut self) -> Result<()> {
        self.assets.gpu.wait(None)
    }

    fn gpu_time(&mut self) -> Result<Option<Duration>> {
        let gpu = self.assets.gpu;
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        let timestamps = gpu.device.create_query_set(&descriptor);
        self.draw(Some(&timestamps))?;
        let resolved = gpu.buffer(size_of::<[u64; 2]>() as u64, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let bytes = gpu.read(resolved.size(), |encoder, buffer| {
            encoder.resolve_query_set(&timestamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, resolved.size());
        })?;
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(&bytes);
        let period = f64::from(gpu.queue.get_timestamp_period());
        Ok(end.checked_sub(start).map(|ticks| Duration::from_nanos((ticks as f64 * period) as u64)))
    }

    fn picture(&mut self) -> Result<Pixels> {
        self.frame()?;
        self.assets.gpu.read_pixels(self.assets.back_buffer())
    }

    fn draws(&mut self) -> (u64, u64) {
        (self.assets.draws.into(), self.assets.draws.into())
    }
}
