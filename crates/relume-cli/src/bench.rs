//! `relume bench`: the workloads of `relume-bench`, and the demos.

use relume::{Device, DeviceDesc};
use relume_app::{Application, Result, Runner, WrongCall};
pub use relume_bench::command::Options as Args;
use relume_bench::{Error, Scene};
use relume_demos::{DEMOS, Demo, Settings};

const STEP: f32 = 1.0 / 60.0;
/// By then the fire has all its particles.
const START_TIME: f32 = 4.0;

pub fn run(args: Args) -> Result {
    match relume_bench::command::run(&args, &DEMOS.iter().flat_map(entries).collect::<Vec<_>>()) {
        Err(error) if error.exit_status() == 2 => Err(WrongCall(error.to_string()).into()),
        outcome => Ok(outcome?),
    }
}

/// A demo is called `demo-NAME`. Its further techniques are measured on request, as `demo-NAME-TECHNIQUE`.
fn entries(demo: &'static Demo) -> impl Iterator<Item = relume_bench::Demo> {
    let counts = match demo.name {
        "waves" => vec![100, 1000],
        "meshes" => vec![14, 10_000],
        "trees" | "fire" => vec![1000, 1_000_000],
        _ => vec![1],
    };
    let others = demo.techniques.iter().skip(1).map(|&technique| Some(technique));
    [None].into_iter().chain(others).map(move |technique| relume_bench::Demo {
        name: ["demo", demo.name].into_iter().chain(technique).collect::<Vec<_>>().join("-").to_lowercase(),
        counts: counts.clone(),
        is_optional: technique.is_some(),
        open: Box::new(move |desc, count| {
            let count = demo.count.as_ref().map(|(_, range)| count.clamp(*range.start(), *range.end()));
            let settings = Settings { count, technique: technique.map(String::from), ..Settings::default() };
            let desc = DeviceDesc { conventions: demo.conventions, ..desc };
            let runner = Runner::new(desc, |device| (demo.create)(device, &settings)).map_err(Error::Demo)?;
            Ok(Box::new(Running(runner)))
        }),
    })
}

struct Running(Runner<Box<dyn Application>>);

impl Scene for Running {
    fn device(&mut self) -> &mut Device {
        self.0.device()
    }

    fn draw(&mut self) -> relume_bench::Result<()> {
        let time = START_TIME + self.0.frames() as f32 * STEP;
        self.0.frame(time, STEP).map_err(Error::Demo)
    }

    fn present(&mut self) -> relume_bench::Result<()> {
        Ok(())
    }
}
