//! Frame rates and counts, as text.

use std::time::{Duration, Instant};

use relume::{Device, FrameStats};

/// Averages frame times over spans that are long enough to read.
pub(crate) struct FrameRate {
    since: Instant,
    frames: u32,
    text: String,
}

impl FrameRate {
    const SPAN: Duration = Duration::from_millis(500);

    pub fn new() -> Self {
        Self { since: Instant::now(), frames: 0, text: "measuring".into() }
    }

    /// Counts a frame, and says whether the text has changed.
    pub fn tick(&mut self) -> bool {
        self.frames += 1;
        let elapsed = self.since.elapsed();
        if elapsed >= Self::SPAN {
            *self = Self { text: pace(self.frames.into(), elapsed), ..Self::new() };
        }
        self.frames == 0
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

pub(crate) fn pace(frames: u64, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64() / frames as f64;
    format!("{:.1} fps, {:.2} ms a frame", 1.0 / seconds, 1000.0 * seconds)
}

pub(crate) fn counts(stats: FrameStats, device: &Device) -> [String; 3] {
    let caps = device.caps();
    [
        format!("{} triangles, {} vertices", stats.triangles, stats.vertices),
        format!("draws: {} made, {} sent", stats.draws, stats.draws_sent),
        format!("{}, {} tier, {}", caps.backend, device.tier(), caps.adapter),
    ]
}
