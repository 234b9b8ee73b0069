//! The clock: warm-up, and rounds in which the implementations take turns.

use std::time::{Duration, Instant};

use relume::Pixels;

use crate::Result;

/// The rounds that a budget is split into. Slow frames get fewer, down to `FEWEST_ROUNDS`.
const ROUNDS: u32 = 7;
const FEWEST_ROUNDS: u32 = 3;
/// With fewer, a round would never have two frames in flight.
const FEWEST_FRAMES: u32 = 2;

/// One implementation of one scene, with two frames in flight.
pub trait Renderer {
    /// `relume`, or `wgpu-` and the baseline's name.
    fn name(&self) -> &'static str;

    /// Tries the implementation's settings for about that long, and keeps the fastest.
    fn tune(&mut self, _budget: Duration) -> Result<()> {
        Ok(())
    }

    /// Draws a frame. Returns the time that took on this thread, without waits for the GPU.
    fn frame(&mut self) -> Result<Duration>;

    /// Waits until the GPU has drawn every frame.
    fn finish(&mut self) -> Result<()>;

    /// Draws a frame between two timestamps, if the adapter has them, and returns the time from one to the
    /// other. That includes any time in which the GPU waited for the rest of the frame.
    fn gpu_time(&mut self) -> Result<Option<Duration>>;

    /// Draws a frame and reads it back.
    fn picture(&mut self) -> Result<Pixels>;

    /// The draws that the last frame made, and those that it sent to wgpu.
    fn draws(&mut self) -> (u64, u64);
}

/// The times of one implementation, in milliseconds.
#[derive(Default)]
pub struct Rounds {
    /// For each round, its wall time divided by its frames.
    pub means: Vec<f64>,
    /// For each frame, the time since the frame before.
    pub frames: Vec<f64>,
    pub cpu: Vec<f64>,
    pub gpu: Vec<f64>,
}

impl Rounds {
    /// Draws frames for about that long, waits for the last, and returns their mean time.
    pub fn run(&mut self, renderer: &mut dyn Renderer, length: Duration) -> Result<f64> {
        let start = Instant::now();
        let (mut count, mut elapsed) = (0, Duration::ZERO);
        while count < FEWEST_FRAMES || elapsed < length {
            self.cpu.push(milliseconds(renderer.frame()?));
            let before = std::mem::replace(&mut elapsed, start.elapsed());
            self.frames.push(milliseconds(elapsed - before));
            count += 1;
        }
        renderer.finish()?;
        let mean = milliseconds(start.elapsed()) / f64::from(count);
        self.means.push(mean);
        Ok(mean)
    }
}

/// Times the renderers in turns, so that a change in the machine's speed meets them all.
pub fn in_turns(renderers: &mut [Box<dyn Renderer + '_>], budget: Duration) -> Result<Vec<Rounds>> {
    // Warm-up and tuning take a turn each.
    let turn = budget / (renderers.len() as u32 * (ROUNDS + 2));
    for renderer in renderers.iter_mut() {
        renderer.tune(turn)?;
        Rounds::default().run(renderer.as_mut(), turn)?;
    }
    let mut all: Vec<_> = renderers.iter().map(|_| Rounds::default()).collect();
    let start = Instant::now();
    for round in 0..ROUNDS {
        if round >= FEWEST_ROUNDS && start.elapsed() > budget {
            break;
        }
        for (renderer, rounds) in renderers.iter_mut().zip(&mut all) {
            rounds.run(renderer.as_mut(), turn)?;
            rounds.gpu.extend(renderer.gpu_time()?.map(milliseconds));
        }
    }
    Ok(all)
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
