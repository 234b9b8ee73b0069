//! A run without a window, on a fixed clock.

use std::time::Instant;

use relume::Device;

use crate::{Application, Options, Picture, Result, Runner, statistics};

/// The seconds from one frame to the next.
const STEP: f64 = 1.0 / 60.0;

/// Runs the frames that the options ask for, and returns the last.
pub(crate) fn run<A: Application>(options: &Options, create: impl FnOnce(&mut Device) -> Result<A>) -> Result<Picture> {
    let frames = options.frames.unwrap_or(1).max(1);
    let end = options.time.unwrap_or((frames - 1) as f64 * STEP);
    let mut runner = Runner::new(options.device_desc(), create)?;
    runner.plan(options.upsets(Some(frames)));

    let mut times = (0..frames).rev().map(|left| (end - left as f64 * STEP) as f32);
    // The first frame compiles the pipelines, so the clock starts when it has been drawn.
    times.by_ref().take(1).try_for_each(|time| runner.frame(time, STEP as f32))?;
    if frames > 1 {
        runner.picture()?;
        let start = Instant::now();
        times.try_for_each(|time| runner.frame(time, STEP as f32))?;
        runner.picture()?;
        let pace = statistics::pace(frames - 1, start.elapsed());
        log::info!("{pace}; {}", runner.counts().join("; "));
    }
    runner.warn_of_unmet_plans();
    if options.no_stats {
        return runner.picture();
    }

    // A first drawing also fills textures' mip levels, which would count among the draws sent.
    if frames == 1 {
        runner.show(None)?;
    }
    // The caption holds no measured time, so that every run draws the same picture.
    let counts = runner.counts().join("\n");
    let text = format!("{end:.2} s, frame {frames}\n{counts}\n{}", runner.application().help());
    runner.show(Some((&text, 1.0)))?;
    runner.picture_with(Some((&text, 1.0)))
}
