//! Prints how long `.x` files take to read: the best of fifteen times for each.
//!
//! `cargo run --release -p relume-assets --example read_time -- FILE.x...`

use std::time::{Duration, Instant};

use relume_assets::{Error, x::Scene};

fn main() -> Result<(), Error> {
    for path in std::env::args().skip(1) {
        let mut best = Duration::MAX;
        for _ in 0..15 {
            let start = Instant::now();
            std::hint::black_box(Scene::from_file(&path)?);
            best = best.min(start.elapsed());
        }
        println!("{path}: {best:.2?}");
    }
    Ok(())
}
