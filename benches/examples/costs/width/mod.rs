//! Each public feature at a small and a large size. The time for one unit should not grow with the size.

mod calls;
mod kit;
mod transfers;

use std::time::{Duration, Instant};

use relume::{Device, DeviceDesc};
use relume_bench::Summary;
use relume_bench::report::{columns, rounded};

use crate::{Result, triangle};

const BUDGET: Duration = Duration::from_millis(150);
const FEWEST_RUNS: usize = 3;
/// Caches alone can double the time for a unit.
const SUSPICIOUS_GROWTH: f64 = 3.0;

/// Handles all the units once.
type Work = Box<dyn FnMut(&mut Device) -> Result>;

struct Feature {
    name: &'static str,
    unit: &'static str,
    sizes: [u32; 2],
    /// Makes what the work needs for that many units, on a new device whose stream is the triangle.
    prepare: fn(&mut Device, u32) -> Result<Work>,
}

pub fn measure(desc: &DeviceDesc, filter: &str) -> Result {
    let headings = ["feature", "unit", "small", "ns each", "large", "ns each", "sent", "growth", ""];
    let mut lines = vec![headings.map(String::from).to_vec()];
    let features = [transfers::FEATURES, calls::FEATURES, kit::FEATURES].into_iter().flatten();
    for feature in features.filter(|feature| feature.name.contains(filter)) {
        let [small, large] = feature.sizes.map(|size| time(desc, feature, size));
        let ((small, _), (large, sent)) = match (small, large) {
            (Ok(small), Ok(large)) => (small, large),
            (Err(error), _) | (_, Err(error)) => return Err(format!("{}: {error}", feature.name).into()),
        };
        let verdict = if large / small > SUSPICIOUS_GROWTH { "grows" } else { "" };
        let [few, many] = feature.sizes.map(|size| size.to_string());
        let [growth, small, large] = [large / small, small, large].map(rounded);
        let cells = [feature.name, feature.unit, &few, &small, &many, &large, &sent.to_string(), &growth, verdict];
        lines.push(cells.map(String::from).to_vec());
    }
    print!("{}", columns(&lines, 2));
    println!("Times are the calling thread's, present included. `sent` counts the large size's draws to wgpu.");
    Ok(())
}

/// The median nanoseconds for a unit, and the draws sent.
fn time(desc: &DeviceDesc, feature: &Feature, size: u32) -> Result<(f64, u64)> {
    let mut device = Device::new(desc)?;
    let _triangle = triangle::bind(&mut device)?;
    let mut work = (feature.prepare)(&mut device, size)?;
    let mut run = || -> Result<_> {
        device.wait_idle()?;
        // An empty frame takes the wait, which would otherwise come off the next one's time.
        device.present()?;
        let start = Instant::now();
        work(&mut device)?;
        device.present()?;
        Ok(start.elapsed().saturating_sub(device.stats().gpu_wait).as_secs_f64() * 1e9 / f64::from(size))
    };
    run()?;
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < FEWEST_RUNS || start.elapsed() < BUDGET {
        times.push(run()?);
    }
    Ok((Summary::of(&times).unwrap_or_default().median, device.stats().draws_sent))
}

/// Work that makes one call for each unit.
fn each(count: u32, mut call: impl FnMut(&mut Device, u32) -> relume::Result<()> + 'static) -> Result<Work> {
    Ok(Box::new(move |device| Ok((0..count).try_for_each(|i| call(device, i))?)))
}

/// Work that handles all the units in one call, and whose result is not needed.
fn whole<T, E: Into<Box<dyn std::error::Error>>>(
    mut call: impl FnMut(&mut Device) -> std::result::Result<T, E> + 'static,
) -> Result<Work> {
    Ok(Box::new(move |device| call(device).map(std::hint::black_box).map(drop).map_err(Into::into)))
}
