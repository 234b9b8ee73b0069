//! Counts the heap allocations of a steady frame of each workload, and says whose they are.
//!
//! `cargo run -p relume-bench --example allocations`. An allocation is relume's if no function of wgpu is on
//! the stack. An optimised build needs line tables to see inlined functions: `CARGO_PROFILE_RELEASE_DEBUG=1`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::{Backtrace, BacktraceStatus};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Parser;
use relume_bench::command::AdapterOptions;
use relume_bench::{Bench, Renderer, Result, Workload};

const WARM_UP_FRAMES: u32 = 8;

static WATCHING: AtomicBool = AtomicBool::new(false);
static STACKS: Mutex<Vec<Backtrace>> = Mutex::new(Vec::new());

thread_local! {
    /// Taking a backtrace allocates too.
    static NOTING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

struct Watcher;

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

// SAFETY: both calls go to the system's allocator unchanged.
#[allow(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if WATCHING.load(Ordering::Relaxed) && !NOTING.replace(true) {
            let stack = Backtrace::force_capture();
            if let Ok(mut stacks) = STACKS.lock() {
                stacks.push(stack);
            }
            NOTING.set(false);
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Count the heap allocations of a steady frame
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    adapters: AdapterOptions,
    /// Draws in a frame
    #[arg(long, default_value_t = 2000)]
    draws: u32,
}

fn main() -> Result<()> {
    let Arguments { adapters, draws } = Arguments::parse();
    if cfg!(debug_assertions) && Backtrace::capture().status() == BacktraceStatus::Captured {
        eprintln!("error: run with RUST_BACKTRACE=0; wgpu's own backtraces would deadlock with those of the allocator");
        std::process::exit(2);
    }
    let mut bench = Bench::new(adapters.first()?)?;
    for workload in Workload::ALL {
        let draws = if workload == Workload::Fill { 2 } else { workload.limit(draws) };
        let stacks = steady_frame(&mut bench.relume(workload, draws)?)?;
        let mut ours = BTreeMap::<_, usize>::new();
        stacks.iter().filter_map(culprit).for_each(|function| *ours.entry(function).or_default() += 1);
        let count: usize = ours.values().sum();
        println!("{:10} {count:5} in relume {:6} in wgpu", workload.name(), stacks.len() - count);
        ours.iter().for_each(|(function, count)| println!("{count:16} {function}"));
    }
    Ok(())
}

fn steady_frame(renderer: &mut impl Renderer) -> Result<Vec<Backtrace>> {
    (0..WARM_UP_FRAMES).try_for_each(|_| renderer.frame().map(drop))?;
    WATCHING.store(true, Ordering::Relaxed);
    let outcome = renderer.frame().and_then(|_| renderer.finish());
    WATCHING.store(false, Ordering::Relaxed);
    outcome.map(|()| std::mem::take(&mut *STACKS.lock().expect("nothing panics with the lock")))
}

/// The innermost function of relume on a stack, unless it called wgpu.
fn culprit(stack: &Backtrace) -> Option<String> {
    let text = stack.to_string();
    let mut functions = text.lines().filter_map(|line| Some(line.split_once(": ")?.1.trim_start_matches('<')));
    let is_ours = |function: &str| function.starts_with("relume");
    let first = functions.find(|function| is_ours(function) || function.starts_with("wgpu"));
    first.map_or(Some("an unknown function"), |function| is_ours(function).then_some(function)).map(String::from)
}
